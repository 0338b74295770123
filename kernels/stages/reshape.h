/* Makes each group one drop: a flow if it is large enough and something is happening to it, and a
 * cap otherwise. Water is only handed on, in whole picolitres. */
#pragma once

#include "kernels/stages/regroup.h"

/* A flow falls asleep once it has been this slow, as a whole and in every particle, for so long. */
#define CALM_DRIFT_M_S 2e-3f
#define CALM_STIR_M_S 2e-2f
#define CALM_TIME_S 0.05f

/* ---- What each group wishes to be ---- */

OMBRO_FN bool caps_must_wake(const Sim *sim, const Group *group)
{
    const Glass *glass = &sim->glass;
    const Cap *heir = &glass->caps[bidder(group->heir)];
    if (!is_resolved(glass, group->volume_pl))
        return false;
    const bool was_hit = group->volume_pl - heir->volume_pl >= glass->particle_pl / 2;
    return was_hit || must_wake(sim, heir, (uint32_t)group->volume_pl);
}

/* One that is far from round stays awake, since a cap would put its water elsewhere. */
OMBRO_FN bool flow_may_sleep(const Sim *sim, const Face *face, const Group *group, Vec2 middle_m)
{
    if (!sim->glass.may_sleep || group->calm_s < CALM_TIME_S ||
        !is_small_enough_to_sleep(face, group->volume_pl))
        return false;
    const float radius_m = cap_radius(&face->wetting, (float)group->volume_pl);
    const float variance_m2 =
        1e-12f * (float)group->spread_um2 / (float)group->specks - v2_dot(middle_m, middle_m);
    return variance_m2 < 0.55f * radius_m * radius_m;
}

OMBRO_FN float calm_time_s(const Sim *sim, const Group *group)
{
    const uint32_t heir = bidder(group->heir);
    const bool is_calm = heir >= cap_count(sim) && group->births == 0 &&
                         float_from_bits(group->top_speed) < CALM_STIR_M_S &&
                         v2_length(weighted_mean(group->momentum, MOMENTUM_UNIT_M_S,
                                                 group->volume_pl)) < CALM_DRIFT_M_S;
    return is_calm ? sim->glass.flows[speck_at(sim, heir)->flow].calm_s + sim->glass.tick_s : 0;
}

/* A cap too small for a particle of its own, unless it is its group's heir. */
OMBRO_FN bool is_crumb(const Sim *sim, uint32_t index)
{
    const Glass *glass = &sim->glass;
    return index < cap_count(sim) &&
           index != bidder(glass->groups[glass->nodes[index].group].heir) &&
           specks_for(glass, glass->caps[index].volume_pl) == 0;
}

/* Returns the most new particles that the group can need. Should it be a flow, a crumb's water goes
 * to the particle that touches it, or else to the heir. */
OMBRO_FN uint32_t count_wishes(const Sim *sim, uint32_t index)
{
    const Glass *glass = &sim->glass;
    const Node *node = &glass->nodes[index];
    if (index == 0)
        glass->state->flow_count = 0;
    if (node->is_involved && is_crumb(sim, index))
        add_to_sum(&glass->nodes[bidder(node->host ? node->host : glass->groups[node->group].heir)]
                        .gain_pl,
                   glass->caps[index].volume_pl);
    if (!node->is_involved || node->group != index)
        return 0;
    Group *group = &glass->groups[index];
    const uint32_t heir = bidder(group->heir);
    const Vec2 middle_m = weighted_mean(group->moment, MOMENT_UNIT_M, group->volume_pl);
    group->middle = spot_moved(spot_of(sim, index), middle_m);
    group->calm_s = calm_time_s(sim, group);
    group->wants_flow =
        group->specks == 0
            ? caps_must_wake(sim, group)
            : group->volume_pl >= (uint64_t)UNRESOLVED_SPECKS * glass->particle_pl &&
                  !flow_may_sleep(sim, &glass->faces[face_of(sim, index)], group, middle_m);
    group->births += heir < cap_count(sim) && specks_for(glass, glass->caps[heir].volume_pl) == 0;
    group->births += group->crumbs_pl / glass->particle_pl;
    if (!group->wants_flow || group->births == 0)
        return 0;
    add_to_sum(&glass->state->wished_specks, group->births);
    return (uint32_t)group->births;
}

