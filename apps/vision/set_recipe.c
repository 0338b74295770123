/* A set's manifest: docs/sets.md has the format. */
#include "apps/cli/keys.h"
#include "apps/vision/set.h"
#include "sim/base/set_format.h"
#include "sim/base/text.h"

#include <string.h>

const ManifestFormat set_format = {SET_FORMAT_NAME, SET_FORMAT_VERSION, "set"};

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

ombro_status recipe_follow(Set *set, const char *path, ombro_scene **scene, ombro_error *error)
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

ombro_status recipe_make(const Set *set, json_t **manifest, ombro_error *error)
{
    char *text = NULL;
    TRY(ombro_renderer_report(set->renderer, &text, error));
    json_t *report = adopt_json(text), *files = json_object();
    const Timing *timing = &set->timing;
    *manifest = manifest_new(&set_format);
    json_object_update_new(
        *manifest, json_pack("{ss si sf sf sf si si sf}", "renderer", text_in(report, "renderer"),
                             "frames", timing->frame_count, "start_s", timing->start_s, "fps",
                             timing->fps, "speed", timing->speed, "width", set->width, "height",
                             set->height, "depth_scale", set->outputs.depth_scale));
    json_decref(report);
    add_lists(set, *manifest);
    json_object_set_new(*manifest, "files", files);
    if (!*manifest)
        return FAIL_MEMORY(error);
    const json_t *before = json_object_get(set->recipe, "files");
    if (set->source)
        TRY(manifest_add_file("source", set->source, before, files, error));
    TRY(manifest_add_files(ombro_world_scene(set->world), before, files, error));
    if (json_object_size(files))
        TRY(manifest_add_parts(ombro_world_scene(set->world), true, files, error));
    json_object_set_new(*manifest, "source", set->source ? json_string(set->source) : json_null());
    TRY(ombro_scene_text(ombro_world_scene(set->world), 0, &text, error));
    json_object_set_new(*manifest, "scene", json_string(text));
    ombro_free(text);
    return OMBRO_OK;
}

static bool is_same_member(const char *key, const json_t *old, const json_t *fresh)
{
    const json_t *a = json_object_get(old, key), *b = json_object_get(fresh, key);
    if (strcmp(key, "scene") == 0)
        return is_same_scene(text_in(old, key), text_in(fresh, key));
    return json_is_number(a) && json_is_number(b) ? json_number_value(a) == json_number_value(b)
                                                  : json_equal(a, b);
}

const char *recipe_difference(const json_t *old, const json_t *fresh)
{
    static const char *const keys[] = {"labels",  "frames", "start_s", "fps",
                                       "speed",   "width",  "height",  "depth_scale",
                                       "cameras", "source", "scene",   "files"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!is_same_member(keys[i], old, fresh))
            return keys[i];
    return NULL;
}
