#include "sim/model/origin.h"

#include "sim/base/order.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 1001 };

/* Floats below this lie at most 15 millionths of a unit apart. */
#define NEAR_ZERO 256

Point origin_of(const Point *points, size_t count)
{
    Point origin = {{0}};
    const size_t taken = count < MAX_SAMPLES ? count : MAX_SAMPLES;
    for (int axis = 0; axis < 3 && taken > 0; axis++) {
        double samples[MAX_SAMPLES];
        for (size_t i = 0; i < taken; i++)
            samples[i] = points[i * count / taken].at[axis];
        qsort(samples, taken, sizeof *samples, order_doubles);
        const double median = samples[taken / 2];
        const double spread = samples[3 * taken / 4] - samples[taken / 4];
        if (fabs(median) > NEAR_ZERO && fabs(median) > 2 * spread)
            origin.at[axis] = round(median);
    }
    return origin;
}

void origin_subtract(const Point *origin, const Point *point, float position[3])
{
    for (int axis = 0; axis < 3; axis++)
        position[axis] = (float)(point->at[axis] - origin->at[axis]);
}
