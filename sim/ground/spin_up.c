/* Soaks a world before time zero: measures where the rain is deposited, and runs the ground on
 * those rates with long ticks. */
#include "kernels/stages/ground/spin_up.h"
#include "sim/world/world.h"

#include <stdlib.h>
#include <time.h>

/* A tick is the time in which this speed crosses a column. */
static const double crossing_m_s = 0.8, longest_tick_s = 1;

/* Early ticks are stretched, which holds back the fastest water. It then has a minute to find its
 * real depth, or as long as it takes to cross the domain at a gutter's speed. */
static const double settling_s = 60, settling_m_s = 0.4;
enum { STRETCH = 4 };

/* Of a packet's flight. */
static const float flight_step_s = 0.02f;

/* Drips are let fall in lots of this depth over a column. */
static const double drip_lot_m = 5e-4;

/* Wet surfaces splash otherwise, so the rates are measured anew after these depths of rain. */
static const double round_ends_m[] = {3e-5, 8e-5, 1.8e-4, 4e-4, INFINITY};

enum { PACKETS_PER_SQUARE = 8, FEWEST_PACKETS = 1 << 16, MOST_PACKETS = 1 << 28 };

/* Drops at even quantiles of the water that crosses a level plane. */
static void tabulate_volumes(const ombro_world *world, const SizeBin bins[SIZE_BINS],
                             uint32_t volumes_pl[SPIN_UP_SIZES])
{
    const Rain *rain = &world->sim.rain;
    double fluxes[SIZE_BINS] = {0}, total = 0;
    for (int i = 0; i < SIZE_BINS; i++) {
        fluxes[i] += bins[i].keep_below;
        fluxes[bins[i].alias] += 0x1p32 - bins[i].keep_below;
    }
    for (int i = 0; i < SIZE_BINS; i++) {
        const uint32_t volume_pl =
            volume_of(rain->min_diameter_m + ((float)i + 0.5f) * rain->bin_width_m);
        fluxes[i] *= (double)volume_pl * world->drags[flight_class_of(volume_pl)].fall_m_s;
        total += fluxes[i];
    }
    double before = 0;
    for (int size = 0, bin = 0; size < SPIN_UP_SIZES; size++) {
        while (bin + 1 < SIZE_BINS && before + fluxes[bin] < total * (size + 0.5) / SPIN_UP_SIZES)
            before += fluxes[bin++];
        volumes_pl[size] =
            volume_of(rain->min_diameter_m + ((float)bin + 0.5f) * rain->bin_width_m);
    }
}

static ombro_status upload_tables(ombro_world *world, Sim *sim, ombro_error *error)
{
    struct {
        FlightClass flight[FLIGHT_CLASSES];
        SizeBin bins[SIZE_BINS];
        uint32_t volumes_pl[SPIN_UP_SIZES];
    } *tables = calloc(1, sizeof *tables);
    if (!tables)
        return FAIL_MEMORY(error);
    Memory *memory = &world->memory;
    for (uint32_t i = 0; i < FLIGHT_CLASSES; i++)
        tables->flight[i] = flight_class(world->drags[i], flight_step_s);
    world_copy(world, tables->bins, sim->rain.size_bins, sizeof tables->bins);
    tabulate_volumes(world, tables->bins, tables->volumes_pl);
    sim->dt_s = flight_step_s;
    sim->flight = memory_upload(memory, tables->flight, FLIGHT_CLASSES, sizeof(FlightClass));
    sim->ground.spin_up.volumes_pl =
        memory_upload(memory, tables->volumes_pl, SPIN_UP_SIZES, sizeof(uint32_t));
    sim->ground.spin_up.rates_pl =
        memory_allocate(memory, (size_t)sim->ground.cell_count + 1, sizeof(uint64_t));
    free(tables);
    TRY(world_status(world, error));
    if (memory_ran_out(memory))
        return REFUSE(error, &world->scene->own, SIM_SPIN_UP,
                      "needs more memory than is free on %s; lower sim.max_particles",
                      world->backend->device_name);
    return OMBRO_OK;
}

