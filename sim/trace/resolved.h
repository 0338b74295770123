/* The table of resolved drops' particles. */
#pragma once

#include "sim/trace/forecast.h"

/* Chooses their share, and returns the bytes that so many frames will take. */
double plan_resolved_table(ombro_world *world, double frames, double usual_bytes,
                           Forecast *forecast);

ombro_status collect_resolved_frame(ombro_world *world, const Forecast *forecast, Rows *rows,
                                    ombro_error *error);
