/* Dry glass: what it lets through and mirrors, what it hides, and cover glass. */
#include "tests/render/optics.h"
#include "tests/render/studio.h"

#define WALL                                                                              \
    "objects:\n- {name: wall, shape: box, size_m: [90, 90, 1], position_m: [0, 0, -20], " \
    "color: [0, 0, 0], metallic: 1, luminance_cd_m2: [1000, 1000, 1000]}\n"

static double angle_to(int x, int y, const double normal[3])
{
    double ray[3], along = 0, length = 0;
    pixel_ray(x, y, ray);
    for (int i = 0; i < 3; i++) {
        along += ray[i] * normal[i];
        length += ray[i] * ray[i];
    }
    return acos(fabs(along) / sqrt(length));
}

static void glass_loses_what_it_reflects(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        WALL
        "- {name: block, shape: box, size_m: [0.1, 0.1, 0.1], position_m: [0, 0.3, -1], "
        "luminance_cd_m2: [500, 500, 500]}\n"
        "- {name: strip, shape: box, size_m: [5, 0.5, 0.01], position_m: [-1, 0, -10], "
        "luminance_cd_m2: [0, 2000, 0]}\n"
        "panes:\n"
        "- {name: facing, center_m: [0, 0.6, -2], size_m: [3, 0.5]}\n"
        "- {name: grazing, center_m: [0, 0, -2], size_m: [3, 0.2], normal: [-0.96, 0, -0.28]}\n"
        "- {name: a, center_m: [-0.3, -0.5, -2], size_m: [1, 0.2]}\n"
        "- {name: b, center_m: [0, -0.5, -2.01], size_m: [0.4, 0.2], normal: [0, 0, -1]}\n"
        "- {name: c, center_m: [0, -0.5, -2.03], size_m: [0.4, 0.2]}\n"
        "- {name: d, center_m: [0, -0.5, -2.02], size_m: [0.4, 0.2]}\n"
        "- {name: e, center_m: [0, -0.5, -2.05], size_m: [0.4, 0.2]}\n"
        "- {name: f, center_m: [0, -0.5, -2.04], size_m: [0.4, 0.2]}\n"
        "- {name: edge, center_m: [0.7025, -0.5, -2], size_m: [0.2, 0.2]}\n"
        "glass: {max_drops: 100, max_particles: 0}");
    studio_shoot(studio);
    const double ahead[3] = {0, 0, 1}, askew[3] = {0.96, 0, 0.28};
    assert_near(studio->luminance[MID_Y - 25][MID_X + 100][0], 1000, 1);
    for (int x = 0; x < MID_X - 20; x += 9)
        assert_near(studio->luminance[MID_Y - 60][x][0],
                    1000 * pane_transmittance(angle_to(x, MID_Y - 60, ahead)), 2);

    /* This one shows the strip, and mirrors the wall. */
    for (int x = MID_X - 60; x < MID_X + 20; x += 7) {
        const double transmitted = pane_transmittance(angle_to(x, MID_Y, askew));
        assert_near(studio->luminance[MID_Y][x][1] - studio->luminance[MID_Y][x][0],
                    2000 * transmitted, 6);
        assert_near(studio->luminance[MID_Y][x][0], 1000 * (1 - transmitted), 3);
    }
    assert_near(studio->luminance[MID_Y - 60][MID_X][0], 500, 1);
    assert_near(studio->depth[MID_Y - 60][0], 19.5, 1e-3);

    const double one = pane_transmittance(angle_to(MID_X, MID_Y + 50, ahead));
    assert_near(studio->luminance[MID_Y + 50][MID_X][0], 1000 * pow(one, 6), 3);

    /* This outline leaves a quarter of its pixel on the glass. */
    const float(*row)[3] = studio->luminance[MID_Y + 50];
    assert_near((1000 - row[MID_X + 60][0]) / (1000 - row[MID_X + 61][0]), 0.25, 0.03);
    studio_close(studio);
}

static void glass_mirrors_the_sky_and_the_lights(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        "objects: [{name: wall, shape: box, size_m: [90, 90, 1], position_m: [0, 0, -20], "
        "color: [0, 0, 0], metallic: 1}]\n"
        "sky: {luminance_cd_m2: [0, 1000, 0], horizon_cd_m2: [0, 1000, 0], ground_albedo: 1}\n"
        "lights: [{name: lamp, position_m: [0.6, 0, 1], color: [1, 0, 0], intensity_cd: 10}]\n"
        "panes: [{name: pane, center_m: [0, 0, -1], size_m: [0.8, 0.6]}]");
    studio_shoot(studio);
    const double reflected = 1 - pane_transmittance(0);
    const double wall = studio->luminance[MID_Y][5][1];
    assert_near(studio->luminance[MID_Y][MID_X][1], 1000 * reflected + wall, 2);

    /* The lamp's image is 3 m deep, and lights a pixel's worth of solid angle. */
    const double cosine = cos(atan(0.2)), illuminance = 10 * cosine * cosine / 9;
    assert_near(studio_total_luminance(studio, 0) * pow(cosine, 3) / (FOCAL_PX * FOCAL_PX),
                reflected * illuminance, 0.03 * reflected * illuminance);
    assert_true(studio->luminance[MID_Y][MID_X + 40][0] >
                2 * studio->luminance[MID_Y][MID_X + 41][0]);
    studio_close(studio);
}

