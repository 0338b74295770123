/* Glass that was found in a model, on its way to being a pane. */
#pragma once

#include "sim/panes/panes.h"
#include "sim/panes/surface.h"

typedef struct Segment {
    uint32_t from, to; /* vertices */
} Segment;

/* The pane has a chart if it holds water, but no lattice yet. */
typedef struct Piece {
    Pane pane;
    Segment *outline; /* with that of the holes */
    uint32_t segment_count;
    double slack_m;
    bool is_flat, fills_chart;
} Piece;

/* Fills in the geometry; `chart` is NULL for dry glass. The piece must be freed after a failure
 * too. */
ombro_status piece_from_patch(const Surface *patch, const Vec2d *chart, Piece *piece,
                              ombro_error *error);
void piece_free(Piece *piece);

static inline Vec2d chart_point(const Pane *pane, uint32_t vertex)
{
    return (Vec2d){pane->vertices[vertex].chart_m[0], pane->vertices[vertex].chart_m[1]};
}

/* outline.c: fills in the outline and fills_chart, once the vertices have their chart. */
ombro_status piece_trace_outline(const Surface *patch, Piece *piece, ombro_error *error);

/* Whether the outline goes round some place twice, as that of a spiral does. */
bool piece_overlaps_itself(const Piece *piece);

/* lattice.c */

enum { MAX_NODES_A_SIDE = 129 };

uint32_t piece_nodes_along(const Piece *piece, int axis, uint32_t most_a_side);
ombro_status piece_lay_lattice(Piece *piece, uint32_t most_a_side, ombro_error *error);
