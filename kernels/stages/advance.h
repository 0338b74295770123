/* The streaming stage, which nearly all drops finish in: fly one step, and stay if the path is
 * clear. A suspect is left as it was, or stashed, for the collide stage.
 *
 * Each back end wraps these functions in a loop tuned to its memory. `is_suspect` and `is_hole`
 * are the plain form, to which tests hold those loops. */
#pragma once

#include "kernels/stages/pool.h"

OMBRO_HOT_FN Motion fly_in_wind(const Sim *sim, Motion motion, uint32_t volume_pl,
                                Vec3 reference_wind_m_s)
{
    const Vec3 wind_m_s =
        scale_horizontal(reference_wind_m_s, wind_share(&sim->wind, motion.position_m.y));
    return fly(motion, sim->flight[flight_class_of(volume_pl)], wind_m_s, sim->dt_s);
}

OMBRO_HOT_FN bool flies_freely(const Sim *sim, Vec3 from, Vec3 to)
{
    return box_contains(sim->domain_m, to) && path_is_clear(&sim->clearance, from, to);
}

OMBRO_FN bool meets_nothing(const Sim *sim, Vec3 from, Vec3 to)
{
    return path_is_clear(&sim->clearance, from, to) ||
           grid_sweep(&sim->grid, from, to).triangle == NO_TRIANGLE;
}

/* A suspect's place in the stash, or NULL if there is none for it. Its group's suspects must be
 * marked. They are ordered by slot % 4 and then by slot, which is how a warp meets them. */
OMBRO_FN Stashed *stash_entry(const Sim *sim, uint32_t slot)
{
    const uint64_t every_fourth = 0x1111111111111111u, same = every_fourth << slot % 4,
                   earlier = same - every_fourth;
    const uint64_t *words = sim->suspects.words + (size_t)(slot / STASH_GROUP) * 2,
                   below = ((uint64_t)1 << slot % 64) - 1;
    const bool is_upper = slot % STASH_GROUP >= 64;
    const uint32_t place = count_bits(words[0] & (earlier | (is_upper ? same : same & below))) +
                           count_bits(words[1] & (earlier | (is_upper ? same & below : 0)));
    return place < STASH_DEPTH ? &sim->stash[slot / STASH_GROUP * STASH_DEPTH + place] : NULL;
}

OMBRO_FN bool is_hole(const Sim *sim, uint32_t slot, Tally unused)
{
    (void)unused;
    return sim->pool.volume_pl[slot] == 0;
}

OMBRO_FN bool is_suspect(const Sim *sim, uint32_t slot, Tally tally)
{
    if (is_hole(sim, slot, tally))
        return false;
    const Motion motion = load_motion(&sim->pool, slot);
    const Motion next = fly_in_wind(sim, motion, sim->pool.volume_pl[slot], sim->state->wind_m_s);
    if (!flies_freely(sim, motion.position_m, next.position_m))
        return true;
    store_motion(&sim->pool, slot, next);
    return false;
}

OMBRO_FN uint32_t count_suspects(const Sim *sim, uint32_t chunk)
{
    return bits_in_chunk(&sim->suspects, chunk);
}
