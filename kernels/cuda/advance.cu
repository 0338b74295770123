/* The advance stage, tuned to a GPU's memory.
 *
 * While memory is saturated, every read that leaves the multiprocessor waits about a microsecond.
 * So a thread has four neighbouring slots and takes each look-up for all four together, the next
 * four are copied into shared memory meanwhile, and suspects are listed a warp's worth at a time.
 */
#include "kernels/cuda/threads.cuh"
#include "kernels/stages/advance.h"

#include <algorithm>
#include <cuda_pipeline.h>

enum { COLUMNS = 7, VOLUME = 6, QUEUE_DEPTH = 64, TURNS = 6 };

/* By column and slot, as bits. */
struct alignas(16) Quad {
    uint32_t words[COLUMNS][QUAD];
};

/* A quad's free slots, and how many come before it. */
struct Vacancies {
    uint32_t bits, first;
};

struct Shared {
    uint4 coming[COLUMNS][SCAN_GROUP];
    uint32_t queues[WARPS][COLUMNS + 1][QUEUE_DEPTH]; /* the last row has the slots */
    State state;
    ScanHead holes;
};

OMBRO_FN uint4 *column_of(const Pool &pool, uint32_t column)
{
    void *const columns[] = {pool.x, pool.y, pool.z, pool.vx, pool.vy, pool.vz, pool.volume_pl};
    return (uint4 *)columns[column];
}

OMBRO_FN Motion motion_in(const uint32_t *words, uint32_t stride)
{
    const auto at = [&](uint32_t column) { return float_from_bits(words[column * stride]); };
    return Motion{v3(at(0), at(1), at(2)), v3(at(3), at(4), at(5))};
}

OMBRO_FN void put_motion(uint32_t *words, uint32_t stride, Motion motion)
{
    const Vec3 place = motion.position_m, speed = motion.velocity_m_s;
    const float values[] = {place.x, place.y, place.z, speed.x, speed.y, speed.z};
    UNROLLED (column, VOLUME)
        words[column * stride] = float_bits(values[column]);
}

/* The pool passes through the caches once a step, and must not push the two tables out. Marking the
 * pool itself for early eviction would cost a tenth of the bandwidth. */
OMBRO_FN FlightClass read_and_keep(const FlightClass *from)
{
    FlightClass drop;
    asm volatile("ld.global.nc.L1::evict_last.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(drop.decay), "=f"(drop.pull_m_s), "=f"(drop.brake_s_m), "=f"(drop.old_share)
                 : "l"(from));
    return drop;
}

/* Boundless unless `is_needed`. A branch here would make four reads wait for one another. */
OMBRO_FN Headroom read_and_keep(const Headroom *from, bool is_needed)
{
    Headroom room = {-INFINITY, 0};
#if __CUDA_ARCH__ >= 800
    asm volatile("{.reg .pred needed; .reg .b64 policy;"
                 " setp.ne.u32 needed, %3, 0;"
                 " createpolicy.fractional.L2::evict_last.b64 policy;"
                 " @needed ld.global.nc.L2::cache_hint.v2.b32 {%0, %1}, [%2], policy;}"
                 : "+f"(room.top_m), "+r"(room.gap)
                 : "l"(from), "r"((uint32_t)is_needed));
#else
    if (is_needed)
        room = *from;
#endif
    return room;
}

OMBRO_FN void send_for(const Sim &sim, uint32_t quad, Shared &shared)
{
    UNROLLED (column, COLUMNS)
        __pipeline_memcpy_async(&shared.coming[column][threadIdx.x],
                                column_of(sim.pool, column) + quad, sizeof(uint4));
    __pipeline_commit();
}

OMBRO_FN Vacancies vacancies_of(const Sim &sim, const Shared &shared, uint32_t quad)
{
    const uint32_t word = quad / 16, shift = quad % 16 * QUAD;
    const uint64_t bits = free_bits(&sim, shared.holes, word);
    return Vacancies{(uint32_t)(bits >> shift) & 15,
                     free_slots_before(&sim, shared.holes, word) +
                         count_bits(bits & (((uint64_t)1 << shift) - 1))};
}

