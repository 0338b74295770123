/* Resolved drops: water as SPH particles, or motes, that all have one volume.
 *
 * Positions are 32-bit integers that wrap, so that differences are exact wherever a drop goes. All
 * else is measured in spacings and substeps. */
#pragma once

#include "kernels/stages/neighbours.h"

enum { SPACING_UNITS = 1 << 16, REACH_SPACINGS = 4, MOTE_NUMBER_BITS = 24 };

/* An id is the drop in which it began, above its number in that drop. */
typedef struct __attribute__((aligned(16))) Mote {
    uint32_t x, y, z, id;
    Vec3 velocity;
    float squeeze; /* its density over that at rest, less one */
} Mote;

typedef struct Resolved {
    Mote *motes;
    uint32_t *count;
    uint32_t volume_pl;
    float spacing_m, substep_s;
} Resolved;
