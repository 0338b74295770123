/* Detail boxes: a nested domain whose rain has a lower weight than the rest.
 *
 * A raindrop whose step ends on the other side of their faces leaves the world (collide.h). At the
 * end of the step, undisturbed rain of that side's weight enters in its place: the rims on either
 * side of the faces are seeded, and the candidates that were across a step ago are born. Splash and
 * drips cross as they are. */
#pragma once

#include "kernels/stages/emit.h"

OMBRO_FN const Rim *rim_of(const Sim *sim, uint32_t tile)
{
    const Rim *rim = sim->detail.rims;
    while (rim + 1 < sim->detail.rims + sim->detail.rim_count && tile >= rim[1].source.first_tile)
        rim++;
    return rim;
}

OMBRO_FN Tile rim_tile(const Sim *sim, const Rim *rim, uint32_t tile)
{
    return tile_of(sim, &rim->source, (uint32_t)(rim - sim->detail.rims), tile, FOR_RIM_TILE,
                   rim->is_inside ? sim->detail.candidates_per_m3 : sim->rain.candidates_per_m3);
}

/* Where boxes overlap, the first that holds a drop answers for it. */
OMBRO_FN bool has_crossed(const Sim *sim, const Rim *rim, Motion motion)
{
    const Vec3 now = motion.position_m,
               before = v3_add_scaled(now, motion.velocity_m_s, -sim->dt_s);
    return box_contains(sim->domain_m, now) &&
           zone_of(sim, rim->is_inside ? now : before) == rim->zone &&
           zone_of(sim, rim->is_inside ? before : now) == 0;
}

OMBRO_FN uint32_t rim_tiles(const Sim *sim)
{
    return sim->detail.tile_count;
}

OMBRO_FN uint32_t count_crossed(const Sim *sim, uint32_t index)
{
    const Rim *rim = rim_of(sim, index);
    const Tile tile = rim_tile(sim, rim, index);
    uint64_t accepted = 0;
    for (uint32_t i = 0; i < tile.candidates; i++) {
        const Candidate candidate = candidate_in(sim, &tile, i);
        if (candidate.exists && has_crossed(sim, rim, candidate.drop.motion) &&
            came_from_sky(sim, candidate.drop))
            accepted |= (uint64_t)1 << i;
    }
    sim->detail.accepted[index] = accepted;
    return count_bits(accepted);
}

OMBRO_FN uint32_t crossed_births(const Sim *sim)
{
    return quota_of(sim, &sim->detail.births).count;
}

OMBRO_FN void place_crossed(const Sim *sim, uint32_t index, Tally tally)
{
    const RainQuota quota = quota_of(sim, &sim->detail.births);
    const Found found = scan_find(&sim->detail.births, quota.first + index * quota.stride);
    const Rim *rim = rim_of(sim, found.item);
    const Tile tile = rim_tile(sim, rim, found.item);
    Particle drop =
        candidate_in(sim, &tile, select_bit(sim->detail.accepted[found.item], found.rank)).drop;
    drop.weight = rim->is_inside ? sim->detail.weight : sim->rain.weight;
    if (sim->moving && is_in_lee(sim->moving, drop.motion, true))
        forgo_birth(sim, index);
    else
        bring_rain(sim, index, drop, quota, tally);
}

OMBRO_FN void commit_crossed(const Sim *sim)
{
    commit_births(sim, &sim->detail.births, sim->detail.births.head->total);
}
