#include "apps/cli/ranks.h"
#include "apps/cli/track.h"

#include <math.h>

typedef struct Run {
    const Arguments *arguments;
    ombro_world *world;
    ombro_trace *trace;
    ombro_fields *fields;
    ombro_disdrometers *readings;
    Track track;
    double sound_start_s;
    double fields_interval_s, snapshot_interval_s, readings_interval_s; /* 0 for none */
    uint32_t snapshot_flags, old_parts;
    size_t notes_said;
    bool is_interrupted; /* on any rank */
} Run;

static void say_new_notes(Run *run)
{
    for (; ombro_world_note(run->world, run->notes_said); run->notes_said++)
        say("%s", ombro_world_note(run->world, run->notes_said));
}

/* Unless --duration says otherwise, a replay that is traced ends with the range, and a run that is
 * resumed within a rain record ends with that. */
static uint64_t steps_to_take(const Run *run)
{
    double steps = steps_in_duration(run->world), end_s, left_s;
    if (is_resumed(run->arguments) && !option_text(run->arguments, "--duration") &&
        ombro_world_measure(run->world, "record.left_s", &left_s, NULL) == OMBRO_OK &&
        left_s > world_number(run->world, "sim.dt_s") / 2)
        steps = fmin(steps, steps_in(run->world, left_s));
    const bool ends_early =
        ombro_world_replay_progress(run->world) && option_text(run->arguments, "--trace") &&
        !option_text(run->arguments, "--duration") &&
        ombro_scene_get_numbers(ombro_world_scene(run->world), "trace.end_s", &end_s, 1, NULL) ==
            OMBRO_OK;
    return (uint64_t)(ends_early ? fmin(steps, steps_in(run->world, end_s)) : steps);
}

static int open_trace(Run *run)
{
    ombro_error error;
    ombro_trace **trace = &run->trace;
    const char *path = option_text(run->arguments, "--trace");
    const double step_s = world_number(run->world, "sim.dt_s"),
                 start_s = world_number(run->world, "trace.start_s"),
                 last_step = (double)ombro_world_steps(run->world) + steps_in_duration(run->world);
    if (!path)
        return EXIT_DONE;
    if (round(start_s / step_s) > last_step) {
        say("the trace would start at %.10g s, but the run ends at %.10g s; lower --trace-start, "
            "or raise --duration",
            start_s, last_step * step_s);
        return EXIT_BAD_INPUT;
    }
    const int status = exit_status(
        ombro_trace_open(run->world, path, write_flags(run->arguments), trace, &error), &error);
    if (!*trace)
        return status;
    remove_old_parts(run->arguments, run->old_parts);
    say_new_notes(run);
    const double fraction = ombro_trace_fraction(*trace);
    if (fraction < 1)
        say("%s will take about %s, for a sample of %.3g%% of the drops with scaled weights; "
            "--trace-fraction sets that",
            path, bytes_text(ombro_trace_expected_bytes(*trace)).text, 100 * fraction);
    else
        say("%s will take about %s, for all of the drops", path,
            bytes_text(ombro_trace_expected_bytes(*trace)).text);
    return EXIT_DONE;
}

static ombro_status open_fields(Run *run, ombro_error *error)
{
    const char *path = option_text(run->arguments, "--fields");
    return path ? ombro_fields_open(run->world, path, write_flags(run->arguments), &run->fields,
                                    error)
                : OMBRO_OK;
}

/* Rows are as long as the record's, unless those are over a minute. */
static ombro_status open_readings(Run *run, ombro_error *error)
{
    const char *path = option_text(run->arguments, "--disdrometers");
    double interval_s = 0;
    if (!path)
        return OMBRO_OK;
    if (run->readings_interval_s == 0) {
        const bool has_record =
            ombro_world_measure(run->world, "record.interval_s", &interval_s, NULL) == OMBRO_OK;
        run->readings_interval_s = !has_record ? 1 : interval_s > 0 ? fmin(interval_s, 60) : 60;
    }
    return ombro_disdrometers_open(run->world, path, write_flags(run->arguments), &run->readings,
                                   error);
}

static ombro_status open_sound(Run *run, ombro_error *error)
{
    const char *path = option_text(run->arguments, "--sound");
    if (!path)
        return OMBRO_OK;
    const double length_s = (double)steps_to_take(run) * world_number(run->world, "sim.dt_s");
    run->sound_start_s = ombro_world_time_s(run->world);
    const ombro_status status =
        track_listen(&run->track, run->world, option_text(run->arguments, "--camera"), error);
    return status ? status
                  : wav_open(path, length_s, write_flags(run->arguments), &run->track.wav, error);
}

static ombro_status record_sound(Run *run, ombro_error *error)
{
    const double now_s = ombro_world_time_s(run->world);
    return track_extend(&run->track, now_s, now_s - run->sound_start_s, error);
}

