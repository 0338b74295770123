/* Every stage, for the back ends to make loops or kernels of. sim/world puts them in order.
 *
 *   ONCE(ID, function)                  function(sim)
 *   EACH(ID, function, count)           function(sim, i, tally) for each i below count(sim)
 *   MARK(ID, function, count, set)      likewise; the results are the bits of sim->set
 *   SCAN(ID, function, count, scan)     the results of function(sim, i) are summed in sim->scan
 *
 * Four more are each back end's own. ADVANCE equals SEAT_NEWBORNS, ADVANCE_PLAINLY and FIND_HOLES.
 * SIFT_SUSPECTS and PACK_STREAKS equal their plain forms. FOLD_COUNTERS moves the sums of the
 * tallies into the totals. The CUDA back end also has tuned kernels for AUDIT, and for the three
 * stages that visit an SPH particle's neighbours.
 */
#pragma once

#include "kernels/stages/collisions/list.h"
#include "kernels/stages/moving/list.h"
#include "kernels/stages/ranks/list.h"
#include "kernels/stages/resolved/list.h"
#include "kernels/stages/ripples/list.h"
#include "kernels/stages/sound/list.h"
#include "kernels/stages/wakes/list.h"
#include "kernels/stages/wipers/list.h"

#define AIR_STAGES(ONCE, EACH, MARK, SCAN)                        \
    EACH(FORESEE_WIND, foresee_wind, lag_sizes)                   \
    EACH(UPDATE_WIND, update_wind, lag_sizes)                     \
    SCAN(COUNT_FILLING, count_filling, rain_tiles, rain.births)   \
    SCAN(COUNT_ENTERING, count_entering, rain_tiles, rain.births) \
    EACH(READY_RAIN, ready_rain, drops_to_ready)                  \
    EACH(PLACE_RAIN, place_rain, rain_births)                     \
    ONCE(COMMIT_RAIN, commit_rain)                                \
    SCAN(COUNT_CROSSED, count_crossed, rim_tiles, detail.births)  \
    EACH(PLACE_CROSSED, place_crossed, crossed_births)            \
    ONCE(COMMIT_CROSSED, commit_crossed)                          \
    EACH(PLACE_ADDED, place_added, query_rows)                    \
    ONCE(COMMIT_ADDED, commit_added)                              \
    EACH(SEAT_NEWBORNS, seat_newborns, words_to_seat)             \
    ONCE(COMMIT_SEATING, commit_seating)                          \
    EACH(ADVANCE_PLAINLY, advance_plainly, slots_in_use)          \
    MARK(FIND_HOLES, is_hole, slots_in_use, holes)                \
    EACH(CLEAR_MARKS, clear_marks, words_in_use)                  \
    EACH(SIFT_PLAINLY, sift_plainly, listed_suspects)             \
    EACH(WALK_HARD_CASES, walk_hard_case, hard_case_count)        \
    EACH(SWEEP_DRY, sweep_dry, places_to_sweep)                   \
    EACH(SWEEP_WET, sweep_wet, places_to_sweep)                   \
    EACH(TRY_DRY, try_dry, listed_charges)                        \
    EACH(TRY_WET, try_wet, listed_charges)                        \
    ONCE(CHOOSE_THINNING, choose_thinning)                        \
    EACH(PREPARE_THROWERS, prepare_thrower, listed_throwers)      \
    EACH(ORDER_THROWERS, order_thrower, listed_throwers)          \
    SCAN(COUNT_PARCELS, count_parcels, listed_throwers, parcels)  \
    SCAN(INDEX_HOLES, count_holes, chunks_in_use, holes.scan)     \
    EACH(SPAWN, spawn, parcel_count)                              \
    ONCE(FINISH_STEP, finish_step)                                \
    EACH(AUDIT, audit, slots_in_use)                              \
    EACH(FORECAST, forecast_drop, slots_in_use)                   \
    MARK(MARK_SAMPLE, is_sampled, slots_in_use, marks)            \
    SCAN(INDEX_MARKS, count_marks, chunks_in_use, marks.scan)     \
    EACH(GATHER_ROWS, gather_row, query_rows)                     \
    EACH(SEEK_ID, seek_id, drops_to_seek)                         \
    EACH(SEEK_IN_CONE, seek_in_cone, drops_to_seek)               \
    ONCE(FETCH_SOUGHT, fetch_sought)                              \
    ONCE(CAST_PATH, cast_path)                                    \
    EACH(COUNT_SIZES, count_size, slots_in_use)                   \
    EACH(SURVEY_STREAKS, survey_streak, slots_to_survey)          \
    ONCE(CHOOSE_STREAKS, choose_streaks)                          \
    EACH(PACK_PLAINLY, pack_plainly, slots_to_pack)               \
    ONCE(FINISH_STREAKS, finish_streaks)                          \
    ONCE(EMPTY_STREAKS, empty_streaks)                            \
    EACH(PACK_OPEN_RAIN, pack_open_tile, open_tiles)              \
    ONCE(CLOSE_STREAKS, close_streaks)                            \
    EACH(CATCH_DROPS, catch_drop, query_rows)                     \
    EACH(SOUND_CELLS, sound_cell, query_rows)

