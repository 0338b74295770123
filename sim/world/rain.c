/* Plans the rain: its tables, its weight, and the buffers that a step needs for it. A plan is made
 * beside the one in force, and replaces it only when whole. */
#include "sim/world/rain.h"
#include "kernels/stages/emit.h"
#include "sim/world/sources.h"
#include "sim/world/weather_tables.h"

#include <stdlib.h>

enum { MAX_ENTRY_TILES = 1 << 26, PROBE_CANDIDATES = 30000 };

/* With splash on, rain takes at most this share of the pool; and otherwise, if there are drips. */
static const double rain_share = 0.8, rain_share_with_drips = 0.95;

/* Airborne water must fit one 64-bit sum, with room to spare. */
static const double most_water_pl = 1e19;

typedef struct Plan {
    Sim sim;
    RainFacts facts;
    const RainMemory *recalled; /* or NULL */
    Box winds_m_s, velocities_m_s;
    double births_per_step;   /* of real drops */
    double landings_per_step; /* of particles, at most */
    Rim rims[MAX_RIMS];
    SizeBin bins[SIZE_BINS];
    Lag lags[LAG_SIZES * LAG_HEIGHTS];
} Plan;

/* Of real drops, at most. */
static double inflow_per_step(const Plan *plan, Box box)
{
    const Box *range = &plan->velocities_m_s;
    const Vec3 size = v3_sub(box.max, box.min), wind = v3_max(range->max, v3_scale(range->min, -1));
    const double level_m2 = (double)size.x * size.z;
    const double blown_m3_s = size.y * ((double)wind.x * size.z + (double)wind.z * size.x) +
                              fabsf(plan->sim.wind.mean_m_s.y) * level_m2;
    return (plan->facts.drops_per_m2_s * level_m2 + plan->facts.drops_per_m3 * blown_m3_s) *
           plan->sim.step_s;
}

/* Bounds the velocities of undisturbed rain, and estimates how much of it enters. */
static void bound_motion(Plan *plan)
{
    Rain *rain = &plan->sim.rain;
    const uint32_t first = flight_class_of(volume_of(rain->min_diameter_m)) / 64;
    const uint32_t last =
        flight_class_of(volume_of(rain->min_diameter_m + SIZE_BINS * rain->bin_width_m)) / 64 + 1;
    float most_wind = 1, most_fall = 1;
    rain->min_fall_share = 1;
    for (uint32_t i = first * LAG_HEIGHTS; i < (last + 1) * LAG_HEIGHTS; i++) {
        most_wind = max_f(most_wind, plan->lags[i].wind_share);
        most_fall = max_f(most_fall, plan->lags[i].fall_share);
        rain->min_fall_share = min_f(rain->min_fall_share, plan->lags[i].fall_share);
    }
    rain->has_lags = has_profile(&plan->sim.wind) || most_fall > 1;
    Box *range = &plan->velocities_m_s;
    *range = (Box){scale_horizontal(plan->winds_m_s.min, most_wind),
                   scale_horizontal(plan->winds_m_s.max, most_wind)};
    range->min.y -=
        (float)plan->facts.fastest_fall_m_s * most_fall + plan->sim.gravity_m_s2 * plan->sim.dt_s;
    plan->births_per_step = inflow_per_step(plan, plan->sim.domain_m);
}

/* Counts a thin filling without making it. */
static uint32_t probe_filling(ombro_world *world, Sim sim)
{
    ScanHead head = {0};
    sim.detail.zone_count = 0;
    sim.rain.candidates_per_m3 = (float)(PROBE_CANDIDATES / domain_volume_m3(&sim));
    sim.rain.tile_count = (uint32_t)lay_fill_source(&sim.rain, sim.domain_m, world->origin_m);
    allocate_tiles(&world->memory, &sim.rain, sim.rain.tile_count);
    if (!world->memory.ran_out) {
        world->backend->call->run(world->backend, &sim, STAGE_COUNT_FILLING);
        world_copy(world, &head, sim.rain.births.head, sizeof head);
    }
    release_tiles(&world->memory, &sim.rain);
    return head.total;
}

/* At least the share of the domain that lies open to the rain. Buildings can take half of it. */
static double probe_open_share(ombro_world *world, const Sim *sim)
{
    const double count = probe_filling(world, *sim);
    /* A share much smaller would have the filling try out drops without end. */
    const double share = fmax(0.25, (count + 5 * sqrt(count)) / PROBE_CANDIDATES);
    return fmin(1, share) / sim->rain.min_fall_share;
}

