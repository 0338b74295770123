#include "sim/scene/pane_finding.h"

#include "sim/base/text.h"
#include "sim/panes/found.h"
#include "sim/scene/look_materials.h"
#include "sim/scene/pane_items.h"
#include "sim/scene/references.h"

#include <stdlib.h>

typedef struct Finder {
    const ombro_scene *scene;
    Scenery *scenery;
    Pieces pieces;
    const Item **items; /* those of `panes` that name an object */
    size_t item_count;
    uint32_t glassy_count;                  /* objects with pieces */
    uint32_t opaque_count;                  /* objects for whose glass there was no room */
    uint32_t unasked_count;                 /* objects whose models' materials alone made glass */
    const char *unasked, *unasked_material; /* the first of those */
    Notes *notes;
    ombro_error *error;
} Finder;

static ombro_status refuse_rival(const Item *item, Key key, const Item *earlier, ombro_error *error)
{
    return REFUSE(error, item, key,
                  "names the same glass as panes.%s does; keep one of the two items",
                  earlier->name);
}

static ombro_status pick_material(const Item *item, const Item *object, const Model *model,
                                  const Item **finishes, ombro_error *error)
{
    Look wanted;
    look_set_name(&wanted, item_text(item, PANE_MODEL_MATERIAL));
    bool is_found = false;
    for (uint32_t look = 0; look < model->look_count; look++) {
        if (strcmp(model->looks[look].name, wanted.name) != 0)
            continue;
        if (finishes[look])
            return refuse_rival(item, PANE_MODEL_MATERIAL, finishes[look], error);
        finishes[look] = item;
        is_found = true;
    }
    return is_found ? OMBRO_OK
                    : refuse_look(item, PANE_MODEL_MATERIAL, item_text(item, PANE_MODEL_MATERIAL),
                                  object, model, 1, error);
}

/* Says for each look whether it is glass, and which item gives it its finish, if any does. */
static ombro_status choose_looks(Finder *finder, const Item *object, PlacedObject *placed,
                                 const Item **finishes)
{
    const Model *model = placed->model;
    const Item *general = NULL;
    for (size_t i = 0; i < finder->item_count; i++) {
        const Item *item = finder->items[i];
        if (strcmp(item_text(item, PANE_OBJECT), object->name) != 0)
            continue;
        if (item_given(item, PANE_MODEL_MATERIAL))
            TRY(pick_material(item, object, model, finishes, finder->error));
        else if (general)
            return refuse_rival(item, PANE_OBJECT, general, finder->error);
        else
            general = item;
    }
    bool has_glass = false;
    for (uint32_t look = 0; look < model->look_count; look++) {
        if (finishes[look] && !look_becomes_panes(finder->scenery, placed, look)) {
            placed->look_materials[look] = MATERIAL_GLASS;
            placed->look_sources[look] = BY_PANE_ITEM;
        }
        placed->glass_looks[look] = look_becomes_panes(finder->scenery, placed, look);
        finishes[look] = finishes[look] ? finishes[look] : general;
        has_glass |= placed->glass_looks[look];
    }
    if (general && !has_glass)
        return REFUSE(finder->error, general, PANE_OBJECT,
                      "is '%s', in which no glass was found; add model_material to name one of its "
                      "materials, or give the object 'material: glass'",
                      object->name);
    return OMBRO_OK;
}

/* Looks of one finish and material are cut together, so that a pane may span several. */
static ombro_status cut_by_finish(Finder *finder, uint32_t index, const Item **finishes,
                                  bool *chosen)
{
    const PlacedObject *placed = &finder->scenery->objects[index];
    const uint32_t look_count = placed->model->look_count;
    bool *is_cut = chosen + look_count;
    for (uint32_t first = 0; first < look_count; first++) {
        if (!placed->glass_looks[first] || is_cut[first])
            continue;
        const uint16_t material = placed->look_materials[first];
        for (uint32_t look = 0; look < look_count; look++) {
            chosen[look] = placed->glass_looks[look] && finishes[look] == finishes[first] &&
                           placed->look_materials[look] == material;
            is_cut[look] |= chosen[look];
        }
        Pane pattern = pane_with_finish(finishes[first]);
        pattern.object = (int32_t)index;
        pattern.material = material;
        if (!finishes[first]) {
            pattern.advancing_deg = finder->scenery->materials[material].advancing_deg;
            pattern.receding_deg = finder->scenery->materials[material].receding_deg;
        }
        TRY(pieces_cut(placed->model, &placed->world_from_model, chosen, &pattern, &finder->pieces,
                       finder->error));
    }
    return OMBRO_OK;
}

/* Counts the object if some of its glass is so by its model's word alone. */
static void count_if_unasked(Finder *finder, const Item *object, const PlacedObject *placed,
                             const Item **finishes)
{
    const Model *model = placed->model;
    uint32_t look = 0;
    while (look < model->look_count && (placed->look_sources[look] != BY_FILE || finishes[look]))
        look++;
    if (look == model->look_count || finder->unasked_count++ > 0)
        return;
    finder->unasked = object->name;
    finder->unasked_material = model->looks[look].name;
}

