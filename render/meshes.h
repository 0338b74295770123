/* Draws the meshes that one view shows, each as coarsely as it allows. */
#pragma once

#include "render/layout.h"

#include <ombro/render.h>

/* Positions are from the world's origin. */
typedef struct Sight {
    vec4 clip_rows[4]; /* of a shadow map; the picture's camera is the frame's */
    vec4 planes[6];    /* what is in view lies on the positive side of each; zeros bound nothing */
    vec3 eye_m;
    vec3 heading;       /* of a parallel projection, which has no eye */
    float pixels_per_m; /* a metre from the eye */
    bool is_shadow, is_parallel;
} Sight;

/* Sets the first four planes from the clip rows. */
void sight_bound(Sight *sight);

/* Lists them in the geometry's `shown`, cut-outs last, and puts them in its `stream` with one more
 * that gives the count of triangles. Returns how many there are. */
size_t stream_meshes(const ombro_renderer *renderer, const Sight *sight);

/* Into the bound framebuffer. Returns how many triangles that took. */
uint64_t draw_meshes(const ombro_renderer *renderer, const Sight *sight);

/* Of the settings by which it chooses. */
uint64_t meshes_digest(const ombro_renderer *renderer);
