/* Finding, picking and counting, against the columns that ombro_world_read copies and against the
 * laws' closed forms. */
#include "tests/support/worlds.h"

#include <ombro/query.h>
#include <stdlib.h>

#define DRY_AIR                                          \
    "rain: {rate_mm_h: 0}\nsim: {max_particles: 1000}\n" \
    "ground: {water: false}\ndomain: {min_m: [-5, 0, -5], max_m: [5, 5, 5]}\n"

#define SHOWER                                                                      \
    "sim: {max_particles: 40000}\ndomain: {min_m: [-2, 0, -2], max_m: [2, 2, 2]}\n" \
    "ground: {water: false}\nobjects: [{name: ground, shape: plane}]\n"

static ombro_drop find(ombro_world *world, int64_t id)
{
    ombro_drop drop = {.size = sizeof drop};
    assert_ok(ombro_world_find(world, id, &drop, &error));
    return drop;
}

static int64_t add(ombro_world *world, double x, double y, double z, double fall_m_s,
                   double diameter_m)
{
    int64_t id;
    assert_ok(ombro_world_add_drops(world, 1, (double[]){x, y, z}, (double[]){0, -fall_m_s, 0},
                                    &diameter_m, &id, &error));
    return id;
}

/* From [0, 1, 4], along -z. */
static int64_t pick(ombro_world *world, double spread, double lag_s, double exposure_s)
{
    const ombro_pick cone = {sizeof cone, 0, {0, 1, 4}, {0, 0, -3}, spread, lag_s, exposure_s};
    ombro_drop drop = {.size = sizeof drop};
    assert_ok(ombro_world_pick(world, &cone, &drop, &error));
    return drop.id;
}

static void drops_are_found_as_they_are_read_until_they_land(void **state)
{
    (void)state;
    ombro_world *world = make_world(SHOWER), *untouched = make_world(SHOWER);
    run_steps(world, 10);
    Drops drops = read_drops(world);
    size_t kinds[2] = {0};
    for (size_t i = 0; i < drops.count; i += 401) {
        const ombro_drop drop = find(world, drops.id[i]);
        assert_true(drop.id == drops.id[i] && drop.kind == drops.kind[i]);
        assert_true(drop.diameter_m == drops.diameter[i] && drop.weight == drops.weight[i]);
        for (int axis = 0; axis < 3; axis++)
            assert_true(drop.position_m[axis] == drops.position[i][axis] &&
                        drop.velocity_m_s[axis] == drops.velocity[i][axis]);
        kinds[drop.kind]++;
    }
    assert_true(kinds[OMBRO_KIND_RAIN] > 10 && kinds[OMBRO_KIND_SPLASH] > 3);
    size_t landing = 0;
    while (drops.kind[landing] != OMBRO_KIND_RAIN || drops.position[landing][1] > 0.005)
        landing++;
    run_steps(world, 1);
    assert_int_equal(find(world, drops.id[landing]).id, 0);
    assert_int_equal(find(world, 0).id, 0);

    double volume_m3, count;
    assert_ok(ombro_world_rain_volume(world, &volume_m3, &error));
    assert_ok(ombro_world_count_sizes(world, 0, (double[]){0, 1}, 1, &count, NULL, &error));
    assert_int_not_equal(pick(world, 0.1, 0, 0.01), 0);
    run_steps(world, 4);
    run_steps(untouched, 15);
    assert_int_equal(hash_of(world), hash_of(untouched));
    free_drops(&drops);
    ombro_world_destroy(world);
    ombro_world_destroy(untouched);
}

