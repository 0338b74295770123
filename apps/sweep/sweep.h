/* A sweep: one scene, run for every combination of some values and seeds. docs/sweeps.md has the
 * formats.
 *
 * The manifest comes first, and is all that a rank needs to know. Each run is an `ombro run` in a
 * process of its own, so that nothing which happens to it harms the others. Its folder is named
 * after its values and seed, and gets the outcome as one file when it ends. The table is made from
 * those files alone, and so depends neither on who ran what, nor on how often the work stopped.
 *
 * Functions that return an int print their failure and give an exit status. */
#pragma once

#include "apps/cli/manifest.h"

#include <sys/types.h>

enum { MAX_RUNS = 100000, MAX_AXES = 64, MAX_JOBS = 256 };

/* Where runs are made. None of it changes the table. */
typedef struct Machine {
    int devices[MAX_JOBS], device_count;
    int jobs, threads; /* 0 threads for the usual number */
} Machine;

typedef struct Sweep {
    const Arguments *arguments;
    Machine machine;
    Path folder;
    json_t *manifest;
    ombro_scene *scene;                    /* the manifest's */
    uint64_t program_stamp, library_stamp; /* at the start */
} Sweep;

/* ---- values.c: an axis is {"key": KEY, "values": [TEXT...]} ---- */

/* From KEY=A,B,C. `trial` is a scene in which the values are tried. */
ombro_status axis_parse(const char *text, ombro_scene *trial, json_t **axis, ombro_error *error);

/* From one of a manifest. */
ombro_status axis_copy(const json_t *old, ombro_scene *trial, json_t **axis, ombro_error *error);

/* ---- grid.c ---- */

typedef struct GridRun {
    char name[40];
    json_t *values; /* texts by key; for json_decref */
    json_int_t seed;
} GridRun;

double grid_size(const json_t *manifest);

/* Its place, or the number of axes. */
size_t find_axis(const json_t *axes, const char *key);

/* The seed changes fastest, and the first key slowest. The name does not depend on the keys' order.
 */
GridRun grid_run(const json_t *manifest, size_t index);

bool is_run_name(const char *name);

/* "rain.rate_mm_h=10 drag.model=stokes", as the start of an error's message. */
void describe_values(json_t *values, ombro_error *text);

/* Gives a manifest its "scene". */
ombro_status note_scene(json_t *manifest, const ombro_scene *scene, ombro_error *error);

/* The sweep's scene with these values. */
ombro_status scene_with(const Sweep *sweep, json_t *values, ombro_scene **scene,
                        ombro_error *error);

Path runs_folder(const Sweep *sweep);
Path run_folder(const Sweep *sweep, const char *name);

/* ---- inputs.c ---- */

/* Where the file lies that a value names; or NULL. */
const char *varied_path(const json_t *files, const char *key, const char *value);

/* Adds to `files` those that the axis names. `known` has them if it comes from a manifest. */
ombro_status add_varied_files(const json_t *axis, const json_t *known, ombro_scene *trial,
                              json_t *files, ombro_error *error);

/* Resolves the scene with the values, to find what is wrong with one before any run, and notes in
 * the manifest which files the models are read from. */
ombro_status check_values(const Sweep *sweep, ombro_error *error);

/* The path of one that both lists have, with different content; or NULL. */
const char *changed_file(const json_t *old_files, json_t *files);

/* The file that this process was started from; "" once that is removed or replaced. */
Path program_path(void);

/* It changes if one of the files does; or this program or libombro, which each run loads anew. */
uint64_t stamp_of_files(json_t *files);
uint64_t stamp_of_program(void);
uint64_t stamp_of_library(void);

/* ---- places.c ---- */

/* Where a file or folder really lies, and then `ending`; "" if that is not known. */
Path real_path(const char *given, const char *ending);

/* Gives the manifest its "folder", which must exist. */
void note_folder(const Sweep *sweep);

/* Brings the paths in a manifest that was read from `path` up to date. A file is where `found`,
 * which may be NULL, has the same content under its key; or as far from the manifest as it was; or
 * else where it was. */
ombro_status follow_files(json_t *manifest, const char *path, const json_t *found,
                          ombro_error *error);

/* ---- plan.c ---- */

extern const ManifestFormat sweep_format;

/* Makes the folder's name, the scene and the manifest from the options. */
int plan_sweep(Sweep *sweep);

/* ---- claim.c ---- */

/* That of the sweep which the folder holds, for json_decref; NULL if it is not to be resumed. */
json_t *held_manifest(const Sweep *sweep);

/* Makes the folder this sweep's, or finds that it is, and writes the manifest. `lock` gets a
 * descriptor that keeps other sweeps out until it is closed. */
