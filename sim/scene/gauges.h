/* Where a scene's gauges lie. */
#pragma once

#include "sim/scene/scene.h"
#include "sim/shapes/rectangle.h"

Rectangle gauge_rectangle(const Item *gauge);

/* Of the part inside the domain, which is all that counts water. */
double gauge_area_m2(const Item *gauge, const Bounds *domain);

/* Refuses a gauge outside the domain, and warns of one that is partly so. */
ombro_status gauge_check(const Item *gauge, const Bounds *domain, Notes *notes, ombro_error *error);
