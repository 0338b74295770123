/* The scene's cameras: their lenses, their keyframes and their mounts. */
#pragma once

#include "sim/base/pose.h"
#include "sim/model/model.h"
#include "sim/scene/scene.h"

typedef struct CameraPlace {
    Pose pose;
    double reach_m; /* to the point that it looks at */
} CameraPlace;

static inline bool is_camera_keyframe(const Item *keyframe)
{
    return !item_given(keyframe, KEYFRAME_OBJECT);
}

/* motion.c. A keyframe that names neither a camera nor an object is the first camera's. */
const Item *camera_of_keyframe(const ombro_scene *scene, const Item *keyframe); /* or NULL */

/* The camera that carries it, or else itself. */
const Item *camera_carrier(const ombro_scene *scene, const Item *camera);
bool camera_moves(const ombro_scene *scene, const Item *camera);

/* In the frame of the carrier's parent, if it has one. The carrier must have its position and its
 * aim, or keyframes that do. */
CameraPlace camera_place(const ombro_scene *scene, const Item *camera, double time_s);

/* All zeros unless it has focal_px. */
ombro_lens camera_lens(const Item *camera);

/* For libombro_render, as in sim/world/picture_source.h. The camera is counted from 0. */
OMBRO_API CameraPlace ombro_private_camera_place(const ombro_scene *scene, size_t camera,
                                                 double time_s);
OMBRO_API ombro_lens ombro_private_camera_lens(const ombro_scene *scene, size_t camera);

/* path_file.c: adds a keyframe for each pose in the camera's `path`. */
ombro_status camera_read_path(ombro_scene *scene, const Item *camera, ombro_error *error);

/* resolve.c: puts what the cameras' files say in the place of their names, so that a resolved scene
 * needs no such file, and completes the keyframes. */
ombro_status cameras_read_files(ombro_scene *scene, Notes *notes, ombro_error *error);

/* Gives the cameras that move, or those that are carried, a position and an aim unless they have
 * them. That is where their cover glass takes its rain. */
ombro_status cameras_stand(ombro_scene *scene, bool are_carried, ombro_error *error);

/* Of all cameras' keyframes; empty without any. */
Bounds keyframe_bounds(const ombro_scene *scene);

/* A keyframe that was given no point to look at gets one so far ahead, which is then in focus. */
#define USUAL_REACH_M 10.0
