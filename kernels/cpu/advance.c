/* The advance stage in loops that the compiler turns into vector instructions. All the drops of a
 * batch fly, into scratch that stays in the first cache. Those that may have met something are then
 * looked at, and only the columns that have changed go back to the pool. */
#include "kernels/cpu/advance.h"

#include "kernels/cpu/vectors.h"
#include "kernels/stages/advance.h"

enum { BATCH = 128, BATCH_WORDS = BATCH / 64 };
enum { MOTION_COLUMNS = 6, SLOTS_PER_CACHE_LINE = 16, SLOTS_AHEAD = 3 * BATCH };

typedef struct __attribute__((aligned(64))) Scratch {
    float next[MOTION_COLUMNS][BATCH];
    FlightClass classes[BATCH];
    uint32_t indices[BATCH];
    float wind_shares[BATCH];
    uint8_t is_doubtful[BATCH], is_hole[BATCH];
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
#pragma omp simd
    for (size_t i = 0; i < BATCH; i++) {
        scratch->indices[i] = flight_class_of(drops->volume_pl[i]);
        scratch->wind_shares[i] = 1;
    }
    const FlightClass *table = sim->flight;
    for (size_t line = 0; line < BATCH; line += SLOTS_PER_CACHE_LINE) {
        /* This loop leaves the memory idle, so it fetches what later batches will read. */
        const void *const columns[] = {drops->x,  drops->y,  drops->z,        drops->vx,
                                       drops->vy, drops->vz, drops->volume_pl};
        for (size_t i = 0; i <= MOTION_COLUMNS; i++)
            __builtin_prefetch((const float *)columns[i] + line + SLOTS_AHEAD, 0, 2);
        for (size_t i = line; i < line + SLOTS_PER_CACHE_LINE; i++)
            scratch->classes[i] = table[scratch->indices[i]];
    }
    if (sim->wind.is_logarithmic) {
#pragma omp simd
        for (size_t i = 0; i < BATCH; i++)
            scratch->wind_shares[i] = logarithmic_share(&sim->wind, drops->y[i]);
    }
}

/* A function of its own, as the compiler keeps a simd loop's own structs in memory. */
OMBRO_HOT_FN void fly_one(const Pool *drops, const Pool *flown, Scratch *scratch, uint32_t i,
                          Vec3 wind_m_s, float dt_s, Box domain_m, float top_m)
{
    const Motion motion = load_motion(drops, i);
    const FlightClass *row = &scratch->classes[i],
                      drop = {row->decay, row->pull_m_s, row->brake_s_m, row->old_share};
    const Motion next =
        fly(motion, drop, scale_horizontal(wind_m_s, scratch->wind_shares[i]), dt_s);
    store_motion(flown, i, next);
    const bool is_above = is_over(top_m, motion.position_m, next.position_m),
               is_inside = box_contains(domain_m, next.position_m);
    scratch->indices[i] = !(is_above & is_inside);
}

/* All of the map's entries are fetched before the first is judged, so that the look-ups do not wait
 * for one another. Returns the count. */
OMBRO_HOT_FN uint32_t find_suspects(const Sim *sim, const Pool *drops, const Pool *flown,
                                    const uint64_t doubtful[BATCH_WORDS], uint32_t *suspects)
{
    const Clearance *map = &sim->clearance;
    uint32_t count = 0, doubts = 0, entries[BATCH];
    for (uint32_t word = 0; word < BATCH_WORDS; word++)
        for (uint64_t left = doubtful[word]; left; left &= left - 1, doubts++) {
            const uint32_t i = 64 * word + (uint32_t)__builtin_ctzll(left);
            suspects[doubts] = i;
            entries[doubts] =
                entry_over(map, load_motion(drops, i).position_m, load_motion(flown, i).position_m);
            __builtin_prefetch(map->entries + entries[doubts]);
        }
    for (uint32_t doubt = 0; doubt < doubts; doubt++) {
        const uint32_t i = suspects[doubt];
        const Vec3 from = load_motion(drops, i).position_m, to = load_motion(flown, i).position_m;
        suspects[count] = i;
        const bool is_inside = box_contains(sim->domain_m, to),
                   is_clear = has_headroom(map, map->entries[entries[doubt]], from, to);
        count += !(is_inside & is_clear);
    }
    return count;
}

