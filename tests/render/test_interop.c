/* On a GPU: CUDA writing into OpenGL's buffer, the copy through the host and the CPU back end must
 * all give one picture. */
#include "tests/render/host.h"

#include <stdio.h>

static ombro_status open_world(const char *name, ombro_backend backend, ombro_world **world,
                               ombro_error *error)
{
    const ombro_world_options options = {.size = sizeof options, .backend = backend};
    ombro_scene *scene = NULL;
    ombro_status status = ombro_scene_open(name, &scene, error);
    status = status ? status : ombro_scene_set(scene, "sim.max_particles", "1000000", error);
    status = status ? status : ombro_scene_set(scene, "render.max_streaks", "100000", error);
    status = status ? status : ombro_scene_set(scene, "sim.spin_up_s", "20", error);
    status = status ? status : ombro_world_create(scene, &options, world, error);
    ombro_scene_destroy(scene);
    return status;
}

static Studio *open_studio(const char *name, ombro_backend backend, uint32_t flags)
{
    ombro_world *world = NULL;
    assert_ok(open_world(name, backend, &world, &error));
    Studio *studio = studio_for_world(world, flags);
    assert_ok(ombro_view_from_camera(world, NULL, &studio->view, &error));
    studio->view.lag_s = 0.004;
    return studio;
}

static bool has_interop(const Studio *studio)
{
    char *report = NULL;
    assert_ok(ombro_renderer_report(studio->renderer, &report, &error));
    const bool has = report && strstr(report, "\"interop\": true");
    ombro_free(report);
    return has;
}

static double wet_pixels(const Studio *studio)
{
    double sum = 0;
    for (int i = 0; i < PIXELS; i++)
        sum += studio->wetness[i / WIDTH][i % WIDTH][0];
    return sum;
}

/* With a pane, heavy drops run on it, so that there are particles and wiped mist as well as caps.
 */
static void compare_paths(const char *name, const char *pane)
{
    Studio *studios[] = {open_studio(name, OMBRO_BACKEND_CUDA, 0),
                         open_studio(name, OMBRO_BACKEND_CUDA, OMBRO_RENDER_NO_INTEROP),
                         open_studio(name, OMBRO_BACKEND_CPU, 0)};
    for (int i = 0; pane && i < 3 * 5; i++)
        studio_add_cap(studios[i % 3], pane, 0, 0.2 + 0.02 * floor(i / 3.0), 0.2, 3.5e-3, 60);
    assert_true(has_interop(studios[0]));
    assert_false(has_interop(studios[1]));
    for (int frame = 0; frame < 5; frame++) {
        for (int i = 0; i < 3; i++) {
            for (int step = 0; step < 3; step++)
                assert_ok(ombro_world_step(studios[i]->world, &error));
            studio_shoot(studios[i]);
            assert_between(studio_covered_area(studios[i]), strcmp(name, "pond") ? 10 : 0.1,
                           PIXELS);
            assert_true(memcmp(studios[i]->color, studios[0]->color, sizeof studios[0]->color) ==
                        0);
            assert_memory_equal(studios[i]->opacity, studios[0]->opacity,
                                sizeof studios[0]->opacity);
            assert_between(studio_wet_area(studios[i]), pane ? 50 : 0, pane ? PIXELS : 0);
            assert_memory_equal(studios[i]->water, studios[0]->water, sizeof studios[0]->water);
            assert_memory_equal(studios[i]->wetness, studios[0]->wetness,
                                sizeof studios[0]->wetness);
            assert_memory_equal(studios[i]->water_depth, studios[0]->water_depth,
                                sizeof studios[0]->water_depth);
            assert_between(wet_pixels(studios[i]), 0.1 * PIXELS, PIXELS);
        }
    }
    for (int i = 0; i < 3; i++)
        studio_close(studios[i]);
}

static void every_path_gives_the_same_street(void **state)
{
    (void)state;
    compare_paths("street", NULL);
}

static void every_path_gives_the_same_window(void **state)
{
    (void)state;
    compare_paths("window", "window");
}

static void every_path_gives_the_same_pond(void **state)
{
    (void)state;
    compare_paths("pond", NULL);
}

static void every_path_gives_the_same_droplet(void **state)
{
    (void)state;
    static float first[HEIGHT][WIDTH][3];
    for (int i = 0; i < 3; i++) {
        const ombro_world_options options = {
            .size = sizeof options, .backend = i < 2 ? OMBRO_BACKEND_CUDA : OMBRO_BACKEND_CPU};
        ombro_scene *scene = NULL;
        ombro_world *world = NULL;
        assert_ok(ombro_scene_open("droplet", &scene, &error));
        assert_ok(ombro_scene_set(scene, "resolved.spacing_um", "160", &error));
        assert_ok(ombro_world_create(scene, &options, &world, &error));
        ombro_scene_destroy(scene);
        Studio *studio = studio_for_world(world, i == 1 ? OMBRO_RENDER_NO_INTEROP : 0);
        assert_int_equal(has_interop(studio), i == 0);
        assert_ok(ombro_view_from_camera(world, NULL, &studio->view, &error));
        studio_shoot(studio);
        const double before = studio_total_luminance(studio, 1);
        studio_step(studio, 40);
        studio->view.lag_s = 3e-5;
        studio_shoot(studio);
        assert_true(studio_total_luminance(studio, 1) != before);
        if (i == 0)
            memcpy(first, studio->luminance, sizeof first);
        assert_memory_equal(studio->luminance, first, sizeof first);
        studio_close(studio);
    }
}

/* It maps only one of the buffers that the renderer shares. */
static void an_overlay_is_the_same_from_either_back_end(void **state)
{
    (void)state;
    static float first[HEIGHT][WIDTH][4];
    for (int i = 0; i < 2; i++) {
        Host *host =
            host_for_studio(open_studio("shelter", i ? OMBRO_BACKEND_CPU : OMBRO_BACKEND_CUDA, 0));
        host->overlay.exposure_s = 0.01;
        host->overlay.clip_from_world[13] = -host->overlay.clip_from_world[5];
        for (int step = 0; step < 3; step++) {
            assert_ok(ombro_world_step(host->studio->world, &error));
            host_clear(host, 0, 1);
            host_overlay(host);
        }
        int lit = 0;
        for (int j = 0; j < PIXELS; j++)
            lit += host->pixels[j / WIDTH][j % WIDTH][0] > 0;
        assert_true(lit > PIXELS / 10);
        if (i == 0)
            memcpy(first, host->pixels, sizeof first);
        assert_memory_equal(host->pixels, first, sizeof first);
        host_close(host);
    }
}

int main(void)
{
    ombro_world *world = NULL;
    ombro_error error;
    const bool lacks_gpu =
        open_world("gauge", OMBRO_BACKEND_CUDA, &world, &error) == OMBRO_UNAVAILABLE;
    ombro_world_destroy(world);
    if (lacks_gpu)
        puts(error.message);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_gives_the_same_street),
        cmocka_unit_test(every_path_gives_the_same_pond),
        cmocka_unit_test(every_path_gives_the_same_window),
        cmocka_unit_test(every_path_gives_the_same_droplet),
        cmocka_unit_test(an_overlay_is_the_same_from_either_back_end)};
    return lacks_gpu || !can_draw() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
