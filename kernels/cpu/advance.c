/* The advance stage in loops that the compiler turns into vector instructions. All the drops of a
 * chunk fly; those that may have met something are then looked at one by one. */
#include "kernels/cpu/advance.h"

#include "kernels/stages/advance.h"

#if defined(__x86_64__)
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

enum { SLOTS_PER_CACHE_LINE = 16 };

typedef struct Scratch {
    float decay[CHUNK_BITS], pull[CHUNK_BITS], brake[CHUNK_BITS], old_share[CHUNK_BITS];
    float wind_share[CHUNK_BITS];
    float before[6][CHUNK_BITS];
    uint8_t is_doubtful[CHUNK_BITS], is_hole[CHUNK_BITS];
} Scratch;

/* Packs 64 bytes of 0 or 1 into a word, on a little-endian machine. */
OMBRO_HOT_FN uint64_t pack_flags(const uint8_t *flags)
{
    uint64_t word = 0;
    for (size_t i = 0; i < 8; i++) {
        uint64_t eight;
        memcpy(&eight, flags + 8 * i, sizeof eight);
        word |= (eight * 0x0102040810204080u >> 56) << 8 * i;
    }
    return word;
}

OMBRO_HOT_FN void look_up(const Sim *sim, const Pool *drops, Scratch *scratch)
{
    for (uint32_t line = 0; line < CHUNK_BITS; line += SLOTS_PER_CACHE_LINE) {
        /* This loop leaves the memory idle, so it fetches what the next ones will read. */
        const float *const columns[] = {drops->x,  drops->y,  drops->z,
                                        drops->vx, drops->vy, drops->vz};
        for (int i = 0; i < 6; i++)
            __builtin_prefetch(columns[i] + line, 1);
        for (uint32_t i = line; i < line + SLOTS_PER_CACHE_LINE; i++) {
            const FlightClass drop = sim->flight[flight_class_of(drops->volume_pl[i])];
            scratch->decay[i] = drop.decay;
            scratch->pull[i] = drop.pull_m_s;
            scratch->brake[i] = drop.brake_s_m;
            scratch->old_share[i] = drop.old_share;
            scratch->wind_share[i] = 1;
        }
    }
    if (sim->wind.is_logarithmic) {
#pragma omp simd
        for (size_t i = 0; i < CHUNK_BITS; i++)
            scratch->wind_share[i] = logarithmic_share(&sim->wind, drops->y[i]);
    }
}

/* A function of its own, as the compiler keeps a simd loop's own structs in memory. */
OMBRO_HOT_FN void fly_one(const Pool *drops, const Pool *before, Scratch *scratch, uint32_t i,
                          Vec3 wind_m_s, float dt_s, Box domain_m, float top_m)
{
    const Motion motion = load_motion(drops, i);
    const FlightClass drop = {scratch->decay[i], scratch->pull[i], scratch->brake[i],
                              scratch->old_share[i]};
    const Motion next = fly(motion, drop, scale_horizontal(wind_m_s, scratch->wind_share[i]), dt_s);
    store_motion(before, i, motion);
    store_motion(drops, i, next);
    const bool is_above_all = min_f(motion.position_m.y, next.position_m.y) > top_m;
    scratch->is_doubtful[i] = !(is_above_all & box_contains(domain_m, next.position_m));
    scratch->is_hole[i] = drops->volume_pl[i] == 0;
}

FOR_EACH_VECTOR_WIDTH static void advance_chunk(const Sim *sim, uint32_t chunk)
{
    Scratch scratch;
    const Pool *pool = &sim->pool;
    const size_t first = (size_t)chunk * CHUNK_BITS;
    const Pool drops = {.x = pool->x + first,
                        .y = pool->y + first,
                        .z = pool->z + first,
                        .vx = pool->vx + first,
                        .vy = pool->vy + first,
                        .vz = pool->vz + first,
                        .volume_pl = pool->volume_pl + first};
    const Pool before = {.x = scratch.before[0],
                         .y = scratch.before[1],
                         .z = scratch.before[2],
                         .vx = scratch.before[3],
                         .vy = scratch.before[4],
                         .vz = scratch.before[5]};
    look_up(sim, &drops, &scratch);

    const Vec3 wind_m_s = sim->state->wind_m_s;
    const Box domain_m = sim->domain_m;
    const float dt_s = sim->dt_s, top_m = sim->clearance.top_m;
#pragma omp simd
    for (uint32_t i = 0; i < CHUNK_BITS; i++)
        fly_one(&drops, &before, &scratch, i, wind_m_s, dt_s, domain_m, top_m);

    for (uint32_t base = 0; base < CHUNK_BITS; base += 64) {
        const uint64_t holes = pack_flags(scratch.is_hole + base);
        sim->holes.words[(first + base) / 64] = holes;
        for (uint64_t left = pack_flags(scratch.is_doubtful + base) & ~holes; left;
             left &= left - 1) {
            const uint32_t i = base + (uint32_t)__builtin_ctzll(left);
            const Suspect drop = {load_motion(&before, i), drops.volume_pl[i], (uint32_t)first + i};
            if (!flies_freely(sim, drop.motion.position_m, load_motion(&drops, i).position_m))
                list_suspect(sim, take_ticket(&sim->state->suspect_count), drop);
        }
    }
}

void cpu_advance_chunk(const Sim *sim, uint32_t chunk, Tally tally)
{
    for (uint32_t i = 0; i < CHUNK_WORDS; i++)
        seat_newborns(sim, chunk * CHUNK_WORDS + i, tally);
    advance_chunk(sim, chunk);
}
