#include "sim/scene/parameters.h"

#include "kernels/physics/laws.h"
#include "sim/base/text.h"
#include "sim/scene/materials.h"
#include "sim/shapes/shapes.h"

#define LIVE 1
#define FIXED 0
#define TURNS 1e7 /* in degrees */
#define FAR 1e8   /* further than any surveyed coordinate, in metres */

#define SPACE_AND_NAME(name, ...) " " name
#define SIZE_LAW_NAMES (&(SIZE_LAWS(SPACE_AND_NAME) " fixed")[1])
#define DRAG_LAW_NAMES (&(DRAG_LAWS(SPACE_AND_NAME))[1])
#define SPLASH_LAW_NAMES (&(SPLASH_LAWS(SPACE_AND_NAME))[1])
#define PANE_FINISH_NAMES (&(PANE_FINISHES(SPACE_AND_NAME))[1])

#define ROW(id, key, type, type_name, unit, usual, choices, minimum, maximum, live, help) \
    {{LIST key, type_name, unit, usual, choices, help, minimum, maximum, live}, key, type},
static const Parameter parameters[] = {
#include "sim/scene/parameters.def"
};

const Parameter *parameter_of(Key key)
{
    return &parameters[key];
}

const ombro_parameter *ombro_parameter_at(size_t index)
{
    return index < KEY_COUNT ? &parameters[index].described : NULL;
}

const char *list_name(Section section)
{
    static const char *const names[] = {"",        "objects",      "materials",  "model_materials",
                                        "gauges",  "panes",        "drains",     "ponds",
                                        "cameras", "keyframes",    "lights",     "probes",
                                        "details", "disdrometers", "wind_cases", "resolved_drops"};
    return names[section];
}

Section find_list(const char *name, size_t length)
{
    for (Section section = IN_OBJECTS; section < SECTION_COUNT; section++)
        if (strlen(list_name(section)) == length && strncmp(list_name(section), name, length) == 0)
            return section;
    return IN_SCENE;
}

Section section_of(Key key)
{
    const char *whole = parameters[key].described.key;
    return find_list(whole, strcspn(whole, "."));
}

Key find_key(Section section, const char *key)
{
    Key found = 0;
    while (found < KEY_COUNT &&
           (strcmp(parameters[found].key, key) != 0 || section_of(found) != section))
        found++;
    return found;
}

bool is_group(const char *name)
{
    const size_t length = strlen(name);
    for (Key key = 0; key < KEY_COUNT; key++)
        if (strncmp(parameters[key].key, name, length) == 0 && parameters[key].key[length] == '.')
            return true;
    return false;
}

typedef struct Guess {
    char text[64];
    size_t distance;
} Guess;

/* A key without its unit, such as "rain.rate", is as near as a slip of one letter. */
static void consider(Guess *best, const char *typed, const char *known, size_t known_length)
{
    Guess guess;
    text_print(guess.text, sizeof guess.text, "%.*s", (int)known_length, known);
    const size_t length = strlen(typed);
    const bool lacks_unit = strncmp(guess.text, typed, length) == 0 && guess.text[length] == '_';
    guess.distance = lacks_unit ? 1 : text_distance(typed, guess.text);
    if (guess.distance < best->distance)
        *best = guess;
}

ombro_status refuse_key(Section section, const char *key, const char *where, ombro_error *error)
{
    Guess best = {"", 2 + strlen(key) / 4};
    consider(&best, key, section == IN_SCENE ? "base" : "name", 4);
    for (Key known = 0; known < KEY_COUNT; known++) {
        const char *whole = parameters[known].described.key, *dot = strchr(whole, '.');
        if (section_of(known) == section)
            consider(&best, key, parameters[known].key, strlen(parameters[known].key));
        if (section == IN_SCENE)
            consider(&best, key, whole, (size_t)(dot - whole));
        if (section == IN_SCENE && section_of(known) == IN_SCENE && strcmp(dot + 1, key) == 0)
            text_print(best.text, sizeof best.text, "%s", whole), best.distance = 0;
    }
    char advice[128] = "`ombro params` lists the keys";
    const char *last = strrchr(key, '.') ? strrchr(key, '.') + 1 : key;
    if (last[0] && !last[strspn(last, "0123456789")])
        text_print(advice, sizeof advice, "write decimals with a point, as a comma ends a value");
    else if (best.text[0] && strcmp(best.text, key) != 0)
        text_print(advice, sizeof advice, "did you mean '%s'?", best.text);
    return FAIL(error, OMBRO_BAD_INPUT, "%s%sunknown key '%.100s'%s%s; %s", where ? where : "",
                where ? ": " : "", key, section == IN_SCENE ? "" : " in ", list_name(section),
                advice);
}

size_t component_count(Type type)
{
    return type == TYPE_VECTOR3 ? 3 : type == TYPE_VECTOR2 ? 2 : type < TYPE_VECTOR2;
}
