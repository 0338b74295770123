/* One small step of the SPH particles: depths, then forces and motion, then the sort.
 *
 * `specks` is sorted and `loose_specks` is what becomes of it. Neighbours are summed in the sorted
 * order, which is the same on every back end. */
#pragma once

#include "kernels/stages/faces.h"

OMBRO_FN uint32_t speck_count(const Sim *sim)
{
    return sorted_count(&sim->glass.speck_grid);
}

/* The rows, 0 to 2, that hold every particle within the kernel's support. */
OMBRO_HOT_FN Row speck_row(const Glass *glass, Spot spot, uint32_t row)
{
    Cell first = cell_at(&glass->speck_grid, spot);
    first.x -= 1;
    first.y += row - 1;
    return row_from(&glass->speck_grid, first, 3);
}

OMBRO_FN float supports_per_spot(const Glass *glass)
{
    return 1 / (SPOTS_PER_M * glass->support_m);
}

/* The depth that a picolitre gives where the kernel's shape is one. */
OMBRO_FN float depth_per_pl(const Glass *glass)
{
    return 9 / PI_F * (float)PICOLITRE_M3 / (glass->support_m * glass->support_m);
}

OMBRO_FN void find_depth(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Glass *glass = &sim->glass;
    const Spot spot = glass->specks[index].spot;
    const float scale = supports_per_spot(glass);
    float sum_pl = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const Row row = speck_row(glass, spot, i);
        for (uint32_t step = row.first; step < row.end; step++) {
            const Speck *other = &glass->specks[place_in(row, step)];
            const float q = min_f(v2_length(spots_between(other->spot, spot)) * scale, 1);
            sum_pl += (float)(int32_t)other->volume_pl * kernel_shape(q);
        }
    }
    const Site site = {spot, (float)glass->specks[index].volume_pl,
                       1 / (sum_pl * depth_per_pl(glass))};
    glass->sites[index] = site;
}

/* Sums over the neighbours' volumes, with offsets in spots. */
typedef struct Surroundings {
    Vec2 bend, slope; /* of the kernel */
    Vec2 rim;         /* the slope, times the sum of the two inverse square depths */
    Vec2 shear;       /* the slope over the mean depth, times the relative velocity */
} Surroundings;

OMBRO_FN Surroundings surroundings_of(const Glass *glass, Site site, Vec2 velocity_m_s)
{
    const float scale = supports_per_spot(glass),
                own_thinness = site.per_depth_m * site.per_depth_m;
    Surroundings sums = {{0, 0}, {0, 0}, {0, 0}, {0, 0}};
    for (uint32_t i = 0; i < 3; i++) {
        const Row row = speck_row(glass, site.spot, i);
        for (uint32_t step = row.first; step < row.end; step++) {
            const uint32_t place = place_in(row, step);
            const Site other = glass->sites[place];
            const Vec2 away = spots_between(other.spot, site.spot);
            const float q = min_f(v2_length(away) * scale, 1);
            const float slope = other.volume_pl * kernel_slope(q);
            sums.bend = v2_add_scaled(sums.bend, away, other.volume_pl * kernel_bend(q));
            sums.slope = v2_add_scaled(sums.slope, away, slope);
            sums.rim = v2_add_scaled(
                sums.rim, away, slope * (own_thinness + other.per_depth_m * other.per_depth_m));
            sums.shear = v2_add_scaled(
                sums.shear, v2_add_scaled(glass->specks[place].velocity_m_s, velocity_m_s, -1),
                slope * (site.per_depth_m + other.per_depth_m));
        }
    }
    return sums;
}

/* The contact line's part of a step: wetting and pinning as one dry friction, then the viscous
 * friction of the line, implicitly. `line_per_m2` points outwards, and is the length of line that
 * the particle carries over its volume. */
OMBRO_FN Vec2 pass_contact_line(const Sim *sim, const Speck *speck, Vec2 velocity_m_s,
                                Vec2 line_per_m2)
{
    const Glass *glass = &sim->glass;
    const Face *face = &glass->faces[speck->face];
    const Vec2 outward = v2_direction(line_per_m2);
    const float response = glass->substep_s * v2_length(line_per_m2) / WATER_DENSITY_KG_M3;
    const Spot at_line = spot_moved(speck->spot, v2_scale(outward, speck_reach_m(glass)));
    const Spot ahead = spot_moved(at_line, v2_scale(outward, 1.5f / glass->texels_per_m));
    const Grip grip = grip_at(sim, face, at_line);
    const float eased_n_m =
        TRACK_EASE * track_at(glass, face, ahead) * face->wetting.hysteresis_n_m;
    const float advancing_n_m =
        max_f(grip.advancing_n_m - eased_n_m, face->wetting.gathering_n_m / 4);
    const float free_m_s = v2_dot(velocity_m_s, outward);
    const float held_m_s = max_f(free_m_s - response * advancing_n_m, 0) +
                           min_f(free_m_s - response * min_f(grip.receding_n_m, advancing_n_m), 0);
    const float damping = 1 + response * glass->line_friction * (WATER_VISCOSITY_PA_S / 2);
    return v2_add_scaled(velocity_m_s, outward, held_m_s / damping - free_m_s);
}

