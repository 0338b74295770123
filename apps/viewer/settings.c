/* Parameters by their keys. A live edit goes to the world, and to the scene from which a restart
 * makes the next one. Any other waits for that restart. */
#include "apps/viewer/state.h"
#include "sim/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Line group_of(const char *key)
{
    return line_of("%.*s", (int)strcspn(key, "."), key);
}

/* A name may hold dots: it runs from the first to the last. */
static Line item_of(const char *key)
{
    const char *first = strchr(key, '.'), *last = strrchr(key, '.');
    return line_of("%.*s", first == last ? 0 : (int)(last - first - 1), first ? first + 1 : "");
}

/* OMBRO_BAD_INPUT means that the scene lacks the item. */
static ombro_status read_value(const ombro_scene *scene, const char *key, Value *value)
{
    const char *text = "";
    *value = (Value){.count = number_count(parameter_of_key(key))};
    const ombro_status status = value->count ? ombro_scene_get_numbers(scene, key, value->numbers,
                                                                       (size_t)value->count, NULL)
                                             : ombro_scene_get_text(scene, key, &text, NULL);
    if (status == OMBRO_OK)
        snprintf(value->text, sizeof value->text, "%s",
                 value->count ? vector_text(value->numbers, value->count).text : text);
    return status;
}

bool is_waiting(const Viewer *viewer, const char *key)
{
    return json_object_get(viewer->waiting.edits, key);
}

/* Water does not feel these, so they can change while a trace is shown. */
static bool is_look(const char *key)
{
    return text_starts_with(key, "render.") || text_starts_with(key, "sky.") ||
           text_starts_with(key, "cameras.") || text_starts_with(key, "lights.");
}

bool is_in_world(const Viewer *viewer, const char *key)
{
    Value value;
    return read_value(ombro_world_scene(viewer->session.world), key, &value) != OMBRO_BAD_INPUT;
}

/* An object's position and rotation are live only if it is driven. */
static bool is_held_in_place(const Viewer *viewer, const char *key)
{
    const char *general = parameter_of_key(key)->key;
    if (strcmp(general, "objects.NAME.position_m") != 0 &&
        strcmp(general, "objects.NAME.rotation_deg") != 0)
        return false;
    Value driven;
    read_value(ombro_world_scene(viewer->session.world),
               line_of("objects.%s.driven", item_of(key).text).text, &driven);
    return driven.numbers[0] == 0;
}

bool is_live_now(const Viewer *viewer, const char *key)
{
    return parameter_of_key(key)->is_live && (!viewer->session.reader || is_look(key)) &&
           is_in_world(viewer, key) && !is_held_in_place(viewer, key);
}

Value value_of(const Viewer *viewer, const char *key)
{
    Value value;
    if (is_waiting(viewer, key) ||
        read_value(ombro_world_scene(viewer->session.world), key, &value) == OMBRO_BAD_INPUT)
        read_value(viewer->waiting.scene, key, &value);
    return value;
}

bool is_default(const Viewer *viewer, const char *key)
{
    const ombro_parameter *parameter = parameter_of_key(key);
    const char *usual = parameter->default_value;
    Value value;
    if (!usual[0] || strcmp(usual, "auto") == 0)
        return read_value(is_waiting(viewer, key) ? viewer->waiting.scene : viewer->session.scene,
                          key, &value) != OMBRO_OK;
    value = value_of(viewer, key);
    if (strcmp(parameter->type, "boolean") == 0)
        return (value.numbers[0] != 0) == (strcmp(usual, "true") == 0);
    return value.count == 1 ? value.numbers[0] == strtod(usual, NULL)
                            : strcmp(value.text, usual) == 0;
}

/* A scene without cameras or lights gets default ones, which an edit to one of them must keep. */
static ombro_status set_in_given(const Viewer *viewer, ombro_scene *scene, const char *key,
                                 const char *value, ombro_error *error)
{
    const ombro_scene *resolved = ombro_world_scene(viewer->session.world);
    const Line list = group_of(key), prefix = line_of("%s.NAME.", list.text);
    const bool is_empty = !ombro_scene_item_name(scene, list.text, 0);
    const char *name;
    for (size_t item = 0; is_empty && (name = ombro_scene_item_name(resolved, list.text, item));
         item++) {
        const ombro_parameter *parameter;
        for (size_t i = 0; (parameter = ombro_parameter_at(i)); i++) {
            Value held;
            const Line whole = line_of("%s.%s%s", list.text, name, strrchr(parameter->key, '.'));
            if (text_starts_with(parameter->key, prefix.text) &&
                read_value(resolved, whole.text, &held) == OMBRO_OK)
                ombro_scene_set(scene, whole.text, held.text, NULL);
        }
    }
    return ombro_scene_set(scene, key, value, error);
}

