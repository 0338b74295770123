/* The shape of the resolved drops' water, from its particles alone. */
#pragma once

#include "apps/validate/probes/world.h"

typedef struct Shape {
    size_t count;
    double center_m[3];
    double variance_m2[3]; /* along each axis */
    double farthest_m;     /* of any particle from the centre */
    double core_pa;        /* the mean pressure within half of that */
} Shape;

Shape resolved_shape(ombro_world *world);

/* That of the spherical cap on y = 0 whose centre is as high, for its width. */
double cap_angle_deg(Shape shape);
