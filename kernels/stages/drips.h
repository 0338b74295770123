/* Water that has gathered at an edge, or hangs under a pane, falls off as an airborne drop.
 *
 * The atlas is cut into squares, shifted anew in every tick. What one flow has hanging in one square
 * drips when it is heavy enough, and its first particle leads it. */
#pragma once

#include "kernels/stages/caps.h"
#include "kernels/stages/spawn.h"
#include "kernels/stages/sph.h"

/* What an edge holds against gravity: a drop 3.9 mm across. Suggested, not measured. */
#define DRIP_PL 3e7f
#define DRIP_SQUARE (1u << 18) /* spots: 16 mm */
#define HANGING_WIDTH_M 5e-3f  /* from the edge */
#define HANGING_DEPTH_M 1.5e-3f /* under a pane */

OMBRO_FN uint32_t node_count(const Sim *sim)
{
    return cap_count(sim) + speck_count(sim);
}

OMBRO_FN bool is_underside(Setting setting)
{
    return setting.pressing_m_s2 < -GRAVITY_M_S2 / 2;
}

/* Where nothing pulls outwards, as on a level pane, a puddle still spills at its natural depth. */
OMBRO_FN bool is_heavy_enough(const Sim *sim, const Face *face, Spot spot, uint32_t volume_pl)
{
    const float volume = (float)volume_pl;
    const Vec2 force_n = load_n(sim, face, spot, volume, resting_radius(face, volume_pl));
    const float outward = -v2_dot(force_n, edge_near(&sim->glass, face, spot).inward) /
                          (GRAVITY_M_S2 * WATER_DENSITY_KG_M3 * cubic_metres_of(volume));
    return volume * max_f(outward, 0.3f) >= DRIP_PL;
}

OMBRO_FN bool hangs(const Glass *glass, const Face *face, bool is_under, uint32_t place)
{
    const Site site = glass->sites[place];
    return (is_under && site.per_depth_m * HANGING_DEPTH_M < 1) ||
           edge_near(glass, face, site.spot).distance_m < HANGING_WIDTH_M;
}

typedef struct Drip {
    uint32_t leader, volume_pl;
    Spot spot;
    Vec2 velocity_m_s;
} Drip;

/* The same for every member. The leader is NO_NODE if the particle is none. */
OMBRO_FN Drip drip_around(const Sim *sim, uint32_t index)
{
    const Glass *glass = &sim->glass;
    const NeighbourGrid *grid = &glass->speck_grid;
    const Speck speck = glass->specks[index];
    const Face *face = &glass->faces[speck.face];
    const uint64_t shift = tick_hash(sim, FOR_DRIPPING, 0);
    const Spot low = {speck.spot.x - (speck.spot.x + (uint32_t)shift) % DRIP_SQUARE,
                      speck.spot.y - (speck.spot.y + (uint32_t)(shift >> 32)) % DRIP_SQUARE};
    const Spot high = {low.x + DRIP_SQUARE - 1, low.y + DRIP_SQUARE - 1};
    const bool is_under = face->overhangs && is_underside(setting_at(sim, face, low));
    Drip drip = {NO_NODE, 0, low, {0, 0}};
    if (!hangs(glass, face, is_under, index))
        return drip;
    Vec2 offset_sum_m = v2(0, 0);
    uint32_t leader = NO_NODE, members = 0;
    const Cell last = cell_at(grid, high);
    for (Cell first = cell_at(grid, low); first.y <= last.y; first.y++) {
        const Row row = row_from(grid, first, last.x - first.x + 1);
        for (uint32_t step = row.first; step < row.end; step++) {
            const uint32_t place = place_in(row, step);
            const Speck *other = &glass->specks[place];
            if (other->flow != speck.flow || other->spot.x - low.x >= DRIP_SQUARE ||
                other->spot.y - low.y >= DRIP_SQUARE || cell_of(grid, other->spot.y) != first.y ||
                drip.volume_pl + other->volume_pl > MAX_CAP_PL || !hangs(glass, face, is_under, place))
                continue;
            leader = members++ == 0 ? cap_count(sim) + place : leader;
            drip.leader = place == index ? leader : drip.leader;
            drip.volume_pl += other->volume_pl;
            offset_sum_m = v2_add_scaled(offset_sum_m, offset_m(low, other->spot), 1);
            drip.velocity_m_s = v2_add_scaled(drip.velocity_m_s, other->velocity_m_s, 1);
        }
    }
    const float share = 1 / (float)max_u(members, 1);
    drip.spot = spot_moved(low, v2_scale(offset_sum_m, share));
    drip.velocity_m_s = v2_scale(drip.velocity_m_s, share);
    return drip;
}

