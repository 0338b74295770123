/* Reading a trace, and showing its frames in a world on the suite's back end. */
#include "sim/world/world.h"
#include "tests/sim/trace/porch.h"

#include <stdio.h>

static int by_bytes(const void *a, const void *b)
{
    return memcmp(a, b, 8);
}

/* Of eight bytes a row. Glass is sorted anew, so its rows may come in another order. */
static void assert_shows(ombro_trace_reader *reader, size_t frame, ombro_world *world,
                         const char *table, const char *column, size_t width)
{
    const bool is_air = strcmp(table, "drops") == 0;
    uint64_t first, count;
    char name[64];
    snprintf(name, sizeof name, "%s.%s", table, column);
    assert_ok(ombro_trace_reader_rows(reader, table, frame, &first, &count, &error));
    char *shown = read_column(world, is_air ? column : name, count, width),
         *kept = calloc(count + 1, width);
    assert_ok(ombro_trace_reader_read(reader, name, first, count, kept, count * width, &error));
    if (!is_air) {
        qsort(shown, count, width, by_bytes);
        qsort(kept, count, width, by_bytes);
    }
    assert_true(memcmp(shown, kept, count * width) == 0);
    assert_true(count > 0 || frame == 0);
    free(shown);
    free(kept);
}

static void frames_are_shown_in_any_order(void **unused)
{
    (void)unused;
    uint64_t hashes[STEPS + 1];
    ombro_world *world = record_porch(on_cpu, hashes), *shown = replay_of(path, NULL, here());
    ombro_trace_reader *reader = opened(path);
    ombro_trace *trace;
    run_steps(shown, 7);
    static const size_t frames[] = {4, 0, 2, 3, 1, 1, 4};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        const size_t frame = frames[i];
        assert_ok(ombro_trace_reader_show(reader, frame, shown, &error));
        assert_near(ombro_world_time_s(shown), ombro_trace_reader_time_s(reader, frame), 0);
        assert_near(number_of(shown, "render.ev100"), frame == 0 ? 8 : frame == 1 ? 3 : 4, 0);
        assert_near(number_of(shown, "rain.rate_mm_h"), frame < 3 ? 60 : 400 / 3.0, 0);
        assert_near(measure(shown, "ripples.live"), 0, 0);
        assert_shows(reader, frame, shown, "drops", "id", 8);
        assert_shows(reader, frame, shown, "drops", "position", 12);
        assert_shows(reader, frame, shown, "drops", "velocity", 12);
        assert_shows(reader, frame, shown, "drops", "weight", 4);
        for (int kind = 0; kind < 6; kind++)
            assert_shows(reader, frame, shown, kind < 3 ? "glass_drops" : "glass_particles",
                         (const char *[]){"id", "volume", "chart"}[kind % 3], 8);
    }
    /* The run has since had three more drops. */
    assert_near(measure(shown, "water_m3.airborne") + 3 * sphere_volume(2.345678e-3),
                measure(world, "water_m3.airborne"), 1e-11);
    set(shown, "render.glare", "0.5");
    assert_fails(ombro_world_step(shown, &error), OMBRO_BAD_INPUT, "cannot be stepped");
    assert_fails(ombro_trace_open(shown, other_path, OMBRO_REPLACE, &trace, &error),
                 OMBRO_BAD_INPUT, "cannot be traced");
    assert_fails(ombro_snapshot_save(shown, other_path, OMBRO_REPLACE, &error), OMBRO_BAD_INPUT,
                 "cannot be saved");
    assert_fails(ombro_world_add_drops(shown, 0, NULL, NULL, NULL, NULL, &error), OMBRO_BAD_INPUT,
                 "cannot be added to");
    assert_fails(ombro_trace_reader_show(reader, FRAMES, shown, &error), OMBRO_BAD_INPUT,
                 "no frame 5");
    assert_fails(ombro_trace_reader_show(reader, 0, world, &error), OMBRO_BAD_INPUT,
                 "ombro_trace_reader_replay");
    ombro_trace_reader_close(reader);
    ombro_world_destroy(shown);
    ombro_world_destroy(world);
}

static void the_reader_keeps_to_what_is_there(void **unused)
{
    (void)unused;
    ombro_world *world = make_world_with(here(), porch);
    ombro_trace *trace = trace_of(world, path);
    ombro_trace_reader *reader = NULL;
    uint64_t hashes[STEPS + 1], first, count;
    char *text = NULL;
    run_to(world, trace, 10, hashes);
    assert_fails(ombro_trace_reader_open(path, &reader, &error), OMBRO_BAD_INPUT,
                 "still being written");
    assert_ok(ombro_trace_close(trace, &error));
    assert_int_equal(ombro_source_of(path), OMBRO_SOURCE_TRACE);
    reader = opened(path);
    assert_true(isnan(ombro_trace_reader_time_s(reader, 3)));
    static const double times_s[] = {-1, 0.0499, 0.05, 0.0999, 0.1, INFINITY};
    for (size_t i = 0; i < COUNT_OF(times_s); i++)
        assert_int_equal(ombro_trace_reader_frame_at(reader, times_s[i]), i / 2);
    assert_fails(ombro_trace_reader_rows(reader, "edits", 0, &first, &count, &error),
                 OMBRO_BAD_INPUT, "drops, frames, impacts");
    assert_fails(ombro_trace_reader_read(reader, "drops.size", 0, 1, hashes, 8, &error),
                 OMBRO_BAD_INPUT, "diameter");
    assert_fails(ombro_trace_reader_read(reader, "frames.time", 2, 2, hashes, 16, &error),
                 OMBRO_BAD_INPUT, "has 3 rows");
    assert_fails(ombro_trace_reader_read(reader, "frames.time", 1, UINT64_MAX, hashes, 16, &error),
                 OMBRO_BAD_INPUT, "has 3 rows");
    assert_fails(ombro_trace_reader_read(reader, "frames.time", 0, 2, hashes, 15, &error),
                 OMBRO_BAD_INPUT, "needs 16 bytes");
    assert_ok(ombro_trace_reader_edits(reader, 2, 2, &text, &error));
    json_t *got = json_loads(text, 0, NULL),
           *expected = json_pack("[{si si sf ss si}{si si sf ss ss ss}]", "frame", 1, "step", 2,
                                 "time_s", 0.02, "kind", "add_glass_drops", "count", 1, "frame", 1,
                                 "step", 2, "time_s", 0.02, "kind", "set", "key",
                                 "wind.velocity_m_s", "value", "[9, 0, -9]");
    assert_true(json_equal(got, expected));
    json_decref(got);
    json_decref(expected);
    ombro_free(text);
    /* Drops were added just before the first frame and just after it, and after the last. */
    assert_ok(ombro_trace_reader_edits(reader, 0, UINT64_MAX, &text, &error));
    got = json_loads(text, 0, NULL);
    const size_t cases[][3] = {{0, 0, 0}, {1, 0, 1}, {json_array_size(got) - 1, 10, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const json_t *edit = json_array_get(got, cases[i][0]);
        assert_int_equal(json_integer_value(json_object_get(edit, "step")), cases[i][1]);
        assert_int_equal(json_integer_value(json_object_get(edit, "frame")), cases[i][2]);
    }
    json_decref(got);
    ombro_free(text);
    ombro_trace_reader_close(reader);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    if (!choose_backend(count, words))
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_shown_in_any_order),
        cmocka_unit_test(the_reader_keeps_to_what_is_there),
    };
    return cmocka_run_group_tests(tests, make_paths, remove_paths);
}
