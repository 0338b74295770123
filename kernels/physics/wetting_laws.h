/* A drop that sits on a surface as a spherical cap: its shape, what holds it, what pushes it, and
 * how it dries. */
#pragma once

#include "kernels/physics/fluids.h"

/* On the frontal area, in the free stream. Suggested, not measured. */
#define SESSILE_DRAG_COEFFICIENT 0.6f

/* What follows from a surface's contact angles. Caps take their mean. */
typedef struct Wetting {
    float cap_volume, cap_front; /* volume and frontal area, for a footprint of radius one */
    float cap_drying;     /* evaporation, likewise, for unit diffusivity and vapour deficit */
    float hysteresis_n_m; /* sigma (cos receding - cos advancing) */
    float gathering_n_m;  /* the mean inward pull on the contact line of SPH water */
    float tension_n_m;    /* the surface tension that balances it in the cap's shape */
} Wetting;

OMBRO_FN Wetting wetting_at(float advancing_deg, float receding_deg)
{
    const float turns = (advancing_deg + receding_deg) / 720, radians = 2 * PI_F * turns;
    const SinCos mean = sincos_turns(turns);
    const float t = mean.sin / (1 + mean.cos), volume = PI_F * t * (3 + t * t) / 6;
    /* Depth-averaged water rests as a paraboloid, which has the cap's volume and footprint at this
     * slope. Above 50 degrees that grows far faster than any real force. Scaling both forces down
     * there keeps the shape. */
    const float slope = 4 * volume / PI_F;
    const float softening = min_f(1, 1.4f * (1 - mean.cos) / (slope * slope / 2));
    const Wetting wetting = {volume,
                             (radians - mean.sin * mean.cos) / (mean.sin * mean.sin),
                             PI_F * (0.27f * radians * radians + 1.30f), /* Hu and Larson 2002 */
                             WATER_TENSION_N_M * (sincos_turns(receding_deg / 360).cos -
                                                  sincos_turns(advancing_deg / 360).cos),
                             WATER_TENSION_N_M * softening * slope * slope / 2,
                             WATER_TENSION_N_M * softening};
    return wetting;
}

OMBRO_FN float cubic_metres_of(float volume_pl)
{
    return volume_pl * (float)PICOLITRE_M3;
}

/* Of the footprint, for a positive volume. */
OMBRO_FN float cap_radius(const Wetting *wetting, float volume_pl)
{
    return 1e-5f * pow_f(volume_pl / wetting->cap_volume, 1.0f / 3);
}

/* The force at which a drop starts to slide (Furmidge 1962). */
OMBRO_FN float retention_n(const Wetting *wetting, float radius_m)
{
    return 2 * radius_m * wetting->hysteresis_n_m;
}

/* How fast a force beyond that drives it (Li et al. 2023). */
OMBRO_FN float sliding_speed(float excess_n, float radius_m, float line_friction)
{
    return excess_n / (line_friction * 2 * radius_m * WATER_VISCOSITY_PA_S);
}

/* The wind's force over the square of its speed along the surface. */
OMBRO_FN float wind_drag_kg_m(const Wetting *wetting, float radius_m, float air_density_kg_m3)
{
    return SESSILE_DRAG_COEFFICIENT / 2 * air_density_kg_m3 * wetting->cap_front * radius_m *
           radius_m;
}

/* Vapour's diffusivity (Pruppacher and Klett) times what the air lacks of saturation, as
 * a volume of water. The drop is taken to be as warm as the air, and the air to be still. */
OMBRO_FN float air_thirst_m2_s(Air air, float humidity)
{
    const float diffusivity_m2_s =
        2.11e-5f * pow_f(air.temperature_k / 273.15f, 1.94f) * (101325 / air.pressure_pa);
    return diffusivity_m2_s * (1 - humidity) * saturation_pa(air) /
           (461.5f * air.temperature_k * WATER_DENSITY_KG_M3);
}

OMBRO_FN float evaporation_pl_s(const Wetting *wetting, float radius_m, float thirst_m2_s)
{
    return wetting->cap_drying * radius_m * thirst_m2_s * (float)(1 / PICOLITRE_M3);
}
