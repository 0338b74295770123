/* A named kernel for each stage. Element counts live on the device, so every kernel is launched
 * with enough blocks to fill the card and strides over what there is; one graph then serves every
 * step. */
#include "kernels/cuda/kernels.cuh"
#include "kernels/cuda/threads.cuh"

#include "kernels/stages/arrivals.h"
#include "kernels/stages/catching.h"
#include "kernels/stages/collisions/all.h"
#include "kernels/stages/detail.h"
#include "kernels/stages/forecast.h"
#include "kernels/stages/glass_query.h"
#include "kernels/stages/ground/all.h"
#include "kernels/stages/moving/all.h"
#include "kernels/stages/open_rain.h"
#include "kernels/stages/ranks/mail.h"
#include "kernels/stages/reshape.h"
#include "kernels/stages/resolved/all.h"
#include "kernels/stages/ripples/all.h"
#include "kernels/stages/seek.h"
#include "kernels/stages/sound/all.h"
#include "kernels/stages/wakes/all.h"
#include "kernels/stages/wipers/all.h"

#include <algorithm>
#include <cub/block/block_scan.cuh>

/* Caps a thread's registers. Most stages wait on memory, and gain more from warps than they lose. A
 * walk through the grid would spill its registers, and so would finding an impact's cell. */
constexpr int most_registers(Stage stage)
{
#if __CUDA_ARCH__ >= 800 /* sm_75 has no room for the further threads */
    if (stage == STAGE_ENROL_PATHS || stage == STAGE_SEAT_STRETCHES)
        return 40;
#endif
    if (stage == STAGE_SWEEP_WET || stage == STAGE_TRY_WET || stage == STAGE_MEET_BODIES ||
        stage == STAGE_MAKE_CONTACTS || stage == STAGE_JUDGE_TOUCHES ||
        stage == STAGE_SETTLE_TOUCHES || stage == STAGE_SETTLE_LATE_TOUCHES)
        return 128;
    if (stage == STAGE_SWEEP_DRY || stage == STAGE_PREPARE_THROWERS || stage == STAGE_SPAWN ||
        stage == STAGE_CATCH_DROPS || stage == STAGE_WALK_BODIES)
        return 96;
    return stage == STAGE_TRY_DRY || stage == STAGE_WALK_HARD_CASES ? 80 : 64;
}

/* Smaller blocks share out a multiprocessor's 65,536 registers with less left over. */
constexpr uint32_t most_threads(Stage stage)
{
    return most_registers(stage) > 64 ? SCAN_GROUP / 2 : SCAN_GROUP;
}

