/* Builds the nested uniform grid. A node gets about as many cells as it has triangles, and fewer if
 * long triangles would each fall into too many, so time and memory follow the triangle count.
 * Threads share out the root in a fixed number of parts, so that their count changes nothing. */
#include "sim/grid/grid_node.h"

#include <omp.h>
#include <stdlib.h>

/* Outside the domain a cell serves only the look back at the sky, and may hold more. */
enum { CROWDED = 12, CROWDED_OUTSIDE = 48, MAX_DEPTH = 4, PARTS = 256, MAX_REFERENCES = 1 << 30 };

/* What lies within some of the root's cells. It counts its nodes, cells and members from 0. */
typedef struct Builder {
    const Grid *grid;
    Box domain_m;
    Rows nodes, cells, members;
    double budget; /* of cells and references, for nested grids */
} Builder;

static bool fill_node(Builder *builder, GridNode *node, Members members, int depth);

/* Turns one of a node's cells from a run of `sorted` into a nested grid, if that spreads the
 * triangles out, or else into a list. */
static bool finish_cell(Builder *builder, const GridNode *parent, uint32_t place,
                        const uint32_t *sorted, GridCell *cell, int depth)
{
    const Grid *grid = builder->grid;
    const Members members = {sorted + cell->first, cell->count, 0};
    if (members.count == 0) {
        *cell = (GridCell){0, 0};
        return true;
    }
    const uint32_t across = max_u(parent->count[0], 1), deep = max_u(parent->count[2], 1);
    const Box box =
        node_cell_box(parent, place % across, place / across / deep, place / across % deep);
    double work = 0;
    GridNode node = {0};
    const size_t crowded = boxes_touch(box, builder->domain_m) ? CROWDED : CROWDED_OUTSIDE;
    if (members.count > crowded && depth < MAX_DEPTH && builder->budget > 0)
        node = fitted_node(grid, box, members, typical_shape(grid, box, members), &work);
    if (cell_count(&node) > 1 && work < 0.6 * (double)members.count * cell_count(&node)) {
        builder->budget -= work + cell_count(&node);
        if (!fill_node(builder, &node, members, depth + 1))
            return false;
        if (rows_reserve(&builder->nodes, 1, sizeof node, NULL) != OMBRO_OK)
            return false;
        *cell = (GridCell){(uint32_t)builder->nodes.count, NESTED_GRID};
        ((GridNode *)builder->nodes.items)[builder->nodes.count++] = node;
        return true;
    }
    if (rows_reserve(&builder->members, members.count, sizeof(GridMember), NULL) != OMBRO_OK)
        return false;
    GridMember *all = builder->members.items;
    cell->first = (uint32_t)builder->members.count;
    for (size_t i = 0; i < members.count; i++) {
        const uint32_t triangle = members.indices[i];
        all[builder->members.count++] =
            (GridMember){triangle, tenths_under(triangle_box(&grid->triangles[triangle]), box.min,
                                                parent->cells_per_m)};
    }
    return true;
}

static bool fill_node(Builder *builder, GridNode *node, Members members, int depth)
{
    const uint32_t count = (uint32_t)cell_count(node), first = (uint32_t)builder->cells.count;
    if (rows_reserve(&builder->cells, count, sizeof(GridCell), NULL) != OMBRO_OK)
        return false;
    GridCell *cells = builder->cells.items;
    builder->cells.count += count;
    node->first_cell = first;
    Rows pairs = {0};
    uint32_t *sorted = pair_up(builder->grid, node, members, &pairs)
                           ? sort_pairs(&pairs, 1, cells + first, count)
                           : NULL;
    free(pairs.items);
    bool is_done = sorted;
    for (uint32_t i = 0; is_done && i < count; i++) {
        GridCell cell = ((GridCell *)builder->cells.items)[first + i];
        is_done = finish_cell(builder, node, i, sorted, &cell, depth);
        ((GridCell *)builder->cells.items)[first + i] = cell;
    }
    free(sorted);
    return is_done;
}

static uint32_t *sort_root(const Grid *grid, int threads, GridCell *cells)
{
    Rows lists[PARTS] = {{0}};
    bool is_done = true;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(&& : is_done)
    for (size_t i = 0; i < PARTS; i++) {
        const size_t first = grid->triangle_count * i / PARTS,
                     end = grid->triangle_count * (i + 1) / PARTS;
        is_done =
            pair_up(grid, &grid->root, (Members){NULL, end - first, first}, &lists[i]) && is_done;
    }
    uint32_t *sorted =
        is_done ? sort_pairs(lists, PARTS, cells, (size_t)cell_count(&grid->root)) : NULL;
    for (size_t i = 0; i < PARTS; i++)
        free(lists[i].items);
    return sorted;
}

/* A run of the root's cells, and where its arrays start in the whole grid's. */
typedef struct Part {
    Builder builder;
    uint32_t first, end;
    size_t first_node, first_cell, first_member;
} Part;

