/* Panes in rain: the budget, the bits, sleep, short memory and refusals.
 *
 * With OMBRO_SLOW_TESTS set, the long runs have their full length. */
#include "sim/world/world.h"
#include "tests/support/glass.h"

#include <stdlib.h>

/* Rain that the wind drives onto the front of an upright pane; the domain is little larger. */
#define DRIVEN(more)                                                               \
    "{rain: {rate_mm_h: %g}, wind: {velocity_m_s: [0, 0, -6]}, glass: {%s}, " more \
    " domain: {min_m: [-0.16, 0.7, -0.02], max_m: [0.16, 1.2, 0.1]}, panes: [{name: p, %s}]}"

/* Everything at once: gusts, a bent and a level pane, both faces, small caps that slide, drips that
 * land on glass, weighted drops, evaporation, and too few particles. */
#define STORM                                                                                     \
    "{rain: {rate_mm_h: 400}, air: {humidity: 0.2}, sim: {seed: 5, max_particles: 1000},"         \
    " wind: {velocity_m_s: [3, 0, -7], gust_m_s: 5, gust_period_s: 0.5, profile: logarithmic,"    \
    "        height_m: 1, ground_m: 0},"                                                          \
    " glass: {max_particles: 900}, domain: {min_m: [-0.3, 0.6, -0.3], max_m: [0.3, 1.2, 0.3]},"   \
    " panes: [{name: p, size_m: [0.08, 0.06], normal: [0, 0.5, 1], bend_deg: [40, 10], mist: 1}," \
    "         {name: shelf, size_m: [0.05, 0.06], center_m: [0, 0.93, 0.02], normal: [0, 1, 0]}," \
    "         {name: lens, size_m: [0.04, 0.04], center_m: [0.1, 1, 0], normal: [0, -0.3, -1],"   \
    "          advancing_deg: 105, receding_deg: 103}]}"

/* Of STORM after 200 steps. See the one in test_repeat.c. */
static const uint64_t pinned_hash = 0x27c660eed0a961b7u;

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
        (ombro_world_options){sizeof(ombro_world_options), OMBRO_BACKEND_CPU, 0, 1}, STORM);
    ombro_world_options options = test_options();
    options.threads = 3;
    ombro_world *world = make_world_with(options, STORM);
    world->backend->block_size = 96;
    for (int i = 0; i < 20; i++) {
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
        assert_ok(ombro_world_add_glass_drops(world, "p", 0, COUNT, chart_m[0], volume_m3, NULL,
                                              NULL, &error));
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
        assert_ok(ombro_world_add_glass_drops(world, "p", 0, COUNT, chart_m[0][0], volume_m3, NULL,
                                              NULL, &error));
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

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += round(values[i] * 1e15);
    return sum * 1e-15;
}

/* The drops add up to the audit, the particles to their drops, and all lie on the pane. */
static void assert_sound(ombro_world *world, double width_m, double height_m)
{
    assert_true(measure(world, "water_m3.imbalance") == 0);
    Water drops = read_glass_drops(world), particles = read_glass_particles(world);
    assert_true(sum_of(drops.volume, drops.count) == measure(world, "glass.water_m3"));
    const size_t awake = (size_t)measure(world, "glass.awake_drops");
    assert_true(sum_of(drops.volume + (drops.count - awake), awake) ==
                sum_of(particles.volume, particles.count));
    for (size_t i = 0; i < drops.count; i++) {
        assert_between(drops.chart[i][0], 0, width_m);
        assert_between(drops.chart[i][1], 0, height_m);
    }
    for (size_t i = 0; i < particles.count; i++) {
        assert_between(particles.depth[i], 1e-6, 8e-3);
        assert_near(particles.velocity[i][1], 0, 3);
    }
    free_water(&drops);
    free_water(&particles);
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
static void the_longest_step_is_stable_at_every_resolution(void **state)
{
    (void)state;
    const double volumes_ul[] = {1, 0.25, 0.06};
    const char *finishes[] = {"clean", "window", "coated"};
    for (int run = 0; run < 9; run++) {
        const double particle_ul = volumes_ul[run % 3];
        ombro_world *world = make_world(
            "{rain: {rate_mm_h: 0}, sim: {max_particles: 1000, dt_s: %.9g}, glass: {sleep: false,"
            " particle_volume_ul: %g}, panes: [{name: p, normal: [0, 1, 0], finish: %s, "
            "unevenness: 0}]}",
            0.9999 * longest_stable_step_s(kernel_support_m(1e6f * (float)particle_ul)),
            particle_ul, finishes[run / 3]);
        const int64_t ids[] = {put_drop(world, 0.5, 0.5, run % 3 == 2 ? 20 : 150, 0),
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
#define ADD(pane, flags, count, chart, volumes, radius) \
    ombro_world_add_glass_drops(world, pane, flags, count, chart, volumes, radius, NULL, &error)
    assert_fails(ADD("q", 0, 1, inside, volume, NULL), OMBRO_BAD_INPUT, "named 'q'");
    assert_fails(ADD("p", 2, 1, inside, volume, NULL), OMBRO_BAD_INPUT, "OMBRO_GLASS_BACK");
    assert_fails(ADD("p", 0, 1, ((double[]){0.1, 0.11}), volume, NULL), OMBRO_BAD_INPUT,
                 "[0.2, 0.1]");
    assert_fails(ADD("p", 0, 1, ((double[]){NAN, 0}), volume, NULL), OMBRO_BAD_INPUT,
                 "on the glass");
    assert_fails(ADD("p", 0, 2, inside, volume, NULL), OMBRO_BAD_INPUT, "drop 1 holds 0 m3");
    assert_fails(ADD("p", 0, 1, inside, &(double){10}, NULL), OMBRO_BAD_INPUT, "to 5e-07 m3");
    assert_fails(ADD("p", 0, 1, inside, volume, &(double){1}), OMBRO_BAD_INPUT, "radius of 1 m");
    assert_fails(ADD("p", 0, 101, inside, volume, NULL), OMBRO_BAD_INPUT, "glass.max_drops");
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
    assert_fails(ADD("p", 0, 1, inside, volume, NULL), OMBRO_BAD_INPUT, "no pane");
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
        cmocka_unit_test(sleeping_saves_work_and_changes_little),
        cmocka_unit_test(a_long_downpour_stays_bounded),
        cmocka_unit_test(water_keeps_running_when_memory_is_short),
        cmocka_unit_test(the_longest_step_is_stable_at_every_resolution),
        cmocka_unit_test(bad_drops_and_columns_are_refused),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
