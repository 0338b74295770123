/* What a trace will hold, judged before the run from the drops in the air. */
#pragma once

#include "sim/world/world.h"

typedef struct Forecast {
    Sample sample;
    double fraction;
    uint64_t steps_per_frame;
    double points_per_frame, impacts_per_step, bytes; /* of the sample */
} Forecast;

ombro_status forecast_trace(ombro_world *world, Forecast *forecast, ombro_error *error);
