/* The prepass in compute shaders, against geometry and against OpenGL's own rasteriser. */
#include "tests/render/studio.h"

static float kept_depth[HEIGHT][WIDTH], kept_luminance[HEIGHT][WIDTH][3];

/* Of the pixels, where the two rasterisers give another depth or another light. */
static double differing_share(Studio *studio)
{
    studio_set(studio, "render.rasterizer", "hardware");
    studio_shoot(studio);
    memcpy(kept_depth, studio->depth, sizeof kept_depth);
    memcpy(kept_luminance, studio->luminance, sizeof kept_luminance);
    studio_set(studio, "render.rasterizer", "compute");
    studio_shoot(studio);
    int count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const float depth_m = studio->depth[y][x], light = studio->luminance[y][x][1];
            const bool is_alike =
                fabsf(1 / depth_m - 1 / kept_depth[y][x]) <= 2e-3f / kept_depth[y][x] &&
                fabsf(light - kept_luminance[y][x][1]) <= 12;
            if (!is_alike && count++ % 8 == 0)
                print_message("(%d, %d): %g m and %g cd/m2, not %g and %g\n", x, y, depth_m, light,
                              kept_depth[y][x], kept_luminance[y][x][1]);
        }
    return (double)count / PIXELS;
}

/* OpenGL rounds corners to a 256th of a pixel, which moves a few samples across an edge. */
static void both_rasterisers_draw_the_same(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        EVEN_SKY
        "objects:\n"
        "  - {name: ground, shape: plane, position_m: [0, -1.3, 0]}\n"
        "  - {name: car, shape: car, position_m: [1.5, -1.3, -6], rotation_deg: [0, 30, 0]}\n"
        "  - {name: ball, shape: sphere, position_m: [-1, 0, -3]}\n"
        "  - {name: wall, shape: box, size_m: [0.2, 4, 30], position_m: [-3, 0, 0]}\n");
    /* At round numbers whole edges run through samples, which each may give to either side. */
    studio_look(studio, POINT(0.013, 0.027, 0), POINT(0.031, -0.017, -1));
    assert_between(differing_share(studio), 0, 0.002);
    studio_set(studio, "render.samples", "1");
    assert_between(differing_share(studio), 0, 0.001);
    studio_close(studio);
}

static void leaves_are_cut_out_alike(void **state)
{
    (void)state;
    Studio *studio =
        studio_open(EVEN_SKY "objects: [{name: tree, shape: tree, position_m: [0, -5, -8]}]");
    assert_between(differing_share(studio), 0, 0.02);
    assert_between(studio_mean(studio, 0, 0, WIDTH, HEIGHT), 300, 570);
    studio_close(studio);
}

/* Its triangles pass the eye, so OpenGL would have to clip them. */
static void a_floor_has_its_depth_up_to_the_horizon(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        EVEN_SKY
        "objects: [{name: floor, shape: plane, size_m: [4000, 4000], position_m: [0, -1, 0]}]");
    studio_set(studio, "render.rasterizer", "compute");
    studio_set(studio, "render.samples", "1");
    studio_shoot(studio);
    for (int y = MID_Y + 1; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_near(studio->depth[y][x] * (y - MID_Y) / FOCAL_PX, 1, 1e-5);
    studio_close(studio);
}

static void no_sample_sees_out_of_a_closed_ball(void **state)
{
    (void)state;
    Studio *studio =
        studio_open(EVEN_SKY "objects: [{name: ball, shape: sphere, size_m: [9, 9, 9], "
                             "material: metal, color: [0, 0, 0]}]");
    studio_set(studio, "render.rasterizer", "compute");
    studio_set(studio, "render.samples", "1");
    for (int i = 0; i < 6; i++) {
        studio_look(studio, POINT(0, 0, 0), POINT(sin(i), 0.5 * i * (i % 2 ? 1 : -1), cos(i)));
        studio_shoot(studio);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                assert_between(studio->depth[y][x], 3, 4.501);
    }
    studio_close(studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_rasterisers_draw_the_same),
        cmocka_unit_test(leaves_are_cut_out_alike),
        cmocka_unit_test(a_floor_has_its_depth_up_to_the_horizon),
        cmocka_unit_test(no_sample_sees_out_of_a_closed_ball),
    };
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
