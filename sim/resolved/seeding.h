/* Fills a drop's shape with motes. */
#pragma once

#include "kernels/stages/resolved/state.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"

/* In spacings and substeps, from the origin. */
typedef struct Seed {
    Vec3d center, velocity;
    double stretch;
    uint32_t drop, count;
    double radius; /* along x and z, once it is seeded */
} Seed;

/* Takes the `count` points of a lattice that are nearest to the centre, of those above the surface.
 * The normal is zero if there is none. */
ombro_status seed_drop(Seed *seed, Vec3d normal, Mote *motes, ombro_error *error);
