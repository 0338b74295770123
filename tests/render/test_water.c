/* Water on glass, against geometric optics. */
#include "tests/render/optics.h"
#include "tests/render/studio.h"
#include "tests/support/worlds.h"

/* Green is the same from everywhere: a white furnace. Red is the sine of the elevation times that,
 * so a pixel tells which way its ray left. */
#define COMPASS_SKY \
    "sky: {luminance_cd_m2: [1000, 1000, 0], horizon_cd_m2: [0, 1000, 0], ground_albedo: 1}\n"

/* Its front faces the camera. */
#define PANE(more) \
    "panes: [{name: pane, center_m: [0, 0, -0.5], size_m: [0.1, 0.1], unevenness: 0" more "}]\n"

#define MIDDLE_M 0.05
#define DEPTH_M 0.5

static void set_scale(Studio *studio, double px_per_m)
{
    studio_zoom(studio, px_per_m * DEPTH_M);
}

static void run(Studio *studio, int steps)
{
    for (int i = 0; i < steps; i++)
        assert_ok(ombro_world_step(studio->world, &error));
}

static double brightest(const Studio *studio, int channel)
{
    double most = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            most = fmax(most, studio->luminance[y][x][channel]);
    return most;
}

/* Of a ray along the pane's normal, towards the drop's axis, where the water has the slope. */
static double deflection(double slope, bool is_near)
{
    return is_near ? asin(WATER * sin(slope - asin(sin(slope) / WATER)))
                   : asin(WATER * sin(slope)) - slope;
}

static double far_transmittance(double slope)
{
    return (1 - fresnel(0, 1, GLASS)) * (1 - fresnel(0, GLASS, WATER)) *
           (1 - fresnel(slope, WATER, 1));
}

/* The picture is 0.14 degrees wide, so all that the drops show lies outside it. They are too small
 * to sag. */
static void drops_bend_rays_by_snells_law(void **state)
{
    (void)state;
    Studio *studio = studio_open(COMPASS_SKY PANE(""));
    const double radius_px = 50, px_per_m = 2e5, sine = sin(70 * M_PI / 180);
    set_scale(studio, px_per_m);
    for (int is_near = 0; is_near < 2; is_near++)
        studio_add_cap(studio, "pane", is_near ? 0 : 1, MIDDLE_M + (is_near ? 60 : -60) / px_per_m,
                       MIDDLE_M, radius_px / px_per_m, 70);
    studio_shoot(studio);
    assert_near(studio_wet_area(studio), 2 * M_PI * radius_px * radius_px, 30);

    /* The tolerance is for what the glass and the water mirror. */
    for (int is_near = 0; is_near < 2; is_near++) {
        const int x = MID_X + (is_near ? 60 : -60);
        for (int down = 12; down <= 32; down += 5) {
            const double slope = asin(sine * down / radius_px);
            const float *pixel = studio->luminance[MID_Y + down][x];
            assert_near(pixel[0] / pixel[1], sin(deflection(slope, is_near)), 0.035);
        }
    }
    studio_close(studio);
}

/* Only what lies beyond the pane shines, so a pixel holds only what it transmits. */
static void rims_are_dark_past_the_critical_angle(void **state)
{
    (void)state;
    Studio *studio = studio_open(PANE(
        "") "objects: [{name: wall, shape: box, size_m: [900, 900, 1], position_m: [0, 0, -9], "
            "luminance_cd_m2: [1000, 1000, 1000]}]");
    const double radius_px = 70, px_per_m = 2e5, sine = sin(80 * M_PI / 180);
    set_scale(studio, px_per_m);
    studio_add_cap(studio, "pane", 1, MIDDLE_M, MIDDLE_M, radius_px / px_per_m, 80);
    studio_shoot(studio);
    const double critical_px = radius_px / WATER / sine;
    for (int right = 0; right < radius_px - 1; right++) {
        const double shown = studio->luminance[MID_Y][MID_X + right][0];
        if (right < critical_px - 3)
            assert_near(shown, 1000 * far_transmittance(asin(sine * right / radius_px)), 8);
        else if (right > critical_px + 1)
            assert_between(shown, 0, 10);
    }
    assert_near(studio->luminance[MID_Y][MID_X + 72][0], 1000 * pane_transmittance(0), 2);
    studio_close(studio);
}

