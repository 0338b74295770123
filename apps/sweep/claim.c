/* Whose a sweep's folder is, and whose each of its runs. */
#include "apps/sweep/sweep.h"
#include "sim/base/file.h"
#include "sim/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void list_keys(const json_t *manifest, ombro_error *text)
{
    const json_t *axes = json_object_get(manifest, "vary");
    error_write(text, "nothing");
    for (size_t i = 0; i < json_array_size(axes); i++)
        error_write(text, "%s%s%s", i ? text->message : "", i ? ", " : "",
                    text_in(json_array_get(axes, i), "key"));
}

static bool varies_same_keys(const json_t *old, const json_t *fresh)
{
    const json_t *old_axes = json_object_get(old, "vary"), *axes = json_object_get(fresh, "vary");
    const size_t count = json_array_size(axes);
    bool is_same = json_array_size(old_axes) == count;
    for (size_t i = 0; is_same && i < count; i++)
        is_same = find_axis(old_axes, text_in(json_array_get(axes, i), "key")) < count;
    return is_same;
}

static int line_length(const char *text)
{
    return (int)strcspn(text, "\n");
}

/* Quotes the first line in which the two differ. */
static void contrast_scenes(const char *old, const char *fresh, ombro_error *difference)
{
    while (old[line_length(old)] && strncmp(old, fresh, (size_t)line_length(old) + 1) == 0) {
        fresh += line_length(old) + 1;
        old += line_length(old) + 1;
    }
    old += strspn(old, " -");
    fresh += strspn(fresh, " -");
    error_write(difference, "whose scene has '%.*s' where this one's has '%.*s'", line_length(old),
                old, line_length(fresh), fresh);
}

static bool differs_in(const json_t *old, const json_t *fresh, const char *key)
{
    return strcmp(text_in(old, key), text_in(fresh, key)) != 0;
}

/* In anything that would give a run of the same name other results. */
static bool differs(const json_t *old, const json_t *fresh, ombro_error *difference)
{
    ombro_error old_keys, keys;
    list_keys(old, &old_keys);
    list_keys(fresh, &keys);
    const char *file = changed_file(json_object_get(old, "files"), json_object_get(fresh, "files"));
    if (differs_in(old, fresh, "ombro_version"))
        error_write(difference, "of Ombro %s, whose runs may differ from those of %s",
                    text_in(old, "ombro_version"), text_in(fresh, "ombro_version"));
    else if (!varies_same_keys(old, fresh))
        error_write(difference, "which varies %.400s, where this one varies %.400s",
                    old_keys.message, keys.message);
    else if (differs_in(old, fresh, "scene"))
        contrast_scenes(text_in(old, "scene"), text_in(fresh, "scene"), difference);
    else if (file)
        error_write(difference, "from before %s was changed", file);
    else
        return false;
    return true;
}

static ombro_status check_same(const Sweep *sweep, const json_t *old, ombro_error *error)
{
    const char *folder = sweep->folder.text, *backend = text_in(old, "backend");
    ombro_error difference;
    if (differs(old, sweep->manifest, &difference))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s holds another sweep, %.600s; choose another folder, or replace it with "
                    "--force",
                    folder, difference.message);
    if (differs_in(old, sweep->manifest, "backend"))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "%s holds another sweep, begun with --backend %s, whose default budgets are not "
            "those of %s; give --backend %s, or choose another folder",
            folder, backend, text_in(sweep->manifest, "backend"), backend);
    return OMBRO_OK;
}

json_t *held_manifest(const Sweep *sweep)
{
    json_t *manifest = NULL;
    if (!write_flags(sweep->arguments) &&
        manifest_read(&sweep_format, manifest_in(sweep->folder.text).text, &manifest, NULL) ==
            OMBRO_OK)
        return manifest;
    json_decref(manifest);
    return NULL;
}

/* Runs of values that are no longer asked for stay, and so must what is known of their files. */
static ombro_status carry_on(Sweep *sweep, ombro_error *error)
{
    json_t *old = NULL;
    const Path path = manifest_in(sweep->folder.text);
    ombro_status status = manifest_read(&sweep_format, path.text, &old, error);
    if (status == OMBRO_OK)
        status = follow_files(old, path.text, json_object_get(sweep->manifest, "files"), error);
    status = status ? status : check_same(sweep, old, error);
    if (status == OMBRO_OK) {
        json_object_set(sweep->manifest, "max_particles", json_object_get(old, "max_particles"));
        json_object_update_missing(json_object_get(sweep->manifest, "files"),
                                   json_object_get(old, "files"));
    }
    json_decref(old);
    return status;
}

/* The manifest goes last, so that whatever an interrupt leaves is still known to be the old
 * sweep's. */
static bool start_afresh(const Sweep *sweep)
{
    const bool may_replace = write_flags(sweep->arguments);
    if (!manifest_may_replace(&sweep_format, manifest_in(sweep->folder.text).text, NULL))
        return false;
    DIR *listing = opendir(runs_folder(sweep).text);
    bool is_clear = clear_away(table_path(sweep), may_replace);
    for (const struct dirent *entry; is_clear && listing && (entry = readdir(listing));)
        if (is_run_name(entry->d_name))
            is_clear = remove_run(sweep, entry->d_name, may_replace);
    if (listing)
        closedir(listing);
    return is_clear && clear_away(manifest_in(sweep->folder.text), may_replace);
}

int claim_sweep_folder(Sweep *sweep, int *lock)
{
    const Path manifest = manifest_in(sweep->folder.text);
    ombro_error error;
    if (!spares_inputs(sweep->scene, table_path(sweep).text) || !make_folder(sweep->folder.text) ||
        !lock_folder(sweep->folder.text, "sweep", lock))
        return EXIT_BAD_INPUT;
    const int status = path_exists(manifest) && !write_flags(sweep->arguments)
                           ? exit_status(carry_on(sweep, &error), &error)
                       : start_afresh(sweep) ? EXIT_DONE
                                             : EXIT_BAD_INPUT;
    if (status != EXIT_DONE || !make_folder(runs_folder(sweep).text))
        return status ? status : EXIT_BAD_INPUT;
    remove_drafts(sweep->folder.text);
    remove_drafts(runs_folder(sweep).text);
    note_folder(sweep);
    return exit_status(manifest_write(manifest.text, sweep->manifest, 0, &error), &error);
}

/* Unlike a lock, an exclusive creation holds between machines on every shared file system. */
ombro_status claim_run(const Sweep *sweep, const char *name, bool *is_own, ombro_error *error)
{
    const Path folder = run_folder(sweep, name);
    Path claim;
    text_print(claim.text, sizeof claim.text, "%s/" DRAFT_MARK "%s", runs_folder(sweep).text, name);
    const int file = open(claim.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    *is_own = file >= 0;
    if (*is_own)
        close(file);
    if ((!*is_own || mkdir(folder.text, 0777) != 0) && errno != EEXIST)
        return FAIL(error, OMBRO_IO_ERROR, "%s: cannot create it: %s", folder.text,
                    strerror(errno));
    if (*is_own)
        remove_drafts(folder.text);
    return OMBRO_OK;
}
