/* The counters, each under its name, as the low and the high half of 128 bits. */
#include "kernels/stages/query.h"
#include "sim/snapshot/parts.h"
#include "sim/world/totals.h"

#define COUNTER(counter, name, units)                                                   \
    {                                                                                   \
        name, units, AS_U64, (counter) * sizeof(Total), 2 * sizeof(uint64_t), ANY_VALUE \
    }

/* The counters from EXTRA_PARCELS to GAUGES are scratch. */
static const SavedColumn ledger_columns[] = {
    COUNTER(WATER_ENTERED, "water_entered", "pL"),
    COUNTER(WATER_LANDED, "water_landed", "pL"),
    COUNTER(WATER_THROWN, "water_thrown", "pL"),
    COUNTER(WATER_LEFT, "water_left", "pL"),
    COUNTER(WATER_TO_GLASS, "water_to_glass", "pL"),
    COUNTER(WATER_EVAPORATED, "water_evaporated", "pL"),
    COUNTER(WATER_DRIPPED, "water_dripped_from_glass", "pL"),
    COUNTER(WATER_SHED, "water_dripped_from_edges", "pL"),
    COUNTER(WATER_SUNK, "water_sunk", "pL"),
    COUNTER(WATER_RAN_OUT, "water_ran_out", "pL"),
    COUNTER(BORN + RAIN, "rain_born", "1"),
    COUNTER(BORN + DROPLET, "splash_born", "1"),
    COUNTER(BORN + DRIP, "drips_born", "1"),
    COUNTER(DIED + RAIN, "rain_ended", "1"),
    COUNTER(DIED + DROPLET, "splash_ended", "1"),
    COUNTER(DIED + DRIP, "drips_ended", "1"),
    COUNTER(IMPACTS + STICK, "impacts_stick", "1"),
    COUNTER(IMPACTS + REBOUND, "impacts_rebound", "1"),
    COUNTER(IMPACTS + SPREAD, "impacts_spread", "1"),
    COUNTER(IMPACTS + SPLASH, "impacts_splash", "1"),
    COUNTER(IMPACTS_UNPLACED, "impacts_unplaced", "1"),
    COUNTER(RAIN_REFUSED, "rain_refused", "1"),
    COUNTER(SPLASHES_REFUSED, "splashes_refused", "1"),
    COUNTER(WEIGHTED_BIRTHS + RAIN, "rain_thinned", "1"),
    COUNTER(WEIGHTED_BIRTHS + DROPLET, "splash_thinned", "1"),
    COUNTER(SEGMENTS_SWEPT, "paths_swept", "1"),
    COUNTER(GLASS_EVENTS + DRIPPING, "glass_drips", "1"),
    COUNTER(GLASS_EVENTS + PARTING, "glass_splits", "1"),
    COUNTER(GLASS_EVENTS + MERGER, "glass_merges", "1"),
    COUNTER(GLASS_EVENTS + SPILLING, "glass_spills", "1"),
    COUNTER(GLASS_EVENTS + LANDING, "glass_landings", "1"),
    COUNTER(GLASS_EVENTS + DRYING, "glass_dryings", "1"),
    COUNTER(ARRIVALS_REFUSED, "glass_landings_refused", "1"),
    COUNTER(FLOWS_DENIED, "glass_wakes_refused", "1"),
    COUNTER(SPECK_STEPS, "glass_particle_steps", "1"),
    COUNTER(SPECKS_BRAKED, "glass_particles_braked", "1"),
    COUNTER(SPECKS_SURVEYED, "glass_particles_surveyed", "1"),
    COUNTER(SPECK_NEIGHBOURS, "glass_neighbors", "1"),
    COUNTER(MOTES_CROWDED, "resolved_crowded", "1"),
    COUNTER(MOTES_OUT_OF_REACH, "resolved_out_of_reach", "1"),
    COUNTER(COLLISIONS + COALESCED, "collisions_coalesce", "1"),
    COUNTER(COLLISIONS + SEPARATED, "collisions_separate", "1"),
    COUNTER(COLLISIONS + OVERSIZED, "collisions_oversize", "1"),
    COUNTER(COLLISIONS + COLLISIONS_COARSE, "collisions_coarse", "1"),
    COUNTER(COLLISIONS + COLLISION_EVENTS, "collision_events", "1"),
    COUNTER(COLLISIONS + COLLISIONS_REFUSED, "collision_events_refused", "1"),
    COUNTER(COLLISIONS + STRETCHES_SURVEYED, "collision_stretches_surveyed", "1"),
    COUNTER(COLLISIONS + STRETCH_NEIGHBOURS, "collision_neighbors", "1"),
    COUNTER(RIPPLES + RIPPLES_BORN, "ripples_born", "1"),
    COUNTER(RIPPLES + RIPPLES_THINNED, "ripples_thinned", "1"),
    COUNTER(RIPPLES + CROWNS_BORN, "crowns_born", "1"),
    COUNTER(RIPPLES + RIPPLE_IMPACTS_REFUSED, "ripple_impacts_refused", "1"),
};
static const SavedTable ledger_table = SAVED_TABLE("ledger", ledger_columns, Total[EXTRA_PARCELS]);

