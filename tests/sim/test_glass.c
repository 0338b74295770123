/* Panes in rain: the budget, the bits, landings and sleep.
 *
 * With OMBRO_SLOW_TESTS set, the long runs have their full length. */
#include "sim/world/world.h"
#include "tests/support/glass.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Everything at once: gusts, a bent and a level pane, both faces, small caps that slide, drips that
 * land on glass, weighted drops, evaporation, and too few particles. */
#define STORM                                                                                     \
    "{rain: {rate_mm_h: 400}, air: {humidity: 0.2}, sim: {seed: 5, max_particles: 1000},"         \
    " wind: {velocity_m_s: [3, 0, -7], gust_m_s: 5, gust_period_s: 0.5, profile: logarithmic,"    \
    "        height_m: 1, ground_m: 0},"                                                          \
    " ground: {water: false},"                                                                    \
    " glass: {max_particles: 900}, domain: {min_m: [-0.3, 0.6, -0.3], max_m: [0.3, 1.2, 0.3]},"   \
    " panes: [{name: p, size_m: [0.08, 0.06], normal: [0, 0.5, 1], bend_deg: [40, 10], mist: 1}," \
    "         {name: shelf, size_m: [0.05, 0.06], center_m: [0, 0.93, 0.02], normal: [0, 1, 0]}," \
    "         {name: lens, size_m: [0.04, 0.04], center_m: [0.1, 1, 0], normal: [0, -0.3, -1],"   \
    "          advancing_deg: 105, receding_deg: 103}]}"

/* Of STORM after 200 steps. See the one in test_repeat.c. */
static const uint64_t pinned_hash = 0xb366142e3a1f37e7u;

static bool is_slow(void)
{
    return getenv("OMBRO_SLOW_TESTS");
}

static void assert_same_water(Water a, Water b)
{
    assert_int_equal(a.count, b.count);
    assert_true(memcmp(a.id, b.id, a.count * sizeof *a.id) == 0);
    assert_true(memcmp((void *)a.velocity, (void *)b.velocity, a.count * sizeof *a.velocity) == 0);
    free_water(&a);
    free_water(&b);
}

static void every_back_end_gives_the_pinned_hash(void **state)
{
    (void)state;
    ombro_world *reference = make_world_with(
        (ombro_world_options){sizeof(ombro_world_options), OMBRO_BACKEND_CPU, 0, 1, NULL}, STORM);
    ombro_world_options options = test_options();
    options.threads = 3;
    ombro_world *world = make_world_with(options, STORM);
    world->backend->block_size = 96;
    for (int i = 0; i < 20; i++) {
        world->sim.glass.most_in_teams = i % 2 ? 0 : UINT32_MAX;
        world->sim_changed = true;
        run_steps(reference, 10);
        run_steps(world, 10);
        assert_same_water(read_glass_drops(reference), read_glass_drops(world));
        assert_int_equal(hash_of(reference), hash_of(world));
    }
    assert_same_water(read_glass_particles(reference), read_glass_particles(world));
    const char *happened[] = {"glass.events.drip",   "glass.events.split",  "glass.events.merge",
                              "glass.wakes_refused", "water_m3.evaporated", "panes.lens.water_m3",
                              "panes.shelf.drops"};
    for (size_t i = 0; i < COUNT_OF(happened); i++)
        assert_between(measure(world, happened[i]), 1e-15, 1e9);
    assert_int_equal(hash_of(world), pinned_hash);
    ombro_world_destroy(reference);
    ombro_world_destroy(world);
}

