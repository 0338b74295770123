/* The dry scenery as seen from somewhere else, on the faces of a cube. From link 0 it shows nothing
 * that depends on the picture's view or time, so it can be kept. From any other it also shows what
 * that link carries, and the lights and shadows of all that moves. */
#pragma once

#include "render/targets.h"

#include <ombro/render.h>

/* Of all that such a view depends on, apart from its place and size. */
uint64_t side_view_digest(const ombro_renderer *renderer, uint32_t link);

typedef struct SideView {
    float position_m[3]; /* from the world's origin */
    uint32_t link;
    GLuint cube;
    int side;
} SideView;

/* Into the first level of its cube map, whose alpha gets the inverse distance. It leaves the
 * buffers of that view's frame and lights bound. */
ombro_status side_view_draw(const ombro_renderer *renderer, const SideView *view,
                            ombro_error *error);

/* The same for one face, in targets that the caller keeps. */
ombro_status side_view_draw_face(const ombro_renderer *renderer, const SideView *view, int index,
                                 Targets *targets, ombro_error *error);

/* A copy of the renderer that draws a face, once its frame has axes. */
ombro_renderer side_view_drawer(const ombro_renderer *renderer, const SideView *view,
                                const Targets *targets);

/* Makes each further level of a cube map from the one before. */
void halve_cube(const ombro_renderer *renderer, GLuint cube, int side);
