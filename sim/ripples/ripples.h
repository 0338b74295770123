/* The host's side of ripples. The stages are in kernels/stages/ripples. */
#pragma once

#include "kernels/backend.h"
#include "sim/base/rows.h"

#include <jansson.h>

typedef struct HostRipples {
    uint64_t disturbances; /* hollows that the caller has asked for, which numbers their ids */
} HostRipples;

/* Once, after the ground has spun up and the rain is planned; and after each live edit. */
ombro_status ripples_start(ombro_world *world, ombro_error *error);
ombro_status ripples_follow_edit(ombro_world *world, const char *key, ombro_error *error);

/* The last phase of a step. Ranks each keep the ripples of their own drops, and take it in two
 * halves, of which the second begins by agreeing on how many there is room for. */
void age_ripples(Backend *backend, const Sim *sim);
void survey_ripples(Backend *backend, const Sim *sim);
ombro_status bear_ripples_among_ranks(ombro_world *world, ombro_error *error);

/* The audit's stages run before the counters are folded. They may add to AUDIT_RIPPLES and the
 * seven counters after it, of which the first goes into the state hash. */
void ripples_run_audit(ombro_world *world);
ombro_status ripples_add_up_audit(ombro_world *world, ombro_error *error); /* over the ranks */
json_t *report_ripples(const ombro_world *world);

/* rows.c. The records are the whole state, with HostRipples and the counters. They come sorted, so
 * that equal worlds give equal arrays; `records` is for free(). */
ombro_status ripples_save(ombro_world *world, Ripple **records, uint32_t *count,
                          ombro_error *error);

/* Replaces the records. It refuses any that this world cannot have made. */
ombro_status ripples_restore(ombro_world *world, const Ripple *records, size_t count,
                             ombro_error *error);

extern const TableLayout ripple_row_table;

/* "ripples.position" and the like, as ombro_world_read gives them. */
ombro_status ripples_read_column(ombro_world *world, const char *column, void *values,
                                 size_t capacity_bytes, size_t *count, ombro_error *error);

/* All zeros if there are no ripples. */
RippleState ripples_state(ombro_world *world);
