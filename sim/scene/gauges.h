/* Where a scene's gauges lie. */
#pragma once

#include "sim/collision/polygon.h"
#include "sim/scene/scene.h"

typedef struct Rectangle {
    double center[3], normal[3], across[3], up[3], half_size[2];
    Polygon outline;
} Rectangle;

Rectangle gauge_rectangle(const Item *gauge);

/* Of the part inside the domain, which is all that counts water. */
double gauge_area_m2(const Item *gauge, const Bounds *domain);

/* Refuses a gauge outside the domain, and warns of one that is partly so. */
ombro_status gauge_check(const Item *gauge, const Bounds *domain, Notes *notes, ombro_error *error);
