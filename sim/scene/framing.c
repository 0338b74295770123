/* Defaults that make a picture of whatever a scene holds: its domain, a camera and light. */
#include "sim/scene/resolve.h"

#include <math.h>

static double largest_side(const Bounds *bounds)
{
    return fmax(bounds->max[1] - bounds->min[1],
                fmax(bounds->max[0] - bounds->min[0], bounds->max[2] - bounds->min[2]));
}

Bounds frame_domain(const Bounds *subject)
{
    const double height = subject->max[1] - subject->min[1];
    const double margin = fmax(2, fmax(height, 0.25 * largest_side(subject)));
    Bounds domain = *subject;
    for (int axis = 0; axis < 3; axis += 2) {
        domain.min[axis] = floor(subject->min[axis] - margin);
        domain.max[axis] = ceil(subject->max[axis] + margin);
    }
    domain.max[1] = ceil(subject->max[1] + fmax(2, margin / 2));
    return domain;
}

static ombro_status frame_camera(Item *camera, const Bounds *subject, ombro_error *error)
{
    static const double towards_camera[3] = {0.85, 0.35, 1.45};
    double target[3], position[3];
    for (int axis = 0; axis < 3; axis++)
        target[axis] = (subject->min[axis] + subject->max[axis]) / 2;
    if (!item_given(camera, CAMERA_LOOK_AT))
        TRY(item_set_numbers(camera, CAMERA_LOOK_AT, target, error));
    item_numbers(camera, CAMERA_LOOK_AT, target);
    for (int axis = 0; axis < 3; axis++)
        position[axis] = target[axis] + towards_camera[axis] * fmax(largest_side(subject), 0.01);
    return item_given(camera, CAMERA_POSITION)
               ? OMBRO_OK
               : item_set_numbers(camera, CAMERA_POSITION, position, error);
}

ombro_status frame_picture(ombro_scene *scene, const Bounds *subject, ombro_error *error)
{
    Item *camera;
    if (scene->lists[IN_CAMERAS].count == 0)
        TRY(scene_find_or_add(scene, IN_CAMERAS, "main", NULL, &camera, error));
    for (size_t i = 0; i < scene->lists[IN_CAMERAS].count; i++)
        TRY(frame_camera(&scene->lists[IN_CAMERAS].items[i], subject, error));
    if (scene->lists[IN_LIGHTS].count > 0)
        return OMBRO_OK;
    TRY(ombro_scene_set(scene, "lights.sun.type", "sun", error));
    return ombro_scene_set(scene, "lights.sun.direction", "[0.1, -0.5, 0.8]", error);
}

ombro_status frame_for_backend(ombro_scene *scene, bool is_gpu, ombro_error *error)
{
    if (item_given(&scene->own, RENDER_MAX_STREAKS))
        return OMBRO_OK;
    return item_set_numbers(&scene->own, RENDER_MAX_STREAKS, (double[]){is_gpu ? 8e6 : 5e5}, error);
}
