/* The materials of an OBJ file. */
#pragma once

#include "sim/model/reader.h"

#include <jansson.h>

/* Fills in the looks of the materials that the OBJ uses. `look_by_name` is an object of indices
 * into the reader's looks, and loses the materials that are found. `names` is what follows
 * "mtllib": one name, which may have spaces, or several. */
ombro_status mtl_read(Reader *reader, const char *names, json_t *look_by_name);
