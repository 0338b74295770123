/* What water meets: the built-in materials, and a scene's changes to them. */
#pragma once

#include "sim/scene/scene.h"
#include "sim/scene/scenery.h"

/* MATERIAL(id, name, roughness in um, advancing and receding angle in degrees, porosity,
 * infiltration in mm/h, Manning's n, open water). Suggested, not measured. The splash threshold of
 * a dry surface stops changing below 0.05 um and above 12 um. */
#define MATERIALS(MATERIAL)                                          \
    MATERIAL(ASPHALT, "asphalt", 500, 80, 25, 0.05, 0.2, 0.015, 0)   \
    MATERIAL(CONCRETE, "concrete", 100, 60, 20, 0.12, 0.5, 0.013, 0) \
    MATERIAL(BRICK, "brick", 50, 45, 15, 0.2, 2, 0.015, 0)           \
    MATERIAL(SOIL, "soil", 300, 30, 5, 0.4, 10, 0.025, 0)            \
    MATERIAL(GRASS, "grass", 12, 110, 60, 0.45, 25, 0.15, 0)         \
    MATERIAL(WOOD, "wood", 6, 70, 30, 0.15, 0.05, 0.012, 0)          \
    MATERIAL(METAL, "metal", 0.8, 80, 45, 0, 0, 0.011, 0)            \
    MATERIAL(PLASTIC, "plastic", 0.14, 95, 70, 0, 0, 0.009, 0)       \
    MATERIAL(FABRIC, "fabric", 50, 110, 50, 0.25, 0, 0.016, 0)       \
    MATERIAL(GLASS, "glass", 0.01, 60, 40, 0, 0, 0.01, 0)            \
    MATERIAL(WATER, "water", 0, 0, 0, 0, 0, 0.01, 1)

/* Places in Scenery.materials. */
#define MATERIAL_ID(id, ...) MATERIAL_##id,
enum { MATERIALS(MATERIAL_ID) BUILT_IN_MATERIALS, NO_MATERIAL = UINT16_MAX };
#undef MATERIAL_ID

/* FINISH(name, advancing and receding contact angle in degrees). Suggested, not measured. */
#define PANE_FINISHES(FINISH) \
    FINISH("clean", 30, 10)   \
    FINISH("window", 60, 40) FINISH("coated", 110, 95) FINISH("acrylic", 75, 55)

/* Fills the scenery's table of materials. */
ombro_status materials_tabulate(const ombro_scene *scene, Scenery *scenery, ombro_error *error);

/* NO_MATERIAL if there is none. Case matters only between names that differ in nothing else. */
uint16_t material_find(const Scenery *scenery, const char *name);

/* The material that a value names; NO_MATERIAL if it is not given. */
ombro_status material_named_by(const Scenery *scenery, const Item *item, Key key,
                               uint16_t *material, ombro_error *error);
