/* Swept collision of a point with triangles, through a uniform grid whose crowded cells hold
 * uniform grids of their own.
 *
 * The grid only picks the triangles to test: a cell lists all that come within `margin_m` of it,
 * which is more than any rounding here. */
#pragma once

#include "kernels/stages/triangle.h"

#define NO_TRIANGLE 0xffffffffu
#define NESTED_GRID 0xffffffffu
#define MARGIN_SHARE 0x1p-18f

/* `members` ends with this many spare ones. */
enum { MEMBER_BATCH = 4 };

/* A run of `members`; or, if count is NESTED_GRID, `first` is a node. */
typedef struct __attribute__((aligned(8))) GridCell {
    uint32_t first, count;
} GridCell;

/* `tenths` says which tenths of the cell the triangle's box covers: ten bits for each axis. It
 * rules out most triangles without fetching them. */
typedef struct __attribute__((aligned(8))) GridMember {
    uint32_t triangle, tenths;
} GridMember;

typedef struct __attribute__((aligned(16))) GridNode {
    Vec3 min_m, cell_m, cells_per_m;
    uint32_t count[3], first_cell;
} GridNode;

typedef struct Grid {
    const Triangle *triangles;
    const TrianglePlane *planes;
    const GridNode *nodes;
    const GridCell *cells;
    const GridMember *members;
    GridNode root;
    Box bounds_m;
    float margin_m; /* MARGIN_SHARE of the largest coordinate */
    uint32_t triangle_count;
} Grid;

typedef struct Hit {
    float share; /* of the segment that lies before the hit; 1 if there is none */
    uint32_t triangle;
} Hit;

OMBRO_HOT_FN uint32_t cell_along(float offset_m, float cells_per_m, uint32_t count)
{
    return whole_part(offset_m * cells_per_m, count - 1);
}

OMBRO_FN uint32_t node_cell_index(const GridNode *node, uint32_t x, uint32_t y, uint32_t z)
{
    return node->first_cell + (y * node->count[2] + z) * node->count[0] + x;
}

OMBRO_FN Box node_cell_box(const GridNode *node, uint32_t x, uint32_t y, uint32_t z)
{
    const Vec3 size = node->cell_m;
    const Vec3 corner =
        v3_add(node->min_m, v3((float)x * size.x, (float)y * size.y, (float)z * size.z));
    const Box box = {corner, v3_add(corner, size)};
    return box;
}

OMBRO_FN uint32_t tenths_along(float low_m, float high_m, float cells_per_m)
{
    return (2u << cell_along(high_m, 10 * cells_per_m, 10)) -
           (1u << cell_along(low_m, 10 * cells_per_m, 10));
}

/* Boxes that touch have a tenth in common on every axis, inside the cell or not. */
OMBRO_FN uint32_t tenths_under(Box box, Vec3 corner_m, Vec3 cells_per_m)
{
    const Vec3 low = v3_sub(box.min, corner_m), high = v3_sub(box.max, corner_m);
    return tenths_along(low.x, high.x, cells_per_m.x) |
           tenths_along(low.y, high.y, cells_per_m.y) << 10 |
           tenths_along(low.z, high.z, cells_per_m.z) << 20;
}

OMBRO_FN bool tenths_meet(uint32_t a, uint32_t b)
{
    /* Adding 511 to a field's lower nine bits carries into its tenth if any of them is set. */
    const uint32_t both = a & b, lower = 0x1ffu * 0x100401u, upper = 0x200u * 0x100401u;
    return ((((both & lower) + lower) | both) & upper) == upper;
}

typedef struct GridPlace {
    GridCell cell;
    Box box_m;
    Vec3 cells_per_m;
} GridPlace;

/* The innermost cell that holds `point`. */
OMBRO_FN GridPlace grid_locate(const Grid *grid, Vec3 point)
{
    for (GridNode node = grid->root;;) {
        const Vec3 offset = v3_sub(point, node.min_m);
        const uint32_t x = cell_along(offset.x, node.cells_per_m.x, node.count[0]);
        const uint32_t y = cell_along(offset.y, node.cells_per_m.y, node.count[1]);
        const uint32_t z = cell_along(offset.z, node.cells_per_m.z, node.count[2]);
        const GridPlace place = {grid->cells[node_cell_index(&node, x, y, z)],
                                 node_cell_box(&node, x, y, z), node.cells_per_m};
        if (place.cell.count != NESTED_GRID)
            return place;
        node = grid->nodes[place.cell.first];
    }
}

