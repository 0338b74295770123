/* Water on panes that travel. */
#include "sim/base/error.h"
#include "tests/support/glass.h"

#include <ombro/query.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A screen of 0.4 x 0.3 m that leans 40 degrees from the level, on a cart that heads along x and
 * lies far below it. The arguments are the cart's keys, more objects, and the pane's keys. */
#define CART(weather)                                                                          \
    "{" weather ", ground: {water: false}, splash: {model: none}, air: {humidity: 1},"         \
    " objects: [{name: cart, shape: box, size_m: [0.01, 0.01, 0.01], %s}, %s],"                \
    " panes: [{name: p, parent: cart, size_m: [0.4, 0.3], normal: [0.6427876, 0.7660444, 0], " \
    "%s}]}"

#define DRY                                                                                       \
    "rain: {rate_mm_h: 0}, sim: {max_particles: 1000}, domain: {min_m: [-1, 0, -2], max_m: [30, " \
    "2, 2]}"

static const double rake = 40 * M_PI / 180;

static const char *heading(double speed_m_s)
{
    static char keys[64];
    snprintf(keys, sizeof keys, "velocity_m_s: [%g, 0, 0]", speed_m_s);
    return keys;
}

/* It starts outside the domain, brakes and swerves, with a frame and two wipers on bent glass. */
#define DRIVE                                                                                      \
    "{rain: {rate_mm_h: 150}, sim: {seed: 3, max_particles: 20000}, wind: {velocity_m_s: [0, 0, "  \
    "2]},"                                                                                         \
    " domain: {min_m: [0, 0.6, -0.4], max_m: [8, 1.3, 0.4]},"                                      \
    " objects: [{name: cart, shape: box, size_m: [0.3, 0.02, 0.3]},"                               \
    "   {name: bar, parent: cart, shape: box, size_m: [0.02, 0.02, 0.2], position_m: [-0.03, "     \
    "1.04, 0]},"                                                                                   \
    "   {name: left, shape: wiper, wipe_period_s: 0.3}, {name: right, shape: wiper, "              \
    "wipe_period_s: 0.3}],"                                                                        \
    " keyframes: [{object: cart, time_s: 0, position_m: [-0.5, 0, 0]},"                            \
    "   {object: cart, time_s: 0.3, position_m: [5, 0, 0.1], rotation_deg: [0, 15, 0]},"           \
    "   {object: cart, time_s: 0.7, position_m: [7.5, 0, 0]}],"                                    \
    " panes: [{name: p, parent: cart, size_m: [0.2, 0.12], normal: [1, 1, 0], bend_deg: [30, 8], " \
    "mist: 0.5}]}"

/* Of DRIVE after 60 steps, with one wiper hurried in mid-stroke. See the one in test_repeat.c. */
static const uint64_t pinned_hash = 0x68b9f25483e431ddu;

static void a_wiped_drive_has_the_pinned_hash_on_any_threads_and_when_resumed(void **state)
{
    (void)state;
    char path[] = "/tmp/ombro-wipers-XXXXXX";
    close(mkstemp(path));
    unlink(path);
    ombro_world_options options = test_options();
    options.threads = 2;
    ombro_world *worlds[3] = {
        make_world_with((ombro_world_options){sizeof options, OMBRO_BACKEND_CPU, 0, 1, NULL},
                        DRIVE),
        make_world_with(options, DRIVE)};
    for (int step = 1; step <= 60; step++) {
        for (int i = 0; i < 3 && worlds[i]; i++) {
            run_steps(worlds[i], 1);
            assert_int_equal(hash_of(worlds[i]), hash_of(worlds[0]));
        }
        assert_true(measure(worlds[1], "water_m3.imbalance") == 0);
        if (step != 38)
            continue;
        assert_true(measure(worlds[1], "glass.on_wipers_m3") > 1e-8);
        for (int i = 0; i < 2; i++)
            assert_ok(ombro_world_set(worlds[i], "objects.left.wipe_period_s", "0.28", &error));
        assert_ok(ombro_snapshot_save(worlds[1], path, 0, &error));
        assert_ok(ombro_snapshot_resume(path, NULL, &options, &worlds[2], &error));
        unlink(path);
    }
    const char *happened[] = {"glass.events.drip", "glass.events.spill", "glass.particles"};
    for (size_t i = 0; i < COUNT_OF(happened); i++)
        assert_true(measure(worlds[2], happened[i]) > 0);
    assert_int_equal(hash_of(worlds[2]), pinned_hash);
    for (int i = 0; i < 3; i++)
        ombro_world_destroy(worlds[i]);
}

