/* Threads that read and write files while the GPU draws. */
#pragma once

#include "sim/base/error.h"

#include <pthread.h>
#include <stdbool.h>

enum { MAX_WORKERS = 16 };

/* The first member of what it works on. All zeros is one that is done. */
typedef struct Job {
    ombro_status (*run)(struct Job *job, ombro_error *error);
    struct Job *next;
    bool is_pending;
    ombro_status status;
    ombro_error error;
} Job;

typedef struct Workers {
    pthread_t threads[MAX_WORKERS];
    int count;
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_result;
    Job *first, *last;
    bool is_over;
} Workers;

/* With `wanted` 0, one for each core. If none can be started, jobs run as they are given. */
void workers_start(Workers *workers, int wanted);

/* After they have finished what they were given. */
void workers_stop(Workers *workers);

void workers_give(Workers *workers, Job *job);

/* Gives its status, once. */
ombro_status workers_await(Workers *workers, Job *job, ombro_error *error);
