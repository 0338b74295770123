/* A scene's parameters by their whole keys, such as "objects.roof.material". */
#pragma once

#include <ombro/ombro.h>

#include <stdbool.h>

/* NULL if there is none. */
const ombro_parameter *parameter_of_key(const char *key);

/* Of a number, a boolean or a vector; 0 for a choice, text or path. */
int number_count(const ombro_parameter *parameter);

/* A scene's number or boolean; 0 if it has no value. */
double number_of_key(const ombro_scene *scene, const char *key);

/* "1" or "[1, 2, 3]", to the last bit. */
typedef struct VectorText {
    char text[104];
} VectorText;
VectorText vector_text(const double *numbers, int count);

/* As a scene file has it, but a boolean as 0 or 1; NULL if it has no value. */
const char *value_of_key(const ombro_scene *scene, const ombro_parameter *parameter,
                         const char *key, VectorText *room);

/* Goes through every key that a scene can be asked for, those of its items included. It begins as
 * {.scene = scene}. */
typedef struct KeyWalk {
    const ombro_scene *scene;
    const ombro_parameter *parameter;
    char key[512];
    size_t row, item; /* of the next */
} KeyWalk;

bool next_key(KeyWalk *walk);

/* Whether the text of a resolved scene, which an earlier release may have written without the keys
 * that have come since, means the same as this one. */
bool is_same_scene(const char *old_text, const char *text);
