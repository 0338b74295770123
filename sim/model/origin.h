/* Keeping the precision of surveyed coordinates in floats. */
#pragma once

#include <stddef.h>

typedef struct Point {
    double at[3];
} Point;

/* A whole-numbered point among `points` to subtract from them. It is zero on each axis along which
 * they lie near zero already. A few strays, such as a marker at zero, do not move it. */
Point origin_of(const Point *points, size_t count);

void origin_subtract(const Point *origin, const Point *point, float position[3]);
