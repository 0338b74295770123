/* Random details as pure functions of a seed, so that the order of evaluation cannot matter. */
#pragma once

#include "kernels/physics/math.h"

/* A new seed for the `index`th part of something. The mixer is MurmurHash3's finaliser. */
static inline uint32_t subseed(uint32_t seed, int index)
{
    uint32_t bits = seed * 0x9e3779b1u + (uint32_t)index * 0x7feb352du + 0x632be5abu;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return bits ^ bits >> 16;
}

/* From 0 up to, but not including, 1. */
static inline float draw(uint32_t seed, int index)
{
    return (float)(subseed(seed, index) >> 8) * 0x1p-24f;
}

static inline float draw_between(uint32_t seed, int index, float low, float high)
{
    return mix_f(low, high, draw(seed, index));
}

/* From 0 to count - 1. */
static inline int draw_choice(uint32_t seed, int index, int count)
{
    return (int)(subseed(seed, index) % (uint32_t)count);
}
