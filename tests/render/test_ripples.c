/* The field of ripples as it is drawn, and crowns. */
#include "tests/render/ripple_pool.h"

#include <stdio.h>

/* One renderer serves all, as its shaders and its table take a while. */
static int open_pool(void **state)
{
    *state = pool_open("");
    return 0;
}

static int close_pool(void **state)
{
    studio_close(*state);
    return 0;
}

/* Of the middle row, relative to what is expected, in the root mean square. */
static void check_profile(const Field *field, Hollow hollow, double tolerance)
{
    hollow.blur_m = 0.5 * PIXEL_M;
    const Profile expected = expected_profile(hollow, PIXEL_M);
    double errors[2] = {0}, sizes[2] = {0};
    for (int x = 0; x < WIDTH; x++) {
        errors[0] += pow(field->height[MID_Y][x] - expected.height[x], 2);
        errors[1] += pow(field->slope[MID_Y][x][0] - expected.slope[x], 2);
        sizes[0] += pow(expected.height[x], 2);
        sizes[1] += pow(expected.slope[x], 2);
    }
    printf("%g mm on %g mm at %g s: heights off by %.1f%%, slopes by %.1f%%\n",
           1e3 * hollow.radius_m, 1e3 * hollow.depth_m, hollow.age_s,
           100 * sqrt(errors[0] / sizes[0]), 100 * sqrt(errors[1] / sizes[1]));
    assert_between(sqrt(errors[0] / sizes[0]), 0, tolerance);
    assert_between(sqrt(errors[1] / sizes[1]), 0, tolerance);
}

static void rings_match_a_sum_of_plane_waves(void **state)
{
    /* The table has all but the last radius, which lies half way between two of its hollows. */
    const Hollow hollows[] = {{0.0056, 0.004, 1, 0.15, 0},
                              {0.0056, 0.004, 1, 0.4, 0},
                              {0.016, 0.008, 1, 0.4, 0},
                              {0.0056, 0.004, TRAY_DEPTH_M, 0.2, 0},
                              {0.0067, 0.004, 1, 0.3, 0}};
    for (size_t i = 0; i < sizeof hollows / sizeof *hollows; i++) {
        Studio *studio = calm_pool(state);
        Hollow hollow = hollows[i];
        const double x_m = hollow.depth_m < 1 ? -1.86 : 0,
                     y_m = hollow.depth_m < 1 ? TRAY_Y_M + TRAY_DEPTH_M : 0;
        look_down(studio, x_m + MID_X * PIXEL_M, y_m, 0, PIXEL_M);
        dent(studio, x_m, y_m, 0, hollow.radius_m, hollow.amplitude_m);
        float amplitude_m;
        size_t count;
        assert_ok(ombro_world_read(studio->world, "ripples.amplitude", &amplitude_m,
                                   sizeof amplitude_m, &count, &error));
        hollow.amplitude_m = amplitude_m;
        wait_s(studio, hollow.age_s);
        check_profile(shoot_field(studio), hollow, i < 4 ? 0.06 : 0.15);
    }
}

static void a_ripple_lives_until_it_is_as_flat_as_the_least_slope(void **state)
{
    const double radii_m[] = {0.0025, 0.006, 0.012};
    for (size_t i = 0; i < 3; i++) {
        Studio *studio = calm_pool(state);
        float life_s;
        size_t count;
        dent(studio, 0, 0, 0, radii_m[i], 0.25 * radii_m[i]);
        assert_ok(ombro_world_read(studio->world, "ripples.life", &life_s, sizeof life_s, &count,
                                   &error));
        const Profile last = expected_profile((Hollow){radii_m[i], 0.25 * radii_m[i], 1, life_s, 0},
                                              (0.02 + 0.5 * life_s) / WIDTH);
        double steepest = 0;
        for (int x = 0; x < WIDTH; x++)
            steepest = fmax(steepest, fabs(last.slope[x]));
        printf("%g mm lives %.2f s, to a slope of %.4f\n", 1e3 * radii_m[i], life_s, steepest);
        /* The estimate is of capillary rings. A wide hollow's slowest ones are steeper. */
        assert_between(steepest, 0.009, radii_m[i] < 0.01 ? 0.015 : 0.019);
    }
}

/* Where the water first swings by half as much as it does anywhere. Pictures over half a period
 * give each radius its swing. */
