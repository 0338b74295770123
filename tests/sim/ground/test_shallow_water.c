/* The shallow-water solver against exact solutions. */
#include "tests/sim/ground/cells.h"

#define NO_RAIN STILL_AIR "rain: {rate_mm_h: 0}\n"

/* Hollows, an island, and slopes of up to 45 degrees. */
static double uneven(double x, double z)
{
    return 0.15 * sin(4 * x + 1) * cos(5 * z) + 0.03 * sin(17 * x * z) + 0.1 * x * x;
}

static void a_lake_on_uneven_ground_stays_at_rest(void **state)
{
    (void)state;
    /* With a sunken block, shelf and ball, a buried ball, and a post and a stone that stand out. */
    ombro_world *world = make_world(
        NO_RAIN
        "domain: {min_m: [-1, -0.5, -1], max_m: [1, 1, 1]}\nsim: {max_particles: 1000}\n"
        "objects:\n - {model: '%s', material: metal}\n"
        " - {shape: box, size_m: [0.3, 0.3, 0.3], position_m: [-0.63, -0.14, 0], material: metal}\n"
        " - {shape: box, size_m: [0.3, 0.02, 0.3], position_m: [0.15, 0.06, 0.63], material: "
        "metal}\n"
        " - {shape: cylinder, size_m: [0.2, 1, 0.2], position_m: [0.8, 0, 0], material: metal}\n"
        " - {shape: sphere, size_m: [0.2, 0.2, 0.2], position_m: [0.9, -0.02, -0.6], material: "
        "metal}\n"
        " - {shape: sphere, size_m: [0.2, 0.2, 0.2], position_m: [0.7, -0.02, 0.05], material: "
        "metal}\n"
        " - {shape: stone, size_m: [0.4, 0.4, 0.3], position_m: [0.1, -0.2, -0.6], material: "
        "metal}\n"
        "ponds: [{name: lake, center_m: [0, 0.1, 0]}]",
        write_terrain(uneven, 1.2, 37));
    Cells before = read_cells(world);
    run_steps(world, 1000);
    Cells after = read_cells(world);
    size_t wet = 0, dry = 0;
    for (size_t i = 0; i < after.count && after.is_column[i]; i++) {
        *(before.depth[i] > 0 ? &wet : &dry) += 1;
        if (before.depth[i] > 0)
            assert_near(after.position[i][1] + after.depth[i], 0.1, 1e-6);
        assert_near(after.depth[i], before.depth[i], 1e-6);
        assert_near(hypotf(after.velocity[i][0], after.velocity[i][2]), 0, 1e-5);
    }
    assert_true(wet > 1000 && dry > 200);
    assert_true(measure(world, "water_m3.left") == 0);
    assert_balanced(world);
    free_cells(&before);
    free_cells(&after);
    ombro_world_destroy(world);
}

/* The depth on the floor, and what clings to the walls as if it lay there too. */
static double basin_depth(ombro_world *world)
{
    const Survey floor = survey(world, POINT(-0.24, 0, -0.24), POINT(0.24, 0, 0.24), COLUMNS);
    double depth = floor.depth;
    for (int wall = 0; wall < 4; wall++) {
        const double x = (wall == 0) - (wall == 1), z = (wall == 2) - (wall == 3);
        const Survey film =
            survey(world, POINT(x > 0 ? 0.239 : -0.25, 0, z > 0 ? 0.239 : -0.25),
                   POINT(x < 0 ? -0.239 : 0.25, 1, z < 0 ? -0.239 : 0.25), POINT(-x, 0, -z));
        depth += film.depth * film.area / floor.area;
    }
    return depth;
}

