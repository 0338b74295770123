/* A case's scene, at the size that this machine runs it. */
#include "apps/bench/bench.h"

#include <math.h>
#include <stdio.h>

void set_numbers(ombro_scene *scene, const char *key, const char *format, double first,
                 double second)
{
    char text[96];
    snprintf(text, sizeof text, format, first, second);
    ombro_scene_set(scene, key, text, NULL);
}

/* The gauge scene is 8 m tall, and at 25 mm/h holds about 1,820 drops in a cubic metre. */
static void widen_domain(ombro_scene *scene, double particles, double share)
{
    const double half_m = sqrt((share * particles - 12 * sqrt(particles)) / 1820 / 8) / 2;
    set_numbers(scene, "domain.min_m", "%.3f 0 %.3f", -half_m, -half_m);
    set_numbers(scene, "domain.max_m", "%.3f 8 %.3f", half_m, half_m);
    set_numbers(scene, "gauges.open.size_m", "%.3f %.3f", fmin(8, half_m), fmin(8, half_m));
}

int make_case_scene(const BenchCase *chosen, Sizes sizes, ombro_scene **scene)
{
    ombro_error error;
    const int status = exit_status(ombro_scene_parse(chosen->scene, scene, &error), &error);
    if (status != EXIT_DONE)
        return status;
    set_numbers(*scene, "sim.max_particles", "%.0f", sizes.particles, 0);
    set_numbers(*scene, "sim.duration_s", "%g", sizes.warm_up_s, 0);
    if (sizes.spin_up_s > 0)
        set_numbers(*scene, "sim.spin_up_s", "%g", sizes.spin_up_s, 0);
    if (sizes.cell_m > 0)
        set_numbers(*scene, "ground.cell_m", "%g", sizes.cell_m, 0);
    if (chosen->pool_fill > 0)
        widen_domain(*scene, sizes.particles, chosen->pool_fill);
    if (sizes.pane_m2 > 0 || sizes.specks > 0)
        size_pane(*scene, sizes.pane_m2, sizes.specks);
    if (sizes.motes > 0)
        size_resolved_drop(*scene, sizes.motes);
    return EXIT_DONE;
}

ombro_status make_empty_world(const ombro_world_options *options, ombro_world **world,
                              ombro_error *error)
{
    ombro_scene *scene = NULL;
    ombro_status status =
        ombro_scene_parse("{rain: {rate_mm_h: 0}, sim: {max_particles: 1000}}", &scene, error);
    status = status ? status : ombro_world_create(scene, options, world, error);
    ombro_scene_destroy(scene);
    return status;
}
