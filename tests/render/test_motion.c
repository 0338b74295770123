/* Things that move, against the same things standing where they have got to. */
#include "tests/render/studio.h"

/* Steps are long, since there is no rain. */
#define STEPS "sim: {max_particles: 1000, dt_s: 0.05}\n"
#define FLOOR "  - {name: floor, shape: plane, size_m: [40, 1, 40], position_m: [0, -1.3, 0]}\n"

static Studio kept;

/* Of the pixels, where the depth or the light is not that of the kept picture. */
static double differing_share(const Studio *studio, float light_cd_m2)
{
    int count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            count += !(fabsf(1 / studio->depth[y][x] - 1 / kept.depth[y][x]) <= 1e-4f &&
                       fabsf(studio->luminance[y][x][1] - kept.luminance[y][x][1]) <= light_cd_m2);
    return (double)count / PIXELS;
}

#define YARD(cart)                                                                               \
    STEPS "render: {ev100: 10, glare: 0, shadow_lights: 2, moving_shadow_lights: 1, "            \
          "mesh_error_px: 1}\n"                                                                  \
          "objects:\n" FLOOR "  - {name: post, shape: cylinder, size_m: [0.3, 2, 0.3], "         \
          "position_m: [1.5, -0.3, -7]}\n"                                                       \
          "  - {name: cart, shape: box, size_m: [1, 0.6, 0.4], " cart "}\n"                      \
          "  - {name: ball, shape: sphere, scale: 0.5, parent: cart, position_m: [0, 0.6, 0]}\n" \
          "lights:\n  - {name: lamp, position_m: [-2, 3, -4], intensity_cd: 40000}\n"            \
          "  - {name: beam, type: spot, parent: cart, position_m: [0.6, 0, 0], "                 \
          "direction: [1, -0.2, 0], cone_deg: [20, 30], intensity_cd: 40000}\n"

/* It starts behind the camera, where it is culled. */
#define DRIVING "position_m: [-3, -0.5, 3], velocity_m_s: [3, 0, -8], spin_deg_s: [0, 50, 0]"
#define PARKED "position_m: [0, -0.5, -5], rotation_deg: [0, 50, 0]"

static void a_moving_scene_is_the_still_one_placed_there(void **state)
{
    (void)state;
    Studio *still = studio_open(YARD(PARKED));
    Studio *moving = studio_open(YARD(DRIVING));
    studio_shoot(still);
    kept = *still;
    studio_shoot(moving);
    assert_between(differing_share(moving, 10), 0.05, 1);
    /* Its shadows in this picture must be gone from the next. */
    studio_step(moving, 16);
    studio_shoot(moving);
    studio_step(moving, 4);
    for (int i = 0; i < 2; i++) {
        studio_set(still, "render.rasterizer", i ? "compute" : "hardware");
        studio_set(moving, "render.rasterizer", i ? "compute" : "hardware");
        studio_shoot(still);
        kept = *still;
        studio_shoot(moving);
        assert_between(differing_share(moving, 10), 0, 0.001);
    }
    /* Both kinds of shadow are in the picture. */
    studio_set(moving, "render.moving_shadow_lights", "0");
    studio_shoot(moving);
    assert_between(differing_share(moving, 10), 0.002, 1);
    studio_set(moving, "render.moving_shadow_lights", "1");
    studio_set(moving, "render.shadow_lights", "0");
    studio_shoot(moving);
    assert_between(differing_share(moving, 10), 0.005, 1);
    studio_close(still);
    studio_close(moving);
}

static void only_a_moving_light_draws_the_scenery_again(void **state)
{
    (void)state;
    Studio *studio = studio_open(YARD(DRIVING));
    studio_shoot(studio);
    studio_step(studio, 1);
    studio_shoot(studio);
    /* A beam of 30 degrees along x lies in one face of its cube. */
    assert_int_equal(studio_count(studio, "shadow_maps_drawn"), 1);
    studio_set(studio, "render.moving_shadow_lights", "0");
    for (int i = 0; i < 2; i++) {
        studio_step(studio, 1);
        studio_shoot(studio);
    }
    assert_int_equal(studio_count(studio, "shadow_maps_drawn"), 0);
    assert_true(studio_count(studio, "moving_shadow_triangles") > 0);
    studio_shoot(studio);
    assert_int_equal(studio_count(studio, "moving_shadow_triangles"), 0);
    studio_close(studio);
}

/* From straight above, with the sun at 45 degrees: the shadow lies as far aside as the plate is
 * high. */
