/* A resumed world is held to the one that went on unbroken. With the argument `cuda`, each snapshot
 * crosses between the GPU and the CPU, both ways. tests/apps/test_snapshot.py has the bad files. */
#include "sim/snapshot/parts.h"
#include "tests/support/glass.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/ombro-snapshot-XXXXXX";

static const ombro_world_options two_threads = {sizeof two_threads, OMBRO_BACKEND_CPU, 0, 2, NULL},
                                 one_thread = {sizeof one_thread, OMBRO_BACKEND_CPU, 0, 1, NULL};

/* Too small a pool for its rain, so that drops are weighted and splashes thinned and refused. */
static const char crowded_yard[] =
    "{rain: {rate_mm_h: 80}, wind: {velocity_m_s: [3, 0, 1], gust_m_s: 2, profile: logarithmic},"
    " domain: {min_m: [-1, 0, -1], max_m: [1, 1.5, 1]}, sim: {max_particles: 3000, seed: 7},"
    " objects: [{name: ground, shape: plane},"
    "  {name: roof, shape: box, size_m: [1, 0.5, 1], position_m: [0, 0.4, 0], material: metal}],"
    " gauges: [{name: a, center_m: [0, 1.2, 0]}, {name: b, center_m: [0.5, 0.02, 0.5]}]}";

static json_t *report_of(ombro_world *world)
{
    static const char *const of_the_machine[] = {"backend", "device",       "driver",
                                                 "threads", "memory_bytes", "grid_wall_s"};
    char *text = NULL;
    assert_ok(ombro_world_report(world, &text, &error));
    json_t *report = json_loads(text, 0, NULL);
    ombro_free(text);
    for (size_t i = 0; i < COUNT_OF(of_the_machine); i++)
        assert_int_equal(json_object_del(report, of_the_machine[i]), 0);
    assert_int_equal(json_object_del(json_object_get(report, "ground"), "spin_up_wall_s"), 0);
    return report;
}

static void assert_same_column(ombro_world *a, ombro_world *b, const char *name, size_t width)
{
    size_t count = 0, other_count = 0;
    assert_ok(ombro_world_read(a, name, NULL, 0, &count, &error));
    char *values = calloc(2 * count + 1, width);
    assert_ok(ombro_world_read(a, name, values, count * width, &count, &error));
    assert_ok(
        ombro_world_read(b, name, values + count * width, count * width, &other_count, &error));
    assert_int_equal(count, other_count);
    assert_true(memcmp(values, values + count * width, count * width) == 0);
    free(values);
}

/* The hash ignores order, so the columns show that all is in its place too. */
static void assert_same(ombro_world *a, ombro_world *b)
{
    json_t *reports[] = {report_of(a), report_of(b)}, *value;
    const char *key;
    json_object_foreach(reports[0], key, value)
    {
        if (!json_equal(value, json_object_get(reports[1], key)))
            fail_msg("the reports differ in %s", key);
    }
    json_decref(reports[0]);
    json_decref(reports[1]);
    assert_same_column(a, b, "id", 8);
    assert_same_column(a, b, "ground.velocity", 12);
    assert_same_column(a, b, "ripples.position", 12);
    if (!ombro_world_pane_name(a, 0))
        return;
    assert_same_column(a, b, "glass_drops.velocity", 12);
    assert_same_column(a, b, "glass_particles.depth", 4);
}

static ombro_world *resumed(ombro_world *world, const ombro_scene *scene,
                            ombro_world_options options)
{
    ombro_world *copy = NULL;
    assert_ok(ombro_snapshot_save(world, path, OMBRO_REPLACE, &error));
    assert_ok(ombro_snapshot_resume(path, scene, &options, &copy, &error));
    return copy;
}

/* Does the same to a world that is never saved and to one that is replaced by its snapshot again
 * and again, on the suite's back end and on the CPU in turn. Returns the first. */
static ombro_world *relay(const char *yaml, int legs, int steps,
                          void (*meddle)(ombro_world *world, int leg))
{
    ombro_world_options options = test_options();
    options.threads = 1;
    ombro_world *unbroken = make_world_with(options, yaml),
                *runner = make_world_with(options, yaml);
    for (int leg = 0; leg < legs; leg++) {
        ombro_world *next = resumed(runner, NULL,
                                    leg % 4 == 0   ? one_thread
                                    : leg % 4 == 2 ? two_threads
                                                   : options);
        assert_same(runner, next);
        ombro_world_destroy(runner);
        runner = next;
        ombro_world *const both[] = {unbroken, runner};
        for (size_t i = 0; i < COUNT_OF(both); i++) {
            meddle(both[i], 2 * leg);
            run_steps(both[i], steps);
            meddle(both[i], 2 * leg + 1);
        }
        assert_same(unbroken, runner);
    }
    ombro_world_destroy(runner);
    return unbroken;
}

