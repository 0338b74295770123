#include "sim/scene/scene.h"

#include "sim/base/text.h"
#include "sim/panes/panes.h"

#include <stdlib.h>
#include <string.h>

/* ---- Items ---- */

void item_free(Item *item)
{
    for (size_t i = 0; i < item->value_count; i++)
        value_free(&item->values[i]);
    free(item->values);
    free(item->name);
    free(item->where);
    *item = (Item){0};
}

ombro_status item_copy(const Item *item, Item *copy, ombro_error *error)
{
    *copy = (Item){item->name ? strdup(item->name) : NULL, item->where ? strdup(item->where) : NULL,
                   calloc(item->value_count + 1, sizeof(Value)), 0};
    bool is_whole = copy->values && !copy->name == !item->name;
    for (; is_whole && copy->value_count < item->value_count; copy->value_count++)
        is_whole = value_copy(&item->values[copy->value_count], &copy->values[copy->value_count]);
    if (is_whole)
        return OMBRO_OK;
    item_free(copy);
    return FAIL_MEMORY(error);
}

const Value *item_given(const Item *item, Key key)
{
    for (size_t i = 0; i < item->value_count; i++)
        if (item->values[i].key == key)
            return &item->values[i];
    return NULL;
}

static void item_reset(Item *item, Key key)
{
    Value *value = (Value *)item_given(item, key);
    if (value) {
        value_free(value);
        *value = item->values[--item->value_count];
    }
}

/* Takes over the value's memory in any case. */
static ombro_status item_store(Item *item, Value value, ombro_error *error)
{
    Value *values = realloc(item->values, (item->value_count + 1) * sizeof *values);
    if (!values) {
        value_free(&value);
        return FAIL_MEMORY(error);
    }
    item->values = values;
    item_reset(item, value.key);
    values[item->value_count++] = value;
    return OMBRO_OK;
}

void item_write_label(char *label, size_t size, const char *where, const Item *item, Key key)
{
    const char *dot = item->name ? "." : "";
    text_print(label, size, "%s%s%s%s%s%s%s", where ? where : "", where ? ": " : "",
               list_name(section_of(key)), dot, item->name ? item->name : "", dot,
               parameter_of(key)->key);
}

ombro_status item_set(Item *item, Key key, const char *text, const char *where, const char *file,
                      ombro_error *error)
{
    if (!value_is_reset(key, text))
        return item_set_literally(item, key, text, where, file, error);
    item_reset(item, key);
    return OMBRO_OK;
}

ombro_status item_set_literally(Item *item, Key key, const char *text, const char *where,
                                const char *file, ombro_error *error)
{
    char label[700];
    Value value;
    item_write_label(label, sizeof label, where, item, key);
    TRY(value_parse(key, text, label, file, &value, error));
    value.where = where ? strdup(where) : NULL;
    return item_store(item, value, error);
}

ombro_status item_set_numbers(Item *item, Key key, const double *numbers, ombro_error *error)
{
    Value value = {.key = key};
    for (size_t i = 0; i < component_count(parameter_of(key)->type); i++)
        value.numbers[i] = numbers[i] + 0.0; /* as -0 reads back */
    return item_store(item, value, error);
}

bool item_numbers(const Item *item, Key key, double numbers[3])
{
    const Value *value = item_given(item, key);
    if (value)
        memcpy(numbers, value->numbers, sizeof value->numbers);
    return value || value_default(key, numbers);
}

double item_number(const Item *item, Key key)
{
    double numbers[3];
    item_numbers(item, key, numbers);
    return numbers[0];
}

const char *item_text(const Item *item, Key key)
{
    const Value *value = item_given(item, key);
    return value ? value->text : parameter_of(key)->described.default_value;
}

void item_complain(ombro_error *error, const Item *item, Key key, const char *format, ...)
{
    char label[700], rest[sizeof error->message];
    const Value *value = item_given(item, key);
    item_write_label(label, sizeof label, value ? value->where : item->where, item, key);
    va_list arguments;
    va_start(arguments, format);
    text_print_list(rest, sizeof rest, format, arguments);
    va_end(arguments);
    error_write(error, "%s%s%s", label, rest[0] == ':' ? "" : " ", rest);
}

