/* Ranks share a world's airborne drops. Each flies its own, throws their splash and keeps their
 * ripples. All else, the water on every surface included, is worked out alike by all.
 *
 * So a stage is either a rank's own, and what it counts or leaves on surfaces is mailed to the
 * others; or it is common, and the drops that it bears are dealt out in turn. */
#pragma once

#include "kernels/stages/ground/state.h"

/* What a rank says of itself, and of the body of its mail. */
typedef struct Envelope {
    uint64_t used_slots;
    uint32_t throwers, deposits;
    uint32_t arrivals, unsent_arrivals;
    uint32_t notes; /* of impacts, for ripples */
    uint32_t is_overfull;
} Envelope;

/* All zeros in a world that is not shared. */
typedef struct Ranks {
    uint32_t rank, others;

    /* The world's room for particles and for throwers, less this rank's. */
    uint64_t slots_elsewhere;
    uint32_t throwers_elsewhere;

    Store *landings; /* by cell: what this rank's drops have left there in this step */
    BitSet deposits; /* the cells in which that is anything */
    Envelope *sealed;
    struct Total *drained; /* by counter; it lies just after that envelope */
    uint64_t *sums;        /* by counter, over all ranks */

    /* The arguments of the stages that pack and open mail. */
    Envelope envelope;
    uint64_t *body;
} Ranks;
