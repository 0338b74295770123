/* Drops stepped by the engine, against measured speeds and closed forms. */
#include "tests/support/worlds.h"

#define TALL_AND_DRY \
    "rain: {rate_mm_h: 0}\ndomain: {min_m: [-200, -100, -200], max_m: [200, 100, 200]}\n"

static const double gravity = 9.80665, high_up[3] = {0, 100, 0}, at_rest[3] = {0, 0, 0};

/* Gunn and Kinzer (1949), table 2: millimetres, and metres a second. */
static const double gunn_kinzer[35][2] = {
    {0.078, 0.18}, {0.1, 0.27}, {0.2, 0.72}, {0.3, 1.17}, {0.4, 1.62}, {0.5, 2.06}, {0.6, 2.47},
    {0.7, 2.87},   {0.8, 3.27}, {0.9, 3.67}, {1, 4.03},   {1.2, 4.64}, {1.4, 5.17}, {1.6, 5.65},
    {1.8, 6.09},   {2, 6.49},   {2.2, 6.9},  {2.4, 7.27}, {2.6, 7.57}, {2.8, 7.82}, {3, 8.06},
    {3.2, 8.26},   {3.4, 8.44}, {3.6, 8.6},  {3.8, 8.72}, {4, 8.83},   {4.2, 8.92}, {4.4, 8.98},
    {4.6, 9.03},   {4.8, 9.07}, {5, 9.09},   {5.2, 9.12}, {5.4, 9.14}, {5.6, 9.16}, {5.8, 9.17}};

static void check_speeds(const char *air, double dt_s, const double (*rows)[2], size_t count,
                         double tolerance)
{
    ombro_world *world =
        make_world(TALL_AND_DRY "%s\nsim: {dt_s: %.17g, max_particles: 1000}", air, dt_s);
    for (size_t i = 0; i < count; i++)
        add_drops(world, 1, high_up, at_rest, 1e-3 * rows[i][0]);
    run_steps(world, (int)lround(6 / dt_s));
    Drops before = read_drops(world);
    run_steps(world, (int)lround(1 / dt_s));
    Drops after = read_drops(world);
    assert_int_equal(after.count, count);
    double worst = 0;
    for (size_t i = 0; i < count; i++) {
        assert_near(after.diameter[i], 1e-3 * rows[i][0], 1e-7);
        assert_near(-after.velocity[i][1], rows[i][1], tolerance);
        assert_near(before.position[i][1] - after.position[i][1], rows[i][1], tolerance);
        worst = fmax(worst, fabs(after.velocity[i][1] + rows[i][1]));
    }
    print_message("at a step of %.4g s the largest error is %.4f m/s\n", dt_s, worst);
    free_drops(&before);
    free_drops(&after);
    ombro_world_destroy(world);
}

static void gunn_kinzer_speeds_are_reached_at_any_step(void **state)
{
    (void)state;
    check_speeds("", 0.001, gunn_kinzer, 35, 0.06);
    check_speeds("", 1.0 / 30, gunn_kinzer, 35, 0.06);
    check_speeds("", 0.1, gunn_kinzer, 35, 0.06);
}

/* Beard's formula in the standard atmosphere at 2 km, evaluated elsewhere. */
static void thin_air_lets_drops_fall_faster(void **state)
{
    (void)state;
    static const double rows[][2] = {{0.5, 2.17}, {1, 4.34}, {2, 7.08}, {4, 9.68}};
    check_speeds("air: {pressure_pa: 79495, temperature_c: 2}", 0.01, rows, 4, 0.02);
}

static void other_laws_give_their_own_speeds(void **state)
{
    (void)state;
    const double stokes[][2] = {{0.1, (998.2 - 1.204) * gravity * 1e-8 / (18 * 1.818e-5)}};
    const double newton[][2] = {
        {3, sqrt(4 * (998.2 - 1.204) * gravity * 3e-3 / (3 * 0.44 * 1.204))}};
    check_speeds("drag: {model: stokes}", 0.01, stokes, 1, 0.002);
    check_speeds("drag: {model: sphere}", 0.01, newton, 1, 0.02);
}

static void a_fall_from_rest_follows_the_closed_form(void **state)
{
    (void)state;
    ombro_world *world = make_world(TALL_AND_DRY "sim: {max_particles: 1000}");
    add_drops(world, 1, high_up, at_rest, 2e-3);
    double speeds[20], depths[20];
    for (int i = 0; i < 20; i++) {
        run_steps(world, i < 19 ? 10 : 600);
        Drops drops = read_drops(world);
        speeds[i] = -drops.velocity[0][1];
        depths[i] = high_up[1] - drops.position[0][1];
        free_drops(&drops);
    }
    const double terminal = speeds[19];
    for (int i = 0; i < 19; i++)
        assert_near(speeds[i],
                    terminal * sqrt(1 - exp(-2 * gravity * depths[i] / (terminal * terminal))),
                    0.002);
    ombro_world_destroy(world);
}

