/* Builds the clearance map, by clipping each triangle to the columns that it crosses. */
#include "sim/grid/collision.h"

#include "sim/grid/polygon.h"

#include <omp.h>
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

typedef struct Band {
    uint16_t first, last;
} Band;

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

static Column column_around(double low_m, double high_m)
{
    const float margin_m = 2e-5f + 0x1p-20f * max_f(fabsf((float)low_m), fabsf((float)high_m));
    return (Column){(float)high_m + margin_m, {-INFINITY, (float)low_m - margin_m}};
}

/* Whether a cell has no free air at the heights that `other` blocks, as in most walls. */
static bool is_blocked(const Builder *builder, uint32_t entry, Column other)
{
    const Column *column = &builder->columns[entry];
    return column->top_m >= other.top_m &&
           (column->gap.high_m <= other.gap.high_m || column->gap.low_m >= other.top_m);
}

/* To one row or column of cells, the outermost of which reach to infinity. */
static Polygon clip_to_cells(const Builder *builder, const Polygon *polygon, int axis,
                             uint32_t index)
{
    const Clearance *map = builder->map;
    const double cell_m = 1.0 / map->cells_per_m,
                 low_m = (axis == 0 ? map->min_x_m : map->min_z_m) + index * cell_m;
    const bool is_last = index + 1 == (axis == 0 ? map->count_x : map->count_z);
    const Polygon beyond =
        polygon_clip(polygon, axis, index > 0 ? low_m - builder->margin_m : -INFINITY, 1);
    return polygon_clip(&beyond, axis, is_last ? INFINITY : low_m + cell_m + builder->margin_m, -1);
}

static void add_triangle(Builder *builder, const Triangle *triangle, Band rows)
{
    const Clearance *map = builder->map;
    const Box box = triangle_box(triangle);
    const Column around = column_around(box.min.y, box.max.y);
    const uint32_t first_x = clearance_x(map, box.min.x - builder->margin_m),
                   last_x = clearance_x(map, box.max.x + builder->margin_m);
    const Vec3 a = triangle->a, b = triangle->b, c = triangle->c;
    Polygon whole;
    whole.count = 3;
    memcpy(whole.corners, (double[3][3]){{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}},
           sizeof(double[3][3]));
    for (uint32_t z = rows.first; z <= rows.last; z++) {
        uint32_t x = first_x;
        while (x <= last_x && is_blocked(builder, clearance_entry(map, 0, x, z), around))
            x++;
        if (x > last_x)
            continue;
        const Polygon row = clip_to_cells(builder, &whole, 2, z);
        const Bounds span = polygon_bounds(&row);
        const uint32_t end =
            row.count ? clearance_x(map, (float)span.max[0] + builder->margin_m) + 1 : 0;
        for (x = clearance_x(map, (float)span.min[0] - builder->margin_m); x < end; x++) {
            const uint32_t entry = clearance_entry(map, 0, x, z);
            Bounds heights = span;
            if (span.min[1] != span.max[1] && !is_blocked(builder, entry, around)) {
                const Polygon piece = clip_to_cells(builder, &row, 0, x);
                heights = polygon_bounds(&piece);
            }
            if (heights.min[1] <= heights.max[1])
                merge(builder, entry, column_around(heights.min[1], heights.max[1]));
        }
    }
}

/* Each band of rows takes the triangles in their order, on which its gaps depend. */
static bool add_triangles(Builder *builder, const Triangle *triangles, size_t count, int threads)
{
    const Clearance *map = builder->map;
    const uint32_t bands = min_u(threads > 1 ? 4 * (uint32_t)threads : 1, map->count_z);
    Band *spans = malloc((count + 1) * sizeof *spans);
    if (!spans)
        return false;
#pragma omp parallel for num_threads(threads) if (count > 1000)
    for (size_t i = 0; i < count; i++) {
        const Box box = box_grown(triangle_box(&triangles[i]), builder->margin_m);
        spans[i] =
            (Band){(uint16_t)clearance_z(map, box.min.z), (uint16_t)clearance_z(map, box.max.z)};
    }
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > 1000)
    for (uint32_t band = 0; band < bands; band++) {
        const uint32_t first = map->count_z * band / bands,
                       last = map->count_z * (band + 1) / bands - 1;
        for (size_t i = 0; i < count; i++)
            if (spans[i].first <= last && spans[i].last >= first)
                add_triangle(builder, &triangles[i],
                             (Band){(uint16_t)max_u(spans[i].first, first),
                                    (uint16_t)min_u(spans[i].last, last)});
    }
    free(spans);
    return true;
}

static void add_level_above(Builder *builder, uint8_t below)
{
    const Clearance *map = builder->map;
    /* A window is two entries of the level below, each way: neighbours, or a window apart. */
    const uint32_t step = 1u << below;
    for (uint32_t z = 0; z < map->count_z; z += step)
        for (uint32_t x = 0; x < map->count_x; x += step)
            for (uint32_t part = 0; part < 4; part++) {
                const uint32_t from_x = x + step * (part % 2), from_z = z + step * (part / 2);
                if (from_x >= map->count_x || from_z >= map->count_z)
                    continue;
                const uint32_t from = clearance_entry(map, below, from_x, from_z);
                merge(builder, clearance_entry(map, below + 1u, x, z), builder->columns[from]);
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
                             Box domain_m, int threads, HostClearance *host, ombro_error *error)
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
    for (size_t i = 0; builder.columns && i < host->entry_count; i++)
        builder.columns[i] = (Column){-INFINITY, {-INFINITY, -INFINITY}};
    threads = threads > 0 ? threads : omp_get_max_threads();
    if (!builder.columns || !entries ||
        !add_triangles(&builder, grid->triangles, grid->triangle_count, threads) ||
        !add_triangles(&builder, more, more_count, 1)) {
        free(builder.columns);
        return FAIL_MEMORY(error);
    }
    for (uint32_t level = 0; level + 1 < CLEARANCE_LEVELS; level++)
        add_level_above(&builder, (uint8_t)level);
    for (size_t i = 0; i < host->entry_count; i++) {
        const Column column = builder.columns[i];
        map->top_m = max_f(map->top_m, column.top_m);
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
