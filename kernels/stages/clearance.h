/* A map, seen from above, that proves with one look-up that a short path meets nothing.
 *
 * Each cell knows the top of the triangles and gauges in its column, and the tallest empty gap
 * below that, such as the space under a roof. Heights are exact, so even a droplet a millimetre
 * above the ground is cleared. Level 0 has the cells themselves. Level n + 1 covers 2 x 2 cells of
 * 2^n times the size, so that one entry holds the whole of any path that is no wider than those.
 * The outermost cells reach to infinity. */
#pragma once

#include "kernels/stages/grid.h"

enum { CLEARANCE_LEVELS = 14 };

typedef struct __attribute__((aligned(8))) Gap {
    float low_m, high_m;
} Gap;

typedef struct Clearance {
    const float *tops_m;
    const Gap *gaps;
    float top_m; /* of everything */
    float min_x_m, min_z_m, cells_per_m;
    uint32_t count_x, count_z;
    uint32_t first_of_level[CLEARANCE_LEVELS];
} Clearance;

OMBRO_HOT_FN uint32_t bit_length(uint32_t value)
{
#ifdef __CUDACC__
    return 32 - __clz(value);
#else
    return value ? 32 - (uint32_t)__builtin_clz(value) : 0;
#endif
}

OMBRO_HOT_FN uint32_t clearance_x(const Clearance *map, float x_m)
{
    return cell_along(x_m - map->min_x_m, map->cells_per_m, map->count_x);
}

OMBRO_HOT_FN uint32_t clearance_z(const Clearance *map, float z_m)
{
    return cell_along(z_m - map->min_z_m, map->cells_per_m, map->count_z);
}

/* The entry of a level whose window starts at the cell (x, z) of level 0. */
OMBRO_HOT_FN uint32_t clearance_entry(const Clearance *map, uint32_t level, uint32_t x, uint32_t z)
{
    const uint32_t shift = min_u(level > 0 ? level - 1 : 0, CLEARANCE_LEVELS - 2);
    return map->first_of_level[level] + (z >> shift) * (((map->count_x - 1) >> shift) + 1) +
           (x >> shift);
}

OMBRO_HOT_FN bool path_is_clear(const Clearance *map, Vec3 from, Vec3 to)
{
    const Vec3 low = v3_min(from, to), high = v3_max(from, to);
    if (low.y > map->top_m)
        return true;
    const uint32_t x = clearance_x(map, low.x), z = clearance_z(map, low.z);
    const uint32_t width = max_u(clearance_x(map, high.x) - x, clearance_z(map, high.z) - z);
    const uint32_t entry = clearance_entry(map, width ? 1 + bit_length(width - 1) : 0, x, z);
    if (low.y > map->tops_m[entry])
        return true;
    const Gap gap = map->gaps[entry];
    return low.y > gap.low_m && high.y < gap.high_m;
}
