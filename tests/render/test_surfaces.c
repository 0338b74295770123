/* Surfaces, lights and sky against photometry. */
#include "tests/render/studio.h"

#include <stdio.h>
#include <stdlib.h>

#define WALL(finish)                                                                  \
    "objects: [{name: wall, shape: plane, size_m: [20, 20], position_m: [0, 0, -4], " \
    "rotation_deg: [90, 0, 0], " finish "}]\n"

/* Plastic has no texture. This reflects the same highlights in red and green, so their difference
 * is its diffuse light. */
#define RED_WALL WALL("material: plastic, color: [1, 0, 0], roughness: 1, metallic: 0")

/* What a dielectric lets through to be scattered, except at grazing angles. */
static const double TRANSMITTED = 0.96;

static double illuminance_lx(const Studio *studio, int x, int y)
{
    return (studio->luminance[y][x][0] - studio->luminance[y][x][1]) * M_PI / TRANSMITTED;
}

/* On the wall at a pixel, from a lamp of one candela; and the angle from -z at which it shines. */
static double lamp_illuminance_lx(const double lamp_m[3], double range_m, int x, int y,
                                  double *angle_deg)
{
    double ray[3];
    pixel_ray(x, y, ray);
    const double height_m = lamp_m[2] + 4;
    const double distance_m =
        hypot(hypot(4 * ray[0] - lamp_m[0], 4 * ray[1] - lamp_m[1]), height_m);
    if (angle_deg)
        *angle_deg = acos(height_m / distance_m) * 180 / M_PI;
    return fmax(1 - pow(distance_m / range_m, 4), 0) * height_m / pow(distance_m, 3);
}

static void a_point_light_follows_the_inverse_square_and_cosine_laws(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        RED_WALL
        "lights: [{name: lamp, position_m: [0.5, 0.3, -2.5], intensity_cd: 900, range_m: 2.8}]");
    studio_shoot(studio);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double expected =
                900 * lamp_illuminance_lx((double[]){0.5, 0.3, -2.5}, 2.8, x, y, NULL);
            assert_near(illuminance_lx(studio, x, y), expected, 0.01 * expected + 0.02);
        }
    }
    studio_close(studio);
}

static void a_spot_is_a_point_light_within_its_cone(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        RED_WALL "lights: [{name: lamp, type: spot, position_m: [-0.4, 0, -2], direction: [0, 0, "
                 "-3], cone_deg: [20, 30], intensity_cd: 900, range_m: 50}]");
    studio_shoot(studio);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double angle_deg = 0;
            const double full =
                900 * lamp_illuminance_lx((double[]){-0.4, 0, -2}, 50, x, y, &angle_deg);
            assert_between(illuminance_lx(studio, x, y) / full,
                           angle_deg < 20   ? 0.99
                           : angle_deg < 29 ? 1e-3
                                            : 0,
                           angle_deg > 30.01 ? 0
                           : angle_deg > 21  ? 0.9
                                             : 1.01);
        }
    }
    studio_close(studio);
}

static void the_sun_follows_the_cosine_law_and_live_edits(void **state)
{
    (void)state;
    Studio *studio = studio_open(RED_WALL "lights: [{name: sun, type: sun, illuminance_lx: 2000}]");
    for (int angle_deg = 0; angle_deg <= 120; angle_deg += 30) {
        const double angle = angle_deg * M_PI / 180;
        studio_set(studio, "lights.sun.direction", "[%.9f, 0, %.9f]", sin(angle), -cos(angle));
        studio_shoot(studio);
        assert_near(illuminance_lx(studio, MID_X, MID_Y), 2000 * fmax(cos(angle), 0), 4);
    }
    studio_close(studio);
}

