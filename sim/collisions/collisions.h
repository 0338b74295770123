/* Collisions between drops in the air: their memory, the order of their stages, and their report.
 * kernels/stages/collisions has the method. */
#pragma once

#include "kernels/backend.h"
#include "sim/scene/scene.h"

#include <jansson.h>

/* What a slot of the pool costs besides, at most; 0 if the scene has no collisions. */
double collision_bytes_per_slot(const Item *own);

/* Refuses a plan for the rain whose particles are too heavy to collide. */
ombro_status collisions_admit(const ombro_world *world, const Sim *planned, ombro_error *error);

/* After a new plan for the rain. */
void collisions_note_reach(ombro_world *world);

ombro_status collisions_start(ombro_world *world, ombro_error *error);

/* After a change to the world's own `collisions`. */
void collisions_send(ombro_world *world);

/* The second begins with the first, which changes no drop. */
void list_touches(Backend *backend, const Sim *sim);
void collide_in_air(Backend *backend, const Sim *sim);

/* NULL if the world has none. */
json_t *report_collisions(const ombro_world *world);
