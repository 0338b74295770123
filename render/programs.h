/* Compiled programs. */
#pragma once

#include "render/context.h"
#include "render/shader_source.h"

typedef struct Programs {
    GLuint names[PROGRAM_COUNT];
} Programs;

ombro_status programs_create(Programs *programs, ombro_error *error);
void programs_destroy(Programs *programs);
