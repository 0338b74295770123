/* Shapes that fit the lattice badly, and water at the limits of what can be counted. */
#include "tests/sim/ground/cells.h"

#define YARD_OF_4_M2 \
    STILL_AIR "ground: {cell_m: 0.05}\ndomain: {min_m: [-1, 0, -1], max_m: [1, 1.5, 1]}\n"
#define FLOOR "{shape: plane, material: metal}"

static double deepest(ombro_world *world)
{
    return survey(world, POINT(-99, -99, -99), POINT(99, 99, 99), COLUMNS).most_depth;
}

/* Their undersides share cubes with the floor's. */
static void round_things_let_no_water_through_the_floor(void **state)
{
    (void)state;
    const char *things[] = {
        "sphere, size_m: [0.7, 0.7, 0.7], position_m: [0, 0.35, 0]",
        "cylinder, size_m: [0.4, 1, 0.4], position_m: [0, 0.2, 0], rotation_deg: [90, 20, 0]"};
    for (int i = 0; i < 4; i++) {
        ombro_world *world = make_world(
            YARD_OF_4_M2 "rain: {rate_mm_h: 50}\nsim: {max_particles: 1000, spin_up_s: 60}\n"
                         "objects: [" FLOOR ", {material: metal, shape: %s}]\n%s",
            things[i / 2], i % 2 ? "ponds: [{name: a, center_m: [0, 0.8, 0]}]" : "");
        run_steps(world, 50);
        assert_true(measure(world, "water_m3.left") == 0);
        assert_balanced(world);
        ombro_world_destroy(world);
    }
}

static void rain_does_not_drain_a_lake_that_reaches_the_domains_side(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        STILL_AIR
        "rain: {rate_mm_h: 50}\nsim: {max_particles: 1000, spin_up_s: 100}\nground: {cell_m: "
        "0.05}\n"
        "domain: {min_m: [-1, -0.3, -0.2], max_m: [1, 0.5, 0.2]}\nponds: [{name: lake}]\n"
        "objects: [{shape: plane, size_m: [9, 9], rotation_deg: [0, 0, 5], material: metal}]");
    run_steps(world, 200);
    /* It stands no lower than it did, and no higher than all the rain would make it. */
    assert_between(deepest(world) - 0.975 * tan(5 * M_PI / 180), -1e-4, 2 * 50 * MM_H * 102);
    ombro_world_destroy(world);
}

/* A floor of 0.4 m, sides of 72 degrees, and a rim at 0.3 m from which the ground falls away. */
static double hopper(double x, double z)
{
    const double out = fmax(fabs(x), fabs(z));
    return out < 0.3 ? 3 * fmax(out - 0.2, 0) + 0.1 : 0.4 - 0.3 * (out - 0.3);
}

static double funnel(double x, double z)
{
    return 0.1 + 2.75 * hypot(x, z);
}

static void a_steep_vessel_fills_to_its_rim(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        YARD_OF_4_M2 "rain: {rate_mm_h: 2000}\nsim: {max_particles: 1000, spin_up_s: 400}\n"
                     "objects: [{model: '%s', material: metal, rotation_deg: [0, 27, 0]}]",
        write_terrain(hopper, 0.5, 10));
    assert_near(deepest(world), 0.3, 0.012);
    assert_balanced(world);
    ombro_world_destroy(world);

    world = make_world(
        STILL_AIR
        "domain: {min_m: [-0.2, 0, -0.2], max_m: [0.2, 1.5, 0.2]}\nground: {cell_m: 0.05}\n"
        "sim: {max_particles: 1000, spin_up_s: 200}\nobjects: [{model: '%s', material: metal}]",
        write_terrain(funnel, 0.3, 12));
    assert_near(measure(world, "water_m3.on_surfaces") / (25 * MM_H * 200 * 0.16), 1, 0.01);
    ombro_world_destroy(world);
}

static double valley(double x, double z)
{
    return 0.2 + fabs(z) - 0.1 * x;
}

static void a_valley_runs_whichever_way_it_crosses_the_lattice(void **state)
{
    (void)state;
    double aligned_m3 = 0;
    for (int turn_deg = 0; turn_deg <= 45; turn_deg += 15) {
        ombro_world *world = make_world(
            YARD_OF_4_M2 "rain: {rate_mm_h: 50}\nsim: {max_particles: 1000, spin_up_s: 60}\n"
                         "objects: [{model: '%s', material: metal, rotation_deg: [0, %d, 0]}]",
            write_terrain(valley, 0.6, 2), turn_deg);
        aligned_m3 = turn_deg ? aligned_m3 : measure(world, "water_m3.on_surfaces");
        assert_near(measure(world, "water_m3.on_surfaces") / aligned_m3, 1, 0.25);
        ombro_world_destroy(world);
    }
}

static double channel(double x, double z)
{
    return 0.5 + 0.2 * fabs(z) - 0.05 * x;
}

/* The channel runs faster than the long ticks of a spin-up allow. */
static void a_spun_up_gutter_starts_steady(void **state)
{
    (void)state;
    ombro_world *world = make_world(STILL_AIR "rain: {rate_mm_h: 300}\nsim: {max_particles: 3000, "
                                              "spin_up_s: 200}\nground: {cell_m: 0.1}\n"
                                              "domain: {min_m: [-5, 0, -1.05], max_m: [5, 1.2, "
                                              "1.05]}\nobjects: [{model: '%s', material: metal}]",
                                    write_terrain(channel, 6, 2));
    run_steps(world, 500);
    assert_near(measure(world, "ground.ran_out_m3") / (300 * MM_H * 21 * 5), 1, 0.08);
    ombro_world_destroy(world);
}

static double crater(double x, double z)
{
    return 0.1 * hypot(x, z);
}

static void a_flood_past_all_counting_still_balances(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(STILL_AIR "rain: {rate_mm_h: 150}\nsim: {max_particles: 1000, spin_up_s: "
                             "4000}\nground: {cell_m: 100}\n"
                             "domain: {min_m: [-450, -1, -450], max_m: [450, 80, 450]}\nobjects: "
                             "[{model: '%s', material: metal, unit: m}]",
                   write_terrain(crater, 450, 9));
    assert_near(measure(world, "water_m3.entered") / (150 * MM_H * 4000 * 81e4), 1, 0.02);
    assert_between(deepest(world), 0.39, 0.45);
    assert_balanced(world);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_things_let_no_water_through_the_floor),
        cmocka_unit_test(rain_does_not_drain_a_lake_that_reaches_the_domains_side),
        cmocka_unit_test(a_steep_vessel_fills_to_its_rim),
        cmocka_unit_test(a_valley_runs_whichever_way_it_crosses_the_lattice),
        cmocka_unit_test(a_spun_up_gutter_starts_steady),
        cmocka_unit_test(a_flood_past_all_counting_still_balances)};
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, remove_terrain)
                                        : EXIT_SKIPPED;
}
