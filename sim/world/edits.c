/* Live keys: which of them water feels, and how a world takes and logs a new value. */
#include "sim/base/text.h"
#include "sim/world/world.h"

enum { REPORTED_EDITS = 20 };

Words whole_key(const Item *item, Key key)
{
    Words words;
    item_write_label(words.text, sizeof words.text, NULL, item, key);
    return words;
}

const char *value_text(const Item *item, Key key, Words *room)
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

bool values_differ(const Item *a, const Item *b, Key key)
{
    Words rooms[2];
    return (item_given(a, key) || item_given(b, key)) &&
           strcmp(value_text(a, key, &rooms[0]), value_text(b, key, &rooms[1])) != 0;
}

static bool is_in(Key key, const char *group)
{
    return text_starts_with(parameter_of(key)->described.key, group);
}

/* These say what to record, and are no part of the run. */
static bool is_for_trace(Key key)
{
    return key == SIM_DURATION || is_in(key, "trace.");
}

bool is_harmless(Key key)
{
    return key == OBJECT_COLOR || key == OBJECT_ROUGHNESS || key == OBJECT_METALLIC ||
           key == OBJECT_LUMINANCE || key == OBJECT_LIGHTS ||
           parameter_of(key)->type == TYPE_PATH || is_for_trace(key) || is_in(key, "cameras.") ||
           is_in(key, "lights.") || is_in(key, "sky.") || is_in(key, "render.") ||
           is_in(key, "fog.") || is_in(key, "lightning.") || is_in(key, "probes.") ||
           is_in(key, "keyframes.") || is_in(key, "photo.") || is_in(key, "catch.") ||
           is_in(key, "wind_cases.") || is_in(key, "sound.") || key == OBJECT_CATCH ||
           key == COLLISIONS_MAX_WEIGHT;
}

ombro_status world_begin_edit(ombro_world *world, EditKind kind, size_t count, ombro_error *error)
{
    TRY(world_refuse_shown(world, "be added to", error));
    return log_reserve(&world->log, kind, count, error);
}

ombro_status find_live_item(const ombro_scene *scene, const char *whole_key, Item **item, Key *key,
                            ombro_error *error)
{
    Address address;
    TRY(scene_address(whole_key, &address, error));
    *item = scene_find(scene, address.section, address.name);
    *key = address.key;
    if (!parameter_of(*key)->described.is_live || !*item)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s cannot %s while a world runs; set it in the scene and make a new world",
                    whole_key, *item ? "change" : "be added");
    return OMBRO_OK;
}

static ombro_status follow(ombro_world *world, Key key, ombro_error *error)
{
    const bool is_air = is_in(key, "air."),
               is_weather = is_in(key, "rain.") || is_in(key, "wind.") || is_in(key, "splash.");
    if (is_air)
        glass_set_air(world);
    if (is_weather)
        TRY(world_set_weather(world, error));
    if (is_air || is_weather)
        ground_set_air(world);
    if (key >= WIPER_PERIOD && key <= WIPER_STOP)
        TRY(glass_time_wipers(world, error));
    return ripples_follow_edit(world, parameter_of(key)->described.key, error);
}

ombro_status world_follow_scene(ombro_world *world, ombro_error *error)
{
    TRY(follow(world, AIR_HUMIDITY, error));
    TRY(follow(world, RAIN_RATE, error));
    TRY(follow(world, WIPER_PERIOD, error));
    return follow(world, RIPPLES_MIN_SLOPE, error);
}

/* A key that water feels may overrule only the edit just before it, and only if that one has left
 * no mark on the plan for the rain. Any other may overrule its like since the last of those. */
static ombro_status follow_and_log(ombro_world *world, const Item *item, Key key,
                                   ombro_error *error)
{
    EditLog *log = &world->log;
    const Box winds_m_s = world->winds_m_s;
    const uint32_t throwers = world_thrower_capacity(&world->sim);
    const size_t count = edit_count(log);
    const bool is_felt = !is_harmless(key);
    LiveSetting setting = {.key = whole_key(item, key)};
    Words room;
    text_print(setting.value.text, sizeof setting.value, "%s", value_text(item, key, &room));
    if (world->trace && is_in(key, "trace."))
        notes_add(&world->notes, "%s holds for the next trace, and not for the one that is open",
                  setting.key.text);
    if (is_for_trace(key))
        return item_set(&world->first_scene->own, key, setting.value.text, NULL, NULL, error);
    TRY(log_reserve(log, SET_KEY, sizeof setting, error));
    if (is_felt)
        TRY(follow(world, key, error));
    if (world->is_shown)
        return OMBRO_OK;
    if (is_felt && count > 0 && !edit_sets(log, count - 1, setting.key.text))
        log->firm = count;
    log_setting(log, world->steps, &setting);
    if (throwers != world_thrower_capacity(&world->sim) ||
        !box_contains(winds_m_s, world->winds_m_s.min) ||
        !box_contains(winds_m_s, world->winds_m_s.max))
        log->firm = edit_count(log);
    return OMBRO_OK;
}

static ombro_status apply(ombro_world *world, Item *item, const Item *before, Key key,
                          const char *value, bool is_repeated, ombro_error *error)
{
    double numbers[3];
    TRY(item_set(item, key, value, NULL, NULL, error));
    if (!item_numbers(item, key, numbers) && parameter_of(key)->described.default_value[0])
        return REFUSE(error, item, key, "is derived only when a world is made; give it a value");
    if (!is_repeated && !values_differ(item, before, key))
        return OMBRO_OK;
    if (key != OBJECT_POSITION && key != OBJECT_ROTATION && (!is_repeated || !is_harmless(key)))
        TRY(scene_check(world->scene, error));
    return follow_and_log(world, item, key, error);
}

static ombro_status set(ombro_world *world, const char *name, const char *value, bool is_repeated,
                        ombro_error *error)
{
    Item *item, before;
    Key key;
    TRY(find_live_item(world->scene, name, &item, &key, error));
    TRY(world_refuse_measured(world, key, error));
    TRY(world_refuse_undriven(world, item, key, error));
    TRY(item_copy(item, &before, error));
    const ombro_status status = apply(world, item, &before, key, value, is_repeated, error);
    item_free(status == OMBRO_OK ? &before : item);
    if (status != OMBRO_OK)
        *item = before;
    else if (!is_repeated)
        world->has_new_keys = world->is_new_key[key] = true;
    return status;
}

void world_note_idle_edits(ombro_world *world)
{
    for (Key key = 0; world->has_new_keys && key < KEY_COUNT; key++) {
        if (world->is_new_key[key])
            scene_note_if_unchosen(world->scene, key, &world->notes);
        world->is_new_key[key] = false;
    }
    world->has_new_keys = false;
}

ombro_status ombro_world_set(ombro_world *world, const char *key, const char *value,
                             ombro_error *error)
{
    REQUIRE(world && key && value, error);
    return set(world, key, value, false, error);
}

ombro_status world_repeat_setting(ombro_world *world, const LiveSetting *setting,
                                  ombro_error *error)
{
    return set(world, setting->key.text, setting->value.text, true, error);
}

json_t *report_edits(const ombro_world *world)
{
    const size_t count = edit_count(&world->log);
    return describe_edits(&world->log, count > REPORTED_EDITS ? count - REPORTED_EDITS : 0,
                          REPORTED_EDITS, world->sim.step_s);
}
