/* Chooses each step's frame, stretches and cells for search.h, from a sample of the paths.
 *
 * The sample is surveyed twice. The second time, paths are held to four mean deviations of the
 * first, so that a few fast drops do not decide for the rest. */
#pragma once

#include "kernels/stages/collisions/pairs.h"

enum { SURVEYED_PATHS = 2048, MOST_CELLS_ALONG = 1 << 21 };

#define SURVEY_UNITS_PER_M 0x1p30f

OMBRO_FN uint32_t paths_to_survey(const Sim *sim)
{
    return min_u(slots_in_use(sim), SURVEYED_PATHS);
}

OMBRO_FN uint32_t surveyed_slot(const Sim *sim, uint32_t index)
{
    return (uint32_t)((uint64_t)index * slots_in_use(sim) / paths_to_survey(sim));
}

OMBRO_FN void add_length(uint64_t *sum, float length_m)
{
    add_to_sum(sum, (uint64_t)(int64_t)(length_m * SURVEY_UNITS_PER_M));
}

OMBRO_FN void add_lengths(uint64_t sums[3], Vec3 lengths_m)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        add_length(&sums[axis], along_axis(lengths_m, axis));
}

OMBRO_FN float mean_length(const PathSurvey *survey, uint64_t sum)
{
    return (float)(int64_t)sum / SURVEY_UNITS_PER_M / max_f((float)survey->paths, 1);
}

OMBRO_FN Vec3 mean_lengths(const PathSurvey *survey, const uint64_t sums[3])
{
    return v3(mean_length(survey, sums[0]), mean_length(survey, sums[1]),
              mean_length(survey, sums[2]));
}

OMBRO_FN Vec3 travel_of(const Sim *sim, uint32_t slot)
{
    const Flyer flyer = flyer_in(sim, slot);
    return v3_sub(flyer.next.position_m, flyer.drop.motion.position_m);
}

OMBRO_FN Vec3 surveyed_travel(const Sim *sim, uint32_t slot)
{
    const PathSurvey *first = &sim->collisions->state->first_survey;
    const Vec3 travel_m = travel_of(sim, slot), mean_m = mean_lengths(first, first->travel),
               most_m = v3_scale(mean_lengths(first, first->spread), 4);
    return first->paths ? v3_min(v3_max(travel_m, v3_sub(mean_m, most_m)), v3_add(mean_m, most_m))
                        : travel_m;
}

OMBRO_FN void survey_travel(const Sim *sim, uint32_t index, Tally tally)
{
    PathSurvey *survey = &sim->collisions->state->survey;
    const uint32_t slot = surveyed_slot(sim, index);
    if (is_hole(sim, slot, tally))
        return;
    add_to_sum(&survey->paths, 1);
    add_length(&survey->room, room_of(load_particle(&sim->pool, slot)));
    add_lengths(survey->travel, surveyed_travel(sim, slot));
}

OMBRO_FN void survey_spread(const Sim *sim, uint32_t index, Tally tally)
{
    PathSurvey *survey = &sim->collisions->state->survey;
    const uint32_t slot = surveyed_slot(sim, index);
    if (!is_hole(sim, slot, tally))
        add_lengths(survey->spread, v3_abs(v3_sub(surveyed_travel(sim, slot),
                                                  mean_lengths(survey, survey->travel))));
}

OMBRO_FN void repeat_survey(const Sim *sim)
{
    CollisionState *state = sim->collisions->state;
    state->first_survey = state->survey;
    memset(&state->survey, 0, sizeof state->survey);
}

/* Paths of up to three mean deviations stay whole: at first the second survey's, and then the first
 * one's, doubled at each further coarsening. */
OMBRO_FN Vec3 half_at(const CollisionState *state, uint32_t coarsening)
{
    const PathSurvey *survey = coarsening ? &state->first_survey : &state->survey;
    return v3_add_scaled(v3_scale(v3(1, 1, 1), mean_length(survey, survey->room)),
                         mean_lengths(survey, survey->spread),
                         0.75f * (float)(1 << max_u(coarsening, 1)));
}

