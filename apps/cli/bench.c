#include "apps/bench/bench.h"
#include "apps/cli/folder.h"

#include <stdio.h>
#include <string.h>

typedef struct Suite {
    Bench bench;
    json_t *old_results;
    const char *folder;
    bool is_json;
} Suite;

/* An empty world shows which back end and device the options lead to. */
static int find_device(Bench *bench)
{
    ombro_error error;
    ombro_world *world = NULL;
    char *report_text = NULL, *machine_text = NULL;
    ombro_status status = make_empty_world(&bench->options, &world, &error);
    status = status ? status : ombro_world_report(world, &report_text, &error);
    status = status ? status : ombro_world_available_bytes(world, &bench->available_bytes, &error);
    status = status ? status : ombro_describe_machine(&machine_text, &error);
    if (ombro_world_note(world, 0))
        say("%s", ombro_world_note(world, 0));
    json_t *report = adopt_json(report_text), *machine = adopt_json(machine_text);
    bench->is_gpu = strcmp(text_in(report, "backend"), "cuda") == 0;
    bench->options.backend = bench->is_gpu ? OMBRO_BACKEND_CUDA : OMBRO_BACKEND_CPU;
    bench->host_available_bytes = figure_at(machine, "cpu.available_bytes");
    bench->cores = (int)figure_at(machine, "cpu.threads");
    bench->output =
        json_pack("{si ss ss ss ss ss si s[]}", "format_version", BENCH_FORMAT_VERSION,
                  "ombro_version", ombro_version(), "backend", text_in(report, "backend"), "device",
                  text_in(report, "device"), "driver", text_in(report, "driver"), "cpu",
                  text_in(json_object_get(machine, "cpu"), "name"), "threads",
                  (int)number_in(report, "threads"), "cases");
    json_decref(report);
    json_decref(machine);
    ombro_world_destroy(world);
    return exit_status(status, &error);
}

/* Why this machine cannot run the case, or NULL. */
static const char *obstacle_to(const Bench *bench, const BenchCase *chosen)
{
    if (chosen->method == TORCH_STEPS)
        return has_torch(bench) ? NULL : "python3 has no torch for this back end";
    bool can_run = !is_drawn(chosen);
#if OMBRO_HAS_GRAPHICS
    json_t *graphics = can_run ? NULL : describe_graphics(bench->arguments);
    can_run |= is_so(graphics, "available");
    json_decref(graphics);
#endif
    return can_run ? NULL : "there is no OpenGL; see `ombro doctor`";
}

static bool is_named(const Arguments *arguments, const char *name)
{
    for (int i = 0; operand(arguments, i); i++)
        if (strcmp(operand(arguments, i), name) == 0)
            return true;
    return false;
}

static bool is_chosen(const Arguments *arguments, const char *name, BenchLength length)
{
    return is_named(arguments, name) || option_text(arguments, "--all") ||
           (option_text(arguments, "--quick") ? length == QUICK
                                              : !operand(arguments, 0) && length != LONG);
}

/* What is skipped is a failure only if it was asked for by name. */
static bool is_skipped(const Bench *bench, const char *name, const BenchCase *chosen, int *status)
{
    const char *obstacle = obstacle_to(bench, chosen);
    if (obstacle)
        say("%s is skipped, as %s", name, obstacle);
    if (obstacle && is_named(bench->arguments, name))
        *status = EXIT_FAILED;
    return obstacle;
}

static const BenchCase *case_named(const char *name)
{
    const BenchCase *known = bench_cases;
    while (known->name && strcmp(known->name, name) != 0)
        known++;
    return known->name ? known : NULL;
}

static int run_and_print(const Suite *suite, const Bench *bench, const BenchCase *chosen,
                         const char *sweep, bool is_repeat)
{
    json_t *result = json_pack("{ss ss ss* s[] s[]}", "name", chosen->name, "summary",
                               chosen->summary, "sweep", sweep, "checks", "targets");
    const int status = run_case(bench, chosen, is_repeat, result);
    json_array_append_new(json_object_get(bench->output, "cases"), result);
    if (status == EXIT_DONE && suite->old_results)
        compare_case(result, suite->old_results);
    if (status == EXIT_DONE && !suite->is_json)
        print_case(result);
    return status;
}

