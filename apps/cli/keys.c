#include "apps/cli/keys.h"

#include "sim/base/text.h"

#include <string.h>

/* An item's name may hold dots: it runs from the first to the last. */
const ombro_parameter *parameter_of_key(const char *key)
{
    const char *first = strchr(key, '.'), *last = strrchr(key, '.');
    char general[128];
    if (first != last)
        text_print(general, sizeof general, "%.*s.NAME%s", (int)(first - key), key, last);
    const ombro_parameter *parameter;
    for (size_t i = 0; (parameter = ombro_parameter_at(i)); i++)
        if (strcmp(parameter->key, first != last ? general : key) == 0)
            break;
    return parameter;
}

int number_count(const ombro_parameter *parameter)
{
    const char *type = parameter->type;
    if (text_starts_with(type, "vector"))
        return type[strlen("vector")] - '0';
    return strcmp(type, "number") == 0 || strcmp(type, "integer") == 0 ||
           strcmp(type, "boolean") == 0;
}

double number_of_key(const ombro_scene *scene, const char *key)
{
    double value = 0;
    ombro_scene_get_numbers(scene, key, &value, 1, NULL);
    return value;
}

VectorText vector_text(const double *numbers, int count)
{
    VectorText vector = {""};
    for (int i = 0; i < count; i++) {
        char number[32];
        const size_t used = strlen(vector.text);
        text_from_number(number, numbers[i]);
        text_print(vector.text + used, sizeof vector.text - used, "%s%s%s",
                   i > 0       ? ", "
                   : count > 1 ? "["
                               : "",
                   number, i > 0 && i == count - 1 ? "]" : "");
    }
    return vector;
}

bool next_key(KeyWalk *walk)
{
    for (; (walk->parameter = ombro_parameter_at(walk->row)); walk->row++, walk->item = 0) {
        const char *key = walk->parameter->key, *rest = strstr(key, ".NAME.");
        if (!rest) {
            text_print(walk->key, sizeof walk->key, "%s", key);
            walk->row++;
            return true;
        }
        char list[32];
        text_print(list, sizeof list, "%.*s", (int)(rest - key), key);
        const char *name = ombro_scene_item_name(walk->scene, list, walk->item++);
        if (name) {
            text_print(walk->key, sizeof walk->key, "%s.%s%s", list, name, rest + strlen(".NAME"));
            return true;
        }
    }
    return false;
}

const char *value_of_key(const ombro_scene *scene, const ombro_parameter *parameter,
                         const char *key, VectorText *room)
{
    const int count = number_count(parameter);
    const char *text = NULL;
    double numbers[3];
    if (count == 0)
        return ombro_scene_get_text(scene, key, &text, NULL) ? NULL : text;
    if (ombro_scene_get_numbers(scene, key, numbers, (size_t)count, NULL))
        return NULL;
    *room = vector_text(numbers, count);
    return room->text;
}

/* A later key has its default in the old scene, unless that is a number which a world derives. */
static bool is_same_value(const KeyWalk *old, const KeyWalk *fresh)
{
    VectorText rooms[2];
    const char *before = value_of_key(old->scene, old->parameter, old->key, &rooms[0]),
               *now = value_of_key(fresh->scene, fresh->parameter, fresh->key, &rooms[1]);
    const bool is_derived = number_count(old->parameter) &&
                            strcmp(old->key, old->parameter->key) == 0 &&
                            strcmp(old->parameter->default_value, "auto") == 0;
    return strcmp(old->key, fresh->key) == 0 &&
           (before ? now && strcmp(before, now) == 0 : !now || is_derived);
}

bool is_same_scene(const char *old_text, const char *text)
{
    ombro_scene *scenes[2] = {NULL};
    if (strcmp(old_text, text) == 0)
        return true;
    bool is_same = ombro_scene_parse(old_text, &scenes[0], NULL) == OMBRO_OK &&
                   ombro_scene_parse(text, &scenes[1], NULL) == OMBRO_OK;
    KeyWalk old = {.scene = scenes[0]}, fresh = {.scene = scenes[1]};
    while (is_same && next_key(&old))
        is_same = next_key(&fresh) && is_same_value(&old, &fresh);
    is_same = is_same && !next_key(&fresh);
    ombro_scene_destroy(scenes[0]);
    ombro_scene_destroy(scenes[1]);
    return is_same;
}
