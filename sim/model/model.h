/* Geometry and its appearance, as loaded from a file or generated: meshes, and instances of them.
 */
#pragma once

#include "sim/base/error.h"

#include <stdbool.h>

enum { NO_IMAGE = -1, LOOK_NAME_BYTES = 128 };

/* The most triangles in one scene, counting every instance. */
#define MAX_TRIANGLES 50000000

/* An affine map: the rows of a 3 x 4 matrix. Doubles keep surveyed coordinates exact enough. */
typedef struct Transform {
    double row[3][4];
} Transform;

typedef struct Bounds {
    double min[3], max[3]; /* min > max when empty */
} Bounds;

typedef struct Image {
    int width, height;
    uint8_t *rgba; /* top row first, which is v = 0; repeats outside 0..1 */
} Image;

/* How a surface looks: glTF's metallic-roughness model, always two-sided. Images multiply factors.
 */
typedef struct Look {
    float base_color[4]; /* linear */
    float metallic, roughness;
    float emissive_cd_m2[3];
    float alpha_cutoff;                   /* pixels of lower alpha are not drawn; 0 for opaque */
    int base_color_image, emissive_image; /* sRGB */
    int metallic_roughness_image;         /* linear: roughness in green, metallic in blue */
    int normal_image;                     /* linear, tangent space, as in glTF */
    int height_image;                     /* linear, in red; white is high */
    float height_m;                       /* from black to white */
    int transmission_image; /* linear, in red; the reader has parted the glass from the rest by it
                             */
    bool is_baked;          /* its emission stands for light that it reflects */
    bool is_glass;          /* by its file's word */
    const char *material;   /* of a generated look: the built-in that it is made of; else NULL */
    char name[LOOK_NAME_BYTES]; /* the material's; may be empty */
} Look;

typedef struct Vertex {
    float position[3], normal[3], uv[2];
} Vertex;

typedef struct Mesh {
    Vertex *vertices;
    uint32_t *indices; /* three a triangle */
    uint32_t vertex_count, triangle_count;
    uint32_t look;
} Mesh;

/* A model is given at rest. Parts that move as one share a link, whose *move* takes a point from
 * where it rests to where it is at some time. Link 0 is the model itself. */
enum { MAX_LINKS = 4096, INFLUENCES = 4 };

/* A skinned vertex takes the weighted mean of its links' moves. The heaviest comes first, and the
 * weights add up to one. */
typedef struct Influence {
    uint16_t links[INFLUENCES];
    float weights[INFLUENCES];
} Influence;

typedef struct Instance {
    Transform model_from_mesh;
    uint32_t mesh, link;
    Influence *influences; /* by vertex, in place of the link; NULL unless it is skinned */
} Instance;

/* Roughly fills a limb, which dims the light on what is near it. */
typedef struct Capsule {
    float ends[2][3], radius;
    uint32_t link;
} Capsule;

/* As lights.NAME.type names them. */
typedef enum LampKind { LAMP_POINT, LAMP_SPOT, LAMP_SUN } LampKind;

/* A light, as the keys of lights.NAME describe it. */
typedef struct Lamp {
    LampKind kind;
    bool casts_shadows;
    double position[3], direction[3];
    float strength[3]; /* cd, or lx for a sun */
    float range_m, radius_m, width_deg, cone_deg[2];
    uint32_t link; /* that carries it */
} Lamp;

typedef struct ModelCamera {
    char name[LOOK_NAME_BYTES];
    double position[3], direction[3], fov_y_deg;
} ModelCamera;

/* Owns its arrays, which come from malloc. All zeros is an empty model. */
typedef struct Model {
    Mesh *meshes;
    Instance *instances;
    Look *looks;
    Image *images;
    uint32_t mesh_count, instance_count, look_count, image_count;
    Lamp *lamps;
    ModelCamera *cameras;
    Capsule *capsules;
    uint32_t lamp_count, camera_count, capsule_count;
    uint32_t link_count;     /* after link 0 */
    struct Rig *rig;         /* a file's animations; or NULL */
    Notes parts;             /* the other files that it was read from, but for images */
    Notes textures;          /* the files of those */
    const char *stated_unit; /* as objects.NAME.unit has it, if the file names one but m; static */
} Model;

void model_free(Model *model);

/* Counting every instance. */
uint64_t model_triangle_count(const Model *model);

/* Of the triangles' corners, after `space_from_model`. */
Bounds model_bounds(const Model *model, const Transform *space_from_model);

/* Mid grey, rough, without images. */
Look look_default(void);

/* Keeps as much as fits, as one line of UTF-8. */
void look_set_name(Look *look, const char *name);

Transform transform_identity(void);
Transform transform_multiply(const Transform *a_from_b, const Transform *b_from_c);

/* False if it flattens space. */
bool transform_invert(const Transform *a_from_b, Transform *b_from_a);

/* Scales, turns about x, then y, then z, and moves. The same bits on every machine. */
Transform transform_from_pose(const double position[3], const double rotation_deg[3],
                              const double scale[3]);

static inline void transform_point(const Transform *map, const float point[3], double result[3])
{
    for (int i = 0; i < 3; i++) {
        const double *row = map->row[i];
        result[i] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
}

/* `weight` is 1 for a point and 0 for a direction. */
static inline void transform_vector(const Transform *map, const double vector[3], double weight,
                                    double result[3])
{
    for (int i = 0; i < 3; i++) {
        const double *row = map->row[i];
        result[i] = row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2] + row[3] * weight;
    }
}

Bounds bounds_empty(void);
bool bounds_is_empty(const Bounds *bounds);
void bounds_include(Bounds *bounds, const double point[3]);
