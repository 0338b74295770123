/* What comes of drops that meet in the air. `ombro validate` has the rate of two sizes in rain. */
#include "kernels/physics/collision_laws.h"
#include "sim/world/world.h"
#include "tests/sim/collisions/clouds.h"

#include <ombro/trace_reader.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Drops fly straight, but for the same fall. */
#define VACUUM                                                           \
    "rain: {rate_mm_h: 0}, drag: {model: none}, splash: {model: none}, " \
    "ground: {water: false}, domain: {min_m: [-1, -1, -1], max_m: [1, 1, 1]}, "
#define FEW "sim: {max_particles: 4000}"

/* Weighted rain, splash that is thinned, and something that moves. */
#define DOWNPOUR                                                                                \
    "{" COLLIDING "rain: {rate_mm_h: 1000}, wind: {velocity_m_s: [2, 0, 0], gust_m_s: 1},"      \
    " sim: {max_particles: 12000, spin_up_s: 0}, ground: {cell_m: 0.2},"                        \
    " domain: {min_m: [-0.7, -0.01, -0.7], max_m: [0.7, 1.5, 0.7]}, objects: [{shape: plane},"  \
    "  {shape: box, size_m: [0.3, 0.3, 0.3], position_m: [-0.3, 0.5, 0], velocity_m_s: [1, 0, " \
    "0]}]}"

/* Of DOWNPOUR after 40 steps, as in test_repeat.c. */
static const uint64_t pinned_hash = 0xe81badda34f96e10u;

static const double still[3] = {0, 0, 0};

static void the_efficiency_is_straubs(void **state)
{
    (void)state;
    const float pl_per_mm3 = 1e6f * PI_F / 6;
    assert_near(coalescence_efficiency(5.832f * pl_per_mm3, 0.06163f * pl_per_mm3, 6.09f - 1.60f),
                0.60, 0.01);
    assert_near(coalescence_efficiency(27 * pl_per_mm3, pl_per_mm3, 8.06f - 4.03f), 0.11, 0.005);
}

/* Of the real drops, by mass: their mean velocity and their centre. */
typedef struct Moments {
    double momentum[3], center[3];
} Moments;

static Moments moments_of(ombro_world *world)
{
    Moments sums = {{0}, {0}};
    Drops drops = read_drops(world);
    const double water_m3 = measure(world, "water_m3.airborne");
    for (size_t i = 0; i < 3 * drops.count; i++) {
        const double share = drops.weight[i / 3] * sphere_volume(drops.diameter[i / 3]) / water_m3;
        sums.momentum[i % 3] += share * drops.velocity[i / 3][i % 3];
        sums.center[i % 3] += share * drops.position[i / 3][i % 3];
    }
    free_drops(&drops);
    return sums;
}

/* Their centre of mass must fall as one drop would. */
static void step_and_assert_conserved(ombro_world *world, int steps)
{
    const Moments before = moments_of(world);
    const double water_m3 = measure(world, "water_m3.airborne"), time_s = 0.01 * steps;
    run_steps(world, steps);
    const Moments after = moments_of(world);
    assert_true(measure(world, "water_m3.airborne") == water_m3);
    assert_true(measure(world, "water_m3.imbalance") == 0);
    for (int axis = 0; axis < 3; axis++) {
        const double gain_m_s = axis == 1 ? -9.80665 * time_s : 0;
        assert_near(after.momentum[axis], before.momentum[axis] + gain_m_s, 1e-6);
        assert_near(after.center[axis],
                    before.center[axis] + (before.momentum[axis] + gain_m_s / 2) * time_s, 1e-7);
    }
}

/* The small drops would meet each other, had the large one not swallowed them first. */
static void the_largest_of_a_chain_takes_the_others_and_keeps_its_id(void **state)
{
    (void)state;
    ombro_world *world = make_world("{" COLLIDING VACUUM FEW "}");
    add_drop(world, POINT(-0.0013, 0, 0), POINT(0.3, 0, 0), 0.05);
    const int64_t large = add_drop(world, still, still, 2);
    add_drop(world, POINT(0.0024, 0, 0), POINT(-0.3, 0, 0), 0.05);
    step_and_assert_conserved(world, 1);
    Drops drops = read_drops(world);
    assert_int_equal(drops.count, 1);
    assert_int_equal(drops.id[0], large);
    assert_near(drops.diameter[0], 1e-3 * cbrt(8 + 2 * 0.05 * 0.05 * 0.05), 1e-9);
    assert_true(measure(world, "collisions.all") == 2);
    free_drops(&drops);
    ombro_world_destroy(world);
}

