/* The weather at time zero. */
#include "kernels/stages/emit.h"
#include "sim/world/rain.h"
#include "sim/world/sources.h"
#include "sim/world/weather_tables.h"

enum { FILL_ROUND_TILES = 1 << 15 };

/* Uploads the flight tables, and drifts that have already followed the gusts for ten seconds. */
static ombro_status start_flight(ombro_world *world, ombro_error *error)
{
    const Item *own = &world->scene->own;
    struct {
        FlightClass flight[FLIGHT_CLASSES];
        float fall_m_s[FLIGHT_CLASSES];
    } tables;
    TRY(tabulate_drag(own, world->drags, error));
    for (uint32_t i = 0; i < FLIGHT_CLASSES; i++) {
        tables.flight[i] = flight_class(world->drags[i], world->sim.gravity_m_s2, world->sim.dt_s);
        tables.fall_m_s[i] = world->drags[i].fall_m_s;
    }
    const Sim host = {.dt_s = world->sim.dt_s,
                      .flight = tables.flight,
                      .rain.fall_m_s = tables.fall_m_s,
                      .wind = world_plan_wind(world, own)};
    const uint64_t steps =
        item_number(own, WIND_GUST) > 0 ? (uint64_t)fmin(10 / world->sim.step_s, 1e5) : 0;
    State state = {.wind_m_s = reference_wind(&host.wind, 0)};
    for (uint32_t size = 0; size < LAG_SIZES; size++)
        state.drift_m_s[size] = reference_wind(&host.wind, 0 - steps);
    for (uint64_t before = steps; before > 0; before--) {
        const Vec3 wind_m_s = reference_wind(&host.wind, 0 - before);
        for (uint32_t size = 0; size < LAG_SIZES; size++)
            state.drift_m_s[size] = drift_after(&host, size, state.drift_m_s[size], wind_m_s);
    }
    world->winds_m_s = wind_range(&host.wind);
    world_copy(world, world->sim.state, &state, sizeof state);
    world->sim.flight =
        memory_upload(&world->memory, tables.flight, FLIGHT_CLASSES, sizeof(FlightClass));
    world->sim.rain.fall_m_s =
        memory_upload(&world->memory, tables.fall_m_s, FLIGHT_CLASSES, sizeof(float));
    return refuse_rain_memory(world, error);
}

static ombro_status fill_zone(ombro_world *world, uint32_t zone, ombro_error *error)
{
    Sim sim = world->sim;
    sim.rain.zone = zone;
    if (zone > 0) {
        sim.rain.weight = sim.detail.weight;
        sim.rain.candidates_per_m3 = sim.detail.candidates_per_m3;
    }
    const double tiles = lay_fill_source(
        &sim.rain, zone ? sim.detail.boxes_m[zone - 1] : sim.domain_m, world->origin_m);
    if (tiles > INT32_MAX)
        return REFUSE(
            error, &world->scene->own, DOMAIN_MAX,
            "makes a domain that is nearly all sheltered from the rain; fit it more closely");
    const uint32_t round = max_u(FILL_ROUND_TILES, (uint32_t)tiles / 64);
    allocate_tiles(&world->memory, &sim.rain, round);
    for (uint32_t first = 0; first < tiles && !world->memory.ran_out; first += round) {
        sim.rain.first_tile = first;
        sim.rain.tile_count = min_u(round, (uint32_t)tiles - first);
        world->backend->call->run(world->backend, &sim, STAGE_COUNT_FILLING);
        world->backend->call->run(world->backend, &sim, STAGE_PLACE_RAIN);
        world->backend->call->run(world->backend, &sim, STAGE_COMMIT_RAIN);
    }
    release_tiles(&world->memory, &sim.rain);
    return refuse_rain_memory(world, error);
}

ombro_status world_start_weather(ombro_world *world, ombro_error *error)
{
    TRY(world_upload_wind(world, error));
    TRY(start_flight(world, error));
    TRY(world_admit_record(world, error));
    TRY(world_set_weather(world, error));
    if (world->sim.rain.weight > 1)
        notes_add(&world->notes,
                  "each particle stands for %u raindrops, since about %.3g real ones are in the "
                  "air and sim.max_particles is %.0f; measurements stay unbiased",
                  world->sim.rain.weight,
                  world->rain.drops_per_m3 * domain_volume_m3(&world->sim) * world->rain.open_share,
                  (double)world_slots(&world->sim));
    const Detail *detail = &world->sim.detail;
    if (detail->zone_count > 0)
        notes_add(&world->notes,
                  "in the boxes of `details` it stands for %u; sim.detail_share=0 spreads the "
                  "particles evenly",
                  detail->weight);
    ranks_begin_counting(world);
    for (uint32_t zone = 0; zone <= detail->zone_count; zone++)
        TRY(fill_zone(world, zone, error));
    TRY(ranks_end_counting(world, TO_FILL, error));
    world_note_births(world);
    world_seat_newborns(world);
    State state = {0};
    world_copy(world, &state, world->sim.state, sizeof state);
    if (state.chunks_in_use + state.used_elsewhere == 0 && world->sim.rain.reserved_slots > 200)
        notes_add(&world->notes, "no rain reaches the domain, as objects shelter all of it");
    return OMBRO_OK;
}
