/* A quad for each cell of the water on surfaces, laid so that the quads look like the surfaces. */
#pragma once

#include "sim/ground/rows.h"
#include "sim/world/world.h"

/* Anticlockwise from the side that the cell is on, and relative to the world's origin. */
typedef struct Quad {
    Vec3 corners_m[4];
} Quad;

/* From all of the world's rows. The quads are for free(). */
ombro_status lay_quads(ombro_world *world, const GroundRow *rows, Quad **quads, ombro_error *error);
