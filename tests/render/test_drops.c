/* Rain up close, and its styles. */
#include "tests/render/studio.h"

#define BACK_LIGHT \
    "lights: [{name: sun, type: sun, direction: [0.3, 0, 1], illuminance_lx: 1000}]\n"

/* It falls through the middle of the picture, half a metre off, over 120 pixels. */
static Studio *open_streak(double diameter_m)
{
    Studio *studio = studio_open(BACK_LIGHT);
    studio_add_drop(studio, POINT(0, -0.15, -0.5), POINT(0, -6, 0), diameter_m);
    studio->view.exposure_s = 0.05;
    studio_shoot(studio);
    return studio;
}

/* Of the rows' light along that streak, at a frequency and over their mean. */
static double beading(const Studio *studio, double frequency_hz)
{
    double sums[3] = {0};
    for (int y = MID_Y - 55; y <= MID_Y + 55; y++) {
        const double light =
                         studio_mean(studio, 0, y, WIDTH, 1) * (1 + cos(M_PI * (y - MID_Y) / 56)),
                     turn = 2 * M_PI * frequency_hz * 0.05 * y / 120;
        sums[0] += light;
        sums[1] += light * cos(turn);
        sums[2] += light * sin(turn);
    }
    return 2 * hypot(sums[1], sums[2]) / sums[0];
}

static void a_streak_is_beaded_at_rayleighs_frequency_and_keeps_its_light(void **state)
{
    (void)state;
    Studio *studio = open_streak(0.002);
    const double even = studio_total_luminance(studio, 1);
    assert_between(beading(studio, 122), 0, 0.1);
    studio_set(studio, "render.streak_highlights", "1");
    studio_shoot(studio);
    assert_between(beading(studio, 122), 0.6, 1.2);
    assert_between(beading(studio, 70) + beading(studio, 180), 0, 0.25);
    assert_near(studio_total_luminance(studio, 1), even, 0.15 * even);
    studio_close(studio);
}

static void the_style_keys_scale_colour_and_shape_a_streak(void **state)
{
    (void)state;
    Studio *studio = open_streak(0.002);
    const double area = studio_covered_area(studio), light = studio_total_luminance(studio, 1);
    studio_set(studio, "render.streak_width", "2");
    studio_set(studio, "render.streak_opacity", "1.5");
    studio_set(studio, "render.streak_color", "[0, 0.5, 1]");
    studio_shoot(studio);
    assert_near(studio_covered_area(studio), 6 * area, 0.2 * area);
    assert_near(studio_total_luminance(studio, 1), 3 * light, 0.1 * light);
    assert_near(studio_total_luminance(studio, 0), 0, 0);
    studio_set(studio, "render.streak_shape", "teardrop");
    studio_shoot(studio);
    assert_near(studio_covered_area(studio), 6 * area, 0.3 * area);
    assert_near(studio_mean(studio, 0, MID_Y, WIDTH, 70) /
                    studio_mean(studio, 0, MID_Y - 70, WIDTH, 70),
                7, 0.8);
    /* As 6 s (1 - s), the middle half of a spindle has 11/16 of its light. */
    studio_set(studio, "render.streak_shape", "spindle");
    studio_shoot(studio);
    assert_near(studio_mean(studio, 0, MID_Y - 30, WIDTH, 60) * 60 /
                    (studio_mean(studio, 0, MID_Y - 70, WIDTH, 140) * 140),
                11.0 / 16, 0.03);
    studio_set(studio, "lights.sun.illuminance_lx", "0");
    studio_set(studio, "render.streak_glow", "0.5");
    studio_shoot(studio);
    assert_near(studio_total_luminance(studio, 2) / studio_covered_area(studio), 0.5 * 1228.8, 15);
    studio_set(studio, "render.streak_share", "0");
    studio_shoot(studio);
    assert_near(studio_covered_area(studio), 0, 0);
    studio_close(studio);
}

static int lit_columns(const Studio *studio)
{
    int count = 0;
    for (int x = 0; x < WIDTH; x++)
        count += studio->luminance[MID_Y][x][1] > 0.1 * studio->luminance[MID_Y][MID_X][1];
    return count;
}

static void a_streak_has_the_blur_of_its_own_depth(void **state)
{
    (void)state;
    Studio *studio = open_streak(0.002);
    const double light = studio_total_luminance(studio, 1), area = studio_covered_area(studio);
    studio->view.aperture_m = 0.04;
    studio->view.focus_m = 1000;
    studio_shoot(studio);
    assert_near(lit_columns(studio), 0.04 * FOCAL_PX / 0.5, 1.5);
    assert_near(studio_total_luminance(studio, 1), light, 0.03 * light);
    assert_near(studio_covered_area(studio), area, 0.03 * area);
    /* In focus it stays sharp before a blurred sky. */
    studio->view.focus_m = 0.5;
    studio_shoot(studio);
    assert_between(lit_columns(studio), 1, 2);
    studio->view.focus_m = 1000;
    studio_set(studio, "render.defocus", "false");
    studio_shoot(studio);
    assert_between(lit_columns(studio), 1, 2);
    studio_close(studio);
}