/* Enough for every stage to be shared among threads, with long chains of drops that touch. */
static void a_crowd_of_drops_regroups_alike_on_any_threads(void **state)
{
    (void)state;
    enum { COUNT = 12000 };
    static double chart_m[COUNT][2], volume_m3[COUNT];
    const char *scene = "{rain: {rate_mm_h: 0}, panes: [{name: p, size_m: [0.12, 0.12]}]}";
    uint64_t random = 3, hashes[2];
    for (int i = 0; i < COUNT; i++) {
        chart_m[i][0] = 0.12 * next_random(&random);
        chart_m[i][1] = 0.12 * next_random(&random);
        volume_m3[i] = 1e-9 * (i % 50 ? 0.03 : 20) * (0.01 + next_random(&random));
    }
    for (int i = 0; i < 2; i++) {
        ombro_world_options options = test_options();
        options.backend = i ? options.backend : OMBRO_BACKEND_CPU;
        options.threads = 1 + 2 * i;
        ombro_world *world = make_world_with(options, scene);
        assert_ok(ombro_world_add_glass_drops(
            world, GLASS_DROPS(0, 0, COUNT, chart_m[0], volume_m3, NULL), NULL, &error));
        run_steps(world, 4);
        assert_true(measure(world, "glass.particles") > 8192 &&
                    measure(world, "glass.events.merge") > 3000);
        assert_true(measure(world, "water_m3.imbalance") == 0);
        hashes[i] = hash_of(world);
        ombro_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/* Each is too small for a particle, and together they are too much for one. */
static void a_sheet_of_touching_droplets_becomes_particles_of_the_usual_size(void **state)
{
    (void)state;
    enum { SIDE = 50, COUNT = SIDE * SIDE };
    static double chart_m[SIDE][SIDE][2], volume_m3[COUNT];
    for (int i = 0; i < COUNT; i++) {
        chart_m[i / SIDE][i % SIDE][0] = 0.03 + 8e-4 * (i % SIDE);
        chart_m[i / SIDE][i % SIDE][1] = 0.03 + 8e-4 * floor((double)i / SIDE);
        volume_m3[i] = 0.1e-9;
    }
    for (int has_flow = 0; has_flow < 2; has_flow++) {
        ombro_world *world = make_dry_pane("size_m: [0.1, 0.1], normal: [0, 1, 0]", "sleep: false");
        if (has_flow)
            put_drop(world, 0.05, 0.05, 5, 0);
        run_steps(world, 1);
        assert_ok(ombro_world_add_glass_drops(
            world, GLASS_DROPS(0, 0, COUNT, chart_m[0][0], volume_m3, NULL), NULL, &error));
        run_steps(world, 1);
        Water particles = read_glass_particles(world);
        for (size_t i = 0; i < particles.count; i++)
            assert_between(particles.volume[i], 0.1e-9, 0.625e-9);
        assert_near(measure(world, "glass.water_m3"), (250 + 5 * has_flow) * 1e-9, 1e-20);
        assert_true(particles.count > 900 && measure(world, "glass.particles_braked") == 0);
        free_water(&particles);
        ombro_world_destroy(world);
    }
}

static void the_budget_closes_in_every_step(void **state)
{
    (void)state;
    ombro_world *world = make_world(STORM);
    for (int i = 0; i < 100; i++) {
        run_steps(world, 1);
        assert_sound(world, 0.08, 0.06);
    }
    assert_near(measure(world, "panes.p.water_m3") + measure(world, "panes.shelf.water_m3") +
                    measure(world, "panes.lens.water_m3"),
                measure(world, "glass.water_m3"), 1e-18);
    ombro_world_destroy(world);
}

/* A gauge just in front of the pane counts what flies at it. */
static void what_does_not_splash_appears_on_the_side_that_was_hit(void **state)
{
    (void)state;
    for (int back = 0; back < 2; back++) {
        ombro_world *world = make_world(
            DRIVEN(
                "splash: {model: none}, air: {humidity: 1}, gauges: [{name: g, center_m: [0, 1, 0],"
                " size_m: [0.2, 0.2], normal: [0, 0, 1]}],"),
            50.0, "", back ? "size_m: [0.2, 0.2], normal: [0, 0, -1]" : "size_m: [0.2, 0.2]");
        run_steps(world, 20);
        assert_near(measure(world, "glass.landed_m3") /
                        (0.04e-3 * measure(world, "gauges.g.depth_mm")),
                    1, 1e-6);
        assert_true(measure(world, "glass.events.land") == measure(world, "gauges.g.drops"));
        Water drops = read_glass_drops(world);
        assert_true(drops.count > 100);
        for (size_t i = 0; i < drops.count; i++)
            assert_int_equal(drops.side[i], back);
        free_water(&drops);
        ombro_world_destroy(world);
    }
}

static void a_splash_leaves_the_rest_where_it_hit(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane("size_m: [0.4, 0.2]", "");
    add_drops(world, 1, (double[]){0.1, 0.95, 0.01}, (double[]){0, 0, -7}, 2e-3);
    run_steps(world, 1);
    Water drops = read_glass_drops(world);
    assert_true(drops.count == 1 && measure(world, "particles.splash") > 1);
    assert_between(drops.volume[0] / sphere_volume(2e-3), 0.2, 0.8);
    assert_near(drops.volume[0] + measure(world, "water_m3.airborne"),
                measure(world, "water_m3.entered"), 1e-20);
    assert_near(drops.chart[0][0], 0.3, 1e-5);
    assert_near(drops.chart[0][1], 0.05, 2e-4);
    assert_near(drops.position[0][0], 0.1, 1e-5);
    free_water(&drops);
    ombro_world_destroy(world);
}

static void a_weighted_particle_lands_as_real_drops_evenly(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "{rain: {rate_mm_h: 20, distribution: fixed, diameter_mm: 0.3}, sim: {max_particles: 1000},"
        " air: {humidity: 1}, splash: {model: none}, domain: {min_m: [-0.4, 0.9, -0.4], max_m: "
        "[0.4, 1.1, 0.4]},"
        " panes: [{name: p, size_m: [0.4, 0.4], normal: [0, 1, 0]}]}");
    run_steps(world, 20);
    const double weight = measure(world, "particles.rain_weight");
    assert_true(weight > 20);
    assert_true(measure(world, "glass.events.land") == weight * measure(world, "impacts.all"));
    assert_true(measure(world, "glass.events.merge") < 0.06 * measure(world, "glass.events.land"));
    Water drops = read_glass_drops(world);
    double at_rim = 0;
    for (size_t i = 0; i < drops.count; i++)
        at_rim += fmaxf(fabsf(drops.position[i][0]), fabsf(drops.position[i][2])) > 0.18f;
    assert_near(at_rim / (double)drops.count, 1 - 0.9 * 0.9, 0.025);
    free_water(&drops);
    ombro_world_destroy(world);
}

static void weighted_drops_stay_out_from_under_a_roof(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "{rain: {rate_mm_h: 40, distribution: fixed, diameter_mm: 0.3}, sim: {max_particles: 1000},"
        " splash: {model: none}, domain: {min_m: [-0.4, 0.9, -0.4], max_m: [0.4, 1.3, 0.4]},"
        " objects: [{name: roof, shape: plane, size_m: [0.3, 0, 0.6], position_m: [0.15, 1.2, 0]}],"
        " panes: [{name: p, size_m: [0.4, 0.4], normal: [0, 1, 0]}]}");
    run_steps(world, 20);
    Water drops = read_glass_drops(world);
    assert_true(measure(world, "particles.rain_weight") > 100 && drops.count > 3000);
    for (size_t i = 0; i < drops.count; i++)
        assert_between(drops.position[i][0], -0.2, 1e-3);
    free_water(&drops);
    ombro_world_destroy(world);
}

