/* Streaks against geometry and optics. */
#include "tests/render/studio.h"

#include <stdlib.h>

static const double STILL[3] = {0, 0, 0};

/* A ball's image, in pixels. */
static double projected_area(const double position_m[3], double diameter_m)
{
    const double depth_m = -position_m[2], radius_px = 0.5 * diameter_m * FOCAL_PX / depth_m;
    return M_PI * radius_px * radius_px * hypot(hypot(position_m[0], position_m[1]), depth_m) /
           depth_m;
}

/* Of the opacity along a direction in the picture (x right, y up), in pixels from its middle. */
typedef struct Spread {
    double mean, variance;
} Spread;

static Spread spread_along(const Studio *studio, double angle)
{
    double first = 0, second = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double along = (x - MID_X) * cos(angle) + (MID_Y - y) * sin(angle);
            first += studio->opacity[y][x] * along;
            second += studio->opacity[y][x] * along * along;
        }
    }
    const double area = studio_covered_area(studio), mean = first / area;
    return (Spread){mean, second / area - mean * mean};
}

/* The camera backs away from one drop, which takes it through every way of drawing. */
static void check_streak(double angle)
{
    const double speed_m_s = 6, diameter_m = 0.006;
    Studio *studio = studio_open("");
    studio_add_drop(studio, STILL, (double[]){speed_m_s * cos(angle), speed_m_s * sin(angle), 0},
                    diameter_m);
    const struct {
        double depth_m, length_px;
    } cases[] = {{10, 12}, {2, 20}, {2, 70}, {0.8, 40}, {0.2, 50}, {0.03, 40}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double depth_m = cases[i].depth_m, length_px = cases[i].length_px;
        studio->view.position_m[2] = depth_m;
        studio->view.look_at_m[2] = 0;
        studio->view.exposure_s = length_px * depth_m / FOCAL_PX / speed_m_s;
        studio_shoot(studio);
        const double middle_m[3] = {0.5 * length_px * depth_m / FOCAL_PX, 0, -depth_m};
        const double area = projected_area(middle_m, diameter_m);
        assert_near(studio_covered_area(studio), area, 0.02 * area);

        /* A line of length L has variance L^2 / 12, and a disc of radius r adds r^2 / 4. */
        const Spread along = spread_along(studio, angle),
                     across = spread_along(studio, angle + M_PI_2);
        assert_near(along.mean, -0.5 * length_px, 0.15);
        assert_near(sqrt(12 * (along.variance - area / (4 * M_PI))), length_px, 0.3);
        assert_near(across.mean, 0, 0.1);
        assert_near(across.variance, area / (4 * M_PI), 0.25 + 0.02 * area / (4 * M_PI));
    }
    studio_close(studio);
}

static void a_streak_is_speed_times_exposure_long_and_covers_the_drops_area(void **state)
{
    (void)state;
    const double angles_deg[] = {-90, -47, 163};
    for (size_t i = 0; i < sizeof angles_deg / sizeof *angles_deg; i++)
        check_streak(angles_deg[i] * M_PI / 180);
}

static void without_exposure_a_drop_is_a_disc(void **state)
{
    (void)state;
    Studio *studio = studio_open("");
    studio_add_drop(studio, (double[]){0, 0, -0.06}, (double[]){0, -9, 0}, 0.006);
    studio_shoot(studio);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double outside_px = hypot(x - MID_X, y - MID_Y) - 10;
            if (fabs(outside_px) > 0.8)
                assert_near(studio->opacity[y][x], outside_px < 0, 0.01);
        }
    }
    assert_near(studio->opacity[MID_Y][MID_X + 10], 0.5, 0.05);
    assert_near(studio->opacity[MID_Y + 10][MID_X], 0.5, 0.05);
    studio_close(studio);
}

static void lag_moves_a_drop_back_along_its_path(void **state)
{
    (void)state;
    Studio *studio = studio_open("");
    studio_add_drop(studio, (double[]){0, 0, -1}, (double[]){0, -8, 0}, 0.003);
    studio->view.lag_s = 0.005;
    studio_shoot(studio);
    assert_near(spread_along(studio, M_PI_2).mean, 8 * 0.005 * FOCAL_PX, 0.05);
    studio_close(studio);
}

