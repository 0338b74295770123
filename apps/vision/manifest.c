/* A set's manifest: docs/sets.md has the format. */
#include "apps/vision/set.h"
#include "sim/base/checksum.h"
#include "sim/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_MANIFEST_BYTES = 256 << 20 };

#define FORMAT_MARK "ombro-set"

bool is_manifest(const char *source, Path *path)
{
    struct stat facts;
    if (!source || stat(source, &facts) != 0 || strlen(source) >= PATH_MAX - NAME_MAX)
        return false;
    /* A folder that is named as a built-in scene must not hide that. */
    ombro_scene *scene = NULL;
    const bool is_folder = S_ISDIR(facts.st_mode),
               is_built_in = is_folder && ombro_scene_open(source, &scene, NULL) == OMBRO_OK;
    ombro_scene_destroy(scene);
    text_print(path->text, sizeof path->text, "%s%s", source, is_folder ? "/" MANIFEST_NAME : "");
    if (is_built_in || !text_ends_with(path->text, ".json"))
        return false;
    if (is_folder)
        return true;
    Bytes bytes = {0};
    const bool is_marked = file_read(path->text, MAX_MANIFEST_BYTES, &bytes, NULL) == OMBRO_OK &&
                           file_decode_text(path->text, &bytes, NULL) == OMBRO_OK &&
                           strstr(bytes.data, "\"" FORMAT_MARK "\"");
    free(bytes.data);
    return is_marked;
}

ombro_status manifest_read(const char *path, json_t **manifest, ombro_error *error)
{
    Bytes bytes = {0};
    json_error_t fault = {0};
    ombro_status status = file_read(path, MAX_MANIFEST_BYTES, &bytes, error);
    status = status ? status : file_decode_text(path, &bytes, error);
    *manifest = status ? NULL : json_loadb(bytes.data, bytes.size, 0, &fault);
    free(bytes.data);
    TRY(status);
    if (!*manifest)
        return FAIL(error, OMBRO_BAD_INPUT, "%s:%d: the manifest is damaged (%s); copy it again",
                    path, fault.line, fault.text);
    const double version = number_in(*manifest, "version");
    if (strcmp(text_in(*manifest, "format"), FORMAT_MARK) != 0 || version < 1)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: is no manifest of a set; choose another folder",
                    path);
    if (version > MANIFEST_VERSION)
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "%s: has version %g of the format, and this Ombro knows up to %d; use a later one",
            path, version, MANIFEST_VERSION);
    return OMBRO_OK;
}

static ombro_status read_numbers(Set *set, const char *path, ombro_error *error)
{
    double frames = 0, size[2] = {0};
    const struct {
        const char *key;
        double *value, least, most;
    } numbers[] = {{"start_s", &set->timing.start_s, 0, MAX_START_S},
                   {"fps", &set->timing.fps, MIN_FPS, MAX_FPS},
                   {"speed", &set->timing.speed, MIN_SPEED, MAX_SPEED},
                   {"frames", &frames, 1, MAX_FRAMES},
                   {"width", &size[0], 0, MAX_BITMAP_SIDE},
                   {"height", &size[1], 0, MAX_BITMAP_SIDE},
                   {"depth_scale", &set->outputs.depth_scale, MIN_DEPTH_SCALE, MAX_DEPTH_SCALE}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const json_t *given = json_object_get(set->recipe, numbers[i].key);
        *numbers[i].value = json_number_value(given);
        if (!json_is_number(given) || *numbers[i].value < numbers[i].least ||
            *numbers[i].value > numbers[i].most)
            return FAIL(error, OMBRO_BAD_INPUT,
                        "%s: \"%s\" must be a number from %g to %g; mend it", path, numbers[i].key,
                        numbers[i].least, numbers[i].most);
    }
    set->timing.frame_count = (int)frames;
    set->timing.has_start = true;
    set->width = (int)size[0];
    set->height = (int)size[1];
    return OMBRO_OK;
}

