/* The stages of resolved drops, as in stages.h. */
#pragma once

#define RESOLVED_STAGES(ONCE, EACH, MARK, SCAN)                         \
    EACH(ENROL_MOTES, enrol_mote, mote_count)                           \
    SCAN(COUNT_MOTES, count_motes, mote_buckets, resolved->grid.starts) \
    EACH(SEAT_MOTES, seat_mote, mote_count)                             \
    EACH(SORT_MOTES, sort_mote, mote_count)                             \
    ONCE(COMMIT_MOTES, commit_motes)                                    \
    EACH(LIST_NEIGHBOURS, list_neighbours, mote_count)                  \
    EACH(TAKE_BEARINGS, take_bearing, mote_count)                       \
    EACH(MOVE_MOTES, move_mote, mote_count)                             \
    EACH(AUDIT_MOTES, audit_mote, mote_count)                           \
    EACH(PACK_MOTES, pack_mote, mote_count)                             \
    ONCE(FINISH_MOTES, finish_motes)

#define FIRST_RESOLVED_STAGE STAGE_ENROL_MOTES

/* Each back end has tuned loops for these. */
#define IS_HEAVY_IN_3D(stage) ((stage) >= STAGE_LIST_NEIGHBOURS && (stage) <= STAGE_MOVE_MOTES)
