/* The picture of resolved drops, against geometry and optics. The drops hold 2 mm's water, and are
 * seen from 20 cm, so that a millimetre is 60 pixels. */
#include "tests/render/optics.h"
#include "tests/render/studio.h"

#include <stdlib.h>

#define RADIUS_M 1e-3
#define DISTANCE_M 0.2
#define RADIUS_PX 60.0

/* Particles give a surface only to within a part of their spacing. They begin in layers, of which
 * the radius holds a whole number, or else the ball would be flat at its poles. */
#define SPACING_M (RADIUS_M / 13)

/* 600 cd/m2 from above the horizon, and nothing from below. */
#define HALF_SKY \
    "sky: {luminance_cd_m2: [600, 600, 600], horizon_cd_m2: [600, 600, 600], ground_albedo: 0}\n"

#define BALL "{name: ball, position_m: [0, 0, 0]}"
#define CAP "{name: cap, position_m: [0, 0, 0]}"
#define FLOOR(keys) \
    "objects: [{name: floor, shape: plane, size_m: [1, 1], material: plastic, " keys "}]\n"

static const double MIDDLE_M[3] = {0}, FRONT_M[3] = {0, 0, DISTANCE_M},
                    ABOVE_M[3] = {0, DISTANCE_M, 1e-6}, SLANTED_M[3] = {0, 0.1, 0.1732051};

static Studio *open_drops(const char *drops, const char *rest, const double eye_m[3])
{
    Studio *studio = studio_openf("sim: {dt_s: 0.0001, max_particles: 1000}\n"
                                  "domain: {min_m: [-0.1, -0.1, -0.1], max_m: [0.1, 0.1, 0.1]}\n"
                                  "resolved: {spacing_um: %g}\nresolved_drops: [%s]\n%s",
                                  1e6 * SPACING_M, drops, rest);
    studio_set(studio, "render.resolved_rays", "32");
    studio_set(studio, "render.samples", "1");
    studio_look(studio, eye_m, MIDDLE_M);
    studio_zoom(studio, RADIUS_PX * DISTANCE_M / RADIUS_M);
    return studio;
}

static double green_at(const Studio *studio, int x, int y)
{
    return studio->luminance[y][x][1];
}

static void a_ball_has_its_outline_and_depth(void **state)
{
    (void)state;
    Studio *studio = open_drops(BALL, HALF_SKY, FRONT_M);
    studio_shoot(studio);
    double area_px = 0, squares_m2 = 0;
    for (int i = 0; i < PIXELS; i++) {
        const int x = i % WIDTH - MID_X, y = i / WIDTH - MID_Y;
        const double depth_m = studio->depth[i / WIDTH][i % WIDTH];
        if (isinf(depth_m))
            continue;
        const double aside_m = hypot(x, y) / RADIUS_PX * RADIUS_M * depth_m / DISTANCE_M;
        squares_m2 += pow(hypot(aside_m, DISTANCE_M - depth_m) - RADIUS_M, 2);
        area_px++;
    }
    assert_near(sqrt(area_px / M_PI), RADIUS_PX, RADIUS_PX * SPACING_M / 12 / RADIUS_M);
    assert_between(sqrt(squares_m2 / area_px), 0, SPACING_M / 8);
    studio_close(studio);
}

static void a_cap_holds_its_water_and_mirrors_two_percent(void **state)
{
    (void)state;
    Studio *studio =
        open_drops(CAP, HALF_SKY FLOOR("color: [0, 0, 0], metallic: 1, roughness: 0"), ABOVE_M);
    assert_near(studio_middle(studio) / 600, fresnel(0, 1, WATER), 0.001);
    double volume_m3 = 0;
    for (int i = 0; i < PIXELS; i++)
        volume_m3 +=
            (DISTANCE_M - studio->depth[i / WIDTH][i % WIDTH]) * pow(RADIUS_M / RADIUS_PX, 2);
    assert_near(volume_m3 / (4 * M_PI / 3 * pow(RADIUS_M, 3)), 1, 0.025);
    studio_close(studio);
}