static const SavedColumn gauge_columns[] = {
    COUNTER(GAUGE_WATER + RAIN, "rain", "pL"),
    COUNTER(GAUGE_WATER + DROPLET, "splash", "pL"),
    COUNTER(GAUGE_DROPS, "drops", "1"),
};
static const SavedTable gauge_table = SAVED_TABLE("gauges", gauge_columns, Total[GAUGE_COUNTERS]);

#define SUM(member, units) SAVED(DropSums, member, #member, units, AS_U64, ANY_VALUE)
static const SavedColumn disdrometer_columns[] = {
    SUM(drops, "1"),      SUM(speed, "2^-20 m/s"),  SUM(dwell, "2^-20 s/m"),
    SUM(particles, "1"),  SUM(volume, "pL"),        SUM(energy, "pL m2/s2"),
    SUM(third, "pL s/m"), SUM(fourth, "pL mm s/m"), SUM(sixth, "pL mm3 s/m")};
static const SavedTable disdrometer_table =
    SAVED_TABLE("disdrometers", disdrometer_columns, DropSums);

static const SavedColumn drain_columns[] = {COUNTER(0, "water", "pL")};
static const SavedTable drain_table = SAVED_TABLE("drains", drain_columns, Total);

uint32_t unsaved_counters(void)
{
    return EXTRA_PARCELS - COUNT_OF(ledger_columns);
}

ombro_status save_ledger(Archive *archive)
{
    const Sim *sim = &archive->world->sim;
    const Total *totals = archive->world->audit.totals;
    TRY(save_array(archive, &ledger_table, 1, totals));
    TRY(save_array(archive, &gauge_table, sim->gauge_count, totals + GAUGES));
    TRY(save_array(archive, &disdrometer_table, sim->disdrometers.count,
                   archive->world->audit.drop_sums));
    return save_array(archive, &drain_table, sim->ground.drain_count,
                      totals + sim->ground.first_drain_counter);
}

ombro_status load_ledger(Archive *archive)
{
    ombro_world *world = archive->world;
    const Sim *sim = &world->sim;
    /* Whatever has been tallied so far must not be added later. */
    world_run(world, STAGE_FOLD_COUNTERS);
    TRY(load_array(archive, &ledger_table, 1, sim->totals));
    TRY(load_array(archive, &gauge_table, sim->gauge_count, sim->totals + GAUGES));
    TRY(load_array(archive, &disdrometer_table, sim->disdrometers.count, sim->disdrometers.sums));
    TRY(load_array(archive, &drain_table, sim->ground.drain_count,
                   sim->totals + sim->ground.first_drain_counter));

    double imbalance_m3;
    world->audit.is_current = false;
    TRY(ombro_world_measure(world, "water_m3.imbalance", &imbalance_m3, archive->error));
    /* A step finds the pool's free room from births and deaths. */
    const Total *totals = world->audit.totals;
    for (Kind kind = 0; kind < AIRBORNE_KINDS; kind++)
        if (totals[BORN + kind].low - totals[DIED + kind].low !=
            found(world, AUDIT_PARTICLES + kind))
            return DAMAGED(archive, "its ledger counts other particles than it holds");
    return imbalance_m3 == 0
               ? OMBRO_OK
               : DAMAGED(archive, "its ledger is %g m3 off the water that it holds", imbalance_m3);
}
