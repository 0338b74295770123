/* Swept collision of a point with triangles, through a uniform grid whose crowded cells hold
 * uniform grids of their own.
 *
 * A drop's path is a chain of segments between float points. Each is tested in double precision,
 * touching counts as hitting, and a segment starts on the very point where the last one ended. So
 * there is no gap along the path or between triangles. The grid only picks the triangles to test:
 * a cell lists all that come within `margin_m` of it, which is more than any rounding here. */
#pragma once

#include "kernels/physics/math.h"

#define NO_TRIANGLE 0xffffffffu
#define NESTED_GRID 0xffffffffu

typedef struct __attribute__((aligned(8))) Triangle {
    Vec3 a, b, c;
    uint16_t object, material; /* panes count as objects after the scene's own */
} Triangle;

/* A run of `members`; or, if count is NESTED_GRID, `first` is a node. */
typedef struct __attribute__((aligned(8))) GridCell {
    uint32_t first, count;
} GridCell;

/* `tenths` says which tenths of the cell the triangle's box covers: ten bits for each axis. It
 * rules out most triangles without fetching them. */
typedef struct __attribute__((aligned(8))) GridMember {
    uint32_t triangle, tenths;
} GridMember;

typedef struct GridNode {
    Vec3 min_m, cell_m, cells_per_m;
    uint32_t count[3], first_cell;
} GridNode;

typedef struct Grid {
    const Triangle *triangles;
    const GridNode *nodes;
    const GridCell *cells;
    const GridMember *members;
    GridNode root;
    Box bounds_m;
    float margin_m;
    uint32_t triangle_count;
} Grid;

typedef struct Hit {
    float share; /* of the segment that lies before the hit; 1 if there is none */
    uint32_t triangle;
} Hit;

typedef struct Wide3 {
    double x, y, z;
} Wide3;

