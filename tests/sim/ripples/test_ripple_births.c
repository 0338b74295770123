/* Where, when and how strongly impacts start ripples. */
#include "tests/sim/ripples/ripple_rows.h"

#include <stdio.h>
#include <stdlib.h>

#define EVEN_RAIN "rain: {rate_mm_h: 15, distribution: fixed, diameter_mm: 2}\n"

/* Of that rain, from its volume alone. */
static const double drops_per_m2_s = 15e-3 / 3600 / (M_PI / 6 * 8e-9);

typedef struct Start {
    size_t count;
    double birth_s, life_s, amplitude_m, radius_m, y_m, crowns;
} Start;

/* One drop, 15 cm over a floor that takes no water, under a pond of that depth. */
static Start drop_into(double depth_m, double diameter_m, double speed_m_s)
{
    ombro_world *world = make_world(
        NO_RAIN "domain: {min_m: [-0.5, 0, -0.5], max_m: [0.5, 1, 0.5]}\nground: {cell_m: 0.05}\n"
                "objects: [{name: floor, shape: plane, material: plastic}]\n"
                "ponds: [{name: pond, center_m: [0, %g, 0]}]\n",
        depth_m);
    add_drops(world, 1, (double[]){0.01, 0.15, 0.02}, (double[]){0, -speed_m_s, 0}, diameter_m);
    for (int step = 0; step < 50 && measure(world, "impacts.all") == 0; step++)
        run_steps(world, 1);
    RippleRows rows = read_ripples(world);
    Start start = {.count = rows.count, .crowns = measure(world, "ripples.crowns_born")};
    if (rows.count > 0) {
        start = (Start){rows.count,     rows.birth_time[0],  rows.life[0], rows.amplitude[0],
                        rows.radius[0], rows.position[0][1], start.crowns};
        assert_near(rows.position[0][0], 0.01, 1e-6);
        assert_near(rows.position[0][2], 0.02, 1e-6);
        assert_near(rows.age[0], ombro_world_time_s(world) - rows.birth_time[0], 1e-6);
    }
    free_ripples(&rows);
    ombro_world_destroy(world);
    return start;
}

static void a_drop_starts_one_ripple_when_it_lands(void **state)
{
    (void)state;
    const double speed_m_s = 6.49, kinetic_j = 0.5 * 998.2 * sphere_volume(2e-3) * pow(6.49, 2);
    const Start start = drop_into(0.04, 2e-3, speed_m_s);
    assert_int_equal(start.count, 1);
    assert_int_equal(start.crowns, 1);
    assert_near(start.birth_s, 0.15 / speed_m_s, 1e-4);
    assert_near(start.y_m, 0.04, 1e-3);

    /* The energy of the start, summed ring by ring, is 8% of the drop's. */
    double energy_j = 0;
    for (int i = 0; i < 1000; i++) {
        const double u = (i + 0.5) * 0.005, fall = start.amplitude_m * exp(-u * u);
        const double height = fall * (1 - u * u),
                     slope = fall * 2 * u * (2 - u * u) / start.radius_m;
        energy_j += 0.5 * (998.2 * 9.80665 * height * height + 0.0728 * slope * slope) * 2 * M_PI *
                    u * 0.005 * pow(start.radius_m, 2);
    }
    assert_near(energy_j, 0.08 * kinetic_j, 0.003 * kinetic_j);
}

static void size_speed_and_depth_all_count(void **state)
{
    (void)state;
    const Start usual = drop_into(0.04, 2e-3, 6.5);
    const Start lesser[] = {drop_into(0.04, 1.2e-3, 6.5), drop_into(0.04, 2e-3, 3),
                            drop_into(0.0015, 2e-3, 6.5)};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(lesser[i].count, 1);
        assert_between(lesser[i].amplitude_m, 1e-5, 0.8 * usual.amplitude_m);
        assert_between(lesser[i].life_s, 0.04, 0.8 * usual.life_s);
    }
    assert_int_equal(drop_into(0.04, 0.3e-3, 1.2).count, 0);
    const Start on_film = drop_into(0.0002, 2e-3, 6.5), on_dry = drop_into(1e-9, 2e-3, 6.5);
    assert_true(on_film.count == 0 && on_film.crowns == 1);
    assert_true(on_dry.count == 0 && on_dry.crowns == 0);
}

typedef struct Birth {
    double time_s, x_m, z_m, weight;
} Birth;

enum { MOST_BIRTHS = 40000 };

static int by_time(const void *a, const void *b)
{
    const double gap = ((const Birth *)a)->time_s - ((const Birth *)b)->time_s;
    return (gap > 0) - (gap < 0);
}

/* Of ripples that live for more than the ten steps between readings, in order of time. */
static size_t watch_births(ombro_world *world, int readings, uint8_t source, Birth *births)
{
    size_t count = 0;
    for (int reading = 0; reading < readings; reading++) {
        const double since_s = ombro_world_time_s(world);
        run_steps(world, 10);
        RippleRows rows = read_ripples(world);
        for (size_t i = 0; i < rows.count; i++) {
            assert_true(count < MOST_BIRTHS);
            if (rows.birth_time[i] > since_s && rows.source[i] == source)
                births[count++] = (Birth){rows.birth_time[i], rows.position[i][0],
                                          rows.position[i][2], rows.weight[i]};
        }
        free_ripples(&rows);
    }
    qsort(births, count, sizeof *births, by_time);
    return count;
}

/* Counts in boxes of space and time must have their mean as their variance, within 3.5 standard
 * deviations of chi squared. */
