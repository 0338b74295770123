#pragma once

#include "kernels/stages/sim.h"

/* TAKE_BEARINGS and MOVE_MOTES, for the motes from `first` to before `end`. */
void cpu_take_bearings(const Sim *sim, uint32_t first, uint32_t end, Tally tally);
void cpu_move_motes(const Sim *sim, uint32_t first, uint32_t end, Tally tally);
