/* An augmenter's life, and from a photo to a view. Its world never steps: it lends the renderer a
 * back end, the laws of the rain and a cover glass. */
#include "render/images/bitmap.h"
#include "render/renderer.h"
#include "render/wet_lens.h"
#include "sim/base/abi.h"
#include "sim/base/lens.h"
#include "sim/base/triples.h"

_Static_assert(sizeof(ombro_photo) == 48 + sizeof(ombro_lens) + 25 * sizeof(double),
               "ombro_photo has no padding");

static const double MAX_PLACE_M = 1e9;

struct ombro_augmenter {
    ombro_world *world;
    ombro_renderer *renderer;
    WetLens lens;
};

static ombro_status check_scene(const ombro_scene *scene, ombro_error *error)
{
    const char *camera = ombro_scene_item_name(scene, "cameras", 0);
    Settings pane = {scene, "panes", NULL};
    bool is_fit = camera && !ombro_scene_item_name(scene, "objects", 0) &&
                  !ombro_scene_item_name(scene, "keyframes", 0) &&
                  strcmp(settings_text((Settings){.scene = scene}, "domain.outside"), "drops") == 0;
    for (size_t i = 0; is_fit && (pane.item = ombro_scene_item_name(scene, "panes", i)); i++)
        is_fit = strcmp(settings_text(pane, "camera"), camera) == 0;
    return is_fit ? OMBRO_OK
                  : FAIL(error, OMBRO_BAD_INPUT,
                         "rain over a photo needs a scene with `base: photo`, and without objects, "
                         "keyframes or further panes");
}

static ombro_status start(ombro_augmenter *augmenter, const ombro_scene *scene,
                          const ombro_world_options *world_options,
                          const ombro_renderer_options *renderer_options, ombro_error *error)
{
    TRY(check_scene(scene, error));
    TRY(ombro_world_create(scene, world_options, &augmenter->world, error));
    TRY(ombro_renderer_create(augmenter->world, renderer_options, &augmenter->renderer, error));
    const char *note;
    for (size_t i = 0; (note = ombro_world_note(augmenter->world, i)); i++)
        notes_add(&augmenter->renderer->notes, "%s", note);
    return wet_lens_create(&augmenter->lens, augmenter->world, error);
}

ombro_status ombro_augmenter_create(const ombro_scene *scene,
                                    const ombro_world_options *world_options,
                                    const ombro_renderer_options *renderer_options,
                                    ombro_augmenter **augmenter, ombro_error *error)
{
    REQUIRE(augmenter, error);
    *augmenter = NULL;
    ombro_scene *usual = NULL;
    if (!scene)
        TRY(ombro_scene_parse("base: photo", &usual, error));
    ombro_augmenter *made = calloc(1, sizeof *made);
    const ombro_status status =
        made ? start(made, scene ? scene : usual, world_options, renderer_options, error)
             : FAIL_MEMORY(error);
    ombro_scene_destroy(usual);
    if (status == OMBRO_OK)
        *augmenter = made;
    else
        ombro_augmenter_destroy(made);
    return status;
}

void ombro_augmenter_destroy(ombro_augmenter *augmenter)
{
    if (!augmenter)
        return;
    wet_lens_destroy(&augmenter->lens);
    ombro_renderer_destroy(augmenter->renderer);
    ombro_world_destroy(augmenter->world);
    free(augmenter);
}

const ombro_scene *ombro_augmenter_scene(const ombro_augmenter *augmenter)
{
    return augmenter ? ombro_world_scene(augmenter->world) : NULL;
}

const char *ombro_augmenter_note(const ombro_augmenter *augmenter, size_t index)
{
    return augmenter ? ombro_renderer_note(augmenter->renderer, index) : NULL;
}

static Settings camera_of(const ombro_augmenter *augmenter)
{
    const ombro_scene *scene = ombro_world_scene(augmenter->world);
    return (Settings){scene, "cameras", ombro_scene_item_name(scene, "cameras", 0)};
}

