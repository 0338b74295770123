/* A spin-up against the same rain, drop by drop. */
#include "tests/sim/ground/cells.h"

#include <stdio.h>

/* A shed with a sloping roof beside a wall, on ground that falls to a kerb with a drain. */
static ombro_world *yard(const char *weather, double rate_mm_h, double spin_up_s, int particles)
{
    return make_world(
        "rain: {rate_mm_h: %g}\n%s\nsim: {spin_up_s: %g, max_particles: %d, dt_s: 0.02}\nair: "
        "{humidity: 0.5}\n"
        "ground: {cell_m: 0.05}\ndomain: {min_m: [-0.6, -0.1, -0.4], max_m: [0.6, 0.8, "
        "0.4]}\nobjects:\n"
        " - {shape: plane, size_m: [4, 4], rotation_deg: [0, 0, -1], material: asphalt}\n"
        " - {shape: box, size_m: [0.2, 0.2, 2], position_m: [0.6, 0, 0], material: soil}\n"
        " - {shape: box, size_m: [0.4, 0.02, 0.4], position_m: [-0.15, 0.6, 0], rotation_deg: [0, "
        "0, -15], material: metal}\n"
        " - {shape: box, size_m: [0.5, 0.5, 0.1], position_m: [-0.1, 0.2, 0.3], material: brick}\n"
        "drains: [{name: gully, center_m: [0.45, 0, -0.3], size_m: [0.1, 0.1], capacity_l_s: "
        "0.002}]",
        rate_mm_h, weather, spin_up_s, particles);
}

static void assert_agree(const char *name, double spun, double real)
{
    print_message("  %s %+.1f%%", name, 100 * (spun / real - 1));
    assert_near(spun / real, 1, 0.1);
}

static void compare(const char *weather, double rate_mm_h, double span_s, int particles)
{
    ombro_world *spun = yard(weather, rate_mm_h, span_s, particles),
                *real = yard(weather, rate_mm_h, 0, particles);
    run_steps(real, (int)round(span_s / 0.02));
    assert_true(measure(real, "particles.every_drop"));
    print_message("%g s of %g mm/h:", span_s, rate_mm_h);
    const char *names[] = {"water_m3.entered",    "water_m3.on_surfaces", "water_m3.absorbed",
                           "water_m3.evaporated", "water_m3.left",        "ground.wet_m2"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_agree(strchr(names[i], '.') + 1, measure(spun, names[i]), measure(real, names[i]));
    const struct {
        const char *name;
        double low[3], high[3], direction[3];
    } places[] = {{"roof", {-1, 0.52, -1}, {1, 1, 0.2}, {0, 0, 0}},
                  {"puddle", {0.35, -1, -1}, {0.5, 0.05, 1}, {0, 0, 0}},
                  {"sheltered", {-0.3, -1, -0.15}, {0, 0.05, 0.15}, {0, 0, 0}},
                  {"wall", {-1, 0.03, 0.24}, {1, 0.5, 0.26}, {0, 0, -1}}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const Survey a = survey(spun, places[i].low, places[i].high, places[i].direction),
                     b = survey(real, places[i].low, places[i].high, places[i].direction);
        assert_agree(places[i].name, a.depth + a.soaked, b.depth + b.soaked);
        assert_agree("(deposited)", a.deposited, b.deposited);
    }
    print_message("\n");
    assert_balanced(spun);
    assert_balanced(real);
    ombro_world_destroy(spun);
    ombro_world_destroy(real);
}

#define BREEZE "wind: {velocity_m_s: [0.5, 0, 1.5]}"

static void a_short_spin_up_agrees_with_every_drop(void **state)
{
    (void)state;
    compare(BREEZE, 60, 20, 200000);
}

static void ten_minutes_agree_with_every_drop(void **state)
{
    (void)state;
    if (!getenv("OMBRO_SLOW_TESTS"))
        skip();
    compare(BREEZE, 25, 600, 200000);
    compare("wind: {velocity_m_s: [2, 0, 5], profile: logarithmic, gust_m_s: 1.5}", 50, 300,
            400000);
    compare(BREEZE "\ndrag: {model: sphere}", 5, 600, 200000);
}

static void open_ground_gets_the_rate_in_any_wind(void **state)
{
    (void)state;
    const char *winds[] = {"[0, 0, 0]", "[-9, 0, 4]", "[6, 0, 0], profile: logarithmic",
                           "[3, 0, 0], gust_m_s: 2"};
    for (size_t i = 0; i < 4; i++) {
        ombro_world *world = make_world(STILL_AIR "wind: {velocity_m_s: %s}\nsim: {spin_up_s: 77, "
                                                  "max_particles: 1000}\nground: {cell_m: 0.25}\n"
                                                  "domain: {min_m: [-2, 0, -1], max_m: [2, 2, "
                                                  "1]}\nobjects: [{shape: plane, material: metal}]",
                                        winds[i]);
        for (int half = 0; half < 2; half++)
            assert_near(survey(world, POINT(2 * half - 2, 0, -1), POINT(2 * half, 0, 1), COLUMNS)
                                .deposited /
                            77 / MM_H,
                        25, 0.5);
        assert_true(ombro_world_time_s(world) == 0);
        assert_balanced(world);
        ombro_world_destroy(world);
    }
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_short_spin_up_agrees_with_every_drop),
                                       cmocka_unit_test(ten_minutes_agree_with_every_drop),
                                       cmocka_unit_test(open_ground_gets_the_rate_in_any_wind)};
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
