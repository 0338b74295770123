/* From a scene's resolved drops to the numbers that the stages need. */
#pragma once

#include "sim/resolved/seeding.h"
#include "sim/world/world.h"

enum { MAX_RESOLVED_DROPS = 1 << (32 - MOTE_NUMBER_BITS), MAX_MOTES = 1 << MOTE_NUMBER_BITS };

static inline Vec3d item_vector(const Item *item, Key key)
{
    double numbers[3];
    item_numbers(item, key, numbers);
    return d3_from_array(numbers);
}

static inline double drop_radius_m(const Item *drop)
{
    return 0.5e-3 * item_number(drop, RESOLVED_DROP_DIAMETER);
}

static inline bool is_resting(const Item *drop)
{
    return item_number(drop, RESOLVED_DROP_RESTING) != 0;
}

/* From its centre to its tangent plane, whose unit normal has that upward part. */
static inline double half_extent_m(const Item *drop, double upward)
{
    const double stretch = item_number(drop, RESOLVED_DROP_STRETCH);
    return drop_radius_m(drop) * pow_f((float)stretch, 2.0f / 3) *
           sqrt(upward * upward + (1 - upward * upward) / (stretch * stretch));
}

static inline double resolved_gravity_m_s2(const ombro_world *world)
{
    return GRAVITY_M_S2 * item_number(&world->scene->own, RESOLVED_GRAVITY);
}

static inline bool is_in_domain(const ombro_world *world, Vec3d point_m)
{
    return box_contains(
        world->sim.closed_domain_m,
        world_local_point(world, (const double[]){point_m.x, point_m.y, point_m.z}));
}

/* surface.c: gives each drop a position, and finds the surface, its contact angle and the motes'
 * frame. */
ombro_status find_landing(ombro_world *world, ombro_error *error);

/* plan.c: resolves the spacing, chooses the substep, and describes each drop. */
ombro_status plan_drops(ombro_world *world, Seed seeds[MAX_RESOLVED_DROPS], ombro_error *error);
