/* Caps: how they arrive, dry and slide, and their sort. */
#pragma once

#include "kernels/stages/faces.h"

enum {
    /* A drop of fewer particles than this is always a cap. A flow stays one down to the second. */
    RESOLVED_SPECKS = 8,
    UNRESOLVED_SPECKS = 6,
    MAX_SLEEPING_PL = 80000000,
    MAX_CAP_PL = 500000000,
    /* The most drops that one weighted particle leaves on a pane. Past that they are larger. */
    MAX_ARRIVING_DROPS = 4096
};

#define MAX_SLEEPING_RADIUS_M 5e-3f

/* Short of Furmidge's rule, so that the solver decides whether a drop slides. */
#define WAKING_LOAD 0.8f

OMBRO_FN uint32_t cap_count(const Sim *sim)
{
    return sorted_count(&sim->glass.cap_grid);
}

OMBRO_FN bool is_resolved(const Glass *glass, uint64_t volume_pl)
{
    return volume_pl >= (uint64_t)RESOLVED_SPECKS * glass->particle_pl;
}

OMBRO_FN float resting_radius(const Face *face, uint32_t volume_pl)
{
    return min_f(cap_radius(&face->wetting, (float)volume_pl), MAX_CAP_RADIUS_M);
}

OMBRO_FN void log_transfer(const Sim *sim, GlassEventKind kind, uint64_t parent_id,
                           uint64_t child_id, uint64_t volume_pl, Spot spot, uint32_t face,
                           Tally tally)
{
    const Glass *glass = &sim->glass;
    tally_add(tally, GLASS_EVENTS + kind, 1);
    if (!glass->events || volume_pl < glass->least_event_pl)
        return;
    const uint32_t index = take_ticket(&glass->state->event_count);
    const GlassEvent event = {glass->state->tick, parent_id, child_id, volume_pl, spot, face,
                              (uint32_t)kind};
    if (index < glass->event_capacity)
        glass->events[index] = event;
}

/* ---- Arrivals. They come in any order, which the sort by id then undoes. ---- */

OMBRO_FN uint32_t listed_arrivals(const Sim *sim)
{
    const uint32_t count = sim->glass.state->arrival_count;
    return count <= sim->glass.arrival_capacity ? count : 0;
}

OMBRO_FN uint32_t room_for_caps(const Glass *glass)
{
    const GlassState *state = glass->state;
    const uint32_t taken = min_u(state->loose_caps, glass->max_caps);
    return min_u(glass->max_caps - taken,
                 glass->max_caps + glass->max_specks - state->loose_caps - state->loose_specks);
}

OMBRO_FN uint32_t drops_arriving(const Arrival *arrival)
{
    const uint32_t drops = min_u(arrival->weight, MAX_ARRIVING_DROPS);
    return arrival->water_pl < drops ? (uint32_t)arrival->water_pl : drops;
}

/* The last quarter of the room is kept for drops that are large enough to gather the others. */
OMBRO_FN uint32_t count_arriving(const Sim *sim, uint32_t index)
{
    const Glass *glass = &sim->glass;
    const Arrival *arrival = &glass->arrivals[index];
    const uint32_t drops = drops_arriving(arrival);
    const bool is_small = arrival->water_pl < (uint64_t)drops * (glass->particle_pl / 2);
    return is_small && !glass->is_between_steps && room_for_caps(glass) < glass->max_caps / 4
               ? 0
               : drops;
}

OMBRO_FN uint32_t arriving_drops(const Sim *sim)
{
    const uint32_t wanted = sim->glass.births.head->total;
    return wanted <= room_for_caps(&sim->glass) ? wanted : 0;
}

OMBRO_FN Vec2 chart_point(const Sim *sim, uint32_t index, Vec3 position_m)
{
    const Triangle *triangle = &sim->grid.triangles[index];
    const ChartTriangle flat = sim->glass.chart_triangles[index];
    const Wide3 ab = wide_offset(triangle->a, triangle->b),
                ac = wide_offset(triangle->a, triangle->c),
                ap = wide_offset(triangle->a, position_m), normal = wide_cross(ab, ac);
    const double whole = wide_dot(normal, normal);
    const float b = (float)(wide_dot(wide_cross(ap, ac), normal) / whole),
                c = (float)(wide_dot(wide_cross(ab, ap), normal) / whole);
    return v2_add_scaled(v2_add_scaled(v2_scale(flat.a_m, 1 - b - c), flat.b_m, b), flat.c_m, c);
}

OMBRO_FN float fold_into(float at_m, float size_m)
{
    return size_m - fabsf(size_m - fabsf(at_m));
}

/* The drops that a weighted particle stands for land 3 cm apart. Folding them back at the border
 * keeps even rain even. */
