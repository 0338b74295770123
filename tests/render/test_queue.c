/* On a GPU: pictures that the host queues far ahead, against the same ones each waited for. */
#include "tests/render/studio.h"

#include <stdlib.h>

/* So large that the GPU needs far longer for a picture than the host does. */
enum { WIDE = 3840, HIGH = 2160, FILM_BYTES = sizeof(float[3]) * WIDE * HIGH, PICTURES = 16 };

/* Each picture has other places for its meshes, lights, limbs and leaves. */
#define YARD                                                                                 \
    EVEN_SKY                                                                                 \
    "sim: {max_particles: 1000, dt_s: 0.05}\nwind: {velocity_m_s: [6, 0, 0], gust_m_s: 2}\n" \
    "render: {ev100: 10, antialias: true, samples: 4, rasterizer: %s}\n"                     \
    "objects:\n  - {name: floor, shape: plane, size_m: [40, 1, 40], material: brick}\n"      \
    "  - {name: cart, shape: box, material: brick, position_m: [-1, 0.5, -4], "              \
    "velocity_m_s: [1, 0, 0]}\n"                                                             \
    "  - {name: ada, shape: walker, position_m: [1, 0, -5], velocity_m_s: [1.3, 0, 0]}\n"    \
    "  - {name: tree, shape: tree, size_m: [2, 3, 2], position_m: [-2, 0, -6], sway: 4}\n"   \
    "lights: [{name: lamp, parent: cart, position_m: [0, 1.5, 1], intensity_cd: 4000, "      \
    "shadows: false}]\n"                                                                     \
    "cameras: [{name: eye, position_m: [0, 1.5, 0], look_at_m: [0, 1, -5]}]\n"

/* The luminance of the last of some continued views, which holds something of each. */
static float *film(const char *rasterizer, bool waits)
{
    Studio *studio = studio_openf(YARD, rasterizer);
    studio->view.width = WIDE;
    studio->view.height = HIGH;
    studio->view.flags = OMBRO_VIEW_CONTINUED;
    assert_ok(ombro_view_from_camera(studio->world, "eye", &studio->view, &error));
    for (int i = 0; i < PICTURES; i++) {
        studio_step(studio, 1);
        assert_ok(ombro_renderer_draw(studio->renderer, &studio->view, &error));
        if (waits)
            assert_ok(ombro_renderer_wait(studio->renderer, &error));
    }
    float *luminance = malloc(FILM_BYTES);
    assert_non_null(luminance);
    assert_ok(ombro_renderer_read(studio->renderer, "luminance", luminance, FILM_BYTES, &error));
    studio_close(studio);
    return luminance;
}

static void compare_films(const char *rasterizer)
{
    float *waited = film(rasterizer, true), *queued = film(rasterizer, false);
    size_t differing = 0, sky = 0;
    for (size_t i = 0; i < FILM_BYTES / sizeof(float); i++) {
        differing += queued[i] != waited[i];
        sky += fabsf(waited[i] - 600) < 1;
    }
    free(waited);
    free(queued);
    assert_between((double)sky / (3.0 * WIDE * HIGH), 0.1, 0.6);
    assert_int_equal(differing, 0);
}

static void queued_pictures_are_the_same_with_the_compute_rasterizer(void **state)
{
    (void)state;
    compare_films("compute");
}

static void queued_pictures_are_the_same_with_the_hardware_rasterizer(void **state)
{
    (void)state;
    compare_films("hardware");
}

/* In software each pass is finished before the next is queued. */
static bool has_queue(void)
{
    Studio *studio = studio_open("");
    const bool is_software = studio_is_software(studio);
    studio_close(studio);
    return !is_software;
}

int main(void)
{
    if (!can_draw() || !has_queue())
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queued_pictures_are_the_same_with_the_compute_rasterizer),
        cmocka_unit_test(queued_pictures_are_the_same_with_the_hardware_rasterizer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
