/* Fills a drop's shape with motes. */
#pragma once

#include "kernels/stages/resolved/state.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"

/* From along the world's axes. */
static inline Vec3d in_frame(const Resolved *resolved, Vec3d vector)
{
    return (Vec3d){d3_dot(vector, d3_from_v3(resolved->axes[0])),
                   d3_dot(vector, d3_from_v3(resolved->axes[1])),
                   d3_dot(vector, d3_from_v3(resolved->axes[2]))};
}

static inline uint32_t mote_units(double spacings)
{
    return (uint32_t)llround(spacings * SPACING_UNITS);
}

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