/* It sweeps up the drops in its way, which at 1 mm fall at 4.03 m/s (Gunn and Kinzer 1949). */
static void a_screen_catches_more_the_faster_it_goes(void **state)
{
    (void)state;
    for (int speed_m_s = 0; speed_m_s <= 20; speed_m_s += 10) {
        ombro_world *world = make_world(CART("rain: {rate_mm_h: 200, distribution: fixed, "
                                             "diameter_mm: 1}, sim: {max_particles: 100000},"
                                             " glass: {max_particles: 0}, domain: {min_m: [-0.2, "
                                             "0.85, -0.25], max_m: [%g, 1.15, 0.25]}"),
                                        0.2 + 0.3 * speed_m_s, heading(speed_m_s), "", "");
        const double time_s = run_for(world, 0.3),
                     expected_m3 =
                         0.2 / 3600 * time_s * 0.12 * (cos(rake) + sin(rake) * speed_m_s / 4.03),
                     share = measure(world, "glass.landed_m3") / expected_m3;
        print_message("%d m/s: %.3f of %.1f mL\n", speed_m_s, share, 1e6 * expected_m3);
        assert_near(share, 1, speed_m_s ? 0.03 : 0.05);
        ombro_world_destroy(world);
    }
}

/* Where the drag on a cap of 50 degrees makes up for its weight and Furmidge's retention. */
static double lifting_speed_m_s(double volume_ul)
{
    const double angle = 50 * M_PI / 180, radius_m = cap_footprint_m(volume_ul, 50),
                 front_m2 = pow(radius_m / sin(angle), 2) * (angle - sin(angle) * cos(angle)),
                 held_n = 998.2e-9 * volume_ul * 9.807 * sin(rake) +
                          2 * radius_m * 0.0728 * (cos(40 * M_PI / 180) - cos(60 * M_PI / 180));
    return sqrt(held_n / (0.6 / 2 * 1.204 * front_m2)) / cos(rake);
}

static double climb_m(double volume_ul, const char *cart)
{
    ombro_world *world = make_world(CART(DRY), cart, "", "unevenness: 0");
    const int64_t id = put_drop(world, 0.2, 0.15, volume_ul, 0);
    run_for(world, 0.3);
    const GlassDrop drop = find_drop(world, id);
    assert_true(drop.exists);
    assert_near(drop.x_m, 0.2, 1e-3 + 0.1 * fabs(drop.y_m - 0.15));
    ombro_world_destroy(world);
    return drop.y_m - 0.15;
}

static void drops_run_down_at_rest_and_up_at_speed(void **state)
{
    (void)state;
    print_message("1, 10 and 40 uL climb from %.1f, %.1f and %.1f m/s\n", lifting_speed_m_s(1),
                  lifting_speed_m_s(10), lifting_speed_m_s(40));
    assert_near(climb_m(1, heading(0.98 * lifting_speed_m_s(1))), 0, 1e-7);
    assert_between(climb_m(1, heading(1.02 * lifting_speed_m_s(1))), 1e-3, 0.1);
    assert_near(climb_m(10, heading(0.8 * lifting_speed_m_s(10))), 0, 1e-3);
    assert_between(climb_m(10, heading(1.2 * lifting_speed_m_s(10))), 5e-3, 0.15);
    assert_between(climb_m(40, heading(0.01)), -0.15, -5e-3);
    assert_between(climb_m(40, heading(1.2 * lifting_speed_m_s(40))), 5e-3, 0.15);
}

/* At 0.1 m from the axis, once the centrifugal force passes Furmidge's retention. */
static void a_spinning_pane_throws_a_drop_outwards(void **state)
{
    (void)state;
    const double held_n =
        2 * cap_footprint_m(1, 50) * 0.0728 * (cos(40 * M_PI / 180) - cos(60 * M_PI / 180));
    for (int is_faster = 0; is_faster < 2; is_faster++) {
        const double turning_per_s = (is_faster ? 1.05 : 0.95) * sqrt(held_n / (998.2e-9 * 0.1));
        ombro_world *world =
            make_world("{" DRY ", ground: {water: false}, objects: [{name: table, shape: box, "
                       "spin_deg_s: [0, %g, 0]}],"
                       " panes: [{name: p, parent: table, size_m: [0.4, 0.4], normal: [0, 1, 0]}]}",
                       turning_per_s * 180 / M_PI);
        const int64_t id = put_drop(world, 0.3, 0.2, 1, 0);
        run_for(world, 0.2);
        assert_between(find_drop(world, id).x_m - 0.3, is_faster ? 2e-3 : -1e-7,
                       is_faster ? 0.05 : 1e-7);
        ombro_world_destroy(world);
    }
}

