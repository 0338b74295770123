/* The files that a model names: buffers, material libraries and textures. */
#pragma once

#include "sim/model/reader.h"

enum { MAX_IMAGE_SIDE = 16384 };

/* 4 GiB as RGBA, in all the textures of one model. */
#define MAX_PIXELS ((uint64_t)1 << 30)

/* The ordinary file that `name` means inside `file`, for free(), or NULL. Tries the name as it is,
 * with %20 decoded, with backslashes as slashes and in any letter case, and then ever shorter
 * tails of it beside `file`, which finds C:\Users\me\maps\roof.png as maps/roof.png or roof.png. */
char *companion_find(const char *file, const char *name);

/* These set `index` to the image's, or to NO_IMAGE with a note if it cannot be had. A name is
 * decoded only once. */
ombro_status image_from_file(Reader *reader, const char *file, const char *name, int *index);
ombro_status image_from_memory(Reader *reader, const char *name, const void *data, size_t size,
                               int *index);

float linear_from_srgb(double value);
