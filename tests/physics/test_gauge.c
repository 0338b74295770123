/* Gauges read the rain rate, from the first second, wherever they stand. */
#include "tests/support/worlds.h"

typedef struct Theory {
    double drops_per_m2_s, drops_per_m3;
    double scatter; /* the relative variance of a sum of n drops' volumes is this over n */
} Theory;

/* Marshall-Palmer scaled to the rate, with the fall speeds of Atlas et al. (1973). */
static Theory theory_for(double rate_mm_h)
{
    double number = 0, flux = 0, water = 0, squares = 0;
    for (int i = 0; i < 5700; i++) {
        const double mm = 0.3005 + 0.001 * i, density = exp(-4.1 * pow(rate_mm_h, -0.21) * mm);
        const double crossing = density * (9.65 - 10.3 * exp(-0.6 * mm)),
                     volume = sphere_volume(1e-3 * mm);
        number += density;
        flux += crossing;
        water += crossing * volume;
        squares += crossing * volume * volume;
    }
    const double scale = rate_mm_h / 3.6e6 / water;
    return (Theory){flux * scale, number * scale, squares * flux / (water * water)};
}

/* Two gauges, each 1 m wide, lie side by side between the upwind and the downwind face. They are
 * as long as it takes to bring the sampling error of one second under a third of 2%. */
static void check_rate(double rate_mm_h, const char *wind, int weight)
{
    const Theory theory = theory_for(rate_mm_h);
    const double height_m = 0.4,
                 length_m = ceil(theory.scatter / pow(0.006, 2) / theory.drops_per_m2_s * weight);
    const double airborne = theory.drops_per_m3 * 2 * height_m * length_m / weight;
    ombro_world *world = make_world(
        "rain: {rate_mm_h: %g}\n%s\nsplash: {model: none}\nsim: {dt_s: 0.02, max_particles: %.0f}\n"
        "domain: {min_m: [-1, 0, %g], max_m: [1, %g, %g]}\n"
        "gauges: [{name: west, center_m: [-0.5, 0.02, 0], size_m: [1, %g]}, {name: east, center_m: "
        "[0.5, 0.02, 0], size_m: [1, %g]}]",
        rate_mm_h, wind, airborne * (weight > 1 ? 1.85 : 3), -length_m / 2, height_m, length_m / 2,
        length_m, length_m);
    const double used = measure(world, "particles.rain_weight");
    assert_true((used > 1) == (weight > 1));
    assert_between(sqrt(theory.scatter * used / (theory.drops_per_m2_s * length_m)), 0, 0.02 / 3);
    run_steps(world, 50);
    const double west = measure(world, "gauges.west.rate_mm_h"),
                 east = measure(world, "gauges.east.rate_mm_h");
    print_message("%g mm/h, weight %g, %s: %+.2f%% and %+.2f%%\n", rate_mm_h, used,
                  wind[0] ? wind : "calm", 100 * (west / rate_mm_h - 1),
                  100 * (east / rate_mm_h - 1));
    assert_near(west, rate_mm_h, 0.02 * rate_mm_h);
    assert_near(east, rate_mm_h, 0.02 * rate_mm_h);
    assert_true(measure(world, "water_m3.imbalance") == 0);
    ombro_world_destroy(world);
}

static void check_rates(const char *wind)
{
    const double rates_mm_h[] = {1, 25, 200};
    for (int i = 0; i < 3; i++) {
        check_rate(rates_mm_h[i], wind, 1);
        check_rate(rates_mm_h[i], wind, 6);
    }
}

static void gauges_read_the_rate_in_calm_air(void **state)
{
    (void)state;
    check_rates("");
}

static void gauges_read_the_rate_at_both_edges_in_wind(void **state)
{
    (void)state;
    check_rates("wind: {velocity_m_s: [15, 0, 0]}");
}

/* Large drops lag this wind by metres a second, and fall more slowly for it. The first second's
 * rain was all in the air at time zero. */
