/* One case, from its scene to its result: make it, warm it up, check it, and only then time it. */
#include "apps/bench/bench.h"

#include <math.h>

/* Of what is free, a pool may take this share, at about so many bytes a slot. */
static const double pool_share = 0.8, bytes_per_slot = 46;

static double size_here(const Bench *bench, BenchSize size)
{
    return bench->is_gpu ? size.gpu : size.cpu;
}

static double wanted_particles(const Bench *bench, const BenchCase *chosen)
{
    return floor(fmax(1e4, bench->scale * size_here(bench, chosen->particles)));
}

static Sizes sizes_of(const Bench *bench, const BenchCase *chosen)
{
    const double warm_up_s = size_here(bench, chosen->warm_up_s),
                 fitting = floor(pool_share * bench->available_bytes /
                                 (bytes_per_slot + chosen->extra_slot_bytes));
    return (Sizes){fmin(wanted_particles(bench, chosen), fitting),
                   warm_up_s > 0 ? warm_up_s : 2,
                   bench->scale * size_here(bench, chosen->pane_m2),
                   bench->scale * size_here(bench, chosen->specks),
                   fmin(bench->scale, 1) * size_here(bench, chosen->spin_up_s),
                   size_here(bench, chosen->cell_m) / sqrt(bench->scale),
                   fmin(bench->scale, 1) * size_here(bench, chosen->storm_s),
                   fmax(4, floor(bench->scale * size_here(bench, chosen->photos))),
                   bench->scale * size_here(bench, chosen->motes)};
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

static ombro_status describe_world(ombro_world *world, json_t *result, ombro_error *error)
{
    static const char *const kept[] = {
        "backend",      "threads",    "particles", "collision_triangles",
        "memory_bytes", "state_hash", "dt_s",      "grid_wall_s"};
    char *text;
    const ombro_status status = ombro_world_report(world, &text, error);
    json_t *report = status == OMBRO_OK ? adopt_json(text) : NULL;
    for (size_t i = 0; i < sizeof kept / sizeof kept[0]; i++)
        json_object_set(result, kept[i], json_object_get(report, kept[i]));
    json_object_set(result, "collisions", json_object_get(report, "collisions"));
    json_object_set(result, "resolved", json_object_get(report, "resolved"));
    if (has_panes(world))
        json_object_set(result, "glass", json_object_get(report, "glass"));
    if (figure_at(report, "ground.patches") > 0) {
        json_object_set(result, "ground", json_object_get(report, "ground"));
        json_object_set(result, "ripples", json_object_get(report, "ripples"));
    }
    const char *splash = "";
    ombro_scene_get_text(ombro_world_scene(world), "splash.model", &splash, NULL);
    json_object_set_new(result, "splash_model", json_string(splash));
    put_number(result, "bytes_per_particle",
               number_in(report, "memory_bytes") / figure_at(report, "particles.airborne"));
    json_decref(report);
    return status;
}

static int apply(ombro_scene *scene, BenchSetting setting)
{
    ombro_error error;
    return setting.key
               ? exit_status(ombro_scene_set(scene, setting.key, setting.value, &error), &error)
               : EXIT_DONE;
}

static int make(Trial *trial, BenchSetting further, ombro_scene **scene)
{
    ombro_error error;
    int status = make_case_scene(trial->chosen, trial->sizes, scene);
    status = status ? status : apply(*scene, trial->chosen->setting);
    status = status ? status : apply_settings(trial->bench->arguments, *scene);
    status = status ? status : apply(*scene, further);
    const double started_s = clock_s();
    if (status == EXIT_DONE)
        status =
            exit_status(make_world(*scene, &trial->bench->options, &trial->world, &error), &error);
    trial->making_s = clock_s() - started_s;
    return status;
}

static ombro_status get_ready(const Trial *trial, ombro_scene *scene, bool is_repeat,
                              ombro_error *error)
{
    const Arguments *arguments = trial->bench->arguments;
    const char *path = option_text(arguments, "--save-scene");
    json_t *checks = json_object_get(trial->result, "checks");
    ombro_status status = OMBRO_OK;
    if (!is_repeat && path)
        status =
            ombro_scene_save(ombro_world_scene(trial->world), path, write_flags(arguments), error);
    if (!is_repeat && status == OMBRO_OK)
        status =
            check_against_reference(scene, trial->sizes, &trial->bench->options, checks, error);
    status = status ? status : put_drops(trial->world, trial->sizes.specks, error);
    status = status ? status : warm_up(trial->world, trial->chosen->name, error);
    status = status ? status : check_world(trial, checks, error);
    return status ? status : describe_world(trial->world, trial->result, error);
}

static int run_trial(Trial trial, BenchSetting further, bool is_repeat)
{
    static int (*const methods[])(const Trial *) = {
        [STEPS] = measure_steps,   [FRAMES] = measure_frames,   [LIVE_FRAMES] = measure_frames,
        [MAKING] = measure_making, [TRACING] = measure_tracing, [STORM] = measure_storm};
    if (trial.chosen->method == TORCH_STEPS)
        return measure_torch(&trial);
    if (trial.chosen->method == CATCHING)
        return measure_catching(&trial);
    if (trial.chosen->method == RECORDS)
        return measure_records(&trial);
#if OMBRO_HAS_GRAPHICS
    if (trial.chosen->method == PHOTOS)
        return measure_photos(&trial);
#endif
    ombro_error error;
    ombro_scene *scene = NULL;
    int status = make(&trial, further, &scene);
    status = status ? status : exit_status(get_ready(&trial, scene, is_repeat, &error), &error);
    if (status == EXIT_DONE)
        status = checks_passed(trial.chosen->name, json_object_get(trial.result, "checks"))
                     ? methods[trial.chosen->method](&trial)
                     : EXIT_FAILED;
    ombro_world_destroy(trial.world);
    ombro_scene_destroy(scene);
    return status;
}

static int run_baseline(Trial trial)
{
    const BenchBaseline *baseline = &trial.chosen->baseline;
    if (!baseline->setting.key && baseline->particle_share == 0 && baseline->threads == 0)
        return EXIT_DONE;
    json_t *result = trial.result;
    Bench bench = *trial.bench;
    if (baseline->threads > 0)
        bench.options.threads = baseline->threads;
    if (baseline->particle_share > 0)
        trial.sizes.particles = fmax(1e4, floor(baseline->particle_share * trial.sizes.particles));
    trial.bench = &bench;
    trial.result = json_pack("{s[]}", "checks");
    const int status = run_trial(trial, baseline->setting, true);
    if (status == EXIT_DONE)
        put_baseline(result, trial.result);
    json_decref(trial.result);
    return status;
}

/* Drips from a spout are weighted however large the pool is, and so is their splash. */
static bool has_every_drop(const json_t *particles)
{
    return number_in(particles, "real_raindrops") == number_in(particles, "rain") &&
           number_in(particles, "real_droplets") <= 1.01 * number_in(particles, "splash") &&
           number_in(particles, "splashes_refused") + number_in(particles, "rain_refused") == 0;
}

/* A target says nothing about a case that was changed, shrunk to fit, or weighted. */
static bool is_as_stated(const Trial *trial)
{
    const Bench *bench = trial->bench;
    const bool is_changed = option_text(bench->arguments, "--set") ||
                            option_text(bench->arguments, "--duration") ||
                            option_text(bench->arguments, "--size");
    return !is_changed && bench->scale == 1 &&
           trial->sizes.particles == wanted_particles(bench, trial->chosen) &&
           (bench->is_gpu || trial->chosen->cpu_threads > 0) &&
           (trial->chosen->is_weighted ||
            has_every_drop(json_object_get(trial->result, "particles")));
}

int run_case(const Bench *bench, const BenchCase *chosen, bool is_repeat, json_t *result)
{
    Bench own = *bench;
    if (chosen->cpu_threads > 0) {
        own.is_gpu = false;
        own.available_bytes = own.host_available_bytes;
        own.options.backend = OMBRO_BACKEND_CPU;
        if (own.options.threads == 0)
            own.options.threads = own.cores < chosen->cpu_threads ? own.cores : chosen->cpu_threads;
    }
    const Trial trial = {&own, chosen, sizes_of(&own, chosen), .result = result};
    const bool is_shrunk = trial.sizes.particles < wanted_particles(&own, chosen);
    json_object_set_new(result, "scaled_to_fit", json_boolean(is_shrunk));
    if (is_shrunk)
        say("%s is scaled down to %s particles to fit in memory", chosen->name,
            count_text(trial.sizes.particles).text);
    int status = run_trial(trial, (BenchSetting){0}, is_repeat);
    status = status ? status : run_baseline(trial);
    if (status == EXIT_DONE && is_as_stated(&trial))
        put_targets(result, chosen);
    return status;
}
