/* Rebounds and splashes become particles.
 *
 * A splash's water is cut into droplets at the quantiles of an exponential size distribution, so
 * that the droplets' whole picolitres add up to exactly what was thrown. Where the pool is short, a
 * parcel takes the water of 2^level droplets and the size and flight of one of them, chosen in
 * proportion to its volume. That keeps sums over water and over drops unbiased. */
#pragma once

#include "kernels/stages/collide.h"
#include "kernels/stages/moving/sweep.h"

/* A step may take the share dt / this of the free room, so that the level settles smoothly. */
#define THINNING_TIME_S 0.1f

/* ---- How many ---- */

OMBRO_FN uint32_t count_marks(const Sim *sim, uint32_t chunk)
{
    return bits_in_chunk(&sim->marks, chunk);
}

OMBRO_FN uint64_t live_count(const Sim *sim, Kind kind)
{
    return sim->totals[BORN + kind].low - sim->totals[DIED + kind].low;
}

OMBRO_FN uint64_t owed_to_rain(const Sim *sim)
{
    const uint64_t live = live_count(sim, RAIN), reserved = sim->rain.reserved_slots;
    return live < reserved ? reserved - live : 0;
}

/* The free slots that the rain is not owed. */
OMBRO_FN uint32_t room_beside_rain(const Sim *sim)
{
    return room_beside(sim, world_used_slots(sim) + owed_to_rain(sim));
}

/* None if they did not all fit, since which did would depend on their order of arrival. */
OMBRO_FN uint32_t listed_throwers(const Sim *sim)
{
    return sim->state->thrower_count <= sim->thrower_capacity ? sim->state->thrower_count : 0;
}

OMBRO_FN uint32_t world_throwers(const Sim *sim)
{
    return sim->state->thrower_count + sim->state->throwers_elsewhere;
}

/* Picks this step's level from the totals just folded. If not even one parcel for each thrower
 * fits, the water of some stays where it landed. */
OMBRO_FN void choose_thinning(const Sim *sim)
{
    State *state = sim->state;
    const uint32_t throwers = world_throwers(sim);
    const uint32_t room = room_beside(sim, live_count(sim, RAIN) + owed_to_rain(sim) +
                                               live_count(sim, DROPLET) + live_count(sim, DRIP));
    const uint32_t allowed =
        min_u(room, (uint32_t)((float)room * min_f(sim->dt_s / THINNING_TIME_S, 1)));
    /* However short the step, one whole splash may go where there is ample room for it. */
    const uint32_t ample = max_u(allowed, min_u(room / 16, MAX_DROPLETS));
    uint32_t level = 0;
    while (sim->totals[EXTRA_PARCELS + level].recent > 0 &&
           throwers + sim->totals[EXTRA_PARCELS + level].recent > ample)
        level++;

    state->thinning_level = level;
    state->admitted_throwers = throwers <= world_thrower_capacity(sim) ? min_u(throwers, room) : 0;
    state->is_overfull |=
        state->admitted_throwers > 0 && listed_throwers(sim) < state->thrower_count;
    tally_add(tally_row(sim, 0), SEGMENTS_SWEPT, state->suspect_count);
    state->suspect_count = state->hard_case_count = state->charge_count = state->walked_count = 0;
    state->holes_taken = state->holes_seated = 0;
}

/* Where droplets start: just off the surface, at a point that the drop could have flown to. In a
 * corner that is further back on its path, and at worst where it was. */
OMBRO_FN Vec3 launch_point(const Sim *sim, uint32_t body, Vec3 from, Vec3 hit, Vec3 normal)
{
    const float lift_m = max_f(1e-4f, rounding_along(normal, from, hit));
    const Vec3 back = v3_sub(from, hit);
    const float back_share = min_f(1, 8 * lift_m / max_f(v3_length(back), lift_m));
    Vec3 point = v3_add_scaled(hit, normal, lift_m);
    for (int attempt = 0; attempt < 2; attempt++) {
        if (is_clear_of(sim, body, from, point))
            return point;
        point = v3_add_scaled(hit, back, back_share);
    }
    return from;
}

