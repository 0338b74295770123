#include "render/camera.h"
#include "render/renderer.h"

#include <stdlib.h>

enum { ALWAYS_FRESH = 2, SNAPS_PER_SIDE = 16 };

#define MEMORY_REMEDY "lower render.shadow_size, render.shadow_lights or render.cascades"

/* A cascade's depths reach this many radii towards the light; what is nearer still is flattened. */
static const float CASTING_RADII = 12;

/* From one cascade to the next, and from the first to the last. */
static const float MOST_GROWTH = 3, MOST_SPAN = 100;

/* Of its radius, how far ahead of the eye a cascade's middle is. */
static const float LEAD = 0.6f;

Cascade cascade_round(const vec3 middle_m, float radius_m, const vec3 direction, int side,
                      int snap_texels)
{
    vec3 axes[3];
    camera_axes((double[]){0, 0, 0}, (double[]){direction[0], direction[1], direction[2]}, axes);
    const float texel_m = 2 * radius_m / (float)(side - snap_texels),
                snap_m = texel_m * (float)snap_texels;
    Cascade cascade = {.texel_m = texel_m,
                       .side_m = texel_m * (float)side,
                       .depth_m = (CASTING_RADII + 2) * radius_m};
    const vec3 scales = {1 / cascade.side_m, 1 / cascade.side_m, -1 / cascade.depth_m};
    for (int i = 0; i < 3; i++) {
        const float along_m = glm_vec3_dot(axes[i], (float *)middle_m);
        glm_vec3_scale(axes[i], scales[i], cascade.rows[i]);
        cascade.rows[i][3] = (i < 2 ? 0.5f : 2 / (CASTING_RADII + 2)) -
                             scales[i] * (snap_m > 0 ? snap_m * roundf(along_m / snap_m) : along_m);
    }
    return cascade;
}

void bind_map(ombro_renderer *renderer, GLuint maps, int layer, int side)
{
    Shadows *shadows = &renderer->shadows;
    if (!shadows->framebuffer) {
        glCreateFramebuffers(1, &shadows->framebuffer);
        glNamedFramebufferDrawBuffer(shadows->framebuffer, GL_NONE);
        glNamedFramebufferReadBuffer(shadows->framebuffer, GL_NONE);
    }
    if (layer == EVERY_LAYER)
        glNamedFramebufferTexture(shadows->framebuffer, GL_DEPTH_ATTACHMENT, maps, 0);
    else
        glNamedFramebufferTextureLayer(shadows->framebuffer, GL_DEPTH_ATTACHMENT, maps, 0, layer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, shadows->framebuffer);
    glViewportIndexedf(0, 0, 0, (float)side, (float)side);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, LOOKS_BINDING, renderer->geometry.looks);
    glUseProgram(0);
}