static int run_sweep(const Suite *suite, const BenchSweep *sweep)
{
    int status = EXIT_DONE, done = 0;
    if (is_skipped(&suite->bench, sweep->name, case_named(sweep->case_name), &status))
        return status;
    for (int i = 0; status == EXIT_DONE && i < MAX_SWEEP_POINTS; i++) {
        const double value = suite->bench.is_gpu ? sweep->values[i].gpu : sweep->values[i].cpu;
        char name[64], text[32];
        snprintf(text, sizeof text, "%g", value);
        snprintf(name, sizeof name, "%s %s", sweep->name, text);
        Bench bench = suite->bench;
        BenchCase point = *case_named(sweep->case_name);
        point.name = name;
        point.setting = (BenchSetting){sweep->key, text};
        memset(point.targets, 0, sizeof point.targets);
        bench.scale *= sweep->key ? 1 : value;
        if (value > 0)
            status = run_and_print(suite, &bench, &point, sweep->name, done++ > 0);
    }
    if (status == EXIT_DONE && suite->folder && !plot_sweep(&suite->bench, suite->folder, sweep))
        return EXIT_FAILED;
    return status;
}

static void print_heading(const Suite *suite)
{
    const json_t *output = suite->bench.output;
    if (suite->old_results &&
        strcmp(text_in(suite->old_results, "device"), text_in(output, "device")) != 0)
        say("the old results are from another device, %s", text_in(suite->old_results, "device"));
    if (suite->is_json)
        return;
    printf("Ombro %s on %s, ", ombro_version(), text_in(output, "device"));
    if (suite->bench.is_gpu)
        printf("driver %s\n", text_in(output, "driver"));
    else
        printf("%.0f threads\n", number_in(output, "threads"));
}

static int run_suite(const Suite *suite)
{
    const Bench *bench = &suite->bench;
    int status = EXIT_DONE;
    print_heading(suite);
    for (const BenchCase *chosen = bench_cases; chosen->name && status == EXIT_DONE; chosen++)
        if (is_chosen(bench->arguments, chosen->name, chosen->length) &&
            !is_skipped(bench, chosen->name, chosen, &status))
            status = run_and_print(suite, bench, chosen, NULL, false);
    for (const BenchSweep *sweep = bench_sweeps; sweep->name && status == EXIT_DONE; sweep++)
        if (is_chosen(bench->arguments, sweep->name, LONG))
            status = run_sweep(suite, sweep);
    if (suite->is_json && status != EXIT_BAD_INPUT)
        print_json(json_incref(bench->output));
    return status;
}

static bool names_are_known(const Arguments *arguments)
{
    for (int i = 0; operand(arguments, i); i++) {
        const BenchSweep *sweep = bench_sweeps;
        while (sweep->name && strcmp(sweep->name, operand(arguments, i)) != 0)
            sweep++;
        if (!sweep->name && !case_named(operand(arguments, i))) {
            say("no case is named '%s'; `ombro bench --help` lists them", operand(arguments, i));
            return false;
        }
    }
    const BenchCase *only =
        operand(arguments, 0) && !operand(arguments, 1) ? case_named(operand(arguments, 0)) : NULL;
    if (option_text(arguments, "--save-scene") &&
        (!only || !only->scene || option_text(arguments, "--all") ||
         option_text(arguments, "--quick"))) {
        say("--save-scene writes one scene; name one case that has one");
        return false;
    }
    return true;
}

static bool prepare_files(Suite *suite)
{
    const Arguments *arguments = suite->bench.arguments;
    const char *old_path = option_text(arguments, "--compare");
    if (old_path && !(suite->old_results = read_old_results(old_path)))
        return false;
    bool is_free = !suite->folder || make_folder(suite->folder);
    for (const BenchSweep *sweep = bench_sweeps; suite->folder && is_free && sweep->name; sweep++)
        is_free = !is_chosen(arguments, sweep->name, LONG) ||
                  may_plot(&suite->bench, suite->folder, sweep);
    return is_free;
}

