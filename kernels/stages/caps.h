/* Caps: how they wake, dry and slide, and their sort. */
#pragma once

#include "kernels/stages/tracks.h"

enum {
    /* A drop of fewer particles than this is always a cap. A flow stays one down to the second. */
    RESOLVED_SPECKS = 8,
    UNRESOLVED_SPECKS = 6,
    MAX_SLEEPING_PL = 80000000,
    MAX_CAP_PL = 500000000
};

#define MAX_SLEEPING_RADIUS_M 5e-3f

/* How far a drop looks back along its path in a tick, which is 5 m/s for the longest. */
#define MAX_SWEEP_M 0.025f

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

/* The share of Furmidge's retention at which a cap wakes: low enough that the solver decides
 * whether it slides. Under a wide hysteresis, SPH drops narrow and let go early. */
OMBRO_FN float waking_load(const Wetting *wetting)
{
    return clamp_f(1.1f - wetting->hysteresis_n_m / WATER_TENSION_N_M, 0.3f, 0.8f);
}

/* For a cap that could be a flow, and that has or is about to have the volume. */
OMBRO_FN bool must_wake(const Sim *sim, const Cap *cap, uint32_t volume_pl)
{
    const Face *face = &sim->glass.faces[cap->face];
    if (!sim->glass.may_sleep || !is_small_enough_to_sleep(face, volume_pl))
        return true;
    return v2_length(load_n(sim, face, cap->spot, (float)volume_pl, cap->radius_m)) >
           max_f(waking_load(&face->wetting) * retention_n(&face->wetting, cap->radius_m),
                 1.05f * cap->held_n);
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

    const float speed_m_s = min_f(sliding_speed(excess_n, cap->radius_m, glass->line_friction),
                                  MAX_SWEEP_M / glass->tick_s);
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
        const Spot from = cap->spot;
        const Vec2 by_m = v2_scale(velocity_m_s, glass->tick_s);
        cap->spot =
            spot_up_to_frame(glass, face, from,
                             spot_dithered(from, by_m, rounding_at((uint32_t)glass->state->tick)));
        const Vec2 path_m = offset_m(from, cap->spot);
        const uint32_t marks =
            (uint32_t)(v2_length(path_m) / max_f(cap->radius_m, 1 / face->texels_per_m)) + 1;
        for (uint32_t i = 0; i < marks; i++)
            leave_track(glass, face, spot_moved(from, v2_scale(path_m, (float)i / (float)marks)),
                        cap->radius_m);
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
