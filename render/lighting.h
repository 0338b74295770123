/* The scene's sky, exposure and lights, as the shaders want them. */
#pragma once

#include "render/layout.h"

#include <ombro/render.h>

typedef struct Lights {
    struct Light *items; /* for free() */
    size_t capacity;
} Lights;

/* Fills `lights`, and the frame's sky, white, counts of lights and depth slices. The frame's camera
 * must be set. */
ombro_status lighting_read(const ombro_scene *scene, const ombro_view *view, struct Frame *frame,
                           Lights *lights, ombro_error *error);
