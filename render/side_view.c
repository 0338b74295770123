#include "render/side_view.h"

#include "render/raster.h"
#include "render/renderer.h"

/* So that a wall just behind a pane shows. */
static const float NEAR_M = 1e-5f;

static Features side_features(const ombro_renderer *renderer, uint32_t link)
{
    Programs *programs = renderer->programs;
    return renderer->features &
           ~(programs_features(programs, "HAS_SCREEN_", false) |
             programs_features(programs, "HAS_SAMPLES", true) |
             programs_features(programs, "HAS_WATER", true) |
             (link ? 0 : programs_features(programs, "HAS_MOVING_SHADOWS", true)));
}

static struct Frame side_frame(const struct Frame *main, int side)
{
    struct Frame frame = {.focal_px = 0.5f * (float)side,
                          .center_px = {0.5f * (float)side, 0.5f * (float)side},
                          .near_m = NEAR_M,
                          .white_cd_m2 = main->white_cd_m2,
                          .width = side,
                          .height = side,
                          .samples = 1,
                          .is_clustered = main->is_clustered,
                          .is_side_view = true,
                          .sample_places = {{0.5f, 0.5f}}};
    memcpy(frame.zenith, main->zenith, sizeof(vec3));
    memcpy(frame.horizon, main->horizon, sizeof(vec3));
    memcpy(frame.ground, main->ground, sizeof(vec3));
    return frame;
}

uint64_t side_view_digest(const ombro_renderer *renderer, uint32_t link)
{
    const struct Setup *setup = &renderer->setup;
    const struct Frame frame = side_frame(&renderer->frame, 0);
    AirSetup air = setup->air;
    air.froxels_far_m = 0;
    uint64_t digest = DIGEST(DIGEST(side_features(renderer, link), frame), renderer->quality);
    digest = DIGEST(DIGEST(DIGEST(digest, setup->sky), setup->ambient), air);
    digest = DIGEST(digest, renderer->sky.digest);
    for (uint i = 0; i < renderer->lights.count; i++) {
        const struct Light light = light_shown(&renderer->lights.items[i], link != 0);
        digest = DIGEST(digest, light);
    }
    return link ? DIGEST(DIGEST(digest, link), renderer->motion.digest) : digest;
}

/* With the passes of a picture. `face` is the renderer, with a face's targets and frame. */
static void draw_face(ombro_renderer *face, GLuint cube, int index)
{
    struct Frame *frame = &face->frame;
    memcpy(frame->right, CUBE_AXES[index][0], sizeof(vec3));
    memcpy(frame->down, CUBE_AXES[index][1], sizeof(vec3));
    memcpy(frame->forward, CUBE_AXES[index][2], sizeof(vec3));
    upload_frame(face);
    clusters_pass(face);
    depth_pass(face);
    surfaces_pass(face);
    resolve_pass(face);
    air_pass(face);
    use_variant(face, "probe.comp", "FACE");
    glBindTextureUnit(SOURCE_UNIT, face->targets.light);
    glBindTextureUnit(DEPTH_UNIT, face->targets.depth_ranges);
    glBindImageTexture(TARGET_IMAGE, cube, 0, GL_FALSE, index, GL_WRITE_ONLY, GL_RGBA16F);
    dispatch_pixels(frame->width, frame->height);
}

ombro_renderer side_view_drawer(const ombro_renderer *renderer, const SideView *view,
                                const Targets *targets)
{
    ombro_renderer face = *renderer;
    face.frame = side_frame(&renderer->frame, view->side);
    memcpy(face.frame.eye_m, view->position_m, sizeof(vec3));
    face.features = side_features(renderer, view->link);
    face.shown_link = view->link;
    face.targets = *targets;
    return face;
}

ombro_status side_view_draw_face(const ombro_renderer *renderer, const SideView *view, int index,
                                 Targets *targets, ombro_error *error)
{
    const size_t part_bytes =
        view->link && raster_is_wanted(renderer) ? raster_part_bytes(renderer) : 0;
    TRY(targets_fit(targets, &renderer->context, view->side, view->side, 1, part_bytes, error));
    ombro_renderer face = side_view_drawer(renderer, view, targets);
    if (renderer->motion.others)
        geometry_show(&renderer->geometry);
    draw_face(&face, view->cube, index);
    return OMBRO_OK;
}

ombro_status side_view_draw(const ombro_renderer *renderer, const SideView *view,
                            ombro_error *error)
{
    Targets targets = {0};
    for (int i = 0; i < CUBE_FACES; i++)
        TRY(side_view_draw_face(renderer, view, i, &targets, error));
    targets_destroy(&targets);
    return OMBRO_OK;
}

void halve_cube(const ombro_renderer *renderer, GLuint cube, int side)
{
    glBindTextureUnit(PROBE_UNIT, cube);
    use_program(renderer, "probe.comp");
    for (int level = 1; level < pyramid_levels(side); level++) {
        glUniform2i(ARGUMENT_LOCATION, level - 1, -1);
        bind_image(TARGET_IMAGE, cube, level, GL_RGBA16F);
        dispatch_layers(side >> level, side >> level, CUBE_FACES);
    }
}
