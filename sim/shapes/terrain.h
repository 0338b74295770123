/* Uneven ground, from a function that gives its height. */
#pragma once

#include "sim/shapes/solids.h"

typedef struct Terrain {
    float (*height_m)(const void *context, float x, float z);
    /* If not NULL, chooses the finish of the cell with this middle. */
    void (*choose_finish)(Builder *builder, const void *context, float x, float z);
    const void *context;
    const float *cuts_z; /* the cells' edges, rising; at most GRID_POINTS / 4 */
    int cut_count;
} Terrain;

/* From x = -half_length_m to half_length_m, with a cut at every multiple of 1 / cuts_per_m. */
void add_terrain(Builder *builder, const Terrain *terrain, float half_length_m, int cuts_per_m);

/* Walls from the same terrain's four edges down to y = 0. */
void add_terrain_sides(Builder *builder, const Terrain *terrain, float half_length_m,
                       int cuts_per_m);

/* Smooth, from -0.5 to 0.5, and unrelated at points more than one unit apart. */
float swell(uint32_t seed, float x, float z);

/* From 0 to 1: scattered bowls with irregular outlines, one to a plot or none, each under a plot
 * wide. `x` and `z` count plots. */
float hollows(uint32_t seed, float x, float z);

/* 1 at the middle, falling smoothly to 0 where the square of the distance is 1. */
static inline float bump(float distance_squared)
{
    const float inside = max_f(1 - distance_squared, 0);
    return inside * inside;
}

static inline float smooth_step(float value, float low, float high)
{
    const float along = clamp_f((value - low) / (high - low), 0, 1);
    return along * along * (3 - 2 * along);
}
