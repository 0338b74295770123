/* Whether a segment meets a triangle: a cheap test that can rule it out, and the exact one.
 *
 * A drop's path is a chain of segments between float points. Each is tested in double precision,
 * touching counts as hitting, and a segment starts on the very point where the last one ended. So
 * there is no gap along the path or between triangles. */
#pragma once

#include "kernels/physics/math.h"

typedef struct __attribute__((aligned(8))) Triangle {
    Vec3 a, b, c;
    uint16_t object, material; /* panes count as objects after the scene's own */
} Triangle;

/* All zeros, which rules nothing out, for a triangle too thin to have a sure normal. */
typedef struct __attribute__((aligned(16))) TrianglePlane {
    Vec3 normal;
    float offset_m;
} TrianglePlane;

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

/* For coordinates up to `reach_m`. */
OMBRO_FN TrianglePlane plane_of(const Triangle *triangle, float reach_m)
{
    const Wide3 ab = wide_offset(triangle->a, triangle->b),
                ac = wide_offset(triangle->a, triangle->c), normal = wide_cross(ab, ac),
                corner = wide_offset(v3(0, 0, 0), triangle->a);
    const double length = sqrt(wide_dot(normal, normal));
    TrianglePlane plane = {{0, 0, 0}, 0};
    if (length * reach_m >
        1e-7 * wide_size(ab) * wide_size(ac) * (wide_size(corner) + 3 * reach_m)) {
        plane.normal =
            v3((float)(normal.x / length), (float)(normal.y / length), (float)(normal.z / length));
        plane.offset_m = (float)(wide_dot(normal, corner) / length);
    }
    return plane;
}

/* False only where meet_triangle finds a miss, if `slack_m` is 2^-20 of the largest coordinate:
 * rounding here is at most 9 x 2^-24 of that, and the doubt of signed_volume 4 x 2^-24. */
OMBRO_FN bool may_cross(TrianglePlane plane, Vec3 from, Vec3 to, float slack_m)
{
    const float before_m = v3_dot(plane.normal, from) - plane.offset_m,
                after_m = v3_dot(plane.normal, to) - plane.offset_m;
    return (before_m <= slack_m || after_m <= slack_m) &&
           (before_m >= -slack_m || after_m >= -slack_m);
}