OMBRO_FN Wide3 wide_offset(Vec3 from, Vec3 to)
{
    const Wide3 offset = {(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
    return offset;
}

OMBRO_FN Wide3 wide_cross(Wide3 a, Wide3 b)
{
    const Wide3 product = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return product;
}

OMBRO_FN double wide_dot(Wide3 a, Wide3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
OMBRO_FN double wide_size(Wide3 a)
{
    return fabs(a.x) + fabs(a.y) + fabs(a.z);
}

/* (a x b) . c, or zero where rounding leaves its sign in doubt. */
OMBRO_FN double signed_volume(Wide3 a, Wide3 b, Wide3 c)
{
    const double volume = wide_dot(wide_cross(a, b), c);
    return fabs(volume) > 2e-15 * wide_size(a) * wide_size(b) * wide_size(c) ? volume : 0;
}

/* The share of the segment before it meets the triangle, from either side; negative for a miss. */
OMBRO_FN float meet_triangle(const Triangle *triangle, Vec3 from, Vec3 to)
{
    const Wide3 ab = wide_offset(triangle->a, triangle->b),
                ac = wide_offset(triangle->a, triangle->c);
    const Wide3 a = wide_offset(from, triangle->a);
    const double before = signed_volume(ab, ac, a);
    const double after = signed_volume(ab, ac, wide_offset(to, triangle->a));
    if (!((before > 0 && after <= 0) || (before < 0 && after >= 0)))
        return -1;
    const Wide3 b = wide_offset(from, triangle->b), c = wide_offset(from, triangle->c);
    const Wide3 path = wide_offset(from, to);
    const double u = signed_volume(a, b, path), v = signed_volume(b, c, path),
                 w = signed_volume(c, a, path);
    if ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0))
        return -1;
    return (float)(before / (before - after));
}

OMBRO_FN Box triangle_box(const Triangle *triangle)
{
    const Box box = {v3_min(v3_min(triangle->a, triangle->b), triangle->c),
                     v3_max(v3_max(triangle->a, triangle->b), triangle->c)};
    return box;
}

/* The unit normal on the side where `point` lies. */
OMBRO_FN Vec3 triangle_normal(const Triangle *triangle, Vec3 point)
{
    const Wide3 normal =
        wide_cross(wide_offset(triangle->a, triangle->b), wide_offset(triangle->a, triangle->c));
    const double side = wide_dot(normal, wide_offset(triangle->a, point)) < 0 ? -1 : 1;
    const double scale = side / sqrt(wide_dot(normal, normal));
    return v3((float)(normal.x * scale), (float)(normal.y * scale), (float)(normal.z * scale));
}

OMBRO_HOT_FN uint32_t cell_along(float offset_m, float cells_per_m, uint32_t count)
{
    return (uint32_t)(int32_t)clamp_f(offset_m * cells_per_m, 0, (float)(int32_t)(count - 1));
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

OMBRO_FN uint32_t tenths_along(float low_m, float high_m, float cell_low_m, float cell_high_m)
{
    const float per_m = 10 / (cell_high_m - cell_low_m);
    return (2u << cell_along(high_m - cell_low_m, per_m, 10)) -
           (1u << cell_along(low_m - cell_low_m, per_m, 10));
}

/* Boxes that touch have a tenth in common on every axis, inside the cell or not. */
OMBRO_FN uint32_t tenths_under(Box box, Box cell)
{
    return tenths_along(box.min.x, box.max.x, cell.min.x, cell.max.x) |
           tenths_along(box.min.y, box.max.y, cell.min.y, cell.max.y) << 10 |
           tenths_along(box.min.z, box.max.z, cell.min.z, cell.max.z) << 20;
}

OMBRO_FN bool tenths_meet(uint32_t a, uint32_t b)
{
    return (a & b & 0x3ffu) && (a & b & 0x3ffu << 10) && (a & b & 0x3ffu << 20);
}

/* The innermost cell that holds `point`. */
OMBRO_FN GridCell grid_locate(const Grid *grid, Vec3 point, Box *box)
{
    for (GridNode node = grid->root;;) {
        const Vec3 offset = v3_sub(point, node.min_m);
        const uint32_t x = cell_along(offset.x, node.cells_per_m.x, node.count[0]);
        const uint32_t y = cell_along(offset.y, node.cells_per_m.y, node.count[1]);
        const uint32_t z = cell_along(offset.z, node.cells_per_m.z, node.count[2]);
        const GridCell cell = grid->cells[node_cell_index(&node, x, y, z)];
        if (cell.count != NESTED_GRID) {
            *box = node_cell_box(&node, x, y, z);
            return cell;
        }
        node = grid->nodes[cell.first];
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

/* Tests the triangles of a cell that come near a part of the segment. Ties go to the lower one. The
 * inner loop lets the threads of a warp each find a candidate, and then test them together. */
OMBRO_FN Hit hit_in_cell(const Grid *grid, GridCell cell, uint32_t tenths, const Segment *segment,
                         Span inside, Hit best)
{
    for (uint32_t i = cell.first, end = cell.first + cell.count;; i++) {
        while (i < end && !tenths_meet(grid->members[i].tenths, tenths))
            i++;
        if (i == end)
            return best;
        const uint32_t index = grid->members[i].triangle;
        const Hit hit = {meet_triangle(&grid->triangles[index], segment->from, segment->to), index};
        if (hit.share >= inside.enter && hit.share <= inside.leave &&
            (hit.share < best.share || (hit.share == best.share && index < best.triangle)))
            best = hit;
    }
}

/* The first triangle on a segment, within the grid's bounds. */
OMBRO_FN Hit grid_sweep(const Grid *grid, Vec3 from, Vec3 to)
{
    Hit best = {1, NO_TRIANGLE};
    const Segment segment = segment_between(from, to);
    const Span inside = clip_to_box(&segment, grid->bounds_m);
    bool goes_on = grid->triangle_count > 0 && inside.enter <= inside.leave;
    for (float share = inside.enter; goes_on;) {
        Box box;
        const Vec3 point = v3_add_scaled(from, segment.path, share);
        const GridCell cell = grid_locate(grid, point, &box);
        /* Leaving by half the margin keeps a path that runs along a cell's face from stalling. */
        const float leave = max_f(clip_to_box(&segment, box_grown(box, grid->margin_m / 2)).leave,
                                  share + 0x1p-23f);
        const Box near = box_grown(box_around(point, v3_add_scaled(from, segment.path, leave)),
                                   grid->margin_m / 2);
        if (cell.count > 0)
            best = hit_in_cell(grid, cell, tenths_under(near, box), &segment, inside, best);
        goes_on = leave < inside.leave && best.share >= leave;
        share = leave;
    }
    return best;
}
