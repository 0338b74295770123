/* The shadow maps of what moves, which are drawn anew whenever anything has. They are nearly empty,
 * and clearing all of them would cost ten times as much as drawing, so only what was drawn on is.
 */
#include "render/renderer.h"

#include <stdlib.h>

_Static_assert(MAX_SHADOW_CUBES <= 8 * sizeof((ShadowSetup *)0)->moving_cubes, "a bit for each");

static bool is_empty(MapArea area)
{
    return area.high[0] <= area.low[0] || area.high[1] <= area.low[1];
}

/* Widens bounds, given from -1 to 1 across the map, to all that a piece may cover. */
static void include_piece(const Sight *sight, const Piece *piece, bool is_flat, vec2 bounds[2])
{
    const float margin_m = piece->margin_m + (is_flat ? 2 * piece->radius_m : 0);
    for (int corner = 0; corner < 8; corner++) {
        vec4 point_m = {0, 0, 0, 1};
        for (int axis = 0; axis < 3; axis++)
            point_m[axis] = corner >> axis & 1 ? piece->box_m[1][axis] + margin_m
                                               : piece->box_m[0][axis] - margin_m;
        const float depth_m = glm_vec4_dot((float *)sight->clip_rows[3], point_m);
        for (int i = 0; i < 2; i++) {
            const float across_m = glm_vec4_dot((float *)sight->clip_rows[i], point_m);
            const bool is_ahead = depth_m > 1e-3f;
            bounds[0][i] = fminf(bounds[0][i], is_ahead ? across_m / depth_m : -1);
            bounds[1][i] = fmaxf(bounds[1][i], is_ahead ? across_m / depth_m : 1);
        }
    }
}

static MapArea area_of_movers(const ombro_renderer *renderer, const Sight *sight, int side)
{
    vec2 bounds[2] = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; sight->link == MOVING_LINKS && i < renderer->motion.mover_count; i++) {
        const uint32_t instance = renderer->motion.movers[i].instance;
        const Piece *piece = &renderer->geometry.pieces[instance];
        if (piece->casts_shadows && is_in_sight(sight, piece))
            include_piece(sight, piece, is_flattened(renderer, sight, instance), bounds);
    }
    MapArea area;
    const float size = (float)side;
    for (int i = 0; i < 2; i++) {
        area.low[i] = (int)glm_clamp((bounds[0][i] + 1) * size / 2 - 1, 0, size);
        area.high[i] = (int)glm_clamp((bounds[1][i] + 1) * size / 2 + 2, 0, size);
    }
    return area;
}

/* Clears the area that a layer was drawn on, and notes the next. Returns whether there is one. */
static bool renew_area(const ombro_renderer *renderer, GLuint maps, int layer, int side,
                       const Sight *sight, MapArea *area)
{
    if (!is_empty(*area))
        glClearTexSubImage(maps, 0, area->low[0], area->low[1], layer, area->high[0] - area->low[0],
                           area->high[1] - area->low[1], 1, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    *area = area_of_movers(renderer, sight, side);
    return !is_empty(*area);
}

static void draw_cascades(ombro_renderer *renderer)
{
    Shadows *shadows = &renderer->shadows;
    const int count = renderer->setup.shadows.cascade_count,
              side = CASCADE_TEXELS_PER_SIZE * (int)renderer->quality.shadow_size;
    for (int set = 0; set < SHADOW_SUNS; set++) {
        for (int i = 0; i < count && shadows->drawn[set * MAX_CASCADES + i].texel_m > 0; i++) {
            Sight sight = cascade_sight(&shadows->drawn[set * MAX_CASCADES + i]);
            sight.link = MOVING_LINKS;
            const int layer = set * count + i;
            if (renew_area(renderer, shadows->moving_cascades, layer, side, &sight,
                           &shadows->cascade_areas[layer]))
                shadows->moving_triangles +=
                    draw_into_map(renderer, shadows->moving_cascades, layer, side, &sight);
        }
    }
}

/* A street has over a hundred faces, and a change of target for each would cost more than the
 * triangles. */
static ombro_status draw_cubes(ombro_renderer *renderer, ombro_error *error)
{
    Shadows *shadows = &renderer->shadows;
    const int count = CUBE_FACES * (int)renderer->lights.cube_count,
              side = (int)renderer->quality.shadow_size;
    Sight *sights = aligned_alloc(_Alignof(Sight), (size_t)count * sizeof *sights);
    if (!shadows->face_areas)
        shadows->face_areas = calloc((size_t)count, sizeof *shadows->face_areas);
    if (!sights || !shadows->face_areas) {
        free(sights);
        return FAIL_MEMORY(error);
    }
    for (int layer = 0; layer < count; layer++) {
        const ShadowCube *cube = &renderer->lights.cubes[layer / CUBE_FACES];
        sights[layer] = face_sight(cube, layer % CUBE_FACES, side);
        sights[layer].link = cube->faces >> layer % CUBE_FACES & 1 ? MOVING_LINKS : 0;
        if (!renew_area(renderer, shadows->moving_cubes, layer, side, &sights[layer],
                        &shadows->face_areas[layer]))
            sights[layer].link = 0;
    }
    if (GLEW_ARB_shader_viewport_layer_array) {
        bind_map(renderer, shadows->moving_cubes, EVERY_LAYER, side);
        shadows->moving_triangles += draw_layers(renderer, sights, (size_t)count);
        unbind_map(renderer);
    } else {
        for (int layer = 0; layer < count; layer++)
            if (sights[layer].link)
                shadows->moving_triangles +=
                    draw_into_map(renderer, shadows->moving_cubes, layer, side, &sights[layer]);
    }
    free(sights);
    return OMBRO_OK;
}

/* So that shaders do not look where there is nothing. */
static void share_areas(ombro_renderer *renderer)
{
    const Shadows *shadows = &renderer->shadows;
    ShadowSetup *setup = &renderer->setup.shadows;
    const float side = CASCADE_TEXELS_PER_SIZE * (float)renderer->quality.shadow_size;
    for (size_t layer = 0; layer < COUNT_OF(shadows->cascade_areas); layer++) {
        const MapArea area = shadows->cascade_areas[layer];
        for (int i = 0; i < 2; i++) {
            setup->moving_areas[layer][i] = is_empty(area) ? 2 : (float)area.low[i] / side;
            setup->moving_areas[layer][2 + i] = (float)area.high[i] / side;
        }
    }
    for (uint layer = 0; layer < CUBE_FACES * renderer->lights.cube_count; layer++) {
        const uint cube = layer / CUBE_FACES;
        setup->moving_cubes[cube / 128][cube / 32 % 4] |=
            (uint)!is_empty(shadows->face_areas[layer]) << cube % 32;
    }
}

ombro_status fit_moving_shadows(ombro_renderer *renderer, ombro_error *error)
{
    Shadows *shadows = &renderer->shadows;
    const Lights *lights = &renderer->lights;
    if (renderer->motion.mover_count == 0)
        return OMBRO_OK;
    set_feature(renderer, "HAS_MOVING_SHADOWS", true);
    const uint64_t digest =
        digest_of(DIGEST(renderer->motion.digest, renderer->setup.shadows.cascades), lights->cubes,
                  lights->cube_count * sizeof *lights->cubes);
    if (digest != shadows->moving_digest) {
        shadows->moving_digest = digest;
        draw_cascades(renderer);
        if (lights->cube_count > 0)
            TRY(draw_cubes(renderer, error));
    }
    share_areas(renderer);
    return OMBRO_OK;
}