/* ---- What it becomes ---- */

/* A starved flow is too large for a cap and finds no new particles. It stays as it is, and the caps
 * that it has met spill. */
typedef enum Fate { AS_CAP, AS_FLOW, STARVED } Fate;

/* Wishes are granted in order until the particles run out. */
OMBRO_FN Fate fate_of(const Sim *sim, uint32_t root)
{
    const Glass *glass = &sim->glass;
    const Group *group = &glass->groups[root];
    const uint32_t room = min_u(glass->max_specks - speck_count(sim),
                                glass->max_caps + glass->max_specks - node_count(sim));
    if (!group->wants_flow)
        return AS_CAP;
    if (group->births == 0 ||
        (glass->state->wished_specks <= UINT32_MAX && scan_after(&glass->wishes, root) <= room))
        return AS_FLOW;
    return group->volume_pl - group->caps_pl > MAX_CAP_PL ? STARVED : AS_CAP;
}

OMBRO_FN void start_flow(const Sim *sim, uint32_t root, Fate fate)
{
    const Glass *glass = &sim->glass;
    Group *group = &glass->groups[root];
    const Wetting *wetting = &glass->faces[face_of(sim, root)].wetting;
    const float volume_pl = (float)group->volume_pl, radius_m = cap_radius(wetting, volume_pl);
    const Flow flow = {glass->nodes[bidder(group->heir)].id,
                       group->volume_pl - (fate == STARVED ? group->caps_pl : 0),
                       group->middle,
                       weighted_mean(group->momentum, MOMENTUM_UNIT_M_S, group->volume_pl),
                       1e-12f * (float)group->area_um2,
                       group->calm_s,
                       wetting->tension_n_m * smoothing_correction(glass->support_m, radius_m),
                       wind_drag_kg_m(wetting, radius_m, glass->air_density_kg_m3) /
                           (WATER_DENSITY_KG_M3 * cubic_metres_of(volume_pl)),
                       face_of(sim, root),
                       (uint32_t)group->specks};
    group->flow = take_ticket(&glass->state->flow_count);
    group->drying_share =
        evaporation_pl_s(wetting, radius_m, glass->thirst_m2_s) * glass->tick_s / volume_pl;
    glass->flows[group->flow] = flow;
}

/* Returns the new particles that the node makes. */
OMBRO_FN uint32_t count_births(const Sim *sim, uint32_t index)
{
    const Glass *glass = &sim->glass;
    const Node *node = &glass->nodes[index];
    const Fate fate = node->is_involved ? fate_of(sim, node->group) : AS_CAP;
    if (fate != AS_CAP && node->group == index)
        start_flow(sim, index, fate);
    if (fate != AS_FLOW)
        return 0;
    const uint32_t for_gains = (uint32_t)(node->gain_pl / glass->particle_pl);
    if (index >= cap_count(sim))
        return is_overfull(glass, speck_at(sim, index)) + for_gains;
    return is_crumb(sim, index)
               ? 0
               : max_u(specks_for(glass, glass->caps[index].volume_pl), 1) + for_gains;
}

/* ---- Becoming it ---- */

/* Water that is cut into equal particles. */
typedef struct Brood {
    Speck model; /* at their middle */
    uint64_t water_pl;
    uint32_t count, turn;
    float radius_m;
} Brood;