static void a_ball_turns_the_world_upside_down(void **state)
{
    (void)state;
    Studio *studio = open_drops(BALL, HALF_SKY, FRONT_M);
    studio_shoot(studio);
    const double reflected = fresnel(asin(0.5), 1, WATER), passed = pow(1 - reflected, 2);
    const double head_on = fresnel(0, 1, WATER);
    const int half_px = (int)(RADIUS_PX / 2);
    assert_between(green_at(studio, MID_X, MID_Y + half_px) / 600, passed, 1 - reflected);
    assert_between(green_at(studio, MID_X, MID_Y - half_px) / 600, head_on, 1 - passed);

    /* Straight down it mirrors the sky in both faces. */
    studio_look(studio, ABOVE_M, MIDDLE_M);
    assert_near(studio_middle(studio) / 600, 2 * head_on / (1 + head_on), 0.001);
    studio_close(studio);
}

/* A wide sun behind it shows as a disc, out to the rays that are turned by its radius. */
static void a_ball_bends_rays_as_snell_says(void **state)
{
    (void)state;
    Studio *studio = open_drops(
        BALL, "lights: [{name: sun, type: sun, illuminance_lx: 30, direction: [0, 0, 1]}]",
        FRONT_M);
    for (int tenths = 3; tenths <= 5; tenths += 2) {
        const double sine = 0.1 * tenths,
                     turn = 2 * (asin(sine) - asin(sine / WATER)) - sine * RADIUS_M / DISTANCE_M;
        studio_set(studio, "lights.sun.width_deg", "%g", 2 * turn * 180 / M_PI);
        const double middle = studio_middle(studio);
        assert_near(middle / (30 / (M_PI * pow(sin(turn), 2))), pow(1 - fresnel(0, 1, WATER), 2),
                    0.04);
        double area_px = 0;
        for (int i = 0; i < PIXELS; i++)
            area_px += green_at(studio, i % WIDTH, i / WIDTH) > middle / 2;
        assert_near(sqrt(area_px / M_PI) / RADIUS_PX, sine, SPACING_M / 3 / RADIUS_M);
    }
    studio_close(studio);
}

/* A ray in the upright plane through an ellipsoid, whose half-axes are 1 and FLATNESS. */
#define FLATNESS 0.6

typedef struct Ray {
    double x, y, angle;
    bool is_inside;
} Ray;

/* The share of HALF_SKY's light that it brings. `is_trapped` is for the first face from inside. */
static double traced(Ray ray, int faces, bool *is_trapped)
{
    const double dx = cos(ray.angle), dy = sin(ray.angle) / FLATNESS, y = ray.y / FLATNESS;
    const double a = dx * dx + dy * dy, b = ray.x * dx + y * dy,
                 root = sqrt(fmax(b * b - a * (ray.x * ray.x + y * y - 1), 0));
    if (faces > 0 && !ray.is_inside)
        return sin(ray.angle) > 0;
    if (faces == 16)
        return 0.5;
    const double way = (-b + (ray.is_inside ? root : -root)) / a;
    ray.x += way * cos(ray.angle);
    ray.y += way * sin(ray.angle);
    const double onward = atan2(ray.y / (FLATNESS * FLATNESS), ray.x) + (ray.is_inside ? 0 : M_PI),
                 incidence = remainder(ray.angle - onward, 2 * M_PI);
    const double from = ray.is_inside ? WATER : 1, to = ray.is_inside ? 1 : WATER,
                 reflected = fresnel(incidence, from, to);
    *is_trapped |= faces == 1 && reflected == 1;
    const Ray back = {ray.x, ray.y, onward + M_PI - incidence, ray.is_inside};
    double light = reflected * traced(back, faces + 1, is_trapped);
    if (reflected < 1) {
        const Ray on = {ray.x, ray.y, onward + asin(sin(incidence) * from / to), !ray.is_inside};
        light += (1 - reflected) * traced(on, faces + 1, is_trapped);
    }
    return light;
}

