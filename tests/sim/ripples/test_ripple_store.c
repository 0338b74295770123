/* The store of ripples: short of room, saved, packed for a picture, and filled by the caller. */
#include "apps/validate/probes/ripples.h"
#include "kernels/physics/random.h"
#include "sim/ripples/picture.h"
#include "sim/world/world.h"
#include "tests/support/worlds.h"

#include <stdio.h>
#include <stdlib.h>

/* Weighted rain on a lake with an island and a roof. */
#define STORM                                                                                     \
    "rain: {rate_mm_h: 60}\nwind: {velocity_m_s: [1, 0, 0.5]}\nsim: {max_particles: 8000}\n" LAKE \
    "  - {name: island, shape: box, size_m: [0.6, 0.1, 0.6], position_m: [0.4, 0.05, 0.3], "      \
    "material: plastic}\n"                                                                        \
    "  - {name: roof, shape: plane, size_m: [0.5, 0.5], position_m: [-0.5, 0.6, -0.5]}\n"

#define DISTURBANCE(shape, points, ...)                                                         \
    (&(ombro_disturbance){sizeof(ombro_disturbance), shape, sizeof(points) / sizeof(double[3]), \
                          (points)[0], __VA_ARGS__})

static ombro_world *on_cpu(int threads, const char *yaml)
{
    return make_world_with(
        (ombro_world_options){sizeof(ombro_world_options), OMBRO_BACKEND_CPU, 0, threads, NULL},
        yaml);
}

static double weight_alive(ombro_world *world)
{
    RippleRows rows = read_ripples(world);
    double sum = 0;
    for (size_t i = 0; i < rows.count; i++)
        sum += rows.weight[i];
    free_ripples(&rows);
    return sum;
}

static void thinning_keeps_the_weight_and_is_counted(void **state)
{
    (void)state;
    ombro_world *ample = make_world(STORM), *tight = make_world(STORM "ripples: {max_count: 2500}");
    double sums[2] = {0};
    for (int reading = 0; reading < 10; reading++) {
        run_steps(ample, 10);
        run_steps(tight, 10);
        sums[0] += weight_alive(ample);
        sums[1] += weight_alive(tight);
    }
    assert_true(measure(ample, "ripples.thinned") == 0 && measure(ample, "ripples.live") > 7000);
    assert_between(measure(tight, "ripples.live"), 1000, 2500);
    assert_true(measure(tight, "ripples.thinned") > 2 * measure(tight, "ripples.born"));
    assert_near(sums[1], sums[0], 0.05 * sums[0]);
    ombro_world_destroy(ample);
    ombro_world_destroy(tight);
}

static void a_step_with_too_many_impacts_refuses_them_all(void **state)
{
    (void)state;
    ombro_world *world = make_world(NO_RAIN "splash: {model: none}\n" LAKE);
    world->sim.ripples.note_mask = 255;
    for (size_t count = 257; count >= 256; count--) {
        add_drops(world, count, (double[]){0, 0.01, 0}, (double[]){0, -6, 0}, 2e-3);
        run_steps(world, 1);
        assert_int_equal(measure(world, "ripples.impacts_refused"), 257);
        assert_int_equal(measure(world, "ripples.live"), count == 256 ? 256 : 0);
    }
    ombro_world_destroy(world);
}

typedef struct Packed {
    uint32_t counts[RIPPLE_HEADER_WORDS];
    uint64_t hash; /* whatever the order */
    double energy_m2;
} Packed;

/* Sees all with x > 0. */
static Packed pack(ombro_world *world, uint32_t capacity, bool wants_impacts)
{
    RippleRequest request = {
        {.eye_m = {0, 1, 2}, .lag_s = 0.004f, .exposure_s = 0.008f, .capacity = capacity},
        1500,
        1,
        1,
        true,
        wants_impacts};
    for (int i = 0; i < 6; i++)
        request.view.planes[i][0] = 1;
    uint32_t *buffer = malloc(packed_ripple_bytes(capacity));
    assert_ok(ombro_private_pack_ripples(world, &request, buffer, false, &error));
    Packed packed = {0};
    memcpy(packed.counts, buffer, sizeof packed.counts);
    const uint32_t crowns = packed.counts[PACKED_CROWNS] + packed.counts[PACKED_IMPACTS];
    const struct PackedRing *items = (const struct PackedRing *)(buffer + RIPPLE_HEADER_WORDS);
    for (uint32_t i = 0; i < crowns + packed.counts[PACKED_RINGS]; i++) {
        const struct PackedRing *item = &items[i < crowns ? i : i - crowns + MAX_PACKED_CROWNS];
        uint64_t words[sizeof *item / 8], hash = 0;
        memcpy(words, item, sizeof words);
        for (size_t j = 0; j < COUNT_OF(words); j++)
            hash = hash_with(hash, words[j]);
        packed.hash += hash;
        packed.energy_m2 += i < crowns ? 0 : item->amplitude_m * item->amplitude_m;
    }
    free(buffer);
    return packed;
}

