/* Where, when and how strongly impacts start ripples. Their rings are worked out in pictures. */
#include "apps/validate/probes/ripples.h"
#include "apps/validate/check.h"
#include "sim/base/order.h"

#include <stdlib.h>

#define EVEN_RAIN "rain: {rate_mm_h: 15, distribution: fixed, diameter_mm: 2}\n"

enum { FROM_RAIN = 0, FROM_DRIPS = 2 };

/* Of that rain, from its volume alone. */
static const double drops_per_m2_s = 15 * MM_H / (M_PI / 6 * 8e-9);

typedef struct Start {
    size_t count;
    double birth_s, life_s, amplitude_m, radius_m, y_m, crowns;
} Start;

/* One drop, 15 cm over a floor that takes no water, under a pond of that depth. */
static Start drop_into(Trial *trial, double depth_m, double diameter_m, double speed_m_s)
{
    ombro_world *world = trial_world(
        trial,
        NO_RAIN "domain: {min_m: [-0.5, 0, -0.5], max_m: [0.5, 1, 0.5]}\nground: {cell_m: 0.05}\n"
                "splash: {model: bai-gosman}\nobjects: [{shape: plane, material: plastic}]\n"
                "ponds: [{name: pond, center_m: [0, %g, 0]}]\n",
        depth_m);
    add_drops(world, 1, POINT(0.01, 0.15, 0.02), POINT(0, -speed_m_s, 0), diameter_m);
    while (ombro_world_time_s(world) < 0.5 && measure(world, "impacts.all") == 0)
        run_steps(world, 1);
    Start start = {.crowns = measure(world, "ripples.crowns_born")};
    RippleRows rows = read_ripples(world);
    if (rows.count > 0) {
        start = (Start){rows.count,     rows.birth_time[0],  rows.life[0], rows.amplitude[0],
                        rows.radius[0], rows.position[0][1], start.crowns};
        expect(trial, hypot(rows.position[0][0] - 0.01, rows.position[0][2] - 0.02) <= 1e-6,
               "a ripple starts where its drop lands");
        expect(trial, fabs(rows.age[0] - (ombro_world_time_s(world) - start.birth_s)) <= 1e-6,
               "its age counts from then");
    }
    free_ripples(&rows);
    return start;
}

/* Of the hollow -H (1 - u^2) exp(-u^2), summed ring by ring. */
static double energy_j(Start start)
{
    double sum = 0;
    for (int i = 0; i < 1000; i++) {
        const double u = (i + 0.5) * 0.005, fall = start.amplitude_m * exp(-u * u);
        const double height = fall * (1 - u * u),
                     slope = fall * 2 * u * (2 - u * u) / start.radius_m;
        sum += (WATER_KG_M3 * G * height * height + WATER_N_M * slope * slope) * M_PI * u * 0.005 *
               pow(start.radius_m, 2);
    }
    return sum;
}

static void start(Trial *trial)
{
    const double speed_m_s = measured_fall_m_s(2),
                 kinetic_j = WATER_KG_M3 * sphere_volume(2e-3) / 2 * speed_m_s * speed_m_s;
    const Start usual = drop_into(trial, 0.04, 2e-3, speed_m_s);
    expect(trial, usual.count == 1 && usual.crowns == 1, "a drop starts one ripple and one crown");
    compare(trial, (Quantity){"share of a 2 mm drop's energy", "", NULL, 0}, 0,
            energy_j(usual) / kinetic_j, 0.08, 0.003);
    compare(trial, (Quantity){"time of birth", "ms", NULL, 0}, 0, 1e3 * usual.birth_s,
            150 / speed_m_s, 0.1);
    compare(trial, (Quantity){"height of birth", "m", NULL, QUIET}, 0, usual.y_m, 0.04, 1e-3);

    const double lesser[][3] = {{0.04, 1.2e-3, 6.5}, {0.04, 2e-3, 3}, {0.0015, 2e-3, 6.5}};
    for (size_t i = 0; i < LENGTH(lesser); i++) {
        const Start less = drop_into(trial, lesser[i][0], lesser[i][1], lesser[i][2]);
        expect(trial,
               less.count == 1 && less.amplitude_m >= 1e-5 &&
                   less.amplitude_m <= 0.8 * usual.amplitude_m && less.life_s >= 0.04 &&
                   less.life_s <= 0.8 * usual.life_s,
               "less size, speed or depth gives a lower, shorter ripple");
    }
    expect(trial, drop_into(trial, 0.04, 0.3e-3, 1.2).count == 0, "drizzle starts none");
    const Start on_film = drop_into(trial, 0.0002, 2e-3, 6.5),
                on_dry = drop_into(trial, 1e-9, 2e-3, 6.5);
    expect(trial, on_film.count == 0 && on_film.crowns == 1, "a film gives only a crown");
    expect(trial, on_dry.count == 0 && on_dry.crowns == 0, "dry ground gives neither");
}

