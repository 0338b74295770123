/* The lattice of a found pane. A node on the glass lies in its triangle; one beyond continues the
 * surface from the nearest point of the outline. */
#include "sim/panes/piece.h"
#include "sim/shapes/rectangle.h"

#include <stdlib.h>

static const double SPACING_M = 0.01;

typedef struct Cover {
    double depth_m; /* of the node in the triangle; below zero in a crack */
    uint32_t triangle;
    int32_t turns; /* of the outline round the node: 0 outside */
    bool has_triangle;
} Cover;

typedef struct Lattice {
    Piece *piece;
    Pane *pane;
    Vec3d *across; /* for each vertex, of length one */
    Cover *covers; /* for each node */
    Vec2d spacing_m;
} Lattice;

/* Nodes from `low` to `high`, both included. */
typedef struct Block {
    uint32_t low[2], high[2];
} Block;

uint32_t piece_nodes_along(const Piece *piece, int axis, uint32_t most_a_side)
{
    if (piece->is_flat && piece->fills_chart)
        return 2;
    return (uint32_t)fmin(2 + floor(piece->pane.size_m[axis] / SPACING_M), most_a_side);
}

static Vec2d node_point(const Lattice *lattice, double column, double row)
{
    return (Vec2d){column * lattice->spacing_m.x, row * lattice->spacing_m.y};
}

static Vec3d along_glass(Vec3d direction, Vec3d normal)
{
    const Vec3d tangent = d3_add_scaled(direction, normal, -d3_dot(direction, normal));
    if (d3_length(tangent) > 0)
        return d3_unit_or(tangent, tangent);
    const double facing[3] = {normal.x, normal.y, normal.z};
    const Rectangle plane = rectangle_facing((double[3]){0}, facing, (double[2]){0});
    return d3_from_array(plane.across);
}

/* Both of the chart's axes have a say, so that any shear is shared between them. */
static void smooth_across(const Lattice *lattice)
{
    const Pane *pane = lattice->pane;
    for (size_t i = 0; i < pane->triangle_count; i++) {
        const uint32_t *corners = &pane->indices[3 * i];
        Vec3d by_x = {0}, by_y = {0}; /* times twice the area */
        for (int k = 0; k < 3; k++) {
            const Vec2d far_side = d2_sub(chart_point(pane, corners[(k + 2) % 3]),
                                          chart_point(pane, corners[(k + 1) % 3]));
            by_x =
                d3_add_scaled(by_x, d3_from_v3(pane->vertices[corners[k]].position_m), -far_side.y);
            by_y =
                d3_add_scaled(by_y, d3_from_v3(pane->vertices[corners[k]].position_m), far_side.x);
        }
        for (int k = 0; k < 3; k++) {
            const Vec3d turned = d3_cross(by_y, d3_from_v3(pane->vertices[corners[k]].normal));
            lattice->across[corners[k]] =
                d3_add_scaled(lattice->across[corners[k]], d3_add_scaled(by_x, turned, 1), 1);
        }
    }
    for (uint32_t i = 0; i < pane->vertex_count; i++)
        lattice->across[i] = along_glass(lattice->across[i], d3_from_v3(pane->vertices[i].normal));
}

/* The first node at or past a coordinate, or the count of nodes if there is none. */
static uint32_t first_from(const Lattice *lattice, int axis, double coordinate_m)
{
    const double place = ceil(coordinate_m / (axis ? lattice->spacing_m.y : lattice->spacing_m.x));
    return (uint32_t)fmin(fmax(place, 0), lattice->pane->node_count[axis]);
}

static void count_turns(const Lattice *lattice)
{
    const uint32_t columns = lattice->pane->node_count[0], rows = lattice->pane->node_count[1];
    for (uint32_t i = 0; i < lattice->piece->segment_count; i++) {
        const Vec2d from = chart_point(lattice->pane, lattice->piece->outline[i].from),
                    to = chart_point(lattice->pane, lattice->piece->outline[i].to);
        const uint32_t one = first_from(lattice, 1, from.y), other = first_from(lattice, 1, to.y);
        for (uint32_t row = min_u(one, other); row < max_u(one, other); row++) {
            const double share = (row * lattice->spacing_m.y - from.y) / (to.y - from.y);
            const uint32_t column = first_from(lattice, 0, from.x + (to.x - from.x) * share);
            if (column < columns)
                lattice->covers[row * columns + column].turns += one > other ? 1 : -1;
        }
    }
    for (uint32_t node = 1; node < columns * rows; node++)
        lattice->covers[node].turns += node % columns > 0 ? lattice->covers[node - 1].turns : 0;
}

