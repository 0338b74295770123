/* Builds the clearance map, by clipping each triangle to the columns that it crosses. */
#include "sim/collision/collision.h"

#include "sim/collision/polygon.h"

#include <stdlib.h>

/* Small enough to stay in a GPU's cache. */
enum { MAX_CELLS = 1 << 19, MAX_CELLS_ALONG = 1 << (CLEARANCE_LEVELS - 2) };

typedef struct Gap {
    float low_m, high_m;
} Gap;

/* The air above `top_m` is free, and so is the gap. */
typedef struct Column {
    float top_m;
    Gap gap;
} Column;

typedef struct Builder {
    Clearance *map;
    Column *columns;
    float floor_m, margin_m;
} Builder;

static Gap overlap(Gap a, Gap b)
{
    return (Gap){max_f(a.low_m, b.low_m), min_f(a.high_m, b.high_m)};
}

/* Air below the domain is of no use. */
static Gap taller(const Builder *builder, Gap a, Gap b)
{
    return a.high_m - max_f(a.low_m, builder->floor_m) >=
                   b.high_m - max_f(b.low_m, builder->floor_m)
               ? a
               : b;
}

/* Keeps what is free in both: the higher top, and the tallest gap that is left under it. */
static void merge(Builder *builder, uint32_t entry, Column other)
{
    Column *column = &builder->columns[entry];
    const Gap gap = column->gap, sky = {column->top_m, INFINITY},
              other_sky = {other.top_m, INFINITY};
    column->gap = taller(builder, overlap(gap, other.gap),
                         taller(builder, overlap(gap, other_sky), overlap(sky, other.gap)));
    column->top_m = max_f(sky.low_m, other.top_m);
}

static void block(Builder *builder, uint32_t x, uint32_t z, double low_m, double high_m)
{
    const float margin_m = 2e-5f + 0x1p-20f * (float)fmax(fabs(low_m), fabs(high_m));
    const Column column = {(float)high_m + margin_m, {-INFINITY, (float)low_m - margin_m}};
    merge(builder, clearance_entry(builder->map, 0, x, z), column);
    builder->map->top_m = max_f(builder->map->top_m, column.top_m);
}

/* To one row or column of cells, the outermost of which reach to infinity. */
static Polygon clip_to_cells(const Builder *builder, Polygon polygon, int axis, uint32_t index)
{
    const Clearance *map = builder->map;
    const double cell_m = 1.0 / map->cells_per_m,
                 low_m = (axis == 0 ? map->min_x_m : map->min_z_m) + index * cell_m;
    if (index > 0)
        polygon = polygon_clip(&polygon, axis, low_m - builder->margin_m, 1);
    if (index + 1 < (axis == 0 ? map->count_x : map->count_z))
        polygon = polygon_clip(&polygon, axis, low_m + cell_m + builder->margin_m, -1);
    return polygon;
}

static void add_triangle(Builder *builder, const Triangle *triangle)
{
    const Clearance *map = builder->map;
    const Box box = box_grown(triangle_box(triangle), builder->margin_m);
    const uint32_t first_x = clearance_x(map, box.min.x), last_x = clearance_x(map, box.max.x);
    const uint32_t first_z = clearance_z(map, box.min.z), last_z = clearance_z(map, box.max.z);
    if (first_x == last_x && first_z == last_z) {
        block(builder, first_x, first_z, triangle_box(triangle).min.y,
              triangle_box(triangle).max.y);
        return;
    }
    const Vec3 a = triangle->a, b = triangle->b, c = triangle->c;
    const Polygon whole = {{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}, 3};
    for (uint32_t z = first_z; z <= last_z; z++) {
        const Polygon row = clip_to_cells(builder, whole, 2, z);
        const Bounds span = polygon_bounds(&row);
        const uint32_t end =
            row.count ? clearance_x(map, (float)span.max[0] + builder->margin_m) + 1 : 0;
        for (uint32_t x = clearance_x(map, (float)span.min[0] - builder->margin_m); x < end; x++) {
            const bool is_level = span.min[1] == span.max[1];
            const Polygon piece = is_level ? row : clip_to_cells(builder, row, 0, x);
            const Bounds heights = polygon_bounds(&piece);
            if (piece.count > 0)
                block(builder, x, z, heights.min[1], heights.max[1]);
        }
    }
}

