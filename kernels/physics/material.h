/* What water meets. */
#pragma once

#include <stdbool.h>

typedef struct Material {
    float roughness_m;
    float advancing_deg, receding_deg;
    float porosity;
    float infiltration_m_s; /* once the pores are full */
    float manning_n;        /* s / m^(1/3) */
    bool is_open_water;     /* a lake's own surface: always wet and deep, and takes what it gets */
} Material;
