/* What may differ between a saved run's scene and the one that it is resumed or replayed with. */
#include "sim/base/text.h"
#include "sim/world/saved_run.h"

/* ---- Changes that water does not feel ---- */

static ombro_status refuse_fixed(const SavedRun *run, const char *what, const char *verb)
{
    return FAIL(run->error, OMBRO_BAD_INPUT,
                "%s: %s cannot %s in a %s; leave it as it is, or start a new run from its scene, "
                "which --save-scene FILE writes",
                run->path, what, verb,
                run->pinned ? "replay, since water feels it" : "run that has begun");
}

/* A value that the caller has set comes from no line of the saved scene, whatever it equals. */
static bool is_pinned(const Item *wanted, const Item *saved, Key key)
{
    const Value *value = item_given(wanted, key);
    return parameter_of(key)->described.is_live && is_harmless(key) &&
           ((value && !value->where) || values_differ(wanted, saved, key));
}

static ombro_status take_item(const SavedRun *run, Section section, const Item *wanted,
                              ombro_scene *first, ombro_scene *last)
{
    const bool is_new = !scene_find(last, section, wanted->name);
    Item *items[2];
    Words words;
    if (is_new && section != IN_CAMERAS && section != IN_LIGHTS && section != IN_PROBES) {
        text_print(words.text, sizeof words.text, "%s.%s", list_name(section), wanted->name);
        return refuse_fixed(run, words.text, "be added");
    }
    TRY(scene_find_or_add(first, section, wanted->name, NULL, &items[0], run->error));
    TRY(scene_find_or_add(last, section, wanted->name, NULL, &items[1], run->error));
    for (Key key = 0; key < KEY_COUNT; key++) {
        if (section_of(key) != section)
            continue;
        if (run->pinned && is_pinned(wanted, items[1], key))
            json_object_set_new(run->pinned, whole_key(wanted, key).text, json_true());
        if (!values_differ(wanted, items[1], key))
            continue;
        const bool is_left = parameter_of(key)->described.is_live && !is_new;
        if (!is_harmless(key) && (!is_left || run->pinned))
            return refuse_fixed(run, whole_key(wanted, key).text, "change");
        for (size_t i = 0; !is_left && i < COUNT_OF(items); i++)
            TRY(item_set(items[i], key, value_text(wanted, key, &words), NULL, NULL, run->error));
    }
    return OMBRO_OK;
}

/* If `a` moves an object, its namesake `b`, which may be NULL, must be the same. */
static ombro_status keep_object_keyframe(const SavedRun *run, const Item *a, const Item *b,
                                         const char *verb)
{
    Words words;
    if (is_camera_keyframe(a))
        return OMBRO_OK;
    text_print(words.text, sizeof words.text, "keyframes.%s", a->name);
    if (!b)
        return refuse_fixed(run, words.text, verb);
    for (Key key = 0; key < KEY_COUNT; key++)
        if (section_of(key) == IN_KEYFRAMES && values_differ(a, b, key))
            return refuse_fixed(run, whole_key(a, key).text, "change");
    return OMBRO_OK;
}

/* A saved scene has a camera's path as keyframes, which a new path replaces. */
static bool gives_way_to_path(const ombro_scene *wanted, const Item *keyframe)
{
    const Item *camera = camera_of_keyframe(wanted, keyframe);
    return camera && item_given(camera, CAMERA_PATH);
}

static ombro_status copy_keyframes(const ombro_scene *wanted, const ombro_scene *saved,
                                   ombro_scene *scene, ombro_error *error)
{
    scene_clear_list(scene, IN_KEYFRAMES);
    for (size_t i = 0; i < item_count(wanted, IN_KEYFRAMES); i++) {
        const Item *keyframe = item_at(wanted, IN_KEYFRAMES, i);
        Item *item, copy;
        if (gives_way_to_path(wanted, keyframe) && scene_find(saved, IN_KEYFRAMES, keyframe->name))
            continue;
        TRY(scene_find_or_add(scene, IN_KEYFRAMES, keyframe->name, NULL, &item, error));
        TRY(item_copy(keyframe, &copy, error));
        item_free(item);
        *item = copy;
    }
    return OMBRO_OK;
}

/* Those of cameras may come, go and change. */
static ombro_status take_keyframes(const SavedRun *run, const ombro_scene *wanted,
                                   ombro_scene *first, ombro_scene *last)
{
    const ombro_scene *scenes[2] = {wanted, last};
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < item_count(scenes[side], IN_KEYFRAMES); i++) {
            const Item *keyframe = item_at(scenes[side], IN_KEYFRAMES, i);
            TRY(keep_object_keyframe(run, keyframe,
                                     scene_find(scenes[!side], IN_KEYFRAMES, keyframe->name),
                                     side == 0 ? "be added" : "be removed"));
        }
    TRY(copy_keyframes(wanted, last, first, run->error));
    return copy_keyframes(wanted, &(const ombro_scene){0}, last, run->error);
}

ombro_status take_harmless_changes(const SavedRun *run, const ombro_scene *wanted,
                                   ombro_scene *first, ombro_scene *last)
{
    for (Section section = 0; section < SECTION_COUNT; section++) {
        if (section == IN_KEYFRAMES)
            continue;
        for (size_t i = 0; i < item_count(wanted, section); i++)
            TRY(take_item(run, section, item_at(wanted, section, i), first, last));
        if (item_count(last, section) != item_count(wanted, section))
            return refuse_fixed(run, list_name(section), "be removed");
    }
    return take_keyframes(run, wanted, first, last);
}

/* ---- Live changes ---- */

typedef struct Round {
    size_t made;
    ombro_status status; /* of the last that failed */
} Round;

static void edit_item(ombro_world *world, Section section, const Item *from, const Item *to,
                      Round *round, ombro_error *error)
{
    const Item *now = scene_find(world->scene, section, to->name);
    for (Key key = 0; from && now && key < KEY_COUNT; key++) {
        Words room;
        if (section_of(key) != section || !parameter_of(key)->described.is_live ||
            !values_differ(from, to, key) || !values_differ(now, to, key))
            continue;
        const ombro_status status =
            ombro_world_set(world, whole_key(to, key).text, value_text(to, key, &room), error);
        round->made += status == OMBRO_OK && !values_differ(now, to, key);
        round->status = status ? status : round->status;
    }
}

/* One edit may need another first, as a least diameter above the old greatest does. */
ombro_status make_live_changes(ombro_world *world, const ombro_scene *from, const ombro_scene *to,
                               ombro_error *error)
{
    Round round;
    do {
        round = (Round){0};
        for (Section section = 0; section < SECTION_COUNT; section++)
            for (size_t i = 0; i < item_count(to, section); i++) {
                const Item *item = item_at(to, section, i);
                edit_item(world, section, scene_find(from, section, item->name), item, &round,
                          error);
            }
    } while (round.status != OMBRO_OK && round.made > 0);
    return round.status;
}
