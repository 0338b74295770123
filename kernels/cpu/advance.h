#pragma once

#include "kernels/stages/sim.h"

/* The advance stage for the chunks from the first to before the second. */
void cpu_advance(const Sim *sim, uint32_t first_chunk, uint32_t end_chunk, Tally tally);
