/* The picture of resolved drops, for C and GLSL. See shared_layout.h and render/resolved.h.
 *
 * Positions here are in grid space: in voxels from the first node, with y along the normal of the
 * floor, which is the plane that the drops land on. */
#ifndef OMBRO_RESOLVED_TABLES_H
#define OMBRO_RESOLVED_TABLES_H

#define RESOLVED_FRAME_BINDING 3 /* of uniform blocks */
#define RESOLVED_SUMS_BINDING 4

#define MOTES_UNIT 0
#define FLOOR_UNIT 2
#define CAUSTICS_UNIT 3
#define BRICKS_UNIT 14
#define FIELD_UNIT 15

#define OUTLINES_IMAGE 2

/* In the atlas a brick also has the first nodes of the next ones, so that it can be filtered. */
#define BRICK_SIDE 8
#define BRICK_NODES (BRICK_SIDE * BRICK_SIDE * BRICK_SIDE)
#define BRICK_TEXELS (BRICK_SIDE + 1)
#define ATLAS_BRICKS 16 /* along x and y */

/* In voxels: nodes this near a particle lie in bricks. */
#define MOTE_REACH 3.5f

/* The layers of the floor's map. The first has alpha 1 where there is a floor, and the second the
 * roughness. */
#define FLOOR_LIGHT 0
#define FLOOR_DIFFUSE 1
#define FLOOR_SPECULAR 2
#define FLOOR_LAYERS 3

#define CAUSTIC_LIGHTS 4u

struct ResolvedFrame {
    vec3 x_axis; /* in the world */
    float voxel_m;
    vec3 y_axis;
    float mote_voxels; /* the water in a particle */
    vec3 z_axis;
    float radius; /* of the largest drop */
    vec3 origin;  /* from which the particles are packed */
    uint has_floor;
    vec3 eye;
    float floor_reach; /* of its map, to either side of the probe */
    vec3 probe;
    int brick_count;
    int bricks_x, bricks_y, bricks_z;
    int samples; /* of a pixel */
    vec2 caustics_corner, caustics_size;
    int caustics_side, photons; /* texels, and rays for each texel and light */
    int rays;                   /* at most, for each sample */
    uint unused;
};

/* Round the particles, in whole voxels. */
struct MoteBounds {
    int low[4], high[4];
};

#endif
