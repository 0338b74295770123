/* The files that a manifest names, and whether they have changed. */
#include "apps/cli/keys.h"
#include "apps/cli/manifest.h"
#include "sim/base/checksum.h"
#include "sim/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct Checksum {
    char text[20];
    size_t bytes;
} Checksum;

/* Of its bytes, by the checksum of snapshots. */
static ombro_status sum_file(const char *path, Checksum *checksum, ombro_error *error)
{
    FILE *file = fopen(path, "rbe");
    char block[1 << 16];
    uint64_t sum = 0;
    size_t size = 0;
    for (size_t count; file && (count = fread(block, 1, sizeof block, file)) > 0; size += count)
        sum += checksum_of(block, 1, size, count);
    const bool is_read = file && !ferror(file);
    if (file)
        fclose(file);
    checksum->bytes = size;
    text_print(checksum->text, sizeof checksum->text, "%016" PRIx64, sum);
    return is_read ? OMBRO_OK
                   : FAIL(error, OMBRO_BAD_INPUT, "%s: cannot read it: %s", path, strerror(errno));
}

/* `now` is NULL if the file cannot be read. */
static ombro_status check_same(const json_t *old, const char *now, ombro_error *error)
{
    if (now && strcmp(text_in(old, "checksum"), now) == 0)
        return OMBRO_OK;
    return FAIL(error, OMBRO_BAD_INPUT,
                "%s: has %s since the manifest was written; put the old one back, or start from "
                "the scene instead of the manifest, with another --out",
                text_in(old, "path"), now ? "changed" : "gone");
}

static ombro_status check_unchanged(const json_t *old, const json_t *entry, ombro_error *error)
{
    TRY(check_same(old, text_in(entry, "checksum"), error));
    const char *name;
    json_t *part;
    json_object_foreach(json_object_get(old, "parts"), name, part)
    {
        Checksum now;
        const bool is_read = sum_file(text_in(part, "path"), &now, NULL) == OMBRO_OK;
        TRY(check_same(part, is_read ? now.text : NULL, error));
    }
    return OMBRO_OK;
}

static json_t *entry_of(json_t *files, const char *path)
{
    const char *key;
    json_t *entry;
    json_object_foreach(files, key, entry)
    {
        if (strcmp(text_in(entry, "path"), path) == 0)
            return entry;
    }
    return NULL;
}

ombro_status manifest_add_file(const char *key, const char *path, const json_t *before,
                               json_t *files, ombro_error *error)
{
    json_t *known = entry_of(files, path);
    const json_t *old = json_object_get(before, key);
    const bool is_old = strcmp(text_in(old, "path"), path) == 0;
    if (is_old && access(path, F_OK) != 0)
        return check_same(old, NULL, error);
    Checksum checksum = {0};
    if (!known)
        TRY(sum_file(path, &checksum, error));
    json_t *entry = known ? json_copy(known)
                          : json_pack("{ss sI ss}", "path", path, "bytes",
                                      (json_int_t)checksum.bytes, "checksum", checksum.text);
    if (json_object_set_new(files, key, entry) != 0)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: a manifest needs paths that are UTF-8; rename it",
                    path);
    return is_old ? check_unchanged(old, entry, error) : OMBRO_OK;
}

ombro_status manifest_add_files(const ombro_scene *scene, const json_t *before, json_t *files,
                                ombro_error *error)
{
    for (KeyWalk walk = {.scene = scene}; next_key(&walk);) {
        const char *path = "";
        if (strcmp(walk.parameter->type, "path") == 0)
            ombro_scene_get_text(scene, walk.key, &path, NULL);
        if (*path)
            TRY(manifest_add_file(walk.key, path, before, files, error));
    }
    return OMBRO_OK;
}

/* "" for an object that is a shape. */
static const char *model_of(const ombro_scene *scene, const char *object)
{
    const char *model = "";
    char key[256];
    text_print(key, sizeof key, "objects.%s.model", object);
    ombro_scene_get_text(scene, key, &model, NULL);
    return model;
}

/* Gives all of the model's entries the same "parts", and returns those. */
static json_t *share_parts(json_t *files, const char *model)
{
    json_t *parts = NULL, *entry;
    const char *key;
    json_object_foreach(files, key, entry)
    {
        if (strcmp(text_in(entry, "path"), model) != 0)
            continue;
        if (parts || !json_object_get(entry, "parts"))
            json_object_set_new(entry, "parts", parts ? json_incref(parts) : json_object());
        parts = json_object_get(entry, "parts");
    }
    return parts;
}

/* A part is named by its path from the model's folder, so that the two can move together. */
static ombro_status add_part(json_t *files, const char *model, const char *part, ombro_error *error)
{
    json_t *parts = share_parts(files, model);
    const char *slash = strrchr(model, '/');
    const size_t folder = slash ? (size_t)(slash + 1 - model) : 0;
    const char *name = strncmp(part, model, folder) == 0 ? part + folder : part;
    /* A model loads without a texture that cannot be read. */
    if (!parts || json_object_get(parts, name) || access(part, R_OK) != 0)
        return OMBRO_OK;
    return manifest_add_file(name, part, NULL, parts, error);
}

ombro_status manifest_add_parts(const ombro_scene *scene, bool with_textures, json_t *files,
                                ombro_error *error)
{
    char *text;
    TRY(ombro_scene_inspect(scene, &text, error));
    json_t *facts = adopt_json(text);
    const char *object;
    for (size_t i = 0; (object = ombro_scene_item_name(scene, "objects", i)); i++)
        share_parts(files, model_of(scene, object));
    const json_t *parts = json_object_get(facts, "model_parts");
    ombro_status status = OMBRO_OK;
    for (size_t i = 0; status == OMBRO_OK && i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        if (with_textures || !is_so(part, "is_texture"))
            status = add_part(files, model_of(scene, text_in(part, "object")),
                              text_in(part, "path"), error);
    }
    json_decref(facts);
    return status;
}
