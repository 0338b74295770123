/* From an object's keys and keyframes to its route. */
#include "sim/base/triples.h"
#include "sim/motion/route.h"
#include "sim/scene/references.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ANCESTORS = 32 };

int32_t parent_of(const ombro_scene *scene, const Item *item, Key key)
{
    const Value *name = item_given(item, key);
    const Item *parent = name ? scene_find(scene, IN_OBJECTS, name->text) : NULL;
    return parent ? (int32_t)(parent - scene->lists[IN_OBJECTS].items) : NO_PARENT;
}

static ombro_status check_parents(const ombro_scene *scene, ombro_error *error)
{
    for (size_t i = 0; i < COUNT_OF(OWNER_KEYS); i++) {
        const List *list = &scene->lists[section_of(OWNER_KEYS[i])];
        for (size_t j = 0; j < list->count; j++)
            TRY(check_reference(scene, &list->items[j], OWNER_KEYS[i], IN_OBJECTS, error));
    }
    const List *objects = &scene->lists[IN_OBJECTS];
    for (size_t i = 0; i < objects->count; i++) {
        int32_t above = (int32_t)i;
        for (int depth = 0; above != NO_PARENT && depth <= MOST_ANCESTORS; depth++)
            above = parent_of(scene, &objects->items[above], OBJECT_PARENT);
        if (above != NO_PARENT)
            return REFUSE(error, &objects->items[i], OBJECT_PARENT,
                          "leads in a ring, or through more than %d objects; remove a parent",
                          MOST_ANCESTORS);
    }
    return OMBRO_OK;
}

static ombro_status check_keyframe(const Item *keyframe, ombro_error *error)
{
    if (!item_given(keyframe, KEYFRAME_OBJECT))
        return item_given(keyframe, KEYFRAME_ROTATION)
                   ? REFUSE(error, keyframe, KEYFRAME_ROTATION,
                            "is only for objects; name one with `object`, or aim a camera with "
                            "look_at_m")
                   : OMBRO_OK;
    const Key key = item_given(keyframe, KEYFRAME_CAMERA)    ? KEYFRAME_CAMERA
                    : item_given(keyframe, KEYFRAME_LOOK_AT) ? KEYFRAME_LOOK_AT
                                                             : KEYFRAME_ROLL;
    if (key != KEYFRAME_ROLL || item_number(keyframe, key) != 0)
        return REFUSE(error, keyframe, key,
                      "is only for cameras, but this keyframe names an object; remove one of them");
    return OMBRO_OK;
}

/* False, and nothing is set, unless it leads somewhere along the ground. */
static bool set_way(Knot *knot, double x, double z)
{
    const double length = sqrt(x * x + z * z);
    if (length > 1e-6) {
        knot->values[WAY] = x / length;
        knot->values[WAY + 1] = z / length;
    }
    return length > 1e-6;
}

static bool set_way_from(Knot *knot, const Knot *from)
{
    return set_way(knot, from[1].values[0] - from->values[0], from[1].values[2] - from->values[2]);
}

/* What stands still faces as it did, or at first as it will. */
static void find_ways(Route *route)
{
    Knot last = route->knots[0];
    set_way(&last, 1, 0);
    set_way(&last, route->rates[0], route->rates[2]);
    for (uint32_t i = 0; i + 1 < route->knot_count && !set_way_from(&last, &route->knots[i]);)
        i++;
    for (uint32_t i = 0; i < route->knot_count; i++) {
        if (i + 1 < route->knot_count)
            set_way_from(&last, &route->knots[i]);
        memcpy(route->knots[i].values + WAY, last.values + WAY, 2 * sizeof(double));
    }
}

static void take_if_given(const Item *item, Key key, double numbers[3])
{
    if (item_given(item, key))
        item_numbers(item, key, numbers);
}

static ombro_status lay_knots(const Item *object, const Stop *stops, size_t count, Route *route,
                              ombro_error *error)
{
    Knot knot = {0};
    item_numbers(object, OBJECT_POSITION, knot.values);
    item_numbers(object, OBJECT_ROTATION, knot.values + ROTATION);
    route->knot_count = count > 0 ? (uint32_t)count : 1;
    route->knots = calloc(route->knot_count, sizeof knot);
    if (!route->knots)
        return FAIL_MEMORY(error);
    route->knots[0] = knot;
    for (size_t i = 0; i < count; i++) {
        knot.time_s = stops[i].time_s;
        take_if_given(stops[i].keyframe, KEYFRAME_POSITION, knot.values);
        take_if_given(stops[i].keyframe, KEYFRAME_ROTATION, knot.values + ROTATION);
        route->knots[i] = knot;
    }
    find_ways(route);
    return OMBRO_OK;
}

