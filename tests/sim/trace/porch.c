#include "tests/sim/trace/porch.h"

#include <stdlib.h>
#include <unistd.h>

char path[] = "/tmp/ombro-replay-XXXXXX", other_path[] = "/tmp/ombro-replay-XXXXXX";

const ombro_world_options on_cpu = {sizeof on_cpu, OMBRO_BACKEND_CPU, 0, 2, NULL};

const char porch[] =
    "{rain: {rate_mm_h: 60}, wind: {velocity_m_s: [0, 0, -4], gust_m_s: 1},"
    " domain: {min_m: [-0.3, 0, -0.1], max_m: [0.3, 0.6, 0.3]}, sim: {max_particles: 3000, seed: "
    "5},"
    " trace: {interval_s: 0.05, glass_particles: true}, ripples: {max_count: 5000},"
    " glass: {max_drops: 5000, max_particles: 3000}, objects: [{name: ground, shape: plane}],"
    " render: {ev100: 8}, ground: {cell_m: 0.05}, ponds: [{name: pond, center_m: [0, 0.03, 0]}],"
    " panes: [{name: p, center_m: [0, 0.35, 0], size_m: [0.2, 0.2]}]}";

ombro_world_options here(void)
{
    ombro_world_options options = test_options();
    options.threads = 1;
    return options;
}

void set(ombro_world *world, const char *key, const char *value)
{
    assert_ok(ombro_world_set(world, key, value, &error));
}

double number_of(const ombro_world *world, const char *key)
{
    double value = NAN;
    assert_ok(ombro_scene_get_numbers(ombro_world_scene(world), key, &value, 1, &error));
    return value;
}

void add_some(ombro_world *world)
{
    add_drops(world, 3, (double[]){0.1 / 3, 0.55, 0.2}, (double[]){0, -1 / 3.0, 0}, 2.345678e-3);
}

static void disturb(ombro_world *world, ombro_disturbance_shape shape)
{
    static const double points_m[] = {-0.2, 0.03, 0.1, 0.2, 0.03, 0.1, 0, 0.03, 0.25};
    const ombro_disturbance wish = {sizeof wish, shape, 3, points_m, 0.01, 0.002, 0.03, 0.1};
    uint64_t started = 0;
    assert_ok(ombro_world_disturb(world, &wish, &started, &error));
    assert_true(started >= 3);
}

/* Frames are at every fifth step. Edits come before them, after them and between them. */
static void meddle(ombro_world *world, bool is_recorded)
{
    const uint64_t step = ombro_world_steps(world);
    if (step % 5 == 0 && (step != 10 || is_recorded))
        add_some(world);
    if (step == 2 && is_recorded) {
        put_drop(world, 0.1, 0.15, 40, 0);
        set(world, "wind.velocity_m_s", "[9, 0, -9]");
        set(world, "wind.velocity_m_s", "[0.1, 0, -5]");
    }
    if (step == 5)
        set(world, "render.ev100", is_recorded ? "4" : "3");
    if (step == 5 || (step == 7 && is_recorded))
        disturb(world, step == 7     ? OMBRO_DISTURB_PATH
                       : is_recorded ? OMBRO_DISTURB_POINTS
                                     : OMBRO_DISTURB_REGION);
    if (step == 12 && is_recorded) {
        set(world, "rain.rate_mm_h", "10");
        set(world, "rain.rate_mm_h", "133.33333333333334");
        set(world, "air.humidity", "0.1");
        set(world, "ripples.min_slope", "0.05");
    }
}

void run_to(ombro_world *world, ombro_trace *trace, uint64_t last, uint64_t *hashes)
{
    for (;; run_steps(world, 1)) {
        meddle(world, false);
        hashes[ombro_world_steps(world)] = hash_of(world);
        if (trace)
            assert_ok(ombro_trace_record(trace, &error));
        meddle(world, true);
        if (ombro_world_steps(world) == last)
            return;
    }
}

ombro_trace *trace_of(ombro_world *world, const char *name)
{
    ombro_trace *trace = NULL;
    assert_ok(ombro_trace_open(world, name, OMBRO_REPLACE, &trace, &error));
    return trace;
}

ombro_trace_reader *opened(const char *name)
{
    ombro_trace_reader *reader = NULL;
    assert_ok(ombro_trace_reader_open(name, &reader, &error));
    return reader;
}

ombro_world *replay_of(const char *name, const ombro_scene *scene, ombro_world_options options)
{
    ombro_trace_reader *reader = opened(name);
    ombro_world *world = NULL;
    assert_ok(ombro_trace_reader_replay(reader, scene, &options, &world, &error));
    ombro_trace_reader_close(reader);
    return world;
}

ombro_world *record_porch(ombro_world_options options, uint64_t hashes[STEPS + 1])
{
    ombro_world *world = make_world_with(options, porch);
    ombro_trace *trace = trace_of(world, path);
    run_to(world, trace, STEPS, hashes);
    assert_ok(ombro_trace_close(trace, &error));
    return world;
}

int make_paths(void **unused)
{
    (void)unused;
    return close(mkstemp(path)) | close(mkstemp(other_path));
}

int remove_paths(void **unused)
{
    (void)unused;
    return unlink(path) | unlink(other_path);
}
