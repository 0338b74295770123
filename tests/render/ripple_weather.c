/* Tests of what else moves the water: wind, crowns, rain beyond the domain and a normal map. */
#include "tests/render/ripple_pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void wind_roughens_open_water_by_cox_and_munk(void **state)
{
    Studio *studio = calm_pool(state);
    double resolved, far_resolved;
    assert_true(mean_square(shoot_field(studio), 0, WIDTH, NULL) == 0);
    studio_set(studio, "wind.velocity_m_s", "[6, 0, 0]");
    const double expected = 5.12e-3 * 6;
    /* Gusts come in patches, which a strip of 480 m evens out. */
    look_down(studio, -0.3, 0, 0, 3);
    const double mean = mean_square(shoot_field(studio), MID_X, MID_X + 1, &far_resolved);
    const double here = shoot_field(studio)->variance[MID_Y][MID_X];
    look_down(studio, -0.3, 0, 0, 0.003);
    const double near = mean_square(shoot_field(studio), 0, WIDTH, &resolved);
    printf("mean square slope %.4f, of %.4f\n", mean, expected);
    assert_near(mean, expected, 0.1 * expected);
    assert_near(near, here, 0.25 * here);
    assert_true(resolved > 0.7 && far_resolved < 1e-3);
    look_down(studio, 3.7, 0, 0, PIXEL_M);
    assert_between(mean_square(shoot_field(studio), 0, WIDTH, NULL), 0, 0.01 * expected);
    look_down(studio, -1.8, TRAY_Y_M, 0, PIXEL_M);
    assert_between(mean_square(shoot_field(studio), 0, WIDTH, NULL), 1e-6, 0.03 * expected);
    studio_set(studio, "wind.velocity_m_s", "[0, 0, 0]");
}

/* The highest row that crowns change, as a height above the middle of the picture. */
static double splash_height_m(Studio *studio)
{
    static float bare[HEIGHT][WIDTH][3];
    studio_set(studio, "render.crowns", "false");
    studio_shoot(studio);
    memcpy(bare, studio->luminance, sizeof bare);
    studio_set(studio, "render.crowns", "true");
    studio_shoot(studio);
    for (int y = 0; y < MID_Y; y++)
        for (int x = 0; x < WIDTH; x++)
            if (fabsf(studio->luminance[y][x][1] - bare[y][x][1]) > 5)
                return (MID_Y - y) * 0.3e-3;
    return 0;
}

void a_splash_raises_a_crown_and_then_a_jet(void **state)
{
    Studio *studio = calm_pool(state);
    memcpy(studio->view.position_m, (double[]){0, 0.03, 0.3}, sizeof(double[3]));
    memcpy(studio->view.look_at_m, (double[]){0, 0, 0}, sizeof(double[3]));
    studio_zoom(studio, 1000);
    studio_add_drop(studio, (double[]){0, 0.006, 0}, (double[]){0, -6.5, 0}, 2e-3);
    wait_s(studio, 0.01);
    assert_between(splash_height_m(studio), 0.004, 0.012);
    assert_int_equal(picture_count(studio, "crowns_in_view"), 1);

    studio_set(studio, "render.view", "impacts");
    studio_shoot(studio);
    assert_int_equal(picture_count(studio, "splash"), 1);
    assert_true(studio->color[MID_Y][MID_X][0] > 2 * studio->color[MID_Y][MID_X][1]);
    studio_set(studio, "render.view", "picture");

    wait_s(studio, 0.07);
    assert_between(splash_height_m(studio), 0.012, 0.022);
    wait_s(studio, 0.06);
    assert_true(splash_height_m(studio) == 0);
}

void rain_roughens_water_beyond_the_domain_alike(void **state)
{
    (void)state;
    if (!getenv("OMBRO_SLOW_TESTS"))
        skip();
    Studio *studio =
        studio_open("rain: {rate_mm_h: 20}\nsplash: {model: none}\nground: {cell_m: 0.2}\n"
                    "domain: {min_m: [-1.2, 0, -1.2], max_m: [1.2, 0.1, 1.2]}\n"
                    "objects: [{name: lake, shape: plane, material: water}]\n"
                    "render: {samples: 1}");
    wait_s(studio, 1.2);
    look_down(studio, 0, 0, 0, 0.05);
    const Field *field = shoot_field(studio);
    double inside = 0;
    for (int i = 0; i < 32 * 32; i++)
        inside += field->variance[MID_Y - 16 + i / 32][MID_X - 16 + i % 32] / (32 * 32);
    assert_near(field->variance[MID_Y][0], inside, 0.25 * inside);
    studio_close(studio);
}

void odd_views_give_a_finite_field(void **state)
{
    if (!getenv("OMBRO_SLOW_TESTS"))
        skip();
    Studio *studio = calm_pool(state);
    const double views[][6] = {
        {0, 1e-4, 0, 1, 1e-4, 0}, {0, -0.1, 0, 0.1, 0, 0}, {0, 0.002, 0, 0, -1, 0}};
    studio_set(studio, "wind.velocity_m_s", "[20, 0, 0]");
    studio_add_drop(studio, (double[]){0.02, 0.01, 0}, (double[]){0, -300, 0}, 1e-2);
    dent(studio, 0, 0, 0, 0.045, 0.045);
    wait_s(studio, 0.01);
    studio_zoom(studio, 60);
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        memcpy(studio->view.position_m, views[i], sizeof(double[3]));
        memcpy(studio->view.look_at_m, views[i] + 3, sizeof(double[3]));
        assert_between(mean_square(shoot_field(studio), 0, WIDTH, NULL), 0, 2);
        assert_ok(ombro_renderer_read(studio->renderer, "luminance", studio->luminance,
                                      sizeof studio->luminance, &error));
        assert_between(studio_total_luminance(studio, 1), 0, 1e4 * PIXELS);
    }
}

void a_normal_map_tiles_and_its_faults_are_named(void **state)
{
    (void)state;
    char path[] = "/tmp/ombro-map-XXXXXX", yaml[128];
    FILE *file = fdopen(mkstemp(path), "wb");
    snprintf(yaml, sizeof yaml, ", water_normal_map: %s, water_normal_map_size_m: 0.1", path);
    /* Two texels whose slopes along x are -0.25 and 0.25. */
    fputs("P6 2 1 255\n\x9e\x80\xf8\x62\x80\xf8", file);
    fclose(file);
    Studio *studio = pool_open(yaml);
    double resolved;
    look_down(studio, 0, 0, 0, PIXEL_M);
    const Field *field = shoot_field(studio);
    assert_near(field->slope[MID_Y][MID_X + 25][0], -0.25, 0.02);
    assert_near(field->slope[MID_Y][MID_X + 75][0], 0.25, 0.02);
    look_down(studio, 0, 0, 0, 0.2);
    assert_near(mean_square(shoot_field(studio), MID_X - 4, MID_X + 4, &resolved), 0.0625, 0.005);
    assert_between(resolved, 0, 0.01);

    ombro_renderer *renderer = NULL;
    assert_int_equal(truncate(path, 2), 0);
    assert_fails(ombro_renderer_create(studio->world, NULL, &renderer, &error), OMBRO_BAD_INPUT,
                 "is damaged");
    unlink(path);
    assert_fails(ombro_renderer_create(studio->world, NULL, &renderer, &error), OMBRO_BAD_INPUT,
                 "render.water_normal_map");
    studio_close(studio);
}
