#include "sim/scene/materials.h"

#include "sim/base/text.h"
#include "sim/scene/references.h"

#include <stdlib.h>

_Static_assert(BUILT_IN_MATERIALS + MAX_MATERIALS < NO_MATERIAL, "a triangle has 16 bits for it");

/* The keys from MATERIAL_ROUGHNESS on, in the order of MATERIALS. */
enum { PROPERTY_COUNT = MATERIAL_OPEN_WATER - MATERIAL_ROUGHNESS + 1 };

typedef struct Row {
    double values[PROPERTY_COUNT];
    const Item *item; /* NULL for a built-in that the scene leaves alone */
    enum { WAITING, FOLLOWED, FILLED } progress;
} Row;

#define NAME(id, name, ...) name,
static const char *const built_in_names[] = {MATERIALS(NAME)};
#define VALUES(id, name, ...) {__VA_ARGS__},
static const double built_in_values[][PROPERTY_COUNT] = {MATERIALS(VALUES)};

static double property(const Row *row, Key key)
{
    return row->values[key - MATERIAL_ROUGHNESS];
}

uint16_t material_find(const Scenery *scenery, const char *name)
{
    uint16_t found = NO_MATERIAL;
    for (uint32_t i = scenery->material_count; i-- > 0;) {
        if (strcmp(scenery->material_names[i], name) == 0)
            return (uint16_t)i;
        found = text_equal_any_case(scenery->material_names[i], name) ? (uint16_t)i : found;
    }
    return found;
}

ombro_status material_named_by(const Scenery *scenery, const Item *item, Key key,
                               uint16_t *material, ombro_error *error)
{
    *material = item_given(item, key) ? material_find(scenery, item_text(item, key)) : NO_MATERIAL;
    if (*material != NO_MATERIAL || !item_given(item, key))
        return OMBRO_OK;
    return refuse_name(item, key, item_text(item, key), "material",
                       (const char *const *)scenery->material_names, scenery->material_count,
                       error);
}

static ombro_status add_name(Scenery *scenery, const char *name, ombro_error *error)
{
    scenery->material_names[scenery->material_count] = strdup(name);
    return scenery->material_names[scenery->material_count++] ? OMBRO_OK : FAIL_MEMORY(error);
}

static ombro_status add_item(Scenery *scenery, Row *rows, const Item *item, ombro_error *error)
{
    const uint16_t known = material_find(scenery, item->name);
    if (value_is_reset(OBJECT_MATERIAL, item->name))
        return REFUSE_ITEM(error, item, IN_MATERIALS,
                           "has a name that means 'no material' to an object; choose another");
    if (known >= BUILT_IN_MATERIALS) {
        rows[scenery->material_count].item = item;
        return add_name(scenery, item->name, error);
    }
    if (rows[known].item)
        return REFUSE_ITEM(error, item, IN_MATERIALS,
                           "changes the same material as materials.%s does; keep one of the two",
                           rows[known].item->name);
    if (item_given(item, MATERIAL_LIKE))
        return REFUSE(error, item, MATERIAL_LIKE,
                      "is only for new materials, and '%s' is built in; remove the key, or give "
                      "the item another name",
                      built_in_names[known]);
    rows[known].item = item;
    return OMBRO_OK;
}

/* Most often this is a built-in's name with a slip in it. */
static ombro_status require_every_value(const Item *item, ombro_error *error)
{
    Key missing = MATERIAL_ROUGHNESS;
    while (missing < MATERIAL_OPEN_WATER && item_given(item, missing))
        missing++;
    if (missing == MATERIAL_OPEN_WATER)
        return OMBRO_OK;
    const char *nearest = nearest_name(item->name, built_in_names, BUILT_IN_MATERIALS);
    return REFUSE_ITEM(error, item, IN_MATERIALS,
                       "is a new material without %s; give every value, or a line such as 'like: "
                       "concrete' for the rest%s%s%s",
                       parameter_of(missing)->key, nearest ? "; or did you mean '" : "",
                       nearest ? nearest : "", nearest ? "'?" : "");
}