/* Parts have about as many references each, and share most of the budget in their proportion. */
static void share_out(const Grid *grid, Box domain_m, const GridCell *cells, Part parts[PARTS])
{
    const uint32_t count = (uint32_t)cell_count(&grid->root);
    const double total = cells[count - 1].first + cells[count - 1].count,
                 budget = 24.0 * grid->triangle_count + 4e6;
    for (uint32_t i = 0, end = 0; i < PARTS; i++) {
        parts[i] =
            (Part){.builder = {.grid = grid, .domain_m = domain_m, .budget = 2.5e5}, .first = end};
        for (; end < count && cells[end].first <= total * (i + 1) / PARTS; end++)
            parts[i].builder.budget += budget * cells[end].count / total;
        parts[i].end = end;
    }
}

static GridCell joined_cell(const Part *part, GridCell cell)
{
    cell.first += (uint32_t)(cell.count == NESTED_GRID ? part->first_node : part->first_member);
    return cell;
}

static bool join_parts(HostGrid *host, Part parts[PARTS], const GridCell *root_cells, int threads)
{
    host->cell_count = parts[PARTS - 1].end;
    for (Part *part = parts; part < parts + PARTS; part++) {
        part->first_node = host->node_count;
        part->first_cell = host->cell_count;
        part->first_member = host->member_count;
        host->node_count += part->builder.nodes.count;
        host->cell_count += part->builder.cells.count;
        host->member_count += part->builder.members.count;
    }
    GridNode *nodes = malloc((host->node_count + 1) * sizeof *nodes);
    GridCell *cells = malloc((host->cell_count + 1) * sizeof *cells);
    host->member_count += MEMBER_BATCH;
    GridMember *members = calloc(host->member_count, sizeof *members);
    host->grid.nodes = nodes;
    host->grid.cells = cells;
    host->grid.members = members;
    if (!nodes || !cells || !members)
        return false;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < PARTS; i++) {
        const Part *part = &parts[i];
        for (uint32_t j = part->first; j < part->end; j++)
            cells[j] = joined_cell(part, root_cells[j]);
        for (size_t j = 0; j < part->builder.cells.count; j++)
            cells[part->first_cell + j] =
                joined_cell(part, ((GridCell *)part->builder.cells.items)[j]);
        for (size_t j = 0; j < part->builder.nodes.count; j++) {
            nodes[part->first_node + j] = ((GridNode *)part->builder.nodes.items)[j];
            nodes[part->first_node + j].first_cell += (uint32_t)part->first_cell;
        }
        for (size_t j = 0; j < part->builder.members.count; j++)
            members[part->first_member + j] = ((GridMember *)part->builder.members.items)[j];
    }
    return true;
}

static bool fill_root(HostGrid *host, Box domain_m, int threads)
{
    const Grid *grid = &host->grid;
    GridCell *cells = malloc((size_t)cell_count(&grid->root) * sizeof *cells);
    Part *parts = calloc(PARTS, sizeof *parts);
    uint32_t *sorted = cells && parts ? sort_root(grid, threads, cells) : NULL;
    bool is_done = sorted;
    if (sorted) {
        share_out(grid, domain_m, cells, parts);
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(&& : is_done)
        for (size_t i = 0; i < PARTS; i++)
            for (uint32_t j = parts[i].first; is_done && j < parts[i].end; j++)
                is_done = finish_cell(&parts[i].builder, &grid->root, j, sorted, &cells[j], 0);
    }
    free(sorted);
    is_done = is_done && join_parts(host, parts, cells, threads);
    for (size_t i = 0; parts && i < PARTS; i++) {
        free(parts[i].builder.nodes.items);
        free(parts[i].builder.cells.items);
        free(parts[i].builder.members.items);
    }
    free(parts);
    free(cells);
    return is_done;
}

static bool find_planes(Grid *grid, int threads)
{
    TrianglePlane *planes = malloc(grid->triangle_count * sizeof *planes);
    grid->planes = planes;
    if (!planes)
        return false;
#pragma omp parallel for num_threads(threads)
    for (uint32_t i = 0; i < grid->triangle_count; i++)
        planes[i] = plane_of(&grid->triangles[i], grid->margin_m / MARGIN_SHARE);
    return true;
}

ombro_status grid_build(HostGrid *host, Box domain_m, float cell_m, int threads, ombro_error *error)
{
    Grid *grid = &host->grid;
    const Members all = {NULL, grid->triangle_count, 0};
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
    threads = threads > 0 ? threads : omp_get_max_threads();
    return find_planes(grid, threads) && fill_root(host, domain_m, threads) ? OMBRO_OK
                                                                            : FAIL_MEMORY(error);
}

void grid_free(HostGrid *host)
{
    free(host->charts);
    free(host->carried.items);
    free((void *)host->grid.triangles);
    free((void *)host->grid.planes);
    free((void *)host->grid.nodes);
    free((void *)host->grid.cells);
    free((void *)host->grid.members);
    *host = (HostGrid){0};
}
