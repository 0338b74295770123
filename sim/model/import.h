/* The one place that calls Assimp. */
#pragma once

#include "sim/model/reader.h"

/* Reads a file of the format with this `extension` from memory. It appends the corners of the
 * triangles whose material is named "N" to corners[N], and all others to corners[0]. Their v
 * runs down the image, as a Vertex's does. */
ombro_status import_corners(const Reader *reader, const void *data, size_t size,
                            const char *extension, List *corners, size_t list_count);
