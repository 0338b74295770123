/* Worlds for tests. A suite runs on the CPU, or on CUDA if its argument is "cuda". */
#pragma once

#include "apps/validate/probes/world.h"
#include "tests/support/check.h"

/* Call first in main. Returns false, having said why, if the suite must be skipped. */
bool choose_backend(int count, char **words);

ombro_world_options test_options(void);

/* From YAML, made as printf would. */
ombro_world *make_world(const char *format, ...) __attribute__((format(printf, 1, 2)));
ombro_world *make_world_with(ombro_world_options options, const char *yaml);

/* Whether one of its notes has that text. */
bool is_noted(const ombro_world *world, const char *part);
