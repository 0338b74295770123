/* The packing of streaks, tuned to a GPU's memory. The whole pool is streamed, which costs less
 * than fetching the velocities of one drop in twenty. The few that are strong enough to be drawn
 * wait in shared memory until there is one for each thread of the warp. */
#include "kernels/cuda/threads.cuh"
#include "kernels/stages/streaks.h"

enum { QUEUE_DEPTH = 64 };

struct Queue {
    Particle drops[QUEUE_DEPTH];
    uint32_t slots[QUEUE_DEPTH];
};

template <typename Value> struct alignas(16) Four {
    Value values[QUAD];
};

template <typename Value> OMBRO_FN Four<Value> load_four(const Value *column, uint32_t quad)
{
    return ((const Four<Value> *)column)[quad];
}

OMBRO_FN void load_quad(const Pool &pool, uint32_t quad, Particle drops[QUAD])
{
    const Four<float> x = load_four(pool.x, quad), y = load_four(pool.y, quad),
                      z = load_four(pool.z, quad), vx = load_four(pool.vx, quad),
                      vy = load_four(pool.vy, quad), vz = load_four(pool.vz, quad);
    const Four<uint32_t> volumes = load_four(pool.volume_pl, quad),
                         weights = load_four(pool.weight, quad);
    const Four<uint64_t> ids = load_four(pool.id, quad);
    UNROLLED (i, QUAD)
        drops[i] = Particle{{v3(x.values[i], y.values[i], z.values[i]),
                             v3(vx.values[i], vy.values[i], vz.values[i])},
                            volumes.values[i],
                            weights.values[i],
                            ids.values[i]};
}

/* Takes up to a warp's worth from the end of the queue, and returns how many are left. */
OMBRO_FN uint32_t pack_queued(const Sim &sim, const Queue &queue, uint32_t queued)
{
    const uint32_t left = queued - min(queued, 32u), place = left + lane_of_warp(),
                   own = min(place, queued - 1);
    __syncwarp();
    const Particle drop = particle_in(&sim, queue.slots[own], queue.drops[own]);
    const bool is_drawn =
        place < queued && is_strong(&sim, drop) && is_in_view(&sim.query.view, drop.motion);
    const uint32_t lanes = __ballot_sync(ALL_LANES, is_drawn),
                   first = take_tickets(&sim.state->streak_count, __popc(lanes));
    if (is_drawn)
        put_streak(&sim, first + rank_among(lanes), drop);
    __syncwarp();
    return left;
}

static __global__ void __launch_bounds__(SCAN_GROUP, 3) pack_kernel(const __grid_constant__ Sim sim)
{
    __shared__ Queue queues[WARPS];
    Queue &queue = queues[threadIdx.x / 32];
    const View *view = &sim.query.view;
    const uint32_t quads = slots_to_pack(&sim) / QUAD;
    const ScanHead holes = *sim.holes.scan.head;
    const float threshold = least_priority(&sim);
    uint32_t queued = 0;
    for (uint32_t quad = first_element(); quad < quads; quad += element_stride()) {
        Particle drops[QUAD];
        load_quad(sim.pool, quad, drops);
        /* Slots that the nursery decides are queued too. */
        uint32_t wanted =
            view->has_newborns ? free_bits(&sim, holes, quad / 16) >> quad % 16 * QUAD & 15 : 0;
        UNROLLED (i, QUAD)
            wanted |= ((drops[i].volume_pl > 0) & (priority_of(view, drops[i]) >= threshold)) << i;
        UNROLLED (i, QUAD) {
            const uint32_t lanes = __ballot_sync(ALL_LANES, wanted >> i & 1),
                           place = queued + rank_among(lanes);
            if (wanted >> i & 1) {
                queue.drops[place] = drops[i];
                queue.slots[place] = QUAD * quad + i;
            }
            queued += __popc(lanes);
            if (queued >= 32)
                queued = pack_queued(sim, queue, queued);
        }
    }
    if (queued > 0)
        pack_queued(sim, queue, queued);
}

void launch_pack(const Sim *sim, uint32_t blocks, uint32_t block_size, cudaStream_t stream)
{
    pack_kernel<<<blocks, block_size, 0, stream>>>(*sim);
}
