#include "sim/scene/look_materials.h"

#include "sim/base/text.h"
#include "sim/model/names.h"
#include "sim/scene/references.h"

#include <stdlib.h>

/* An item of `model_materials`. */
typedef struct Mapping {
    char look[LOOK_NAME_BYTES];
    const char *object; /* empty for all */
    const Item *item;
    uint16_t material;
    bool is_found;
} Mapping;

typedef struct Assigner {
    const ombro_scene *scene;
    Scenery *scenery;
    Mapping *mappings; /* sorted */
    size_t mapping_count;
    uint16_t **named; /* by model and look: what its name says. Filled when first needed. */
    ombro_error *error;
} Assigner;

static const char *mapped_name(const Item *item)
{
    return item_given(item, MAPPING_SOURCE) ? item_text(item, MAPPING_SOURCE) : item->name;
}

static int compare_mappings(const void *first, const void *second)
{
    const Mapping *a = first, *b = second;
    const int order = strcmp(a->look, b->look);
    return order ? order : strcmp(a->object, b->object);
}

static ombro_status read_mapping(const Assigner *assigner, const Item *item, Mapping *mapping)
{
    if (!item_given(item, MAPPING_MATERIAL))
        return REFUSE(assigner->error, item, MAPPING_MATERIAL,
                      "is missing; say what '%.80s' is, as in 'material: brick'",
                      mapped_name(item));
    TRY(check_reference(assigner->scene, item, MAPPING_OBJECT, IN_OBJECTS, assigner->error));
    Look named;
    look_set_name(&named, mapped_name(item));
    *mapping = (Mapping){.object = item_text(item, MAPPING_OBJECT), .item = item};
    memcpy(mapping->look, named.name, sizeof mapping->look);
    return material_named_by(assigner->scenery, item, MAPPING_MATERIAL, &mapping->material,
                             assigner->error);
}

static ombro_status read_mappings(Assigner *assigner)
{
    Mapping *mappings = assigner->mappings;
    for (size_t i = 0; i < assigner->mapping_count; i++)
        TRY(read_mapping(assigner, &assigner->scene->lists[IN_MAPPINGS].items[i], &mappings[i]));
    qsort(mappings, assigner->mapping_count, sizeof *mappings, compare_mappings);
    for (size_t i = 1; i < assigner->mapping_count; i++) {
        const Item *a = mappings[i - 1].item, *b = mappings[i].item;
        if (compare_mappings(&mappings[i - 1], &mappings[i]) == 0)
            return REFUSE_ITEM(assigner->error, a < b ? b : a, IN_MAPPINGS,
                               "maps '%s' for the same objects as model_materials.%s does; keep "
                               "one of the two, or give each its own 'object'",
                               mappings[i].look, (a < b ? a : b)->name);
    }
    return OMBRO_OK;
}

/* The object's own, or else the one for all. */
static const Mapping *find_mapping(const Assigner *assigner, const Item *object, const Look *look)
{
    const Mapping *found = NULL;
    for (int is_own = 0; is_own < 2; is_own++) {
        Mapping wanted = {.object = is_own ? object->name : ""};
        memcpy(wanted.look, look->name, sizeof wanted.look);
        Mapping *mapping = bsearch(&wanted, assigner->mappings, assigner->mapping_count,
                                   sizeof wanted, compare_mappings);
        if (mapping) {
            mapping->is_found = true;
            found = mapping;
        }
    }
    return found;
}

/* The scene's own materials come first, and of those the longest name: "old brick" before "brick".
 */
static uint16_t material_in_name(const Scenery *scenery, const Look *look)
{
    uint16_t found = NO_MATERIAL;
    for (uint32_t i = BUILT_IN_MATERIALS; i < scenery->material_count; i++)
        if (name_has_word(look->name, scenery->material_names[i]) &&
            (found == NO_MATERIAL ||
             strlen(scenery->material_names[i]) > strlen(scenery->material_names[found])))
            found = (uint16_t)i;
    const char *plain = found == NO_MATERIAL ? material_of_name(look->name) : NULL;
    return plain ? material_find(scenery, plain) : found;
}

/* NULL without memory. */
static const uint16_t *materials_in_names(Assigner *assigner, const Model *model)
{
    uint16_t **named = &assigner->named[model - assigner->scenery->models];
    if (*named)
        return *named;
    *named = calloc(model->look_count + 1, sizeof **named);
    for (uint32_t i = 0; *named && i < model->look_count; i++)
        (*named)[i] = model->looks[i].material
                          ? material_find(assigner->scenery, model->looks[i].material)
                          : material_in_name(assigner->scenery, &model->looks[i]);
    return *named;
}

