/* One level of the nested grid: the size of its cells, and the triangles in each. */
#pragma once

#include "sim/base/rows.h"
#include "sim/grid/collision.h"

#include <stdlib.h>

/* A list of triangles; without `indices`, those from `first` on. */
typedef struct Members {
    const uint32_t *indices;
    size_t count, first;
} Members;

typedef struct Pair {
    uint32_t cell, triangle;
} Pair;

static inline double cell_count(const GridNode *node)
{
    return (double)node->count[0] * node->count[1] * node->count[2];
}

GridNode node_with_cells_of(Box box, Vec3 cell_m);

/* The cells that the triangles' boxes cover, which bounds both the work and the references. */
double work_of(const Grid *grid, const GridNode *node, Members members);

/* Each triangle with each of its cells. */
bool pair_up(const Grid *grid, const GridNode *node, Members members, Rows *pairs);

/* The triangles in the order of their cells, for free(), or NULL. `cells` say where each run is. */
uint32_t *sort_pairs(const Rows *lists, size_t list_count, GridCell *cells, size_t count);

/* The mean size of the triangles' parts in the box, made rounder. Cells of this shape run along a
 * moulding or a pipe, where cubes would each hold the same long triangles. */
Vec3 typical_shape(const Grid *grid, Box box, Members members);

GridNode fitted_node(const Grid *grid, Box box, Members members, Vec3 shape, double *work);
