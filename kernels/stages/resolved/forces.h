/* The second sum over neighbours: the forces on a mote, and its move.
 *
 * Motes are kept evenly spaced by shifting them, and not by a repulsion, which would give the water
 * the friction of sand. Only the part of a pair's motion that the smooth flow does not explain is
 * damped beyond the water's own viscosity. */
#pragma once

#include "kernels/stages/resolved/bearings.h"

/* The viscosity of that part, and the speed of a shift, over the speed of sound. */
#define NOISE_DAMPING 0.06f
#define SHIFT_SPEED 0.2f
#define SHIFT_REACH 1.3f

typedef struct Push {
    uint32_t sums[7]; /* the force, the crowding, and the virial */
} Push;

/* Twice the mean of the two motes' rates of strain, between the offset and itself. */
OMBRO_HOT_FN float strain_along(const Pair *pair, const Bearing *own, const Bearing *other)
{
    const Vec3 r = pair->offset;
    return r.x * ((own->xx + other->xx) * r.x + (own->xy + pair->mirror * other->xy) * r.y +
                  (own->xz + other->xz) * r.z) +
           r.y * ((own->yy + other->yy) * r.y + (own->yz + pair->mirror * other->yz) * r.z) +
           r.z * (own->zz + other->zz) * r.z;
}

/* Over the offset (Monaghan and Gingold 1983). To the water's own viscosity an image moves against
 * its mote along the surface too, so that nothing slips. */
OMBRO_HOT_FN float viscous_push(const Liquid *liquid, const Pair *pair, const Mote *mote,
                                const Bearing *own, const Bearing *other)
{
    const Vec3 r = pair->offset;
    const float parting = v3_dot(r, pair->velocity),
                slip = r.x * (mote->velocity.x - pair->velocity.x) +
                       r.z * (mote->velocity.z - pair->velocity.z);
    const float noise =
        parting - clamp_f(strain_along(pair, own, other) / 2, -MOTE_REACH, MOTE_REACH);
    return -10 * pair->slope * min_f(pair->per_distance * pair->per_distance, 16) *
           ((own->viscosity + other->viscosity) / 2 * (parting + (1 - pair->mirror) * slip) +
            NOISE_DAMPING * liquid->sound_speed * noise);
}

OMBRO_HOT_FN Push push_around(const Resolved *resolved, uint32_t index, uint32_t first,
                              uint32_t stride)
{
    const Mote *motes = resolved->motes, mote = motes[index];
    const BearingTile *bearings = resolved->bearings;
    const Bearing own = bearing_at(bearings, index);
    const Liquid liquid = resolved->liquid;
    const uint32_t *list = list_of(resolved, index), length = list_length(resolved, index);
    Push push = {{0}};
    for (uint32_t i = first; i < length; i += stride) {
        const Pair pair = pair_with(motes, &mote, list[i]);
        const Bearing others = bearing_at(bearings, pair.place), *other = &others;
        const Vec3 r = pair.offset,
                   outward = v3(other->outward.x, pair.mirror * other->outward.y, other->outward.z);
        const float own_out = v3_dot(own.outward, r), other_out = v3_dot(outward, r),
                    wall = own.wall_tension + other->wall_tension;

        /* The density's second term pushes by the kernel's second derivatives. */
        const float bend = 3 * MOTE_SLOPE / MOTE_REACH * pair.rest * pair.rest * pair.per_distance *
                           (own.squeeze * own_out - other->squeeze * other_out);
        const float radial = pair.slope * (own.pressure + other->pressure - wall) + bend +
                             viscous_push(&liquid, &pair, &mote, &own, other);
        Vec3 force = v3_add(
            v3_scale(r, radial),
            v3_add(v3_scale(own.outward, pair.slope * (own.along * own_out - own.squeeze)),
                   v3_scale(outward, pair.slope * (other->along * other_out + other->squeeze))));
        force.y += pair.slope * wall * r.y;
        add_parts(push.sums, force);
        push.sums[6] += rounded_part(v3_dot(r, force));

        const float overlap = max_f(1 - pair.distance * (1 / SHIFT_REACH), 0);
        add_parts(push.sums + 3, v3_scale(r, overlap * overlap * pair.per_distance));
    }
    return push;
}

OMBRO_HOT_FN uint32_t units_of(float spacings)
{
    const float units = clamp_f(spacings, -1, 1) * SPACING_UNITS;
    return (uint32_t)(int32_t)(units + (units < 0 ? -0.5f : 0.5f));
}

OMBRO_HOT_FN void carry_mote(const Resolved *resolved, uint32_t index, const Push *push)
{
    const Liquid *liquid = &resolved->liquid;
    const Bearing bearing = bearing_at(resolved->bearings, index);
    Mote mote = resolved->motes[index];
    const Vec3 velocity = v3_add(v3_scale(mote.velocity, liquid->kept_velocity),
                                 v3_add(vector_of_parts(push->sums), liquid->gravity));
    const float speed = v3_length(velocity), most = liquid->sound_speed;
    mote.velocity = speed > most ? v3_scale(velocity, most / speed) : velocity;

    /* Deep down, the pressure is the mean normal stress of all forces. In a free surface that would
     * count the tension, and a shift there runs along the surface only. */
    const Vec3 outward = bearing.outward, crowding = vector_of_parts(push->sums + 3);
    const float steepness = sqrtf(v3_dot(outward, outward) + 1e-12f),
                exposure = min_f(steepness * (MOTE_REACH / 0.3f), 1);
    mote.pressure = mix_f(sum_of_parts(push->sums[6]) / 6, bearing.fluid_pressure, exposure);
    const Vec3 shift =
                   v3_add_scaled(crowding, outward,
                                 -exposure * v3_dot(crowding, outward) / (steepness * steepness)),
               move = v3_add_scaled(mote.velocity, shift, SHIFT_SPEED * liquid->sound_speed);
    mote.x += units_of(move.x);
    mote.y += units_of(move.y);
    mote.z += units_of(move.z);
    if (resolved->has_surface && (int32_t)mote.y < 0) { /* it trades places with its image */
        mote.y = 0 - mote.y;
        mote.velocity.y = -mote.velocity.y;
    }
    resolved->next_motes[index] = mote;
}

OMBRO_HOT_FN void move_mote(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Push push = push_around(sim->resolved, index, 0, 1);
    carry_mote(sim->resolved, index, &push);
}
