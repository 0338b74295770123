/* The particle pool. Drops never move between slots; births fill holes, lowest first. */
#pragma once

#include "kernels/physics/random.h"
#include "kernels/stages/sim.h"

#define FAMILY_MASK ((1u << FAMILY_BITS) - 1)

OMBRO_FN Kind kind_of(uint64_t id)
{
    return (Kind)(id >> KIND_SHIFT);
}

OMBRO_FN uint64_t make_id(Kind kind, uint64_t hash)
{
    return (uint64_t)kind << KIND_SHIFT | (hash & (((uint64_t)1 << KIND_SHIFT) - 1));
}

/* 1 + the first detail box that holds the point, or 0. */
OMBRO_FN uint32_t zone_of(const Sim *sim, Vec3 point_m)
{
    for (uint32_t i = 0; i < sim->detail.zone_count; i++)
        if (box_contains(sim->detail.boxes_m[i], point_m))
            return i + 1;
    return 0;
}

OMBRO_FN uint64_t water_of(Particle particle)
{
    return (uint64_t)particle.volume_pl * particle.weight;
}

OMBRO_HOT_FN Motion load_motion(const Pool *pool, uint32_t slot)
{
    const Motion motion = {v3(pool->x[slot], pool->y[slot], pool->z[slot]),
                           v3(pool->vx[slot], pool->vy[slot], pool->vz[slot])};
    return motion;
}

OMBRO_HOT_FN void store_motion(const Pool *pool, uint32_t slot, Motion motion)
{
    pool->x[slot] = motion.position_m.x;
    pool->y[slot] = motion.position_m.y;
    pool->z[slot] = motion.position_m.z;
    pool->vx[slot] = motion.velocity_m_s.x;
    pool->vy[slot] = motion.velocity_m_s.y;
    pool->vz[slot] = motion.velocity_m_s.z;
}

OMBRO_FN Particle load_particle(const Pool *pool, uint32_t slot)
{
    const Particle particle = {load_motion(pool, slot), pool->volume_pl[slot], pool->weight[slot],
                               pool->id[slot]};
    return particle;
}

OMBRO_FN uint32_t chunks_in_use(const Sim *sim)
{
    return sim->state->chunks_in_use;
}
OMBRO_FN uint32_t slots_in_use(const Sim *sim)
{
    return chunks_in_use(sim) * CHUNK_BITS;
}

/* The holes that were indexed come first, then the slots above them. */
OMBRO_FN uint32_t free_slot(const Sim *sim, uint32_t index)
{
    const ScanHead holes = *sim->holes.scan.head;
    return index < holes.total ? bitset_select(&sim->holes, index)
                               : holes.items * CHUNK_BITS + (index - holes.total);
}

OMBRO_FN uint32_t own_used_slots(const Sim *sim)
{
    const ScanHead holes = *sim->holes.scan.head;
    return holes.items * CHUNK_BITS - holes.total + sim->state->holes_taken;
}

OMBRO_FN uint32_t own_free_slots(const Sim *sim)
{
    return sim->pool.capacity - own_used_slots(sim);
}

/* ---- The room of the whole world, by which every rank decides as a lone one would ---- */

OMBRO_FN uint64_t world_slots(const Sim *sim)
{
    return sim->pool.capacity + sim->ranks.slots_elsewhere;
}

OMBRO_FN uint32_t world_thrower_capacity(const Sim *sim)
{
    return sim->thrower_capacity + sim->ranks.throwers_elsewhere;
}

/* No step could fill more than 32 bits can count. */
OMBRO_FN uint32_t room_beside(const Sim *sim, uint64_t taken)
{
    const uint64_t room = taken < world_slots(sim) ? world_slots(sim) - taken : 0;
    return room < 4000000000u ? (uint32_t)room : 4000000000u;
}

OMBRO_FN uint64_t world_used_slots(const Sim *sim)
{
    return own_used_slots(sim) + sim->state->used_elsewhere;
}

OMBRO_FN uint32_t free_slot_count(const Sim *sim)
{
    return room_beside(sim, world_used_slots(sim));
}

/* ---- Births that all ranks know of are dealt out in turn, from another one in each step ---- */

OMBRO_FN uint32_t first_dealt(const Sim *sim)
{
    return (sim->ranks.rank + (uint32_t)(sim->state->step & INT32_MAX)) % (sim->ranks.others + 1);
}