static void find_middle(const Studio *studio, int channel, int half_side, double middle_px[2])
{
    double sum = 0;
    middle_px[0] = middle_px[1] = 0;
    for (int y = -half_side; y <= half_side; y++) {
        for (int x = -half_side; x <= half_side; x++) {
            const double weight = studio->luminance[MID_Y + y][MID_X + x][channel];
            sum += weight;
            middle_px[0] += weight * x;
            middle_px[1] += weight * y;
        }
    }
    middle_px[0] /= sum;
    middle_px[1] /= sum;
}

/* A red sign above and to the right, and a green lamp below and to the left. */
static void the_image_in_a_drop_is_inverted(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        "panes: [{name: pane, center_m: [0, 0, -0.004], size_m: [0.1, 0.1], unevenness: 0}]\n"
        "objects: [{name: sign, shape: box, size_m: [1, 1, 0.1], position_m: [3, 2.5, -10], "
        "color: [0, 0, 0], metallic: 1, luminance_cd_m2: [1000, 0, 0]}]\n"
        "lights: [{name: lamp, position_m: [-0.8, 0, -10], color: [0, 1, 0], intensity_cd: 10, "
        "range_m: 100}]");
    studio_add_cap(studio, "pane", 1, MIDDLE_M, MIDDLE_M, 3e-4, 60);
    studio_shoot(studio);
    double sign_px[2], lamp_px[2];
    find_middle(studio, 0, 15, sign_px);
    find_middle(studio, 1, 15, lamp_px);
    assert_between(sign_px[0], -13, -5);
    assert_near(sign_px[1] / sign_px[0], -2.5 / 3, 0.08);

    /* Near its axis the drop is a thin lens, with the eye 4 mm before it. A glint has the lamp's
     * illuminance times the square of the magnification. */
    const double focal_m = 3e-4 / sin(M_PI / 3) / (WATER - 1), gain = focal_m / (0.004 - focal_m);
    assert_near(lamp_px[0], 0.08 * gain * FOCAL_PX, 0.7);
    assert_near(lamp_px[1], 0, 0.3);
    const double expected = 0.1 * gain * gain * far_transmittance(0) * FOCAL_PX * FOCAL_PX;
    assert_between(studio_total_luminance(studio, 1), 0.7 * expected, 1.05 * expected);
    studio_close(studio);
}

static void scatter_caps(Studio *studio, double radius_m, double angle_deg)
{
    for (int i = 0; i < 400; i++)
        studio_add_cap(studio, "pane", 1, MIDDLE_M + 3 * radius_m * (i % 20 - 9.5),
                       MIDDLE_M + 3 * radius_m * (floor(i / 20.0) - 9.5), radius_m, angle_deg);
}

static void specks_have_the_mean_of_resolved_drops(void **state)
{
    (void)state;
    Studio *studio = studio_open(PANE(
        "") "objects: [{name: wall, shape: box, size_m: [900, 900, 1], position_m: [0, 0, -9], "
            "luminance_cd_m2: [1000, 1000, 1000]}]");
    const double radius_m = 2e-4, radii_px[] = {2.5, 1.1, 0.9, 0.2, 0.05};
    scatter_caps(studio, radius_m, 70);
    double transmitted = 0;
    for (int i = 0; i < 1000; i++)
        transmitted +=
            far_transmittance(asin(sin(70 * M_PI / 180) * sqrt((i + 0.5) / 1000))) / 1000;
    for (size_t i = 0; i < sizeof radii_px / sizeof *radii_px; i++) {
        set_scale(studio, radii_px[i] / radius_m);
        studio_shoot(studio);
        const double area_px = 400 * M_PI * radii_px[i] * radii_px[i];
        assert_near(studio_wet_area(studio) / area_px, 1, 0.04);
        const double dry = studio->luminance[MID_Y][MID_X + 10 + (int)(30 * radii_px[i])][0];
        double lost = 0;
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                lost += studio->water[y][x] > 0 ? dry - studio->luminance[y][x][0] : 0;
        assert_near((dry - lost / area_px) / 1000, transmitted, 0.05);
    }
    studio_close(studio);
}