OMBRO_FN void prepare_thrower(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    Thrower *thrower = &sim->throwers[index];
    Vec3 *position_m = &thrower->drop.motion.position_m;
    *position_m = launch_point(sim, thrower->body, thrower->from_m, *position_m, thrower->normal);
}

/* From the order of arrival into the order of slots. */
OMBRO_FN void order_thrower(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    sim->thrower_order[bitset_rank(&sim->marks, sim->throwers[index].slot)] = index;
}

/* By lot, which does not depend on slots or ranks. Eight standard deviations too few win. */
OMBRO_FN bool is_admitted(const Sim *sim, uint64_t id)
{
    const uint32_t all = world_throwers(sim), admitted = sim->state->admitted_throwers;
    if (admitted == all)
        return true;
    return uniform((uint32_t)hash_with(id, sim->state->step)) * (float)all <
           (float)admitted - 8 * sqrtf((float)admitted);
}

OMBRO_FN uint32_t count_parcels(const Sim *sim, uint32_t index)
{
    const Thrower *thrower = &sim->throwers[sim->thrower_order[index]];
    return is_admitted(sim, thrower->drop.id)
               ? parcels_at_level(thrower->droplets, sim->state->thinning_level)
               : 0;
}

/* ---- Of what size ---- */

typedef struct Cuts {
    uint32_t water_pl, droplets;
    float shift; /* of every inner cut, in droplets */
} Cuts;

/* The share of the water in the smallest `quantile` of exponentially distributed diameters. */
OMBRO_FN float water_share_below(float quantile)
{
    const float x = -log_f(1 - quantile);
    if (x >= 1)
        return 1 - (1 - quantile) * (1 + x * (1 + x / 2 * (1 + x / 3)));
    const float series =
        1 + x / 5 * (1 + x / 6 * (1 + x / 7 * (1 + x / 8 * (1 + x / 9 * (1 + x / 10)))));
    return (1 - quantile) * x * x * x * x / 24 * series;
}

/* The water in the first `count` droplets. It never decreases with the count. */
OMBRO_FN uint32_t water_before(Cuts cuts, uint32_t count)
{
    if (count == 0 || count >= cuts.droplets)
        return count == 0 ? 0 : cuts.water_pl;
    const float share = water_share_below(((float)count + cuts.shift) / (float)cuts.droplets);
    return min_u((uint32_t)(share * (float)cuts.water_pl), cuts.water_pl);
}

typedef struct Parcel {
    uint32_t droplet; /* the one that it flies as */
    uint32_t volume_pl, weight;
} Parcel;

OMBRO_FN Parcel cut_parcel(Cuts cuts, uint32_t first, uint32_t end, uint32_t parent_weight,
                           Random random)
{
    uint32_t low_pl = water_before(cuts, first), high_pl = water_before(cuts, end);
    const uint32_t water_pl = high_pl - low_pl;
    const uint32_t chosen_pl = low_pl + (uint32_t)((uint64_t)water_pl * random.a >> 32);
    while (end - first > 1) {
        const uint32_t middle = (first + end) / 2, middle_pl = water_before(cuts, middle);
        if (chosen_pl < middle_pl) {
            end = middle;
            high_pl = middle_pl;
        } else {
            first = middle;
            low_pl = middle_pl;
        }
    }
    Parcel parcel = {first, high_pl - low_pl, parent_weight};
    if (parcel.volume_pl == water_pl || parcel.volume_pl == 0)
        return parcel;
    /* The weight is rounded at random, and the volume then gives way to keep the water. */
    const uint64_t total_pl = (uint64_t)water_pl * parent_weight;
    const uint64_t weight =
        (total_pl + ((uint64_t)parcel.volume_pl * random.b >> 32)) / parcel.volume_pl;
    parcel.weight = weight < UINT32_MAX ? (uint32_t)weight : UINT32_MAX;
    parcel.volume_pl = (uint32_t)(total_pl / parcel.weight);
    return parcel;
}

/* ---- How fast, and where to ---- */

/* Speed goes with ln(parent / droplet diameter), as in Bai and Gosman, scaled to the law's r.m.s.
 * speed. Over the water, ln(diameter / scale) has the mean psi(4) and the variance psi'(4). */
