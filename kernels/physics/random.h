/* Counter-based random numbers: each draw is a pure function of seed, purpose, subject and count,
 * so no result depends on a slot, a thread or the order of work. */
#pragma once

#include "kernels/physics/math.h"

/* Every stream is named here. Append only: the numbers are part of the state hash. */
typedef enum Purpose {
    FOR_GUSTS,
    FOR_FILL_TILE,
    FOR_ENTRY_TILE,
    FOR_DROP_PLACE,
    FOR_DROP_SIZE,
    FOR_RAIN_THINNING,
    FOR_ADDED_DROP,
    FOR_IMPACT,
    FOR_PARCEL,
    FOR_DROPLET,
    FOR_LANDING,
    FOR_UNEVENNESS,
    FOR_DRYING,
    FOR_PARTING,
    FOR_DRIPPING,
    FOR_SOAKING,
    FOR_SHEDDING,
    FOR_SPIN_UP,
    FOR_RIM_TILE,
    FOR_OPEN_TILE,
    FOR_EDDIES,
    FOR_CATCHING,
    FOR_WIPING,
    FOR_SPRAY,
    FOR_SOUND,
    FOR_COALESCENCE
} Purpose;

typedef struct Random {
    uint32_t a, b, c, d;
} Random;

/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011). */
OMBRO_FN Random philox(Random block, uint64_t key)
{
    uint32_t key_low = (uint32_t)key, key_high = (uint32_t)(key >> 32);
    for (int round = 0; round < 10; round++) {
        const uint64_t first = (uint64_t)block.a * 0xd2511f53u;
        const uint64_t second = (uint64_t)block.c * 0xcd9e8d57u;
        const Random next = {(uint32_t)(second >> 32) ^ block.b ^ key_low, (uint32_t)second,
                             (uint32_t)(first >> 32) ^ block.d ^ key_high, (uint32_t)first};
        block = next;
        key_low += 0x9e3779b9u;
        key_high += 0xbb67ae85u;
    }
    return block;
}

/* `count` is a step or an index, below 2^56. */
OMBRO_FN Random random_draw(uint64_t seed, Purpose purpose, uint64_t subject, uint64_t count)
{
    const Random block = {(uint32_t)subject, (uint32_t)(subject >> 32), (uint32_t)count,
                          (uint32_t)(count >> 32) << 8 | (uint32_t)purpose};
    return philox(block, seed);
}

/* Strictly between 0 and 1. */
OMBRO_FN float uniform(uint32_t bits)
{
    return ((float)(int32_t)(bits >> 9) + 0.5f) * 0x1p-23f;
}

OMBRO_FN uint64_t join_bits(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* Folds `value` into a hash, with the finaliser of SplitMix64. */
OMBRO_FN uint64_t hash_with(uint64_t hash, uint64_t value)
{
    uint64_t mixed = (hash ^ value) + 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9u;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebu;
    return mixed ^ mixed >> 31;
}

/* A Poisson variate by inversion, for means up to about 16, and at most 64. */
OMBRO_FN uint32_t poisson(float mean, uint32_t bits)
{
    const float draw = ((float)bits + 0.5f) * 0x1p-32f;
    if (mean < 0x1p-12f) /* exp(-mean) would round the chance of one away */
        return draw < mean;
    float chance = exp_f(-mean), above = 1 - chance;
    uint32_t count = 0;
    while (draw < above && chance > 1e-9f && count < 64) {
        count++;
        chance *= mean / (float)count;
        above -= chance;
    }
    return count;
}
