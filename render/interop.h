/* The buffers that the world fills for each picture, and the two ways into them: CUDA writes them
 * in place, or the host copies. */
#pragma once

#include "render/storage.h"
#include "sim/world/picture_source.h"

enum { SHARED_STREAKS, SHARED_BLOBS, SHARED_MIST, SHARED_COUNT };

typedef struct SharedBuffers {
    /* Only the streaks have no texture. The world fills the first `count`; the others stay zero. */
    Table tables[SHARED_COUNT];
    int count;
    uint32_t streak_capacity;
    bool has_interop;
    void *cuda_mappings[SHARED_COUNT]; /* each a cudaGraphicsResource_t, with interop */
    void *host_copies[SHARED_COUNT];   /* without it */
} SharedBuffers;

/* Where interop is wanted but does not work, a note says why. */
ombro_status shared_buffers_create(SharedBuffers *shared, const PictureSource *source,
                                   uint32_t streak_capacity, bool wants_interop, Notes *notes,
                                   ombro_error *error);
void shared_buffers_destroy(SharedBuffers *shared);

/* OpenGL commands that follow see the streaks, the water on glass and the mist. */
ombro_status shared_buffers_fill(SharedBuffers *shared, ombro_world *world,
                                 const StreakRequest *request, ombro_error *error);
