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

/* surface.c: gives each drop a position, and finds the surface, its contact angle and the motes'
 * frame. */
ombro_status find_landing(ombro_world *world, ombro_error *error);

/* plan.c: resolves the spacing, chooses the substep, and describes each drop. */
ombro_status plan_drops(ombro_world *world, Seed seeds[MAX_RESOLVED_DROPS], ombro_error *error);
