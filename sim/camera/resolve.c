/* From cameras as a scene gives them to cameras with nothing left to read or derive. */
#include "sim/base/lens.h"
#include "sim/base/triples.h"
#include "sim/camera/camera.h"
#include "sim/scene/references.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ombro_status refuse_file(const Item *camera, Key key, ombro_status status,
                                ombro_error *error)
{
    if (status == OMBRO_BAD_INPUT && error)
        item_complain(error, camera, key, "cannot be used: %s", error->message);
    return status;
}

static ombro_status fit_lens(const Item *camera, ombro_lens *lens, Notes *notes, ombro_error *error)
{
    double size[3];
    if (item_numbers(camera, CAMERA_SIZE, size)) {
        TRY(lens_check_center(lens, (int32_t)size[0], (int32_t)size[1], error));
        return lens_resize(lens, (int32_t)size[0], (int32_t)size[1], error);
    }
    if (lens->width == 0) {
        const double most = parameter_of(CAMERA_SIZE)->described.maximum;
        lens->width = (int32_t)fmin(fmax(round(2 * lens->center_px[0] + 1), 1), most);
        lens->height = (int32_t)fmin(fmax(round(2 * lens->center_px[1] + 1), 1), most);
        notes_add(notes,
                  "the calibration of camera '%s' has no size, so its picture is taken to be %d x "
                  "%d, about the principal point; give cameras.%s.size_px",
                  camera->name, lens->width, lens->height, camera->name);
    }
    return OMBRO_OK;
}

static ombro_status read_calibration(Item *camera, Notes *notes, ombro_error *error)
{
    ombro_lens lens;
    double offset_m[3], given_m[3];
    TRY(refuse_file(camera, CAMERA_CALIBRATION,
                    ombro_lens_load(item_text(camera, CAMERA_CALIBRATION),
                                    item_text(camera, CAMERA_CALIBRATION_ENTRY), &lens, offset_m,
                                    error),
                    error));
    TRY(refuse_file(camera, CAMERA_CALIBRATION, fit_lens(camera, &lens, notes, error), error));
    TRY(item_set_numbers(camera, CAMERA_SIZE, (double[]){lens.width, lens.height}, error));
    item_numbers(camera, CAMERA_OFFSET, given_m);
    for (int i = 0; i < 3; i++)
        offset_m[i] += given_m[i];
    const double *k = lens.distortion;
    const bool is_fisheye = lens.model == OMBRO_LENS_FISHEYE;
    const struct {
        Key key;
        const double *numbers;
    } values[] = {{CAMERA_OFFSET, offset_m},
                  {CAMERA_FOCAL_PX, lens.focal_px},
                  {CAMERA_CENTER, lens.center_px},
                  {CAMERA_RADIAL, (double[]){k[0], k[1], k[is_fisheye ? 2 : 4]}},
                  {CAMERA_DIVISOR, (double[]){k[is_fisheye ? 3 : 5], k[6], k[7]}},
                  {CAMERA_TANGENTIAL, is_fisheye ? (double[]){0, 0} : k + 2}};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        TRY(item_set_numbers(camera, values[i].key, values[i].numbers, error));
    TRY(item_set(camera, CAMERA_LENS_MODEL, is_fisheye ? "fisheye" : "brown", NULL, NULL, error));
    TRY(item_set(camera, CAMERA_CALIBRATION_ENTRY, "null", NULL, NULL, error));
    return item_set(camera, CAMERA_CALIBRATION, "null", NULL, NULL, error);
}

static ombro_status read_path(ombro_scene *scene, Item *camera, ombro_error *error)
{
    if (camera_moves(scene, camera))
        return REFUSE(error, camera, CAMERA_PATH,
                      "is given as well as keyframes; remove one, as with `keyframes: []`");
    TRY(refuse_file(camera, CAMERA_PATH, camera_read_path(scene, camera, error), error));
    return item_set(camera, CAMERA_PATH, "null", NULL, NULL, error);
}

