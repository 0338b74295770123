/* The store of ripples, the order of their stages, and their report. */
#include "kernels/stages/ripples/step.h"
#include "sim/world/totals.h"

/* The store is sized for this many seconds of rain on the whole domain, and for a downpour at
 * least, as the rate may be raised while the world runs. A ripple lives a fifth of that. */
static const double stored_s = 1, least_drops_per_m2_s = 8000;

static const float least_block_m = 0.15f;

/* At 132 bytes each, the records take at most a sixth as much memory as a large pool. */
enum { SLOTS_PER_RECORD = 16, AMPLE_RECORDS = 1000000, FEWEST_RECORDS = 200000 };

static ombro_status resolve_capacity(ombro_world *world, ombro_error *error)
{
    Item *own = &world->scene->own;
    if (item_given(own, RIPPLES_MAX_COUNT))
        return OMBRO_OK;
    const Vec3 size_m = v3_sub(world->sim.domain_m.max, world->sim.domain_m.min);
    const double wanted =
        stored_s * size_m.x * size_m.z * fmax(world->rain.drops_per_m2_s, least_drops_per_m2_s);
    const double most =
        fmax(AMPLE_RECORDS,
             fmin((double)world_slots(&world->sim), MOST_SLOTS_OF_RANK) / SLOTS_PER_RECORD);
    const double capacity = 1000 * ceil(fmin(fmax(wanted, FEWEST_RECORDS), most) / 1000);
    return item_set_numbers(own, RIPPLES_MAX_COUNT, &capacity, error);
}

/* Notes get the room that throwers have, and keep what they had if there is no more. */
static bool fit_notes(ombro_world *world)
{
    Ripples *ripples = &world->sim.ripples;
    const uint32_t mask =
        (1u << bit_length(min_u(world_thrower_capacity(&world->sim), 1u << 28) - 1)) - 1;
    if (ripples->notes && mask == ripples->note_mask)
        return true;
    ImpactNote *notes = memory_allocate(&world->memory, (size_t)mask + 1, sizeof *notes);
    if (memory_ran_out(&world->memory))
        return false;
    RippleState state = ripples_state(world);
    state = (RippleState){.count = state.count, .half = state.half};
    world_copy(world, ripples->state, &state, sizeof state);
    memory_release(&world->memory, ripples->notes);
    ripples->notes = notes;
    ripples->note_mask = mask;
    world->sim_changed = true;
    return true;
}

/* Finds the least energy that leaves anything, in deep water, to within a tenth. */
static void set_least_slope(ombro_world *world)
{
    Ripples *ripples = &world->sim.ripples;
    ripples->least_slope = (float)item_number(&world->scene->own, RIPPLES_MIN_SLOPE);
    ripples->least_impact_j = 1e-10f;
    for (;;) {
        const float energy_j = 1.1f * ripples->least_impact_j, radius_m = hollow_radius(energy_j);
        if (crater_radius(energy_j) >= SMALLEST_CROWN_M ||
            ripple_life(hollow_depth(energy_j, radius_m), radius_m, OPEN_WATER_DEPTH_M,
                        ripples->least_slope) >= SHORTEST_RIPPLE_LIFE_S)
            break;
        ripples->least_impact_j = energy_j;
    }
    world->sim_changed = true;
}

static void allocate_shore_blocks(ombro_world *world)
{
    const Ground *ground = &world->sim.ground;
    Ripples *ripples = &world->sim.ripples;
    while (ldexpf(ground->cell_m, (int)ripples->block_shift) < least_block_m)
        ripples->block_shift++;
    ripples->blocks_x = (ground->count_x >> ripples->block_shift) + 1;
    ripples->shore_stamps =
        memory_allocate(&world->memory, (ground->count_z >> ripples->block_shift) + 1,
                        ripples->blocks_x * sizeof *ripples->shore_stamps);
}

ombro_status ripples_start(ombro_world *world, ombro_error *error)
{
    const Item *own = &world->scene->own;
    Ripples *ripples = &world->sim.ripples;
    TRY(resolve_capacity(world, error));
    if (world->sim.ground.cell_count == 0 || item_number(own, RIPPLES_ENABLED) == 0)
        return OMBRO_OK;
    const uint32_t capacity = (uint32_t)item_number(own, RIPPLES_MAX_COUNT);
    ripples->store = memory_allocate(&world->memory, 2 * (size_t)capacity, sizeof(Ripple));
    ripples->state = memory_allocate(&world->memory, 1, sizeof(RippleState));
    ripples->survivors = allocate_scan(&world->memory, capacity);
    ripples->capacity = capacity;
    allocate_shore_blocks(world);
    set_least_slope(world);
    const bool fits = fit_notes(world);
    TRY(world_status(world, error));
    return fits ? OMBRO_OK
                : REFUSE(error, own, RIPPLES_MAX_COUNT,
                         "is %u, which does not fit in the memory of %s; lower it, or "
                         "sim.max_particles",
                         capacity, world->backend->device_name);
}

