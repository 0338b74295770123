#include "sim/motion/picture.h"

#include "sim/world/world.h"

void ombro_private_moves(const ombro_world *world, double time_s, Transform *moves)
{
    rigging_pose(&world->scenery, time_s, moves);
}

static int32_t camera_parent(const ombro_scene *scene, size_t camera)
{
    return parent_of(scene, camera_carrier(scene, &scene->lists[IN_CAMERAS].items[camera]),
                     CAMERA_PARENT);
}

CameraPlace ombro_private_carried_camera(const ombro_world *world, size_t camera, double time_s)
{
    const ombro_scene *scene = world->scene;
    const CameraPlace own = camera_place(scene, &scene->lists[IN_CAMERAS].items[camera], time_s);
    const int32_t parent = camera_parent(scene, camera);
    if (parent == NO_PARENT)
        return own;
    const Transform frame = route_frame(world->scenery.rigging.routes, parent, time_s);
    CameraPlace place = own;
    transform_vector(&frame, own.pose.position_m, 1, place.pose.position_m);
    for (int axis = 0; axis < 3; axis++)
        transform_vector(&frame, own.pose.axes[axis], 0, place.pose.axes[axis]);
    return place;
}

void ombro_private_camera_motion(const ombro_world *world, size_t camera, double time_s,
                                 double exposure_s, double velocity_m_s[3], double spin_rad_s[3])
{
    const Route *routes = world->scenery.rigging.routes;
    const int32_t parent = camera_parent(world->scene, camera);
    double from_s = time_s - exposure_s, to_s = time_s;
    if (route_jumps(routes, parent, from_s, to_s)) {
        from_s = time_s;
        to_s += route_jumps(routes, parent, time_s, time_s + exposure_s) ? 0 : exposure_s;
    }
    const CameraPlace from = ombro_private_carried_camera(world, camera, from_s),
                      to = ombro_private_carried_camera(world, camera, to_s);
    pose_motion(&from.pose, &to.pose, exposure_s > 0 ? exposure_s : 1, velocity_m_s, spin_rad_s);
}