static void a_white_furnace_gains_no_energy(void **state)
{
    (void)state;
    Studio *studio = studio_open(COMPASS_SKY PANE(", mist: 0.5, finish: coated"));
    scatter_caps(studio, 1e-4, 85);
    assert_ok(ombro_world_add_glass_drops(
        studio->world,
        GLASS_DROPS(0, 0, 1, (double[]){MIDDLE_M + 0.01, MIDDLE_M}, &(double){5e-8}, NULL), NULL,
        &error));
    studio_add_cap(studio, "pane", 1, MIDDLE_M + 0.012, MIDDLE_M, 2e-3, 60);
    studio_add_cap(studio, "pane", 1, MIDDLE_M - 0.01, MIDDLE_M, 3e-3, 75);
    studio->view.look_at_m[2] = -DEPTH_M;
    set_scale(studio, 6000);
    for (int i = 0; i < 4; i++) {
        const double turn = (double[]){0, 1, 1.5, 2.8}[i];
        studio->view.position_m[1] = DEPTH_M * sin(turn);
        studio->view.position_m[2] = DEPTH_M * (cos(turn) - 1);
        studio_shoot(studio);
        assert_between(studio_wet_area(studio), 100, PIXELS);
        assert_between(brightest(studio, 1), 950, 1002);
        assert_between(studio_total_luminance(studio, 1) / PIXELS, 950, 1000);
    }
    studio_close(studio);
}

/* The sine of the elevation that a drop shows at a share of its radius, round its lower half. */
static void read_ring(const Studio *studio, double radius_px, double shown[9])
{
    for (int i = 0; i < 9; i++) {
        const double turn = (i - 4) * 0.25;
        const float *pixel = studio->luminance[MID_Y + lround(radius_px * cos(turn))]
                                              [MID_X + lround(radius_px * sin(turn))];
        shown[i] = pixel[0] / pixel[1] / cos(turn);
    }
}

static void a_drop_of_particles_is_a_smooth_cap(void **state)
{
    (void)state;
    Studio *studio = studio_open(COMPASS_SKY PANE("") "glass: {sleep: false}");
    const double radius_m = 2e-3, px_per_m = 3e4, radius_px = radius_m * px_per_m;
    set_scale(studio, px_per_m);
    studio_add_cap(studio, "pane", 1, MIDDLE_M, MIDDLE_M, radius_m, 50);
    run(studio, 20);
    size_t particles = 0;
    assert_ok(ombro_world_read(studio->world, "glass_particles.id", NULL, 0, &particles, &error));
    assert_between((double)particles, 20, 30);
    studio_shoot(studio);
    assert_near(sqrt(studio_wet_area(studio) / M_PI) / radius_px, 1, 0.1);

    /* The contact line is crisp: hardly more pixels are partly wet than it has length. */
    int partly_wet = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            partly_wet += studio->water[y][x] > 0 && studio->water[y][x] < 1;
    assert_between(partly_wet / (2 * M_PI * radius_px), 0.8, 1.6);

    double shown[9];
    read_ring(studio, 0.6 * radius_px, shown);
    for (int i = 0; i < 9; i++)
        assert_near(shown[i], sin(deflection(asin(0.6 * sin(50 * M_PI / 180)), false)), 0.06);

    /* A lump would turn the image back on itself, or stretch it. */
    for (int x = MID_X - 20; x <= MID_X + 20; x += 5)
        for (int y = MID_Y + 16; y < MID_Y + 40; y++)
            assert_between(studio->luminance[y + 4][x][0] - studio->luminance[y][x][0], 8, 32);
    studio_close(studio);
}

/* Mist dims a small, bright sign, and glows round it. */
static void a_running_drop_wipes_the_mist(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        PANE(", mist: 0.6, mist_time_s: 1000") "objects: [{name: sign, shape: box, size_m: [0.3, "
                                               "0.3, 0.1], position_m: [0, 0, -10], "
                                               "luminance_cd_m2: [1000, 1000, 1000]}]");
    set_scale(studio, 2000);
    studio_shoot(studio);
    const double clear = 1000 * pane_transmittance(0);
    assert_near(studio->luminance[MID_Y][MID_X][0], 0.4 * clear, 0.06 * clear);
    const double glow = studio->luminance[MID_Y][MID_X + 50][0];
    assert_between(glow, 2, 15);
    assert_true(glow > 1.2 * studio->luminance[MID_Y][MID_X + 115][0]);

    studio_add_cap(studio, "pane", 1, MIDDLE_M, MIDDLE_M + 0.01, 4e-3, 50);
    run(studio, 30);
    studio_shoot(studio);
    double most = 0;
    for (int y = MID_Y - 3; y <= MID_Y + 3; y++)
        most = fmax(most, studio->luminance[y][MID_X][0]);
    assert_near(most, clear, 0.02 * clear);
    assert_near(studio->luminance[MID_Y][MID_X + 50][0], glow, 0.02 * glow);
    studio_close(studio);
}

