/* One seed gives one world, to the bit, however it is run. */
#include "kernels/streak_layout.h"
#include "sim/world/picture_source.h"
#include "sim/world/world.h"
#include "tests/support/worlds.h"
#include "tests/support/yard.h"

#include <stdlib.h>

/* Of YARD after 100 steps. CI has no GPU, so this is what ties the two back ends together. It may
 * change only with a deliberate change of the physics, after which the GPU must be run again. */
static const uint64_t pinned_hash = 0x3ecc783cbcda156eu,
                      pinned_hash_of_the_air = 0x380209c146b06cebu;

static ombro_world *on_cpu(int threads, const char *yaml)
{
    return make_world_with(
        (ombro_world_options){sizeof(ombro_world_options), OMBRO_BACKEND_CPU, 0, threads, NULL},
        yaml);
}

static void assert_same_rows(ombro_world *first, ombro_world *second)
{
    Drops a = read_drops(first), b = read_drops(second);
    assert_int_equal(a.count, b.count);
    assert_true(memcmp(a.id, b.id, a.count * sizeof *a.id) == 0);
    assert_true(memcmp((void *)a.position, (void *)b.position, a.count * sizeof *a.position) == 0);
    assert_true(memcmp((void *)a.diameter, (void *)b.diameter, a.count * sizeof *a.diameter) == 0);
    assert_int_equal(hash_of(first), hash_of(second));
    free_drops(&a);
    free_drops(&b);
}

static void the_hash_is_pinned(void **state)
{
    (void)state;
    ombro_world *world = make_world(YARD);
    run_steps(world, 100);
    assert_true(measure(world, "particles.splash_thinned") > 0 &&
                measure(world, "impacts.rebound") > 0);
    assert_int_equal(hash_of(world), pinned_hash);
    ombro_world_destroy(world);

    world = make_world(YARD "ground: {water: false}");
    run_steps(world, 100);
    assert_int_equal(hash_of(world), pinned_hash_of_the_air);
    ombro_world_destroy(world);
}

static void threads_and_block_sizes_change_nothing(void **state)
{
    (void)state;
    const int threads[] = {1, 2, 5};
    const uint32_t block_sizes[] = {32, 96, 256};
    for (int i = 0; i < 3; i++) {
        ombro_world *reference = on_cpu(threads[i], YARD), *world = make_world(YARD);
        world->backend->block_size = block_sizes[i];
        run_steps(reference, 100);
        run_steps(world, 100);
        assert_int_equal(hash_of(reference), pinned_hash);
        assert_same_rows(reference, world);
        ombro_world_destroy(reference);
        ombro_world_destroy(world);
    }
}

static void the_street_repeats_through_live_edits(void **state)
{
    (void)state;
    const char *street = "{base: street, sim: {max_particles: 200000, spin_up_s: 30}}";
    ombro_world *worlds[] = {on_cpu(1, street), make_world("%s", street)};
    for (int i = 0; i < 2; i++) {
        run_steps(worlds[i], 10);
        assert_ok(ombro_world_set(worlds[i], "rain.rate_mm_h", "120", &error));
        assert_ok(ombro_world_set(worlds[i], "wind.velocity_m_s", "[6, 0, 2]", &error));
        run_steps(worlds[i], 15);
    }
    assert_same_rows(worlds[0], worlds[1]);
    ombro_world_destroy(worlds[0]);
    ombro_world_destroy(worlds[1]);
}

static void the_seed_matters_and_the_grid_does_not(void **state)
{
    (void)state;
    const char *settings[][2] = {{"sim.seed", "8"}, {"sim.grid_cell_m", "0.13"}};
    for (int i = 0; i < 2; i++) {
        const ombro_world_options options = test_options();
        ombro_scene *scene;
        ombro_world *world;
        assert_ok(ombro_scene_parse(YARD, &scene, &error));
        assert_ok(ombro_scene_set(scene, settings[i][0], settings[i][1], &error));
        assert_ok(ombro_world_create(scene, &options, &world, &error));
        run_steps(world, 100);
        assert_true((hash_of(world) == pinned_hash) == (i == 1));
        ombro_world_destroy(world);
        ombro_scene_destroy(scene);
    }
}

static void assert_same_holes(ombro_world *first, ombro_world *second, size_t words)
{
    uint64_t *copies = calloc(2 * words + 1, sizeof *copies);
    world_copy(first, copies, first->sim.holes.words, words * sizeof *copies);
    world_copy(second, copies + words, second->sim.holes.words, words * sizeof *copies);
    assert_memory_equal(copies, copies + words, words * sizeof *copies);
    free(copies);
}