/* Real drops: those in the air, and a step's births. */
typedef struct Demand {
    double airborne, births;
} Demand;

/* The first, and twice the second, each with eight standard deviations. */
static double slots_for(Demand demand, double weight)
{
    const double airborne = demand.airborne / weight, births = demand.births / weight;
    return ceil(airborne + 8 * sqrt(airborne) + 2 * (births + 8 * sqrt(births)));
}

/* Zero if none is enough. */
static double least_weight(Demand demand, double room)
{
    double too_light = 0, enough = 0x1p31;
    if (slots_for(demand, enough) > room)
        return 0;
    while (enough - too_light > 1) {
        const double middle = floor((too_light + enough) / 2);
        *(slots_for(demand, middle) <= room ? &enough : &too_light) = middle;
    }
    return enough;
}

static float candidates_at(const Plan *plan, double weight)
{
    return (float)(plan->facts.drops_per_m3 / weight / plan->sim.rain.min_fall_share);
}

/* Gives the detail boxes a weight of their own, if that is lighter than the rain's. */
static void weigh_details(const Item *own, Plan *plan, Demand whole, double room)
{
    Sim *sim = &plan->sim;
    Demand inside = {0, 0};
    for (uint32_t i = 0; i < sim->detail.box_count; i++) {
        inside.airborne += plan->facts.drops_per_m3 * box_volume_m3(sim->detail.boxes_m[i]) /
                           sim->rain.min_fall_share;
        inside.births += inflow_per_step(plan, sim->detail.boxes_m[i]);
    }
    whole.births += inside.births;
    const double fine = least_weight(inside, room * item_number(own, SIM_DETAIL_SHARE));
    const double coarse = fine > 0 ? least_weight(whole, room - slots_for(inside, fine)) : 0;
    sim->detail.zone_count = coarse > 0 && fine < sim->rain.weight ? sim->detail.box_count : 0;
    if (sim->detail.zone_count == 0)
        return;
    sim->rain.weight = (uint32_t)coarse;
    sim->rain.reserved_slots = (uint64_t)(slots_for(inside, fine) + slots_for(whole, coarse));
    sim->detail.weight = (uint32_t)fine;
    sim->detail.candidates_per_m3 = candidates_at(plan, fine);
    plan->landings_per_step = whole.births / coarse + inside.births / fine;
}

/* The least weight at which the rain fits in its share of the pool. */
static ombro_status choose_weight(const Item *own, Plan *plan, ombro_error *error)
{
    Rain *rain = &plan->sim.rain;
    const bool has_splash = plan->sim.has_splash;
    const double room =
        floor((double)world_slots(&plan->sim) * (has_splash              ? rain_share
                                                 : has_cells(&plan->sim) ? rain_share_with_drips
                                                                         : 1));
    const Demand whole = {plan->facts.drops_per_m3 * domain_volume_m3(&plan->sim) *
                              plan->facts.open_share,
                          plan->births_per_step};
    const double weight = least_weight(whole, room);
    if (weight == 0)
        return REFUSE(error, own, SIM_MAX_PARTICLES,
                      "is %.0f, so that a particle would stand for more than 2^31 drops; raise it, "
                      "or shrink the domain",
                      (double)world_slots(&plan->sim));
    rain->weight = (uint32_t)weight;
    rain->reserved_slots = (uint64_t)slots_for(whole, weight);
    plan->landings_per_step = whole.births / weight;
    weigh_details(own, plan, whole, room);
    const double own_rain = (double)rain->reserved_slots / (plan->sim.ranks.others + 1);
    plan->sim.likely_slots =
        (uint32_t)fmin(plan->sim.pool.capacity, (has_splash ? 3.0 : 1.0) * own_rain + 1e5);
    rain->candidates_per_m3 = candidates_at(plan, rain->weight);
    return OMBRO_OK;
}