static double calm_radius_m(Studio *studio, double *age_s)
{
    double swings[WIDTH] = {0}, largest = 0;
    for (int picture = 0; picture < 4; picture++) {
        const Field *field = shoot_field(studio);
        for (int x = 0; x < WIDTH; x++)
            swings[x] = fmax(swings[x], fabsf(field->height[MID_Y][x]));
        wait_s(studio, 0.02);
        *age_s += 0.02;
    }
    for (int x = 0; x < WIDTH; x++)
        largest = fmax(largest, swings[x]);
    int x = 0;
    while (swings[x] < 0.5 * largest)
        x++;
    assert_between(swings[x / 3], 0, 0.1 * largest);
    return x * PIXEL_M;
}

static void the_calm_centre_grows_at_the_least_group_speed(void **state)
{
    Studio *studio = calm_pool(state);
    double age_s = 0.3, sums[5] = {0};
    dent(studio, 0, 0, 0, 0.012, 0.012);
    wait_s(studio, age_s);
    for (int i = 0; i < 4; i++) {
        const double at_s = age_s, radius_m = calm_radius_m(studio, &age_s);
        const double terms[] = {1, at_s, radius_m, at_s * at_s, at_s * radius_m};
        for (int j = 0; j < 5; j++)
            sums[j] += terms[j];
        wait_s(studio, 0.17);
        age_s += 0.17;
    }
    const double speed_m_s =
        (sums[0] * sums[4] - sums[1] * sums[2]) / (sums[0] * sums[3] - sums[1] * sums[1]);
    printf("the calm centre grows at %.4f m/s\n", speed_m_s);
    assert_near(speed_m_s, 0.178, 0.15 * 0.178);
}

static void slopes_add_and_follow_only_the_time(void **state)
{
    static Field parts[2];
    Studio *studio = NULL;
    for (int which = 1; which <= 3; which++) {
        studio = calm_pool(state);
        if (which & 1)
            dent(studio, 0.1, 0, 0, 0.008, 0.003);
        if (which & 2)
            dent(studio, 0.15, 0, 0.02, 0.005, -0.002);
        wait_s(studio, 0.2);
        if (which < 3)
            parts[which - 1] = *shoot_field(studio);
    }
    const Field *both = shoot_field(studio);
    assert_between(mean_square(both, 0, WIDTH, NULL), 1e-4, 1e-2);
    for (int i = 0; i < 2 * PIXELS; i++)
        assert_near(((const float *)both->slope)[i],
                    ((float *)parts[0].slope)[i] + ((float *)parts[1].slope)[i], 2e-3);
    parts[0] = *both;
    wait_s(studio, 0.01);
    studio->view.lag_s = 0.01;
    both = shoot_field(studio);
    for (int i = 0; i < PIXELS; i++)
        assert_near(((const float *)both->height)[i], ((float *)parts[0].height)[i], 1e-6);
}

static void rings_stop_at_a_ridge_and_keep_to_their_level(void **state)
{
    Studio *studio = calm_pool(state);
    look_down(studio, -2.02, TRAY_Y_M + TRAY_DEPTH_M, 0, 2 * PIXEL_M);
    dent(studio, -1.95, TRAY_Y_M, 0, 0.008, 0.008);
    dent(studio, -2.15, 0, 0, 0.008, 0.008);
    wait_s(studio, 0.55);
    const Field *field = shoot_field(studio);
    static float depths_m[HEIGHT][WIDTH];
    assert_ok(
        ombro_renderer_read(studio->renderer, "water_depth", depths_m, sizeof depths_m, &error));
    assert_near(depths_m[MID_Y][MID_X - 50], TRAY_DEPTH_M, 5e-4);
    assert_between(mean_square(field, MID_X + 85, WIDTH, NULL), 1e-6, 1);
    assert_true(mean_square(field, 0, MID_X - 20, NULL) == 0);
}