static void without_drag_a_drop_flies_a_parabola(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        TALL_AND_DRY
        "drag: {model: none}\nwind: {velocity_m_s: [9, 0, 0]}\nsim: {max_particles: 1000}");
    add_drops(world, 1, at_rest, (double[]){0, 4, 3}, 1e-3);
    run_steps(world, 200);
    Drops drops = read_drops(world);
    assert_near(drops.position[0][0], 0, 1e-4);
    assert_near(drops.position[0][1], 4 * 2 - gravity * 2 * 2 / 2, 1e-3);
    assert_near(drops.position[0][2], 3 * 2, 1e-3);
    free_drops(&drops);
    ombro_world_destroy(world);
}

/* A splash droplet is far faster than its terminal speed. The reference integrates Schiller and
 * Naumann's drag for a sphere in small steps. */
static void a_fast_droplet_rises_as_a_sphere_would(void **state)
{
    (void)state;
    const double diameter = 3e-4, stokes_rate = 18 * 1.818e-5 / (998.2 * diameter * diameter);
    double speed = 5, height = 0;
    int microseconds = 0;
    for (; speed > 0; microseconds++) {
        speed -= 1e-6 * (gravity +
                         stokes_rate *
                             (1 + 0.15 * pow(1.204 * speed * diameter / 1.818e-5, 0.687)) * speed);
        height += 1e-6 * speed;
    }
    ombro_world *world = make_world(TALL_AND_DRY "sim: {max_particles: 1000}");
    add_drops(world, 1, at_rest, (double[]){0, 5, 0}, diameter);
    run_steps(world, (microseconds + 5000) / 10000);
    Drops drops = read_drops(world);
    assert_near(drops.position[0][1], height, 0.04 * height);
    free_drops(&drops);
    ombro_world_destroy(world);
}

static void mist_follows_the_logarithmic_profile(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(TALL_AND_DRY "wind: {velocity_m_s: [6, 0, -8], profile: logarithmic, "
                                "roughness_m: 0.1}\nsim: {max_particles: 1000}");
    const double heights[] = {0.05, 1, 10, 50};
    for (int i = 0; i < 4; i++)
        add_drops(world, 1, (double[]){0, heights[i] - 100, 0}, at_rest, 2e-5);
    run_steps(world, 10);
    Drops drops = read_drops(world);
    for (int i = 0; i < 4; i++) {
        const double share = fmax(0, log(heights[i] / 0.1) / log(10 / 0.1));
        assert_near(drops.velocity[i][0], 6 * share, 0.01);
        assert_near(drops.velocity[i][2], -8 * share, 0.01);
    }
    free_drops(&drops);
    ombro_world_destroy(world);
}

static void gusts_have_the_stated_strength(void **state)
{
    (void)state;
    enum { STEPS = 3000 };
    ombro_world *world =
        make_world(TALL_AND_DRY "wind: {velocity_m_s: [0, 0, 5], gust_m_s: 2, gust_period_s: "
                                "2}\nsim: {dt_s: 0.1, max_particles: 1000}");
    double mean = 0, along = 0, across = 0;
    for (int i = 0; i < STEPS; i++) {
        run_steps(world, 1);
        mean += measure(world, "wind_m_s.2") / STEPS;
        along += pow(measure(world, "wind_m_s.2") - 5, 2) / STEPS;
        across += pow(measure(world, "wind_m_s.0"), 2) / STEPS;
    }
    assert_near(mean, 5, 0.03);
    assert_near(sqrt(along), 2, 0.06);
    assert_near(sqrt(across), 1.5, 0.05);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gunn_kinzer_speeds_are_reached_at_any_step),
        cmocka_unit_test(thin_air_lets_drops_fall_faster),
        cmocka_unit_test(other_laws_give_their_own_speeds),
        cmocka_unit_test(a_fall_from_rest_follows_the_closed_form),
        cmocka_unit_test(without_drag_a_drop_flies_a_parabola),
        cmocka_unit_test(a_fast_droplet_rises_as_a_sphere_would),
        cmocka_unit_test(mist_follows_the_logarithmic_profile),
        cmocka_unit_test(gusts_have_the_stated_strength),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
