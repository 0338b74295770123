/* The host's side of water on surfaces. The stages are in kernels/stages/ground. */
#pragma once

#include "kernels/backend.h"
#include "sim/base/error.h"

#include <jansson.h>

typedef struct HostGround {
    double spin_up_wall_s;
} HostGround;

static inline bool has_cells(const Sim *sim)
{
    return sim->ground.cell_count > 0;
}

/* plan.c: the resolution, the ticks and the cells. The grid and the pool must be made. */
ombro_status ground_start(ombro_world *world, ombro_error *error);
void ground_set_air(ombro_world *world);

/* waters.c: marks the columns under drains, and fills the ponds. */
ombro_status ground_place_waters(ombro_world *world, ombro_error *error);

/* flow.c: all that happens on the ground in a step; and one tick of it, without the drips. */
void flow_on_ground(Backend *backend, const Sim *sim);
void tick_on_ground(Backend *backend, const Sim *sim);

/* spin_up.c: rains for sim.spin_up_s. The rain must be planned. */
ombro_status ground_spin_up(ombro_world *world, ombro_error *error);

/* report.c */
json_t *report_ground(const ombro_world *world);
json_t *report_drains(const ombro_world *world);
