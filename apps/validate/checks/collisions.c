/* Small drops are scattered in steady rain of one larger size, which overtakes them. */
#include "apps/validate/check.h"

#include <stdlib.h>

static const double rate_mm_h = 2000, step_s = 0.025, cloud_m = 0.5;

typedef struct Sizes {
    double large_mm, small_mm, small_m_s;
    double efficiency; /* Straub's formula at the measured fall speeds */
    double side_m;     /* wide enough for the count of large drops to vary by under 1% */
    int drops;
} Sizes;

typedef struct Tally {
    double collisions, expected, coalesced;
} Tally;

/* Clear of the domain's faces, so that each has rain all round it. */
static void scatter(ombro_world *world, Sizes sizes, double floor_m)
{
    const size_t count = (size_t)sizes.drops;
    double *places = must_allocate(7 * count, sizeof *places), *speeds = places + 3 * count;
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        places[3 * i] = 0.01 + (sizes.side_m - 0.02) * next_random(&random);
        places[3 * i + 1] = floor_m + cloud_m * next_random(&random);
        places[3 * i + 2] = 0.01 + (sizes.side_m - 0.02) * next_random(&random);
        speeds[3 * i + 1] = -sizes.small_m_s;
        places[6 * count + i] = 1e-3 * sizes.small_mm;
    }
    MUST(ombro_world_add_drops(world, count, places, speeds, places + 6 * count, NULL, &error));
    free(places);
}

/* Small drops that have been swallowed are no longer there to be hit. */
static Tally overtake(Trial *trial, Sizes sizes, int steps)
{
    const double fall_m = 1.05 * sizes.small_m_s * steps * step_s;
    ombro_world *world = trial_world(
        trial,
        "rain: {rate_mm_h: %g, distribution: fixed, diameter_mm: %g}\ncollisions: {enabled: true}\n"
        "sim: {max_particles: 1e5, dt_s: %g}\ndomain: {min_m: [0, 0, 0], max_m: [%g, %g, %g]}",
        rate_mm_h, sizes.large_mm, step_s, sizes.side_m, fall_m + cloud_m + 0.02, sizes.side_m);
    scatter(world, sizes, fall_m + 0.01);
    const double large_m_s = measured_fall_m_s(sizes.large_mm),
                 large_per_m3 = rate_mm_h * MM_H / sphere_volume(1e-3 * sizes.large_mm) / large_m_s,
                 reach_m = 1e-3 * (sizes.large_mm + sizes.small_mm) / 2,
                 chance = large_per_m3 * M_PI * reach_m * reach_m * (large_m_s - sizes.small_m_s) *
                          step_s;
    Tally tally = {0};
    for (int step = 0; step < steps; step++) {
        const double before = tally.coalesced;
        run_steps(world, 1);
        tally.coalesced = measure(world, "collisions.coalesce");
        tally.expected += chance * (sizes.drops - (before + tally.coalesced) / 2);
    }
    tally.collisions = measure(world, "collisions.all");
    return tally;
}

static const Sizes pairs[] = {{1.8, 0.395, 1.60, 0.60, 0.6, 40000}, {3, 1, 4.03, 0.11, 1.2, 60000}};

/* Each pair has over 10,000 collisions. */
static void rate(Trial *trial)
{
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        const Tally tally = overtake(trial, pairs[i], 32);
        compare(trial, (Quantity){"collisions", "", "mm", RELATIVE}, pairs[i].large_mm,
                tally.collisions, tally.expected, 0.05);
    }
}

static void coalescence(Trial *trial)
{
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        const Tally tally = overtake(trial, pairs[i], 16);
        const double share = pairs[i].efficiency;
        compare(trial, (Quantity){"share that coalesce", "", "mm", 0}, pairs[i].large_mm,
                tally.coalesced / tally.collisions, share,
                0.005 + 4.5 * sqrt(share * (1 - share) / tally.collisions));
    }
}

static const Check checks[] = {
    {"collision-rate", rate, FORMULA, "How often drops of two sizes collide in the air",
     "the geometric rate, at Gunn and Kinzer's speeds", "", NULL},
    {"coalescence", coalescence, FORMULA, "How many of them stay together", "Straub et al. 2010",
     "", NULL},
    {0},
};

const Field collisions_field = {"collisions", "Collisions in the air", checks};