static void a_frozen_drop_is_flattened_and_shows_the_world_upside_down(void **state)
{
    (void)state;
    Studio *studio = studio_open("sky: {luminance_cd_m2: [600, 600, 600], horizon_cd_m2: [600, "
                                 "600, 600], ground_albedo: 0}");
    studio_add_drop(studio, POINT(0, 0, -0.1), POINT(0, -9, 0), 0.005);
    studio_zoom(studio, 1600);
    studio_shoot(studio);
    assert_near(studio->luminance[MID_Y - 15][MID_X][1], studio->luminance[MID_Y + 15][MID_X][1],
                3);
    studio_set(studio, "render.close_drops", "true");
    studio_shoot(studio);
    double height = 0, width = 0;
    for (int i = 0; i < HEIGHT; i++) {
        height += studio->opacity[i][MID_X];
        width += studio->opacity[MID_Y][MID_X - MID_Y + i];
    }
    /* Beard and Chuang (1987) have 0.706 at 5 mm. */
    assert_near(height / width, 0.706, 0.015);
    assert_near(cbrt(width * width * height), 80, 1);
    assert_between(studio->luminance[MID_Y - 15][MID_X][1], 0, 40);
    assert_between(studio->luminance[MID_Y + 15][MID_X][1], 520, 600);
    studio_close(studio);
}

static void small_streaks_have_the_same_light_from_the_froxels(void **state)
{
    (void)state;
    Studio *studio =
        studio_open("rain: {rate_mm_h: 50}\nsplash: {model: none}\ndomain: {min_m: [-2, -1.5, -7], "
                    "max_m: [2, 1.5, -4]}\n"
                    "lights: [{name: lamp, position_m: [1, 2, -9], intensity_cd: 20000}]");
    studio->view.exposure_s = 0.01;
    studio_shoot(studio);
    const double exact = studio_total_luminance(studio, 1);
    studio_set(studio, "render.haze", "true");
    studio_set(studio, "render.froxels", "40");
    studio_shoot(studio);
    const double both = studio_total_luminance(studio, 1);
    studio_set(studio, "render.streak_share", "0");
    studio_shoot(studio);
    assert_near(both - studio_total_luminance(studio, 1), exact, 0.06 * exact);
    studio_close(studio);
}

/* Before a wall 2.5 m off, over many pictures: the pixels' mean cover, and how many have any. */
static void measure_cover(const char *sim, double covers[2])
{
    Studio *studio = studio_openf(
        "rain: {rate_mm_h: 25}\nsplash: {model: none}\nsim: {dt_s: 0.05, %s}\ndomain: {min_m: [-6, "
        "-2, -10], max_m: [6, 4, 2]}\n"
        "cameras: [{name: main, position_m: [0, 0, 0], look_at_m: [0, 0, -1], fov_y_deg: 44}]\n"
        "objects: [{name: wall, shape: box, size_m: [5, 4, 0.01], position_m: [0, 0, -2.5]}]",
        sim);
    studio->view.exposure_s = 0.001;
    covers[0] = covers[1] = 0;
    for (int i = 0; i < 40; i++) {
        assert_ok(ombro_world_step(studio->world, &error));
        studio_shoot(studio);
        covers[0] += studio_covered_area(studio) / 40 / PIXELS;
        for (int j = 0; j < PIXELS; j++)
            covers[1] += (studio->opacity[j / WIDTH][j % WIDTH] > 0) / 40.0 / PIXELS;
    }
    print_message("%s: cover %.5f, in %.4f of the pixels\n", sim, covers[0], covers[1]);
    studio_close(studio);
}

static void a_small_budget_covers_the_near_picture_as_every_drop_does(void **state)
{
    (void)state;
    skip_unless_slow();
    double every[2], detailed[2], even[2];
    measure_cover("max_particles: 2400000", every);
    measure_cover("max_particles: 200000", detailed);
    measure_cover("max_particles: 200000, detail_share: 0", even);
    assert_near(detailed[0], every[0], 0.15 * every[0]);
    assert_near(detailed[1], every[1], 0.05 * every[1]);
    assert_true(even[1] < 0.5 * every[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_streak_is_beaded_at_rayleighs_frequency_and_keeps_its_light),
        cmocka_unit_test(the_style_keys_scale_colour_and_shape_a_streak),
        cmocka_unit_test(a_streak_has_the_blur_of_its_own_depth),
        cmocka_unit_test(a_frozen_drop_is_flattened_and_shows_the_world_upside_down),
        cmocka_unit_test(small_streaks_have_the_same_light_from_the_froxels),
        cmocka_unit_test(a_small_budget_covers_the_near_picture_as_every_drop_does),
    };
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
