/* The parts of `ombro bench`. A case's result is the JSON object that --json shows. Functions that
 * return an int print their failure and give an exit status. */
#pragma once

#include "apps/cli/cli.h"
#include "apps/cli/folder.h"
#include "benchmarks/cases.h"

enum { BENCH_FORMAT_VERSION = 1 };

typedef struct Bench {
    const Arguments *arguments;
    ombro_world_options options;
    json_t *output;
    bool is_gpu;
    double scale, available_bytes, host_available_bytes;
    int cores, repeats, width, height;
} Bench;

/* A case's sizes on this machine. */
typedef struct Sizes {
    double particles, warm_up_s, pane_m2, specks, spin_up_s, cell_m, storm_s, photos, motes;
} Sizes;

/* One run of a case. */
typedef struct Trial {
    const Bench *bench;
    const BenchCase *chosen;
    Sizes sizes;
    ombro_world *world;
    double making_s;
    json_t *result;
} Trial;

/* ---- run.c ---- */

/* With `is_repeat`, the case has been held against the CPU's hash before. */
int run_case(const Bench *bench, const BenchCase *chosen, bool is_repeat, json_t *result);

static inline bool is_drawn(const BenchCase *chosen)
{
    return chosen->method == FRAMES || chosen->method == LIVE_FRAMES || chosen->method == PHOTOS;
}

/* ---- scenes.c and glass.c ---- */

int make_case_scene(const BenchCase *chosen, Sizes sizes, ombro_scene **scene);
ombro_status make_empty_world(const ombro_world_options *options, ombro_world **world,
                              ombro_error *error);

/* `format` is for printf, and takes one or both of the numbers. */
void set_numbers(ombro_scene *scene, const char *key, const char *format, double first,
                 double second);

void size_pane(ombro_scene *scene, double area_m2, double specks);
ombro_status put_drops(ombro_world *world, double specks, ombro_error *error);

/* ---- resolved.c ---- */

void size_resolved_drop(ombro_scene *scene, double particles);
void put_resolved_rates(json_t *result);

/* ---- checks.c ---- */

void add_check(json_t *checks, const char *name, bool passed, const char *finding);

/* Shrinks the case, runs it with these options and on one CPU thread, and compares hashes. */
ombro_status check_against_reference(ombro_scene *scene, Sizes sizes,
                                     const ombro_world_options *options, json_t *checks,
                                     ombro_error *error);

/* Checks the water budget, the gauge `open`, and what water there is on glass and ground. */
ombro_status check_world(const Trial *trial, json_t *checks, ombro_error *error);

/* Whether every check in the list passed. Says the ones that did not. */
bool checks_passed(const char *name, const json_t *checks);

/* ---- The methods: timing.c, tracing.c, storm.c, torch.c, catching.c, records.c and photos.c ----
 */

int measure_steps(const Trial *trial);
int measure_frames(const Trial *trial);
int measure_making(const Trial *trial);
int measure_tracing(const Trial *trial);
int measure_storm(const Trial *trial);
int measure_torch(const Trial *trial);
int measure_catching(const Trial *trial);
int measure_records(const Trial *trial);
int measure_photos(const Trial *trial); /* where OMBRO_HAS_GRAPHICS */

double resident_bytes(void);

bool has_torch(const Bench *bench);

/* Queues the steps as a program would, and gives the wall time until they are done. */
ombro_status time_run(ombro_world *world, ombro_trace *trace, int steps, double *wall_s,
                      ombro_error *error);

/* Adds the floor of a step of so many particles, and holds the result's step against it. */
ombro_status put_floor(const Trial *trial, double particles, ombro_error *error);

/* ---- scratch.c and cube_flow.c ---- */

/* Complains, and returns false, if it cannot. */
bool make_scratch(Path *folder);
void remove_scratch(const Path *folder);
double file_bytes(Path path);

/* Wind of 10 m/s along x, round a cube of 20 m that stands on the origin, as a legacy VTK file. The
 * spacing must divide 10 m. */
ombro_status write_cube_flow(const char *path, double spacing_m, ombro_error *error);

/* ---- figures.c ---- */

void put_number(json_t *result, const char *key, double value);

/* The value at a path such as "step.median_s", or NULL; and its number, or 0. */
const json_t *value_at(const json_t *result, const char *path);
double figure_at(const json_t *result, const char *path);

/* The count, mean, median and 10th and 90th percentiles of a list of seconds, which it releases. */
json_t *summarise(json_t *times_s);

/* Adds the baseline's result, and what follows from the two. */
void put_baseline(json_t *result, json_t *baseline);

void put_targets(json_t *result, const BenchCase *chosen);

/* ---- table.c, compare.c and plots.c ---- */

void print_case(const json_t *result);

/* What --json gave before, or NULL after a complaint. */
json_t *read_old_results(const char *path);

/* Adds "changes" to the result, if the old results have its case. */
void compare_case(json_t *result, const json_t *old_results);
void print_changes(const json_t *result);

/* Both complain, and return false, if the sweep's file in the folder cannot be written. */
bool may_plot(const Bench *bench, const char *folder, const BenchSweep *sweep);
bool plot_sweep(const Bench *bench, const char *folder, const BenchSweep *sweep);

/* A measurement whose name is known to exist. */
static inline double measured(ombro_world *world, const char *name)
{
    double value = 0;
    ombro_world_measure(world, name, &value, NULL);
    return value;
}

static inline bool has_panes(ombro_world *world)
{
    return ombro_scene_item_name(ombro_world_scene(world), "panes", 0);
}
