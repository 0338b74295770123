#include "sim/scene/references.h"

#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>

const char *nearest_name(const char *typed, const char *const *names, size_t count)
{
    const char *nearest = NULL;
    size_t least = 2 + strlen(typed) / 4;
    for (size_t i = 0; i < count; i++) {
        const size_t distance =
            text_equal_any_case(typed, names[i]) ? 0 : text_distance(typed, names[i]);
        nearest = distance < least ? names[i] : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

ombro_status refuse_name(const Item *item, Key key, const char *typed, const char *kind,
                         const char *const *names, size_t count, ombro_error *error)
{
    const char *nearest = nearest_name(typed, names, count);
    char known[240] = "";
    for (size_t i = 0; i < count; i++) {
        if (strlen(known) < 160)
            text_add_item(known, sizeof known, "%.60s", names[i]);
        else if (!text_ends_with(known, "..."))
            text_add_item(known, sizeof known, "...");
    }
    /* 0xcc starts the combining accents, with which two names can differ and look alike. */
    if (nearest)
        return REFUSE(error, item, key, "is '%.80s', which names no %s; did you mean '%s'?%s",
                      typed, kind, nearest,
                      !strchr(typed, 0xcc) != !strchr(nearest, 0xcc)
                          ? " Its accents are encoded differently, so copy it from here"
                          : "");
    return REFUSE(error, item, key, "is '%.80s', which names no %s; %s%s", typed, kind,
                  count ? "choose one of: " : "there is none to choose from", known);
}

static bool is_listed(const char *name, const char *const *names, size_t count)
{
    while (count > 0 && strcmp(names[count - 1], name) != 0)
        count--;
    return count > 0;
}

ombro_status refuse_look(const Item *item, Key key, const char *typed, const Item *object,
                         const Model *models, size_t model_count, ombro_error *error)
{
    enum { MOST_SHOWN = 80 }; /* repeats past these do no harm */
    size_t room = 1, count = 0;
    for (size_t i = 0; i < model_count; i++)
        room += models[i].look_count;
    const char **names = calloc(room, sizeof *names);
    if (!names)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < model_count; i++) {
        for (uint32_t look = 0; look < models[i].look_count; look++) {
            const char *name = models[i].looks[look].name;
            if (name[0] && !is_listed(name, names, count < MOST_SHOWN ? count : MOST_SHOWN))
                names[count++] = name;
        }
    }
    char kind[MAX_NAME_BYTES + 32] = "material of any object";
    if (object)
        text_print(kind, sizeof kind, "material of object '%s'", object->name);
    const ombro_status status = refuse_name(item, key, typed, kind, names, count, error);
    free(names);
    return status;
}

ombro_status check_reference(const ombro_scene *scene, const Item *item, Key key, Section section,
                             ombro_error *error)
{
    const List *list = &scene->lists[section];
    if (!item_given(item, key) || scene_find(scene, section, item_text(item, key)))
        return OMBRO_OK;
    if (section == IN_CAMERAS && list->count == 0) /* the scene will get the default one */
        return strcmp(item_text(item, key), DEFAULT_CAMERA) == 0
                   ? OMBRO_OK
                   : refuse_name(item, key, item_text(item, key), "camera",
                                 (const char *[]){DEFAULT_CAMERA}, 1, error);
    const char **names = calloc(list->count + 1, sizeof *names);
    if (!names)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < list->count; i++)
        names[i] = list->items[i].name;
    const ombro_status status = refuse_name(item, key, item_text(item, key), parameter_of(key)->key,
                                            names, list->count, error);
    free(names);
    return status;
}

static int compare_stops(const void *first, const void *second)
{
    const Stop *a = first, *b = second;
    if (a->owner != b->owner)
        return a->owner < b->owner ? -1 : 1;
    if (a->time_s != b->time_s)
        return a->time_s < b->time_s ? -1 : 1;
    return a->keyframe < b->keyframe ? -1 : 1;
}

ombro_status sort_stops(Stop *stops, size_t count, ombro_error *error)
{
    qsort(stops, count, sizeof *stops, compare_stops);
    for (const Stop *stop = stops + 1; stop < stops + count; stop++)
        if (stop->owner == stop[-1].owner && stop->time_s == stop[-1].time_s)
            return REFUSE(error, stop->keyframe, KEYFRAME_TIME,
                          "is %g, as is that of keyframe '%s'; give each its own time",
                          stop->time_s, stop[-1].keyframe->name);
    return OMBRO_OK;
}
