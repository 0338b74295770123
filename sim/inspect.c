/* What a scene, a model, measured weather or one of our HDF5 files holds, without making a world of
 * it. */
#include "sim/base/embedded.h"
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/base/vector.h"
#include "sim/model/load.h"
#include "sim/model/rig.h"
#include "sim/scene/look_materials.h"
#include "sim/scene/resolve.h"
#include "sim/scene/winds.h"
#include "sim/snapshot/parts.h"
#include "sim/trace/reader.h"

extern const EmbeddedFile builtin_scenes[];

ombro_source ombro_source_of(const char *source)
{
    char name[64];
    Input input;
    text_print(name, sizeof name, "%s.yaml", source ? source : "");
    if (!source || embedded_text(builtin_scenes, name) || !is_hdf5_path(source))
        return OMBRO_SOURCE_SCENE;
    if (input_open(&input, source, NULL) != OMBRO_OK)
        return text_ends_with(source, ".vtkhdf") ? OMBRO_SOURCE_TRACE : OMBRO_SOURCE_SNAPSHOT;
    input_close(&input);
    return input.content == TRACE_FILE ? OMBRO_SOURCE_TRACE : OMBRO_SOURCE_SNAPSHOT;
}

static json_t *describe_geometry(const char *type, uint64_t triangles, const Bounds *bounds)
{
    json_t *facts = json_pack("{ss sI}", "type", type, "triangles", (json_int_t)triangles);
    if (!bounds_is_empty(bounds)) {
        json_object_set_new(facts, "min_m", json_vector(bounds->min));
        json_object_set_new(facts, "max_m", json_vector(bounds->max));
    }
    return facts;
}

/* Of the mean of its front, from level: 0 for a skylight, 90 for a window. */
static double tilt_deg(const Pane *pane)
{
    Vec3d sum = {0};
    for (size_t i = 0; i < pane->triangle_count; i++) {
        Vec3d corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = d3_from_v3(pane->vertices[pane->indices[3 * i + k]].position_m);
        sum = d3_add_scaled(
            sum, d3_cross(d3_sub(corners[1], corners[0]), d3_sub(corners[2], corners[0])), 1);
    }
    return atan2(hypot(sum.x, sum.z), sum.y) * 180 / M_PI;
}

static json_t *describe_panes(const Panes *panes)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < panes->count; i++) {
        const Pane *pane = &panes->items[i];
        json_t *facts =
            json_pack("{ss sb sf sI}", "name", pane->name, "holds_water", pane->holds_water,
                      "area_m2", pane->area_m2, "triangles", (json_int_t)pane->triangle_count);
        if (pane->holds_water)
            json_object_update_new(
                facts, json_pack("{so s[ff] sf sf sf}", "center_m", json_vector(pane->origin_m),
                                 "size_m", pane->size_m[0], pane->size_m[1], "tilt_deg",
                                 tilt_deg(pane), "advancing_deg", pane->advancing_deg,
                                 "receding_deg", pane->receding_deg));
        json_array_append_new(list, facts);
    }
    return list;
}

static json_t *describe_clips(const Rig *rig)
{
    json_t *list = json_array();
    for (uint32_t i = 0; rig && i < rig->clip_count; i++)
        json_array_append_new(list, json_pack("{sI ss sf}", "number", (json_int_t)i, "name",
                                              rig->clips[i].name, "duration_s",
                                              rig->clips[i].duration_s));
    return list;
}

static json_t *describe_model(const Scenery *scenery)
{
    const PlacedObject *object = &scenery->objects[0];
    json_t *facts =
        describe_geometry("model", model_triangle_count(object->model), &object->bounds);
    json_object_set_new(facts, "meshes", json_integer(object->model->mesh_count));
    json_object_set_new(facts, "instances", json_integer(object->model->instance_count));
    json_object_set_new(facts, "textures", json_integer(object->model->image_count));
    json_object_set_new(facts, "animations", describe_clips(object->model->rig));
    return facts;
}

