/* The parameter table (parameters.def), as C sees it. */
#pragma once

#include "sim/base/error.h"

#include <stdbool.h>

/* A scene has one set of the IN_SCENE parameters, and lists of items with each of the others. */
typedef enum Section {
    IN_SCENE,
    IN_OBJECTS,
    IN_MATERIALS,
    IN_MAPPINGS,
    IN_GAUGES,
    IN_PANES,
    IN_DRAINS,
    IN_PONDS,
    IN_CAMERAS,
    IN_KEYFRAMES,
    IN_LIGHTS,
    IN_PROBES,
    IN_DETAILS,
    IN_DISDROMETERS,
    IN_WIND_CASES,
    IN_RESOLVED_DROPS,
    SECTION_COUNT
} Section;

enum { MAX_LISTED_NUMBERS = 15 };

typedef enum Type {
    TYPE_NUMBER,
    TYPE_INTEGER,
    TYPE_BOOLEAN,
    TYPE_VECTOR2,
    TYPE_VECTOR3,
    TYPE_CHOICE,
    TYPE_NUMBERS, /* up to MAX_LISTED_NUMBERS, which are kept as text */
    TYPE_TEXT,
    TYPE_PATH
} Type;

/* Every kind of row becomes ROW(id, key, type, type's name, unit, default, choices, minimum,
 * maximum, LIVE or FIXED, help). */
#define NUMBER(id, key, unit, usual, ...) \
    ROW(id, key, TYPE_NUMBER, "number", unit, usual, "", __VA_ARGS__)
#define INTEGER(id, key, unit, usual, ...) \
    ROW(id, key, TYPE_INTEGER, "integer", unit, usual, "", __VA_ARGS__)
#define VECTOR2(id, key, unit, usual, ...) \
    ROW(id, key, TYPE_VECTOR2, "vector2", unit, usual, "", __VA_ARGS__)
#define VECTOR3(id, key, unit, usual, ...) \
    ROW(id, key, TYPE_VECTOR3, "vector3", unit, usual, "", __VA_ARGS__)
#define NUMBERS(id, key, unit, usual, ...) \
    ROW(id, key, TYPE_NUMBERS, "numbers", unit, usual, "", __VA_ARGS__)
#define BOOLEAN(id, key, usual, ...) \
    ROW(id, key, TYPE_BOOLEAN, "boolean", "", usual, "", 0, 1, __VA_ARGS__)
#define CHOICE(id, key, usual, choices, ...) \
    ROW(id, key, TYPE_CHOICE, "choice", "", usual, choices, 0, 0, __VA_ARGS__)
#define TEXT(id, key, usual, ...) ROW(id, key, TYPE_TEXT, "text", "", usual, "", 0, 0, __VA_ARGS__)
#define PATH(id, key, usual, ...) ROW(id, key, TYPE_PATH, "path", "", usual, "", 0, 0, __VA_ARGS__)

#define ROW(id, ...) id,
typedef enum Key {
#include "sim/scene/parameters.def"
    KEY_COUNT
} Key;
#undef ROW

typedef struct Parameter {
    ombro_parameter described;
    const char *key; /* within its section */
    Type type;
} Parameter;

const Parameter *parameter_of(Key key);
Section section_of(Key key);

/* KEY_COUNT if there is none. */
Key find_key(Section section, const char *key);

/* "objects"; "" for IN_SCENE. */
const char *list_name(Section section);

/* IN_SCENE if the first `length` characters name no list. */
Section find_list(const char *name, size_t length);

/* Whether some key of the scene starts with this and a dot. */
bool is_group(const char *name);

/* Complains of a key, with the one that was probably meant. `where` may be NULL. */
ombro_status refuse_key(Section section, const char *key, const char *where, ombro_error *error);

/* How many numbers a value has; 0 for text. */
size_t component_count(Type type);
