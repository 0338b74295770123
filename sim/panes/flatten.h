/* Lays a connected patch flat with as little stretch as it can. */
#pragma once

#include "sim/panes/surface.h"

/* `chart` takes a place for each point. Its second axis points uphill on the plane whose normal is
 * `facing`, from which no facet may turn much over 100 degrees. `strained_share` is the share of
 * the area on which some length is off by more than `strain`. */
ombro_status flatten(const Surface *patch, Vec3d facing, double strain, Vec2d *chart,
                     double *strained_share, ombro_error *error);