static void a_far_world_answers_in_its_own_coordinates(void **state)
{
    (void)state;
    ombro_world *world =
        make_world("rain: {rate_mm_h: 0}\nsim: {max_particles: 1000}\n"
                   "domain: {min_m: [500000, 0, 4000000], max_m: [500004, 3, 4000004]}\n");
    const int64_t id = add(world, 500001.125, 1, 4000002.25, 0, 2e-3);
    const ombro_pick cone = {sizeof cone, 0, {500001.125, 1, 4000000}, {0, 0, 1}, .spread = 1e-4};
    ombro_drop drop = {.size = sizeof drop};
    assert_ok(ombro_world_pick(world, &cone, &drop, &error));
    assert_int_equal(drop.id, id);
    assert_near(drop.position_m[0], 500001.125, 1e-6);
    assert_near(drop.position_m[2], 4000002.25, 1e-6);
    ombro_world_destroy(world);
}

static void a_pick_takes_the_drop_that_looks_largest_near_its_axis(void **state)
{
    (void)state;
    ombro_world *world = make_world(DRY_AIR);
    assert_int_equal(pick(world, 0.01, 0, 0), 0);
    add(world, 0, 1, 4.5, 0, 5e-3);                        /* behind the apex */
    const int64_t aside = add(world, 0.06, 1, 2, 0, 5e-3); /* 0.03 off the axis */
    assert_int_equal(pick(world, 0.028, 0, 0), 0);
    assert_int_equal(pick(world, 0.032, 0, 0), aside);
    const int64_t far = add(world, 0, 1, -4, 0, 3e-3);
    assert_int_equal(pick(world, 0.03, 0, 0), far);
    assert_int_equal(pick(world, 0.3, 0, 0), aside);
    const int64_t near = add(world, 0, 1, 3, 0, 1e-3);
    assert_int_equal(pick(world, 0, 0, 0), near);
    ombro_world_destroy(world);
}

/* It was on the axis 20 ms ago. */
static void a_pick_meets_a_drop_anywhere_along_its_streak(void **state)
{
    (void)state;
    ombro_world *world = make_world(DRY_AIR);
    const int64_t id = add(world, 0, 0.9, 2, 5, 1e-3);
    assert_int_equal(pick(world, 1e-3, 0, 0.019), 0);
    assert_int_equal(pick(world, 1e-3, 0, 0.021), id);
    assert_int_equal(pick(world, 1e-3, 0.01, 0.011), id);
    assert_int_equal(pick(world, 1e-3, 0.021, 0.1), 0);
    ombro_world_destroy(world);
}

static void walls_hide_drops_and_panes_do_not(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        DRY_AIR
        "objects: [{name: wall, shape: box, size_m: [2, 2, 0.1], position_m: [0, 0.5, 0]}]\n"
        "panes: [{name: window, center_m: [0, 1, 2], size_m: [0.2, 0.2], finish: coated}]\n");
    add(world, 0, 1, -1, 0, 6e-3);
    assert_int_equal(pick(world, 0.01, 0, 0), 0);
    const int64_t through_glass = add(world, 0, 1, 1, 0, 1e-3);
    assert_int_equal(pick(world, 0.01, 0, 0), through_glass);

    ombro_hit hit = {.size = sizeof hit};
    assert_ok(ombro_world_cast(world, (double[]){0, 1, 4}, (double[]){0, 1, -4}, &hit, &error));
    assert_string_equal(hit.object, "window");
    assert_true(hit.pane == 0 && strcmp(hit.material, "glass") == 0);
    assert_ok(ombro_world_cast(world, (double[]){0, 1, -4}, (double[]){0.8, 1, 4}, &hit, &error));
    assert_string_equal(hit.object, "wall");
    assert_true(hit.pane == -1 && hit.normal[2] == -1 && strcmp(hit.material, "concrete") == 0);
    assert_near(hit.position_m[0], 0.395, 1e-6);
    assert_near(hit.position_m[2], -0.05, 1e-6);
    /* The same line, from 4,000 km away. */
    assert_ok(ombro_world_cast(world, (double[]){0.4 - 4e5, 1, -4e6}, (double[]){0.4 + 4e5, 1, 4e6},
                               &hit, &error));
    assert_near(hit.position_m[0], 0.395, 1e-6);
    assert_near(hit.position_m[2], -0.05, 1e-6);
    assert_ok(ombro_world_cast(world, (double[]){0, 1, -4}, (double[]){0, 1, -1}, &hit, &error));
    assert_null(hit.object);

    /* A bead on the far face, and a drop that is heavy enough to run. */
    int64_t ids[2];
    assert_ok(ombro_world_add_glass_drops(
        world,
        GLASS_DROPS(0, 1, 2, (double[]){0.1, 0.1, 0.05, 0.15}, (double[]){1e-9, 40e-9}, NULL), ids,
        &error));
    run_steps(world, 3);
    assert_int_equal(measure(world, "glass.awake_drops"), 1);
    assert_int_equal(pick(world, 0.001, 0, 0), ids[0]);
    const ombro_drop bead = find(world, ids[0]), runner = find(world, ids[1]);
    assert_int_equal(bead.kind, OMBRO_KIND_GLASS);
    assert_near(sphere_volume(bead.diameter_m), 1e-9, 1e-12);
    assert_near(bead.position_m[1], 1, 1e-5);
    assert_near(bead.position_m[2], 2, 1e-5);
    assert_near(sphere_volume(runner.diameter_m), 40e-9, 1e-10);
    assert_true(runner.position_m[1] < 1.05 && runner.velocity_m_s[1] < -0.01);
    ombro_world_destroy(world);
}