/* Seen and lit head-on, GGX gives E F / (4 pi alpha^2), with alpha the square of the roughness. */
static void a_metal_has_the_highlight_of_ggx(void **state)
{
    (void)state;
    Studio *studio = studio_open(WALL("material: plastic, color: [0.9, 0.6, 0.3], roughness: 0.4, "
                                      "metallic: 1") "lights: [{name: sun, type: "
                                                     "sun, direction: [0, 0, -1], "
                                                     "illuminance_lx: 100}]");
    studio_shoot(studio);
    const double peak = 100 / (4 * M_PI * pow(0.4, 4));
    for (int i = 0; i < 3; i++)
        assert_near(studio->luminance[MID_Y][MID_X][i], (0.9 - 0.3 * i) * peak, 0.003 * peak);
    /* Where the half vector tilts by t, the distribution falls as below. */
    const double tilt = 0.5 * atan(60 / FOCAL_PX);
    const double fall = 1 / pow(pow(cos(tilt), 2) + pow(sin(tilt) / 0.16, 2), 2);
    const double expected = 0.9 * peak * fall / cos(2 * tilt);
    assert_near(studio->luminance[MID_Y][MID_X + 60][0], expected, 0.02 * expected);
    studio_close(studio);
}

/* The CIE overcast sky has L (1 + 2 sin elevation) / 3, and lights level ground with 7 pi L / 9. */
static void the_sky_is_overcast_and_lights_the_ground(void **state)
{
    (void)state;
    Studio *studio =
        studio_open("sky: {luminance_cd_m2: [900, 900, 900]}\n"
                    "objects: [{name: floor, shape: plane, size_m: [9, 9], "
                    "position_m: [0, -1, 0], material: plastic, color: [1, 0, 0], roughness: 1}]");
    studio_shoot(studio);
    assert_near(studio->luminance[MID_Y - 70][MID_X][2], 300 * (1 + 2 * sin(atan(70 / FOCAL_PX))),
                1);
    assert_true(isinf(studio->depth[0][0]));
    assert_near(illuminance_lx(studio, MID_X, HEIGHT - 1) / (7 * M_PI * 900 / 9), 1, 0.03);
    studio_close(studio);
}

static void a_white_ball_vanishes_in_even_light(void **state)
{
    (void)state;
    Studio *studio = studio_open("sky: {luminance_cd_m2: [300, 300, 300], horizon_cd_m2: [300, "
                                 "300, 300], ground_albedo: 1}\n"
                                 "objects: [{name: ball, shape: sphere, position_m: [0, 0, -2], "
                                 "material: plastic, color: [1, 1, 1], roughness: 0.3}]");
    studio_shoot(studio);
    assert_near(studio->depth[MID_Y][MID_X], 1.5, 0.01);
    for (int y = 0; y < HEIGHT; y++)
        assert_near(studio->luminance[y][MID_X][1], 300, 1);
    studio_close(studio);
}

/* Of a ball of 1 m at 3 m, where a pixel's ray meets it well inside the outline; else false. */
static bool ball_normal(double center_x_m, int x, int y, double normal[3])
{
    double ray[3];
    pixel_ray(x, y, ray);
    const double square = ray[0] * ray[0] + ray[1] * ray[1] + 1, half = ray[0] * center_x_m + 3;
    const double inside = half * half - square * (center_x_m * center_x_m + 9 - 0.25);
    const double depth_m = (half - sqrt(fmax(inside, 0))) / square;
    normal[0] = 2 * (depth_m * ray[0] - center_x_m);
    normal[1] = 2 * depth_m * ray[1];
    normal[2] = 2 * (3 - depth_m);
    return inside > 0.05;
}

/* A wrong triangle or instance for any sample would show as a wrong normal. */
static void instances_of_a_fine_mesh_are_shaded_as_balls(void **state)
{
    (void)state;
    Studio *studio =
        studio_open("lights: [{name: sun, type: sun, direction: [-2, -3, -6]}]\nobjects:\n"
                    "- {name: a, shape: sphere, material: plastic, color: [1, 0, 0], position_m: "
                    "[-0.7, 0, -3]}\n"
                    "- {name: b, shape: sphere, material: plastic, color: [0.5, 0, 0], position_m: "
                    "[0.7, 0, -3], rotation_deg: [0, 130, 0]}");
    studio_shoot(studio);
    int checked = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double normal[3];
            if (!ball_normal(x < MID_X ? -0.7 : 0.7, x, y, normal))
                continue;
            const double cosine = fmax((2 * normal[0] + 3 * normal[1] + 6 * normal[2]) / 7, 0);
            assert_near(illuminance_lx(studio, x, y) / (x < MID_X ? 1000 : 500), cosine, 0.01);
            checked++;
        }
    }
    assert_between(checked, 5000, 7000);
    studio_close(studio);
}

