/* Fills a drop's shape with motes. */
#pragma once

#include "kernels/stages/resolved/state.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"

/* A spheroid, in the motes' frame and units. */
typedef struct Seed {
    Vec3d center, velocity;
    Vec3d up; /* along which it is stretched */
    double stretch;
    uint32_t drop, count;
    double radius; /* across `up`, once it is seeded */
} Seed;

/* The square of the radius at which the spheroid would reach a point. */
double seed_distance2(const Seed *seed, Vec3d place);

/* Takes the `count` points of a shaken lattice that the spheroid reaches first as it grows, of
 * those above the surface. They are at rest. */
ombro_status seed_drop(Seed *seed, bool has_surface, uint64_t random_seed, Mote *motes,
                       ombro_error *error);
