/* Everything whose size follows the picture's. */
#pragma once

#include "render/context.h"
#include "render/layout.h"

enum { GLARE_LEVELS = 7 };

typedef struct Targets {
    int width, height, samples; /* all zero if there are none */
    GLuint sample_numbers, sample_depths, prepass_framebuffer;
    vec4 sample_places[MAX_SAMPLES];
    GLuint tiles;               /* a buffer: see tile_lists.glsl */
    GLuint shaded;              /* weighted sums over the samples that show a surface */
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

/* Along one side of the picture. */
int shading_tiles(int picture_side);

/* Of glare[level], given the picture's. */
int glare_side(int picture_side, int level);