static json_t *describe_scene(const ombro_scene *scene, const Scenery *scenery)
{
    const Bounds domain = scene_domain(scene);
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        bounds_include(&bounds, scenery->objects[i].bounds.min);
        bounds_include(&bounds, scenery->objects[i].bounds.max);
    }
    json_t *facts = describe_geometry("scene", scenery->triangle_count, &bounds);
    json_object_set_new(facts, "domain_min_m", json_vector(domain.min));
    json_object_set_new(facts, "domain_max_m", json_vector(domain.max));
    json_object_set_new(facts, "rate_mm_h", json_real(item_number(&scene->own, RAIN_RATE)));
    for (Section section = IN_OBJECTS; section < SECTION_COUNT; section++) {
        json_t *names = json_array();
        for (size_t i = 0; i < scene->lists[section].count; i++)
            json_array_append_new(names, json_string(scene->lists[section].items[i].name));
        json_object_set_new(facts, list_name(section), names);
    }
    return facts;
}

static void list_parts(const char *object, const Notes *paths, bool is_texture, json_t *list)
{
    for (size_t i = 0; i < paths->count; i++)
        json_array_append_new(list, json_pack("{ss ss sb}", "object", object, "path",
                                              paths->lines[i], "is_texture", is_texture));
}

/* The buffers, material libraries and textures that models were read from. */
static json_t *describe_model_parts(const ombro_scene *scene, const Scenery *scenery)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        const char *name = scene->lists[IN_OBJECTS].items[i].name;
        list_parts(name, &scenery->objects[i].model->parts, false, list);
        list_parts(name, &scenery->objects[i].model->textures, true, list);
    }
    return list;
}

static json_t *describe_objects(const ombro_scene *scene, const Scenery *scenery)
{
    json_t *facts =
        scene->bare == BARE_MODEL ? describe_model(scenery) : describe_scene(scene, scenery);
    /* In place of the items' names, and last. */
    json_object_del(facts, "materials");
    json_object_del(facts, "model_materials");
    json_object_del(facts, "panes");
    json_object_set_new(facts, "materials", describe_materials(scenery));
    json_object_set_new(facts, "model_materials", describe_model_materials(scene, scenery));
    json_object_set_new(facts, "panes", describe_panes(&scenery->panes));
    json_object_set_new(facts, "model_parts", describe_model_parts(scene, scenery));
    if (has_record(&scenery->rain))
        json_object_set_new(facts, "record", describe_measured_rain(&scenery->rain, true));
    if (has_field(&scenery->wind))
        json_object_set_new(facts, "wind_field", describe_field(&scene->own, &scenery->wind));
    return facts;
}

ombro_status ombro_scene_inspect(const ombro_scene *scene, char **json, ombro_error *error)
{
    REQUIRE(scene && json, error);
    ombro_scene *resolved;
    Scenery scenery;
    Notes notes = {0};
    TRY(scene_copy(scene, &resolved, error));
    ombro_status status = scene_resolve(resolved, &scenery, &notes, error);
    if (status == OMBRO_OK) {
        json_t *lines = json_array(),
               *facts = scene->bare == BARE_RECORD && has_record(&scenery.rain)
                            ? describe_measured_rain(&scenery.rain, true)
                        : scene->bare == BARE_FIELD && has_field(&scenery.wind)
                            ? describe_field(&resolved->own, &scenery.wind)
                            : describe_objects(resolved, &scenery);
        for (size_t i = 0; i < notes.count; i++)
            json_array_append_new(lines, json_string(notes.lines[i]));
        json_object_set_new(facts, "notes", lines);
        status = json_finish(facts, json, error);
    }
    notes_free(&notes);
    scenery_free(&scenery);
    ombro_scene_destroy(resolved);
    return status;
}

static ombro_status inspect_hdf5(const char *path, json_t **facts, ombro_error *error)
{
    if (ombro_source_of(path) == OMBRO_SOURCE_TRACE) {
        ombro_trace_reader *reader;
        TRY(ombro_trace_reader_open(path, &reader, error));
        *facts = trace_facts(reader);
        ombro_trace_reader_close(reader);
        return OMBRO_OK;
    }
    Input input;
    TRY(input_open(&input, path, error));
    const ombro_status status = input.content == SNAPSHOT_FILE
                                    ? snapshot_describe(&input, facts, error)
                                    : fields_describe(&input, facts, error);
    input_close(&input);
    return status;
}

ombro_status ombro_inspect(const char *source, char **json, ombro_error *error)
{
    REQUIRE(source && json, error);
    if (is_hdf5_path(source)) {
        json_t *facts;
        TRY(inspect_hdf5(source, &facts, error));
        return json_finish(facts, json, error);
    }
    ombro_scene *scene;
    TRY(ombro_scene_open(source, &scene, error));
    const ombro_status status = ombro_scene_inspect(scene, json, error);
    ombro_scene_destroy(scene);
    return status;
}