static ombro_status check_angles(const Row *row, bool is_glass, ombro_error *error)
{
    const double advancing_deg = property(row, MATERIAL_ADVANCING),
                 receding_deg = property(row, MATERIAL_RECEDING);
    const ombro_parameter *on_panes = &parameter_of(PANE_ADVANCING)->described;
    for (Key key = MATERIAL_ADVANCING; is_glass && key <= MATERIAL_RECEDING; key++)
        if (property(row, key) < on_panes->minimum || property(row, key) > on_panes->maximum)
            return REFUSE(error, row->item, key,
                          "is %g, but glass becomes panes; give a value from %g to %g deg",
                          property(row, key), on_panes->minimum, on_panes->maximum);
    if (receding_deg <= advancing_deg)
        return OMBRO_OK;
    if (item_given(row->item, MATERIAL_RECEDING))
        return REFUSE(error, row->item, MATERIAL_RECEDING,
                      "is %g, above the advancing angle of %g; lower it, or raise advancing_deg",
                      receding_deg, advancing_deg);
    return REFUSE(error, row->item, MATERIAL_ADVANCING,
                  "is %g, below the receding angle of %g; give a receding_deg of at most %g too",
                  advancing_deg, receding_deg, advancing_deg);
}

/* Fills a row after the one that it is like. */
static ombro_status fill_row(Scenery *scenery, Row *rows, uint16_t index, ombro_error *error)
{
    Row *row = &rows[index];
    if (row->progress == FILLED)
        return OMBRO_OK;
    if (row->progress == FOLLOWED)
        return REFUSE(
            error, row->item, MATERIAL_LIKE,
            "is '%s', which leads back to '%s'; make one of them like a built-in material",
            item_text(row->item, MATERIAL_LIKE), row->item->name);
    row->progress = FOLLOWED;
    if (index < BUILT_IN_MATERIALS) {
        memcpy(row->values, built_in_values[index], sizeof row->values);
        scenery->material_kinds[index] = index;
    } else if (item_given(row->item, MATERIAL_LIKE)) {
        uint16_t like;
        TRY(material_named_by(scenery, row->item, MATERIAL_LIKE, &like, error));
        TRY(fill_row(scenery, rows, like, error));
        memcpy(row->values, rows[like].values, sizeof row->values);
        scenery->material_kinds[index] = scenery->material_kinds[like];
    } else {
        TRY(require_every_value(row->item, error));
        scenery->material_kinds[index] = MATERIAL_CONCRETE;
    }
    row->progress = FILLED;
    if (!row->item)
        return OMBRO_OK;
    for (Key key = MATERIAL_ROUGHNESS; key <= MATERIAL_OPEN_WATER; key++)
        if (item_given(row->item, key))
            row->values[key - MATERIAL_ROUGHNESS] = item_number(row->item, key);
    return check_angles(row, scenery->material_kinds[index] == MATERIAL_GLASS, error);
}

static ombro_status fill_table(const List *list, Scenery *scenery, Row *rows, ombro_error *error)
{
    for (int i = 0; i < BUILT_IN_MATERIALS; i++)
        TRY(add_name(scenery, built_in_names[i], error));
    for (size_t i = 0; i < list->count; i++)
        TRY(add_item(scenery, rows, &list->items[i], error));
    for (uint32_t i = 0; i < scenery->material_count; i++) {
        const Row *row = &rows[i];
        TRY(fill_row(scenery, rows, (uint16_t)i, error));
        Material *material = &scenery->materials[i];
        material->roughness_m = (float)(property(row, MATERIAL_ROUGHNESS) * 1e-6);
        material->advancing_deg = (float)property(row, MATERIAL_ADVANCING);
        material->receding_deg = (float)property(row, MATERIAL_RECEDING);
        material->porosity = (float)property(row, MATERIAL_POROSITY);
        material->infiltration_m_s = (float)(property(row, MATERIAL_INFILTRATION) / 3.6e6);
        material->manning_n = (float)property(row, MATERIAL_MANNING);
        material->is_open_water = property(row, MATERIAL_OPEN_WATER) != 0;
    }
    return OMBRO_OK;
}

ombro_status materials_tabulate(const ombro_scene *scene, Scenery *scenery, ombro_error *error)
{
    const List *list = &scene->lists[IN_MATERIALS];
    const size_t room = BUILT_IN_MATERIALS + list->count;
    scenery->materials = calloc(room, sizeof *scenery->materials);
    scenery->material_names = calloc(room, sizeof *scenery->material_names);
    scenery->material_kinds = calloc(room, sizeof *scenery->material_kinds);
    Row *rows = calloc(room, sizeof *rows);
    const ombro_status status =
        scenery->materials && scenery->material_names && scenery->material_kinds && rows
            ? fill_table(list, scenery, rows, error)
            : FAIL_MEMORY(error);
    free(rows);
    return status;
}