static void places_are_in_the_world_and_drips_leave_at_its_speed(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(CART(DRY), "velocity_m_s: [0, 0, 3], position_m: [5, 0, -1]", "", "");
    const int64_t id = put_drop(world, 0.2, 0.15, 1, 0);
    put_drop(world, 0.2, 0.01, 100, 0);
    while (measure(world, "glass.events.drip") == 0 && ombro_world_steps(world) < 60)
        run_steps(world, 1);
    const double z_m = -1 + 3 * ombro_world_time_s(world);
    Drops drips = read_drops(world);
    assert_int_equal(drips.count, 1);
    assert_near(drips.velocity[0][2], 3, 0.2);
    assert_near(drips.position[0][0], 5 + 0.15 * cos(rake), 0.01);
    assert_near(drips.position[0][2], z_m, 0.02);
    Water drops = read_glass_drops(world);
    size_t row = 0;
    while (drops.id[row] != id)
        row++;
    assert_near(drops.position[row][2], z_m, 1e-4);
    ombro_drop found = {.size = sizeof found};
    assert_ok(ombro_world_find(world, id, &found, &error));
    assert_near(found.position_m[2], z_m, 1e-4);
    assert_near(found.velocity_m_s[2], 3, 1e-3);
    double chart_m[2];
    assert_ok(ombro_world_pane_point(world, 0, POINT(5, 1, z_m), chart_m, &error));
    assert_near(hypot(chart_m[0] - 0.2, chart_m[1] - 0.15), 0, 1e-5);
    free_water(&drops);
    free_drops(&drips);
    ombro_world_destroy(world);
}

/* A post that the pane only passes at the start is no frame. */
static void a_frame_that_travels_along_takes_the_water(void **state)
{
    (void)state;
    for (int rides = 0; rides < 2; rides++) {
#define BAR "{name: bar, shape: box, size_m: [0.02, 0.02, 0.5], position_m: [0, 1, 0]"
        ombro_world *world =
            make_world(CART(DRY), heading(1), rides ? BAR ", parent: cart}" : BAR "}", "");
        put_drop(world, 0.2, 0.18, 80, 0);
        run_for(world, 0.4);
        assert_int_equal(measure(world, "glass.events.spill") > 0, rides);
        ombro_world_destroy(world);
    }
}

/* The glass is a cylinder about the y axis, round which the blade lies at the end of its stroke. */
static void a_blade_lies_on_curved_glass_wherever_that_goes(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "{" DRY
        ", objects: [{name: cart, shape: box, velocity_m_s: [10, 0, 0]}, {name: w, shape: wiper,"
        " wipe_pivot_m: [0.3, 0.05], wipe_radii_m: [0.1, 0.4], wipe_parked_deg: 90, "
        "wipe_sweep_deg: -90, wipe_period_s: 1}],"
        " panes: [{parent: cart, size_m: [1, 0.5], bend_deg: [60, 0]}]}");
    const double bend_m = 3 / M_PI;
    run_for(world, 0.5);
    for (int i = 0; i < 12; i++) {
        const double angle = (-0.09 + 0.025 * i) / bend_m, x_m = 5 + bend_m * sin(angle),
                     z_m = bend_m * (cos(angle) - 1);
        ombro_hit hit = {.size = sizeof hit};
        assert_ok(
            ombro_world_cast(world, POINT(x_m, 0.8, z_m + 1e-5), POINT(x_m, 0.8, 1), &hit, &error));
        assert_string_equal(hit.object, "w");
        assert_between(hit.position_m[2] - z_m, 0, 1e-3);
    }
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wiped_drive_has_the_pinned_hash_on_any_threads_and_when_resumed),
        cmocka_unit_test(a_screen_catches_more_the_faster_it_goes),
        cmocka_unit_test(drops_run_down_at_rest_and_up_at_speed),
        cmocka_unit_test(a_spinning_pane_throws_a_drop_outwards),
        cmocka_unit_test(places_are_in_the_world_and_drips_leave_at_its_speed),
        cmocka_unit_test(a_frame_that_travels_along_takes_the_water),
        cmocka_unit_test(a_blade_lies_on_curved_glass_wherever_that_goes),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
