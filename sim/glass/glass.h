/* The host's side of water on glass. The stages are in kernels/stages, from glass.h on. */
#pragma once

#include "kernels/backend.h"
#include "sim/grid/collision.h"
#include "sim/world/picture_source.h"

#include <jansson.h>

/* How far from its chart a drop in a file may lie: half of the gap between faces. */
#define MAX_OVERHANG_M (2.5f * MAX_CAP_RADIUS_M)

/* The host's copies of what does not change, in the order of the back end's. */
typedef struct HostGlass {
    Face *faces;
    ChartNode *chart_nodes;
    MistMap *mist_maps;
    PaneAudit *pane_audits;
    Wiper *wipers;
    GlassState state; /* at the last audit, like the panes' and what follows */
    Bead *beads;
    uint32_t caps, specks, wet_beads;
    uint64_t added_drops;
} HostGlass;

static inline uint32_t drops_on_glass(const HostGlass *host)
{
    return host->caps + host->wet_beads + host->state.flow_count;
}

static inline bool has_glass(const Sim *sim)
{
    return sim->glass.face_count > 0;
}

/* atlas.c: gives the back end the faces of the panes that hold water. */
ombro_status glass_lay_faces(ombro_world *world, const HostGrid *grid, ombro_error *error);
void glass_free(HostGlass *glass);

/* As much of its front as patch_at needs for the pane's own nodes. */
Face lattice_of_pane(const Pane *pane);

/* beads.c. Timing the wipers makes them follow the scene's live keys. */
ombro_status glass_start_wipers(ombro_world *world, ombro_error *error);
ombro_status glass_time_wipers(ombro_world *world, ombro_error *error);
void glass_empty_beads(ombro_world *world);

/* frames.c: marks in the tracks where other things stand on the glass. */
ombro_status glass_mark_frames(ombro_world *world, const HostGrid *grid, ombro_error *error);

/* plan.c: the resolution, the steps and the memory. The faces must be laid. */
ombro_status glass_start(ombro_world *world, ombro_error *error);
void glass_set_air(ombro_world *world);
double wet_area_m2(const Panes *panes);

/* flow.c: all that happens on glass in a step; and taking in the caller's drops between steps. */
void flow_on_glass(Backend *backend, const Sim *sim);
void take_added_drops(Backend *backend, const Sim *sim);

/* Takes the state, and sorts the caps and loose particles that have been copied to the back end. */
void glass_sort_again(ombro_world *world, const GlassState *state);

/* report.c. The audit's stages run before the counters are folded, and are read after. */
void glass_run_audit(ombro_world *world);
void glass_read_audit(ombro_world *world);
json_t *report_glass(const ombro_world *world);
json_t *report_panes(const ombro_world *world);
