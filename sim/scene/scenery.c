#include "sim/scene/scenery.h"

#include "sim/base/text.h"
#include "sim/model/load.h"
#include "sim/scene/materials.h"
#include "sim/scene/placing.h"
#include "sim/shapes/finishes.h"
#include "sim/shapes/shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The built-in that the object's material is like; concrete if it names none. */
static uint16_t kind_of(const Scenery *scenery, const Item *object)
{
    const uint16_t material = material_find(scenery, item_text(object, OBJECT_MATERIAL));
    return material == NO_MATERIAL ? MATERIAL_CONCRETE : scenery->material_kinds[material];
}

static ShapeRequest shape_request(const Scenery *scenery, const Item *object)
{
    ShapeRequest request = {.name = item_text(object, OBJECT_SHAPE),
                            .variant = (uint32_t)item_number(object, OBJECT_VARIANT),
                            .material = scenery->material_names[kind_of(scenery, object)],
                            .text = item_text(object, OBJECT_TEXT),
                            .has_umbrella = item_number(object, OBJECT_UMBRELLA) != 0};
    item_numbers(object, OBJECT_SIZE, request.size_m);
    return request;
}

static char *model_key(const Scenery *scenery, const Item *object)
{
    if (item_given(object, OBJECT_MODEL))
        return strdup(item_text(object, OBJECT_MODEL));
    const ShapeRequest shape = shape_request(scenery, object);
    return text_new("%s %a %a %a %u %d %s %s", shape.name, shape.size_m[0], shape.size_m[1],
                    shape.size_m[2], shape.variant, shape.has_umbrella, shape.material, shape.text);
}

static ombro_status make_model(const Scenery *scenery, const Item *object, Model *model,
                               Notes *notes, ombro_error *error)
{
    const bool is_file = item_given(object, OBJECT_MODEL);
    const ShapeRequest shape = shape_request(scenery, object);
    ombro_error cause;
    const ombro_status status =
        is_file ? model_load(item_text(object, OBJECT_MODEL), model, notes, &cause)
                : shape_build(&shape, model, &cause);
    if (status != OMBRO_OK && is_file && !item_given(object, OBJECT_MODEL)->where)
        error_write(error, "%s", cause.message);
    else if (status != OMBRO_OK)
        item_complain(error, object, is_file ? OBJECT_MODEL : OBJECT_SHAPE, ": %s", cause.message);
    return status;
}

static ombro_status find_model(Scenery *scenery, const Item *object, const Model **model,
                               Notes *notes, ombro_error *error)
{
    char *key = model_key(scenery, object);
    if (!key)
        return FAIL_MEMORY(error);
    uint32_t index = 0;
    while (index < scenery->model_count && strcmp(scenery->model_keys[index], key) != 0)
        index++;
    *model = &scenery->models[index];
    if (index < scenery->model_count) {
        free(key);
        return OMBRO_OK;
    }
    scenery->model_keys[scenery->model_count++] = key;
    return make_model(scenery, object, &scenery->models[index], notes, error);
}

static void warn_of_unit(const Item *object, const PlacedObject *placed, Notes *notes)
{
    if (!item_given(object, OBJECT_MODEL) || item_given(object, OBJECT_UNIT) ||
        item_given(object, OBJECT_SCALE))
        return;
    const char *file = strrchr(item_text(object, OBJECT_MODEL), '/') + 1,
               *stated = placed->model->stated_unit;
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = fmax(size, placed->bounds.max[axis] - placed->bounds.min[axis]);
    if (stated)
        notes_add(notes,
                  "%s gives its unit as '%s', but is read in metres, and so is %g m across; say "
                  "which with --set objects.%s.unit=%s or m",
                  file, stated, size, object->name, stated);
    else if (size > 100)
        notes_add(notes,
                  "%s is %.0f m across, which suggests centimetres (%.3g m) or millimetres (%.3g "
                  "m); say which with --set objects.%s.unit=cm, mm or m",
                  file, size, size / 100, size / 1000, object->name);
}

static float override(const Item *object, Key key, int component)
{
    double numbers[3];
    return item_numbers(object, key, numbers) ? (float)numbers[component] : -1;
}

/* A model of water gets the look that a plain shape of water has, unless the object gives its own.
 */
