/* An OpenGL 4.5 context: the caller's, or one from EGL that needs no display. */
#pragma once

#include <GL/glew.h>

#include "sim/base/error.h"

#include <stdbool.h>

typedef struct Context {
    void *egl_display, *egl_context; /* NULL for the caller's */
    bool is_ready;                   /* whether OpenGL's functions may be called */
    bool is_software, is_watched;
    bool has_wide_atomics;
    bool has_small_rasterizer; /* a card for computing, which draws triangles on a few processors */
    int64_t max_storage_bytes; /* of one buffer in a shader */
} Context;

/* Prefers the GPU that is `cuda_device`, then any GPU, then a software rasteriser. */
ombro_status context_create(Context *context, int cuda_device, bool is_debug, ombro_error *error);
ombro_status context_adopt_current(Context *context, ombro_error *error);
void context_destroy(Context *context);

/* Makes a context of our own current, since another renderer may have taken the thread. */
ombro_status context_enter(const Context *context, ombro_error *error);

/* Sends OpenGL's warnings and errors to `notes` until the context is destroyed. */
void context_watch(Context *context, Notes *notes);

/* Forgets errors that OpenGL holds, which may be the caller's. */
void context_clear_errors(void);

/* Fails if OpenGL has had an error since then. `task` is as in "while drawing". */
ombro_status context_check(const char *task, const char *memory_remedy, ombro_error *error);
