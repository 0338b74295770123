/* A small scene that uses every stage: weights, a short pool, shear, gusts, gauges, and geometry
 * that is wet, dry, tilted and curved. */
#pragma once

#define YARD                                                                                   \
    "rain: {rate_mm_h: 60}\n"                                                                  \
    "wind: {velocity_m_s: [4, 0, -1], profile: logarithmic, gust_m_s: 1}\n"                    \
    "domain: {min_m: [-3, 0, -3], max_m: [3, 3, 3]}\n"                                         \
    "sim: {seed: 7, max_particles: 40000}\n"                                                   \
    "objects:\n"                                                                               \
    "  - {shape: plane, size_m: [20, 20]}\n"                                                   \
    "  - {shape: box, size_m: [2, 0.1, 2], position_m: [0, 2, 0], rotation_deg: [0, 20, 10], " \
    "material: metal, wet: false}\n"                                                           \
    "  - {shape: sphere, size_m: [1, 1, 1], position_m: [-1.5, 0.4, 1.5]}\n"                   \
    "gauges: [{name: open, center_m: [0, 0.1, -2], size_m: [4, 1]}]\n"