static ombro_status check_size(const ombro_augmenter *augmenter, const ombro_photo *photo,
                               ombro_error *error)
{
    return augmenter ? CHECK_SIZE(photo, ombro_photo, error)
                     : FAIL(error, OMBRO_BAD_INPUT, "give an augmenter");
}

ombro_status ombro_augmenter_defaults(const ombro_augmenter *augmenter, ombro_photo *photo,
                                      ombro_error *error)
{
    TRY(check_size(augmenter, photo, error));
    const Settings settings = settings_of(augmenter->renderer);
    *photo = (ombro_photo){.size = sizeof *photo,
                           .rate_mm_h = settings_number(settings, "rain.rate_mm_h"),
                           .exposure_s = settings_number(camera_of(augmenter), "exposure_s"),
                           .seed = (uint64_t)settings_number(settings, "sim.seed")};
    return OMBRO_OK;
}

static ombro_status check_weather(const ombro_photo *photo, ombro_error *error)
{
    if (photo->flags || photo->up_axis < OMBRO_UP_Y || photo->up_axis > OMBRO_UP_MINUS_Y)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the photo's flags must be 0, and its up_axis an ombro_up_axis");
    if (!(photo->rate_mm_h >= 0 && photo->rate_mm_h <= OMBRO_PHOTO_MAX_RATE_MM_H))
        return FAIL(error, OMBRO_BAD_INPUT, "the rate is %g mm/h; give one from 0 to %g",
                    photo->rate_mm_h, OMBRO_PHOTO_MAX_RATE_MM_H);
    if (!(fabs(photo->time_s) <= OMBRO_PHOTO_MAX_TIME_S))
        return FAIL(error, OMBRO_BAD_INPUT, "the time is %g s; give it in seconds, within %g",
                    photo->time_s, OMBRO_PHOTO_MAX_TIME_S);
    if (photo->seed >> 53)
        return FAIL(error, OMBRO_BAD_INPUT, "the seed must be a whole number from 0 to 2^53 - 1");
    return OMBRO_OK;
}

static ombro_status check_pixels(const ombro_photo *photo, size_t capacity_bytes,
                                 ombro_error *error)
{
    if (photo->width < 1 || photo->height < 1 || photo->width > MAX_BITMAP_SIDE ||
        photo->height > MAX_BITMAP_SIDE)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the photo is %d x %d; give one of 1 to %d pixels a side", photo->width,
                    photo->height, MAX_BITMAP_SIDE);
    if (!photo->pixels || !photo->depth_m || photo->channels < 1 || photo->channels > 4 ||
        photo->sample_type < OMBRO_SAMPLE_UINT8 || photo->sample_type > OMBRO_SAMPLE_FLOAT32)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the photo needs pixels, depths, 1 to 4 channels and an ombro_sample_type");
    if (capacity_bytes < photo_bytes(photo))
        return FAIL(error, OMBRO_BAD_INPUT, "the result needs room for %zu bytes",
                    photo_bytes(photo));
    return lens_check_center(&photo->lens, photo->width, photo->height, error);
}

static ombro_status read_pose(const ombro_photo *photo, Pose *pose, Notes *notes,
                              ombro_error *error)
{
    bool is_given = false;
    for (int i = 0; i < 12; i++)
        is_given |= photo->world_from_camera[i] != 0;
    *pose = pose_looking((const double[]){0, 0, 0}, (const double[]){0, 0, -1}, NULL);
    const bool is_sound = !is_given || pose_from_numbers(photo->world_from_camera, 12, pose);
    double place_m[3];
    pose_point(pose, photo->offset_m, place_m);
    memcpy(pose->position_m, place_m, sizeof place_m);
    if (!is_sound || !(length3(place_m) <= MAX_PLACE_M))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the pose must be a rotation without scale, and a position within %g m",
                    MAX_PLACE_M);
    *pose = pose_upright(*pose, is_given ? (UpAxis)photo->up_axis : UP_Y);
    if (pose->axes[POSE_DOWN][1] > 0.5)
        notes_add(notes, "a pose has its camera upside down, so the rain falls upwards in the "
                         "photo; check the up axis, which is -y for KITTI and z for TUM");
    return OMBRO_OK;
}