/* In a step, one drop sweeps up far more than there are rounds of bidding. */
static void a_drop_takes_any_number_in_a_step_up_to_the_largest_size(void **state)
{
    (void)state;
    ombro_world *world =
        make_world("{collisions: {enabled: true, max_diameter_mm: 2.00001}, " VACUUM FEW "}");
    add_drop(world, still, POINT(0.1, 0, 0), 2);
    for (int i = 0; i < 30; i++)
        add_drop(world, POINT(0.00102 + 3e-5 * i, 0, 0), still, 0.02);
    step_and_assert_conserved(world, 1);
    /* Each has 4 pL, and 63 pL more are allowed. */
    assert_true(measure(world, "collisions.all") == 30);
    assert_between(measure(world, "collisions.coalesce"), 15, 16);
    assert_true(measure(world, "collisions.oversize") ==
                30 - measure(world, "collisions.coalesce"));
    ombro_world_destroy(world);
}

static void a_passage_counts_once_and_leaves_both_as_they_were(void **state)
{
    (void)state;
    ombro_world *world = make_world("{" COLLIDING VACUUM "sim: {max_particles: 1000, dt_s: 1e-4}}");
    add_drop(world, POINT(-0.005, 0, 0), POINT(3, 0, 0), 4);
    add_drop(world, POINT(0.005, 0.001, 0), POINT(-3, 0, 0), 4);
    add_drops(world, 50, POINT(0.5, 0, 0), still, 1e-3);
    run_steps(world, 40);
    assert_true(measure(world, "collisions.all") == 1 &&
                measure(world, "collisions.separate") == 1);
    Drops drops = read_drops(world);
    assert_int_equal(drops.count, 52);
    assert_near(drops.velocity[0][0], 3, 1e-6);
    assert_near(drops.position[1][0], -0.007, 1e-7);
    free_drops(&drops);
    ombro_world_destroy(world);
}

static void set_weights(ombro_world *world, uint32_t first, uint32_t count, uint32_t weight)
{
    world_seat_newborns(world);
    Total entered = {0};
    world_run(world, STAGE_FOLD_COUNTERS);
    world_copy(world, &entered, world->sim.totals + WATER_ENTERED, sizeof entered);
    uint32_t *values = world_fetch(world, world->sim.pool.volume_pl + first, count, sizeof *values);
    for (uint32_t i = 0; i < count; i++) {
        entered.low += (uint64_t)values[i] * (weight - 1);
        values[i] = weight;
    }
    world_copy(world, world->sim.pool.weight + first, values, count * sizeof *values);
    world_copy(world, world->sim.totals + WATER_ENTERED, &entered, sizeof entered);
    world_copy(world, &world->sim.state->has_weights, &(uint32_t){1}, sizeof(uint32_t));
    world->audit.is_current = false;
    free(values);
}

static void a_dense_swarm_keeps_its_water_and_momentum(void **state)
{
    (void)state;
    ombro_world *world = make_world("{" COLLIDING VACUUM FEW "}");
    add_cloud(world, (Cloud){3000, {0, 0, 0}, 0.06, {1, 0, -1}, 0.5, 0.2, 2});
    set_weights(world, 0, 500, 7);
    set_weights(world, 500, 100, 300);
    step_and_assert_conserved(world, 3);
    assert_between(measure(world, "collisions.coalesce"), 1000, 1e6);
    assert_true(measure(world, "collisions.coarse") > 0);
    ombro_world_destroy(world);
}

/* A cloud of large drops passes right through one of small drops, too fast to coalesce. Each real
 * drop then meets those in a column, whatever the weights. */
