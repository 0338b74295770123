#include "apps/cli/cli.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void print_gauges(json_t *gauges)
{
    const char *name;
    json_t *gauge;
    json_object_foreach(gauges, name, gauge)
    {
        printf("gauge       %s: %.4g mm/h of rain in %s drops, and %.3g mm/h of splash\n", name,
               number_in(gauge, "rate_mm_h"), count_text(number_in(gauge, "drops")).text,
               number_in(gauge, "splash_mm_h"));
    }
}

static void print_report(const json_t *report)
{
    const json_t *particles = json_object_get(report, "particles"),
                 *water = json_object_get(report, "water_m3"),
                 *glass = json_object_get(report, "glass"),
                 *impacts = json_object_get(report, "impacts");
    printf("simulated   %g s in %.0f steps, which took %.3g s on %s\n", number_in(report, "time_s"),
           number_in(report, "steps"), number_in(report, "wall_s"), text_in(report, "device"));
    printf("particles   %s of rain and %s of splash, ",
           count_text(number_in(particles, "rain")).text,
           count_text(number_in(particles, "splash")).text);
    if (json_is_true(json_object_get(particles, "every_drop")))
        puts("each one real drop");
    else
        printf("weighted to stand for %s raindrops and %s droplets\n",
               count_text(number_in(particles, "real_raindrops")).text,
               count_text(number_in(particles, "real_droplets")).text);
    printf("impacts     %s stuck, %s rebounded, %s spread, %s splashed\n",
           count_text(number_in(impacts, "stick")).text,
           count_text(number_in(impacts, "rebound")).text,
           count_text(number_in(impacts, "spread")).text,
           count_text(number_in(impacts, "splash")).text);
    printf(
        "water       %.6g m3 entered = %.6g airborne + %.6g on surfaces + %.6g evaporated + %.6g "
        "left; imbalance %g\n",
        number_in(water, "entered"), number_in(water, "airborne"), number_in(water, "on_surfaces"),
        number_in(water, "evaporated"), number_in(water, "left"), number_in(water, "imbalance"));
    if (json_object_size(json_object_get(report, "panes")) > 0)
        printf("glass       %.4g mL in %s drops, %s of them awake; %.4g mL landed and %.4g mL "
               "dripped\n",
               1e6 * number_in(glass, "water_m3"), count_text(number_in(glass, "drops")).text,
               count_text(number_in(glass, "awake_drops")).text,
               1e6 * number_in(glass, "landed_m3"), 1e6 * number_in(glass, "dripped_m3"));
    print_gauges(json_object_get(report, "gauges"));
    printf("state hash  %s\n", text_in(report, "state_hash"));
}

static int report(const Arguments *arguments, ombro_world *world, double wall_s)
{
    ombro_error error;
    char *text;
    const int status = exit_status(ombro_world_report(world, &text, &error), &error);
    if (status != EXIT_DONE)
        return status;
    json_t *result = adopt_json(text);
    json_object_set_new(result, "wall_s", json_real(wall_s));
    warn_of_shortages(world);
    if (option_text(arguments, "--json")) {
        print_json(result);
    } else {
        print_report(result);
        json_decref(result);
    }
    return EXIT_DONE;
}

/* A GPU's queue is kept short, so that the bar is true and Ctrl-C is prompt. */
static ombro_status simulate(ombro_world *world, ombro_trace *trace, ombro_error *error)
{
    const double steps = steps_in_duration(world);
    Progress progress = progress_begin("simulating");
    ombro_status status = trace ? ombro_trace_record(trace, error) : OMBRO_OK;
    while (status == OMBRO_OK && (double)ombro_world_steps(world) < steps && !was_interrupted()) {
        status = ombro_world_step(world, error);
        if (status == OMBRO_OK && trace)
            status = ombro_trace_record(trace, error);
        if (status == OMBRO_OK && ombro_world_steps(world) % 16 == 0)
            status = ombro_world_wait(world, error);
        progress_update(&progress, (double)ombro_world_steps(world) / steps);
    }
    progress_end(&progress);
    return status == OMBRO_OK ? ombro_world_wait(world, error) : status;
}

