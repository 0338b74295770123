#include "apps/cli/bench.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The floor of a step is the time to copy this much for each live particle. */
enum { FLOOR_BYTES = 52, MAX_STAGES = 16 };

typedef struct Bench {
    const Arguments *arguments;
    ombro_world_options options;
    json_t *output;
    bool is_gpu;
    double scale, fitting_particles;
    int repeats, width, height;
} Bench;

static double size_here(const Bench *bench, BenchSize size)
{
    return bench->is_gpu ? size.gpu : size.cpu;
}

static Sizes sizes_of(const Bench *bench, const BenchCase *chosen)
{
    const double wanted = fmax(1e4, bench->scale * size_here(bench, chosen->particles)),
                 warm_up_s = size_here(bench, chosen->warm_up_s);
    const Sizes sizes = {floor(fmin(wanted, bench->fitting_particles)),
                         warm_up_s > 0 ? warm_up_s : 2,
                         bench->scale * size_here(bench, chosen->pane_m2),
                         bench->scale * size_here(bench, chosen->specks)};
    if (wanted > bench->fitting_particles)
        say("%s is scaled down to %s particles to fit in memory", chosen->name,
            count_text(sizes.particles).text);
    return sizes;
}

static bool has_panes(ombro_world *world)
{
    return ombro_scene_item_name(ombro_world_scene(world), "panes", 0);
}

static ombro_status warm_up(ombro_world *world, const char *name, ombro_error *error)
{
    const double steps = steps_in_duration(world);
    Progress progress = progress_begin(name);
    ombro_status status = OMBRO_OK;
    while (status == OMBRO_OK && (double)ombro_world_steps(world) < steps) {
        status = ombro_world_step(world, error);
        progress_update(&progress, (double)ombro_world_steps(world) / steps);
    }
    progress_end(&progress);
    return status;
}

static void put_number(json_t *result, const char *key, double value)
{
    json_object_set_new(result, key, json_real(isfinite(value) ? value : 0));
}

static void add_target(json_t *result, const char *name, double value, double limit,
                       bool is_maximum)
{
    if (limit > 0)
        json_array_append_new(json_object_get(result, "targets"),
                              json_pack("{ss sf sf sb}", "name", name, "value", value, "limit",
                                        limit, "met",
                                        is_maximum ? value <= limit : value >= limit));
}

/* Whole steps are timed as they really run; stages in further steps, one by one. */
static ombro_status time_steps(const Bench *bench, ombro_world *world, json_t *result,
                               ombro_error *error)
{
    json_t *steps = json_array(), *stages = json_object();
    json_t *stage_times[MAX_STAGES];
    size_t stage_count = 0;
    for (; stage_count < MAX_STAGES && ombro_stage_name(stage_count); stage_count++)
        stage_times[stage_count] = json_array();
    ombro_status status = OMBRO_OK;
    for (int i = 0; status == OMBRO_OK && i < 2 * bench->repeats; i++) {
        double step_s = 0, stage_s[MAX_STAGES] = {0};
        const size_t timed = i < bench->repeats ? 0 : stage_count;
        status = ombro_world_step_timed(world, &step_s, stage_s, timed, error);
        if (timed == 0)
            json_array_append_new(steps, json_real(step_s));
        for (size_t stage = 0; stage < timed; stage++)
            json_array_append_new(stage_times[stage], json_real(stage_s[stage]));
    }
    for (size_t stage = 0; stage < stage_count; stage++)
        json_object_set_new(stages, ombro_stage_name(stage), summarise(stage_times[stage]));
    json_object_set_new(result, "stages", stages);
    json_object_set_new(result, "step", summarise(steps));
    return status;
}

/* Against whole steps, so regrouping, caps and airborne rain all count as the particles' time. */
static int measure_glass(const Bench *bench, const BenchCase *chosen, ombro_world *world,
                         json_t *result)
{
    ombro_error error;
    const double before = measured(world, "glass.particle_steps");
    const ombro_status status = time_steps(bench, world, result, &error);
    const double step_s = number_in(json_object_get(result, "step"), "median_s"),
                 sixtieth_s = step_s / world_number(world, "sim.dt_s") / 60;
    put_number(result, "particle_steps_per_s",
               (measured(world, "glass.particle_steps") - before) / (2 * bench->repeats) / step_s);
    put_number(result, "sixtieth_s", sixtieth_s);
    if (bench->is_gpu)
        add_target(result, "sixtieth_s", sixtieth_s, chosen->gpu_sixtieth_s, true);
    return exit_status(status, &error);
}

