/* The integer operations that elements of one stage may share. They commute, or are used so that
 * the result does not depend on the order in which threads arrive. */
#pragma once

#include "kernels/physics/math.h"

/* One of several rows of counters, which the fold stage adds up. */
typedef struct Tally {
    uint64_t *row;
    size_t counter_stride;
} Tally;

OMBRO_FN uint64_t *tally_counter(Tally tally, uint32_t counter)
{
    return tally.row + counter * tally.counter_stride;
}

#ifdef __CUDACC__

OMBRO_FN void tally_add(Tally tally, uint32_t counter, uint64_t amount)
{
    atomicAdd((unsigned long long *)tally_counter(tally, counter), (unsigned long long)amount);
}

OMBRO_FN uint32_t take_ticket(uint32_t *next)
{
    return atomicAdd(next, 1u);
}

/* Returns what was there. */
OMBRO_FN uint32_t add_to_count(uint32_t *count, uint32_t amount)
{
    return atomicAdd(count, amount);
}

OMBRO_FN void raise_to(uint32_t *value, uint32_t least)
{
    atomicMax(value, least);
}

OMBRO_FN void set_flags(uint32_t *word, uint32_t flags)
{
    atomicOr(word, flags);
}

OMBRO_FN void set_bit(uint64_t *words, uint32_t bit)
{
    atomicOr((unsigned long long *)&words[bit / 64], 1ull << bit % 64);
}

OMBRO_FN void clear_bit(uint64_t *words, uint32_t bit)
{
    atomicAnd((unsigned long long *)&words[bit / 64], ~(1ull << bit % 64));
}

OMBRO_FN bool has_shared_bit(const uint64_t *words, uint32_t bit)
{
    return *(const volatile uint64_t *)&words[bit / 64] >> bit % 64 & 1;
}

OMBRO_FN void add_to_sum(uint64_t *sum, uint64_t amount)
{
    atomicAdd((unsigned long long *)sum, (unsigned long long)amount);
}

/* For one of a few sums that many elements add to. A warp adds up its share of each first. */
OMBRO_FN void add_to_crowded_sum(uint64_t *sum, uint64_t amount)
{
    const uint32_t peers = __match_any_sync(__activemask(), (unsigned long long)sum);
    unsigned long long total = 0;
    for (uint32_t left = peers; left; left &= left - 1)
        total += __shfl_sync(peers, (unsigned long long)amount, __ffs(left) - 1);
    if (threadIdx.x % 32 == __ffs(peers) - 1)
        add_to_sum(sum, total);
}

OMBRO_FN void raise_wide_to(uint64_t *value, uint64_t least)
{
    atomicMax((unsigned long long *)value, (unsigned long long)least);
}

/* Returns what was there. */
OMBRO_FN uint32_t replace_if(uint32_t *value, uint32_t expected, uint32_t replacement)
{
    return atomicCAS(value, expected, replacement);
}

/* Any value that it has had during the stage. */
OMBRO_FN uint32_t load_shared(const uint32_t *value)
{
    return __ldca(value);
}

OMBRO_FN void store_shared(uint32_t *value, uint32_t replacement)
{
    *(volatile uint32_t *)value = replacement;
}

#else

/* A CPU thread has a row to itself. */
OMBRO_FN void tally_add(Tally tally, uint32_t counter, uint64_t amount)
{
    *tally_counter(tally, counter) += amount;
}

/* The first of them. */
OMBRO_FN uint32_t take_tickets(uint32_t *next, uint32_t count)
{
    return __atomic_fetch_add(next, count, __ATOMIC_RELAXED);
}

OMBRO_FN uint32_t take_ticket(uint32_t *next)
{
    return take_tickets(next, 1);
}

OMBRO_FN uint32_t add_to_count(uint32_t *count, uint32_t amount)
{
    return take_tickets(count, amount);
}

OMBRO_FN void raise_to(uint32_t *value, uint32_t least)
{
    uint32_t seen = __atomic_load_n(value, __ATOMIC_RELAXED);
    while (seen < least && !__atomic_compare_exchange_n(value, &seen, least, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED))
        continue;
}

OMBRO_FN void set_flags(uint32_t *word, uint32_t flags)
{
    __atomic_fetch_or(word, flags, __ATOMIC_RELAXED);
}

OMBRO_FN void set_bit(uint64_t *words, uint32_t bit)
{
    __atomic_fetch_or(&words[bit / 64], (uint64_t)1 << bit % 64, __ATOMIC_RELAXED);
}

OMBRO_FN void clear_bit(uint64_t *words, uint32_t bit)
{
    __atomic_fetch_and(&words[bit / 64], ~((uint64_t)1 << bit % 64), __ATOMIC_RELAXED);
}

OMBRO_FN bool has_shared_bit(const uint64_t *words, uint32_t bit)
{
    return __atomic_load_n(&words[bit / 64], __ATOMIC_RELAXED) >> bit % 64 & 1;
}

OMBRO_FN void add_to_sum(uint64_t *sum, uint64_t amount)
{
    __atomic_fetch_add(sum, amount, __ATOMIC_RELAXED);
}

OMBRO_FN void add_to_crowded_sum(uint64_t *sum, uint64_t amount)
{
    add_to_sum(sum, amount);
}

OMBRO_FN void raise_wide_to(uint64_t *value, uint64_t least)
{
    for (uint64_t seen = __atomic_load_n(value, __ATOMIC_RELAXED); seen < least;)
        if (__atomic_compare_exchange_n(value, &seen, least, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return;
}

OMBRO_FN uint32_t replace_if(uint32_t *value, uint32_t expected, uint32_t replacement)
{
    __atomic_compare_exchange_n(value, &expected, replacement, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return expected;
}

OMBRO_FN uint32_t load_shared(const uint32_t *value)
{
    return __atomic_load_n(value, __ATOMIC_RELAXED);
}

OMBRO_FN void store_shared(uint32_t *value, uint32_t replacement)
{
    __atomic_store_n(value, replacement, __ATOMIC_RELAXED);
}

#endif
