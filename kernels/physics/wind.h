/* Wind: a mean, gusts that are the same everywhere, and a profile in height. */
#pragma once

#include "kernels/physics/math.h"

enum { GUST_MODES = 8 };

/* A sinusoid. Phases are 2^-64 of a turn, so that they stay exact however long the run. */
typedef struct GustMode {
    uint64_t phase, phase_per_step;
    Vec3 amplitude_m_s;
} GustMode;

typedef struct Wind {
    Vec3 mean_m_s;
    GustMode gusts[2 * GUST_MODES]; /* along the wind, then across */
    bool is_logarithmic;
    float ground_m, per_roughness_m, per_reference_log;
} Wind;

/* From -1 to 1. */
OMBRO_FN float gust_at(const GustMode *mode, uint64_t step)
{
    const uint64_t phase = mode->phase + step * mode->phase_per_step;
    return sincos_turns((float)(int32_t)(phase >> 40) * 0x1p-24f).sin;
}

/* The wind at the reference height during one step. */
OMBRO_FN Vec3 reference_wind(const Wind *wind, uint64_t step)
{
    Vec3 velocity = wind->mean_m_s;
    for (int i = 0; i < 2 * GUST_MODES; i++)
        velocity =
            v3_add_scaled(velocity, wind->gusts[i].amplitude_m_s, gust_at(&wind->gusts[i], step));
    return velocity;
}

/* ln(z/z0) / ln(reference/z0), and zero below the roughness length. */
OMBRO_HOT_FN float logarithmic_share(const Wind *wind, float y_m)
{
    return log_f(max_f((y_m - wind->ground_m) * wind->per_roughness_m, 1)) *
           wind->per_reference_log;
}

OMBRO_HOT_FN float wind_share(const Wind *wind, float y_m)
{
    return wind->is_logarithmic ? logarithmic_share(wind, y_m) : 1;
}

OMBRO_HOT_FN Vec3 scale_horizontal(Vec3 velocity_m_s, float share)
{
    return v3(velocity_m_s.x * share, velocity_m_s.y, velocity_m_s.z * share);
}
