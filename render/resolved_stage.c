/* What rays meet once they have left resolved drops: the probe, and the floor's map. */
#include "render/renderer.h"
#include "render/side_view.h"

enum { LEAST_SIDE = 64, MOST_SIDE = 1024 };

/* Texels along the probe's side, for each row of the picture and each of render.resolved_rays. */
static const double SIDE_SHARE = 0.02;

/* In diameters of the largest drop. From so low, what overhangs the floor does not hide it. */
static const float MAPPING_HEIGHT = 0.5f;

/* From the world's origin. */
static void stage_position(const ombro_renderer *renderer, float height_m, float position_m[3])
{
    const Resolved *resolved = &renderer->resolved;
    const PictureSource source = ombro_private_picture_source(renderer->world);
    const float *probe_m = resolved->stage.probe_m;
    resolved_turn_out(&resolved->frame, (vec3){probe_m[0], height_m, probe_m[2]}, position_m);
    for (int i = 0; i < 3; i++)
        position_m[i] += (float)(resolved->source->origin_m[i] - source.origin_m[i]);
}

static ombro_status draw_floor(const ombro_renderer *renderer, int side, ombro_error *error)
{
    const Resolved *resolved = &renderer->resolved;
    const Geometry *geometry = &renderer->geometry;
    const float height_m = MAPPING_HEIGHT * resolved->stage.diameter_m;
    SideView view = {.side = side};
    stage_position(renderer, height_m, view.position_m);
    Targets targets = {0};
    TRY(targets_fit(&targets, &renderer->context, side, side, 1, 0, error));
    ombro_renderer drawer = side_view_drawer(renderer, &view, &targets);
    struct Frame *frame = &drawer.frame;
    frame->focal_px *= height_m / resolved->stage.reach_m;
    frame->is_clustered = false;
    memcpy(frame->right, resolved->frame.x_axis, sizeof(vec3));
    memcpy(frame->down, resolved->frame.z_axis, sizeof(vec3));
    glm_vec3_cross(frame->right, frame->down, frame->forward);
    upload_frame(&drawer);
    depth_pass(&drawer);

    use_program(&drawer, "resolved_floor.comp");
    bind_triangles(geometry);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, SET_STARTS_BINDING, geometry->set_starts);
    glBindTextureUnit(SOURCE_UNIT, targets.sample_numbers);
    bind_image(TARGET_IMAGE, resolved->stage.floor, 0, GL_RGBA16F);
    glUniform1f(SECOND_ARGUMENT_LOCATION, height_m);
    for (size_t set = 0; set < geometry->maps.set_count; set++) {
        glBindTextures(0, MAP_COUNT, geometry->maps.sets[set].textures);
        glUniform1i(ARGUMENT_LOCATION, (GLint)set);
        dispatch_pixels(side, side);
    }
    targets_destroy(&targets);
    return OMBRO_OK;
}

ombro_status resolved_stage_fit(ombro_renderer *renderer, ombro_error *error)
{
    const bool has_floor = renderer->resolved.frame.has_floor;
    ResolvedStage *stage = &renderer->resolved.stage;
    SideView view = {.side = LEAST_SIDE};
    while (view.side < MOST_SIDE &&
           view.side < SIDE_SHARE * renderer->frame.height * renderer->quality.resolved_rays)
        view.side *= 2;
    const uint64_t digest = DIGEST(side_view_digest(renderer, 0), view.side);
    if (digest == stage->digest)
        return OMBRO_OK;
    const int floor_side = has_floor ? view.side : 1;
    stage->digest = 0;
    texture_destroy(&stage->probe);
    texture_destroy(&stage->floor);
    stage->probe = view.cube = texture_of(GL_TEXTURE_CUBE_MAP, GL_RGBA16F, view.side, view.side, 1,
                                          pyramid_levels(view.side));
    stage->floor =
        texture_of(GL_TEXTURE_2D_ARRAY, GL_RGBA16F, floor_side, floor_side, FLOOR_LAYERS, 1);
    glClearTexImage(stage->floor, 0, GL_RGBA, GL_FLOAT, NULL);
    stage_position(renderer, stage->probe_m[1], view.position_m);
    TRY(side_view_draw(renderer, &view, error));
    halve_cube(renderer, stage->probe, view.side);
    if (has_floor)
        TRY(draw_floor(renderer, floor_side, error));
    TRY(context_check("drawing what resolved drops show", "choose a smaller size", error));
    stage->digest = digest;
    return OMBRO_OK;
}
