/* The stages of things that move, as in stages.h. */
#pragma once

#define MOVING_STAGES(ONCE, EACH, MARK, SCAN)         \
    EACH(CLEAR_STAMPS, clear_stamp, stamp_count)      \
    EACH(STAMP_TROOPS, stamp_troop, stamp_count)      \
    EACH(LIST_IF_NEAR, list_if_near, listed_suspects) \
    EACH(WALK_BODIES, walk_bodies, hard_case_count)   \
    EACH(MEET_BODIES, meet_bodies, places_to_meet)    \
    ONCE(RETURN_LISTS, return_lists)                  \
    ONCE(CAST_AT_BODIES, cast_at_bodies)
