/* Single impacts, against the formulas of Bai and Gosman and of Mundo. */
#include "tests/support/worlds.h"

#include <stdio.h>

static const double density = 998.2, tension = 0.0728, viscosity = 1.002e-3;

static double speed_for(double weber, double diameter)
{
    return sqrt(weber * tension / (density * diameter));
}
static double laplace_of(double diameter)
{
    return density * tension * diameter / (viscosity * viscosity);
}

/* Drops start a hair above level ground and land in one step too short for gravity to matter. */
static ombro_world *hit_ground(const char *surface, const char *law, int pool, size_t count,
                               double diameter, double normal_speed, double tangent_speed)
{
    ombro_world *world = make_world("rain: {rate_mm_h: 0}\ndrag: {model: none}\nsplash: {model: "
                                    "%s}\nsim: {dt_s: 2e-5, max_particles: %d}\n"
                                    "domain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}\nobjects: "
                                    "[{shape: plane, size_m: [2, 2], %s}]",
                                    law, pool, surface);
    add_drops(world, count, (double[]){0.1, 1e-5 * normal_speed, 0.3},
              (double[]){tangent_speed, -normal_speed, 0}, diameter);
    run_steps(world, 1);
    assert_true(measure(world, "impacts.all") == (double)count);
    assert_true(measure(world, "water_m3.imbalance") == 0);
    return world;
}

static double share_of(const char *outcome, const char *surface, const char *law, double weber)
{
    char name[32];
    snprintf(name, sizeof name, "impacts.%s", outcome);
    ombro_world *world = hit_ground(surface, law, 100000, 500, 1e-3, speed_for(weber, 1e-3), 0);
    const double share = measure(world, name) / 500;
    ombro_world_destroy(world);
    return share;
}

static void a_wet_surface_has_four_regimes(void **state)
{
    (void)state;
    const double critical = 1320 * pow(laplace_of(1e-3), -0.183);
    assert_true(share_of("stick", "wet: true", "bai-gosman", 0.97) == 1);
    assert_true(share_of("rebound", "wet: true", "bai-gosman", 1.03) == 1);
    assert_true(share_of("rebound", "wet: true", "bai-gosman", 19.7) == 1);
    assert_true(share_of("spread", "wet: true", "bai-gosman", 20.3) == 1);
    assert_true(share_of("spread", "wet: true", "bai-gosman", 0.99 * critical) == 1);
    /* Just above the threshold there is half a droplet to a splash. */
    assert_near(share_of("splash", "wet: true", "bai-gosman", 1.1 * critical), 0.5, 0.09);
    assert_true(share_of("splash", "wet: true", "bai-gosman", 1.21 * critical) == 1);
    assert_true(share_of("stick", "wet: true", "none", 5 * critical) == 1);
}

static void a_dry_surface_splashes_by_its_roughness(void **state)
{
    (void)state;
    const char *surfaces[] = {"wet: false, material: glass", "wet: false, material: plastic",
                              "wet: false, material: asphalt"};
    const double thresholds[] = {5264, 4534, 1322};
    for (int i = 0; i < 3; i++) {
        const double critical = thresholds[i] * pow(laplace_of(1e-3), -0.183);
        assert_true(share_of("stick", surfaces[i], "bai-gosman", 10) == 1);
        assert_true(share_of("stick", surfaces[i], "bai-gosman", 0.99 * critical) == 1);
        assert_true(share_of("splash", surfaces[i], "bai-gosman", 1.21 * critical) == 1);
    }
}

static void mundo_splashes_above_57_7(void **state)
{
    (void)state;
    double weber = 1;
    while (sqrt(weber) * pow(density * speed_for(weber, 1e-3) * 1e-3 / viscosity, 0.25) < 57.7)
        weber *= 1.001;
    assert_true(share_of("stick", "wet: false", "mundo", 0.99 * weber) == 1);
    assert_true(share_of("splash", "wet: false", "mundo", 1.21 * weber) == 1);
}

static void a_rebound_keeps_its_water_and_loses_speed(void **state)
{
    (void)state;
    const double angle = atan2(0.8, 1.4),
                 restitution = 0.993 - 1.76 * angle + 1.56 * pow(angle, 2) - 0.49 * pow(angle, 3);
    ombro_world *world = hit_ground("wet: true", "bai-gosman", 1000, 1, 1e-3, 0.8, 1.4);
    Drops drops = read_drops(world);
    assert_int_equal(drops.count, 1);
    assert_near(drops.velocity[0][0], 1.4 * 5 / 7, 1e-4);
    assert_near(drops.velocity[0][1], 0.8 * restitution, 1e-3);
    assert_int_equal(drops.kind[0], 1);
    assert_true(measure(world, "water_m3.on_surfaces") == 0);
    free_drops(&drops);
    ombro_world_destroy(world);
}

/* Sums over the droplets of one impact, on average. */
typedef struct Spray {
    double drops, water, diameter, energy, large_water;
} Spray;

static Spray spray_of(ombro_world *world, double impacts)
{
    Drops drops = read_drops(world);
    Spray spray = {0};
    for (size_t i = 0; i < drops.count; i++) {
        const float *velocity = drops.velocity[i];
        const double weight = drops.weight[i] / impacts, volume = sphere_volume(drops.diameter[i]);
        const double sideways = hypot((double)velocity[0], (double)velocity[2]);

        spray.drops += weight;
        spray.water += weight * volume;
        spray.diameter += weight * drops.diameter[i];
        spray.energy +=
            weight * density * volume / 2 * (sideways * sideways + velocity[1] * velocity[1]);
        spray.large_water += drops.diameter[i] > 6e-4 ? weight * volume : 0;
    }
    free_drops(&drops);
    return spray;
}

