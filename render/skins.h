/* Skinned instances, whose vertices a compute shader poses. */
#pragma once

#include "render/geometry.h"

#include <ombro/render.h>

/* See motion.h. */
typedef enum Instant { NOW, OTHER_TIME, INSTANT_COUNT } Instant;

/* Round the vertices of a skin on which a link pulls, at rest. */
typedef struct Limb {
    vec3 box_m[2];
    uint32_t link;
} Limb;

typedef struct Skin {
    uint32_t instance;
    Posing posing; /* for now; the other time's vertices follow */
    float scale;   /* of its piece at rest */
    Limb *limbs;
    uint32_t limb_count;
} Skin;

typedef struct Skins {
    Skin *items;
    uint32_t count;
    Table influences;
    Posing *posings;  /* room for the shader's */
    vec4 (*moves)[3]; /* likewise */
} Skins;

/* Of the movers whose pieces are SKINNED. */
ombro_status skins_create(ombro_renderer *renderer, ombro_error *error);
void skins_destroy(Skins *skins);

/* Poses their vertices and places their instances; for now, their pieces too. */
ombro_status skins_pose(ombro_renderer *renderer, const Transform *moves, Instant instant,
                        ombro_error *error);
