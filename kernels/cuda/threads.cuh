/* Where a thread stands among those of its kernel. */
#pragma once

#include "kernels/cuda/kernels.cuh"
#include "kernels/stages/pool.h"

#define ALL_LANES 0xffffffffu
#define UNROLLED(i, count) _Pragma("unroll") for (uint32_t i = 0; i < (count); i++)

enum { WARPS = SCAN_GROUP / 32, QUAD = 4 /* slots, whose floats make one wide access */ };

OMBRO_FN uint32_t first_element()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

OMBRO_FN uint32_t element_stride()
{
    return gridDim.x * blockDim.x;
}

OMBRO_FN uint32_t lane_of_warp()
{
    return threadIdx.x % 32;
}

/* How many of the lanes in `lanes` come before this one. */
OMBRO_FN uint32_t rank_among(uint32_t lanes)
{
    return __popc(lanes & ((1u << lane_of_warp()) - 1));
}

OMBRO_FN Tally thread_tally(const Sim &sim)
{
    return tally_row(&sim, first_element() % CUDA_TALLY_ROWS);
}

/* The first of `count` tickets, for a whole warp. */
OMBRO_FN uint32_t take_tickets(uint32_t *next, uint32_t count)
{
    const uint32_t first = lane_of_warp() == 0 && count > 0 ? atomicAdd(next, count) : 0;
    return __shfl_sync(ALL_LANES, first, 0);
}

/* Gathers a warp's items in shared memory, and appends them to a list a few dozen at a time. The
 * whole card can take only about one ticket a nanosecond from the same counter. */
template <typename Item> struct WarpList {
    enum { DEPTH = 96 };
    Item *waiting;
    uint32_t *tickets, count;

    /* The whole warp calls these. `put(place, item)` writes to the list. */
    template <typename Put> __device__ void add(bool has_item, const Item &item, Put put)
    {
        const uint32_t lanes = __ballot_sync(ALL_LANES, has_item);
        if (has_item)
            waiting[count + rank_among(lanes)] = item;
        count += __popc(lanes);
        if (count > DEPTH - 32)
            flush(put);
    }

    template <typename Put> __device__ void flush(Put put)
    {
        __syncwarp();
        const uint32_t first = take_tickets(tickets, count);
        for (uint32_t i = lane_of_warp(); i < count; i += 32)
            put(first + i, waiting[i]);
        __syncwarp();
        count = 0;
    }
};
