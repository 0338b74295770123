/* Values that name something else, and what is said when they name nothing. */
#pragma once

#include "sim/model/model.h"
#include "sim/scene/scene.h"

/* The one that was probably meant, or NULL. */
const char *nearest_name(const char *typed, const char *const *names, size_t count);

/* Refuses what was typed for a key, which is none of the names, and offers the nearest. */
ombro_status refuse_name(const Item *item, Key key, const char *typed, const char *kind,
                         const char *const *names, size_t count, ombro_error *error);

/* The same for the names of the models' materials. A NULL `object` stands for all objects. */
ombro_status refuse_look(const Item *item, Key key, const char *typed, const Item *object,
                         const Model *models, size_t model_count, ombro_error *error);

/* A keyframe of a camera or an object. */
typedef struct Stop {
    Item *keyframe;
    const Item *owner;
    double time_s;
} Stop;

/* By owner, in the order of their one list, and then by time. Refuses two at the same time. */
ombro_status sort_stops(Stop *stops, size_t count, ombro_error *error);

/* Checks that the value, if it is given, names an item of the objects or the cameras. */
ombro_status check_reference(const ombro_scene *scene, const Item *item, Key key, Section section,
                             ombro_error *error);