/* No ray is trapped in a ball, but many are in a flattened drop. */
static void a_flat_drop_reflects_totally_where_it_must(void **state)
{
    (void)state;
    Studio *studio =
        open_drops("{name: flat, position_m: [0, 0, 0], stretch: 0.6}", HALF_SKY, SLANTED_M);
    const double slant = asin(SLANTED_M[1] / DISTANCE_M);
    studio_shoot(studio);
    const double wide_px = RADIUS_PX / cbrt(FLATNESS);
    int trapped_rows = 0;
    for (int row = -46; row <= 46; row++) {
        double lights[7], least = 1, most = 0;
        int trapped = 0;
        for (int i = 0; i < 7; i++) {
            bool is_trapped = false;
            const double aside = (row + i - 3) / wide_px;
            const Ray ray = {aside * sin(slant) - 2 * cos(slant),
                             aside * cos(slant) + 2 * sin(slant), -slant, false};
            lights[i] = traced(ray, 0, &is_trapped);
            least = fmin(least, lights[i]);
            most = fmax(most, lights[i]);
            trapped += is_trapped;
        }
        if (most - least > 0.1)
            continue;
        assert_near(green_at(studio, MID_X, MID_Y - row) / 600, lights[3], 0.06);
        trapped_rows += trapped == 7;
    }
    assert_between(trapped_rows, 15, 30);
    studio_close(studio);
}

static void a_white_furnace_stays_white(void **state)
{
    (void)state;
    Studio *studio =
        open_drops("{name: a, position_m: [0.0005, 0.0002, 0], diameter_mm: 1.2},"
                   "{name: b, position_m: [-0.0004, 0.0007, -0.0015], diameter_mm: 1.2, "
                   "stretch: 0.5}",
                   EVEN_SKY FLOOR("color: [1, 1, 1], roughness: 0.1"), (double[]){0, 0.06, 0.19});
    studio_shoot(studio);
    assert_between(studio->depth[MID_Y - 20][MID_X + 30], 0.198, 0.2);
    for (int i = 0; i < PIXELS; i++)
        assert_near(green_at(studio, i % WIDTH, i / WIDTH), 600, 6);
    studio_close(studio);
}

/* Its focus lies n / (2 (n - 1)) = 2 radii from its middle. */
static void a_ball_has_a_shadow_with_its_light_in_the_middle(void **state)
{
    (void)state;
    Studio *studio = open_drops("{name: ball, position_m: [0, 0.0018, 0]}",
                                "lights: [{name: sun, type: sun, illuminance_lx: 30}]\n" FLOOR(
                                    "color: [1, 1, 1], roughness: 1"),
                                SLANTED_M);
    const double focus = studio_middle(studio), lit = green_at(studio, 2, MID_Y);
    assert_between(focus / lit, 15, 500);
    assert_between(green_at(studio, MID_X + 45, MID_Y) / lit, 0, 0.25);
    assert_between(green_at(studio, MID_X + 80, MID_Y) / lit, 0.99, 1.1);

    /* The floor gets what is not reflected: 87% passes both faces, and some more grazes past. */
    const double lost_px = (1 - studio_mean(studio, 0, MID_Y - 33, WIDTH, 113) / lit) * WIDTH * 113;
    assert_between(lost_px / (0.5 * M_PI * RADIUS_PX * RADIUS_PX), 0.04, 0.25);
    studio_close(studio);
}

/* The sun comes through the mirror image of a ball as it does through the ball. */
static void a_polished_floor_mirrors_a_ball(void **state)
{
    (void)state;
    Studio *studio =
        open_drops("{name: ball, position_m: [0, 0.003, 0]}",
                   "lights: [{name: sun, type: sun, illuminance_lx: 3, width_deg: 3}]\n" FLOOR(
                       "color: [1, 1, 1], metallic: 1, roughness: 0"),
                   FRONT_M);
    const double image_m[3] = {0, -0.003, 0}, slant = M_PI / 4,
                 turn = 2 * (asin(0.5) - asin(0.5 / WATER));
    studio_look(studio,
                (double[]){0, image_m[1] + DISTANCE_M * sin(slant), DISTANCE_M * cos(slant)},
                image_m);
    studio_set(studio, "lights.sun.direction", "[%g, %g, %g]", sin(turn), -cos(turn) * sin(slant),
               cos(turn) * cos(slant));
    studio_shoot(studio);
    const double glint = studio_mean(studio, MID_X + 27, MID_Y - 3, 7, 7);
    assert_between(glint, 100, 1500);
    assert_between(studio_mean(studio, MID_X - 33, MID_Y - 3, 7, 7), 0, 0.05 * glint);
    studio_close(studio);
}

