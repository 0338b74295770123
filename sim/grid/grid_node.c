#include "sim/grid/grid_node.h"

enum { CELLS_PER_TRIANGLE = 1, MAX_NODE_CELLS = 1 << 22 };

typedef struct CellRange {
    uint32_t low[3], high[3];
} CellRange;

static uint32_t member_at(Members members, size_t i)
{
    return members.indices ? members.indices[i] : (uint32_t)(members.first + i);
}

GridNode node_with_cells_of(Box box, Vec3 cell_m)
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

double work_of(const Grid *grid, const GridNode *node, Members members)
{
    double work = 0;
    for (size_t i = 0; i < members.count; i++)
        work +=
            range_size(cells_under(node, &grid->triangles[member_at(members, i)], grid->margin_m));
    return work;
}

/* The axes that can part a triangle from a cell and that its box does not already stand for: its
 * normal, and the normals of its edges as seen along x, y and z. */
enum { AXES = 10 };

/* A cell touches it if its place along each axis, in cells, lies from `low` to `high`. */
typedef struct Slabs {
    double x[AXES], y[AXES], z[AXES], low[AXES], high[AXES];
} Slabs;

static void set_slab(Slabs *slabs, int index, Wide3 axis, const Wide3 corners[3], Vec3 cell_m,
                     Wide3 half)
{
    const double radius = fabs(axis.x) * half.x + fabs(axis.y) * half.y + fabs(axis.z) * half.z;
    const double a = wide_dot(axis, corners[0]), b = wide_dot(axis, corners[1]),
                 c = wide_dot(axis, corners[2]), low = a < b ? a : b, high = a < b ? b : a;
    slabs->x[index] = axis.x * cell_m.x;
    slabs->y[index] = axis.y * cell_m.y;
    slabs->z[index] = axis.z * cell_m.z;
    slabs->low[index] = (c < low ? c : low) - radius;
    slabs->high[index] = (c > high ? c : high) + radius;
}

static void find_slabs(Slabs *slabs, const Triangle *triangle, const GridNode *node, float margin_m)
{
    const Vec3 cell_m = node->cell_m, middle = v3_add_scaled(node->min_m, cell_m, 0.5f);
    const Wide3 half = {cell_m.x / 2.0 + margin_m, cell_m.y / 2.0 + margin_m,
                        cell_m.z / 2.0 + margin_m};
    const Wide3 corners[3] = {wide_offset(middle, triangle->a), wide_offset(middle, triangle->b),
                              wide_offset(middle, triangle->c)};
    const Wide3 edges[3] = {wide_offset(triangle->a, triangle->b),
                            wide_offset(triangle->b, triangle->c),
                            wide_offset(triangle->c, triangle->a)};
    set_slab(slabs, 0, wide_cross(edges[0], edges[1]), corners, cell_m, half);
    for (int i = 0; i < 3; i++) {
        const Wide3 edge = edges[i];
        set_slab(slabs, 1 + 3 * i, (Wide3){0, edge.z, -edge.y}, corners, cell_m, half);
        set_slab(slabs, 2 + 3 * i, (Wide3){-edge.z, 0, edge.x}, corners, cell_m, half);
        set_slab(slabs, 3 + 3 * i, (Wide3){edge.y, -edge.x, 0}, corners, cell_m, half);
    }
}

static bool is_touched(const Slabs *slabs, double x, double y, double z)
{
    bool is_within = true;
    for (int i = 0; i < AXES; i++) {
        const double place = slabs->x[i] * x + slabs->y[i] * y + slabs->z[i] * z;
        is_within &= (place >= slabs->low[i]) & (place <= slabs->high[i]);
    }
    return is_within;
}

bool pair_up(const Grid *grid, const GridNode *node, Members members, Rows *pairs)
{
    for (size_t i = 0; i < members.count; i++) {
        const Triangle *triangle = &grid->triangles[member_at(members, i)];
        const CellRange range = cells_under(node, triangle, grid->margin_m);
        const size_t size = (size_t)range_size(range);
        if (rows_reserve(pairs, size, sizeof(Pair), NULL) != OMBRO_OK)
            return false;
        Pair *items = pairs->items;
        Slabs slabs;
        if (size > 2)
            find_slabs(&slabs, triangle, node, grid->margin_m);
        for (uint32_t y = range.low[1]; y <= range.high[1]; y++)
            for (uint32_t z = range.low[2]; z <= range.high[2]; z++)
                for (uint32_t x = range.low[0]; x <= range.high[0]; x++) {
                    items[pairs->count] = (Pair){node_cell_index(node, x, y, z) - node->first_cell,
                                                 member_at(members, i)};
                    pairs->count += size <= 2 || is_touched(&slabs, x, y, z);
                }
    }
    return true;
}

uint32_t *sort_pairs(const Rows *lists, size_t list_count, GridCell *cells, size_t count)
{
    memset(cells, 0, count * sizeof *cells);
    for (const Rows *list = lists; list < lists + list_count; list++)
        for (size_t i = 0; i < list->count; i++)
            cells[((const Pair *)list->items)[i].cell].count++;
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t in_cell = cells[i].count;
        cells[i] = (GridCell){total, 0};
        total += in_cell;
    }
    uint32_t *sorted = malloc(((size_t)total + 1) * sizeof *sorted);
    for (const Rows *list = lists; sorted && list < lists + list_count; list++)
        for (size_t i = 0; i < list->count; i++) {
            const Pair pair = ((const Pair *)list->items)[i];
            GridCell *cell = &cells[pair.cell];
            sorted[cell->first + cell->count++] = pair.triangle;
        }
    return sorted;
}

Vec3 typical_shape(const Grid *grid, Box box, Members members)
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

GridNode fitted_node(const Grid *grid, Box box, Members members, Vec3 shape, double *work)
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
