/* Water on glass at its limits: short memory, the longest step, odd sizes, and refusals. */
#include "kernels/physics/sph_laws.h"
#include "tests/support/glass.h"

static void water_keeps_running_when_memory_is_short(void **state)
{
    (void)state;
    const char *limits[] = {"max_particles: 0", "max_particles: 150", "max_drops: 200"};
    for (int i = 0; i < 3; i++) {
        ombro_world *world = make_world(DRIVEN(""), 400.0, limits[i], "size_m: [0.06, 0.1]");
        for (int round = 0; round < 30; round++) {
            run_steps(world, 10);
            assert_sound(world, 0.06, 0.1);
            assert_true(measure(world, "glass.particles") <= (i == 0 ? 0 : i == 1 ? 150 : 1e5));
        }
        assert_true(measure(world, i < 2 ? "glass.wakes_refused" : "glass.landings_refused") > 0);
        assert_true(measure(world, "glass.dripped_m3") > 0.3 * measure(world, "glass.landed_m3"));
        ombro_world_destroy(world);
    }
}

/* Deep, steep and crowded water, in a step at the very limit. */
static void the_longest_step_is_stable_from_coarsest_to_finest(void **state)
{
    (void)state;
    const double volumes_ul[] = {1, 0.25, 0.002};
    const char *finishes[] = {"clean", "window", "coated"};
    for (int run = 0; run < 9; run++) {
        const double particle_ul = volumes_ul[run % 3];
        ombro_world *world = make_world(
            "{rain: {rate_mm_h: 0}, sim: {max_particles: 1000, dt_s: %.9g}, glass: {sleep: false,"
            " particle_volume_ul: %g}, panes: [{name: p, normal: [0, 1, 0], finish: %s, "
            "unevenness: 0}]}",
            0.9999 * longest_stable_step_s(kernel_support_m(1e6f * (float)particle_ul)),
            particle_ul, finishes[run / 3]);
        const int64_t ids[] = {put_drop(world, 0.5, 0.5, run % 3 == 2 ? 0.6 : 150, 0),
                               put_drop(world, 0.4, 0.5, 8.4 * particle_ul, 0)};
        run_steps(world, 600);
        Water particles = read_glass_particles(world);
        for (size_t i = 0; i < particles.count; i++)
            assert_near(hypotf(particles.velocity[i][0], particles.velocity[i][2]), 0, 0.08);
        assert_true(find_drop(world, ids[0]).particles > 0 &&
                    find_drop(world, ids[1]).particles > 0);
        assert_true(measure(world, "glass.drops") == 2);
        free_water(&particles);
        ombro_world_destroy(world);
    }
}

static void bad_drops_and_columns_are_refused(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane("size_m: [0.2, 0.1]", "max_drops: 100");
    const double inside[202] = {0.1, 0.05}, volume[101] = {1e-9};
    size_t count;
#define ADD(...) ombro_world_add_glass_drops(world, GLASS_DROPS(__VA_ARGS__), NULL, &error)
    assert_fails(ADD(1, 0, 1, inside, volume, NULL), OMBRO_BAD_INPUT, "no pane 1");
    assert_fails(ADD(0, 2, 1, inside, volume, NULL), OMBRO_BAD_INPUT, "side of 0 or 1");
    assert_fails(ADD(0, 0, 1, ((double[]){0.1, 0.11}), volume, NULL), OMBRO_BAD_INPUT,
                 "[0.2, 0.1]");
    assert_fails(ADD(0, 0, 1, ((double[]){NAN, 0}), volume, NULL), OMBRO_BAD_INPUT, "on the glass");
    assert_fails(ADD(0, 0, 2, inside, volume, NULL), OMBRO_BAD_INPUT, "drop 1 holds 0 m3");
    assert_fails(ADD(0, 0, 1, inside, &(double){10}, NULL), OMBRO_BAD_INPUT, "to 5e-07 m3");
    assert_fails(ADD(0, 0, 1, inside, volume, &(double){1}), OMBRO_BAD_INPUT, "radius of 1 m");
    assert_fails(ADD(0, 0, 101, inside, volume, NULL), OMBRO_BAD_INPUT, "glass.max_drops");
    assert_true(measure(world, "water_m3.entered") == 0);
    put_drop(world, 0.1, 0.05, 1, 0);
    assert_fails(ombro_world_read(world, "glass_drops.depth", NULL, 0, &count, &error),
                 OMBRO_BAD_INPUT, "no column is named 'glass_drops.depth'");
    assert_fails(ombro_world_read(world, "glass_drops.id", &count, 4, &count, &error),
                 OMBRO_BAD_INPUT, "needs 8 bytes");
    ombro_world_destroy(world);

    world = make_world("{sim: {max_particles: 1000}}");
    Water none = read_glass_drops(world);
    assert_int_equal(none.count, 0);
    free_water(&none);
    assert_fails(ADD(0, 0, 1, inside, volume, NULL), OMBRO_BAD_INPUT, "no pane");
    ombro_world_destroy(world);
}

static void runs_into_a_frame_stay_stable(void **state)
{
    (void)state;
    ombro_world *world = make_world("{rain: {rate_mm_h: 0}, panes: [{name: p, size_m: [0.3, 0.2]}],"
                                    " objects: [{name: sill, shape: box, size_m: [0.4, 0.1, 0.01], "
                                    "position_m: [0, 0.88, 0]}]}");
    for (int i = 0; i < 8; i++)
        put_drop(world, 0.03 * (i + 1), 0.15, 30 * (i + 1), 0);
    for (int i = 0; i < 30; i++) {
        run_steps(world, 1);
        assert_sound(world, 0.3, 0.2);
    }
    assert_true(measure(world, "glass.events.spill") > 2000 &&
                measure(world, "glass.particles_braked") == 0);
    ombro_world_destroy(world);
}