static ombro_status view_for(const ombro_augmenter *augmenter, const ombro_photo *photo,
                             const Pose *pose, ombro_view *view, ombro_error *error)
{
    *view = (ombro_view){.size = sizeof *view, .width = photo->width, .height = photo->height};
    TRY(ombro_view_at(augmenter->world, NULL, 0, view, error));
    if (photo->lens.focal_px[0] != 0 || photo->lens.focal_px[1] != 0)
        view->lens = photo->lens;
    view->aperture_m = camera_aperture_m(camera_of(augmenter), view);
    view->exposure_s = photo->exposure_s;
    const double reach_m = hypot(
        hypot(view->look_at_m[0] - view->position_m[0], view->look_at_m[1] - view->position_m[1]),
        view->look_at_m[2] - view->position_m[2]);
    for (int i = 0; i < 3; i++) {
        view->look_at_m[i] = view->position_m[i] + reach_m * pose->axes[POSE_FORWARD][i];
        view->up[i] = -pose->axes[POSE_DOWN][i];
        view->velocity_m_s[i] = photo->velocity_m_s[i];
        view->spin_rad_s[i] = photo->spin_rad_s[i];
    }
    turn_upright((UpAxis)photo->up_axis, view->velocity_m_s);
    turn_upright((UpAxis)photo->up_axis, view->spin_rad_s);
    ombro_lens fitted;
    TRY(camera_check(ombro_world_scene(augmenter->world), view, error));
    return sensor_lens(view, &fitted, error);
}

ombro_status ombro_augmenter_apply(ombro_augmenter *augmenter, const ombro_photo *photo,
                                   void *pixels, size_t capacity_bytes, ombro_error *error)
{
    TRY(check_size(augmenter, photo, error));
    TRY(check_weather(photo, error));
    if (!pixels)
        return wet_lens_reach(&augmenter->lens, photo, error);
    Pose pose;
    ombro_view view;
    TRY(check_pixels(photo, capacity_bytes, error));
    TRY(read_pose(photo, &pose, &augmenter->renderer->notes, error));
    TRY(view_for(augmenter, photo, &pose, &view, error));
    TRY(wet_lens_reach(&augmenter->lens, photo, error));
    ombro_renderer *renderer = augmenter->renderer;
    TRY(renderer_enter(renderer, false, error));
    return renderer_leave(
        renderer,
        photo_draw(renderer, photo, &view, pose.position_m, &augmenter->lens.water, pixels, error),
        error);
}

ombro_status ombro_augmenter_prepare(ombro_augmenter *augmenter, const ombro_photo *photo,
                                     ombro_error *error)
{
    TRY(check_size(augmenter, photo, error));
    TRY(check_weather(photo, error));
    return wet_lens_prepare(&augmenter->lens, photo, error);
}

ombro_status ombro_augmenter_read(ombro_augmenter *augmenter, const char *layer, void *values,
                                  size_t capacity_bytes, ombro_error *error)
{
    REQUIRE(augmenter, error);
    ombro_renderer *renderer = augmenter->renderer;
    if (!renderer->has_picture)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "there is no photo yet; call ombro_augmenter_apply first");
    TRY(renderer_enter(renderer, true, error));
    return renderer_leave(renderer, photo_read(renderer, layer, values, capacity_bytes, error),
                          error);
}

ombro_status ombro_augmenter_report(ombro_augmenter *augmenter, char **json, ombro_error *error)
{
    REQUIRE(augmenter, error);
    return ombro_renderer_report(augmenter->renderer, json, error);
}
