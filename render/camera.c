#include "render/camera.h"

#include "sim/base/abi.h"
#include "sim/base/triples.h"

_Static_assert(sizeof(ombro_lens) == 16 + 18 * sizeof(double), "ombro_lens has no padding");
_Static_assert(sizeof(ombro_view) == 16 + 21 * sizeof(double) + sizeof(ombro_lens),
               "ombro_view has no padding");

enum { KNOWN_FLAGS = OMBRO_VIEW_CONTINUED | OMBRO_VIEW_LAYERS | OMBRO_VIEW_DROPS };

static const double MAX_COORDINATE_M = 1e12, MAX_APERTURE_M = 100, MIN_FOCUS_M = 1e-4,
                    MAX_SPEED_M_S = 1e4, MAX_SPIN_RAD_S = 1e4;

/* The near plane is at this share of the way to look_at_m, within these limits. */
static const double NEAR_SHARE = 0.01, MIN_NEAR_M = 1e-5, MAX_NEAR_M = 0.05;

/* A streak this far outside the picture may still touch it. */
static const float BORDER_PX = 2;

ombro_status check_view_size(const ombro_view *view, ombro_error *error)
{
    return CHECK_SIZE(view, ombro_view, error);
}

ombro_status check_view_pose(const ombro_view *view, ombro_error *error)
{
    TRY(check_view_size(view, error));
    bool has_direction = false;
    for (int i = 0; i < 3; i++) {
        if (!(fabs(view->position_m[i]) <= MAX_COORDINATE_M &&
              fabs(view->look_at_m[i]) <= MAX_COORDINATE_M &&
              fabs(view->up[i]) <= MAX_COORDINATE_M))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "the view's position_m and look_at_m must be numbers within 1e12 m, and so "
                        "must its up");
        if (!(fabs(view->velocity_m_s[i]) <= MAX_SPEED_M_S &&
              fabs(view->spin_rad_s[i]) <= MAX_SPIN_RAD_S))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "the camera moves at more than 10 km/s or turns at more than 10,000 rad/s; "
                        "give its poses in metres, and their times in seconds");
        has_direction |= view->position_m[i] != view->look_at_m[i];
    }
    if (!has_direction)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the camera's position_m and look_at_m are the same point; move one of them");
    return OMBRO_OK;
}

static ombro_status check_geometry(const ombro_view *view, ombro_error *error)
{
    TRY(check_view_pose(view, error));
    if (view->width < 1 || view->height < 1)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "a picture of %d x %d has no pixels; set the view's width and height",
                    view->width, view->height);
    if (view->lens.focal_px[0] == 0 && !(view->fov_y_deg > 1e-4 && view->fov_y_deg < 180))
        return FAIL(error, OMBRO_BAD_INPUT, "the view's fov_y_deg must be between 0.0001 and 180");
    return OMBRO_OK;
}

ombro_status camera_check(const ombro_scene *scene, const ombro_view *view, ombro_error *error)
{
    TRY(check_geometry(view, error));
    TRY(check_flags(view->flags, KNOWN_FLAGS, "the view", error));
    if ((view->flags & OMBRO_VIEW_CONTINUED) && (view->flags & OMBRO_VIEW_LAYERS))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "a picture with OMBRO_VIEW_LAYERS stands alone; leave out OMBRO_VIEW_CONTINUED");
    if (!(view->exposure_s >= 0 && view->exposure_s <= 1))
        return FAIL(error, OMBRO_BAD_INPUT, "the view's exposure_s must be from 0 to 1");

    if (!(view->aperture_m >= 0 && view->aperture_m <= MAX_APERTURE_M))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the view's aperture_m must be from 0 to 100; raise the camera's f_number");
    if (!(view->focus_m == 0 || view->focus_m >= MIN_FOCUS_M))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the view's focus_m must be at least 0.0001, or 0 to focus on look_at_m");
    if (view->camera < 0 ||
        (view->camera > 0 && !ombro_scene_item_name(scene, "cameras", (size_t)view->camera - 1)))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the view's camera must be 0, or one of the scene's cameras counted from 1");
    return OMBRO_OK;
}

Pose camera_pose(const ombro_view *view)
{
    return pose_looking(view->position_m, view->look_at_m, view->up);
}

ombro_status ombro_view_geometry(const ombro_view *view, ombro_lens *lens,
                                 double world_from_camera[12], ombro_error *error)
{
    ombro_lens fitted;
    TRY(check_geometry(view, error));
    TRY(sensor_lens(view, &fitted, error));
    if (lens)
        *lens = fitted;
    const Pose pose = camera_pose(view);
    if (world_from_camera)
        pose_to_matrix(&pose, world_from_camera);
    return OMBRO_OK;
}

bool unit_vector(const double vector[3], vec3 unit)
{
    const double length = length3(vector);
    for (int i = 0; i < 3; i++)
        unit[i] = length > 0 ? (float)(vector[i] / length) : 0;
    return length > 0;
}

