/* Drops that are resolved in 3D, as the rest of a world sees them. docs/resolved.md has the
 * physics.
 */
#pragma once

#include "kernels/backend.h"
#include "kernels/stages/resolved/state.h"
#include "sim/world/picture_source.h"

#include <jansson.h>

typedef struct HostResolved {
    Resolved resolved; /* the host's copy of what the `Sim` points to */
    ResolvedPicture picture;
    const char *surface; /* the name of its object or pane, or NULL */
    /* A snapshot's count of neighbours, which stands until the next step finds them again. */
    uint64_t resumed_neighbours, resumed_step;
} HostResolved;

/* start.c: needs the geometry, on which the drops land. Unsettled motes are for a snapshot to
 * overwrite. */
ombro_status resolved_start(ombro_world *world, bool is_unsettled, ombro_error *error);

/* Puts these motes, which fit, in place of the world's. False if two share an id, which the sort
 * could not bear. */
bool resolved_replace(ombro_world *world, Mote *motes, uint32_t count);

/* flow.c: a phase of the step. */
void flow_in_drops(Backend *backend, const Sim *sim);

/* report.c. The last four need an audit, and the report is NULL without resolved drops. */
void resolved_run_audit(ombro_world *world);
uint64_t hash_with_resolved(const ombro_world *world, uint64_t hash);
uint64_t resolved_water_pl(const ombro_world *world);
uint64_t resolved_neighbours(const ombro_world *world); /* of all motes, in the last substep */
json_t *report_resolved(ombro_world *world);
