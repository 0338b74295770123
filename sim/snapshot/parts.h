/* The parts of a world in a snapshot. docs/snapshots.md has the layout.
 *
 * Each is saved from a world whose audit is current. Each is loaded over a world that was made from
 * the same scene, and refuses whatever could lead a stage out of its arrays. */
#pragma once

#include "sim/snapshot/archive.h"

/* Faster than anything that the laws or the API can throw. */
#define ANY_SPEED -1e4, 1e4

/* air.c: the clock, the wind, the rain's plan and the pool. */
ombro_status save_air(Archive *archive);
ombro_status load_air(Archive *archive);

/* moving.c: only for a world in which something moves, and straight after the air. */
ombro_status save_moving(Archive *archive);
ombro_status load_moving(Archive *archive);

/* glass.c: only for a world with panes. */
ombro_status save_glass(Archive *archive);
ombro_status load_glass(Archive *archive);

/* ground.c: only for a world with cells, and after the air. */
ombro_status save_ground(Archive *archive);
ombro_status load_ground(Archive *archive);

/* resolved.c: only for a world with resolved drops. */
ombro_status save_resolved(Archive *archive);
ombro_status load_resolved(Archive *archive);

/* ledger.c: the counters. It is loaded last, and then held against the water that is there. */
ombro_status save_ledger(Archive *archive);
ombro_status load_ledger(Archive *archive);

/* How many of the counters below EXTRA_PARCELS have no name in the file. */
uint32_t unsaved_counters(void);

/* scenes.c: the scene before its live edits and after, and what its models hold. */
#define FIRST_SCENE "first_scene"
#define LAST_SCENE "scene"
ombro_status save_scenes(Archive *archive);
ombro_status load_scene(Archive *archive, const char *name, ombro_scene **scene);
ombro_status check_saved_models(Archive *archive);
SavedRun saved_run_of(const Archive *archive);

/* The log is loaded after the air, and replaces the world's. */
ombro_status save_log(Archive *archive);
ombro_status load_log(Archive *archive);

/* snapshot.c */
ombro_status snapshot_describe(Input *input, json_t **facts, ombro_error *error);
