/* Drop sizes and fall speeds: what a world holds, and what its scene's laws say. */
#include "sim/world/weather_tables.h"

#include <ombro/query.h>

_Static_assert(2 * OMBRO_MAX_SIZE_BINS <= QUERY_COUNTERS, "a bin takes two counters");

static ombro_status check_edges(const double *edges_m, size_t bins, ombro_error *error)
{
    if (bins < 1 || bins > OMBRO_MAX_SIZE_BINS)
        return FAIL(error, OMBRO_BAD_INPUT, "there are %zu bins of sizes; give 1 to %d", bins,
                    OMBRO_MAX_SIZE_BINS);
    for (size_t i = 0; i < bins; i++)
        if (!(edges_m[i] >= 0 && edges_m[i + 1] > edges_m[i]))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "bin %zu runs from %g to %g m; give diameters that rise, from 0 up", i,
                        edges_m[i], edges_m[i + 1]);
    return OMBRO_OK;
}

/* The least float that is not below it, so that floats compare with both alike. */
static float rounded_up(double value)
{
    const float nearest = (float)fmin(value, 1e30);
    return nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

ombro_status ombro_world_count_sizes(ombro_world *world, ombro_kind kind, const double *edges_m,
                                     size_t bins, double *drops, double *particles,
                                     ombro_error *error)
{
    REQUIRE(world && edges_m && drops, error);
    if ((unsigned)kind >= AIRBORNE_KINDS)
        return FAIL(error, OMBRO_BAD_INPUT, "sizes are counted of rain, splash or drips");
    TRY(check_edges(edges_m, bins, error));
    float edges[OMBRO_MAX_SIZE_BINS + 1];
    for (size_t i = 0; i <= bins; i++)
        edges[i] = rounded_up(edges_m[i]);
    TRY(world_stage(world, sizeof edges, error));
    world_copy(world, world->staging, edges, (bins + 1) * sizeof *edges);
    world->sim.query = (Query){.sizes = {world->staging, (uint32_t)bins, (Kind)kind}};
    TRY(world_count(world, STAGE_COUNT_SIZES, TO_COUNT_SIZES, error));
    world_run(world, STAGE_FOLD_COUNTERS);
    Total totals[OMBRO_MAX_SIZE_BINS][2] = {0};
    world_copy(world, totals, world->sim.totals + QUERY, bins * sizeof *totals);
    for (size_t i = 0; i < bins; i++) {
        drops[i] = (double)totals[i][0].recent;
        if (particles)
            particles[i] = (double)totals[i][1].recent;
    }
    return world_status(world, error);
}

ombro_status ombro_world_rain_volume(ombro_world *world, double *volume_m3, ombro_error *error)
{
    REQUIRE(world && volume_m3, error);
    TRY(world_measure_reach(world, error));
    *volume_m3 = world->rain.reached_m3;
    return OMBRO_OK;
}

ombro_status ombro_scene_spectrum(const ombro_scene *scene, const double *edges_m, size_t bins,
                                  double *drops_per_m3, ombro_error *error)
{
    REQUIRE(scene && edges_m && drops_per_m3, error);
    TRY(check_edges(edges_m, bins, error));
    TRY(scene_check(scene, error));
    return tabulate_spectrum(&scene->own, edges_m, bins, drops_per_m3, error);
}

ombro_status ombro_scene_fall_speeds(const ombro_scene *scene, const double *diameter_m,
                                     size_t count, double *speed_m_s, ombro_error *error)
{
    REQUIRE(scene && ((diameter_m && speed_m_s) || count == 0), error);
    for (size_t i = 0; i < count; i++) {
        if (!(diameter_m[i] >= 0.999999e-5 && diameter_m[i] <= 8.000001e-3))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "diameter %zu is %g m; the drag laws hold from 1e-05 to 0.008 m", i,
                        diameter_m[i]);
        Drag drag;
        TRY(drag_of(&scene->own, (float)diameter_m[i], &drag, error));
        speed_m_s[i] = drag.fall_m_s;
    }
    return OMBRO_OK;
}
