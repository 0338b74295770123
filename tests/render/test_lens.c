/* Defocus, against the thin lens. */
#include "tests/render/studio.h"

#include <stdlib.h>

/* One pixel wide, in the middle of a black wall. */
#define STAR                                                                          \
    "render: {ev100: 10, glare: 0, samples: 1}\nobjects:\n"                           \
    "- {name: wall, shape: box, size_m: [9, 9, 1e-4], position_m: [0, 0, -4.001], "   \
    "color: [0, 0, 0], metallic: 1}\n"                                                \
    "- {name: star, shape: box, size_m: [0.02, 0.02, 1e-4], position_m: [0, 0, -4], " \
    "luminance_cd_m2: [1e6, 0, 0]}\n"

static void set_blur(Studio *studio, double depth_m, double focus_m, double diameter_px)
{
    studio->view.focus_m = focus_m;
    studio->view.aperture_m = diameter_px / (FOCAL_PX * fabs(1 / focus_m - 1 / depth_m));
}

/* Of the pixels that are over half as bright as the middle. */
static double disc_diameter_px(const Studio *studio, int channel)
{
    int count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            count +=
                studio->luminance[y][x][channel] > 0.5 * studio->luminance[MID_Y][MID_X][channel];
    return 2 * sqrt(count / M_PI);
}

static void a_point_becomes_an_even_disc_with_all_its_light(void **state)
{
    (void)state;
    Studio *studio = studio_open(STAR);
    studio_shoot(studio);
    const double light = studio_total_luminance(studio, 0);
    assert_near(light, 1e6, 1e3);
    const double diameters_px[] = {2, 5, 6.5, 14, 28, 60, 115, 140};
    for (size_t i = 0; i < sizeof diameters_px / sizeof *diameters_px; i++) {
        const double diameter_px = diameters_px[i];
        set_blur(studio, 4, i % 2 ? 1 : 50, diameter_px);
        studio_shoot(studio);
        assert_near(studio_total_luminance(studio, 0) / light, 1, 0.01);
        assert_near(disc_diameter_px(studio, 0), diameter_px, 0.9 + 0.01 * diameter_px);
        const double even = light / (M_PI / 4 * diameter_px * diameter_px);
        for (int x = 0; diameter_px > 20 && x < 0.25 * diameter_px; x++)
            assert_near(studio->luminance[MID_Y + x / 2][MID_X - x][0] / even, 1, 0.02);
    }

    /* Near an edge, part of the disc falls outside the picture. */
    studio->view.look_at_m[1] = -5 * (MID_Y - 5) / FOCAL_PX;
    studio->view.aperture_m = 0;
    studio_shoot(studio);
    const double edge_light = studio_total_luminance(studio, 0);
    set_blur(studio, 3.75, 1, 40);
    studio_shoot(studio);
    assert_between(studio_total_luminance(studio, 0) / edge_light, 0.62, 0.72);

    studio->view.look_at_m[1] = 0;
    set_blur(studio, 1, 4, 100);
    studio_shoot(studio);
    assert_near(studio->luminance[MID_Y][MID_X][0] / light, 1, 0.002);
    studio_close(studio);
}

/* The edge of a green board runs down the middle, before a red wall. All shine evenly in blue. */
static void near_things_hide_far_ones(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        "render: {ev100: 10, glare: 0, samples: 1}\nobjects:\n"
        "- {name: board, shape: box, size_m: [2, 2, 1e-4], position_m: [-1.0025, 0, -1], "
        "luminance_cd_m2: [0, 1000, 500]}\n"
        "- {name: wall, shape: box, size_m: [90, 90, 1], position_m: [0, 0, -10.5], "
        "luminance_cd_m2: [1000, 0, 500]}");
    for (int diameter_px = 5; diameter_px <= 40; diameter_px *= 8) {
        set_blur(studio, 10, 1, diameter_px);
        studio_shoot(studio);
        for (int x = 0; x < WIDTH; x++) {
            assert_near(studio->luminance[MID_Y][x][0], x < MID_X ? 0 : 1000, 2);
            assert_near(studio->luminance[MID_Y][x][2], 500, 1.5);
        }
    }

    /* Out of focus the board covers a segment of the aperture, and the wall shows round it. */
    set_blur(studio, 1, 10, 40);
    studio_shoot(studio);
    for (int x = 0; x < WIDTH; x++) {
        const double chord = fmin(fmax((x - MID_X + 0.5) / 20, -1), 1);
        const double covered = (acos(chord) - chord * sqrt(1 - chord * chord)) / M_PI;
        assert_near(studio->luminance[MID_Y][x][1], 1000 * covered, 30);
        assert_near(studio->luminance[MID_Y][x][2], 500, 1.5);
    }
    studio_close(studio);
}

/* A drop beside the star glints with a green lamp. */
static void glass_and_street_have_their_own_focus(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        STAR "panes: [{name: pane, center_m: [0, 0, -0.1], size_m: [0.2, 0.2], unevenness: 0}]\n"
             "lights: [{name: lamp, position_m: [-0.99, 0, -3.96], color: [0, 1, 0]}]");
    studio_add_cap(studio, "pane", 1, 0.1 - 0.025, 0.1, 2e-3, 60);
    studio_shoot(studio);
    const double star = studio_total_luminance(studio, 0),
                 glint = studio_total_luminance(studio, 1);
    const double peak = studio->luminance[MID_Y][MID_X - 50][1];
    assert_between(peak / glint, 0.2, 1);

    set_blur(studio, 4, 0.1, 12);
    studio_shoot(studio);
    assert_near(disc_diameter_px(studio, 0), 12, 1);
    assert_near(studio->luminance[MID_Y][MID_X - 50][1] / peak, 1, 0.15);

    set_blur(studio, 0.1, 4, 40);
    studio_shoot(studio);
    assert_near(studio->luminance[MID_Y][MID_X][0] / star, 1, 0.01);
    assert_near(studio_total_luminance(studio, 1) / glint, 1, 0.05);
    assert_near(studio->luminance[MID_Y + 10][MID_X - 50][1] * M_PI * 20 * 20 / glint, 1, 0.08);
    studio_close(studio);
}

/* The pane passes through the focus at a slant, and mist covers all of it. */
static void glass_stays_whole_across_the_focus(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        "objects: [{name: sign, shape: box, size_m: [9, 0.05, 0.1], position_m: [0, 0, -4], "
        "luminance_cd_m2: [1000, 1000, 1000]}]\n"
        "panes: [{name: pane, center_m: [0, 0, -1], size_m: [2, 1], normal: [1, 0, 2], mist: 1}]");
    set_blur(studio, 4, 1, 24);
    studio_shoot(studio);
    for (int x = MID_X - 80; x < MID_X + 80; x++)
        assert_near(studio->luminance[MID_Y][x + 1][0] / studio->luminance[MID_Y][x][0], 1, 0.04);
    studio_close(studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_becomes_an_even_disc_with_all_its_light),
        cmocka_unit_test(near_things_hide_far_ones),
        cmocka_unit_test(glass_and_street_have_their_own_focus),
        cmocka_unit_test(glass_stays_whole_across_the_focus),
    };
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