/* The view keeps its place unless that is what has changed. */
static void follow_camera_edit(Viewer *viewer, const char *key)
{
    Picture *picture = &viewer->picture;
    const char *name =
        ombro_scene_item_name(ombro_world_scene(viewer->session.world), "cameras", picture->camera);
    if (!text_starts_with(key, "cameras.") || strcmp(item_of(key).text, name) != 0)
        return;
    if (strcmp(strrchr(key, '.'), ".position_m") == 0 ||
        strcmp(strrchr(key, '.'), ".look_at_m") == 0)
        go_to_camera(viewer, picture->camera);
    else
        take_lens(viewer);
}

static ombro_status edit_now(Viewer *viewer, const char *key, const char *value, ombro_error *error)
{
    const ombro_status status = ombro_world_set(viewer->session.world, key, value, error);
    if (status != OMBRO_OK)
        return status;
    json_object_set_new(viewer->looks, key, json_string(value));
    follow_camera_edit(viewer, key);
    measures_outdate(&viewer->measures);
    viewer->picture.is_stale = true;
    return set_in_given(viewer, viewer->session.scene, key, value, error);
}

static ombro_status edit_later(Viewer *viewer, const char *key, const char *value,
                               ombro_error *error)
{
    const ombro_status status = ombro_scene_set(viewer->waiting.scene, key, value, error);
    if (status != OMBRO_OK)
        return status;
    Value given, wanted;
    read_value(viewer->waiting.scene, key, &wanted);
    const ombro_scene *before = viewer->session.source == OMBRO_SOURCE_SCENE
                                    ? viewer->session.scene
                                    : ombro_world_scene(viewer->session.world);
    if (read_value(before, key, &given) != OMBRO_BAD_INPUT && strcmp(given.text, wanted.text) == 0)
        json_object_del(viewer->waiting.edits, key);
    else
        json_object_set_new(viewer->waiting.edits, key, json_string_nocheck(value));
    return OMBRO_OK;
}

void edit(Viewer *viewer, const char *key, const char *value)
{
    if (opening(viewer) && opening(viewer)->kind == LOAD_RESTART) {
        tell(viewer, TONE_FAILURE,
             "the restart under way would lose this change; make it afterwards, or cancel that");
        return;
    }
    ombro_error error;
    const ombro_status status = is_live_now(viewer, key) ? edit_now(viewer, key, value, &error)
                                                         : edit_later(viewer, key, value, &error);
    if (succeeds(viewer, status, &error) && viewer->shown_message.tone == TONE_FAILURE)
        viewer->shows_message = false;
}

void forget_waiting(Viewer *viewer)
{
    json_object_clear(viewer->waiting.edits);
    ombro_scene_destroy(viewer->waiting.scene);
    ombro_scene_parse("", &viewer->waiting.scene, NULL);
}

ombro_status edited_scene(const Viewer *viewer, bool is_resolved, ombro_scene **scene,
                          ombro_error *error)
{
    const Session *session = &viewer->session;
    ombro_status status = ombro_scene_copy(
        is_resolved ? ombro_world_scene(session->world) : session->scene, scene, error);
    const char *key;
    json_t *value;
    json_object_foreach(viewer->waiting.edits, key, value)
    {
        status =
            status ? status : set_in_given(viewer, *scene, key, json_string_value(value), error);
    }
    if (status != OMBRO_OK) {
        ombro_scene_destroy(*scene);
        *scene = NULL;
    }
    return status;
}

void list_choices(const ombro_parameter *parameter, Choices *choices)
{
    char *rest = NULL;
    snprintf(choices->words, sizeof choices->words, "%s", parameter->choices);
    choices->count = 0;
    for (char *word = strtok_r(choices->words, " ", &rest); word && choices->count < MAX_CHOICES;
         word = strtok_r(NULL, " ", &rest))
        choices->names[choices->count++] = word;
}
