/* What the renderer gets of things that move. Exported, but not installed. */
#pragma once

#include "sim/camera/camera.h"

/* The move of each of the scenery's links at any time: see rigging.h. A driven object is known only
 * over the last two steps, and stands still before and after. */
OMBRO_API void ombro_private_moves(const ombro_world *world, double time_s, Transform *moves);

/* In the world, wherever its parent has taken it. The camera is counted from 0. */
OMBRO_API CameraPlace ombro_private_carried_camera(const ombro_world *world, size_t camera,
                                                   double time_s);

/* The camera's velocity and spin over an exposure that ends at a time. If its parent jumps in that,
 * they are those of the next exposure, or zero if it jumps in both. */
OMBRO_API void ombro_private_camera_motion(const ombro_world *world, size_t camera, double time_s,
                                           double exposure_s, double velocity_m_s[3],
                                           double spin_rad_s[3]);