OMBRO_FN float droplet_speed(Splash splash, uint32_t parent_pl, uint32_t droplet_pl)
{
    const float mean = log_f(6 * (float)splash.droplets / splash.mass_share) / 3 - 1.2561177f;
    const float smallness = log_f((float)parent_pl / (float)droplet_pl) / 3;
    return splash.speed_m_s * smallness / sqrtf(mean * mean + 0.2838230f);
}

OMBRO_FN Vec3 droplet_direction(Splash splash, Vec3 normal, Random random)
{
    const Vec3 other = fabsf(normal.y) < 0.9f ? v3(0, 1, 0) : v3(1, 0, 0);
    const Vec3 first = v3_normalize(v3_cross(normal, other)), second = v3_cross(normal, first);
    const SinCos tilt =
        sincos_turns(mix_f(splash.min_angle_deg, splash.max_angle_deg, uniform(random.a)) / 360);
    const SinCos around = sincos_turns(uniform(random.b));
    const Vec3 sideways = v3_add_scaled(v3_scale(first, around.cos), second, around.sin);
    return v3_add_scaled(v3_scale(normal, tilt.cos), sideways, tilt.sin);
}

/* The index-th particle that a thrower gives. Its volume may be zero. */
OMBRO_FN Particle thrown_particle(const Sim *sim, const Thrower *thrower, uint32_t index,
                                  uint32_t level)
{
    const Particle parent = thrower->drop;
    const Splash splash = splash_of(sim, thrower);
    Particle child = parent;
    Vec3 leaving = v3_scale(thrower->normal, splash.speed_m_s);
    child.id = make_id(DROPLET, parent.id);
    if (splash.outcome == SPLASH) {
        const Cuts cuts = {
            min_u((uint32_t)(splash.mass_share * (float)parent.volume_pl), parent.volume_pl),
            splash.droplets, 0.8f * uniform(impact_random(sim, parent.id).c) - 0.4f};
        const Parcel parcel =
            cut_parcel(cuts, index << level, min_u((index + 1) << level, splash.droplets),
                       parent.weight, random_draw(sim->seed, FOR_PARCEL, parent.id, index));
        child.volume_pl = parcel.volume_pl;
        child.weight = parcel.weight;
        if (child.volume_pl == 0)
            return child;
        const Random random = random_draw(sim->seed, FOR_DROPLET, parent.id, parcel.droplet);
        child.id = make_id(DROPLET, join_bits(random.c, random.d) << FAMILY_BITS |
                                        (parent.id & FAMILY_MASK));
        leaving = v3_scale(droplet_direction(splash, thrower->normal, random),
                           droplet_speed(splash, parent.volume_pl, child.volume_pl));
    }
    child.motion.velocity_m_s = v3_add_scaled(
        leaving, along_surface(parent.motion.velocity_m_s, thrower->normal), splash.tangent_share);
    return child;
}

/* ---- Stages ---- */

OMBRO_FN uint32_t parcel_count(const Sim *sim)
{
    return min_u(sim->parcels.head->total, own_free_slots(sim));
}

/* Where a droplet starts in the world, and how it ends the step. */
typedef struct Takeoff {
    Vec3 from_m;
    Motion motion;
    bool is_possible;
} Takeoff;

OMBRO_FN Motion after_rest_of_step(const Sim *sim, const Thrower *thrower, Motion start,
                                   uint32_t volume_pl)
{
    return part_way(start, fly_in_wind(sim, start, volume_pl, sim->state->wind_m_s),
                    thrower->rest_of_step);
}

/* It flies for the rest of the step, unless that would end it: that waits for the next one. */
OMBRO_FN Takeoff take_off(const Sim *sim, const Thrower *thrower, Particle child)
{
    const Vec3 from = child.motion.position_m;
    const Motion next = after_rest_of_step(sim, thrower, child.motion, child.volume_pl);
    const bool flies =
        box_contains(sim->domain_m, next.position_m) && meets_nothing(sim, from, next.position_m);
    const Takeoff takeoff = {from, flies ? next : child.motion, true};
    return takeoff;
}

