/* Defaults that make a picture of whatever a scene holds: its domain, a camera and light. */
#include "sim/base/triples.h"
#include "sim/scene/resolve.h"

#include <math.h>

/* A default camera fits its subject into this much of a picture of this shape. */
static const double FILLED_SHARE = 0.85, ASPECT = 4.0 / 3;

/* Past this size a subject has so much rain round it that the picture is set up differently: the
 * lights on the rain dim, or its veil would hide the subject, and the exposure lengthens, or
 * streaks would shrink to dots. */
static const double SMALL_SUBJECT_M = 3, LONGEST_EXPOSURE_S = 0.1;

/* A distant light, with the way it shines as the first camera sees it. */
typedef struct StageLight {
    const char *name;
    double right, up, ahead;
    double color[3], illuminance_lx;
} StageLight;

/* Rain is lit as for a film. Drops scatter forwards, so the strong lights are behind them, and
 * level, so that they leave the ground dark. A weak one in front shows the subject. */
static const StageLight stage_lights[] = {
    {"key", 0.25, -0.3, 0.8, {1, 1, 1}, 750},
    {"back-left", 0.4, 0, -1, {0.85, 0.92, 1}, 1300},
    {"back-right", -0.4, 0, -1, {0.85, 0.92, 1}, 1300},
};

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

static double half_side(double side_px, double center_px, double focal_px)
{
    return fmax(fabs(center_px + 0.5), fabs(side_px - center_px - 0.5)) / focal_px;
}

double camera_aspect(const Item *camera)
{
    const ombro_lens lens = camera_lens(camera);
    double size_px[3];
    if (lens.width > 0)
        return half_side(lens.width, lens.center_px[0], lens.focal_px[0]) /
               camera_half_height(camera);
    return item_numbers(camera, CAMERA_SIZE, size_px) ? size_px[0] / size_px[1] : 16.0 / 9;
}

double camera_half_height(const Item *camera)
{
    const ombro_lens lens = camera_lens(camera);
    if (lens.height > 0)
        return half_side(lens.height, lens.center_px[1], lens.focal_px[1]);
    double sensor_mm[3];
    item_numbers(camera, CAMERA_SENSOR, sensor_mm);
    if (item_given(camera, CAMERA_FOCAL))
        return sensor_mm[1] / 2 / item_number(camera, CAMERA_FOCAL);
    const SinCos half = sincos_turns((float)(item_number(camera, CAMERA_FOV_Y) / 720));
    return (double)half.sin / half.cos;
}

/* As near as it can stand with every corner in the picture. It looks down only a little, so that
 * rain shows against the dark horizon, and more at a flat subject, which it would otherwise miss.
 */
static void place_camera(const Item *camera, const Subject *whole, const double target[3],
                         double position[3])
{
    const Bounds *subject = &whole->bounds;
    const double side = fmax(largest_side(subject), 0.01);
    const double rise = subject->max[1] - subject->min[1] < 0.1 * side ? 0.4 : 0.14;
    const double level = sqrt(1 - rise * rise), slope = FILLED_SHARE * camera_half_height(camera);
    const double x = 0.6 * whole->front_z + 0.8 * whole->front_x,
                 z = 0.8 * whole->front_z - 0.6 * whole->front_x;
    const double right[3] = {z, 0, -x}, back[3] = {x * level, rise, z * level};
    const double up[3] = {-x * rise, level, -z * rise};
    double distance = side / 2;
    for (int corner = 0; corner < 8; corner++) {
        double offset[3];
        for (int axis = 0; axis < 3; axis++)
            offset[axis] = (corner >> axis & 1 ? subject->max : subject->min)[axis] - target[axis];
        const double reach = fmax(fabs(dot3(offset, up)), fabs(dot3(offset, right)) / ASPECT);
        distance = fmax(distance, dot3(offset, back) + reach / slope);
    }
    for (int axis = 0; axis < 3; axis++)
        position[axis] = target[axis] + back[axis] * distance;
}

