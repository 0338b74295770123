/* A run's folder: how it ended, and the files that it keeps. */
#include "apps/sweep/sweep.h"

#include <string.h>
#include <unistd.h>

/* As `ombro run --json` prints them. */
enum { REPORT_DIGITS = 15 };

static const ManifestFormat outcome_format = {"ombro-sweep-run", 1, "sweep's run"};

const RunFile run_files[RUN_FILE_COUNT] = {{"scene", "--save-scene", "yaml"},
                                           {"trace", "--trace", "vtkhdf"},
                                           {"fields", "--fields", "vtkhdf"},
                                           {"disdrometers", "--disdrometers", "csv"},
                                           {"snapshot", "--snapshot", "h5"}};

Path run_file_path(const Sweep *sweep, const char *name, const RunFile *file)
{
    return path_in(run_folder(sweep, name).text, file->name, file->ending);
}

static Path outcome_path(const Sweep *sweep, const char *name)
{
    return path_in(run_folder(sweep, name).text, "run", "json");
}

ombro_status outcome_read(const Sweep *sweep, const char *name, json_t **outcome,
                          ombro_error *error)
{
    const ombro_status status =
        manifest_read(&outcome_format, outcome_path(sweep, name).text, outcome, error);
    if (status == OMBRO_OK)
        return OMBRO_OK;
    const bool is_later = number_in(*outcome, "format_version") > outcome_format.version;
    json_decref(*outcome);
    *outcome = NULL;
    return is_later || status != OMBRO_BAD_INPUT ? status : OMBRO_OK;
}

bool is_done(const json_t *outcome)
{
    return strcmp(text_in(outcome, "status"), "done") == 0;
}

static bool lists(const json_t *object, const char *list, const RunFile *file)
{
    const json_t *names = json_object_get(object, list);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && strcmp(name, file->name) == 0)
            return true;
    }
    return false;
}

/* A file that the outcome does not list may be what a killed run left of it. */
static bool has_file(const Sweep *sweep, const char *name, const json_t *outcome,
                     const RunFile *file)
{
    return lists(outcome, "kept", file) && path_exists(run_file_path(sweep, name, file));
}

unsigned missing_files(const Sweep *sweep, const char *name, const json_t *outcome)
{
    unsigned missing = !is_done(outcome);
    for (int i = 1; i < RUN_FILE_COUNT; i++)
        if (lists(sweep->manifest, "keep", &run_files[i]) &&
            !has_file(sweep, name, outcome, &run_files[i]))
            missing |= 1u << i;
    return missing;
}

static void remove_files(const Sweep *sweep, const char *name, unsigned files)
{
    for (int i = 0; i < RUN_FILE_COUNT; i++)
        if (files >> i & 1)
            unlink(run_file_path(sweep, name, &run_files[i]).text);
    remove_drafts(run_folder(sweep, name).text);
}

static json_t *files_kept(const Sweep *sweep, const char *name, const json_t *outcome,
                          unsigned written)
{
    json_t *kept = json_array();
    for (int i = 1; i < RUN_FILE_COUNT; i++)
        if (written >> i & 1 || has_file(sweep, name, outcome, &run_files[i]))
            json_array_append_new(kept, json_string(run_files[i].name));
    return kept;
}

ombro_status prepare_run(const Sweep *sweep, const char *name, unsigned files, ombro_error *error)
{
    json_t *outcome;
    TRY(outcome_read(sweep, name, &outcome, error));
    remove_files(sweep, name, files);
    json_t *kept = files_kept(sweep, name, outcome, 0);
    const bool has_lost = json_array_size(kept) < json_array_size(json_object_get(outcome, "kept"));
    json_object_set_new(outcome, "kept", kept);
    const ombro_status status =
        has_lost ? manifest_write(outcome_path(sweep, name).text, outcome, REPORT_DIGITS, error)
                 : OMBRO_OK;
    json_decref(outcome);
    return status;
}

ombro_status outcome_write(const Sweep *sweep, const GridRun *run, unsigned files, json_t *result,
                           ombro_error *error)
{
    json_t *old;
    TRY(outcome_read(sweep, run->name, &old, error));
    /* Half a trace may be what has filled the disk. The scene stays, to look for the fault. */
    if (!is_done(result))
        remove_files(sweep, run->name, files & ~1u);
    json_t *outcome = manifest_new(&outcome_format);
    json_object_update_new(
        outcome, json_pack("{sO sI so}", "values", run->values, "seed", run->seed, "kept",
                           files_kept(sweep, run->name, old, is_done(result) ? files : 0)));
    const ombro_status status =
        json_object_update(outcome, result) != 0 ? FAIL_MEMORY(error)
        : is_done(old) && !is_done(result)
            ? OMBRO_OK
            : manifest_write(outcome_path(sweep, run->name).text, outcome, REPORT_DIGITS, error);
    json_decref(old);
    json_decref(outcome);
    return status;
}

bool remove_run(const Sweep *sweep, const char *name, bool may_replace)
{
    if (!clear_away(outcome_path(sweep, name), may_replace))
        return false;
    for (int i = 0; i < RUN_FILE_COUNT; i++)
        if (!clear_away(run_file_path(sweep, name, &run_files[i]), may_replace))
            return false;
    remove_drafts(run_folder(sweep, name).text);
    rmdir(run_folder(sweep, name).text);
    return true;
}