typedef struct Span {
    float enter, leave; /* shares of a segment; empty if enter > leave */
} Span;

typedef struct Segment {
    Vec3 from, to, path;
    Vec3 per_path; /* zero along an axis on which it does not move */
} Segment;

OMBRO_FN float reciprocal_or_zero(float value)
{
    return fabsf(value) > 1e-30f ? 1 / value : 0;
}

OMBRO_FN Segment segment_between(Vec3 from, Vec3 to)
{
    const Vec3 path = v3_sub(to, from);
    const Segment segment = {
        from, to, path,
        v3(reciprocal_or_zero(path.x), reciprocal_or_zero(path.y), reciprocal_or_zero(path.z))};
    return segment;
}

OMBRO_FN Span clip_to_slab(Span span, float from, float per_path, float low, float high)
{
    const float at_low = (low - from) * per_path, at_high = (high - from) * per_path;
    const Span crossing = {max_f(span.enter, min_f(at_low, at_high)),
                           min_f(span.leave, max_f(at_low, at_high))};
    const Span parallel = {span.enter, from >= low && from <= high ? span.leave : -1};
    return per_path == 0 ? parallel : crossing;
}

OMBRO_FN Span clip_to_box(const Segment *segment, Box box)
{
    Span span = {0, 1};
    span = clip_to_slab(span, segment->from.x, segment->per_path.x, box.min.x, box.max.x);
    span = clip_to_slab(span, segment->from.y, segment->per_path.y, box.min.y, box.max.y);
    return clip_to_slab(span, segment->from.z, segment->per_path.z, box.min.z, box.max.z);
}

/* Up to 32 members that follow one another, and a bit for each that is still in question. */
typedef struct Candidates {
    uint32_t first, bits;
} Candidates;

/* Members are read MEMBER_BATCH at a time, so that the reads do not wait for one another. */
OMBRO_FN Candidates members_near(const Grid *grid, GridCell run, uint32_t tenths)
{
    const GridMember *members = grid->members + run.first;
    uint32_t bits = 0;
    for (uint32_t first = 0; first < run.count; first += MEMBER_BATCH)
        for (uint32_t i = 0; i < MEMBER_BATCH; i++)
            bits |= (uint32_t)tenths_meet(members[first + i].tenths, tenths) << (first + i);
    const Candidates near = {run.first, bits & (uint32_t)(((uint64_t)1 << run.count) - 1)};
    return near;
}

OMBRO_FN uint32_t take_candidate(const Grid *grid, Candidates *candidates)
{
    const uint32_t member = candidates->first + lowest_bit(candidates->bits);
    candidates->bits &= candidates->bits - 1;
    return grid->members[member].triangle;
}

/* Ties go to the lower triangle. */
OMBRO_FN Hit nearer_hit(const Grid *grid, Hit best, uint32_t triangle, Vec3 from, Vec3 to,
                        Span inside)
{
    const Hit hit = {meet_triangle(&grid->triangles[triangle], from, to), triangle};
    const bool is_nearer =
        hit.share < best.share || (hit.share == best.share && triangle < best.triangle);
    return hit.share >= inside.enter && hit.share <= inside.leave && is_nearer ? hit : best;
}

/* What may_cross needs for a path in this box. */
OMBRO_FN float slack_for(const Grid *grid, Box path)
{
    return max_f(grid->margin_m, MARGIN_SHARE * largest_coordinate(path)) / 4;
}

/* ---- Short paths ---- */

enum { MOST_MEMBERS_AT_A_GLANCE = 16 };

/* Whether the path stays in one cell with few members. If so, `found` gets all that it may hit. */
OMBRO_FN bool grid_glance(const Grid *grid, Vec3 from, Vec3 to, Candidates *found)
{
    const Box whole = box_around(from, to), bounds = grid->bounds_m;
    found->first = found->bits = 0;
    if (grid->triangle_count == 0 || !boxes_touch(whole, bounds))
        return true;
    const Box path = {v3_max(whole.min, bounds.min), v3_min(whole.max, bounds.max)};
    const GridPlace place = grid_locate(grid, path.min);
    if (!box_contains(box_grown(place.box_m, grid->margin_m / 2), path.max) ||
        place.cell.count > MOST_MEMBERS_AT_A_GLANCE)
        return false;
    Candidates near = members_near(
        grid, place.cell,
        tenths_under(box_grown(path, grid->margin_m / 2), place.box_m.min, place.cells_per_m));
    found->first = near.first;
    while (near.bits) {
        const uint32_t bit = near.bits & (0 - near.bits);
        if (may_cross(grid->planes[take_candidate(grid, &near)], from, to, slack_for(grid, whole)))
            found->bits |= bit;
    }
    return true;
}

