/* Whether, and when, two particles touch in the coming step.
 *
 * Weights follow Shima's super-droplets. A pair's cross-section is multiplied by the greater
 * weight, and each drop of the lighter particle then meets one of the heavier's. Where that would
 * reach far, as for a parcel of thousands of specks, the cross-section is divided by a whole number
 * and each drop meets a bunch of so many. Either way the expected number of collisions is right. */
#pragma once

#include "kernels/stages/advance.h"

/* A particle, and how it would end the step if it met nothing. */
typedef struct Flyer {
    Particle drop;
    Motion next;
} Flyer;

OMBRO_FN uint32_t weight_in(const Sim *sim, uint32_t slot)
{
    return sim->state->has_weights ? sim->pool.weight[slot] : 1;
}

OMBRO_FN Flyer flyer_in(const Sim *sim, uint32_t slot)
{
    const Particle drop = {load_motion(&sim->pool, slot), sim->pool.volume_pl[slot],
                           weight_in(sim, slot), sim->pool.id[slot]};
    const Flyer flyer = {drop, fly_in_wind(sim, drop.motion, drop.volume_pl, sim->state->wind_m_s)};
    return flyer;
}

OMBRO_FN float radius_of(Particle drop)
{
    return diameter_of((float)drop.volume_pl) / 2;
}

/* No pair reaches further than the sum of these. The factor 2 lets weights that differ by less meet
 * one to one, and the last term lets a parcel of small drops meet a large one so. */
OMBRO_FN float room_of(Particle drop)
{
    const float weight = (float)drop.weight, radius_m = radius_of(drop);
    return drop.weight == 1 ? radius_m
                            : sqrtf(2 * weight) * radius_m + min_f(sqrtf(weight) * 1e-3f, 0.01f);
}

typedef struct Pairing {
    float reach_m;  /* between their centres, at contact */
    uint32_t bunch; /* the heavier's drops that each of the lighter's meets */
} Pairing;

OMBRO_FN Pairing pairing_of(Particle a, Particle b)
{
    const uint32_t heavy = max_u(a.weight, b.weight), light = min_u(a.weight, b.weight);
    const float radii_m = radius_of(a) + radius_of(b), room_m = room_of(a) + room_of(b);
    const float crowding = (float)heavy * (radii_m / room_m) * (radii_m / room_m);
    const uint32_t bunch =
        min_u(max_u((uint32_t)min_f(ceilf(crowding), 0x1p31f), 1), heavy / light);
    const Pairing pairing = {min_f(sqrtf((float)heavy / (float)bunch) * radii_m, room_m), bunch};
    return pairing;
}

/* They start from one point, which is the splash law's simplification and not a collision. */
OMBRO_FN bool are_of_one_splash(uint64_t a, uint64_t b)
{
    return kind_of(a) == DROPLET && kind_of(b) == DROPLET && ((a ^ b) & FAMILY_MASK) == 0;
}

#define NO_TOUCH (-1.0f)

/* The share of the step after which they come within reach. Those that start so do not touch, and
 * since a step starts on the very bits on which the last one ended, no passage counts twice. */
OMBRO_FN float touching_share(const Flyer *a, const Flyer *b)
{
    const float reach_m = pairing_of(a->drop, b->drop).reach_m, reach_m2 = reach_m * reach_m;
    const Vec3 before = v3_sub(b->drop.motion.position_m, a->drop.motion.position_m),
               after = v3_sub(b->next.position_m, a->next.position_m),
               closing = v3_sub(after, before);
    const float closing_m2 = v3_dot(closing, closing);
    if (v3_dot(before, before) <= reach_m2 || closing_m2 < 1e-30f || v3_dot(before, closing) >= 0 ||
        are_of_one_splash(a->drop.id, b->drop.id))
        return NO_TOUCH;
    const float nearest = -v3_dot(before, closing) / closing_m2;
    const Vec3 miss = v3_add_scaled(before, closing, nearest);
    const float depth_m2 = reach_m2 - v3_dot(miss, miss);
    if (v3_dot(after, after) > reach_m2 && !(nearest < 1 && depth_m2 >= 0))
        return NO_TOUCH;
    return clamp_f(nearest - sqrtf(max_f(depth_m2, 0) / closing_m2), 0, 1);
}

/* The same whichever comes first. */
OMBRO_FN uint64_t pair_key(uint64_t a, uint64_t b)
{
    return hash_with(hash_with(0, a < b ? a : b), a < b ? b : a);
}

enum { BID_TIME_SHIFT = 40, BID_TIMES = 1 << 23 };

/* Earlier touches bid more, and the ids break ties. It is never zero. */
OMBRO_FN uint64_t bid_of(float share, uint64_t key)
{
    const uint64_t earliness = BID_TIMES - whole_part(share * BID_TIMES, BID_TIMES - 1);
    return earliness << BID_TIME_SHIFT | key >> (64 - BID_TIME_SHIFT);
}

OMBRO_FN float share_of_bid(uint64_t bid)
{
    return ((float)(BID_TIMES - (int32_t)(bid >> BID_TIME_SHIFT)) + 0.5f) / BID_TIMES;
}