void unbind_map(const ombro_renderer *renderer)
{
    glNamedFramebufferTexture(renderer->shadows.framebuffer, GL_DEPTH_ATTACHMENT, 0, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
}

static uint64_t draw_and_unbind(ombro_renderer *renderer, const Sight *sight)
{
    if (sight && sight->is_parallel)
        glEnable(GL_DEPTH_CLAMP);
    const uint64_t triangles = sight ? draw_meshes(renderer, sight) : 0;
    glDisable(GL_DEPTH_CLAMP);
    unbind_map(renderer);
    return triangles;
}

uint64_t draw_into_map(ombro_renderer *renderer, GLuint maps, int layer, int side,
                       const Sight *sight)
{
    bind_map(renderer, maps, layer, side);
    return draw_and_unbind(renderer, sight);
}

/* Without a sight it is only cleared. */
static void draw_map(ombro_renderer *renderer, GLuint maps, int layer, int side, const Sight *sight)
{
    bind_map(renderer, maps, layer, side);
    glClearNamedFramebufferfv(renderer->shadows.framebuffer, GL_DEPTH, 0, (GLfloat[]){0});
    draw_and_unbind(renderer, sight);
    renderer->shadows.maps_drawn += sight != NULL;
}

Sight cascade_sight(const Cascade *cascade)
{
    Sight sight = {.is_shadow = true,
                   .is_parallel = true,
                   .pixels_per_m = 1 / cascade->texel_m,
                   .clip_rows = {[3] = {0, 0, 0, 1}}};
    for (int i = 0; i < 3; i++) {
        glm_vec4_scale((float *)cascade->rows[i], i < 2 ? 2 : 1, sight.clip_rows[i]);
        sight.clip_rows[i][3] -= (float)(i < 2);
        sight.heading[i] = -cascade->rows[2][i] * cascade->depth_m;
    }
    sight_bound(&sight);
    return sight;
}

void draw_cascade(ombro_renderer *renderer, const Cascade *cascade, GLuint maps, int layer,
                  int side)
{
    const Sight sight = cascade_sight(cascade);
    draw_map(renderer, maps, layer, side, &sight);
}

/* The last holds the scenery's box, whatever the view. The others lie round the eye. */
static Cascade wanted_cascade(ombro_renderer *renderer, const struct Light *sun, int index,
                              int side)
{
    const int last = renderer->setup.shadows.cascade_count - 1;
    vec3 *box = renderer->geometry.shadowed_m, middle_m;
    const float whole_m = glm_aabb_radius(box);
    glm_aabb_center(box, middle_m);
    if (index == last)
        return cascade_round(middle_m, whole_m, sun->direction, side, 0);
    const float growth = fminf(MOST_GROWTH, powf(MOST_SPAN, 1 / (float)last)),
                radius_m = whole_m / powf(growth, (float)(last - index));
    glm_vec3_copy(renderer->frame.eye_m, middle_m);
    glm_vec3_muladds(renderer->frame.forward, LEAD * radius_m, middle_m);
    return cascade_round(middle_m, radius_m, sun->direction, side, side / SNAPS_PER_SIDE);
}

/* A cascade that waits for its turn is still right where it lies, unless the sun has moved. */
static void refresh_cascades(ombro_renderer *renderer, const struct Light *sun, int side)
{
    Shadows *shadows = &renderer->shadows;
    const int count = renderer->setup.shadows.cascade_count, set = (int)sun->shadows;
    for (int i = 0; i < count; i++) {
        Cascade *drawn = &shadows->drawn[set * MAX_CASCADES + i],
                wanted = wanted_cascade(renderer, sun, i, side);
        const bool may_wait = renderer->frame.is_continued && i >= ALWAYS_FRESH &&
                              i != shadows->next_far &&
                              glm_vec3_eqv(wanted.rows[2], drawn->rows[2]);
        if (!may_wait && DIGEST(0, wanted) != DIGEST(0, *drawn)) {
            *drawn = wanted;
            draw_cascade(renderer, drawn, shadows->cascades, set * count + i, side);
        }
    }
}

static GLuint emptied(GLuint maps)
{
    glClearTexImage(maps, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    return maps;
}

static void fit_cascades(ombro_renderer *renderer)
{
    Shadows *shadows = &renderer->shadows;
    const Lights *lights = &renderer->lights;
    const int count = (int)renderer->quality.cascades,
              side = CASCADE_TEXELS_PER_SIZE * (int)renderer->quality.shadow_size;
    int sets = count > 0 && has_lightning(renderer) ? SHADOW_SUNS : 0;
    for (uint i = 0; i < lights->sun_count; i++)
        sets = lights->items[i].shadows >= (float)sets ? (int)lights->items[i].shadows + 1 : sets;
    if (sets == 0)
        return;
    const uint64_t digest = DIGEST(meshes_digest(renderer), ((int[]){sets, count, side}));
    if (digest != shadows->cascades_digest) {
        texture_destroy(&shadows->cascades);
        shadows->cascades =
            texture_of(GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT32F, side, side, sets * count, 1);
        texture_destroy(&shadows->moving_cascades);
        if (renderer->motion.mover_count > 0)
            shadows->moving_cascades = emptied(texture_of(
                GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT32F, side, side, sets * count, 1));
        memset(shadows->cascade_areas, 0, sizeof shadows->cascade_areas);
        shadows->moving_digest = 0;
        memset(shadows->drawn, 0, sizeof shadows->drawn);
        shadows->cascades_digest = digest;
    }
    renderer->setup.shadows.cascade_count = count;
    shadows->next_far = shadows->next_far + 2 < count && shadows->next_far >= ALWAYS_FRESH
                            ? shadows->next_far + 1
                            : ALWAYS_FRESH;
    for (uint i = 0; i <= lights->sun_count; i++) {
        const struct Light *sun = i < lights->sun_count ? &lights->items[i] : &lights->flash;
        if (sun->shadows >= 0)
            refresh_cascades(renderer, sun, side);
    }
    memcpy(renderer->setup.shadows.cascades, shadows->drawn, sizeof shadows->drawn);
    set_feature(renderer, "HAS_SUN_SHADOWS", true);
}

/* Depth is near / z, as in the picture. */
Sight face_sight(const ShadowCube *cube, int face, int side)
{
    Sight sight = {.is_shadow = true,
                   .pixels_per_m = 0.5f * (float)side,
                   .clip_rows = {[2] = {0, 0, 0, cube->near_m}}};
    memcpy(sight.eye_m, cube->position_m, sizeof sight.eye_m);
    for (int i = 0; i < 3; i++) {
        float *axis = (float *)CUBE_AXES[face][i];
        glm_vec4(axis, -glm_vec3_dot(axis, sight.eye_m), sight.clip_rows[i < 2 ? i : 3]);
    }
    sight_bound(&sight);
    glm_vec4_scale(sight.clip_rows[3], -1, sight.planes[4]);
    sight.planes[4][3] += cube->range_m;
    return sight;
}

static void draw_cube(ombro_renderer *renderer, const ShadowCube *cube, int index, int side)
{
    Shadows *shadows = &renderer->shadows;
    for (int face = 0; face < CUBE_FACES; face++) {
        const Sight sight = face_sight(cube, face, side);
        const bool is_lit = cube->faces >> face & 1;
        if (is_lit || !(shadows->clear_faces[index] >> face & 1))
            draw_map(renderer, shadows->cubes, CUBE_FACES * index + face, side,
                     is_lit ? &sight : NULL);
    }
    shadows->clear_faces[index] = (uint8_t)~cube->faces;
}

static GLuint new_cubes(int side, int count)
{
    const GLuint cubes = texture_of(GL_TEXTURE_CUBE_MAP_ARRAY, GL_DEPTH_COMPONENT32F, side, side,
                                    CUBE_FACES * count, 1);
    glTextureParameteri(cubes, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTextureParameteri(cubes, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    glTextureParameteri(cubes, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(cubes, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    return cubes;
}

static void fit_cubes(ombro_renderer *renderer)
{
    Shadows *shadows = &renderer->shadows;
    const int count = (int)renderer->lights.cube_count, side = (int)renderer->quality.shadow_size;
    if (count == 0)
        return;
    const uint64_t digest = DIGEST(meshes_digest(renderer), ((int[]){count, side}));
    if (digest != shadows->cubes_digest) {
        texture_destroy(&shadows->cubes);
        texture_destroy(&shadows->moving_cubes);
        shadows->cubes = new_cubes(side, count);
        if (renderer->motion.mover_count > 0)
            shadows->moving_cubes = emptied(new_cubes(side, count));
        free(shadows->face_areas);
        shadows->face_areas = NULL;
        memset(shadows->clear_faces, 0, sizeof shadows->clear_faces);
        shadows->moving_digest = 0;
        shadows->cubes_digest = digest;
        memset(shadows->cube_digests, 0, sizeof shadows->cube_digests);
    }
    for (int i = 0; i < count; i++) {
        ShadowCube *cube = &renderer->lights.cubes[i];
        if (DIGEST(0, *cube) != shadows->cube_digests[i])
            draw_cube(renderer, cube, i, side);
        shadows->cube_digests[i] = DIGEST(0, *cube);
    }
    renderer->setup.shadows.lamp_texel = 2 / (float)side;
    set_feature(renderer, "HAS_LAMP_SHADOWS", true);
}

static void fit_clouds(ombro_renderer *renderer)
{
    /* The noise of shadows.glsl is about normal, with this deviation. It repeats far beyond what a
     * scene shows, where floats still hold the shift. */
    const double deviation = 0.48, period = 1 << 14;
    const Settings settings = settings_of(renderer);
    const double cover = settings_number(settings, "sky.cloud_shadow"),
                 size_m = settings_number(settings, "sky.cloud_size_m");
    double velocity_m_s[2] = {0};
    settings_numbers(settings, "sky.cloud_velocity_m_s", velocity_m_s, 2);
    ShadowSetup *setup = &renderer->setup.shadows;
    for (int i = 0; i < 2; i++)
        setup->cloud_shift[i] = (float)fmod(velocity_m_s[i] * renderer->time_s / size_m, period);
    setup->clouds_per_m = (float)(1 / size_m);
    /* Tukey's approximation to the normal quantile. */
    setup->cloud_threshold = (float)(deviation * 4.91 * (pow(cover, 0.14) - pow(1 - cover, 0.14)));
    set_feature(renderer, "HAS_SCREEN_CLOUDS", cover > 0);
}

ombro_status shadows_fit(ombro_renderer *renderer, ombro_error *error)
{
    Shadows *shadows = &renderer->shadows;
    shadows->maps_drawn = 0;
    shadows->moving_triangles = 0;
    renderer->setup.shadows.mesh_error = (float)renderer->quality.mesh_error_px;
    fit_clouds(renderer);
    if (renderer->geometry.instance_count == 0)
        return OMBRO_OK;
    fit_cascades(renderer);
    fit_cubes(renderer);
    ombro_status status = fit_moving_shadows(renderer, error);
    status = status ? status : context_check("drawing shadows", MEMORY_REMEDY, error);
    if (status != OMBRO_OK)
        shadows_destroy(shadows);
    return status;
}

void shadows_destroy(Shadows *shadows)
{
    glDeleteFramebuffers(1, &shadows->framebuffer);
    glDeleteTextures(1, &shadows->cascades);
    glDeleteTextures(1, &shadows->cubes);
    glDeleteTextures(1, &shadows->moving_cascades);
    glDeleteTextures(1, &shadows->moving_cubes);
    free(shadows->face_areas);
    *shadows = (Shadows){0};
}
