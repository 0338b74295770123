#pragma once

#include "kernels/stages/sim.h"

/* STAGE_ADVANCE for one chunk of slots, in the widest vectors that the processor has. */
void cpu_advance_chunk(const Sim *sim, uint32_t chunk, Tally tally);
