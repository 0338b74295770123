/* The sifting of suspects, with its lists filled a warp's worth at a time. */
#include "kernels/cuda/threads.cuh"
#include "kernels/stages/collide.h"

#include <algorithm>

enum { RESIDENT_BLOCKS = 5 };

/* sm_75 has room for 1,024 threads. */
#if __CUDA_ARCH__ == 750
#define LEAST_BLOCKS 4
#else
#define LEAST_BLOCKS RESIDENT_BLOCKS
#endif

static __global__ void __launch_bounds__(SCAN_GROUP, LEAST_BLOCKS)
    sift_kernel(const __grid_constant__ Sim sim)
{
    __shared__ Charge waiting_charges[WARPS][WarpList<Charge>::DEPTH];
    __shared__ uint32_t waiting_cases[WARPS][WarpList<uint32_t>::DEPTH];
    WarpList<Charge> charges = {waiting_charges[threadIdx.x / 32], &sim.state->charge_count, 0};
    WarpList<uint32_t> hard_cases = {waiting_cases[threadIdx.x / 32], &sim.state->hard_case_count,
                                     0};
    const auto put_charge = [&](uint32_t place, Charge charge) {
        list_charge(&sim, place, charge);
    };
    const auto put_case = [&](uint32_t place, uint32_t index) { sim.hard_cases[place] = index; };
    const uint32_t count = listed_suspects(&sim);
    for (uint32_t i = first_element(); i - lane_of_warp() < count; i += element_stride()) {
        Charge charge = {i, {0, 0}, NO_TRIANGLE};
        const Verdict verdict = i < count ? judge_suspect(&sim, &charge) : CLEARED;
        charges.add(verdict == CHARGED, charge, put_charge);
        hard_cases.add(verdict == HARD_CASE, i, put_case);
    }
    charges.flush(put_charge);
    hard_cases.flush(put_case);
}

void launch_sift(const Sim *sim, int multiprocessors, uint32_t block_size, cudaStream_t stream)
{
    const uint32_t blocks = std::min<uint32_t>(2 * RESIDENT_BLOCKS * multiprocessors,
                                               sim->suspect_capacity / block_size + 1);
    sift_kernel<<<blocks, block_size, 0, stream>>>(*sim);
}
