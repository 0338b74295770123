/* Detail boxes, whose rain has a lower weight than the rest; and the scales on gravity and drag. */
#include "tests/support/worlds.h"

#include <stdlib.h>
#include <unistd.h>

/* Two boxes overlap. Together they hold 1.5 m3 of the domain's 48. */
#define NESTED(more)                                                                         \
    "{rain: {rate_mm_h: 100, distribution: fixed, diameter_mm: 1}, splash: {model: none},"   \
    " domain: {min_m: [-2, 0, -2], max_m: [2, 3, 2]}, sim: {seed: 3, max_particles: 80000}," \
    " details: [{name: a, min_m: [0, 1, 0], max_m: [1, 2, 1]},"                              \
    " {name: b, min_m: [0.5, 1, 0], max_m: [1.5, 2, 1]}],"                                   \
    " gauges: [{name: inside, center_m: [0.75, 1.5, 0.5], size_m: [1.4, 0.9]},"              \
    " {name: below, center_m: [0.75, 0.5, 0.5], size_m: [1.5, 1]}], " more "}"
#define WINDY "wind: {velocity_m_s: [3, 0, -2]}"

/* Slices of 0.1 m along an axis, from 0.3 m before the boxes to 0.3 m past them. */
enum { SLICES = 21 };
static const double low_m[] = {0, 1, 0}, high_m[] = {1.5, 2, 1};

static bool is_within(const float position_m[3], int axis)
{
    return position_m[axis] >= low_m[axis] && position_m[axis] < high_m[axis];
}

static void count_slices(ombro_world *world, double counts[3][SLICES], double squares[3][SLICES])
{
    const double weights[] = {measure(world, "particles.rain_weight"),
                              measure(world, "particles.detail_weight")};
    Drops drops = read_drops(world);
    for (size_t i = 0; i < drops.count; i++) {
        const float *at = drops.position[i];
        assert_true(drops.weight[i] ==
                    weights[is_within(at, 0) && is_within(at, 1) && is_within(at, 2)]);
        for (int axis = 0; axis < 3; axis++) {
            const int slice = (int)floor((at[axis] - low_m[axis] + 0.3) / 0.1);
            if (slice < 0 || slice >= SLICES || !is_within(at, (axis + 1) % 3) ||
                !is_within(at, (axis + 2) % 3))
                continue;
            counts[axis][slice] += drops.weight[i];
            squares[axis][slice] += (double)drops.weight[i] * drops.weight[i];
        }
    }
    free_drops(&drops);
}

static void rain_is_as_dense_on_both_sides_of_every_face(void **state)
{
    (void)state;
    enum { LOOKS = 8 };
    ombro_world *world = make_world(NESTED(WINDY));
    assert_true(measure(world, "particles.detail_weight") == 1);
    assert_between(measure(world, "particles.rain_weight"), 10, 20);
    double counts[3][SLICES] = {{0}}, squares[3][SLICES] = {{0}}, time_s = 0;
    for (int look = 0; look < LOOKS; look++) {
        count_slices(world, counts, squares);
        time_s += run_for(world, 0.3);
        assert_true(measure(world, "water_m3.imbalance") == 0);
    }
    /* Gunn and Kinzer's 1 mm drop falls at 4.03 m/s. */
    const double per_m3 = 0.1 / 3600 / sphere_volume(1e-3) / 4.03;
    for (int axis = 0; axis < 3; axis++)
        for (int slice = 0; slice < (axis == 0 ? 21 : 16); slice++) {
            const double expected = LOOKS * per_m3 * 0.1 * (axis == 0 ? 1 : 1.5);
            assert_near(counts[axis][slice], expected,
                        4 * sqrt(squares[axis][slice]) + 0.01 * expected);
        }
    assert_near(measure(world, "gauges.inside.depth_mm") * 3600 / time_s, 100, 1);
    assert_near(measure(world, "gauges.below.depth_mm") * 3600 / time_s, 100, 4);
    ombro_world_destroy(world);
}

static void a_roof_above_a_box_keeps_it_dry(void **state)
{
    (void)state;
    ombro_world *world = make_world(NESTED("ground: {water: false}, objects: [{shape: plane, "
                                           "size_m: [1.6, 1.1], position_m: [0.75, 2.5, 0.5]}]"));
    run_steps(world, 60);
    assert_true(measure(world, "particles.detail_weight") == 1);
    assert_true(measure(world, "gauges.inside.drops") + measure(world, "gauges.below.drops") == 0);
    ombro_world_destroy(world);
}

