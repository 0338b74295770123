/* The cells of the water on surfaces, as the host's table. */
#pragma once

#include "kernels/physics/math.h"
#include "sim/base/error.h"

typedef struct GroundRow {
    Vec3 position_m, normal; /* of the bed under a column's middle, or of a patch */
    Vec3 velocity_m_s;
    float area_m2;     /* seen from above for a column; the volumes are these depths times it */
    float depth_m;     /* of free water: vertical in a column, square to the surface on a patch */
    float wetness;     /* the share of the surface that water covers */
    float soaked_m;    /* in the pores */
    float deposited_m; /* all that has landed here and not splashed off, spin-up included */
    int32_t material;
    uint8_t is_column;
} GroundRow;

/* Rows first to before first + count, of sim.ground.cell_count. */
ombro_status ground_read_rows(ombro_world *world, uint32_t first, uint32_t count, GroundRow *rows,
                              ombro_error *error);

/* "ground.depth" and the like, as ombro_world_read gives them. */
ombro_status ground_read_column(ombro_world *world, const char *column, void *values,
                                size_t capacity_bytes, size_t *count, ombro_error *error);
