/* From a view to what the shaders and the world need to know of it. */
#pragma once

#include "render/sensor.h"
#include "render/settings.h"
#include "sim/base/pose.h"
#include "sim/world/picture_source.h"

/* Each does the one before too. */
ombro_status check_view_size(const ombro_view *view, ombro_error *error);
ombro_status check_view_pose(const ombro_view *view, ombro_error *error);
ombro_status camera_check(const ombro_scene *scene, const ombro_view *view, ombro_error *error);

Pose camera_pose(const ombro_view *view);

/* Right, down and forward, upright. */
void camera_axes(const double position_m[3], const double look_at_m[3], vec3 axes[3]);

/* Sets the frame's axes, eye, lens, exposure time and size. See `sensor_fit`. */
ombro_status camera_aim(struct Frame *frame, const ombro_view *view, const double origin_m[3],
                        bool may_warp, Sensor *sensor, ombro_error *error);

/* Sets how the eye moves during the exposure. */
void camera_move(StreakSetup *streaks, const ombro_view *view);

/* Its planes, eye and exposure. Once those planes are final, `camera_sweep` adds the eye's motion.
 */
StreakRequest camera_streak_request(const struct Frame *frame);
void camera_sweep(StreakRequest *request, const StreakSetup *streaks);

/* scene_camera.c: that of a camera of the scene, if it has the view's lens or field of view. */
double camera_aperture_m(Settings camera, const ombro_view *view);

/* Scales to length one. False for the zero vector. */
bool unit_vector(const double vector[3], vec3 unit);
