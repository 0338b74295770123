/* Stages that read the pool and change nothing: the audit, and columns for callers and traces. */
#pragma once

#include "kernels/stages/pool.h"

enum {
    AUDIT_HASH = QUERY,
    AUDIT_WATER,
    AUDIT_PARTICLES /* by Kind */,
    AUDIT_DROPS = AUDIT_PARTICLES + AIRBORNE_KINDS /* by Kind */,
    AUDIT_RIPPLES = AUDIT_DROPS + AIRBORNE_KINDS,
    AUDIT_END = AUDIT_RIPPLES + 8
};

OMBRO_FN uint64_t hash_with_pair(uint64_t hash, float first, float second)
{
    return hash_with(hash, join_bits(float_bits(first), float_bits(second)));
}

OMBRO_FN uint64_t hash_of_particle(Particle drop)
{
    const Vec3 position = drop.motion.position_m, velocity = drop.motion.velocity_m_s;
    uint64_t hash = hash_with(hash_with(0, drop.id), join_bits(drop.volume_pl, drop.weight));
    hash = hash_with_pair(hash_with_pair(hash, position.x, position.y), position.z, velocity.x);
    return hash_with_pair(hash, velocity.y, velocity.z);
}

/* Sums what is really in the pool, apart from the ledger, so that the two can be compared. */
OMBRO_FN void audit(const Sim *sim, uint32_t slot, Tally tally)
{
    if (sim->pool.volume_pl[slot] == 0)
        return;
    const Particle drop = load_particle(&sim->pool, slot);
    tally_add(tally, AUDIT_HASH, hash_of_particle(drop));
    tally_add(tally, AUDIT_WATER, water_of(drop));
    tally_add(tally, AUDIT_PARTICLES + kind_of(drop.id), 1);
    tally_add(tally, AUDIT_DROPS + kind_of(drop.id), drop.weight);
}

OMBRO_FN bool in_sample(const Sample *sample, uint64_t id, Vec3 position_m)
{
    return (id & FAMILY_MASK) < sample->families && box_contains(sample->region_m, position_m);
}

OMBRO_FN bool is_sampled(const Sim *sim, uint32_t slot, Tally unused)
{
    (void)unused;
    const Pool *pool = &sim->pool;
    const Sample *sample = &sim->query.sample;
    return (pool->id[slot] & FAMILY_MASK) < sample->families && pool->volume_pl[slot] != 0 &&
           box_contains(sample->region_m, load_motion(pool, slot).position_m);
}

OMBRO_FN void gather_row(const Sim *sim, uint32_t row, Tally unused)
{
    (void)unused;
    const Columns *columns = &sim->query.columns;
    const Particle drop =
        load_particle(&sim->pool, bitset_select(&sim->marks, sim->query.first_row + row));
    if (columns->id)
        columns->id[row] = drop.id;
    if (columns->position_m)
        columns->position_m[row] = drop.motion.position_m;
    if (columns->velocity_m_s)
        columns->velocity_m_s[row] = drop.motion.velocity_m_s;
    if (columns->diameter_m)
        columns->diameter_m[row] = diameter_of((float)drop.volume_pl);
    if (columns->weight)
        columns->weight[row] = (float)drop.weight * sim->query.sample.weight_scale;
    if (columns->kind)
        columns->kind[row] = (uint8_t)kind_of(drop.id);
}
