/* Where scenes come from: built-in names, YAML files, and bare models, rain records and wind
 * fields. */
#include "sim/base/embedded.h"
#include "sim/base/file.h"
#include "sim/base/text.h"
#include "sim/model/load.h"
#include "sim/record/record.h"
#include "sim/scene/scene.h"
#include "sim/wind/vtk.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SCENE_BYTES = 16 << 20, MAX_BASES = 8 };

extern const EmbeddedFile builtin_scenes[];

static ombro_status read_bare_model(ombro_scene *scene, const char *path, ombro_error *error)
{
    scene->bare = BARE_MODEL;
    TRY(ombro_scene_set(scene, "objects.model.model", path, error));
    TRY(ombro_scene_set(scene, "objects.ground.shape", "plane", error));
    return ombro_scene_set(scene, "objects.ground.material", "asphalt", error);
}

/* A low box of open air without splash, in which hours of rain pass quickly. */
static ombro_status read_bare_record(ombro_scene *scene, const char *path, ombro_error *error)
{
    static const char site[] =
        "domain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}\n"
        "splash: {model: none}\n"
        "gauges: [{name: open, center_m: [0, 0.5, 0], size_m: [2, 2]}]\n"
        "disdrometers: [{name: open, center_m: [0, 0.5, 0], size_m: [2, 2]}]\n";
    scene->bare = BARE_RECORD;
    TRY(scene_read_yaml(scene, site, strlen(site), "built-in site", 0, error));
    return ombro_scene_set(scene, "rain.record", path, error);
}

static ombro_status read_bare_field(ombro_scene *scene, const char *path, ombro_error *error)
{
    scene->bare = BARE_FIELD;
    return ombro_scene_set(scene, "wind.field", path, error);
}

static ombro_status refuse_missing(const char *path, ombro_error *error)
{
    char names[200] = "";
    for (const EmbeddedFile *file = builtin_scenes; file->name; file++)
        text_add_item(names, sizeof names, "%.*s", (int)strcspn(file->name, "."), file->name);
    return FAIL(error, OMBRO_BAD_INPUT,
                "%s: no such file; check the path, or name a built-in scene: %s", path, names);
}

/* Text copied from a web page has no-break spaces for indentation and around its punctuation. */
static void mend_spaces(Bytes *bytes)
{
    char *text = bytes->data;
    size_t kept = 0;
    for (size_t i = 0; i < bytes->size; i++) {
        const bool is_stray =
            strncmp(text + i, "\xc2\xa0", 2) == 0 &&
            (kept == 0 || strchr("\n :,-[{", text[kept - 1]) || strchr("\n :,]}", text[i + 2]));
        text[kept++] = (char)(is_stray ? ' ' : text[i]);
        i += is_stray;
    }
    text[kept] = '\0';
    bytes->size = kept;
}

static ombro_status read_text(ombro_scene *scene, const char *path, Bytes *bytes, int depth,
                              ombro_error *error)
{
    if (file_decode_text(path, bytes, NULL) != OMBRO_OK || strlen(bytes->data) != bytes->size)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is neither a YAML scene nor a model (.gltf, .glb, .obj, .stl, .ply)",
                    path);
    mend_spaces(bytes);
    if (strspn(bytes->data, " \t\n") == bytes->size)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is empty; a scene needs a line such as 'base: gauge'", path);
    return scene_read_yaml(scene, bytes->data, bytes->size, path, depth, error);
}

static ombro_status read_file(ombro_scene *scene, const char *path, int depth, ombro_error *error)
{
    if (access(path, F_OK) != 0)
        return refuse_missing(path, error);
    if (is_model_path(path))
        return read_bare_model(scene, path, error);
    if (is_record_path(path))
        return read_bare_record(scene, path, error);
    if (is_wind_path(path))
        return read_bare_field(scene, path, error);
    Bytes bytes;
    TRY(file_read(path, MAX_SCENE_BYTES, &bytes, error));
    const ombro_status status = read_text(scene, path, &bytes, depth, error);
    free(bytes.data);
    return status;
}

ombro_status scene_read_source(ombro_scene *scene, const char *source, const char *referrer,
                               int depth, ombro_error *error)
{
    if (depth > MAX_BASES)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "bases are nested more than %d deep; does a scene name itself?", MAX_BASES);
    char name[64];
    text_print(name, sizeof name, "%s.yaml", source);
    const char *builtin = embedded_text(builtin_scenes, name);
    if (builtin) {
        text_print(name, sizeof name, "built-in %s", source);
        return scene_read_yaml(scene, builtin, strlen(builtin), name, depth, error);
    }
    char *path = file_beside(referrer ? referrer : "", source);
    const ombro_status status = path ? read_file(scene, path, depth, error) : FAIL_MEMORY(error);
    free(path);
    return status;
}

static ombro_status keep_if_read(ombro_status status, ombro_scene **scene)
{
    if (status != OMBRO_OK) {
        ombro_scene_destroy(*scene);
        *scene = NULL;
    }
    return status;
}

ombro_status ombro_scene_open(const char *source, ombro_scene **scene, ombro_error *error)
{
    REQUIRE(source && scene, error);
    *scene = calloc(1, sizeof **scene);
    return *scene ? keep_if_read(scene_read_source(*scene, source, NULL, 0, error), scene)
                  : FAIL_MEMORY(error);
}

ombro_status ombro_scene_parse(const char *text, ombro_scene **scene, ombro_error *error)
{
    REQUIRE(text && scene, error);
    *scene = calloc(1, sizeof **scene);
    return *scene
               ? keep_if_read(scene_read_yaml(*scene, text, strlen(text), "scene", 0, error), scene)
               : FAIL_MEMORY(error);
}
