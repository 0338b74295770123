/* The order of the stages in a step of resolved drops.
 *
 * `sim->resolved` points to two structs, which differ in which array the motes are read from. */
#include "sim/world/world.h"

void flow_in_drops(Backend *backend, const Sim *whole)
{
    Sim part = *whole;
    const Sim *sim = &part;
    for (uint32_t done = 0; done < whole->mote_substeps; done += SUBSTEPS_PER_LIST) {
        RUN(STAGE_ENROL_MOTES, STAGE_COUNT_MOTES, STAGE_SEAT_MOTES, STAGE_SORT_MOTES,
            STAGE_COMMIT_MOTES);
        part.resolved = whole->resolved + 1;
        RUN(STAGE_LIST_NEIGHBOURS);
        for (uint32_t substep = 0; substep < SUBSTEPS_PER_LIST; substep++) {
            RUN(STAGE_TAKE_BEARINGS, STAGE_MOVE_MOTES);
            part.resolved = whole->resolved + substep % 2;
        }
    }
}
