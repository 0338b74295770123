#pragma once

#include "kernels/backend.h"

/* Runs one stage on the back end's OpenMP threads. */
void cpu_run_stage(Backend *backend, const Sim *sim, Stage stage);
