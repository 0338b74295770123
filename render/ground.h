/* Where a world keeps the water on its surfaces, on the GPU. */
#pragma once

#include "render/layout.h"
#include "render/storage.h"
#include "sim/world/picture_source.h"

typedef struct GroundTables {
    bool has_water; /* otherwise there is nothing else */
    uint32_t cell_count;
    Table squares, beds, patches; /* see ground.glsl */
    Table witnesses;              /* the cells that give the means: see wetness_means.comp */
    GLuint means;
    struct Frame frame; /* with only what places the cells */
} GroundTables;

ombro_status ground_create(GroundTables *ground, ombro_world *world, ombro_error *error);
void ground_destroy(GroundTables *ground);

/* Starts a frame, with the cells' places and the scene's settings for water. */
struct Frame ground_frame(const GroundTables *ground, const ombro_world *world);

/* The deepest film that clings to a material, and the depth that it has if it is open water. */
void ground_describe(const Material *material, struct SurfaceLook *look);
