#include "render/renderer.h"

enum { LEAST_CAUSTICS_SIDE = 48, MOST_CAUSTICS_SIDE = 1024 };

/* render.resolved_rays at which the caustics have a texel for each row of the picture, and at which
 * they have a photon for each of a pixel's samples. */
enum { RAYS_FOR_FULL_SIDE = 48, RAYS_FOR_PHOTON = 10 };

/* In diameters of the largest drop: how far the floor's map reaches past where the drops begin, and
 * how high the probe is over it, so that it sees over the floor's edge as a falling drop does. */
static const float STAGE_MARGIN = 8, PROBE_HEIGHT = 2.5f;

/* Of its size, what the map of caustics has round the water and its shadows. */
static const float CAUSTICS_MARGIN = 0.2f;

void resolved_turn_in(const struct ResolvedFrame *frame, const float world[3], float grid[3])
{
    const float *const axes[] = {frame->x_axis, frame->y_axis, frame->z_axis};
    for (int i = 0; i < 3; i++)
        grid[i] = glm_vec3_dot((float *)axes[i], (float *)world);
}

void resolved_turn_out(const struct ResolvedFrame *frame, const float grid[3], float world[3])
{
    for (int i = 0; i < 3; i++)
        world[i] =
            frame->x_axis[i] * grid[0] + frame->y_axis[i] * grid[1] + frame->z_axis[i] * grid[2];
}

/* From the particles' origin, along the grid's axes. */
static void offset_of(const Resolved *resolved, const double position_m[3], vec3 offset_m)
{
    vec3 world_m;
    for (int i = 0; i < 3; i++)
        world_m[i] = (float)(position_m[i] - resolved->source->origin_m[i]);
    resolved_turn_in(&resolved->frame, world_m, offset_m);
}

/* By where the drops begin, so that it stands still. */
static void place_stage(Resolved *resolved, const ombro_scene *scene)
{
    ResolvedStage *stage = &resolved->stage;
    Settings drop = {scene, "resolved_drops", NULL};
    vec3 box_m[2];
    glm_aabb_invalidate(box_m);
    for (size_t i = 0; (drop.item = ombro_scene_item_name(scene, drop.list, i)); i++) {
        double position_m[3];
        vec3 offset_m;
        memcpy(position_m, resolved->source->origin_m, sizeof position_m);
        settings_numbers(drop, "position_m", position_m, 3);
        offset_of(resolved, position_m, offset_m);
        include_point(box_m, offset_m);
        stage->diameter_m =
            fmaxf(stage->diameter_m, 1e-3f * (float)settings_number(drop, "diameter_mm"));
    }
    glm_aabb_center(box_m, stage->probe_m);
    if (resolved->frame.has_floor)
        stage->probe_m[1] = PROBE_HEIGHT * stage->diameter_m;
    stage->reach_m = fmaxf(box_m[1][0] - box_m[0][0], box_m[1][2] - box_m[0][2]) / 2 +
                     STAGE_MARGIN * stage->diameter_m;
}

void resolved_create(ombro_renderer *renderer)
{
    Resolved *resolved = &renderer->resolved;
    struct ResolvedFrame *frame = &resolved->frame;
    const ResolvedPicture *source = ombro_private_picture_source(renderer->world).resolved;
    if (!source || source->capacity == 0)
        return;
    resolved->source = source;
    frame->has_floor = source->has_surface;
    if (!source->has_surface || !unit_vector(source->normal, frame->y_axis))
        glm_vec3_copy(GLM_YUP, frame->y_axis);
    glm_vec3_crossn(frame->y_axis, fabsf(frame->y_axis[2]) < 0.9f ? GLM_ZUP : GLM_XUP,
                    frame->x_axis);
    glm_vec3_cross(frame->x_axis, frame->y_axis, frame->z_axis);
    place_stage(resolved, ombro_world_scene(renderer->world));
    resolved->frame_buffer = buffer_of(0, sizeof *frame, NULL);
}

void resolved_destroy(Resolved *resolved)
{
    const GLuint textures[] = {resolved->field.atlases[0], resolved->field.atlases[1],
                               resolved->stage.probe, resolved->stage.floor, resolved->caustics};
    glDeleteTextures(COUNT_OF(textures), textures);
    glDeleteBuffers(1, &resolved->frame_buffer);
    table_destroy(&resolved->field.bricks.table);
    table_destroy(&resolved->field.sums.table);
}