ombro_status manifest_follow(Set *set, const char *path, ombro_scene **scene, ombro_error *error)
{
    const json_t *labels = json_object_get(set->recipe, "labels");
    TRY(read_numbers(set, path, error));
    if (json_array_size(labels) == 0 || !*text_in(set->recipe, "scene") ||
        json_array_size(json_object_get(set->recipe, "cameras")) == 0)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: lacks its labels, cameras or scene; copy it again",
                    path);
    ombro_status status = OMBRO_OK;
    for (size_t i = 0; i < json_array_size(labels) && status == OMBRO_OK; i++) {
        const char *label = json_string_value(json_array_get(labels, i));
        status = outputs_parse(label ? label : "", FORMAT_COUNT, false, &set->outputs, error);
    }
    set->source = json_string_value(json_object_get(set->recipe, "source"));
    status = status ? status : ombro_scene_parse(text_in(set->recipe, "scene"), scene, error);
    return status ? FAIL(error, status, "%s: %s", path, error->message) : OMBRO_OK;
}

/* Of its bytes, by the checksum of snapshots. */
static ombro_status sum_file(const char *path, uint64_t *sum, size_t *size, ombro_error *error)
{
    FILE *file = fopen(path, "rbe");
    char block[1 << 16];
    for (size_t count; file && (count = fread(block, 1, sizeof block, file)) > 0; *size += count)
        *sum += checksum_of(block, 1, *size, count);
    const bool is_read = file && !ferror(file);
    if (file)
        fclose(file);
    return is_read ? OMBRO_OK
                   : FAIL(error, OMBRO_BAD_INPUT, "%s: cannot read it: %s", path, strerror(errno));
}

static ombro_status add_file(const Set *set, const char *key, const char *path, json_t *files,
                             ombro_error *error)
{
    const char *known = NULL, *other = NULL;
    json_t *entry;
    json_object_foreach(files, other, entry)
    {
        known = strcmp(text_in(entry, "path"), path) == 0 ? other : known;
    }
    uint64_t sum = 0;
    size_t size = 0;
    if (!known)
        TRY(sum_file(path, &sum, &size, error));
    char text[20];
    text_print(text, sizeof text, "%016" PRIx64, sum);
    entry =
        known ? json_copy(json_object_get(files, known))
              : json_pack("{ss sI ss}", "path", path, "bytes", (json_int_t)size, "checksum", text);
    if (json_object_set_new(files, key, entry) != 0)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: a manifest needs paths that are UTF-8; rename it",
                    path);
    const json_t *before = json_object_get(json_object_get(set->recipe, "files"), key);
    if (strcmp(text_in(before, "path"), path) == 0 &&
        strcmp(text_in(before, "checksum"), text_in(entry, "checksum")) != 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: has changed since the manifest was written; put the old one back, or give "
                    "this one another name and --set %s to that",
                    path, key);
    return OMBRO_OK;
}

static ombro_status list_files(const Set *set, json_t *files, ombro_error *error)
{
    const ombro_scene *scene = ombro_world_scene(set->world);
    const ombro_parameter *parameter;
    if (set->source)
        TRY(add_file(set, "source", set->source, files, error));
    for (size_t i = 0; (parameter = ombro_parameter_at(i)); i++) {
        const char *rest = strstr(parameter->key, ".NAME."), *name = "";
        char list[32], key[512];
        text_print(list, sizeof list, "%.*s", (int)strcspn(parameter->key, "."), parameter->key);
        for (size_t item = 0;
             strcmp(parameter->type, "path") == 0 &&
             (rest ? (name = ombro_scene_item_name(scene, list, item)) != NULL : item == 0);
             item++) {
            const char *path = "";
            if (rest)
                text_print(key, sizeof key, "%s.%s.%s", list, name, rest + strlen(".NAME."));
            ombro_scene_get_text(scene, rest ? key : parameter->key, &path, NULL);
            if (*path)
                TRY(add_file(set, rest ? key : parameter->key, path, files, error));
        }
    }
    return OMBRO_OK;
}