/* How many of so many come to this rank. */
OMBRO_FN uint32_t dealt_count(const Sim *sim, uint32_t count)
{
    const uint32_t others = sim->ranks.others;
    return others == 0 ? count : (count + others - first_dealt(sim)) / (others + 1);
}

/* Among all, the place of this rank's `own`-th. */
OMBRO_FN uint32_t dealt_index(const Sim *sim, uint32_t own)
{
    return sim->ranks.others == 0 ? own : own * (sim->ranks.others + 1) + first_dealt(sim);
}

#define NOT_DEALT 0xffffffffu

/* Its inverse. */
OMBRO_FN uint32_t own_index(const Sim *sim, uint32_t index)
{
    const uint32_t ranks = sim->ranks.others + 1;
    return ranks == 1 ? index : index % ranks == first_dealt(sim) ? index / ranks : NOT_DEALT;
}

/* ---- Births ---- */

/* The inverse of free_slot, for the first slot of a word of the holes. */
OMBRO_FN uint32_t free_slots_before(const Sim *sim, ScanHead holes, uint32_t word)
{
    const uint32_t chunk = word / CHUNK_WORDS;
    if (chunk >= holes.items)
        return holes.total + (64 * word - holes.items * CHUNK_BITS);
    const uint32_t place = (word - 1) % CHUNK_WORDS; /* the first word finds the spare top bit */
    return scan_before(&sim->holes.scan, chunk) +
           (uint32_t)(sim->nursery.word_ranks[chunk] >> 9 * place & 511);
}

/* The slots of a word that were free when the holes were indexed. */
OMBRO_FN uint64_t free_bits(const Sim *sim, ScanHead holes, uint32_t word)
{
    return word / CHUNK_WORDS < holes.items ? sim->holes.words[word] : UINT64_MAX;
}

/* What a newborn has beside its motion and volume. */
OMBRO_FN void store_identity(const Pool *pool, uint32_t slot, const Newborn *newborn,
                             bool has_weights)
{
    if (has_weights)
        pool->weight[slot] = newborn->particle.weight;
    pool->id[slot] = newborn->particle.id;
    if (pool->parent_id)
        pool->parent_id[slot] = newborn->parent_id;
}

OMBRO_FN void move_in(const Pool *pool, uint32_t slot, const Newborn *newborn, bool has_weights)
{
    pool->volume_pl[slot] = newborn->particle.volume_pl;
    if (newborn->particle.volume_pl == 0)
        return;
    store_motion(pool, slot, newborn->particle.motion);
    store_identity(pool, slot, newborn, has_weights);
}

OMBRO_FN void keep_newborn(const Sim *sim, uint32_t own, Particle particle, uint64_t parent_id)
{
    const Newborn newborn = {particle, parent_id};
    const uint32_t hole = sim->state->holes_taken + own;
    if (hole < sim->nursery.capacity)
        sim->nursery.newborns[hole] = newborn;
    else
        move_in(&sim->pool, free_slot(sim, hole), &newborn, true);
    if (particle.weight != 1 && !load_shared(&sim->state->has_weights))
        store_shared(&sim->state->has_weights, true);
}

OMBRO_FN void keep_hole(const Sim *sim, uint32_t own)
{
    const uint32_t hole = sim->state->holes_taken + own;
    if (hole < sim->nursery.capacity)
        sim->nursery.newborns[hole].particle.volume_pl = 0;
    else
        sim->pool.volume_pl[free_slot(sim, hole)] = 0;
}

/* What a lone rank admits, it has room for. */
OMBRO_FN bool is_kept_here(const Sim *sim, uint32_t own)
{
    return sim->ranks.others == 0 || own < own_free_slots(sim);
}

/* Makes the index-th birth of a stage, which `take_slots` must follow. */
OMBRO_FN void give_birth(const Sim *sim, uint32_t index, Particle particle, uint64_t parent_id,
                         Tally tally)
{
    const uint32_t own = own_index(sim, index);
    if (is_kept_here(sim, own))
        keep_newborn(sim, own, particle, parent_id);
    tally_add(tally, BORN + kind_of(particle.id), 1);
}

/* Each index that `take_slots` counts needs a birth, or this. */
OMBRO_FN void forgo_birth(const Sim *sim, uint32_t index)
{
    const uint32_t own = own_index(sim, index);
    if (is_kept_here(sim, own))
        keep_hole(sim, own);
}

OMBRO_FN uint32_t words_in_use(const Sim *sim)
{
    return chunks_in_use(sim) * CHUNK_WORDS;
}

