/* Drops of 2 mm, resolved in 3D: 40 particles across on a GPU, and 12 on the CPU. They are
 * weightless, but for the one that lands. Where only the end counts, viscosity hastens it. */
#include "apps/validate/probes/resolved.h"
#include "apps/validate/check.h"

#include <stdio.h>

#define RADIUS_M 1e-3
#define STEP_S 2e-4
#define BOX                                                                                        \
    "rain: {rate_mm_h: 0}, ground: {water: false}, domain: {min_m: [-0.02, -0.02, -0.02], max_m: " \
    "[0.02, 0.02, 0.02]}"

static bool is_on_gpu(Trial *trial)
{
    return measure(trial_world(trial, "{" BOX ", sim: {max_particles: 1000}}"), "threads") == 0;
}

/* `keys` are under `resolved`. The spacing is left to the user, if they have one. */
static ombro_world *drops(Trial *trial, double cpu_across, bool has_floor, const char *keys,
                          const char *items)
{
    const double across = is_on_gpu(trial) ? 40 : cpu_across;
    ombro_scene *scene = trial_scene(
        trial,
        "{" BOX ", sim: {max_particles: 1000, dt_s: %g}, resolved: {%s},"
        " objects: [%s], resolved_drops: [%s]}",
        STEP_S, keys, has_floor ? "{name: floor, shape: plane, size_m: [1, 1]}" : "", items);
    double given_um;
    if (ombro_scene_get_numbers(scene, "resolved.spacing_um", &given_um, 1, NULL) != OMBRO_OK)
        set_scene_number(scene, "resolved.spacing_um", 2e6 * RADIUS_M / across);
    return trial_start(trial, NULL);
}

static double stretch_of(Shape shape)
{
    return sqrt(2 * shape.variance_m2[1] / (shape.variance_m2[0] + shape.variance_m2[2]));
}

typedef struct Swing {
    double frequency_hz, decay_per_s, spacing_m;
} Swing;

/* From the first and the last time that it is round in 26 ms, and how fast it changes then. */
static Swing swing_of(Trial *trial, double viscosity_scale, bool is_drawn, double rayleigh_hz)
{
    char keys[64];
    snprintf(keys, sizeof keys, "gravity_scale: 0, viscosity_scale: %g", viscosity_scale);
    ombro_world *world =
        drops(trial, 12, false, keys, "{name: a, position_m: [0, 0, 0], stretch: 1.15}");
    const double start = log(stretch_of(resolved_shape(world)));
    double before = start, times_s[2] = {0}, slopes[2] = {0};
    int crossings = 0;
    for (int step = 1; step <= 130; step++) {
        run_steps(world, 1);
        const double now = log(stretch_of(resolved_shape(world))), time_s = step * STEP_S;
        if (now < 0 && before >= 0) {
            times_s[crossings > 0] = time_s - STEP_S * now / (now - before);
            slopes[crossings++ > 0] = before - now;
        }
        before = now;
        if (is_drawn && step % 2 == 0)
            draw_point(trial, (Quantity){"height over width", "", "ms", DRAWN | QUIET},
                       1e3 * time_s, exp(now),
                       exp(start * cos(2 * M_PI * rayleigh_hz * time_s) *
                           exp(-5 * VISCOSITY_M2_S / (RADIUS_M * RADIUS_M) * time_s)));
    }
    const double span_s = times_s[1] - times_s[0];
    return (Swing){(crossings - 1) / span_s, log(slopes[0] / slopes[1]) / span_s,
                   measure(world, "resolved.spacing_m")};
}

static void oscillation(Trial *trial)
{
    const double rayleigh_hz = sqrt(8 * WATER_N_M / (WATER_KG_M3 * pow(RADIUS_M, 3))) / (2 * M_PI),
                 lamb_per_s = 5 * VISCOSITY_M2_S / (RADIUS_M * RADIUS_M);
    draw_figure(trial, "Time, ms", "Height over width", 0);
    const Swing water = swing_of(trial, 1, true, rayleigh_hz),
                syrup = swing_of(trial, 11, false, 0);
    compare(trial, (Quantity){"frequency", "Hz", NULL, RELATIVE}, 0, water.frequency_hz,
            rayleigh_hz, 0.05);
    compare(trial, (Quantity){"decay at 11 mPa s", "1/s", NULL, RELATIVE}, 0, syrup.decay_per_s,
            11 * lamb_per_s, 0.2);
    /* This cancels the solver's own damping, but has an error of two spacings over the radius. */
    if (water.spacing_m < RADIUS_M / 15)
        compare(trial, (Quantity){"decay that 10 mPa s more adds", "1/s", NULL, RELATIVE}, 0,
                syrup.decay_per_s - water.decay_per_s, 10 * lamb_per_s, 0.2);
    compare_between(trial, (Quantity){"decay in water, with the solver's own", "1/s", NULL, 0}, 0,
                    water.decay_per_s, lamb_per_s, -lamb_per_s, 4 * lamb_per_s);
}