void bind_resolved(const Resolved *resolved)
{
    glNamedBufferSubData(resolved->frame_buffer, 0, sizeof resolved->frame, &resolved->frame);
    glBindBufferBase(GL_UNIFORM_BUFFER, RESOLVED_FRAME_BINDING, resolved->frame_buffer);
    glBindTextureUnit(BRICKS_UNIT, resolved->field.bricks.table.texture);
    glBindTextureUnit(FIELD_UNIT, resolved->field.atlases[0]);
}

/* Round the water and the shadows that it may throw, within the floor's map. */
static void frame_caustics(ombro_renderer *renderer)
{
    struct ResolvedFrame *frame = &renderer->resolved.frame;
    vec3 *water = renderer->resolved.field.box, shaded[2];
    memcpy(shaded, water, sizeof shaded);
    lighting_place(&renderer->lights, true, &renderer->frame);
    for (uint i = 0; i < renderer->frame.light_count && i < CAUSTIC_LIGHTS; i++) {
        const struct Light *light = &renderer->lights.seen[i];
        const bool is_sun = i < renderer->frame.sun_count;
        vec3 source;
        resolved_turn_in(frame, is_sun ? light->direction : light->position_m, source);
        for (int corner = 0; corner < 4; corner++) {
            vec3 point = {water[corner & 1][0], water[1][1], water[corner >> 1][2]}, way;
            for (int k = 0; k < 3; k++)
                way[k] = is_sun ? source[k] : point[k] - frame->eye[k] - source[k] / frame->voxel_m;
            if (way[1] < 0)
                glm_vec3_muladds(way, (frame->origin[1] - point[1]) / way[1], point);
            include_point(shaded, point);
        }
    }
    for (int i = 0; i < 2; i++) {
        const float middle = frame->probe[2 * i], reach = frame->floor_reach;
        const float low = glm_clamp(shaded[0][2 * i], middle - reach, middle + reach),
                    high = glm_clamp(shaded[1][2 * i], middle - reach, middle + reach);
        const float margin = CAUSTICS_MARGIN * (high - low) + frame->radius;
        frame->caustics_corner[i] = low - margin;
        frame->caustics_size[i] = high - low + 2 * margin;
    }
}

static ombro_status fit_caustics(ombro_renderer *renderer, ombro_error *error)
{
    Resolved *resolved = &renderer->resolved;
    struct ResolvedFrame *frame = &resolved->frame;
    const int side = frame->has_floor ? (int)glm_clamp((float)renderer->frame.height *
                                                           (float)frame->rays / RAYS_FOR_FULL_SIDE,
                                                       LEAST_CAUSTICS_SIDE, MOST_CAUSTICS_SIDE)
                                      : 1;
    if (side != frame->caustics_side) {
        texture_destroy(&resolved->caustics);
        resolved->caustics = texture_of(GL_TEXTURE_2D, GL_RGBA16F, side, side, 1, 1);
        glClearTexImage(resolved->caustics, 0, GL_RGBA, GL_FLOAT, NULL);
        frame->caustics_side = side;
    }
    frame->photons = frame->samples * (1 + frame->rays / RAYS_FOR_PHOTON);
    frame_caustics(renderer);
    return table_grow(&resolved->field.sums, GL_R32UI, sizeof(uint), sizeof(int[4]) * side * side,
                      error);
}

static int sample_count(const ombro_renderer *renderer, const ombro_view *view)
{
    const Quality *quality = &renderer->quality;
    if (view->flags & OMBRO_VIEW_CONTINUED)
        return renderer->frame.upscaling > 1 ? 1 : 2 * (int)quality->samples;
    return (int)fmax(quality->samples, renderer->history.turns);
}

ombro_status resolved_fit(ombro_renderer *renderer, const ombro_view *view, ombro_error *error)
{
    Resolved *resolved = &renderer->resolved;
    struct ResolvedFrame *frame = &resolved->frame;
    TRY(resolved_field_fit(renderer, error));
    if (frame->brick_count == 0)
        return OMBRO_OK;
    vec3 eye_m;
    offset_of(resolved, view->position_m, eye_m);
    for (int i = 0; i < 3; i++) {
        frame->eye[i] = frame->origin[i] + eye_m[i] / frame->voxel_m;
        frame->probe[i] = frame->origin[i] + resolved->stage.probe_m[i] / frame->voxel_m;
    }
    frame->radius = resolved->stage.diameter_m / 2 / frame->voxel_m;
    frame->floor_reach = resolved->stage.reach_m / frame->voxel_m;
    frame->samples = sample_count(renderer, view);
    frame->rays = (int)renderer->quality.resolved_rays;
    return fit_caustics(renderer, error);
}