/* A pool that has just shrunk still has the volumes of those that died at its end. */
OMBRO_FN uint32_t chunks_to_seat(const Sim *sim)
{
    return max_u(chunks_in_use(sim), sim->holes.scan.head->items);
}

OMBRO_FN uint32_t words_to_seat(const Sim *sim)
{
    return chunks_to_seat(sim) * CHUNK_WORDS;
}

/* Whether the index-th free slot gets a newborn from the nursery. */
OMBRO_FN bool awaits_newborn(const Sim *sim, const State *state, uint32_t hole)
{
    return hole >= state->holes_seated && hole < min_u(state->holes_taken, sim->nursery.capacity);
}

/* Brings the slots of a word up to date with the deaths and births since the last advance. */
OMBRO_FN void seat_newborns(const Sim *sim, uint32_t word, Tally unused)
{
    (void)unused;
    const ScanHead holes = *sim->holes.scan.head;
    uint64_t left = free_bits(sim, holes, word);
    for (uint32_t hole = left ? free_slots_before(sim, holes, word) : 0; left;
         left &= left - 1, hole++) {
        const uint32_t slot = 64 * word + count_bits(~left & (left - 1));
        if (awaits_newborn(sim, sim->state, hole)) {
            const Newborn newborn = sim->nursery.newborns[hole];
            move_in(&sim->pool, slot, &newborn, sim->state->has_weights);
        } else if (hole >= sim->state->holes_taken && sim->pool.volume_pl[slot] > 0) {
            sim->pool.volume_pl[slot] = 0;
        }
    }
}

OMBRO_FN void commit_seating(const Sim *sim)
{
    sim->state->holes_seated = sim->state->holes_taken;
}

OMBRO_FN void take_own_slots(const Sim *sim, uint32_t count)
{
    State *state = sim->state;
    state->is_overfull |= count > own_free_slots(sim);
    count = min_u(count, own_free_slots(sim));
    if (count == 0)
        return;
    state->holes_taken += count;
    const ScanHead holes = *sim->holes.scan.head;
    if (state->holes_taken <= holes.total && state->chunks_in_use >= holes.items)
        return;
    state->chunks_in_use =
        max_u(state->chunks_in_use, free_slot(sim, state->holes_taken - 1) / CHUNK_BITS + 1);
}

OMBRO_FN void take_slots(const Sim *sim, uint32_t count)
{
    sim->state->used_elsewhere += count - dealt_count(sim, count);
    take_own_slots(sim, dealt_count(sim, count));
}

/* Its volume stays until the newborns are seated, which mostly overwrite it. */
OMBRO_FN void remove_particle(const Sim *sim, uint32_t slot, Kind kind, Tally tally)
{
    set_bit(sim->holes.words, slot);
    tally_add(tally, DIED + kind, 1);
}

/* Also finds the last chunk with a drop in it, so that a pool that empties gets cheaper. */
OMBRO_FN uint32_t count_holes(const Sim *sim, uint32_t chunk)
{
    const uint64_t *words = chunk_words(&sim->holes, chunk);
    uint32_t holes = count_bits(words[0]);
    uint64_t word_ranks = 0;
    for (uint32_t i = 1; i < CHUNK_WORDS; i++) {
        word_ranks |= (uint64_t)holes << 9 * (i - 1);
        holes += count_bits(words[i]);
    }
    sim->nursery.word_ranks[chunk] = word_ranks;
    const bool is_last = chunk + 1 == chunks_in_use(sim);
    if (holes < CHUNK_BITS && (is_last || bits_in_chunk(&sim->holes, chunk + 1) == CHUNK_BITS))
        raise_to(&sim->state->chunks_alive, chunk + 1);
    return holes;
}

OMBRO_FN uint32_t query_rows(const Sim *sim)
{
    return sim->query.row_count;
}

/* Drops that the caller brings. */
OMBRO_FN void place_added(const Sim *sim, uint32_t index, Tally tally)
{
    const Particle drop = sim->query.added[index];
    give_birth(sim, index, drop, 0, tally);
    tally_add(tally, WATER_ENTERED, water_of(drop));
}

OMBRO_FN void commit_added(const Sim *sim)
{
    take_slots(sim, query_rows(sim));
}

OMBRO_FN Tally tally_row(const Sim *sim, uint32_t row)
{
    const Tally tally = {sim->tallies + (size_t)row * sim->row_stride, sim->counter_stride};
    return tally;
}

OMBRO_FN void add_to_total(Total *total, uint64_t sum)
{
    total->recent = sum;
    total->low += sum;
    total->high += total->low < sum;
}
