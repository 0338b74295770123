/* A host program may choose a locale with decimal commas. Scenes and reports do not follow it. */
#include "tests/support/worlds.h"

#include <locale.h>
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

int main(void)
{
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        puts("skipped: the locale de_DE.UTF-8 is absent");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(scenes_and_reports_keep_the_decimal_point)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