static void add_level(Builder *builder, uint32_t level)
{
    const Clearance *map = builder->map;
    /* A window is two entries of the level below, each way: neighbours, or a window apart. */
    const uint32_t step = 1u << (level - 1);
    for (uint32_t z = 0; z < map->count_z; z += step)
        for (uint32_t x = 0; x < map->count_x; x += step)
            for (uint32_t part = 0; part < 4; part++) {
                const uint32_t from_x = x + step * (part % 2), from_z = z + step * (part / 2);
                if (from_x >= map->count_x || from_z >= map->count_z)
                    continue;
                const uint32_t from = clearance_entry(map, level - 1, from_x, from_z);
                merge(builder, clearance_entry(map, level, x, z), builder->columns[from]);
            }
}

static bool is_affordable(const Clearance *map, const Grid *grid)
{
    double work = 0;
    for (uint32_t i = 0; i < grid->triangle_count; i++) {
        const Box box = triangle_box(&grid->triangles[i]);
        work += (clearance_x(map, box.max.x) - clearance_x(map, box.min.x) + 1.0) *
                (clearance_z(map, box.max.z) - clearance_z(map, box.min.z) + 1.0);
    }
    return work <= 4.0 * grid->triangle_count + 16.0 * MAX_CELLS;
}

static Clearance lay_out(const Grid *grid, Box domain_m)
{
    const Vec3 size = v3_sub(domain_m.max, domain_m.min);
    for (int doublings = 0;; doublings++) {
        const float cell_m = ldexpf(1.0f / 16, doublings);
        const float along_x = ceilf(size.x / cell_m) + 2, along_z = ceilf(size.z / cell_m) + 2;
        if (along_x * along_z > MAX_CELLS || max_f(along_x, along_z) > MAX_CELLS_ALONG)
            continue;
        const Clearance map = {.floor_m = domain_m.min.y - size.y / 1024,
                               .rungs_per_m = (TOP_RUNG - 128) / size.y,
                               .top_m = -INFINITY,
                               .min_x_m = domain_m.min.x - cell_m,
                               .min_z_m = domain_m.min.z - cell_m,
                               .cells_per_m = 1 / cell_m,
                               .count_x = (uint32_t)along_x,
                               .count_z = (uint32_t)along_z};
        if (along_x * along_z <= 9 || is_affordable(&map, grid))
            return map;
    }
}

ombro_status clearance_build(const Grid *grid, const Triangle *more, size_t more_count,
                             Box domain_m, HostClearance *host, ombro_error *error)
{
    *host = (HostClearance){.map = lay_out(grid, domain_m)};
    Clearance *map = &host->map;
    for (uint32_t level = 0; level < CLEARANCE_LEVELS; level++) {
        map->levels[level] = (ClearanceLevel){(uint32_t)host->entry_count,
                                              ((map->count_x - 1) >> (max_u(level, 1) - 1)) + 1};
        host->entry_count = clearance_entry(map, level, map->count_x - 1, map->count_z - 1) + 1;
    }
    Builder builder = {map, calloc(host->entry_count, sizeof(Column)), domain_m.min.y,
                       grid->margin_m / 2};
    Headroom *entries = calloc(host->entry_count, sizeof *entries);
    map->entries = entries;
    if (!builder.columns || !entries) {
        free(builder.columns);
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < host->entry_count; i++)
        builder.columns[i] = (Column){-INFINITY, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < grid->triangle_count; i++)
        add_triangle(&builder, &grid->triangles[i]);
    for (size_t i = 0; i < more_count; i++)
        add_triangle(&builder, &more[i]);
    for (uint32_t level = 1; level < CLEARANCE_LEVELS; level++)
        add_level(&builder, level);
    for (size_t i = 0; i < host->entry_count; i++) {
        const Column column = builder.columns[i];
        entries[i] = (Headroom){column.top_m, rung_at(map, column.gap.low_m) |
                                                  rung_at(map, column.gap.high_m) << 16};
    }
    free(builder.columns);
    return OMBRO_OK;
}

void clearance_free(HostClearance *host)
{
    free((void *)host->map.entries);
    *host = (HostClearance){0};
}