OMBRO_FN Spot scattered(const Glass *glass, const Face *face, Vec2 hit_m, uint32_t drops,
                        Random random)
{
    const float reach_m = 0.015f * sqrtf((float)drops);
    const float across_m = min_f(reach_m, face->size_m.x) * (2 * uniform(random.c) - 1),
                up_m = min_f(reach_m, face->size_m.y) * (2 * uniform(random.d) - 1);
    const Spot spot = spot_moved(face->corner, v2(fold_into(hit_m.x + across_m, face->size_m.x),
                                                  fold_into(hit_m.y + up_m, face->size_m.y)));
    return edge_near(glass, face, spot).distance_m >= 0 ? spot : spot_moved(face->corner, hit_m);
}

OMBRO_FN void place_arrival(const Sim *sim, uint32_t index, Tally tally)
{
    const Glass *glass = &sim->glass;
    const Found found = scan_find(&glass->births, index);
    const Arrival arrival = glass->arrivals[found.item];
    const Face *face = &glass->faces[arrival.face];
    const uint32_t drops = drops_arriving(&arrival);
    const uint64_t share_pl = arrival.water_pl / drops + (found.rank < arrival.water_pl % drops);
    const uint32_t volume_pl = share_pl < MAX_CAP_PL ? (uint32_t)share_pl : (uint32_t)MAX_CAP_PL;
    Cap cap = {face->corner,
               resting_radius(face, volume_pl),
               volume_pl,
               arrival.id,
               0,
               (uint16_t)arrival.face,
               true,
               false};
    if (glass->is_between_steps) {
        cap.spot = spot_moved(face->corner, v2(arrival.position_m.x, arrival.position_m.y));
        cap.radius_m = arrival.position_m.z > 0 ? arrival.position_m.z : cap.radius_m;
    } else {
        const Random random = random_draw(sim->seed, FOR_LANDING,
                                          hash_with(arrival.id, glass->state->tick), found.rank);
        const Vec2 hit_m = chart_point(sim, arrival.triangle, arrival.position_m);
        cap.id = make_id(GLASS_DROP, join_bits(random.a, random.b));
        cap.spot = found.rank == 0 ? spot_moved(face->corner, hit_m)
                                   : scattered(glass, face, hit_m, drops, random);
        cap.spot = spot_inside(glass, face, cap.spot, cap.radius_m / 2);
    }
    glass->caps[glass->state->loose_caps + index] = cap;
    tally_add(tally, glass->is_between_steps ? WATER_ENTERED : WATER_TO_GLASS, volume_pl);
    log_transfer(sim, LANDING, glass->is_between_steps ? 0 : arrival.id, cap.id, volume_pl,
                 cap.spot, cap.face, tally);
}

OMBRO_FN void count_refused(const Sim *sim, uint32_t index, Tally tally)
{
    if (sim->glass.arrivals[index].water_pl > 0 &&
        (arriving_drops(sim) == 0 || count_arriving(sim, index) == 0))
        tally_add(tally, ARRIVALS_REFUSED, 1);
}

OMBRO_FN void commit_arrivals(const Sim *sim)
{
    GlassState *state = sim->glass.state;
    tally_add(tally_row(sim, 0), ARRIVALS_REFUSED, state->arrival_count - listed_arrivals(sim));
    state->loose_caps += arriving_drops(sim);
    state->cap_buckets = buckets_for(state->loose_caps);
    state->arrival_count = 0;
}

/* ---- A tick in a cap's life ---- */

OMBRO_FN Vec2 cap_load_n(const Sim *sim, const Cap *cap)
{
    return load_n(sim, &sim->glass.faces[cap->face], cap->spot, (float)cap->volume_pl,
                  cap->radius_m);
}

OMBRO_FN bool is_small_enough_to_sleep(const Face *face, uint64_t volume_pl)
{
    return volume_pl <= MAX_SLEEPING_PL &&
           cap_radius(&face->wetting, (float)volume_pl) <= MAX_SLEEPING_RADIUS_M;
}

/* For a cap that could be a flow, and that has or is about to have the volume. */
OMBRO_FN bool must_wake(const Sim *sim, const Cap *cap, uint32_t volume_pl)
{
    const Face *face = &sim->glass.faces[cap->face];
    if (!sim->glass.may_sleep || !is_small_enough_to_sleep(face, volume_pl))
        return true;
    return v2_length(load_n(sim, face, cap->spot, (float)volume_pl, cap->radius_m)) >
           max_f(WAKING_LOAD * retention_n(&face->wetting, cap->radius_m), 1.05f * cap->held_n);
}

