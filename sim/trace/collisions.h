/* The table of collisions in the air. */
#pragma once

#include "sim/trace/forecast.h"

extern const TableLayout collision_table;

/* For qsort. */
int order_collisions(const void *first, const void *second);

ombro_status collision_trace_start(ombro_world *world, const Forecast *forecast,
                                   ombro_error *error);
void collision_trace_stop(ombro_world *world);
void forget_collisions(ombro_world *world);

/* Appends those since they were last collected or forgotten. */
ombro_status collect_collisions(ombro_world *world, Rows *rows, ombro_error *error);
