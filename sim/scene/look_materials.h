/* Which material each look of each object is. */
#pragma once

#include "sim/scene/materials.h"

#include <jansson.h>

/* What decided a look's material. The first that applies holds. */
typedef enum MaterialSource {
    BY_PANE_ITEM, /* an item of `panes` names the look */
    BY_MAPPING,   /* an item of `model_materials` */
    BY_FILE,      /* its file says that it is glass */
    BY_OBJECT,    /* objects.NAME.material */
    BY_SHAPE,     /* the generated shape */
    BY_NAME,      /* a word in the look's name */
    BY_DEFAULT
} MaterialSource;

/* Fills every object's look_materials and look_sources. */
ombro_status assign_materials(const ombro_scene *scene, Scenery *scenery, Notes *notes,
                              ombro_error *error);

/* A generated prop's glass has lit rooms or nothing behind it, so it stays opaque unless asked. */
static inline bool look_becomes_panes(const Scenery *scenery, const PlacedObject *placed,
                                      uint32_t look)
{
    return scenery->material_kinds[placed->look_materials[look]] == MATERIAL_GLASS &&
           placed->look_sources[look] != BY_SHAPE;
}

/* For `ombro inspect`: a list of {name, material, by, objects}. Objects that agree share a row. */
json_t *describe_model_materials(const ombro_scene *scene, const Scenery *scenery);

/* For `ombro inspect`: a list of every material's name and values, with the keys of `materials`. */
json_t *describe_materials(const Scenery *scenery);
