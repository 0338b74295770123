/* Every stage, for the back ends to make loops or kernels of. sim/world puts them in order.
 *
 *   ONCE(ID, function)                  function(sim)
 *   EACH(ID, function, count)           function(sim, i, tally) for each i below count(sim)
 *   MARK(ID, function, count, set)      likewise; the results are the bits of sim->set
 *   SCAN(ID, function, count, scan)     the results of function(sim, i) are summed in sim->scan
 *
 * Two more are each back end's own. ADVANCE equals ADVANCE_PLAINLY followed by FIND_HOLES, apart
 * from the suspects that it stashes. FOLD_COUNTERS moves the sums of the tallies into the totals.
 */
#pragma once

#define STAGES(ONCE, EACH, MARK, SCAN)                                 \
    EACH(UPDATE_WIND, update_wind, lag_sizes)                          \
    SCAN(COUNT_FILLING, count_filling, rain_tiles, rain.births)        \
    SCAN(COUNT_ENTERING, count_entering, rain_tiles, rain.births)      \
    EACH(PLACE_RAIN, place_rain, rain_births)                          \
    ONCE(COMMIT_RAIN, commit_rain)                                     \
    EACH(PLACE_ADDED, place_added, query_rows)                         \
    ONCE(COMMIT_ADDED, commit_added)                                   \
    MARK(ADVANCE_PLAINLY, is_suspect, slots_in_use, suspects)          \
    MARK(FIND_HOLES, is_hole, slots_in_use, holes)                     \
    SCAN(INDEX_SUSPECTS, count_suspects, chunks_in_use, suspects.scan) \
    MARK(COLLIDE, collide, suspect_count, marks)                       \
    SCAN(INDEX_THROWERS, count_marks, suspect_chunks, marks.scan)      \
    ONCE(CHOOSE_THINNING, choose_thinning)                             \
    EACH(PREPARE_THROWERS, prepare_thrower, listed_throwers)           \
    SCAN(COUNT_PARCELS, count_parcels, listed_throwers, parcels)       \
    SCAN(INDEX_HOLES, count_holes, chunks_in_use, holes.scan)          \
    EACH(SPAWN, spawn, parcel_count)                                   \
    ONCE(FINISH_STEP, finish_step)                                     \
    EACH(AUDIT, audit, slots_in_use)                                   \
    EACH(FORECAST, forecast_drop, slots_in_use)                        \
    MARK(MARK_SAMPLE, is_sampled, slots_in_use, marks)                 \
    SCAN(INDEX_MARKS, count_marks, chunks_in_use, marks.scan)          \
    EACH(GATHER_ROWS, gather_row, query_rows)                          \
    EACH(SURVEY_STREAKS, survey_streak, slots_to_survey)               \
    ONCE(CHOOSE_STREAKS, choose_streaks)                               \
    MARK(MARK_STREAKS, is_drawn, slots_in_use, marks)                  \
    EACH(PACK_STREAKS, pack_streak, slots_in_use)                      \
    ONCE(FINISH_STREAKS, finish_streaks)

#define STAGE_ID(id, ...) STAGE_##id,
typedef enum Stage {
    STAGE_ADVANCE,
    STAGE_FOLD_COUNTERS,
    STAGES(STAGE_ID, STAGE_ID, STAGE_ID, STAGE_ID)
} Stage;
#undef STAGE_ID
