/* Where the detail boxes are. They are written into the scene, so that a run does not depend on
 * where its cameras are moved later. */
#include "sim/world/weather_tables.h"

_Static_assert((int)MAX_DETAIL_ITEMS == MAX_DETAILS, "a world holds all of a scene's boxes");

enum { MAX_CAMERAS = 4 };

/* Cameras get boxes where a particle would otherwise stand for more drops than this. */
static const double least_weight = 4;

/* Of the pool, what a camera's boxes may count on for each unit of sim.detail_share. It leaves room
 * for splash and for births. */
static const double usable_share = 0.65;

static const double usual_share = 0.5, margin_m = 0.1;

static double volume_of_bounds(const Bounds *box)
{
    return (box->max[0] - box->min[0]) * (box->max[1] - box->min[1]) * (box->max[2] - box->min[2]);
}

/* Holds what the camera sees up to a depth, within the domain. */
static Bounds box_before(const Item *camera, const Bounds *domain, double depth_m)
{
    double eye[3], target[3];
    item_numbers(camera, CAMERA_POSITION, eye);
    item_numbers(camera, CAMERA_LOOK_AT, target);
    const Vec3 ahead = v3_normalize(
        v3((float)(target[0] - eye[0]), (float)(target[1] - eye[1]), (float)(target[2] - eye[2])));
    const Vec3 right =
                   fabsf(ahead.y) < 0.9999f ? v3_normalize(v3(-ahead.z, 0, ahead.x)) : v3(1, 0, 0),
               up = v3_cross(right, ahead);
    const float half = (float)camera_half_height(camera);
    const double aspect = camera_aspect(camera);
    Bounds box = bounds_empty();
    bounds_include(&box, eye);
    for (int i = 0; i < 4; i++) {
        const Vec3 ray =
            v3_add_scaled(v3_add_scaled(ahead, right, (float)(i & 1 ? aspect : -aspect) * half), up,
                          i & 2 ? half : -half);
        bounds_include(&box, (double[]){eye[0] + depth_m * ray.x, eye[1] + depth_m * ray.y,
                                        eye[2] + depth_m * ray.z});
    }
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = fmax(floor(100 * (box.min[axis] - margin_m)) / 100, domain->min[axis]);
        box.max[axis] = fmin(ceil(100 * (box.max[axis] + margin_m)) / 100, domain->max[axis]);
    }
    return box;
}

static ombro_status add_box(ombro_scene *scene, const Item *camera, double volume_m3,
                            ombro_error *error)
{
    const Bounds domain = scene_domain(scene);
    double fitting_m = 0, too_deep_m = 1000;
    while (too_deep_m - fitting_m > 0.005) {
        const double middle_m = (fitting_m + too_deep_m) / 2;
        const Bounds box = box_before(camera, &domain, middle_m);
        *(volume_of_bounds(&box) <= volume_m3 ? &fitting_m : &too_deep_m) = middle_m;
    }
    const Bounds box = box_before(camera, &domain, fitting_m);
    Item *item;
    TRY(scene_find_or_add(scene, IN_DETAILS, camera->name, NULL, &item, error));
    TRY(item_set_numbers(item, DETAIL_MIN, box.min, error));
    return item_set_numbers(item, DETAIL_MAX, box.max, error);
}

static bool stands_in(const Item *camera, const Bounds *domain)
{
    double eye[3];
    item_numbers(camera, CAMERA_POSITION, eye);
    for (int axis = 0; axis < 3; axis++)
        if (eye[axis] < domain->min[axis] || eye[axis] > domain->max[axis])
            return false;
    return true;
}

/* The first camera gets as much as the others together. */
static ombro_status add_boxes(ombro_scene *scene, double share, ombro_error *error)
{
    const Bounds domain = scene_domain(scene);
    const List *list = &scene->lists[IN_CAMERAS];
    const Item *cameras[MAX_CAMERAS];
    int count = 0;
    for (size_t i = 0; i < list->count && count < MAX_CAMERAS; i++)
        if (stands_in(&list->items[i], &domain) && !camera_moves(scene, &list->items[i]) &&
            !item_given(camera_carrier(scene, &list->items[i]), CAMERA_PARENT))
            cameras[count++] = &list->items[i];
    if (count == 0 || share == 0)
        return OMBRO_OK;
    double drops_per_m3;
    TRY(tabulate_spectrum(&scene->own, (double[]){0, 1}, 1, &drops_per_m3, error));
    const double capacity = item_number(&scene->own, SIM_MAX_PARTICLES);
    if (drops_per_m3 * volume_of_bounds(&domain) <= least_weight * capacity)
        return OMBRO_OK;
    const double volume_m3 = share * usable_share * capacity / drops_per_m3;
    for (int i = 0; i < count; i++)
        TRY(add_box(scene, cameras[i], count == 1 ? volume_m3 : volume_m3 / 2 / (i ? count - 1 : 1),
                    error));
    return OMBRO_OK;
}

ombro_status world_place_details(ombro_world *world, ombro_error *error)
{
    Item *own = &world->scene->own;
    const List *list = &world->scene->lists[IN_DETAILS];
    const bool is_given = item_given(own, SIM_DETAIL_SHARE);
    double share = is_given ? item_number(own, SIM_DETAIL_SHARE) : usual_share;
    /* The rain that takes over at a box's faces is undisturbed. */
    if (has_field(&world->scenery.wind) || item_number(own, WIND_TURBULENCE) > 0 ||
        item_number(own, COLLISIONS_ENABLED) != 0) {
        if (list->count > 0 && share > 0)
            notes_add(&world->notes, "the boxes of `details` have no effect in a wind field or in "
                                     "turbulence, or while drops collide");
        share = 0;
    }
    if (list->count == 0)
        TRY(add_boxes(world->scene, share, error));
    share = list->count > 0 ? share : 0;
    TRY(item_set_numbers(own, SIM_DETAIL_SHARE, &share, error));
    Detail *detail = &world->sim.detail;
    const Box domain_m = world->sim.domain_m;
    for (size_t i = 0; share > 0 && i < list->count; i++) {
        double low[3], high[3];
        item_numbers(&list->items[i], DETAIL_MIN, low);
        item_numbers(&list->items[i], DETAIL_MAX, high);
        const Box box = {v3_max(world_local_point(world, low), domain_m.min),
                         v3_min(world_local_point(world, high), domain_m.max)};
        if (box.min.x < box.max.x && box.min.y < box.max.y && box.min.z < box.max.z)
            detail->boxes_m[detail->box_count++] = box;
        else
            notes_add(&world->notes, "details.%s lies outside the domain, and has no effect",
                      list->items[i].name);
    }
    detail->added_mark = detail->box_count > 0 ? (uint64_t)1 << (KIND_SHIFT - 1) : 0;
    return OMBRO_OK;
}
