/* Water soaks in, sinks and dries. Runs of cells take turns. */
#pragma once

#include "kernels/stages/ground/transfers.h"

enum { TURN_RUN = 256 };

OMBRO_FN uint32_t cells_in_turn(const Sim *sim)
{
    return divide_up(cells_if_due(sim), TURN_RUN * TURN_TICKS) * TURN_RUN;
}

/* Rounded at random, and at most what there is. */
OMBRO_FN uint64_t part_of(uint64_t whole_pl, float wanted_pl, uint64_t chance)
{
    const float rounded_pl = wanted_pl + (float)(int32_t)(chance & 0xffff) * 0x1p-16f;
    const uint64_t part_pl = (uint64_t)(int64_t)min_f(rounded_pl, 0x1p62f);
    return part_pl < whole_pl ? part_pl : whole_pl;
}

/* One turn's share of a rate, so that `rate_turns` turns make it whole. */
OMBRO_FN uint64_t share_of_rate(const Ground *ground, uint64_t rate_pl)
{
    const uint64_t turns = ground->spin_up.rate_turns, turn = *ground->tick / TURN_TICKS % turns,
                   whole_pl = rate_pl * ground->spin_up.stretch, rest_pl = whole_pl % turns;
    return whole_pl / turns + (rest_pl * (turn + 1) / turns - rest_pl * turn / turns);
}

OMBRO_FN void rain_at_rate(const Ground *ground, uint32_t cell, Tally tally)
{
    const uint64_t *rates_pl = ground->spin_up.rates_pl;
    if (rates_pl[cell] > 0) {
        const uint64_t rain_pl = share_of_rate(ground, rates_pl[cell]);
        ground->stores[cell].landed_pl += rain_pl;
        tally_add(tally, WATER_ENTERED, rain_pl);
    }
    if (cell == 0) {
        const uint64_t passing_pl = share_of_rate(ground, rates_pl[ground->cell_count]);
        tally_add(tally, WATER_ENTERED, passing_pl);
        tally_add(tally, WATER_LEFT, passing_pl);
    }
}

OMBRO_FN void soak_and_dry(const Sim *sim, uint32_t index, Tally tally)
{
    const Ground *ground = &sim->ground;
    const uint64_t tick = *ground->tick;
    const uint32_t cell =
        (index / TURN_RUN * TURN_TICKS + (uint32_t)(tick % TURN_TICKS)) * TURN_RUN +
        index % TURN_RUN;
    if (cell >= ground->cell_count)
        return;
    if (is_spinning_up(ground))
        rain_at_rate(ground, cell, tally);
    Held held = ground->held[cell];
    const uint64_t water_pl = water_in(ground, cell);
    if ((water_pl | held.soaked_pl | held.hanging_pl) == 0)
        return;
    const Film *film = film_of(ground, cell);
    const float area_m2 = area_of(ground, cell), pl_per_m = area_m2 * (float)(1 / PICOLITRE_M3),
                span_s = TURN_TICKS * ground->tick_s, soaked_m = depth_of(held.soaked_pl, area_m2);
    const uint64_t chance = hash_with(hash_with(hash_with(sim->seed, FOR_SOAKING), tick), cell);

    const uint64_t taken_pl =
        film->is_open_water
            ? water_pl
            : part_of(water_pl, uptake_m(film, soaked_m, span_s) * pl_per_m, chance);
    held.soaked_pl += taken_pl;
    const uint64_t sunk_pl =
        film->is_open_water
            ? held.soaked_pl
            : part_of(held.soaked_pl, percolation_m(film, soaked_m, span_s) * pl_per_m,
                      chance >> 16);
    held.soaked_pl -= sunk_pl;

    /* The air takes from the film, then from the pores, and last from the drop at the edge. */
    const uint64_t dried_pl = part_of(water_pl - taken_pl + held.soaked_pl + held.hanging_pl,
                                      ground->evaporation_m_s * span_s * pl_per_m, chance >> 32);
    const uint64_t of_film_pl = dried_pl < water_pl - taken_pl ? dried_pl : water_pl - taken_pl,
                   of_pores_pl = dried_pl - of_film_pl < held.soaked_pl ? dried_pl - of_film_pl
                                                                        : held.soaked_pl;
    held.soaked_pl -= of_pores_pl;
    held.hanging_pl -= dried_pl - of_film_pl - of_pores_pl;
    ground->held[cell] = held;
    ground->stores[cell].moved_pl -= taken_pl + of_film_pl;
    tally_add(tally, WATER_SUNK, sunk_pl);
    tally_add(tally, WATER_EVAPORATED, dried_pl);
}