/* The red wall hides the sky and the lamp from the glass. */
static void glass_mirrors_the_room(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        "objects: [{name: wall, shape: box, size_m: [9, 9, 1], position_m: [0, 0, 2], "
        "color: [0, 0, 0], metallic: 1, luminance_cd_m2: [1000, 0, 0]}]\n"
        "sky: {luminance_cd_m2: [0, 0, 1000], horizon_cd_m2: [0, 0, 1000], ground_albedo: 1}\n"
        "lights: [{name: lamp, position_m: [0, 0, 3], color: [0, 1, 0]}]\n"
        "panes: [{name: pane, center_m: [0, 0, -1], size_m: [0.8, 0.6]}]");
    studio_shoot(studio);
    const float *shown = studio->luminance[MID_Y][MID_X];
    assert_near(shown[0], 1000 * (1 - pane_transmittance(0)), 1);
    assert_near(shown[1], 0, 0.1);
    assert_near(shown[2], 1000 * pane_transmittance(0), 2);
    studio_close(studio);
}

static void a_bent_pane_has_no_seams(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        WALL "panes: [{name: bent, center_m: [0, 0, -1], size_m: [3, 2], bend_deg: [-100, -15]}]\n"
             "glass: {max_drops: 100, max_particles: 0}");
    studio_shoot(studio);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_between(studio->luminance[y][x][0], 1000 * pane_transmittance(0.6),
                           1000 * pane_transmittance(0) + 1);
    studio_close(studio);
}

static void mist_hides_the_rain_behind_it_only(void **state)
{
    (void)state;
    Studio *studio = studio_open(WALL "panes: [{name: pane, center_m: [0, 0, -0.2], "
                                      "size_m: [0.3, 0.2], mist: 1}]");
    studio_add_drop(studio, (double[]){-0.019, 0, -0.19}, (double[3]){0}, 0.006);
    studio_add_drop(studio, (double[]){0.021, 0, -0.21}, (double[3]){0}, 0.006);
    studio_shoot(studio);
    const double mist = studio->luminance[MID_Y][MID_X][0];
    assert_between(mist, 800, 1000 * pane_transmittance(0));
    assert_between(studio->opacity[MID_Y][MID_X - 20], 0.99, 1);
    assert_between(studio->opacity[MID_Y][MID_X + 20], 0.99, 1);
    assert_between(studio->luminance[MID_Y][MID_X - 20][0], 0, 0.01 * mist);
    assert_near(studio->luminance[MID_Y][MID_X + 20][0], mist, 0.01 * mist);

    /* A droplet that the far face threw 1 ms ago has no part of its streak on this side. */
    studio->view.exposure_s = 0.01;
    studio_add_drop(studio, (double[]){0, 0.02, -0.203}, (double[]){0, 0, -3}, 0.006);
    studio_shoot(studio);
    assert_between(studio->opacity[MID_Y - 22][MID_X], 0.5, 1);
    assert_near(studio->luminance[MID_Y - 22][MID_X][0], mist, 0.01 * mist);
    studio_close(studio);
}

static void cover_glass_follows_its_own_view(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        "sky: {luminance_cd_m2: [1000, 1000, 1000], horizon_cd_m2: [1000, 1000, 1000], "
        "ground_albedo: 1}\n"
        "cameras:\n"
        "- {name: other, position_m: [3, 2, 1], look_at_m: [9, 5, -20], fov_y_deg: 40}\n"
        "- {name: own, position_m: [3, 2, 1], look_at_m: [9, 5, -20], fov_y_deg: 40}\n"
        "panes: [{name: cover, camera: own, distance_m: 0.02, size_m: [0.04, 0.04], unevenness: "
        "0}]");
    const double focal_px = 0.5 * HEIGHT / tan(20 * M_PI / 180), px_per_m = focal_px / 0.02;
    const double area_px = M_PI * pow(1e-3 * px_per_m, 2);
    studio_add_cap(studio, "cover", 0, 0.02, 0.02 + 40 / px_per_m, 1e-3, 50);
    for (int i = 0; i < 4; i++) {
        const bool is_own = i & 1, has_moved = i & 2;
        assert_ok(
            ombro_view_from_camera(studio->world, is_own ? "own" : "other", &studio->view, &error));
        studio->view.position_m[0] += has_moved;
        studio->view.look_at_m[1] -= 20 * has_moved;
        studio_shoot(studio);
        const bool is_seen = is_own || !has_moved;
        assert_near(studio_wet_area(studio), is_seen * area_px, 0.02 * area_px);
        assert_near(studio->water[MID_Y - 40][MID_X], is_seen, 0);

        /* From its own camera it mirrors only the black housing. */
        assert_near(studio->luminance[MID_Y][MID_X][0], 1000 * (is_own ? pane_transmittance(0) : 1),
                    2);
    }
    studio_close(studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glass_loses_what_it_reflects),
        cmocka_unit_test(glass_mirrors_the_sky_and_the_lights),
        cmocka_unit_test(glass_mirrors_the_room),
        cmocka_unit_test(a_bent_pane_has_no_seams),
        cmocka_unit_test(mist_hides_the_rain_behind_it_only),
        cmocka_unit_test(cover_glass_follows_its_own_view),
    };
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
