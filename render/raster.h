/* The prepass in compute shaders, for cards whose rasteriser has only a few processors. */
#pragma once

#include "render/meshes.h"

/* Whether the scene asks for it, or leaves the choice to a card that is better off with it. */
bool raster_is_wanted(const ombro_renderer *renderer);

/* As draw_meshes, into targets that were made for it. */
uint64_t raster_meshes(const ombro_renderer *renderer, const Sight *sight);

/* What it needs for the parts of the geometry's triangles. */
size_t raster_part_bytes(const ombro_renderer *renderer);