static void weights_keep_the_rate(void **state)
{
    (void)state;
    const struct {
        uint32_t large_count, large_weight, small_weight;
    } cases[] = {{1000, 20, 20}, {6000, 2, 3}, {400, 50, 4}, {150, 1, 400}};
    const uint32_t small_count = 20000;
    const double side_m = 0.6, reach_m = 2e-3;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const uint32_t count = cases[i].large_count;
        ombro_world *world = make_world(
            "{" COLLIDING "rain: {rate_mm_h: 0}, drag: {model: none, gravity_scale: 0.001}, sim: "
            "{max_particles: 30000}, domain: {min_m: [-1, -1, -1], max_m: [1, 2, 1]}}");
        add_cloud(world, (Cloud){count, {0, 0.6, 0}, side_m - 0.1, {0, -25, 0}, 0, 3, 3});
        add_cloud(world, (Cloud){small_count, {0, 0, 0}, side_m, {0, 0, 0}, 0, 1, 1});
        set_weights(world, 0, count, cases[i].large_weight);
        set_weights(world, count, small_count, cases[i].small_weight);
        run_steps(world, 5);
        const double expected = (double)count * cases[i].large_weight * small_count *
                                cases[i].small_weight * M_PI * reach_m * reach_m /
                                (side_m * side_m);
        assert_between(measure(world, "collisions.events"), 10000, 1e6);
        assert_near(measure(world, "collisions.all") / expected, 1, 0.05);
        ombro_world_destroy(world);
    }
}

/* Each pair would coalesce in the open, at once or within the step. */
static void nothing_merges_through_a_surface(void **state)
{
    (void)state;
    const char *const walls[] = {"position_m: [0.5, 0, 0]", "", "velocity_m_s: [0, 0, 1]"};
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        ombro_world *world = make_world("{" COLLIDING VACUUM FEW
                                        ", objects: [{shape: box, size_m: [1e-4, 1, 1], %s}]}",
                                        walls[i]);
        add_drop(world, POINT(-0.0005, 0, 0), still, 2);
        add_drop(world, POINT(0.0003, 0, 0.0015), POINT(0, 0, -0.1), 0.05);
        add_drop(world, POINT(-0.002, 0.1, 0), still, 2);
        add_drop(world, POINT(0.0005, 0.1, 0), POINT(-0.2, 0, 0), 0.05);
        run_steps(world, 1);
        assert_true(measure(world, "collisions.all") == (i == 0 ? 2 : 0));
        assert_true(measure(world, "particles.rain") == (i == 0 ? 2 : 3));
        ombro_world_destroy(world);
    }
}

/* They meet beyond a plate's edge, while their centre of mass is still across it. */
static void a_merged_drop_does_not_jump_a_surface(void **state)
{
    (void)state;
    ombro_world *world =
        make_world("{" COLLIDING VACUUM FEW
                   ", objects: [{shape: box, size_m: [1e-4, 1, 1], position_m: [0, 0, -0.5]}]}");
    add_drop(world, POINT(-0.0001, 0, -0.02), POINT(0, 0, 5), 0.051);
    add_drop(world, POINT(0.0007, 0, -0.02), POINT(-0.1, 0, 5), 0.05);
    run_steps(world, 1);
    assert_true(measure(world, "collisions.coalesce") == 1);
    Drops drops = read_drops(world);
    assert_int_equal(drops.count, 1);
    assert_near(drops.position[0][0], -0.0001 - 0.01 * 0.1 * 65 / (65 + 69), 1e-6);
    free_drops(&drops);
    ombro_world_destroy(world);
}

/* The centre of mass of 8 parts of water and 1 lies a ninth of the way. Of nine gauges spread
 * evenly between them, one misses the 8 parts, and eight count the 1 that had passed them before.
 */
static void gauges_between_merging_drops_are_right_in_the_mean(void **state)
{
    (void)state;
    char gauges[1024] = "";
    for (int i = 0; i < 9; i++)
        snprintf(gauges + strlen(gauges), sizeof gauges - strlen(gauges),
                 "{name: g%d, center_m: [0, %de-4, 0], size_m: [1, 1]},", i, 1 + 2 * i);
    ombro_world *world = make_world("{" COLLIDING VACUUM FEW ", gauges: [%s]}", gauges);
    add_drop(world, POINT(0, 0.0018, 0), POINT(0, -0.2, 0), 0.2);
    add_drop(world, still, POINT(0, -0.01, 0), 0.1);
    run_steps(world, 5);
    assert_true(measure(world, "collisions.coalesce") == 1);
    double mean_mm = 0;
    for (int i = 0; i < 9; i++) {
        char name[32];
        snprintf(name, sizeof name, "gauges.g%d.depth_mm", i);
        mean_mm += measure(world, name) / 9;
    }
    assert_near(mean_mm / (1e3 * sphere_volume(0.2e-3)), 1, 1e-3);
    ombro_world_destroy(world);
}

