/* What a window has open, and making the next such thing on a thread of its own. */
#pragma once

#include <ombro/trace_reader.h>

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct Session {
    char name[PATH_MAX]; /* a built-in scene's, or a path */
    ombro_source source;
    ombro_scene *scene; /* before its "auto" values were resolved, and with the live edits */
    ombro_world *world;
    ombro_trace_reader *reader; /* while the world shows its frames rather than runs */
} Session;

/* Leaves it empty. */
void session_close(Session *session);

/* Opens the trace that the session names, and shows its first frame in the world, a replay. */
ombro_status session_show_trace(Session *session, ombro_error *error);

typedef enum LoadKind {
    LOAD_OPEN,    /* whatever the name names */
    LOAD_RESTART, /* the scene, from time zero */
    LOAD_RUN_ON   /* the trace's run, made again up to a step */
} LoadKind;

typedef struct Load {
    LoadKind kind;
    Session session;
    ombro_world_options options;
    uint64_t steps;
    double started_s;

    pthread_t thread;
    atomic_uint_fast64_t steps_done;
    atomic_bool is_cancelled, is_done;
    ombro_status status; /* this, the error and the session are the thread's until it is done */
    ombro_error error;
} Load;

/* It takes over `scene`, which LOAD_OPEN does without. NULL without memory. */
Load *load_create(LoadKind kind, const char *name, ombro_scene *scene,
                  const ombro_world_options *options, uint64_t steps);
void load_start(Load *load);

/* Waits for the thread, and closes what is left in the session. Accepts NULL. */
void load_destroy(Load *load);
