/* Soaks a world before time zero: measures where the rain is deposited, and runs the ground on
 * those rates with long ticks. */
#include "kernels/stages/ground/spin_up.h"
#include "sim/base/clock.h"
#include "sim/world/world.h"

#include <stdlib.h>

/* The shortest tick is the time in which this speed crosses a column, about as in a step. */
static const double crossing_m_s = 3.2, longest_tick_s = 0.25;

/* Earlier ticks are stretched, which holds back the fastest water. The later ones give it time to
 * find its real depth: at least `left_s` before the end, and as long as `speed_m_s` needs to cross
 * the domain, the next pace takes over. */
static const struct {
    uint32_t stretch;
    double left_s, speed_m_s;
} paces[] = {{16, 60, 0.5}, {4, 10, 2.5}, {1, 0, INFINITY}};

/* The rates' sums, and a turn's, must fit 64 bits with room for rain from the sides. */
static const double most_rate_m3 = 2000;

/* Of a packet's flight. */
static const float flight_step_s = 0.02f;

/* Wet surfaces splash otherwise, so the rates are measured anew after these depths of rain. Walls
 * are the last to get wet. A round that would leave the next one too few packets goes to the end.
 */
static const double round_ends_m[] = {3e-5, 8e-5, 1.8e-4, 4e-4, 1e-3, 2.5e-3, INFINITY};

enum { PACKETS_PER_SQUARE = 8, FEWEST_PACKETS = 1 << 18, MOST_PACKETS = 1 << 28 };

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
        tables->flight[i] = flight_class(world->drags[i], sim->gravity_m_s2, flight_step_s);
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
    sim->ground.spin_up.packet_count = (uint32_t)fmin(packets, MOST_PACKETS);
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

/* From turn `done` to turn `end`, of `turns`, all counted in the shortest turns. */
static void rain_for(Backend *backend, Sim *sim, double turn_s, double done, double end,
                     double turns)
{
    Ground *ground = &sim->ground;
    const double length_m = max_u(ground->count_x, ground->count_z) * (double)ground->cell_m;
    for (size_t i = 0; i < COUNT_OF(paces); i++) {
        const double last = turns - fmax(paces[i].left_s, length_m / paces[i].speed_m_s) / turn_s;
        const uint64_t count = (uint64_t)(fmax(fmin(end, last) - done, 0) / paces[i].stretch);
        ground->spin_up.stretch = paces[i].stretch;
        ground->tick_s = (float)(turn_s * paces[i].stretch / TURN_TICKS);
        for (uint64_t turn = 0; turn < count && !backend->failure[0]; turn++)
            backend->call->replay(backend, take_turn, sim, turn == 0);
        done += (double)count * paces[i].stretch;
    }
}

static ombro_status soak(ombro_world *world, Sim *sim, ombro_error *error)
{
    const Item *own = &world->scene->own;
    Backend *backend = world->backend;
    Ground *ground = &sim->ground;
    const double span_s = item_number(own, SIM_SPIN_UP),
                 rate_m_s = item_number(own, RAIN_RATE) / 3.6e6;
    const double turns = ceil(span_s /
                              (TURN_TICKS * fmin(ground->cell_m / crossing_m_s, longest_tick_s))),
                 turn_s = span_s / turns;
    const double squares = (double)ground->count_x * ground->count_z,
                 square_m2 = (double)ground->cell_m * ground->cell_m,
                 longest_turn_m3 = rate_m_s * turn_s * paces[0].stretch * squares * square_m2;
    if (longest_turn_m3 > most_rate_m3 || rate_m_s * span_s * square_m2 > most_rate_m3)
        return REFUSE(
            error, own, SIM_SPIN_UP,
            "brings more water than can be counted: %g m3 is the limit for one column, and for "
            "the domain in %.3g s; lower it, ground.cell_m or rain.rate_mm_h, or shrink the domain",
            most_rate_m3, turn_s * paces[0].stretch);
    ground->steps_per_tick = ground->ticks_per_step = 1;
    SpinUp *plan = &ground->spin_up;
    plan->rate_turns = (uint32_t)fmin(most_rate_m3 / fmax(longest_turn_m3, 1e-30), 1024);
    plan->level_pl_m2 = (float)(rate_m_s * turn_s * plan->rate_turns / PICOLITRE_M3);
    plan->gust_steps = item_number(own, WIND_GUST) > 0 ? (uint64_t)ceil(span_s / sim->step_s) : 0;

    /* Drips fall in lots that hold as much as a packet of rain does in the end. */
    const double packets = fmax(PACKETS_PER_SQUARE * squares, FEWEST_PACKETS);
    const double lot_m3 = rate_m_s * span_s * squares * square_m2 / packets;
    plan->least_shed_pl = (uint64_t)fmax(lot_m3 / PICOLITRE_M3, EDGE_DRIP_PL);

    double done = 0;
    for (size_t i = 0; i < COUNT_OF(round_ends_m); i++) {
        const double grain = paces[turns * turn_s > 4 * paces[0].left_s ? 0 : 1].stretch;
        const double due = grain * round(round_ends_m[i] / fmax(rate_m_s * turn_s * grain, 1e-30)),
                     end = due < 0.75 * turns ? due : turns;
        if (end == done)
            continue;
        if (rate_m_s > 0)
            measure_rates(backend, sim, packets * fmin(0.02 + (end - done) / turns, 1));
        rain_for(backend, sim, turn_s, done, end, turns);
        done = end;
    }
    plan->least_shed_pl = EDGE_DRIP_PL;
    plan->level_pl_m2 = (float)(rate_m_s * span_s / PICOLITRE_M3);
    if (sim->moving)
        RUN(STAGE_SOAK_CARRIED);
    RUN(STAGE_DRIP_PACKETS, STAGE_FOLD_COUNTERS);
    return OMBRO_OK;
}

ombro_status ground_spin_up(ombro_world *world, ombro_error *error)
{
    if (!has_cells(&world->sim) || item_number(&world->scene->own, SIM_SPIN_UP) == 0)
        return OMBRO_OK;
    TRY(ombro_world_wait(world, error));
    const double start_s = clock_s();
    Sim sim = world->sim;
    /* Packets all fly at one moment, whose eddies would leave their pattern on the ground. */
    sim.wind.eddies.speed_m_s = 0;
    sim.wind.is_disturbed = sim.wind.field.nodes;
    ombro_status status = upload_tables(world, &sim, error);
    if (status == OMBRO_OK)
        status = soak(world, &sim, error);
    if (sim.flight != world->sim.flight)
        memory_release(&world->memory, sim.flight);
    memory_release(&world->memory, sim.ground.spin_up.volumes_pl);
    memory_release(&world->memory, sim.ground.spin_up.rates_pl);
    world->sim_changed = true;
    world->ground.spin_up_wall_s = clock_s() - start_s;
    return status;
}