static ombro_status frame_camera(Item *camera, const Subject *subject, ombro_error *error)
{
    double target[3], position[3];
    for (int axis = 0; axis < 3; axis++)
        target[axis] = (subject->bounds.min[axis] + subject->bounds.max[axis]) / 2;
    if (!item_given(camera, CAMERA_LOOK_AT))
        TRY(item_set_numbers(camera, CAMERA_LOOK_AT, target, error));
    if (item_given(camera, CAMERA_POSITION))
        return OMBRO_OK;
    item_numbers(camera, CAMERA_LOOK_AT, target);
    place_camera(camera, subject, target, position);
    return item_set_numbers(camera, CAMERA_POSITION, position, error);
}

static ombro_status add_light(ombro_scene *scene, const StageLight *stage, const double ahead[3],
                              double bigness, ombro_error *error)
{
    const double direction[3] = {stage->ahead * ahead[0] - stage->right * ahead[2], stage->up,
                                 stage->ahead * ahead[2] + stage->right * ahead[0]};
    const double illuminance_lx = stage->illuminance_lx / (stage->ahead < 0 ? bigness : 1);
    Item *light = NULL;
    TRY(scene_find_or_add(scene, IN_LIGHTS, stage->name, NULL, &light, error));
    TRY(item_set(light, LIGHT_TYPE, "sun", NULL, NULL, error));
    TRY(item_set_numbers(light, LIGHT_DIRECTION, direction, error));
    TRY(item_set_numbers(light, LIGHT_COLOR, stage->color, error));
    if (stage->ahead < 0)
        TRY(item_set(light, LIGHT_SHADOWS, "false", NULL, NULL, error));
    return item_set_numbers(light, LIGHT_ILLUMINANCE, &illuminance_lx, error);
}

static ombro_status light_for(ombro_scene *scene, const Item *camera, double bigness,
                              ombro_error *error)
{
    double position[3], target[3];
    item_numbers(camera, CAMERA_POSITION, position);
    item_numbers(camera, CAMERA_LOOK_AT, target);
    const double x = target[0] - position[0], z = target[2] - position[2], level = hypot(x, z);
    const double ahead[3] = {level > 0 ? x / level : 0, 0, level > 0 ? z / level : -1};
    for (size_t i = 0; i < COUNT_OF(stage_lights); i++)
        TRY(add_light(scene, &stage_lights[i], ahead, bigness, error));
    return OMBRO_OK;
}

static ombro_status add_camera(ombro_scene *scene, double bigness, ombro_error *error)
{
    Item *camera = NULL;
    TRY(scene_find_or_add(scene, IN_CAMERAS, DEFAULT_CAMERA, NULL, &camera, error));
    const double exposure_s =
        fmin(item_number(camera, CAMERA_EXPOSURE) * bigness, LONGEST_EXPOSURE_S);
    return item_set_numbers(camera, CAMERA_EXPOSURE, &exposure_s, error);
}

ombro_status frame_picture(ombro_scene *scene, const Subject *subject, ombro_error *error)
{
    const List *cameras = &scene->lists[IN_CAMERAS];
    const double bigness = fmax(largest_side(&subject->bounds) / SMALL_SUBJECT_M, 1);
    if (cameras->count == 0)
        TRY(add_camera(scene, bigness, error));
    TRY(cameras_stand(scene, false, error));
    for (size_t i = 0; i < cameras->count; i++)
        if (!item_given(&cameras->items[i], CAMERA_MOUNT))
            TRY(frame_camera(&cameras->items[i], subject, error));
    TRY(cameras_stand(scene, true, error));
    for (size_t i = 0; i < cameras->count; i++)
        TRY(frame_camera(&cameras->items[i], subject, error));
    const bool is_lit = scene->lists[IN_LIGHTS].count > 0 || subject->has_lamps ||
                        item_given(&scene->own, SKY_IMAGE) ||
                        item_number(&scene->own, SKY_MODEL) > 0;
    return is_lit ? OMBRO_OK : light_for(scene, &cameras->items[0], bigness, error);
}

ombro_status frame_for_backend(ombro_scene *scene, bool is_gpu, ombro_error *error)
{
    if (item_given(&scene->own, RENDER_MAX_STREAKS))
        return OMBRO_OK;
    return item_set_numbers(&scene->own, RENDER_MAX_STREAKS, (double[]){is_gpu ? 8e6 : 5e5}, error);
}