static void cover_with(const Lattice *lattice, uint32_t triangle)
{
    const double margin_m = 4 * lattice->piece->slack_m;
    Vec2d corners[3], sides[3], low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int k = 0; k < 3; k++) {
        corners[k] = chart_point(lattice->pane, lattice->pane->indices[3 * triangle + k]);
        low = (Vec2d){fmin(low.x, corners[k].x - margin_m), fmin(low.y, corners[k].y - margin_m)};
        high =
            (Vec2d){fmax(high.x, corners[k].x + margin_m), fmax(high.y, corners[k].y + margin_m)};
    }
    const uint32_t first_row = first_from(lattice, 1, low.y),
                   end_row = first_from(lattice, 1, high.y);
    if (first_row == end_row ||
        !(d2_cross(d2_sub(corners[1], corners[0]), d2_sub(corners[2], corners[0])) > 0))
        return;
    for (int k = 0; k < 3; k++) {
        const Vec2d side = d2_sub(corners[(k + 1) % 3], corners[k]);
        sides[k] = d2_add_scaled((Vec2d){0, 0}, side, 1 / d2_length(side));
    }
    for (uint32_t row = first_row; row < end_row; row++) {
        double left_m = low.x, right_m = high.x;
        for (int k = 0; k < 3; k++) {
            const double at_zero_m =
                d2_cross(sides[k], d2_sub(node_point(lattice, 0, row), corners[k])) + margin_m;
            left_m = sides[k].y < 0 ? fmax(left_m, at_zero_m / sides[k].y) : left_m;
            right_m = sides[k].y > 0 ? fmin(right_m, at_zero_m / sides[k].y) : right_m;
        }
        const uint32_t end = first_from(lattice, 0, right_m);
        for (uint32_t column = first_from(lattice, 0, left_m); column < end; column++) {
            Cover *cover = &lattice->covers[row * lattice->pane->node_count[0] + column];
            double depth_m = INFINITY;
            for (int k = 0; k < 3; k++)
                depth_m =
                    fmin(depth_m,
                         d2_cross(sides[k], d2_sub(node_point(lattice, column, row), corners[k])));
            if (!cover->has_triangle || depth_m > cover->depth_m)
                *cover = (Cover){depth_m, triangle, cover->turns, true};
        }
    }
}

/* A mix of vertices, carried on along the glass as far as it falls short of `point` in the chart.
 */
static ChartNode mix_vertices(const Lattice *lattice, const uint32_t *vertices,
                              const double *weights, int count, Vec2d point)
{
    Vec3d position = {0}, normal = {0}, across = {0};
    for (int k = 0; k < count; k++) {
        const PaneVertex *vertex = &lattice->pane->vertices[vertices[k]];
        position = d3_add_scaled(position, d3_from_v3(vertex->position_m), weights[k]);
        normal = d3_add_scaled(normal, d3_from_v3(vertex->normal), weights[k]);
        across = d3_add_scaled(across, lattice->across[vertices[k]], weights[k]);
        point = d2_add_scaled(point, chart_point(lattice->pane, vertices[k]), -weights[k]);
    }
    normal = d3_unit_or(normal, d3_from_v3(lattice->pane->vertices[vertices[0]].normal));
    across = along_glass(across, normal);
    const Vec3d up = d3_cross(normal, across);
    position = d3_add_scaled(d3_add_scaled(position, across, point.x), up, point.y);
    return (ChartNode){
        .position_m = v3_from_d3(position), .across = v3_from_d3(across), .up = v3_from_d3(up)};
}

static ChartNode node_in_triangle(const Lattice *lattice, uint32_t triangle, Vec2d point)
{
    const uint32_t *corners = &lattice->pane->indices[3 * triangle];
    double weights[3], sum = 0;
    for (int k = 0; k < 3; k++) {
        weights[k] =
            fmax(1e-30, d2_cross(d2_sub(chart_point(lattice->pane, corners[(k + 1) % 3]), point),
                                 d2_sub(chart_point(lattice->pane, corners[(k + 2) % 3]), point)));
        sum += weights[k];
    }
    return mix_vertices(lattice, corners,
                        (double[]){weights[0] / sum, weights[1] / sum, weights[2] / sum}, 3, point);
}

