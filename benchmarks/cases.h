/* The cases of `ombro bench`. */
#pragma once

#include <stdbool.h>

typedef struct BenchCase {
    const char *name, *summary;
    const char *scene; /* YAML */
    /* The pool on a GPU and on the CPU. A GPU that is too small gets what fits. */
    double gpu_particles, cpu_particles;
    bool fills_pool; /* the domain is widened until real drops nearly fill the pool */
    bool is_drawn;   /* it times frames, not steps */
    double gpu_floors, gpu_bytes_per_particle, gpu_frame_s,
        cpu_steps_per_core_s; /* targets, or 0 */
} BenchCase;

/* Ends with a NULL name. */
extern const BenchCase bench_cases[];