/* Each starts as a cap of another angle: 90 degrees, or for that 125. */
static void contact_angle(Trial *trial)
{
    for (int angle_deg = 60; angle_deg <= 120; angle_deg += 30) {
        char keys[96];
        snprintf(keys, sizeof keys, "gravity_scale: 0, viscosity_scale: 70, contact_angle_deg: %d",
                 angle_deg);
        ombro_world *world = drops(trial, 12, true, keys,
                                   angle_deg == 90 ? "{name: a, position_m: [0, 0.0006, 0]}"
                                                   : "{name: a, position_m: [0, 0, 0]}");
        expect(trial, fabs(cap_angle_deg(resolved_shape(world)) - angle_deg) > 25,
               "it starts far from its angle");
        run_for(world, 0.04);
        char name[32];
        snprintf(name, sizeof name, "at rest, for %d°", angle_deg);
        compare(trial, (Quantity){name, "°", NULL, 0}, 0, cap_angle_deg(resolved_shape(world)),
                angle_deg, 8);
        expect(trial,
               measure(world, "resolved.kinetic_energy_j") <
                   1e-3 * WATER_N_M * 4 * M_PI * RADIUS_M * RADIUS_M,
               "it has come to rest");
    }
}

static void coalescence(Trial *trial)
{
    ombro_world *world =
        drops(trial, 12, false, "gravity_scale: 0, viscosity_scale: 100",
              "{name: a, position_m: [-0.001, 0, 0]}, {name: b, position_m: [0.001, 0, 0]}");
    run_for(world, 0.024);
    const Shape shape = resolved_shape(world);
    const double radius_m = cbrt(2) * RADIUS_M;
    for (int axis = 0; axis < 3; axis++)
        compare(trial, (Quantity){"radius along each axis", "mm", NULL, RELATIVE}, axis,
                1e3 * sqrt(5 * shape.variance_m2[axis]), 1e3 * radius_m, 0.02);
    compare(trial, (Quantity){"farthest particle", "mm", NULL, RELATIVE}, 0, 1e3 * shape.farthest_m,
            1e3 * radius_m, 0.06);
    /* Its error falls with the spacing. */
    compare(trial, (Quantity){"pressure inside", "Pa", NULL, RELATIVE}, 0, shape.core_pa,
            2 * WATER_N_M / radius_m, 3.5 * measure(world, "resolved.spacing_m") / radius_m);
}

static void spreading(Trial *trial)
{
    const double speeds_m_s[] = {1, 1.5};
    for (size_t i = 0; i < (is_on_gpu(trial) ? LENGTH(speeds_m_s) : 1); i++) {
        char item[64];
        snprintf(item, sizeof item, "{name: a, velocity_m_s: [0, %g, 0]}", -speeds_m_s[i]);
        ombro_world *world = drops(trial, 16, true, "contact_angle_deg: 100", item);
        double widest_m = 0;
        for (int step = 0; step < 25; step++) {
            run_steps(world, 1);
            widest_m = fmax(widest_m, measure(world, "resolved.surface.wetted_diameter_m"));
        }
        const double reynolds = 2 * RADIUS_M * speeds_m_s[i] / VISCOSITY_M2_S,
                     weber = 2 * RADIUS_M * WATER_KG_M3 * pow(speeds_m_s[i], 2) / WATER_N_M,
                     root = sqrt(weber * pow(reynolds, -0.4));
        compare(trial, (Quantity){"widest, over its diameter", "", "m/s", RELATIVE}, speeds_m_s[i],
                widest_m / (2 * RADIUS_M), pow(reynolds, 0.2) * root / (1.24 + root), 0.15);
    }
}

static const Check checks[] = {
    {"oscillation", oscillation, FORMULA, "A drop of 2 mm oscillates",
     "Rayleigh 1879 and Lamb 1881", "resolved.spacing_um", NULL},
    {"contact-angle", contact_angle, FORMULA, "A drop finds its contact angle",
     "Young's spherical cap", "resolved.spacing_um", NULL},
    {"one-sphere", coalescence, FORMULA, "Two drops merge into one sphere",
     "their volume, and Laplace's pressure", "resolved.spacing_um", NULL},
    {"spreading", spreading, MEASUREMENT, "A drop lands and spreads",
     "the fit of Laan et al. 2014 (second-hand)", "resolved.spacing_um", NULL},
    {0},
};

const Field resolved_field = {"resolved", "Resolved drops", checks};
