/* Where a camera is at a time. Between keyframes its position, its quaternion and the distance at
 * which it looks follow cubics, so that its velocity does not jump. */
#include "sim/camera/camera.h"

#include "sim/base/spline.h"
#include "sim/base/triples.h"

#include <math.h>
#include <string.h>

enum { QUATERNION = 3, REACH = 7, CHANNELS = 8 };

const Item *camera_of_keyframe(const ombro_scene *scene, const Item *keyframe)
{
    const Value *name = item_given(keyframe, KEYFRAME_CAMERA);
    const List *cameras = &scene->lists[IN_CAMERAS];
    if (name)
        return scene_find(scene, IN_CAMERAS, name->text);
    return is_camera_keyframe(keyframe) && cameras->count > 0 ? cameras->items : NULL;
}

const Item *camera_carrier(const ombro_scene *scene, const Item *camera)
{
    const Value *name = item_given(camera, CAMERA_MOUNT);
    const Item *carrier = name ? scene_find(scene, IN_CAMERAS, name->text) : NULL;
    return carrier ? carrier : camera;
}

bool camera_moves(const ombro_scene *scene, const Item *camera)
{
    const List *keyframes = &scene->lists[IN_KEYFRAMES];
    const Item *carrier = camera_carrier(scene, camera);
    for (size_t i = 0; i < keyframes->count; i++)
        if (camera_of_keyframe(scene, &keyframes->items[i]) == carrier)
            return true;
    return false;
}

static CameraPlace place_of(const Item *item, Key position, Key look_at, Key roll)
{
    double from_m[3], to_m[3];
    item_numbers(item, position, from_m);
    item_numbers(item, look_at, to_m);
    return (CameraPlace){
        pose_turned_about(pose_looking(from_m, to_m, NULL), POSE_FORWARD, item_number(item, roll)),
        distance3(to_m, from_m)};
}

static CameraPlace keyframe_place(const Item *keyframe)
{
    return place_of(keyframe, KEYFRAME_POSITION, KEYFRAME_LOOK_AT, KEYFRAME_ROLL);
}

/* The last two up to the time, then the first two after it; NULL where there are fewer. */
static void find_around(const ombro_scene *scene, const Item *camera, double time_s,
                        const Item *around[4])
{
    double times_s[4] = {-INFINITY, -INFINITY, INFINITY, INFINITY};
    const List *keyframes = &scene->lists[IN_KEYFRAMES];
    for (size_t i = 0; i < keyframes->count; i++) {
        const Item *keyframe = &keyframes->items[i];
        const double own_s = item_number(keyframe, KEYFRAME_TIME), side = own_s <= time_s ? 1 : -1;
        const int inner = side > 0 ? 1 : 2, outer = side > 0 ? 0 : 3;
        if (side * own_s <= side * times_s[outer] || camera_of_keyframe(scene, keyframe) != camera)
            continue;
        const int place = side * own_s > side * times_s[inner] ? inner : outer;
        around[outer] = around[place];
        times_s[outer] = times_s[place];
        around[place] = keyframe;
        times_s[place] = own_s;
    }
}

/* Of a quaternion's two signs it takes the nearer to the knot before. */
static Knot knot_of(const Item *keyframe, const Knot *before)
{
    const CameraPlace place = keyframe_place(keyframe);
    Knot knot = {.time_s = item_number(keyframe, KEYFRAME_TIME)};
    pose_to_numbers(&place.pose, knot.values);
    knot.values[REACH] = place.reach_m;
    double alike = 0;
    for (int i = QUATERNION; before && i < REACH; i++)
        alike += knot.values[i] * before->values[i];
    for (int i = QUATERNION; alike < 0 && i < REACH; i++)
        knot.values[i] = -knot.values[i];
    return knot;
}

static CameraPlace place_between(const Item *const around[4], double time_s)
{
    static const int groups[] = {0, QUATERNION, REACH, CHANNELS};
    Knot knots[4];
    for (int i = 0; i < 4; i++)
        knots[i] = knot_of(around[i] ? around[i] : around[i ? 2 : 1], i ? &knots[i - 1] : NULL);
    double values[CHANNELS], rates[CHANNELS], norm = 0;
    for (int i = 0; i < 3; i++)
        spline_between(knots, groups[i], groups[i + 1], time_s, values, rates);
    for (int i = QUATERNION; i < REACH; i++)
        norm += values[i] * values[i];
    for (int i = QUATERNION; i < REACH; i++)
        values[i] /= sqrt(norm);
    CameraPlace place = keyframe_place(around[1]);
    pose_from_numbers(values, REACH, &place.pose);
    place.reach_m = fmax(values[REACH], fmin(knots[1].values[REACH], knots[2].values[REACH]));
    return place;
}

static CameraPlace with_offset(CameraPlace place, const Item *camera)
{
    double offset_m[3], turn_deg[3], position_m[3];
    item_numbers(camera, CAMERA_OFFSET, offset_m);
    item_numbers(camera, CAMERA_TURN, turn_deg);
    pose_point(&place.pose, offset_m, position_m);
    memcpy(place.pose.position_m, position_m, sizeof position_m);
    place.pose = pose_turned_about(place.pose, POSE_DOWN, turn_deg[0]);
    place.pose = pose_turned_about(place.pose, POSE_RIGHT, turn_deg[1]);
    place.pose = pose_turned_about(place.pose, POSE_FORWARD, turn_deg[2]);
    return place;
}

CameraPlace camera_place(const ombro_scene *scene, const Item *camera, double time_s)
{
    const Item *carrier = camera_carrier(scene, camera), *around[4] = {NULL};
    find_around(scene, carrier, time_s, around);
    const Item *only = around[1] ? around[1] : around[2];
    return with_offset(around[1] && around[2] ? place_between(around, time_s)
                       : only                 ? keyframe_place(only)
                              : place_of(carrier, CAMERA_POSITION, CAMERA_LOOK_AT, CAMERA_ROLL),
                       camera);
}

ombro_lens camera_lens(const Item *camera)
{
    double size[3], focal[3], center[3], radial[3], divisor[3], tangential[3];
    if (!item_numbers(camera, CAMERA_FOCAL_PX, focal))
        return (ombro_lens){0};
    item_numbers(camera, CAMERA_SIZE, size);
    if (!item_numbers(camera, CAMERA_CENTER, center))
        for (int i = 0; i < 2; i++)
            center[i] = (size[i] - 1) / 2;
    item_numbers(camera, CAMERA_RADIAL, radial);
    item_numbers(camera, CAMERA_DIVISOR, divisor);
    item_numbers(camera, CAMERA_TANGENTIAL, tangential);
    ombro_lens lens = {.width = (int32_t)size[0],
                       .height = (int32_t)size[1],
                       .model = (int32_t)item_number(camera, CAMERA_LENS_MODEL),
                       .focal_px = {focal[0], focal[1]},
                       .center_px = {center[0], center[1]}};
    const double orders[2][8] = {{radial[0], radial[1], tangential[0], tangential[1], radial[2],
                                  divisor[0], divisor[1], divisor[2]},
                                 {radial[0], radial[1], radial[2], divisor[0]}};
    memcpy(lens.distortion, orders[lens.model], sizeof orders[0]);
    return lens;
}

CameraPlace ombro_private_camera_place(const ombro_scene *scene, size_t camera, double time_s)
{
    return camera_place(scene, &scene->lists[IN_CAMERAS].items[camera], time_s);
}

ombro_lens ombro_private_camera_lens(const ombro_scene *scene, size_t camera)
{
    return camera_lens(&scene->lists[IN_CAMERAS].items[camera]);
}