/* On a sunflower's spiral, at the quantiles of a paraboloid's water. */
OMBRO_FN Speck speck_of_brood(const Glass *glass, const Brood *brood, uint32_t i)
{
    const float quantile = brood->count > 1 ? ((float)i + 0.5f) / (float)brood->count : 0;
    const SinCos turn = sincos_turns(uniform(brood->turn + i * 0x61c88647u));
    const Vec2 away_m =
        v2_scale(v2(turn.cos, turn.sin), brood->radius_m * sqrtf(1 - sqrtf(1 - quantile)));
    Speck speck = brood->model;
    const Face *face = &glass->faces[speck.face];
    speck.spot = spot_up_to_frame(glass, face, speck.spot,
                                  spot_inside(glass, face, spot_moved(speck.spot, away_m), 0));
    speck.volume_pl =
        (uint32_t)(brood->water_pl / brood->count + (i < brood->water_pl % brood->count));
    return speck;
}

OMBRO_FN uint32_t births_of(const Glass *glass, uint32_t node)
{
    return scan_after(&glass->births, node) - scan_before(&glass->births, node);
}

/* The node's births are the first of the brood. */
OMBRO_FN void bear(const Sim *sim, uint32_t node, const Brood *brood)
{
    const Glass *glass = &sim->glass;
    const uint32_t first = scan_before(&glass->births, node), births = births_of(glass, node);
    for (uint32_t i = 0; i < births; i++) {
        Speck speck = speck_of_brood(glass, brood, i);
        speck.serial = glass->state->next_serial + first + i;
        glass->loose_specks[speck_count(sim) + first + i] = speck;
        take_ticket(&glass->flows[speck.flow].specks);
    }
}

OMBRO_FN void wake_cap(const Sim *sim, uint32_t index, uint32_t flow)
{
    const Glass *glass = &sim->glass;
    const Cap *cap = &glass->caps[index];
    const Face *face = &glass->faces[cap->face];
    const uint64_t water_pl = cap->volume_pl + glass->nodes[index].gain_pl;
    const bool has_grown = water_pl > cap->volume_pl || cap->radius_m == MAX_CAP_RADIUS_M;
    const float radius_m = has_grown ? cap_radius(&face->wetting, (float)water_pl) : cap->radius_m;
    const Brood brood = {
        {spot_inside(glass, face, cap->spot, radius_m), 0, flow, {0, 0}, cap->face, 0},
        water_pl,
        births_of(glass, index),
        (uint32_t)cap->id,
        radius_m};
    bear(sim, index, &brood);
}

/* It dries, takes in the crumbs that it touches, and divides if it has grown too large. */
OMBRO_FN void renew_speck(const Sim *sim, uint32_t index, const Group *group, Fate fate,
                          Tally tally)
{
    const Glass *glass = &sim->glass;
    Speck speck = *speck_at(sim, index);

    const uint64_t chance = tick_hash(sim, FOR_DRYING, speck.serial);
    const uint32_t lost_pl =
        min_u(rounded_by_chance(group->drying_share * (float)speck.volume_pl, chance),
              speck.volume_pl / 2);
    if (lost_pl > 0) {
        tally_add(tally, WATER_EVAPORATED, lost_pl);
        add_to_sum(&glass->flows[group->flow].volume_pl, 0 - (uint64_t)lost_pl);
    }
    const uint64_t kept_pl = speck.volume_pl - lost_pl,
                   gain_pl = fate == AS_FLOW ? glass->nodes[index].gain_pl : 0;
    speck.volume_pl = (uint32_t)(kept_pl + gain_pl);
    speck.velocity_m_s = v2_scale(speck.velocity_m_s, (float)kept_pl / (float)(kept_pl + gain_pl));
    speck.flow = group->flow;
    const uint32_t births = births_of(glass, index);
    if (births > 0) {
        const float radius_m = births == 1
                                   ? 0.1f * glass->support_m
                                   : cap_radius(&glass->faces[speck.face].wetting, (float)gain_pl);
        const Brood brood = {speck, kept_pl + gain_pl, births + 1, (uint32_t)(chance >> 32),
                             radius_m};
        bear(sim, index, &brood);
        speck = speck_of_brood(glass, &brood, births);
    }
    *speck_at(sim, index) = speck;
}

