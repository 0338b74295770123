/* What `ombro inspect` says of materials. */
#include "sim/base/text.h"
#include "sim/scene/look_materials.h"

#include <stdlib.h>

static void count_look(json_t *rows, json_t *seen, const char *object, const char *look,
                       const char *material, MaterialSource source)
{
    static const char *const sources[] = {
        [BY_PANE_ITEM] = "panes", [BY_MAPPING] = "model_materials",
        [BY_FILE] = "file",       [BY_OBJECT] = "object",
        [BY_SHAPE] = "shape",     [BY_NAME] = "name",
        [BY_DEFAULT] = "default"};
    char key[LOOK_NAME_BYTES + MAX_NAME_BYTES + 16];
    text_print(key, sizeof key, "%s\n%s\n%d", look, material, source);
    json_t *row = json_object_get(seen, key);
    if (!row) {
        row = json_pack("{ss ss ss s[]}", "name", look, "material", material, "by", sources[source],
                        "objects");
        json_object_set(seen, key, row);
        json_array_append_new(rows, row);
    }
    json_t *objects = json_object_get(row, "objects");
    const char *last = json_string_value(json_array_get(objects, json_array_size(objects) - 1));
    if (!last || strcmp(last, object) != 0)
        json_array_append_new(objects, json_string(object));
}

json_t *describe_model_materials(const ombro_scene *scene, const Scenery *scenery)
{
    json_t *rows = json_array(), *seen = json_object();
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        const PlacedObject *placed = &scenery->objects[i];
        for (uint32_t look = 0; look < placed->model->look_count; look++)
            count_look(
                rows, seen, scene->lists[IN_OBJECTS].items[i].name, placed->model->looks[look].name,
                scenery->material_names[placed->look_materials[look]], placed->look_sources[look]);
    }
    json_decref(seen);
    return rows;
}

/* To the digits that a float holds. */
static double rounded(double value)
{
    char text[32];
    text_print(text, sizeof text, "%.6g", value);
    return text_to_number(text, NULL);
}

json_t *describe_materials(const Scenery *scenery)
{
    json_t *rows = json_array();
    for (uint32_t i = 0; i < scenery->material_count; i++) {
        const Material *material = &scenery->materials[i];
        const double values[] = {material->roughness_m * 1e6,
                                 material->advancing_deg,
                                 material->receding_deg,
                                 material->porosity,
                                 material->infiltration_m_s * 3.6e6,
                                 material->manning_n};
        json_t *row = json_pack("{ss}", "name", scenery->material_names[i]);
        for (Key key = MATERIAL_ROUGHNESS; key < MATERIAL_OPEN_WATER; key++)
            json_object_set_new(row, parameter_of(key)->key,
                                json_real(rounded(values[key - MATERIAL_ROUGHNESS])));
        json_object_set_new(row, "open_water", json_boolean(material->is_open_water));
        json_array_append_new(rows, row);
    }
    return rows;
}