static bool is_steady(const Route *route)
{
    return is_nonzero3(route->rates) || is_nonzero3(route->rates + ROTATION);
}

static bool steers(const Item *object)
{
    const char *shape = item_text(object, OBJECT_SHAPE);
    return item_given(object, OBJECT_STEERS)
               ? item_number(object, OBJECT_STEERS) != 0
               : !strcmp(shape, "car") || !strcmp(shape, "bicycle") || !strcmp(shape, "walker");
}

static ombro_status plan_route(const ombro_scene *scene, const Item *object, const Stop *stops,
                               size_t count, Route *route, ombro_error *error)
{
    item_numbers(object, OBJECT_VELOCITY, route->rates);
    item_numbers(object, OBJECT_SPIN, route->rates + ROTATION);
    const bool has_motion = item_number(&scene->own, SIM_MOTION) != 0,
               is_driven = item_number(object, OBJECT_DRIVEN) != 0;
    if (is_steady(route) && (is_driven || count > 0))
        return REFUSE(error, object, is_nonzero3(route->rates) ? OBJECT_VELOCITY : OBJECT_SPIN,
                      "is given as well as %s; remove one", is_driven ? "driven" : "keyframes");
    if (is_driven && count > 0)
        return REFUSE(error, object, OBJECT_DRIVEN, "is given as well as keyframes; remove one");
    route->interpolation = (Interpolation)item_number(object, OBJECT_INTERPOLATION);
    route->loop_s = item_number(object, OBJECT_LOOP);
    route->parent = parent_of(scene, object, OBJECT_PARENT);
    route->steers = !is_driven && (is_steady(route) || count > 1) && steers(object);
    route->is_driven = has_motion && is_driven;
    route->moves = has_motion && (is_driven || is_steady(route) || count > 1);
    route->driven_step_s = item_number(&scene->own, SIM_DT);
    for (int i = 0; i < DRIVEN_POSES && is_driven; i++)
        route_drive(route, object, 0);
    return lay_knots(object, stops, count, route, error);
}

/* Not an error, since a scene may take away the route that its base gave. */
static void note_idle_keys(const Item *object, const Route *route, Notes *notes)
{
    const bool loops = item_given(object, OBJECT_LOOP),
               is_steered = item_given(object, OBJECT_STEERS) && steers(object);
    if (!is_steady(route) && route->knot_count == 1 && (loops || is_steered))
        notes_add(notes,
                  "object '%s' has no route of its own, so its %s no effect; give it "
                  "velocity_m_s, spin_deg_s or two keyframes",
                  object->name,
                  loops && is_steered ? "loop_s and steers have"
                  : loops             ? "loop_s has"
                                      : "steers has");
}

static ombro_status plan_all(const ombro_scene *scene, Stop *stops, Route *routes, Notes *notes,
                             ombro_error *error)
{
    const List *objects = &scene->lists[IN_OBJECTS], *keyframes = &scene->lists[IN_KEYFRAMES];
    TRY(check_parents(scene, error));
    size_t count = 0, end = 0;
    for (size_t i = 0; i < keyframes->count; i++) {
        Item *keyframe = &keyframes->items[i];
        TRY(check_keyframe(keyframe, error));
        const int32_t object = parent_of(scene, keyframe, KEYFRAME_OBJECT);
        if (object != NO_PARENT)
            stops[count++] =
                (Stop){keyframe, &objects->items[object], item_number(keyframe, KEYFRAME_TIME)};
    }
    TRY(sort_stops(stops, count, error));
    for (size_t i = 0, first = 0; i < objects->count; i++, first = end) {
        while (end < count && stops[end].owner == &objects->items[i])
            end++;
        TRY(plan_route(scene, &objects->items[i], stops + first, end - first, &routes[i], error));
        note_idle_keys(&objects->items[i], &routes[i], notes);
    }
    return OMBRO_OK;
}

ombro_status routes_plan(const ombro_scene *scene, Route **routes, Notes *notes, ombro_error *error)
{
    Stop *stops = calloc(scene->lists[IN_KEYFRAMES].count + 1, sizeof *stops);
    *routes = calloc(scene->lists[IN_OBJECTS].count + 1, sizeof **routes);
    const ombro_status status =
        stops && *routes ? plan_all(scene, stops, *routes, notes, error) : FAIL_MEMORY(error);
    free(stops);
    return status;
}

void routes_free(Route *routes, uint32_t count)
{
    for (uint32_t i = 0; routes && i < count; i++)
        free(routes[i].knots);
    free(routes);
}
