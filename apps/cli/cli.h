/* What the subcommands of `ombro` share. Beyond sim/base, they use only the public C API. */
#pragma once

#include "sim/base/clock.h"
#include "sim/base/error.h"

#include <ombro/trace_reader.h>

#include <jansson.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

typedef struct Option {
    const char *name;  /* "--size" */
    const char *value; /* "WxH" in the help; NULL for a flag */
    const char *help;  /* NULL if the command lacks the common option of this name */
    const char *key;   /* the scene parameter that it sets, if it is a shorthand for --set */
} Option;

typedef struct Arguments Arguments;

typedef struct Command {
    const char *name, *operands, *summary;
    const char *details;   /* printed by --help after the options; ends with examples */
    const Option *options; /* ends with a NULL name; may be NULL. They replace common ones */
    int max_operands;
    /* Whether it takes --set, --backend, --device, --seed, --duration, --threads, --save-scene
     * and --force. Every command takes --json and --help. */
    bool makes_world;
    bool shares_work; /* among ranks; the other commands refuse to run as several */
    int (*run)(const Arguments *arguments); /* returns the exit status */
} Command;

extern const Command view_command, render_command, augment_command, run_command, sweep_command,
    catch_command, export_command, bench_command, validate_command, inspect_command, params_command,
    doctor_command;

/* ---- arguments.c ---- */

/* Parses the words after the command's name and runs it, or prints its help. */
int command_main(const Command *command, int count, char **words);

/* NULL past the last one. */
const char *operand(const Arguments *arguments, int index);

/* The value given last; "" for a flag; NULL if the option is absent. */
const char *option_text(const Arguments *arguments, const char *name);

/* Of an option that may be repeated: its values in order, and then NULL. */
const char *option_text_at(const Arguments *arguments, const char *name, int index);

/* These leave `value` alone if the option is absent. For a bad one they complain and return false.
 */
bool option_number(const Arguments *arguments, const char *name, double minimum, double maximum,
                   double *value);
bool option_integer(const Arguments *arguments, const char *name, int minimum, int maximum,
                    int *value);
bool option_size(const Arguments *arguments, const char *name, int *width, int *height);

/* The place of its value among choices that spaces separate. */
bool option_choice(const Arguments *arguments, const char *name, const char *choices, int *place);

/* OMBRO_REPLACE with --force. */
uint32_t write_flags(const Arguments *arguments);

/* Applies --set and its shorthands in the order given. Returns an exit status. */
int apply_settings(const Arguments *arguments, ombro_scene *scene);

/* ---- setup.c: each prints its failure and returns an exit status ---- */

/* Whether the first operand is a snapshot, or a trace. */
bool is_resumed(const Arguments *arguments);
bool is_replayed(const Arguments *arguments);

/* The first operand's scene, or `street`, with the settings applied. */
int open_scene(const Arguments *arguments, ombro_scene **scene);

/* Makes, resumes or replays the world where the options say, prints its notes and honours
 * --save-scene. */
int create_world(const Arguments *arguments, const ombro_scene *scene, ombro_world **world);

/* The same with a source in place of the operand, which may be NULL. */
int open_scene_from(const Arguments *arguments, const char *source, ombro_scene **scene);
int create_world_from(const Arguments *arguments, const char *source, const ombro_scene *scene,
                      ombro_world **world);

/* The first two in one. Ranks share this world, while the others are each rank's own. */
int open_world(const Arguments *arguments, ombro_world **world);

/* ombro_world_create, which says so if a spin-up keeps it long. */
ombro_status make_world(const ombro_scene *scene, const ombro_world_options *options,
                        ombro_world **world, ombro_error *error);

/* Says what the world has had no room for so far. */
void warn_of_shortages(ombro_world *world);

/* The file that libombro was loaded from. */
const char *library_path(void);

enum { MAX_DEVICE = 1023, MAX_THREADS = 1024 };

/* Threads for each of so many worlds of this rank; 0 if the environment says how many. */
int share_of_cores(int jobs);

/* --backend, --device and --threads. */
int read_world_options(const Arguments *arguments, ombro_world_options *options);

/* For checking outputs before the work starts. Complains, and returns false, if it may not. */
bool may_write(const char *path, bool may_replace);

