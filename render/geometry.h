/* A world's scenery on the GPU: each mesh once, drawn with all its instances in one call. */
#pragma once

#include "render/context.h"
#include "render/layout.h"
#include "sim/world/picture_source.h"

typedef struct Batch {
    size_t first_index;
    GLint first_vertex;
    GLsizei index_count;
    GLuint first_instance, instance_count;
    GLuint maps[MAP_COUNT]; /* textures by unit; plain white where the look has none */
    bool is_mapped, is_cut_out;
} Batch;

typedef struct Geometry {
    GLuint vertex_array, vertices, indices, instances, looks, white;
    GLuint *textures; /* for each image of each model, an sRGB and a linear one; 0 if unused */
    Batch *batches;
    size_t texture_count, batch_count;
} Geometry;

ombro_status geometry_create(Geometry *geometry, const PictureSource *source, ombro_error *error);
void geometry_destroy(Geometry *geometry);

void batch_draw(const Batch *batch);