OMBRO_FN Vec2 next_velocity(const Sim *sim, const Speck *speck, Site site)
{
    const Glass *glass = &sim->glass;
    const Flow *flow = &glass->flows[speck->flow];
    const Surroundings sums = surroundings_of(glass, site, speck->velocity_m_s);
    const Setting setting = setting_at(sim, &glass->faces[speck->face], speck->spot);
    const float per_area = 1 / (glass->support_m * glass->support_m);
    const float per_sum = depth_per_pl(glass) * per_area, per_offset = per_sum / SPOTS_PER_M;
    const float viscosity_m2_s = WATER_VISCOSITY_PA_S / WATER_DENSITY_KG_M3;

    Vec2 acceleration =
        v2_add_scaled(setting.gravity_m_s2, setting.wind_m2_s2, flow->wind_drag_per_m);
    acceleration = v2_add_scaled(acceleration, sums.bend,
                                 KERNEL_BEND * per_offset * per_area * flow->tension_n_m /
                                     WATER_DENSITY_KG_M3);
    acceleration =
        v2_add_scaled(acceleration, sums.slope, KERNEL_SLOPE * per_offset * setting.pressing_m_s2);
    /* A sheet resists stretching with four times the viscosity (Trouton). */
    acceleration =
        v2_add_scaled(acceleration, sums.shear, KERNEL_SLOPE * per_sum * 4 * viscosity_m2_s);
    const Vec2 velocity_m_s = pass_contact_line(
        sim, speck, v2_add_scaled(speck->velocity_m_s, acceleration, glass->substep_s),
        v2_scale(sums.rim, KERNEL_SLOPE * per_offset));
    const float wall_drag_per_s = 3 * viscosity_m2_s * site.per_depth_m * site.per_depth_m;
    return v2_scale(velocity_m_s, 1 / (1 + glass->substep_s * wall_drag_per_s));
}

/* A sequence that rounds slow motion without bias, and alike for all particles. */
OMBRO_FN float substep_rounding(const Glass *glass)
{
    return uniform(((uint32_t)glass->state->tick * glass->substeps_per_tick + glass->substep) *
                   0x9e3779b9u);
}

OMBRO_FN void move_speck(const Sim *sim, uint32_t index, Tally tally)
{
    const Glass *glass = &sim->glass;
    Speck speck = glass->specks[index];
    const Face *face = &glass->faces[speck.face];
    Vec2 velocity_m_s = next_velocity(sim, &speck, glass->sites[index]);
    const float speed_m_s = v2_length(velocity_m_s),
                limit_m_s = min_f(glass->support_m / glass->substep_s, 100);
    if (!(speed_m_s <= limit_m_s)) {
        velocity_m_s = v2_scale(velocity_m_s, limit_m_s / speed_m_s);
        tally_add(tally, SPECKS_BRAKED, 1);
    }
    speck.spot = spot_dithered(speck.spot, v2_scale(velocity_m_s, glass->substep_s),
                               substep_rounding(glass));
    /* An edge holds the contact line at any angle. Water leaves only by dripping. */
    const Vec2 push_m = push_inside_m(glass, face, speck.spot, speck_reach_m(glass));
    const Vec2 inward = v2_direction(push_m);
    speck.spot = spot_moved(speck.spot, push_m);
    speck.velocity_m_s =
        v2_add_scaled(velocity_m_s, inward, max_f(-v2_dot(velocity_m_s, inward), 0));
    glass->loose_specks[index] = speck;
    /* After a tick's last step they regroup first. */
    if (glass->substep + 1 < glass->substeps_per_tick)
        enrol(&glass->speck_grid, index, cell_at(&glass->speck_grid, speck.spot));
}

/* ---- The sort, which is stable and leaves out those that are gone ---- */

OMBRO_FN uint32_t loose_speck_count(const Sim *sim)
{
    return sim->glass.substep + 1 < sim->glass.substeps_per_tick ? speck_count(sim)
                                                                 : sim->glass.state->loose_specks;
}

OMBRO_FN void enrol_speck(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Glass *glass = &sim->glass;
    const Speck *speck = &glass->loose_specks[index];
    if (speck->volume_pl == 0)
        return;
    enrol(&glass->speck_grid, index, cell_at(&glass->speck_grid, speck->spot));
    leave_track(glass, &glass->faces[speck->face], speck->spot, 1.2f * speck_reach_m(glass));
}

OMBRO_FN uint32_t speck_buckets(const Sim *sim)
{
    return sim->glass.state->speck_buckets;
}

OMBRO_FN uint32_t count_specks(const Sim *sim, uint32_t bucket)
{
    return drain_bucket(&sim->glass.speck_grid, bucket);
}

OMBRO_FN void seat_speck(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    if (sim->glass.loose_specks[index].volume_pl > 0)
        seat(&sim->glass.speck_grid, index, index);
}

OMBRO_FN void sort_speck(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Glass *glass = &sim->glass;
    const Speck speck = glass->loose_specks[index];
    if (speck.volume_pl > 0)
        glass->specks[sorted_place(&glass->speck_grid, index, index)] = speck;
}
