/* Shadow maps. Those of what stands still are kept until their light or their place changes. What
 * moves has a second set, which lies as the first does. */
#pragma once

#include "render/lighting.h"
#include "render/meshes.h"

enum { CASCADE_TEXELS_PER_SIZE = 4 }; /* of render.shadow_size */

/* Texels of a map, up to but without the high ones. All zeros are none. */
typedef struct MapArea {
    int low[2], high[2];
} MapArea;

typedef struct Shadows {
    GLuint cascades, cubes, framebuffer;
    uint64_t cascades_digest, cubes_digest; /* of what all their maps share */
    Cascade drawn[SHADOW_SUNS * MAX_CASCADES];
    uint64_t cube_digests[MAX_SHADOW_CUBES];
    uint8_t clear_faces[MAX_SHADOW_CUBES]; /* a bit for each that is known to be empty */
    GLuint moving_cascades, moving_cubes;  /* or 0 */
    uint64_t moving_digest;
    /* By layer. Outside these the moving maps are empty. */
    MapArea cascade_areas[SHADOW_SUNS * MAX_CASCADES], *face_areas;
    uint64_t moving_triangles; /* for this picture */
    int next_far;              /* the far cascade whose turn it is */
    int maps_drawn;            /* for this picture */
} Shadows;

ombro_status shadows_fit(ombro_renderer *renderer, ombro_error *error);
void shadows_destroy(Shadows *shadows);

/* Holds a sphere, wherever it moves within `snap_texels`, in the light that travels along a unit
 * vector. Its texels stay in place. */
Cascade cascade_round(const vec3 middle_m, float radius_m, const vec3 direction, int side,
                      int snap_texels);

/* Into a layer of an array of depths. */
void draw_cascade(ombro_renderer *renderer, const Cascade *cascade, GLuint maps, int layer,
                  int side);

/* Their sights, of what stands still. */
Sight cascade_sight(const Cascade *cascade);
Sight face_sight(const ShadowCube *cube, int face, int side);

/* Draws what the sight shows over what a layer has. Returns the triangles. */
uint64_t draw_into_map(ombro_renderer *renderer, GLuint maps, int layer, int side,
                       const Sight *sight);

/* Makes a layer, or with EVERY_LAYER all, the target of drawing; and lets go of it. */
enum { EVERY_LAYER = -1 };
void bind_map(ombro_renderer *renderer, GLuint maps, int layer, int side);
void unbind_map(const ombro_renderer *renderer);

/* moving_shadows.c: once the others are drawn. */
ombro_status fit_moving_shadows(ombro_renderer *renderer, ombro_error *error);
