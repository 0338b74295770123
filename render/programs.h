/* Compiled programs. */
#pragma once

#include "render/context.h"
#include "render/shader_source.h"

typedef struct Programs {
    GLuint names[PROGRAM_COUNT];
} Programs;

/* Those from `first` to before `end` that it lacks. */
ombro_status programs_compile(Programs *programs, int first, int end, ombro_error *error);
ombro_status program_compile(Programs *programs, int id, ombro_error *error);
void programs_destroy(Programs *programs);
