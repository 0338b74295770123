#include "apps/cli/bench.h"

#include <math.h>
#include <stdio.h>

void add_check(json_t *checks, const char *name, bool passed, const char *finding)
{
    json_array_append_new(
        checks, json_pack("{ss sb ss}", "name", name, "passed", passed, "finding", finding));
}

static ombro_status hash_after_steps(const ombro_scene *scene, double specks,
                                     const ombro_world_options *options, uint64_t *hash,
                                     ombro_error *error)
{
    ombro_world *world;
    ombro_status status = ombro_world_create(scene, options, &world, error);
    if (status == OMBRO_OK)
        status = put_drops(world, specks, error);
    for (int i = 0; status == OMBRO_OK && i < 30; i++)
        status = ombro_world_step(world, error);
    if (status == OMBRO_OK)
        status = ombro_world_hash(world, hash, error);
    ombro_world_destroy(world);
    return status;
}

ombro_status check_against_reference(ombro_scene *scene, Sizes sizes,
                                     const ombro_world_options *options, json_t *checks,
                                     ombro_error *error)
{
    const ombro_world_options one_thread = {sizeof one_thread, OMBRO_BACKEND_CPU, 0, 1};
    const double specks = fmin(sizes.specks, 1000);
    uint64_t here = 0, reference = 0;
    char finding[96];
    double spin_up_s = 0;
    ombro_scene_get_numbers(scene, "sim.spin_up_s", &spin_up_s, 1, NULL);
    set_numbers(scene, "sim.spin_up_s", "%g", fmin(spin_up_s, 20), 0);
    set_numbers(scene, "sim.max_particles", "%.0f", fmin(sizes.particles, 1e5), 0);
    ombro_status status = ombro_scene_set(scene, "ground.cell_m", "auto", error);
    if (status == OMBRO_OK)
        status = hash_after_steps(scene, specks, options, &here, error);
    if (status == OMBRO_OK)
        status = hash_after_steps(scene, specks, &one_thread, &reference, error);
    snprintf(finding, sizeof finding, "a small run's hash %s one CPU thread's",
             here == reference ? "equals" : "differs from");
    add_check(checks, "hash", here == reference, finding);
    return status;
}

ombro_status check_world(ombro_world *world, json_t *checks, ombro_error *error)
{
    char finding[96];
    double imbalance, rate_mm_h;
    const ombro_status status = ombro_world_measure(world, "water_m3.imbalance", &imbalance, error);
    if (status != OMBRO_OK)
        return status;
    snprintf(finding, sizeof finding, "imbalance %g m3", imbalance);
    add_check(checks, "water", imbalance == 0, finding);

    /* Rain's spread of sizes makes a gauge up to eight times as noisy as the count of average
     * particles in its water would. */
    const double wanted_mm_h = world_number(world, "rain.rate_mm_h");
    const double wanted_m3 =
        wanted_mm_h / 3.6e6 * ombro_world_time_s(world) * measured(world, "gauges.open.area_m2");
    const double particles =
        wanted_m3 / measured(world, "water_m3.airborne") * measured(world, "particles.rain");
    const double tolerance = 0.02 + 4 * 8 / sqrt(fmax(particles, 1));
    if (ombro_world_measure(world, "gauges.open.rate_mm_h", &rate_mm_h, NULL) != OMBRO_OK)
        return OMBRO_OK;
    if (tolerance > 0.5) {
        say("this run is too small or too short for its gauge to be checked");
    } else {
        snprintf(finding, sizeof finding, "gauge %.2f of %g mm/h", rate_mm_h, wanted_mm_h);
        add_check(checks, "gauge", fabs(rate_mm_h - wanted_mm_h) <= tolerance * wanted_mm_h,
                  finding);
    }
    return OMBRO_OK;
}

bool checks_passed(const char *name, const json_t *checks)
{
    bool passed = true;
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        if (!json_is_true(json_object_get(check, "passed"))) {
            say("%s gives wrong results, so it was not timed: %s", name, text_in(check, "finding"));
            passed = false;
        }
    }
    return passed;
}
