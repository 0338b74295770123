/* Rules that span several values. */
#include "sim/scene/pane_items.h"

#include <math.h>
#include <string.h>

static ombro_status check_box(const Item *own, Key low_key, Key high_key, ombro_error *error)
{
    double low[3], high[3];
    if (!item_numbers(own, low_key, low) || !item_numbers(own, high_key, high))
        return OMBRO_OK;
    for (int axis = 0; axis < 3; axis++)
        if (high[axis] - low[axis] < 0.999e-3)
            return REFUSE(error, own, high_key,
                          "has %c = %g, but %s has %g; make it at least 1 mm larger on every axis",
                          "xyz"[axis], high[axis], parameter_of(low_key) -> key, low[axis]);
    return OMBRO_OK;
}

static ombro_status check_whole_box(const Item *item, Key low_key, Key high_key, ombro_error *error)
{
    const Key missing = item_given(item, low_key) ? high_key : low_key;
    if (!item_given(item, missing))
        return REFUSE(error, item, missing,
                      "is missing; give both corners, or check the spelling of the name");
    return check_box(item, low_key, high_key, error);
}

static ombro_status check_direction(const Item *item, Key key, ombro_error *error)
{
    double direction[3];
    item_numbers(item, key, direction);
    if (fabs(direction[0]) + fabs(direction[1]) + fabs(direction[2]) < 1e-9)
        return REFUSE(error, item, key, "is zero; give a direction, such as [0, 1, 0]");
    return OMBRO_OK;
}

static ombro_status check_weather(const Item *own, ombro_error *error)
{
    const bool is_fixed = strcmp(item_text(own, RAIN_DISTRIBUTION), "fixed") == 0;
    if (!is_fixed && item_number(own, RAIN_MIN_DIAMETER) >= item_number(own, RAIN_MAX_DIAMETER))
        return REFUSE(
            error, own, item_given(own, RAIN_MIN_DIAMETER) ? RAIN_MIN_DIAMETER : RAIN_MAX_DIAMETER,
            "leaves no sizes between %g and %g mm; for one size use the distribution 'fixed'",
            item_number(own, RAIN_MIN_DIAMETER), item_number(own, RAIN_MAX_DIAMETER));
    if (strcmp(item_text(own, WIND_PROFILE), "logarithmic") == 0 &&
        item_number(own, WIND_HEIGHT) < 2 * item_number(own, WIND_ROUGHNESS))
        return REFUSE(error, own, WIND_HEIGHT,
                      "is %g m; make it at least twice wind.roughness_m, which is %g m",
                      item_number(own, WIND_HEIGHT), item_number(own, WIND_ROUGHNESS));
    return OMBRO_OK;
}

static ombro_status check_object(const Item *object, ombro_error *error)
{
    const bool has_model = item_given(object, OBJECT_MODEL),
               has_shape = item_given(object, OBJECT_SHAPE);
    if (!has_model && !has_shape)
        return REFUSE(
            error, object, OBJECT_MODEL,
            "is missing; give the object a model or a shape, or check the spelling of its name");
    if (has_model && has_shape)
        return REFUSE(error, object, OBJECT_SHAPE,
                      "is given as well as a model; remove one, or set it to null");
    if (has_model && item_given(object, OBJECT_SIZE))
        return REFUSE(error, object, OBJECT_SIZE,
                      "is only for shapes; size a model with unit or scale");
    if (has_shape && strcmp(item_text(object, OBJECT_ANIMATION), "all") != 0 &&
        strcmp(item_text(object, OBJECT_ANIMATION), "none") != 0)
        return REFUSE(error, object, OBJECT_ANIMATION, "is only for models; remove it");
    static const struct {
        Key key;
        const char *shape;
    } owned[] = {
        {OBJECT_HAND_TARGET, "walker"}, {OBJECT_HAND_OBJECT, "walker"}, {OBJECT_TEXT, "sign"}};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        if (item_given(object, owned[i].key) &&
            strcmp(item_text(object, OBJECT_SHAPE), owned[i].shape) != 0)
            return REFUSE(error, object, owned[i].key, "is only for the shape '%s'; remove it",
                          owned[i].shape);
    return OMBRO_OK;
}

static ombro_status check_aim(const Item *item, Key position, Key look_at, ombro_error *error)
{
    double from[3], to[3];
    if (item_numbers(item, position, from) && item_numbers(item, look_at, to) &&
        fabs(from[0] - to[0]) + fabs(from[1] - to[1]) + fabs(from[2] - to[2]) < 1e-6)
        return REFUSE(error, item, look_at, "is the camera's own position; move one of them");
    return OMBRO_OK;
}

static ombro_status check_lens(const Item *camera, ombro_error *error)
{
    double size[3], numbers[3];
    const bool has_size = item_numbers(camera, CAMERA_SIZE, size),
               has_focal = item_given(camera, CAMERA_FOCAL_PX);
    if (size[0] != floor(size[0]) || size[1] != floor(size[1]))
        return REFUSE(error, camera, CAMERA_SIZE, "must be two whole numbers");
    if (item_given(camera, CAMERA_CALIBRATION))
        return OMBRO_OK;
    if (item_given(camera, CAMERA_CALIBRATION_ENTRY))
        return REFUSE(error, camera, CAMERA_CALIBRATION_ENTRY,
                      "needs a calibration; give that file too");
    if (has_focal && !has_size)
        return REFUSE(error, camera, CAMERA_FOCAL_PX,
                      "needs size_px; give the size that it is for");
    static const Key keys[] = {CAMERA_CENTER, CAMERA_LENS_MODEL, CAMERA_RADIAL, CAMERA_DIVISOR,
                               CAMERA_TANGENTIAL};
    for (size_t i = 0; i < COUNT_OF(keys) && !has_focal; i++)
        if (item_numbers(camera, keys[i], numbers) &&
            (numbers[0] != 0 || numbers[1] != 0 || numbers[2] != 0))
            return REFUSE(error, camera, keys[i],
                          "needs focal_px; give that too, or a calibration");
    return OMBRO_OK;
}

