/* From a view to what the shaders and the world need to know of it. */
#pragma once

#include "render/layout.h"
#include "sim/world/picture_source.h"

#include <ombro/render.h>

ombro_status camera_check(const ombro_scene *scene, const ombro_view *view, ombro_error *error);

/* Right, down and forward. */
void camera_axes(const double position_m[3], const double look_at_m[3], vec3 axes[3]);

/* Sets the frame's axes, eye, lens, exposure time and size. */
void camera_aim(struct Frame *frame, const ombro_view *view, const double origin_m[3]);

/* All but the lag and the capacity. */
StreakRequest camera_streak_request(const struct Frame *frame);

/* Scales to length one. False for the zero vector. */
bool unit_vector(const double vector[3], vec3 unit);
