/* Water that lies on a material: what clings, what runs, what soaks in and what dries. */
#pragma once

#include "kernels/physics/fluids.h"
#include "kernels/physics/material.h"

#define WATER_KINEMATIC_M2_S (WATER_VISCOSITY_PA_S / WATER_DENSITY_KG_M3)
#define CAPILLARY_LENGTH_M 2.727e-3f

/* The skin whose pores fill and dry again, and how fast they fill. Suggested, not measured. */
#define SKIN_M 2e-3f
#define SOAKING_TIME_S 10.0f

/* The depth to which a raindrop spreads, so that this much water darkens all of a surface. */
#define SPOT_DEPTH_M 1.5e-4f

/* The depth that open water counts as. */
#define OPEN_WATER_DEPTH_M 1.0f

/* What follows from a material. */
typedef struct __attribute__((aligned(16))) Film {
    float clinging_m; /* a film that is this thin stays where it is */
    float brim_m;     /* the depth that a level edge holds back */
    float pores_m;
    float infiltration_m_s;
    float drag_m13; /* g n^2 of Manning's law */
    float roughness_m;
    bool is_open_water;
} Film;

/* Texture holds half its roughness. Beads hold a depth that scales as Furmidge's largest drop, by a
 * suggested factor. The brim is a puddle's depth at the receding angle (de Gennes). */
OMBRO_FN Film film_on(Material material)
{
    const float hysteresis = max_f(sincos_turns(material.receding_deg / 360).cos -
                                       sincos_turns(material.advancing_deg / 360).cos,
                                   0);
    const Film film = {
        material.is_open_water
            ? INFINITY
            : max_f(material.roughness_m / 2 + 0.04f * CAPILLARY_LENGTH_M * sqrtf(hysteresis),
                    1e-6f),
        2 * CAPILLARY_LENGTH_M * sincos_turns(material.receding_deg / 720).sin,
        material.porosity * SKIN_M,
        material.infiltration_m_s,
        GRAVITY_M_S2 * material.manning_n * material.manning_n,
        material.roughness_m,
        material.is_open_water};
    return film;
}

/* The share of a surface that water covers. */
OMBRO_FN float film_cover(const Film *film, float depth_m)
{
    return film->is_open_water ? 1 : min_f(depth_m / film->clinging_m, 1);
}

/* The share that is dark with water, in the pores or on them. */
OMBRO_FN float damp_cover(const Film *film, float depth_m, float soaked_m)
{
    return max_f(film_cover(film, depth_m), min_f((depth_m + soaked_m) / SPOT_DEPTH_M, 1));
}

/* Within 0.2%, for a positive normal number. */
OMBRO_FN float rough_cube_root(float value)
{
    const float guess = float_from_bits(float_bits(value) / 3 + 0x2a510000u);
    return (2 * guess + value / (guess * guess)) / 3;
}

/* What brakes a film: `linear_per_s` times its speed while it is laminar (Nusselt), and
 * `quadratic_per_m` times the square once Manning's law gives more. */
typedef struct Friction {
    float linear_per_s, quadratic_per_m;
} Friction;

/* The depth and the speed are vertical and level; `tilt` is 1 + the square of the bed's slope. */
OMBRO_FN Friction film_friction(const Film *film, float depth_m, float tilt)
{
    const float steepening = tilt * tilt;
    const Friction friction = {3 * WATER_KINEMATIC_M2_S * steepening / (depth_m * depth_m),
                               film->drag_m13 * steepening / (depth_m * rough_cube_root(depth_m))};
    return friction;
}

/* The speed u with inertia u + friction = push, for a push that is not negative. `across_m_s` is
 * what a current across this one adds to the speed in Manning's law. */
OMBRO_FN float braked_speed(Friction friction, float inertia_per_s, float push_m_s2,
                            float across_m_s)
{
    const float linear = inertia_per_s + friction.quadratic_per_m * across_m_s;
    const float root = sqrtf(linear * linear + 4 * friction.quadratic_per_m * push_m_s2);
    return push_m_s2 / max_f(inertia_per_s + friction.linear_per_s, (linear + root) / 2);
}

/* What the ground takes of water that lies on it, in Horton's form: fast while the pores are empty,
 * and then at the infiltration rate. */
OMBRO_FN float uptake_m(const Film *film, float soaked_m, float span_s)
{
    return film->infiltration_m_s * span_s +
           max_f(film->pores_m - soaked_m, 0) * min_f(span_s / SOAKING_TIME_S, 1);
}

/* What sinks from the pores for good. */
OMBRO_FN float percolation_m(const Film *film, float soaked_m, float span_s)
{
    return film->infiltration_m_s * span_s *
           (soaked_m < film->pores_m ? soaked_m / film->pores_m : 1);
}

/* Penman's (1948) wind function, 0.26 (1 + 0.54 u) mm a day for each hPa that the air lacks, with
 * the wind at 2 m. Second-hand. The water is taken to be as warm as the air. */
OMBRO_FN float evaporation_m_s(Air air, float humidity, float wind_m_s)
{
    return 0.26e-3f / 86400 * (1 + 0.54f * wind_m_s) * (1 - humidity) * saturation_pa(air) / 100;
}
