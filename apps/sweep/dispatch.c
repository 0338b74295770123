/* One rank's share of the runs. It takes the next that nobody has whenever one of its own ends, so
 * that slow runs and slow machines hold up no others. */
#include "apps/cli/keys.h"
#include "apps/cli/ranks.h"
#include "apps/sweep/sweep.h"
#include "sim/base/text.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

enum { MOST_MESSAGES_SAID = 20 };

/* The table is written no more often than this, and takes no more than this share of the time. */
static const double table_interval_s = 1, table_share = 0.02;

/* How often it is written for the sake of the other ranks' runs. */
static const double ranks_interval_s = 30;

typedef struct Job {
    Child child;
    GridRun run;
    size_t index;
    int device;
    unsigned files;
    json_t *refusal; /* the result of a try with more files; or NULL */
    double started_s;
} Job;

typedef struct Dispatch {
    const Sweep *sweep;
    Job jobs[MAX_JOBS];
    size_t next, count; /* in the grid */
    uint64_t stamp;     /* of the files that the runs read */
    json_t *said;       /* the runs' messages, as keys */
    double table_due_s; /* the earliest time for the next */
    bool has_news;
    int status;
    bool is_stopped; /* no more runs are to be started */
} Dispatch;

static void clear_job(Job *job)
{
    json_decref(job->run.values);
    json_decref(job->refusal);
    *job = (Job){.device = job->device};
}

static ombro_status start_child(const Sweep *sweep, Job *job, ombro_error *error)
{
    const double usual_pool = number_in(sweep->manifest, "max_particles");
    double pool;
    ombro_scene *scene = NULL;
    Words words = {0};
    add_number(&words, "--seed", (double)job->run.seed);
    add_machine(&words, &sweep->machine, text_in(sweep->manifest, "backend"), job->device);
    for (int i = 0; i < RUN_FILE_COUNT; i++)
        if (job->files >> i & 1)
            add_option(&words, run_files[i].option,
                       run_file_path(sweep, job->run.name, &run_files[i]).text);
    ombro_status status = scene_with(sweep, job->run.values, &scene, error);
    if (!status && ombro_scene_get_numbers(scene, "sim.max_particles", &pool, 1, NULL) != OMBRO_OK)
        status =
            ombro_scene_set(scene, "sim.max_particles", vector_text(&usual_pool, 1).text, error);
    status = status ? status : prepare_run(sweep, job->run.name, job->files, error);
    status = status ? status : child_start(&job->child, scene, &words, error);
    ombro_scene_destroy(scene);
    job->started_s = clock_s();
    return status;
}

/* Starts the next run that is wanted and is nobody's, if there is one. */
static ombro_status start_next(Dispatch *dispatch, Job *job, ombro_error *error)
{
    const Sweep *sweep = dispatch->sweep;
    while (!job->child.process && dispatch->next < dispatch->count && !was_interrupted()) {
        json_t *outcome;
        bool is_own = false;
        clear_job(job);
        job->index = dispatch->next++;
        job->run = grid_run(sweep->manifest, job->index);
        TRY(outcome_read(sweep, job->run.name, &outcome, error));
        job->files = missing_files(sweep, job->run.name, outcome);
        json_decref(outcome);
        if (job->files)
            TRY(claim_run(sweep, job->run.name, &is_own, error));
        if (is_own)
            TRY(start_child(sweep, job, error));
    }
    return OMBRO_OK;
}

/* Hundreds of runs mostly have the same to say. */
static void say_new_messages(Dispatch *dispatch, const json_t *messages)
{
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const char *message = json_string_value(json_array_get(messages, i));
        if (json_object_size(dispatch->said) == MOST_MESSAGES_SAID ||
            json_object_get(dispatch->said, message))
            continue;
        say("  %s", message);
        json_object_set(dispatch->said, message, json_null());
        if (json_object_size(dispatch->said) == MOST_MESSAGES_SAID)
            say("  further messages are only in each run's run.json");
    }
}

static void announce(Dispatch *dispatch, const Job *job, const json_t *result)
{
    ombro_error run;
    describe_values(job->run.values, &run);
    error_write(&run, "[%zu/%zu] %.900s%sseed=%lld", job->index + 1, dispatch->count, run.message,
                run.message[0] ? " " : "", job->run.seed);
    if (!is_done(result)) {
        say_on_any_rank("%s failed: %s", run.message, text_in(result, "error"));
        return;
    }
    say_on_any_rank("%s took %.1f s%s", run.message, clock_s() - job->started_s,
                    job->refusal ? ", and has no fields to keep" : "");
    say_new_messages(dispatch, json_object_get(result, "messages"));
}

/* Refuses a result that may have come from other files, or another Ombro, than the sweep's. */
static ombro_status check_origin(const Dispatch *dispatch, const json_t *result, ombro_error *error)
{
    const Sweep *sweep = dispatch->sweep;
    const char *own = text_in(sweep->manifest, "ombro_version"),
               *version = text_in(json_object_get(result, "report"), "ombro_version");
    if (is_done(result) && strcmp(version, own) != 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s was begun by Ombro %s, but a run was made by %s; resume it with %s on "
                    "every machine, or begin again with --force",
                    sweep->folder.text, own, version, own);
    if (stamp_of_program() != sweep->program_stamp)
        return FAIL(error, OMBRO_BAD_INPUT, "this program " WAS_REBUILT);
    if (stamp_of_library() != sweep->library_stamp)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: " WAS_REBUILT, library_path());
    if (stamp_of_files(json_object_get(sweep->manifest, "files")) != dispatch->stamp)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "a file that the scene names was changed while the runs were reading it; put "
                    "the old one back, or begin again from the scene with --force");
    return OMBRO_OK;
}