/* Each covers under a millionth of a pixel, and puts less than one fixed-point unit into any. */
static void faint_drops_add_up_without_bias(void **state)
{
    (void)state;
    enum { SIDE = 200, COUNT = SIDE * SIDE };
    static double positions_m[COUNT][3], velocities_m_s[COUNT][3], diameters_m[COUNT];
    double area = 0;
    for (int i = 0; i < COUNT; i++) {
        const int column = i % SIDE, row = i / SIDE;
        memcpy(positions_m[i], (double[]){0.0317 * column - 3, 0.0293 * row - 3, -25},
               sizeof positions_m[i]);
        velocities_m_s[i][1] = -5;
        diameters_m[i] = 1e-4;
        area += projected_area(positions_m[i], diameters_m[i]);
    }
    Studio *studio = studio_open("");
    assert_ok(ombro_world_add_drops(studio->world, COUNT, positions_m[0], velocities_m_s[0],
                                    diameters_m, NULL, &error));
    studio->view.exposure_s = 0.1;
    studio_shoot(studio);
    assert_near(studio_covered_area(studio), area, 0.025 * area);
    studio_close(studio);
}

/* The reference takes the drop's image at many instants. */
static void a_drop_that_passes_the_camera_counts_while_in_view(void **state)
{
    (void)state;
    const double end_m[3] = {0.1, -0.1, 0.5}, velocity_m_s[3] = {1, -1, 15}, exposure_s = 0.1;
    Studio *studio = studio_open("");
    studio_add_drop(studio, end_m, velocity_m_s, 0.001);
    studio->view.exposure_s = exposure_s;
    studio_shoot(studio);
    enum { INSTANTS = 100000 };
    double area = 0;
    for (int i = 0; i < INSTANTS; i++) {
        double at_m[3];
        for (int axis = 0; axis < 3; axis++)
            at_m[axis] = end_m[axis] - velocity_m_s[axis] * exposure_s * (i + 0.5) / INSTANTS;
        if (fabs(at_m[1]) * FOCAL_PX < -at_m[2] * 0.5 * HEIGHT)
            area += projected_area(at_m, 0.001) / INSTANTS;
    }
    assert_near(studio_covered_area(studio), area, 0.05 * area);
    studio_close(studio);
}

static void a_drop_on_the_lens_may_fill_the_picture(void **state)
{
    (void)state;
    Studio *studio = studio_open("");
    studio_add_drop(studio, (double[]){0, 0, -0.1}, STILL, 0.006);
    studio->view.fov_y_deg = 0.5;
    studio_shoot(studio);
    assert_near(studio_covered_area(studio), PIXELS, 0.01 * PIXELS);
    studio_close(studio);
}

static void surfaces_hide_what_is_behind_them(void **state)
{
    (void)state;
    /* The wall's edge runs down the middle of the middle column. */
    Studio *studio = studio_open(
        "objects: [{name: wall, shape: box, size_m: [4, 4, 0.001], position_m: [-2, 0, -2]}]");
    studio_add_drop(studio, (double[]){0.5, 0.2, -1.99}, (double[]){10, 0, 0}, 0.004);
    studio_add_drop(studio, (double[]){0.5, -0.201, -2.01}, (double[]){10, 0, 0}, 0.004);
    studio->view.exposure_s = 0.1;
    studio_shoot(studio);
    const float *in_front = studio->opacity[MID_Y - 20], *behind = studio->opacity[MID_Y + 20];
    assert_between(behind[MID_X + 20], 1e-3, 2e-3);
    assert_near(in_front[MID_X - 20], in_front[MID_X + 20], 1e-5);
    assert_between(in_front[MID_X - 20], 1e-3, 2e-3);
    assert_near(behind[MID_X], 0.5 * behind[MID_X + 20], 1e-5);
    for (int x = 0; x < MID_X; x++)
        assert_near(behind[x], 0, 0);
    studio_close(studio);
}

/* Of a drop that fills the middle of the picture. */
static double drop_luminance(Studio *studio)
{
    studio_shoot(studio);
    return studio->luminance[MID_Y][MID_X][1] / studio->opacity[MID_Y][MID_X];
}

static Studio *open_with_near_drop(const char *scene)
{
    Studio *studio = studio_open(scene);
    studio_add_drop(studio, (double[]){0, 0, -0.1}, STILL, 0.006);
    return studio;
}

