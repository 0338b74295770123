/* The grid finds each pair that trying them all finds, once, and no other. */
#include "kernels/stages/collisions/pairs.h"
#include "sim/world/world.h"
#include "tests/sim/collisions/clouds.h"

#include <stdlib.h>

#define CALM "rain: {rate_mm_h: 0}, "
#define ROOM "domain: {min_m: [-2, -2, -2], max_m: [2, 2, 2]}, "

typedef struct Trial {
    const char *scene;
    Cloud clouds[2];
    int steps;              /* before the search */
    uint32_t part_capacity; /* 0 for the world's own */
} Trial;

static ombro_world *prepare(ombro_world_options options, const Trial *trial)
{
    ombro_world *world = make_world_with(options, trial->scene);
    run_steps(world, trial->steps);
    for (size_t i = 0; i < COUNT_OF(trial->clouds); i++)
        add_cloud(world, trial->clouds[i]);
    if (trial->part_capacity)
        world->collisions.shelf_capacity = trial->part_capacity;
    collisions_send(world);
    world_seat_newborns(world);
    return world;
}

static uint64_t name_of_pair(uint32_t a, uint32_t b)
{
    return join_bits(min_u(a, b), max_u(a, b));
}

static int ascending(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Sorted, for free(). */
static uint64_t *search(ombro_world *world, CollisionState *state)
{
    list_touches(world->backend, &world->sim);
    world_run(world, STAGE_FOLD_COUNTERS);
    *state = (CollisionState){0};
    world_copy(world, state, world->collisions.state, sizeof *state);
    assert_true(state->touch_count <= world->collisions.touch_capacity);
    AirTouch *touches =
        world_fetch(world, world->collisions.touches, state->touch_count, sizeof *touches);
    uint64_t *pairs = must_allocate(state->touch_count, sizeof *pairs);
    for (uint32_t i = 0; i < state->touch_count; i++)
        pairs[i] = name_of_pair(touches[i].slots[0], touches[i].slots[1]);
    qsort(pairs, state->touch_count, sizeof *pairs, ascending);
    free(touches);
    return pairs;
}

/* The squares of the distance at the step's start, and at its least, in doubles. */
static void measure_passage(const Flyer *a, const Flyer *b, double *first_m2, double *least_m2)
{
    double along = 0, closing_m2 = 0;
    *first_m2 = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double before = (double)along_axis(b->drop.motion.position_m, axis) -
                              along_axis(a->drop.motion.position_m, axis),
                     closing = (double)along_axis(b->next.position_m, axis) -
                               along_axis(a->next.position_m, axis) - before;
        *first_m2 += before * before;
        along -= before * closing;
        closing_m2 += closing * closing;
    }
    const double share = along <= 0 ? 0 : along >= closing_m2 ? 1 : along / closing_m2;
    *least_m2 = *first_m2 - share * (2 * along - share * closing_m2);
}

/* The engine's own test decides, and is held to the doubles unless the two only graze. */
static bool do_touch(const Flyer *a, const Flyer *b, double most_m)
{
    double first_m2, least_m2;
    measure_passage(a, b, &first_m2, &least_m2);
    if (least_m2 > most_m * most_m)
        return false;
    const bool touches = touching_share(a, b) != NO_TOUCH;
    const double reach_m = pairing_of(a->drop, b->drop).reach_m, reach_m2 = reach_m * reach_m;
    if (fabs(least_m2 / reach_m2 - 1) > 0.01 && fabs(first_m2 / reach_m2 - 1) > 0.01)
        assert_int_equal(touches, first_m2 > reach_m2 && least_m2 < reach_m2 &&
                                      !are_of_one_splash(a->drop.id, b->drop.id));
    return touches;
}

typedef struct Findings {
    uint32_t parts;
    double neighbours;
} Findings;