static int open_trace(const Arguments *arguments, ombro_world *world, ombro_trace **trace)
{
    ombro_error error;
    const char *path = option_text(arguments, "--trace");
    size_t note = 0;
    while (ombro_world_note(world, note))
        note++;
    const int status =
        path ? exit_status(ombro_trace_open(world, path, write_flags(arguments), trace, &error),
                           &error)
             : EXIT_DONE;
    if (!*trace)
        return status;
    for (; ombro_world_note(world, note); note++)
        say("%s", ombro_world_note(world, note));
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

static int run_world(const Arguments *arguments, ombro_world *world)
{
    ombro_error error;
    ombro_trace *trace = NULL;
    catch_interrupts();
    int status = open_trace(arguments, world, &trace);
    if (status != EXIT_DONE)
        return status;
    const double started_s = clock_s();
    const ombro_status simulated = simulate(world, trace, &error);
    const ombro_status closed = ombro_trace_close(trace, simulated == OMBRO_OK ? &error : NULL);
    status = exit_status(simulated != OMBRO_OK ? simulated : closed, &error);
    if (status == EXIT_DONE)
        status = report(arguments, world, clock_s() - started_s);
    if (status != EXIT_DONE || !was_interrupted())
        return status;
    say("interrupted at %g s%s", ombro_world_time_s(world),
        option_text(arguments, "--trace") ? "; the trace is whole up to there, and can be read"
                                          : "");
    return EXIT_FAILED;
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return second &&
           (strcmp(first, second) == 0 || (stat(first, &a) == 0 && stat(second, &b) == 0 &&
                                           a.st_dev == b.st_dev && a.st_ino == b.st_ino));
}

/* Before any work, and before --save-scene writes anything. */
static bool may_write_trace(const Arguments *arguments, const char *path)
{
    if (is_same_file(path, operand(arguments, 0)) ||
        is_same_file(path, option_text(arguments, "--save-scene"))) {
        say("%s: is also the scene; give the trace a name of its own", path);
        return false;
    }
    return may_write(path, write_flags(arguments) & OMBRO_REPLACE);
}

static int run(const Arguments *arguments)
{
    const char *trace_path = option_text(arguments, "--trace");
    if (trace_path && !may_write_trace(arguments, trace_path))
        return EXIT_BAD_INPUT;
    if (!trace_path && (option_text(arguments, "--trace-interval") ||
                        option_text(arguments, "--trace-fraction"))) {
        say("there is no trace to apply that to; add --trace FILE.vtkhdf");
        return EXIT_BAD_INPUT;
    }
    ombro_world *world;
    int status = open_world(arguments, &world);
    if (status == EXIT_DONE)
        status = run_world(arguments, world);
    ombro_world_destroy(world);
    return status;
}

static const Option options[] = {
    {"--trace", "FILE", "write the drops and their impacts as VTKHDF", NULL},
    {"--trace-interval", "SECONDS", "time between its frames (default 0.1)", "trace.interval_s"},
    {"--trace-fraction", "SHARE", "share of the drops in it (default: what fits in 1 GB)",
     "trace.fraction"},
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "[SCENE]",
    .summary = "Simulate without graphics, and report gauges and the water budget",
    .details = "Examples:\n"
               "  ombro run gauge --set rain.rate_mm_h=50 --duration 10\n"
               "  ombro run house.glb --trace house.vtkhdf --trace-fraction 0.01\n"
               "  ombro run shelter --trace roof.vtkhdf --set trace.min_m=[-2,2,-1] --set "
               "trace.max_m=[2,4,1]\n",
    .options = options,
    .max_operands = 1,
    .makes_world = true,
    .run = run,
};
