/* The renderer's API: repeatable pictures, cameras, and refusals. */
#include "tests/render/studio.h"

#include <stdlib.h>

#define SHOWER                                                         \
    "rain: {rate_mm_h: 50}\nsky: {luminance_cd_m2: [500, 500, 500]}\n" \
    "domain: {min_m: [-1, -0.5, -3], max_m: [1, 1, 0]}\n"              \
    "objects: [{name: floor, shape: plane, size_m: [9, 9], position_m: [0, -0.4, 0]}]"

static void drawing_repeats_and_leaves_the_world_alone(void **state)
{
    (void)state;
    Studio *watched = studio_open(SHOWER), *unwatched = studio_open(SHOWER);
    watched->view.exposure_s = unwatched->view.exposure_s = 0.02;
    for (int step = 0; step < 4; step++) {
        watched->view.width = WIDTH - 30 * step;
        studio_shoot(watched);
        assert_ok(ombro_world_step(watched->world, &error));
        assert_ok(ombro_world_step(unwatched->world, &error));
    }
    uint64_t hashes[2] = {0};
    assert_ok(ombro_world_hash(watched->world, &hashes[0], &error));
    assert_ok(ombro_world_hash(unwatched->world, &hashes[1], &error));
    assert_int_equal(hashes[0], hashes[1]);

    watched->view.width = WIDTH;
    studio_shoot(watched);
    studio_shoot(unwatched);
    assert_between(studio_covered_area(watched), 10, PIXELS);
    assert_memory_equal(watched->opacity, unwatched->opacity, sizeof watched->opacity);
    assert_memory_equal(watched->color, unwatched->color, sizeof watched->color);
    studio_close(watched);
    studio_shoot(unwatched);
    studio_close(unwatched);
}

static void views_come_from_the_scenes_cameras(void **state)
{
    (void)state;
    Studio *studio =
        studio_open("cameras:\n"
                    "- {name: wide, position_m: [1, 2, 3], look_at_m: [4, 5, 6], fov_y_deg: 70, "
                    "exposure_s: 0.004, f_number: 2, focus_m: 3}\n"
                    "- {name: normal, position_m: [0, 9, 0], look_at_m: [0, 0, 0], focal_mm: 50}");
    ombro_view *view = &studio->view;
    assert_ok(ombro_view_from_camera(studio->world, NULL, view, &error));
    assert_near(view->position_m[2], 3, 0);
    assert_near(view->look_at_m[0], 4, 0);
    assert_near(view->fov_y_deg, 70, 0);
    assert_near(view->exposure_s, 0.004, 0);
    assert_near(view->aperture_m, 0.012 / tan(35 * M_PI / 180) / 2, 1e-12);
    assert_near(view->focus_m, 3, 0);
    assert_fails(ombro_view_from_camera(studio->world, "tele", view, &error), OMBRO_BAD_INPUT,
                 "wide, normal");

    /* A 50 mm lens sees 27.0 degrees up a 35 mm frame. Looking down, x is right and -z is up. */
    assert_ok(ombro_view_from_camera(studio->world, "normal", view, &error));
    assert_near(view->fov_y_deg, 27.0, 0.02);
    assert_near(view->aperture_m, 0, 0);
    const double metres_per_pixel = 9 * 24.0 / 50 / HEIGHT;
    studio_add_drop(studio, (double[]){30 * metres_per_pixel, 0, -20 * metres_per_pixel},
                    (double[3]){0}, 0.006);
    studio_shoot(studio);
    assert_near(studio->opacity[MID_Y - 20][MID_X + 30] / studio_covered_area(studio), 1, 0.01);
    studio_close(studio);
}

static void check_refused_view(Studio *studio, ombro_view view, const char *part)
{
    assert_fails(ombro_renderer_draw(studio->renderer, &view, &error), OMBRO_BAD_INPUT, part);
}

#define CHECK_REFUSED(member, value, part)      \
    do {                                        \
        ombro_view view = studio->view;         \
        view.member = value;                    \
        check_refused_view(studio, view, part); \
    } while (0)

static void bad_requests_are_refused_and_do_no_harm(void **state)
{
    (void)state;
    Studio *studio = studio_open("");
    ombro_renderer *renderer = studio->renderer, *other = NULL;
    assert_fails(ombro_renderer_save(renderer, "unwritten.png", 0, &error), OMBRO_BAD_INPUT,
                 "no picture yet");
    CHECK_REFUSED(size, 8, "sizeof(ombro_view)");
    CHECK_REFUSED(width, 0, "no pixels");
    CHECK_REFUSED(height, 1 << 30, "too large");
    CHECK_REFUSED(fov_y_deg, 180, "fov_y_deg");
    CHECK_REFUSED(exposure_s, NAN, "exposure_s");
    CHECK_REFUSED(lag_s, 1, "lag_s");
    CHECK_REFUSED(position_m[1], INFINITY, "position_m");
    CHECK_REFUSED(look_at_m[2], 0, "same point");
    CHECK_REFUSED(flags, 8, "flags");
    CHECK_REFUSED(aperture_m, -1, "aperture_m");
    CHECK_REFUSED(focus_m, NAN, "focus_m");
    CHECK_REFUSED(camera, 2, "counted from 1");

    studio_shoot(studio);
    assert_fails(
        ombro_renderer_read(renderer, "colour", studio->color, sizeof studio->color, &error),
        OMBRO_BAD_INPUT, "it has color");
    assert_fails(
        ombro_renderer_read(renderer, "depth", studio->depth, sizeof studio->depth - 1, &error),
        OMBRO_BAD_INPUT, "needs room");
    assert_fails(ombro_renderer_present(renderer, 0, 1, 1, &error), OMBRO_BAD_INPUT,
                 "CURRENT_CONTEXT");
    assert_fails(
        ombro_renderer_create(studio->world, &(ombro_renderer_options){8, 1024}, &other, &error),
        OMBRO_BAD_INPUT, "flag");
    ombro_renderer_destroy(renderer);
    studio->renderer = NULL;
    const ombro_renderer_options borrowing = {sizeof borrowing, OMBRO_RENDER_CURRENT_CONTEXT};
    assert_fails(ombro_renderer_create(studio->world, &borrowing, &other, &error), OMBRO_BAD_INPUT,
                 "no OpenGL context");
    studio_close(studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawing_repeats_and_leaves_the_world_alone),
        cmocka_unit_test(views_come_from_the_scenes_cameras),
        cmocka_unit_test(bad_requests_are_refused_and_do_no_harm),
    };
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
