/* The buffer of drops that a world packs and the renderer draws. C, CUDA and GLSL (std430) all
 * read this file, so it holds only what the three share. */
#ifndef OMBRO_STREAK_LAYOUT_H
#define OMBRO_STREAK_LAYOUT_H

/* The buffer starts with this many bytes: four for the count of streaks, and four for how many it
 * has room for. After that room come their ids, if those were asked for. */
#define STREAK_HEADER_BYTES 32
#define STREAK_ID_BYTES 8

/* A drop at the end of the exposure, relative to the world's origin. */
struct Streak {
    float x_m, y_m, z_m;
    float diameter_m;
    float vx_m_s, vy_m_s, vz_m_s;
    float weight; /* how many real drops it stands for */
};

#endif