static void look_like_water(PlacedObject *placed)
{
    const FinishRecipe *water = finish_recipe(FINISH_WATER);
    if (placed->color[0] < 0)
        memcpy(placed->color, (float[]){water->color.x, water->color.y, water->color.z},
               sizeof placed->color);
    placed->roughness = placed->roughness < 0 ? water->roughness : placed->roughness;
    placed->metallic = placed->metallic < 0 ? water->metallic : placed->metallic;
}

static Transform scaled_by(const Transform *frame, double scale)
{
    const Transform sizing = {{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}}};
    return transform_multiply(frame, &sizing);
}

ombro_status scenery_update(const ombro_scene *scene, Scenery *scenery, uint32_t index,
                            Notes *notes, ombro_error *error)
{
    const Item *object = &scene->lists[IN_OBJECTS].items[index];
    const Key source = item_given(object, OBJECT_MODEL) ? OBJECT_MODEL : OBJECT_SHAPE;
    PlacedObject *placed = &scenery->objects[index];
    scenery->triangle_count -= placed->model ? model_triangle_count(placed->model) : 0;
    TRY(find_model(scenery, object, &placed->model, notes, error));
    scenery->triangle_count += model_triangle_count(placed->model);
    if (scenery->triangle_count > MAX_TRIANGLES)
        return REFUSE(error, object, source,
                      "takes the scene past the limit of %d triangles; simplify or remove objects",
                      MAX_TRIANGLES);
    const Transform frame = route_frame(scenery->rigging.routes, (int32_t)index, 0),
                    own = upright_from_file(object, OBJECT_UNIT, OBJECT_UP_AXIS, OBJECT_ORIGIN),
                    sized = scaled_by(&frame, item_number(object, OBJECT_SCALE));
    placed->frame = frame;
    placed->world_from_model = transform_multiply(&sized, &own);
    placed->bounds = model_bounds(placed->model, &placed->world_from_model);
    for (int axis = 0; axis < 3; axis++) {
        const double farthest = fmax(-placed->bounds.min[axis], placed->bounds.max[axis]);
        if (!(farthest <= 9e7))
            return REFUSE(error, object, source,
                          "reaches %g m from the origin, past the limit of 90,000 km; check its "
                          "unit, scale and origin_m",
                          farthest);
        placed->color[axis] = override(object, OBJECT_COLOR, axis);
    }
    placed->roughness = override(object, OBJECT_ROUGHNESS, 0);
    placed->metallic = override(object, OBJECT_METALLIC, 0);
    placed->overridden_look_count = source == OBJECT_MODEL ? placed->model->look_count : 1;
    if (kind_of(scenery, object) == MATERIAL_WATER)
        look_like_water(placed);
    warn_of_unit(object, placed, notes);
    return OMBRO_OK;
}

ombro_status scenery_load(const ombro_scene *scene, Scenery *scenery, Notes *notes,
                          ombro_error *error)
{
    const size_t count = scene->lists[IN_OBJECTS].count;
    *scenery = (Scenery){.objects = calloc(count + 1, sizeof(PlacedObject)),
                         .models = calloc(2 * count + 1, sizeof(Model)),
                         .model_keys = calloc(2 * count + 1, sizeof(char *)),
                         .object_count = (uint32_t)count};
    if (!scenery->objects || !scenery->models || !scenery->model_keys)
        return FAIL_MEMORY(error);
    TRY(materials_tabulate(scene, scenery, error));
    TRY(routes_plan(scene, &scenery->rigging.routes, notes, error));
    for (uint32_t i = 0; i < count; i++)
        TRY(scenery_update(scene, scenery, i, notes, error));
    return rigging_link(scene, scenery, error);
}

void scenery_free(Scenery *scenery)
{
    rigging_free(scenery);
    for (uint32_t i = 0; i < scenery->model_count; i++) {
        model_free(&scenery->models[i]);
        free(scenery->model_keys[i]);
    }
    for (uint32_t i = 0; scenery->objects && i < scenery->object_count; i++) {
        free(scenery->objects[i].glass_looks);
        free(scenery->objects[i].look_materials);
        free(scenery->objects[i].look_sources);
    }
    for (uint32_t i = 0; i < scenery->material_count; i++)
        free(scenery->material_names[i]);
    free(scenery->materials);
    free(scenery->material_names);
    free(scenery->material_kinds);
    panes_free(&scenery->panes);
    record_free(&scenery->rain.record);
    free(scenery->wind.nodes);
    free(scenery->objects);
    free(scenery->models);
    free(scenery->model_keys);
    *scenery = (Scenery){0};
}
