/* `ombro bench`: bench.c runs the cases, bench_scenes.c and bench_glass.c set them up,
 * bench_check.c proves them right first, bench_time.c times them, bench_ground.c compares
 * them with and without water on surfaces, and bench_table.c prints them. A case's result is the
 * JSON object that --json shows. */
#pragma once

#include "apps/cli/cli.h"
#include "benchmarks/cases.h"

typedef struct Bench {
    const Arguments *arguments;
    ombro_world_options options;
    json_t *output;
    bool is_gpu;
    double scale, fitting_particles;
    int repeats, width, height;
} Bench;

/* A case's sizes on this machine. */
typedef struct Sizes {
    double particles, warm_up_s, pane_m2, specks, spin_up_s, cell_m;
} Sizes;

/* Returns an exit status. */
int make_case_scene(const BenchCase *chosen, Sizes sizes, ombro_scene **scene);

/* `format` is for printf, and takes one or both of the numbers. */
void set_numbers(ombro_scene *scene, const char *key, const char *format, double first,
                 double second);

void size_pane(ombro_scene *scene, double area_m2, double specks);
ombro_status put_drops(ombro_world *world, double specks, ombro_error *error);
void check_glass(ombro_world *world, json_t *checks);
void print_glass(const json_t *result);

void check_ground(const BenchCase *chosen, ombro_world *world, json_t *checks);
void print_ground_case(const json_t *result);

/* The boolean parameter whose cost the case measures, or NULL. */
const char *costed_key(const BenchCase *chosen);

/* `baseline` is the result of the same case with that parameter false. */
void put_cost(const Bench *bench, const BenchCase *chosen, json_t *baseline, json_t *result);
void put_spin_up(const Bench *bench, const BenchCase *chosen, ombro_world *world, double making_s,
                 json_t *result);

void add_check(json_t *checks, const char *name, bool passed, const char *finding);

/* Shrinks the case, runs it with these options and on one CPU thread, and compares hashes. */
ombro_status check_against_reference(ombro_scene *scene, Sizes sizes,
                                     const ombro_world_options *options, json_t *checks,
                                     ombro_error *error);

/* Checks the water budget, and the gauge `open` against the rain rate. */
ombro_status check_world(ombro_world *world, json_t *checks, ombro_error *error);

/* Whether every check in the list passed. Says the ones that did not. */
bool checks_passed(const char *name, const json_t *checks);

/* Both return an exit status. */
int measure_steps(const Bench *bench, const BenchCase *chosen, ombro_world *world, json_t *result);
int measure_frames(const Bench *bench, const BenchCase *chosen, ombro_world *world, json_t *result);

void put_number(json_t *result, const char *key, double value);

/* Unless the limit is 0. */
void add_target(json_t *result, const char *name, double value, double limit, bool is_maximum);

/* The mean, the median and the 10th and 90th percentiles of a list of seconds, which it releases.
 */
json_t *summarise(json_t *times_s);

void print_case(const json_t *result);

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
