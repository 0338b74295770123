/* Rain over a user's photo, which takes the place of the scenery and of the sky. The passes of a
 * picture draw the rain and the drops on the lens as layers, and the photo itself is never
 * resampled. */
#pragma once

#include "render/storage.h"

#include <ombro/augment.h>

typedef struct PhotoTargets {
    GrowingTable samples, depths, result;
    int sizes[4];          /* of the frame, and of the sensor */
    GLuint pyramid, known; /* see photo_pyramids.comp */
    GLuint harmonics;      /* see photo_light.comp */
    GLuint rain;           /* of the frame's size; the targets' light has the drops on the lens */
} PhotoTargets;

/* The water on the lens, as glass_layout.h has it; and the mist maps. */
typedef struct LensWater {
    void *blobs;
    uint8_t *mist;
    size_t blob_bytes, mist_bytes; /* both zero if it is dry */
} LensWater;

size_t photo_bytes(const ombro_photo *photo);

/* The view has the photo's size, lens, turn and motion, and stands where the scene's camera does.
 * `position_m` is the photo's place in the rain. */
ombro_status photo_draw(ombro_renderer *renderer, const ombro_photo *photo, const ombro_view *view,
                        const double position_m[3], const LensWater *water, void *pixels,
                        ombro_error *error);

ombro_status photo_read(ombro_renderer *renderer, const char *layer, void *values,
                        size_t capacity_bytes, ombro_error *error);

void photo_destroy(PhotoTargets *targets);
