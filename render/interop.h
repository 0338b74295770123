/* The buffer of streaks, and the two ways into it: CUDA writes it in place, or the host copies. */
#pragma once

#include "render/context.h"
#include "sim/world/picture_source.h"

typedef struct StreakBuffer {
    GLuint buffer;
    uint32_t capacity;  /* in streaks */
    void *cuda_mapping; /* a cudaGraphicsResource_t; NULL without interop */
    void *host_copy;    /* NULL with it */
} StreakBuffer;

/* Where interop is wanted but does not work, a note says why. */
ombro_status streak_buffer_create(StreakBuffer *streaks, const PictureSource *source,
                                  uint32_t capacity, bool wants_interop, Notes *notes,
                                  ombro_error *error);
void streak_buffer_destroy(StreakBuffer *streaks);

/* OpenGL commands that follow see the streaks. */
ombro_status streak_buffer_fill(StreakBuffer *streaks, ombro_world *world,
                                const StreakRequest *request, ombro_error *error);
