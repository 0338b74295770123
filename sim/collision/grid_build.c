/* Builds the nested uniform grid. A node gets about as many cells as it has triangles, and fewer if
 * long triangles would each fall into too many, so time and memory follow the triangle count. */
#include "sim/collision/collision.h"

#include <stdlib.h>

/* Outside the domain a cell serves only the look back at the sky, and may hold more. */
enum {
    CROWDED = 12,
    CROWDED_OUTSIDE = 48,
    CELLS_PER_TRIANGLE = 1,
    MAX_DEPTH = 4,
    MAX_NODE_CELLS = 1 << 22,
    MAX_REFERENCES = 1 << 30
};

typedef struct Builder {
    HostGrid *host;
    Box domain_m;
    GridNode *nodes;
    GridCell *cells;
    GridMember *members;
    size_t node_room, cell_room, member_room;
    double budget; /* of cells and references, for nested grids */
} Builder;

/* A list of triangles; NULL stands for 0, 1, 2 and so on. */
typedef struct Members {
    const uint32_t *indices;
    size_t count;
} Members;

typedef struct CellRange {
    uint32_t low[3], high[3];
} CellRange;

static uint32_t member_at(Members members, size_t i)
{
    return members.indices ? members.indices[i] : (uint32_t)i;
}

/* Returns the array, moved if it had to grow, or NULL. */
static void *with_room(void *array, size_t *room, size_t wanted, size_t element_size)
{
    if (wanted <= *room)
        return array;
    void *grown = realloc(array, (wanted + wanted / 2) * element_size);
    *room = grown ? wanted + wanted / 2 : *room;
    return grown;
}

static double cell_count(const GridNode *node)
{
    return (double)node->count[0] * node->count[1] * node->count[2];
}

static GridNode node_with_cells_of(Box box, Vec3 cell_m)
{
    const Vec3 size = v3_sub(box.max, box.min);
    const float along[3] = {size.x / cell_m.x, size.y / cell_m.y, size.z / cell_m.z};
    GridNode node = {.min_m = box.min};
    for (int axis = 0; axis < 3; axis++)
        node.count[axis] = (uint32_t)clamp_f(along[axis] + 0.5f, 1, 1 << 23);
    node.cell_m = v3(size.x / (float)node.count[0], size.y / (float)node.count[1],
                     size.z / (float)node.count[2]);
    node.cells_per_m = v3(1 / node.cell_m.x, 1 / node.cell_m.y, 1 / node.cell_m.z);
    return node;
}

static CellRange cells_under(const GridNode *node, const Triangle *triangle, float margin_m)
{
    const Box box = box_grown(triangle_box(triangle), margin_m);
    const Vec3 low = v3_sub(box.min, node->min_m), high = v3_sub(box.max, node->min_m),
               scale = node->cells_per_m;
    const uint32_t *count = node->count;
    return (CellRange){{cell_along(low.x, scale.x, count[0]), cell_along(low.y, scale.y, count[1]),
                        cell_along(low.z, scale.z, count[2])},
                       {cell_along(high.x, scale.x, count[0]),
                        cell_along(high.y, scale.y, count[1]),
                        cell_along(high.z, scale.z, count[2])}};
}

static double range_size(CellRange range)
{
    return (range.high[0] - range.low[0] + 1.0) * (range.high[1] - range.low[1] + 1.0) *
           (range.high[2] - range.low[2] + 1.0);
}

/* The cells that the triangles' boxes cover, which bounds both the work and the references. */
static double work_of(const Grid *grid, const GridNode *node, Members members)
{
    double work = 0;
    for (size_t i = 0; i < members.count; i++)
        work +=
            range_size(cells_under(node, &grid->triangles[member_at(members, i)], grid->margin_m));
    return work;
}

static bool axis_separates(Wide3 axis, const Wide3 corners[3], Wide3 half)
{
    const double radius = fabs(axis.x) * half.x + fabs(axis.y) * half.y + fabs(axis.z) * half.z;
    const double a = wide_dot(axis, corners[0]), b = wide_dot(axis, corners[1]),
                 c = wide_dot(axis, corners[2]);
    return (a > radius && b > radius && c > radius) || (a < -radius && b < -radius && c < -radius);
}

