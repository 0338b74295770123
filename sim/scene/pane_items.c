#include "sim/scene/pane_items.h"

#include "sim/base/text.h"
#include "sim/scene/materials.h"

#include <stdlib.h>

static double contact_angle_deg(const Item *item, Key key)
{
#define ANGLES(name, advancing_deg, receding_deg) {advancing_deg, receding_deg},
    static const double presets[][2] = {PANE_FINISHES(ANGLES)};
    return item_given(item, key)
               ? item_number(item, key)
               : presets[(int)item_number(item, PANE_FINISH)][key == PANE_RECEDING];
}

Pane pane_with_finish(const Item *item)
{
    static const Item usual = {0};
    item = item ? item : &usual;
    return (Pane){.advancing_deg = (float)contact_angle_deg(item, PANE_ADVANCING),
                  .receding_deg = (float)contact_angle_deg(item, PANE_RECEDING),
                  .unevenness = (float)item_number(item, PANE_UNEVENNESS),
                  .mist = (float)item_number(item, PANE_MIST),
                  .mist_time_s = (float)item_number(item, PANE_MIST_TIME),
                  .object = NOT_ATTACHED,
                  .camera = NOT_ATTACHED};
}

ombro_status refuse_name(const Item *item, Key key, const char *kind, const char *const *names,
                         size_t count, ombro_error *error)
{
    const char *typed = item_text(item, key), *nearest = NULL;
    size_t least = 2 + strlen(typed) / 4;
    char known[240] = "";
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(known);
        const size_t distance =
            text_equal_any_case(typed, names[i]) ? 0 : text_distance(typed, names[i]);
        nearest = distance < least ? names[i] : nearest;
        least = distance < least ? distance : least;
        if (length < 160)
            text_print(known + length, sizeof known - length, "%s%.60s", i ? ", " : "", names[i]);
        else if (!text_ends_with(known, "..."))
            text_print(known + length, sizeof known - length, ", ...");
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

static ombro_status check_reference(const ombro_scene *scene, const Item *item, Key key,
                                    ombro_error *error)
{
    const Section section = key == PANE_CAMERA ? IN_CAMERAS : IN_OBJECTS;
    const List *list = &scene->lists[section];
    if (!item_given(item, key) || scene_find(scene, section, item_text(item, key)))
        return OMBRO_OK;
    if (section == IN_CAMERAS && list->count == 0) /* the scene will get the default one */
        return strcmp(item_text(item, key), DEFAULT_CAMERA) == 0
                   ? OMBRO_OK
                   : refuse_name(item, key, "camera", (const char *[]){DEFAULT_CAMERA}, 1, error);
    const char **names = calloc(list->count + 1, sizeof *names);
    if (!names)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < list->count; i++)
        names[i] = list->items[i].name;
    const ombro_status status =
        refuse_name(item, key, parameter_of(key)->key, names, list->count, error);
    free(names);
    return status;
}

/* A saved scene states every default, so a value that equals it does not count. */
static bool is_changed(const Item *item, Key key)
{
    double usual[3];
    const Value *value = item_given(item, key);
    return value && (!value_default(key, usual) || value->numbers[0] != usual[0] ||
                     value->numbers[1] != usual[1] || value->numbers[2] != usual[2]);
}

static ombro_status check_kind(const Item *item, ombro_error *error)
{
    static const struct {
        Key key, other;
        bool is_needed; /* the other key; or else it rules this one out */
    } rules[] = {
        {PANE_CAMERA, PANE_OBJECT, false},  {PANE_CENTER, PANE_OBJECT, false},
        {PANE_SIZE, PANE_OBJECT, false},    {PANE_NORMAL, PANE_OBJECT, false},
        {PANE_BEND, PANE_OBJECT, false},    {PANE_CENTER, PANE_CAMERA, false},
        {PANE_NORMAL, PANE_CAMERA, false},  {PANE_BEND, PANE_CAMERA, false},
        {PANE_DISTANCE, PANE_CAMERA, true}, {PANE_MODEL_MATERIAL, PANE_OBJECT, true},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const char *other = parameter_of(rules[i].other)->key;
        if (!is_changed(item, rules[i].key) ||
            !item_given(item, rules[i].other) != rules[i].is_needed)
            continue;
        if (rules[i].is_needed)
            return REFUSE(error, item, rules[i].key,
                          "needs '%s: NAME' beside it; add that, or remove this key", other);
        return REFUSE(error, item, rules[i].key,
                      "is given as well as '%s', which decides the place and form of the glass; "
                      "remove one, or set it to null",
                      other);
    }
    return OMBRO_OK;
}

ombro_status pane_item_check(const ombro_scene *scene, const Item *item, ombro_error *error)
{
    TRY(check_kind(item, error));
    TRY(check_reference(scene, item, PANE_CAMERA, error));
    TRY(check_reference(scene, item, PANE_OBJECT, error));
    const double advancing_deg = contact_angle_deg(item, PANE_ADVANCING),
                 receding_deg = contact_angle_deg(item, PANE_RECEDING);
    if (receding_deg <= advancing_deg)
        return OMBRO_OK;
    if (item_given(item, PANE_RECEDING))
        return REFUSE(error, item, PANE_RECEDING,
                      "is %g, above the advancing angle of %g; lower it, or raise advancing_deg",
                      receding_deg, advancing_deg);
    return REFUSE(error, item, PANE_ADVANCING,
                  "is %g, below the receding angle of the finish '%s', %g; give a receding_deg of "
                  "at most %g too",
                  advancing_deg, item_text(item, PANE_FINISH), receding_deg, advancing_deg);
}