/* Likewise, if an output, which may be NULL, is a file that the scene names. */
bool spares_inputs(const ombro_scene *scene, const char *path);

/* A time, and sim.duration_s, in whole steps: at least one unless it is zero. */
double steps_in(const ombro_world *world, double time_s);
double steps_in_duration(const ombro_world *world);

/* A number of the world's scene whose key is known to exist. */
double world_number(const ombro_world *world, const char *key);

/* ---- run_outputs.c and run_report.c ---- */

/* Complains, and returns false, if the files that the options name cannot be written, by any of the
 * ranks. */
bool may_write_outputs(const Arguments *arguments);

/* The files of the trace that --force is about to replace: 0 unless they read as one, since only
 * that shows them to belong together. Once it is replaced, the second removes those left over. */
uint32_t count_old_parts(const Arguments *arguments);
void remove_old_parts(const Arguments *arguments, uint32_t count);

/* Whether they exist or not. The second may be NULL. */
bool is_same_file(const char *first, const char *second);

/* Whether it is the file of a rank other than the first. `trace` may be any source, or NULL. */
bool is_part_of_trace(const char *path, const char *trace);

/* As text, or as JSON with --json. Returns an exit status. */
int print_run(const Arguments *arguments, ombro_world *world, double wall_s);

/* ---- console.c ---- */

/* Prints "ombro: ..." and a new line to standard error. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same at once, where `say` would hold it back: see ranks.h. */
void say_on_any_rank(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For ranks.c. After the first, which may lack memory, the second gives every line since. */
bool keep_sayings(bool only_keep);
const char *kept_sayings(void);

/* Says the message unless the status is OMBRO_OK, and gives the exit status that goes with it. */
int exit_status(ombro_status status, const ombro_error *error);

/* Prints to standard output, and releases the value. */
void print_json(json_t *value);

/* Parses and frees JSON text from the library. */
json_t *adopt_json(char *text);

/* A member of a JSON object; 0 or "" if it is absent. */
double number_in(const json_t *object, const char *key);
const char *text_in(const json_t *object, const char *key);
bool is_so(const json_t *object, const char *key);

/* "1.3 GB", "33.1 M". The text lasts for the statement in which it is made. */
typedef struct ShortText {
    char text[32];
} ShortText;
ShortText bytes_text(double bytes);
ShortText count_text(double count);

/* Says what the program is waiting for, if that takes more than a second. All zeros is none. */
typedef struct Excuse {
    char text[256];
    pthread_t thread;
    sem_t is_over;
    bool is_begun;
} Excuse;

void excuse_begin(Excuse *excuse, const char *format, ...) __attribute__((format(printf, 2, 3)));
void excuse_end(Excuse *excuse);

/* A bar with the time left, drawn only if standard error is a terminal. */
typedef struct Progress {
    const char *label;
    double started_s, drawn_s;
    bool is_visible;
} Progress;

Progress progress_begin(const char *label);
void progress_update(Progress *progress, double share_done);
void progress_end(Progress *progress);

/* ---- interrupts.c ---- */

/* After this, Ctrl-C and SIGTERM only set a flag; another, a second or more later, ends the
 * program. */
void catch_interrupts(void);
bool was_interrupted(void);

/* Until the next catch_interrupts, not even that does: it would leave half a file. */
void hold_interrupts(void);

/* ---- graphics.c, where OMBRO_HAS_GRAPHICS ---- */

/* Which OpenGL and which path from CUDA this machine gets, for `doctor`: "available", "renderer",
 * "version", "software", "interop", "display", and "advice", a list of sentences. */
json_t *describe_graphics(const Arguments *arguments);

/* Draws `count` frames of the world as it stands, without a display, after a warm-up. It first
 * checks that the picture shows rain. `result` gets "renderer", "interop", "streaks", "frame_s"
 * (a list of wall times, each from packing the drops to the finished picture on the GPU) and
 * "passes_s" (an object of such lists). Frames are `interval_s` apart, and their times include
 * the steps between them. Returns an exit status. */
int time_drawing(ombro_world *world, int width, int height, double interval_s, int count,
                 json_t **result);