static json_t *describe_camera(const SetCamera *camera)
{
    ombro_lens lens = {0};
    ombro_view_geometry(&camera->view, &lens, NULL, NULL);
    const bool is_fisheye = lens.model == OMBRO_LENS_FISHEYE;
    json_t *distortion = json_array();
    for (int i = 0; i < (is_fisheye ? 4 : 8); i++)
        json_array_append_new(distortion, json_real(lens.distortion[i]));
    return json_pack("{ss ss si si s[[fff][fff][fff]] ss so sf}", "name", camera->name, "folder",
                     camera->folder, "image_width", lens.width, "image_height", lens.height,
                     "camera_matrix", lens.focal_px[0], 0.0, lens.center_px[0], 0.0,
                     lens.focal_px[1], lens.center_px[1], 0.0, 0.0, 1.0, "distortion_model",
                     is_fisheye ? "equidistant" : "rational_polynomial", "distortion_coefficients",
                     distortion, "exposure_s", camera->view.exposure_s);
}

static void add_lists(const Set *set, json_t *manifest)
{
    json_t *labels = json_array(), *cameras = json_array(), *objects = json_pack("[n]");
    const char *name;
    for (const Output *output = set->outputs.items;
         output < set->outputs.items + set->outputs.count; output++)
        json_array_append_new(
            labels, json_sprintf("%s.%s", label_name(output->label), format_name(output->format)));
    for (size_t i = 0; i < set->camera_count; i++)
        json_array_append_new(cameras, describe_camera(&set->cameras[i]));
    for (size_t i = 0; (name = ombro_scene_item_name(ombro_world_scene(set->world), "objects", i));
         i++)
        json_array_append_new(objects, json_string(name));
    json_object_set_new(manifest, "labels", labels);
    json_object_set_new(manifest, "cameras", cameras);
    json_object_set_new(manifest, "objects", objects);
}

ombro_status manifest_make(const Set *set, json_t **manifest, ombro_error *error)
{
    char *text = NULL;
    TRY(ombro_renderer_report(set->renderer, &text, error));
    json_t *report = adopt_json(text), *files = json_object();
    const Timing *timing = &set->timing;
    *manifest = json_pack(
        "{ss si ss ss si sf sf sf si si sf}", "format", FORMAT_MARK, "version", MANIFEST_VERSION,
        "ombro", ombro_version(), "renderer", text_in(report, "renderer"), "frames",
        timing->frame_count, "start_s", timing->start_s, "fps", timing->fps, "speed", timing->speed,
        "width", set->width, "height", set->height, "depth_scale", set->outputs.depth_scale);
    json_decref(report);
    add_lists(set, *manifest);
    json_object_set_new(*manifest, "files", files);
    if (!*manifest)
        return FAIL_MEMORY(error);
    TRY(list_files(set, files, error));
    json_object_set_new(*manifest, "source", set->source ? json_string(set->source) : json_null());
    TRY(ombro_scene_text(ombro_world_scene(set->world), &text, error));
    json_object_set_new(*manifest, "scene", json_string(text));
    ombro_free(text);
    return OMBRO_OK;
}

const char *manifest_difference(const json_t *old, const json_t *fresh)
{
    static const char *const keys[] = {"labels",  "frames", "start_s", "fps",
                                       "speed",   "width",  "height",  "depth_scale",
                                       "cameras", "source", "scene",   "files"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *a = json_object_get(old, keys[i]), *b = json_object_get(fresh, keys[i]);
        if (json_is_number(a) && json_is_number(b) ? json_number_value(a) != json_number_value(b)
                                                   : !json_equal(a, b))
            return keys[i];
    }
    return NULL;
}
