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
        max_f(material.roughness_m / 2 + 0.04f * CAPILLARY_LENGTH_M * sqrtf(hysteresis), 1e-6f),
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
