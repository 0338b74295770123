/* Fog, and the rain that is not drawn as streaks. air.glsl has the method. */
#pragma once

#include "render/layout.h"
#include "render/storage.h"
#include "sim/world/picture_source.h"

#include <ombro/render.h>

typedef struct Atmosphere {
    GLuint sources[2]; /* by turn: the light that each froxel scatters */
    GLuint drops[2];   /* likewise, that a drop in it would */
    GLuint sums;       /* the first, from the eye on */
    int counts[3];
    GLuint bows;
} Atmosphere;

/* Has the picture draw the rain outside the domain as drops. It comes before `air_fit`. */
ombro_status air_open(ombro_renderer *renderer, OpenWeather weather, ombro_error *error);

ombro_status air_fit(ombro_renderer *renderer, ombro_error *error);
void air_destroy(Atmosphere *air);

/* bows.c: per steradian, from the direction opposite the sun to the sun's own, the sunlight that a
 * drop reflects outside and once or twice inside, as a share of what meets it. */
void tabulate_bows(vec4 phases[BOW_TEXELS]);

/* lightning.c: sets the frame's flash, its light and its bolt, once the lights are read. */
bool has_lightning(const ombro_renderer *renderer);
void lightning_aim(ombro_renderer *renderer);
