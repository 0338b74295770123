/* What may differ between a snapshot's scene and the one that it is resumed with. */
#include "sim/base/text.h"
#include "sim/snapshot/parts.h"

typedef struct Words {
    char text[MAX_NAME_BYTES + 128];
} Words;

static Words whole_key(const Item *item, Key key)
{
    Words words;
    item_write_label(words.text, sizeof words.text, NULL, item, key);

    return words;
}

/* As a scene file has it. Numbers read back to the same bits, and are kept in `room`. */
static const char *value_text(const Item *item, Key key, Words *room)
{
    const Type type = parameter_of(key)->type;
    const size_t count = component_count(type);
    double numbers[3];
    char parts[3][32] = {""};
    if (!item_numbers(item, key, numbers))
        return "null";
    if (type == TYPE_BOOLEAN)
        return numbers[0] != 0 ? "true" : "false";
    if (count == 0)
        return item_text(item, key);
    for (size_t i = 0; i < count; i++)
        text_from_number(parts[i], numbers[i]);
    if (count == 1)
        text_print(room->text, sizeof room->text, "%s", parts[0]);
    else
        text_print(room->text, sizeof room->text, "[%s, %s%s%s]", parts[0], parts[1],
                   count > 2 ? ", " : "", parts[2]);
    return room->text;
}

static bool differs(const Item *a, const Item *b, Key key)
{
    Words rooms[2];
    return (item_given(a, key) || item_given(b, key)) &&
           strcmp(value_text(a, key, &rooms[0]), value_text(b, key, &rooms[1])) != 0;
}

static size_t item_count(const ombro_scene *scene, Section section)
{
    return section == IN_SCENE ? 1 : scene->lists[section].count;
}

static const Item *item_at(const ombro_scene *scene, Section section, size_t index)
{
    return section == IN_SCENE ? &scene->own : &scene->lists[section].items[index];
}

/* ---- Changes that water does not feel ---- */

static bool is_scenery_of_picture(Section section)
{
    return section == IN_CAMERAS || section == IN_LIGHTS;
}

/* A model under another path is still held to its fingerprint. */
static bool is_harmless(Key key)
{
    static const Key keys[] = {SIM_DURATION, OBJECT_COLOR, OBJECT_ROUGHNESS, OBJECT_METALLIC,
                               OBJECT_LUMINANCE};
    const Parameter *parameter = parameter_of(key);
    bool is_listed = false;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        is_listed |= keys[i] == key;
    return is_listed || parameter->type == TYPE_PATH || is_scenery_of_picture(section_of(key)) ||
           strncmp(parameter->described.key, "trace.", 6) == 0 ||
           strncmp(parameter->described.key, "render.", 7) == 0;
}

static ombro_status refuse_fixed(const Archive *archive, const char *what, const char *verb)
{
    return FAIL(archive->error, OMBRO_BAD_INPUT,
                "%s: %s cannot %s in a run that has begun; leave it as it is, or start a new run "
                "from the scene that `ombro run %s --duration 0 --save-scene FILE` writes",
                archive->input->path, what, verb, archive->input->path);
}

static ombro_status take_item(const Archive *archive, Section section, const Item *wanted,
                              ombro_scene *first, ombro_scene *last)
{
    const bool is_new = !scene_find(last, section, wanted->name);
    Item *items[2];
    Words words;
    if (is_new && !is_scenery_of_picture(section)) {
        text_print(words.text, sizeof words.text, "%s.%s", list_name(section), wanted->name);
        return refuse_fixed(archive, words.text, "be added");
    }
    TRY(scene_find_or_add(first, section, wanted->name, NULL, &items[0], archive->error));
    TRY(scene_find_or_add(last, section, wanted->name, NULL, &items[1], archive->error));
    for (Key key = 0; key < KEY_COUNT; key++) {
        if (section_of(key) != section || !differs(wanted, items[1], key) ||
            (parameter_of(key)->described.is_live && !is_new))
            continue;
        if (!is_harmless(key))
            return refuse_fixed(archive, whole_key(wanted, key).text, "change");
        for (size_t i = 0; i < COUNT_OF(items); i++)
            TRY(item_set(items[i], key, value_text(wanted, key, &words), NULL, NULL,
                         archive->error));
    }
    return OMBRO_OK;
}

ombro_status take_harmless_changes(const Archive *archive, const ombro_scene *wanted,
                                   ombro_scene *first, ombro_scene *last)
{
    for (Section section = 0; section < SECTION_COUNT; section++) {
        for (size_t i = 0; i < item_count(wanted, section); i++)
            TRY(take_item(archive, section, item_at(wanted, section, i), first, last));
        if (item_count(last, section) != item_count(wanted, section))
            return refuse_fixed(archive, list_name(section), "be removed");
    }
    return OMBRO_OK;
}

/* ---- Live changes ---- */

typedef struct Round {
    size_t made;
    ombro_status status; /* of the last that failed */
} Round;

static void edit_item(const Archive *archive, Section section, const Item *from, const Item *to,
                      Round *round)
{
    const Item *now = scene_find(archive->world->scene, section, to->name);
    for (Key key = 0; from && now && key < KEY_COUNT; key++) {
        Words room;
        if (section_of(key) != section || !parameter_of(key)->described.is_live ||
            !differs(from, to, key) || !differs(now, to, key))
            continue;
        const ombro_status status = ombro_world_set(archive->world, whole_key(to, key).text,
                                                    value_text(to, key, &room), archive->error);
        round->made += status == OMBRO_OK && !differs(now, to, key);
        round->status = status ? status : round->status;
    }
}

/* One edit may need another first, as a least diameter above the old greatest does. */
ombro_status make_live_changes(const Archive *archive, const ombro_scene *from,
                               const ombro_scene *to)
{
    Round round;
    do {
        round = (Round){0};
        for (Section section = 0; section < SECTION_COUNT; section++)
            for (size_t i = 0; i < item_count(to, section); i++) {
                const Item *item = item_at(to, section, i);
                edit_item(archive, section, scene_find(from, section, item->name), item, &round);
            }
    } while (round.status != OMBRO_OK && round.made > 0);
    return round.status;
}