static ombro_status check_mount(const ombro_scene *scene, const Item *camera, ombro_error *error)
{
    TRY(check_reference(scene, camera, CAMERA_MOUNT, IN_CAMERAS, error));
    if (item_given(camera_carrier(scene, camera), CAMERA_MOUNT))
        return REFUSE(error, camera, CAMERA_MOUNT,
                      "names a camera that has a mount itself; name the one that carries the rig");
    bool has_own_way = item_given(camera, CAMERA_PATH);
    for (size_t i = 0; i < scene->lists[IN_KEYFRAMES].count; i++)
        has_own_way |= camera_of_keyframe(scene, &scene->lists[IN_KEYFRAMES].items[i]) == camera;
    return has_own_way ? REFUSE(error, camera, CAMERA_MOUNT,
                                "is given as well as a path or keyframes; remove one")
                       : OMBRO_OK;
}

static ombro_status check_parent(const ombro_scene *scene, const Item *camera, ombro_error *error)
{
    if (item_given(camera, CAMERA_MOUNT))
        return REFUSE(error, camera, CAMERA_PARENT,
                      "is given as well as a mount; give it to the camera that carries the rig");
    if (!camera_moves(scene, camera) &&
        !(item_given(camera, CAMERA_POSITION) && item_given(camera, CAMERA_LOOK_AT)))
        return REFUSE(error, camera, CAMERA_PARENT,
                      "needs position_m and look_at_m, measured from that object; give both");
    return OMBRO_OK;
}

/* Sets the heading to the way from one stop to another, unless they are at one place. */
static bool head(const Stop *from, const Stop *to, double heading[3])
{
    double from_m[3], way_m[3];
    item_numbers(from->keyframe, KEYFRAME_POSITION, from_m);
    item_numbers(to->keyframe, KEYFRAME_POSITION, way_m);
    for (int i = 0; i < 3; i++)
        way_m[i] -= from_m[i];
    const double length_m = length3(way_m);
    for (int i = 0; i < 3 && length_m > 1e-6; i++)
        heading[i] = way_m[i] / length_m;
    return length_m > 1e-6;
}

/* Those of one camera, in order. One that stands still keeps its heading. */
static ombro_status aim_stops(const Stop *stops, size_t count, ombro_error *error)
{
    double heading[3] = {0, 0, -1}, look_at_m[3];
    for (size_t i = 1; i < count && !head(stops, &stops[i], heading);)
        i++;
    for (size_t i = 0; i < count; i++) {
        const Stop *stop = &stops[i];
        head(stop - (i > 0), stop + (i + 1 < count), heading);
        item_numbers(stop->keyframe, KEYFRAME_POSITION, look_at_m);
        for (int axis = 0; axis < 3; axis++)
            look_at_m[axis] += USUAL_REACH_M * heading[axis];
        if (!item_given(stop->keyframe, KEYFRAME_LOOK_AT))
            TRY(item_set_numbers(stop->keyframe, KEYFRAME_LOOK_AT, look_at_m, error));
    }
    return OMBRO_OK;
}

static ombro_status complete_keyframes(ombro_scene *scene, Stop *stops, ombro_error *error)
{
    const List *list = &scene->lists[IN_KEYFRAMES];
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        Item *keyframe = &list->items[i];
        if (!is_camera_keyframe(keyframe))
            continue;
        TRY(check_reference(scene, keyframe, KEYFRAME_CAMERA, IN_CAMERAS, error));
        stops[count++] = (Stop){.keyframe = keyframe,
                                .owner = camera_of_keyframe(scene, keyframe),
                                .time_s = item_number(keyframe, KEYFRAME_TIME)};
        if (!item_given(keyframe, KEYFRAME_POSITION))
            return REFUSE(error, keyframe, KEYFRAME_POSITION,
                          "is missing; give it, or check the spelling of the name");
    }
    TRY(sort_stops(stops, count, error));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && stops[end].owner == stops[first].owner)
            end++;
        TRY(aim_stops(stops + first, end - first, error));
    }
    return OMBRO_OK;
}

