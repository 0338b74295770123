/* The stages of collisions in the air, as in stages.h. */
#pragma once

#define COLLISION_STAGES(ONCE, EACH, MARK, SCAN)                                     \
    EACH(SURVEY_TRAVEL, survey_travel, paths_to_survey)                              \
    EACH(SURVEY_SPREAD, survey_spread, paths_to_survey)                              \
    ONCE(REPEAT_SURVEY, repeat_survey)                                               \
    EACH(SURVEY_PARTS, survey_parts, paths_to_survey)                                \
    ONCE(PLAN_SEARCH, plan_search)                                                   \
    EACH(ENROL_PATHS, enrol_path, slots_in_use)                                      \
    EACH(ENROL_PARTS, enrol_part, places_for_parts)                                  \
    SCAN(COUNT_STRETCHES, count_stretches, stretch_buckets, collisions->grid.starts) \
    EACH(SEAT_STRETCHES, seat_stretch, stretches_to_seat)                            \
    EACH(FIND_TOUCHES, find_touches, stretch_count)                                  \
    EACH(JUDGE_TOUCHES, judge_touch, listed_touches)                                 \
    EACH(BID_FOR_DROPS, bid_for_drops, listed_touches)                               \
    EACH(SETTLE_TOUCHES, settle_if_first, listed_touches)                            \
    EACH(WITHDRAW_BIDS, withdraw_bids, listed_touches)                               \
    EACH(LIST_LATE_TOUCHES, list_if_late, listed_touches)                            \
    ONCE(SETTLE_LATE_TOUCHES, settle_late_touches)
