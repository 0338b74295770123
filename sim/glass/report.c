/* The glass's part of the audit and of the report. */
#include "kernels/stages/glass_query.h"
#include "sim/world/totals.h"

void glass_run_audit(ombro_world *world)
{
    world_run(world, STAGE_CLEAR_PANE_AUDITS);
    world_run(world, STAGE_AUDIT_GLASS);
    if (world->sim.glass.bead_count > 0)
        world_run(world, STAGE_AUDIT_BEADS);
}

void glass_read_audit(ombro_world *world)
{
    const Glass *glass = &world->sim.glass;
    HostGlass *host = &world->glass;
    world_copy(world, &host->state, glass->state, sizeof host->state);
    world_copy(world, &host->caps, &glass->cap_grid.starts.head->total, sizeof host->caps);
    world_copy(world, &host->specks, &glass->speck_grid.starts.head->total, sizeof host->specks);
    world_copy(world, host->pane_audits, glass->pane_audits,
               pane_count(&world->sim) * sizeof(PaneAudit));
    world_copy(world, host->beads, glass->beads, glass->bead_count * sizeof(Bead));
    host->wet_beads = 0;
    for (uint32_t i = 0; i < glass->bead_count; i++)
        host->wet_beads += host->beads[i].volume_pl > 0;
}

static double water_on_wipers_m3(const ombro_world *world)
{
    uint64_t water_pl = 0;
    for (uint32_t i = 0; i < world->sim.glass.bead_count; i++)
        water_pl += world->glass.beads[i].volume_pl;
    return cubic_metres(water_pl);
}

static json_t *report_events(const ombro_world *world)
{
    json_t *events = json_object();
    const char *name = GLASS_EVENT_NAMES;
    for (uint32_t kind = 0; kind < GLASS_EVENT_KINDS; kind++) {
        const size_t length = strcspn(name, " ");
        json_object_setn_new(events, name, length,
                             json_integer(count_of(world, GLASS_EVENTS + kind)));
        name += length + (name[length] == ' ');
    }
    return events;
}

json_t *report_glass(const ombro_world *world)
{
    const Glass *glass = &world->sim.glass;
    const HostGlass *host = &world->glass;
    return json_pack(
        "{sI sI sI sf sf sf sf sf sf sI sf sI sI sI so}", "drops", (json_int_t)drops_on_glass(host),
        "awake_drops", (json_int_t)host->state.flow_count, "particles", (json_int_t)host->specks,
        "water_m3", cubic_metres(found(world, AUDIT_GLASS_WATER)), "on_wipers_m3",
        water_on_wipers_m3(world), "landed_m3", cubic_metres(total_of(world, WATER_TO_GLASS)),
        "dripped_m3", cubic_metres(total_of(world, WATER_DRIPPED)), "dt_s",
        world->sim.step_s / (glass->ticks_per_step * glass->substeps_per_tick), "support_m",
        (double)glass->support_m, "particle_steps", count_of(world, SPECK_STEPS), "mean_neighbors",
        (double)count_of(world, SPECK_NEIGHBOURS) /
            fmax(1, (double)count_of(world, SPECKS_SURVEYED)),
        "landings_refused", count_of(world, ARRIVALS_REFUSED), "wakes_refused",
        count_of(world, FLOWS_DENIED), "particles_braked", count_of(world, SPECKS_BRAKED), "events",
        report_events(world));
}

json_t *report_panes(const ombro_world *world)
{
    const Panes *panes = &world->scenery.panes;
    json_t *report = json_object();
    for (uint32_t i = 0; i < panes->wet_count; i++) {
        const Pane *pane = &panes->items[i];
        const PaneAudit audit = world->glass.pane_audits[i];
        json_object_set_new(
            report, pane->name,
            json_pack("{sI sf s[ff] sf sI}", "index", (json_int_t)i, "area_m2", pane->area_m2,
                      "chart_m", (double)pane->size_m[0], (double)pane->size_m[1], "water_m3",
                      cubic_metres(audit.water_pl), "drops", (json_int_t)audit.drops));
    }
    return report;
}