typedef struct Birth {
    double time_s, x_m, z_m, weight;
} Birth;

typedef struct Births {
    Birth *list; /* for free() */
    size_t count;
} Births;

/* Also for births, by their time. */
/* Of ripples that live for more than the 0.1 s between readings, in order of time. */
static Births watch_births(ombro_world *world, double time_s, uint8_t source)
{
    enum { MOST_BIRTHS = 100000 };
    Births births = {must_allocate(MOST_BIRTHS, sizeof(Birth)), 0};
    for (const double end_s = ombro_world_time_s(world) + time_s - 1e-6;
         ombro_world_time_s(world) < end_s;) {
        const double since_s = ombro_world_time_s(world);
        run_for(world, 0.1);
        RippleRows rows = read_ripples(world);
        for (size_t i = 0; i < rows.count && births.count < MOST_BIRTHS; i++)
            if (rows.birth_time[i] > since_s && rows.source[i] == source)
                births.list[births.count++] = (Birth){rows.birth_time[i], rows.position[i][0],
                                                      rows.position[i][2], rows.weight[i]};
        free_ripples(&rows);
    }
    qsort(births.list, births.count, sizeof(Birth), order_doubles);
    return births;
}

/* Counts in boxes of space and time have their mean as their variance. */
static void compare_dispersion(Trial *trial, Births births, int sides, int spans, double time_s)
{
    const int boxes = sides * sides * spans;
    int *counts = must_allocate((size_t)boxes, sizeof *counts);
    for (const Birth *birth = births.list; birth < births.list + births.count; birth++)
        counts[(box_along(birth->time_s / time_s, spans) * sides +
                box_along((birth->x_m + 1) / 2, sides)) *
                   sides +
               box_along((birth->z_m + 1) / 2, sides)]++;
    const double mean = (double)births.count / boxes, dispersion = dispersion_of(counts, boxes);
    free(counts);
    compare(trial, (Quantity){"variance of counts over their mean", "", "boxes", 0}, boxes,
            dispersion, 1, 4.9 * sqrt((2 + 1 / mean) / (boxes - 1)));
}

/* Kolmogorov and Smirnov's test against the uniform distribution, at the level of 1e-6. */
static void compare_uniform(Trial *trial, const char *name, double *shares, size_t count)
{
    double worst = 0;
    qsort(shares, count, sizeof *shares, order_doubles);
    for (size_t i = 0; i < count; i++)
        worst = fmax(worst, fabs(shares[i] - ((double)i + 0.5) / (double)count));
    compare_between(trial, (Quantity){name, "", NULL, 0}, 0, worst, 0, 0,
                    2.7 / sqrt((double)count));
}

static void births(Trial *trial)
{
    ombro_world *world =
        trial_world(trial, EVEN_RAIN "splash: {model: none}\nsim: {max_particles: 200000}\n" LAKE);
    const Births seen = watch_births(world, 8, FROM_RAIN);
    const double time_s = ombro_world_time_s(world), per_s = drops_per_m2_s * 4,
                 dt_s = time_s / (double)ombro_world_steps(world);
    compare(trial, (Quantity){"births in 8 s of 2 mm rain", "", NULL, RELATIVE}, 0,
            (double)seen.count, per_s * time_s, 4.9 / sqrt(per_s * time_s));
    const int lattices[][2] = {{57, 1}, {1, 800}, {1, 6000}, {8, 80}, {60, 80}};
    for (size_t i = 0; i < LENGTH(lattices); i++)
        compare_dispersion(trial, seen, lattices[i][0], lattices[i][1], time_s);
    double *shares = must_allocate(seen.count, sizeof *shares);
    for (size_t i = 0; i < seen.count; i++)
        shares[i] = 1 - exp(-(seen.list[i].time_s - (i ? seen.list[i - 1].time_s : 0)) * per_s);
    compare_uniform(trial, "waits: distance from exponential", shares, seen.count);
    for (size_t i = 0; i < seen.count; i++)
        shares[i] = fmod(seen.list[i].time_s / dt_s, 1);
    compare_uniform(trial, "times in a step: distance from uniform", shares, seen.count);
    free(shares);
    free(seen.list);
    expect(trial,
           measure(world, "particles.rain_weight") == 1 && measure(world, "ripples.thinned") == 0,
           "each drop and each ripple is a real one");
}

