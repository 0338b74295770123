/* The water budget, the pool under pressure, live edits, and what the C API refuses. */
#include "sim/world/world.h"
#include "tests/support/worlds.h"
#include "tests/support/yard.h"

#include <stdlib.h>
#include <unistd.h>

#define PUDDLE                                                                                    \
    "domain: {min_m: [-2, 0, -2], max_m: [2, 1, 2]}\nobjects: [{shape: plane}]\ngauges: [{name: " \
    "g, size_m: [4, 4]}]\n"

static void run_balanced(ombro_world *world, int steps)
{
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        assert_true(measure(world, "water_m3.imbalance") == 0);
        assert_between(measure(world, "particles.airborne"), 0,
                       measure(world, "particles.capacity"));
    }
}

/* Splash here wants many times the pool, even at one parcel for each. */
static void a_full_pool_loses_no_water_and_starves_no_rain(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        PUDDLE
        "rain: {rate_mm_h: 200, distribution: fixed, diameter_mm: 2}\nsim: {max_particles: 20000}");
    run_balanced(world, 300);
    const double splash_slots = 20000 - (double)world->sim.rain.reserved_slots;
    assert_between(measure(world, "particles.splash"), 0.9 * splash_slots, splash_slots);
    assert_true(measure(world, "particles.splashes_refused") > 0 &&
                measure(world, "particles.splash_thinned") > 0);
    assert_true(measure(world, "particles.rain_thinned") +
                    measure(world, "particles.rain_refused") +
                    measure(world, "particles.every_drop") ==
                0);
    assert_near(measure(world, "gauges.g.rate_mm_h"), 200, 2);
    ombro_world_destroy(world);
}

static void the_budget_adds_up_from_the_drops_themselves(void **state)
{
    (void)state;
    ombro_world *world = make_world(YARD);
    assert_true(measure(world, "water_m3.entered") == measure(world, "water_m3.airborne"));
    run_balanced(world, 100);
    Drops drops = read_drops(world);
    double airborne = 0;
    for (size_t i = 0; i < drops.count; i++) {
        airborne += drops.weight[i] * sphere_volume(drops.diameter[i]);
        assert_true(box_contains(world->sim.domain_m, v3(drops.position[i][0], drops.position[i][1],
                                                         drops.position[i][2])));
    }
    const double entered = measure(world, "water_m3.entered");
    assert_near(airborne + measure(world, "water_m3.on_surfaces") +
                    measure(world, "water_m3.absorbed") + measure(world, "water_m3.evaporated") +
                    measure(world, "water_m3.left"),
                entered, 1e-6 * entered);
    free_drops(&drops);
    ombro_world_destroy(world);
}

static void an_ample_pool_holds_every_drop(void **state)
{
    (void)state;
    ombro_world *world = make_world(PUDDLE "rain: {rate_mm_h: 5}\nsim: {max_particles: 400000}");
    const double memory = measure(world, "memory_bytes");
    run_balanced(world, 100);
    assert_true(measure(world, "particles.every_drop") == 1);
    assert_true(measure(world, "particles.real_droplets") == measure(world, "particles.splash"));
    assert_true(measure(world, "memory_bytes") == memory);
    ombro_world_destroy(world);
}

/* Slow droplets that the caller adds hold the slots that were reserved for rain. */
static void rain_grows_heavier_where_its_slots_are_taken(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(PUDDLE "rain: {rate_mm_h: 50, distribution: fixed, diameter_mm: 1}\nsplash: "
                          "{model: none}\nsim: {max_particles: 120000}");
    assert_ok(ombro_world_set(world, "rain.rate_mm_h", "0", &error));
    run_balanced(world, 40);
    assert_true(measure(world, "particles.airborne") == 0);
    add_drops(world, 100000, (double[]){0, 0.95, 0}, (double[]){0, 0, 0}, 2e-5);
    assert_ok(ombro_world_set(world, "rain.rate_mm_h", "50", &error));
    run_balanced(world, 30);
    const double before_mm = measure(world, "gauges.g.depth_mm");
    run_balanced(world, 200);
    assert_true(measure(world, "particles.rain_thinned") > 0);
    assert_true(measure(world, "particles.rain_refused") == 0);
    assert_near((measure(world, "gauges.g.depth_mm") - before_mm) * 3600 / 2, 50, 1.5);
    ombro_world_destroy(world);
}

