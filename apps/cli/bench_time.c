/* Times a case's steps or frames, and holds them against its targets. */
#include "apps/cli/bench.h"

#include <math.h>

/* The floor of a step is the time to copy this much for each live particle. */
enum { FLOOR_BYTES = 52, MAX_STAGES = 16 };

void put_number(json_t *result, const char *key, double value)
{
    json_object_set_new(result, key, json_real(isfinite(value) ? value : 0));
}

void add_target(json_t *result, const char *name, double value, double limit, bool is_maximum)
{
    if (limit > 0)
        json_array_append_new(json_object_get(result, "targets"),
                              json_pack("{ss sf sf sb}", "name", name, "value", value, "limit",
                                        limit, "met",
                                        is_maximum ? value <= limit : value >= limit));
}

/* As they really run. */
static ombro_status time_steps(const Bench *bench, ombro_world *world, json_t *result,
                               ombro_error *error)
{
    json_t *steps = json_array();
    ombro_status status = OMBRO_OK;
    for (int i = 0; status == OMBRO_OK && i < bench->repeats; i++) {
        double step_s = 0;
        status = ombro_world_step_timed(world, &step_s, NULL, 0, error);
        json_array_append_new(steps, json_real(step_s));
    }
    json_object_set_new(result, "step", summarise(steps));
    return status;
}

/* One by one, in further steps. */
static ombro_status time_stages(const Bench *bench, ombro_world *world, json_t *result,
                                ombro_error *error)
{
    json_t *stages = json_object(), *stage_times[MAX_STAGES];
    size_t stage_count = 0;
    for (; stage_count < MAX_STAGES && ombro_stage_name(stage_count); stage_count++)
        stage_times[stage_count] = json_array();
    ombro_status status = OMBRO_OK;
    for (int i = 0; status == OMBRO_OK && i < bench->repeats; i++) {
        double step_s = 0, stage_s[MAX_STAGES] = {0};
        status = ombro_world_step_timed(world, &step_s, stage_s, stage_count, error);
        for (size_t stage = 0; stage < stage_count; stage++)
            json_array_append_new(stage_times[stage], json_real(stage_s[stage]));
    }
    for (size_t stage = 0; stage < stage_count; stage++)
        json_object_set_new(stages, ombro_stage_name(stage), summarise(stage_times[stage]));
    json_object_set_new(result, "stages", stages);
    return status;
}

static double neighbour_steps(ombro_world *world)
{
    return measured(world, "glass.particle_steps") * measured(world, "glass.mean_neighbours");
}

/* Against whole steps, so regrouping, caps and airborne rain all count as the particles' time. */
static int measure_glass(const Bench *bench, const BenchCase *chosen, ombro_world *world,
                         json_t *result)
{
    ombro_error error;
    const double before = measured(world, "glass.particle_steps"),
                 neighbours_before = neighbour_steps(world);
    ombro_status status = time_steps(bench, world, result, &error);
    const double step_s = number_in(json_object_get(result, "step"), "median_s"),
                 sixtieth_s = step_s / world_number(world, "sim.dt_s") / 60;
    const double particle_steps = measured(world, "glass.particle_steps") - before;
    put_number(result, "particle_steps_per_s", particle_steps / bench->repeats / step_s);
    put_number(result, "mean_neighbours",
               (neighbour_steps(world) - neighbours_before) / particle_steps);
    put_number(result, "sixtieth_s", sixtieth_s);
    if (bench->is_gpu)
        add_target(result, "sixtieth_s", sixtieth_s, chosen->gpu_sixtieth_s, true);
    if (status == OMBRO_OK)
        status = time_stages(bench, world, result, &error);
    return exit_status(status, &error);
}

int measure_steps(const Bench *bench, const BenchCase *chosen, ombro_world *world, json_t *result)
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
        status = time_stages(bench, world, result, &error);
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

int measure_frames(const Bench *bench, const BenchCase *chosen, ombro_world *world, json_t *result)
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
