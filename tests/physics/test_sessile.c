/* Single drops on even glass, against the spherical cap, Furmidge's rule and Hu and Larson. */
#include "tests/support/glass.h"

#include <stdio.h>

#define LEVEL "unevenness: 0, normal: [0, 1, 0], size_m: [0.1, 0.1]"
#define UPRIGHT "unevenness: 0, size_m: [0.04, 1]"
#define SLOPED UPRIGHT ", normal: [0, 1, 1]"
#define AWAKE "sleep: false"
#define FINER AWAKE ", particle_volume_ul: 0.125"

static const double tension = 0.0728, weight_density = 998.2 * 9.80665;

/* The principal variances of the particles' water about its middle. */
typedef struct Shape {
    double long_m2, short_m2;
} Shape;

static Shape shape_of(ombro_world *world)
{
    Water water = read_glass_particles(world);
    double sum = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (size_t i = 0; i < water.count; i++) {
        const double u = water.chart[i][0], v = water.chart[i][1], volume = water.volume[i];
        sum += volume, x += volume * u, y += volume * v;
        xx += volume * u * u, yy += volume * v * v, xy += volume * u * v;
    }
    free_water(&water);
    x /= sum, y /= sum;
    xx = xx / sum - x * x, yy = yy / sum - y * y, xy = xy / sum - x * y;
    const double half_difference = hypot((xx - yy) / 2, xy);
    return (Shape){(xx + yy) / 2 + half_difference, (xx + yy) / 2 - half_difference};
}

/* The mean square distance of a cap's water from its axis, over its footprint's square radius. */
static double cap_gyration(double angle_deg)
{
    const double angle = angle_deg * M_PI / 180;
    double volume = 0, moment = 0;
    for (int i = 0; i < 1000; i++) {
        const double height = cos(angle) + (i + 0.5) / 1000 * (1 - cos(angle));
        volume += 1 - height * height;
        moment += (1 - height * height) * (1 - height * height) / 2;
    }
    return moment / volume / (sin(angle) * sin(angle));
}

/* Without hysteresis it has one size to find, from too narrow a start and from too wide. */
static void a_resting_drop_has_the_footprint_of_its_cap(void **state)
{
    (void)state;
    for (int run = 0; run < 12; run++) {
        const double angle = 30 + 20 * (run % 3), cap_m = cap_footprint_m(10, angle);
        char pane[128];
        snprintf(pane, sizeof pane, LEVEL ", advancing_deg: %g, receding_deg: %g", angle, angle);
        ombro_world *world = make_dry_pane(pane, run < 6 ? AWAKE : FINER);
        const int64_t id = put_drop(world, 0.05, 0.05, 10, cap_m * (run % 2 ? 1.4 : 0.75));
        run_steps(world, 50);
        const GlassDrop drop = find_drop(world, id);
        const Shape shape = shape_of(world);
        const double by_moment =
                         sqrt((shape.long_m2 + shape.short_m2) / cap_gyration(angle)) / cap_m,
                     by_area = sqrt(drop.area_m2 / M_PI) / cap_m;
        print_message("%g degrees, %d particles: radius %+.1f%% by moment, %+.1f%% by area\n",
                      angle, drop.particles, 100 * (by_moment - 1), 100 * (by_area - 1));
        assert_true(drop.particles >= 40 && drop.speed_m_s < 1e-3);
        assert_near(by_moment * by_moment, 1, 0.1);
        assert_near(by_area * by_area, 1, 0.1);
        ombro_world_destroy(world);
    }
}

static void two_touching_drops_become_one_round_drop(void **state)
{
    (void)state;
    for (int run = 0; run < 8; run++) {
        const double reach_m = 0.999 * cap_footprint_m(5, 50), turn = 0.4 * run;
        ombro_world *world = make_dry_pane(LEVEL, run % 2 ? FINER : AWAKE);
        put_drop(world, 0.05 - reach_m * cos(turn), 0.05 - reach_m * sin(turn), 5, 0);
        put_drop(world, 0.05 + reach_m * cos(turn), 0.05 + reach_m * sin(turn), 5, 0);
        run_steps(world, 1);
        const Shape before = shape_of(world);
        run_steps(world, 19);
        const Shape after = shape_of(world);
        print_message("aspect %.2f, then %.2f\n", sqrt(before.long_m2 / before.short_m2),
                      sqrt(after.long_m2 / after.short_m2));
        assert_between(sqrt(before.long_m2 / before.short_m2), 1.8, 3);
        assert_between(sqrt(after.long_m2 / after.short_m2), 1, 1.3);
        assert_true(measure(world, "glass.drops") == 1 && measure(world, "glass.awake_drops") == 1);
        assert_true(measure(world, "glass.water_m3") == 1e7 * 1e-15);
        assert_true(measure(world, "glass.events.merge") == 1);
        ombro_world_destroy(world);
    }
}

