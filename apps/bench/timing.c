/* Times a case's steps or frames, or its making. */
#include "apps/bench/bench.h"

#include <math.h>

/* The floor of a step is the time to copy this much for each live particle. */
enum { FLOOR_BYTES = 52, MAX_STAGES = 16 };

ombro_status time_run(ombro_world *world, ombro_trace *trace, int steps, double *wall_s,
                      ombro_error *error)
{
    ombro_status status = ombro_world_wait(world, error);
    const double started_s = clock_s();
    for (int i = 0; status == OMBRO_OK && i < steps; i++) {
        status = ombro_world_step(world, error);
        if (status == OMBRO_OK && trace)
            status = ombro_trace_record(trace, error);
    }
    status = status ? status : ombro_world_wait(world, error);
    *wall_s = clock_s() - started_s;
    return status;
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
    return measured(world, "glass.particle_steps") * measured(world, "glass.mean_neighbors");
}

/* Against whole steps, so regrouping, caps and airborne rain all count as the particles' time. */
static ombro_status time_glass(const Bench *bench, ombro_world *world, json_t *result,
                               ombro_error *error)
{
    const double before = measured(world, "glass.particle_steps"),
                 neighbours_before = neighbour_steps(world);
    const ombro_status status = time_steps(bench, world, result, error);
    const double step_s = figure_at(result, "step.median_s"),
                 particle_steps = measured(world, "glass.particle_steps") - before;
    put_number(result, "particle_steps_per_s", particle_steps / bench->repeats / step_s);
    put_number(result, "mean_neighbors",
               (neighbour_steps(world) - neighbours_before) / particle_steps);
    put_number(result, "sixtieth_s", step_s / world_number(world, "sim.dt_s") / 60);
    return status;
}

ombro_status put_floor(const Trial *trial, double particles, ombro_error *error)
{
    json_t *result = trial->result;
    double copy_rate = 0;
    const ombro_status status = ombro_world_copy_rate(trial->world, &copy_rate, error);
    const double step_s = figure_at(result, "step.median_s"),
                 floor_s = FLOOR_BYTES * particles / copy_rate;
    put_number(result, "copy_bytes_per_s", copy_rate);
    put_number(result, "floor_s", floor_s);
    put_number(result, "time_over_floor", step_s / floor_s);
    put_number(result, "drop_steps_per_s", particles / step_s);
    return status;
}

typedef struct Work {
    double steps, impacts, paths;
} Work;

static Work work_so_far(ombro_world *world)
{
    return (Work){(double)ombro_world_steps(world), measured(world, "impacts.all"),
                  measured(world, "impacts.paths_swept")};
}

static void put_work_since(const Trial *trial, Work before)
{
    const Work now = work_so_far(trial->world);
    if (now.steps == before.steps)
        return;
    put_number(trial->result, "impacts_per_step",
               (now.impacts - before.impacts) / (now.steps - before.steps));
    put_number(trial->result, "paths_swept_per_step",
               (now.paths - before.paths) / (now.steps - before.steps));
}

static void put_collision_rates(json_t *result)
{
    put_number(result, "particle_steps_per_s", number_in(result, "drop_steps_per_s"));
    put_number(result, "mean_neighbors", figure_at(result, "collisions.mean_neighbors"));
}

int measure_steps(const Trial *trial)
{
    ombro_world *world = trial->world;
    ombro_error error;
    const Work before = work_so_far(world);
    ombro_status status =
        (has_panes(world) ? time_glass : time_steps)(trial->bench, world, trial->result, &error);
    status = status ? status : time_stages(trial->bench, world, trial->result, &error);
    if (value_at(trial->result, "resolved"))
        put_resolved_rates(trial->result);
    else if (status == OMBRO_OK && !has_panes(world))
        status = put_floor(trial, figure_at(trial->result, "particles.airborne"), &error);
    if (value_at(trial->result, "collisions") && !has_panes(world))
        put_collision_rates(trial->result);
    put_work_since(trial, before);
    return exit_status(status, &error);
}

int measure_making(const Trial *trial)
{
    json_object_set_new(trial->result, "making", summarise(json_pack("[f]", trial->making_s)));
    return EXIT_DONE;
}

int measure_frames(const Trial *trial)
{
#if OMBRO_HAS_GRAPHICS
    const Bench *bench = trial->bench;
    json_t *result = trial->result, *drawn = NULL, *passes = json_object(), *times;
    const char *name;
    const Work before = work_so_far(trial->world);
    const int status =
        time_drawing(trial->world, bench->width, bench->height,
                     trial->chosen->method == LIVE_FRAMES ? 1.0 / 60 : 0,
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
    put_work_since(trial, before);
    ombro_error error;
    return status || trial->chosen->method != LIVE_FRAMES || !bench->is_gpu
               ? status
               : exit_status(time_stages(bench, trial->world, result, &error), &error);
#else
    (void)trial;
    return EXIT_FAILED;
#endif
}
