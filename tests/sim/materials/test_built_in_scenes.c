/* The built-in scenes put water where their descriptions say. */
#include "tests/sim/ground/cells.h"

static Survey columns_near(ombro_world *world, double x, double y, double z, double reach)
{
    const Survey found = survey(world, POINT(x - reach, y - 0.06, z - reach),
                                POINT(x + reach, y + 0.06, z + reach), COLUMNS);
    assert_true(found.count > 0);
    return found;
}

static void a_changed_infiltration_rate_reaches_the_water(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        STILL_AIR
        "rain: {rate_mm_h: 0}\nsim: {spin_up_s: 10, max_particles: 20000}\n"
        "domain: {min_m: [-0.5, 0, -0.5], max_m: [0.5, 1, 0.5]}\n"
        "materials: [{name: sieve, like: metal, infiltration_mm_h: 720}]\n"
        "model_materials: [{name: bed, material: sieve}]\n"
        "objects: [{shape: basin, size_m: [1, 0.1, 1]}]\nponds: [{center_m: [0, 0.06, 0]}]");
    const Survey deepest = columns_near(world, 0, 0, 0, 0.03);
    Cells cells = read_cells(world);
    size_t deep_count = 0;
    for (size_t i = 0; i < cells.count; i++) {
        if (!cells.is_column[i] || cells.depth[i] < deepest.depth / 2)
            continue;
        assert_near(cells.position[i][1] + cells.depth[i], 0.06 - 720 * MM_H * 10, 3e-4);
        deep_count++;
    }
    assert_true(deep_count > 10);
    free_cells(&cells);
    ombro_world_destroy(world);
}

static void the_pond_is_full_and_its_lawn_is_not_flooded(void **state)
{
    (void)state;
    ombro_world *world = make_world("{base: pond, sim: {spin_up_s: 0, max_particles: 20000}}");
    assert_between(columns_near(world, 0, -0.4, 0, 0.2).depth, 0.2, 0.4);
    assert_near(columns_near(world, 3.8, 0, 3.2, 0.3).most_depth, 0, 0);
    ombro_world_destroy(world);
}

static void each_sample_is_dry_under_its_cover_and_wet_beside_it(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "{base: materials, sim: {spin_up_s: 5, max_particles: 20000}, ground: {cell_m: 0.1}}");
    for (int sample = 0; sample < 11; sample++) {
        const int row = sample / 4;
        const double x = 1.4 * (sample % 4) - 2.1, y = 0.6 * row + 0.14, z = 0.25 - 1.4 * row;
        assert_near(columns_near(world, x - 0.35, y, z, 0.1).deposited, 0, 0);
        assert_between(columns_near(world, x + 0.35, y, z, 0.12).deposited / (30 * MM_H * 5), 0.4,
                       2);
    }
    ombro_world_destroy(world);
}

static void the_street_has_puddles_a_flooded_kerb_and_a_dry_stop(void **state)
{
    (void)state;
    if (!getenv("OMBRO_SLOW_TESTS"))
        skip();
    ombro_world *world =
        make_world("{base: street, sim: {max_particles: 200000}, ground: {cell_m: 0.2}}");
    assert_between(columns_near(world, -14.3, 0.06, 0, 0.5).most_depth, 0.005, 0.025);
    assert_between(columns_near(world, -11.8, 0, 4.3, 0.15).depth, 0.01, 0.04);
    assert_between(columns_near(world, -11.8, 0, -4.3, 0.15).depth, 0, 0.008);
    assert_between(columns_near(world, -9.8, 0.16, 6, 0.3).wetness, 0, 0.5);
    assert_between(columns_near(world, -15, 0.13, 6, 0.3).wetness, 0.95, 1);
    assert_balanced(world);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_infiltration_rate_reaches_the_water),
        cmocka_unit_test(the_pond_is_full_and_its_lawn_is_not_flooded),
        cmocka_unit_test(each_sample_is_dry_under_its_cover_and_wet_beside_it),
        cmocka_unit_test(the_street_has_puddles_a_flooded_kerb_and_a_dry_stop),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
