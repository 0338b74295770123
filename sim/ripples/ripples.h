/* The host's side of ripples. The stages are in kernels/stages/ripples. */
#pragma once

#include "kernels/backend.h"
#include "sim/base/error.h"

#include <jansson.h>

typedef struct HostRipples {
    uint64_t disturbances;
} HostRipples;

/* Once, after the ground has spun up and the rain is planned; and after each live edit. */
ombro_status ripples_start(ombro_world *world, ombro_error *error);
ombro_status ripples_follow_edit(ombro_world *world, const char *key, ombro_error *error);

/* The last phase of a step. */
void age_ripples(Backend *backend, const Sim *sim);

/* The audit's stages run before the counters are folded. They may add to AUDIT_RIPPLES and the
 * seven counters after it, of which the first goes into the state hash. */
void ripples_run_audit(ombro_world *world);
json_t *report_ripples(const ombro_world *world);
