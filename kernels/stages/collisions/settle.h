/* What comes of the pairs that touch.
 *
 * Each drop takes its touches in order of time. In a round every touch bids for its two drops, and
 * is settled if it wins both. One thread takes what a few rounds leave, in the same order, so the
 * result does not depend on the number of rounds. */
#pragma once

#include "kernels/physics/collision_laws.h"
#include "kernels/stages/collisions/pairs.h"
#include "kernels/stages/landing.h"
#include "kernels/stages/moving/sweep.h"

/* None if they did not all fit, since which did would depend on their order of arrival. */
OMBRO_FN uint32_t listed_touches(const Sim *sim)
{
    const uint32_t count = sim->collisions->state->touch_count;
    return count <= sim->collisions->touch_capacity ? count : 0;
}

/* ---- Surfaces ---- */

OMBRO_FN Vec3 point_at_rest(const Moving *moving, uint32_t body, Vec3 point_m, float share)
{
    const BodyStep *step = &moving->steps[body];
    const uint32_t leg = whole_part(share * (float)step->legs, step->legs - 1u);
    const Stance *stances = moving->stances + step->first_stance + leg;
    return v3_mix(map_point(&stances[0].rest_from_world, point_m),
                  map_point(&stances[1].rest_from_world, point_m),
                  share * (float)step->legs - (float)leg);
}

/* Whether a surface lies between two points, after a share of the step. */
OMBRO_RARE_FN bool are_parted(const Sim *sim, Vec3 a_m, Vec3 b_m, float share)
{
    const Moving *moving = sim->moving;
    const Box between_m = box_around(a_m, b_m);
    for (uint32_t i = 0; moving && i < moving->troop_count; i++)
        for (uint32_t body = moving->troops[i].first_body; body < moving->troops[i].end_body;
             body++)
            if (boxes_touch(between_m, moving->steps[body].swept_m) &&
                !is_clear_of(sim, body, point_at_rest(moving, body, a_m, share),
                             point_at_rest(moving, body, b_m, share)))
                return true;
    return !meets_nothing(sim, a_m, b_m);
}

OMBRO_RARE_FN bool has_landed_by(const Sim *sim, Vec3 from_m, Vec3 to_m, float share)
{
    return (!path_is_clear(&sim->clearance, from_m, to_m) &&
            grid_sweep(&sim->grid, from_m, to_m).share <= share) ||
           (sim->moving && sweep_bodies(sim->moving, from_m, to_m, 0).share <= share);
}

OMBRO_FN Motion motion_after(const Flyer *flyer, float share)
{
    return part_way(flyer->drop.motion, flyer->next, share);
}

/* The larger drop comes first, or of equals the lower id. */
typedef struct Couple {
    uint32_t slots[2];
    Flyer flyers[2];
    Motion at_contact[2];
    Vec3 contact_m;
    float share;
} Couple;

OMBRO_FN Couple couple_of(const Sim *sim, AirTouch touch)
{
    const uint32_t *volumes_pl = sim->pool.volume_pl, a = touch.slots[0], b = touch.slots[1];
    const bool is_in_order = volumes_pl[a] != volumes_pl[b] ? volumes_pl[a] > volumes_pl[b]
                                                            : sim->pool.id[a] < sim->pool.id[b];
    Couple couple;
    couple.share = share_of_bid(touch.bid);
    for (uint32_t i = 0; i < 2; i++) {
        couple.slots[i] = (i == 0) == is_in_order ? a : b;
        couple.flyers[i] = flyer_in(sim, couple.slots[i]);
        couple.at_contact[i] = motion_after(&couple.flyers[i], couple.share);
    }
    const float large_m = radius_of(couple.flyers[0].drop),
                small_m = radius_of(couple.flyers[1].drop);
    couple.contact_m = v3_mix(couple.at_contact[0].position_m, couple.at_contact[1].position_m,
                              large_m / (large_m + small_m));
    return couple;
}

