/* From a camera of the scene to a view. */
#include "render/camera.h"
#include "sim/base/text.h"
#include "sim/base/triples.h"
#include "sim/motion/picture.h"

enum { USUAL_WIDTH = 1920, USUAL_HEIGHT = 1080 };

static ombro_status refuse_camera(const ombro_scene *scene, const char *camera, ombro_error *error)
{
    char names[512] = "";
    const char *name = NULL;
    for (size_t i = 0; (name = ombro_scene_item_name(scene, "cameras", i)); i++)
        text_add_item(names, sizeof names, "%s", name);
    return FAIL(error, OMBRO_BAD_INPUT, "the scene has no camera '%s'; its cameras are: %s",
                camera ? camera : "", names);
}

double camera_aperture_m(Settings camera, const ombro_view *view)
{
    double sensor_mm[2] = {0}, f_number = INFINITY;
    settings_numbers(camera, "sensor_mm", sensor_mm, 2);
    const int32_t width = view->lens.width ? view->lens.width : view->width;
    double focal_mm = view->lens.focal_px[0] > 0 && width > 0
                          ? view->lens.focal_px[0] * sensor_mm[0] / width
                          : 0.5 * sensor_mm[1] / tan(view->fov_y_deg * M_PI / 360);
    settings_numbers(camera, "focal_mm", &focal_mm, 1);
    settings_numbers(camera, "f_number", &f_number, 1);
    return 1e-3 * focal_mm / f_number;
}

static void read_optics(Settings camera, size_t index, ombro_view *view)
{
    double sensor_mm[2] = {0}, size_px[2] = {USUAL_WIDTH, USUAL_HEIGHT}, focal_mm = 0;
    settings_numbers(camera, "sensor_mm", sensor_mm, 2);
    settings_numbers(camera, "size_px", size_px, 2);
    if (view->width == 0 && view->height == 0) {
        view->width = (int32_t)size_px[0];
        view->height = (int32_t)size_px[1];
    }
    view->lens = ombro_private_camera_lens(camera.scene, index);
    view->fov_y_deg = settings_number(camera, "fov_y_deg");
    if (view->lens.height > 0)
        view->fov_y_deg = 2 * atan(0.5 * view->lens.height / view->lens.focal_px[1]) * 180 / M_PI;
    else if (settings_numbers(camera, "focal_mm", &focal_mm, 1))
        view->fov_y_deg = 2 * atan(0.5 * sensor_mm[1] / focal_mm) * 180 / M_PI;
    view->aperture_m = camera_aperture_m(camera, view);
    view->focus_m = settings_number(camera, "focus_m");
    view->exposure_s = settings_number(camera, "exposure_s");
}

static void read_place(const ombro_world *world, Settings camera, size_t index, double time_s,
                       ombro_view *view)
{
    const CameraPlace place = ombro_private_carried_camera(world, index, time_s);
    double given_m[3] = {0};
    settings_numbers(camera, "look_at_m", given_m, 3);
    pose_point(&place.pose, (const double[]){0, 0, place.reach_m}, view->look_at_m);
    /* A camera that stands where the scene says keeps the scene's own numbers. */
    if (distance3(given_m, view->look_at_m) < 1e-9 * place.reach_m)
        memcpy(view->look_at_m, given_m, sizeof given_m);
    const bool is_upright = fabs(pose_roll_deg(&place.pose)) < 1e-9;
    for (int i = 0; i < 3; i++) {
        view->position_m[i] = place.pose.position_m[i];
        view->up[i] = is_upright ? 0 : -place.pose.axes[POSE_DOWN][i];
    }
    ombro_private_camera_motion(world, index, time_s, view->exposure_s, view->velocity_m_s,
                                view->spin_rad_s);
}

ombro_status ombro_view_at(const ombro_world *world, const char *camera, double time_s,
                           ombro_view *view, ombro_error *error)
{
    TRY(check_view_size(view, error));
    if (!world || !isfinite(time_s))
        return FAIL(error, OMBRO_BAD_INPUT, "a camera's view needs a world and a finite time");
    Settings settings = {ombro_world_scene(world), "cameras", NULL};
    size_t index = 0;
    for (; (settings.item = ombro_scene_item_name(settings.scene, "cameras", index)); index++)
        if (!camera || strcmp(camera, settings.item) == 0)
            break;
    if (!settings.item)
        return refuse_camera(settings.scene, camera, error);
    view->camera = (int64_t)index + 1;
    read_optics(settings, index, view);
    read_place(world, settings, index, time_s, view);
    return OMBRO_OK;
}

ombro_status ombro_view_from_camera(const ombro_world *world, const char *camera, ombro_view *view,
                                    ombro_error *error)
{
    TRY(check_view_size(view, error));
    return ombro_view_at(world, camera, ombro_world_time_s(world) - view->lag_s, view, error);
}