static void the_suns_shadow_follows(void **state)
{
    (void)state;
    skip_unless_slow();
    Studio *studio = studio_open(
        STEPS "render: {ev100: 10, glare: 0, cascades: 3}\n"
              "lights: [{name: sun, type: sun, direction: [0, -1, 1], illuminance_lx: 3000}]\n"
              "objects:\n" FLOOR "  - {name: plate, shape: box, size_m: [1, 0.02, 1], "
              "position_m: [-2, 0.7, -2], velocity_m_s: [4, 0, 0]}\n");
    studio_look(studio, POINT(0, 8.7, 0), POINT(0, 0, 0));
    for (int i = 0; i < 3; i++, studio_step(studio, 10)) {
        studio_shoot(studio);
        const double lit = studio->luminance[HEIGHT - 5][MID_X][1];
        double area_px = 0, middle_px = 0;
        for (int y = MID_Y - 20; y <= MID_Y + 20; y++)
            for (int x = MID_X - 60; x <= MID_X + 60; x++) {
                const bool is_dark = studio->luminance[y][x][1] < lit / 2;
                area_px += is_dark;
                middle_px += is_dark * (x - MID_X);
            }
        const double per_m = FOCAL_PX / 10;
        assert_near(area_px / (per_m * per_m), 1, 0.15);
        assert_near(middle_px / area_px / per_m, 2 * i - 2, 0.05);
    }
    studio_close(studio);
}

#define CAB(cart)                                                                             \
    STEPS EVEN_SKY "objects:\n" FLOOR                                                         \
                   "  - {name: sign, shape: box, position_m: [1, 0, -9], color: [0, 0, 0]}\n" \
                   "  - {name: cart, shape: box, size_m: [1, 0.1, 1], " cart "}\n"            \
                   "panes: [{name: pane, parent: cart, center_m: [0, 0.3, -0.2], "            \
                   "size_m: [0.2, 0.2], unevenness: 0}]\n"                                    \
                   "cameras: [{name: seat, parent: cart, position_m: [0, 0.3, 0], "           \
                   "look_at_m: [0, 0.3, -5]}]\n"

static void sit(Studio *studio)
{
    assert_ok(ombro_view_from_camera(studio->world, "seat", &studio->view, &error));
}

static void a_pane_travels_with_its_water(void **state)
{
    (void)state;
    Studio *studios[] = {studio_open(CAB(PARKED)), studio_open(CAB(DRIVING))};
    for (int i = 0; i < 2; i++) {
        studio_step(studios[i], 20);
        studio_add_cap(studios[i], "pane", 0, 0.13, 0.08, 0.007, 60);
        sit(studios[i]);
        studio_shoot(studios[i]);
        kept = *studios[0];
    }
    const double radius_px = 0.007 / 0.2 * 0.5 * HEIGHT / tan(kept.view.fov_y_deg * M_PI / 360);
    assert_near(studio_wet_area(studios[1]) / (M_PI * radius_px * radius_px), 1, 0.05);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_near(studios[1]->water[y][x], kept.water[y][x], 0.02);
    assert_between(differing_share(studios[1], 20), 0, 0.002);
    studio_close(studios[0]);
    studio_close(studios[1]);
}

/* A tray carries a roof over its left half. It is seen from under that, as it drives and turns. */
static void wetness_travels_with_what_it_wets(void **state)
{
    (void)state;
    skip_unless_slow();
    Studio *studio = studio_open(
        "rain: {rate_mm_h: 150}\nsplash: {model: none}\nground: {water: true}\n"
        "sim: {max_particles: 40000, dt_s: 0.05}\nrender: {ev100: 10, glare: 0, samples: 1}\n"
        "domain: {min_m: [-1, -0.2, -1], max_m: [2, 0.4, 1]}\n"
        "objects:\n"
        "  - {name: tray, shape: box, size_m: [1.2, 0.02, 0.6], material: concrete, "
        "velocity_m_s: [0.2, 0, 0], spin_deg_s: [0, 25, 0]}\n"
        "  - {name: roof, parent: tray, shape: plane, size_m: [0.7, 0.8], material: metal, "
        "position_m: [-0.35, 0.3, 0], rotation_deg: [0, 0, 5]}\n"
        "cameras: [{name: seat, parent: tray, position_m: [0, 0.2, 0.01], look_at_m: [0, 0, 0], "
        "fov_y_deg: 100}]\n");
    studio_step(studio, 80);
    sit(studio);
    studio_shoot(studio);
    double sums[2] = {0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < 40; x++) {
            sums[0] += studio->wetness[y][x][0] / (40.0 * HEIGHT);
            sums[1] += studio->wetness[y][WIDTH - 1 - x][0] / (40.0 * HEIGHT);
        }
    print_message("wet shares: %.3f under the roof, %.3f in the open\n", sums[0], sums[1]);
    assert_between(sums[0], 0, 0.01);
    assert_between(sums[1], 0.2, 1);

    /* Within a step the water is the same, and its spots stay on the tray. */
    kept = *studio;
    studio->view.lag_s = 0.04;
    sit(studio);
    studio_shoot(studio);
    int changed = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            changed += fabsf(studio->wetness[y][x][0] - kept.wetness[y][x][0]) > 0.05f;
    assert_between(changed, 0, 0.001 * PIXELS);
    studio_close(studio);
}