int claim_sweep_folder(Sweep *sweep, int *lock);

/* Of all ranks, one gets a run. The claims last until `remove_drafts` on the folder of the runs. */
ombro_status claim_run(const Sweep *sweep, const char *name, bool *is_own, ombro_error *error);

/* ---- keep.c: `files` has a bit for each of `run_files` ---- */

/* A file that `ombro run` can write. */
typedef struct RunFile {
    const char *name, *option, *ending;
} RunFile;

/* The first, the resolved scene, is always kept, and is in no list. */
enum { SCENE_FILE, TRACE_FILE, FIELDS_FILE, READINGS_FILE, SNAPSHOT_FILE, RUN_FILE_COUNT };

extern const RunFile run_files[RUN_FILE_COUNT];

/* From a member that lists their names, and back. */
unsigned files_in(const json_t *object, const char *list);
json_t *names_of_files(unsigned files);

/* Gives the manifest its "keep". `recipe` may be NULL. */
ombro_status read_kept(const Sweep *sweep, const json_t *recipe, ombro_error *error);

/* Refuses a file that no run can write. */
ombro_status check_kept(const Sweep *sweep, ombro_error *error);

/* Those asked for, less what a run's report, which may be NULL, shows that it cannot have. */
unsigned files_wanted(const Sweep *sweep, const json_t *report);

/* ---- outcome.c ---- */

Path run_file_path(const Sweep *sweep, const char *name, const RunFile *file);

/* `outcome` gets NULL if the run has none, or a damaged one. */
ombro_status outcome_read(const Sweep *sweep, const char *name, json_t **outcome,
                          ombro_error *error);
bool is_done(const json_t *outcome);

/* Those that are wanted and that the run lacks; its scene too unless it is done. */
unsigned missing_files(const Sweep *sweep, const char *name, const json_t *outcome);

/* Why the last try at the run, or at one of its `missing` files, has failed; or NULL. */
const char *cause_of_failure(const json_t *outcome, unsigned missing);

/* Before a run writes `files`: removes what is left of them, from the outcome's list too. */
ombro_status prepare_run(const Sweep *sweep, const char *name, unsigned files, ombro_error *error);

/* `result` is a child's, which was to write `files`. A run that is done keeps its report after a
 * failure, and notes the cause for those files. */
ombro_status outcome_write(const Sweep *sweep, const GridRun *run, unsigned files, json_t *result,
                           ombro_error *error);

/* Removes all that a sweep has written of a run. */
bool remove_run(const Sweep *sweep, const char *name, bool may_replace);

/* ---- child.c ---- */

/* An `ombro run`, which ends when this process does. */
typedef struct Child {
    pid_t process; /* 0 if there is none */
    int output, log, ending;
} Child;

#define WAS_REBUILT                                                                              \
    "was rebuilt or removed while the runs were using it; resume the sweep if its results stay " \
    "the same, or begin again with --force"

enum { MAX_RUN_OPTIONS = 4 + RUN_FILE_COUNT };

typedef struct Words {
    const char *names[MAX_RUN_OPTIONS];
    Path values[MAX_RUN_OPTIONS];
    size_t count;
} Words;

void add_option(Words *words, const char *name, const char *value);
void add_number(Words *words, const char *name, double value);

ombro_status child_start(Child *child, const ombro_scene *scene, const Words *options,
                         ombro_error *error);
bool child_has_ended(Child *child, bool waits);

/* Of one that has ended: "status", "error", "messages" and "report". */
json_t *child_result(Child *child);

/* ---- machine.c ---- */

int read_machine(const Arguments *arguments, Machine *machine);

/* The options that put a child on a device. `backend` may be NULL. */
void add_machine(Words *words, const Machine *machine, const char *backend, int device);

/* Gives the manifest its "backend": that of the options, or else of the sweep that is resumed. Also
 * the default "max_particles" there, which is that of `recipe`, unless that is NULL or had other
 * reasons for it. */
int settle_backend(const Sweep *sweep, const json_t *recipe);

/* Chooses this rank's devices, and tries them: one that is broken would fail run after run. */
int settle_devices(Sweep *sweep);

/* ---- dispatch.c ---- */

/* Takes runs until none is left, or an interrupt comes. The status is 1 if one has failed. */
int take_runs(const Sweep *sweep, size_t done_before);

/* ---- table.c ---- */

/* Of the grid's runs. */
typedef struct Tally {
    size_t done, failed, pending;
} Tally;

Path table_path(const Sweep *sweep);
ombro_status table_write(const Sweep *sweep, Tally *tally, ombro_error *error);