static int measure_steps(const Bench *bench, const BenchCase *chosen, ombro_world *world,
                         json_t *result)
{
    if (has_panes(world))
        return measure_glass(bench, chosen, world, result);
    ombro_error error;
    const double particles = measured(world, "particles.airborne"),
                 threads = measured(world, "threads");
    const double impacts = measured(world, "impacts.all"),
                 paths = measured(world, "impacts.paths_swept");
    double copy_rate = 0;
    ombro_status status = time_steps(bench, world, result, &error);
    if (status == OMBRO_OK)
        status = ombro_world_copy_rate(world, &copy_rate, &error);
    if (status != OMBRO_OK)
        return exit_status(status, &error);
    const double step_s = number_in(json_object_get(result, "step"), "median_s"),
                 floor_s = FLOOR_BYTES * particles / copy_rate;
    put_number(result, "impacts_per_step",
               (measured(world, "impacts.all") - impacts) / (2 * bench->repeats));
    put_number(result, "paths_swept_per_step",
               (measured(world, "impacts.paths_swept") - paths) / (2 * bench->repeats));
    put_number(result, "copy_bytes_per_s", copy_rate);
    put_number(result, "floor_s", floor_s);
    put_number(result, "time_over_floor", step_s / floor_s);
    put_number(result, "drop_steps_per_s", particles / step_s);
    if (bench->is_gpu) {
        add_target(result, "time_over_floor", step_s / floor_s, chosen->gpu_floors, true);
        add_target(result, "bytes_per_particle", number_in(result, "bytes_per_particle"),
                   chosen->gpu_bytes_per_particle, true);
    } else {
        add_target(result, "drop_steps_per_core_s", particles / step_s / threads,
                   chosen->cpu_steps_per_core_s, false);
    }
    return EXIT_DONE;
}

static int measure_frames(const Bench *bench, const BenchCase *chosen, ombro_world *world,
                          json_t *result)
{
#if OMBRO_HAS_GRAPHICS
    json_t *drawn = NULL, *passes = json_object(), *times;
    const char *name;
    const int status =
        time_drawing(world, bench->width, bench->height, chosen->is_live ? 1.0 / 60 : 0,
                     bench->is_gpu ? bench->repeats : 1 + bench->repeats / 20, &drawn);
    json_object_foreach(json_object_get(drawn, "passes_s"), name, times)
    {
        json_object_set_new(passes, name, summarise(json_incref(times)));
    }
    json_object_set_new(result, "passes", passes);
    json_object_set_new(result, "frame", summarise(json_incref(json_object_get(drawn, "frame_s"))));
    json_object_set_new(result, "width", json_integer(bench->width));
    json_object_set_new(result, "height", json_integer(bench->height));
    json_object_del(drawn, "passes_s");
    json_object_del(drawn, "frame_s");
    json_object_update(result, drawn);
    json_decref(drawn);
    /* Live frames take one step or two, and must be on time with either. */
    if (bench->is_gpu)
        add_target(
            result, "frame_s",
            number_in(json_object_get(result, "frame"), chosen->is_live ? "p90_s" : "median_s"),
            chosen->gpu_frame_s, true);
    return status;
#else
    (void)bench, (void)chosen, (void)world, (void)result;
    return EXIT_FAILED;
#endif
}

static ombro_status describe_world(ombro_world *world, json_t *result, ombro_error *error)
{
    static const char *const kept[] = {"particles", "triangles", "memory_bytes", "state_hash",
                                       "dt_s"};
    char *text;
    const ombro_status status = ombro_world_report(world, &text, error);
    json_t *report = status == OMBRO_OK ? adopt_json(text) : NULL;
    for (size_t i = 0; i < sizeof kept / sizeof kept[0]; i++)
        json_object_set(result, kept[i], json_object_get(report, kept[i]));
    if (has_panes(world))
        json_object_set(result, "glass", json_object_get(report, "glass"));
    put_number(result, "bytes_per_particle",
               measured(world, "memory_bytes") / measured(world, "particles.airborne"));
    json_decref(report);
    return status;
}