void item_complain_whole(ombro_error *error, const Item *item, Section section, const char *format,
                         ...)
{
    char rest[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    text_print_list(rest, sizeof rest, format, arguments);
    va_end(arguments);
    error_write(error, "%s%s%s.%s %s", item->where ? item->where : "", item->where ? ": " : "",
                list_name(section), item->name, rest);
}

/* ---- Lists ---- */

/* The place in by_name of the first name that is not less. */
static size_t sorted_place(const List *list, const char *name)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (strcmp(list->items[list->by_name[middle]].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Item *scene_find(const ombro_scene *scene, Section section, const char *name)
{
    if (section == IN_SCENE)
        return (Item *)&scene->own;
    const List *list = &scene->lists[section];
    const size_t place = sorted_place(list, name);
    Item *item = place < list->count ? &list->items[list->by_name[place]] : NULL;
    return item && strcmp(item->name, name) == 0 ? item : NULL;
}

static bool is_good_name(const char *name)
{
    for (const char *letter = name; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == 0x7f)
            return false;
    return name[0] && strlen(name) <= MAX_NAME_BYTES && text_is_utf8(name, strlen(name));
}

ombro_status scene_find_or_add(ombro_scene *scene, Section section, const char *name,
                               const char *where, Item **item, ombro_error *error)
{
    *item = scene_find(scene, section, name);
    if (*item)
        return OMBRO_OK;
    List *list = &scene->lists[section];
    const char *place_text = where ? where : list_name(section);
    static const size_t limits[SECTION_COUNT] = {
        [IN_MATERIALS] = MAX_MATERIALS,  [IN_GAUGES] = MAX_GAUGES,
        [IN_PANES] = MAX_PANES,          [IN_DRAINS] = MAX_DRAINS,
        [IN_PONDS] = MAX_DRAINS,         [IN_PROBES] = MAX_PROBE_ITEMS,
        [IN_DETAILS] = MAX_DETAIL_ITEMS, [IN_DISDROMETERS] = MAX_DISDROMETERS};
    const size_t limit = limits[section] ? limits[section] : MAX_ITEMS;
    if (!is_good_name(name))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: a name must be one line of UTF-8 text, of 1 to %d bytes", place_text,
                    MAX_NAME_BYTES);
    if (list->count == limit)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: a scene holds at most %zu %s; remove some",
                    place_text, limit, list_name(section));
    Item *items = realloc(list->items, (list->count + 1) * sizeof *items);
    list->items = items ? items : list->items;
    uint32_t *by_name = realloc(list->by_name, (list->count + 1) * sizeof *by_name);
    list->by_name = by_name ? by_name : list->by_name;
    char *own_name = items && by_name ? strdup(name) : NULL;
    if (!own_name)
        return FAIL_MEMORY(error);
    const size_t place = sorted_place(list, name);
    memmove(by_name + place + 1, by_name + place, (list->count - place) * sizeof *by_name);
    by_name[place] = (uint32_t)list->count;
    *item = &items[list->count++];
    **item = (Item){.name = own_name, .where = where ? strdup(where) : NULL};
    return OMBRO_OK;
}

void scene_clear_list(ombro_scene *scene, Section section)
{
    List *list = &scene->lists[section];
    for (size_t i = 0; i < list->count; i++)
        item_free(&list->items[i]);
    free(list->items);
    free(list->by_name);
    *list = (List){0};
}

void scene_remove_items(ombro_scene *scene, Key key)
{
    List *list = &scene->lists[section_of(key)];
    const size_t count = list->count;
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        Item item = list->items[i];
        if (item_given(&item, key)) {
            item_free(&item);
            continue;
        }
        const size_t place = sorted_place(list, item.name);
        memmove(list->by_name + place + 1, list->by_name + place,
                (list->count - place) * sizeof *list->by_name);
        list->by_name[place] = (uint32_t)list->count;
        list->items[list->count++] = item;
    }
}

/* ---- Scenes ---- */

void ombro_scene_destroy(ombro_scene *scene)
{
    if (!scene)
        return;
    item_free(&scene->own);
    for (Section section = 0; section < SECTION_COUNT; section++)
        scene_clear_list(scene, section);
    free(scene);
}

static ombro_status copy_into(const ombro_scene *scene, ombro_scene *copy, ombro_error *error)
{
    copy->bare = scene->bare;
    TRY(item_copy(&scene->own, &copy->own, error));
    for (Section section = 0; section < SECTION_COUNT; section++) {
        const List *list = &scene->lists[section];
        List *twin = &copy->lists[section];
        twin->items = calloc(list->count + 1, sizeof *twin->items);
        twin->by_name = calloc(list->count + 1, sizeof *twin->by_name);
        if (!twin->items || !twin->by_name)
            return FAIL_MEMORY(error);
        for (; twin->count < list->count; twin->count++) {
            twin->by_name[twin->count] = list->by_name[twin->count];
            TRY(item_copy(&list->items[twin->count], &twin->items[twin->count], error));
        }
    }
    return OMBRO_OK;
}

