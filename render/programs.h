/* Programs, each compiled when it is first used, with just the features that the picture has. A
 * software rasteriser pays for all the code in a shader, to compile it and to run it. */
#pragma once

#include "render/context.h"

/* A bit for each of the words HAS_... that are to be defined. */
typedef uint64_t Features;

typedef struct Programs Programs;

/* NULL without memory. */
Programs *programs_create(void);
void programs_destroy(Programs *programs);

/* The features whose names begin so; with `is_whole`, that of this name. */
Features programs_features(Programs *programs, const char *name, bool is_whole);

/* `file` is a .comp, or a .vert with its .frag, and `variant` words to define, joined by + (or "").
 * Both must outlive the programs. If that fails it gives 0, and `programs_check` says why. */
GLuint programs_find(Programs *programs, const char *file, const char *variant, Features features);

/* Fails if a program has, since the last check. */
ombro_status programs_check(Programs *programs, ombro_error *error);
