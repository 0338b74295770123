/* A pane laid flat. Its chart runs from (0, 0) to its size, in metres along the glass, and a
 * lattice over the chart says where each point lies in space. */
#pragma once

#include "kernels/physics/math.h"

/* Nodes are evenly spaced, with the first and last of each row and column on the chart's border.
 * Those beyond the outline continue the surface. A flat rectangle needs only 2 x 2. */
typedef struct __attribute__((aligned(8))) ChartNode {
    Vec3 position_m;
    float inside_m;  /* distance to the outline, negative outside; large if that is the border */
    Vec3 across, up; /* the chart's axes, of length one; across x up is the front's normal */
} ChartNode;