static void set(ombro_world *world, const char *key, const char *value)
{
    assert_ok(ombro_world_set(world, key, value, &error));
}

static void change_the_weather(ombro_world *world, int moment)
{
    if (moment == 1)
        set(world, "wind.velocity_m_s", "[-9, 0, 4]");
    if (moment == 2)
        set(world, "wind.velocity_m_s", "[1, 0, 0]");
    if (moment == 3 || moment == 4)
        add_drops(world, 5, (double[]){0.1, 1.4, 0.2}, (double[]){0, -1, 0}, 3e-3);
    if (moment == 4)
        set(world, "rain.rate_mm_h", "300");
    if (moment == 7) {
        /* From the first scene, these can be made again only in this order. */
        set(world, "rain.max_diameter_mm", "7.5");
        set(world, "rain.min_diameter_mm", "6.5");
    }
    if (moment == 9)
        set(world, "splash.model", "none");
}

static void crowded_rain_goes_on_through_edits(void **unused)
{
    (void)unused;
    ombro_world *world = relay(crowded_yard, 6, 13, change_the_weather);
    assert_true(measure(world, "particles.splash_thinned") > 0);
    assert_true(measure(world, "gauges.b.splash_mm_h") > 0);
    ombro_world_destroy(world);
}

static void stir(ombro_world *world, int moment)
{
    const ombro_disturbance stone = {.size = sizeof stone,
                                     .point_count = 1,
                                     .points_m = (double[]){0.3, 0, -0.3},
                                     .radius_m = 0.02,
                                     .amplitude_m = 0.005,
                                     .duration_s = 0.1};
    assert_ok(ombro_world_disturb(world, &stone, NULL, &error));
    if (moment == 3)
        set(world, "air.humidity", "0.2");
    if (moment == 4)
        set(world, "ripples.min_slope", "0.05");
}

/* A tick of the ground is three steps, so that snapshots fall between ticks too. */
static void water_on_surfaces_goes_on(void **unused)
{
    (void)unused;
    ombro_world *world = relay(
        "{rain: {rate_mm_h: 400}, wind: {velocity_m_s: [2, 0, 0]}, ground: {cell_m: 0.1},"
        " domain: {min_m: [-0.6, -0.2, -0.6], max_m: [0.6, 1, 0.6]}, ripples: {max_count: 300},"
        " sim: {max_particles: 3000, spin_up_s: 8}, ponds: [{name: p, center_m: [0, 0.01, 0]}],"
        " drains: [{name: a, center_m: [-0.3, 0, 0.3], size_m: [0.2, 0.2], capacity_l_s: 0.05}],"
        " objects: [{name: ground, shape: plane, material: soil, rotation_deg: [0, 0, -1]},"
        "  {name: wall, shape: box, size_m: [0.1, 0.5, 0.4], position_m: [0.3, 0, 0.2],"
        "   material: brick},"
        "  {name: roof, shape: plane, size_m: [0.5, 0.5], position_m: [-0.2, 0.6, 0],"
        "   rotation_deg: [10, 0, 0], material: metal}]}",
        5, 7, stir);
    static const char *const happened[] = {"drains.a.water_m3", "ground.dripped_m3",
                                           "ground.patches_m3", "ground.sunk_m3",
                                           "ripples.live",      "ripples.thinned"};
    for (size_t i = 0; i < COUNT_OF(happened); i++)
        if (!(measure(world, happened[i]) > 0))
            fail_msg("%s is zero", happened[i]);
    ombro_world_destroy(world);
}

static void put_drops(ombro_world *world, int moment)
{
    put_drop(world, 0.01 + 0.004 * moment, 0.03 + 0.003 * (moment % 3), 25, 0);
    if (moment == 3)
        set(world, "air.humidity", "0.1");
}

static void water_on_glass_goes_on(void **unused)
{
    (void)unused;
    ombro_world *world =
        relay("{rain: {rate_mm_h: 300}, wind: {velocity_m_s: [0, 0, -6], gust_m_s: 1},"
              " glass: {max_drops: 3000, max_particles: 600}, sim: {max_particles: 5000},"
              " domain: {min_m: [-0.1, 0.9, -0.05], max_m: [0.1, 1.1, 0.05]},"
              " panes: [{name: p, size_m: [0.08, 0.05], mist: 0.5},"
              "  {name: q, size_m: [0.03, 0.06], center_m: [0.07, 1, 0], normal: [0, 1, 1]}]}",
              5, 12, put_drops);
    assert_true(measure(world, "glass.particles") > 0);
    assert_true(measure(world, "glass.events.merge") > 0);
    assert_true(measure(world, "glass.events.drip") > 0);
    assert_true(measure(world, "panes.q.drops") > 0);
    ombro_world_destroy(world);
}

