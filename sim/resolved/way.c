#include "sim/resolved/way.h"

static ombro_status cast(ombro_world *world, Vec3d from_m, Vec3d to_m, ombro_hit *hit,
                         ombro_error *error)
{
    *hit = (ombro_hit){.size = sizeof *hit};
    TRY(ombro_world_cast(world, (const double[]){from_m.x, from_m.y, from_m.z},
                         (const double[]){to_m.x, to_m.y, to_m.z}, hit, error));
    if (hit->object && !is_in_domain(world, d3_from_array(hit->position_m)))
        hit->object = NULL;
    return OMBRO_OK;
}

ombro_status cast_down(ombro_world *world, Vec3d from_m, ombro_hit *hit, ombro_error *error)
{
    return cast(world, from_m, (Vec3d){from_m.x, scene_domain(world->scene).min[1] - 1, from_m.z},
                hit, error);
}

/* A point that is so close to a surface lies in it, as far as floats can tell. */
static double rounding_m(const ombro_world *world)
{
    return world->sim.closed_domain_m.max.y - world->sim.domain_m.max.y;
}

/* The bounds of a box, cylinder or sphere that stands still. These are convex, so their middle
 * tells the inside. Any other surface counts as a sheet with two sides, and gives NULL. */
static const Bounds *solid_of(const ombro_world *world, const ombro_hit *hit)
{
    static const char *const shapes[] = {"box", "cylinder", "sphere"};
    const Item *object = scene_find(world->scene, IN_OBJECTS, hit->object);
    if (!object || object->name != hit->object || !item_given(object, OBJECT_SHAPE))
        return NULL;
    const int32_t index = (int32_t)(object - world->scene->lists[IN_OBJECTS].items);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (strcmp(item_text(object, OBJECT_SHAPE), shapes[i]) == 0 &&
            !route_moves(world->scenery.rigging.routes, index))
            return &world->scenery.objects[index].bounds;
    return NULL;
}

/* Out of a solid, and from a sheet towards the drop's centre. A centre in the sheet itself takes
 * the upper side, or if there is none, that from which it moves. */
static void turn_to_water(const ombro_world *world, Vec3d center_m, Vec3d velocity_m_s,
                          ombro_hit *hit)
{
    const Bounds *solid = solid_of(world, hit);
    double side = height_over_m(hit, center_m);
    if (solid)
        side = -height_over_m(
            hit, d3_scale(d3_add(d3_from_array(solid->min), d3_from_array(solid->max)), 0.5));
    else if (fabs(side) < rounding_m(world))
        side = fabs(hit->normal[1]) > 1e-3 ? hit->normal[1]
                                           : -d3_dot(velocity_m_s, d3_from_array(hit->normal));
    for (int axis = 0; axis < 3 && side < 0; axis++)
        hit->normal[axis] = 0 - hit->normal[axis];
}

/* The nearest surface that the drop would cut with its centre there; for a resting drop, the
 * nearest within a diameter. A plane at some distance lies within twice that along one of the axes.
 */
static ombro_status feel_around(ombro_world *world, const Item *drop, Vec3d center_m,
                                ombro_hit *nearest, ombro_error *error)
{
    static const Vec3d ways[] = {{0, -1, 0}, {0, 1, 0},  {-1, 0, 0},
                                 {1, 0, 0},  {0, 0, -1}, {0, 0, 1}};
    double least_m = is_resting(drop) ? 2 * drop_radius_m(drop) : INFINITY;
    for (const Vec3d *way = ways; way < ways + COUNT_OF(ways); way++) {
        ombro_hit hit;
        const double length_m = 4 * fmax(drop_radius_m(drop), half_extent_m(drop, 1));
        TRY(cast(world, d3_add_scaled(center_m, *way, -rounding_m(world)),
                 d3_add_scaled(center_m, *way, length_m), &hit, error));
        const double distance_m = fabs(height_over_m(&hit, center_m)),
                     along_m = d3_length(d3_sub(d3_from_array(hit.position_m), center_m));
        if (hit.object && distance_m < least_m && along_m < 2 * distance_m + rounding_m(world) &&
            (is_resting(drop) || distance_m < half_extent_m(drop, hit.normal[1]))) {
            least_m = distance_m;
            *nearest = hit;
        }
    }
    return OMBRO_OK;
}

/* Along its parabola, until that leaves the domain. The first chords stray from it by 1/32 of the
 * drop's radius. Later ones grow with the time, which bounds their number. `center_m` follows. */
static ombro_status follow_flight(ombro_world *world, const Item *drop, Vec3d *center_m,
                                  ombro_hit *hit, ombro_error *error)
{
    const Vec3d start_m = *center_m, velocity_m_s = item_vector(drop, RESOLVED_DROP_VELOCITY);
    const Box domain_m = world->sim.domain_m;
    const double gravity = resolved_gravity_m_s2(world),
                 least_s =
                     fmin(sqrt(drop_radius_m(drop) / gravity) / 2,
                          v3_length(v3_sub(domain_m.max, domain_m.min)) / d3_length(velocity_m_s));
    for (double time_s = 0; isfinite(least_s) && !hit->object && is_in_domain(world, *center_m);) {
        time_s += fmax(least_s, time_s / 16);
        Vec3d next_m = d3_add_scaled(start_m, velocity_m_s, time_s);
        next_m.y -= gravity * time_s * time_s / 2;
        TRY(cast(world, *center_m, next_m, hit, error));
        if (hit->object)
            break;
        *center_m = next_m;
        if (is_in_domain(world, next_m))
            TRY(feel_around(world, drop, next_m, hit, error));
    }
    return OMBRO_OK;
}

ombro_status find_meeting(ombro_world *world, const Item *drop, Meeting *meeting,
                          ombro_error *error)
{
    const Vec3d start_m = item_vector(drop, RESOLVED_DROP_POSITION);
    Vec3d center_m = start_m;
    ombro_hit *hit = &meeting->hit;
    *meeting = (Meeting){0};
    TRY(feel_around(world, drop, start_m, hit, error));
    Claim claim = TOUCHES_IT;
    if (!hit->object && !is_resting(drop)) {
        TRY(follow_flight(world, drop, &center_m, hit, error));
        claim = hit->object ? FLIES_AT_IT : PASSES_OVER_IT;
    }
    if (!hit->object) {
        center_m = start_m;
        TRY(cast_down(world, start_m, hit, error));
    }
    if (hit->object) {
        meeting->claim = claim;
        turn_to_water(world, center_m, item_vector(drop, RESOLVED_DROP_VELOCITY), hit);
    }
    return OMBRO_OK;
}
