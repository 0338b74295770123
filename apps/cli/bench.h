/* `ombro bench`: bench.c runs the cases, bench_check.c proves them right first, and bench_table.c
 * prints them. A case's result is the JSON object that --json shows. */
#pragma once

#include "apps/cli/cli.h"

/* Shrinks the scene's pool, runs it with these options and on one CPU thread, and compares hashes.
 */
ombro_status check_against_reference(ombro_scene *scene, const ombro_world_options *options,
                                     json_t *checks, ombro_error *error);

/* Checks the water budget, and the gauge `open` against the rain rate. */
ombro_status check_world(ombro_world *world, json_t *checks, ombro_error *error);

/* Whether every check in the list passed. Says the ones that did not. */
bool checks_passed(const char *name, const json_t *checks);

/* The median and the 10th and 90th percentiles of a list of seconds, which it releases. */
json_t *summarise(json_t *times_s);

void print_case(const json_t *result);

/* A measurement whose name is known to exist. */
static inline double measured(ombro_world *world, const char *name)
{
    double value = 0;
    ombro_world_measure(world, name, &value, NULL);
    return value;
}