/* For the group's heir. */
OMBRO_FN Cap cap_of_group(const Sim *sim, uint32_t index, const Group *group, Tally tally)
{
    const Glass *glass = &sim->glass;
    const uint32_t face_number = face_of(sim, index);
    const Face *face = &glass->faces[face_number];
    const bool was_cap = index < cap_count(sim);
    if (group->wants_flow && !(was_cap && glass->caps[index].is_denied))
        tally_add(tally, FLOWS_DENIED, 1);
    if (was_cap && glass->caps[index].volume_pl == group->volume_pl) {
        Cap same = glass->caps[index];
        same.is_stirred = false;
        same.is_denied = group->wants_flow;
        return same;
    }
    const uint32_t volume_pl =
        group->volume_pl < MAX_CAP_PL ? (uint32_t)group->volume_pl : (uint32_t)MAX_CAP_PL;
    const float radius_m = resting_radius(face, volume_pl);
    Cap cap = {spot_inside(glass, face, group->middle, radius_m / 2),
               radius_m,
               volume_pl,
               glass->nodes[index].id,
               was_cap ? glass->caps[index].held_n : 0,
               (uint16_t)face_number,
               true,
               group->wants_flow};
    if (group->calm_s >= CALM_TIME_S)
        cap.held_n = v2_length(cap_load_n(sim, &cap));
    if (volume_pl < group->volume_pl)
        spill(sim, cap.id, group->volume_pl - volume_pl, cap.spot, cap.face, tally);
    return cap;
}

OMBRO_FN void reshape_node(const Sim *sim, uint32_t index, Tally tally)
{
    const Glass *glass = &sim->glass;
    const Node *node = &glass->nodes[index];
    if (!node->is_involved)
        return;
    const Group *group = &glass->groups[node->group];
    const uint32_t heir = bidder(group->heir), caps = cap_count(sim);
    const Fate fate = fate_of(sim, node->group);
    if (fate == STARVED && index < caps) {
        tally_add(tally, FLOWS_DENIED, 1);
        spill(sim, node->id, node->piece_pl, spot_of(sim, index), face_of(sim, index), tally);
    } else if (node->piece == index && index != heir) {
        log_transfer(sim, MERGER, node->id, glass->nodes[heir].id, node->piece_pl,
                     spot_of(sim, index), face_of(sim, index), tally);
    }
    if (fate != AS_CAP && index >= caps) {
        renew_speck(sim, index, group, fate, tally);
        return;
    }
    if (fate == AS_FLOW)
        wake_cap(sim, index, group->flow);
    if (fate == AS_CAP && index == heir) {
        const Cap cap = cap_of_group(sim, index, group, tally);
        glass->caps[index < caps ? index : caps + take_ticket(&glass->state->new_caps)] = cap;
    } else if (index < caps) {
        glass->caps[index].volume_pl = 0;
    }
    if (index >= caps)
        speck_at(sim, index)->volume_pl = 0;
}

OMBRO_FN void commit_regrouping(const Sim *sim)
{
    const Glass *glass = &sim->glass;
    GlassState *state = glass->state;
    const uint32_t births = glass->births.head->total;
    tally_add(tally_row(sim, 0), SPECK_STEPS,
              (uint64_t)speck_count(sim) * glass->substeps_per_tick);
    take_slots(sim, admitted_drips(sim));
    state->flow_count = node_count(sim) > 0 ? state->flow_count : 0;
    state->loose_caps = cap_count(sim) + state->new_caps;
    state->loose_specks = speck_count(sim) + births;
    state->cap_buckets = buckets_for(state->loose_caps);
    state->speck_buckets = buckets_for(state->loose_specks);
    state->next_serial += births;
    state->new_caps = state->largest_radius = 0;
    state->wished_specks = 0;
    state->tick += 1;
}
