/* What a trace will hold, judged before the run from the drops in the air. */
#pragma once

#include "sim/trace/tables.h"
#include "sim/world/world.h"

typedef struct Forecast {
    Sample sample;
    double fraction;
    uint64_t steps_per_frame;
    uint32_t least_glass_pl;
    bool has_table[TABLE_COUNT];
    double points_per_frame, rows_per_frame[TABLE_COUNT], bytes; /* of the sample */
} Forecast;

ombro_status forecast_trace(ombro_world *world, Forecast *forecast, ombro_error *error);
