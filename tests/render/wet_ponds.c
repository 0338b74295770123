/* Deep water against the laws of Fresnel, Snell, and Beer and Lambert. */
#include "tests/render/wet.h"

#define LEVEL_M (-1.0)
#define DEPTH_M 0.4
#define ALBEDO 0.6

/* Blue shows the bed, red a lamp on a board over the water, and green one on the bed. */
static const double LAMP_M[3] = {0.9, -0.4, -4}, SUNK_M[3] = {-0.6, -1.399, -2.6};

static int open_pond(void **state)
{
    *state = studio_open(
        "ground: {cell_m: 0.25}\n"
        "domain: {min_m: [-6, -2, -14], max_m: [6, 1, 1]}\n"
        "render: {ev100: 10, glare: 0, samples: 1, water_color: [0, 0, 0]}\n"
        "ponds: [{name: pond, center_m: [0, -1, -6.5]}]\n"
        "objects:\n"
        "- {name: bed, shape: plane, size_m: [12, 15], position_m: [0, -1.4, -6.5], material: "
        "plastic, color: [0, 0, 0.6]}\n"
        "- {name: post, shape: box, size_m: [0.3, 1, 0.3], position_m: [-2, -0.9, -4.15], "
        "material: "
        "plastic, color: [0, 0, 0]}\n"
        "- {name: board, shape: box, size_m: [1, 1.2, 0.001], position_m: [0.9, -0.6, -4.002], "
        "material: plastic, color: [0, 0, 0]}\n"
        "- {name: lamp, shape: box, size_m: [0.3, 0.3, 0.001], position_m: [0.9, -0.4, -4], "
        "material: plastic, color: [0, 0, 0], luminance_cd_m2: [500, 0, 0]}\n"
        "- {name: sunk, shape: plane, size_m: [0.1, 0.1], position_m: [-0.6, -1.399, -2.6], "
        "material: plastic, color: [0, 0, 0], luminance_cd_m2: [0, 500, 0]}\n");
    return 0;
}

static void light_pond(Studio *studio, double sky_cd_m2, double sun_lx, double turbidity_per_m)
{
    studio_set(studio, "sky.luminance_cd_m2", "[%g, %g, %g]", sky_cd_m2, sky_cd_m2, sky_cd_m2);
    studio_set(studio, "sky.horizon_cd_m2", "[%g, %g, %g]", sky_cd_m2, sky_cd_m2, sky_cd_m2);
    studio_set(studio, "lights.sun.illuminance_lx", "%g", sun_lx);
    studio_set(studio, "render.turbidity_per_m", "%g", turbidity_per_m);
}

static double incidence(const Studio *studio, int x, int y)
{
    double ray[3];
    sight_ray(studio, x, y, ray);
    return acos(-ray[1]);
}

/* From 8 to 83 degrees. */
static void water_mirrors_the_sky_by_fresnels_law(void **state)
{
    Studio *studio = *state;
    light_pond(studio, 1000, 0, 1e5);
    for (int pitch_deg = 29; pitch_deg <= 60; pitch_deg += 31) {
        pitch_down(studio, pitch_deg);
        studio_shoot(studio);
        for (int y = 0; y < HEIGHT; y++) {
            const double expected = 1000 * fresnel(incidence(studio, MID_X, y), 1, WATER);
            assert_near(studio->luminance[y][MID_X][2], expected, 0.005 * expected);
        }
    }
}

/* Of one channel, over the rows from `top` on. Returns its sum. */
static double centroid(const Studio *studio, int channel, int top, double place[2])
{
    double sums[3] = {0};
    for (int y = top; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double light = studio->luminance[y][x][channel];
            sums[0] += light * x, sums[1] += light * y, sums[2] += light;
        }
    }
    place[0] = sums[0] / sums[2];
    place[1] = sums[1] / sums[2];
    return sums[2];
}

static void an_image_lies_as_far_under_the_surface_as_its_object_is_over_it(void **state)
{
    Studio *studio = *state;
    light_pond(studio, 0, 0, 0);
    pitch_down(studio, 15);
    studio_shoot(studio);
    const double image_m[3] = {LAMP_M[0], 2 * LEVEL_M - LAMP_M[1], LAMP_M[2]};
    double expected[2], found[2];
    place_of(studio, image_m, expected);
    centroid(studio, 0, MID_Y, found);
    assert_near(found[0], expected[0], 0.6);
    assert_near(found[1], expected[1], 0.8);
    const int x = (int)lround(expected[0]), y = (int)lround(expected[1]);
    const double luminance = 500 * fresnel(incidence(studio, x, y), 1, WATER);
    assert_near(studio->luminance[y][x][0], luminance, 0.01 * luminance);
}

/* The board's top is just under the picture's, and what lies beyond that is sky. */
static void what_ends_inside_the_picture_has_no_second_image(void **state)
{
    Studio *studio = *state;
    light_pond(studio, 1000, 0, 1e5);
    pitch_down(studio, 20);
    studio_shoot(studio);
    double end[2];
    place_of(studio, (double[]){LAMP_M[0], 2 * LEVEL_M, LAMP_M[2]}, end);
    const int x = (int)lround(end[0]);
    assert_near(studio->luminance[(int)end[1] - 8][x][2], 0, 20);
    for (int y = (int)end[1] + 2; y < HEIGHT; y++) {
        const double expected = 1000 * fresnel(incidence(studio, x, y), 1, WATER);
        assert_near(studio->luminance[y][x][2], expected, 0.005 * expected);
    }
}

