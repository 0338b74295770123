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

/* Those for whom the stash has no place are put back as they were. */
OMBRO_HOT_FN void stash_suspects(const Sim *sim, const Pool *drops, const Pool *before,
                                 uint32_t first)
{
    for (uint32_t base = 0; base < CHUNK_BITS; base += 64)
        for (uint64_t left = sim->suspects.words[(first + base) / 64]; left; left &= left - 1) {
            const uint32_t i = base + (uint32_t)__builtin_ctzll(left);
            Stashed *entry = stash_entry(sim, first + i);
            if (entry)
                *entry = (Stashed){load_motion(before, i), drops->volume_pl[i], 0};
            else
                store_motion(drops, i, load_motion(before, i));
        }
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

    uint64_t *suspects = sim->suspects.words + first / 64;
    for (uint32_t word = 0; word < CHUNK_WORDS; word++) {
        const uint32_t base = 64 * word;
        sim->holes.words[first / 64 + word] = pack_flags(scratch.is_hole + base);
        suspects[word] = 0;
        for (uint64_t left =
                 pack_flags(scratch.is_doubtful + base) | pack_flags(scratch.is_hole + base);
             left; left &= left - 1) {
            const uint32_t i = base + (uint32_t)__builtin_ctzll(left);
            const Motion motion = load_motion(&before, i);
            if (scratch.is_hole[i])
                store_motion(&drops, i, motion);
            else if (!flies_freely(sim, motion.position_m, load_motion(&drops, i).position_m))
                suspects[word] |= (uint64_t)1 << i % 64;
        }
    }
    stash_suspects(sim, &drops, &before, (uint32_t)first);
}

void cpu_advance_chunk(const Sim *sim, uint32_t chunk)
{
    advance_chunk(sim, chunk);
}
