/* Stages that read the motes and change nothing. */
#pragma once

#include "kernels/resolved_layout.h"
#include "kernels/stages/query.h"
#include "kernels/stages/resolved/bearings.h"

/* Sums of what is not whole are signed, and in these units. */
#define AUDIT_FINE 0x1p32f

enum {
    AUDIT_MOTE_COUNT = QUERY + QUERY_COUNTERS - 16,
    AUDIT_MOTE_HASH,
    AUDIT_MOTE_NEIGHBOURS,
    AUDIT_MOTE_WETTED,
    AUDIT_MOTE_SPEED2,
    AUDIT_MOTE_VELOCITY,                        /* x, y, z */
    AUDIT_MOTE_PLACE = AUDIT_MOTE_VELOCITY + 3, /* likewise, in units of positions */
};

OMBRO_FN void tally_finely(Tally tally, uint32_t counter, float amount)
{
    tally_add(tally, counter, (uint64_t)(int64_t)(amount * AUDIT_FINE));
}

OMBRO_FN void audit_mote(const Sim *sim, uint32_t index, Tally tally)
{
    const Resolved *resolved = sim->resolved;
    const Mote mote = resolved->motes[index];
    uint64_t hash = hash_with(hash_with(0, join_bits(mote.x, mote.y)), join_bits(mote.z, mote.id));
    hash = hash_with_pair(hash, mote.velocity.x, mote.velocity.y);
    tally_add(tally, AUDIT_MOTE_HASH, hash_with_pair(hash, mote.velocity.z, mote.pressure));
    tally_add(tally, AUDIT_MOTE_COUNT, 1);
    tally_add(tally, AUDIT_MOTE_NEIGHBOURS,
              (uint64_t)bearing_at(resolved->bearings, index).neighbours);
    if (resolved->has_surface)
        tally_finely(tally, AUDIT_MOTE_WETTED, wetted_by(mote_place(&mote).y));
    /* Over the speed of sound, since a short substep would leave too few digits. */
    const Vec3 mach = v3_scale(mote.velocity, 1 / resolved->liquid.sound_speed);
    tally_finely(tally, AUDIT_MOTE_SPEED2, v3_dot(mach, mach));
    const uint32_t place[3] = {mote.x, mote.y, mote.z};
    for (uint32_t axis = 0; axis < 3; axis++) {
        tally_finely(tally, AUDIT_MOTE_VELOCITY + axis, along_axis(mach, axis));
        tally_add(tally, AUDIT_MOTE_PLACE + axis, (uint64_t)(int64_t)(int32_t)place[axis]);
    }
}

OMBRO_FN void pack_mote(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Resolved *resolved = sim->resolved;
    const Mote mote = resolved->motes[index];
    const Vec3 velocity_m_s = mote_velocity_m_s(resolved, &mote),
               place_m = v3_add_scaled(mote_offset_m(resolved, &mote), velocity_m_s,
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