#define GROUND_STAGES(ONCE, EACH, MARK, SCAN)                                   \
    SCAN(COUNT_BEDS, count_beds, square_count, ground.drips)                    \
    EACH(LAY_BEDS, lay_beds, square_count)                                      \
    EACH(SURFACE_PATCHES, surface_patch, patch_count)                           \
    EACH(PROBE_BORDERS, probe_borders, column_count)                            \
    EACH(DRAIN_PITS, drain_pit, column_count)                                   \
    EACH(JOIN_COLUMNS, join_columns, column_count)                              \
    EACH(CHART_COURSES, chart_course, patch_count)                              \
    EACH(SURFACE_CARRIED, surface_carried, carried_count)                       \
    EACH(CHART_CARRIED, chart_carried, carried_sides)                           \
    EACH(SOAK_CARRIED, soak_carried, carried_count)                             \
    EACH(MOVE_CARRIED, move_carried, carried_if_due)                            \
    EACH(FOLLOW_FALLS, follow_falls, column_count)                              \
    EACH(PLACE_LIPS, place_lip, column_count)                                   \
    MARK(NOTE_DEPTHS, note_depth, cells_if_due, ground.flowing)                 \
    SCAN(INDEX_FLOWING, count_flowing, chunks_if_due, ground.flowing.scan)      \
    EACH(LIST_FLOWING, list_flowing, runs_to_list)                              \
    EACH(PUSH_WATER, push_water, flowing_cells)                                 \
    MARK(MOVE_WATER, move_water, flowing_cells, ground.dripping)                \
    EACH(SOAK_AND_DRY, soak_and_dry, cells_in_turn)                             \
    ONCE(FINISH_TICK, finish_tick)                                              \
    SCAN(INDEX_DRIPPING, count_dripping, dripping_chunks, ground.dripping.scan) \
    SCAN(COUNT_SHED, count_shed, dripping_cells, ground.drips)                  \
    EACH(SHED_DRIPS, shed_drip, admitted_shed)                                  \
    EACH(RELEASE_SHED, release_shed, dripping_cells)                            \
    ONCE(COMMIT_SHED, commit_shed)                                              \
    EACH(CLEAR_RATES, clear_rate, cell_count)                                   \
    EACH(RAIN_PACKETS, rain_packet, packet_count)                               \
    EACH(DRIP_PACKETS, drip_packet, cell_count)                                 \
    EACH(AUDIT_CELLS, audit_cell, cell_count)                                   \
    EACH(PACK_CELLS, pack_cell, cell_count)                                     \
    EACH(GATHER_CELLS, gather_cell, query_rows)

