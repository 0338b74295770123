/* What the results of a list are called, so that none falls on another or on an input. */
#pragma once

#include "apps/cli/folder.h"
#include "sim/base/error.h"

/* A set of hashes, with room for twice as many as it gets. */
typedef struct Hashes {
    uint64_t *places;
    size_t room;
} Hashes;

typedef struct PhotoNames {
    Hashes taken, inputs;
    Path common; /* the folder of all the photos that lie outside the list's own */
    bool has_common;
} PhotoNames;

/* Whether it ends with .png, .jpg, .jpeg or .exr. */
bool is_image_name(const char *path);

/* Turns the backslashes of Windows into slashes. */
void straighten_path(char *path);

/* They must be closed after a failure too. */
ombro_status photo_names_open(PhotoNames *names, size_t rows, ombro_error *error);
void photo_names_close(PhotoNames *names);

/* Before any is named: a photo as the list gives it, and each file that the list reads. */
void photo_names_expect(PhotoNames *names, const char *image);
void photo_names_protect(PhotoNames *names, const char *path);

/* Any thread may ask. */
bool photo_names_is_input(const PhotoNames *names, const char *path);

/* Within the folder of results: what the row gives, or else from its photo. `number` tells the
 * repeats of one photo apart. */
ombro_status photo_names_take(PhotoNames *names, const char *given, const char *image,
                              size_t number, Path *name, ombro_error *error);
