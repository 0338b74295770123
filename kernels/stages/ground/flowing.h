/* A tick starts by listing the cells whose water can flow. Most cells lie inside solids or under
 * roofs, and cost nothing more. */
#pragma once

#include "kernels/stages/ground/cells.h"

enum { LISTING_RUN = 16 };

OMBRO_FN uint32_t cells_if_due(const Sim *sim)
{
    return sim->state->step % sim->ground.steps_per_tick == 0 ? cell_count(sim) : 0;
}

OMBRO_FN uint32_t chunks_if_due(const Sim *sim)
{
    return divide_up(cells_if_due(sim), CHUNK_BITS);
}

OMBRO_FN bool is_still(Current current)
{
    return (float_bits(current.speeds_m_s[0]) | float_bits(current.speeds_m_s[1]) |
            float_bits(current.discharges_m2_s[0]) | float_bits(current.discharges_m2_s[1])) == 0;
}

/* Also sets a column's current aside, so that a face that nothing pushes is still. */
OMBRO_FN bool note_depth(const Sim *sim, uint32_t cell, Tally unused)
{
    (void)unused;
    const Ground *ground = &sim->ground;
    const Store store = ground->stores[cell];
    if (is_column(ground, cell)) {
        const Current current = ground->currents[cell], last = ground->last_currents[cell],
                      still = {{0, 0}, {0, 0}};
        if (!is_still(current) || !is_still(last)) {
            ground->last_currents[cell] = current;
            ground->currents[cell] = still;
        }
    }
    if (store.landed_pl + store.moved_pl == 0) {
        ground->depths_m[cell] = 0;
        return false;
    }
    const float depth_m = depth_of(store.landed_pl + store.moved_pl, area_of(ground, cell));
    ground->depths_m[cell] = depth_m;
    return depth_m > film_of(ground, cell)->clinging_m;
}

OMBRO_FN uint32_t count_flowing(const Sim *sim, uint32_t chunk)
{
    return bits_in_chunk(&sim->ground.flowing, chunk);
}

OMBRO_FN uint32_t runs_to_list(const Sim *sim)
{
    return divide_up(cells_if_due(sim), LISTING_RUN);
}

OMBRO_FN void list_flowing(const Sim *sim, uint32_t run, Tally unused)
{
    (void)unused;
    const Ground *ground = &sim->ground;
    const uint32_t first = run * LISTING_RUN;
    uint32_t bits =
        (uint32_t)(ground->flowing.words[first / 64] >> first % 64) & ((1u << LISTING_RUN) - 1);
    for (uint32_t place = bits ? bitset_rank(&ground->flowing, first) : 0; bits; bits &= bits - 1)
        ground->flowing_list[place++] = first + bit_length(bits & (0 - bits)) - 1;
}

OMBRO_FN uint32_t flowing_cells(const Sim *sim)
{
    return sim->ground.flowing.scan.head->total;
}

/* The listed columns lie too scattered for a CPU to foresee. */
OMBRO_FN uint32_t flowing_cell(const Sim *sim, uint32_t index)
{
    const Ground *ground = &sim->ground;
#ifndef __CUDACC__
    const uint32_t ahead = ground->flowing_list[min_u(index + 8, flowing_cells(sim) - 1)];
    if (is_column(ground, ahead))
        __builtin_prefetch(&ground->borders[ahead]);
#endif
    return ground->flowing_list[index];
}
