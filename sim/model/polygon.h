/* Polygons into triangles. */
#pragma once

#include "sim/model/reader.h"

/* Cutting a concave polygon takes time that grows with the square of its corners. */
enum { MAX_POLYGON_CORNERS = 10000 };

ombro_status polygon_check_size(const Reader *reader, size_t line, size_t corner_count);

/* Appends count - 2 triangles that keep every edge of the polygon, even one that is twisted or has
 * no area: Assimp's triangulation drops those, which opens a closed mesh. Reorders `polygon`. */
ombro_status polygon_cut(Vertex *polygon, size_t count, List *corners, ombro_error *error);
