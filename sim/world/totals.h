/* The counters' totals, as the last audit found them. */
#pragma once

#include "sim/base/json.h"
#include "sim/world/world.h"

__extension__ typedef __int128 Water;

static inline Water total_of(const ombro_world *world, uint32_t counter)
{
    const Total total = world->audit.totals[counter];
    return (Water)total.high << 64 | total.low;
}

static inline json_int_t count_of(const ombro_world *world, uint32_t counter)
{
    return (json_int_t)total_of(world, counter);
}

/* What the audit itself counted. */
static inline uint64_t found(const ombro_world *world, uint32_t counter)
{
    return world->audit.totals[counter].recent;
}

static inline Water found_in_halves(const ombro_world *world, uint32_t counter)
{
    return ((Water)found(world, counter + 1) << 32) + found(world, counter);
}

static inline double cubic_metres(Water picolitres)
{
    return (double)picolitres * PICOLITRE_M3;
}
