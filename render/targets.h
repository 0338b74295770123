/* Everything whose size follows the picture's. */
#pragma once

#include "render/context.h"

enum { GLARE_LEVELS = 7 };

typedef struct Targets {
    int width, height, samples; /* all zero if there are none */
    GLuint sample_colors, sample_depths, surface_framebuffer;
    GLuint light;               /* linear; surfaces and sky, then rain too */
    GLuint depth_ranges;        /* see depth_range.glsl */
    GLuint rain;                /* a buffer: see rain.glsl */
    GLuint glare[GLARE_LEVELS]; /* from half the picture's size down */
    GLuint picture, picture_framebuffer;
} Targets;

/* Makes them anew unless they fit already. `samples` may be lowered to what the driver has. */
ombro_status targets_fit(Targets *targets, const Context *context, int width, int height,
                         int samples, ombro_error *error);
void targets_destroy(Targets *targets);

/* Of glare[level], given the picture's. */
int glare_side(int picture_side, int level);