/* The slopes' energy is the same from any distance, and passes from normals to roughness. */
static void distance_turns_height_to_normals_and_those_to_roughness(void **state)
{
    Studio *studio = calm_pool(state);
    const Hollow hollow = {0.008, 0.006, 1, 0.2, 0};
    const double expected_m2 = expected_profile(hollow, PIXEL_M).slope_area_m2;
    const struct {
        double pixel_m, least_resolved, most_resolved;
        bool has_height;
    } views[] = {{0.0015, 0.85, 1, true},
                 {0.005, 0.3, 0.8, true},
                 {0.011, 0.02, 0.3, false},
                 {0.03, 0, 0.01, false},
                 {0.07, 0, 0, false}};
    dent(studio, 0, 0, 0, hollow.radius_m, hollow.amplitude_m);
    wait_s(studio, hollow.age_s);
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        look_down(studio, 0.001, 0, 0.002, views[i].pixel_m);
        const Field *field = shoot_field(studio);
        double resolved, highest_m = 0;
        const double area_m2 =
            mean_square(field, 0, WIDTH, &resolved) * PIXELS * pow(views[i].pixel_m, 2);
        for (int x = 0; x < WIDTH; x++)
            highest_m = fmax(highest_m, field->height[MID_Y][x]);
        printf("pixels of %g mm: %.2f of the energy, %.2f of it resolved\n", 1e3 * views[i].pixel_m,
               area_m2 / expected_m2, resolved);
        assert_near(area_m2, expected_m2, 0.15 * expected_m2);
        assert_between(resolved, views[i].least_resolved, views[i].most_resolved);
        assert_int_equal(highest_m > 0, views[i].has_height);
    }
    look_down(studio, 0, 0, 0, 0.0015);
    studio_set(studio, "render.ripple_half_resolution", "true");
    const double half_m2 =
        mean_square(shoot_field(studio), 0, WIDTH, NULL) * PIXELS * pow(0.0015, 2);
    studio_set(studio, "render.ripple_half_resolution", "false");
    assert_between(half_m2, 0.65 * expected_m2, expected_m2);
}

/* Of the level, from 9 to 14 cm out. */
static int crossings(const Field *field)
{
    int count = 0, side = 0;
    for (int x = 90; x < 140; x++) {
        const int now = (field->slope[MID_Y][x][0] > 0) - (field->slope[MID_Y][x][0] < 0);
        count += now != 0 && now == -side;
        side = now != 0 ? now : side;
    }
    return count;
}

static void the_scales_change_speed_count_and_visibility(void **state)
{
    Studio *studio = calm_pool(state);
    dent(studio, 0, 0, 0, 0.008, 0.004);
    wait_s(studio, 0.5);
    const int usual = crossings(shoot_field(studio));
    studio_set(studio, "render.ripple_rings", "2");
    assert_between(crossings(shoot_field(studio)), 1.6 * usual, 2.4 * usual);
    studio_set(studio, "render.ripple_rings", "1");
    studio_set(studio, "render.ripple_speed", "0.5");
    studio_set(studio, "render.ripple_visibility", "2");
    check_profile(shoot_field(studio), (Hollow){0.008, 0.008, 1, 0.25, 0}, 0.1);
    studio_set(studio, "render.ripple_speed", "1");
    studio_set(studio, "render.ripple_visibility", "1");
}

/* More than a tile gathers at once. All but one cancel. */
static void hundreds_of_rings_in_one_place_all_count(void **state)
{
    Studio *studio = calm_pool(state);
    enum { COUNT = 301 };
    for (int i = 0; i < COUNT; i++)
        dent(studio, 0, 0, 0, 0.008, i <= COUNT / 2 ? 0.003 : -0.003);
    wait_s(studio, 0.1);
    check_profile(shoot_field(studio), (Hollow){0.008, 0.003, 1, 0.1, 0}, 0.1);
    assert_int_equal(picture_count(studio, "ripples_in_view"), COUNT);
    look_down(studio, 1, 0, 0, PIXEL_M);
    shoot_field(studio);
    assert_int_equal(picture_count(studio, "ripples_in_view"), 0);
    assert_int_equal(picture_count(studio, "ripples_alive"), COUNT);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rings_match_a_sum_of_plane_waves),
        cmocka_unit_test(a_ripple_lives_until_it_is_as_flat_as_the_least_slope),
        cmocka_unit_test(the_calm_centre_grows_at_the_least_group_speed),
        cmocka_unit_test(slopes_add_and_follow_only_the_time),
        cmocka_unit_test(rings_stop_at_a_ridge_and_keep_to_their_level),
        cmocka_unit_test(distance_turns_height_to_normals_and_those_to_roughness),
        cmocka_unit_test(the_scales_change_speed_count_and_visibility),
        cmocka_unit_test(hundreds_of_rings_in_one_place_all_count),
        cmocka_unit_test(wind_roughens_open_water_by_cox_and_munk),
        cmocka_unit_test(a_splash_raises_a_crown_and_then_a_jet),
        cmocka_unit_test(odd_views_give_a_finite_field),
        cmocka_unit_test(rain_roughens_water_beyond_the_domain_alike),
        cmocka_unit_test(a_normal_map_tiles_and_its_faults_are_named),
    };
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    return can_draw() ? cmocka_run_group_tests(tests, open_pool, close_pool) : EXIT_SKIPPED;
}
