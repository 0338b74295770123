/* The drops on the lens of a user's photos. A small world of its own rains on the cover glass. It
 * runs on the CPU, which is quicker for so few drops, and starts afresh for each seed and camera.
 */
#pragma once

#include "render/photo.h"

#include <pthread.h>

enum { MAX_PREPARED = 32, MAX_WET_CAMERAS = 16 };

/* That world at the time of a photo. */
typedef struct Wetting {
    ombro_world *world; /* NULL until it has rained */
    uint64_t camera, seed;
    double wipes, time_s, rate_mm_h;
} Wetting;

typedef struct WetLens {
    ombro_scene *scene;
    Wetting cameras[MAX_WET_CAMERAS]; /* at their last photos, the latest first */
    LensWater water;
    pthread_mutex_t lock; /* of what follows */
    Wetting prepared[MAX_PREPARED];
    size_t prepared_count; /* of all time */
} WetLens;

/* The lens must be zeroed before, and destroyed after a failure too. */
ombro_status wet_lens_create(WetLens *lens, const ombro_world *air, ombro_error *error);
void wet_lens_destroy(WetLens *lens);

/* Wets a lens from dry, for wet_lens_reach to find. Any thread may call it at any time. */
ombro_status wet_lens_prepare(WetLens *lens, const ombro_photo *photo, ombro_error *error);

/* Sets its water to that at the photo's time. */
ombro_status wet_lens_reach(WetLens *lens, const ombro_photo *photo, ombro_error *error);