static ombro_status lay_entry(ombro_world *world, Plan *plan, ombro_error *error)
{
    Sim *sim = &plan->sim;
    const float span_s = 1.02f * sim->dt_s;
    const Box reach_m = {v3_scale(plan->velocities_m_s.min, span_s),
                         v3_scale(plan->velocities_m_s.max, span_s)};
    const double tiles = lay_entry_sources(&sim->rain, sim->domain_m, reach_m, world->origin_m);
    const double rim_tiles = lay_rims(sim, reach_m, world->origin_m, plan->rims);
    if (tiles + rim_tiles > MAX_ENTRY_TILES)
        return REFUSE(error, &world->scene->own, SIM_DT,
                      "lets rain enter through %.3g tiles a step, past the limit of %d; shorten "
                      "it, or lower sim.max_particles",
                      tiles + rim_tiles, MAX_ENTRY_TILES);
    sim->rain.tile_count = (uint32_t)tiles;
    allocate_tiles(&world->memory, &sim->rain, sim->rain.tile_count);
    const double births = plan->births_per_step / sim->rain.weight / (sim->ranks.others + 1);
    sim->rain.ready_capacity = (uint32_t)fmin(births + 8 * sqrt(births), sim->nursery.capacity);
    sim->rain.ready = memory_allocate(&world->memory, sim->rain.ready_capacity, sizeof(Particle));
    if (sim->detail.zone_count > 0) {
        Detail *detail = &sim->detail;
        detail->tile_count = (uint32_t)rim_tiles;
        detail->rims = memory_upload(&world->memory, plan->rims, MAX_RIMS, sizeof(Rim));
        detail->accepted =
            memory_allocate(&world->memory, detail->tile_count, sizeof *detail->accepted);
        detail->births = allocate_scan(&world->memory, detail->tile_count);
    }
    return OMBRO_OK;
}

/* Room for every raindrop that lands in a step, and for droplets that rebound three times a second.
 */
static void allocate_throwers(ombro_world *world, Plan *plan)
{
    Sim *sim = &plan->sim;
    const double slots = (double)world_slots(sim),
                 droplet_slots = slots - (double)sim->rain.reserved_slots;
    const double expected = 1.25 * plan->landings_per_step + 3 * droplet_slots * sim->step_s;
    const uint32_t needed =
        (uint32_t)fmin(fmin(slots, MOST_SLOTS_OF_RANK), fmax(expected, 1 << 18));
    const uint32_t whole = plan->recalled ? plan->recalled->thrower_capacity
                                          : max_u(needed, world_thrower_capacity(sim));
    if (whole == world_thrower_capacity(sim))
        return;
    const uint32_t wanted = sim->thrower_capacity = (uint32_t)room_of_rank(sim, whole);
    sim->ranks.throwers_elsewhere = whole - wanted;
    sim->throwers = memory_allocate(&world->memory, wanted, sizeof *sim->throwers);
    sim->thrower_order = memory_allocate(&world->memory, wanted, sizeof *sim->thrower_order);
    sim->parcels = allocate_scan(&world->memory, wanted);
}

/* Releases the buffers of `unwanted` that `kept` does not share. */
static void release_plan(Memory *memory, const Sim *unwanted, const Sim *kept)
{
    if (unwanted->rain.size_bins != kept->rain.size_bins)
        memory_release(memory, unwanted->rain.size_bins);
    if (unwanted->rain.lags != kept->rain.lags)
        memory_release(memory, unwanted->rain.lags);
    if (unwanted->rain.accepted != kept->rain.accepted)
        release_tiles(memory, &unwanted->rain);
    if (unwanted->rain.ready != kept->rain.ready)
        memory_release(memory, unwanted->rain.ready);
    if (unwanted->detail.rims != kept->detail.rims) {
        memory_release(memory, unwanted->detail.rims);
        memory_release(memory, unwanted->detail.accepted);
        release_scan(memory, unwanted->detail.births);
    }
    if (unwanted->throwers != kept->throwers) {
        memory_release(memory, unwanted->throwers);
        memory_release(memory, unwanted->thrower_order);
        release_scan(memory, unwanted->parcels);
    }
}

ombro_status refuse_rain_memory(ombro_world *world, ombro_error *error)
{
    TRY(world_status(world, error));
    if (!memory_ran_out(&world->memory))
        return OMBRO_OK;
    return REFUSE(error, &world->scene->own, SIM_MAX_PARTICLES,
                  "leaves too little memory on %s for this rain; lower it",
                  world->backend->device_name);
}

