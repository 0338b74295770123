/* The packing of streaks, tuned to a GPU's memory. Few drops are strong enough to be drawn. Their
 * slots wait in shared memory until there is one for each thread of the warp, and only then are
 * their velocities read. */
#include "kernels/cuda/threads.cuh"
#include "kernels/stages/streaks.h"

enum { QUEUE_DEPTH = 32 + 32 * QUAD };

/* A bit for each of four slots that may be strong. Those that the nursery decides count as such. */
OMBRO_FN uint32_t find_strong(const Sim &sim, ScanHead holes, uint32_t quad)
{
    const Pool &pool = sim.pool;
    const float4 x = ((const float4 *)pool.x)[quad], y = ((const float4 *)pool.y)[quad],
                 z = ((const float4 *)pool.z)[quad];
    const uint4 volumes = ((const uint4 *)pool.volume_pl)[quad],
                weights = ((const uint4 *)pool.weight)[quad];
    const ulonglong2 low = ((const ulonglong2 *)pool.id)[2 * quad],
                     high = ((const ulonglong2 *)pool.id)[2 * quad + 1];
    const Particle drops[QUAD] = {{{v3(x.x, y.x, z.x), {}}, volumes.x, weights.x, low.x},
                                  {{v3(x.y, y.y, z.y), {}}, volumes.y, weights.y, low.y},
                                  {{v3(x.z, y.z, z.z), {}}, volumes.z, weights.z, high.x},
                                  {{v3(x.w, y.w, z.w), {}}, volumes.w, weights.w, high.y}};
    uint32_t bits = sim.query.view.has_newborns
                        ? free_bits(&sim, holes, quad / 16) >> quad % 16 * QUAD & 15
                        : 0;
    UNROLLED (i, QUAD)
        bits |= is_strong(&sim, drops[i]) << i;
    return bits;
}

/* Takes up to a warp's worth from the end of the queue, and returns how many are left. */
OMBRO_FN uint32_t pack_queued(const Sim &sim, const uint32_t *queue, uint32_t queued)
{
    const uint32_t left = queued - min(queued, 32u), place = left + lane_of_warp();
    __syncwarp();
    const uint32_t slot = queue[min(place, queued - 1)];
    const Particle drop = particle_in(&sim, slot, load_particle(&sim.pool, slot));
    const bool is_drawn =
        place < queued && is_strong(&sim, drop) && is_in_view(&sim.query.view, drop.motion);
    const uint32_t lanes = __ballot_sync(ALL_LANES, is_drawn),
                   first = take_tickets(&sim.state->streak_count, __popc(lanes));
    if (is_drawn)
        put_streak(&sim, first + rank_among(lanes), drop);
    __syncwarp();
    return left;
}

static __global__ void __launch_bounds__(SCAN_GROUP, 5) pack_kernel(const __grid_constant__ Sim sim)
{
    __shared__ uint32_t queues[WARPS][QUEUE_DEPTH];
    uint32_t *queue = queues[threadIdx.x / 32], queued = 0;
    const uint32_t quads = slots_to_pack(&sim) / QUAD;
    const ScanHead holes = *sim.holes.scan.head;
    for (uint32_t quad = first_element(); quad < quads; quad += element_stride()) {
        const uint32_t strong = find_strong(sim, holes, quad);
        UNROLLED (i, QUAD) {
            const uint32_t lanes = __ballot_sync(ALL_LANES, strong >> i & 1);
            if (strong >> i & 1)
                queue[queued + rank_among(lanes)] = QUAD * quad + i;
            queued += __popc(lanes);
        }
        while (queued >= (quad + element_stride() < quads ? 32 : 1))
            queued = pack_queued(sim, queue, queued);
    }
}

void launch_pack(const Sim *sim, uint32_t blocks, uint32_t block_size, cudaStream_t stream)
{
    pack_kernel<<<2 * blocks, block_size, 0, stream>>>(*sim);
}