static int save_snapshot(Run *run)
{
    ombro_error error;
    Excuse excuse;
    const char *path = option_text(run->arguments, "--snapshot");
    hold_interrupts();
    excuse_begin(&excuse, "saving the snapshot at %.10g s", ombro_world_time_s(run->world));
    const ombro_status status = ombro_snapshot_save(run->world, path, run->snapshot_flags, &error);
    excuse_end(&excuse);
    catch_interrupts();
    if (status == OMBRO_OK)
        run->snapshot_flags = OMBRO_REPLACE;
    return exit_status(status, &error);
}

static bool is_due(const Run *run, double interval_s, uint64_t steps_done)
{
    return interval_s > 0 && steps_done % (uint64_t)steps_in(run->world, interval_s) == 0;
}

/* Readings keep to the world's clock, and so to a record's rows. */
static ombro_status record(Run *run, uint64_t steps_done, ombro_error *error)
{
    ombro_status status = run->trace ? ombro_trace_record(run->trace, error) : OMBRO_OK;
    if (status == OMBRO_OK && is_due(run, run->readings_interval_s, ombro_world_steps(run->world)))
        status = ombro_disdrometers_record(run->readings, run->world, error);
    return status == OMBRO_OK && is_due(run, run->fields_interval_s, steps_done)
               ? ombro_fields_record(run->fields, run->world, error)
               : status;
}

static bool has_differed(const Run *run)
{
    const ombro_replay_progress *replay = ombro_world_replay_progress(run->world);
    return replay && replay->difference_s >= 0;
}

/* All ranks must stop at one step, whichever of them has had the signal. */
static ombro_status note_interrupts(Run *run, ombro_error *error)
{
    uint64_t signals = was_interrupted();
    const ombro_status status = ranks_try_sum(&signals, 1, error);
    run->is_interrupted = status == OMBRO_OK && signals > 0;
    return status;
}

/* A replay that differs is still a run of its scene, so it goes on if its files are wanted. */
static bool must_stop(const Run *run)
{
    return run->is_interrupted ||
           (has_differed(run) && !run->trace && !run->fields && !run->readings && !run->track.wav &&
            !option_text(run->arguments, "--snapshot"));
}

/* A GPU's queue is kept short, so that the bar is true and Ctrl-C is prompt. A snapshot that fails
 * on the way stops nothing, since a later one may yet keep the run. */
static ombro_status simulate(Run *run, ombro_error *error)
{
    const uint64_t steps = steps_to_take(run);
    Progress progress =
        progress_begin(ombro_world_replay_progress(run->world) ? "replaying" : "simulating");
    ombro_status status = record(run, 0, error);
    status = status ? status : note_interrupts(run, error);
    for (uint64_t done = 1; status == OMBRO_OK && done <= steps && !must_stop(run); done++) {
        status = ombro_world_step(run->world, error);
        if (status == OMBRO_OK)
            status = record(run, done, error);
        if (status == OMBRO_OK && done % 16 == 0)
            status = ombro_world_wait(run->world, error);
        if (status == OMBRO_OK && done % 16 == 0)
            status = record_sound(run, error);
        if (status == OMBRO_OK && done < steps && is_due(run, run->snapshot_interval_s, done))
            save_snapshot(run);
        status = status ? status : note_interrupts(run, error);
        say_new_notes(run);
        progress_update(&progress, (double)done / (double)steps);
    }
    progress_end(&progress);
    if (status == OMBRO_OK && run->readings)
        status = ombro_disdrometers_record(run->readings, run->world, error);
    status = status ? status : record_sound(run, error);
    status = status ? status : ombro_world_finish_edits(run->world, error);
    return status == OMBRO_OK ? ombro_world_wait(run->world, error) : status;
}

/* After a failure, the frames that there are are kept. Returns the exit status. */
static int close_fields(Run *run, int status)
{
    ombro_error error;
    if (run->fields && status == EXIT_DONE)
        status = exit_status(ombro_fields_record(run->fields, run->world, &error), &error);
    const ombro_status closed = ombro_fields_close(run->fields, &error);
    if (run->fields && status != EXIT_DONE && closed == OMBRO_OK)
        say("%s has the frames up to there", option_text(run->arguments, "--fields"));
    return status == EXIT_DONE ? exit_status(closed, &error) : status;
}

static int run_world(Run *run)
{
    const Arguments *arguments = run->arguments;
    const char *snapshot = option_text(arguments, "--snapshot");
    ombro_error error;
    while (ombro_world_note(run->world, run->notes_said))
        run->notes_said++;
    catch_interrupts();
    int status = exit_status(open_sound(run, &error), &error);
    status = status ? status : exit_status(open_fields(run, &error), &error);
    status = status ? status : exit_status(open_readings(run, &error), &error);
    status = status ? status : open_trace(run);
    if (status != EXIT_DONE)
        return close_fields(run, status);
    const double started_s = clock_s();
    const ombro_status simulated = simulate(run, &error);
    if (simulated != OMBRO_OK)
        ranks_leave();
    const ombro_status closed =
        ombro_trace_close(run->trace, simulated == OMBRO_OK ? &error : NULL);
    const double wall_s = clock_s() - started_s;
    status = close_fields(run, exit_status(simulated != OMBRO_OK ? simulated : closed, &error));
    const int sounded = exit_status(track_end(&run->track, &error), &error);
    status = status ? status : sounded;
    /* A file that has failed leaves the world sound. */
    const bool is_saved =
        snapshot && simulated != OMBRO_DEVICE_ERROR && save_snapshot(run) == EXIT_DONE;
    if (status == EXIT_DONE)
        status = print_run(arguments, run->world, wall_s);
    const bool is_cut_short = run->is_interrupted || was_interrupted();
    if (is_cut_short)
        say("interrupted at %g s%s", ombro_world_time_s(run->world),
            status == EXIT_DONE && option_text(arguments, "--trace")
                ? "; the trace is whole up to there, and can be read"
                : "");
    if (is_saved && (is_cut_short || status != EXIT_DONE))
        say("%s: given to `ombro run`, it goes on from %g s", snapshot,
            ombro_world_time_s(run->world));
    return status == EXIT_DONE && (is_cut_short || has_differed(run) || (snapshot && !is_saved))
               ? EXIT_FAILED
               : status;
}