static void the_tuned_advance_equals_the_plain_stage(void **state)
{
    (void)state;
    ombro_world *tuned = make_world(YARD), *plain = make_world(YARD);
    run_steps(tuned, 40);
    run_steps(plain, 40);
    State before = {0};
    world_copy(tuned, &before, tuned->sim.state, sizeof before);
    assert_true(before.holes_taken > before.holes_seated + 10);
    tuned->has_newborns = false; /* so that the stage itself takes them in */
    world_run(tuned, STAGE_ADVANCE);
    world_run(plain, STAGE_ADVANCE_PLAINLY);
    world_run(plain, STAGE_FIND_HOLES);
    assert_same_holes(tuned, plain, (size_t)before.chunks_in_use * CHUNK_WORDS);
    for (int i = 0; i < 2; i++) {
        ombro_world *world = i ? plain : tuned;
        const Stage rest[] = {i ? STAGE_SIFT_PLAINLY : STAGE_SIFT_SUSPECTS,
                              STAGE_WALK_HARD_CASES,
                              STAGE_SWEEP_WET,
                              STAGE_TRY_WET,
                              STAGE_FOLD_COUNTERS,
                              STAGE_CHOOSE_THINNING,
                              STAGE_INDEX_HOLES};
        /* Without room for what the walks find, the sweep does it all. */
        world->sim.walked_charges.capacity = 0;
        run_all(world->backend, &world->sim, rest, COUNT_OF(rest));
        world_note_births(world);
    }
    assert_same_rows(tuned, plain);
    assert_true(measure(tuned, "impacts.paths_swept") == measure(plain, "impacts.paths_swept"));
    ombro_world_destroy(tuned);
    ombro_world_destroy(plain);
}

static void the_room_in_the_lists_changes_nothing(void **state)
{
    (void)state;
    for (uint32_t room = 0; room <= 37; room += 37) {
        ombro_world *world = make_world(YARD), *reference = on_cpu(1, YARD);
        Sim *sim = &world->sim;
        sim->charges.capacity = sim->walked_charges.capacity = room / 10;
        sim->suspect_capacity = sim->nursery.capacity = sim->rain.ready_capacity = room;
        run_steps(world, 100);
        run_steps(reference, 100);
        assert_int_equal(hash_of(world), pinned_hash);
        assert_same_rows(reference, world);
        ombro_world_destroy(world);
        ombro_world_destroy(reference);
    }
}

static int compare_streaks(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(struct Streak));
}

/* Packs the half of the yard with x > 0, and returns the solid angle that the streaks cover. */
static double pack(ombro_world *world, uint32_t capacity, char **buffer, uint32_t *count)
{
    StreakRequest request = {
        .eye_m = {0, 1.5f, -4}, .exposure_s = 0.01f, .lag_s = 0.004f, .capacity = capacity};
    for (int i = 0; i < 6; i++)
        request.planes[i][0] = request.opening_planes[i][0] = 1;
    *buffer = calloc(1, STREAK_HEADER_BYTES + capacity * sizeof(struct Streak));
    assert_ok(ombro_private_pack_streaks(world, &request, *buffer, false, &error));
    memcpy(count, *buffer, sizeof *count);
    qsort(*buffer + STREAK_HEADER_BYTES, *count, sizeof(struct Streak), compare_streaks);
    double coverage = 0;
    for (uint32_t i = 0; i < *count; i++) {
        const struct Streak streak = ((const struct Streak *)(*buffer + STREAK_HEADER_BYTES))[i];
        assert_true(streak.x_m > -0.2);
        coverage += streak.weight * pow(streak.diameter_m, 2) /
                    (pow(streak.x_m, 2) + pow(streak.y_m - 1.5, 2) + pow(streak.z_m + 4, 2));
    }
    return coverage;
}

static void thinned_streaks_cover_as_much_and_repeat(void **state)
{
    (void)state;
    ombro_world *world = make_world(YARD), *reference = on_cpu(1, YARD);
    run_steps(world, 30);
    run_steps(reference, 30);
    char *buffers[3];
    uint32_t all, few, again;
    const double whole = pack(world, 40000, &buffers[0], &all),
                 thinned = pack(world, 4000, &buffers[1], &few);
    world_seat_newborns(reference);
    pack(reference, 4000, &buffers[2], &again);
    assert_near(all, measure(world, "particles.airborne") / 2, 0.1 * all);
    assert_between(few, 3200, 4000);
    assert_near(thinned, whole, 0.04 * whole);
    assert_memory_equal(buffers[1], buffers[2],
                        STREAK_HEADER_BYTES + again * sizeof(struct Streak));
    for (int i = 0; i < 3; i++)
        free(buffers[i]);
    ombro_world_destroy(world);
    ombro_world_destroy(reference);
}

static void looking_at_a_world_does_not_change_it(void **state)
{
    (void)state;
    ombro_world *world = make_world(YARD);
    for (int step = 0; step < 100; step++) {
        double step_s, stage_s[8];
        char *buffer;
        uint32_t count;
        assert_ok(ombro_world_step_timed(world, &step_s, stage_s, step % 2 ? 8 : 0, &error));
        if (step % 9 == 0) {
            pack(world, 1000, &buffer, &count);
            free(buffer);
            hash_of(world);
            assert_ok(ombro_world_set(world, "cameras.main.exposure_s", "0.002", &error));
            assert_fails(ombro_world_set(world, "wind.height_m", "0.01", &error), OMBRO_BAD_INPUT,
                         "wind.height_m");
        }
    }
    assert_int_equal(hash_of(world), pinned_hash);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_is_pinned),
        cmocka_unit_test(threads_and_block_sizes_change_nothing),
        cmocka_unit_test(the_street_repeats_through_live_edits),
        cmocka_unit_test(the_seed_matters_and_the_grid_does_not),
        cmocka_unit_test(the_tuned_advance_equals_the_plain_stage),
        cmocka_unit_test(the_room_in_the_lists_changes_nothing),
        cmocka_unit_test(thinned_streaks_cover_as_much_and_repeat),
        cmocka_unit_test(looking_at_a_world_does_not_change_it),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
