/* Water at 20 degrees Celsius, dry air, and drops as whole picolitres. */
#pragma once

#include "kernels/physics/math.h"

#define GRAVITY_M_S2 9.80665f
#define WATER_DENSITY_KG_M3 998.2f
#define WATER_TENSION_N_M 0.0728f
#define WATER_VISCOSITY_PA_S 1.002e-3f
#define PICOLITRE_M3 1e-15

typedef struct Air {
    float pressure_pa, temperature_k;
    float density_kg_m3, viscosity_pa_s;
} Air;

/* The ideal gas law, and Sutherland's law through 1.818e-5 Pa s at 20 degrees. */
OMBRO_FN Air air_at(float pressure_pa, float temperature_k)
{
    const float warmth = temperature_k / 293.15f;
    const Air air = {pressure_pa, temperature_k, pressure_pa / (287.05f * temperature_k),
                     1.818e-5f * warmth * sqrtf(warmth) * (293.15f + 110.4f) /
                         (temperature_k + 110.4f)};
    return air;
}

/* The pressure of saturated vapour (Magnus). */
OMBRO_FN float saturation_pa(Air air)
{
    const float celsius = air.temperature_k - 273.15f;
    return 610.94f * exp_f(17.625f * celsius / (celsius + 243.04f));
}

/* Of the sphere with that volume, which must be positive. */
OMBRO_FN float diameter_of(float volume_pl)
{
    const float rough = pow_f(volume_pl, 1.0f / 3);
    const float side = rough + (volume_pl / (rough * rough) - rough) / 3;
    return side * 1.24070098e-5f;
}

/* For diameters from 12 um to 15 mm. */
OMBRO_FN uint32_t volume_of(float diameter_m)
{
    const float side = diameter_m * 80599.5977f;
    return (uint32_t)(side * side * side + 0.5f);
}