/* seat_newborns, in shared memory. Returns whether anything changed. */
OMBRO_FN bool take_newborns(const Sim &sim, uint32_t quad, Vacancies vacancies, Shared &shared)
{
    bool has_changed = false;
    uint32_t hole = vacancies.first;
    for (uint32_t left = vacancies.bits; left; left &= left - 1, hole++) {
        const uint32_t place = lowest_bit(left);
        uint32_t *words = &shared.coming[0][threadIdx.x].x + place,
                 &volume_pl = words[VOLUME * QUAD * SCAN_GROUP];
        if (awaits_newborn(&sim, &shared.state, hole)) {
            const Newborn newborn = sim.nursery.newborns[hole];
            put_motion(words, QUAD * SCAN_GROUP, newborn.particle.motion);
            volume_pl = newborn.particle.volume_pl;
            store_identity(&sim.pool, QUAD * quad + place, &newborn, shared.state.has_weights);
            has_changed = true;
        } else if (hole >= shared.state.holes_taken && volume_pl > 0) {
            volume_pl = 0;
            has_changed = true;
        }
    }
    return has_changed;
}

/* A drop at its terminal speed in a steady wind keeps its velocity to the bit, and then that need
 * not be written. Two threads share 32 bytes, which is the least that memory takes. */
OMBRO_FN void store_changes(const Sim &sim, uint32_t quad, const Quad &drops, const Quad &next,
                            bool has_newborns)
{
    uint32_t changed = has_newborns ? (1 << COLUMNS) - 1 : 0;
    UNROLLED (column, VOLUME) {
        uint32_t difference = 0;
        UNROLLED (i, QUAD)
            difference |= drops.words[column][i] ^ next.words[column][i];
        changed |= difference ? 1u << column : 0;
    }
    changed |= __shfl_xor_sync(ALL_LANES, changed, 1);
    UNROLLED (column, COLUMNS)
        if (changed >> column & 1)
            __stcg(column_of(sim.pool, column) + quad,
                   *(const uint4 *)(column == VOLUME ? drops : next).words[column]);
}

/* Eight threads put their four bits together. */
OMBRO_FN void store_holes(const Sim &sim, uint32_t quad, const Quad &drops)
{
    uint32_t bits = 0;
    UNROLLED (i, QUAD)
        bits |= drops.words[VOLUME][i] == 0 ? 1u << i : 0;
    bits <<= QUAD * (quad % 8);
    for (int distance = 1; distance < 8; distance *= 2)
        bits |= __shfl_xor_sync(ALL_LANES, bits, distance);
    if (quad % 8 == 0)
        ((uint32_t *)sim.holes.words)[quad / 8] = bits;
}

OMBRO_FN Quad fly_quad(const Sim &sim, const Quad &drops, Vec3 wind_m_s)
{
    FlightClass classes[QUAD];
    float shares[QUAD] = {1, 1, 1, 1};
    UNROLLED (i, QUAD)
        classes[i] = read_and_keep(&sim.flight[flight_class_of(drops.words[VOLUME][i])]);
    if (sim.wind.is_logarithmic)
        UNROLLED (i, QUAD)
            shares[i] = logarithmic_share(&sim.wind, float_from_bits(drops.words[1][i]));
    Quad next = {};
    UNROLLED (i, QUAD)
        put_motion(&next.words[0][i], QUAD,
                   fly(motion_in(&drops.words[0][i], QUAD), classes[i],
                       scale_horizontal(wind_m_s, shares[i]), sim.dt_s));
    return next;
}

/* A bit for each of the four for which flies_freely is false. */
OMBRO_FN uint32_t find_suspects(const Sim &sim, const Quad &drops, const Quad &next)
{
    const Clearance *map = &sim.clearance;
    Headroom rooms[QUAD];
    UNROLLED (i, QUAD) {
        const Vec3 from = motion_in(&drops.words[0][i], QUAD).position_m,
                   to = motion_in(&next.words[0][i], QUAD).position_m;
        rooms[i] = read_and_keep(&map->entries[entry_over(map, from, to)],
                                 (drops.words[VOLUME][i] > 0) & !is_over(map->top_m, from, to));
    }
    uint32_t suspects = 0;
    UNROLLED (i, QUAD) {
        const Vec3 from = motion_in(&drops.words[0][i], QUAD).position_m,
                   to = motion_in(&next.words[0][i], QUAD).position_m;
        const bool is_free = box_contains(sim.domain_m, to) & has_headroom(map, rooms[i], from, to);
        suspects |= (drops.words[VOLUME][i] > 0) & !is_free ? 1u << i : 0;
    }
    return suspects;
}

