/* Prefix sums, and sets of bits indexed by them.
 *
 * These stand in for queues. A stage marks or counts in place, the back end scans, and the next
 * stage asks "which is the n-th?". Nothing can overflow, and the order is the same everywhere. */
#pragma once

#include "kernels/physics/math.h"

enum { SCAN_GROUP = 256, CHUNK_WORDS = 8, CHUNK_BITS = 64 * CHUNK_WORDS };

typedef struct ScanHead {
    uint32_t items, total;
    uint32_t finished_blocks; /* the CUDA back end's; zero between stages */
} ScanHead;

/* Sums in two levels, by SCAN_GROUP items. */
typedef struct Scan {
    ScanHead *head;
    uint32_t *before_group, *within_group;
} Scan;

/* The scan counts the bits of each chunk. */
typedef struct BitSet {
    uint64_t *words;
    Scan scan;
} BitSet;

typedef struct Found {
    uint32_t item, rank; /* the rank-th of what that item counted */
} Found;

OMBRO_FN uint32_t divide_up(uint32_t count, uint32_t size)
{
    return count / size + (count % size != 0);
}

OMBRO_FN uint32_t count_bits(uint64_t word)
{
#ifdef __CUDACC__
    return __popcll(word);
#else
    return (uint32_t)__builtin_popcountll(word);
#endif
}

/* The place of the set bit that has `rank` set bits below it. */
OMBRO_FN uint32_t select_bit(uint64_t word, uint32_t rank)
{
    uint32_t place = 0;
    for (uint32_t width = 32; width > 0; width /= 2) {
        const uint32_t below = count_bits(word >> place & (((uint64_t)1 << width) - 1));
        place += rank >= below ? width : 0;
        rank -= rank >= below ? below : 0;
    }
    return place;
}

/* The last of `count` ascending sums, starting at zero, that is at most `value`. */
OMBRO_FN uint32_t last_at_most(const uint32_t *sums, uint32_t count, uint32_t value)
{
    uint32_t found = 0;
    for (; count > 1; count -= count / 2)
        found += sums[found + count / 2] <= value ? count / 2 : 0;
    return found;
}

/* The sum of the counts before an item. */
OMBRO_HOT_FN uint32_t scan_before(const Scan *scan, uint32_t item)
{
    return scan->before_group[item / SCAN_GROUP] + scan->within_group[item];
}

/* The same with the item's own. */
OMBRO_FN uint32_t scan_after(const Scan *scan, uint32_t item)
{
    return item + 1 < scan->head->items ? scan_before(scan, item + 1) : scan->head->total;
}

/* For an index below the total. */
OMBRO_FN Found scan_find(const Scan *scan, uint32_t index)
{
    const uint32_t items = scan->head->items;
    const uint32_t group = last_at_most(scan->before_group, divide_up(items, SCAN_GROUP), index);
    const uint32_t first = group * SCAN_GROUP, rest = index - scan->before_group[group];
    const uint32_t item =
        first + last_at_most(scan->within_group + first, min_u(items - first, SCAN_GROUP), rest);
    const Found found = {item, rest - scan->within_group[item]};
    return found;
}

OMBRO_FN const uint64_t *chunk_words(const BitSet *set, uint32_t chunk)
{
    return set->words + (size_t)chunk * CHUNK_WORDS;
}

OMBRO_FN uint32_t bits_in_chunk(const BitSet *set, uint32_t chunk)
{
    uint32_t count = 0;
    for (int i = 0; i < CHUNK_WORDS; i++)
        count += count_bits(chunk_words(set, chunk)[i]);
    return count;
}

/* The member that has `index` members before it. */
OMBRO_FN uint32_t bitset_select(const BitSet *set, uint32_t index)
{
    Found found = scan_find(&set->scan, index);
    uint32_t word = found.item * CHUNK_WORDS;
    while (found.rank >= count_bits(set->words[word]))
        found.rank -= count_bits(set->words[word++]);
    return word * 64 + select_bit(set->words[word], found.rank);
}

/* How many members lie before `bit`. */
OMBRO_FN uint32_t bitset_rank(const BitSet *set, uint32_t bit)
{
    const uint32_t chunk = bit / CHUNK_BITS;
    uint32_t rank = scan_before(&set->scan, chunk);
    for (uint32_t word = chunk * CHUNK_WORDS; word < bit / 64; word++)
        rank += count_bits(set->words[word]);
    return rank + count_bits(set->words[bit / 64] & (((uint64_t)1 << bit % 64) - 1));
}

OMBRO_FN bool bitset_has(const BitSet *set, uint32_t bit)
{
    return set->words[bit / 64] >> bit % 64 & 1;
}