static void gauges_read_the_rate_in_sheared_and_gusty_wind(void **state)
{
    (void)state;
    const char *winds[] = {"{velocity_m_s: [-12, 0, 9], profile: logarithmic, roughness_m: 0.3}",
                           "{velocity_m_s: [-8, 0, 6], gust_m_s: 1, gust_period_s: 20}"};
    for (int i = 0; i < 2; i++) {
        ombro_world *world =
            make_world("rain: {rate_mm_h: 200, distribution: fixed, diameter_mm: 2}\nwind: "
                       "%s\nsplash: {model: none}\n"
                       "sim: {dt_s: 0.02, max_particles: 2e6}\ndomain: {min_m: [-4, 0, -4], max_m: "
                       "[4, 7, 4]}\n"
                       "gauges: [{name: west, center_m: [-3.5, 0.5, 0], size_m: [1, 8]}, {name: "
                       "east, center_m: [3.5, 0.5, 0], size_m: [1, 8]}]",
                       winds[i]);
        run_steps(world, 50);
        assert_near(measure(world, "gauges.west.rate_mm_h"), 200, 4);
        assert_near(measure(world, "gauges.east.rate_mm_h"), 200, 4);
        ombro_world_destroy(world);
    }
}

/* Drops that slip through gusts fall more slowly, so more of them must be in the air. */
static void strong_gusts_keep_the_mean_rate(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "rain: {rate_mm_h: 25, distribution: fixed, diameter_mm: 2.5}\nsplash: {model: none}\n"
        "wind: {velocity_m_s: [15, 0, 0], gust_m_s: 5, gust_period_s: 1}\nsim: {dt_s: 0.02, "
        "max_particles: 1e5}\n"
        "domain: {min_m: [-2, 0, -2], max_m: [2, 1, 2]}\ngauges: [{name: g, size_m: [4, 4]}]");
    run_steps(world, 1500);
    assert_near(measure(world, "gauges.g.rate_mm_h"), 25, 0.25);
    ombro_world_destroy(world);
}

static double behind_a_wall(const char *domain, int steps)
{
    ombro_world *world = make_world(
        "rain: {rate_mm_h: 100, max_diameter_mm: 1.5}\nwind: {velocity_m_s: [6, 0, 0], profile: "
        "logarithmic}\nsplash: {model: none}\n"
        "sim: {dt_s: 0.02, max_particles: 3e5}\ndomain: %s\n"
        "objects: [{shape: plane}, {shape: box, size_m: [0.1, 3, 9], position_m: [0, 1.5, 0]}]\n"
        "gauges: [{name: g, center_m: [3, 0.3, 0], size_m: [1.8, 1]}]",
        domain);
    run_steps(world, steps);
    const double before_mm = measure(world, "gauges.g.depth_mm");
    run_steps(world, 50);
    const double rate_mm_h = (measure(world, "gauges.g.depth_mm") - before_mm) * 3600;
    ombro_world_destroy(world);
    return rate_mm_h;
}

/* Drops that really flew past the wall are the reference for those that are only taken to have. */
static void the_look_back_follows_curved_paths(void **state)
{
    (void)state;
    const char *whole = "{min_m: [-1, 0, -0.5], max_m: [4, 4, 0.5]}";
    const double flown_mm_h = behind_a_wall(whole, 150);
    assert_between(flown_mm_h, 10, 90);
    assert_near(behind_a_wall(whole, 0), flown_mm_h, 3);
    assert_near(behind_a_wall("{min_m: [2, 0.2, -0.5], max_m: [4, 0.6, 0.5]}", 0), flown_mm_h, 3);
}

/* What lies far away coarsens the grid, and must change nothing here. */
static void a_distant_hill_changes_neither_splash_nor_gauges(void **state)
{
    (void)state;
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        ombro_world *world = make_world(
            "sim: {max_particles: 5e4}\ndomain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}\n"
            "objects: [{shape: plane}, {shape: plane, size_m: [1, 1], position_m: [0, 0.5, 0]}%s]\n"
            "gauges: [{name: under, center_m: [0, 0.499, 0], size_m: [0.9, 0.9]}]",
            i ? ", {shape: box, size_m: [600, 600, 600], position_m: [4000, 300, 0]}" : "");
        run_steps(world, 100);
        assert_true(measure(world, "gauges.under.drops") == 0);
        hashes[i] = hash_of(world);
        ombro_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/* A wall that faces the wind takes U/vt of the level flux, and a gauge's back counts nothing. */
static void an_upright_gauge_reads_driving_rain(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "rain: {rate_mm_h: 50, distribution: fixed, diameter_mm: 1}\nwind: {velocity_m_s: [0, 0, "
        "6]}\n"
        "sim: {max_particles: 5e5}\ndomain: {min_m: [-2, 0, -1], max_m: [2, 2, 1]}\n"
        "gauges: [{name: front, center_m: [0, 1, 0], size_m: [4, 1], normal: [0, 0, -1]},"
        " {name: back, center_m: [0, 1, 0], size_m: [4, 1], normal: [0, 0, 1]}]");
    run_steps(world, 100);
    assert_near(measure(world, "gauges.front.rate_mm_h"), 50 * 6 / 4.03, 0.015 * 75);
    assert_true(measure(world, "gauges.back.depth_mm") == 0);
    ombro_world_destroy(world);
}