static int bench(const Arguments *arguments)
{
    Suite suite = {{.arguments = arguments,
                    .scale = 1,
                    .repeats = option_text(arguments, "--quick") ? 20 : 50,
                    .width = 1920,
                    .height = 1080},
                   .folder = option_text(arguments, "--out"),
                   .is_json = option_text(arguments, "--json")};
    Bench *state = &suite.bench;
    int status = names_are_known(arguments) &&
                         option_number(arguments, "--scale", 1e-4, 19, &state->scale) &&
                         option_integer(arguments, "--repeats", 1, 100000, &state->repeats) &&
                         option_size(arguments, "--size", &state->width, &state->height) &&
                         prepare_files(&suite)
                     ? read_world_options(arguments, &state->options)
                     : EXIT_BAD_INPUT;
    status = status ? status : find_device(state);
    status = status ? status : run_suite(&suite);
    json_decref(state->output);
    json_decref(suite.old_results);
    return status;
}

static const Option options[] = {
    {"--quick", NULL, "gauge, few, street and sph, in under a minute", NULL},
    {"--all", NULL, "every case, with the storm and the sweeps", NULL},
    {"--compare", "OLD.json", "mark what has changed since --json printed that file", NULL},
    {"--out", "FOLDER", "for the sweeps' plots, and for the trace while it is timed", NULL},
    {"--scale", "FACTOR", "multiply each case's particles, cells and area of glass", NULL},
    {"--repeats", "N", "timed steps or frames (default 50)", NULL},
    {"--size", "WxH", "of drawn frames (default 1920x1080)", NULL},
    {0},
};

const Command bench_command = {
    .name = "bench",
    .operands = "[CASE...]",
    .summary = "Check and time the engine on this machine, without a display",
    .details =
        "Cases, at their sizes on a GPU. Each is timed after a warm-up that --duration can set:\n"
        "  gauge      100 M drops over open ground, without splash\n"
        "  gusts      the same in gusts\n"
        "  eddies     the same in turbulence\n"
        "  torch      their flight under torch.compile, where python3 has it\n"
        "  few        10,000 drops\n"
        "  billion    1,000 M drops\n"
        "  cores      gauge on the CPU, with one thread and with up to 16\n"
        "  collisions, collisions-small\n"
        "             what collisions in the air add to gauge, with 30 M drops and with 3 M\n"
        "  street     every real drop in the street, with splash\n"
        "  triangles  the same with ten times the triangles\n"
        "  grid       making a street of 2 M triangles\n"
        "  ground     what water on surfaces adds to the street's step\n"
        "  spin-up    ten minutes of rain on the street\n"
        "  sph        4 M SPH particles in sliding drops\n"
        "  pane       1 m2 of glass in driving rain\n"
        "  resolved, resolved-small\n"
        "             a drop in 3D, of 4 M particles and of 0.4 M\n"
        "  trace      gauge while 1% of it is traced\n"
        "  catch      catch ratios of a 20 m building in a wind field, to 2% in cells of 0.25 m\n"
        "  records    loading a year of one-minute rain records\n"
        "These need OpenGL:\n"
        "  ripples    what 100,000 of them add to a frame\n"
        "  draw       a frame of the street from 10 M drops\n"
        "  night      the street, simulated and drawn at 60 frames/s\n"
        "  window     that scene, likewise\n"
        "  whole      the street with 100 M drops, 1,000 lights, glass and puddles, likewise\n"
        "  drive, walk  those scenes, with wipers, spray and footsteps, likewise\n"
        "  drive-thinned  drive with 10 M weighted particles and coarser water on glass\n"
        "  augment    photos of 1242 x 375 from a drive get 50 mm/h, from files to files\n"
        "  augment-set  the same with another shower for each\n"
        "These run only by name or with --all:\n"
        "  storm      an hour of changing weather, watched for leaks and drift\n"
        "  by-drops, by-triangles, by-lights, by-particles\n"
        "             sweeps of gauge, street, draw and sph\n\n"
        "Examples:\n"
        "  ombro bench --quick --json > before.json\n"
        "  ombro bench --quick --compare before.json\n"
        "  ombro bench by-drops --out plots\n",
    .options = options,
    .max_operands = 64,
    .makes_world = true,
    .run = bench,
};
