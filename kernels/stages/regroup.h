/* Finds out which drops have parted and which touch, and sums up each group.
 *
 * Only particles and stirred caps look around. A cap that nothing touches is not involved, and the
 * later stages pass it by. The largest piece of a flow keeps its id, and the largest part of a
 * group gives it its own. */
#pragma once

#include "kernels/stages/drips.h"
#include "kernels/stages/forest.h"

/* In kernel supports. Particles attract each other between 0.5 and 1. */
#define MERGING_DISTANCE 0.55f
#define PARTING_DISTANCE 0.85f

/* A group's moments count in these, so that litres over metres fit in 64 bits. */
#define MOMENT_UNIT_M 0x1p-18f
#define MOMENTUM_UNIT_M_S 0x1p-14f

OMBRO_FN Speck *speck_at(const Sim *sim, uint32_t node)
{
    return &sim->glass.loose_specks[node - cap_count(sim)];
}

OMBRO_FN Spot spot_of(const Sim *sim, uint32_t node)
{
    return node < cap_count(sim) ? sim->glass.caps[node].spot : speck_at(sim, node)->spot;
}

/* ---- Links ---- */

/* What a disc has swept in this tick. */
typedef struct Sweep {
    Spot end;
    Vec2 back_m;
    float radius_m, per_length_m2;
} Sweep;

OMBRO_FN void link_if_touching(const Sim *sim, uint32_t node, const Sweep *sweep, uint32_t other)
{
    const Glass *glass = &sim->glass;
    const Cap *cap = &glass->caps[other];
    const Vec2 away_m = offset_m(sweep->end, cap->spot);
    const float share = clamp_f(v2_dot(away_m, sweep->back_m) * sweep->per_length_m2, 0, 1);
    const Vec2 gap_m = v2_add_scaled(away_m, sweep->back_m, -share);
    const float touch_m = sweep->radius_m + cap->radius_m;
    if (v2_dot(gap_m, gap_m) > touch_m * touch_m || other == node || cap->volume_pl == 0)
        return;
    unite(glass->group_parents, node, other);
    store_shared(&glass->nodes[other].is_involved, true);
    if (node >= cap_count(sim))
        raise_wide_to(&glass->nodes[other].host, bid(1 / (v2_dot(away_m, away_m) + 1e-12f), node));
}

OMBRO_FN void link_to_caps(const Sim *sim, uint32_t node, Spot spot, Vec2 velocity_m_s,
                           float radius_m)
{
    const NeighbourGrid *grid = &sim->glass.cap_grid;
    const float length_m = min_f(v2_length(velocity_m_s) * sim->glass.tick_s, MAX_SWEEP_M);
    const Vec2 back_m = v2_scale(v2_direction(velocity_m_s), -length_m);
    const Sweep sweep = {spot, back_m, radius_m, 1 / (length_m * length_m + 1e-14f)};
    const float range_m = radius_m + float_from_bits(sim->glass.state->largest_radius);
    const Vec2 low_m = v2(min_f(back_m.x, 0) - range_m, min_f(back_m.y, 0) - range_m),
               high_m = v2(max_f(back_m.x, 0) + range_m, max_f(back_m.y, 0) + range_m);
    const Cell last = cell_at(grid, spot_moved(spot, high_m));
    for (Cell first = cell_at(grid, spot_moved(spot, low_m)); first.y <= last.y; first.y++)
        for (Row row = row_from(grid, first, last.x - first.x + 1); has_places(row);
             row = rest_of(row))
            for (uint32_t other = row.places.first; other < row.places.end; other++)
                link_if_touching(sim, node, &sweep, other);
}

/* Of its own flow, a particle need link only to the nearest in each 45 degrees of a half turn: any
 * other in that sector is nearer still to that one (Yao 1982). The same holds among other flows. */
enum { SECTORS = 4, LINKS = 2 * SECTORS /* its own flow's, then the others' */ };