/* Rain in the air at time zero, and rain that enters from the side, must also have come past the
 * roof, which lies outside the domain. Its shadow moves downwind by U/vt of its height. */
static void a_roof_shelters_what_lies_downwind_of_it(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "rain: {rate_mm_h: 50, distribution: fixed, diameter_mm: 1}\nwind: {velocity_m_s: [4.03, "
        "0, 0]}\nsplash: {model: none}\n"
        "sim: {max_particles: 5e5}\ndomain: {min_m: [2, 0, -1], max_m: [7, 2, 1]}\n"
        "objects: [{shape: plane}, {shape: plane, size_m: [2, 4], position_m: [0, 4, 0]}]\n"
        "gauges: [{name: dry, center_m: [4, 0, 0], size_m: [1.9, 2]}, {name: near, center_m: [2.5, "
        "0, 0], size_m: [0.9, 2]},"
        " {name: far, center_m: [6, 0, 0], size_m: [1.9, 2]}]");
    run_steps(world, 100);
    assert_true(measure(world, "gauges.dry.drops") == 0);
    assert_near(measure(world, "gauges.near.rate_mm_h"), 50, 1);
    assert_near(measure(world, "gauges.far.rate_mm_h"), 50, 1);
    ombro_world_destroy(world);
}

static void every_law_of_drag_delivers_the_rate(void **state)
{
    (void)state;
    const char *laws[] = {"stokes", "sphere", "none"};
    for (int i = 0; i < 6; i++) {
        ombro_world *world =
            make_world("rain: {rate_mm_h: 20, distribution: fixed, diameter_mm: 0.6}\ndrag: "
                       "{model: %s}\nwind: {velocity_m_s: [2, 0, 0]}\n"
                       "sim: {dt_s: %g, max_particles: 5e5}\ndomain: {min_m: [-1, 0, -1], max_m: "
                       "[1, 3, 1]}\ngauges: [{name: g, size_m: [2, 2]}]",
                       laws[i / 2], i % 2 ? 0.1 : 0.01);
        run_steps(world, i % 2 ? 15 : 60);
        assert_near(measure(world, "gauges.g.rate_mm_h"), 20, 0.4);
        ombro_world_destroy(world);
    }
}

static void splash_is_counted_apart_from_rain(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "rain: {rate_mm_h: 100, distribution: fixed, diameter_mm: 1.5}\nsim: {max_particles: 2e5}\n"
        "domain: {min_m: [-2, 0, -2], max_m: [2, 1, 2]}\nobjects: [{shape: plane}]\ngauges: "
        "[{name: g, center_m: [0, 0, 0], size_m: [3, 3]}]");
    run_steps(world, 100);
    assert_near(measure(world, "gauges.g.rate_mm_h"), 100, 2);
    /* 65% of each drop is thrown, and most of that is down again within the second. */
    assert_between(measure(world, "gauges.g.splash_mm_h"), 30, 65 * 1.5);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gauges_read_the_rate_in_calm_air),
        cmocka_unit_test(gauges_read_the_rate_at_both_edges_in_wind),
        cmocka_unit_test(gauges_read_the_rate_in_sheared_and_gusty_wind),
        cmocka_unit_test(strong_gusts_keep_the_mean_rate),
        cmocka_unit_test(the_look_back_follows_curved_paths),
        cmocka_unit_test(a_distant_hill_changes_neither_splash_nor_gauges),
        cmocka_unit_test(an_upright_gauge_reads_driving_rain),
        cmocka_unit_test(a_roof_shelters_what_lies_downwind_of_it),
        cmocka_unit_test(every_law_of_drag_delivers_the_rate),
        cmocka_unit_test(splash_is_counted_apart_from_rain),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