/* A touch is void outside the domain, across a surface, and after either drop has landed. */
OMBRO_FN void judge_touch(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    AirTouch *touch = &sim->collisions->touches[index];
    const Couple couple = couple_of(sim, *touch);
    bool is_void = !box_contains(sim->domain_m, couple.contact_m) ||
                   are_parted(sim, couple.at_contact[0].position_m, couple.at_contact[1].position_m,
                              couple.share);
    for (uint32_t i = 0; i < 2 && !is_void; i++)
        is_void = has_landed_by(sim, couple.flyers[i].drop.motion.position_m,
                                couple.flyers[i].next.position_m, couple.share);
    if (is_void)
        touch->bid = 0;
}

/* ---- One collision ---- */

/* The lighter particle holds the merged drops, which are of the larger drop's kind. If that is not
 * its own, it is born anew, in the family by which a trace has sampled it so far. */
OMBRO_FN uint64_t name_merged(const Sim *sim, const Couple *couple, uint32_t taker, Tally tally)
{
    const uint64_t id = couple->flyers[taker].drop.id, larger = couple->flyers[0].drop.id;
    if (kind_of(id) == kind_of(larger))
        return id;
    const uint64_t fresh =
        make_id(kind_of(larger), pair_key(id, larger) << FAMILY_BITS | (id & FAMILY_MASK));
    sim->pool.id[couple->slots[taker]] = fresh;
    if (sim->pool.parent_id)
        sim->pool.parent_id[couple->slots[taker]] = 0;
    tally_add(tally, DIED + kind_of(id), 1);
    tally_add(tally, BORN + kind_of(larger), 1);
    return fresh;
}

/* Each drop of the taker gains a bunch of the other's. It moves to their centre of mass, unless a
 * surface is in the way. The advance stage finds the hole that a spent giver leaves. */
OMBRO_FN void coalesce(const Sim *sim, const Couple *couple, uint32_t taker, uint32_t bunch,
                       Tally tally)
{
    const Pool *pool = &sim->pool;
    const Particle own = couple->flyers[taker].drop, other = couple->flyers[1 - taker].drop;
    const uint32_t gain_pl = bunch * other.volume_pl, volume_pl = own.volume_pl + gain_pl,
                   drops_left = other.weight - bunch * own.weight;
    Motion merged = part_way(own.motion, other.motion, (float)gain_pl / (float)volume_pl);
    if (are_parted(sim, own.motion.position_m, merged.position_m, 0))
        merged.position_m = own.motion.position_m;
    store_motion(pool, couple->slots[taker], merged);
    pool->volume_pl[couple->slots[taker]] = volume_pl;
    if (drops_left > 0) {
        pool->weight[couple->slots[1 - taker]] = drops_left;
    } else {
        pool->volume_pl[couple->slots[1 - taker]] = 0;
        tally_add(tally, DIED + kind_of(other.id), 1);
    }
}

/* A trace keeps every collision of the drops that it keeps. */
OMBRO_FN void log_collision(const Collisions *all, CollisionRow row)
{
    const Sample sample = {all->traced_m, all->traced_families, all->row_scale};
    if (!all->rows || !(in_sample(&sample, row.id, row.position_m) ||
                        in_sample(&sample, row.partner_id, row.position_m)))
        return;
    const uint32_t index = take_ticket(&all->state->row_count);
    row.weight *= sample.weight_scale;
    if (index < all->row_capacity)
        all->rows[index] = row;
}

