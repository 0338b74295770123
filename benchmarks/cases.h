/* The cases and sweeps of `ombro bench`. */
#pragma once

#include <stdbool.h>

/* A size, on a GPU and on the CPU. */
typedef struct BenchSize {
    double gpu, cpu;
} BenchSize;

/* What is timed. A live frame first simulates a sixtieth of a second. */
typedef enum BenchMethod {
    STEPS,
    FRAMES,
    LIVE_FRAMES,
    MAKING,
    TRACING,
    STORM,
    TORCH_STEPS,
    CATCHING,
    RECORDS,
    PHOTOS
} BenchMethod;

/* --quick runs the first, and only --all runs the last. */
typedef enum BenchLength { USUAL, QUICK, LONG } BenchLength;

typedef struct BenchSetting {
    const char *key, *value;
} BenchSetting;

/* How a second run differs, against which the case is measured. All zeros for none. */
typedef struct BenchBaseline {
    BenchSetting setting;
    double particle_share;
    int threads;
} BenchBaseline;

/* `figure` is a path in the case's result, such as "step.median_s". */
typedef struct BenchLimit {
    const char *figure;
    enum { AT_MOST, AT_LEAST } sense;
    double value;
} BenchLimit;

typedef struct BenchTarget {
    BenchLimit limit, or_else;
} BenchTarget;

enum { MAX_TARGETS = 3, MAX_SWEEP_POINTS = 8 };

typedef struct BenchCase {
    const char *name, *summary;
    const char *scene; /* YAML */
    BenchSetting setting;
    BenchMethod method;
    BenchLength length;
    BenchSize particles;         /* the pool; a machine that is too small gets what fits */
    double extra_slot_bytes;     /* that the case needs beyond the usual */
    BenchSize warm_up_s;         /* simulated before the timing; 0 for the usual */
    BenchSize spin_up_s, cell_m; /* 0 for the scene's own */
    BenchSize pane_m2;           /* of the square pane named `pane`, if not 0 */
    BenchSize specks;            /* SPH particles, in drops on that pane, which is sized for them */
    BenchSize motes;             /* particles of the resolved drop named `drop` */
    BenchSize storm_s;
    BenchSize photos;
    bool is_sequence; /* whether those are of one drive */
    double pool_fill; /* if not 0, the domain is widened until real drops take this share of the
                         pool */
    int cpu_threads;  /* if not 0, it runs on the CPU, with that many threads at most */
    bool is_weighted; /* otherwise its targets hold only if it has every real drop */
    BenchBaseline baseline;
    BenchTarget targets[MAX_TARGETS]; /* for a GPU, unless it has cpu_threads */
} BenchCase;

/* A case at several sizes. */
typedef struct BenchSweep {
    const char *name, *title, *case_name;
    const char *key; /* the parameter that takes the values; without one, they scale the case */
    BenchSize values[MAX_SWEEP_POINTS]; /* 0 for no point */
    const char *figure, *label;         /* what it is plotted against */
} BenchSweep;

/* Each ends with a NULL name. */
extern const BenchCase bench_cases[];
extern const BenchSweep bench_sweeps[];
