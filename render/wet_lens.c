#include "render/wet_lens.h"

#include "render/camera.h"
#include "sim/base/text.h"

#include <stdlib.h>

/* The wind blows straight at the camera. */
static ombro_status aim_wind(ombro_scene *scene, ombro_error *error)
{
    const Settings camera = {scene, "cameras", ombro_scene_item_name(scene, "cameras", 0)};
    const double speed_m_s = settings_number((Settings){.scene = scene}, "photo.lens_wind_m_s");
    double position_m[3] = {0}, look_at_m[3] = {0};
    settings_numbers(camera, "position_m", position_m, 3);
    settings_numbers(camera, "look_at_m", look_at_m, 3);
    const Pose pose = pose_looking(look_at_m, position_m, NULL);
    const double *back = pose.axes[POSE_FORWARD];
    char text[128];
    text_print(text, sizeof text, "[%.9g, %.9g, %.9g]", speed_m_s * back[0], speed_m_s * back[1],
               speed_m_s * back[2]);
    TRY(ombro_scene_set(scene, "wind.velocity_m_s", text, error));
    TRY(ombro_scene_set(scene, "wind.profile", "uniform", error));
    return ombro_scene_set(scene, "wind.gust_m_s", "0", error);
}

ombro_status wet_lens_create(WetLens *lens, const ombro_world *air, ombro_error *error)
{
    const PictureSource source = ombro_private_picture_source(air);
    *lens = (WetLens){
        .water = {.blobs = malloc(GLASS_HEADER_BYTES + source.blob_capacity * sizeof(struct Blob)),
                  .mist = malloc((size_t)source.mist_bytes + 1)}};
    if (!lens->water.blobs || !lens->water.mist)
        return FAIL_MEMORY(error);
    TRY(ombro_scene_copy(ombro_world_scene(air), &lens->scene, error));
    return aim_wind(lens->scene, error);
}

void wet_lens_destroy(WetLens *lens)
{
    ombro_world_destroy(lens->world);
    ombro_scene_destroy(lens->scene);
    free(lens->water.blobs);
    free(lens->water.mist);
}

/* Each wipe of each seed has a seed of its own. */
static ombro_status restart(WetLens *lens, const char *rate, ombro_error *error)
{
    const ombro_world_options options = {sizeof options, OMBRO_BACKEND_CPU, 0, 1};
    const uint64_t seed = lens->seed + (uint64_t)(int64_t)lens->wipes * 0x9e3779b97f4a7c15u;
    char text[32];
    text_print(text, sizeof text, "%llu", (unsigned long long)(seed & ((1ull << 53) - 1)));
    TRY(ombro_scene_set(lens->scene, "sim.seed", text, error));
    TRY(ombro_scene_set(lens->scene, "rain.rate_mm_h", rate, error));
    return ombro_world_create(lens->scene, &options, &lens->world, error);
}

static ombro_status run_to(WetLens *lens, double age_s, ombro_error *error)
{
    const double dt_s = settings_number((Settings){.scene = lens->scene}, "sim.dt_s");
    while ((double)ombro_world_steps(lens->world) < age_s / dt_s - 1e-7)
        TRY(ombro_world_step(lens->world, error));
    const double lag_s = fmin(fmax(ombro_world_time_s(lens->world) - age_s, 0), dt_s);
    LensWater *water = &lens->water;
    TRY(ombro_private_pack_glass(lens->world, (float)lag_s, water->blobs, water->mist, false,
                                 error));
    const uint32_t *counts = water->blobs;
    water->mist_bytes = ombro_private_picture_source(lens->world).mist_bytes;
    if (counts[0] + counts[1] + water->mist_bytes > 0)
        water->blob_bytes =
            GLASS_HEADER_BYTES + ((size_t)counts[0] + counts[1]) * sizeof(struct Blob);
    return OMBRO_OK;
}

ombro_status wet_lens_reach(WetLens *lens, const ombro_photo *photo, ombro_error *error)
{
    const Settings settings = {.scene = lens->scene};
    const double wet_s = settings_number(settings, "photo.lens_wet_s"),
                 wipe_s = settings_number(settings, "photo.lens_wipe_s"),
                 wipes = floor(photo->time_s / wipe_s);
    const bool is_same_rate = photo->rate_mm_h == lens->rate_mm_h;
    if (photo->seed != lens->seed || wipes != lens->wipes || photo->time_s < lens->time_s ||
        (photo->time_s == lens->time_s && !is_same_rate)) {
        ombro_world_destroy(lens->world);
        lens->world = NULL;
    }
    lens->seed = photo->seed;
    lens->wipes = wipes;
    lens->time_s = photo->time_s;
    lens->rate_mm_h = photo->rate_mm_h;
    lens->water.blob_bytes = lens->water.mist_bytes = 0;
    if (wet_s == 0 || !ombro_scene_item_name(lens->scene, "panes", 0) ||
        (!lens->world && photo->rate_mm_h == 0))
        return OMBRO_OK;
    char rate[32];
    text_from_number(rate, photo->rate_mm_h);
    if (!lens->world)
        TRY(restart(lens, rate, error));
    else if (!is_same_rate)
        TRY(ombro_world_set(lens->world, "rain.rate_mm_h", rate, error));
    return run_to(lens, wet_s + (photo->time_s - wipes * wipe_s), error);
}