static void measure_rates(Backend *backend, Sim *sim, double packets)
{
    sim->ground.spin_up.round += 1;
    sim->ground.spin_up.packet_count = (uint32_t)fmin(fmax(packets, FEWEST_PACKETS), MOST_PACKETS);
    RUN(STAGE_CLEAR_RATES, STAGE_RAIN_PACKETS);
    sim->ground.spin_up.packet_count = 0;
}

/* Every cell has one turn. */
static void take_turn(Backend *backend, const Sim *sim)
{
    RUN(STAGE_DRIP_PACKETS);
    for (int tick = 0; tick < TURN_TICKS; tick++)
        tick_on_ground(backend, sim);
    RUN(STAGE_FOLD_COUNTERS);
}

/* For `turns` turns of `turn_s`, of which the last `short_turns` at least are not stretched. */
static void rain_for(Backend *backend, Sim *sim, double turn_s, double turns, double short_turns)
{
    const double stretched = floor(fmax(turns - short_turns, 0) / STRETCH);
    const uint64_t counts[2] = {(uint64_t)stretched, (uint64_t)(turns - STRETCH * stretched)};
    for (int part = 0; part < 2; part++) {
        sim->ground.spin_up.stretch = part == 0 ? STRETCH : 1;
        sim->ground.tick_s = (float)(turn_s * sim->ground.spin_up.stretch / TURN_TICKS);
        for (uint64_t turn = 0; turn < counts[part] && !backend->failure[0]; turn++)
            backend->call->replay(backend, take_turn, sim, turn == 0);
    }
}

static void soak(ombro_world *world, Sim *sim)
{
    const Item *own = &world->scene->own;
    Backend *backend = world->backend;
    Ground *ground = &sim->ground;
    const double span_s = item_number(own, SIM_SPIN_UP),
                 rate_m_s = item_number(own, RAIN_RATE) / 3.6e6;
    const double turns =
        ceil(span_s / (TURN_TICKS * fmin(ground->cell_m / crossing_m_s, longest_tick_s)));
    const double turn_s = span_s / turns;

    ground->steps_per_tick = ground->ticks_per_step = 1;
    SpinUp *plan = &ground->spin_up;
    plan->level_pl_m2 = (float)(rate_m_s * turn_s * RATE_TURNS / PICOLITRE_M3);
    plan->gust_steps = item_number(own, WIND_GUST) > 0 ? (uint64_t)ceil(span_s / sim->step_s) : 0;
    plan->least_shed_pl =
        (uint64_t)fmax(drip_lot_m * ground->cell_m * ground->cell_m / PICOLITRE_M3, EDGE_DRIP_PL);

    const double packets = (double)PACKETS_PER_SQUARE * ground->count_x * ground->count_z;
    const double length_m = max_u(ground->count_x, ground->count_z) * (double)ground->cell_m;
    const double short_turns = ceil(fmax(settling_s, length_m / settling_m_s) / turn_s);
    double done = 0;
    for (size_t i = 0; i < COUNT_OF(round_ends_m); i++) {
        const double end = fmin(round(round_ends_m[i] / fmax(rate_m_s * turn_s, 1e-30)), turns);
        if (end == done)
            continue;
        measure_rates(backend, sim, packets * fmin(0.05 + 2 * (end - done) / turns, 1));
        rain_for(backend, sim, turn_s, end - done, fmax(short_turns - (turns - end), 0));
        done = end;
    }
    plan->least_shed_pl = EDGE_DRIP_PL;
    RUN(STAGE_DRIP_PACKETS, STAGE_FOLD_COUNTERS);
}

static double clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

ombro_status ground_spin_up(ombro_world *world, ombro_error *error)
{
    if (!has_cells(&world->sim) || item_number(&world->scene->own, SIM_SPIN_UP) == 0)
        return OMBRO_OK;
    TRY(ombro_world_wait(world, error));
    const double start_s = clock_s();
    Sim sim = world->sim;
    const ombro_status status = upload_tables(world, &sim, error);
    if (status == OMBRO_OK)
        soak(world, &sim);
    if (sim.flight != world->sim.flight)
        memory_release(&world->memory, sim.flight);
    memory_release(&world->memory, sim.ground.spin_up.volumes_pl);
    memory_release(&world->memory, sim.ground.spin_up.rates_pl);
    world->sim_changed = true;
    world->ground.spin_up_wall_s = clock_s() - start_s;
    return status;
}