static void the_bed_is_displaced_by_snells_law(void **state)
{
    Studio *studio = *state;
    light_pond(studio, 0, 0, 0);
    pitch_down(studio, 25);
    studio_shoot(studio);
    const double reach_m = hypot(SUNK_M[0], SUNK_M[2]);
    double low = 0, high = M_PI / 2;
    for (int i = 0; i < 40; i++) {
        const double angle = (low + high) / 2;
        const double reached_m =
            -LEVEL_M * tan(angle) + (LEVEL_M - SUNK_M[1]) * tan(asin(sin(angle) / WATER));
        *(reached_m < reach_m ? &low : &high) = angle;
    }
    const double share = -LEVEL_M * tan(low) / reach_m;
    double expected[2], straight[2], found[2];
    place_of(studio, (double[]){SUNK_M[0] * share, LEVEL_M, SUNK_M[2] * share}, expected);
    place_of(studio, SUNK_M, straight);
    centroid(studio, 1, 0, found);
    assert_between(straight[1] - expected[1], 10, 30);
    assert_near(found[0], expected[0], 0.6);
    assert_near(found[1], expected[1], 0.6);
}

/* The sun is overhead. Light leaves by Fresnel's law in place of its diffuse mean. */
static void turbidity_dims_the_bed_along_both_ways(void **state)
{
    Studio *studio = *state;
    pitch_down(studio, 40);
    for (int turbidity_per_m = 0; turbidity_per_m <= 3; turbidity_per_m += 3) {
        light_pond(studio, 0, 2000, turbidity_per_m);
        studio_shoot(studio);
        for (int y = 0; y < HEIGHT; y++) {
            const double angle = incidence(studio, MID_X, y);
            const double way_m = DEPTH_M * (1 + 1 / cos(asin(sin(angle) / WATER)));
            const double expected = 2000 / M_PI * wet_albedo(ALBEDO) / (1 - DIFFUSE_OUTSIDE) *
                                    (1 - fresnel(angle, 1, WATER)) * exp(-turbidity_per_m * way_m);
            assert_near(studio->luminance[y][MID_X][2], expected, 0.01 * expected);
        }
    }
}

static void water_too_murky_to_show_its_bed_has_its_own_colour(void **state)
{
    Studio *studio = *state;
    light_pond(studio, 0, 2000, 1e5);
    studio_set(studio, "render.water_color", "[0.3, 0.2, 0.1]");
    pitch_down(studio, 40);
    studio_shoot(studio);
    studio_set(studio, "render.water_color", "[0, 0, 0]");
    const double passed = 1 - fresnel(incidence(studio, MID_X, MID_Y), 1, WATER);
    for (int i = 0; i < 3; i++)
        assert_near(studio->luminance[MID_Y][MID_X][i], 2000 / M_PI * (0.3 - 0.1 * i) * passed, 1);
}

static void depth_ends_at_the_surface_and_a_post_has_its_waterline(void **state)
{
    Studio *studio = *state;
    pitch_down(studio, 0);
    studio_shoot(studio);
    for (int y = MID_Y + 25; y < HEIGHT; y++) {
        assert_near(studio->depth[y][MID_X], -LEVEL_M * FOCAL_PX / (y - MID_Y), 1e-3);
        assert_near(studio->water_depth[y][MID_X], DEPTH_M, 1e-4);
    }
    const int post_x = MID_X - 100;
    for (int y = MID_Y + 22; y < MID_Y + 69; y++) {
        const double under_m = LEVEL_M + 4 * (y - MID_Y) / FOCAL_PX;
        assert_near(studio->water_depth[y][post_x], fmax(under_m, 0), 1e-3);
        assert_near(studio->depth[y][post_x], fmin(4, -LEVEL_M * FOCAL_PX / (y - MID_Y)), 1e-3);
    }
}

static void the_surface_hides_a_drop_under_it(void **state)
{
    Studio *studio = *state;
    pitch_down(studio, 30);
    studio->view.exposure_s = 0;
    studio_add_drop(studio, (double[]){0, -1.2, -2}, (double[]){0, 0, 0}, 6e-3);
    studio_shoot(studio);
    assert_true(studio_covered_area(studio) == 0);
    studio_add_drop(studio, (double[]){0, -0.9, -2}, (double[]){0, 0, 0}, 6e-3);
    studio_shoot(studio);
    assert_between(studio_covered_area(studio), 0.1, 0.4);
}

/* From under the water, from its very level, from just over it, from below the bed and from afar.
 */
static void odd_views_give_finite_light(void **state)
{
    static const double heights_m[] = {-1.2, LEVEL_M, LEVEL_M + 1e-5, -3, 1e5};
    Studio *studio = *state;
    light_pond(studio, 500, 2000, 1);
    memcpy(studio->view.look_at_m, (double[]){0, LEVEL_M, -5}, sizeof(double[3]));
    for (size_t i = 0; i < sizeof heights_m / sizeof *heights_m; i++) {
        studio->view.position_m[1] = heights_m[i];
        studio_shoot(studio);
        for (int channel = 0; channel < 3; channel++)
            assert_between(studio_total_luminance(studio, channel), 1, 1e4 * PIXELS);
    }
}

int test_ponds(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_mirrors_the_sky_by_fresnels_law),
        cmocka_unit_test(an_image_lies_as_far_under_the_surface_as_its_object_is_over_it),
        cmocka_unit_test(what_ends_inside_the_picture_has_no_second_image),
        cmocka_unit_test(the_bed_is_displaced_by_snells_law),
        cmocka_unit_test(turbidity_dims_the_bed_along_both_ways),
        cmocka_unit_test(water_too_murky_to_show_its_bed_has_its_own_colour),
        cmocka_unit_test(depth_ends_at_the_surface_and_a_post_has_its_waterline),
        cmocka_unit_test(the_surface_hides_a_drop_under_it),
        cmocka_unit_test(odd_views_give_finite_light)};
    return cmocka_run_group_tests(tests, open_pond, close_studio);
}