static void check_dispersion(const Birth *births, size_t count, int sides, int spans, double time_s)
{
    const int boxes = sides * sides * spans;
    int *counts = calloc((size_t)boxes, sizeof *counts);
    for (size_t i = 0; i < count; i++)
        counts[((int)(births[i].time_s / time_s * 0.999999 * spans) * sides +
                (int)((births[i].x_m + 1) * 0.4999999 * sides)) *
                   sides +
               (int)((births[i].z_m + 1) * 0.4999999 * sides)]++;
    const double mean = (double)count / boxes;
    double chi_squared = 0;
    for (int i = 0; i < boxes; i++)
        chi_squared += pow(counts[i] - mean, 2) / mean;
    free(counts);
    printf("%d x %d x %d boxes: variance over mean %.3f\n", sides, sides, spans,
           chi_squared / (boxes - 1));
    assert_near(chi_squared, boxes - 1, 3.5 * sqrt((2 + 1 / mean) * (boxes - 1)));
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Kolmogorov and Smirnov's test against the uniform distribution, at the 0.1% level. */
static void check_uniform(double *shares, size_t count)
{
    double worst = 0;
    qsort(shares, count, sizeof *shares, by_value);
    for (size_t i = 0; i < count; i++)
        worst = fmax(worst, fabs(shares[i] - ((double)i + 0.5) / (double)count));
    printf("Kolmogorov-Smirnov: %.2f\n", worst * sqrt((double)count));
    assert_between(worst * sqrt((double)count), 0, 1.95);
}

static void births_in_open_water_are_poisson(void **state)
{
    (void)state;
    const double time_s = 4, expected = drops_per_m2_s * 4 * time_s;
    ombro_world *world = make_world(EVEN_RAIN "sim: {max_particles: 200000}\n" LAKE);
    Birth *births = malloc(MOST_BIRTHS * sizeof *births);
    double *shares = malloc(MOST_BIRTHS * sizeof *shares);
    const size_t count = watch_births(world, 40, 0, births);
    assert_true(measure(world, "particles.rain_weight") == 1);
    assert_true(measure(world, "ripples.thinned") == 0);
    printf("%zu births, of %.0f expected\n", count, expected);
    assert_near(count, expected, 3.5 * sqrt(expected));

    check_dispersion(births, count, 40, 1, time_s);
    check_dispersion(births, count, 1, 400, time_s); /* steps */
    check_dispersion(births, count, 1, 3000, time_s);
    check_dispersion(births, count, 8, 40, time_s);
    check_dispersion(births, count, 60, 40, time_s);
    for (size_t i = 1; i < count; i++)
        shares[i - 1] = 1 - exp(-(births[i].time_s - births[i - 1].time_s) * expected / time_s);
    check_uniform(shares, count - 1);
    for (size_t i = 0; i < count; i++)
        shares[i] = fmod(births[i].time_s / 0.01, 1);
    check_uniform(shares, count);
    free(shares);
    free(births);
    ombro_world_destroy(world);
}

/* The roof covers x < 0, and soaks up what it catches. */
static void check_roof(int max_particles, double least_weight)
{
    ombro_world *world = make_world(
        EVEN_RAIN "splash: {model: none}\nsim: {max_particles: %d}\n"
                  "domain: {min_m: [-2, 0, -2], max_m: [2, 6, 2]}\nground: {cell_m: 0.1}\n"
                  "objects:\n  - {name: lake, shape: plane, material: water}\n"
                  "  - {name: roof, shape: plane, size_m: [4, 8], position_m: [-2, 0.5, 0], "
                  "material: soil}\n",
        max_particles);
    assert_between(measure(world, "particles.rain_weight"), least_weight, 32);
    run_steps(world, 20);
    Birth *births = malloc(MOST_BIRTHS * sizeof *births);
    const size_t count = watch_births(world, 30, 0, births);
    double inner = 0;
    for (size_t i = 0; i < count; i++) {
        assert_between(births[i].x_m, 0, 2);
        assert_true(births[i].weight == 1);
        inner += fabs(births[i].x_m - 1) < 0.5 && fabs(births[i].z_m) < 1.5;
    }
    const double expected = drops_per_m2_s * 3 * 3;
    assert_near(inner, expected, 3.5 * sqrt(expected * measure(world, "particles.rain_weight")));
    free(births);
    ombro_world_destroy(world);
}

static void water_under_a_roof_starts_none(void **state)
{
    (void)state;
    check_roof(100000, 1);
}

static void heavy_particles_start_as_many_and_keep_out_of_shelter(void **state)
{
    (void)state;
    check_roof(1500, 8);
}

static void eaves_drip_a_line_of_ripples(void **state)
{
    (void)state;
    ombro_world *world =
        make_world("rain: {rate_mm_h: 100, distribution: fixed}\nsplash: {model: none}\n"
                   "sim: {max_particles: 50000, spin_up_s: 10}\n" LAKE
                   "  - {name: roof, shape: plane, size_m: [1, 4], position_m: [-0.5, 0.7, 0], "
                   "rotation_deg: [0, 0, -20], material: metal}\n");
    Birth *births = malloc(MOST_BIRTHS * sizeof *births);
    const size_t count = watch_births(world, 8, 2, births);
    assert_true(count >= 20);
    for (size_t i = 0; i < count; i++)
        assert_near(births[i].x_m, -0.5 + 0.5 * cos(M_PI / 9), 0.15);
    free(births);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drop_starts_one_ripple_when_it_lands),
        cmocka_unit_test(size_speed_and_depth_all_count),
        cmocka_unit_test(births_in_open_water_are_poisson),
        cmocka_unit_test(water_under_a_roof_starts_none),
        cmocka_unit_test(heavy_particles_start_as_many_and_keep_out_of_shelter),
        cmocka_unit_test(eaves_drip_a_line_of_ripples),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