static void counts_of_sizes_equal_a_histogram_of_the_columns(void **state)
{
    (void)state;
    enum { BINS = OMBRO_MAX_SIZE_BINS };
    ombro_world *world = make_world(SHOWER);
    run_steps(world, 20);
    Drops drops = read_drops(world);
    double edges_m[BINS + 1];
    for (int i = 0; i <= BINS; i++)
        edges_m[i] = 1e-4 * pow(20, (double)i / BINS);
    for (ombro_kind kind = OMBRO_KIND_RAIN; kind <= OMBRO_KIND_SPLASH; kind++) {
        const size_t bins = BINS - 5 * (size_t)kind;
        double real[BINS], particles[BINS], sum = 0;
        assert_ok(ombro_world_count_sizes(world, kind, edges_m, bins, real, particles, &error));
        for (size_t bin = 0; bin < bins; bin++) {
            sum += particles[bin];
            for (size_t i = 0; i < drops.count; i++)
                if (drops.kind[i] == kind && drops.diameter[i] >= edges_m[bin] &&
                    drops.diameter[i] < edges_m[bin + 1])
                    real[bin] -= drops.weight[i], particles[bin] -= 1;
            assert_true(real[bin] == 0 && particles[bin] == 0);
        }
        assert_true(sum > 1000);
    }
    free_drops(&drops);
    ombro_world_destroy(world);
}

/* A roof keeps 2 x 2 x 1.5 of the domain's 32 cubic metres dry. */
static void the_rain_in_a_world_has_its_scenes_spectrum(void **state)
{
    (void)state;
    const double edges_m[] = {0, 0.3e-3, 0.5e-3, 1e-3, 2e-3, 4e-3};
    ombro_world *world = make_world(
        "sim: {max_particles: 100000}\ndomain: {min_m: [-2, 0, -2], max_m: [2, 2, 2]}\n"
        "ground: {water: false}\n"
        "objects: [{name: roof, shape: plane, size_m: [2, 2], position_m: [0, 1.5, 0]}]\n");
    double volume_m3, counted[5], per_m3[5];
    assert_ok(ombro_world_rain_volume(world, &volume_m3, &error));
    assert_near(volume_m3, 26, 4 * 0.003 * 32);
    assert_ok(ombro_world_count_sizes(world, OMBRO_KIND_RAIN, edges_m, 5, counted, NULL, &error));
    assert_ok(ombro_scene_spectrum(ombro_world_scene(world), edges_m, 5, per_m3, &error));
    const double slope_per_m = 4100 * pow(25, -0.21);
    for (int i = 1; i < 5; i++) {
        assert_near(counted[i], 26 * per_m3[i], 4 * sqrt(26 * per_m3[i]));
        const double share = exp(-slope_per_m * edges_m[i]) - exp(-slope_per_m * edges_m[i + 1]);
        const double first = exp(-slope_per_m * edges_m[1]) - exp(-slope_per_m * edges_m[2]);
        assert_near(per_m3[i] / per_m3[1], share / first, 1e-3 * share / first);
    }
    assert_near(per_m3[0], 0, 1e-3);
    ombro_world_destroy(world);
}

