/* A scene's parameters by their whole keys, such as "objects.roof.material". */
#pragma once

#include <ombro/ombro.h>

/* NULL if there is none. */
const ombro_parameter *parameter_of_key(const char *key);

/* Of a number, a boolean or a vector; 0 for a choice, text or path. */
int number_count(const ombro_parameter *parameter);

/* "1" or "[1, 2, 3]", to the last bit. */
typedef struct VectorText {
    char text[104];
} VectorText;
VectorText vector_text(const double *numbers, int count);
