/* The host's side of collision: the scene's triangles, their grid and the clearance map. */
#pragma once

#include "kernels/stages/clearance.h"
#include "kernels/stages/glass.h"
#include "sim/base/rows.h"
#include "sim/scene/scenery.h"

/* The most cells in the grid's top level. */
#define MAX_GRID_CELLS (1 << 26)

/* One that a link carries, where it rests. */
typedef struct CarriedTriangle {
    Triangle triangle;
    ChartTriangle chart;
    uint16_t link;
    bool has_chart;
} CarriedTriangle;

/* The pointers of `grid` are to host memory, which this owns. */
typedef struct HostGrid {
    Grid grid;
    size_t node_count, cell_count, member_count;
    ChartTriangle *charts; /* of the first triangles, whose panes hold water */
    uint32_t chart_count;
    Rows carried; /* the triangles that are left out since they move */
} HostGrid;

typedef struct HostClearance {
    Clearance map;
    size_t entry_count;
} HostClearance;

/* triangles.c: starts a grid with the triangles that rain in the domain can meet or come past,
 * relative to the origin, in the order of panes, objects, instances and triangles. A pane counts
 * as an object, after the scene's own. With `shelters_outside` it takes all others too, but for
 * those of far-reaching ground. */
ombro_status collect_triangles(const Scenery *scenery, const double origin_m[3], Box domain_m,
                               bool shelters_outside, HostGrid *host, ombro_error *error);

/* Sets the bounds and the margin, for triangles that lie in a box. */
void grid_bound(Grid *grid, Box bounds_m, Box domain_m);

/* pieces.c: cuts all but the first `whole` triangles, so that there are `pieces` times as many. The
 * surfaces keep their shape, and stay closed. */
ombro_status cut_triangles(HostGrid *host, uint32_t whole, uint32_t pieces, ombro_error *error);

/* grid_build.c: given the triangles, bounds and margin, makes the cells. `cell_m` is the top
 * level's size, or 0 to follow the geometry. `threads` is 0 for one per core. */
ombro_status grid_build(HostGrid *host, Box domain_m, float cell_m, int threads,
                        ombro_error *error);
void grid_free(HostGrid *host);

/* clearance_build.c: of the grid's triangles and some more, which are the gauges'. */
ombro_status clearance_build(const Grid *grid, const Triangle *more, size_t more_count,
                             Box domain_m, int threads, HostClearance *host, ombro_error *error);
void clearance_free(HostClearance *host);