OMBRO_HOT_FN float largest_part(Vec3 vector)
{
    return max_f(vector.x, max_f(vector.y, vector.z));
}

OMBRO_HOT_FN uint32_t stretches_in(Vec3 half_m, Vec3 most_m)
{
    const Vec3 lengths = v3(half_m.x / most_m.x, half_m.y / most_m.y, half_m.z / most_m.z);
    return 1 + whole_part(largest_part(lengths), MOST_STRETCHES - 1);
}

OMBRO_FN void survey_parts(const Sim *sim, uint32_t index, Tally tally)
{
    CollisionState *state = sim->collisions->state;
    PathSurvey *survey = &state->survey;
    const uint32_t slot = surveyed_slot(sim, index);
    if (is_hole(sim, slot, tally))
        return;
    const Vec3 half_m =
        v3_scale(v3_abs(v3_sub(travel_of(sim, slot), mean_lengths(survey, survey->travel))), 0.5f);
    for (uint32_t i = 0; i < COARSENINGS; i++) {
        const uint32_t parts = stretches_in(half_m, half_at(state, i));
        if (parts > 1)
            add_to_sum(&survey->parts[i], parts);
    }
}

/* The finest whose parts are likely to fit. */
OMBRO_FN Vec3 fitting_half(const Sim *sim)
{
    const CollisionState *state = sim->collisions->state;
    const uint64_t room = (uint64_t)part_capacity(sim->collisions) * paths_to_survey(sim) / 4 * 3;
    uint32_t coarsening = 0;
    while (coarsening < COARSENINGS && state->survey.parts[coarsening] * slots_in_use(sim) > room)
        coarsening++;
    return half_at(state, coarsening);
}

/* Cells start a little below the domain. Whatever lies beyond them is in the outermost. */
OMBRO_FN Vec3 cells_origin(const Sim *sim)
{
    return v3_sub(sim->domain_m.min, v3(64, 64, 64));
}

/* Most searches span one or two cells along an axis, however much of the domain is empty. Wider
 * cells would suit open rain, and narrower ones splash. */
OMBRO_FN Vec3 cell_for(const Sim *sim, Vec3 half_m, float room_m)
{
    const float margin_m = 4 * room_m + clamp_f(64 * room_m, 2e-3f, 0.025f);
    return v3_max(v3_add_scaled(v3(margin_m, margin_m, margin_m), half_m, 3),
                  v3_scale(v3_sub(sim->domain_m.max, cells_origin(sim)), 2.0f / MOST_CELLS_ALONG));
}

/* A sample that has found nothing stands for drops of 2 mm, a few metres a second apart. */
OMBRO_FN void plan_search(const Sim *sim)
{
    CollisionState *state = sim->collisions->state;
    const PathSurvey *survey = &state->survey;
    const float room_m = survey->paths ? mean_length(survey, survey->room) : 1e-3f;
    const Vec3 half_m =
        survey->paths ? fitting_half(sim) : v3_scale(v3(1, 1, 1), room_m + 2 * sim->dt_s);
    const Vec3 cell_m = cell_for(sim, half_m, room_m);
    const SearchPlan plan = {mean_lengths(survey, survey->travel), half_m,
                             v3(1 / cell_m.x, 1 / cell_m.y, 1 / cell_m.z)};
    state->plan = plan;
    memset(&state->survey, 0, sizeof state->survey);
    state->first_survey = state->survey;
    state->bucket_count = buckets_for(slots_in_use(sim) / STRETCHES_PER_BUCKET);
    state->touch_count = state->late_count = state->has_full_shelf = 0;
    for (uint32_t shelf = 0; shelf < sim->collisions->shelves; shelf++)
        *tickets_of_shelf(sim->collisions, shelf) = 0;
}
