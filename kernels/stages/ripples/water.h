/* The water that ripples lie on, and the records in the store. */
#pragma once

#include "kernels/physics/ripple_laws.h"
#include "kernels/stages/ground/cells.h"

/* Without what clings to the bed. */
OMBRO_FN float free_depth(const Ground *ground, uint32_t column)
{
    const Film *film = film_of(ground, column);
    return max_f(standing_depth(ground, column) - (film->is_open_water ? 0 : film->clinging_m), 0);
}

OMBRO_FN bool can_ripple(const Ground *ground, uint32_t column)
{
    return free_depth(ground, column) >= SHALLOWEST_RIPPLED_M;
}

OMBRO_FN bool is_wet_enough_for_crown(const Ground *ground, uint32_t column)
{
    return film_cover(film_of(ground, column), ground->depths_m[column]) >= 0.5f;
}

/* The top of the water, or of the bed where that stands out of it. */
OMBRO_FN float surface_y(const Ground *ground, uint32_t column, Vec3 point)
{
    const struct Bed bed = ground->beds[column];
    const Vec3 offset = v3_sub(point, bed_point(ground, bed));
    return bed.y_m + max_f(film_of(ground, column)->is_open_water ? 0 : ground->depths_m[column],
                           bed.slope_x * offset.x + bed.slope_z * offset.z);
}

/* The column in which a point lies, if it is within reach of the space from bed to surface. */
OMBRO_FN uint32_t column_around(const Sim *sim, Vec3 point, float reach_m)
{
    const Ground *ground = &sim->ground;
    const Box domain = sim->closed_domain_m;
    if (!box_contains(domain, v3(point.x, domain.min.y, point.z)))
        return NO_CELL;
    const uint32_t x = cell_along(point.x - ground->min_x_m, 1 / ground->cell_m, ground->count_x),
                   z = cell_along(point.z - ground->min_z_m, 1 / ground->cell_m, ground->count_z);
    const uint32_t *starts = ground->square_starts + (z * ground->count_x + x);
    uint32_t best = NO_CELL;
    for (uint32_t column = starts[0], end = starts[1]; column < end; column++) {
        const float top_m = surface_y(ground, column, point),
                    gap_m = max_f(point.y - top_m, top_m - ground->depths_m[column] - point.y);
        best = gap_m <= reach_m ? column : best;
        reach_m = min_f(reach_m, gap_m);
    }
    return best;
}

OMBRO_FN Ripple *store_half(const Ripples *ripples, uint32_t half)
{
    return ripples->store + (size_t)half * ripples->capacity;
}

OMBRO_FN uint32_t ripple_count(const Sim *sim)
{
    return sim->ripples.state->count;
}

OMBRO_FN const Ripple *stored_ripple(const Sim *sim, uint32_t index)
{
    return store_half(&sim->ripples, sim->ripples.state->half) + index;
}

/* When the world has taken so many steps. */
OMBRO_FN float ripple_age(const Ripple *ripple, uint64_t steps, float dt_s)
{
    return (float)(int32_t)((uint32_t)steps - ripple->step) * dt_s + ripple->first_age_s;
}

/* With its jet. */
OMBRO_FN float whole_crown_life(const Ripple *ripple)
{
    return ripple->crater_m > 0 ? crown_life(ripple->crater_m, ripple->depth_m) +
                                      jet_life(jet_height(ripple->crater_m, ripple->depth_m))
                                : 0;
}
