/* The host's side of the bodies. The stages are in kernels/stages/moving. */
#pragma once

#include "kernels/backend.h"
#include "sim/grid/collision.h"

#include <jansson.h>

/* Every link's move at one time. */
typedef struct Posing {
    double time_s; /* NAN before the first */
    Transform *moves;
} Posing;

/* The last ends of steps, then scratch. */
enum {
    POSED_BEFORE,
    POSED_AT_START,
    POSED_AT_END,
    POSED_HALFWAY,
    POSED_LATE,
    POSED_ASIDE,
    POSINGS
};

/* All zeros if nothing moves. */
typedef struct HostMoving {
    Moving moving;  /* as the back end has it */
    Body *bodies;   /* whose pointers are to the back end's memory */
    double area_m2; /* of one side of their triangles */
    Posing posings[POSINGS];
    bool is_solid[MAX_LINKS]; /* scratch */

    /* What is sent for a step, in one block. */
    BodyStep *steps;
    Troop *troops;
    Stance *stances;
} HostMoving;

/* bodies.c: gives each link a grid, from the carried triangles. Their charts are appended to those
 * of `still`, whose count stays, and `chart_count` is that of all. */
ombro_status moving_start(ombro_world *world, HostGrid *still, size_t *chart_count,
                          ombro_error *error);
void moving_free(HostMoving *host);

/* steps.c: tells the back end how the bodies move in the step after which the clock shows
 * `end_step`. Between steps it has the last one. */
void moving_send(ombro_world *world, uint64_t end_step);

/* Likewise for the coming step, at whose end driven objects are where the scene now has them. */
void moving_begin_step(ombro_world *world);

/* After the world's clock or its routes were set anew. A driven object that `jumps` is where the
 * scene has it, and stands still. */
void moving_recall(ombro_world *world, bool jumps);

/* drive.c: refuses a new position or rotation for an object that is not driven. */
ombro_status world_refuse_undriven(const ombro_world *world, const Item *item, Key key,
                                   ombro_error *error);

/* report.c */
ombro_status moving_fetch_caught(ombro_world *world, ombro_error *error); /* for the audit */
json_t *report_moving(const ombro_world *world);