/* What grid_sweep would find, given what grid_glance has, or the triangle that it has found. */
OMBRO_FN Hit hit_among(const Grid *grid, uint32_t triangle, Candidates candidates, Vec3 from,
                       Vec3 to)
{
    const Span whole = {0, 1};
    Hit best = {1, NO_TRIANGLE};
    for (; triangle != NO_TRIANGLE || candidates.bits; triangle = NO_TRIANGLE) {
        if (triangle == NO_TRIANGLE)
            triangle = take_candidate(grid, &candidates);
        best = nearer_hit(grid, best, triangle, from, to, whole);
    }
    return best;
}

/* ---- Any path ---- */

/* A segment's way through the cells, which stops at each triangle that it may meet. The threads of
 * a warp thus each find one, and then test them together. */
typedef struct Walk {
    Segment segment;
    Span inside;
    float slack_m;
    float share; /* at which it leaves the present cell */
    bool has_more_cells;
    GridCell unseen; /* of the cell's members */
    uint32_t tenths;
    Candidates near;
} Walk;

OMBRO_FN Walk walk_between(const Grid *grid, Vec3 from, Vec3 to)
{
    const Segment segment = segment_between(from, to);
    const Span inside = clip_to_box(&segment, grid->bounds_m);
    const Walk walk = {segment,
                       inside,
                       slack_for(grid, box_around(from, to)),
                       inside.enter,
                       grid->triangle_count > 0 && inside.enter <= inside.leave,
                       {0, 0},
                       0,
                       {0, 0}};
    return walk;
}

OMBRO_FN void enter_cell(const Grid *grid, Walk *walk)
{
    const Segment *segment = &walk->segment;
    const Vec3 point = v3_add_scaled(segment->from, segment->path, walk->share);
    const GridPlace place = grid_locate(grid, point);
    /* Leaving by half the margin keeps a path that runs along a cell's face from stalling. */
    walk->share = max_f(clip_to_box(segment, box_grown(place.box_m, grid->margin_m / 2)).leave,
                        walk->share + 0x1p-23f);
    walk->has_more_cells = walk->share < walk->inside.leave;
    walk->unseen = place.cell;
    const Box near = box_around(point, v3_add_scaled(segment->from, segment->path, walk->share));
    if (place.cell.count > 0)
        walk->tenths =
            tenths_under(box_grown(near, grid->margin_m / 2), place.box_m.min, place.cells_per_m);
}

/* NO_TRIANGLE once the walk has passed `last_share`. */
OMBRO_FN uint32_t next_candidate(const Grid *grid, Walk *walk, float last_share)
{
    while (true) {
        while (walk->near.bits) {
            const uint32_t triangle = take_candidate(grid, &walk->near);
            if (may_cross(grid->planes[triangle], walk->segment.from, walk->segment.to,
                          walk->slack_m))
                return triangle;
        }
        if (walk->unseen.count == 0) {
            if (!walk->has_more_cells || last_share < walk->share)
                return NO_TRIANGLE;
            enter_cell(grid, walk);
        }
        const GridCell run = {walk->unseen.first, min_u(walk->unseen.count, 32)};
        walk->near = members_near(grid, run, walk->tenths);
        walk->unseen.first += run.count;
        walk->unseen.count -= run.count;
    }
}

/* The first triangle on a segment, within the grid's bounds. */
OMBRO_FN Hit grid_sweep(const Grid *grid, Vec3 from, Vec3 to)
{
    Hit best = {1, NO_TRIANGLE};
    Walk walk = walk_between(grid, from, to);
    for (uint32_t triangle; (triangle = next_candidate(grid, &walk, best.share)) != NO_TRIANGLE;)
        best = nearer_hit(grid, best, triangle, from, to, walk.inside);
    return best;
}