static void a_lamp_lights_a_drop_by_the_inverse_square_law(void **state)
{
    (void)state;
    Studio *studio = open_with_near_drop(
        "lights: [{name: lamp, position_m: [0, 0, -1.1], intensity_cd: 0, range_m: 1000}]");
    assert_near(drop_luminance(studio), 0, 0);
    studio_set(studio, "lights.lamp.intensity_cd", "400");
    /* Straight through, a ball is a lens of focal length n r / 2 (n - 1), which loses 4% to
     * reflection. The shader takes the loss averaged over all rays, 12%. */
    const double lens = pow(1.333 / (2 * 0.333), 2) / M_PI, at_one_metre = drop_luminance(studio);
    assert_between(at_one_metre / 400, 0.87 * lens, 0.96 * lens);
    studio_set(studio, "lights.lamp.position_m", "[0, 0, -3.1]");
    assert_near(drop_luminance(studio), at_one_metre / 9, 0.005 * at_one_metre / 9);
    studio_set(studio, "lights.lamp.position_m", "[0, 0, 0.9]");
    assert_between(drop_luminance(studio), 1e-3 * at_one_metre, 0.05 * at_one_metre);
    studio_close(studio);
}

static void a_drop_scatters_the_light_that_it_stops(void **state)
{
    (void)state;
    enum { RINGS = 36 };
    Studio *studio = open_with_near_drop("lights: [{name: sun, type: sun, illuminance_lx: 1000}]");
    double share = 0;
    for (int i = 0; i < RINGS; i++) {
        const double angle = (i + 0.5) * M_PI / RINGS;
        studio_set(studio, "lights.sun.direction", "[%.9f, 0, %.9f]", sin(angle), cos(angle));
        share += drop_luminance(studio) / 1000 * 2 * M_PI * sin(angle) * M_PI / RINGS;
    }
    assert_near(share, 1, 0.02);
    studio_close(studio);
}

static void drops_vanish_in_even_light(void **state)
{
    (void)state;
    Studio *studio = open_with_near_drop("sky: {luminance_cd_m2: [300, 300, 300], horizon_cd_m2: "
                                         "[300, 300, 300], ground_albedo: 1}");
    studio_shoot(studio);
    assert_near(studio->opacity[MID_Y][MID_X], 1, 0.01);
    for (int x = 0; x < WIDTH; x++)
        assert_near(studio->luminance[MID_Y][x][0], 300, 0.6);
    studio_close(studio);
}

/* Drops of one size D that fall at v carry a rate R when their cross-sections add up to
 * 3 R / (2 v D) per metre. Gunn and Kinzer measured v = 4.03 m/s for 1 mm. */
static void check_extinction(const char *scene)
{
    const double extinction_per_m = 1.5 * (100 / 3.6e6) / (4.03 * 1e-3);
    Studio *studio = studio_open(scene);
    studio->view.exposure_s = 0.01;
    studio_shoot(studio);
    double measured = 0, expected = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double ray[3];
            pixel_ray(x, y, ray);
            measured -= log1p(-(double)studio->opacity[y][x]);
            expected += extinction_per_m * 3 * hypot(hypot(ray[0], ray[1]), 1);
        }
    }
    assert_near(measured / expected, 1, 0.04);
    studio_close(studio);
}

#define SLAB_OF_RAIN                                                \
    "rain: {rate_mm_h: 100, distribution: fixed, diameter_mm: 1}\n" \
    "domain: {min_m: [-2.5, -1.7, -4], max_m: [2.5, 1.7, -1]}\n"

static void rain_is_as_opaque_as_theory_says(void **state)
{
    (void)state;
    check_extinction(SLAB_OF_RAIN "sim: {max_particles: 2000000}");
}

static void weights_leave_it_so(void **state)
{
    (void)state;
    check_extinction(SLAB_OF_RAIN "sim: {max_particles: 150000}");
}

static void thinning_the_streaks_leaves_it_so(void **state)
{
    (void)state;
    check_extinction(SLAB_OF_RAIN "sim: {max_particles: 2000000}\nrender: {max_streaks: 40000}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_streak_is_speed_times_exposure_long_and_covers_the_drops_area),
        cmocka_unit_test(without_exposure_a_drop_is_a_disc),
        cmocka_unit_test(lag_moves_a_drop_back_along_its_path),
        cmocka_unit_test(faint_drops_add_up_without_bias),
        cmocka_unit_test(a_drop_that_passes_the_camera_counts_while_in_view),
        cmocka_unit_test(a_drop_on_the_lens_may_fill_the_picture),
        cmocka_unit_test(surfaces_hide_what_is_behind_them),
        cmocka_unit_test(a_lamp_lights_a_drop_by_the_inverse_square_law),
        cmocka_unit_test(a_drop_scatters_the_light_that_it_stops),
        cmocka_unit_test(drops_vanish_in_even_light),
        cmocka_unit_test(rain_is_as_opaque_as_theory_says),
        cmocka_unit_test(weights_leave_it_so),
        cmocka_unit_test(thinning_the_streaks_leaves_it_so),
    };
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
