/* On a GPU: CUDA writing into OpenGL's buffer, the copy through the host and the CPU back end must
 * all give one picture. */
#include "tests/render/studio.h"

#include <stdio.h>

static ombro_status open_street(ombro_backend backend, ombro_world **world, ombro_error *error)
{
    const ombro_world_options options = {.size = sizeof options, .backend = backend};
    ombro_scene *scene = NULL;
    ombro_status status = ombro_scene_open("street", &scene, error);
    status = status ? status : ombro_scene_set(scene, "sim.max_particles", "1000000", error);
    status = status ? status : ombro_scene_set(scene, "render.max_streaks", "100000", error);
    status = status ? status : ombro_world_create(scene, &options, world, error);
    ombro_scene_destroy(scene);
    return status;
}

static Studio *street_studio(ombro_backend backend, uint32_t flags)
{
    ombro_world *world = NULL;
    assert_ok(open_street(backend, &world, &error));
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

static void every_path_gives_the_same_picture(void **state)
{
    (void)state;
    Studio *studios[] = {street_studio(OMBRO_BACKEND_CUDA, 0),
                         street_studio(OMBRO_BACKEND_CUDA, OMBRO_RENDER_NO_INTEROP),
                         street_studio(OMBRO_BACKEND_CPU, 0)};
    assert_true(has_interop(studios[0]));
    assert_false(has_interop(studios[1]));
    for (int frame = 0; frame < 5; frame++) {
        for (int i = 0; i < 3; i++) {
            for (int step = 0; step < 3; step++)
                assert_ok(ombro_world_step(studios[i]->world, &error));
            studio_shoot(studios[i]);
            assert_between(studio_covered_area(studios[i]), 10, PIXELS);
            assert_true(memcmp(studios[i]->color, studios[0]->color, sizeof studios[0]->color) ==
                        0);
            assert_memory_equal(studios[i]->opacity, studios[0]->opacity,
                                sizeof studios[0]->opacity);
        }
    }
    for (int i = 0; i < 3; i++)
        studio_close(studios[i]);
}

int main(void)
{
    ombro_world *world = NULL;
    ombro_error error;
    const bool lacks_gpu = open_street(OMBRO_BACKEND_CUDA, &world, &error) == OMBRO_UNAVAILABLE;
    ombro_world_destroy(world);
    if (lacks_gpu)
        puts(error.message);
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_path_gives_the_same_picture)};
    return lacks_gpu || !can_draw() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
