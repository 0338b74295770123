/* The buffer of ripples and crowns that a world packs and the renderer draws. Included by C, CUDA
 * and GLSL. Positions are relative to the world's origin, and ages are at the picture's time.
 *
 * After the header come MAX_PACKED_CROWNS items that are crowns or impacts, and then the rings. The
 * order within each is arbitrary. */
#ifndef OMBRO_RIPPLE_LAYOUT_H
#define OMBRO_RIPPLE_LAYOUT_H

/* The header's words start with the counts of these. */
#define PACKED_RINGS 0
#define PACKED_CROWNS 1
#define PACKED_IMPACTS 2 /* in place of the crowns */
#define RIPPLE_HEADER_WORDS 12

#define MAX_PACKED_CROWNS 65536

/* Impacts are packed for at most so long. */
#define IMPACT_MEMORY_S 0.05f

/* The shore is sought along 16 rays, through points that lie evenly round the square from (-1, -1)
 * to (1, 1), from (1, 0) towards (0, 1). A byte holds the larger of |x| and |z| at the shore. */
#define SHORE_RAYS 16
#define SHORE_UNIT_M 0.004f

struct PackedRing {
    float x_m, y_m, z_m, age_s;
    float radius_m, amplitude_m, life_s, depth_m;
    int shore[SHORE_RAYS / 4]; /* lowest byte first; all zero if no shore is within reach */
};

struct PackedCrown {
    float x_m, y_m, z_m, age_s;
    float crater_m, life_s, jet_m, jet_life_s;
    float freedom; /* 0 on a film, 1 in deep water */
    float weight;
    int lean; /* two signed 16-bit numbers: the x and z of its axis over the y, in 1/16384 */
    int seed; /* of an impact: its Outcome, and crater_m is the drop's diameter */
};

#endif