/* The roof covers x < 0, and soaks up what it catches. A short pool makes particles heavy. */
static void shelter(Trial *trial)
{
    for (int i = 0; i < 2; i++) {
        ombro_world *world = trial_world(
            trial,
            EVEN_RAIN "splash: {model: none}\nsim: {max_particles: %d}\nground: {cell_m: 0.1}\n"
                      "domain: {min_m: [-2, 0, -2], max_m: [2, 6, 2]}\n"
                      "objects:\n - {shape: plane, material: water}\n"
                      " - {shape: plane, size_m: [4, 8], position_m: [-2, 0.5, 0], material: soil}",
            i ? 1500 : 100000);
        const double weight = measure(world, "particles.rain_weight"),
                     first_s = run_for(world, 0.2);
        const Births seen = watch_births(world, 6, FROM_RAIN);
        double inner = 0, astray = 0;
        for (const Birth *birth = seen.list; birth < seen.list + seen.count; birth++) {
            inner += fabs(birth->x_m - 1) < 0.5 && fabs(birth->z_m) < 1.5;
            astray += !(birth->x_m >= 0 && birth->x_m <= 2 && birth->weight == 1);
        }
        free(seen.list);
        const double expected = drops_per_m2_s * 3 * (ombro_world_time_s(world) - first_s);
        expect(trial, weight >= (i ? 8 : 1) && weight <= 32,
               "the short pool makes particles heavy");
        compare(trial, (Quantity){"births under a roof, or weighted", "", NULL, 0}, 0, astray, 0,
                0);
        compare(trial,
                (Quantity){i ? "the same from heavy particles" : "births beside it", "", NULL,
                           RELATIVE},
                0, inner, expected, 4.9 * sqrt(weight / expected));
    }
}

static void drip_line(Trial *trial)
{
    ombro_world *world = trial_world(
        trial, "rain: {rate_mm_h: 100, distribution: fixed}\nsplash: {model: none}\n"
               "sim: {max_particles: 50000, spin_up_s: 10}\n" LAKE
               "  - {name: roof, shape: plane, size_m: [1, 4], position_m: [-0.5, 0.7, 0], "
               "rotation_deg: [0, 0, -20], material: metal}\n");
    const Births seen = watch_births(world, 0.8, FROM_DRIPS);
    double farthest_m = 0;
    for (size_t i = 0; i < seen.count; i++)
        farthest_m = fmax(farthest_m, fabs(seen.list[i].x_m - (-0.5 + 0.5 * cos(20 * DEGREE))));
    free(seen.list);
    expect(trial, seen.count >= 20, "drips start ripples");
    compare_between(trial, (Quantity){"farthest ripple from the eaves' line", "m", NULL, 0}, 0,
                    farthest_m, 0, 0, 0.15);
}

static const Check checks[] = {
    {"ripple-start", start, FORMULA, "A drop starts one ripple as it lands",
     "a suggested share of its energy", NULL, NULL},
    {"ripple-births", births, FORMULA, "Ripples start at random on open water",
     "the Poisson process", NULL, NULL},
    {"ripple-shelter", shelter, FORMULA, "Water under a roof stays calm",
     "one ripple for each drop", NULL, NULL},
    {"drip-line", drip_line, FORMULA, "Eaves drip a line of ripples", "the roof's edge", NULL,
     NULL},
    {0},
};

const Field ripples_field = {"ripples", "Ripples", checks};