/* 2 mm at 6.5 m/s. So short a step admits 4,096 births, so more at once means fewer parcels each.
 */
static Spray spray_at_once(size_t at_once, size_t impacts, double *particles)
{
    ombro_world *world = hit_ground("wet: true", "bai-gosman", 1000000, at_once, 2e-3, 6.5, 0);
    for (size_t done = at_once; done < impacts; done += at_once) {
        add_drops(world, at_once, (double[]){0.1, 6.5e-5, 0.3}, (double[]){0, -6.5, 0}, 2e-3);
        run_steps(world, 1);
    }
    const Spray spray = spray_of(world, (double)impacts);
    *particles = measure(world, "particles.splash") / (double)impacts;
    assert_true(measure(world, "particles.splashes_refused") == 0);
    ombro_world_destroy(world);
    return spray;
}

static void a_splash_has_the_laws_count_water_sizes_and_energy(void **state)
{
    (void)state;
    const double weber = density * 6.5 * 6.5 * 2e-3 / tension,
                 count = 5 * (weber / (1320 * pow(laplace_of(2e-3), -0.183)) - 1);
    const double share = (0.6 * 0.8 + 1 * 0.1) / 0.9, scale = 2e-3 * cbrt(share / (6 * count));
    const double surface_energy = M_PI * tension * 4e-6,
                 kinetic = density * sphere_volume(2e-3) / 2 * 6.5 * 6.5;
    const double left = 0.2 * kinetic + surface_energy - count * 2 * M_PI * tension * scale * scale;
    double particles;
    const Spray spray = spray_at_once(100, 4000, &particles);
    assert_near(count, 34, 0.5);
    assert_near(particles, spray.drops, 1e-6);
    /* Droplets under a picolitre, which is 12.4 um across, stay on the surface. */
    assert_near(spray.drops, count * exp(-12.4e-6 / scale), 0.3);
    assert_near(spray.water / sphere_volume(2e-3), share, 0.015);
    assert_near(spray.diameter / spray.drops, scale + 12.4e-6, 0.05 * scale);
    assert_between(spray.energy, 0.8 * left, left);
}

static void droplets_leave_in_a_cone_that_travels_with_the_drop(void **state)
{
    (void)state;
    ombro_world *world = hit_ground("wet: true", "bai-gosman", 400000, 100, 2e-3, 6.5, 2.8);
    Drops drops = read_drops(world);
    double lowest = 90, highest = 0, mean[2] = {0, 0};
    for (size_t i = 0; i < drops.count; i++) {
        const double along = drops.velocity[i][0] - 2.8 * 5 / 7, across = drops.velocity[i][2];
        const double angle = atan2(hypot(along, across), (double)drops.velocity[i][1]) * 180 / M_PI;
        lowest = fmin(lowest, angle);
        highest = fmax(highest, angle);
        mean[0] += along / hypot(along, across) / (double)drops.count;
        mean[1] += across / hypot(along, across) / (double)drops.count;
    }
    assert_near(lowest, 5, 0.1);
    assert_near(highest, 50, 0.1);
    assert_near(hypot(mean[0], mean[1]), 0, 3 / sqrt((double)drops.count));
    free_drops(&drops);
    ombro_world_destroy(world);
}

static void parcels_stand_for_the_same_spray(void **state)
{
    (void)state;
    double all, few;
    const Spray full = spray_at_once(100, 8000, &all);
    const size_t at_once[] = {400, 800, 4000};
    for (int i = 0; i < 3; i++) {
        const Spray thin = spray_at_once(at_once[i], 40000, &few);
        assert_between(few, 0.99, 4096.0 / (double)at_once[i]);
        assert_near(thin.water, full.water, 0.015 * full.water);
        assert_near(thin.large_water, full.large_water, 0.02 * full.large_water);
        assert_near(thin.energy, full.energy, 0.03 * full.energy);
        /* The smallest droplets hold almost no water, so one parcel a splash seldom picks them. */
        assert_near(thin.diameter, full.diameter, (i < 2 ? 0.01 : 0.1) * full.diameter);
        assert_true(i == 2 || fabs(thin.drops - full.drops) < 0.02 * full.drops);
    }
}

static void no_splash_takes_more_water_than_its_drop_brought(void **state)
{
    (void)state;
    uint64_t seed = 5;
    ombro_world *world = hit_ground("wet: true", "bai-gosman", 100000, 1, 2e-3, 6.5, 0);
    for (int i = 0; i < 300; i++) {
        const double before = measure(world, "water_m3.on_surfaces"),
                     speed = 2 + 28 * next_random(&seed);
        add_drops(world, 1, (double[]){0, 1e-5 * speed, 0}, (double[]){0, -speed, 0},
                  3e-4 + 9e-3 * next_random(&seed));
        run_steps(world, 1);
        assert_true(measure(world, "water_m3.on_surfaces") >= before);
    }
    assert_true(measure(world, "particles.splash_thinned") > 0);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wet_surface_has_four_regimes),
        cmocka_unit_test(a_dry_surface_splashes_by_its_roughness),
        cmocka_unit_test(mundo_splashes_above_57_7),
        cmocka_unit_test(a_rebound_keeps_its_water_and_loses_speed),
        cmocka_unit_test(a_splash_has_the_laws_count_water_sizes_and_energy),
        cmocka_unit_test(droplets_leave_in_a_cone_that_travels_with_the_drop),
        cmocka_unit_test(parcels_stand_for_the_same_spray),
        cmocka_unit_test(no_splash_takes_more_water_than_its_drop_brought),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
