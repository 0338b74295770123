/* Stages that read the motes and change nothing. */
#pragma once

#include "kernels/resolved_layout.h"
#include "kernels/stages/query.h"
#include "kernels/stages/resolved/state.h"

enum { AUDIT_MOTE_COUNT = QUERY + QUERY_COUNTERS - 2, AUDIT_MOTE_HASH };

OMBRO_FN uint32_t mote_count(const Sim *sim)
{
    return *sim->resolved->count;
}

/* In spacings, from the origin. */
OMBRO_HOT_FN Vec3 place_of(const Mote *mote)
{
    return v3_scale(v3((float)(int32_t)mote->x, (float)(int32_t)mote->y, (float)(int32_t)mote->z),
                    1.0f / SPACING_UNITS);
}

OMBRO_FN void audit_mote(const Sim *sim, uint32_t index, Tally tally)
{
    const Mote mote = sim->resolved->motes[index];
    uint64_t hash = hash_with(hash_with(0, join_bits(mote.x, mote.y)), join_bits(mote.z, mote.id));
    hash = hash_with_pair(hash, mote.velocity.x, mote.velocity.y);
    tally_add(tally, AUDIT_MOTE_HASH, hash_with_pair(hash, mote.velocity.z, mote.squeeze));
    tally_add(tally, AUDIT_MOTE_COUNT, 1);
}

OMBRO_FN void pack_mote(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Resolved *resolved = sim->resolved;
    const Mote mote = resolved->motes[index];
    const Vec3 velocity_m_s = v3_scale(mote.velocity, resolved->spacing_m / resolved->substep_s);
    const Vec3 place_m = v3_add_scaled(v3_scale(place_of(&mote), resolved->spacing_m), velocity_m_s,
                                       -sim->query.view.lag_s);
    const struct PackedMote packed = {
        place_m.x,      place_m.y,      place_m.z,      (int)(mote.id >> MOTE_NUMBER_BITS),
        velocity_m_s.x, velocity_m_s.y, velocity_m_s.z, (int)mote.id};
    ((struct PackedMote *)((char *)sim->query.view.buffer + RESOLVED_HEADER_BYTES))[index] = packed;
}

OMBRO_FN void finish_motes(const Sim *sim)
{
    *(uint32_t *)sim->query.view.buffer = mote_count(sim);
}
