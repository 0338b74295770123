/* Rectangles placed by their normal, as gauges and panes are. */
#pragma once

#include "sim/grid/polygon.h"

typedef struct Rectangle {
    double center[3], normal[3], across[3], up[3], half_size[2];
    Polygon outline;
} Rectangle;

/* `across` is level, and is x if the whole rectangle is. The normal may have any length but 0. */
Rectangle rectangle_facing(const double center[3], const double facing[3], const double size[2]);