/* The separating axes that the triangle's box does not already stand for. */
static bool triangle_touches(const Triangle *triangle, Box box)
{
    const Vec3 middle = v3_scale(v3_add(box.min, box.max), 0.5f);
    const Wide3 half = wide_offset(middle, box.max);
    const Wide3 corners[3] = {wide_offset(middle, triangle->a), wide_offset(middle, triangle->b),
                              wide_offset(middle, triangle->c)};
    const Wide3 edges[3] = {wide_offset(triangle->a, triangle->b),
                            wide_offset(triangle->b, triangle->c),
                            wide_offset(triangle->c, triangle->a)};
    static const Wide3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (axis_separates(wide_cross(edges[0], edges[1]), corners, half))
        return false;
    for (int i = 0; i < 9; i++)
        if (axis_separates(wide_cross(edges[i / 3], axes[i % 3]), corners, half))
            return false;
    return true;
}

/* Counts each triangle in its cells and, given `sorted`, lists it there too. */
static void bin_triangles(const Grid *grid, const GridNode *node, Members members, GridCell *cells,
                          uint32_t *sorted)
{
    for (size_t i = 0; i < members.count; i++) {
        const Triangle *triangle = &grid->triangles[member_at(members, i)];
        const CellRange range = cells_under(node, triangle, grid->margin_m);
        const bool is_small = range_size(range) <= 2;
        for (uint32_t y = range.low[1]; y <= range.high[1]; y++)
            for (uint32_t z = range.low[2]; z <= range.high[2]; z++)
                for (uint32_t x = range.low[0]; x <= range.high[0]; x++) {
                    if (!is_small &&
                        !triangle_touches(triangle,
                                          box_grown(node_cell_box(node, x, y, z), grid->margin_m)))
                        continue;
                    GridCell *cell = &cells[node_cell_index(node, x, y, z)];
                    if (sorted)
                        sorted[cell->first + cell->count] = member_at(members, i);
                    cell->count++;
                }
    }
}

/* The mean size of the triangles' parts in the box, made rounder. Cells of this shape run along a
 * moulding or a pipe, where cubes would each hold the same long triangles. */
static Vec3 typical_shape(const Grid *grid, Box box, Members members)
{
    enum { SAMPLES = 256 };
    Vec3 sum = v3(0, 0, 0);
    for (size_t i = 0; i < members.count; i += members.count / SAMPLES + 1) {
        const Box part = triangle_box(&grid->triangles[member_at(members, i)]);
        sum = v3_add(
            sum, v3_max(v3_sub(v3_min(part.max, box.max), v3_max(part.min, box.min)), v3(0, 0, 0)));
    }
    const float least = 0.05f * (sum.x + sum.y + sum.z) + grid->margin_m;
    return v3_normalize(v3_add(sum, v3(least, least, least)));
}

static GridNode fitted_node(const Grid *grid, Box box, Members members, Vec3 shape, double *work)
{
    const Vec3 size = v3_sub(box.max, box.min);
    const double wanted = fmin(CELLS_PER_TRIANGLE * (double)members.count, MAX_NODE_CELLS);
    const float finest = 8 * grid->margin_m / min_f(shape.x, min_f(shape.y, shape.z));
    float scale = max_f(size.x / shape.x, max_f(size.y / shape.y, size.z / shape.z));
    while (scale > finest) {
        const GridNode finer = node_with_cells_of(box, v3_scale(shape, scale / 1.15f));
        if (cell_count(&finer) > wanted)
            break;
        scale /= 1.15f;
    }
    while (true) {
        const GridNode node = node_with_cells_of(box, v3_scale(shape, scale));
        *work = work_of(grid, &node, members);
        if (*work <= 4 * (double)members.count + 4 * cell_count(&node))
            return node;
        scale *= 1.3f;
    }
}

static bool fill_node(Builder *builder, GridNode *node, Members members, int depth);

