#include "apps/vision/workers.h"

#include <sched.h>

static void *work(void *argument)
{
    Workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (workers->first || !workers->is_over) {
        Job *job = workers->first;
        if (!job) {
            pthread_cond_wait(&workers->has_work, &workers->lock);
            continue;
        }
        workers->first = job->next;
        pthread_mutex_unlock(&workers->lock);
        job->status = job->run(job, &job->error);
        pthread_mutex_lock(&workers->lock);
        job->is_pending = false;
        pthread_cond_signal(&workers->has_result);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

void workers_start(Workers *workers, int wanted)
{
    *workers = (Workers){.lock = PTHREAD_MUTEX_INITIALIZER,
                         .has_work = PTHREAD_COND_INITIALIZER,
                         .has_result = PTHREAD_COND_INITIALIZER};
    cpu_set_t cores;
    if (wanted == 0)
        wanted = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    while (workers->count < wanted && workers->count < MAX_WORKERS &&
           pthread_create(&workers->threads[workers->count], NULL, work, workers) == 0)
        workers->count++;
}

void workers_stop(Workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    workers->is_over = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
    while (workers->count > 0)
        pthread_join(workers->threads[--workers->count], NULL);
}

void workers_give(Workers *workers, Job *job)
{
    if (workers->count == 0) {
        job->status = job->run(job, &job->error);
        return;
    }
    pthread_mutex_lock(&workers->lock);
    job->next = NULL;
    job->is_pending = true;
    *(workers->first ? &workers->last->next : &workers->first) = job;
    workers->last = job;
    pthread_cond_signal(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
}

ombro_status workers_await(Workers *workers, Job *job, ombro_error *error)
{
    pthread_mutex_lock(&workers->lock);
    while (job->is_pending)
        pthread_cond_wait(&workers->has_result, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
    const ombro_status status = job->status;
    if (status != OMBRO_OK && error)
        *error = job->error;
    job->status = OMBRO_OK;
    return status;
}
