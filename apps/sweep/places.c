/* Where a manifest's files are now, if they have moved since it was written. */
#include "apps/cli/keys.h"
#include "apps/sweep/sweep.h"
#include "sim/base/file.h"
#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>

Path real_path(const char *given, const char *ending)
{
    char real[PATH_MAX];
    Path path = {""};
    if (realpath(given, real))
        text_print(path.text, sizeof path.text, "%s%s", real, ending);
    return path;
}

void note_folder(const Sweep *sweep)
{
    json_object_set_new(sweep->manifest, "folder",
                        json_string(real_path(sweep->folder.text, "/").text));
}

static Path moved_along(const char *path, const char *old_folder, const char *folder)
{
    char *moved = file_moved_along(path, old_folder, folder);
    Path place;
    text_print(place.text, sizeof place.text, "%s", moved ? moved : "");
    free(moved);
    return place;
}

/* A part's name is its path from the model's folder. */
static void move_entry(json_t *entry, const char *path)
{
    const char *name;
    json_t *part;
    json_object_foreach(json_object_get(entry, "parts"), name, part)
    {
        char *beside = file_beside(path, name);
        json_object_set_new(part, "path", json_string(beside));
        free(beside);
    }
    json_object_set_new(entry, "path", json_string(path));
}

/* A bare model's scene has it as its base too, which is opened as the text is parsed, and which no
 * key can change afterwards. For free(); NULL without memory. */
static char *with_base(const char *text, const json_t *files)
{
    static const char mark[] = "\nbase: \"";
    const json_t *model = json_object_get(json_object_get(files, "objects.model.model"), "path");
    const char *start = strstr(text, mark);
    if (!start || !model)
        return strdup(text);
    const char *end = start + strlen(mark);
    while (*end && *end != '"')
        end += *end == '\\' && end[1] ? 2 : 1;
    char *quoted = json_dumps(model, JSON_ENCODE_ANY),
         *mended = quoted ? text_new("%.*s\nbase: %s%s", (int)(start - text), text, quoted,
                                     end + (*end == '"'))
                          : NULL;
    free(quoted);
    return mended;
}

/* Gives the manifest's scene the paths of its "files". */
static ombro_status mend_scene(json_t *manifest, ombro_error *error)
{
    const json_t *files = json_object_get(manifest, "files");
    ombro_scene *scene = NULL;
    char *text = with_base(text_in(manifest, "scene"), files);
    ombro_status status = text ? ombro_scene_parse(text, &scene, error) : FAIL_MEMORY(error);
    free(text);
    for (KeyWalk walk = {.scene = scene}; status == OMBRO_OK && next_key(&walk);) {
        const char *path = text_in(json_object_get(files, walk.key), "path");
        if (*path)
            status = ombro_scene_set(scene, walk.key, path, error);
    }
    status = status ? status : note_scene(manifest, scene, error);
    ombro_scene_destroy(scene);
    return status;
}

ombro_status follow_files(json_t *manifest, const char *path, const json_t *found,
                          ombro_error *error)
{
    char *parent = file_beside(path, ".");
    const Path folder = real_path(parent ? parent : "", "");
    free(parent);
    const char *old_folder = text_in(manifest, "folder"), *key;
    bool has_moved = false;
    json_t *entry;
    json_object_foreach(json_object_get(manifest, "files"), key, entry)
    {
        const json_t *other = json_object_get(found, key);
        Path place = {""};
        if (other && strcmp(text_in(other, "checksum"), text_in(entry, "checksum")) == 0)
            text_print(place.text, sizeof place.text, "%s", text_in(other, "path"));
        else if (*old_folder && *folder.text)
            place = moved_along(text_in(entry, "path"), old_folder, folder.text);
        if (path_exists(place) && strcmp(place.text, text_in(entry, "path")) != 0) {
            move_entry(entry, place.text);
            has_moved = true;
        }
    }
    const ombro_status status = has_moved ? mend_scene(manifest, error) : OMBRO_OK;
    return status ? FAIL(error, status, "%s: %s", path, error->message) : OMBRO_OK;
}