/* Turns a run of `members` into a cell: a nested grid if that spreads them out, or else a list. */
static bool finish_cell(Builder *builder, uint32_t index, Box box, Members members, int depth)
{
    HostGrid *host = builder->host;
    double work = 0;
    GridNode node = {0};
    const size_t crowded = boxes_touch(box, builder->domain_m) ? CROWDED : CROWDED_OUTSIDE;
    if (members.count > crowded && depth < MAX_DEPTH && builder->budget > 0)
        node =
            fitted_node(&host->grid, box, members, typical_shape(&host->grid, box, members), &work);
    if (cell_count(&node) > 1 && work < 0.6 * (double)members.count * cell_count(&node)) {
        builder->budget -= work + cell_count(&node);
        if (!fill_node(builder, &node, members, depth + 1))
            return false;
        GridNode *nodes =
            with_room(builder->nodes, &builder->node_room, host->node_count + 1, sizeof node);
        if (!nodes)
            return false;
        builder->nodes = nodes;
        builder->cells[index] = (GridCell){(uint32_t)host->node_count, NESTED_GRID};
        nodes[host->node_count++] = node;
        return true;
    }
    GridMember *all = with_room(builder->members, &builder->member_room,
                                host->member_count + members.count, sizeof *all);
    if (!all)
        return false;
    builder->members = all;
    builder->cells[index] = (GridCell){(uint32_t)host->member_count, (uint32_t)members.count};
    for (size_t i = 0; i < members.count; i++) {
        const uint32_t triangle = members.indices[i];
        all[host->member_count++] = (GridMember){
            triangle, tenths_under(triangle_box(&host->grid.triangles[triangle]), box)};
    }
    return true;
}

static bool fill_node(Builder *builder, GridNode *node, Members members, int depth)
{
    HostGrid *host = builder->host;
    const uint32_t count = (uint32_t)cell_count(node), first = (uint32_t)host->cell_count;
    GridCell *cells =
        with_room(builder->cells, &builder->cell_room, (size_t)first + count, sizeof *cells);
    if (!cells)
        return false;
    builder->cells = cells;
    host->cell_count += count;
    node->first_cell = first;
    memset(cells + first, 0, count * sizeof *cells);
    bin_triangles(&host->grid, node, members, cells, NULL);
    uint32_t total = 0;
    for (uint32_t i = first; i < first + count; i++) {
        const uint32_t in_cell = cells[i].count;
        cells[i] = (GridCell){total, 0};
        total += in_cell;
    }
    uint32_t *sorted = malloc(((size_t)total + 1) * sizeof *sorted);
    bool is_done = sorted;
    if (sorted)
        bin_triangles(&host->grid, node, members, cells, sorted);
    for (uint32_t y = 0; y < node->count[1]; y++)
        for (uint32_t z = 0; z < node->count[2]; z++)
            for (uint32_t x = 0; is_done && x < node->count[0]; x++) {
                const uint32_t index = node_cell_index(node, x, y, z);
                const GridCell cell = builder->cells[index];
                if (cell.count > 0)
                    is_done = finish_cell(builder, index, node_cell_box(node, x, y, z),
                                          (Members){sorted + cell.first, cell.count}, depth);
            }
    free(sorted);
    return is_done;
}

ombro_status grid_build(HostGrid *host, Box domain_m, float cell_m, ombro_error *error)
{
    Grid *grid = &host->grid;
    const Members all = {NULL, grid->triangle_count};
    double work;
    if (all.count == 0)
        return OMBRO_OK;
    grid->root = cell_m > 0 ? node_with_cells_of(grid->bounds_m, v3(cell_m, cell_m, cell_m))
                            : fitted_node(grid, grid->bounds_m, all, v3(1, 1, 1), &work);
    if (cell_count(&grid->root) > MAX_GRID_CELLS)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "makes a grid of %.3g cells, past the limit of %d; raise it, or remove it",
                    cell_count(&grid->root), MAX_GRID_CELLS);
    if (cell_m > 0 && work_of(grid, &grid->root, all) > MAX_REFERENCES)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "makes a grid with more than the limit of %d entries; raise it, or remove it",
                    MAX_REFERENCES);
    Builder builder = {
        .host = host, .domain_m = domain_m, .budget = 24.0 * (double)all.count + 4e6};
    const bool is_done = fill_node(&builder, &grid->root, all, 0);

    grid->nodes = builder.nodes;
    grid->cells = builder.cells;
    grid->members = builder.members;
    return is_done ? OMBRO_OK : FAIL_MEMORY(error);
}

void grid_free(HostGrid *host)
{
    free(host->charts);
    free((void *)host->grid.triangles);
    free((void *)host->grid.nodes);
    free((void *)host->grid.cells);
    free((void *)host->grid.members);
    *host = (HostGrid){0};
}
