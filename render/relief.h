/* In which order water covers the texels of a normal or height map, and how much that takes. */
#pragma once

#include "sim/model/model.h"

enum { FLOOD_KNOTS = 4 };

typedef struct Relief {
    /* The normal map, or a flat one. Alpha is a texel's rank: the share of the map below it. */
    Image image;
    /* The mean depth of the water that reaches the ranks 1/4, 1/2, 3/4 and 1. It is in the height
     * map's range, or without one in the side of the normal map. */
    float floods[FLOOD_KNOTS];
} Relief;

/* One of the maps may be NULL. The image's pixels are for free(). */
ombro_status relief_find(const Image *normals, const Image *heights, Relief *relief,
                         ombro_error *error);