static ombro_status assign_object(Assigner *assigner, const Item *object, PlacedObject *placed)
{
    const Scenery *scenery = assigner->scenery;
    const Model *model = placed->model;
    const uint16_t *named = materials_in_names(assigner, model);
    placed->look_materials = calloc(model->look_count + 1, sizeof *placed->look_materials);
    placed->look_sources = calloc(model->look_count + 1, sizeof *placed->look_sources);
    if (!named || !placed->look_materials || !placed->look_sources)
        return FAIL_MEMORY(assigner->error);
    uint16_t own;
    TRY(material_named_by(scenery, object, OBJECT_MATERIAL, &own, assigner->error));
    const bool is_all_glass = own != NO_MATERIAL && scenery->material_kinds[own] == MATERIAL_GLASS;
    for (uint32_t i = 0; i < model->look_count; i++) {
        const Look *look = &model->looks[i];
        const Mapping *mapping = find_mapping(assigner, object, look);
        const uint16_t by_source[] = {[BY_PANE_ITEM] = NO_MATERIAL,
                                      [BY_MAPPING] = mapping ? mapping->material : NO_MATERIAL,
                                      [BY_FILE] = look->is_glass && !is_all_glass ? MATERIAL_GLASS
                                                                                  : NO_MATERIAL,
                                      [BY_OBJECT] = own,
                                      [BY_SHAPE] = look->material ? named[i] : NO_MATERIAL,
                                      [BY_NAME] = named[i],
                                      [BY_DEFAULT] = MATERIAL_CONCRETE};
        MaterialSource source = 0;
        while (by_source[source] == NO_MATERIAL)
            source++;
        placed->look_materials[i] = by_source[source];
        placed->look_sources[i] = (uint8_t)source;
    }
    return OMBRO_OK;
}

static ombro_status refuse_unfound(const Assigner *assigner, const Mapping *mapping)
{
    const Scenery *scenery = assigner->scenery;
    const Item *object = scene_find(assigner->scene, IN_OBJECTS, mapping->object);
    const Model *models =
        object ? scenery->objects[object - assigner->scene->lists[IN_OBJECTS].items].model
               : scenery->models;
    return refuse_look(mapping->item, MAPPING_SOURCE, mapped_name(mapping->item), object, models,
                       object ? 1 : scenery->model_count, assigner->error);
}

/* Glass has its own note, from the panes. */
static void note_guesses(const ombro_scene *scene, const Scenery *scenery, Notes *notes)
{
    const char *first_object = NULL, *first_look = NULL, *first_material = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        const PlacedObject *placed = &scenery->objects[i];
        for (uint32_t look = 0; look < placed->model->look_count; look++) {
            if (placed->look_sources[look] != BY_NAME || count++ > 0)
                continue;
            first_object = scene->lists[IN_OBJECTS].items[i].name;
            first_look = placed->model->looks[look].name;
            first_material = scenery->material_names[placed->look_materials[look]];
        }
    }
    char others[64] = "";
    if (count > 1)
        text_print(others, sizeof others, ", and %zu more went by name", count - 1);
    if (count > 0)
        notes_add(notes,
                  "material '%s' of object '%s' counts as %s by its name%s; `ombro inspect` lists "
                  "them, and --set 'model_materials.%s.material=NAME' chooses",
                  first_look, first_object, first_material, others, first_look);
}

static ombro_status assign_all(Assigner *assigner)
{
    TRY(read_mappings(assigner));
    for (uint32_t i = 0; i < assigner->scenery->object_count; i++)
        TRY(assign_object(assigner, &assigner->scene->lists[IN_OBJECTS].items[i],
                          &assigner->scenery->objects[i]));
    for (size_t i = 0; i < assigner->mapping_count; i++)
        if (!assigner->mappings[i].is_found)
            return refuse_unfound(assigner, &assigner->mappings[i]);
    return OMBRO_OK;
}

ombro_status assign_materials(const ombro_scene *scene, Scenery *scenery, Notes *notes,
                              ombro_error *error)
{
    const size_t count = scene->lists[IN_MAPPINGS].count;
    Assigner assigner = {.scene = scene,
                         .scenery = scenery,
                         .mappings = calloc(count + 1, sizeof(Mapping)),
                         .mapping_count = count,
                         .named = calloc(scenery->model_count + 1, sizeof(uint16_t *)),
                         .error = error};
    const ombro_status status =
        assigner.mappings && assigner.named ? assign_all(&assigner) : FAIL_MEMORY(error);
    if (status == OMBRO_OK)
        note_guesses(scene, scenery, notes);
    for (uint32_t i = 0; assigner.named && i < scenery->model_count; i++)
        free(assigner.named[i]);
    free(assigner.named);
    free(assigner.mappings);
    return status;
}
