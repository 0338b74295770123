/* A scene: the values that were given, and where. The rest are the table's defaults. */
#pragma once

#include "sim/scene/value.h"

enum {
    SCENE_VERSION = 1,
    MAX_ITEMS = 20000,
    MAX_GAUGES = 256,
    MAX_DISDROMETERS = 64,
    MAX_DRAINS = 1024,
    MAX_MATERIALS = 1024,
    MAX_PROBE_ITEMS = 16,
    MAX_DETAIL_ITEMS = 8,
    MAX_NAME_BYTES = 200
};

/* The name of the camera that a scene without one gets. */
#define DEFAULT_CAMERA "main"

/* One item of a list, such as an object or a camera; or the scene's own parameters. */
typedef struct Item {
    char *name, *where;
    Value *values;
    size_t value_count;
} Item;

typedef struct List {
    Item *items;
    uint32_t *by_name; /* places in `items`, sorted */
    size_t count;
} List;

/* What was opened in place of a scene. A model's ground is put under it. */
typedef enum BareFile { NOT_BARE, BARE_MODEL, BARE_RECORD, BARE_FIELD } BareFile;

struct ombro_scene {
    Item own;
    List lists[SECTION_COUNT]; /* that of IN_SCENE stays empty */
    BareFile bare;
};

/* What a whole key, such as "objects.roof.material", refers to. */
typedef struct Address {
    Section section;
    char name[MAX_NAME_BYTES + 2];
    Key key;
} Address;

ombro_status scene_copy(const ombro_scene *scene, ombro_scene **copy, ombro_error *error);
ombro_status scene_address(const char *whole_key, Address *address, ombro_error *error);

/* NULL if there is none. Adding an item moves the others of its list. */
Item *scene_find(const ombro_scene *scene, Section section, const char *name);
ombro_status scene_find_or_add(ombro_scene *scene, Section section, const char *name,
                               const char *where, Item **item, ombro_error *error);
void scene_clear_list(ombro_scene *scene, Section section);

/* Those that give the key. */
void scene_remove_items(ombro_scene *scene, Key key);

/* The keys by which an item belongs to an object. */
static const Key OWNER_KEYS[] = {OBJECT_PARENT, KEYFRAME_OBJECT, CAMERA_PARENT, LIGHT_PARENT,
                                 PANE_PARENT};

ombro_status item_copy(const Item *item, Item *copy, ombro_error *error);
void item_free(Item *item);

/* "yard.yaml:4: objects.roof.size_m", or the whole key alone if `where` is NULL. */
void item_write_label(char *label, size_t size, const char *where, const Item *item, Key key);

/* `where` and `file` may be NULL. */

ombro_status item_set(Item *item, Key key, const char *text, const char *where, const char *file,
                      ombro_error *error);

/* For values that we derive. */
/* The same, but "null" is a text like any other. */
ombro_status item_set_literally(Item *item, Key key, const char *text, const char *where,
                                const char *file, ombro_error *error);
ombro_status item_set_numbers(Item *item, Key key, const double *numbers, ombro_error *error);

/* NULL unless it was given. */
const Value *item_given(const Item *item, Key key);

/* The value or its default; false and zeros if it has neither. */
bool item_numbers(const Item *item, Key key, double numbers[3]);

/* Also a boolean, or a choice's place among its choices. */
double item_number(const Item *item, Key key);
const char *item_text(const Item *item, Key key);

/* Refuses a value, naming its file and line: "yard.yaml:4: objects.roof.model <the rest>". */
#define REFUSE(error, item, key, ...) \
    (item_complain(error, item, key, __VA_ARGS__), OMBRO_BAD_INPUT)
void item_complain(ombro_error *error, const Item *item, Key key, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* The same for an item as a whole: "yard.yaml:4: materials.gravel <the rest>". */
#define REFUSE_ITEM(error, item, section, ...) \
    (item_complain_whole(error, item, section, __VA_ARGS__), OMBRO_BAD_INPUT)
void item_complain_whole(ombro_error *error, const Item *item, Section section, const char *format,
                         ...) PRINTF_LIKE(4, 5);

/* yaml_reader.c: applies YAML on top of a scene. `file` names it in messages and anchors its paths,
 * and `depth` counts the bases that led here. */
ombro_status scene_read_yaml(ombro_scene *scene, const char *text, size_t size, const char *file,
                             int depth, ombro_error *error);

/* open.c: the same for a built-in name or a file, which is relative to `referrer` if given. */
ombro_status scene_read_source(ombro_scene *scene, const char *source, const char *referrer,
                               int depth, ombro_error *error);

/* yaml_writer.c: every value, with paths relative to `file` unless that is NULL. For free(). */
ombro_status scene_write_yaml(const ombro_scene *scene, const char *file, char **text,
                              ombro_error *error);

/* check.c: what no single value shows. */
ombro_status scene_check(const ombro_scene *scene, ombro_error *error);

/* Warns of values that were changed from their defaults but that nothing will read. The second does
 * so for one key, if it belongs to another distribution or profile than the chosen one. */
void scene_note_unread(const ombro_scene *scene, Notes *notes);
void scene_note_if_unchosen(const ombro_scene *scene, Key key, Notes *notes);
