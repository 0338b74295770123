/* A mote and one neighbour, under Wendland's C2 kernel.
 *
 * What a pair contributes is rounded to an integer before it is summed. So a back end may share a
 * list among threads or vector lanes in any way, and two motes push each other exactly alike. */
#pragma once

#include "kernels/stages/resolved/lists.h"

#define MOTE_PEAK (21 / (2 * PI_F * MOTE_REACH * MOTE_REACH * MOTE_REACH))
#define MOTE_SLOPE (20 * MOTE_PEAK / (MOTE_REACH * MOTE_REACH))

typedef struct Pair {
    uint32_t place;
    float mirror;  /* -1 for an image, by which what points along y is multiplied */
    Vec3 offset;   /* from the neighbour */
    Vec3 velocity; /* the mote's, less the neighbour's */
    float distance, per_distance;
    float rest;  /* 1 - distance / MOTE_REACH, or 0 */
    float slope; /* the kernel's gradient is -slope * offset */
} Pair;

/* A GPU reads 16 bytes at once, and not only the members that are used, which would take twice the
 * loads. A vector loop cannot copy a struct, and so reads those. */
#ifdef __CUDACC__
template <typename Type> OMBRO_HOT_FN Type read_whole(const Type *from)
{
    uint4 parts[sizeof(Type) / 16];
    UNROLLED (i, sizeof(Type) / 16)
        parts[i] = __ldg((const uint4 *)from + i);
    Type whole;
    memcpy(&whole, parts, sizeof whole);
    return whole;
}
#define FETCH(Type, name, from) const Type name##_copy = read_whole(from), *name = &name##_copy
#else
#define FETCH(Type, name, from) const Type *name = from
#endif

OMBRO_HOT_FN Pair pair_with(const Mote *motes, const Mote *mote, uint32_t entry)
{
    const uint32_t flip = 0 - (entry >> 31);
    Pair pair;
    pair.place = entry & ~IMAGE_BIT;
    FETCH(Mote, other, &motes[pair.place]);
    pair.mirror = float_from_bits(float_bits(1) | (entry & IMAGE_BIT));
    pair.offset = offset_from(mote, other->x, other->y, other->z, flip);
    pair.velocity =
        v3(mote->velocity.x - other->velocity.x, mote->velocity.y - pair.mirror * other->velocity.y,
           mote->velocity.z - other->velocity.z);
    pair.distance = ordinary_root(v3_dot(pair.offset, pair.offset) + 1e-8f);
    pair.per_distance = ordinary_reciprocal(pair.distance);
    pair.rest = max_f(1 - pair.distance * (1 / MOTE_REACH), 0);
    pair.slope = MOTE_SLOPE * pair.rest * pair.rest * pair.rest;
    return pair;
}

/* For parts of less than 8. Their sums wrap, and are read as signed. */
OMBRO_HOT_FN uint32_t rounded_part(float part)
{
    return (uint32_t)(int32_t)(part * 0x1p28f);
}

OMBRO_HOT_FN float sum_of_parts(uint32_t sum)
{
    return (float)(int32_t)sum * 0x1p-28f;
}

OMBRO_HOT_FN void add_parts(uint32_t sums[3], Vec3 parts)
{
    sums[0] += rounded_part(parts.x);
    sums[1] += rounded_part(parts.y);
    sums[2] += rounded_part(parts.z);
}

OMBRO_HOT_FN Vec3 vector_of_parts(const uint32_t sums[3])
{
    return v3(sum_of_parts(sums[0]), sum_of_parts(sums[1]), sum_of_parts(sums[2]));
}

OMBRO_HOT_FN uint32_t list_length(const Resolved *resolved, uint32_t index)
{
    return min_u(resolved->listed[index], MOST_LISTED);
}
