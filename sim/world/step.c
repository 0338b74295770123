/* The order of a step's stages. None of them allocates, or waits for the back end. */
#include "sim/world/world.h"

static void ready_rain(Backend *backend, const Sim *sim)
{
    Sim coming = *sim;
    coming.state = sim->ahead;
    backend->call->run_aside(backend, sim, STAGE_FORESEE_WIND, WEATHER_LANE);
    backend->call->run_aside(backend, &coming, STAGE_COUNT_ENTERING, WEATHER_LANE);
    backend->call->run_aside(backend, &coming, STAGE_READY_RAIN, WEATHER_LANE);
}

static void emit_rain(Backend *backend, const Sim *sim)
{
    RUN(STAGE_UPDATE_WIND, STAGE_PLACE_RAIN, STAGE_COMMIT_RAIN);
    ready_rain(backend, sim);
}

static void stream_drops(Backend *backend, const Sim *sim)
{
    if (sim->wind.is_disturbed)
        RUN(STAGE_SEAT_NEWBORNS, STAGE_ADVANCE_PLAINLY, STAGE_FIND_HOLES);
    else
        RUN(STAGE_ADVANCE);
}

static void advance_drops(Backend *backend, const Sim *sim)
{
    if (sim->has_splash)
        backend->call->run_aside(backend, sim, STAGE_CLEAR_MARKS, BOOKS_LANE);
    Sim stamped = *sim;
    if (sim->moving) {
        RUN(STAGE_CLEAR_STAMPS, STAGE_STAMP_TROOPS);
        stamped.clearance.entries = sim->stamped;
        stamped.clearance.top_m = INFINITY;
    }
    stream_drops(backend, &stamped);
}

static void resolve_impacts(Backend *backend, const Sim *sim)
{
    const bool is_wet = has_glass(sim) || has_cells(sim) || sim->hearing;
    backend->call->join(backend, BOOKS_LANE);
    if (sim->moving)
        RUN(STAGE_LIST_IF_NEAR, STAGE_WALK_BODIES, STAGE_MEET_BODIES, STAGE_RETURN_LISTS);
    RUN(STAGE_SIFT_SUSPECTS);
    Sim walked = *sim;
    walked.charges = sim->walked_charges;
    backend->call->run_aside(backend, sim, STAGE_WALK_HARD_CASES, WALKS_LANE);
    backend->call->run_aside(backend, &walked, is_wet ? STAGE_TRY_WET : STAGE_TRY_DRY, WALKS_LANE);
    backend->call->run_aside(backend, sim, is_wet ? STAGE_SWEEP_WET : STAGE_SWEEP_DRY, WALKS_LANE);
    RUN(is_wet ? STAGE_TRY_WET : STAGE_TRY_DRY);
    backend->call->join(backend, WALKS_LANE);
}

static void keep_books(Backend *backend, const Sim *sim)
{
    if (sim->has_splash) {
        backend->call->run_aside(backend, sim, STAGE_INDEX_MARKS, BOOKS_LANE);
        backend->call->run_aside(backend, sim, STAGE_ORDER_THROWERS, BOOKS_LANE);
        backend->call->run_aside(backend, sim, STAGE_PREPARE_THROWERS, WALKS_LANE);
    }
    RUN(STAGE_FOLD_COUNTERS, STAGE_CHOOSE_THINNING, STAGE_INDEX_HOLES);
    backend->call->join(backend, BOOKS_LANE);
}

static void throw_droplets(Backend *backend, const Sim *sim)
{
    if (sim->has_splash) {
        RUN(STAGE_COUNT_PARCELS);
        backend->call->join(backend, WALKS_LANE);
        RUN(STAGE_SPAWN);
    }
    hear_step(backend, sim);
    RUN(STAGE_FINISH_STEP);
}

static void hand_over_rain(Backend *backend, const Sim *sim)
{
    if (sim->detail.zone_count > 0)
        RUN(STAGE_COUNT_CROSSED, STAGE_PLACE_CROSSED, STAGE_COMMIT_CROSSED);
}

/* Rain is handed over at the detail boxes here, since both wait for the holes' index. */
static void bear_drops(Backend *backend, const Sim *sim)
{
    throw_droplets(backend, sim);
    hand_over_rain(backend, sim);
}

static const struct {
    const char *name;
    void (*run)(Backend *, const Sim *);
} phases[] = {{"emit", emit_rain},        {"coalesce", collide_in_air},
              {"advance", advance_drops}, {"collide", resolve_impacts},
              {"books", keep_books},      {"splash", bear_drops},
              {"glass", flow_on_glass},   {"ground", flow_on_ground},
              {"ripples", age_ripples},   {"resolved", flow_in_drops}};

_Static_assert(COUNT_OF(phases) < BACKEND_CLOCKS, "each phase needs a clock");

static void run_phase(Backend *backend, const Sim *sim, size_t index)
{
    backend->call->name_range(phases[index].name);
    phases[index].run(backend, sim);
    backend->call->name_range(NULL);
}

