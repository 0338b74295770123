/* Cuts surfaces into cells. A lattice cuts each triangle into pieces, as seen along the axis that
 * it faces most. The pieces in one square of that view become one cell where they lie in one plane,
 * or meet at a shallow angle. No step asks which way a triangle is wound. */
#pragma once

#include "kernels/stages/catching.h"
#include "sim/base/rows.h"
#include "sim/base/vector.h"
#include "sim/grid/polygon.h"

enum { MAX_CELLS = 4000000, MAX_PIECES = 40000000, MAX_CELLS_ALONG = 60000 };

typedef struct Piece {
    uint32_t triangle, key, cell;
    uint32_t first_corner;
    uint8_t corner_count, axis;
    float depth_m; /* of its plane along the axis, in the middle of its square */
    float area_m2; /* less what earlier triangles in its plane cover */
} Piece;

typedef struct MapCell {
    Vec3 middle_m, normal;
    float area_m2;
    float lead_m2; /* of its object over the others */
    uint32_t largest_piece;
    uint16_t object;
    uint8_t axis;
    bool is_open;
} MapCell;

/* Points are relative to the world's origin. */
typedef struct Surfaces {
    const Triangle *triangles;
    uint32_t triangle_count;
    Box region_m;
    double cell_m, slack_m; /* the second is more than any rounding of a point */

    CutTriangle *cuts; /* by triangle */
    Rows pieces, corners, cells;
} Surfaces;

/* ---- pieces.c ---- */

/* `is_mapped` is by object. The area is that of both copies of a doubled triangle. */
double mapped_area_m2(const Surfaces *surfaces, const bool *is_mapped);

/* Stops at MAX_PIECES. */
ombro_status cut_pieces(Surfaces *surfaces, const bool *is_mapped, ombro_error *error);

Polygon piece_polygon(const Surfaces *surfaces, const Piece *piece);

/* Of length one, and on the positive side of the piece's axis. */
Vec3d piece_normal(const Surfaces *surfaces, const Piece *piece);

void surfaces_free(Surfaces *surfaces);

/* ---- cells.c ---- */

ombro_status join_pieces(Surfaces *surfaces, ombro_error *error);

Vec3d polygon_middle(const Polygon *polygon);
