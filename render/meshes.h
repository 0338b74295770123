/* Draws the meshes that one view shows, each as coarsely as it allows. */
#pragma once

#include "render/geometry.h"

#include <ombro/render.h>

/* In place of a sight's link: everything, or only what moves. */
enum { ALL_LINKS = 1 << 20, MOVING_LINKS };

/* Positions are from the world's origin. */
typedef struct Sight {
    vec4 clip_rows[4]; /* of a shadow map; the picture's camera is the frame's */
    vec4 planes[6];    /* what is in view lies on the positive side of each; zeros bound nothing */
    vec3 eye_m;
    vec3 heading;       /* of a parallel projection, which has no eye */
    float pixels_per_m; /* a metre from the eye */
    uint32_t link;      /* it shows what stands still, and what this carries */
    bool is_shadow, is_parallel;
} Sight;

/* Sets the first four planes from the clip rows. */
void sight_bound(Sight *sight);

/* Lists them in the geometry's `shown`, cut-outs last, and puts them in its `streamed` with one
 * more that gives the count of triangles. Returns how many there are. */
size_t stream_meshes(const ombro_renderer *renderer, const Sight *sight);

/* Into the bound framebuffer. Returns how many triangles that took. */
uint64_t draw_meshes(const ombro_renderer *renderer, const Sight *sight);

/* What moves, into all layers of the bound framebuffer at once, each with the sight of a cube's
 * face; those that are not of MOVING_LINKS are left out. It needs
 * GL_ARB_shader_viewport_layer_array. */
uint64_t draw_layers(const ombro_renderer *renderer, const Sight *sights, size_t count);

/* Whether an instance is drawn as its billboard; and how many pixels a metre of it spans. */
bool is_flattened(const ombro_renderer *renderer, const Sight *sight, uint32_t instance);
float pixels_per_m(const Sight *sight, const Piece *piece);

/* Whether any of it may lie between the planes. */
bool is_in_sight(const Sight *sight, const Piece *piece);

/* The picture's own. */
Sight frame_sight(const ombro_renderer *renderer);

/* Of the settings by which it chooses. */
uint64_t meshes_digest(const ombro_renderer *renderer);