typedef uint32_t Queue[COLUMNS + 1][QUEUE_DEPTH];

OMBRO_FN void list_queue(const Sim &sim, const Queue &queue, uint32_t queued)
{
    __syncwarp();
    const uint32_t first = take_tickets(&sim.state->suspect_count, queued);
    for (uint32_t i = lane_of_warp(); i < queued; i += 32)
        list_suspect(
            &sim, first + i,
            Suspect{motion_in(&queue[0][i], QUEUE_DEPTH), queue[VOLUME][i], queue[COLUMNS][i]});
    __syncwarp();
}

OMBRO_FN uint32_t queue_suspects(const Sim &sim, uint32_t quad, const Quad &drops,
                                 uint32_t suspects, Queue &queue, uint32_t queued)
{
    UNROLLED (i, QUAD) {
        const uint32_t lanes = __ballot_sync(ALL_LANES, suspects >> i & 1),
                       place = queued + rank_among(lanes);
        if (suspects >> i & 1) {
            UNROLLED (column, COLUMNS)
                queue[column][place] = drops.words[column][i];
            queue[COLUMNS][place] = QUAD * quad + i;
        }
        queued += __popc(lanes);
        if (queued > QUEUE_DEPTH - 32) {
            list_queue(sim, queue, queued);
            queued = 0;
        }
    }
    return queued;
}

static __global__ void __launch_bounds__(SCAN_GROUP, 3)
    advance_kernel(const __grid_constant__ Sim sim)
{
    __shared__ Shared shared;
    const uint32_t quads = chunks_to_seat(&sim) * (CHUNK_BITS / QUAD);
    uint32_t quad = first_element(), queued = 0;
    if (quad < quads)
        send_for(sim, quad, shared);
    if (threadIdx.x == 0) {
        shared.holes = *sim.holes.scan.head;
        shared.state.wind_m_s = sim.state->wind_m_s;
        shared.state.holes_seated = sim.state->holes_seated;
        shared.state.has_weights = sim.state->has_weights;
        shared.state.holes_taken = sim.state->holes_taken;
    }
    __syncthreads();
    Queue &queue = shared.queues[threadIdx.x / 32];
    Vacancies vacancies = quad < quads ? vacancies_of(sim, shared, quad) : Vacancies{};
    for (; quad < quads; quad += element_stride()) {
        __pipeline_wait_prior(0);
        const bool has_newborns = take_newborns(sim, quad, vacancies, shared);
        Quad drops;
        UNROLLED (column, COLUMNS)
            *(uint4 *)drops.words[column] = shared.coming[column][threadIdx.x];
        const uint32_t coming = quad + element_stride();
        if (coming < quads)
            send_for(sim, coming, shared);
        __syncwarp();
        store_holes(sim, quad, drops);
        const Quad next = fly_quad(sim, drops, shared.state.wind_m_s);
        store_changes(sim, quad, drops, next, has_newborns);
        if (coming < quads)
            vacancies = vacancies_of(sim, shared, coming);
        const uint32_t suspects = find_suspects(sim, drops, next);
        if (__any_sync(ALL_LANES, suspects))
            queued = queue_suspects(sim, quad, drops, suspects, queue, queued);
    }
    if (queued > 0)
        list_queue(sim, queue, queued);
}

/* Blocks that end soon leave no long tail, and let the side lanes' blocks in. */
void launch_advance(const Sim *sim, int multiprocessors, uint32_t block_size, cudaStream_t stream)
{
    const uint32_t most = sim->likely_slots / (QUAD * block_size) + 1;
    const uint32_t blocks = std::max(std::min(most, 4u * multiprocessors), most / TURNS);
    advance_kernel<<<blocks, block_size, 0, stream>>>(*sim);
}
