/* Worlds for tests. A suite runs on the CPU, or on CUDA if its argument is "cuda". */
#pragma once

#include "tests/support/check.h"

#include <stdbool.h>

/* Call first in main. Returns false, having said why, if the suite must be skipped. */
bool choose_backend(int count, char **words);

ombro_world_options test_options(void);

/* From YAML, made as printf would. */
ombro_world *make_world(const char *format, ...) __attribute__((format(printf, 1, 2)));
ombro_world *make_world_with(ombro_world_options options, const char *yaml);

void run_steps(ombro_world *world, int steps);
double measure(ombro_world *world, const char *name);
uint64_t hash_of(ombro_world *world);

/* For free(). It must have `count` rows of `width` bytes. */
void *read_column(ombro_world *world, const char *name, size_t count, size_t width);

typedef struct Drops {
    size_t count;
    int64_t *id;
    float (*position)[3], (*velocity)[3];
    float *diameter, *weight;
    uint8_t *kind;
} Drops;

Drops read_drops(ombro_world *world);
void free_drops(Drops *drops);

/* Copies of one drop. */
void add_drops(ombro_world *world, size_t count, const double position_m[3],
               const double velocity_m_s[3], double diameter_m);

static inline double sphere_volume(double diameter)
{
    return M_PI / 6 * diameter * diameter * diameter;
}

/* The tests' own random numbers, from 0 to 1. */
static inline double next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) * 0x1p-53;
}