static void a_closed_basin_fills_at_the_rain_rate(void **state)
{
    (void)state;
    /* A box without a lid, whose walls are higher than splash flies. */
    const char *splashes[] = {"none", "bai-gosman"};
    for (int i = 0; i < 2; i++) {
        ombro_world *world = make_world(
            "air: {humidity: 1}\nsplash: {model: %s}\nsim: {max_particles: 30000}\n"
            "rain: {rate_mm_h: 300, distribution: fixed, diameter_mm: 1}\n"
            "domain: {min_m: [-0.26, 0, -0.26], max_m: [0.26, 0.7, 0.26]}\nground: {cell_m: 0.02}\n"
            "materials: [{name: liner, like: plastic, advancing_deg: 30, receding_deg: "
            "30}]\nobjects:\n"
            " - {shape: plane, size_m: [1, 1], material: liner}\n"
            " - {shape: plane, size_m: [1.2, 1], position_m: [0.24, 0, 0], rotation_deg: [0, 0, "
            "90], material: liner}\n"
            " - {shape: plane, size_m: [1.2, 1], position_m: [-0.24, 0, 0], rotation_deg: [0, 0, "
            "90], material: liner}\n"
            " - {shape: plane, size_m: [1, 1.2], position_m: [0, 0, 0.24], rotation_deg: [90, 0, "
            "0], material: liner}\n"
            " - {shape: plane, size_m: [1, 1.2], position_m: [0, 0, -0.24], rotation_deg: [90, 0, "
            "0], material: liner}\n",
            splashes[i]);
        run_steps(world, 400);
        const double early = basin_depth(world);
        run_steps(world, 600);
        const double late = basin_depth(world);
        print_message("splash %s: %.2f mm/h\n", splashes[i], (late - early) / 6 / MM_H);
        assert_near((late - early) / 6 / MM_H, 300, 3);
        if (i == 0)
            assert_near(late / 10 / MM_H, 300, 3);
        assert_balanced(world);
        ombro_world_destroy(world);
    }
}

/* Nusselt's film on a slope, square to it, `run_m` below the top as seen from above. */
static double laminar_m(double rate_m_s, double run_m, double slope_rad)
{
    return cbrt(3 * VISCOSITY_M2_S * rate_m_s * run_m / (G * sin(slope_rad)));
}

static void a_tilted_plane_sheds_its_rain_as_a_laminar_film(void **state)
{
    (void)state;
    const struct {
        double slope_deg, dt_s;
    } cases[] = {{2, 0.01}, {-30, 0.01}, {10, 0.04}};
    for (size_t i = 0; i < 3; i++) {
        const double slope = fabs(cases[i].slope_deg) * M_PI / 180,
                     sign = copysign(1, cases[i].slope_deg);
        const double dt = cases[i].dt_s, rate = 200 * MM_H;
        /* From above it is 1 x 0.3 m. */
        ombro_world *world =
            make_world(STILL_AIR "rain: {rate_mm_h: 200, distribution: fixed, diameter_mm: 1.3}\n"
                                 "sim: {max_particles: 20000, dt_s: %g}\nground: {cell_m: 0.05}\n"
                                 "domain: {min_m: [-0.6, -0.35, -0.2], max_m: [0.6, 0.35, 0.2]}\n"
                                 "objects: [{shape: plane, size_m: [%.9g, 0.3], rotation_deg: [0, "
                                 "0, %g], material: metal}]",
                       dt, 1 / cos(slope), cases[i].slope_deg);
        run_steps(world, (int)(25 / dt));
        const double before = measure(world, "ground.dripped_m3");
        run_steps(world, (int)(15 / dt));
        const double outflow = (measure(world, "ground.dripped_m3") - before) / 15;
        print_message("%g degrees: outflow %+.2f%%, film", cases[i].slope_deg,
                      100 * (outflow / (rate * 0.3) - 1));
        assert_near(outflow / (rate * 0.3), 1, 0.02);
        for (int column = 5; column < 20; column += 7) {
            const double run = 0.05 * column + 0.025, x = sign * (0.5 - run);
            const Survey row =
                survey(world, POINT(x - 0.01, -1, -1), POINT(x + 0.01, 1, 1), COLUMNS);
            const double share = row.depth * cos(slope) / laminar_m(rate, run, slope);
            print_message(" %+.1f%%", 100 * (share - 1));
            assert_near(share, 1, 0.1);
        }
        print_message("\n");
        assert_balanced(world);
        ombro_world_destroy(world);
    }
}

static double diagonal(double x, double z)
{
    return -0.1 * (0.6 * x + 0.8 * z);
}

