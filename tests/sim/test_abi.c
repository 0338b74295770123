/* A program that was built for a later release is refused, and zeros mean the usual. */
#include "tests/support/worlds.h"

#include <jansson.h>
#include <ombro/query.h>
#include <ombro/trace_reader.h>
#include <stdlib.h>
#include <unistd.h>

#define SCENE                                                                                    \
    "{domain: {min_m: [0, 0, 0], max_m: [1, 1, 1]}, sim: {max_particles: 20000}, disdrometers: " \
    "[{center_m: [0.5, 0.5, 0.5], size_m: [0.1, 0.1]}], objects: [{shape: plane}]}"

static const char path[] = "file.vtkhdf";

#define assert_too_long(call) assert_fails(call, OMBRO_BAD_INPUT, "install the later release")
#define LONGER(type) (&(type){.size = sizeof(type) + 8})

static void a_longer_struct_is_refused(void **state)
{
    (void)state;
    ombro_world *world = make_world(SCENE), *other;
    const double point[3] = {0};
    ombro_world_options options = test_options();
    options.ranks = LONGER(ombro_ranks);
    assert_too_long(ombro_world_create(ombro_world_scene(world), &options, &other, &error));
    assert_too_long(
        ombro_world_create(ombro_world_scene(world), LONGER(ombro_world_options), &other, &error));
    assert_too_long(ombro_world_find(world, 1, LONGER(ombro_drop), &error));
    assert_too_long(ombro_world_pick(world, LONGER(ombro_pick), LONGER(ombro_drop), &error));
    assert_too_long(ombro_world_cast(world, point, point, LONGER(ombro_hit), &error));
    assert_too_long(ombro_world_disturb(world, LONGER(ombro_disturbance), NULL, &error));
    assert_too_long(ombro_world_add_glass_drops(world, LONGER(ombro_glass_drops), NULL, &error));
    ombro_world_destroy(world);
}

#define assert_unknown(call) assert_fails(call, OMBRO_BAD_INPUT, "hold 0x40")

static void an_unknown_flag_writes_nothing(void **state)
{
    (void)state;
    const uint32_t flags = OMBRO_REPLACE | 0x40;
    ombro_world *world = make_world(SCENE);
    ombro_trace *trace;
    ombro_fields *fields;
    ombro_disdrometers *readings;
    char *text;
    assert_unknown(ombro_scene_save(ombro_world_scene(world), path, flags, &error));
    assert_unknown(ombro_scene_text(ombro_world_scene(world), 0x40, &text, &error));
    assert_unknown(ombro_snapshot_save(world, path, flags, &error));
    assert_unknown(ombro_trace_open(world, path, flags, &trace, &error));
    assert_unknown(ombro_fields_open(world, path, flags, &fields, &error));
    assert_unknown(ombro_disdrometers_open(world, path, flags, &readings, &error));
    assert_int_not_equal(access(path, F_OK), 0);
    ombro_world_destroy(world);
}

static void an_export_takes_every_row_unless_it_has_a_range(void **state)
{
    (void)state;
    ombro_world *world = make_world(SCENE);
    ombro_trace *trace;
    ombro_trace_reader *reader;
    assert_ok(ombro_trace_open(world, path, 0, &trace, &error));
    for (int step = 0; step < 3; step++) {
        assert_ok(ombro_trace_record(trace, &error));
        assert_ok(ombro_world_step(world, &error));
    }
    assert_ok(ombro_trace_close(trace, &error));
    assert_ok(ombro_trace_reader_open(path, &reader, &error));
    uint64_t first, count;
    assert_ok(ombro_trace_reader_rows(reader, "impacts", 1, &first, &count, &error));
    assert_true(count > 0);

    ombro_export options = {.size = sizeof options, .table = "impacts"};
    char *text;
    assert_ok(ombro_trace_reader_export(reader, "all.csv", &options, &text, &error));
    json_t *result = json_loads(text, 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(result, "rows")), first + count);
    json_decref(result);
    ombro_free(text);
    assert_fails(ombro_trace_reader_export(reader, NULL, &options, NULL, &error), OMBRO_BAD_INPUT,
                 "descriptor");
    options.flags = 0x40;
    assert_unknown(ombro_trace_reader_export(reader, "other.csv", &options, NULL, &error));
    assert_too_long(
        ombro_trace_reader_export(reader, "other.csv", LONGER(ombro_export), NULL, &error));
    ombro_trace_reader_close(reader);
    ombro_world_destroy(world);
    unlink("all.csv");
    unlink(path);
}

static void a_key_without_a_value_has_a_status_of_its_own(void **state)
{
    (void)state;
    ombro_scene *scene;
    const char *text;
    double number;
    assert_ok(ombro_scene_parse("", &scene, &error));
    assert_fails(ombro_scene_get_text(scene, "sky.image", &text, &error), OMBRO_NO_VALUE, "sky");
    assert_fails(ombro_scene_get_numbers(scene, "sim.grid_cell_m", &number, 1, &error),
                 OMBRO_NO_VALUE, "no value");
    ombro_scene_destroy(scene);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_longer_struct_is_refused),
        cmocka_unit_test(an_unknown_flag_writes_nothing),
        cmocka_unit_test(an_export_takes_every_row_unless_it_has_a_range),
        cmocka_unit_test(a_key_without_a_value_has_a_status_of_its_own),
    };
    char folder[] = "/tmp/ombro-abi-XXXXXX";
    if (!choose_backend(count, words) || !mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failures;
}
