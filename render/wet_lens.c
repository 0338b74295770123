#include "render/wet_lens.h"

#include "render/camera.h"
#include "sim/base/checksum.h"
#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>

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
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .water = {.blobs = malloc(GLASS_HEADER_BYTES + source.blob_capacity * sizeof(struct Blob)),
                  .mist = malloc((size_t)source.mist_bytes + 1)}};
    if (!lens->water.blobs || !lens->water.mist)
        return FAIL_MEMORY(error);
    TRY(ombro_scene_copy(ombro_world_scene(air), &lens->scene, error));
    return aim_wind(lens->scene, error);
}

void wet_lens_destroy(WetLens *lens)
{
    for (size_t i = 0; i < MAX_WET_CAMERAS; i++)
        ombro_world_destroy(lens->cameras[i].world);
    for (size_t i = 0; i < MAX_PREPARED; i++)
        ombro_world_destroy(lens->prepared[i].world);
    ombro_scene_destroy(lens->scene);
    free(lens->water.blobs);
    free(lens->water.mist);
}

static double setting(const WetLens *lens, const char *key)
{
    return settings_number((Settings){.scene = lens->scene}, key);
}

static uint64_t camera_hash(const ombro_photo *photo)
{
    const double numbers[] = {photo->lens.focal_px[0],  photo->lens.focal_px[1],
                              photo->lens.center_px[0], photo->lens.center_px[1],
                              photo->offset_m[0],       photo->offset_m[1],
                              photo->offset_m[2]};
    uint64_t hash = photo->camera;
    for (size_t i = 0; i < COUNT_OF(numbers) && photo->camera == 0; i++)
        hash += scrambled((uint64_t)llround(1e3 * fmin(fmax(numbers[i], -1e9), 1e9)), i);
    return scrambled(hash, 0);
}

static Wetting wetting_for(const WetLens *lens, const ombro_photo *photo)
{
    return (Wetting){NULL,          camera_hash(photo),
                     photo->seed,   floor(photo->time_s / setting(lens, "photo.lens_wipe_s")),
                     photo->time_s, photo->rate_mm_h};
}

static double age_s(const WetLens *lens, const Wetting *wetting)
{
    return setting(lens, "photo.lens_wet_s") +
           (wetting->time_s - wetting->wipes * setting(lens, "photo.lens_wipe_s"));
}

static ombro_status start_world(const WetLens *lens, Wetting *wetting, ombro_error *error)
{
    const ombro_world_options options = {
        .size = sizeof options, .backend = OMBRO_BACKEND_CPU, .threads = 1};
    const uint64_t seed =
        scrambled(wetting->seed + wetting->camera, (uint64_t)(int64_t)wetting->wipes);
    char seed_text[32], rate[32];
    text_print(seed_text, sizeof seed_text, "%llu",
               (unsigned long long)(seed & ((1ull << 53) - 1)));
    text_from_number(rate, wetting->rate_mm_h);
    ombro_scene *scene;
    TRY(ombro_scene_copy(lens->scene, &scene, error));
    ombro_status status = ombro_scene_set(scene, "sim.seed", seed_text, error);
    status = status ? status : ombro_scene_set(scene, "rain.rate_mm_h", rate, error);
    status = status ? status : ombro_world_create(scene, &options, &wetting->world, error);
    ombro_scene_destroy(scene);
    return status;
}

/* It stays without a world if no rain reaches the lens. */
static ombro_status catch_up(const WetLens *lens, Wetting *wetting, ombro_error *error)
{
    if (!wetting->world && wetting->rate_mm_h > 0 && setting(lens, "photo.lens_wet_s") > 0 &&
        ombro_scene_item_name(lens->scene, "panes", 0))
        TRY(start_world(lens, wetting, error));
    const double steps = age_s(lens, wetting) / setting(lens, "sim.dt_s") - 1e-7;
    while (wetting->world && (double)ombro_world_steps(wetting->world) < steps)
        TRY(ombro_world_step(wetting->world, error));
    return OMBRO_OK;
}

ombro_status wet_lens_prepare(WetLens *lens, const ombro_photo *photo, ombro_error *error)
{
    Wetting wetting = wetting_for(lens, photo);
    const ombro_status status = catch_up(lens, &wetting, error);
    ombro_world *unused = wetting.world;
    if (status == OMBRO_OK && wetting.world) {
        pthread_mutex_lock(&lens->lock);
        Wetting *place = &lens->prepared[lens->prepared_count++ % MAX_PREPARED];
        unused = place->world;
        *place = wetting;
        pthread_mutex_unlock(&lens->lock);
    }
    ombro_world_destroy(unused);
    return status;
}

static void take_prepared(WetLens *lens, Wetting *wetting)
{
    pthread_mutex_lock(&lens->lock);
    for (size_t i = 0; i < MAX_PREPARED && !wetting->world; i++) {
        Wetting *other = &lens->prepared[i];
        if (other->camera == wetting->camera && other->seed == wetting->seed &&
            other->time_s == wetting->time_s && other->rate_mm_h == wetting->rate_mm_h) {
            wetting->world = other->world;
            other->world = NULL;
        }
    }
    pthread_mutex_unlock(&lens->lock);
}

static ombro_status pack_water(WetLens *lens, ombro_error *error)
{
    ombro_world *world = lens->cameras[0].world;
    const double lag_s = fmin(fmax(ombro_world_time_s(world) - age_s(lens, &lens->cameras[0]), 0),
                              setting(lens, "sim.dt_s"));
    LensWater *water = &lens->water;
    TRY(ombro_private_pack_glass(world, (float)lag_s, water->blobs, water->mist, false, error));
    const uint32_t *counts = water->blobs;
    water->mist_bytes = ombro_private_picture_source(world).mist_bytes;
    if (counts[0] + counts[1] + water->mist_bytes > 0)
        water->blob_bytes =
            GLASS_HEADER_BYTES + ((size_t)counts[0] + counts[1]) * sizeof(struct Blob);
    return OMBRO_OK;
}

ombro_status wet_lens_reach(WetLens *lens, const ombro_photo *photo, ombro_error *error)
{
    const uint64_t camera = camera_hash(photo);
    size_t place = 0;
    while (place + 1 < MAX_WET_CAMERAS && lens->cameras[place].camera != camera)
        place++;
    const Wetting before = lens->cameras[place];
    Wetting *now = lens->cameras;
    memmove(now + 1, now, place * sizeof *now);
    *now = wetting_for(lens, photo);
    lens->water.blob_bytes = lens->water.mist_bytes = 0;
    const bool is_same_rate = now->rate_mm_h == before.rate_mm_h;
    if (before.world && camera == before.camera && now->seed == before.seed &&
        now->wipes == before.wipes &&
        (now->time_s > before.time_s || (now->time_s == before.time_s && is_same_rate))) {
        char rate[32];
        text_from_number(rate, now->rate_mm_h);
        now->world = before.world;
        if (!is_same_rate)
            TRY(ombro_world_set(now->world, "rain.rate_mm_h", rate, error));
    } else {
        ombro_world_destroy(before.world);
        take_prepared(lens, now);
    }
    TRY(catch_up(lens, now, error));
    return now->world ? pack_water(lens, error) : OMBRO_OK;
}
