/* The drops in the air, on their way to a picture. */
#include "sim/world/world.h"

PictureSource ombro_private_picture_source(const ombro_world *world)
{
    return (PictureSource){
        &world->scenery,
        {world->origin_m[0], world->origin_m[1], world->origin_m[2]},
        world->sim.pool.capacity,
        has_glass(&world->sim) ? world->sim.glass.max_caps + world->sim.glass.max_specks : 0,
        world->glass.mist_maps,
        world->sim.glass.mist_bytes,
        world->backend->cuda_device,
        world->backend->cuda_stream,
        (float)world->rain.cover_per_m,
        &world->sim.wind,
        &world->resolved.picture};
}

ombro_status ombro_private_airflow(ombro_world *world, AirNode **field, AirNode **eddies,
                                   ombro_error *error)
{
    const Wind *wind = &world->sim.wind;
    const uint32_t *count = wind->field.count;
    *field = wind->field.nodes
                 ? world_fetch(world, wind->field.nodes, (size_t)count[0] * count[1] * count[2],
                               sizeof(AirNode))
                 : NULL;
    *eddies = wind->eddies.nodes
                  ? world_fetch(world, wind->eddies.nodes, EDDY_NODES, sizeof(AirNode))
                  : NULL;
    if (!*field != !wind->field.nodes || !*eddies != !wind->eddies.nodes)
        return FAIL_MEMORY(error);
    return world_status(world, error);
}

View view_of(const StreakRequest *request, void *buffer)
{
    View view = {.eye_m = v3(request->eye_m[0], request->eye_m[1], request->eye_m[2]),
                 .lag_s = request->lag_s,
                 .exposure_s = request->exposure_s,
                 .capacity = request->capacity,
                 .buffer = buffer};
    memcpy(view.planes, request->planes, sizeof view.planes);
    memcpy(view.opening_planes, request->opening_planes, sizeof view.opening_planes);
    return view;
}

/* Of those that will be drawn, a survey meets about the first number or more. */
enum { SURVEYED_STREAKS = 1 << 15, MAX_SURVEY_STRIDE = 61 };

static void pack_pool(ombro_world *world, View view, uint32_t capacity)
{
    Backend *backend = world->backend;
    const Sim *sim = &world->sim;
    view.capacity = capacity;
    view.has_newborns = world->has_newborns;
    view.stride = min_u(capacity / SURVEYED_STREAKS + 1, MAX_SURVEY_STRIDE);
    for (int round = 0, rounds = view.stride > 1 ? 2 : 1; round < rounds; round++) {
        world->sim.query = (Query){.view = view};
        RUN(STAGE_SURVEY_STREAKS, STAGE_FOLD_COUNTERS, STAGE_CHOOSE_STREAKS, STAGE_PACK_STREAKS,
            STAGE_FINISH_STREAKS);
        view.stride = 1;
        view.is_second_round = true;
    }
}

static void fetch_streaks(ombro_world *world, const StreakRequest *request, char *buffer)
{
    const size_t offset = streak_ids_offset(request->capacity);
    uint32_t count = 0;
    world_copy(world, &count, world->staging, sizeof count);
    world_copy(world, buffer, world->staging, streak_ids_offset(count));
    if (request->wants_ids)
        world_copy(world, buffer + offset, (char *)world->staging + offset,
                   (size_t)count * STREAK_ID_BYTES);
}

/* The rain outside the domain gets half of the room, so that neither's thinning jumps. */
ombro_status ombro_private_pack_streaks(ombro_world *world, const StreakRequest *request,
                                        void *buffer, bool on_device, ombro_error *error)
{
    const bool is_staged = !on_device && world->backend->cuda_device >= 0;
    const size_t capacity = request->capacity, ids_offset = streak_ids_offset(capacity);
    if (is_staged)
        TRY(world_stage(world, ids_offset + (request->wants_ids ? capacity * STREAK_ID_BYTES : 0),
                        error));
    View view = view_of(request, is_staged ? world->staging : buffer);
    view.ids = request->wants_ids ? (uint64_t *)((char *)view.buffer + ids_offset) : NULL;
    const OpenRain *rain = request->open_rain;
    const uint32_t open_room = rain ? view.capacity / (rain->is_everywhere ? 1 : 2) : 0;
    OpenView open = {0};
    if (rain)
        TRY(world_lay_open_rain(world, request, open_room, &open, error));

    Backend *backend = world->backend;
    const Sim *sim = &world->sim;
    backend->call->name_range("pack");
    if (open_room < capacity)
        pack_pool(world, view, view.capacity - open_room);
    world->sim.query = (Query){.view = view, .open = open};
    if (open_room == capacity)
        RUN(STAGE_EMPTY_STREAKS);
    if (open.tile_count > 0)
        RUN(STAGE_PACK_OPEN_RAIN);
    if (rain || request->wants_ids)
        RUN(STAGE_CLOSE_STREAKS);
    join_lanes(backend);
    backend->call->name_range(NULL);
    if (is_staged)
        fetch_streaks(world, request, buffer);
    return world_status(world, error);
}