static ombro_status cut_object(Finder *finder, uint32_t index)
{
    PlacedObject *placed = &finder->scenery->objects[index];
    const Item *object = &finder->scene->lists[IN_OBJECTS].items[index];
    const uint32_t look_count = placed->model->look_count;
    const bool has_room = finder->scenery->panes.count + finder->glassy_count < MAX_PANES;
    const size_t earlier_count = finder->pieces.count;
    placed->glass_looks = calloc(look_count + 1, sizeof(bool));
    const Item **finishes = calloc(look_count + 1, sizeof(const Item *));
    bool *scratch = calloc(look_count + 1, 2 * sizeof *scratch);
    ombro_status status = placed->glass_looks && finishes && scratch
                              ? choose_looks(finder, object, placed, finishes)
                              : FAIL_MEMORY(finder->error);
    if (status == OMBRO_OK && has_room)
        status = cut_by_finish(finder, index, finishes, scratch);
    else if (status == OMBRO_OK)
        finder->opaque_count += memchr(placed->glass_looks, true, look_count) != NULL;
    if (finder->pieces.count > earlier_count) {
        finder->glassy_count++;
        count_if_unasked(finder, object, placed, finishes);
    } else {
        free(placed->glass_looks);
        placed->glass_looks = NULL;
    }
    free(finishes);
    free(scratch);
    return status;
}

/* "car/1", "car/2" and "car/dry", marked until no declared pane has that name. */
static char *name_pane(const Finder *finder, const Pane *pane, size_t number)
{
    const char *object = finder->scene->lists[IN_OBJECTS].items[pane->object].name;
    char *name =
        pane->holds_water ? text_new("%s/%zu", object, number) : text_new("%s/dry", object);
    while (name && scene_find(finder->scene, IN_PANES, name)) {
        char *marked = text_new("%s+", name);
        free(name);
        name = marked;
    }
    return name;
}

static ombro_status add_panes_of_object(Finder *finder, Piece *pieces, size_t count)
{
    Pane dry = pane_with_finish(NULL);
    dry.object = pieces[0].pane.object;
    ombro_status status = pieces_merge_dry(pieces, count, &dry, finder->error);
    /* Pieces that a limit left dry keep their numbers, so that the others' names do not depend on
     * it. */
    for (size_t i = 0, number = 0; status == OMBRO_OK && i < count; i++) {
        number += pieces[i].segment_count > 0;
        if (!pieces[i].pane.holds_water)
            continue;
        pieces[i].pane.name = name_pane(finder, &pieces[i].pane, number);
        status = panes_add(&finder->scenery->panes, &pieces[i].pane, finder->error);
    }
    if (status == OMBRO_OK && dry.triangle_count > 0) {
        dry.name = name_pane(finder, &dry, 0);
        status = panes_add(&finder->scenery->panes, &dry, finder->error);
    }
    pane_free(&dry);
    return status;
}

static void note_findings(const Finder *finder, const Surplus *surplus)
{
    char material[LOOK_NAME_BYTES + 16] = "", others[48] = "";
    if (finder->unasked && finder->unasked_material[0])
        text_print(material, sizeof material, " (material '%s')", finder->unasked_material);
    if (finder->unasked_count > 1)
        text_print(others, sizeof others, " and %u more", finder->unasked_count - 1);
    if (finder->unasked)
        notes_add(
            finder->notes,
            "glass in object '%s'%s%s became panes; --set objects.%s.panes=false keeps it opaque",
            finder->unasked, material, others, finder->unasked);
    if (surplus->too_long)
        notes_add(finder->notes,
                  "glass that is over %g m on a side holds no drops, and the objects have %zu such "
                  "sheet%s; check their unit and size",
                  MAX_PANE_SIDE_M, surplus->too_long, surplus->too_long > 1 ? "s" : "");
    if (surplus->too_many)
        notes_add(finder->notes,
                  "past the limit of %d panes or %g m2, %zu of the objects' panes hold no drops; "
                  "large ones in the domain come first, so narrow the domain to those that matter",
                  MAX_PANES, MAX_CHARTS_M2, surplus->too_many);
    if (finder->opaque_count)
        notes_add(finder->notes,
                  "past the limit of %d panes, the glass of the last %u objects stays opaque; list "
                  "those that matter first",
                  MAX_PANES, finder->opaque_count);
}

static void list_items(Finder *finder)
{
    const List *list = &finder->scene->lists[IN_PANES];
    for (size_t i = 0; i < list->count; i++) {
        const Item *item = &list->items[i];
        if (!item_given(item, PANE_OBJECT))
            continue;
        finder->items[finder->item_count++] = item;
        const Item *object = scene_find(finder->scene, IN_OBJECTS, item_text(item, PANE_OBJECT));
        if (item_number(object, OBJECT_PANES) == 0)
            notes_add(finder->notes, "panes.%s has no effect, since objects.%s.panes is false",
                      item->name, object->name);
    }
}

static ombro_status find_all(Finder *finder, const Bounds *domain)
{
    list_items(finder);
    for (uint32_t i = 0; i < finder->scenery->object_count; i++)
        if (item_number(&finder->scene->lists[IN_OBJECTS].items[i], OBJECT_PANES) != 0)
            TRY(cut_object(finder, i));
    Surplus surplus;
    TRY(pieces_choose(&finder->pieces, &finder->scenery->panes, domain, &surplus, finder->error));
    for (size_t first = 0, end; first < finder->pieces.count; first = end) {
        end = pieces_object_end(&finder->pieces, first);
        TRY(add_panes_of_object(finder, finder->pieces.items + first, end - first));
    }
    note_findings(finder, &surplus);
    return OMBRO_OK;
}

ombro_status find_panes(const ombro_scene *scene, Scenery *scenery, const Bounds *domain,
                        Notes *notes, ombro_error *error)
{
    Finder finder = {.scene = scene,
                     .scenery = scenery,
                     .items = calloc(scene->lists[IN_PANES].count + 1, sizeof(const Item *)),
                     .notes = notes,
                     .error = error};
    const ombro_status status = finder.items ? find_all(&finder, domain) : FAIL_MEMORY(error);
    pieces_free(&finder.pieces);
    free(finder.items);
    return status;
}
