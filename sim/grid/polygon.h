/* Convex polygons, clipped by planes. */
#pragma once

#include "sim/model/model.h"

#include <math.h>
#include <string.h>

/* Room for a rectangle clipped by every face of a box. */
enum { POLYGON_CORNERS = 12 };

typedef struct Polygon {
    double corners[POLYGON_CORNERS][3];
    int count;
} Polygon;

/* Keeps the part where `heights`, which are by corner and linear between, are not negative. */
static inline Polygon polygon_keep_above(const Polygon *polygon, const double *heights)
{
    Polygon kept;
    kept.count = 0;
    for (int i = 0; i < polygon->count && kept.count + 2 <= POLYGON_CORNERS; i++) {
        const int next = i + 1 < polygon->count ? i + 1 : 0;
        const double *from = polygon->corners[i], *to = polygon->corners[next], before = heights[i],
                     after = heights[next];
        if (before >= 0)
            memcpy(kept.corners[kept.count++], from, sizeof kept.corners[0]);
        if ((before < 0) == (after < 0))
            continue;
        for (int k = 0; k < 3; k++)
            kept.corners[kept.count][k] = from[k] + (to[k] - from[k]) * (before / (before - after));
        kept.count++;
    }
    return kept;
}

/* Keeps the part where side x (coordinate - limit) is not negative. */
static inline Polygon polygon_clip(const Polygon *polygon, int axis, double limit, double side)
{
    double heights[POLYGON_CORNERS];
    for (int i = 0; i < polygon->count; i++)
        heights[i] = side * (polygon->corners[i][axis] - limit);
    return polygon_keep_above(polygon, heights);
}

/* Keeps the part where normal . point is at least `least`. */
static inline Polygon polygon_clip_by(const Polygon *polygon, const double normal[3], double least)
{
    double heights[POLYGON_CORNERS];
    for (int i = 0; i < polygon->count; i++) {
        const double *corner = polygon->corners[i];
        heights[i] = normal[0] * corner[0] + normal[1] * corner[1] + normal[2] * corner[2] - least;
    }
    return polygon_keep_above(polygon, heights);
}

static inline Bounds polygon_bounds(const Polygon *polygon)
{
    Bounds bounds = bounds_empty();
    for (int i = 0; i < polygon->count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const double value = polygon->corners[i][axis];
            bounds.min[axis] = value < bounds.min[axis] ? value : bounds.min[axis];
            bounds.max[axis] = value > bounds.max[axis] ? value : bounds.max[axis];
        }
    return bounds;
}

static inline double polygon_area(const Polygon *polygon)
{
    const double *first = polygon->corners[0];
    double sum[3] = {0, 0, 0};
    for (int i = 1; i + 1 < polygon->count; i++) {
        const double *a = polygon->corners[i], *b = polygon->corners[i + 1];
        for (int axis = 0; axis < 3; axis++) {
            const int u = (axis + 1) % 3, v = (axis + 2) % 3;
            sum[axis] +=
                (a[u] - first[u]) * (b[v] - first[v]) - (a[v] - first[v]) * (b[u] - first[u]);
        }
    }
    return sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]) / 2;
}
