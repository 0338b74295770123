/* Takes the suspects that hit a body before anything else. The other stages of collision get the
 * rest.
 *
 * Few suspects are near a body, and few of those hit it. So each of the three questions has a stage
 * whose warps have nothing else to do. They borrow the lists of the hard cases and the charges. */
#pragma once

#include "kernels/stages/collide.h"
#include "kernels/stages/moving/sweep.h"

/* A body that jumps would find itself full of rain that could never have got there. */
OMBRO_FN bool is_jumped_upon(const Moving *moving, Motion drop)
{
    for (const Troop *troop = moving->troops; troop < moving->troops + moving->troop_count; troop++)
        for (uint32_t body = troop->first_body;
             body < troop->end_body && box_contains(troop->swept_m, drop.position_m); body++)
            if (moving->steps[body].has_jumped &&
                box_contains(moving->steps[body].swept_m, drop.position_m) &&
                is_in_lee_of(moving, body, drop, false))
                return true;
    return false;
}

OMBRO_FN Thrower impact_on_body(const Sim *sim, Particle drop, Vec3 velocity_m_s, BodyHit hit)
{
    const Triangle *triangle = &grid_of(sim, hit.body)->triangles[hit.triangle];
    drop.motion.position_m = hit.point_m;
    drop.motion.velocity_m_s =
        turned_by(&last_stance(sim, hit.body)->rest_from_world,
                  v3_sub(velocity_m_s, surface_velocity(sim, hit.body, hit.point_m)));
    return thrower_at(drop, hit.from_m, triangle, hit.share, hit.body);
}

/* For a drop that hits a body, or else is jumped upon. Returns whether that has ended it. */
OMBRO_FN bool end_on_body(const Sim *sim, Suspect suspect, Motion next, BodyHit hit, Tally tally)
{
    const Moving *moving = sim->moving;
    const Vec3 from = suspect.motion.position_m, to = next.position_m;
    const bool is_evicted = hit.body == 0;
    if (!is_evicted && !path_is_clear(&sim->clearance, from, to)) {
        const Hit still = grid_sweep(&sim->grid, from, to);
        if (still.triangle != NO_TRIANGLE && still.share <= hit.share)
            return false;
    }

    const Particle drop = particle_of(sim, suspect);
    const Motion arriving = part_way(drop.motion, next, hit.share);
    remove_particle(sim, suspect.slot, kind_of(drop.id), tally);
    if (!is_evicted)
        count_crossings(sim, drop, from, to, hit.share, tally);
    if (is_evicted || !box_contains(sim->closed_domain_m, arriving.position_m)) {
        tally_add(tally, WATER_LEFT, water_of(drop));
        return true;
    }
    const bool is_rain = kind_of(drop.id) == RAIN;
    add_to_crowded_sum(&moving->caught[hit.body].water_pl[!is_rain], water_of(drop));
    if (is_rain)
        add_to_crowded_sum(&moving->caught[hit.body].raindrops, drop.weight);
    settle_impact(sim, impact_on_body(sim, drop, arriving.velocity_m_s, hit), suspect.slot,
                  hit.triangle, true, tally);
    return true;
}

/* Whether a drop may end on a body. If it is jumped upon, the hit has no body. */
OMBRO_FN bool meets_body(const Moving *moving, Motion drop, Vec3 to, BodyHit *hit)
{
    const BodyHit none = {1, 0, 0, NO_TRIANGLE, to, to};
    const bool is_evicted = is_jumped_upon(moving, drop);
    *hit = is_evicted ? none : sweep_bodies(moving, drop.position_m, to, 0);
    return is_evicted || hit->body != 0;
}

OMBRO_FN void list_if_near(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Suspect drop = sim->suspects[index];
    Flyby flyby =
        flyby_between(sim->moving, drop.motion.position_m, as_flown(sim, drop).position_m, 0);
    if (find_next_body(sim->moving, &flyby))
        list_hard_case(sim, index);
}

/* Such a charge has a body and a leg in place of its candidates. */
OMBRO_FN void walk_bodies(const Sim *sim, uint32_t place, Tally unused)
{
    (void)unused;
    const Suspect drop = sim->suspects[sim->hard_cases[place]];
    BodyHit hit;
    if (meets_body(sim->moving, drop.motion, as_flown(sim, drop).position_m, &hit)) {
        const Charge charge = {sim->hard_cases[place], {hit.body, hit.leg}, hit.triangle};
        const uint32_t ticket = take_ticket(sim->charges.count);
        if (ticket >= sim->charges.capacity)
            return;
        sim->charges.items[ticket] = charge;
    }
    sim->hard_cases[place] = SETTLED;
}

OMBRO_FN BodyHit charged_hit(const Moving *moving, Charge charge, Vec3 from, Vec3 to)
{
    const uint32_t body = charge.candidates.first, leg = charge.candidates.bits;
    const BodyHit none = {1, 0, 0, NO_TRIANGLE, to, to};
    if (body == 0)
        return none;
    const Vec3 start = after_legs(moving, body, from, to, leg),
               end = after_legs(moving, body, from, to, leg + 1);
    const Hit hit = {
        meet_triangle(&moving->bodies[body].grid.triangles[charge.triangle], start, end),
        charge.triangle};
    return hit_in_leg(moving, body, leg, start, end, hit);
}

/* The charges, then what a list had no room for: some of the hard cases, and some of the slots. */
OMBRO_FN uint32_t places_to_meet(const Sim *sim)
{
    const State *state = sim->state;
    if (state->suspect_count > sim->suspect_capacity)
        return listed_charges(sim) + state->hard_case_count + slots_in_use(sim);
    return listed_charges(sim) +
           (state->charge_count > sim->charges.capacity ? state->hard_case_count : 0);
}

OMBRO_FN void meet_bodies(const Sim *sim, uint32_t place, Tally tally)
{
    const uint32_t charges = listed_charges(sim), listed = charges + hard_case_count(sim),
                   slot = place - listed;
    const bool is_listed = place < listed;
    const uint32_t index = place < charges ? sim->charges.items[place].suspect
                           : is_listed     ? sim->hard_cases[place - charges]
                                           : 0;
    if (is_listed ? index == SETTLED : !has_shared_bit(sim->unlisted, slot))
        return;
    const Suspect suspect = is_listed ? sim->suspects[index] : suspect_in(&sim->pool, slot);
    const Motion next =
        is_listed ? as_flown(sim, suspect)
                  : fly_in_wind(sim, suspect.motion, suspect.volume_pl, sim->state->wind_m_s);
    BodyHit hit;
    if (place < charges)
        hit = charged_hit(sim->moving, sim->charges.items[place], suspect.motion.position_m,
                          next.position_m);
    else if (!meets_body(sim->moving, suspect.motion, next.position_m, &hit))
        return;
    if (!end_on_body(sim, suspect, next, hit, tally))
        return;
    if (is_listed)
        sim->suspects[index].volume_pl = 0;
    else
        clear_bit(sim->unlisted, slot);
}

OMBRO_FN void return_lists(const Sim *sim)
{
    sim->state->hard_case_count = sim->state->charge_count = 0;
}