/* Upstream of the domain's corner there is no rain, so a point drains what lies uphill of it. */
static void a_film_runs_straight_downhill_across_the_lattice(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(STILL_AIR "rain: {rate_mm_h: 100}\nsim: {max_particles: 1000, spin_up_s: 90}\n"
                             "domain: {min_m: [-1, -0.3, -1], max_m: [1, 0.3, 1]}\nobjects: "
                             "[{model: '%s', material: metal}]",
                   write_terrain(diagonal, 2, 1));
    const Survey spot = survey(world, POINT(0.6, -1, -0.3), POINT(0.8, 1, -0.1), COLUMNS);
    assert_near(spot.velocity[2] / spot.velocity[0], 0.8 / 0.6, 0.04);
    assert_near(spot.depth / laminar_m(100 * MM_H, 0.8 / 0.8, atan(0.1)), 1, 0.05);
    const double stored = measure(world, "water_m3.on_surfaces");
    assert_near(measure(world, "water_m3.left") + stored, 100 * MM_H * 4 * 90, 1e-5);
    ombro_world_destroy(world);
}

static void deep_run_off_follows_mannings_law(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        STILL_AIR
        "rain: {rate_mm_h: 200}\nsim: {max_particles: 1000, spin_up_s: 900}\nground: {cell_m: 1}\n"
        "domain: {min_m: [-40, -1, -1], max_m: [40, 1, 1]}\nmaterials: [{name: lined, like: metal, "
        "manning_n: 0.03}]\n"
        "objects: [{shape: plane, size_m: [100, 10], rotation_deg: [0, 0, -0.573], material: "
        "lined}]");
    const Survey row = survey(world, POINT(20, -1, -1), POINT(21, 1, 1), COLUMNS);
    assert_near(row.depth / pow(0.03 * 200 * MM_H * 60.5 / sqrt(0.01), 0.6), 1, 0.03);
    ombro_world_destroy(world);
}

/* A smooth flume along x, with water `high` deep up to x = 0 and `low` deep beyond. */
static ombro_world *flume(double high, double low, double cell, double dt)
{
    return make_world(NO_RAIN "sim: {max_particles: 1000, dt_s: %g}\nground: {cell_m: %g}\n"
                              "domain: {min_m: [-2, 0, 0], max_m: [2, 1, %g]}\nmaterials: [{name: "
                              "slick, like: plastic, manning_n: 0.001}]\n"
                              "objects: [{shape: plane, size_m: [10, 10], material: slick}]\n"
                              "ponds: [{name: high, center_m: [-1, %g, 0], size_m: [2, 2]}, {name: "
                              "low, center_m: [1, %g, 0], size_m: [2, 2]}]",
                      dt, cell, 2 * cell, high, low);
}

static double depth_at(ombro_world *world, double x, double half)
{
    return survey(world, POINT(x - half, 0, -1), POINT(x + half, 0, 1), COLUMNS).depth;
}

/* Stoker's solution: a rarefaction, a plateau, and a bore whose speed only a scheme that keeps
 * momentum gets right. */
static void a_dam_breaks_as_stoker_found(void **state)
{
    (void)state;
    const double high = 0.1, low = 0.02, time = 1.2;
    double plateau = low, above = high, speed = 0;
    for (int i = 0; i < 50; i++) {
        const double middle = (plateau + above) / 2;
        speed = 2 * (sqrt(G * high) - sqrt(G * middle));
        *(speed > (middle - low) * sqrt(G / 2 * (1 / middle + 1 / low)) ? &plateau : &above) =
            middle;
    }
    const double bore = time * speed * plateau / (plateau - low), fan = -0.7;
    ombro_world *world = flume(high, low, 0.01, 0.002);
    run_steps(world, (int)round(time / 0.002));
    assert_near(depth_at(world, fan, 0.01) / (pow(2 * sqrt(G * high) - fan / time, 2) / (9 * G)), 1,
                0.02);
    assert_near(depth_at(world, 0.5, 0.1) / plateau, 1, 0.02);
    assert_near(depth_at(world, bore - 0.05, 0.01) / plateau, 1, 0.08);
    assert_near(depth_at(world, bore + 0.05, 0.01) / low, 1, 0.02);
    ombro_world_destroy(world);
}

/* Ritter's solution has 4/9 of the depth at the dam. Deep water and long steps are past the limits
 * of an explicit scheme, and must only slow it. */
