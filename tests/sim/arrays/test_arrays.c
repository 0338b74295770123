/* Whole tables, and columns of the pool that outlive their world. */
#include "sim/world/world.h"
#include "tests/support/worlds.h"

#include <ombro/arrays.h>
#include <pthread.h>
#include <stdlib.h>

#define SHOWER                                                                    \
    "domain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}\nobjects: [{shape: plane}]\n" \
    "sim: {max_particles: 20000}"

enum { SLOTS = 20000, THREADS = 8 };

static const ombro_array *borrow(ombro_world *world, const char *column)
{
    const ombro_array *array;
    assert_ok(ombro_world_borrow(world, column, &array, &error));
    assert_int_equal(array->length, SLOTS);
    return array;
}

/* Through a world's back end, since the array may be on a GPU. */
static void *fetch(ombro_world *world, const ombro_array *array, size_t width)
{
    return world_fetch(world, array->data, SLOTS, width);
}

static void a_table_is_its_columns(void **state)
{
    (void)state;
    ombro_world *world = make_world(SHOWER);
    run_steps(world, 5);
    Drops drops = read_drops(world);
    size_t rows;
    assert_ok(ombro_world_read_table(world, "drops", NULL, NULL, 0, 0, &rows, &error));
    assert_true(rows > 1000 && rows == measure(world, "particles.airborne"));

    static int64_t id[SLOTS];
    static float velocity[SLOTS][3];
    const char *columns[] = {"velocity", "id", "id"};
    void *values[] = {velocity, id, id};
    assert_ok(ombro_world_read_table(world, "drops", columns, values, 2, rows, &rows, &error));
    assert_memory_equal(id, drops.id, rows * sizeof *id);
    assert_memory_equal(velocity, drops.velocity, rows * sizeof *velocity);
    assert_fails(
        ombro_world_read_table(world, "drops", columns, values, 2, rows - 1, &rows, &error),
        OMBRO_BAD_INPUT, "bytes");
    assert_fails(ombro_world_read_table(world, "drops", columns, values, 3, rows, &rows, &error),
                 OMBRO_BAD_INPUT, "named twice");
    assert_fails(ombro_world_read_table(world, "ground", columns, values, 2, SLOTS, &rows, &error),
                 OMBRO_BAD_INPUT, "no column is named 'ground.id'");
    assert_fails(ombro_world_read_table(world, "hail", NULL, NULL, 0, 0, &rows, &error),
                 OMBRO_BAD_INPUT, "no table is named 'hail'");
    free_drops(&drops);
    ombro_world_destroy(world);
}

/* Until then the engine takes every weight to be 1, and does not look. */
static void a_weight_that_a_borrower_writes_counts(void **state)
{
    (void)state;
    ombro_world *world =
        make_world("{rain: {rate_mm_h: 0}, splash: {model: none}, sim: {max_particles: 20000},"
                   " domain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}}");
    assert_ok(ombro_world_add_drops(world, 1, (double[]){0, 0.01, 0}, (double[]){0, -5, 0},
                                    (double[]){0.002}, NULL, &error));
    const ombro_array *weights = borrow(world, "weight");
    world_copy(world, (void *)weights->data, &(uint32_t){3}, sizeof(uint32_t));
    run_steps(world, 1);
    assert_near(measure(world, "water_m3.left") / measure(world, "water_m3.entered"), 3, 1e-12);
    ombro_array_release(weights);
    ombro_world_destroy(world);
}

static void borrowed_columns_follow_the_steps_and_outlive_the_world(void **state)
{
    (void)state;
    ombro_world *world = make_world(SHOWER), *twin = make_world(SHOWER);
    const ombro_array *height = borrow(world, "y"), *volume = borrow(world, "volume_pl"), *none;
    assert_fails(ombro_world_borrow(world, "mass", &none, &error), OMBRO_BAD_INPUT, "no column");
    run_steps(world, 7);
    run_steps(twin, 7);
    assert_ok(ombro_world_join_stream(world, NULL, &error));
    size_t slots, row = 0;
    assert_ok(ombro_world_slots_in_use(world, &slots, &error));
    assert_int_equal(hash_of(world), hash_of(twin));
    ombro_world_destroy(world);

    Drops drops = read_drops(twin);
    float *y = fetch(twin, height, sizeof *y);
    uint32_t *volume_pl = fetch(twin, volume, sizeof *volume_pl);
    for (size_t slot = 0; slot < SLOTS; slot++) {
        if (volume_pl[slot] == 0)
            continue;
        assert_true(slot < slots && row < drops.count && y[slot] == drops.position[row][1]);
        assert_near(1e-15 * volume_pl[slot] / sphere_volume(drops.diameter[row++]), 1, 1e-5);
    }
    assert_int_equal(row, drops.count);
    free(y);
    free(volume_pl);
    free_drops(&drops);
    ombro_array_release(height);
    ombro_array_release(volume);
    ombro_world_destroy(twin);
}

static void *let_go(void *array)
{
    for (int i = 0; i < 1000; i++) {
        ombro_array_retain(array);
        ombro_array_release(array);
    }
    ombro_array_release(array);
    return NULL;
}

/* The sanitizers see a column that is freed twice or never. */
static void threads_release_columns_while_the_world_is_destroyed(void **state)
{
    (void)state;
    ombro_world *world = make_world(SHOWER);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(
            pthread_create(&threads[i], NULL, let_go, (void *)borrow(world, i % 2 ? "x" : "id")),
            0);
    ombro_world_destroy(world);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_its_columns),
        cmocka_unit_test(a_weight_that_a_borrower_writes_counts),
        cmocka_unit_test(borrowed_columns_follow_the_steps_and_outlive_the_world),
        cmocka_unit_test(threads_release_columns_while_the_world_is_destroyed),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
