/* What a roof keeps off the ground, and what it lets fall. */
#include "tests/sim/ground/cells.h"

#define UNDER_ROOF POINT(-0.49, 0, -0.49), POINT(0.49, 0, 0.49)

static void ground_under_a_roof_takes_no_rain_and_has_no_ripples(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        STILL_AIR "rain: {rate_mm_h: 100}\nsim: {max_particles: 40000}\nground: {cell_m: 0.05}\n"
                  "domain: {min_m: [-1, 0, -1], max_m: [1, 1.5, 1]}\nponds: [{name: flood, "
                  "center_m: [0, 0.02, 0]}]\n"
                  "objects: [{shape: plane, material: metal}, {shape: box, size_m: [1, 0.05, 1], "
                  "position_m: [0, 1, 0], material: metal}]");
    run_steps(world, 200);
    assert_true(survey(world, UNDER_ROOF, COLUMNS).deposited == 0);
    assert_near(survey(world, POINT(0.5, 0, -1), POINT(1, 0, 1), COLUMNS).deposited / 2 / MM_H, 100,
                6);
    /* Both layers hold water. */
    assert_near(survey(world, POINT(-1, 1.02, -1), POINT(1, 1.03, 1), COLUMNS).depth / 2 / MM_H,
                100, 6);
    assert_near(survey(world, UNDER_ROOF, COLUMNS).depth, 0.02, 1e-4);

    size_t count = 0;
    assert_ok(ombro_world_read(world, "ripples.position", NULL, 0, &count, &error));
    float(*rings)[3] = calloc(count + 1, sizeof *rings);
    assert_ok(
        ombro_world_read(world, "ripples.position", rings, count * sizeof *rings, &count, &error));
    assert_true(count > 1000);
    for (size_t i = 0; i < count; i++)
        assert_true(fmaxf(fabsf(rings[i][0]), fabsf(rings[i][2])) >= 0.5f);
    free((void *)rings);
    assert_balanced(world);
    ombro_world_destroy(world);
}

/* The middle of the ground that rain has missed, along x; and its length. */
static double dry_middle(ombro_world *world, double *length)
{
    Cells cells = read_cells(world);
    double sum = 0, count = 0;
    for (size_t i = 0; i < cells.count; i++) {
        if (cells.is_column[i] && cells.position[i][1] == 0 && cells.deposited[i] == 0) {
            sum += cells.position[i][0];
            count++;
        }
    }
    free_cells(&cells);
    *length = count / 4 * 0.05;
    return sum / count;
}

static void the_dry_patch_shifts_as_the_fall_speeds_predict(void **state)
{
    (void)state;
    /* Speeds from Gunn and Kinzer. With many sizes, the patch is what all of their shadows share.
     */
    const struct {
        const char *sizes;
        double slowest_m_s, fastest_m_s;
    } cases[] = {{"distribution: fixed, diameter_mm: 1", 4.03, 4.03},
                 {"distribution: fixed, diameter_mm: 3", 8.06, 8.06},
                 {"min_diameter_mm: 1.4, max_diameter_mm: 2", 5.17, 6.49}};
    for (size_t i = 0; i < 3; i++) {
        ombro_world *world =
            make_world(STILL_AIR "rain: {rate_mm_h: 400, %s}\nwind: {velocity_m_s: [3, 0, "
                                 "0]}\nsim: {max_particles: 40000}\nground: {cell_m: 0.05}\n"
                                 "domain: {min_m: [-1, 0, -0.1], max_m: [2.5, 2.1, 0.1]}\n"
                                 "objects: [{shape: plane}, {shape: plane, size_m: [1, 5], "
                                 "position_m: [0, 2, 0], material: plastic}]",
                       cases[i].sizes);
        run_steps(world, i == 1 ? 150 : 80);
        const double most = 2 * 3 / cases[i].slowest_m_s, least = 2 * 3 / cases[i].fastest_m_s;
        double length;
        const double middle = dry_middle(world, &length);
        print_message("%s: the patch is at %.3f m against %.3f m\n", cases[i].sizes, middle,
                      (most + least) / 2);
        assert_near(middle, (most + least) / 2, 0.03);
        assert_near(length, 1 - (most - least), 0.08);
        ombro_world_destroy(world);
    }
}

