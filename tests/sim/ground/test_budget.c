/* What must not change the ground's water, its resolution, and its limits. */
#include "apps/validate/garden.h"
#include "sim/world/world.h"
#include "tests/sim/ground/cells.h"

static void threads_and_block_sizes_change_nothing(void **state)
{
    (void)state;
    ombro_world_options options = test_options();
    options.threads = 3;
    ombro_world *world = make_world_with(options, GARDEN);
    world->backend->block_size = 96;
    world->sim.suspect_capacity = world->sim.nursery.capacity = 10; /* so that most overflow */
    run_steps(world, GARDEN_STEPS);
    assert_int_equal(hash_of(world), GARDEN_HASH);
    ombro_world_destroy(world);
}

static void a_surveyed_site_gets_the_same_water(void **state)
{
    (void)state;
    double depths[2];
    for (int i = 0; i < 2; i++) {
        const double x = i * 512000.0, y = i * 1216.0, z = i * -5120000.0;
        ombro_world *world =
            make_world("sim: {max_particles: 1000, spin_up_s: 100}\ndomain: {min_m: [%.1f, %.1f, "
                       "%.1f], max_m: [%.1f, %.1f, %.1f]}\n"
                       "objects: [{shape: plane, size_m: [9, 9], position_m: [%.1f, %.1f, %.1f], "
                       "rotation_deg: [1, 0, 2]}]\n"
                       "drains: [{name: a, center_m: [%.1f, %.1f, %.1f]}]",
                       x - 1, y - 0.5, z - 1, x + 1, y + 1, z + 1, x, y, z, x, y, z);
        run_steps(world, 20);
        depths[i] = measure(world, "drains.a.water_m3");
        assert_balanced(world);
        ombro_world_destroy(world);
    }
    assert_true(depths[0] > 0);
    assert_near(depths[1] / depths[0], 1, 0.1);
}

static void the_resolution_follows_the_pool_and_is_recorded(void **state)
{
    (void)state;
    const double pools[] = {1000, 2e6}, cells_m[] = {0.2, 0.05};
    for (int i = 0; i < 2; i++) {
        ombro_world *world = make_world(
            "{rain: {rate_mm_h: 0}, sim: {max_particles: %.0f}, objects: [{shape: plane}]}",
            pools[i]);
        double cell_m = 0, patch_m = 0;
        assert_ok(
            ombro_scene_get_numbers(ombro_world_scene(world), "ground.cell_m", &cell_m, 1, &error));
        assert_ok(ombro_scene_get_numbers(ombro_world_scene(world), "ground.patch_m", &patch_m, 1,
                                          &error));
        assert_true(cell_m == cells_m[i] && patch_m == 2 * cell_m);
        assert_near(measure(world, "ground.columns"), 100 / (cell_m * cell_m), 1e-6);
        ombro_world_destroy(world);
    }
}

static void assert_refused(const char *yaml, const char *part)
{
    const ombro_world_options options = test_options();
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    assert_ok(ombro_scene_parse(yaml, &scene, &error));
    assert_fails(ombro_world_create(scene, &options, &world, &error), OMBRO_BAD_INPUT, part);
    ombro_scene_destroy(scene);
}

static void assert_noted(const char *more, const char *part)
{
    ombro_world *world =
        make_world("rain: {rate_mm_h: 0}\nsim: {max_particles: 1000}\nobjects: [{shape: plane}]\n"
                   "domain: {min_m: [-1, 0, -1], max_m: [1, 2, 1]}\n%s",
                   more);
    assert_true(is_noted(world, part));
    size_t count = 0;
    assert_fails(ombro_world_read(world, "ground.height", NULL, 0, &count, &error), OMBRO_BAD_INPUT,
                 "depth, wetness");
    ombro_world_destroy(world);
}

#define FIELD                                                                               \
    "rain: {rate_mm_h: 0}\nsim: {max_particles: 1000}\nobjects: [{shape: plane}]\ndomain: " \
    "{min_m: [-400, 0, -400], max_m: [400, 9, 400]}\n"

static void what_cannot_work_is_named(void **state)
{
    (void)state;
    assert_refused(FIELD "ground: {cell_m: 0.01}",
                   "ground.cell_m is 0.01 m, which makes 6.4e+09 cells");
    assert_refused(FIELD "ground: {patch_m: 0.01}", "ground.patch_m is 0.01 m");
    assert_refused(FIELD "ground: {cell_m: 100}\nponds: [{name: sea, center_m: [0, 5, 0]}]",
                   "ponds.sea.center_m puts more than");
    assert_refused("{rain: {rate_mm_h: 2000}, sim: {max_particles: 1000, spin_up_s: 86400}, "
                   "objects: [{shape: plane}],"
                   " domain: {min_m: [-400, 0, -400], max_m: [400, 1, 400]}}",
                   "sim.spin_up_s brings more water than can be counted");
    assert_noted("drains: [{name: high, center_m: [0, 1, 0]}]", "drains.high takes no water");
    assert_noted("ponds: [{name: flat}]", "ponds.flat adds no water");

    /* More than 2^64 picolitres. */
    ombro_world *world =
        make_world(FIELD "ponds: [{name: lake, center_m: [0, 5, 0]}]\nair: {humidity: 1}");
    run_steps(world, 10);
    assert_near(measure(world, "water_m3.on_surfaces") / (5 * measure(world, "ground.columns") *
                                                          pow(measure(world, "ground.cell_m"), 2)),
                1, 1e-4);
    assert_balanced(world);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_block_sizes_change_nothing),
        cmocka_unit_test(a_surveyed_site_gets_the_same_water),
        cmocka_unit_test(the_resolution_follows_the_pool_and_is_recorded),
        cmocka_unit_test(what_cannot_work_is_named)};
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