ombro_status scene_copy(const ombro_scene *scene, ombro_scene **copy, ombro_error *error)
{
    *copy = calloc(1, sizeof **copy);
    const ombro_status status = *copy ? copy_into(scene, *copy, error) : FAIL_MEMORY(error);
    if (status != OMBRO_OK) {
        ombro_scene_destroy(*copy);
        *copy = NULL;
    }
    return status;
}

ombro_status ombro_scene_copy(const ombro_scene *scene, ombro_scene **copy, ombro_error *error)
{
    REQUIRE(scene && copy, error);
    return scene_copy(scene, copy, error);
}

/* A name may hold dots: it runs from the first to the last. */
ombro_status scene_address(const char *whole_key, Address *address, ombro_error *error)
{
    const size_t head = strcspn(whole_key, ".");
    const char *key = whole_key, *last = strrchr(whole_key, '.');
    *address = (Address){.section = find_list(whole_key, head)};
    if (address->section != IN_SCENE) {
        if (!last || last == whole_key + head)
            return FAIL(error, OMBRO_BAD_INPUT, "'%.100s' names no item; write %s.NAME.KEY",
                        whole_key, list_name(address->section));
        text_print(address->name, sizeof address->name, "%.*s",
                   (int)(last - whole_key - (ptrdiff_t)head - 1), whole_key + head + 1);
        key = last + 1;
    }
    address->key = find_key(address->section, key);
    return address->key < KEY_COUNT ? OMBRO_OK : refuse_key(address->section, key, NULL, error);
}

ombro_status ombro_scene_set(ombro_scene *scene, const char *key, const char *value,
                             ombro_error *error)
{
    REQUIRE(scene && key && value, error);
    Address address;
    TRY(scene_address(key, &address, error));
    /* A trial first, so that a bad value does not leave a new item behind. */
    Item *item;
    if (!value_is_reset(address.key, value)) {
        Value trial;
        TRY(value_parse(address.key, value, key, NULL, &trial, error));
        value_free(&trial);
    }
    TRY(scene_find_or_add(scene, address.section, address.name, NULL, &item, error));
    return item_set(item, address.key, value, NULL, NULL, error);
}

static ombro_status find_value(const ombro_scene *scene, const char *key, size_t count,
                               const Item **item, Key *found, ombro_error *error)
{
    Address address;
    double numbers[3];
    TRY(scene_address(key, &address, error));
    *item = scene_find(scene, address.section, address.name);
    *found = address.key;
    if (!*item)
        return FAIL(error, OMBRO_BAD_INPUT, "%s has no item named '%s'", list_name(address.section),
                    address.name);
    if (component_count(parameter_of(*found)->type) != count)
        return FAIL(error, OMBRO_BAD_INPUT, "%s is of type %s", key,
                    parameter_of(*found)->described.type);
    if (!item_numbers(*item, *found, numbers))
        return FAIL(error, OMBRO_NO_VALUE, "%s has no value in this scene", key);
    return OMBRO_OK;
}

ombro_status ombro_scene_get_numbers(const ombro_scene *scene, const char *key, double *values,
                                     size_t count, ombro_error *error)
{
    REQUIRE(scene && key && values && count > 0, error);
    const Item *item;
    Key found;
    double numbers[3];
    TRY(find_value(scene, key, count, &item, &found, error));
    item_numbers(item, found, numbers);
    memcpy(values, numbers, count * sizeof *values);
    return OMBRO_OK;
}

ombro_status ombro_scene_get_text(const ombro_scene *scene, const char *key, const char **text,
                                  ombro_error *error)
{
    REQUIRE(scene && key && text, error);
    const Item *item;
    Key found;
    TRY(find_value(scene, key, 0, &item, &found, error));
    *text = item_text(item, found);
    return OMBRO_OK;
}

const char *ombro_scene_item_name(const ombro_scene *scene, const char *list, size_t index)
{
    const List *items = scene && list ? &scene->lists[find_list(list, strlen(list))] : NULL;
    return items && index < items->count ? items->items[index].name : NULL;
}