/* Earlier pictures leave shadow maps, and a probe that was put together face by face. */
static void a_picture_depends_on_no_other(void **state)
{
    (void)state;
    skip_unless_slow();
    for (int is_filmed = 0; is_filmed < 2; is_filmed++) {
        Studio *studio = studio_open(CAB(DRIVING) "render: {ev100: 10, shadow_lights: 1}\n"
                                                  "lights: [{name: lamp, position_m: [0, 3, 0], "
                                                  "intensity_cd: 9000}]\n");
        studio->view.flags = OMBRO_VIEW_CONTINUED;
        for (int i = 0; i < 9; i++) {
            studio_step(studio, 1);
            sit(studio);
            if (is_filmed)
                assert_ok(ombro_renderer_draw(studio->renderer, &studio->view, &error));
        }
        studio->view.flags = 0;
        studio_shoot(studio);
        if (is_filmed)
            assert_memory_equal(studio->luminance, kept.luminance, sizeof kept.luminance);
        kept = *studio;
        studio_close(studio);
    }
}

/* A board faces the camera 4 m away, and slides and turns in its own plane. */
static void the_flow_is_the_projected_motion(void **state)
{
    (void)state;
    static float flow[HEIGHT][WIDTH][2];
    Studio *studio = studio_open(
        STEPS "objects:\n" FLOOR "  - {name: board, shape: box, size_m: [2, 1, 0.02], position_m: "
              "[0, 0, -4.01], velocity_m_s: [1, 0.5, 2], spin_deg_s: [0, 0, 90]}\n");
    studio_shoot(studio);
    ombro_view next = studio->view;
    next.position_m[0] = next.look_at_m[0] = 0.3;
    next.lag_s = -0.2;
    assert_ok(ombro_renderer_read_flow(studio->renderer, &next, flow[0][0], sizeof flow, &error));
    const double angle = M_PI / 10;
    int on_board = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double ray[3];
            pixel_ray(x, y, ray);
            const double depth_m = studio->depth[y][x];
            double expected[2] = {-0.3 * FOCAL_PX / depth_m, 0};
            if (fabs(ray[0]) < 0.25 && fabs(ray[1]) < 0.125) {
                const double x_m = 4 * (ray[0] * cos(angle) - ray[1] * sin(angle)) + 0.2 - 0.3,
                             y_m = 4 * (ray[0] * sin(angle) + ray[1] * cos(angle)) + 0.1;
                expected[0] = FOCAL_PX * (x_m / 3.6 - ray[0]);
                expected[1] = -FOCAL_PX * (y_m / 3.6 - ray[1]);
                on_board++;
            } else if (fabs(depth_m - 4) < 0.03 && ray[1] > -0.2) {
                continue;
            }
            assert_near(flow[y][x][0], expected[0], 0.02);
            assert_near(flow[y][x][1], expected[1], 0.02);
        }
    assert_true(on_board > 4000);
    studio_close(studio);
}

/* The root mean square of the difference from the kept picture, over its deviation, without so many
 * columns at either side. */
static double relative_error(const Studio *studio, int margin)
{
    const double mean = studio_mean(&kept, margin, 0, WIDTH - 2 * margin, HEIGHT);
    double errors = 0, deviations = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = margin; x < WIDTH - margin; x++) {
            errors += pow(studio->luminance[y][x][1] - kept.luminance[y][x][1], 2);
            deviations += pow(kept.luminance[y][x][1] - mean, 2);
        }
    return sqrt(errors / deviations);
}

/* Of a continued view of a brick wall that fills it, against a picture that stands alone. */
static double error_of_history(double wall_m_s, double camera_m_s)
{
    Studio *studio = studio_openf(
        STEPS EVEN_SKY "render: {ev100: 9, glare: 0, antialias: true, samples: 1, warm_up: 15}\n"
                       "objects: [{name: wall, shape: box, material: brick, size_m: [9, 3, 0.2], "
                       "position_m: [0, 0, -2], velocity_m_s: [%g, 0, 0]}]\n",
        wall_m_s);
    studio->view.flags = OMBRO_VIEW_CONTINUED;
    for (int i = 1; i <= 16; i++) {
        studio_step(studio, 1);
        studio->view.position_m[0] = studio->view.look_at_m[0] = 0.05 * i * camera_m_s;
        assert_ok(ombro_renderer_draw(studio->renderer, &studio->view, &error));
    }
    assert_ok(ombro_renderer_read(studio->renderer, "luminance", kept.luminance,
                                  sizeof kept.luminance, &error));
    studio->view.flags = 0;
    studio_shoot(studio);
    const double error = relative_error(studio, 0);
    studio_close(studio);
    return error;
}

