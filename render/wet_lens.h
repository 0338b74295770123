/* The drops on the lens of a user's photos. A small world of its own rains on the cover glass. It
 * runs on the CPU, which is quicker for so few drops, and starts afresh for each seed. */
#pragma once

#include "render/photo.h"

typedef struct WetLens {
    ombro_scene *scene;
    ombro_world *world; /* NULL until it has rained */
    LensWater water;
    uint64_t seed;
    double wipes, time_s, rate_mm_h; /* of the last photo */
} WetLens;

/* The lens must be destroyed after a failure too. */
ombro_status wet_lens_create(WetLens *lens, const ombro_world *air, ombro_error *error);
void wet_lens_destroy(WetLens *lens);

/* Sets its water to that at the photo's time. */
ombro_status wet_lens_reach(WetLens *lens, const ombro_photo *photo, ombro_error *error);