static int run_scene(const Arguments *arguments)
{
    Run run = {.arguments = arguments, .snapshot_flags = write_flags(arguments)};
    if (!may_write_outputs(arguments) ||
        !option_number(arguments, "--fields-interval", 1e-6, 1e7, &run.fields_interval_s) ||
        !option_number(arguments, "--disdrometers-interval", 1e-6, 1e7, &run.readings_interval_s) ||
        !option_number(arguments, "--snapshot-interval", 1e-6, 1e7, &run.snapshot_interval_s))
        return EXIT_BAD_INPUT;
    static const char *const outputs[] = {"--trace", "--fields", "--disdrometers", "--snapshot",
                                          "--sound"};
    /* No rank has its world, and so replaces its part, before all have come to make it. */
    run.old_parts = count_old_parts(arguments);
    int status = open_world(arguments, &run.world);
    for (size_t i = 0; status == EXIT_DONE && i < sizeof outputs / sizeof *outputs; i++)
        if (!spares_inputs(ombro_world_scene(run.world), option_text(arguments, outputs[i])))
            status = EXIT_BAD_INPUT;
    if (status == EXIT_DONE)
        status = run_world(&run);
    track_stop_listening(&run.track);
    wav_abandon(run.track.wav);
    ombro_world_destroy(run.world);
    ombro_error error;
    const ombro_status closed = ombro_disdrometers_close(run.readings, &error);
    return status ? status : exit_status(closed, &error);
}

static const Option options[] = {
    {"--trace", "FILE", "write the drops and their impacts as VTKHDF", NULL},
    {"--trace-interval", "SECONDS", "time between its frames (default 0.1)", "trace.interval_s"},
    {"--trace-fraction", "SHARE", "share of the drops in it (default: what fits in 1 GB)",
     "trace.fraction"},
    {"--trace-start", "SECONDS", "time of its first frame", "trace.start_s"},
    {"--trace-end", "SECONDS", "time of its last", "trace.end_s"},
    {"--fields", "FILE", "write the water on surfaces at the end as VTKHDF", NULL},
    {"--fields-interval", "SECONDS", "and at the start and so often, as an animation", NULL},
    {"--disdrometers", "FILE", "write what the scene's disdrometers measure as CSV", NULL},
    {"--disdrometers-interval", "SECONDS",
     "length of its rows (default: the record's, up to 60; or 1)", NULL},
    {"--sound", "FILE", "write the sound of the impacts as WAV", NULL},
    {"--camera", "NAME", "the camera at which that is heard (default: the first)", NULL},
    {"--snapshot", "FILE", "save the world at the end, or after Ctrl-C, to resume it as SCENE",
     NULL},
    {"--snapshot-interval", "SECONDS", "also save it so often, in simulated time", NULL},
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "[SCENE]",
    .summary = "Simulate without graphics, and report gauges and the water budget",
    .details =
        "A trace as SCENE is replayed with its edits, and the state hash is compared at "
        "each of its\n"
        "frames. The status is 1 if one differs. Under mpirun or srun, the ranks share one "
        "world.\n\n"
        "Examples:\n"
        "  ombro run gauge --set rain.rate_mm_h=50 --duration 10\n"
        "  ombro run parsivel.txt --set rain.record_start=14:05 --disdrometers readings.csv\n"
        "  ombro run shelter --duration 10 --sound shelter.wav\n"
        "  ombro run street --duration 60 --snapshot street.h5\n"
        "  ombro run street.h5 --set rain.rate_mm_h=0 --duration 30 --fields drying.vtkhdf\n"
        "  mpirun -n 4 ombro run street --set sim.max_particles=4e8 --trace street.vtkhdf\n"
        "  ombro run house.glb --trace house.vtkhdf --trace-fraction 0.01\n"
        "  ombro run house.vtkhdf --trace fine.vtkhdf --trace-start 2 --trace-end 3 "
        "--trace-interval 0\n"
        "  ombro run shelter --trace roof.vtkhdf --set trace.min_m=[-2,2,-1] --set "
        "trace.max_m=[2,4,1]\n",
    .options = options,
    .max_operands = 1,
    .makes_world = true,
    .shares_work = true,
    .run = run_scene,
};