/* Only a cap that cannot be a flow moves, and by Furmidge's rule. */
OMBRO_FN Vec2 cap_velocity(const Sim *sim, const Cap *cap)
{
    const Glass *glass = &sim->glass;
    if (is_resolved(glass, cap->volume_pl) && !cap->is_denied)
        return v2(0, 0);
    const Face *face = &glass->faces[cap->face];
    const Vec2 force_n = cap_load_n(sim, cap), heading = v2_direction(force_n);
    const float excess_n = v2_length(force_n) - retention_n(&face->wetting, cap->radius_m);
    if (excess_n <= 0)
        return v2(0, 0);
    /* It would jump over the drops in its way if it went further than its width in a tick. */
    const float speed_m_s = min_f(sliding_speed(excess_n, cap->radius_m, glass->line_friction),
                                  2 * cap->radius_m / glass->tick_s);
    const Vec2 velocity_m_s = v2_scale(heading, speed_m_s);
    const Vec2 push_m =
        push_inside_m(glass, face, spot_moved(cap->spot, v2_scale(velocity_m_s, glass->tick_s)),
                      cap->radius_m / 2);
    return v2_add_scaled(velocity_m_s, push_m, 1 / glass->tick_s);
}

OMBRO_FN uint32_t rounded_by_chance(float amount, uint64_t hash)
{
    const float whole = floorf(amount);
    return (uint32_t)whole + (uniform((uint32_t)hash) < amount - whole);
}

OMBRO_FN void dry_cap(const Sim *sim, Cap *cap, Tally tally)
{
    const Glass *glass = &sim->glass;
    const Face *face = &glass->faces[cap->face];
    const float due_pl = evaporation_pl_s(&face->wetting, cap->radius_m, glass->thirst_m2_s) *
                         glass->tick_s * (float)glass->rest_ticks;
    const uint32_t lost_pl =
        min_u(rounded_by_chance(due_pl, tick_hash(sim, FOR_DRYING, cap->id)), cap->volume_pl);
    if (lost_pl == 0)
        return;
    tally_add(tally, WATER_EVAPORATED, lost_pl);
    cap->volume_pl -= lost_pl;
    if (cap->volume_pl > 0)
        cap->radius_m = resting_radius(face, cap->volume_pl);
    else
        log_transfer(sim, DRYING, cap->id, 0, lost_pl, cap->spot, cap->face, tally);
}

OMBRO_FN void strain_cap(const Sim *sim, Cap *cap)
{
    const Glass *glass = &sim->glass;
    const Face *face = &glass->faces[cap->face];
    const Vec2 velocity_m_s = cap_velocity(sim, cap);
    if (velocity_m_s.x != 0 || velocity_m_s.y != 0) {
        leave_track(glass, face, cap->spot, cap->radius_m);
        cap->spot = spot_moved(cap->spot, v2_scale(velocity_m_s, glass->tick_s));
        cap->is_stirred = true;
    } else if (is_resolved(glass, cap->volume_pl)) {
        cap->is_stirred |= must_wake(sim, cap, cap->volume_pl);
    }
}

OMBRO_FN uint32_t loose_cap_count(const Sim *sim)
{
    return sim->glass.state->loose_caps;
}

/* Also starts the sort, whose result replaces `caps`. */
OMBRO_FN void settle_cap(const Sim *sim, uint32_t index, Tally tally)
{
    const Glass *glass = &sim->glass;
    Cap cap = glass->caps[index];
    if (!glass->is_between_steps) {
        const bool is_due =
            ((uint32_t)cap.id + (uint32_t)glass->state->tick) % glass->rest_ticks == 0;
        if (is_due && cap.volume_pl > 0)
            dry_cap(sim, &cap, tally);
        const bool was_involved = index >= cap_count(sim) || glass->nodes[index].is_involved;
        if ((is_due || was_involved) && cap.volume_pl > 0)
            strain_cap(sim, &cap);
    }
    glass->loose_caps[index] = cap;
    if (cap.volume_pl == 0)
        return;
    enrol(&glass->cap_grid, index, cell_at(&glass->cap_grid, cap.spot));
    if (float_bits(cap.radius_m) > load_shared(&glass->state->largest_radius))
        raise_to(&glass->state->largest_radius, float_bits(cap.radius_m));
}

OMBRO_FN uint32_t cap_buckets(const Sim *sim)
{
    return sim->glass.state->cap_buckets;
}

OMBRO_FN uint32_t count_caps(const Sim *sim, uint32_t bucket)
{
    return drain_bucket(&sim->glass.cap_grid, bucket);
}

OMBRO_FN void seat_cap(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Cap *cap = &sim->glass.loose_caps[index];
    if (cap->volume_pl > 0)
        seat(&sim->glass.cap_grid, index, cap->id);
}

OMBRO_FN void sort_cap(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Glass *glass = &sim->glass;
    const Cap cap = glass->loose_caps[index];
    if (cap.volume_pl > 0)
        glass->caps[sorted_place(&glass->cap_grid, index, cap.id)] = cap;
}
