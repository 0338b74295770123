/* One small step of the SPH particles: depths, then forces and motion, then the sort.
 *
 * `specks` is sorted and `loose_specks` is what becomes of it. Neighbours are summed lane by lane
 * in the sorted order, which is the same on every back end. */
#pragma once

#include "kernels/stages/tracks.h"

/* nvcc makes wide loads only of a copy, whose unused members it leaves alone. */
#ifdef __CUDACC__
#define EVERY_LANE _Pragma("unroll")
#define LOADING_AHEAD _Pragma("unroll 4")
#define LOAD_SITES(name, source) const Sites name##_copy = (source), *name = &name##_copy
#else
#define EVERY_LANE _Pragma("GCC unroll 1") /* unrolled, it is not vectorised */
#define LOADING_AHEAD
#define LOAD_SITES(name, source) const Sites *name = &(source)
#endif

#define VISCOSITY_M2_S (WATER_VISCOSITY_PA_S / WATER_DENSITY_KG_M3)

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

OMBRO_FN float per_depth_of(const Glass *glass, uint32_t index)
{
    return glass->sites[index / LANES].per_depth_m[index % LANES];
}

/* Where a lane of sites lies from a spot; its volume is zero unless it is among the places. */
typedef struct Neighbour {
    Vec2 away; /* from it, in spots */
    float q2, volume_pl;
} Neighbour;

OMBRO_HOT_FN Neighbour neighbour_at(Spot at, float volume_pl, uint32_t place, Places places,
                                    Spot spot, float scale)
{
    const Vec2 away = spots_between(at, spot);
    const bool is_among =
        ((int32_t)place >= (int32_t)places.first) & ((int32_t)place < (int32_t)places.end);
    const Neighbour neighbour = {away, v2_dot(away, away) * (scale * scale),
                                 is_among ? volume_pl : 0};
    return neighbour;
}

OMBRO_HOT_FN Neighbour neighbour_in(const Sites *sites, uint32_t first_place, uint32_t lane,
                                    Places places, Spot spot, float scale)
{
    const Spot at = {sites->x[lane], sites->y[lane]};
    return neighbour_at(at, sites->volume_pl[lane], first_place + lane, places, spot, scale);
}