#define WET_WINDOW                                                                           \
    "rain: {rate_mm_h: 400}\nwind: {velocity_m_s: [0, 0, 8]}\n"                              \
    "domain: {min_m: [-0.2, -0.2, -0.7], max_m: [0.2, 0.2, -0.4]}\n"                         \
    "lights: [{name: lamp, position_m: [1, 1, -5], intensity_cd: 5000}]\n"                   \
    "objects: [{name: wall, shape: box, size_m: [4, 4, 1], position_m: [0, 0, -9]}]\n" PANE( \
        ", mist: 0.2")

/* The probe is kept between pictures, and must never show. */
static void a_picture_does_not_depend_on_those_before_it(void **state)
{
    (void)state;
    Studio *fresh = studio_open(WET_WINDOW), *used = studio_open(WET_WINDOW);
    studio_shoot(used);
    Studio *both[] = {fresh, used};
    for (int i = 0; i < 2; i++) {
        studio_add_cap(both[i], "pane", 1, MIDDLE_M, MIDDLE_M + 0.02, 4e-3, 50);
        run(both[i], 15);
        studio_set(both[i], "lights.lamp.position_m", "[-2, 1, -5]");
        set_scale(both[i], 3000);
        both[i]->view.aperture_m = 0.01;
        both[i]->view.focus_m = DEPTH_M;
        studio_shoot(both[i]);
    }
    assert_between(studio_wet_area(fresh), 500, PIXELS);
    assert_memory_equal(fresh->luminance, used->luminance, sizeof used->luminance);
    studio_close(fresh);
    studio_close(used);
}

/* From in the pane's plane, on it and far from it, through any lens and at any size. The
 * brightest glint of the lamp is 6e6 cd/m2. */
static void odd_views_give_finite_light(void **state)
{
    (void)state;
    static const double offsets_m[] = {0, 0, 1e-6, -1e-3, 0.01, -0.3, 40};
    static const double fovs_deg[] = {0.01, 40, 179}, apertures_m[] = {0, 1e-4, 0.02, 100};
    static const int sides[] = {1, 2, 17, 48};
    Studio *studio = studio_open(WET_WINDOW);
    studio_add_cap(studio, "pane", 1, MIDDLE_M, MIDDLE_M + 0.005, 4e-3, 50);
    run(studio, 8);
    ombro_view *view = &studio->view;
    uint64_t seed = 1;
#define ANY(array) (array)[(size_t)(1e6 * next_random(&seed)) % (sizeof(array) / sizeof *(array))]
    for (int i = 0; i < 40; i++) {
        for (int axis = 0; axis < 3; axis++) {
            view->look_at_m[axis] = ANY(offsets_m) - (axis == 2) * DEPTH_M;
            view->position_m[axis] = ANY(offsets_m) - (axis == 2) * DEPTH_M;
        }
        view->look_at_m[0] += 2e-6;
        view->width = ANY(sides);
        view->height = ANY(sides);
        view->fov_y_deg = ANY(fovs_deg);
        view->aperture_m = ANY(apertures_m);
        studio_shoot(studio);
        const float *values = (const float *)studio->luminance;
        for (int j = 0; j < 3 * view->width * view->height; j++)
            assert_between(values[j], 0, 3e7);
    }
    studio_close(studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drops_bend_rays_by_snells_law),
        cmocka_unit_test(rims_are_dark_past_the_critical_angle),
        cmocka_unit_test(the_image_in_a_drop_is_inverted),
        cmocka_unit_test(specks_have_the_mean_of_resolved_drops),
        cmocka_unit_test(a_white_furnace_gains_no_energy),
        cmocka_unit_test(a_drop_of_particles_is_a_smooth_cap),
        cmocka_unit_test(a_running_drop_wipes_the_mist),
        cmocka_unit_test(a_picture_does_not_depend_on_those_before_it),
        cmocka_unit_test(odd_views_give_finite_light),
    };
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
