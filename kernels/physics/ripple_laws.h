/* Small waves on water, the crater that starts them, and the crown round it.
 *
 * A ripple starts at rest as  -H (1 - r^2/a^2) exp(-r^2/a^2):  a hollow of radius a and depth H,
 * whose rim holds the water that it lacks. From there on it is linear. */
#pragma once

#include "kernels/physics/film_laws.h"

#define TENSION_OVER_DENSITY_M3_S2 (WATER_TENSION_N_M / WATER_DENSITY_KG_M3)

/* Of a drop's kinetic energy: what digs the crater, and what leaves as waves. Suggested. */
#define CRATER_ENERGY_SHARE 0.4f
#define WAVE_ENERGY_SHARE 0.08f

/* The hollow that starts the waves, over the crater. Suggested. */
#define HOLLOW_OVER_CRATER 0.85f

/* Narrower hollows are widened with their energy kept, as their waves die within 50 ms. */
#define NARROWEST_HOLLOW_M 2e-3f
#define WIDEST_HOLLOW_M 45e-3f

/* Of the damping under a surface film that cannot stretch: what outdoor water has. Suggested. */
#define FILM_DAMPING_SHARE 0.5f

#define SHALLOWEST_RIPPLED_M 5e-4f
#define SHORTEST_RIPPLE_LIFE_S 0.04f
#define LONGEST_RIPPLE_LIFE_S 2.0f

/* A crown round a smaller crater would be gone within 15 ms. */
#define SMALLEST_CROWN_M 1.5e-3f

typedef struct Wave {
    float frequency_rad_s, damping_per_s;
} Wave;

/* Capillary-gravity dispersion. The damping is that of the bulk, and of the boundary layers under a
 * surface film and over the bed. */
OMBRO_FN Wave wave_of(float wavenumber_rad_m, float depth_m)
{
    const float k = wavenumber_rad_m, fall = exp_f(-2 * k * depth_m);
    const float frequency =
        sqrtf((GRAVITY_M_S2 + TENSION_OVER_DENSITY_M3_S2 * k * k) * k * (1 - fall) / (1 + fall));
    const float film = FILM_DAMPING_SHARE * (1 + fall) / (1 - fall) / 2,
                bed = 2 * fall / (1 - fall * fall);
    const Wave wave = {frequency,
                       2 * WATER_KINEMATIC_M2_S * k * k +
                           k * sqrtf(WATER_KINEMATIC_M2_S * frequency / 2) * (film + bed)};
    return wave;
}

/* The Hankel transform of the start, over H a^2 and without its sign. */
OMBRO_FN float hollow_spectrum(float wavenumber_times_radius)
{
    const float squared = wavenumber_times_radius * wavenumber_times_radius;
    return squared / 8 * exp_f(-squared / 4);
}

/* Of the hemisphere whose weight of water and new surface take their share of the energy. */
OMBRO_FN float crater_radius(float kinetic_j)
{
    const float work = CRATER_ENERGY_SHARE * kinetic_j / (PI_F * WATER_TENSION_N_M);
    return sqrtf(2 * work / (1 + sqrtf(1 + work * GRAVITY_M_S2 / TENSION_OVER_DENSITY_M3_S2)));
}

OMBRO_FN float hollow_radius(float kinetic_j)
{
    return clamp_f(HOLLOW_OVER_CRATER * crater_radius(kinetic_j), NARROWEST_HOLLOW_M,
                   WIDEST_HOLLOW_M);
}

/* The start holds the energy pi/8 H^2 (rho g a^2 + 6 sigma). */
OMBRO_FN float hollow_depth(float kinetic_j, float radius_m)
{
    return sqrtf(
        8 / PI_F * WAVE_ENERGY_SHARE * kinetic_j /
        (WATER_DENSITY_KG_M3 * GRAVITY_M_S2 * radius_m * radius_m + 6 * WATER_TENSION_N_M));
}

/* A hollow ends at the bed. */
OMBRO_FN float hollow_within(float hollow_m, float depth_m)
{
    return hollow_m * depth_m / sqrtf(hollow_m * hollow_m + depth_m * depth_m);
}

/* The w for which w exp(w) = x, within 2% (Winitzki 2003). */
OMBRO_FN float lambert_w(float x)
{
    const float rough = log_f(1 + x);
    return rough * (1 - log_f(1 + rough) / (2 + rough));
}

/* Until the steepest ring is flatter than `least_slope`. By stationary phase, capillary rings of
 * wavenumber k have the slope  spectrum k^1.5 exp(-damping t) / (t sqrt(9 sigma / 8 rho)). */
OMBRO_FN float ripple_life(float hollow_m, float radius_m, float depth_m, float least_slope)
{
    float life_s = 0;
    for (int band = 0; band < 3; band++) {
        const float turn = 2.6f - 0.7f * (float)band, k = turn / radius_m;
        const float damping = wave_of(k, depth_m).damping_per_s;
        const float undamped_s = fabsf(hollow_m) * radius_m * radius_m * hollow_spectrum(turn) * k *
                                 sqrtf(k / (1.125f * TENSION_OVER_DENSITY_M3_S2)) / least_slope;
        life_s = max_f(life_s, lambert_w(damping * undamped_s) / damping);
    }
    return min_f(life_s, LONGEST_RIPPLE_LIFE_S);
}

/* No ring that can be seen is farther out. */
OMBRO_FN float ripple_reach(float radius_m, float age_s)
{
    return 3 * radius_m + 0.6f * age_s / (1 + 0.35f * age_s);
}

/* ---- Crowns. Their sizes and times are suggested, not measured. ---- */

/* 0 on a film, 1 where the crater does not feel the bed. */
OMBRO_FN float crater_freedom(float crater_m, float depth_m)
{
    return min_f(depth_m / crater_m, 1);
}

OMBRO_FN float crown_life(float crater_m, float depth_m)
{
    return (0.8f + 0.5f * crater_freedom(crater_m, depth_m)) * sqrtf(crater_m / GRAVITY_M_S2);
}

/* Of the Worthington jet that rises when a deep crater closes; zero if there is none. */
OMBRO_FN float jet_height(float crater_m, float depth_m)
{
    return depth_m > crater_m && crater_m > 5e-3f ? 2.0f * crater_m : 0;
}

/* Surface tension pulls it back about as hard as gravity does. */
OMBRO_FN float jet_life(float height_m)
{
    return 2 * sqrtf(height_m / GRAVITY_M_S2);
}