static void added_drops_cross_as_they_are(void **state)
{
    (void)state;
    ombro_world *world = make_world(NESTED("ground: {water: false}"));
    add_drops(world, 10, POINT(0.5, 2.2, 0.5), POINT(0, -8, 0), 0.003);
    run_for(world, 0.2);
    Drops drops = read_drops(world);
    size_t found = 0;
    for (size_t i = 0; i < drops.count; i++)
        found += drops.diameter[i] > 0.002 && drops.weight[i] == 1 && drops.position[i][1] < 1;
    assert_int_equal(found, 10);
    free_drops(&drops);
    ombro_world_destroy(world);
}

static void an_ample_pool_ignores_the_boxes(void **state)
{
    (void)state;
    ombro_world *world = make_world(NESTED(WINDY));
    assert_ok(ombro_world_set(world, "rain.rate_mm_h", "1", &error));
    run_for(world, 1);
    Drops drops = read_drops(world);
    for (size_t i = 0; i < drops.count; i++)
        assert_true(drops.weight[i] == 1);
    assert_near((double)drops.count, 48 * 0.001 / 3600 / sphere_volume(1e-3) / 4.03, 400);
    free_drops(&drops);
    ombro_world_destroy(world);
}

static void the_cpu_and_a_snapshot_give_the_same_world(void **state)
{
    (void)state;
    char path[] = "/tmp/ombro-detail-XXXXXX";
    close(mkstemp(path));
    const ombro_world_options options = test_options();
    ombro_world *worlds[3] = {
        make_world(NESTED(WINDY)),
        make_world_with((ombro_world_options){sizeof options, OMBRO_BACKEND_CPU, 0, 1, NULL},
                        NESTED(WINDY))};
    for (int i = 0; i < 2; i++) {
        run_steps(worlds[i], 10);
        assert_ok(ombro_world_set(worlds[i], "rain.rate_mm_h", "400", &error));
        run_steps(worlds[i], 5);
    }
    assert_ok(ombro_snapshot_save(worlds[0], path, OMBRO_REPLACE, &error));
    assert_ok(ombro_snapshot_resume(path, NULL, &options, &worlds[2], &error));
    unlink(path);
    for (int i = 0; i < 3; i++) {
        run_steps(worlds[i], 15);
        assert_int_equal(hash_of(worlds[i]), hash_of(worlds[0]));
    }
    assert_true(measure(worlds[2], "particles.detail_weight") > 1);
    for (int i = 0; i < 3; i++)
        ombro_world_destroy(worlds[i]);
}

static void the_scales_on_gravity_and_drag_set_the_fall_speed(void **state)
{
    (void)state;
    /* Stokes's terminal speed is as gravity over drag. */
    static const char *const scales[] = {"scale: 1", "scale: 4", "gravity_scale: 0.5",
                                         "scale: 2, gravity_scale: 3"};
    static const double shares[] = {1, 0.25, 0.5, 1.5};
    double plain_m_s = 0;
    for (int i = 0; i < 4; i++) {
        ombro_world *world = make_world(
            "{drag: {model: stokes, %s}, rain: {rate_mm_h: 0}, sim: {max_particles: 1000}}",
            scales[i]);
        add_drops(world, 1, POINT(0, 1.9, 0), POINT(0, 0, 0), 1e-4);
        run_for(world, 0.5);
        Drops drops = read_drops(world);
        assert_int_equal(drops.count, 1);
        plain_m_s = i == 0 ? -drops.velocity[0][1] : plain_m_s;
        assert_near(-drops.velocity[0][1], shares[i] * plain_m_s, 0.002 * plain_m_s);
        free_drops(&drops);
        ombro_world_destroy(world);
    }
    assert_near(plain_m_s, 998 * 9.81 * 1e-8 / (18 * 1.81e-5), 0.005);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rain_is_as_dense_on_both_sides_of_every_face),
        cmocka_unit_test(a_roof_above_a_box_keeps_it_dry),
        cmocka_unit_test(added_drops_cross_as_they_are),
        cmocka_unit_test(an_ample_pool_ignores_the_boxes),
        cmocka_unit_test(the_cpu_and_a_snapshot_give_the_same_world),
        cmocka_unit_test(the_scales_on_gravity_and_drag_set_the_fall_speed),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
