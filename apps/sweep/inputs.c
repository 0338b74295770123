/* What the runs read: whether it is there and sound, and whether it has changed. */
#include "apps/cli/keys.h"
#include "apps/sweep/sweep.h"
#include "sim/base/checksum.h"
#include "sim/base/text.h"

#include <string.h>
#include <sys/stat.h>

/* Each is in its range by now. What a scene can still refuse lies beyond some number, as a rule,
 * and resolving one takes up to seconds. */
enum { MOST_NUMBERS_RESOLVED = 16 };

static Path entry_name(const char *key, const char *value)
{
    Path name;
    text_print(name.text, sizeof name.text, "%s=%s", key, value);
    return name;
}

const char *varied_path(const json_t *files, const char *key, const char *value)
{
    return json_string_value(
        json_object_get(json_object_get(files, entry_name(key, value).text), "path"));
}

ombro_status add_varied_files(const json_t *axis, const json_t *known, ombro_scene *trial,
                              json_t *files, ombro_error *error)
{
    const char *key = text_in(axis, "key");
    const json_t *values = json_object_get(axis, "values");
    if (strcmp(parameter_of_key(key)->type, "path") != 0)
        return OMBRO_OK;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *value = json_string_value(json_array_get(values, i)),
                   *path = varied_path(known, key, value);
        TRY(ombro_scene_set(trial, key, path ? path : value, error));
        if (ombro_scene_get_text(trial, key, &path, NULL) == OMBRO_OK)
            TRY(manifest_add_file(entry_name(key, value).text, path, known, files, error));
    }
    return OMBRO_OK;
}

static ombro_status resolve(const Sweep *sweep, json_t *values, ombro_error *error)
{
    ombro_scene *scene = NULL;
    ombro_status status = scene_with(sweep, values, &scene, error);
    status =
        status ? status
               : manifest_add_parts(scene, false, json_object_get(sweep->manifest, "files"), error);
    ombro_scene_destroy(scene);
    return status;
}

/* A value that fails only together with others is no fault of the sweep's, but a run that fails. So
 * it is tried with the others' first values, and then with their last. `key` may be NULL. */
static ombro_status check_value(const Sweep *sweep, const char *key, json_t *value,
                                ombro_error *error)
{
    const size_t corners[] = {0, (size_t)grid_size(sweep->manifest) - 1};
    ombro_status status = OMBRO_BAD_INPUT;
    for (size_t i = 0; status != OMBRO_OK && i < COUNT_OF(corners); i++) {
        ombro_error cause, setting;
        const GridRun run = grid_run(sweep->manifest, corners[i]);
        if (key)
            json_object_set(run.values, key, value);
        status = resolve(sweep, run.values, &cause);
        describe_values(run.values, &setting);
        if (status != OMBRO_OK && i == 0)
            error_write(error, "%s%.400s%s%s", key ? "with " : "", setting.message, key ? ": " : "",
                        cause.message);
        json_decref(run.values);
    }
    return status;
}

static ombro_status check_axis(const Sweep *sweep, const json_t *axis, ombro_error *error)
{
    const char *key = text_in(axis, "key");
    const json_t *values = json_object_get(axis, "values");
    const size_t count = json_array_size(values),
                 taken = number_count(parameter_of_key(key)) && count > MOST_NUMBERS_RESOLVED
                             ? MOST_NUMBERS_RESOLVED
                             : count;
    for (size_t i = 0; i < taken; i++)
        TRY(check_value(sweep, key, json_array_get(values, i ? i * (count - 1) / (taken - 1) : 0),
                        error));
    return OMBRO_OK;
}

ombro_status check_values(const Sweep *sweep, ombro_error *error)
{
    const json_t *axes = json_object_get(sweep->manifest, "vary");
    Excuse excuse;
    excuse_begin(&excuse, "checking the values");
    ombro_status status = json_array_size(axes) ? OMBRO_OK : check_value(sweep, NULL, NULL, error);
    for (size_t i = 0; status == OMBRO_OK && i < json_array_size(axes); i++)
        status = check_axis(sweep, json_array_get(axes, i), error);
    excuse_end(&excuse);
    return status;
}

const char *changed_file(const json_t *old_files, json_t *files)
{
    const char *key;
    json_t *entry;
    json_object_foreach(files, key, entry)
    {
        const json_t *old = json_object_get(old_files, key),
                     *old_parts = json_object_get(old, "parts");
        json_t *parts = json_object_get(entry, "parts");
        const char *part = changed_file(old_parts, parts);
        /* A model that no run has loaded has no parts yet. */
        const bool has_other_parts =
            old_parts && parts && json_object_size(old_parts) != json_object_size(parts);
        if (old &&
            (strcmp(text_in(old, "checksum"), text_in(entry, "checksum")) != 0 || has_other_parts))
            return text_in(entry, "path");
        if (part)
            return part;
    }
    return NULL;
}

static uint64_t with_file(uint64_t stamp, const char *path)
{
    struct stat facts = {0};
    stat(path, &facts);
    const uint64_t words[] = {stamp, (uint64_t)facts.st_size, (uint64_t)facts.st_mtim.tv_sec,
                              (uint64_t)facts.st_mtim.tv_nsec};
    return checksum_of(words, sizeof *words, 0, COUNT_OF(words));
}

uint64_t stamp_of_files(json_t *files)
{
    uint64_t stamp = 0;
    const char *key;
    json_t *entry;
    json_object_foreach(files, key, entry)
    {
        stamp = with_file(stamp + stamp_of_files(json_object_get(entry, "parts")),
                          text_in(entry, "path"));
    }
    return stamp;
}

Path program_path(void)
{
    return real_path("/proc/self/exe", "");
}

uint64_t stamp_of_program(void)
{
    return with_file(0, program_path().text);
}

uint64_t stamp_of_library(void)
{
    return with_file(0, library_path());
}
