/* A host program may choose a locale with decimal commas. Scenes, reports and exports do not follow
 * it. */
#include "tests/support/worlds.h"

#include <locale.h>
#include <ombro/trace_reader.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void scenes_and_reports_keep_the_decimal_point(void **state)
{
    (void)state;
    char path[] = "/tmp/ombro-scene-XXXXXX", *report;
    double rate_mm_h = 0;
    ombro_scene *saved;
    close(mkstemp(path));
    assert_string_equal(localeconv()->decimal_point, ",");
    ombro_world *world =
        make_world("{rain: {rate_mm_h: 2.5}, sim: {dt_s: 0.125e-1, max_particles: 1000}}");
    assert_ok(ombro_scene_save(ombro_world_scene(world), path, OMBRO_REPLACE, &error));
    assert_ok(ombro_scene_open(path, &saved, &error));
    assert_ok(ombro_scene_get_numbers(saved, "rain.rate_mm_h", &rate_mm_h, 1, &error));
    assert_true(rate_mm_h == 2.5);
    assert_fails(ombro_scene_set(saved, "sim.dt_s", "7", &error), OMBRO_BAD_INPUT, "to 0.1 s");
    assert_ok(ombro_world_report(world, &report, &error));
    assert_contains(report, "\"dt_s\": 0.0125");
    assert_string_equal(localeconv()->decimal_point, ",");
    ombro_free(report);
    ombro_scene_destroy(saved);
    ombro_world_destroy(world);
    unlink(path);
}

static void assert_exports(ombro_trace_reader *reader, const char *path, const char *format,
                           const char *part)
{
    const ombro_export options = {sizeof options, OMBRO_REPLACE, format,
                                  .columns = "time,position_y_m,diameter",
                                  .range_s = (const double[]){0.01, 1}};
    char text[1024] = "";
    assert_ok(ombro_trace_reader_export(reader, path, &options, NULL, &error));
    FILE *file = fopen(path, "rb");
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    assert_contains(text, part);
}

static void edits_and_exports_keep_the_decimal_point(void **state)
{
    (void)state;
    char path[] = "/tmp/ombro-trace-XXXXXX", out[] = "/tmp/ombro-export-XXXXXX", *edits;
    ombro_trace *trace;
    ombro_trace_reader *reader;
    close(mkstemp(path));
    close(mkstemp(out));
    ombro_world *world =
        make_world("{rain: {rate_mm_h: 0}, sim: {dt_s: 0.0125, max_particles: 1000}}");
    run_steps(world, 1);
    add_drops(world, 1, (double[]){0, 1.1, 0}, (double[]){0, 0, 0}, 2e-3);
    assert_ok(ombro_world_set(world, "air.humidity", "0.25", &error));
    assert_ok(ombro_trace_open(world, path, OMBRO_REPLACE, &trace, &error));
    assert_ok(ombro_trace_close(trace, &error));
    assert_ok(ombro_trace_reader_open(path, &reader, &error));
    assert_ok(ombro_trace_reader_edits(reader, 0, 2, &edits, &error));
    assert_contains(edits, "\"0.25\"");
    assert_exports(reader, out, "csv", "diameter_m\n0.0125,1.1,0.00");
    assert_exports(reader, out, "ply", "time_s 0.0125\n");
    ombro_free(edits);
    ombro_trace_reader_close(reader);
    ombro_world_destroy(world);
    unlink(path);
    unlink(out);
}

int main(void)
{
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        puts("skipped: the locale de_DE.UTF-8 is absent");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(scenes_and_reports_keep_the_decimal_point),
                                       cmocka_unit_test(edits_and_exports_keep_the_decimal_point)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