static ombro_status make_plan(ombro_world *world, Plan *plan, ombro_error *error)
{
    const Item *own = &world->scene->own;
    Sim *sim = &plan->sim;
    sim->splash_law = (uint32_t)item_number(own, SPLASH_MODEL);
    sim->has_splash = strcmp(item_text(own, SPLASH_MODEL), "none") != 0;
    sim->wind = world_plan_wind(world, own);
    const Box winds = wind_range(&sim->wind);
    const Box earlier = plan->recalled ? plan->recalled->winds_m_s : world->winds_m_s;
    plan->winds_m_s = box_joined(earlier, winds);
    float gust_shares[LAG_SIZES];
    tabulate_gust_shares(own, &sim->wind, world->drags, gust_shares);
    /* High enough for a step of the fastest drop, and for the look back past taller objects. */
    sim->rain.lag_height_m = clamp_f(sim->grid.bounds_m.max.y, sim->domain_m.max.y + 11 * sim->dt_s,
                                     sim->domain_m.max.y + 100) -
                             sim->domain_m.min.y;
    double shares[SIZE_BINS];
    TRY(share_among_bins(own, world_sizes(world), world->drags, &sim->rain, shares, error));
    pair_bins(shares, plan->bins);
    plan->facts = scale_to_rate(own, world->drags, gust_shares, shares, &sim->rain);
    tabulate_lags(sim, world->drags, plan->lags);
    bound_motion(plan);
    const double water_pl =
        plan->facts.water_pl_per_m3 *
        fmax(domain_volume_m3(sim), plan->births_per_step / fmax(plan->facts.drops_per_m3, 1e-30));
    if (water_pl > most_water_pl)
        return REFUSE(
            error, own, DOMAIN_MAX,
            "makes a domain with %.3g m3 of water in its air, past the limit of %.0f; shrink it",
            water_pl * PICOLITRE_M3, most_water_pl * PICOLITRE_M3);
    sim->rain.size_bins =
        memory_upload(&world->memory, plan->bins, COUNT_OF(plan->bins), sizeof(SizeBin));
    sim->rain.lags = memory_upload(&world->memory, plan->lags, COUNT_OF(plan->lags), sizeof(Lag));
    plan->facts.open_share =
        plan->recalled ? plan->recalled->open_share : probe_open_share(world, sim);
    TRY(refuse_rain_memory(world, error));
    TRY(choose_weight(own, plan, error));
    TRY(collisions_admit(world, sim, error));
    TRY(lay_entry(world, plan, error));
    allocate_throwers(world, plan);
    return refuse_rain_memory(world, error);
}

static ombro_status plan_weather(ombro_world *world, const RainMemory *recalled, bool is_trial,
                                 ombro_error *error)
{
    Plan *plan = malloc(sizeof *plan);
    if (!plan)
        return FAIL_MEMORY(error);
    plan->sim = world->sim;
    plan->recalled = recalled;
    const ombro_status status = make_plan(world, plan, error);
    if (status == OMBRO_OK && !is_trial) {
        release_plan(&world->memory, &world->sim, &plan->sim);
        world->sim = plan->sim;
        world->sim_changed = true;
        world->is_rain_ready = false;
        world->rain = plan->facts;
        world->winds_m_s = plan->winds_m_s;
        collisions_note_reach(world);
    } else {
        release_plan(&world->memory, &plan->sim, &world->sim);
    }
    free(plan);
    return status;
}

ombro_status world_recall_weather(ombro_world *world, const RainMemory *recalled,
                                  ombro_error *error)
{
    return plan_weather(world, recalled, false, error);
}

ombro_status world_set_weather(ombro_world *world, ombro_error *error)
{
    return plan_weather(world, NULL, false, error);
}

ombro_status world_try_weather(ombro_world *world, ombro_error *error)
{
    return plan_weather(world, NULL, true, error);
}

/* The same candidates are counted with and without the objects. */
ombro_status world_measure_reach(ombro_world *world, ombro_error *error)
{
    if (world->rain.is_reach_known)
        return OMBRO_OK;
    Sim bare = world->sim;
    bare.grid.triangle_count = 0;
    const double reached = probe_filling(world, world->sim), all = probe_filling(world, bare);
    TRY(refuse_rain_memory(world, error));
    world->rain.reached_m3 = domain_volume_m3(&bare) * reached / fmax(all, 1);
    world->rain.is_reach_known = true;
    return OMBRO_OK;
}
