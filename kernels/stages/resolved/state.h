/* Resolved drops: water as SPH particles, or motes, that all have one volume.
 *
 * Their frame has the surface, if there is one, at y = 0. Positions are 32-bit integers, so that
 * differences are exact wherever a drop goes. All else is measured in spacings and substeps, with
 * the water's density as one. docs/resolved.md has the equations. */
#pragma once

#include "kernels/stages/neighbours.h"

enum {
    SPACING_UNITS = 1 << 16,
    FARTHEST_SPACINGS = 32000, /* from the origin, along an axis */
    MOTE_NUMBER_BITS = 24,
    MOST_LISTED = 256,
    SUBSTEPS_PER_LIST = 5 /* odd, so that the motes end in the array in which they began */
};

/* The kernel's support; and how far the lists look, for what comes within it meanwhile. */
#define MOTE_REACH 3.0f
#define LISTED_REACH 3.25f

/* An id is the drop in which it began, above its number in that drop. */
typedef struct __attribute__((aligned(16))) Mote {
    uint32_t x, y, z, id;
    Vec3 velocity;
    float pressure; /* in the last substep */
} Mote;

/* What a mote's neighbours need to know of its surroundings. With g for `outward`, its stress is
 * pressure - tension (1 - g g / |g|^2) - wall_tension (1 - y y). */
typedef struct Bearing {
    Vec3 outward;   /* minus the gradient of the colour */
    float pressure; /* less the tension */
    float along;    /* the tension over |g|^2 */
    float wall_tension;
    float squeeze; /* the derivative of the energy by g, over g */
    float viscosity;
    float xx, yy, zz, xy, xz, yz; /* the rate of strain; the last three are doubled */
    float fluid_pressure;         /* of its density alone */
    float neighbours;             /* within reach */
} Bearing;

typedef struct __attribute__((aligned(16))) Quarter {
    float a, b, c, d;
} Quarter;

/* The bearings of eight motes, a quarter at a time, so that one load of a team finds its
 * neighbours' in few cache lines. */
typedef struct BearingTile {
    Quarter quarters[4][8];
} BearingTile;

/* A listed neighbour is a mote's place; or with this bit its mirror image in the surface. */
#define IMAGE_BIT 0x80000000u

typedef struct Liquid {
    float sound_speed, viscosity;
    float tension;
    float wall_tension; /* of the wetted surface, less that of the dry one */
    Vec3 gravity;
    float kept_velocity; /* 1, unless the motes are settling */
} Liquid;

typedef struct Resolved {
    Mote *motes, *next_motes;
    BearingTile *bearings;
    uint32_t *lists;  /* MOST_LISTED for each mote */
    uint32_t *listed; /* by mote; it may pass MOST_LISTED */
    uint32_t *count;
    NeighbourGrid grid;
    Liquid liquid;
    bool has_surface;

    uint32_t volume_pl;
    float spacing_m, substep_s;
    Vec3 axes[3]; /* in the world */
    Box domain_m; /* from the origin, along the world's axes */
} Resolved;

/* In spacings, from the origin. */
OMBRO_HOT_FN Vec3 mote_place(const Mote *mote)
{
    return v3_scale(v3((float)(int32_t)mote->x, (float)(int32_t)mote->y, (float)(int32_t)mote->z),
                    1.0f / SPACING_UNITS);
}

OMBRO_FN Vec3 along_world_axes(const Resolved *resolved, Vec3 vector)
{
    const Vec3 *axes = resolved->axes;
    return v3_add_scaled(v3_add_scaled(v3_scale(axes[0], vector.x), axes[1], vector.y), axes[2],
                         vector.z);
}

OMBRO_FN Vec3 mote_offset_m(const Resolved *resolved, const Mote *mote)
{
    return along_world_axes(resolved, v3_scale(mote_place(mote), resolved->spacing_m));
}

OMBRO_FN Vec3 mote_velocity_m_s(const Resolved *resolved, const Mote *mote)
{
    return along_world_axes(resolved,
                            v3_scale(mote->velocity, resolved->spacing_m / resolved->substep_s));
}