/* Gunn and Kinzer give 6.49 m/s for 2 mm. */
static void drops_of_one_size_number_the_rate_over_their_volume_and_speed(void **state)
{
    (void)state;
    ombro_scene *scene;
    assert_ok(ombro_scene_parse("rain: {distribution: fixed, diameter_mm: 2, rate_mm_h: 36}",
                                &scene, &error));
    double speed_m_s, per_m3[2];
    assert_ok(ombro_scene_fall_speeds(scene, (double[]){2e-3}, 1, &speed_m_s, &error));
    assert_near(speed_m_s, 6.49, 0.05);
    assert_ok(ombro_scene_spectrum(scene, (double[]){1e-3, 1.9e-3, 3e-3}, 2, per_m3, &error));
    assert_true(per_m3[0] == 0);
    assert_near(per_m3[1] * sphere_volume(2e-3) * speed_m_s, 1e-5, 1e-8);

    assert_ok(ombro_scene_set(scene, "drag.model", "stokes", &error));
    assert_ok(ombro_scene_fall_speeds(scene, (double[]){1e-3}, 1, &speed_m_s, &error));
    assert_near(speed_m_s, 997 * 9.81 * 1e-6 / (18 * 1.81e-5), 0.3);
    assert_fails(ombro_scene_fall_speeds(scene, (double[]){2}, 1, &speed_m_s, &error),
                 OMBRO_BAD_INPUT, "diameter 0 is 2 m");
    ombro_scene_destroy(scene);
}

static void bad_questions_are_refused(void **state)
{
    (void)state;
    ombro_world *world = make_world(DRY_AIR);
    double counts[2];
    ombro_drop drop = {0};
    assert_fails(ombro_world_find(world, 1, &drop, &error), OMBRO_BAD_INPUT, "sizeof(ombro_drop)");
    drop.size = sizeof drop;
    ombro_pick cone = {.size = sizeof cone};
    assert_fails(ombro_world_pick(world, &cone, &drop, &error), OMBRO_BAD_INPUT, "direction");
    cone.direction[0] = 1, cone.spread = NAN;
    assert_fails(ombro_world_pick(world, &cone, &drop, &error), OMBRO_BAD_INPUT, "spread");
    assert_fails(ombro_world_count_sizes(world, 0, (double[]){0, 2, 1}, 2, counts, NULL, &error),
                 OMBRO_BAD_INPUT, "bin 1 runs from 2 to 1");
    assert_fails(ombro_world_count_sizes(world, 0, counts, 129, counts, NULL, &error),
                 OMBRO_BAD_INPUT, "1 to 128");
    assert_fails(ombro_world_count_sizes(world, 3, (double[]){0, 1}, 1, counts, NULL, &error),
                 OMBRO_BAD_INPUT, "rain, splash or drips");
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    if (!choose_backend(count, words))
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drops_are_found_as_they_are_read_until_they_land),
        cmocka_unit_test(a_far_world_answers_in_its_own_coordinates),
        cmocka_unit_test(a_pick_takes_the_drop_that_looks_largest_near_its_axis),
        cmocka_unit_test(a_pick_meets_a_drop_anywhere_along_its_streak),
        cmocka_unit_test(walls_hide_drops_and_panes_do_not),
        cmocka_unit_test(counts_of_sizes_equal_a_histogram_of_the_columns),
        cmocka_unit_test(the_rain_in_a_world_has_its_scenes_spectrum),
        cmocka_unit_test(drops_of_one_size_number_the_rate_over_their_volume_and_speed),
        cmocka_unit_test(bad_questions_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