OMBRO_HOT_FN float sum_of_lanes(const float sums[LANES])
{
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

OMBRO_HOT_FN float kernel_part_pl(Neighbour other)
{
    return other.volume_pl * kernel_shape(kernel_q(other.q2));
}

/* `count` includes the particle itself. */
OMBRO_FN void keep_depth(const Glass *glass, uint32_t index, float sum_pl, float count, Tally tally)
{
    glass->sites[index / LANES].per_depth_m[index % LANES] = 1 / (sum_pl * depth_per_pl(glass));
    if (glass->substep == 0 && !glass->is_between_steps) {
        tally_add(tally, SPECKS_SURVEYED, 1);
        tally_add(tally, SPECK_NEIGHBOURS, (uint32_t)count - 1);
    }
}

OMBRO_FN void find_depth(const Sim *sim, uint32_t index, Tally tally)
{
    const Glass *glass = &sim->glass;
    const Spot spot = glass->specks[index].spot;
    const float scale = supports_per_spot(glass);
    float sums_pl[LANES] = {0}, counts[LANES] = {0};
    for (uint32_t i = 0; i < 3; i++) {
        for (Row row = speck_row(glass, spot, i); has_places(row); row = rest_of(row)) {
            LOADING_AHEAD
            for (uint32_t first = row.places.first / LANES * LANES; first < row.places.end;
                 first += LANES) {
                LOAD_SITES(sites, glass->sites[first / LANES]);
                EVERY_LANE
                for (uint32_t lane = 0; lane < LANES; lane++) {
                    const float part_pl =
                        kernel_part_pl(neighbour_in(sites, first, lane, row.places, spot, scale));
                    sums_pl[lane] += part_pl;
                    counts[lane] += part_pl > 0 ? 1.0f : 0.0f;
                }
            }
        }
    }
    keep_depth(glass, index, sum_of_lanes(sums_pl), sum_of_lanes(counts), tally);
}

/* What a picolitre of a neighbour does, with offsets in spots. */
typedef struct Strengths {
    float capillary;   /* times the kernel's bend and the offset */
    float hydrostatic; /* times its slope and the offset */
    float viscous;     /* times its slope, the relative velocity and the two inverse depths' sum */
} Strengths;

typedef struct Surroundings {
    Vec2 acceleration_m_s2;
    Vec2 rim; /* the kernel's slope times the offset and the two inverse square depths' sum */
} Surroundings;

/* `theirs` is the neighbour's inverse depth. */
OMBRO_HOT_FN Surroundings part_from(Neighbour other, Vec2 their_m_s, float theirs,
                                    Vec2 velocity_m_s, float per_depth_m, Strengths strengths)
{
    const float q = kernel_q(other.q2);
    const float slope = other.volume_pl * kernel_slope(q);
    const float push =
        strengths.capillary * other.volume_pl * kernel_bend(q) + strengths.hydrostatic * slope;
    const float shear = strengths.viscous * slope * (per_depth_m + theirs);
    const float thinness = slope * (per_depth_m * per_depth_m + theirs * theirs);
    const Surroundings part = {{push * other.away.x + shear * (their_m_s.x - velocity_m_s.x),
                                push * other.away.y + shear * (their_m_s.y - velocity_m_s.y)},
                               {thinness * other.away.x, thinness * other.away.y}};
    return part;
}

OMBRO_FN Surroundings surroundings_of(const Glass *glass, const Speck *speck, float per_depth_m,
                                      Strengths strengths)
{
    const Spot spot = speck->spot;
    const Vec2 velocity_m_s = speck->velocity_m_s;
    const float scale = supports_per_spot(glass);
    float ax[LANES] = {0}, ay[LANES] = {0}, rim_x[LANES] = {0}, rim_y[LANES] = {0};
    for (uint32_t i = 0; i < 3; i++) {
        for (Row row = speck_row(glass, spot, i); has_places(row); row = rest_of(row)) {
            LOADING_AHEAD
            for (uint32_t first = row.places.first / LANES * LANES; first < row.places.end;
                 first += LANES) {
                LOAD_SITES(sites, glass->sites[first / LANES]);
                EVERY_LANE
                for (uint32_t lane = 0; lane < LANES; lane++) {
                    const Surroundings part =
                        part_from(neighbour_in(sites, first, lane, row.places, spot, scale),
                                  v2(sites->vx_m_s[lane], sites->vy_m_s[lane]),
                                  sites->per_depth_m[lane], velocity_m_s, per_depth_m, strengths);
                    ax[lane] += part.acceleration_m_s2.x;
                    ay[lane] += part.acceleration_m_s2.y;
                    rim_x[lane] += part.rim.x;
                    rim_y[lane] += part.rim.y;
                }
            }
        }
    }
    const Surroundings sums = {v2(sum_of_lanes(ax), sum_of_lanes(ay)),
                               v2(sum_of_lanes(rim_x), sum_of_lanes(rim_y))};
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
    const Spot ahead = spot_moved(at_line, v2_scale(outward, 1.5f / face->texels_per_m));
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

/* What acts on a particle, apart from where its neighbours are. */
typedef struct Forcing {
    Strengths strengths;
    Vec2 outer_m_s2;
    float line_per_rim;
} Forcing;

OMBRO_FN Forcing forcing_of(const Sim *sim, const Speck *speck)
{
    const Glass *glass = &sim->glass;
    const Flow *flow = &glass->flows[speck->flow];
    const Setting setting = setting_at(sim, &glass->faces[speck->face], speck->spot);
    const float per_area = 1 / (glass->support_m * glass->support_m);
    const float per_sum = depth_per_pl(glass) * per_area, per_offset = per_sum / SPOTS_PER_M;
    /* A sheet resists stretching with four times the viscosity (Trouton). */
    const Strengths strengths = {KERNEL_BEND / WATER_DENSITY_KG_M3 * per_offset * per_area *
                                     flow->tension_n_m,
                                 KERNEL_SLOPE * per_offset * setting.pressing_m_s2,
                                 KERNEL_SLOPE * 4 * VISCOSITY_M2_S * per_sum};
    const Forcing forcing = {
        strengths, v2_add_scaled(setting.gravity_m_s2, setting.wind_m2_s2, flow->wind_drag_per_m),
        KERNEL_SLOPE * per_offset};
    return forcing;
}

OMBRO_FN Vec2 next_velocity(const Sim *sim, const Speck *speck, float per_depth_m, Forcing forcing,
                            Surroundings sums)
{
    const Glass *glass = &sim->glass;
    const Vec2 free_m_s = v2_add_scaled(
        speck->velocity_m_s, v2_add_scaled(forcing.outer_m_s2, sums.acceleration_m_s2, 1),
        glass->substep_s);
    const Vec2 held_m_s =
        pass_contact_line(sim, speck, free_m_s, v2_scale(sums.rim, forcing.line_per_rim));
    const float wall_drag_per_s = 3 * VISCOSITY_M2_S * per_depth_m * per_depth_m;
    return v2_scale(held_m_s, 1 / (1 + glass->substep_s * wall_drag_per_s));
}

OMBRO_FN void carry_speck(const Sim *sim, uint32_t index, Speck speck, Vec2 velocity_m_s,
                          Tally tally)
{
    const Glass *glass = &sim->glass;
    const Face *face = &glass->faces[speck.face];
    const float speed_m_s = v2_length(velocity_m_s),
                limit_m_s = min_f(glass->support_m / glass->substep_s, 100);
    if (!(speed_m_s <= limit_m_s)) {
        velocity_m_s = v2_scale(velocity_m_s, limit_m_s / speed_m_s);
        tally_add(tally, SPECKS_BRAKED, 1);
    }
    speck.spot = spot_dithered(
        speck.spot, v2_scale(velocity_m_s, glass->substep_s),
        rounding_at((uint32_t)glass->state->tick * glass->substeps_per_tick + glass->substep));
    /* An edge holds the contact line at any angle. Water leaves only by dripping. */
    const Vec2 push_m = push_inside_m(glass, face, speck.spot, speck_reach_m(glass));
    const Vec2 inward = v2_direction(push_m);
    speck.spot =
        spot_up_to_frame(glass, face, glass->specks[index].spot, spot_moved(speck.spot, push_m));
    speck.velocity_m_s =
        v2_add_scaled(velocity_m_s, inward, max_f(-v2_dot(velocity_m_s, inward), 0));
    if (is_at_frame(glass, face, speck.spot))
        speck.velocity_m_s = v2(0, 0);
    glass->loose_specks[index] = speck;
    /* After a tick's last step they regroup first. */
    if (glass->substep + 1 < glass->substeps_per_tick)
        enrol(&glass->speck_grid, index, cell_at(&glass->speck_grid, speck.spot));
}

OMBRO_FN void move_speck(const Sim *sim, uint32_t index, Tally tally)
{
    const Speck speck = sim->glass.specks[index];
    const float per_depth_m = per_depth_of(&sim->glass, index);
    const Forcing forcing = forcing_of(sim, &speck);
    const Surroundings sums = surroundings_of(&sim->glass, &speck, per_depth_m, forcing.strengths);
    carry_speck(sim, index, speck, next_velocity(sim, &speck, per_depth_m, forcing, sums), tally);
}

/* ---- The sort, which is stable and leaves out those that are gone ---- */

OMBRO_FN uint32_t loose_speck_count(const Sim *sim)
{
    return sim->glass.substep + 1 < sim->glass.substeps_per_tick ? speck_count(sim)
                                                                 : sim->glass.state->loose_specks;
}

/* Also readies the next tick. */
OMBRO_FN void enrol_speck(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Glass *glass = &sim->glass;
    const Speck *speck = &glass->loose_specks[index];
    memset(&glass->overhangs[index], 0, sizeof(Overhang));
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
    if (speck.volume_pl == 0)
        return;
    const uint32_t place = sorted_place(&glass->speck_grid, index, index), lane = place % LANES;
    Sites *sites = &glass->sites[place / LANES];
    glass->specks[place] = speck;
    sites->x[lane] = speck.spot.x;
    sites->y[lane] = speck.spot.y;
    sites->volume_pl[lane] = (float)speck.volume_pl;
    sites->flow[lane] = speck.flow;
    sites->vx_m_s[lane] = speck.velocity_m_s.x;
    sites->vy_m_s[lane] = speck.velocity_m_s.y;
}