static ombro_status check_item(const ombro_scene *scene, Section section, const Item *item,
                               ombro_error *error)
{
    switch (section) {
    case IN_OBJECTS:
        return check_object(item, error);
    case IN_GAUGES:
        return check_direction(item, GAUGE_NORMAL, error);
    case IN_DISDROMETERS:
        return check_direction(item, DISDROMETER_NORMAL, error);
    case IN_PANES:
        TRY(check_direction(item, PANE_NORMAL, error));
        return pane_item_check(scene, item, error);
    case IN_CAMERAS:
        TRY(check_aim(item, CAMERA_POSITION, CAMERA_LOOK_AT, error));
        return check_lens(item, error);
    case IN_KEYFRAMES:
        return check_aim(item, KEYFRAME_POSITION, KEYFRAME_LOOK_AT, error);
    case IN_LIGHTS:
        return check_direction(item, LIGHT_DIRECTION, error);
    case IN_PROBES:
        return check_whole_box(item, PROBE_MIN, PROBE_MAX, error);
    case IN_DETAILS:
        return check_whole_box(item, DETAIL_MIN, DETAIL_MAX, error);
    default:
        return OMBRO_OK;
    }
}

ombro_status scene_check(const ombro_scene *scene, ombro_error *error)
{
    TRY(check_weather(&scene->own, error));
    TRY(check_box(&scene->own, DOMAIN_MIN, DOMAIN_MAX, error));
    TRY(check_box(&scene->own, TRACE_MIN, TRACE_MAX, error));
    TRY(check_box(&scene->own, CATCH_MIN, CATCH_MAX, error));
    for (Section section = IN_OBJECTS; section < SECTION_COUNT; section++)
        for (size_t i = 0; i < scene->lists[section].count; i++)
            TRY(check_item(scene, section, &scene->lists[section].items[i], error));
    return OMBRO_OK;
}

static bool is_changed(const Item *own, Key key)
{
    double usual[3], numbers[3];
    if (!value_default(key, usual))
        return item_given(own, key);
    item_numbers(own, key, numbers);
    return numbers[0] != usual[0] || numbers[1] != usual[1] || numbers[2] != usual[2];
}

/* The keys after that of a file, up to `last`, are about it. */
static void note_missing_file(const Item *own, Key file, Key last, Notes *notes)
{
    for (Key key = file + 1; key <= last && !item_given(own, file); key++)
        if (is_changed(own, key))
            notes_add(notes, "%s has no effect without %s", parameter_of(key)->key,
                      parameter_of(file)->key);
}

void scene_note_if_unchosen(const ombro_scene *scene, Key key, Notes *notes)
{
    static const struct {
        Key key, selector;
        const char *choice;
        bool is_read; /* with that choice, and not with the others; or the other way round */
    } rules[] = {
        {RAIN_DIAMETER, RAIN_DISTRIBUTION, "fixed", true},
        {RAIN_MIN_DIAMETER, RAIN_DISTRIBUTION, "fixed", false},
        {RAIN_MAX_DIAMETER, RAIN_DISTRIBUTION, "fixed", false},
        {RAIN_GAMMA_SHAPE, RAIN_DISTRIBUTION, "gamma", true},
        {RAIN_GAMMA_MEAN, RAIN_DISTRIBUTION, "gamma", true},
        {WIND_HEIGHT, WIND_PROFILE, "logarithmic", true},
        {WIND_ROUGHNESS, WIND_PROFILE, "logarithmic", true},
    };
    if (key == WIND_HEIGHT &&
        (item_given(&scene->own, WIND_FIELD) || scene->lists[IN_WIND_CASES].count > 0))
        return;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].key != key || !is_changed(&scene->own, key))
            continue;
        const char *chosen = item_text(&scene->own, rules[i].selector);
        if ((strcmp(chosen, rules[i].choice) == 0) != rules[i].is_read)
            notes_add(notes, "%s has no effect, since %s is %s%s%s", parameter_of(key)->key,
                      parameter_of(rules[i].selector)->key, chosen,
                      rules[i].is_read ? " and not " : "", rules[i].is_read ? rules[i].choice : "");
    }
}

/* A decimal comma in [x, z] makes three numbers, and so does a size for z up. */
static void note_plane_height(const Item *object, Notes *notes)
{
    double size[3];
    if (strcmp(item_text(object, OBJECT_SHAPE), "plane") == 0 &&
        item_numbers(object, OBJECT_SIZE, size) && size[1] != 0)
        notes_add(notes,
                  "objects.%s.size_m makes a plane of %g by %g m, and its y of %g has no effect; "
                  "give [x, z], with decimal points",
                  object->name, size[0], size[2], size[1]);
}

void scene_note_unread(const ombro_scene *scene, Notes *notes)
{
    note_missing_file(&scene->own, RAIN_RECORD, RECORD_SPEED_TOLERANCE, notes);
    if (scene->lists[IN_WIND_CASES].count == 0)
        note_missing_file(&scene->own, WIND_FIELD, WIND_OUTSIDE, notes);
    for (Key key = 0; key < KEY_COUNT; key++)
        scene_note_if_unchosen(scene, key, notes);
    for (size_t i = 0; i < scene->lists[IN_OBJECTS].count; i++)
        note_plane_height(&scene->lists[IN_OBJECTS].items[i], notes);
}