void camera_axes(const double position_m[3], const double look_at_m[3], vec3 axes[3])
{
    const Pose pose = pose_looking(position_m, look_at_m, NULL);
    for (int i = 0; i < 9; i++)
        axes[i / 3][i % 3] = (float)pose.axes[i / 3][i % 3];
}

ombro_status camera_aim(struct Frame *frame, const ombro_view *view, const double origin_m[3],
                        bool may_warp, Sensor *sensor, ombro_error *error)
{
    ombro_lens lens;
    TRY(sensor_lens(view, &lens, error));
    *sensor = sensor_fit(&lens, may_warp, frame);
    const Pose pose = camera_pose(view);
    double ahead_m[3];
    for (int i = 0; i < 3; i++) {
        ahead_m[i] = view->look_at_m[i] - view->position_m[i];
        frame->eye_m[i] = (float)(view->position_m[i] - origin_m[i]);
        frame->right[i] = (float)pose.axes[POSE_RIGHT][i];
        frame->down[i] = (float)pose.axes[POSE_DOWN][i];
        frame->forward[i] = (float)pose.axes[POSE_FORWARD][i];
    }
    frame->near_m = (float)fmin(fmax(NEAR_SHARE * length3(ahead_m), MIN_NEAR_M), MAX_NEAR_M);
    frame->blur_px_m = (float)(0.5 * view->aperture_m * frame->focal_px);
    frame->inverse_focus =
        (float)(1 / fmax(view->focus_m > 0 ? view->focus_m : length3(ahead_m), MIN_FOCUS_M));
    frame->exposure_s = (float)view->exposure_s;
    frame->lag_s = (float)view->lag_s;
    return OMBRO_OK;
}

void camera_move(StreakSetup *streaks, const ombro_view *view)
{
    const double half_turn = 0.5 * length3(view->spin_rad_s) * view->exposure_s;
    unit_vector(view->spin_rad_s, streaks->eye_turn);
    for (int i = 0; i < 3; i++) {
        streaks->eye_travel_m[i] = (float)(view->velocity_m_s[i] * view->exposure_s);
        streaks->eye_turn[i] *= (float)sin(half_turn);
    }
    streaks->eye_turn[3] = (float)cos(half_turn);
}

/* `inward` is in view space, and the eye is `offset_m` inside the plane. */
static void set_plane(float plane[4], const struct Frame *frame, vec3 inward, float offset_m)
{
    glm_vec3_normalize(inward);
    plane[3] = offset_m;
    for (int i = 0; i < 3; i++) {
        plane[i] = frame->right[i] * inward[0] + frame->down[i] * inward[1] +
                   frame->forward[i] * inward[2];
        plane[3] -= plane[i] * frame->eye_m[i];
    }
}

StreakRequest camera_streak_request(const struct Frame *frame)
{
    const float *center_px = frame->center_px, focal_px = frame->focal_px;
    const float left = (center_px[0] + BORDER_PX) / focal_px,
                top = (center_px[1] + BORDER_PX) / focal_px;
    const float right = ((float)frame->width - center_px[0] + BORDER_PX) / focal_px;
    const float bottom = ((float)frame->height - center_px[1] + BORDER_PX) / focal_px;
    StreakRequest request = {.exposure_s = frame->exposure_s};
    memcpy(request.eye_m, frame->eye_m, sizeof request.eye_m);
    set_plane(request.planes[0], frame, (vec3){1, 0, left}, 0);
    set_plane(request.planes[1], frame, (vec3){-1, 0, right}, 0);
    set_plane(request.planes[2], frame, (vec3){0, 1, top}, 0);
    set_plane(request.planes[3], frame, (vec3){0, -1, bottom}, 0);
    set_plane(request.planes[4], frame, (vec3){0, 0, 1}, -frame->near_m);
    set_plane(request.planes[5], frame, (vec3){0, 0, -1}, (float)MAX_COORDINATE_M);
    return request;
}

void camera_sweep(StreakRequest *request, const StreakSetup *streaks)
{
    const float *turn = streaks->eye_turn;
    versor back = {-turn[0], -turn[1], -turn[2], turn[3]};
    vec3 opening_m;
    glm_vec3_sub(request->eye_m, (float *)streaks->eye_travel_m, opening_m);
    request->sweep_m = glm_vec3_norm((float *)streaks->eye_travel_m);
    request->sweep_rad = 2 * atan2f(glm_vec3_norm(back), fabsf(back[3]));
    memcpy(request->opening_planes, request->planes, sizeof request->planes);
    for (int i = 0; i < 6 && request->sweep_m + request->sweep_rad > 0; i++) {
        float *plane = request->opening_planes[i];
        glm_quat_rotatev(back, request->planes[i], plane);
        plane[3] +=
            glm_vec3_dot(request->planes[i], request->eye_m) - glm_vec3_dot(plane, opening_m);
    }
}
