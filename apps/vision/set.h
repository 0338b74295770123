/* A labelled set: every label of every frame and camera, in a folder with a manifest.
 *
 * The manifest comes first, and every file takes its name only when whole. So the files that are
 * there tell how far a set has come, and the world, which repeats to the bit, is simply run again.
 * Functions that return an int print their failure and give an exit status. */
#pragma once

#include "apps/cli/manifest.h"
#include "apps/cli/timing.h"
#include "apps/vision/labels.h"

typedef struct SetCamera {
    const char *name; /* the world's scene has it */
    char folder[NAME_MAX + 1];
    ombro_view view;
} SetCamera;

typedef struct Set {
    const Arguments *arguments;
    Path folder;
    const char *source; /* the snapshot or trace that the world comes from; or NULL */
    json_t *recipe;     /* the manifest that it is made from; or NULL */
    Timing timing;
    int width, height; /* 0 for each camera's own */
    Outputs outputs;
    SetCamera *cameras;
    size_t camera_count;
    ombro_world *world, *dry_world;
    bool has_steered_objects; /* so that the dry world must be told of every step's edits */
    ombro_renderer *renderer, *dry_renderer;
    size_t notes_said;
    size_t files_written, files_kept;
} Set;

/* ---- set.c ---- */

bool is_set_asked_for(const Arguments *arguments);
int render_set(const Arguments *arguments);

/* ---- set_recipe.c ---- */

extern const ManifestFormat set_format;

/* Sets what the set's recipe says, and makes its scene. */
ombro_status recipe_follow(Set *set, const char *path, ombro_scene **scene, ombro_error *error);

/* Of a set that has its world, renderer and cameras. It fails if a file is not as the recipe had
 * it.
 */
ombro_status recipe_make(const Set *set, json_t **manifest, ombro_error *error);

/* The first member in which they differ that matters to the files; or NULL. */
const char *recipe_difference(const json_t *old, const json_t *fresh);

/* ---- set_files.c ---- */

/* For a video, that of a frame which waits to be encoded. */
Path frame_path(const Set *set, const SetCamera *camera, Output output, int frame);
bool is_written(const Set *set, const SetCamera *camera, Output output, int frame);

/* Makes the folder this set's, or finds that it is, and writes the manifest and the poses. `lock`
 * gets a descriptor that keeps other runs out until it is closed. */
int claim_folder(const Set *set, const json_t *manifest, int *lock);

/* Encodes the videos, and removes their frames. */
ombro_status finish_videos(Set *set, ombro_error *error);

/* ---- set_shoot.c ---- */

/* Writes the frames that are missing. An interrupt ends it early, without an error. */
ombro_status shoot_set(Set *set, int threads, ombro_error *error);

/* dry_world.c: the same world, on which it has never rained. */
ombro_status make_dry_world(Set *set, const ombro_world_options *options, ombro_error *error);

/* Steps one of the worlds some way towards a time, or both if they must keep in step. */
ombro_status step_set(const Set *set, bool is_dry, double time_s, bool *has_arrived,
                      ombro_error *error);
