/* A replay is held to the run that was traced. With the argument `cuda`, each trace crosses between
 * the GPU and the CPU, both ways. tests/apps/test_replay.py has the bad files. */
#include "sim/world/world.h"
#include "tests/sim/trace/porch.h"

#include <stdio.h>

static void assert_ends_as(ombro_world *replay, ombro_world *original, uint64_t frames)
{
    const ombro_replay_progress *progress = ombro_world_replay_progress(replay);
    run_steps(replay, (int)(progress->last_step - ombro_world_steps(replay)));
    assert_int_equal(progress->frames, frames);
    assert_int_equal(progress->frames_matched, frames);
    assert_ok(ombro_world_finish_edits(replay, &error));
    assert_int_equal(hash_of(replay), hash_of(original));
    ombro_world_destroy(replay);
}

static void every_edit_replays_on_the_other_back_end(void **unused)
{
    (void)unused;
    for (int way = 0; way < 2; way++) {
        uint64_t hashes[STEPS + 1];
        ombro_world *world = record_porch(way ? here() : on_cpu, hashes),
                    *replay = replay_of(path, NULL, way ? on_cpu : here());
        assert_null(ombro_world_replay_progress(world));
        assert_int_not_equal(hash_of(world), hashes[STEPS]);
        for (int step = 0; step < STEPS; step++) {
            double step_s, stage_s;
            assert_int_equal(hash_of(replay), hashes[step]);
            assert_ok(ombro_world_step_timed(replay, &step_s, &stage_s, step % 2, &error));
        }
        assert_near(number_of(replay, "render.ev100"), 4, 0);
        assert_near(number_of(replay, "rain.rate_mm_h"), 400 / 3.0, 0);
        assert_ends_as(replay, world, FRAMES);
        ombro_world_destroy(world);
    }
}

static void a_trace_of_a_resumed_run_replays_from_time_zero(void **unused)
{
    (void)unused;
    uint64_t hashes[STEPS + 1];
    const ombro_world_options options = here();
    ombro_world *world = make_world_with(on_cpu, porch), *resumed = NULL;
    ombro_scene *scene = NULL;
    run_to(world, NULL, 8, hashes);
    assert_ok(ombro_snapshot_save(world, other_path, OMBRO_REPLACE, &error));
    assert_ok(ombro_snapshot_scene(other_path, &scene, &error));
    assert_ok(ombro_scene_set(scene, "rain.rate_mm_h", "90", &error));
    assert_ok(ombro_snapshot_resume(other_path, scene, &options, &resumed, &error));
    run_steps(resumed, 1);
    set(resumed, "trace.interval_s", "0.04");
    ombro_trace *trace = trace_of(resumed, path);
    run_to(resumed, trace, STEPS, hashes);
    assert_ok(ombro_trace_close(trace, &error));
    assert_ends_as(replay_of(path, NULL, on_cpu), resumed, 4);
    ombro_scene_destroy(scene);
    ombro_world_destroy(resumed);
    ombro_world_destroy(world);
}

static void a_finer_trace_of_a_range_has_the_runs_hashes_and_replays_too(void **unused)
{
    (void)unused;
    uint64_t hashes[STEPS + 1], fine[8];
    ombro_world *world = record_porch(on_cpu, hashes), *replay = replay_of(path, NULL, here());
    set(replay, "trace.interval_s", "0");
    set(replay, "trace.start_s", "0.04");
    set(replay, "trace.end_s", "0.11");
    ombro_trace *trace = trace_of(replay, other_path);
    for (int step = 0; step < STEPS; step++, run_steps(replay, 1))
        assert_ok(ombro_trace_record(trace, &error));
    assert_ok(ombro_trace_close(trace, &error));
    assert_ends_as(replay, world, FRAMES);
    ombro_trace_reader *reader = opened(other_path);
    assert_int_equal(ombro_trace_reader_frames(reader), 8);
    assert_ok(
        ombro_trace_reader_read(reader, "frames.state_hash", 0, 8, fine, sizeof fine, &error));
    assert_memory_equal(fine, hashes + 4, sizeof fine);
    ombro_trace_reader_close(reader);
    replay = replay_of(other_path, NULL, on_cpu);
    run_steps(replay, 11);
    assert_int_equal(ombro_world_replay_progress(replay)->frames_matched, 8);
    ombro_world_destroy(replay);
    ombro_world_destroy(world);
}