enum { MAX_LAMPS = 300 };

static void lamp_place(int index, double place_m[3])
{
    place_m[0] = 6 * fmod(index * 0.7548776662, 1) - 3;
    place_m[1] = 4 * fmod(index * 0.5698402910, 1) - 2;
    place_m[2] = -3.7 + 2 * fmod(index * 0.4142135624, 1);
}

/* Odd lamps are spots that point every way, if there are to be any. */
static Studio *open_with_lamps(double range_m, bool has_spots)
{
    char *scene = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&scene, &size);
    fputs(RED_WALL "rain: {rate_mm_h: 0}\nlights:\n", out);
    for (int i = 0; i < MAX_LAMPS; i++) {
        double at_m[3];
        lamp_place(i, at_m);
        fprintf(out,
                "  - {name: l%d, type: %s, position_m: [%.9f, %.9f, %.9f], intensity_cd: 10, "
                "range_m: %g, direction: [%.3f, %.3f, %.3f], cone_deg: [5, %d]}\n",
                i, has_spots && i % 2 ? "spot" : "point", at_m[0], at_m[1], at_m[2], range_m,
                sin(i), cos(i), sin(3 * i) - 0.5, 10 + i % 81);
    }
    fclose(out);
    Studio *studio = studio_open(scene);
    free(scene);
    for (int i = 0; has_spots && i < MAX_LAMPS; i++) {
        double at_m[3];
        lamp_place(7 * i + MAX_LAMPS, at_m);
        studio_add_drop(studio, at_m, (double[]){0, -5, 0}, 0.006);
    }
    return studio;
}

static void clusters_change_nothing(void **state)
{
    (void)state;
    Studio *studio = open_with_lamps(1.2, true), *clustered = malloc(sizeof *clustered);
    studio_shoot(studio);
    *clustered = *studio;
    studio_set(studio, "render.clusters", "false");
    studio_shoot(studio);
    assert_between(illuminance_lx(studio, MID_X, MID_Y), 1, 1e4);
    assert_between(studio_covered_area(studio), 1, 1e4);
    assert_memory_equal(clustered->luminance, studio->luminance, sizeof studio->luminance);
    free(clustered);
    studio_close(studio);
}

/* With this range, the lists of the middle clusters overflow and those of the corners do not. */
static void full_clusters_lose_no_light(void **state)
{
    (void)state;
    Studio *studio = open_with_lamps(2.6, false);
    studio_shoot(studio);
    for (int y = 0; y < HEIGHT; y += 4) {
        for (int x = 0; x < WIDTH; x += 4) {
            double expected = 0, at_m[3];
            for (int i = 0; i < MAX_LAMPS; i++) {
                lamp_place(i, at_m);
                expected += 10 * lamp_illuminance_lx(at_m, 2.6, x, y, NULL);
            }
            assert_near(illuminance_lx(studio, x, y), expected, 0.01 * expected);
        }
    }
    studio_close(studio);
}

/* Two sheets a ten-thousandth of their distance apart, the farther drawn last. */
static void check_depth(double distance_m)
{
    char scene[512];
    snprintf(scene, sizeof scene,
             "lights: [{name: sun, type: sun, direction: [0, 0, -1]}]\nobjects:\n"
             "- {name: a, shape: plane, scale: %g, position_m: [0, 0, %g], rotation_deg: [90, 0, "
             "0], material: plastic, color: [1, 0, 0]}\n"
             "- {name: b, shape: plane, scale: %g, position_m: [0, 0, %g], rotation_deg: [90, 0, "
             "0], material: plastic, color: [0, 1, 0]}",
             distance_m, -distance_m, distance_m, -1.0001 * distance_m);
    Studio *studio = studio_open(scene);
    studio->view.look_at_m[2] = -distance_m;
    studio_shoot(studio);
    for (int y = MID_Y - 50; y < MID_Y + 50; y++) {
        assert_near(studio->depth[y][y + 40], distance_m, 1e-5 * distance_m);
        assert_near(illuminance_lx(studio, y + 40, y), 1000, 5);
    }
    studio_close(studio);
}

static void depth_is_as_fine_at_a_centimetre_as_at_a_kilometre(void **state)
{
    (void)state;
    check_depth(0.01);
    check_depth(1000);
}