/* From 0.6 to 1 s after it is put down. */
static double steady_speed(ombro_world *world, double volume_ul)
{
    const int64_t id = put_drop(world, 0.02, 0.98, volume_ul, 0);
    run_steps(world, 60);
    const GlassDrop first = find_drop(world, id);
    run_steps(world, 40);
    const GlassDrop last = find_drop(world, id);
    assert_true(first.exists && last.exists);
    ombro_world_destroy(world);
    return hypot(last.x_m - first.x_m, last.y_m - first.y_m) / 0.4;
}

static double smallest_sliding_ul(const char *pane, const char *glass)
{
    double stays = 4, slides = 28;
    while (slides > 1.02 * stays) {
        const double middle = sqrt(stays * slides);
        *(steady_speed(make_dry_pane(pane, glass), middle) > 1e-3 ? &slides : &stays) = middle;
    }
    return sqrt(stays * slides);
}

static void drops_start_to_slide_by_furmidges_rule(void **state)
{
    (void)state;
    const double upright = smallest_sliding_ul(UPRIGHT, AWAKE),
                 sloped = smallest_sliding_ul(SLOPED, AWAKE),
                 finer_upright = smallest_sliding_ul(UPRIGHT, FINER),
                 finer_sloped = smallest_sliding_ul(SLOPED, FINER),
                 asleep = smallest_sliding_ul(UPRIGHT, "");
    print_message("upright %.1f uL, finer %.1f, with sleep %.1f; at 45 degrees %.1f, finer %.1f\n",
                  upright, finer_upright, asleep, sloped, finer_sloped);
    assert_near(upright / 8.9, 1, 0.25);
    assert_near(sloped / 15, 1, 0.25);
    assert_near(finer_upright / upright, 1, 0.2);
    assert_near(finer_sloped / sloped, 1, 0.2);
    assert_near(asleep / upright, 1, 0.1);
}

static void sleep_does_not_hold_a_drop_that_would_slide(void **state)
{
    (void)state;
    const char *pane = UPRIGHT ", advancing_deg: 110, receding_deg: 70";
    assert_true(steady_speed(make_dry_pane(pane, AWAKE), 15.5) > 5e-3);
    assert_true(steady_speed(make_dry_pane(pane, ""), 15.5) > 5e-3);
}

static void larger_drops_run_faster(void **state)
{
    (void)state;
    double slower = 0;
    for (int volume_ul = 12; volume_ul <= 32; volume_ul += 4) {
        const double speed = steady_speed(make_dry_pane(UPRIGHT, AWAKE), volume_ul);
        assert_between(speed, slower + 0.02, 0.8);
        slower = speed;
        if (volume_ul != 20)
            continue;
        const double finer = steady_speed(make_dry_pane(UPRIGHT, FINER), volume_ul);
        print_message("20 uL runs at %.3f m/s, finer %.3f\n", speed, finer);
        assert_between(speed, 0.08, 0.8);
        assert_near(finer / speed, 1, 0.2);
    }
}

static double retention_n(double volume_ul, double advancing_deg, double receding_deg)
{
    return 2 * cap_footprint_m(volume_ul, (advancing_deg + receding_deg) / 2) * tension *
           (cos(receding_deg * M_PI / 180) - cos(advancing_deg * M_PI / 180));
}

static void a_drop_too_small_for_particles_slides_as_a_cap(void **state)
{
    (void)state;
    const char *slippery = UPRIGHT ", advancing_deg: 52, receding_deg: 48";
    const double excess_n = 1.5e-9 * weight_density - retention_n(1.5, 52, 48);
    assert_true(0.7e-9 * weight_density < retention_n(0.7, 52, 48));
    assert_true(steady_speed(make_dry_pane(slippery, AWAKE), 0.7) == 0);
    assert_near(steady_speed(make_dry_pane(slippery, AWAKE), 1.5) /
                    (excess_n / (50 * 2 * cap_footprint_m(1.5, 50) * 1.002e-3)),
                1, 0.01);
}

