/* A case is timed only if it gives the right results. */
#include "apps/bench/bench.h"
#include "apps/cli/keys.h"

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
    const ombro_world_options one_thread = {sizeof one_thread, OMBRO_BACKEND_CPU, 0, 1, NULL};
    const double specks = fmin(sizes.specks, 1000);
    uint64_t here = 0, reference = 0;
    char finding[96];
    const double spin_up_s = number_of_key(scene, "sim.spin_up_s");
    set_numbers(scene, "sim.spin_up_s", "%g", fmin(spin_up_s, 20), 0);
    set_numbers(scene, "sim.max_particles", "%.0f", fmin(sizes.particles, 1e5), 0);
    if (sizes.motes > 0)
        size_resolved_drop(scene, 0);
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

static double floor_area_m2(const ombro_world *world)
{
    double low_m[3] = {0}, high_m[3] = {0};
    ombro_scene_get_numbers(ombro_world_scene(world), "domain.min_m", low_m, 3, NULL);
    ombro_scene_get_numbers(ombro_world_scene(world), "domain.max_m", high_m, 3, NULL);
    return (high_m[0] - low_m[0]) * (high_m[2] - low_m[2]);
}

/* The wind brings rain in through the domain's sides too, so more may come than the rainfall. */
static void check_soaking(ombro_world *world, json_t *checks)
{
    char finding[96];
    const double time_s = world_number(world, "sim.spin_up_s") + ombro_world_time_s(world),
                 fallen_m3 =
                     world_number(world, "rain.rate_mm_h") / 3.6e6 * time_s * floor_area_m2(world);
    const double taken_m3 =
        measured(world, "water_m3.entered") - measured(world, "water_m3.airborne");
    const double wet_m2 = measured(world, "ground.wet_m2");
    snprintf(finding, sizeof finding, "%.3g m3 came of a rainfall of %.3g, and %.0f m2 are wet",
             taken_m3, fallen_m3, wet_m2);
    add_check(checks, "soaking",
              wet_m2 > 0 && taken_m3 >= 0.8 * fallen_m3 && taken_m3 <= 1.5 * fallen_m3, finding);
}

static void check_gauge(ombro_world *world, json_t *checks)
{
    char finding[96];
    double rate_mm_h;
    /* Rain's spread of sizes makes a gauge up to eight times as noisy as the count of average
     * particles in its water would. */
    const double wanted_mm_h = world_number(world, "rain.rate_mm_h");
    const double wanted_m3 =
        wanted_mm_h / 3.6e6 * ombro_world_time_s(world) * measured(world, "gauges.open.area_m2");
    const double particles =
        wanted_m3 / measured(world, "water_m3.airborne") * measured(world, "particles.rain");
    const double tolerance = 0.02 + 4 * 8 / sqrt(fmax(particles, 1));
    if (ombro_world_measure(world, "gauges.open.rate_mm_h", &rate_mm_h, NULL) != OMBRO_OK ||
        wanted_mm_h == 0)
        return;
    if (tolerance > 0.5) {
        say("this run is too small or too short for its gauge to be checked");
    } else {
        snprintf(finding, sizeof finding, "gauge %.2f of %g mm/h", rate_mm_h, wanted_mm_h);
        add_check(checks, "gauge", fabs(rate_mm_h - wanted_mm_h) <= tolerance * wanted_mm_h,
                  finding);
    }
}

ombro_status check_world(const Trial *trial, json_t *checks, ombro_error *error)
{
    ombro_world *world = trial->world;
    char finding[96];
    double imbalance;
    const ombro_status status = ombro_world_measure(world, "water_m3.imbalance", &imbalance, error);
    if (status != OMBRO_OK)
        return status;
    snprintf(finding, sizeof finding, "imbalance %g m3", imbalance);
    add_check(checks, "water", imbalance == 0, finding);
    check_gauge(world, checks);
    if (world_number(world, "collisions.enabled") != 0) {
        const double refused = measured(world, "collisions.events_refused");
        snprintf(finding, sizeof finding, "%s collisions, and %.0f without room",
                 count_text(measured(world, "collisions.all")).text, refused);
        add_check(checks, "collisions", refused == 0, finding);
    }
    if (has_panes(world)) {
        const double refused =
            measured(world, "glass.landings_refused") + measured(world, "glass.wakes_refused");
        snprintf(finding, sizeof finding, "%.0f drops on glass without room", refused);
        add_check(checks, "glass", refused == 0, finding);
    }
    if (measured(world, "ground.patches") == 0)
        return OMBRO_OK;
    if (trial->sizes.spin_up_s > 0 && !is_drawn(trial->chosen))
        check_soaking(world, checks);
    if (trial->chosen->baseline.setting.key && world_number(world, "ripples.enabled") != 0 &&
        is_drawn(trial->chosen)) {
        const double live = measured(world, "ripples.live");
        snprintf(finding, sizeof finding, "%s ripples live", count_text(live).text);
        add_check(checks, "ripples", live > 0, finding);
    }
    return OMBRO_OK;
}

bool checks_passed(const char *name, const json_t *checks)
{
    bool passed = true;
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        if (!is_so(check, "passed")) {
            say("%s gives wrong results, so it was not timed: %s", name, text_in(check, "finding"));
            passed = false;
        }
    }
    return passed;
}
