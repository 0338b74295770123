/* Drops put into a world by hand, for the tests of collisions in the air. */
#pragma once

#include "tests/support/worlds.h"

#define COLLIDING "collisions: {enabled: true}, "

/* Evenly through a cube. Each part of a velocity lies within `scatter_m_s` of the mean. */
typedef struct Cloud {
    size_t count;
    double center_m[3], side_m;
    double velocity_m_s[3], scatter_m_s;
    double least_mm, most_mm;
} Cloud;

void add_cloud(ombro_world *world, Cloud cloud);

/* Returns its id. */
int64_t add_drop(ombro_world *world, const double position_m[3], const double velocity_m_s[3],
                 double diameter_mm);
