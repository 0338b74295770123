/* A uniform grid for finding neighbours, in two or three dimensions, made by a counting sort.
 *
 * Cells share a table of buckets that grows with the number of elements, so empty space costs
 * nothing. The cells of a row have consecutive buckets, and each row starts at a hashed place. A
 * bucket may thus hold strangers from far away, which a test of distance turns down.
 *
 * Sorting takes four stages: every element `enrol`s; `drain_bucket` is scanned into `starts`; every
 * element is `seat`ed; and each learns its `sorted_place`. Within a bucket elements follow their
 * keys, so the order does not depend on which thread came first. */
#pragma once

#include "kernels/stages/atomics.h"
#include "kernels/stages/scan.h"

/* Enough that no two of the 3 x 3 rows around a cell overlap. */
enum { MIN_BUCKETS = 256 };

typedef struct Enrolment {
    uint32_t bucket, ticket;
} Enrolment;

typedef struct NeighbourGrid {
    uint32_t *bucket_count; /* a power of two, which may change before a sort */
    uint32_t *members;      /* by bucket; zero between sorts */
    Scan starts;
    Enrolment *enrolments;   /* by element */
    uint64_t *keys;          /* by seat */
    uint32_t cells_per_span; /* in the 2^32 units that coordinates span */
} NeighbourGrid;

typedef struct Cell {
    uint32_t x, y, z;
} Cell;

/* Sorted places, from `first` to before `end`. */
typedef struct Places {
    uint32_t first, end;
} Places;

/* The elements of a row of cells, which goes on at the table's start if it passes the end. */
typedef struct Row {
    Places places;
    uint32_t wrapped_end;
} Row;

OMBRO_FN uint32_t buckets_for(uint32_t elements)
{
    uint32_t buckets = MIN_BUCKETS;
    while (buckets < elements)
        buckets *= 2;
    return buckets;
}

OMBRO_HOT_FN uint32_t cell_of(const NeighbourGrid *grid, uint32_t coordinate)
{
    return (uint32_t)((uint64_t)coordinate * grid->cells_per_span >> 32);
}

/* Rows are spread by the reciprocals of the plastic number and of its square. */
OMBRO_HOT_FN uint32_t bucket_of(Cell cell, uint32_t buckets)
{
    const uint32_t turn = cell.y * 0xc13fa9a9u + cell.z * 0x91e10da5u;
    return (cell.x + (uint32_t)((uint64_t)turn * buckets >> 32)) & (buckets - 1);
}

OMBRO_FN void enrol(const NeighbourGrid *grid, uint32_t element, Cell cell)
{
    const uint32_t bucket = bucket_of(cell, *grid->bucket_count);
    const Enrolment enrolment = {bucket, take_ticket(&grid->members[bucket])};
    grid->enrolments[element] = enrolment;
}

OMBRO_FN uint32_t drain_bucket(const NeighbourGrid *grid, uint32_t bucket)
{
    const uint32_t members = grid->members[bucket];
    if (members > 0)
        grid->members[bucket] = 0;
    return members;
}

/* By bucket, and within it by arrival. That is enough for a user to whom order means nothing. */
OMBRO_FN uint32_t seat_of(const NeighbourGrid *grid, uint32_t element)
{
    const Enrolment enrolment = grid->enrolments[element];
    return scan_before(&grid->starts, enrolment.bucket) + enrolment.ticket;
}

/* No two elements may have the same key. */
OMBRO_FN void seat(const NeighbourGrid *grid, uint32_t element, uint64_t key)
{
    grid->keys[seat_of(grid, element)] = key;
}

OMBRO_FN uint32_t sorted_place(const NeighbourGrid *grid, uint32_t element, uint64_t key)
{
    const uint32_t bucket = grid->enrolments[element].bucket;
    const uint32_t first = scan_before(&grid->starts, bucket),
                   end = scan_after(&grid->starts, bucket);
    uint32_t place = first;
    for (uint32_t other = first; other < end; other++)
        place += grid->keys[other] < key;
    return place;
}

OMBRO_FN uint32_t sorted_count(const NeighbourGrid *grid)
{
    return grid->starts.head->total;
}

/* The elements of `length` cells along x, which must be fewer than the buckets. */
OMBRO_HOT_FN Row row_from(const NeighbourGrid *grid, Cell first, uint32_t length)
{
    const uint32_t buckets = grid->starts.head->items, total = sorted_count(grid);
    const uint32_t low = bucket_of(first, buckets), high = (low + length) & (buckets - 1);
    const uint32_t end = scan_before(&grid->starts, high);
    const Row row = {{scan_before(&grid->starts, low), high < low ? total : end},
                     high < low ? end : 0};
    return row;
}

OMBRO_HOT_FN bool has_places(Row row)
{
    return row.places.first < row.places.end || row.wrapped_end > 0;
}

/* What is left of a row after its `places`. */
OMBRO_HOT_FN Row rest_of(Row row)
{
    const Row rest = {{0, row.wrapped_end}, 0};
    return rest;
}