static void every_back_end_has_the_same_ripples_and_packs_the_same(void **state)
{
    (void)state;
    static const char yaml[] = STORM "ripples: {max_count: 9000}";
    ombro_world *worlds[] = {on_cpu(1, yaml), on_cpu(3, yaml), make_world("%s", yaml)};
    Packed first[3];
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        run_steps(worlds[i], 40);
        assert_ok(ombro_world_set(worlds[i], "ripples.min_slope", "0.004", &error));
        run_steps(worlds[i], 10);
        assert_true(measure(worlds[i], "ripples.thinned") > 0);
        assert_int_equal(hash_of(worlds[i]), hash_of(worlds[0]));
        const Packed packs[] = {pack(worlds[i], 9000, false), pack(worlds[i], 1500, false),
                                pack(worlds[i], 9000, true)};
        if (i == 0)
            memcpy(first, packs, sizeof first);
        assert_memory_equal(packs, first, offsetof(Packed, energy_m2));
        assert_int_equal(packs[1].hash, first[1].hash);
        assert_int_equal(packs[2].hash, first[2].hash);
    }
    printf("hash %016llx\n", (unsigned long long)hash_of(worlds[2]));
    const double alive = measure(worlds[0], "ripples.live");
    assert_between(first[0].counts[PACKED_RINGS], 0.4 * alive, 0.7 * alive);
    assert_between(first[1].counts[PACKED_RINGS], 1100, 1500);
    assert_near(first[1].energy_m2, first[0].energy_m2, 0.15 * first[0].energy_m2);
    assert_true(first[0].counts[PACKED_CROWNS] > 100 && first[0].counts[PACKED_IMPACTS] == 0);
    assert_true(first[2].counts[PACKED_IMPACTS] > 100 && first[2].counts[PACKED_CROWNS] == 0);
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        ombro_world_destroy(worlds[i]);
}

static void the_records_are_the_whole_state(void **state)
{
    (void)state;
    ombro_world *world = make_world(STORM), *twin = make_world(STORM);
    Ripple *records;
    uint32_t count;
    run_steps(world, 15);
    run_steps(twin, 15);
    assert_ok(ripples_save(world, &records, &count, &error));
    assert_ok(ripples_restore(twin, records, count - 1, &error));
    assert_int_not_equal(hash_of(twin), hash_of(world));
    assert_ok(ripples_restore(twin, records, count, &error));
    records[7].column = world->sim.ground.column_count;
    assert_fails(ripples_restore(twin, records, count, &error), OMBRO_BAD_INPUT, "ripple 7");
    run_steps(world, 10);
    run_steps(twin, 10);
    assert_int_equal(hash_of(twin), hash_of(world));
    free(records);
    ombro_world_destroy(world);
    ombro_world_destroy(twin);
}

static RippleRows disturb(const ombro_disturbance *disturbance, uint64_t *started)
{
    ombro_world *world = make_world(
        NO_RAIN LAKE
        "  - {name: quay, shape: box, size_m: [0.5, 0.1, 2], position_m: [0.75, 0.05, 0]}\n");
    assert_ok(ombro_world_disturb(world, disturbance, started, &error));
    run_steps(world, 21);
    const RippleRows rows = read_ripples(world);
    assert_int_equal(rows.count, *started);
    run_steps(world, 205);
    assert_int_equal(measure(world, "ripples.live"), 0);
    assert_int_equal(ripples_state(world).count, 0);
    ombro_world_destroy(world);
    return rows;
}

