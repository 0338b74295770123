/* What a scene, model or trace holds, without making a world of it. */
#include "sim/base/json.h"
#include "sim/model/load.h"
#include "sim/scene/resolve.h"
#include "sim/trace/vtkhdf.h"

static json_t *describe_geometry(const char *type, uint64_t triangles, const Bounds *bounds)
{
    json_t *facts = json_pack("{ss sI}", "type", type, "triangles", (json_int_t)triangles);
    if (!bounds_is_empty(bounds)) {
        json_object_set_new(facts, "min_m", json_vector(bounds->min));
        json_object_set_new(facts, "max_m", json_vector(bounds->max));
    }
    return facts;
}

static json_t *describe_model(const Scenery *scenery)
{
    const PlacedObject *object = &scenery->objects[0];
    json_t *facts =
        describe_geometry("model", model_triangle_count(object->model), &object->bounds);
    json_object_set_new(facts, "meshes", json_integer(object->model->mesh_count));
    json_object_set_new(facts, "instances", json_integer(object->model->instance_count));
    json_object_set_new(facts, "textures", json_integer(object->model->image_count));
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

static ombro_status inspect_scene(const char *source, json_t **facts, ombro_error *error)
{
    ombro_scene *scene;
    Scenery scenery;
    Notes notes = {0};
    TRY(ombro_scene_open(source, &scene, error));
    const ombro_status status = scene_resolve(scene, &scenery, &notes, error);
    if (status == OMBRO_OK) {
        json_t *lines = json_array();
        for (size_t i = 0; i < notes.count; i++)
            json_array_append_new(lines, json_string(notes.lines[i]));
        *facts = is_model_path(source) ? describe_model(&scenery) : describe_scene(scene, &scenery);
        json_object_set_new(*facts, "notes", lines);
    }
    notes_free(&notes);
    scenery_free(&scenery);
    ombro_scene_destroy(scene);
    return status;
}

ombro_status ombro_inspect(const char *source, char **json, ombro_error *error)
{
    REQUIRE(source && json, error);
    json_t *facts;
    TRY(is_trace_path(source) ? trace_describe(source, &facts, error)
                              : inspect_scene(source, &facts, error));
    return json_finish(facts, json, error);
}