static void the_eaves_drip_what_the_roof_caught(void **state)
{
    (void)state;
    /* A sheet; a slab, down whose end the water first runs; and a sheet with a short pool. */
    const struct {
        const char *roof;
        int particles;
    } cases[] = {{"plane, size_m: [1, 0.4]", 20000},
                 {"box, size_m: [1, 0.1, 0.4]", 20000},
                 {"plane, size_m: [1, 0.4]", 1000}};
    for (size_t i = 0; i < 3; i++) {
        ombro_world *world = make_world(
            STILL_AIR
            "rain: {rate_mm_h: 300, distribution: fixed, diameter_mm: 1.5}\nsim: {max_particles: "
            "%d, dt_s: 0.02, spin_up_s: 200}\n"
            "ground: {cell_m: 0.05}\ndomain: {min_m: [-0.7, 0.4, -0.3], max_m: [0.7, 1.3, 0.3]}\n"
            "objects: [{shape: %s, position_m: [0, 1, 0], rotation_deg: [0, 0, -20], material: "
            "metal}]\n"
            "gauges: [{name: eaves, center_m: [0.48, 0.5, 0], size_m: [0.2, 0.5]}, {name: under, "
            "center_m: [0, 0.5, 0], size_m: [0.7, 0.3]}]",
            cases[i].particles, cases[i].roof);
        run_steps(world, 250);
        const double before = measure(world, "gauges.eaves.splash_mm_h") * 5;
        run_steps(world, 750);
        const double dripped =
            (measure(world, "gauges.eaves.splash_mm_h") * 20 - before) / 15 * 0.1;
        const double caught = 300 * 0.4 * (cos(M_PI / 9) + (i == 1) * 0.1 * sin(M_PI / 9));
        print_message("%s: %+.2f%%\n", cases[i].roof, 100 * (dripped / caught - 1));
        assert_near(dripped / caught, 1, 0.02);
        assert_true(measure(world, "gauges.under.rate_mm_h") == 0);
        assert_true(measure(world, "gauges.under.splash_mm_h") == 0);
        assert_true(measure(world, "particles.drips") > 0 &&
                    measure(world, "particles.rain_thinned") == 0);
        assert_balanced(world);
        ombro_world_destroy(world);
    }
}

/* Its top is a metre above the ground, and the columns on either side are neighbours. */
static void a_block_sheds_its_water_down_its_walls(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(STILL_AIR "rain: {rate_mm_h: 200}\nsim: {max_particles: 1000, spin_up_s: "
                             "200}\nground: {cell_m: 0.05}\n"
                             "domain: {min_m: [-0.6, 0, -0.6], max_m: [0.6, 1.2, 0.6]}\n"
                             "objects: [{shape: plane, material: metal}, {shape: box, size_m: "
                             "[0.8, 1, 0.8], position_m: [0, 0.5, 0], material: metal}]");
    const Survey top = survey(world, POINT(-1, 1, -1), POINT(1, 1, 1), COLUMNS);
    /* A puddle's depth at the receding angle of 45 degrees (de Gennes). */
    assert_near(top.depth / (2 * sqrt(0.0728 / 998.2 / G) * sin(M_PI / 8)), 1.1, 0.1);
    const Survey wall = survey(world, POINT(0.39, 0.2, -1), POINT(0.41, 0.8, 1), POINT(1, 0, 0));
    assert_near(-wall.velocity[1] * wall.depth * 0.8 / (200 * MM_H * 0.64 / 4), 1, 0.1);
    assert_true(wall.deposited == 0 && measure(world, "ground.hanging_m3") == 0);
    assert_balanced(world);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ground_under_a_roof_takes_no_rain_and_has_no_ripples),
        cmocka_unit_test(the_dry_patch_shifts_as_the_fall_speeds_predict),
        cmocka_unit_test(the_eaves_drip_what_the_roof_caught),
        cmocka_unit_test(a_block_sheds_its_water_down_its_walls)};
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