OMBRO_FN void meet_speck(uint32_t index, const Speck *speck, uint32_t place, Neighbour other,
                         uint32_t flow, uint64_t nearest[LINKS])
{
    const Vec2 away = other.away;
    const bool is_ahead =
        away.y < 0 || (away.y == 0 && (away.x < 0 || (away.x == 0 && place > index)));
    const float limit = flow == speck->flow ? PARTING_DISTANCE : MERGING_DISTANCE;
    if (!is_ahead || other.volume_pl == 0 || other.q2 >= limit * limit)
        return;
    const uint32_t sector = 2 * (away.x > 0) + (fabsf(away.x) < fabsf(away.y));
    const uint64_t key = join_bits(float_bits(other.q2), place);
    uint64_t *own = nearest, *others = nearest + SECTORS;
    if (flow == speck->flow) {
        EVERY_LANE
        for (uint32_t i = 0; i < SECTORS; i++)
            own[i] = i == sector && key < own[i] ? key : own[i];
    } else {
        EVERY_LANE
        for (uint32_t i = 0; i < SECTORS; i++)
            others[i] = i == sector && key < others[i] ? key : others[i];
    }
}

OMBRO_FN void make_link(const Sim *sim, uint32_t node, uint32_t link, uint64_t nearest)
{
    if (nearest != UINT64_MAX)
        unite(link < SECTORS ? sim->glass.piece_parents : sim->glass.group_parents, node,
              cap_count(sim) + (uint32_t)nearest);
}

/* By where they were before the last small step, for which the grid was made. */
OMBRO_FN void link_to_specks(const Sim *sim, uint32_t node)
{
    const Glass *glass = &sim->glass;
    const uint32_t index = node - cap_count(sim);
    const Speck speck = glass->specks[index];
    const float scale = supports_per_spot(glass);
    uint64_t nearest[LINKS];
    EVERY_LANE
    for (uint32_t i = 0; i < LINKS; i++)
        nearest[i] = UINT64_MAX;
    for (uint32_t i = 1; i < 3; i++) {
        for (Row row = speck_row(glass, speck.spot, i); has_places(row); row = rest_of(row)) {
            for (uint32_t first = row.places.first / LANES * LANES; first < row.places.end;
                 first += LANES) {
                const Sites sites = glass->sites[first / LANES];
                EVERY_LANE
                for (uint32_t lane = 0; lane < LANES; lane++)
                    meet_speck(index, &speck, first + lane,
                               neighbour_in(&sites, first, lane, row.places, speck.spot, scale),
                               sites.flow[lane], nearest);
            }
        }
    }
    EVERY_LANE
    for (uint32_t i = 0; i < LINKS; i++)
        make_link(sim, node, i, nearest[i]);
}

OMBRO_FN void link_speck(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    if (sim->glass.loose_specks[index].volume_pl > 0)
        link_to_specks(sim, cap_count(sim) + index);
}

OMBRO_FN void link_node(const Sim *sim, uint32_t node, Tally unused)
{
    (void)unused;
    const Glass *glass = &sim->glass;
    if (node < cap_count(sim)) {
        const Cap *cap = &glass->caps[node];
        if (cap->is_stirred && cap->volume_pl > 0)
            link_to_caps(sim, node, cap->spot, cap_velocity(sim, cap), cap->radius_m);
    } else if (speck_at(sim, node)->volume_pl > 0) {
        link_to_caps(sim, node, speck_at(sim, node)->spot, speck_at(sim, node)->velocity_m_s,
                     speck_reach_m(glass));
    }
}

/* ---- Pieces ---- */

OMBRO_FN void weigh_piece(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Glass *glass = &sim->glass;
    const uint32_t node = cap_count(sim) + index;
    if (!glass->nodes[node].is_involved)
        return;
    const uint32_t piece = find_root(glass->piece_parents, node);
    glass->nodes[node].piece = piece;
    add_to_sum(&glass->nodes[piece].piece_pl, speck_at(sim, node)->volume_pl);
    unite(glass->group_parents, node, piece);
}

OMBRO_FN void find_group(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Glass *glass = &sim->glass;
    Node *node = &glass->nodes[index];
    if (!node->is_involved)
        return;
    node->group = find_root(glass->group_parents, index);
    if (node->group == index)
        memset(&glass->groups[index], 0, sizeof(Group));
    if (index >= cap_count(sim) && node->piece == index)
        raise_wide_to(&glass->flow_heirs[speck_at(sim, index)->flow],
                      bid((float)node->piece_pl, index));
}