/* Likewise, but it waits on the body. No droplet may end the step where its parent could not have
 * flown to, as between a sole and the ground. */
OMBRO_RARE_FN Takeoff take_off_among_bodies(const Sim *sim, Thrower thrower, Particle child,
                                            Takeoff takeoff)
{
    const uint32_t body = thrower.body;
    Vec3 before_m = thrower.from_m;
    if (body) {
        const BodyStep *step = &sim->moving->steps[body];
        const Stance *stances = sim->moving->stances + step->first_stance,
                     *last = stances + step->legs;
        const Vec3 launch_m = child.motion.position_m;
        const Motion start = motion_off_body(sim, &thrower, child.motion);
        takeoff.from_m = start.position_m;
        takeoff.motion = after_rest_of_step(sim, &thrower, start, child.volume_pl);
        takeoff.is_possible = false;
        for (int attempt = 0; attempt < 2 && !takeoff.is_possible; attempt++) {
            if (attempt > 0) {
                takeoff.motion.position_m = map_point(&last->world_from_rest, launch_m);
                takeoff.motion.velocity_m_s = start.velocity_m_s;
            }
            takeoff.is_possible = is_clear_of(
                sim, body, launch_m, map_point(&last->rest_from_world, takeoff.motion.position_m));
        }
        const uint32_t leg =
            whole_part((1 - thrower.rest_of_step) * (float)step->legs, step->legs - 1u);
        before_m = map_point(&stances[leg].world_from_rest, thrower.from_m);
        takeoff.is_possible &= meets_nothing(sim, before_m, takeoff.motion.position_m);
    }
    takeoff.is_possible &=
        sweep_bodies(sim->moving, before_m, takeoff.motion.position_m, body).body == 0;
    return takeoff;
}

OMBRO_FN void spawn(const Sim *sim, uint32_t index, Tally tally)
{
    const Found found = scan_find(&sim->parcels, index);
    const Thrower thrower = sim->throwers[sim->thrower_order[found.item]];
    Particle child = thrown_particle(sim, &thrower, found.rank, sim->state->thinning_level);
    Takeoff takeoff = {child.motion.position_m, child.motion, child.volume_pl > 0};
    if (takeoff.is_possible && thrower.body == 0)
        takeoff = take_off(sim, &thrower, child);
    if (takeoff.is_possible && sim->moving &&
        (thrower.body ||
         nears_bodies(sim->moving, box_around(thrower.from_m, takeoff.motion.position_m))))
        takeoff = take_off_among_bodies(sim, thrower, child, takeoff);
    if (!takeoff.is_possible) {
        keep_hole(sim, index);
        return;
    }
    child.motion = takeoff.motion;
    /* A droplet that rebounds stays itself, and so keeps its parent. */
    keep_newborn(sim, index, child,
                 child.id == thrower.drop.id ? thrower.parent_id : thrower.drop.id);
    tally_add(tally, BORN + DROPLET, 1);
    count_crossings(sim, child, takeoff.from_m, child.motion.position_m, 1, tally);
    tally_add(tally, WATER_THROWN, water_of(child));
    if (thrower.cell != NO_CELL)
        add_to_sum(&sim->ground.stores[thrower.cell].landed_pl, 0 - water_of(child));
    if (thrower.arrival != NO_ARRIVAL)
        add_to_sum(&sim->glass.arrivals[thrower.arrival].water_pl, 0 - water_of(child));
    if (child.weight > thrower.drop.weight)
        tally_add(tally, WEIGHTED_BIRTHS + DROPLET, 1);
}

OMBRO_FN void finish_step(const Sim *sim)
{
    State *state = sim->state;
    const uint32_t parcels = sim->has_splash ? sim->parcels.head->total : 0;
    /* Where some are refused, the others have one parcel each. */
    if (state->admitted_throwers < world_throwers(sim))
        tally_add(tally_row(sim, 0), SPLASHES_REFUSED, state->thrower_count - parcels);
    state->chunks_in_use = state->chunks_alive;
    state->chunks_alive = state->thrower_count = 0;
    take_own_slots(sim, parcels);
    state->step += 1;
}
