#include "render/renderer.h"

#include <stdlib.h>

/* Of render.streak_distance_m, where haze starts to take over. */
static const float FADING_SHARE = 0.6f;

/* How far drops are drawn outside the domain: unless render.streak_distance_m is given, and at
 * most.
 */
static const double USUAL_OPEN_M = 30, MOST_OPEN_M = 500;

static const float EVERYWHERE_M = 1e12f;

enum { MOST_COLUMNS = 1024, FEWEST_SLICES = 24 };

static float extinction_per_m(Settings settings, const char *key)
{
    double visibility_m = INFINITY;
    settings_numbers(settings, key, &visibility_m, 1);
    return (float)(VISIBILITY_DEPTH / visibility_m);
}

static double streak_distance_m(const ombro_renderer *renderer)
{
    const Settings settings = settings_of(renderer);
    const double distance_m = renderer->quality.streak_distance_m;
    if (settings_number(settings, "render.streaks") == 0)
        return 0;
    const bool is_given = settings_number(settings, "render.streak_distance_m") > 0;
    return renderer->has_open_rain ? fmin(distance_m, is_given ? MOST_OPEN_M : USUAL_OPEN_M)
                                   : distance_m;
}

static AirSetup read_air(const ombro_renderer *renderer)
{
    const Settings settings = settings_of(renderer);
    const PictureSource source = ombro_private_picture_source(renderer->world);
    double base_m = settings_number(settings, "wind.ground_m"), low[3] = {0}, high[3] = {0};
    settings_numbers(settings, "fog.base_m", &base_m, 1);
    settings_numbers(settings, "domain.min_m", low, 3);
    settings_numbers(settings, "domain.max_m", high, 3);
    const bool is_open = renderer->has_open_rain;
    const float faded_m = (float)streak_distance_m(renderer);
    AirSetup air = {
        .fog_per_m = extinction_per_m(settings, "fog.visibility_m"),
        .ground_fog_per_m = extinction_per_m(settings, "fog.ground_visibility_m"),
        .ground_fog_m = (float)(base_m - source.origin_m[1]),
        .ground_fog_height_m = (float)settings_number(settings, "fog.height_m"),
        .anisotropy = (float)settings_number(settings, "fog.anisotropy"),
        .rain_per_m = is_open ? (float)renderer->open_rain->cover_per_m : source.rain_cover_per_m,
        .rain_top_m =
            (float)(high[1] - source.origin_m[1] + settings_number(settings, "fog.rain_height_m")),
        .fading_m = FADING_SHARE * faded_m,
        .faded_m = faded_m,
        .form = (int)renderer->style.fog_form[0]};
    settings_floats(settings, "fog.albedo", air.albedo, 3);
    for (int i = 0; i < 3; i++) {
        air.streaks_min_m[i] = is_open ? -EVERYWHERE_M : (float)(low[i] - source.origin_m[i]);
        air.streaks_max_m[i] = is_open ? EVERYWHERE_M : (float)(high[i] - source.origin_m[i]);
    }
    return air;
}

/* Past every lamp and shadow, in steps so that a moving camera seldom changes it. */
static float froxels_far_m(ombro_renderer *renderer)
{
    vec3 *box = renderer->geometry.shadowed_m, middle_m;
    glm_aabb_center(box, middle_m);
    float far_m = renderer->geometry.has_subject
                      ? glm_vec3_distance(middle_m, renderer->frame.eye_m) + glm_aabb_radius(box)
                      : 1;
    const Lights *lights = &renderer->lights;
    for (uint i = lights->sun_count; i < lights->count; i++)
        far_m = fmaxf(far_m, glm_vec3_distance(lights->items[i].position_m, renderer->frame.eye_m) +
                                 fminf(lights->items[i].range_m, 100));
    return exp2f(ceilf(2 * log2f(far_m)) / 2);
}

static void fit_froxels(ombro_renderer *renderer)
{
    Atmosphere *air = &renderer->air;
    const struct Frame *frame = &renderer->frame;
    const double rows = fmin(renderer->quality.froxels, frame->height);
    const int counts[3] = {(int)fmin(ceil(rows * frame->width / frame->height), MOST_COLUMNS),
                           (int)rows, (int)fmax(0.7 * renderer->quality.froxels, FEWEST_SLICES)};
    renderer->setup.air.froxels_far_m = froxels_far_m(renderer);
    set_feature(renderer, "HAS_SCREEN_FROXELS", true);
    if (memcmp(counts, air->counts, sizeof counts) == 0)
        return;
    memcpy(air->counts, counts, sizeof counts);
    GLuint *textures[] = {&air->sources[0], &air->sources[1], &air->drops[0], &air->drops[1],
                          &air->sums};
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        texture_destroy(textures[i]);
        *textures[i] = texture_of(GL_TEXTURE_3D, GL_RGBA16F, counts[0], counts[1], counts[2], 1);
    }
}

static ombro_status fit_bows(Atmosphere *air, ombro_error *error)
{
    if (air->bows)
        return OMBRO_OK;
    vec4 *phases = calloc(BOW_TEXELS, sizeof *phases);
    if (!phases)
        return FAIL_MEMORY(error);
    tabulate_bows(phases);
    air->bows = texture_of(GL_TEXTURE_2D, GL_RGBA16F, BOW_TEXELS, 1, 1, 1);
    glTextureSubImage2D(air->bows, 0, 0, 0, BOW_TEXELS, 1, GL_RGBA, GL_FLOAT, phases);
    free(phases);
    return OMBRO_OK;
}

ombro_status air_fit(ombro_renderer *renderer, ombro_error *error)
{
    const AirSetup air = renderer->setup.air = read_air(renderer);
    renderer->open_rain->reach_m = air.faded_m;
    const bool has_bows = renderer->quality.rainbow != 0 && renderer->lights.sun_count > 0;
    const bool has_haze =
        renderer->quality.haze != 0 && air.fog_per_m + air.ground_fog_per_m + air.rain_per_m > 0;
    set_feature(renderer, "HAS_BOWS", has_bows);
    set_feature(renderer, "HAS_HAZE", has_haze);
    if (has_bows)
        TRY(fit_bows(&renderer->air, error));
    if (has_haze && renderer->quality.froxels > 0 && !has_feature(renderer, "HAS_PHOTO"))
        fit_froxels(renderer);
    return context_check("making room for the haze", "lower render.froxels", error);
}

ombro_status air_open(ombro_renderer *renderer, OpenWeather weather, ombro_error *error)
{
    renderer->has_open_rain = true;
    return ombro_private_open_rain(renderer->world, weather, renderer->open_rain, error);
}

void air_destroy(Atmosphere *air)
{
    glDeleteTextures(2, air->sources);
    glDeleteTextures(2, air->drops);
    glDeleteTextures(1, &air->sums);
    glDeleteTextures(1, &air->bows);
}
