#include "apps/viewer/rig.h"

#include <math.h>

/* Just short of straight up, where right and left would flip. */
static const double MAX_PITCH = 0.499 * M_PI;
static const double MIN_DISTANCE_M = 1e-3, MAX_DISTANCE_M = 1e6;

/* The line of sight. Yaw is zero along -z. */
typedef struct Sight {
    double yaw, pitch, distance_m;
} Sight;

static Sight sight_of(const ombro_view *view)
{
    double ahead_m[3];
    for (int i = 0; i < 3; i++)
        ahead_m[i] = view->look_at_m[i] - view->position_m[i];
    const double level_m = hypot(ahead_m[0], ahead_m[2]);
    return (Sight){level_m > 0 ? atan2(ahead_m[0], -ahead_m[2]) : 0, atan2(ahead_m[1], level_m),
                   hypot(level_m, ahead_m[1])};
}

static Sight turned(Sight sight, double right, double up)
{
    return (Sight){sight.yaw + right, fmin(fmax(sight.pitch + up, -MAX_PITCH), MAX_PITCH),
                   sight.distance_m};
}

static void follow(const double from_m[3], Sight sight, double times, double to_m[3])
{
    const double distance_m = times * sight.distance_m;
    to_m[0] = from_m[0] + distance_m * cos(sight.pitch) * sin(sight.yaw);
    to_m[1] = from_m[1] + distance_m * sin(sight.pitch);
    to_m[2] = from_m[2] - distance_m * cos(sight.pitch) * cos(sight.yaw);
}

void rig_take(ombro_view *view)
{
    view->lens = (ombro_lens){0};
    for (int i = 0; i < 3; i++)
        view->up[i] = view->velocity_m_s[i] = view->spin_rad_s[i] = 0;
}

void rig_orbit(ombro_view *view, double right, double up)
{
    follow(view->look_at_m, turned(sight_of(view), right, up), -1, view->position_m);
}

void rig_look(ombro_view *view, double right, double up)
{
    follow(view->position_m, turned(sight_of(view), right, up), 1, view->look_at_m);
}

void rig_zoom(ombro_view *view, double factor)
{
    Sight sight = sight_of(view);
    sight.distance_m = fmin(fmax(sight.distance_m * factor, MIN_DISTANCE_M), MAX_DISTANCE_M);
    follow(view->look_at_m, sight, -1, view->position_m);
}

void rig_move(ombro_view *view, double right, double up, double ahead)
{
    const Sight sight = sight_of(view);
    double *eye_m = view->position_m;
    follow(eye_m, (Sight){sight.yaw + M_PI_2, 0, sight.distance_m}, right, eye_m);
    follow(eye_m, (Sight){sight.yaw, sight.pitch + M_PI_2, sight.distance_m}, up, eye_m);
    follow(eye_m, sight, ahead, eye_m);
    follow(eye_m, sight, 1, view->look_at_m);
}

/* Right, up and ahead. */
static void axes_of(const ombro_view *view, double axes[3][3])
{
    const Sight sight = sight_of(view);
    const double zero[3] = {0};
    follow(zero, (Sight){sight.yaw + M_PI_2, 0, 1}, 1, axes[0]);
    follow(zero, (Sight){sight.yaw, sight.pitch + M_PI_2, 1}, 1, axes[1]);
    follow(zero, (Sight){sight.yaw, sight.pitch, 1}, 1, axes[2]);
}

/* At a distance of one. */
static double picture_height(const ombro_view *view)
{
    return 2 * tan(view->fov_y_deg * M_PI / 360);
}

void rig_ray(const ombro_view *view, double right, double up, double direction[3])
{
    double axes[3][3];
    axes_of(view, axes);
    const double x = right * picture_height(view), y = up * picture_height(view);
    for (int i = 0; i < 3; i++)
        direction[i] = (x * axes[0][i] + y * axes[1][i] + axes[2][i]) / sqrt(x * x + y * y + 1);
}

void rig_see(const ombro_view *view, const double point_m[3], double seen[3])
{
    double axes[3][3];
    axes_of(view, axes);
    for (int axis = 0; axis < 3; axis++) {
        seen[axis] = 0;
        for (int i = 0; i < 3; i++)
            seen[axis] += axes[axis][i] * (point_m[i] - view->position_m[i]);
        seen[axis] /= axis < 2 ? picture_height(view) : 1;
    }
}
