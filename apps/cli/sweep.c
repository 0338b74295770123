#include "apps/sweep/sweep.h"

#include "apps/cli/ranks.h"
#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The others get the manifest by message: a shared file system may still show them the old one. */
static int share_plan(Sweep *sweep)
{
    ombro_error error;
    char *text = own_rank() == 0 ? json_dumps(sweep->manifest, JSON_COMPACT) : NULL;
    size_t size = text ? strlen(text) + 1 : 0;
    if (!ranks_broadcast(&sweep->folder, sizeof sweep->folder) ||
        !ranks_broadcast(&size, sizeof size))
        size = 0;
    text = text ? text : calloc(size + 1, 1);
    const bool is_shared = text && size && ranks_broadcast(text, size);
    if (is_shared && own_rank() > 0)
        sweep->manifest = json_loads(text, 0, NULL);
    free(text);
    if (!is_shared || !sweep->manifest)
        return EXIT_FAILED;
    if (!path_exists(runs_folder(sweep))) {
        say("%s: is not there on this rank's machine; choose a folder that all of them share",
            sweep->folder.text);
        return EXIT_BAD_INPUT;
    }
    return sweep->scene ? EXIT_DONE
                        : exit_status(ombro_scene_parse(text_in(sweep->manifest, "scene"),
                                                        &sweep->scene, &error),
                                      &error);
}

/* On rank 0. */
static int begin_sweep(Sweep *sweep, int *lock, Tally *before)
{
    ombro_error error;
    int status = plan_sweep(sweep);
    status = status ? status : claim_sweep_folder(sweep, lock);
    status = status ? status : exit_status(table_write(sweep, before, &error), &error);
    if (status == EXIT_DONE)
        say("sweeping on %s (runs: %.0f, done already: %zu)", text_in(sweep->manifest, "backend"),
            grid_size(sweep->manifest), before->done);
    return status;
}

static void print_tally(const Sweep *sweep, Tally tally, Tally before)
{
    const Path table = table_path(sweep);
    const size_t runs = tally.done + tally.failed + tally.pending;
    if (option_text(sweep->arguments, "--json"))
        print_json(json_pack("{ss* sI sI sI sI sI}", "table",
                             text_is_utf8(table.text, strlen(table.text)) ? table.text : NULL,
                             "runs", (json_int_t)runs, "done", (json_int_t)tally.done,
                             "done_before", (json_int_t)before.done, "failed",
                             (json_int_t)tally.failed, "pending", (json_int_t)tally.pending));
    else
        printf("wrote %s (runs: %zu, done: %zu, failed: %zu, pending: %zu)\n", table.text, runs,
               tally.done, tally.failed, tally.pending);
}

/* On rank 0, once all have ended their runs. */
static int end_sweep(const Sweep *sweep, int status, Tally before)
{
    ombro_error error;
    Tally tally;
    remove_drafts(runs_folder(sweep).text);
    const int written = exit_status(table_write(sweep, &tally, &error), &error);
    if (written == EXIT_DONE)
        print_tally(sweep, tally, before);
    if (status == EXIT_DONE && written == EXIT_DONE && tally.failed + tally.pending == 0)
        return EXIT_DONE;
    say("%s; what is done is kept, and the same command tries the rest again",
        was_interrupted() ? "interrupted" : "the sweep is not complete");
    return EXIT_FAILED;
}

static int sweep_scene(const Arguments *arguments)
{
    Sweep sweep = {.arguments = arguments,
                   .program_stamp = stamp_of_program(),
                   .library_stamp = stamp_of_library()};
    Tally before = {0};
    int lock = -1, status = read_machine(arguments, &sweep.machine);
    if (status == EXIT_DONE && own_rank() == 0)
        status = begin_sweep(&sweep, &lock, &before);
    status = ranks_agree(status);
    status = status ? status : ranks_agree(share_plan(&sweep));
    status = status ? status : ranks_agree(settle_devices(&sweep));
    if (status == EXIT_DONE) {
        catch_interrupts();
        status = ranks_agree(take_runs(&sweep, before.done));
        status = own_rank() == 0 ? end_sweep(&sweep, status, before) : status;
    }
    if (lock >= 0)
        close(lock);
    ombro_scene_destroy(sweep.scene);
    json_decref(sweep.manifest);
    return status;
}

static const Option options[] = {
    {"--vary", "KEY=A,B,C", "values of a parameter, or ranges FIRST..LAST:STEP; repeatable", NULL},
    {"--seeds", "N", "runs of each combination, with seeds from --seed up (default 1)", NULL},
    {"--out", "FOLDER", "for results.csv and the runs", NULL},
    {"--keep", "LIST", "for each run: trace, fields, disdrometers, snapshot; or none", NULL},
    {"--jobs", "N", "runs at a time (default 1, or one for each device)", NULL},
    {"--device", "N,...", "CUDA devices, which the jobs or ranks take in turn", NULL},
    {"--threads", "N", "CPU threads of each run (default: its share of the cores)", NULL},
    {"--duration", "SECONDS", "simulated time of each run", "sim.duration_s"},
    {"--force", NULL, "replace the sweep that the folder holds", NULL},
    {"--save-scene", NULL, NULL, NULL},
    {0},
};

const Command sweep_command = {
    .name = "sweep",
    .operands = "[SCENE]",
    .summary = "Run a grid of parameters and seeds into one table",
    .details = "The same command, or the folder as SCENE, resumes a sweep and tries failed runs "
               "again. More\n"
               "values or seeds extend it. Under mpirun or srun the ranks share out the runs.\n\n"
               "Examples:\n"
               "  ombro sweep shelter --vary rain.rate_mm_h=10,25,50 --seeds 5 --out rates\n"
               "  ombro sweep house.glb --vary 'wind.velocity_m_s=[0..10:2.5,0,0]' --vary "
               "splash.model=none,mundo --out winds\n"
               "  mpirun -n 4 ombro sweep rates --seeds 100\n",
    .options = options,
    .max_operands = 1,
    .makes_world = true,
    .shares_work = true,
    .run = sweep_scene,
};