static void the_droplets_of_one_splash_do_not_collide(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        "{" COLLIDING
        "rain: {rate_mm_h: 0}, sim: {max_particles: 1e5, dt_s: 2e-4}, ground: {water: "
        "false}, objects: [{shape: plane}], domain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}}");
    add_drop(world, POINT(0, 0.001, 0), POINT(0, -15, 0), 8);
    run_steps(world, 100);
    assert_between(measure(world, "particles.splash"), 200, 4096);
    assert_true(measure(world, "collisions.all") == 0);
    ombro_world_destroy(world);
}

static void assert_populations_add_up(ombro_world *world)
{
    const char *const names[] = {"particles.rain", "particles.splash", "particles.drips"};
    assert_true(measure(world, "water_m3.imbalance") == 0);
    for (Kind kind = 0; kind < AIRBORNE_KINDS; kind++)
        assert_int_equal(measure(world, names[kind]), world->audit.totals[BORN + kind].low -
                                                          world->audit.totals[DIED + kind].low);
}

static void the_hash_is_pinned_for_any_threads_and_blocks(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 3; threads += 2) {
        ombro_world_options options = test_options();
        options.threads = threads;
        ombro_world *world = make_world_with(options, DOWNPOUR);
        world->backend->block_size = threads == 1 ? 256 : 96;
        for (int i = 0; i < 8; i++) {
            run_steps(world, 5);
            assert_populations_add_up(world);
        }
        assert_true(measure(world, "particles.rain_weight") > 1 &&
                    measure(world, "particles.splash_thinned") > 0);
        assert_between(measure(world, "collisions.events"), 1000, 1e6);
        assert_int_equal(hash_of(world), pinned_hash);
        ombro_world_destroy(world);
    }
}

static void a_snapshot_resumes_with_its_counts(void **state)
{
    (void)state;
    const ombro_world_options options = test_options();
    ombro_world *world = make_world(DOWNPOUR), *resumed;
    char path[64];
    snprintf(path, sizeof path, "/tmp/ombro-collisions-%d.h5", (int)getpid());
    run_steps(world, 25);
    assert_ok(ombro_snapshot_save(world, path, OMBRO_REPLACE, &error));
    assert_ok(ombro_snapshot_resume(path, NULL, &options, &resumed, &error));
    unlink(path);
    run_steps(world, 15);
    run_steps(resumed, 15);
    assert_int_equal(hash_of(resumed), pinned_hash);
    assert_true(measure(resumed, "collisions.events") == measure(world, "collisions.events"));
    ombro_world_destroy(world);
    ombro_world_destroy(resumed);
}

static void a_trace_has_every_collision_and_replays(void **state)
{
    (void)state;
    const ombro_world_options options = test_options();
    ombro_world *world = make_world(DOWNPOUR), *replay;
    ombro_trace *trace;
    ombro_trace_reader *reader;
    char path[64];
    snprintf(path, sizeof path, "/tmp/ombro-collisions-%d.vtkhdf", (int)getpid());
    assert_ok(ombro_trace_open(world, path, OMBRO_REPLACE, &trace, &error));
    for (int i = 0; i <= 40; i++) {
        run_steps(world, i > 0);
        assert_ok(ombro_trace_record(trace, &error));
    }
    assert_ok(ombro_trace_close(trace, &error));
    assert_int_equal(hash_of(world), pinned_hash);
    assert_ok(ombro_trace_reader_open(path, &reader, &error));
    unlink(path);
    const size_t rows = (size_t)measure(world, "collisions.events");
    float *weights = must_allocate(rows, sizeof *weights);
    assert_ok(ombro_trace_reader_read(reader, "collisions.weight", 0, rows, weights,
                                      rows * sizeof *weights, &error));
    double sum = 0;
    for (size_t i = 0; i < rows; i++)
        sum += weights[i];
    assert_true(sum == measure(world, "collisions.all"));
    assert_ok(ombro_trace_reader_replay(reader, NULL, &options, &replay, &error));
    run_steps(replay, 40);
    assert_int_equal(hash_of(replay), pinned_hash);
    free(weights);
    ombro_world_destroy(replay);
    ombro_trace_reader_close(reader);
    ombro_world_destroy(world);
}

