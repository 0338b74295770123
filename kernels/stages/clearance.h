/* A map, seen from above, that proves with one look-up that a short path meets nothing.
 *
 * Each cell knows the top of the triangles and gauges in its column, and the tallest empty gap
 * below that, such as the space under a roof. The top is exact, so even a droplet a millimetre
 * above the ground is cleared. Level 0 has the cells themselves. Level n + 1 covers 2 x 2 cells of
 * 2^n times the size, so that one entry holds the whole of any path that is no wider than those.
 * The outermost cells reach to infinity. */
#pragma once

#include "kernels/stages/grid.h"

enum { CLEARANCE_LEVELS = 14, TOP_RUNG = 0xffff };

/* One read gives all of it. The gap's ends are in rungs above `floor_m`: the low one in the low 16
 * bits. */
typedef struct __attribute__((aligned(8))) Headroom {
    float top_m;
    uint32_t gap;
} Headroom;

typedef struct __attribute__((aligned(8))) ClearanceLevel {
    uint32_t first, row_length;
} ClearanceLevel;

typedef struct Clearance {
    const Headroom *entries;
    float floor_m, rungs_per_m;
    float top_m; /* of everything */
    float min_x_m, min_z_m, cells_per_m;
    uint32_t count_x, count_z;
    ClearanceLevel levels[CLEARANCE_LEVELS];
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
    const uint32_t shift = max_u(level, 1) - 1;
    const ClearanceLevel layout = map->levels[level];
    return layout.first + (z >> shift) * layout.row_length + (x >> shift);
}

/* The entry that holds the whole of a path. */
OMBRO_HOT_FN uint32_t entry_over(const Clearance *map, Vec3 from, Vec3 to)
{
    const uint32_t from_x = clearance_x(map, from.x), to_x = clearance_x(map, to.x),
                   from_z = clearance_z(map, from.z), to_z = clearance_z(map, to.z);
    const uint32_t x = min_u(from_x, to_x), z = min_u(from_z, to_z);
    const uint32_t width = max_u(max_u(from_x, to_x) - x, max_u(from_z, to_z) - z);
    return clearance_entry(map, width ? 1 + bit_length(width - 1) : 0, x, z);
}

/* It never falls as `y_m` rises, which is all that the builder relies on. */
OMBRO_HOT_FN uint32_t rung_at(const Clearance *map, float y_m)
{
    return whole_part((y_m - map->floor_m) * map->rungs_per_m, TOP_RUNG);
}

OMBRO_HOT_FN bool is_over(float top_m, Vec3 from, Vec3 to)
{
    return (from.y > top_m) & (to.y > top_m);
}

OMBRO_HOT_FN bool has_headroom(const Clearance *map, Headroom room, Vec3 from, Vec3 to)
{
    const uint32_t first = rung_at(map, from.y), second = rung_at(map, to.y);
    const bool is_above = is_over(room.top_m, from, to),
               clears_floor = min_u(first, second) > (room.gap & TOP_RUNG),
               clears_roof = max_u(first, second) < room.gap >> 16;
    return is_above | (clears_floor & clears_roof);
}

OMBRO_HOT_FN bool path_is_clear(const Clearance *map, Vec3 from, Vec3 to)
{
    return is_over(map->top_m, from, to) ||
           has_headroom(map, map->entries[entry_over(map, from, to)], from, to);
}