static ombro_status record(Dispatch *dispatch, const Job *job, json_t *result, ombro_error *error)
{
    const Sweep *sweep = dispatch->sweep;
    json_t *outcome = NULL;
    ombro_status status = outcome_write(sweep, &job->run, job->files, result, error);
    if (status == OMBRO_OK && job->refusal && is_done(result))
        status = outcome_read(sweep, job->run.name, &outcome, error);
    const unsigned refused = outcome ? missing_files(sweep, job->run.name, outcome) : 0;
    json_decref(outcome);
    if (refused) {
        result = job->refusal;
        status = outcome_write(sweep, &job->run, refused, result, error);
    }
    if (!is_done(result))
        dispatch->status = EXIT_FAILED;
    dispatch->has_news = true;
    if (status == OMBRO_OK || !is_done(result))
        announce(dispatch, job, result);
    return status;
}

/* Whether a run can have a file shows only in its world, and then before the first step. So a new
 * run that is refused starts again without its fields, and then without any of them: it must not
 * lose its figures. Returns the files for the next try, or the same if there is none. */
static unsigned fewer_files(unsigned files, int ending)
{
    if (!(files >> SCENE_FILE & 1) || !WIFEXITED(ending) || WEXITSTATUS(ending) != EXIT_BAD_INPUT)
        return files;
    return files >> FIELDS_FILE & 1 ? files & ~(1u << FIELDS_FILE) : 1u << SCENE_FILE;
}

static ombro_status conclude(Dispatch *dispatch, Job *job, int ending, json_t *result,
                             ombro_error *error)
{
    const Sweep *sweep = dispatch->sweep;
    if (!is_done(result) && was_interrupted())
        return prepare_run(sweep, job->run.name, job->files, error);
    TRY(check_origin(dispatch, result, error));
    const unsigned files = fewer_files(job->files, ending);
    if (files == job->files)
        return record(dispatch, job, result, error);
    TRY(prepare_run(sweep, job->run.name, job->files, error));
    json_decref(job->refusal);
    job->refusal = json_incref(result);
    job->files = files;
    return dispatch->is_stopped ? OMBRO_OK : start_child(sweep, job, error);
}

static void stop_unless(Dispatch *dispatch, ombro_status status, const ombro_error *error)
{
    if (status == OMBRO_OK)
        return;
    say_on_any_rank("%s", error->message);
    dispatch->status = EXIT_FAILED;
    dispatch->is_stopped = true;
}

/* Returns whether the job is busy. */
static bool tend(Dispatch *dispatch, int place)
{
    const Machine *machine = &dispatch->sweep->machine;
    Job *job = &dispatch->jobs[place];
    ombro_error error;
    job->device = machine->devices[place % machine->device_count];
    if (job->child.process && was_interrupted())
        kill(job->child.process, SIGKILL);
    if (job->child.process && child_has_ended(&job->child, false)) {
        const int ending = job->child.ending;
        json_t *result = child_result(&job->child);
        stop_unless(dispatch, conclude(dispatch, job, ending, result, &error), &error);
        json_decref(result);
    }
    if (!dispatch->is_stopped)
        stop_unless(dispatch, start_next(dispatch, job, &error), &error);
    return job->child.process != 0;
}

/* So that a long sweep can be looked at on the way. Only the last table has to succeed. */
static void refresh_table(Dispatch *dispatch, Progress *progress, size_t done_before)
{
    const double now_s = clock_s();
    Tally tally;
    dispatch->has_news |= rank_count() > 1 && now_s > dispatch->table_due_s + ranks_interval_s;
    if (own_rank() != 0 || !dispatch->has_news || now_s < dispatch->table_due_s)
        return;
    dispatch->has_news = false;
    if (table_write(dispatch->sweep, &tally, NULL) == OMBRO_OK && tally.done > done_before)
        progress_update(progress, (double)(tally.done - done_before) /
                                      (double)(dispatch->count - done_before));
    dispatch->table_due_s = now_s + fmax(table_interval_s, (clock_s() - now_s) / table_share);
}

int take_runs(const Sweep *sweep, size_t done_before)
{
    Dispatch dispatch = {.sweep = sweep,
                         .count = (size_t)grid_size(sweep->manifest),
                         .stamp = stamp_of_files(json_object_get(sweep->manifest, "files")),
                         .said = json_object(),
                         .table_due_s = clock_s() + table_interval_s};
    Progress progress = progress_begin("sweeping");
    for (bool is_busy = true; is_busy;) {
        is_busy = false;
        for (int place = 0; place < sweep->machine.jobs; place++)
            is_busy |= tend(&dispatch, place);
        refresh_table(&dispatch, &progress, done_before);
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    progress_end(&progress);
    for (int place = 0; place < sweep->machine.jobs; place++)
        clear_job(&dispatch.jobs[place]);
    json_decref(dispatch.said);
    return dispatch.status;
}
