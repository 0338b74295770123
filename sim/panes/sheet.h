/* Declared panes: rectangles, flat or bent. A sheet that is bent both ways is part of a torus,
 * whose circles cross at right angles and serve as the chart. */
#pragma once

#include "sim/panes/panes.h"
#include "sim/shapes/rectangle.h"

/* The largest share by which the chart misstates a length. It is 0 unless both axes bend. */
double sheet_strain(const double size_m[2], const double bend_deg[2]);

/* Fills in the geometry. The rectangle touches the sheet's middle, and gives its size along the
 * glass. The pane must be freed after a failure too. */
ombro_status sheet_build(const Rectangle *rectangle, const double bend_deg[2], Pane *pane,
                         ombro_error *error);