/* The two are taken as earlier touches of this step have left them. */
OMBRO_RARE_FN void settle_touch(const Sim *sim, AirTouch touch, Tally tally)
{
    if (is_hole(sim, touch.slots[0], tally) || is_hole(sim, touch.slots[1], tally))
        return;
    const Collisions *all = sim->collisions;
    const Couple couple = couple_of(sim, touch);
    const Particle large = couple.flyers[0].drop, small = couple.flyers[1].drop;
    const uint32_t taker = small.weight < large.weight, bunch = pairing_of(large, small).bunch,
                   collisions = bunch * min_u(large.weight, small.weight);
    const uint64_t merged_pl = couple.flyers[taker].drop.volume_pl +
                               (uint64_t)bunch * couple.flyers[1 - taker].drop.volume_pl;
    const float speed_m_s =
        v3_length(v3_sub(couple.at_contact[0].velocity_m_s, couple.at_contact[1].velocity_m_s));
    const float efficiency =
        coalescence_efficiency((float)large.volume_pl, (float)small.volume_pl, speed_m_s);
    const Random random =
        random_draw(sim->seed, FOR_COALESCENCE, pair_key(large.id, small.id), sim->state->step);
    const CollisionOutcome outcome = uniform(random.a) >= efficiency   ? SEPARATED
                                     : merged_pl > all->most_volume_pl ? OVERSIZED
                                                                       : COALESCED;
    if (outcome == COALESCED)
        coalesce(sim, &couple, taker, bunch, tally);
    const CollisionRow row = {((double)sim->state->step + couple.share) * sim->step_s,
                              large.id,
                              small.id,
                              outcome == COALESCED ? name_merged(sim, &couple, taker, tally) : 0,
                              couple.contact_m,
                              2 * radius_of(large),
                              2 * radius_of(small),
                              speed_m_s,
                              efficiency,
                              (float)collisions,
                              (uint8_t)outcome};
    log_collision(all, row);
    tally_add(tally, COLLISIONS + outcome, collisions);
    tally_add(tally, COLLISIONS + COLLISION_EVENTS, 1);
    if (bunch > 1 || max_u(large.weight, small.weight) > all->most_weight)
        tally_add(tally, COLLISIONS + COLLISIONS_COARSE, collisions);
}

/* ---- Their order ---- */

/* Drops that share an entry only make each other wait. */
OMBRO_FN uint64_t *bid_for(const Collisions *all, uint32_t slot)
{
    return &all->bids[slot % all->touch_capacity];
}

OMBRO_FN void bid_for_drops(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const AirTouch touch = sim->collisions->touches[index];
    for (uint32_t i = 0; i < 2 && touch.bid; i++)
        raise_wide_to(bid_for(sim->collisions, touch.slots[i]), touch.bid);
}

OMBRO_FN void settle_if_first(const Sim *sim, uint32_t index, Tally tally)
{
    const Collisions *all = sim->collisions;
    const AirTouch touch = all->touches[index];
    if (touch.bid == 0 || *bid_for(all, touch.slots[0]) != touch.bid ||
        *bid_for(all, touch.slots[1]) != touch.bid)
        return;
    settle_touch(sim, touch, tally);
    all->touches[index].bid = 0;
}

OMBRO_FN void withdraw_bids(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    for (uint32_t i = 0; i < 2; i++)
        *bid_for(sim->collisions, sim->collisions->touches[index].slots[i]) = 0;
}

OMBRO_FN void list_if_late(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Collisions *all = sim->collisions;
    if (all->touches[index].bid)
        all->late[take_ticket(&all->state->late_count)] = index;
}

/* Shell's sort, to put the highest bid first. */
OMBRO_FN void sort_late_touches(const Collisions *all, uint32_t count)
{
    for (uint32_t gap = count / 2; gap > 0; gap = gap == 2 ? 1 : (uint32_t)(gap * 5ull / 11)) {
        for (uint32_t i = gap; i < count; i++) {
            const uint32_t index = all->late[i];
            uint32_t place = i;
            for (;
                 place >= gap && all->touches[all->late[place - gap]].bid < all->touches[index].bid;
                 place -= gap)
                all->late[place] = all->late[place - gap];
            all->late[place] = index;
        }
    }
}

OMBRO_FN void settle_late_touches(const Sim *sim)
{
    const Collisions *all = sim->collisions;
    const uint32_t count = all->state->late_count;
    sort_late_touches(all, count);
    for (uint32_t i = 0; i < count; i++)
        settle_touch(sim, all->touches[all->late[i]], tally_row(sim, 0));
    tally_add(tally_row(sim, 0), COLLISIONS + COLLISIONS_REFUSED,
              all->state->touch_count - listed_touches(sim));
}