static void live_edits_change_the_weather(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        PUDDLE
        "rain: {rate_mm_h: 0, distribution: fixed, diameter_mm: 1}\nsim: {max_particles: 60000}");
    run_balanced(world, 2);
    assert_ok(ombro_world_set(world, "rain.rate_mm_h", "150", &error));
    assert_ok(ombro_world_set(world, "wind.velocity_m_s", "-7,0,3", &error));
    run_balanced(world, 300);
    const double before_mm = measure(world, "gauges.g.depth_mm");
    run_steps(world, 100);
    assert_near((measure(world, "gauges.g.depth_mm") - before_mm) * 3600, 150, 3);
    Drops drops = read_drops(world);
    for (size_t i = 0; i < drops.count; i++)
        assert_true(drops.kind[i] != 0 || fabs(drops.velocity[i][0] + 7.0) < 0.05);
    free_drops(&drops);
    char *report;
    assert_ok(ombro_world_report(world, &report, &error));
    assert_contains(report, "\"step\": 2,");
    ombro_free(report);
    ombro_world_destroy(world);
}

/* Floats 5,000 km out are half a metre apart. */
static void a_surveyed_domain_works_as_one_at_the_origin(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "rain: {rate_mm_h: 50, distribution: fixed, diameter_mm: 1}\nsim: {max_particles: 3e5}\n"
        "domain: {min_m: [499998, 1200, -5000002], max_m: [500002, 1202, -4999998]}\n"
        "objects: [{shape: plane, size_m: [2, 4], position_m: [499999, 1201.5, -5000000]}]\n"
        "gauges: [{name: dry, center_m: [499999, 1200.5, -5000000], size_m: [1.99, 3.9]},"
        " {name: wet, center_m: [500001, 1200.5, -5000000], size_m: [1.99, 3.9]}]");
    run_steps(world, 50);
    assert_true(measure(world, "gauges.dry.drops") == 0);
    assert_near(measure(world, "gauges.wet.rate_mm_h"), 50, 1);
    assert_near(measure(world, "origin_m.2"), -5000000, 16);
    ombro_world_destroy(world);
}

static void a_trace_leaves_the_world_as_it_was(void **state)
{
    (void)state;
    char path[] = "/tmp/ombro-trace-XXXXXX", *facts;
    close(mkstemp(path));
    ombro_world *plain = make_world(YARD), *traced = make_world(YARD);
    ombro_trace *trace, *second;
    assert_fails(ombro_trace_open(traced, path, 0, &trace, &error), OMBRO_BAD_INPUT,
                 "already exists");
    assert_ok(ombro_trace_open(traced, path, OMBRO_REPLACE, &trace, &error));
    assert_fails(ombro_trace_open(traced, path, OMBRO_REPLACE, &second, &error), OMBRO_BAD_INPUT,
                 "already has a trace");
    for (int step = 0; step < 25; step++) {
        assert_ok(ombro_trace_record(trace, &error));
        run_steps(traced, 1);
    }
    assert_ok(ombro_trace_close(trace, &error));
    assert_ok(ombro_inspect(path, &facts, &error));
    json_t *parsed = json_loads(facts, 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(parsed, "frames")), 4);
    assert_true(json_number_value(json_object_get(parsed, "impacts")) ==
                measure(traced, "impacts.all"));
    run_steps(traced, 5);
    run_steps(plain, 30);
    assert_int_equal(hash_of(traced), hash_of(plain));
    json_decref(parsed);
    ombro_free(facts);
    unlink(path);
    ombro_world_destroy(plain);
    ombro_world_destroy(traced);
}

static void a_trace_may_outlive_its_world(void **state)
{
    (void)state;
    char path[] = "/tmp/ombro-trace-XXXXXX", *facts;
    close(mkstemp(path));
    ombro_world *world = make_world(YARD);
    ombro_trace *trace;
    assert_ok(ombro_trace_open(world, path, OMBRO_REPLACE, &trace, &error));
    ombro_world_destroy(world);
    assert_ok(ombro_inspect(path, &facts, &error));
    assert_contains(facts, "\"frames\": 1,");
    assert_fails(ombro_trace_record(trace, &error), OMBRO_BAD_INPUT, "destroyed");
    assert_ok(ombro_trace_close(trace, &error));
    ombro_free(facts);
    unlink(path);
}

static void an_added_drop_can_be_followed_by_its_id(void **state)
{
    (void)state;
    ombro_world *world = make_world(YARD);
    int64_t id = 0;
    assert_ok(ombro_world_add_drops(world, 1, (double[]){-2, 2.9, -2}, (double[]){0, 0, 0},
                                    (double[]){9e-3}, &id, &error));
    run_steps(world, 5);
    Drops drops = read_drops(world);
    double found_m = 0;
    for (size_t i = 0; i < drops.count; i++)
        found_m += drops.id[i] == id ? drops.diameter[i] : 0;
    assert_near(found_m, 9e-3, 1e-8);
    free_drops(&drops);
    ombro_world_destroy(world);
}