static void rain_that_is_too_heavily_weighted_is_refused(void **state)
{
    (void)state;
    const ombro_world_options options = test_options();
    ombro_scene *scene;
    ombro_world *world;
    assert_ok(
        ombro_scene_parse("{collisions: {enabled: true, max_weight: 1}, rain: {rate_mm_h: 25},"
                          " sim: {max_particles: 1000},"
                          " domain: {min_m: [0, 0, 0], max_m: [1, 1, 1]}}",
                          &scene, &error));
    assert_fails(ombro_world_create(scene, &options, &world, &error), OMBRO_BAD_INPUT,
                 "collisions.max_weight is 1, but each particle would stand for");
    assert_ok(ombro_scene_set(scene, "rain.rate_mm_h", "0.1", &error));
    assert_ok(ombro_world_create(scene, &options, &world, &error));
    assert_fails(ombro_world_set(world, "rain.rate_mm_h", "25", &error), OMBRO_BAD_INPUT,
                 "collisions.max_weight");
    assert_fails(ombro_world_set(world, "collisions.enabled", "false", &error), OMBRO_BAD_INPUT,
                 "cannot change");
    run_steps(world, 1);
    assert_true(measure(world, "particles.rain_weight") == 1);
    ombro_world_destroy(world);
    ombro_scene_destroy(scene);
}

static void the_reach_is_noted_when_an_edit_raises_it(void **state)
{
    (void)state;
    ombro_world *world = make_world("{" COLLIDING FEW ", rain: {rate_mm_h: 0},"
                                    " domain: {min_m: [0, 0, 0], max_m: [3, 3, 3]}}");
    assert_false(is_noted(world, "times as far"));
    assert_ok(ombro_world_set(world, "rain.rate_mm_h", "50", &error));
    char reach[64];
    snprintf(reach, sizeof reach, "from %.3g times as far",
             sqrt(measure(world, "particles.rain_weight")));
    assert_true(is_noted(world, reach));
    const size_t notes = world->notes.count;
    assert_ok(ombro_world_set(world, "rain.rate_mm_h", "70", &error));
    assert_int_equal(world->notes.count, notes);
    ombro_world_destroy(world);
}

/* Their rain would be replaced by rain that has never collided. */
static void detail_boxes_are_set_aside_with_a_note(void **state)
{
    (void)state;
    ombro_world *world =
        make_world("{" COLLIDING FEW ", domain: {min_m: [0, 0, 0], max_m: [3, 3, 3]},"
                   " details: [{name: near, min_m: [1, 1, 1], max_m: [1.5, 1.5, 1.5]}]}");
    assert_contains(ombro_world_note(world, 0), "while drops collide");
    assert_between(measure(world, "particles.detail_weight"), 2, 1000);
    assert_true(measure(world, "particles.detail_weight") ==
                measure(world, "particles.rain_weight"));
    ombro_world_destroy(world);
}

static void a_step_with_too_many_has_none_and_says_so(void **state)
{
    (void)state;
    ombro_world *world = make_world("{" COLLIDING VACUUM FEW "}");
    add_drops(world, 300, POINT(-0.002, 0, 0), POINT(0.5, 0, 0), 1e-3);
    add_drops(world, 300, still, still, 1e-3);
    step_and_assert_conserved(world, 1);
    assert_true(measure(world, "collisions.events_refused") == 300 * 300);
    assert_true(measure(world, "collisions.all") == 0);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_efficiency_is_straubs),
        cmocka_unit_test(the_largest_of_a_chain_takes_the_others_and_keeps_its_id),
        cmocka_unit_test(a_drop_takes_any_number_in_a_step_up_to_the_largest_size),
        cmocka_unit_test(a_passage_counts_once_and_leaves_both_as_they_were),
        cmocka_unit_test(a_dense_swarm_keeps_its_water_and_momentum),
        cmocka_unit_test(weights_keep_the_rate),
        cmocka_unit_test(nothing_merges_through_a_surface),
        cmocka_unit_test(a_merged_drop_does_not_jump_a_surface),
        cmocka_unit_test(gauges_between_merging_drops_are_right_in_the_mean),
        cmocka_unit_test(the_droplets_of_one_splash_do_not_collide),
        cmocka_unit_test(the_hash_is_pinned_for_any_threads_and_blocks),
        cmocka_unit_test(a_snapshot_resumes_with_its_counts),
        cmocka_unit_test(a_trace_has_every_collision_and_replays),
        cmocka_unit_test(rain_that_is_too_heavily_weighted_is_refused),
        cmocka_unit_test(the_reach_is_noted_when_an_edit_raises_it),
        cmocka_unit_test(detail_boxes_are_set_aside_with_a_note),
        cmocka_unit_test(a_step_with_too_many_has_none_and_says_so),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