/* A target says nothing about a case that was changed, shrunk to fit, or weighted. */
static bool is_as_stated(const Bench *bench, const BenchCase *chosen, const json_t *result)
{
    const json_t *particles = json_object_get(result, "particles");
    const bool is_changed = option_text(bench->arguments, "--set") ||
                            option_text(bench->arguments, "--duration") ||
                            option_text(bench->arguments, "--size");
    return !is_changed && bench->scale == 1 &&
           number_in(particles, "capacity") == size_here(bench, chosen->particles) &&
           (chosen->is_drawn || json_is_true(json_object_get(particles, "every_drop")));
}

static int run_case(const Bench *bench, const BenchCase *chosen, json_t *result)
{
    ombro_error error;
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    json_t *checks = json_object_get(result, "checks");
    const Sizes sizes = sizes_of(bench, chosen);
    int status = make_case_scene(chosen, sizes, &scene);
    if (status == EXIT_DONE)
        status = apply_settings(bench->arguments, scene);
    if (status == EXIT_DONE)
        status = exit_status(ombro_world_create(scene, &bench->options, &world, &error), &error);
    if (status == EXIT_DONE && option_text(bench->arguments, "--save-scene"))
        status = exit_status(ombro_scene_save(ombro_world_scene(world),
                                              option_text(bench->arguments, "--save-scene"),
                                              write_flags(bench->arguments), &error),
                             &error);
    if (status == EXIT_DONE)
        status = exit_status(check_against_reference(scene, sizes, &bench->options, checks, &error),
                             &error);
    if (status == EXIT_DONE)
        status = exit_status(put_drops(world, sizes.specks, &error), &error);
    if (status == EXIT_DONE)
        status = exit_status(warm_up(world, chosen->name, &error), &error);
    if (status == EXIT_DONE)
        status = exit_status(check_world(world, checks, &error), &error);
    if (status == EXIT_DONE && has_panes(world))
        check_glass(world, checks);
    if (status == EXIT_DONE)
        status = checks_passed(chosen->name, checks)
                     ? exit_status(describe_world(world, result, &error), &error)
                     : EXIT_FAILED;
    if (status == EXIT_DONE)
        status = (chosen->is_drawn ? measure_frames : measure_steps)(bench, chosen, world, result);
    if (!is_as_stated(bench, chosen, result))
        json_array_clear(json_object_get(result, "targets"));
    ombro_world_destroy(world);
    ombro_scene_destroy(scene);
    return status;
}

/* An empty world shows which back end and device the options lead to. */
static int find_device(Bench *bench)
{
    ombro_error error;
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    char *report_text = NULL, *machine_text = NULL;
    ombro_status status =
        ombro_scene_parse("{rain: {rate_mm_h: 0}, sim: {max_particles: 1000}}", &scene, &error);
    if (status == OMBRO_OK)
        status = ombro_world_create(scene, &bench->options, &world, &error);
    if (status == OMBRO_OK)
        status = ombro_world_report(world, &report_text, &error);
    if (status == OMBRO_OK)
        status = ombro_describe_machine(&machine_text, &error);
    if (ombro_world_note(world, 0))
        say("%s", ombro_world_note(world, 0));
    json_t *report = adopt_json(report_text), *machine = adopt_json(machine_text);
    const json_t *devices = json_object_get(json_object_get(machine, "cuda"), "devices");
    bench->is_gpu = strcmp(text_in(report, "backend"), "cuda") == 0;
    bench->options.backend = bench->is_gpu ? OMBRO_BACKEND_CUDA : OMBRO_BACKEND_CPU;
    bench->fitting_particles =
        0.6 / 47 *
        (bench->is_gpu
             ? number_in(json_array_get(devices, (size_t)bench->options.device), "memory_bytes")
             : number_in(json_object_get(machine, "cpu"), "available_bytes"));
    bench->output =
        json_pack("{ss ss ss ss si s[]}", "version", ombro_version(), "backend",
                  text_in(report, "backend"), "device", text_in(report, "device"), "driver",
                  text_in(report, "driver"), "threads", (int)number_in(report, "threads"), "cases");
    json_decref(report);
    json_decref(machine);
    ombro_world_destroy(world);
    ombro_scene_destroy(scene);
    return exit_status(status, &error);
}

static bool can_draw(const Arguments *arguments)
{
#if OMBRO_HAS_GRAPHICS
    json_t *graphics = describe_graphics(arguments);
    const bool is_available = json_is_true(json_object_get(graphics, "available"));
    json_decref(graphics);
    return is_available;
#else
    (void)arguments;
    return false;
#endif
}