/* A model of 12 x 12 cm of a cylinder with a radius of 0.3 m, without its middle 4 x 4 cm. */
static void write_holed_glass(const char *path)
{
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    for (int row = 0; row <= 3; row++)
        for (int column = 0; column <= 12; column++)
            fprintf(file, "v %.7f %.7f %.7f\n", 0.3 * sin((column - 6) / 30.0), 0.94 + 0.04 * row,
                    0.3 * (cos((column - 6) / 30.0) - 1));
    for (int first = 1; first < 39; first++)
        if (first % 13 != 0 && (first < 18 || first > 21))
            fprintf(file, "f %d %d %d %d\n", first, first + 1, first + 14, first + 13);
    fclose(file);
}

static void glass_in_a_model_holds_rain_and_drips_into_its_hole(void **state)
{
    (void)state;
    char path[] = "/tmp/ombro-glass-XXXXXX.obj", scene[512];
    close(mkstemps(path, 4));
    write_holed_glass(path);
    snprintf(
        scene, sizeof scene,
        "{rain: {rate_mm_h: 100}, wind: {velocity_m_s: [0, 0, -6]}, objects: [{name: o, model: %s,"
        " material: glass}], domain: {min_m: [-0.1, 0.9, -0.05], max_m: [0.1, 1.1, 0.1]}}",
        path);
    const ombro_world_options one_thread = {sizeof one_thread, OMBRO_BACKEND_CPU, 0, 1, NULL};
    ombro_world *worlds[] = {make_world_with(one_thread, scene), make_world("%s", scene)};
    unlink(path);
    for (int i = 0; i < 2; i++) {
        double chart_m[2];
        assert_ok(ombro_world_pane_point(worlds[i], 0, (double[]){0, 1.04, 0}, chart_m, &error));
        put_drop(worlds[i], chart_m[0], chart_m[1], 50, 0);
        while (measure(worlds[i], "particles.drips") == 0 && ombro_world_time_s(worlds[i]) < 1)
            run_steps(worlds[i], 1);
        Drops drops = read_drops(worlds[i]);
        assert_true(measure(worlds[i], "particles.drips") == 1);
        for (size_t drop = 0; drop < drops.count; drop++)
            if (drops.kind[drop] == 2)
                assert_between(drops.position[drop][1], 1.015, 1.021);
        free_drops(&drops);
        run_steps(worlds[i], 60);
    }
    Water drops = read_glass_drops(worlds[1]);
    assert_true(drops.count > 100);
    for (size_t i = 0; i < drops.count; i++) {
        const float *at_m = drops.position[i];
        assert_near(hypot(at_m[0], at_m[2] + 0.3), 0.3, 2e-4);
        assert_true(fabsf(at_m[0]) > 0.018f || fabsf(at_m[1] - 1) > 0.018f);
    }
    free_water(&drops);
    assert_sound(worlds[1], 0.121, 0.121);
    assert_int_equal(hash_of(worlds[0]), hash_of(worlds[1]));
    ombro_world_destroy(worlds[0]);
    ombro_world_destroy(worlds[1]);
}

