#include "apps/viewer/session.h"

#include "apps/cli/graphics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void session_close(Session *session)
{
    ombro_world_destroy(session->world);
    ombro_trace_reader_close(session->reader);
    ombro_scene_destroy(session->scene);
    *session = (Session){0};
}

ombro_status session_show_trace(Session *session, ombro_error *error)
{
    const ombro_status status =
        session->reader ? OMBRO_OK
                        : ombro_trace_reader_open(session->name, &session->reader, error);
    return status ? status : ombro_trace_reader_show(session->reader, 0, session->world, error);
}

static ombro_status replay(Load *load, ombro_error *error)
{
    Session *session = &load->session;
    ombro_status status = ombro_trace_reader_open(session->name, &session->reader, error);
    if (status == OMBRO_OK && !session->scene)
        status = ombro_trace_reader_scene(session->reader, &session->scene, error);
    return status ? status
                  : ombro_trace_reader_replay(session->reader, session->scene, &load->options,
                                              &session->world, error);
}

static ombro_status run_on(Load *load, ombro_error *error)
{
    Session *session = &load->session;
    session->source = OMBRO_SOURCE_TRACE;
    ombro_status status = replay(load, error);
    ombro_trace_reader_close(session->reader);
    session->reader = NULL;
    for (; !status && load->steps_done < load->steps && !load->is_cancelled; load->steps_done++) {
        status = ombro_world_step(session->world, error);
        status = status ? status : ombro_world_wait(session->world, error);
    }
    return status;
}

static ombro_status open_source(Load *load, ombro_error *error)
{
    Session *session = &load->session;
    ombro_status status;
    session->source = ombro_source_of(session->name);
    if (session->source == OMBRO_SOURCE_TRACE) {
        status = replay(load, error);
        return status ? status : session_show_trace(session, error);
    }
    if (session->source == OMBRO_SOURCE_SNAPSHOT) {
        status = ombro_snapshot_scene(session->name, &session->scene, error);
        return status ? status
                      : ombro_snapshot_resume(session->name, NULL, &load->options, &session->world,
                                              error);
    }
    status = ombro_scene_open(session->name, &session->scene, error);
    return status ? status
                  : ombro_world_create(session->scene, &load->options, &session->world, error);
}

static void *work(void *argument)
{
    Load *load = argument;
    Session *session = &load->session;
    if (load->kind == LOAD_OPEN)
        load->status = open_source(load, &load->error);
    else if (load->kind == LOAD_RUN_ON)
        load->status = run_on(load, &load->error);
    else
        load->status =
            ombro_world_create(session->scene, &load->options, &session->world, &load->error);
    load->is_done = true;
    return NULL;
}

Load *load_create(LoadKind kind, const char *name, ombro_scene *scene,
                  const ombro_world_options *options, uint64_t steps)
{
    Load *load = calloc(1, sizeof *load);
    if (!load) {
        ombro_scene_destroy(scene);
        return NULL;
    }
    load->kind = kind;
    load->session.scene = scene;
    load->options = *options;
    load->steps = steps;
    snprintf(load->session.name, sizeof load->session.name, "%s", name);
    return load;
}

void load_start(Load *load)
{
    const int cause = pthread_create(&load->thread, NULL, work, load);
    load->started_s = cause ? 0 : clock_s();
    if (!cause)
        return;
    load->status = FAIL(&load->error, OMBRO_NO_MEMORY,
                        "cannot start a thread: %s; close other programs", strerror(cause));
    load->is_done = true;
}

void load_destroy(Load *load)
{
    if (!load)
        return;
    if (load->started_s > 0)
        pthread_join(load->thread, NULL);
    session_close(&load->session);
    free(load);
}
