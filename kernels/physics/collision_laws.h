/* Drops that meet in the air. */
#pragma once

#include "kernels/physics/fluids.h"

/* The chance that two drops that collide stay together (Straub et al. 2010): exp(-1.15 We), where
 * We is the kinetic energy of their relative motion over the surface energy of the merged drop. */
OMBRO_FN float coalescence_efficiency(float first_pl, float second_pl, float speed_m_s)
{
    const float both_pl = first_pl + second_pl, merged_m = diameter_of(both_pl);
    const float reduced_kg =
        WATER_DENSITY_KG_M3 * (float)PICOLITRE_M3 * (first_pl * second_pl / both_pl);
    const float kinetic_j = reduced_kg / 2 * speed_m_s * speed_m_s,
                surface_j = PI_F * WATER_TENSION_N_M * merged_m * merged_m;
    return exp_f(-1.15f * kinetic_j / surface_j);
}