#define KERNEL(id, name)                                                                         \
    static __global__ void __launch_bounds__(                                                    \
        most_threads(STAGE_##id), 65536 / most_threads(STAGE_##id) / most_registers(STAGE_##id)) \
        name(const __grid_constant__ Sim sim)

/* ---- Fold: a warp to a counter, whose rows lie side by side ---- */

KERNEL(FOLD_COUNTERS, fold_kernel)
{
    const uint32_t counter = first_element() / 32, lane = threadIdx.x % 32;
    uint64_t sum = 0;
    if (counter >= sim.counter_count)
        return;
    uint64_t *rows = tally_counter(tally_row(&sim, lane), counter);
#pragma unroll
    for (uint32_t row = 0; row < CUDA_TALLY_ROWS; row += 32)
        sum += rows[row];
#pragma unroll
    for (uint32_t row = 0; row < CUDA_TALLY_ROWS; row += 32)
        rows[row] = 0;
    for (int distance = 1; distance < 32; distance *= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    if (lane == 0)
        add_to_total(&sim.totals[counter], sum);
}

/* ---- Scans: a block to a group, and the block that finishes last sums the groups ---- */

using BlockScan = cub::BlockScan<uint32_t, SCAN_GROUP>;

OMBRO_FN void sum_groups(const Scan &scan, uint32_t items, BlockScan::TempStorage &storage)
{
    const uint32_t groups = divide_up(items, SCAN_GROUP);
    uint32_t total = 0;
    for (uint32_t first = 0; first < groups; first += SCAN_GROUP) {
        const uint32_t group = first + threadIdx.x;
        uint32_t before, sum;
        BlockScan(storage).ExclusiveSum(group < groups ? __ldcg(&scan.before_group[group]) : 0,
                                        before, sum);
        if (group < groups)
            scan.before_group[group] = total + before;
        total += sum;
        __syncthreads();
    }
    if (threadIdx.x == 0)
        *scan.head = ScanHead{items, total, 0};
}

template <typename Count> OMBRO_FN void scan_counts(const Scan &scan, uint32_t items, Count count)
{
    __shared__ BlockScan::TempStorage storage;
    const uint32_t groups = divide_up(items, SCAN_GROUP),
                   blocks = min_u(max_u(groups, 1), gridDim.x);
    if (blockIdx.x >= blocks)
        return;
    for (uint32_t group = blockIdx.x; group < groups; group += blocks) {
        const uint32_t item = group * SCAN_GROUP + threadIdx.x;
        uint32_t before, sum;
        BlockScan(storage).ExclusiveSum(item < items ? count(item) : 0, before, sum);
        if (item < items)
            scan.within_group[item] = before;
        if (threadIdx.x == 0)
            scan.before_group[group] = sum;
        __syncthreads();
    }
    __threadfence();
    const bool is_last = threadIdx.x == 0 && take_ticket(&scan.head->finished_blocks) == blocks - 1;
    if (__syncthreads_or(is_last))
        sum_groups(scan, items, storage);
}

/* ---- The other stages ---- */

#define ONCE_KERNEL(id, function) \
    KERNEL(id, function##_kernel) \
    {                             \
        function(&sim);           \
    }

#define EACH_KERNEL(id, function, count_of)                                  \
    KERNEL(id, function##_kernel)                                            \
    {                                                                        \
        const uint32_t count = count_of(&sim);                               \
        for (uint32_t i = first_element(); i < count; i += element_stride()) \
            function(&sim, i, thread_tally(sim));                            \
    }

#define MARK_KERNEL(id, function, count_of, set)                                                   \
    KERNEL(id, function##_kernel)                                                                  \
    {                                                                                              \
        const uint32_t count = count_of(&sim), padded = divide_up(count, CHUNK_BITS) * CHUNK_BITS; \
        for (uint32_t i = first_element(); i < padded; i += element_stride()) {                    \
            const uint32_t bits =                                                                  \
                __ballot_sync(ALL_LANES, i < count && function(&sim, i, thread_tally(sim)));       \
            if (i % 32 == 0)                                                                       \
                ((uint32_t *)sim.set.words)[i / 32] = bits;                                        \
        }                                                                                          \
    }

#define SCAN_KERNEL(id, function, count_of, scan)                                             \
    KERNEL(id, function##_over_##count_of)                                                    \
    {                                                                                         \
        scan_counts(sim.scan, count_of(&sim), [&](uint32_t i) { return function(&sim, i); }); \
    }

STAGES(ONCE_KERNEL, EACH_KERNEL, MARK_KERNEL, SCAN_KERNEL)

/* Several times what fits at once, so that a slow block does not hold up the end of a kernel. */
static uint32_t block_count(const Sim *sim, Stage stage, int multiprocessors)
{
    const uint32_t likely =
        stage == STAGE_PACK_OPEN_RAIN   ? sim->query.open.tile_count
        : stage >= FIRST_RESOLVED_STAGE ? sim->mote_capacity
        : stage >= FIRST_GLASS_STAGE    ? sim->glass.likely_nodes
        : stage >= FIRST_GROUND_STAGE
            ? std::max({sim->ground.cell_count, sim->ground.count_x * sim->ground.count_z,
                        sim->ground.spin_up.packet_count})
            : sim->likely_slots;
    return std::min(16u * multiprocessors, likely / SCAN_GROUP + 4);
}

#define ONCE_CASE(id, function)                       \
    case STAGE_##id:                                  \
        function##_kernel<<<1, 1, 0, stream>>>(*sim); \
        break;

#define EACH_CASE(id, function, ...)                                \
    case STAGE_##id:                                                \
        function##_kernel<<<blocks, block_size, 0, stream>>>(*sim); \
        break;

#define SCAN_CASE(id, function, count_of, scan)                              \
    case STAGE_##id:                                                         \
        function##_over_##count_of<<<blocks, SCAN_GROUP, 0, stream>>>(*sim); \
        break;

cudaError_t launch_stage(const Sim *sim, Stage stage, int multiprocessors, uint32_t block_size,
                         cudaStream_t stream)
{
    const uint32_t blocks =
        block_count(sim, stage, multiprocessors) * (SCAN_GROUP / most_threads(stage));
    block_size = std::min(block_size, most_threads(stage));
    if (stage == STAGE_AUDIT) {
        launch_audit(sim, blocks, block_size, stream);
        return cudaGetLastError();
    }
    if (IS_HEAVY_IN_3D(stage)) {
        launch_resolved(sim, stage, block_size, stream);
        return cudaGetLastError();
    }
    if (IS_HEAVY_ON_GLASS(stage) || stage == STAGE_LINK_SPECKS) {
        launch_teams(
            sim, stage,
            std::min(2 * LANES * block_count(sim, stage, multiprocessors), 32u * multiprocessors),
            block_size, stream);
        return cudaGetLastError();
    }
    switch (stage) {
    case STAGE_ADVANCE:
        launch_advance(sim, multiprocessors, block_size, stream);
        break;
    case STAGE_SIFT_SUSPECTS:
        launch_sift(sim, multiprocessors, block_size, stream);
        break;
    case STAGE_PACK_STREAKS:
        launch_pack(sim, blocks, block_size, stream);
        break;
    case STAGE_FOLD_COUNTERS:
        fold_kernel<<<sim->counter_count * 32 / SCAN_GROUP + 1, SCAN_GROUP, 0, stream>>>(*sim);
        break;
        STAGES(ONCE_CASE, EACH_CASE, EACH_CASE, SCAN_CASE)
    }
    return cudaGetLastError();
}

cudaError_t check_kernels()
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, fold_kernel);
}