/* A drop at its terminal speed in a steady wind keeps its velocity to the bit. */
OMBRO_HOT_FN void store_if_changed(float *column, const float *next)
{
    uint32_t difference = 0;
#pragma omp simd reduction(| : difference)
    for (size_t i = 0; i < BATCH; i++)
        difference |= float_bits(column[i]) ^ float_bits(next[i]);
    if (difference == 0)
        return;
#pragma omp simd
    for (size_t i = 0; i < BATCH; i++)
        column[i] = next[i];
}

/* Adds the batch's suspects to `suspects`, and returns how many. */
FOR_EACH_VECTOR_WIDTH static uint32_t advance_batch(const Sim *sim, uint32_t first,
                                                    Suspect *suspects)
{
    Scratch scratch;
    const Pool *pool = &sim->pool;
    const Pool drops = {.x = pool->x + first,
                        .y = pool->y + first,
                        .z = pool->z + first,
                        .vx = pool->vx + first,
                        .vy = pool->vy + first,
                        .vz = pool->vz + first,
                        .volume_pl = pool->volume_pl + first};
    const Pool flown = {.x = scratch.next[0],
                        .y = scratch.next[1],
                        .z = scratch.next[2],
                        .vx = scratch.next[3],
                        .vy = scratch.next[4],
                        .vz = scratch.next[5]};
    look_up(sim, &drops, &scratch);

    const Vec3 wind_m_s = sim->state->wind_m_s;
    const Box domain_m = sim->domain_m;
    const float dt_s = sim->dt_s, top_m = sim->clearance.top_m;
#pragma omp simd
    for (uint32_t i = 0; i < BATCH; i++)
        fly_one(&drops, &flown, &scratch, i, wind_m_s, dt_s, domain_m, top_m);
#pragma omp simd
    for (size_t i = 0; i < BATCH; i++) {
        scratch.is_doubtful[i] = (uint8_t)scratch.indices[i];
        scratch.is_hole[i] = drops.volume_pl[i] == 0;
    }

    uint64_t doubtful[BATCH_WORDS];
    for (size_t word = 0; word < BATCH_WORDS; word++) {
        const uint64_t holes = pack_flags(scratch.is_hole + 64 * word);
        sim->holes.words[first / 64 + word] = holes;
        doubtful[word] = pack_flags(scratch.is_doubtful + 64 * word) & ~holes;
    }
    uint32_t *places = scratch.indices;
    const uint32_t count = find_suspects(sim, &drops, &flown, doubtful, places);
    for (uint32_t i = 0; i < count; i++)
        suspects[i] = (Suspect){load_motion(&drops, places[i]), drops.volume_pl[places[i]],
                                first + places[i]};
    float *const columns[] = {drops.x, drops.y, drops.z, drops.vx, drops.vy, drops.vz};
    for (size_t i = 0; i < MOTION_COLUMNS; i++)
        store_if_changed(columns[i], scratch.next[i]);
    return count;
}

/* The lines that newborns will be written to. */
static void fetch_holes(const Sim *sim, uint32_t chunk)
{
    const Pool *pool = &sim->pool;
    for (uint32_t word = chunk * CHUNK_WORDS; word < (chunk + 1) * CHUNK_WORDS; word++)
        for (uint64_t left = sim->holes.words[word]; left; left &= left - 1) {
            const uint32_t slot = 64 * word + (uint32_t)__builtin_ctzll(left);
            if (sim->state->has_weights)
                __builtin_prefetch(pool->weight + slot, 1);
            __builtin_prefetch(pool->id + slot, 1);
        }
}

void cpu_advance(const Sim *sim, uint32_t first_chunk, uint32_t end_chunk, Tally tally)
{
    /* Suspects wait here, so that threads seldom queue for tickets. */
    Suspect suspects[CHUNK_BITS];
    uint32_t count = 0;
    for (uint32_t first = first_chunk * CHUNK_BITS, end = end_chunk * CHUNK_BITS; first < end;
         first += BATCH) {
        if (first % CHUNK_BITS == 0 && first + CHUNK_BITS < end)
            fetch_holes(sim, first / CHUNK_BITS + 1);
        for (uint32_t word = first / 64; word < (first + BATCH) / 64; word++)
            seat_newborns(sim, word, tally);
        count += advance_batch(sim, first, suspects + count);
        if (count + BATCH <= CHUNK_BITS && first + BATCH < end)
            continue;
        const uint32_t place = take_tickets(&sim->state->suspect_count, count);
        for (uint32_t i = 0; i < count; i++)
            list_suspect(sim, place + i, suspects[i]);
        count = 0;
    }
}