static void what_stands_before_a_drop_hides_it(void **state)
{
    (void)state;
    Studio *studio = open_drops(BALL,
                                HALF_SKY "objects: [{name: card, shape: box, size_m: [0.01, 0.01, "
                                         "0.001], position_m: [0.005, 0, 0.01], color: [0, 0, 0], "
                                         "metallic: 1, roughness: 0}]",
                                FRONT_M);
    studio_shoot(studio);
    assert_between(green_at(studio, MID_X - 20, MID_Y + 30), 500, 600);
    assert_between(green_at(studio, MID_X + 20, MID_Y + 30), 0, 10);
    assert_near(studio->depth[MID_Y][MID_X + 20], DISTANCE_M - 0.0105, 1e-5);
    studio_close(studio);
}

static void a_picture_does_not_depend_on_those_before(void **state)
{
    (void)state;
    static float first[HEIGHT][WIDTH][3];
    for (int i = 0; i < 2; i++) {
        Studio *studio = open_drops(
            CAP,
            HALF_SKY
            "lights: [{name: sun, type: sun, direction: [1, -1, 1]}]\n" FLOOR("roughness: 0.2"),
            ABOVE_M);
        if (i > 0)
            studio_shoot(studio);
        studio_look(studio, (double[]){0, 0.06, 0.19}, MIDDLE_M);
        studio_shoot(studio);
        if (i == 0)
            memcpy(first, studio->luminance, sizeof first);
        assert_memory_equal(studio->luminance, first, sizeof first);
        studio_close(studio);
    }
}

static void a_continued_view_keeps_nothing_of_where_a_drop_was(void **state)
{
    (void)state;
    Studio *studio =
        open_drops("{name: ball, diameter_mm: 0.6, position_m: [0, 0, 0], velocity_m_s: [8, 0, 0]}",
                   HALF_SKY, FRONT_M);
    studio_set(studio, "render.antialias", "true");
    studio_set(studio, "render.upscaling", "2");
    studio->view.flags = OMBRO_VIEW_CONTINUED;
    for (int step = 0; step < 2; step++) {
        studio->view.lag_s = step ? 0 : 1e-4;
        for (int i = 0; i < 1 + !step; i++)
            assert_ok(ombro_renderer_draw(studio->renderer, &studio->view, &error));
        assert_ok(ombro_renderer_read(studio->renderer, "luminance", studio->luminance,
                                      sizeof studio->luminance, &error));
        assert_ok(ombro_renderer_read(studio->renderer, "depth", studio->depth,
                                      sizeof studio->depth, &error));
        for (int place = 0; place < 2; place++) {
            const int x = MID_X + 48 * (place - 1), y = MID_Y + 10;
            assert_near(green_at(studio, x, y), place == step ? 580 : 0, place == step ? 20 : 0.1);
            assert_int_equal(isinf(studio->depth[y][x]) != 0, place != step);
        }
    }
    studio_close(studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_has_its_outline_and_depth),
        cmocka_unit_test(a_cap_holds_its_water_and_mirrors_two_percent),
        cmocka_unit_test(a_ball_turns_the_world_upside_down),
        cmocka_unit_test(a_ball_bends_rays_as_snell_says),
        cmocka_unit_test(a_flat_drop_reflects_totally_where_it_must),
        cmocka_unit_test(a_white_furnace_stays_white),
        cmocka_unit_test(a_ball_has_a_shadow_with_its_light_in_the_middle),
        cmocka_unit_test(a_polished_floor_mirrors_a_ball),
        cmocka_unit_test(what_stands_before_a_drop_hides_it),
        cmocka_unit_test(a_picture_does_not_depend_on_those_before),
        cmocka_unit_test(a_continued_view_keeps_nothing_of_where_a_drop_was)};
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
