/* Vectors as the public API has them: arrays of three doubles. vector.h has those that are values.
 */
#pragma once

#include <math.h>
#include <stdbool.h>

static inline double dot3(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* It neither overflows nor underflows on the way. */
static inline double length3(const double vector[3])
{
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

static inline double distance3(const double a[3], const double b[3])
{
    return length3((const double[]){a[0] - b[0], a[1] - b[1], a[2] - b[2]});
}

static inline bool is_nonzero3(const double vector[3])
{
    return vector[0] != 0 || vector[1] != 0 || vector[2] != 0;
}