static int count_grey_pixels(Studio *studio)
{
    studio_shoot(studio);
    int count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            count += studio->luminance[y][x][0] > 5 && studio->luminance[y][x][0] < 25;
    return count;
}

static void samples_smooth_edges(void **state)
{
    (void)state;
    /* A square of 100 pixels a side at about 31 cd/m2, turned a little. */
    Studio *studio = studio_open(
        "lights: [{name: sun, type: sun, direction: [0, 0, -1], illuminance_lx: 100}]\n"
        "objects: [{name: card, shape: plane, size_m: [1, 1], position_m: [0, 0, -2], "
        "rotation_deg: [90, 0, 10], material: plastic, color: [1, 1, 1], roughness: 1}]");
    assert_between(count_grey_pixels(studio), 200, 400);
    studio_set(studio, "render.samples", "1");
    assert_int_equal(count_grey_pixels(studio), 0);
    studio_close(studio);
}

static double mean_level(const Studio *studio, int x, int y)
{
    double sum = 0;
    for (int row = y - 8; row < y + 8; row++)
        for (int column = x - 8; column < x + 8; column++)
            sum += studio->color[row][column][1];
    return sum / 256;
}

/* sRGB shows 18% grey as 117.6 of 255, which only dithering can give. */
static void tones_are_srgb_below_the_shoulder_and_never_clip_hard(void **state)
{
    (void)state;
    const double grey = 0.18 * 1.2 * 1024;
    Studio *studio = studio_open("");
    studio_set(studio, "sky.luminance_cd_m2", "[%g, %g, %g]", grey, grey, grey);
    studio_set(studio, "sky.horizon_cd_m2", "[%g, %g, %g]", grey, grey, grey);
    studio_shoot(studio);
    assert_near(mean_level(studio, 20, 20), 117.65, 0.15);
    assert_near(mean_level(studio, 20, HEIGHT - 20), 0, 0);
    double before = 117.65;
    for (int ev = 9; ev >= 5; ev--) {
        studio_set(studio, "render.ev100", "%d", ev);
        studio_shoot(studio);
        assert_between(mean_level(studio, 20, 20), before + 2, 254);
        before = mean_level(studio, 20, 20);
    }
    studio_close(studio);
}

static void glare_spreads_evenly_round_a_bright_thing(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        "lights: [{name: sun, type: sun, direction: [0, 0, -1], illuminance_lx: 200000}]\n"
        "objects: [{name: card, shape: box, size_m: [0.1, 0.1, 0.01], position_m: [0, 0, -2], "
        "material: plastic, color: [1, 1, 1]}]");
    studio_shoot(studio);
    assert_near(mean_level(studio, MID_X + 20, MID_Y), 0, 0);
    studio_set(studio, "render.glare", "0.1");
    studio_shoot(studio);
    const double near = mean_level(studio, MID_X + 20, MID_Y);
    assert_between(near, 10, 128);
    assert_near(mean_level(studio, MID_X - 19, MID_Y), near, 0.15 * near);
    assert_near(mean_level(studio, MID_X, MID_Y + 20), near, 0.15 * near);
    assert_between(mean_level(studio, MID_X + 50, MID_Y), 0, 0.3 * near);
    studio_close(studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_light_follows_the_inverse_square_and_cosine_laws),
        cmocka_unit_test(a_spot_is_a_point_light_within_its_cone),
        cmocka_unit_test(the_sun_follows_the_cosine_law_and_live_edits),
        cmocka_unit_test(a_metal_has_the_highlight_of_ggx),
        cmocka_unit_test(the_sky_is_overcast_and_lights_the_ground),
        cmocka_unit_test(a_white_ball_vanishes_in_even_light),
        cmocka_unit_test(instances_of_a_fine_mesh_are_shaded_as_balls),
        cmocka_unit_test(clusters_change_nothing),
        cmocka_unit_test(full_clusters_lose_no_light),
        cmocka_unit_test(depth_is_as_fine_at_a_centimetre_as_at_a_kilometre),
        cmocka_unit_test(samples_smooth_edges),
        cmocka_unit_test(tones_are_srgb_below_the_shoulder_and_never_clip_hard),
        cmocka_unit_test(glare_spreads_evenly_round_a_bright_thing),
    };
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