/* Followed back by the camera's motion alone, the wall's bricks would smear over 4 pixels a turn.
 */
static void history_stays_with_a_carrier(void **state)
{
    (void)state;
    assert_between(error_of_history(0.7, 0.7), 0, 0.1);
}

/* Only the motion between the two may matter. */
static void history_follows_what_moves(void **state)
{
    (void)state;
    skip_unless_slow();
    const double still = error_of_history(0, 0), passing = error_of_history(0, -0.7);
    print_message("errors: %.3f still, %.3f passing\n", still, passing);
    assert_between(error_of_history(0.7, 0.7), 0, 1.1 * still);
    assert_between(error_of_history(0.7, 0), 0, 1.1 * passing);
}

/* Keeps the last of 16 continued views, and then shoots one that stands alone. Every 0.25 s the
 * wall jumps back, which at 200 m/s takes the camera away from the sign. */
static Studio *film_from_the_wall(double speed_m_s)
{
    Studio *studio = studio_openf(
        STEPS EVEN_SKY
        "render: {ev100: 9, glare: 0, antialias: true, samples: 1, warm_up: 15}\n"
        "objects:\n  - {name: wall, shape: box, material: brick, size_m: [2, 3, 0.2], "
        "velocity_m_s: [0, 0, %g], loop_s: 0.25}\n"
        "  - {name: sign, shape: box, scale: 9, position_m: [9, 0, -55], color: [0, 0, 0]}\n"
        "cameras: [{name: seat, parent: wall, position_m: [0, 0, 2], look_at_m: [0, 0, 0], "
        "exposure_s: 0.004}]\n",
        -speed_m_s);
    studio->view.flags = OMBRO_VIEW_CONTINUED;
    for (int i = 0; i <= 15; i++) {
        studio_step(studio, i > 0);
        sit(studio);
        assert_near(studio->view.velocity_m_s[2], -speed_m_s, 1e-6);
        assert_ok(ombro_renderer_draw(studio->renderer, &studio->view, &error));
    }
    assert_near(studio->view.position_m[2], 2, 1e-6);
    assert_ok(ombro_renderer_read(studio->renderer, "luminance", kept.luminance,
                                  sizeof kept.luminance, &error));
    studio->view.flags = 0;
    studio_shoot(studio);
    return studio;
}

/* The bricks keep their history, and the sky forgets the sign. The wall's edges lie in the 30th
 * column from either side, where a remnant of the sign looks like more of the wall. */
static void pictures_go_on_across_a_jump(void **state)
{
    (void)state;
    enum { EDGE = 30 };
    static float flow[HEIGHT][WIDTH][2];
    Studio *studio = film_from_the_wall(0);
    const double still = relative_error(studio, EDGE);
    studio_close(studio);
    studio = film_from_the_wall(200);
    print_message("errors: %.3f still, %.3f jumping\n", still, relative_error(studio, EDGE));
    assert_between(relative_error(studio, EDGE), 0, fmin(1.1 * still, 0.1));
    assert_near(studio_mean(&kept, WIDTH - EDGE + 1, 0, EDGE - 1, HEIGHT), 600, 1);

    ombro_view other = studio->view;
    other.lag_s = 0.05;
    assert_ok(ombro_view_from_camera(studio->world, "seat", &other, &error));
    assert_near(other.position_m[2], -38, 1e-6);
    assert_ok(ombro_renderer_read_flow(studio->renderer, &other, flow[0][0], sizeof flow, &error));
    assert_near(hypotf(flow[MID_Y + 9][MID_X + 9][0], flow[MID_Y + 9][MID_X + 9][1]), 0, 0.02);
    studio_close(studio);
}

int main(void)
{
    if (!can_draw())
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moving_scene_is_the_still_one_placed_there),
        cmocka_unit_test(only_a_moving_light_draws_the_scenery_again),
        cmocka_unit_test(the_suns_shadow_follows),
        cmocka_unit_test(a_pane_travels_with_its_water),
        cmocka_unit_test(wetness_travels_with_what_it_wets),
        cmocka_unit_test(a_picture_depends_on_no_other),
        cmocka_unit_test(the_flow_is_the_projected_motion),
        cmocka_unit_test(pictures_go_on_across_a_jump),
        cmocka_unit_test(history_stays_with_a_carrier),
        cmocka_unit_test(history_follows_what_moves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
