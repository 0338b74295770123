/* The drops in the air, against the formulas of their distributions. */
#include "tests/support/worlds.h"

#include <stdlib.h>

#define BOX "domain: {min_m: [-8, 0, -8], max_m: [8, 1, 8]}\nsim: {max_particles: 2e6}\n"

/* The sum of weight x D^power over the drops in a range, in millimetres. */
static double moment(const Drops *drops, int power, double from_mm, double to_mm)
{
    double sum = 0;
    for (size_t i = 0; i < drops->count; i++) {
        const double mm = 1e3 * drops->diameter[i];
        sum += mm >= from_mm && mm < to_mm ? drops->weight[i] * pow(mm, power) : 0;
    }
    return sum;
}

/* The nominal 25 mm/h integrates to 28.2, by which the count is scaled down. After a second every
 * drop has come in through the top, where sizes follow the flux instead. */
static void marshall_palmer_holds_at_the_start_and_later(void **state)
{
    (void)state;
    const double slope = 4.1 * pow(25, -0.21), edges[] = {0.3, 0.5, 1, 1.5, 2, 3, 6};
    ombro_world *world = make_world(BOX "rain: {rate_mm_h: 25}");
    for (int round = 0; round < 2; round++) {
        Drops drops = read_drops(world);
        for (int i = 0; i < 6; i++) {
            const double expected = 256 * 8000 / slope *
                                    (exp(-slope * edges[i]) - exp(-slope * edges[i + 1])) * 25 /
                                    28.217;
            assert_near(moment(&drops, 0, edges[i], edges[i + 1]), expected,
                        0.015 * expected + 4 * sqrt(expected));
        }
        assert_true(moment(&drops, 0, 0, 0.2999) + moment(&drops, 0, 6.0001, 99) == 0);
        free_drops(&drops);
        run_steps(world, round ? 0 : 100);
    }
    ombro_world_destroy(world);
}

/* Over the water, a gamma distribution has the mean Dm and the variance Dm^2 / (4 + m). */
static void gamma_has_its_mean_and_width(void **state)
{
    (void)state;
    ombro_world *world = make_world(BOX "rain: {rate_mm_h: 30, distribution: gamma, gamma_shape: "
                                        "5, gamma_mean_diameter_mm: 1.4, min_diameter_mm: 0.1}");
    Drops drops = read_drops(world);
    const double mean = moment(&drops, 4, 0, 9) / moment(&drops, 3, 0, 9);
    assert_near(mean, 1.4, 0.01);
    assert_near(moment(&drops, 5, 0, 9) / moment(&drops, 3, 0, 9) - mean * mean, 1.4 * 1.4 / 9,
                0.01);
    free_drops(&drops);
    ombro_world_destroy(world);
}

static void best_shares_out_the_water(void **state)
{
    (void)state;
    ombro_world *world = make_world(BOX "rain: {rate_mm_h: 20, distribution: best}");
    Drops drops = read_drops(world);
    const double scale = 1.30 * pow(20, 0.232), above_smallest = exp(-pow(0.3 / scale, 2.25)),
                 above_largest = exp(-pow(6 / scale, 2.25));
    for (int mm = 1; mm <= 4; mm++)
        assert_near(moment(&drops, 3, 0, mm) / moment(&drops, 3, 0, 9),
                    (above_smallest - exp(-pow(mm / scale, 2.25))) /
                        (above_smallest - above_largest),
                    0.015);
    free_drops(&drops);
    ombro_world_destroy(world);
}

static int ascending(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* Counts in cells that do not line up with the tiles have a variance equal to their mean. */
static void drops_are_scattered_as_a_poisson_process(void **state)
{
    (void)state;
    enum { ALONG = 50, CELLS = ALONG * ALONG * 3 };
    ombro_world *world = make_world(BOX "rain: {rate_mm_h: 10, distribution: fixed, diameter_mm: "
                                        "1}\nwind: {velocity_m_s: [5, 0, -3]}");
    run_steps(world, 15);
    Drops drops = read_drops(world);
    static int counts[CELLS];
    for (size_t i = 0; i < drops.count; i++) {
        const float *place = drops.position[i];
        counts[((int)(place[1] * 2.99999) * ALONG + (int)((place[0] + 8) / 16.0001 * ALONG)) *
                   ALONG +
               (int)((place[2] + 8) / 16.0001 * ALONG)]++;
    }
    const double mean = (double)drops.count / CELLS;
    double variance = 0;
    for (int i = 0; i < CELLS; i++)
        variance += pow(counts[i] - mean, 2) / (CELLS - 1);
    assert_near(variance / mean, 1, 4 * sqrt(2.0 / CELLS));
    qsort(drops.id, drops.count, sizeof *drops.id, ascending);
    for (size_t i = 1; i < drops.count; i++)
        assert_true(drops.id[i] > drops.id[i - 1]);
    free_drops(&drops);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marshall_palmer_holds_at_the_start_and_later),
        cmocka_unit_test(gamma_has_its_mean_and_width),
        cmocka_unit_test(best_shares_out_the_water),
        cmocka_unit_test(drops_are_scattered_as_a_poisson_process),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