/* Facing a wind of U, it catches U / v of what level ground does; 1 mm drops fall at 4.03 m/s. */
static void cover_glass_catches_what_the_wind_drives_at_it(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "{rain: {rate_mm_h: 100, distribution: fixed, diameter_mm: 1}, splash: {model: none},"
        " wind: {velocity_m_s: [-6, 0, 0]}, domain: {min_m: [0, 0.8, -0.2], max_m: [0.2, 1.2, "
        "0.2]},"
        " cameras: [{name: c, position_m: [0, 1, 0], look_at_m: [5, 1, 0]}],"
        " panes: [{name: p, camera: c, size_m: [0.3, 0.3]}]}");
    run_steps(world, 40);
    assert_near(measure(world, "glass.landed_m3") / (0.1 / 3600 * 0.4 * 0.09 * 6 / 4.03), 1, 0.06);
    ombro_world_destroy(world);
}

/* The mean over the time after the pane has filled. */
static double water_held(const char *glass, double *particle_steps)
{
    const int seconds = is_slow() ? 60 : 8, filling = is_slow() ? 20 : 4;
    ombro_world *world = make_world(DRIVEN(""), is_slow() ? 50.0 : 150.0, glass,
                                    is_slow() ? "size_m: [0.1, 0.3]" : "size_m: [0.04, 0.1]");
    double held_m3 = 0;
    run_steps(world, 100 * filling);
    for (int i = 0; i < 10 * (seconds - filling); i++) {
        run_steps(world, 10);
        held_m3 += measure(world, "glass.water_m3") / (10 * (seconds - filling));
    }
    assert_true(measure(world, "glass.dripped_m3") > held_m3);
    *particle_steps = measure(world, "glass.particle_steps");
    ombro_world_destroy(world);
    return held_m3;
}

static void sleeping_saves_work_and_changes_little(void **state)
{
    (void)state;
    double steps_asleep, steps_awake;
    const double asleep = water_held("", &steps_asleep),
                 awake = water_held("sleep: false", &steps_awake);
    print_message("%.0f uL with sleep, %.0f without, for %.0f%% of the work\n", 1e9 * asleep,
                  1e9 * awake, 100 * steps_asleep / steps_awake);
    assert_near(asleep / awake, 1, 0.15);
    assert_true(steps_asleep < 0.7 * steps_awake);
}

static void a_long_downpour_stays_bounded(void **state)
{
    (void)state;
    const int seconds = is_slow() ? 600 : 20;
    ombro_world *world = make_world(DRIVEN(""), 100.0, "",
                                    is_slow() ? "size_m: [0.1, 0.2]" : "size_m: [0.03, 0.06]");
    const double bytes = measure(world, "memory_bytes");
    double most_m3[2] = {0}, most_drops[2] = {0};
    for (int i = 0; i < 100; i++) {
        run_steps(world, seconds);
        assert_sound(world, 0.1, 0.2);
        most_m3[i / 50] = fmax(most_m3[i / 50], measure(world, "glass.water_m3"));
        most_drops[i / 50] = fmax(most_drops[i / 50], measure(world, "glass.drops"));
    }
    print_message("at most %.0f uL in %.0f drops, then %.0f uL in %.0f\n", 1e9 * most_m3[0],
                  most_drops[0], 1e9 * most_m3[1], most_drops[1]);
    assert_true(most_m3[1] < 1.4 * most_m3[0] && most_drops[1] < 1.4 * most_drops[0]);
    assert_true(measure(world, "memory_bytes") == bytes);
    assert_true(measure(world, "glass.particles_braked") + measure(world, "glass.wakes_refused") +
                    measure(world, "glass.landings_refused") ==
                0);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_back_end_gives_the_pinned_hash),
        cmocka_unit_test(a_crowd_of_drops_regroups_alike_on_any_threads),
        cmocka_unit_test(a_sheet_of_touching_droplets_becomes_particles_of_the_usual_size),
        cmocka_unit_test(the_budget_closes_in_every_step),
        cmocka_unit_test(what_does_not_splash_appears_on_the_side_that_was_hit),
        cmocka_unit_test(a_splash_leaves_the_rest_where_it_hit),
        cmocka_unit_test(a_weighted_particle_lands_as_real_drops_evenly),
        cmocka_unit_test(weighted_drops_stay_out_from_under_a_roof),
        cmocka_unit_test(glass_in_a_model_holds_rain_and_drips_into_its_hole),
        cmocka_unit_test(cover_glass_catches_what_the_wind_drives_at_it),
        cmocka_unit_test(sleeping_saves_work_and_changes_little),
        cmocka_unit_test(a_long_downpour_stays_bounded),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