static void a_puddle_outlasts_a_lack_of_particles(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane("size_m: [0.1, 0.1], normal: [0, 1, 0]",
                                       "particle_volume_ul: 1, max_particles: 702");
    const int64_t id = put_drop(world, 0.045, 0.05, 400, 0);
    put_drop(world, 0.055, 0.05, 300, 0);
    run_steps(world, 5);
    put_drop(world, 0.05, 0.05, 5, 0);
    run_steps(world, 5);
    assert_near(find_drop(world, id).volume_ul, 700, 1e-9);
    assert_true(measure(world, "glass.wakes_refused") == 1 &&
                measure(world, "glass.events.spill") == 1);
    assert_sound(world, 0.1, 0.1);
    ombro_world_destroy(world);
}

static void a_step_with_more_landings_than_room_takes_its_share(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(DRIVEN("sim: {dt_s: 0.1},"), 300.0, "max_drops: 100", "size_m: [0.3, 0.3]");
    run_steps(world, 1);
    assert_true(measure(world, "glass.landings_refused") > 200);
    assert_between(measure(world, "glass.drops"), 25, 100);
    ombro_world_destroy(world);
}

static void a_drop_that_stays_a_cap_is_counted_once_and_drips_in_parts(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane("size_m: [0.1, 0.1]", "max_particles: 0");
    put_drop(world, 0.05, 0.05, 400, 0);
    run_steps(world, 15);
    assert_true(measure(world, "glass.wakes_refused") == 1 &&
                measure(world, "glass.events.drip") == 3);
    assert_near(measure(world, "glass.dripped_m3"), 400e-9, 1e-20);
    ombro_world_destroy(world);
}

static void a_pane_smaller_than_a_drip_holds_little(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane("size_m: [0.003, 0.003], normal: [0, 1, 0]", "sleep: false");
    for (int i = 0; i < 40; i++) {
        put_drop(world, 0.0015, 0.0015, 2, 0);
        run_steps(world, 2);
        assert_between(measure(world, "glass.water_m3"), 0, 5e-3 * 3e-3 * 3e-3);
    }
    assert_true(measure(world, "glass.particles_braked") == 0);
    ombro_world_destroy(world);
}

/* A fast one, which must gather a droplet in its way, and one that creeps. */
static void caps_slide_alike_at_any_step(void **state)
{
    (void)state;
    const double steps_s[] = {0.01, 1e-3, 1e-5};
    double fast_m[3], slow_m[3];
    for (int run = 0; run < 6; run++) {
        ombro_world *world = make_world(
            "{rain: {rate_mm_h: 0}, air: {humidity: 1}, sim: {dt_s: %g, max_particles: 1000},"
            " wind: {velocity_m_s: [%g, 0, 0]}, domain: {min_m: [-0.1, 0.9, -0.1], max_m: [0.1, "
            "1.1, 0.1]},"
            " panes: [{name: p, size_m: [0.2, 0.02], normal: [0, 1, 0]}]}",
            steps_s[run / 2], run % 2 ? 11.125 : 30);
        const int64_t id = put_drop(world, 0.01, 0.01, 1.9, 0),
                      droplet = put_drop(world, 0.04, 0.01, 1e-4, 0);
        run_steps(world, (int)round(0.05 / steps_s[run / 2]));
        *(run % 2 ? &slow_m[run / 2] : &fast_m[run / 2]) = find_drop(world, id).x_m - 0.01;
        assert_int_equal(find_drop(world, droplet).exists, run % 2);
        ombro_world_destroy(world);
    }
    assert_between(slow_m[0], 1e-6, 1.4e-4);
    for (int i = 1; i < 3; i++) {
        assert_near(fast_m[i] / fast_m[0], 1, 0.01);
        assert_near(slow_m[i] / slow_m[0], 1, 0.05);
    }
}

static void a_point_of_the_world_has_its_place_in_the_chart(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane("size_m: [0.5, 0.1], bend_deg: [60, 0]", "");
    const double radius_m = 0.5 / (M_PI / 3), turn = 0.1 / radius_m;
    const double point_m[] = {radius_m * sin(turn), 1.03, radius_m * (cos(turn) - 1)};
    double chart_m[2];
    assert_string_equal(ombro_world_pane_name(world, 0), "p");
    assert_null(ombro_world_pane_name(world, 1));
    assert_ok(ombro_world_pane_point(world, 0, point_m, chart_m, &error));
    assert_near(chart_m[0], 0.35, 1e-4);
    assert_near(chart_m[1], 0.08, 1e-4);
    assert_fails(ombro_world_pane_point(world, 0, (double[]){0, 1, 0.1}, chart_m, &error),
                 OMBRO_BAD_INPUT, "5 cm from the pane 'p'");
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_keeps_running_when_memory_is_short),
        cmocka_unit_test(the_longest_step_is_stable_from_coarsest_to_finest),
        cmocka_unit_test(bad_drops_and_columns_are_refused),
        cmocka_unit_test(runs_into_a_frame_stay_stable),
        cmocka_unit_test(a_puddle_outlasts_a_lack_of_particles),
        cmocka_unit_test(a_step_with_more_landings_than_room_takes_its_share),
        cmocka_unit_test(a_drop_that_stays_a_cap_is_counted_once_and_drips_in_parts),
        cmocka_unit_test(a_pane_smaller_than_a_drip_holds_little),
        cmocka_unit_test(caps_slide_alike_at_any_step),
        cmocka_unit_test(a_point_of_the_world_has_its_place_in_the_chart),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