/* The pairs are tried in a twin on the CPU, whose pool the test can read. */
static Findings assert_same_pairs(Trial trial)
{
    const ombro_world_options on_cpu = {sizeof on_cpu, OMBRO_BACKEND_CPU, 0, 1, NULL};
    ombro_world *world = prepare(test_options(), &trial), *twin = prepare(on_cpu, &trial);
    CollisionState state;
    uint64_t *pairs = search(world, &state);
    const uint32_t slots = slots_in_use(&twin->sim);
    Flyer *flyers = must_allocate(slots, sizeof *flyers);
    double *bounds_m = must_allocate(slots, sizeof *bounds_m);
    for (uint32_t slot = 0; slot < slots; slot++) {
        flyers[slot] = flyer_in(&twin->sim, slot);
        bounds_m[slot] = flyers[slot].drop.volume_pl ? 2 * room_of(flyers[slot].drop) : 0;
    }
    uint32_t count = 0;
    for (uint32_t a = 0; a < slots; a++) {
        for (uint32_t b = a + 1; b < slots && bounds_m[a] > 0; b++) {
            if (bounds_m[b] == 0 || !do_touch(&flyers[a], &flyers[b], bounds_m[a] + bounds_m[b]))
                continue;
            assert_true(count < state.touch_count);
            assert_int_equal(pairs[count++], name_of_pair(a, b));
        }
    }
    assert_int_equal(count, state.touch_count);
    assert_between(count, 20, 1e5);
    uint32_t parts = 0;
    assert_int_equal(world->collisions.shelves, 1);
    world_copy(world, &parts, world->collisions.shelf_counts, sizeof parts);
    world->audit.is_current = false;
    const Findings findings = {parts, measure(world, "collisions.mean_neighbors")};
    free(pairs);
    free(flyers);
    free(bounds_m);
    ombro_world_destroy(world);
    ombro_world_destroy(twin);
    return findings;
}

static const Cloud swarm = {2500, {0, 0, 0}, 0.2, {0, -3, 0}, 2, 0.1, 5};

static void at_any_step(void **state)
{
    (void)state;
    assert_same_pairs(
        (Trial){.scene = "{" COLLIDING CALM ROOM "sim: {max_particles: 3000, dt_s: 0.1}}",
                .clouds = {swarm}});
    assert_same_pairs(
        (Trial){.scene = "{" COLLIDING CALM ROOM "sim: {max_particles: 3000, dt_s: 1e-5}}",
                .clouds = {{2500, {0, 0, 0}, 0.04, {0, 0, 0}, 9, 0.02, 4}}});
}

static void in_a_gale_with_eddies(void **state)
{
    (void)state;
    assert_same_pairs(
        (Trial){.scene = "{" COLLIDING CALM ROOM "sim: {max_particles: 3000}, wind: {velocity_m_s: "
                         "[40, 0, -25], profile: logarithmic, turbulence_m_s: 5, eddy_m: 0.3}}",
                .clouds = {swarm},
                .steps = 1});
}

static void where_positions_are_coarse(void **state)
{
    (void)state;
    assert_same_pairs((Trial){.scene = "{" COLLIDING CALM "sim: {max_particles: 3000}, domain: "
                                       "{min_m: [-4000, 0, -4000], max_m: [4000, 3000, 4000]}}",
                              .clouds = {{2500, {3990, 2990, -3990}, 0.2, {0, -3, 0}, 2, 0.1, 5}}});
}

static Trial bullets(size_t count, uint32_t part_capacity)
{
    return (Trial){.scene = "{" COLLIDING CALM ROOM "sim: {max_particles: 3000}}",
                   .clouds = {{2500, {0, 0, 0}, 0.25, {0, -5, 0}, 0.3, 3, 5},
                              {count, {0, 0, 0}, 0.2, {0, 0, 0}, 300, 6, 10}},
                   .part_capacity = part_capacity};
}

/* They go a thousand times as far as the rest, and cells to suit them would hold every drop. */
static void a_few_fast_drops_do_not_set_the_cells(void **state)
{
    (void)state;
    const Findings without = assert_same_pairs(bullets(0, 0)),
                   with = assert_same_pairs(bullets(8, 0));
    assert_between(with.parts, 100, 8 * MOST_STRETCHES + without.parts);
    assert_between(with.neighbours, 1, 3 * without.neighbours);
}

static void paths_that_find_no_room_to_be_cut(void **state)
{
    (void)state;
    const Findings findings = assert_same_pairs(bullets(60, 100));
    assert_true(findings.parts > 100);
    /* Which of them were cut depends on the threads, so the report must not tell. */
    assert_true(findings.neighbours == 0);
}

static void weighted_rain_and_its_thinned_splash(void **state)
{
    (void)state;
    assert_same_pairs((Trial){
        .scene = "{" COLLIDING "rain: {rate_mm_h: 2000}, sim: {max_particles: 3000, dt_s: 0.03},"
                 " ground: {water: false}, objects: [{shape: plane}],"
                 " domain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}}",
        .clouds = {{100, {0, 0.1, 0}, 0.2, {0, 0, 0}, 3, 0.1, 8}},
        .steps = 10});
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_any_step),
        cmocka_unit_test(in_a_gale_with_eddies),
        cmocka_unit_test(where_positions_are_coarse),
        cmocka_unit_test(a_few_fast_drops_do_not_set_the_cells),
        cmocka_unit_test(paths_that_find_no_room_to_be_cut),
        cmocka_unit_test(weighted_rain_and_its_thinned_splash),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
