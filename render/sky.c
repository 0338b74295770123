#include "render/renderer.h"

#include <stdlib.h>

enum { COARSE_WIDTH = 512, MOST_PAINTED_WIDTH = 2048, MOST_IMAGE_WIDTH = 4096 };

/* The luminance that just saturates a sensor at EV 0 and ISO 100 (Lagarde and de Rousiers 2014). */
static const double WHITE_AT_EV0_CD_M2 = 1.2, PLAIN_EV100 = 8;

/* By SkyModel. An overcast's horizon is the CIE's; the other figures are only typical. */
static const struct {
    vec3 zenith_cd_m2, horizon_shares;
    float whiteness; /* of the zenith, in a picture that suits it */
} MODELS[] = {{{11, 15, 24}, {1.0f / 3, 1.0f / 3, 1.0f / 3}, 0},
              {{2300, 2450, 2700}, {1.0f / 3, 1.0f / 3, 1.0f / 3}, 1.1f},
              {{5, 8, 16}, {2, 1.6f, 1.2f}, 0.22f},
              {{0.07f, 0.1f, 0.19f}, {5, 2.8f, 1.5f}, 0.02f}};

static const float IMAGE_WHITENESS = 0.7f;

static ombro_status upload(const Panorama *whole, int most_width, GLuint *texture,
                           ombro_error *error)
{
    Panorama shrunk = {0};
    if (whole->width > most_width)
        TRY(panorama_shrink(whole, most_width, &shrunk, error));
    const Panorama *panorama = shrunk.texels ? &shrunk : whole;
    *texture = texture_of(GL_TEXTURE_2D, GL_RGB32F, panorama->width, panorama->height, 1, 1);
    glTextureParameteri(*texture, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTextureSubImage2D(*texture, 0, 0, 0, panorama->width, panorama->height, GL_RGB, GL_FLOAT,
                        panorama->texels);
    free(shrunk.texels);
    return OMBRO_OK;
}

/* Frees the panorama. */
static ombro_status adopt(Sky *sky, Panorama *panorama, ombro_error *error)
{
    sky_destroy(sky);
    panorama_mean(panorama, sky->mean);
    ombro_status status = upload(panorama, MOST_IMAGE_WIDTH, &sky->sharp, error);
    status = status ? status : upload(panorama, COARSE_WIDTH, &sky->coarse, error);
    free(panorama->texels);
    return status;
}

ombro_status sky_create(Sky *sky, const ombro_scene *scene, ombro_error *error)
{
    const char *path = settings_text((Settings){.scene = scene}, "sky.image");
    if (!*path)
        return OMBRO_OK;
    Panorama panorama;
    ombro_error cause;
    const ombro_status status = panorama_load(path, &panorama, &cause);
    if (status != OMBRO_OK)
        return FAIL(error, status, "sky.image: %s", cause.message);
    TRY(adopt(sky, &panorama, error));
    sky->is_image = true;
    return OMBRO_OK;
}

void sky_destroy(Sky *sky)
{
    glDeleteTextures(1, &sky->sharp);
    glDeleteTextures(1, &sky->coarse);
    *sky = (Sky){0};
}

/* In cd/m2. */
typedef struct Gradient {
    SkyModel model;
    vec3 zenith, horizon;
} Gradient;

static Gradient gradient_of(const ombro_renderer *renderer)
{
    const Settings settings = settings_of(renderer);
    Gradient sky = {.model = (SkyModel)settings_choice(settings, "sky.model")};
    memcpy(sky.zenith, MODELS[sky.model].zenith_cd_m2, sizeof sky.zenith);
    settings_floats(settings, "sky.luminance_cd_m2", sky.zenith, 3);
    glm_vec3_mul(sky.zenith, (float *)MODELS[sky.model].horizon_shares, sky.horizon);
    settings_floats(settings, "sky.horizon_cd_m2", sky.horizon, 3);
    if (renderer->sky.is_image) {
        glm_vec3_scale((float *)renderer->sky.mean,
                       (float)settings_number(settings, "sky.image_cd_m2"), sky.zenith);
        glm_vec3_copy(sky.zenith, sky.horizon);
    }
    return sky;
}

void sky_expose(ombro_renderer *renderer)
{
    const Gradient sky = gradient_of(renderer);
    const float whiteness = renderer->sky.is_image ? IMAGE_WHITENESS : MODELS[sky.model].whiteness;
    double ev100 = whiteness > 0 && sky.zenith[1] > 0
                       ? fmin(fmax(log2(sky.zenith[1] / whiteness / WHITE_AT_EV0_CD_M2), -10), 24)
                       : PLAIN_EV100;
    settings_numbers(settings_of(renderer), "render.ev100", &ev100, 1);
    if (renderer->frame.white_cd_m2 == 0)
        renderer->frame.white_cd_m2 = (float)(WHITE_AT_EV0_CD_M2 * exp2(ev100));
}

static ombro_status paint(ombro_renderer *renderer, const Gradient *gradient, ombro_error *error)
{
    int width = COARSE_WIDTH;
    while (width < MOST_PAINTED_WIDTH && width < 2 * renderer->frame.height)
        width *= 2;
    const uint64_t digest = DIGEST((uint64_t)width, *gradient);
    if (digest == renderer->sky.digest)
        return OMBRO_OK;
    Panorama panorama;
    TRY(panorama_paint(gradient->model, gradient->zenith, gradient->horizon, width, &panorama,
                       error));
    TRY(adopt(&renderer->sky, &panorama, error));
    renderer->sky.digest = digest;
    return OMBRO_OK;
}

ombro_status sky_fit(ombro_renderer *renderer, ombro_error *error)
{
    const Settings settings = settings_of(renderer);
    const Gradient gradient = gradient_of(renderer);
    const Sky *sky = &renderer->sky;
    const Lights *lights = &renderer->lights;
    struct Frame *frame = &renderer->frame;
    const bool is_painted =
        !sky->is_image && gradient.model != SKY_PLAIN && !has_feature(renderer, "HAS_PHOTO");
    if (is_painted)
        TRY(paint(renderer, &gradient, error));
    set_feature(renderer, "HAS_PANORAMA", is_painted || sky->is_image);
    /* Without probes, a painted sky lights things as its gradient does. */
    set_feature(renderer, "HAS_SKY_CUBE",
                sky->is_image || (is_painted && renderer->quality.probes != 0));
    renderer->setup.sky =
        (SkySetup){.scale = (is_painted ? 1 : (float)settings_number(settings, "sky.image_cd_m2")) /
                            frame->white_cd_m2,
                   .turn = (float)(settings_number(settings, "sky.rotation_deg") / 360),
                   .has_ground = is_painted};
    const double albedo = settings_number(settings, "sky.ground_albedo");
    for (int i = 0; i < 3; i++) {
        frame->zenith[i] = gradient.zenith[i] / frame->white_cd_m2;
        frame->horizon[i] = gradient.horizon[i] / frame->white_cd_m2;
        double illuminance = M_PI * (is_painted ? sky->mean[i] / frame->white_cd_m2
                                                : (frame->horizon[i] + 2 * frame->zenith[i]) / 3);
        for (const struct Light *sun = lights->items; sun < lights->items + lights->sun_count;
             sun++)
            illuminance += sun->strength[i] * fmaxf(-sun->direction[1], 0);
        frame->ground[i] = (float)(albedo * illuminance / M_PI);
    }
    return OMBRO_OK;
}
