/* The momentum of shallow water, on the faces between columns.
 *
 * The scheme is staggered and upwind, after Stelling and Duinmeijer (2003). A face is driven by the
 * difference of the two levels, so that a lake rests on any bed, and carries the depth that stands
 * over its sill, so that a film far thinner than the bed's fall from column to column keeps its
 * speed. Friction is implicit. */
#pragma once

#include "kernels/stages/ground/flowing.h"

/* Of a cell in a tick. Water is held to the first. A wave that would pass the second is slowed by
 * giving the water more inertia, which leaves every steady flow as it is. */
#define MOST_FLOW_SHARE 0.6f
#define MOST_WAVE_SHARE 0.45f

/* In a thinner film viscosity forgets momentum within a cell. */
#define LEAST_CARRYING_DEPTH_M 1e-3f

OMBRO_FN float tilt_of(struct Bed bed)
{
    return 1 + bed.slope_x * bed.slope_x + bed.slope_z * bed.slope_z;
}

OMBRO_FN Current current_of(const Current *currents, uint32_t column)
{
    const Current none = {{0, 0}, {0, 0}};
    return column == NO_CELL ? none : currents[column];
}

/* What the water that flows into a face's share of the two columns brings. */
typedef struct Inflow {
    float discharge_m2_s, momentum_m3_s2; /* the momentum is relative to the face's own speed */
    float across_m_s;
} Inflow;

OMBRO_FN Inflow with_inflow(Inflow sum, float discharge_m2_s, float faster_m_s)
{
    sum.discharge_m2_s += max_f(discharge_m2_s, 0);
    sum.momentum_m3_s2 += max_f(discharge_m2_s, 0) * faster_m_s;
    return sum;
}

OMBRO_FN Inflow inflow_at(const Ground *ground, uint32_t column, uint32_t other, uint32_t axis)
{
    const Current *all = ground->last_currents;
    const uint32_t *around = ground->borders[column].neighbours, cross = 1 - axis;
    const Current own = all[column], ahead = all[other],
                  behind = current_of(all, around[2 * axis + 1]),
                  left = current_of(all, around[2 * cross]),
                  right = current_of(all, around[2 * cross + 1]),
                  right_ahead = current_of(all, ground->borders[other].neighbours[2 * cross + 1]);
    const float speed = own.speeds_m_s[axis], discharge = own.discharges_m2_s[axis];
    Inflow sum = {0, 0,
                  (own.speeds_m_s[cross] + ahead.speeds_m_s[cross] + right.speeds_m_s[cross] +
                   right_ahead.speeds_m_s[cross]) /
                      4};
    sum = with_inflow(sum, (behind.discharges_m2_s[axis] + discharge) / 2,
                      behind.speeds_m_s[axis] - speed);
    sum = with_inflow(sum, -(ahead.discharges_m2_s[axis] + discharge) / 2,
                      ahead.speeds_m_s[axis] - speed);
    sum = with_inflow(sum, -(own.discharges_m2_s[cross] + ahead.discharges_m2_s[cross]) / 2,
                      left.speeds_m_s[axis] - speed);
    return with_inflow(sum, (right.discharges_m2_s[cross] + right_ahead.discharges_m2_s[cross]) / 2,
                       right.speeds_m_s[axis] - speed);
}

typedef struct Passage {
    float speed_m_s, discharge_m2_s;
} Passage;

/* The face from a column to the one after it along an axis. */
OMBRO_FN Passage push_face(const Ground *ground, uint32_t column, uint32_t other, uint32_t axis)
{
    Passage passage = {0, 0};
    const float cell_m = ground->cell_m, tick_s = ground->tick_s;
    const float depth_m = ground->depths_m[column], other_m = ground->depths_m[other];
    const Film *film = film_of(ground, column), *other_film = film_of(ground, other);
    const struct Bed bed = ground->beds[column], other_bed = ground->beds[other];
    const float rise_m = other_bed.y_m - bed.y_m,
                sill_m = ground->borders[column].sills_m[2 * axis];
    const float over_m = depth_m - sill_m, other_over_m = other_m - (sill_m - rise_m);
    const float flowing_m = max_f(over_m, other_over_m);
    if (flowing_m <= 1e-6f)
        return passage;

    /* At a step the water feels its own depth, not the drop beyond. */
    const float most_fall_m = flowing_m + cell_m * max_f(fabsf(slope_towards(bed, 2 * axis)),
                                                         fabsf(slope_towards(other_bed, 2 * axis)));
    float push_m_s2 =
        GRAVITY_M_S2 * clamp_f(over_m - other_over_m, -most_fall_m, most_fall_m) / cell_m;
    const float speed_m_s = ground->last_currents[column].speeds_m_s[axis];
    const float cell_m_s = cell_m / tick_s, wave_m_s = MOST_WAVE_SHARE * cell_m_s;
    const float inertia_per_s = max_f(1, GRAVITY_M_S2 * flowing_m / (wave_m_s * wave_m_s)) / tick_s;
    float across_m_s = 0;
    if (flowing_m > LEAST_CARRYING_DEPTH_M) {
        const Inflow inflow = inflow_at(ground, column, other, axis);
        push_m_s2 += inflow.momentum_m3_s2 /
                     max_f((depth_m + other_m) / 2 * cell_m, inflow.discharge_m2_s / inertia_per_s);
        across_m_s =
            sqrtf(speed_m_s * speed_m_s + inflow.across_m_s * inflow.across_m_s) - fabsf(speed_m_s);
    }
    push_m_s2 += inertia_per_s * speed_m_s;

    const bool goes_on = push_m_s2 > 0;
    if (goes_on ? depth_m <= film->clinging_m : other_m <= other_film->clinging_m)
        return passage;
    const Friction friction =
        film_friction(goes_on ? film : other_film, flowing_m, tilt_of(goes_on ? bed : other_bed));
    const float size_m_s =
        min_f(braked_speed(friction, inertia_per_s, fabsf(push_m_s2), across_m_s),
              MOST_FLOW_SHARE * cell_m_s);
    passage.speed_m_s = without_dust(goes_on ? size_m_s : -size_m_s);
    passage.discharge_m2_s = passage.speed_m_s * max_f(goes_on ? over_m : other_over_m, 0);
    return passage;
}

/* A face is its first column's work if that one flows, and otherwise the second's. */
OMBRO_FN void push_water(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Ground *ground = &sim->ground;
    const uint32_t column = flowing_cell(sim, index);
    if (!is_column(ground, column))
        return;
    for (uint32_t i = 0; i < SIDE_COUNT; i++) {
        const uint32_t axis = i & 1, side = 2 * axis + i / 2,
                       other = ground->borders[column].neighbours[side];
        if (other == NO_CELL || (side & 1 && bitset_has(&ground->flowing, other)))
            continue;
        const uint32_t first = side & 1 ? other : column;
        const Passage passage = push_face(ground, first, side & 1 ? column : other, axis);
        ground->currents[first].speeds_m_s[axis] = passage.speed_m_s;
        ground->currents[first].discharges_m2_s[axis] = passage.discharge_m2_s;
    }
}
