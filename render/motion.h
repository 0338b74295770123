/* Things that move. An instance has three placings: at rest, which is where its water is kept; at
 * the picture's time; and at one other time, which is that of the turn before, or that to which the
 * flow leads. A rigid instance has a matrix for each, and one that bends has vertices for each. */
#pragma once

#include "render/skins.h"

#include <ombro/render.h>

/* An instance that links carry. */
typedef struct Mover {
    uint32_t instance;
    Transform rest; /* from its mesh to the world's origin */
} Mover;

typedef struct Motion {
    uint32_t link_count;
    /* By link, about the world's origin: now, in the turn before, and room for any other time's. */
    Transform *moves, *seen_moves, *spare_moves;
    uint64_t digest, seen_digest; /* of the first two */
    double seen_s;
    Mover *movers;
    uint32_t mover_count;
    vec3 resting_m[2]; /* round them all */
    Skins skins;
    struct PlacedMesh *others; /* by instance; NULL until something moves or sways */
    Table rest_table, other_table;
    GrowingTable posing_table, extra_table;
} Motion;

/* Gives the geometry's pieces their links. */
ombro_status motion_create(ombro_renderer *renderer, ombro_error *error);
void motion_destroy(Motion *motion);

/* Each link's move at a time, about the world's origin. */
void moves_at(const ombro_renderer *renderer, double time_s, Transform *moves);

/* A picture takes these in order. The first finds the moves at its time. The second puts what moves
 * in its place, for shadows and probes. The third, once its history has begun, sways the plants and
 * gives the shaders the instances, with the turn before as the other time. */
void motion_begin(ombro_renderer *renderer);
ombro_status motion_pose(ombro_renderer *renderer, ombro_error *error);
ombro_status motion_show(ombro_renderer *renderer, ombro_error *error);

/* Makes this the other time of the last picture. */
ombro_status motion_foresee(ombro_renderer *renderer, double time_s, ombro_error *error);

/* Runs a program that includes posing.glsl, on an array of what starts with a Posing. */
ombro_status pose_meshes(ombro_renderer *renderer, const char *file, const void *posings,
                         size_t count, size_t item_bytes, const void *extras, size_t extra_bytes,
                         ombro_error *error);

/* Makes an instance show vertices that are posed already. */
void use_posed(struct PlacedMesh *placed, uint32_t first_posed);
