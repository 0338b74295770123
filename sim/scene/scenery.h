/* A scene's objects and measured weather, loaded and placed. */
#pragma once

#include "kernels/physics/material.h"
#include "sim/model/model.h"
#include "sim/motion/rigging.h"
#include "sim/panes/panes.h"
#include "sim/scene/measured_rain.h"
#include "sim/wind/field.h"

typedef struct PlacedObject {
    const Model *model;                /* objects of one file, or of equal shapes, share it */
    Transform frame, world_from_model; /* at rest: see route.h and rigging.h */
    Bounds bounds;                     /* in the world */
    /* The object's overrides of its looks; negative where the model's own value holds. A colour
     * replaces base_color of the model's first look for a shape, and of all looks for a file. */
    float color[3], roughness, metallic;
    uint32_t overridden_look_count;
    bool *glass_looks;        /* which of the model's looks became panes; NULL if none did */
    uint16_t *look_materials; /* by look: a place in Scenery.materials */
    uint8_t *look_sources;    /* by look: the MaterialSource that chose it */
    uint32_t *links;          /* by link of the model: the scenery's; NULL if none moves */
} PlacedObject;

/* The scenery's link for one of the model's. */
static inline uint32_t placed_link(const PlacedObject *placed, uint32_t link)
{
    return placed->links ? placed->links[link] : 0;
}

/* Whether the instance's triangles are in the panes, so that others must leave them out. */
static inline bool placed_is_glass(const PlacedObject *placed, uint32_t instance)
{
    const Model *model = placed->model;
    return placed->glass_looks &&
           placed->glass_looks[model->meshes[model->instances[instance].mesh].look];
}

/* Objects are in the order of the scene's list. */
typedef struct Scenery {
    PlacedObject *objects;
    Model *models;
    char **model_keys; /* what each was made from */
    uint32_t object_count, model_count;
    uint64_t triangle_count; /* of the objects, with their glass */
    Panes panes;
    Rigging rigging;

    /* The built-in materials (materials.h), then the scene's own. */
    Material *materials;
    char **material_names;
    uint16_t *material_kinds; /* the built-in that each is, or is like */
    uint32_t material_count;

    MeasuredRain rain;
    WindField wind;
} Scenery;

/* The mean of the advancing and the receding one: a pane's own, or if that is negative the
 * material's. */
static inline float mean_angle_deg(const Scenery *scenery, int32_t pane, uint16_t material)
{
    return pane >= 0 ? (scenery->panes.items[pane].advancing_deg +
                        scenery->panes.items[pane].receding_deg) /
                           2
                     : (scenery->materials[material].advancing_deg +
                        scenery->materials[material].receding_deg) /
                           2;
}

ombro_status scenery_load(const ombro_scene *scene, Scenery *scenery, Notes *notes,
                          ombro_error *error);

/* Places one object again after its parameters changed, which each may do once. */
ombro_status scenery_update(const ombro_scene *scene, Scenery *scenery, uint32_t index,
                            Notes *notes, ombro_error *error);

void scenery_free(Scenery *scenery);