static void the_caller_disturbs_points_regions_and_paths(void **state)
{
    (void)state;
    uint64_t started;
    const double points[][3] = {{0.1, 0.2, -0.3}, {0.7, 0.1, 0}, {0, 0.5, 0}, {3, 0, 0}};
    RippleRows rows =
        disturb(DISTURBANCE(OMBRO_DISTURB_POINTS, points, 0.01, -0.004, 0, 0), &started);
    assert_int_equal(started, 1);
    assert_memory_equal(rows.position[0], ((float[]){0.1f, 0, -0.3f}), sizeof(float[3]));
    assert_near(rows.amplitude[0], -0.004, 1e-6);
    assert_true(rows.birth_time[0] == 0 && rows.source[0] == 4 && rows.radius[0] == 0.01f);
    free_ripples(&rows);

    const double corner[][3] = {{-0.8, 0, 0}, {-0.2, 0, 0}, {-0.2, 0, 0.4}};
    rows = disturb(DISTURBANCE(OMBRO_DISTURB_PATH, corner, 0.01, 0.003, 0, 0.2), &started);
    assert_int_equal(started, 101);
    for (size_t i = 0; i < rows.count; i++) {
        const double along_m = rows.birth_time[i] / 0.2;
        assert_near(rows.position[i][0], fmin(along_m - 0.8, -0.2), 1e-5);
        assert_near(rows.position[i][2], fmax(along_m - 0.6, 0), 1e-5);
    }
    free_ripples(&rows);

    rows = disturb(DISTURBANCE(OMBRO_DISTURB_REGION, corner, 0.01, 0.003, 0.005, 0.2), &started);
    assert_near(started, 0.12 / (0.005 * 0.005), 40);
    double mean_s = 0;
    for (size_t i = 0; i < rows.count; i++) {
        assert_between(rows.position[i][2], 0, (rows.position[i][0] + 0.8) / 1.5 + 1e-6);
        mean_s += rows.birth_time[i] / (double)rows.count;
    }
    assert_near(mean_s, 0.1, 0.004);
    free_ripples(&rows);
}

static void a_bad_disturbance_is_refused_and_adds_none(void **state)
{
    (void)state;
    const double line[][3] = {{-1, 0, 0}, {1, 0, 0}}, lost[][3] = {{0, NAN, 0}},
                 wide[][3] = {{-9, 0, -9}, {9, 0, -9}, {0, 0, 9}};
    const struct {
        const ombro_disturbance *disturbance;
        const char *part;
    } cases[] = {{&(ombro_disturbance){0}, "size"},
                 {DISTURBANCE(3, line, 0.01, 0.001, 0, 0), "shape"},
                 {DISTURBANCE(OMBRO_DISTURB_REGION, line, 0.01, 0.001, 0, 0), "3 to 1000 points"},
                 {DISTURBANCE(OMBRO_DISTURB_POINTS, lost, 0.01, 0.001, 0, 0), "point 0"},
                 {DISTURBANCE(OMBRO_DISTURB_PATH, line, 0.1, 0.001, 0, 0), "radius_m"},
                 {DISTURBANCE(OMBRO_DISTURB_PATH, line, 0.01, NAN, 0, 0), "amplitude_m"},
                 {DISTURBANCE(OMBRO_DISTURB_PATH, line, 0.01, 0.001, -1, 0), "spacing_m"},
                 {DISTURBANCE(OMBRO_DISTURB_PATH, line, 0.01, 0.001, 0, 61), "duration_s"},
                 {DISTURBANCE(OMBRO_DISTURB_PATH, line, 0.01, 0.001, 0, 0), "ripples.max_count"},
                 {DISTURBANCE(OMBRO_DISTURB_REGION, wide, 0.01, 0.001, 0, 0), "ripples.max_count"},
                 {DISTURBANCE(OMBRO_DISTURB_REGION, wide, 0.01, 0.001, 1e-4, 0), "too many"}};
    ombro_world *world = make_world(NO_RAIN "ripples: {max_count: 200}\n" LAKE);
    const uint64_t hash = hash_of(world);
    size_t count;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(ombro_world_disturb(world, cases[i].disturbance, NULL, &error),
                     OMBRO_BAD_INPUT, cases[i].part);
    assert_int_equal(hash_of(world), hash);
    assert_fails(ombro_world_read(world, "ripples.size", NULL, 0, &count, &error), OMBRO_BAD_INPUT,
                 "birth_time");
    ombro_world_destroy(world);
    world = make_world(NO_RAIN "ripples: {enabled: false}\n" LAKE);
    assert_fails(ombro_world_disturb(world, cases[8].disturbance, NULL, &error), OMBRO_BAD_INPUT,
                 "ripples.enabled");
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thinning_keeps_the_weight_and_is_counted),
        cmocka_unit_test(a_step_with_too_many_impacts_refuses_them_all),
        cmocka_unit_test(every_back_end_has_the_same_ripples_and_packs_the_same),
        cmocka_unit_test(the_records_are_the_whole_state),
        cmocka_unit_test(the_caller_disturbs_points_regions_and_paths),
        cmocka_unit_test(a_bad_disturbance_is_refused_and_adds_none),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
