/* What the plots show. Measuring changes nothing in the world, and takes a small share of the time
 * however many drops there are. */
#pragma once

#include <ombro/render.h>

#include <jansson.h>
#include <stdbool.h>

typedef enum PlotKind {
    PLOT_SIZES,
    PLOT_WATER,
    PLOT_GAUGES,
    PLOT_STEP,
    PLOT_PICTURE,
    PLOT_COUNT
} PlotKind;

enum { SIZE_BINS = 24, MAX_SAMPLES = 256, WATER_PARTS = 6, PLOTTED_GAUGES = 6 };

/* Members of the report's "water_m3" that add up to "entered". */
extern const char *const water_parts[WATER_PARTS];

/* Raindrops in a cubic metre and a millimetre of diameter. */
typedef struct Sizes {
    double diameter_mm[SIZE_BINS], counted[SIZE_BINS], error[SIZE_BINS], theory[SIZE_BINS];
    double counted_per_m3, theory_per_m3;
} Sizes;

/* Totals since time zero, so that thinning the samples loses no water. */
typedef struct Sample {
    double time_s, rate_mm_h, water_m3[WATER_PARTS], gauge_mm[PLOTTED_GAUGES];
} Sample;

typedef struct Measures {
    bool is_shown[PLOT_COUNT], is_current[PLOT_COUNT];
    double due_s; /* on the wall clock */
    json_t *report, *stages_s, *passes_s;
    Sizes sizes;
    Sample samples[MAX_SAMPLES]; /* the whole run, and the last is the latest */
    int sample_count;
    double spacing_s;
    int timed_steps;
    json_t *stage_sums_s;
} Measures;

/* Forgets the world, and frees what it holds. */
void measures_clear(Measures *measures);

/* After a step, an edit or a picture. */
void measures_outdate(Measures *measures);

/* ombro_world_step, which times the stages of a few steps while they are shown. */
ombro_status measures_step(Measures *measures, ombro_world *world, ombro_error *error);

/* Measures if it is time to, or `is_urgent`, and sets `*is_new` if so. The history goes on while
 * no plot is shown, at longer intervals. */
ombro_status measures_take(Measures *measures, ombro_world *world, ombro_renderer *renderer,
                           bool is_urgent, bool *is_new, ombro_error *error);
