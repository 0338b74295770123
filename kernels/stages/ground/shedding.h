/* Water that hangs at an edge falls as drips. */
#pragma once

#include "kernels/stages/ground/transfers.h"
#include "kernels/stages/spawn.h"

/* From one cell in a tick. Past that they are weighted. */
enum { MOST_DRIPS = 64 };

/* Drips keep to points of an edge that are about this far apart. Suggested. */
#define DRIP_SPACING_M 0.05f

/* The edge that the bed slopes to most; chance picks among those that are alike. */
OMBRO_FN uint32_t dripping_side(const Ground *ground, uint32_t column, uint32_t chance)
{
    const Borders *borders = &ground->borders[column];
    uint32_t best = 0;
    float most = -INFINITY;
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        const float fall = 0.01f * uniform(chance << 6 * side) -
                           slope_towards(ground->beds[column], side) -
                           borders->sills_m[side] / ground->cell_m;
        if (borders->outlets[side] == TO_AIR && fall > most) {
            best = side;
            most = fall;
        }
    }
    return best;
}

/* Just past the real edge, which lies somewhere before the next square's middle. */
OMBRO_FN Motion leaving_column(const Sim *sim, uint32_t column, Random random)
{
    const Ground *ground = &sim->ground;
    const struct Bed bed = ground->beds[column];
    const uint32_t side = dripping_side(ground, column, random.a), along = side ^ PLUS_Z;
    const float cell_m = ground->cell_m, sill_m = ground->borders[column].sills_m[side];
    const Vec3 middle = raised(bed_point(ground, bed), sill_m + PROBE_LIFT_M);
    const Vec3 way = raised(side_direction(side), sill_m > 0 ? 0 : slope_towards(bed, side));
    const float speed_m_s = max_f(-passage_out(ground, column, side ^ 1).speed_m_s, 0);
    Motion motion = {v3_add_scaled(middle, side_direction(side), cell_m), v3_scale(way, speed_m_s)};
    if (sill_m > 0)
        return motion;

    const uint32_t points = max_u((uint32_t)(cell_m / DRIP_SPACING_M + 0.5f), 1),
                   point = random.b % points;
    const float place =
        ((float)point + uniform((uint32_t)hash_with(column, point))) / (float)points;
    const Vec3 start = v3_add_scaled(
        middle, raised(side_direction(along), slope_towards(bed, along)), (place - 0.5f) * cell_m);
    const float share = share_before_edge(sim, start, v3_scale(way, cell_m),
                                          v3(0, -(BED_REACH_M + BED_REACH_CELLS * cell_m), 0));
    const Vec3 lip = v3_add_scaled(start, way, share * cell_m + EDGE_DRIP_RADIUS_M);
    if (meets_nothing(sim, middle, lip))
        motion.position_m = lip;
    return motion;
}

OMBRO_FN Particle drip_from(const Sim *sim, uint32_t cell, uint32_t rank)
{
    const Ground *ground = &sim->ground;
    const Random random =
        random_draw(sim->seed, FOR_SHEDDING, join_bits(cell, rank), *ground->tick);
    Particle drip = {
        {v3(0, 0, 0), v3(0, 0, 0)}, EDGE_DRIP_PL, 1, make_id(DRIP, join_bits(random.c, random.d))};
    if (is_column(ground, cell))
        drip.motion = leaving_column(sim, cell, random);
    else
        drip.motion.position_m = ground->patches[cell - ground->column_count].lip_m;
    return drip;
}

/* ---- Into the pool ---- */

typedef struct Shed {
    uint32_t drips, weight;
} Shed;

OMBRO_FN uint32_t dripping_chunks(const Sim *sim)
{
    return divide_up(flowing_cells(sim), CHUNK_BITS);
}

OMBRO_FN uint32_t count_dripping(const Sim *sim, uint32_t chunk)
{
    return bits_in_chunk(&sim->ground.dripping, chunk);
}