OMBRO_FN uint64_t name_piece(const Sim *sim, uint32_t index, Tally tally)
{
    const Glass *glass = &sim->glass;
    const Speck *speck = speck_at(sim, index);
    const uint64_t flow_id = glass->flows[speck->flow].id;
    if (bidder(glass->flow_heirs[speck->flow]) == index)
        return flow_id;
    const uint64_t id =
        make_id(GLASS_DROP, hash_with(tick_hash(sim, FOR_PARTING, flow_id), speck->serial));
    log_transfer(sim, PARTING, flow_id, id, glass->nodes[index].piece_pl, speck->spot, speck->face,
                 tally);
    return id;
}

/* ---- Groups ---- */

/* How many particles a cap would make. None means that its water goes to another. */
OMBRO_FN uint32_t specks_for(const Glass *glass, uint32_t volume_pl)
{
    return (volume_pl + glass->particle_pl / 2) / glass->particle_pl;
}

OMBRO_FN bool is_overfull(const Glass *glass, const Speck *speck)
{
    return speck->volume_pl > glass->particle_pl + glass->particle_pl / 2;
}

OMBRO_FN void add_weighted(uint64_t sums[2], Vec2 value, float unit, uint32_t volume_pl)
{
    add_to_sum(&sums[0], (uint64_t)((int64_t)floorf(value.x / unit + 0.5f) * volume_pl));
    add_to_sum(&sums[1], (uint64_t)((int64_t)floorf(value.y / unit + 0.5f) * volume_pl));
}

OMBRO_FN Vec2 weighted_mean(const uint64_t sums[2], float unit, uint64_t volume_pl)
{
    return v2_scale(v2((float)(int64_t)sums[0], (float)(int64_t)sums[1]), unit / (float)volume_pl);
}

OMBRO_FN void add_speck(const Sim *sim, uint32_t index, Group *group, Vec2 away_m)
{
    const Glass *glass = &sim->glass;
    const Speck *speck = speck_at(sim, index);
    const float per_depth_m = per_depth_of(glass, index - cap_count(sim));
    add_to_sum(&group->specks, 1);
    add_weighted(group->momentum, speck->velocity_m_s, MOMENTUM_UNIT_M_S, speck->volume_pl);
    add_to_sum(&group->spread_um2, (uint64_t)(1e12f * min_f(v2_dot(away_m, away_m), 1)));
    add_to_sum(&group->area_um2,
               (uint64_t)(1e12f * cubic_metres_of((float)speck->volume_pl) * per_depth_m));
    raise_to(&group->top_speed, float_bits(v2_length(speck->velocity_m_s)));
    if (is_overfull(glass, speck))
        add_to_sum(&group->births, 1);
}

OMBRO_FN void sum_group(const Sim *sim, uint32_t index, Tally tally)
{
    const Glass *glass = &sim->glass;
    Node *node = &glass->nodes[index];
    if (!node->is_involved)
        return;
    Group *group = &glass->groups[node->group];
    const bool is_cap = index < cap_count(sim);
    const uint32_t volume_pl =
        is_cap ? glass->caps[index].volume_pl : speck_at(sim, index)->volume_pl;
    const Vec2 away_m = offset_m(spot_of(sim, node->group), spot_of(sim, index));
    add_to_sum(&group->volume_pl, volume_pl);
    add_weighted(group->moment, away_m, MOMENT_UNIT_M, volume_pl);
    if (is_cap) {
        const Cap *cap = &glass->caps[index];
        node->id = cap->id;
        node->piece_pl = volume_pl;
        add_to_sum(&group->caps_pl, volume_pl);
        if (specks_for(glass, volume_pl) > 0)
            add_to_sum(&group->births, specks_for(glass, volume_pl));
        else
            add_to_sum(&group->crumbs_pl, volume_pl);
        add_to_sum(&group->area_um2, (uint64_t)(1e12f * PI_F * cap->radius_m * cap->radius_m));
    } else {
        add_speck(sim, index, group, away_m);
        if (node->piece != index)
            return;
        node->id = name_piece(sim, index, tally);
    }
    raise_wide_to(&group->heir, bid((float)node->piece_pl, index));
}
