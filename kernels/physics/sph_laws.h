/* Depth-averaged SPH: the two-dimensional Wendland C4 kernel W of support H, and the resolution.
 * `q` is a distance over H, from 0 to 1. docs/glass.md derives the forces. */
#pragma once

#include "kernels/physics/wetting_laws.h"

/* From its square, to five digits and at most 1. Newton's steps from a guess in the bits have no
 * branch, unlike a GPU's exact root. */
OMBRO_HOT_FN float kernel_q(float q2)
{
    float per_q = float_from_bits(0x5f375a86u - (float_bits(q2) >> 1));
    per_q *= 1.5f - 0.5f * q2 * per_q * per_q;
    per_q *= 1.5f - 0.5f * q2 * per_q * per_q;
    return min_f(q2 * per_q, 1);
}

/* W is 9 / (pi H^2) times this. */
OMBRO_HOT_FN float kernel_shape(float q)
{
    const float t = 1 - q, t3 = t * t * t;
    return t3 * t3 * (1 + q * (6 + q * (35.0f / 3)));
}

/* The gradient of the shape is -KERNEL_SLOPE times this, times the offset. */
#define KERNEL_SLOPE (56.0f / 3)
OMBRO_HOT_FN float kernel_slope(float q)
{
    const float t = 1 - q, t3 = t * t * t;
    return t3 * (t * t) * (1 + 5 * q);
}

/* The gradient of its Laplacian is KERNEL_BEND times this, times the offset. */
#define KERNEL_BEND 2240.0f
OMBRO_HOT_FN float kernel_bend(float q)
{
    const float t = 1 - q, t3 = t * t * t;
    return t3 * (1 - 2 * q);
}

/* Gives a particle about 30 neighbours in a drop of 10 uL. */
OMBRO_FN float kernel_support_m(float particle_pl)
{
    return 3.8e-5f * pow_f(particle_pl, 1.0f / 3);
}

/* Smoothing rounds off a drop's rim, and so loses surface energy that this factor restores. It
 * tends to one with the resolution. The 0.8 is fitted to the size of resting drops. */
OMBRO_FN float smoothing_correction(float support_m, float radius_m)
{
    return 1 + 0.8f * support_m * support_m / (radius_m * radius_m);
}

/* The shortest ripple on water of depth h turns at sqrt(700 sigma h / rho) / H^2 radians a second,
 * and a step must stay under two radians. This allows 1.6, at 4 mm and a correction of 1.5. */
OMBRO_FN float longest_stable_step_s(float support_m)
{
    return 1.6f * support_m * support_m /
           sqrtf(700 * 1.5f * 4e-3f * WATER_TENSION_N_M / WATER_DENSITY_KG_M3);
}
