/* A world's scenery on the GPU: each mesh once, drawn with all its instances in one call.
 *
 * Every triangle of every instance has a number, from 1 on. They run by set of maps, then by mesh,
 * then by instance, so a number alone leads a shader to all of these. */
#pragma once

#include "render/maps.h"
#include "render/storage.h"
#include "sim/world/picture_source.h"

/* A mesh and its instances. */
typedef struct Batch {
    const Mesh *mesh;
    uint32_t first_vertex, first_triangle, first_instance, instance_count, map_set;
    bool is_cut_out;
    vec3 mesh_box[2], box_m[2]; /* the second holds all instances, from the world's origin */
    float distance_m;           /* from the eye; infinite if it is out of view */
} Batch;

typedef struct Geometry {
    Table vertices, triangles, instances;
    GLuint vertex_array, looks, set_starts;
    Maps maps;
    Batch *batches;
    size_t batch_count;
    uint32_t instance_count;
} Geometry;

ombro_status geometry_create(Geometry *geometry, const Context *context, const ombro_scene *scene,
                             const PictureSource *source, ombro_error *error);
void geometry_destroy(Geometry *geometry);

/* What triangle.glsl reads. */
void bind_triangles(const Geometry *geometry);

/* Sorts the batches from near to far, which spares the rasteriser most of what is hidden. */
void geometry_sort(Geometry *geometry, const StreakRequest *view);