static void move_the_camera(ombro_world *world, int moment)
{
    if (moment == 1)
        set(world, "cameras.c.position_m", "[0.2, 0.1, 0.1]");
}

static void cover_glass_stays_where_it_was(void **unused)
{
    (void)unused;
    ombro_world *world =
        relay("{rain: {rate_mm_h: 300}, sim: {max_particles: 5000}, glass: {max_drops: 3000,"
              " max_particles: 600}, domain: {min_m: [-0.3, 0, -0.3], max_m: [0.3, 0.4, 0.3]},"
              " cameras: [{name: c, position_m: [0, 0.1, 0], look_at_m: [0, 1, -0.3]}],"
              " panes: [{name: p, camera: c, distance_m: 0.05}]}",
              2, 8, move_the_camera);
    assert_true(measure(world, "glass.drops") > 0);
    ombro_world_destroy(world);
}

static void saving_changes_nothing(void **unused)
{
    (void)unused;
    ombro_world *saved = make_world("%s", crowded_yard),
                *left_alone = make_world("%s", crowded_yard);
    for (int i = 0; i < 10; i++) {
        run_steps(saved, 2);
        assert_ok(ombro_snapshot_save(saved, path, OMBRO_REPLACE, &error));
    }
    assert_fails(ombro_snapshot_save(saved, path, 0, &error), OMBRO_BAD_INPUT, "already exists");
    run_steps(left_alone, 20);
    assert_same(saved, left_alone);
    ombro_world_destroy(saved);
    ombro_world_destroy(left_alone);
}

static void a_changed_scene_is_a_live_edit_or_is_refused(void **unused)
{
    (void)unused;
    static const char *const harmless[][2] = {{"sim.duration_s", "9"},
                                              {"trace.fraction", "0.5"},
                                              {"objects.roof.color", "[1, 0, 0]"},
                                              {"lights.new.type", "sun"}};
    static const char *const fixed[][3] = {
        {"sim.seed", "8", "sim.seed cannot change"},
        {"sim.max_particles", "auto", "sim.max_particles cannot change"},
        {"objects.roof.material", "wood", "objects.roof.material cannot change"},
        {"gauges.c.size_m", "[1, 1]", "gauges.c cannot be added"},
        {"rain.min_diameter_mm", "7", "rain.m"}};
    ombro_world *world = make_world("%s", crowded_yard), *copy = NULL;
    ombro_scene *scene = NULL;
    run_steps(world, 10);
    assert_ok(ombro_snapshot_save(world, path, OMBRO_REPLACE, &error));
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        assert_ok(ombro_snapshot_scene(path, &scene, &error));
        assert_ok(ombro_scene_set(scene, fixed[i][0], fixed[i][1], &error));
        assert_fails(ombro_snapshot_resume(path, scene, &one_thread, &copy, &error),
                     OMBRO_BAD_INPUT, fixed[i][2]);
        assert_null(copy);
        ombro_scene_destroy(scene);
    }

    assert_ok(ombro_snapshot_scene(path, &scene, &error));
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        assert_ok(ombro_scene_set(scene, harmless[i][0], harmless[i][1], &error));
    assert_ok(ombro_scene_set(scene, "rain.rate_mm_h", "12.5", &error));
    copy = resumed(world, scene, test_options());
    set(world, "rain.rate_mm_h", "12.5");
    run_steps(world, 10);
    run_steps(copy, 10);
    assert_same(world, copy);
    double fraction = 0;
    assert_ok(
        ombro_scene_get_numbers(ombro_world_scene(copy), "trace.fraction", &fraction, 1, &error));
    assert_near(fraction, 0.5, 0);
    ombro_scene_destroy(scene);
    ombro_world_destroy(world);
    ombro_world_destroy(copy);
}

static void every_counter_has_a_name(void **unused)
{
    (void)unused;
    assert_int_equal(unsaved_counters(), 0);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crowded_rain_goes_on_through_edits),
        cmocka_unit_test(water_on_surfaces_goes_on),
        cmocka_unit_test(water_on_glass_goes_on),
        cmocka_unit_test(cover_glass_stays_where_it_was),
        cmocka_unit_test(saving_changes_nothing),
        cmocka_unit_test(a_changed_scene_is_a_live_edit_or_is_refused),
        cmocka_unit_test(every_counter_has_a_name),
    };
    if (!choose_backend(count, words))
        return EXIT_SKIPPED;
    close(mkstemp(path));
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
