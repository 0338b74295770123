/* Bakes how much of the sky each voxel sees, from a shadow map for each of many directions. */
#include "render/renderer.h"

/* The volume has this many voxels for each direction, so that one key sets its quality. */
enum {
    VOXELS_PER_RAY = 12000,
    MOST_VOXELS = 4000000,
    MOST_ALONG_AXIS = 1024,
    MAP_TEXELS_PER_VOXEL = 3,
    LARGEST_MAP = 2048
};

/* Round the scenery's box, as shares of its height: what it hides of the sky fades with distance.
 */
static const float SIDE_MARGIN = 1, TOP_MARGIN = 0.1f;

static void plan_volume(ombro_renderer *renderer, int counts[3])
{
    AmbientSetup *setup = &renderer->setup.ambient;
    vec3 *box = renderer->geometry.subject_m, size_m;
    glm_vec3_sub(box[1], box[0], size_m);
    const float height_m = fmaxf(size_m[1], 0.01f * glm_vec3_max(size_m));
    const vec3 margins_m = {SIDE_MARGIN * height_m, TOP_MARGIN * height_m, SIDE_MARGIN * height_m};
    glm_vec3_muladds((float *)margins_m, 2, size_m);
    const double voxels = fmin(VOXELS_PER_RAY * renderer->quality.sky_rays, MOST_VOXELS);
    setup->voxel_m = (float)fmax(cbrt((double)size_m[0] * size_m[1] * size_m[2] / voxels),
                                 glm_vec3_max(size_m) / MOST_ALONG_AXIS);
    for (int i = 0; i < 3; i++) {
        counts[i] = (int)ceilf(size_m[i] / setup->voxel_m) + 1;
        setup->volume_min_m[i] = box[0][i] - margins_m[i];
        setup->volume_size_m[i] = (float)counts[i] * setup->voxel_m;
    }
}

/* Fibonacci's spiral over the upper half of the sphere. */
static void ray_down(int index, int count, vec3 direction)
{
    const float up = ((float)index + 0.5f) / (float)count, turn = 2.39996323f * (float)index,
                out = sqrtf(1 - up * up);
    glm_vec3_copy((vec3){out * cosf(turn), -up, out * sinf(turn)}, direction);
}

static void bake(ombro_renderer *renderer, const int counts[3])
{
    AmbientSetup *setup = &renderer->setup.ambient;
    const int rays = (int)renderer->quality.sky_rays;
    const float radius_m = glm_vec3_norm(setup->volume_size_m) / 2;
    const int side = (int)fminf(MAP_TEXELS_PER_VOXEL * 2 * radius_m / setup->voxel_m, LARGEST_MAP);
    vec3 middle_m;
    glm_vec3_copy(setup->volume_min_m, middle_m);
    glm_vec3_muladds(setup->volume_size_m, 0.5f, middle_m);
    const GLuint map = texture_of(GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT32F, side, side, 1, 1);
    const GLuint sums = texture_of(GL_TEXTURE_3D, GL_RGBA32F, counts[0], counts[1], counts[2], 1);
    texture_destroy(&renderer->ambient.openness);
    renderer->ambient.openness =
        texture_of(GL_TEXTURE_3D, GL_RGBA16F, counts[0], counts[1], counts[2], 1);
    upload_frame(renderer);
    for (int i = 0; i < rays; i++) {
        vec3 direction;
        ray_down(i, rays, direction);
        const Cascade cascade = cascade_round(middle_m, radius_m, direction, side, 0);
        draw_cascade(renderer, &cascade, map, 0, side);
        use_program(renderer, "openness.comp");
        glUniform2i(ARGUMENT_LOCATION, i, rays);
        glUniform4fv(SECOND_ARGUMENT_LOCATION, 3, cascade.rows[0]);
        glBindTextureUnit(SOURCE_UNIT, map);
        bind_image(TARGET_IMAGE, renderer->ambient.openness, 0, GL_RGBA16F);
        bind_image(DEPTH_IMAGE, sums, 0, GL_RGBA32F);
        dispatch_layers(counts[0], counts[1], counts[2]);
    }
    glDeleteTextures(1, &map);
    glDeleteTextures(1, &sums);
}

ombro_status openness_fit(ombro_renderer *renderer, ombro_error *error)
{
    if (renderer->quality.sky_rays == 0 || !renderer->geometry.has_subject)
        return OMBRO_OK;
    int counts[3];
    plan_volume(renderer, counts);
    const uint64_t digest = DIGEST(DIGEST(meshes_digest(renderer), renderer->quality.sky_rays),
                                   renderer->geometry.subject_m);
    if (digest != renderer->ambient.openness_digest) {
        renderer->ambient.openness_digest = 0;
        bake(renderer, counts);
        TRY(context_check("baking the sky's light", "lower render.sky_rays", error));
        renderer->ambient.openness_digest = digest;
    }
    set_feature(renderer, "HAS_OPENNESS", true);
    return OMBRO_OK;
}