static void misuse_is_refused_and_changes_nothing(void **state)
{
    (void)state;
    ombro_world *world = make_world(YARD), *other;
    const uint64_t hash = hash_of(world);
    const double inside[] = {0, 1, 0}, outside[] = {0, 9, 0}, not_a_number[] = {0, NAN, 0},
                 size = 1e-3;
    double value;
    size_t count;
    assert_fails(ombro_world_add_drops(world, 1, outside, inside, &size, NULL, &error),
                 OMBRO_BAD_INPUT, "put it in the domain");
    assert_fails(ombro_world_add_drops(world, 1, inside, not_a_number, &size, NULL, &error),
                 OMBRO_BAD_INPUT, "m/s");
    assert_fails(ombro_world_add_drops(world, 1, inside, inside, inside + 1, NULL, &error),
                 OMBRO_BAD_INPUT, "give a diameter");
    assert_fails(ombro_world_add_drops(world, 40000, inside, inside, &size, NULL, &error),
                 OMBRO_BAD_INPUT, "raise sim.max_particles");
    assert_fails(ombro_world_set(world, "sim.dt_s", "0.02", &error), OMBRO_BAD_INPUT,
                 "cannot change while");
    assert_fails(ombro_world_set(world, "lights.new.intensity_cd", "1", &error), OMBRO_BAD_INPUT,
                 "cannot be added");
    assert_fails(ombro_world_set(world, "cameras.main.position_m", "auto", &error), OMBRO_BAD_INPUT,
                 "give it a value");
    assert_fails(ombro_world_set(world, "rain.min_diameter_mm", "7", &error), OMBRO_BAD_INPUT,
                 "leaves no sizes");
    assert_ok(ombro_scene_get_numbers(ombro_world_scene(world), "rain.min_diameter_mm", &value, 1,
                                      &error));
    assert_true(value == 0.3);
    assert_fails(ombro_world_measure(world, "gauges.closed.rate_mm_h", &value, &error),
                 OMBRO_BAD_INPUT, "no measurement");
    assert_fails(ombro_world_read(world, "mass", NULL, 0, &count, &error), OMBRO_BAD_INPUT,
                 "no column");
    assert_fails(ombro_world_read(world, "id", &value, sizeof value, &count, &error),
                 OMBRO_BAD_INPUT, "bytes");
    assert_fails(ombro_world_step(NULL, &error), OMBRO_BAD_INPUT, "world");
    assert_fails(
        ombro_world_create(ombro_world_scene(world), &(ombro_world_options){0}, &other, &error),
        OMBRO_BAD_INPUT, "sizeof(ombro_world_options)");
    assert_int_equal(ombro_world_set(world, "no.such", "1", NULL), OMBRO_BAD_INPUT);
    assert_int_equal(hash_of(world), hash);
    ombro_world_destroy(world);
}

static void a_scene_is_saved_without_defaults_and_replaces_nothing_unasked(void **state)
{
    (void)state;
    char path[] = "/tmp/ombro-scene-XXXXXX", text[200] = "";
    close(mkstemp(path));
    ombro_scene *scene = NULL;
    assert_ok(ombro_scene_parse("rain: {rate_mm_h: 7}", &scene, &error));
    assert_int_not_equal(ombro_scene_save(scene, path, OMBRO_OMIT_DEFAULTS, NULL), OMBRO_OK);
    assert_ok(ombro_scene_save(scene, path, OMBRO_OMIT_DEFAULTS | OMBRO_REPLACE, &error));
    FILE *file = fopen(path, "r");
    assert_in_range(fread(text, 1, sizeof text - 1, file), 1, sizeof text - 2);
    fclose(file);
    unlink(path);
    assert_true(strstr(text, "rate_mm_h: 7") && !strstr(text, "distribution"));
    ombro_scene_destroy(scene);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_pool_loses_no_water_and_starves_no_rain),
        cmocka_unit_test(the_budget_adds_up_from_the_drops_themselves),
        cmocka_unit_test(an_ample_pool_holds_every_drop),
        cmocka_unit_test(rain_grows_heavier_where_its_slots_are_taken),
        cmocka_unit_test(live_edits_change_the_weather),
        cmocka_unit_test(a_surveyed_domain_works_as_one_at_the_origin),
        cmocka_unit_test(a_trace_leaves_the_world_as_it_was),
        cmocka_unit_test(a_trace_may_outlive_its_world),
        cmocka_unit_test(an_added_drop_can_be_followed_by_its_id),
        cmocka_unit_test(a_scene_is_saved_without_defaults_and_replaces_nothing_unasked),
        cmocka_unit_test(misuse_is_refused_and_changes_nothing),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
