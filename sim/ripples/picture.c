#include "sim/ripples/picture.h"

#include "sim/world/world.h"

RippleFacts ombro_private_ripple_facts(const ombro_world *world)
{
    const Vec3 wind = reference_wind(&world->sim.wind, world->steps - (world->steps > 0));
    const Ripples *ripples = &world->sim.ripples;
    const bool is_empty =
        ripples->capacity == 0 || (world->backend->cuda_device < 0 && ripples->state->count == 0);
    return (RippleFacts){ripples->capacity, is_empty, {wind.x, wind.y, wind.z}};
}

/* Each waits on its slowest thread, so it runs beside what follows. */
static void pack_kind(ombro_world *world, uint32_t kind, uint32_t capacity)
{
    Backend *backend = world->backend;
    const Sim *sim = &world->sim;
    world->sim.ripples.packed_kind = kind;
    world->sim.query.view.capacity = capacity;
    world->sim.query.view.threshold =
        kind == PACKED_RINGS ? THRESHOLD_OF_RINGS : THRESHOLD_OF_CROWNS;
    RUN(STAGE_SURVEY_RIPPLE_ITEMS, STAGE_FOLD_COUNTERS, STAGE_CHOOSE_STREAKS);
    backend->call->run_aside(backend, sim, STAGE_PACK_RIPPLE_ITEMS,
                             kind == PACKED_RINGS ? WALKS_LANE : BOOKS_LANE);
}

static void fetch_packed(ombro_world *world, char *buffer)
{
    uint32_t counts[RIPPLE_HEADER_WORDS] = {0};
    join_lanes(world->backend);
    world_copy(world, counts, world->staging, sizeof counts);
    world_copy(world, buffer, world->staging,
               sizeof counts +
                   (counts[PACKED_CROWNS] + counts[PACKED_IMPACTS]) * sizeof(struct PackedCrown));
    world_copy(world, buffer + packed_ripple_bytes(0),
               (char *)world->staging + packed_ripple_bytes(0),
               counts[PACKED_RINGS] * sizeof(struct PackedRing));
}

ombro_status ombro_private_pack_ripples(ombro_world *world, const RippleRequest *request,
                                        void *buffer, bool on_device, ombro_error *error)
{
    const StreakRequest *sight = &request->view;
    const bool is_staged = !on_device && world->backend->cuda_device >= 0;
    if (is_staged)
        TRY(world_stage(world, packed_ripple_bytes(sight->capacity), error));
    world->sim.query = (Query){.view = view_of(sight, is_staged ? world->staging : buffer)};

    world->sim.ripples.focal_px = request->focal_px;
    world->sim.ripples.speed_scale = request->speed_scale;
    world->sim.ripples.ring_scale = request->ring_scale;
    world_run(world, STAGE_START_RIPPLE_PACK);
    if (world->sim.ripples.capacity > 0) {
        world->sim.ripples.picture += 1;
        world_run(world, STAGE_STAMP_SHORES);
        pack_kind(world, PACKED_RINGS, sight->capacity);
        if (request->wants_crowns || request->wants_impacts)
            pack_kind(world, request->wants_impacts ? PACKED_IMPACTS : PACKED_CROWNS,
                      MAX_PACKED_CROWNS);
    }
    if (is_staged)
        fetch_packed(world, buffer);
    return world_status(world, error);
}

ombro_status ombro_private_wind_exposures(ombro_world *world, float *exposures, ombro_error *error)
{
    const size_t bytes = world->sim.ground.column_count * sizeof *exposures;
    TRY(world_stage(world, bytes, error));
    world->sim.ripples.exposures = world->staging;
    world_run(world, STAGE_FIND_EXPOSURES);
    world_copy(world, exposures, world->staging, bytes);
    return world_status(world, error);
}