static void a_flood_over_dry_ground_leaves_no_depth_negative(void **state)
{
    (void)state;
    ombro_world *world = flume(0.05, -1, 0.01, 0.002);
    run_steps(world, 400);
    assert_near(depth_at(world, 0, 0.01) / 0.05, 4.0 / 9, 0.015);
    ombro_world_destroy(world);

    world = make_world(
        NO_RAIN
        "domain: {min_m: [-1, -0.5, -1], max_m: [1, 4, 1]}\nsim: {max_particles: 1000, dt_s: 0.1}\n"
        "objects: [{model: '%s', material: metal}]\nponds: [{name: tower, center_m: [0.3, 3, 0], "
        "size_m: [0.4, 0.4]}]",
        write_terrain(uneven, 1.2, 37));
    for (int step = 0; step < 60; step++) {
        run_steps(world, 1);
        const Survey all = survey(world, POINT(-1, -1, -1), POINT(1, 1, 1), COLUMNS);
        assert_true(all.least_depth >= 0 && all.most_depth < (step < 30 ? 3.3 : 0.5));
        assert_balanced(world);
    }
    ombro_world_destroy(world);
}

static void a_drain_takes_no_more_than_its_capacity(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        NO_RAIN
        "domain: {min_m: [-0.5, 0, -0.5], max_m: [0.5, 2, 0.5]}\nsim: {max_particles: "
        "1000}\nground: {cell_m: 0.05}\n"
        "objects: [{shape: plane, size_m: [5, 5], material: metal}, {shape: plane, size_m: [5, 5], "
        "position_m: [0, 1, 0], material: metal}]\n"
        "ponds: [{name: floor, center_m: [0, 0.03, 0]}, {name: deck, center_m: [0, 1.01, 0]}]\n"
        "drains: [{name: gully, center_m: [0.1, 0, 0.1], size_m: [0.3, 0.3], capacity_l_s: 2},"
        " {name: blocked, center_m: [0, 1, 0], capacity_l_s: 0}]");
    run_steps(world, 500);
    assert_near(measure(world, "drains.gully.rate_l_s"), 2, 0.002);
    assert_near(survey(world, POINT(-1, 0, -1), POINT(1, 0, 1), COLUMNS).depth, 0.02, 1e-5);
    run_steps(world, 4000);
    assert_between(survey(world, POINT(-1, 0, -1), POINT(1, 0, 1), COLUMNS).depth, 0, 0.001);
    assert_near(survey(world, POINT(-1, 1, -1), POINT(1, 1, 1), COLUMNS).depth, 0.01, 1e-6);
    assert_true(measure(world, "drains.blocked.water_m3") == 0);
    assert_true(measure(world, "drains.gully.water_m3") == measure(world, "water_m3.left"));
    assert_balanced(world);
    ombro_world_destroy(world);
}

/* The wall is a sheet without thickness, 4 cm high, between two rows of columns. */
static void a_thin_wall_holds_water_up_to_its_top(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(NO_RAIN "domain: {min_m: [-0.5, 0, 0], max_m: [1.5, 1, 0.1]}\nsim: "
                           "{max_particles: 1000}\nground: {cell_m: 0.05}\n"
                           "objects: [{shape: plane, size_m: [5, 5], material: metal}, {shape: "
                           "plane, size_m: [0.08, 5], rotation_deg: [0, 0, 90], material: metal}]\n"
                           "ponds: [{name: behind, center_m: [-0.25, 0.07, 0], size_m: [0.5, 1]}]");
    run_steps(world, 4000);
    assert_near(depth_at(world, -0.25, 0.25), 0.04, 0.001);
    assert_near(depth_at(world, 0.75, 0.75), 0.01, 0.0004);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lake_on_uneven_ground_stays_at_rest),
        cmocka_unit_test(a_closed_basin_fills_at_the_rain_rate),
        cmocka_unit_test(a_tilted_plane_sheds_its_rain_as_a_laminar_film),
        cmocka_unit_test(a_film_runs_straight_downhill_across_the_lattice),
        cmocka_unit_test(deep_run_off_follows_mannings_law),
        cmocka_unit_test(a_dam_breaks_as_stoker_found),
        cmocka_unit_test(a_flood_over_dry_ground_leaves_no_depth_negative),
        cmocka_unit_test(a_drain_takes_no_more_than_its_capacity),
        cmocka_unit_test(a_thin_wall_holds_water_up_to_its_top)};
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, remove_terrain)
                                        : EXIT_SKIPPED;
}
