/* The sums over a mote's neighbours, compiled for the widest vectors that the machine has. */
#include "kernels/cpu/resolved.h"

#include "kernels/cpu/vectors.h"
#include "kernels/stages/resolved/forces.h"

FOR_EACH_VECTOR_WIDTH void cpu_take_bearings(const Sim *sim, uint32_t first, uint32_t end,
                                             Tally tally)
{
    for (uint32_t i = first; i < end; i++)
        take_bearing(sim, i, tally);
}

FOR_EACH_VECTOR_WIDTH void cpu_move_motes(const Sim *sim, uint32_t first, uint32_t end, Tally tally)
{
    for (uint32_t i = first; i < end; i++)
        move_mote(sim, i, tally);
}