static void wind_moves_a_drop_once_its_drag_passes_the_retention(void **state)
{
    (void)state;
    const double angle = 50 * M_PI / 180, sphere_m = cap_footprint_m(10, 50) / sin(angle);
    const double front_m2 = sphere_m * sphere_m * (angle - sin(2 * angle) / 2);
    const double critical_m_s = sqrt(retention_n(10, 60, 40) / (0.6 * 1.204 / 2 * front_m2));
    for (int run = 0; run < 4; run++) {
        ombro_world *world = make_dry_pane(LEVEL, run < 2 ? AWAKE : "");
        const int64_t id = put_drop(world, 0.02, 0.05, 10, 0);
        char wind[64];
        run_steps(world, 20);
        snprintf(wind, sizeof wind, "[%g, 0, 0]", critical_m_s * (run % 2 ? 1.2 : 0.85));
        assert_ok(ombro_world_set(world, "wind.velocity_m_s", wind, &error));
        run_steps(world, 60);
        const GlassDrop drop = find_drop(world, id);
        assert_between(drop.x_m - 0.02, run % 2 ? 0.01 : -1e-3, run % 2 ? 0.06 : 1e-3);
        assert_near(drop.y_m, 0.05, 3e-3);
        ombro_world_destroy(world);
    }
}

/* Far from its rim, weight and wetting alone set the depth: 2 sqrt(sigma / rho g) sin(angle / 2).
 */
static void a_puddle_is_as_deep_as_gravity_allows(void **state)
{
    (void)state;
    ombro_world *world =
        make_dry_pane(LEVEL ", advancing_deg: 30, receding_deg: 30", "particle_volume_ul: 0.5");
    put_drop(world, 0.05, 0.05, 500, 0);
    run_steps(world, 60);
    Water water = read_glass_particles(world);
    double depth_m = 0, count = 0;
    for (size_t i = 0; i < water.count; i++)
        if (hypot(water.chart[i][0] - 0.05, water.chart[i][1] - 0.05) < 4e-3)
            depth_m += water.depth[i], count++;
    const double deepest_m = 2 * sqrt(tension / weight_density) * sin(15 * M_PI / 180);
    print_message("%.2f mm deep, against %.2f\n", 1e3 * depth_m / count, 1e3 * deepest_m);
    assert_near(depth_m / count / deepest_m, 1, 0.2);
    free_water(&water);
    ombro_world_destroy(world);
}

/* At a fixed angle the square of the radius falls evenly. Saturated air at 20 degrees holds
 * 17.3 g/m3, and vapour diffuses at 2.42e-5 m2/s. */
static double volume_after_drying(double volume_ul, double humidity, double time_s)
{
    const double angle = 50 * M_PI / 180, radius_m = cap_footprint_m(volume_ul, 50);
    const double rate_ul_s = 1e9 * M_PI * radius_m * 2.42e-5 * (1 - humidity) * 0.0173 / 998.2 *
                             (0.27 * angle * angle + 1.3);
    return volume_ul * pow(fmax(0, 1 - 2 * rate_ul_s * time_s / (3 * volume_ul)), 1.5);
}

static void drops_evaporate_by_the_humidity(void **state)
{
    (void)state;
    const double volumes_ul[] = {3, 0.05, 1e-3, 2e-4};
    ombro_world *world = make_dry_pane(LEVEL, AWAKE);
    int64_t ids[4];
    for (int i = 0; i < 4; i++)
        ids[i] = put_drop(world, 0.02 * (i + 1), 0.05, volumes_ul[i], 0);
    run_steps(world, 50);
    assert_true(measure(world, "water_m3.evaporated") == 0);
    assert_ok(ombro_world_set(world, "air.humidity", "0.4", &error));
    run_steps(world, 400);
    for (int i = 0; i < 4; i++) {
        const double lost_ul = volumes_ul[i] - find_drop(world, ids[i]).volume_ul;
        assert_near(lost_ul / (volumes_ul[i] - volume_after_drying(volumes_ul[i], 0.4, 4)), 1,
                    0.02);
    }
    assert_true(find_drop(world, ids[0]).particles > 0 && !find_drop(world, ids[3]).exists);
    assert_true(measure(world, "glass.events.dry") == 1 &&
                measure(world, "water_m3.imbalance") == 0);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resting_drop_has_the_footprint_of_its_cap),
        cmocka_unit_test(two_touching_drops_become_one_round_drop),
        cmocka_unit_test(drops_start_to_slide_by_furmidges_rule),
        cmocka_unit_test(sleep_does_not_hold_a_drop_that_would_slide),
        cmocka_unit_test(larger_drops_run_faster),
        cmocka_unit_test(a_drop_too_small_for_particles_slides_as_a_cap),
        cmocka_unit_test(wind_moves_a_drop_once_its_drag_passes_the_retention),
        cmocka_unit_test(a_puddle_is_as_deep_as_gravity_allows),
        cmocka_unit_test(drops_evaporate_by_the_humidity),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