OMBRO_FN uint32_t dripping_cells(const Sim *sim)
{
    return sim->ground.dripping.scan.head->total;
}

OMBRO_FN uint32_t dripping_cell(const Sim *sim, uint32_t index)
{
    return sim->ground.flowing_list[bitset_select(&sim->ground.dripping, index)];
}

OMBRO_FN Shed shed_by(const Sim *sim, uint32_t cell)
{
    const uint64_t real = sim->ground.held[cell].hanging_pl / EDGE_DRIP_PL;
    const uint32_t drips = real < UINT32_MAX ? (uint32_t)real : UINT32_MAX;
    const uint32_t weight = max_u(drip_weight(sim), divide_up(drips, MOST_DRIPS));
    const Shed shed = {drips / weight, weight};
    return shed;
}

OMBRO_FN uint32_t count_shed(const Sim *sim, uint32_t index)
{
    return shed_by(sim, dripping_cell(sim, index)).drips;
}

/* Drips leave the rain its room. Those that find none hang on, and fall later with more weight. */
OMBRO_FN uint32_t admitted_shed(const Sim *sim)
{
    const uint32_t free_slots = free_slot_count(sim), reserved = sim->rain.reserved_slots,
                   owed = reserved - min_u((uint32_t)live_count(sim, RAIN), reserved);
    return min_u(sim->ground.drips.head->total, (free_slots - min_u(owed, free_slots)) / 2);
}

/* Each tick starts the queue at another place, so that no edge waits for ever. */
OMBRO_FN uint32_t first_in_queue(const Sim *sim)
{
    return (uint32_t)(hash_with(FOR_SHEDDING, *sim->ground.tick) % sim->ground.drips.head->total);
}

OMBRO_FN void shed_drip(const Sim *sim, uint32_t index, Tally tally)
{
    const Ground *ground = &sim->ground;
    const Found found =
        scan_find(&ground->drips, (first_in_queue(sim) + index) % ground->drips.head->total);
    const uint32_t cell = dripping_cell(sim, found.item);
    const Shed shed = shed_by(sim, cell);
    Particle drip = drip_from(sim, cell, found.rank);
    drip.weight = shed.weight;

    /* They have left one after the other during the tick. */
    const float age_s =
        ground->tick_s * ((float)found.rank + uniform((uint32_t)drip.id)) / (float)shed.drips;
    const Vec3 from = drip.motion.position_m, gain_m_s = v3(0, -GRAVITY_M_S2 * age_s, 0);
    const Vec3 to =
        v3_add_scaled(from, v3_add_scaled(drip.motion.velocity_m_s, gain_m_s, 0.5f), age_s);
    const bool flies = box_contains(sim->domain_m, to) && meets_nothing(sim, from, to);
    if (flies) {
        drip.motion.position_m = to;
        drip.motion.velocity_m_s = v3_add(drip.motion.velocity_m_s, gain_m_s);
    }
    const uint32_t slot = give_birth(sim, index, drip, 0, tally);
    if (flies)
        count_crossings(sim, slot, from, to, 1, tally);
    tally_add(tally, WATER_SHED, water_of(drip));
    if (shed.weight > 1)
        tally_add(tally, WEIGHTED_BIRTHS + DROPLET, 1);
}

OMBRO_FN void release_shed(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Ground *ground = &sim->ground;
    const uint32_t cell = dripping_cell(sim, index), total = ground->drips.head->total;
    const Shed shed = shed_by(sim, cell);
    if (shed.drips == 0)
        return;
    const uint32_t admitted = admitted_shed(sim),
                   first = scan_before(&ground->drips, index) + total - first_in_queue(sim);
    uint64_t fallen = 0;
    for (uint32_t rank = 0; rank < shed.drips; rank++)
        fallen += (first + rank) % total < admitted;
    ground->held[cell].hanging_pl -= fallen * shed.weight * EDGE_DRIP_PL;
}

OMBRO_FN void commit_shed(const Sim *sim)
{
    take_slots(sim, admitted_shed(sim));
}
