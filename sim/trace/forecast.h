/* What a trace will hold, judged before the run from the drops in the air. */
#pragma once

#include "sim/trace/tables.h"
#include "sim/world/world.h"

typedef struct Forecast {
    Sample sample;
    double fraction, resolved_fraction;
    uint64_t first_step, last_step; /* UINT64_MAX for none */
    uint64_t steps_per_frame;
    double duration_s; /* likely */
    uint32_t least_glass_pl;
    bool has_table[ALL_TABLES];
    double rows_per_frame[ALL_TABLES], bytes; /* of the sample */
} Forecast;

ombro_status forecast_trace(ombro_world *world, Forecast *forecast, ombro_error *error);