static void a_replay_takes_only_changes_that_water_does_not_feel(void **unused)
{
    (void)unused;
    uint64_t hashes[STEPS + 1];
    ombro_world *world = record_porch(on_cpu, hashes), *replay = NULL;
    ombro_trace_reader *reader = opened(path);
    static const char *const refused[][2] = {
        {"rain.rate_mm_h", "61"}, {"sim.seed", "6"}, {"gauges.g.size_m", "1,1"}};
    ombro_scene *scene = NULL;
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_ok(ombro_trace_reader_scene(reader, &scene, &error));
        assert_ok(ombro_scene_set(scene, refused[i][0], refused[i][1], &error));
        assert_fails(ombro_trace_reader_replay(reader, scene, &on_cpu, &replay, &error),
                     OMBRO_BAD_INPUT, "water feels it");
        ombro_scene_destroy(scene);
    }
    assert_ok(ombro_trace_reader_scene(reader, &scene, &error));
    /* The recorded edit holds until the key is set, even to the value that it first had. */
    for (int is_set = 0; is_set < 2; is_set++) {
        replay = replay_of(path, scene, here());
        assert_near(number_of(replay, "render.ev100"), 8, 0);
        run_steps(replay, 6);
        assert_near(number_of(replay, "render.ev100"), is_set ? 8 : 4, 0);
        ombro_world_destroy(replay);
        assert_ok(ombro_scene_set(scene, "render.ev100", "8", &error));
    }
    assert_ok(ombro_scene_set(scene, "render.ev100", "11", &error));
    assert_ok(ombro_scene_set(scene, "lights.lamp.intensity_cd", "5", &error));
    replay = replay_of(path, scene, here());
    run_steps(replay, 6);
    assert_near(number_of(replay, "render.ev100"), 11, 0);
    assert_near(number_of(replay, "sim.duration_s"), 0.2, 1e-12);
    add_some(replay);
    run_steps(replay, 10);
    assert_int_equal(ombro_world_replay_progress(replay)->frames_matched, 2);
    assert_near(ombro_world_replay_progress(replay)->difference_s, 0.1, 1e-12);
    assert_contains(replay->notes.lines[replay->notes.count - 1], "first differs from it at 0.1 s");
    ombro_world_destroy(replay);
    ombro_scene_destroy(scene);
    ombro_trace_reader_close(reader);
    ombro_world_destroy(world);
}

static void a_dragged_slider_leaves_one_edit(void **unused)
{
    (void)unused;
    ombro_world *world = make_world_with(here(), porch);
    ombro_trace *trace = trace_of(world, path);
    char value[64];
    assert_ok(ombro_trace_record(trace, &error));
    for (int i = 1; i <= 30; i++) {
        snprintf(value, sizeof value, "%d", 60 + i);
        set(world, "rain.rate_mm_h", value);
    }
    /* Each camera edit passes through the place where the other key first was. */
    set(world, "cameras.main.position_m", "[0, 0, 0]");
    set(world, "cameras.main.look_at_m", "[1, 0, 0]");
    run_steps(world, 1);
    for (int i = 1; i <= 30; i++) {
        snprintf(value, sizeof value, "[%d, 0, 0]", i % 2 ? 0 : i);
        set(world, "cameras.main.look_at_m", "[-5, 0, 0]");
        set(world, "cameras.main.position_m", i % 2 ? "[1, 0, 0]" : "[-1, 0, 0]");
        set(world, "cameras.main.look_at_m", value);
    }
    set(world, "cameras.main.position_m", "[1, 0, 0]");
    set(world, "cameras.main.look_at_m", "[0, 0, 0]");
    run_steps(world, 1);
    set(world, "rain.rate_mm_h", "90.0");
    set(world, "trace.fraction", "0.5");
    assert_fails(ombro_world_set(world, "rain.rate_mm_h", "-1", &error), OMBRO_BAD_INPUT, "rain");
    assert_int_equal(edit_count(&world->log), 5);
    run_steps(world, 3);
    assert_ok(ombro_trace_close(trace, &error));
    assert_ends_as(replay_of(path, NULL, on_cpu), world, 2);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    if (!choose_backend(count, words))
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_edit_replays_on_the_other_back_end),
        cmocka_unit_test(a_trace_of_a_resumed_run_replays_from_time_zero),
        cmocka_unit_test(a_finer_trace_of_a_range_has_the_runs_hashes_and_replays_too),
        cmocka_unit_test(a_replay_takes_only_changes_that_water_does_not_feel),
        cmocka_unit_test(a_dragged_slider_leaves_one_edit),
    };
    return cmocka_run_group_tests(tests, make_paths, remove_paths);
}
