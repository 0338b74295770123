/* The rain outside the domain, as it is packed for a picture. */
#include "tests/support/sight.h"
#include "tests/support/worlds.h"

#include <stdlib.h>

#define SCENE                                                                     \
    "{rain: {rate_mm_h: 30}, sim: {max_particles: 1000}, ground: {water: false}," \
    " domain: {min_m: [90, 0, 0], max_m: [90.1, 0.1, 0.1], outside: drops}, %s}"

typedef struct Drop {
    uint64_t id;
    struct Streak streak;
} Drop;

typedef struct Caught {
    Drop *items;
    uint32_t count;
} Caught;

static int compare_drops(const void *first, const void *second)
{
    const uint64_t a = ((const Drop *)first)->id, b = ((const Drop *)second)->id;
    return (a > b) - (a < b);
}

/* By id, and from the eye, which is at the world's zero. */
static Caught pack(ombro_world *world, double time_s, float reach_m, uint32_t capacity)
{
    OpenRain rain;
    assert_ok(ombro_private_open_rain(world, (OpenWeather){1, 30, time_s}, &rain, &error));
    rain.reach_m = reach_m;
    const Vec3 eye_m = world_local_point(world, (double[]){0, 0, 0});
    const StreakRequest request = request_ahead(eye_m, capacity, &rain);
    char *buffer = calloc(1, streak_ids_offset(capacity) + (size_t)capacity * STREAK_ID_BYTES);
    assert_ok(ombro_private_pack_streaks(world, &request, buffer, false, &error));
    Caught drops = {calloc(capacity, sizeof(Drop)), *(uint32_t *)buffer};
    for (uint32_t i = 0; i < drops.count; i++) {
        drops.items[i] = (Drop){((uint64_t *)(buffer + streak_ids_offset(capacity)))[i],
                                ((struct Streak *)(buffer + STREAK_HEADER_BYTES))[i]};
        drops.items[i].streak.x_m -= eye_m.x;
    }
    qsort(drops.items, drops.count, sizeof(Drop), compare_drops);
    free(buffer);
    return drops;
}

/* Of a pyramid whose sides slope by a half, out to that distance. */
static double seen_m3(double reach_m)
{
    return 4 * asin(0.2) / 3 * reach_m * reach_m * reach_m;
}

static double rate_mm_h(Caught drops, double reach_m)
{
    double flux_m4_s = 0;
    for (const Drop *drop = drops.items; drop < drops.items + drops.count; drop++)
        flux_m4_s -=
            drop->streak.weight * M_PI / 6 * pow(drop->streak.diameter_m, 3) * drop->streak.vy_m_s;
    return 3.6e6 * flux_m4_s / seen_m3(reach_m);
}

static void it_has_the_rate_and_the_sizes_whether_thinned_or_not(void **state)
{
    (void)state;
    ombro_world *world = make_world(SCENE, "");
    const Caught whole = pack(world, 3, 8, 2000000), thinned = pack(world, 3, 8, 60000);
    assert_near(rate_mm_h(whole, 8), 30, 0.6);
    assert_near(rate_mm_h(thinned, 8), 30, 1.5);
    assert_between(thinned.count, 0.8 * 30000, 30000);
    double sum_mm = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        assert_true(whole.items[i].streak.weight == 1);
        sum_mm += 1e3 * whole.items[i].streak.diameter_m;
    }
    /* Marshall and Palmer's sizes are exponential, from the least of 0.3 mm on. */
    assert_near(sum_mm / whole.count, 0.3 + pow(30, 0.21) / 4.1, 0.005);
    for (uint32_t i = 0; i < thinned.count; i++) {
        const Drop *same =
            bsearch(&thinned.items[i], whole.items, whole.count, sizeof(Drop), compare_drops);
        assert_non_null(same);
        assert_near(same->streak.y_m, thinned.items[i].streak.y_m, 1e-5);
    }
    free(whole.items);
    free(thinned.items);
    ombro_world_destroy(world);
}

static void its_drops_move_as_their_velocities_say_in_gusts(void **state)
{
    (void)state;
    ombro_world *world = make_world(SCENE, "wind: {velocity_m_s: [3, 0, 1], gust_m_s: 2}");
    const Caught before = pack(world, 500, 2, 100000), after = pack(world, 500.02, 2, 100000);
    uint32_t followed = 0;
    double gusts_m_s = 0;
    for (const Drop *drop = before.items; drop < before.items + before.count; drop++) {
        const Drop *later = bsearch(drop, after.items, after.count, sizeof(Drop), compare_drops);
        if (!later)
            continue;
        const struct Streak *a = &drop->streak, *b = &later->streak;
        assert_near(b->x_m - a->x_m, 0.01 * (a->vx_m_s + b->vx_m_s), 1e-4);
        assert_near(b->y_m - a->y_m, 0.02 * a->vy_m_s, 1e-4);
        gusts_m_s += fabsf(a->vx_m_s - 3) + fabsf(a->vz_m_s - 1);
        followed++;
    }
    assert_between(followed, 0.7 * before.count, before.count);
    assert_between(gusts_m_s / followed, 0.2, 8);
    free(before.items);
    free(after.items);
    ombro_world_destroy(world);
}

static void a_far_roof_shelters_it_and_every_back_end_agrees(void **state)
{
    (void)state;
    char scene[512];
    snprintf(scene, sizeof scene, SCENE,
             "objects: [{shape: plane, size_m: [10, 10], position_m: [-5, 0.5, -2]}]");
    ombro_world *world = make_world_with(test_options(), scene),
                *plain = make_world_with((ombro_world_options){sizeof(ombro_world_options),
                                                               OMBRO_BACKEND_CPU, 0, 1, NULL},
                                         scene);
    const Caught drops = pack(world, 1, 5, 40000), expected = pack(plain, 1, 5, 40000);
    uint32_t counts[2][2] = {{0}};
    for (uint32_t i = 0; i < drops.count; i++)
        counts[drops.items[i].streak.x_m > 0][drops.items[i].streak.y_m > 0.5f]++;
    assert_int_equal(counts[0][0], 0);
    assert_near(counts[0][1], counts[1][1], 5 * sqrt(2.0 * counts[1][1]));
    assert_true(counts[1][0] > counts[1][1] && counts[1][1] > 1000);
    assert_int_equal(drops.count, expected.count);
    assert_memory_equal(drops.items, expected.items, drops.count * sizeof(Drop));
    free(drops.items);
    free(expected.items);
    ombro_world_destroy(world);
    ombro_world_destroy(plain);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_the_rate_and_the_sizes_whether_thinned_or_not),
        cmocka_unit_test(its_drops_move_as_their_velocities_say_in_gusts),
        cmocka_unit_test(a_far_roof_shelters_it_and_every_back_end_agrees),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