/* A resolved scene gives a mounted camera the place that it has anyway. */
static bool has_own_place(const ombro_scene *scene, const Item *camera)
{
    const Item *carrier = camera_carrier(scene, camera);
    double given_m[3];
    if (!item_numbers(camera, CAMERA_POSITION, given_m))
        return item_given(camera, CAMERA_LOOK_AT) || item_number(camera, CAMERA_ROLL) != 0;
    if (!item_given(carrier, CAMERA_POSITION) || !item_given(carrier, CAMERA_LOOK_AT))
        return true;
    const Pose pose = camera_place(scene, camera, 0).pose;
    return distance3(pose.position_m, given_m) > 1e-6;
}

ombro_status cameras_read_files(ombro_scene *scene, Notes *notes, ombro_error *error)
{
    const List *cameras = &scene->lists[IN_CAMERAS];
    Item *camera;
    const Bounds route = keyframe_bounds(scene);
    if (cameras->count == 0 && !bounds_is_empty(&route))
        TRY(scene_find_or_add(scene, IN_CAMERAS, DEFAULT_CAMERA, NULL, &camera, error));
    for (size_t i = 0; i < cameras->count; i++) {
        camera = &cameras->items[i];
        if (item_given(camera, CAMERA_MOUNT))
            TRY(check_mount(scene, camera, error));
        if (item_given(camera, CAMERA_CALIBRATION))
            TRY(read_calibration(camera, notes, error));
        if (item_given(camera, CAMERA_PATH))
            TRY(read_path(scene, camera, error));
        if (item_given(camera, CAMERA_PARENT))
            TRY(check_parent(scene, camera, error));
    }
    Stop *stops = calloc(scene->lists[IN_KEYFRAMES].count + 1, sizeof *stops);
    const ombro_status status =
        stops ? complete_keyframes(scene, stops, error) : FAIL_MEMORY(error);
    free(stops);
    for (size_t i = 0; i < cameras->count && status == OMBRO_OK; i++)
        if (item_given(&cameras->items[i], CAMERA_MOUNT) &&
            has_own_place(scene, &cameras->items[i]))
            notes_add(notes,
                      "camera '%s' has a mount, so its own position and aim do not count; move it "
                      "with offset_m and turn_deg",
                      cameras->items[i].name);
    return status;
}

ombro_status cameras_stand(ombro_scene *scene, bool are_carried, ombro_error *error)
{
    const List *cameras = &scene->lists[IN_CAMERAS];
    for (size_t i = 0; i < cameras->count; i++) {
        Item *camera = &cameras->items[i];
        const bool is_carried = item_given(camera, CAMERA_MOUNT);
        if (is_carried != are_carried || item_given(camera, CAMERA_POSITION) ||
            (!is_carried && !camera_moves(scene, camera)))
            continue;
        const CameraPlace place = camera_place(scene, camera, 0);
        double look_at_m[3];
        pose_point(&place.pose, (const double[]){0, 0, place.reach_m}, look_at_m);
        TRY(item_set_numbers(camera, CAMERA_POSITION, place.pose.position_m, error));
        TRY(item_set_numbers(camera, CAMERA_LOOK_AT, look_at_m, error));
    }
    return OMBRO_OK;
}

Bounds keyframe_bounds(const ombro_scene *scene)
{
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < scene->lists[IN_KEYFRAMES].count; i++) {
        double position_m[3];
        item_numbers(&scene->lists[IN_KEYFRAMES].items[i], KEYFRAME_POSITION, position_m);
        if (is_camera_keyframe(&scene->lists[IN_KEYFRAMES].items[i]))
            bounds_include(&bounds, position_m);
    }
    return bounds;
}