/* The square of the distance; `share` says how far along the segment the nearest point is. */
static double reach_segment(const Pane *pane, Segment segment, Vec2d point, double *share)
{
    const Vec2d from = chart_point(pane, segment.from),
                along = d2_sub(chart_point(pane, segment.to), from), offset = d2_sub(point, from);
    const double ahead = d2_dot(offset, along), square = d2_dot(along, along);
    *share = ahead <= 0 ? 0 : ahead >= square ? 1 : ahead / square;
    const Vec2d gap = d2_add_scaled(offset, along, -*share);
    return d2_dot(gap, gap);
}

static void fill_node(const Lattice *lattice, uint32_t column, uint32_t row, Segment nearest)
{
    const uint32_t index = row * lattice->pane->node_count[0] + column;
    const Cover *cover = &lattice->covers[index];
    const Vec2d point = node_point(lattice, column, row);
    double share;
    const float distance_m = (float)sqrt(reach_segment(lattice->pane, nearest, point, &share));
    ChartNode *node = &lattice->pane->nodes[index];
    *node = cover->turns && cover->has_triangle
                ? node_in_triangle(lattice, cover->triangle, point)
                : mix_vertices(lattice, (uint32_t[]){nearest.from, nearest.to},
                               (double[]){1 - share, share}, 2, point);
    node->inside_m = lattice->piece->fills_chart ? FAR_INSIDE_M
                     : cover->turns              ? distance_m
                                                 : -distance_m;
}

/* The first `count` segments of the outline hold the nearest one of every node in the block. Those
 * that still can are moved to the front, and the block is halved. */
static void fill_block(const Lattice *lattice, Block block, uint32_t count)
{
    Segment *outline = lattice->piece->outline, nearest = outline[0];
    const Vec2d low = node_point(lattice, block.low[0], block.low[1]),
                diagonal = d2_sub(node_point(lattice, block.high[0], block.high[1]), low),
                middle = d2_add_scaled(low, diagonal, 0.5);
    double least_m2 = INFINITY, share;
    for (uint32_t i = 0; i < count; i++) {
        const double square_m2 = reach_segment(lattice->pane, outline[i], middle, &share);
        if (square_m2 < least_m2)
            least_m2 = square_m2, nearest = outline[i];
    }
    if (block.low[0] == block.high[0] && block.low[1] == block.high[1]) {
        fill_node(lattice, block.low[0], block.low[1], nearest);
        return;
    }
    const double reach_m = sqrt(least_m2) + d2_length(diagonal);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Segment segment = outline[i];
        if (reach_segment(lattice->pane, segment, middle, &share) <= reach_m * reach_m) {
            outline[i] = outline[kept];
            outline[kept++] = segment;
        }
    }
    const int axis = diagonal.y > diagonal.x;
    Block lower = block, upper = block;
    lower.high[axis] = (block.low[axis] + block.high[axis]) / 2;
    upper.low[axis] = lower.high[axis] + 1;
    fill_block(lattice, lower, kept);
    fill_block(lattice, upper, kept);
}

ombro_status piece_lay_lattice(Piece *piece, uint32_t most_a_side, ombro_error *error)
{
    Pane *pane = &piece->pane;
    const uint32_t columns = piece_nodes_along(piece, 0, most_a_side),
                   rows = piece_nodes_along(piece, 1, most_a_side);
    pane->node_count[0] = columns;
    pane->node_count[1] = rows;
    pane->nodes = calloc((size_t)columns * rows, sizeof *pane->nodes);
    const Lattice lattice = {
        piece,
        pane,
        calloc(pane->vertex_count, sizeof(Vec3d)),
        calloc((size_t)columns * rows, sizeof(Cover)),
        {(double)pane->size_m[0] / (columns - 1), (double)pane->size_m[1] / (rows - 1)}};
    const bool has_memory = pane->nodes && lattice.across && lattice.covers;
    if (has_memory) {
        smooth_across(&lattice);
        count_turns(&lattice);
        for (uint32_t triangle = 0; triangle < pane->triangle_count; triangle++)
            cover_with(&lattice, triangle);
        fill_block(&lattice, (Block){{0, 0}, {columns - 1, rows - 1}}, piece->segment_count);
    }
    free(lattice.across);
    free(lattice.covers);
    return has_memory ? OMBRO_OK : FAIL_MEMORY(error);
}