#define GLASS_STAGES(ONCE, EACH, MARK, SCAN)                                 \
    EACH(FIND_DEPTHS, find_depth, speck_count)                               \
    EACH(MOVE_SPECKS, move_speck, speck_count)                               \
    EACH(ENROL_SPECKS, enrol_speck, loose_speck_count)                       \
    SCAN(COUNT_SPECKS, count_specks, speck_buckets, glass.speck_grid.starts) \
    EACH(SEAT_SPECKS, seat_speck, loose_speck_count)                         \
    EACH(SORT_SPECKS, sort_speck, loose_speck_count)                         \
    EACH(BID_TO_LEAD, bid_to_lead, speck_count)                              \
    EACH(READY_NODES, ready_node, node_count)                                \
    SCAN(COUNT_DRIPS, count_drips, node_count, glass.drips)                  \
    EACH(DRIP_OFF, drip_off, nodes_if_dripping)                              \
    EACH(LINK_SPECKS, link_speck, speck_count)                               \
    EACH(LINK_NODES, link_node, node_count)                                  \
    EACH(WEIGH_PIECES, weigh_piece, speck_count)                             \
    EACH(FIND_GROUPS, find_group, node_count)                                \
    EACH(SUM_GROUPS, sum_group, node_count)                                  \
    SCAN(COUNT_WISHES, count_wishes, node_count, glass.wishes)               \
    SCAN(COUNT_BIRTHS, count_births, node_count, glass.births)               \
    EACH(RESHAPE, reshape_node, node_count)                                  \
    ONCE(COMMIT_REGROUPING, commit_regrouping)                               \
    EACH(SURVEY_ARRIVALS, survey_arrival, listed_arrivals)                   \
    SCAN(COUNT_ARRIVING, count_arriving, listed_arrivals, glass.births)      \
    EACH(PLACE_ARRIVALS, place_arrival, arriving_drops)                      \
    EACH(COUNT_REFUSED, count_refused, listed_arrivals)                      \
    ONCE(COMMIT_ARRIVALS, commit_arrivals)                                   \
    EACH(SETTLE_CAPS, settle_cap, loose_cap_count)                           \
    SCAN(COUNT_CAPS, count_caps, cap_buckets, glass.cap_grid.starts)         \
    EACH(SEAT_CAPS, seat_cap, loose_cap_count)                               \
    EACH(SORT_CAPS, sort_cap, loose_cap_count)                               \
    EACH(CLEAR_PANE_AUDITS, clear_pane_audit, pane_count)                    \
    EACH(AUDIT_GLASS, audit_glass, node_count)                               \
    EACH(PACK_BLOBS, pack_blob, node_count)                                  \
    ONCE(FINISH_BLOBS, finish_blobs)                                         \
    EACH(PACK_MIST, pack_mist, mist_bytes)

/* clang-format off */
#define STAGES(...)                                                               \
    AIR_STAGES(__VA_ARGS__) COLLISION_STAGES(__VA_ARGS__)                         \
    MOVING_STAGES(__VA_ARGS__) RIPPLE_STAGES(__VA_ARGS__)                         \
    SOUND_STAGES(__VA_ARGS__) GROUND_STAGES(__VA_ARGS__) WAKE_STAGES(__VA_ARGS__) \
    RANK_STAGES(__VA_ARGS__)                                                      \
    GLASS_STAGES(__VA_ARGS__) WIPER_STAGES(__VA_ARGS__) RESOLVED_STAGES(__VA_ARGS__)
/* clang-format on */

#define STAGE_ID(id, ...) STAGE_##id,
typedef enum Stage {
    STAGE_ADVANCE,
    STAGE_SIFT_SUSPECTS,
    STAGE_PACK_STREAKS,
    STAGE_FOLD_COUNTERS,
    STAGES(STAGE_ID, STAGE_ID, STAGE_ID, STAGE_ID)
} Stage;
#undef STAGE_ID

#define FIRST_RIPPLE_STAGE STAGE_COUNT_SURVIVORS
#define FIRST_GROUND_STAGE STAGE_COUNT_BEDS
#define FIRST_GLASS_STAGE STAGE_FIND_DEPTHS

/* Sums over an SPH particle's neighbours are a hundred times the work of most elements. */
#define IS_HEAVY_ON_GLASS(stage) ((stage) == STAGE_FIND_DEPTHS || (stage) == STAGE_MOVE_SPECKS)
#define IS_HEAVY_STAGE(stage) (IS_HEAVY_ON_GLASS(stage) || IS_HEAVY_IN_3D(stage))
