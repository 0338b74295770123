/* Makes way for the files of `ombro run`. They are checked before any work, and before --save-scene
 * writes anything. */
#include "apps/cli/ranks.h"
#include "sim/base/checksum.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    char copies[4][PATH_MAX];
    if (!second)
        return false;
    if (stat(first, &a) == 0 && stat(second, &b) == 0)
        return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    for (int i = 0; i < 4; i++)
        snprintf(copies[i], PATH_MAX, "%s", i % 2 ? second : first);
    return strcmp(basename(copies[0]), basename(copies[1])) == 0 &&
           stat(dirname(copies[2]), &a) == 0 && stat(dirname(copies[3]), &b) == 0 &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* A file that is written at the end must not be found impossible only then. */
static bool may_create(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (!path[0] || path[strlen(path) - 1] == '/')
        say("'%s' is not an ordinary file; give a file's name", path);
    else if (access(dirname(copy), W_OK | X_OK) != 0)
        say("%s: cannot create it: %s; check that its folder exists and is writable", path,
            strerror(errno));
    else
        return true;
    return false;
}

static const struct {
    const char *option, *name;
    const char *why_unshared; /* among ranks; or NULL */
} outputs[] = {{"--save-scene", "scene", NULL},
               {"--trace", "trace", NULL},
               {"--fields", "fields", NULL},
               {"--disdrometers", "readings", NULL},
               {"--sound", "sound", "each hears only its own drops"},
               {"--snapshot", "snapshot", "a snapshot holds one pool, slot by slot"}};

enum { OUTPUT_COUNT = sizeof outputs / sizeof outputs[0], TRACE_OUTPUT = 1 };

/* Those of the ranks that wrote it lie beside it, without a gap. */
bool is_part_of_trace(const char *path, const char *trace)
{
    bool is_part = false, exists = ombro_source_of(trace) == OMBRO_SOURCE_TRACE;
    for (uint32_t rank = 1; exists && !is_part; rank++) {
        char *part = NULL;
        exists =
            ombro_trace_part_path(trace, rank, &part, NULL) == OMBRO_OK && access(part, F_OK) == 0;
        is_part = exists && is_same_file(path, part);
        ombro_free(part);
    }
    return is_part;
}

/* The name of the one among the first `count` outputs that goes to this file; or NULL. */
static const char *output_at(const Arguments *arguments, const char *path, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_same_file(path, option_text(arguments, outputs[i].option)))
            return outputs[i].name;
    return NULL;
}

/* It is compared with the first `others` of the outputs. */
static bool may_write_file(const Arguments *arguments, const char *path, size_t output,
                           size_t others)
{
    const char *source = operand(arguments, 0), *name = outputs[output].name, *other = NULL;
    /* A snapshot is read whole before the first step, so the next one may replace it. */
    const bool may_be_source = strcmp(name, "snapshot") == 0 && is_resumed(arguments);
    if (!may_be_source && is_same_file(path, source))
        other = is_replayed(arguments) ? "trace that is replayed" : "scene";
    else if (is_part_of_trace(path, source))
        other = "part of one rank in the trace that is replayed";
    else
        other = output_at(arguments, path, others);
    if (other)
        say("%s: is also the %s; give the %s another name", path, other, name);
    return !other && may_write(path, write_flags(arguments) & OMBRO_REPLACE) && may_create(path);
}

static bool may_write_files(const Arguments *arguments)
{
    for (size_t i = 1; i < OUTPUT_COUNT; i++) {
        const char *path = option_text(arguments, outputs[i].option);
        if (path && outputs[i].why_unshared && rank_count() > 1) {
            say("%s cannot be used with several ranks, since %s; leave it out, or run one rank",
                outputs[i].option, outputs[i].why_unshared);
            return false;
        }
        if (path && !may_write_file(arguments, path, i, i))
            return false;
    }
    return true;
}

/* The other ranks write nothing else. */
static bool may_write_part(const Arguments *arguments)
{
    ombro_error error;
    const char *trace = option_text(arguments, "--trace");
    char *path = NULL;
    const bool may =
        !trace || (exit_status(ombro_trace_part_path(trace, (uint32_t)own_rank(), &path, &error),
                               &error) == EXIT_DONE &&
                   may_write_file(arguments, path, TRACE_OUTPUT, OUTPUT_COUNT));
    ombro_free(path);
    return may;
}

static bool has_file_for_options(const Arguments *arguments)
{
    static const char *const needs[][2] = {
        {"--trace-interval", "--trace"},       {"--trace-fraction", "--trace"},
        {"--trace-start", "--trace"},          {"--trace-end", "--trace"},
        {"--fields-interval", "--fields"},     {"--disdrometers-interval", "--disdrometers"},
        {"--snapshot-interval", "--snapshot"}, {"--camera", "--sound"}};
    for (size_t i = 0; i < sizeof needs / sizeof needs[0]; i++) {
        if (option_text(arguments, needs[i][0]) && !option_text(arguments, needs[i][1])) {
            say("there is no file to apply %s to; add %s FILE", needs[i][0], needs[i][1]);
            return false;
        }
    }
    return true;
}

/* Each of these makes ranks gather, or names a file of which all write a part. The world compares
 * the options that change the scene. */
static bool has_options_of_first_rank(const Arguments *arguments)
{
    static const char *const names[] = {
        "--trace", "--fields",   "--fields-interval",   "--disdrometers", "--disdrometers-interval",
        "--sound", "--snapshot", "--snapshot-interval", "--save-scene",   "--force"};
    uint64_t own[COUNT_OF(names)], first[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *text = option_text(arguments, names[i]);
        own[i] = first[i] = text ? checksum_of(text, 1, 0, strlen(text) + 1) : 0;
    }
    if (!ranks_broadcast(first, sizeof first))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (own[i] != first[i]) {
            say("%s is not as on rank 0; give all ranks the same options", names[i]);
            return false;
        }
    }
    return true;
}

static bool holds_on_all_ranks(bool holds)
{
    return ranks_agree(holds ? EXIT_DONE : EXIT_BAD_INPUT) == EXIT_DONE;
}

bool may_write_outputs(const Arguments *arguments)
{
    return holds_on_all_ranks(has_options_of_first_rank(arguments) &&
                              (own_rank() > 0 ||
                               (may_write_files(arguments) && has_file_for_options(arguments)))) &&
           holds_on_all_ranks(own_rank() == 0 || may_write_part(arguments));
}

uint32_t count_old_parts(const Arguments *arguments)
{
    const char *path = option_text(arguments, "--trace");
    char *text;
    if (own_rank() > 0 || !write_flags(arguments) || ombro_source_of(path) != OMBRO_SOURCE_TRACE ||
        ombro_inspect(path, &text, NULL) != OMBRO_OK)
        return 0;
    json_t *facts = adopt_json(text);
    const uint32_t count = (uint32_t)number_in(facts, "ranks");
    json_decref(facts);
    return count;
}

void remove_old_parts(const Arguments *arguments, uint32_t count)
{
    for (uint32_t rank = (uint32_t)rank_count(); rank < count; rank++) {
        char *part;
        if (ombro_trace_part_path(option_text(arguments, "--trace"), rank, &part, NULL) != OMBRO_OK)
            return;
        if (!output_at(arguments, part, OUTPUT_COUNT) && unlink(part) != 0)
            say("%s: cannot remove this part of the replaced trace: %s; remove it yourself", part,
                strerror(errno));
        ombro_free(part);
    }
}
