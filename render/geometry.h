/* A world's scenery on the GPU: each mesh once, with its levels of detail and its instances.
 *
 * Every triangle of every level of every instance has a number, from 1 on. They run by set of maps,
 * then by mesh, then by instance, so a number alone leads a shader to all of these. */
#pragma once

#include "render/levels.h"
#include "render/maps.h"
#include "render/storage.h"
#include "sim/world/picture_source.h"

/* A mesh and its instances. */
typedef struct Batch {
    const Mesh *mesh;
    Levels levels;
    uint32_t first_vertex, first_triangle, first_instance, instance_count, map_set;
    bool is_cut_out, is_billboard;
    struct Batch *billboard; /* with the same instances; or NULL */
    Model *billboard_model;  /* what that one draws */
    vec3 mesh_box[2];
    float mesh_radius; /* round the middle of that box */
} Batch;

/* Where an instance is, from the world's origin. */
typedef struct Piece {
    vec3 box_m[2], middle_m;
    float scale; /* the most by which it stretches its mesh */
    bool casts_shadows;
} Piece;

/* An instance that a view shows, as some triangles of a batch. */
typedef struct Shown {
    const Batch *batch;
    uint32_t instance, first, count;
    float distance_m; /* of the batch's nearest */
} Shown;

typedef struct Geometry {
    Table vertices, triangles, instances, owner_table;
    GLuint vertex_array, looks, set_starts, stream;
    Maps maps;
    Batch *batches;
    size_t batch_count;
    uint32_t instance_count;
    struct PlacedMesh *placed; /* by instance */
    uint32_t *owners;          /* likewise: its object, counted from 1 */
    Piece *pieces;
    Shown *shown; /* room for a view's */
    struct ShownMesh *streamed;
    uint64_t subject_digest;
    bool has_subject;
    vec3 subject_m[2];  /* round all near the domain that is more than flat ground */
    vec3 shadowed_m[2]; /* and round where that may throw its shadows */
} Geometry;

ombro_status geometry_create(Geometry *geometry, const ombro_scene *scene,
                             const PictureSource *source, ombro_error *error);
void geometry_destroy(Geometry *geometry);

/* What triangle.glsl reads. */
void bind_triangles(const Geometry *geometry);
