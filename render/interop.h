/* The buffers that the world fills for each picture, and the two ways into them: CUDA writes them
 * in place, or the host copies. */
#pragma once

#include "render/ripples.h"

enum {
    SHARED_STREAKS,
    SHARED_BLOBS,
    SHARED_MIST,
    SHARED_CELLS,
    SHARED_RIPPLES,
    SHARED_MOTES,
    SHARED_COUNT
};

typedef struct SharedBuffers {
    /* Only the streaks have no texture. Those that the world does not fill stay zero. */
    Table tables[SHARED_COUNT];
    bool is_filled[SHARED_COUNT];
    uint32_t streak_capacity, cell_count;
    const RipplePicture *ripples;
    bool has_interop;
    void *cuda_mappings[SHARED_COUNT]; /* each a cudaGraphicsResource_t, with interop */
    void *host_copies[SHARED_COUNT];   /* without it */
} SharedBuffers;

/* Set streak_capacity, cell_count and ripples first. Where interop is wanted but does not work, a
 * note says why. */
ombro_status shared_buffers_create(SharedBuffers *shared, const PictureSource *source,
                                   bool wants_interop, Notes *notes, ombro_error *error);
void shared_buffers_destroy(SharedBuffers *shared);

/* OpenGL commands that follow see all the buffers. */
ombro_status shared_buffers_fill(SharedBuffers *shared, ombro_world *world,
                                 const StreakRequest *request, ombro_error *error);
