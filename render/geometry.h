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
    float scale;    /* the most by which it stretches its mesh */
    float radius_m; /* round the middle */
    float margin_m; /* how far it may reach out of that box */
    uint32_t link;  /* of the scenery, or SKINNED */
    bool casts_shadows;
} Piece;

/* What an instance was made from. */
typedef struct Making {
    const Batch *batch;
    const PlacedObject *object;
    const Instance *instance;
} Making;

/* An instance that a view shows, as some triangles of a batch. */
typedef struct Shown {
    const Batch *batch;
    uint32_t instance, first, count;
    float distance_m; /* of the batch's nearest */
    uint32_t layer;   /* of a shadow map, where several are drawn at once */
} Shown;

enum { SPARE_SHOWN = 8192 };

typedef struct Geometry {
    Table vertices, triangles, instances, owner_table;
    Table shown_table; /* `streamed` for compute shaders, as `stream` is for vertex shaders */
    GLuint vertex_array, looks, set_starts, stream;
    Maps maps;
    Batch *batches;
    size_t batch_count;
    uint32_t instance_count;
    struct PlacedMesh *placed; /* by instance */
    uint32_t *owners;          /* likewise: its object, counted from 1 */
    Piece *pieces;
    Making *makings;
    Shown *shown; /* room for a view's, and SPARE_SHOWN more */
    struct ShownMesh *streamed;
    size_t vertex_count;
    uint64_t subject_digest;
    bool has_subject;
    vec3 subject_m[2];  /* round all near the domain that is more than flat ground */
    vec3 shadowed_m[2]; /* and round where that may throw its shadows */
} Geometry;

ombro_status geometry_create(Geometry *geometry, const ombro_scene *scene,
                             const PictureSource *source, ombro_error *error);
void geometry_destroy(Geometry *geometry);

/* From its mesh to the world's origin, at rest. */
Transform resting_map(const Making *making, const double origin_m[3]);

/* Puts an instance and its piece somewhere, on the host. */
void geometry_place(Geometry *geometry, uint32_t instance, const Transform *origin_from_mesh);

/* Lets shaders find the instances where the host has them. */
void geometry_show(const Geometry *geometry);

/* Makes room for more vertices, from `first` on. */
ombro_status geometry_add_vertices(Geometry *geometry, size_t count, uint32_t *first,
                                   ombro_error *error);

void rows_of(const Transform *map, vec4 rows[3]);
void map_point(const Transform *map, const float point[3], float moved[3]);
float stretch_of(const Transform *map);

/* Grows a box round a point, or round another box after a map. */
void include_point(vec3 box[2], const float point[3]);
void include_box(vec3 box[2], const vec3 other[2], const Transform *map);

/* What triangle.glsl reads. */
void bind_triangles(const Geometry *geometry);