ombro_status ripples_follow_edit(ombro_world *world, const char *key, ombro_error *error)
{
    if (world->sim.ripples.capacity == 0)
        return OMBRO_OK;
    if (strncmp(key, "ripples.", 8) == 0)
        set_least_slope(world);
    if (!fit_notes(world))
        notes_add(&world->notes, "memory is too short for the ripples of this rain, so that steps "
                                 "may start none; lower sim.max_particles");
    return world_status(world, error);
}

RippleState ripples_state(ombro_world *world)
{
    RippleState state = {0};
    if (world->sim.ripples.state)
        world_copy(world, &state, world->sim.ripples.state, sizeof state);
    return state;
}

void survey_ripples(Backend *backend, const Sim *sim)
{
    if (sim->ripples.capacity > 0)
        RUN(STAGE_COUNT_SURVIVORS, STAGE_SURVEY_OR_MOVE, STAGE_CLASS_WISHES);
}

static void bear_chosen(Backend *backend, const Sim *sim)
{
    if (sim->ripples.capacity > 0)
        RUN(STAGE_CHOOSE_BIRTHS, STAGE_BEAR_RIPPLES, STAGE_COMMIT_RIPPLES);
}

void age_ripples(Backend *backend, const Sim *sim)
{
    survey_ripples(backend, sim);
    bear_chosen(backend, sim);
}

ombro_status bear_ripples_among_ranks(ombro_world *world, ombro_error *error)
{
    const Ripples *ripples = &world->sim.ripples;
    if (ripples->capacity == 0)
        return OMBRO_OK;
    RippleState state = ripples_state(world);
    ScanHead survivors = {0};
    world_copy(world, &survivors, ripples->survivors.head, sizeof survivors);
    uint64_t counts[2 + BIRTH_CLASSES] = {survivors.total, state.wish_count};
    memcpy(counts + 2, state.wishes, sizeof state.wishes);
    TRY(ranks_add_up(world, TO_THIN_RIPPLES, counts, COUNT_OF(counts), error));
    state.survivors_elsewhere = counts[0] - survivors.total;
    state.wish_count = counts[1];
    memcpy(state.wishes, counts + 2, sizeof state.wishes);
    world->backend->call->send(world->backend, ripples->state, &state, sizeof state);
    bear_chosen(world->backend, &world->sim);
    return OMBRO_OK;
}

void ripples_run_audit(ombro_world *world)
{
    if (world->sim.ripples.capacity > 0)
        world_run(world, STAGE_AUDIT_RIPPLES);
}

ombro_status ripples_add_up_audit(ombro_world *world, ombro_error *error)
{
    Total *totals = world->audit.totals;
    uint64_t *const own[] = {
        &totals[RIPPLES + RIPPLES_BORN].low, &totals[RIPPLES + RIPPLES_THINNED].low,
        &totals[RIPPLES + CROWNS_BORN].low,  &totals[AUDIT_RIPPLE_HASH].recent,
        &totals[AUDIT_LIVE_RINGS].recent,    &totals[AUDIT_LIVE_CROWNS].recent};
    uint64_t sums[COUNT_OF(own)];
    for (size_t i = 0; i < COUNT_OF(own); i++)
        sums[i] = *own[i];
    TRY(ranks_add_up(world, TO_COUNT_RIPPLES, sums, COUNT_OF(sums), error));
    for (size_t i = 0; i < COUNT_OF(own); i++)
        *own[i] = sums[i];
    return OMBRO_OK;
}

json_t *report_ripples(const ombro_world *world)
{
    return json_pack("{sI sI sI sI sI sI sI}", "capacity", (json_int_t)world->sim.ripples.capacity,
                     "live", (json_int_t)found(world, AUDIT_LIVE_RINGS), "born",
                     count_of(world, RIPPLES + RIPPLES_BORN), "live_crowns",
                     (json_int_t)found(world, AUDIT_LIVE_CROWNS), "crowns_born",
                     count_of(world, RIPPLES + CROWNS_BORN), "thinned",
                     count_of(world, RIPPLES + RIPPLES_THINNED), "impacts_refused",
                     count_of(world, RIPPLES + RIPPLE_IMPACTS_REFUSED));
}