static bool is_chosen(const Arguments *arguments, const char *name)
{
    for (int i = 0; operand(arguments, i); i++)
        if (strcmp(operand(arguments, i), name) == 0)
            return true;
    return !operand(arguments, 0);
}

static int run_cases(Bench *bench)
{
    const Arguments *arguments = bench->arguments;
    const bool is_json = option_text(arguments, "--json");
    int status = EXIT_DONE;
    if (!is_json && bench->is_gpu)
        printf("Ombro %s on %s, driver %s\n", ombro_version(), text_in(bench->output, "device"),
               text_in(bench->output, "driver"));
    else if (!is_json)
        printf("Ombro %s on %s, %.0f threads\n", ombro_version(), text_in(bench->output, "device"),
               number_in(bench->output, "threads"));
    for (const BenchCase *chosen = bench_cases; chosen->name && status == EXIT_DONE; chosen++) {
        if (!is_chosen(arguments, chosen->name))
            continue;
        if (chosen->is_drawn && !can_draw(arguments)) {
            say("%s is skipped, as there is no OpenGL; see `ombro doctor`", chosen->name);
            status = operand(arguments, 0) ? EXIT_FAILED : EXIT_DONE;
            continue;
        }
        json_t *result = json_pack("{ss ss s[] s[]}", "name", chosen->name, "summary",
                                   chosen->summary, "checks", "targets");
        status = run_case(bench, chosen, result);
        json_array_append_new(json_object_get(bench->output, "cases"), result);
        if (status == EXIT_DONE && !is_json)
            print_case(result);
    }
    if (is_json && status != EXIT_BAD_INPUT)
        print_json(json_incref(bench->output));
    return status;
}

static bool names_are_known(const Arguments *arguments)
{
    for (int i = 0; operand(arguments, i); i++) {
        const BenchCase *known = bench_cases;
        while (known->name && strcmp(known->name, operand(arguments, i)) != 0)
            known++;
        if (!known->name) {
            say("no case is named '%s'; `ombro bench --help` lists them", operand(arguments, i));
            return false;
        }
    }
    if (option_text(arguments, "--save-scene") &&
        (!operand(arguments, 0) || operand(arguments, 1))) {
        say("--save-scene writes one scene; name one case");
        return false;
    }
    return true;
}

static int bench(const Arguments *arguments)
{
    Bench state = {
        .arguments = arguments, .scale = 1, .repeats = 50, .width = 1920, .height = 1080};
    if (!names_are_known(arguments) ||
        !option_number(arguments, "--scale", 1e-4, 19, &state.scale) ||
        !option_integer(arguments, "--repeats", 1, 100000, &state.repeats) ||
        !option_size(arguments, "--size", &state.width, &state.height))
        return EXIT_BAD_INPUT;
    int status = read_world_options(arguments, &state.options);
    if (status == EXIT_DONE)
        status = find_device(&state);
    if (status == EXIT_DONE)
        status = run_cases(&state);
    json_decref(state.output);
    return status;
}

static const Option options[] = {
    {"--scale", "FACTOR", "multiply each case's particles and area of glass", NULL},
    {"--repeats", "N", "timed steps or frames (default 50)", NULL},
    {"--size", "WxH", "of drawn frames (default 1920x1080)", NULL},
    {0},
};

const Command bench_command = {
    .name = "bench",
    .operands = "[CASE...]",
    .summary = "Check and time the engine on this machine, without a display",
    .details = "Cases (all by default), each timed after a warm-up that --duration can set:\n"
               "  gauge    open ground without splash; 100 M drops on a GPU\n"
               "  street   the street at 25 mm/h with splash; every real drop on a GPU\n"
               "  draw     a frame of the street; 10 M drops on a GPU. Needs OpenGL\n"
               "  pane     glass in 50 mm/h of driving rain; 1 m2 on a GPU\n"
               "  sph-small, sph-medium, sph-large\n"
               "           sliding drops; 40,000 to 4 M SPH particles on a GPU\n"
               "  window   that scene, simulated and drawn at 60 frames/s. Needs OpenGL\n\n"
               "Examples:\n"
               "  ombro bench\n"
               "  ombro bench gauge --backend cpu --threads 1 --json\n",
    .options = options,
    .max_operands = 64,
    .makes_world = true,
    .run = bench,
};