static void run_phases(Backend *backend, const Sim *sim, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        run_phase(backend, sim, i);
    join_lanes(backend);
}

static void whole_step(Backend *backend, const Sim *sim)
{
    run_phases(backend, sim, 0, COUNT_OF(phases));
}

/* ---- Among ranks, a step comes in parts, between which they meet ---- */

enum { BOOKS_PHASE = 4, GLASS_PHASE = 6, RIPPLES_PHASE = 8 };

static void fly_own_drops(Backend *backend, const Sim *sim)
{
    RUN(STAGE_FOLD_COUNTERS);
    run_phases(backend, sim, 0, BOOKS_PHASE);
    seal_counts(backend, sim);
}

static void throw_own_splash(Backend *backend, const Sim *sim)
{
    keep_books(backend, sim);
    throw_droplets(backend, sim);
    join_lanes(backend);
    seal_landings(backend, sim);
}

static void flow_in_common(Backend *backend, const Sim *sim)
{
    hand_over_rain(backend, sim);
    run_phases(backend, sim, GLASS_PHASE, RIPPLES_PHASE);
    survey_ripples(backend, sim);
}

static ombro_status step_among_ranks(ombro_world *world, ombro_error *error)
{
    Backend *backend = world->backend;
    const Sim own = own_sim(&world->sim);
    backend->call->replay(backend, fly_own_drops, &own, world->sim_changed);
    TRY(ranks_share(world, TO_THIN_SPLASH, error));
    backend->call->replay(backend, throw_own_splash, &own, false);
    TRY(ranks_share(world, TO_WET_SURFACES, error));
    backend->call->replay(backend, flow_in_common, &world->sim, false);
    return bear_ripples_among_ranks(world, error);
}

/* ---- Taking a step ---- */

static ombro_status begin_step(ombro_world *world, ombro_error *error)
{
    TRY(world_refuse_shown(world, "be stepped", error));
    TRY(world_status(world, error));
    TRY(ombro_world_finish_edits(world, error));
    world_note_idle_edits(world);
    if (!world->is_rain_ready) {
        world_copy(world, &world->sim.ahead->step, &world->sim.state->step, sizeof(uint64_t));
        ready_rain(world->backend, &world->sim);
        join_lanes(world->backend);
        world->is_rain_ready = true;
    }
    moving_begin_step(world);
    return OMBRO_OK;
}

static ombro_status count_step(ombro_world *world, ombro_error *error)
{
    world->steps += 1;
    world_note_births(world);
    TRY(world_status(world, error));
    TRY(sound_follow_step(world, error));
    TRY(world_follow_record(world, error));
    return script_arrive(world, error);
}

static ombro_status take_step(ombro_world *world, ombro_error *error)
{
    ombro_status status = OMBRO_OK;
    world->backend->call->name_range("step");
    if (is_shared(&world->sim))
        status = step_among_ranks(world, error);
    else
        world->backend->call->replay(world->backend, whole_step, &world->sim, world->sim_changed);
    world->backend->call->name_range(NULL);
    world->sim_changed = false;
    return status ? status : count_step(world, error);
}

ombro_status ombro_world_step(ombro_world *world, ombro_error *error)
{
    REQUIRE(world, error);
    TRY(begin_step(world, error));
    return take_step(world, error);
}

ombro_status ombro_world_wait(ombro_world *world, ombro_error *error)
{
    REQUIRE(world, error);
    world->backend->call->wait(world->backend);
    return world_status(world, error);
}

uint64_t ombro_world_steps(const ombro_world *world)
{
    return world ? world->steps : 0;
}

double ombro_world_time_s(const ombro_world *world)
{
    return world ? (double)world->steps * world->sim.step_s : 0;
}

const char *ombro_stage_name(size_t index)
{
    return index < COUNT_OF(phases) ? phases[index].name : NULL;
}

ombro_status ombro_world_step_timed(ombro_world *world, double *step_s, double *stage_s,
                                    size_t stage_count, ombro_error *error)
{
    REQUIRE(world && step_s && (stage_s || stage_count == 0), error);
    if (stage_count > 0)
        TRY(world_refuse_shared(world, "be timed stage by stage", "they meet between stages",
                                error));
    TRY(begin_step(world, error));
    Backend *backend = world->backend;
    const int last = (int)COUNT_OF(phases);
    for (int i = 0; i < (stage_count ? last : 1); i++) {
        backend->call->stamp(backend, i);
        if (stage_count)
            run_phase(backend, &world->sim, (size_t)i);
        join_lanes(backend);
    }
    TRY(stage_count ? count_step(world, error) : take_step(world, error));
    backend->call->stamp(backend, last);
    *step_s = backend->call->elapsed_s(backend, 0, last);
    for (size_t i = 0; i < stage_count; i++)
        stage_s[i] =
            i < COUNT_OF(phases) ? backend->call->elapsed_s(backend, (int)i, (int)i + 1) : 0;
    return world_status(world, error);
}
