/* The cases of `ombro bench`. */
#pragma once

#include <stdbool.h>

/* A size, on a GPU and on the CPU. */
typedef struct BenchSize {
    double gpu, cpu;
} BenchSize;

/* What a case is judged by. */
typedef enum BenchKind { WHOLE_STEP_OR_FRAME, COST_OF_GROUND, COST_OF_RIPPLES, SPIN_UP } BenchKind;

typedef struct BenchCase {
    const char *name, *summary;
    const char *scene; /* YAML */
    BenchKind kind;
    BenchSize particles;         /* the pool; a GPU that is too small gets what fits */
    BenchSize warm_up_s;         /* simulated before the timing; 0 for the usual */
    BenchSize spin_up_s, cell_m; /* 0 for the scene's own */
    BenchSize pane_m2;           /* of the square pane named `pane`, if not 0 */
    BenchSize
        specks;      /* SPH particles in drops that are put on that pane, which is sized for them */
    bool fills_pool; /* the domain is widened until real drops nearly fill the pool */
    bool is_drawn;   /* it times frames, not steps */
    bool is_live;    /* each frame first simulates a sixtieth of a second */
    double gpu_floors, gpu_bytes_per_particle, gpu_frame_s, gpu_sixtieth_s, gpu_cost_s,
        cpu_steps_per_core_s; /* targets, or 0 */
    double gpu_ripples;       /* the least in view, for the cost to count */
} BenchCase;

/* Ends with a NULL name. */
extern const BenchCase bench_cases[];
