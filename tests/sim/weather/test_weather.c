/* Measured weather gives the same bits on every back end, and the eddies are what they claim. */
#include "kernels/physics/random.h"
#include "sim/base/checksum.h"
#include "sim/world/world.h"
#include "tests/support/weather.h"
#include "tests/support/worlds.h"

#include <ombro/catch.h>

/* Of this release; they pin what a GPU computes to what the CPU does. */
#define WORLD_HASH 0x74ab5ad662b7ec0c
static const uint64_t map_hashes[] = {0x6006585715fdfb61, 0xa381ce857d06d12, 0x6a1d4907df7e7f57};

#define SCENE                                                                                      \
    "{rain: {record: %s}, wind: {field: %s, %s}, sim: {max_particles: 20000, dt_s: 0.02},"         \
    " domain: {min_m: [-1.5, 0, -1.5], max_m: [2.5, 2, 1.5]}, ground: {cell_m: 0.25},"             \
    " catch: {cell_m: 0.5, target_error: 0.2, size_edges_mm: '1.2'}, disdrometers: [{name: mast, " \
    "splash: true}],"                                                                              \
    " objects: [{name: ground, shape: plane}, {name: ball, shape: sphere, position_m: [1, 0.5, "   \
    "0]}]}"

static WeatherFiles files;

static ombro_world *make_stormy_world(void)
{
    return make_world(SCENE, files.record, files.field,
                      "turbulence_m_s: 0.5, eddy_m: 0.5, gust_m_s: 1");
}

static void a_world_has_its_pinned_hash_and_loses_no_water(void **state)
{
    (void)state;
    ombro_world *world = make_stormy_world();
    run_steps(world, 130);
    assert_true(measure(world, "disdrometers.mast.drops") > 1000 &&
                measure(world, "impacts.splash") > 1000);
    assert_true(measure(world, "water_m3.imbalance") == 0);
    assert_int_equal(hash_of(world), WORLD_HASH);
    ombro_world_destroy(world);
}

/* Within a shower, at the very change from one to none, and in the dry. */
static void a_snapshot_goes_on_with_the_record(void **state)
{
    (void)state;
    const ombro_world_options options = test_options();
    char path[64];
    text_print(path, sizeof path, "/tmp/ombro-weather-%d.h5", (int)getpid());
    ombro_world *world = make_stormy_world();
    for (int part = 0; part < 3; part++) {
        ombro_world *resumed;
        run_steps(world, (int[]){30, 20, 25}[part]);
        assert_ok(ombro_snapshot_save(world, path, OMBRO_REPLACE, &error));
        ombro_world_destroy(world);
        assert_ok(ombro_snapshot_resume(path, NULL, &options, &resumed, &error));
        world = resumed;
    }
    unlink(path);
    run_steps(world, 55);
    assert_int_equal(hash_of(world), WORLD_HASH);
    ombro_world_destroy(world);
}

static void full_lists_change_nothing(void **state)
{
    (void)state;
    ombro_world *world = make_stormy_world();
    world->sim.suspect_capacity = 20;
    world->sim.charges.capacity = world->sim.walked_charges.capacity = 3;
    run_steps(world, 130);
    assert_int_equal(hash_of(world), WORLD_HASH);
    ombro_world_destroy(world);
}

static void maps_have_their_pinned_hashes(void **state)
{
    (void)state;
    static const char *const winds[] = {
        "speed_scale: 1", "turbulence_m_s: 0.2, gust_m_s: 0.1",
        "outside: scene, profile: logarithmic, velocity_m_s: [3, 0, 1]"};
    uint64_t found[COUNT_OF(map_hashes)];
    const ombro_world_options options = test_options();
    for (size_t i = 0; i < COUNT_OF(winds); i++) {
        char yaml[1024];
        uint64_t bits[1000];
        size_t count;
        ombro_scene *scene;
        ombro_catch *map;
        double share;
        text_print(yaml, sizeof yaml, SCENE, files.record, files.field, winds[i]);
        assert_ok(ombro_scene_parse(yaml, &scene, &error));
        assert_ok(ombro_catch_create(scene, &options, &map, &error));
        assert_fails(ombro_catch_refine(map, &share, &error), OMBRO_BAD_INPUT, "ombro_catch_begin");
        assert_ok(ombro_catch_begin(map, 0, &error));
        assert_fails(ombro_catch_read(map, "ratio", NULL, 0, &count, &error), OMBRO_BAD_INPUT,
                     "no drops");
        for (share = 0; share < 1;)
            assert_ok(ombro_catch_refine(map, &share, &error));
        assert_fails(ombro_catch_read(map, "ratio", bits, 8, &count, &error), OMBRO_BAD_INPUT,
                     "bytes");
        assert_ok(ombro_catch_read(map, "ratio", bits, sizeof bits, &count, &error));
        found[i] = checksum_of(bits, sizeof *bits, 0, count);
        ombro_catch_destroy(map);
        ombro_scene_destroy(scene);
    }
    if (memcmp(found, map_hashes, sizeof found) != 0)
        fail_msg("the hashes are {%#llx, %#llx, %#llx}", (unsigned long long)found[0],
                 (unsigned long long)found[1], (unsigned long long)found[2]);
}

/* Between nodes, differences along one axis are as strong as those that add up to the divergence.
 */
static void eddies_have_the_stated_strength_and_no_sources(void **state)
{
    (void)state;
    enum { SAMPLES = 20000 };
    const Eddies eddies = {make_eddies(5), 2, 1, {0}};
    double sums[3] = {0}, squares[3] = {0}, stretching = 0, swelling = 0;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        const Random random = random_draw(9, FOR_GUSTS, i, 0);
        const Vec3 point =
            v3(200 * uniform(random.a) - 100, 64 * uniform(random.b), 64 * uniform(random.c));
        double divergence = 0;
        for (uint32_t axis = 0; axis < 3; axis++) {
            const Vec3 half =
                v3(0.5f * (float)(axis == 0), 0.5f * (float)(axis == 1), 0.5f * (float)(axis == 2));
            const double speed = along_axis(eddy_wind(&eddies, point, 0), axis),
                         slope = along_axis(v3_sub(eddy_wind(&eddies, v3_add(point, half), 0),
                                                   eddy_wind(&eddies, v3_sub(point, half), 0)),
                                            axis);
            sums[axis] += speed / SAMPLES;
            squares[axis] += speed * speed / SAMPLES;
            divergence += slope;
            stretching += slope * slope;
        }
        swelling += divergence * divergence;
    }
    for (int axis = 0; axis < 3; axis++) {
        assert_near(sums[axis], 0, 0.06);
        assert_near(sqrt(squares[axis]), 2, 0.06);
    }
    assert_between(swelling / stretching, 0, 0.02);
    free((void *)eddies.nodes);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_has_its_pinned_hash_and_loses_no_water),
        cmocka_unit_test(a_snapshot_goes_on_with_the_record),
        cmocka_unit_test(full_lists_change_nothing),
        cmocka_unit_test(maps_have_their_pinned_hashes),
        cmocka_unit_test(eddies_have_the_stated_strength_and_no_sources),
    };
    if (!choose_backend(count, words))
        return EXIT_SKIPPED;
    files = write_weather();
    const int status = cmocka_run_group_tests(tests, NULL, NULL);
    remove_weather(&files);
    return status;
}
