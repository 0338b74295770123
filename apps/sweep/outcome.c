/* A run's folder: how it ended, and the files that it keeps. */
#include "apps/sweep/sweep.h"

#include <string.h>
#include <unistd.h>

/* As `ombro run --json` prints them. */
enum { REPORT_DIGITS = 15 };

static const ManifestFormat outcome_format = {"ombro-sweep-run", 1, "sweep's run"};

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

/* A file that the outcome does not list may be what a killed run left of it. */
static unsigned files_kept(const Sweep *sweep, const char *name, const json_t *outcome)
{
    unsigned files = files_in(outcome, "kept");
    for (int i = 0; i < RUN_FILE_COUNT; i++)
        if (files >> i & 1 && !path_exists(run_file_path(sweep, name, &run_files[i])))
            files &= ~(1u << i);
    return files;
}

unsigned missing_files(const Sweep *sweep, const char *name, const json_t *outcome)
{
    const unsigned wanted = files_wanted(sweep, json_object_get(outcome, "report"));
    return (wanted & ~files_kept(sweep, name, outcome)) | (unsigned)!is_done(outcome) << SCENE_FILE;
}

const char *cause_of_failure(const json_t *outcome, unsigned missing)
{
    if (outcome && !is_done(outcome))
        return text_in(outcome, "error");
    const json_t *causes = json_object_get(outcome, "keep_errors");
    for (int i = 0; i < RUN_FILE_COUNT; i++)
        if (missing >> i & 1 && json_object_get(causes, run_files[i].name))
            return text_in(causes, run_files[i].name);
    return NULL;
}

static void remove_files(const Sweep *sweep, const char *name, unsigned files)
{
    for (int i = 0; i < RUN_FILE_COUNT; i++)
        if (files >> i & 1)
            unlink(run_file_path(sweep, name, &run_files[i]).text);
    remove_drafts(run_folder(sweep, name).text);
}

ombro_status prepare_run(const Sweep *sweep, const char *name, unsigned files, ombro_error *error)
{
    json_t *outcome;
    TRY(outcome_read(sweep, name, &outcome, error));
    remove_files(sweep, name, files);
    const unsigned kept = files_kept(sweep, name, outcome);
    const bool has_lost = kept != files_in(outcome, "kept");
    json_object_set_new(outcome, "kept", names_of_files(kept));
    const ombro_status status =
        has_lost ? manifest_write(outcome_path(sweep, name).text, outcome, REPORT_DIGITS, error)
                 : OMBRO_OK;
    json_decref(outcome);
    return status;
}

/* Returns a new reference to the outcome. */
static json_t *with_causes(json_t *outcome, unsigned files, const json_t *result)
{
    json_t *causes = json_object();
    for (int i = SCENE_FILE + 1; i < RUN_FILE_COUNT; i++)
        if (files >> i & 1)
            json_object_set(causes, run_files[i].name, json_object_get(result, "error"));
    json_object_update_missing(causes, json_object_get(outcome, "keep_errors"));
    json_object_set_new(outcome, "keep_errors", causes);
    return json_incref(outcome);
}

/* NULL without memory. */
static json_t *new_outcome(const GridRun *run, unsigned kept, json_t *result)
{
    json_t *outcome = manifest_new(&outcome_format);
    if (json_object_update_new(outcome, json_pack("{sO sI so}", "values", run->values, "seed",
                                                  run->seed, "kept", names_of_files(kept))) == 0 &&
        json_object_update(outcome, result) == 0)
        return outcome;
    json_decref(outcome);
    return NULL;
}

ombro_status outcome_write(const Sweep *sweep, const GridRun *run, unsigned files, json_t *result,
                           ombro_error *error)
{
    json_t *old;
    TRY(outcome_read(sweep, run->name, &old, error));
    /* Half a trace may be what has filled the disk. The scene stays, to look for the fault. */
    if (!is_done(result))
        remove_files(sweep, run->name, files & ~(1u << SCENE_FILE));
    const unsigned kept = files_kept(sweep, run->name, old) | (is_done(result) ? files : 0);
    json_t *outcome = is_done(old) && !is_done(result) ? with_causes(old, files, result)
                                                       : new_outcome(run, kept, result);
    const ombro_status status =
        outcome ? manifest_write(outcome_path(sweep, run->name).text, outcome, REPORT_DIGITS, error)
                : FAIL_MEMORY(error);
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