/* A cap drips whole, and only if it cannot be a flow. */
OMBRO_FN Drip drip_of(const Sim *sim, uint32_t node)
{
    const Glass *glass = &sim->glass;
    if (node >= cap_count(sim))
        return drip_around(sim, node - cap_count(sim));
    const Cap *cap = &glass->caps[node];
    const Face *face = &glass->faces[cap->face];
    const bool is_hanging = cap->is_denied && (edge_near(glass, face, cap->spot).distance_m < cap->radius_m ||
                                               is_underside(setting_at(sim, face, cap->spot)));
    const Drip drip = {is_hanging ? node : NO_NODE, cap->volume_pl, cap->spot, {0, 0}};
    return drip;
}

OMBRO_FN uint32_t face_of(const Sim *sim, uint32_t node)
{
    return node < cap_count(sim) ? sim->glass.caps[node].face
                                 : sim->glass.specks[node - cap_count(sim)].face;
}

/* Also readies the node for regrouping. */
OMBRO_FN uint32_t count_drips(const Sim *sim, uint32_t index)
{
    const Glass *glass = &sim->glass;
    const Drip drip = drip_of(sim, index);
    const bool is_cap = index < cap_count(sim);
    const bool leads = drip.leader == index &&
                       is_heavy_enough(sim, &glass->faces[face_of(sim, index)], drip.spot, drip.volume_pl);
    const Node node = {0, 0, 0, 0, index, index, drip.leader,
                       !is_cap || glass->caps[index].is_stirred};
    glass->nodes[index] = node;
    glass->group_parents[index] = index;
    if (!is_cap) {
        glass->piece_parents[index] = index;
        glass->flow_heirs[index - cap_count(sim)] = 0; /* there are no more flows than particles */
    }
    return leads;
}

/* The rest wait for room in the pool. */
OMBRO_FN uint32_t admitted_drips(const Sim *sim)
{
    return min_u(sim->glass.drips.head->total, free_slot_count(sim));
}

OMBRO_FN uint32_t nodes_if_dripping(const Sim *sim)
{
    return admitted_drips(sim) > 0 ? node_count(sim) : 0;
}

OMBRO_FN Vec3 point_over(const Glass *glass, const Face *face, Spot spot, float height_m)
{
    const Patch patch = patch_at(glass, face, spot);
    return v3_add_scaled(position_in(patch), face_normal(face, nearest_node(patch)), height_m);
}

/* It starts just past the edge. If a frame is in the way, that takes the water. */
OMBRO_FN void let_fall(const Sim *sim, uint32_t node, uint32_t rank, Tally tally)
{
    const Glass *glass = &sim->glass;
    const Drip drip = drip_of(sim, node);
    const uint32_t face_number = face_of(sim, node);
    const Face *face = &glass->faces[face_number];
    const uint64_t parent_id = node < cap_count(sim)
                                   ? glass->caps[node].id
                                   : glass->flows[glass->specks[node - cap_count(sim)].flow].id;
    const float radius_m = diameter_of((float)drip.volume_pl) / 2;
    const Edge edge = edge_near(glass, face, drip.spot);
    const bool is_under = is_underside(setting_at(sim, face, drip.spot));
    const Spot within = spot_moved(drip.spot, v2_scale(edge.inward, is_under ? 0 : 0.03f)),
               beyond = spot_moved(drip.spot, v2_scale(edge.inward, is_under ? 0 : -edge.distance_m - radius_m));
    const Vec3 start_m = point_over(glass, face, beyond, radius_m);
    if (!meets_nothing(sim, point_over(glass, face, within, radius_m), start_m)) {
        tally_add(tally, WATER_LANDED, drip.volume_pl);
        log_transfer(sim, SPILLING, parent_id, 0, drip.volume_pl, drip.spot, face_number, tally);
        return;
    }
    const Particle drop = {
        {start_m, vector_in_space(nearest_node(patch_at(glass, face, drip.spot)), drip.velocity_m_s)},
        drip.volume_pl, 1, make_id(DRIP, hash_with(tick_hash(sim, FOR_DRIPPING, parent_id), rank))};
    give_birth(sim, rank, drop, parent_id, tally);
    tally_add(tally, WATER_DRIPPED, drip.volume_pl);
    log_transfer(sim, DRIPPING, parent_id, drop.id, drip.volume_pl, drip.spot, face_number, tally);
}

OMBRO_FN void drip_off(const Sim *sim, uint32_t index, Tally tally)
{
    const Glass *glass = &sim->glass;
    const uint32_t leader = glass->nodes[index].leader;
    if (leader == NO_NODE)
        return;
    const uint32_t rank = scan_before(&glass->drips, leader);
    if (scan_after(&glass->drips, leader) == rank || rank >= admitted_drips(sim))
        return;
    if (index == leader)
        let_fall(sim, index, rank, tally);
    glass->nodes[index].is_involved = false;
    if (index < cap_count(sim))
        glass->caps[index].volume_pl = 0;
    else
        glass->loose_specks[index - cap_count(sim)].volume_pl = 0;
}
