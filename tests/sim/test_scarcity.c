/* Wherever the back end's memory runs out, the message names a setting that would need less. */
#include "sim/world/world.h"
#include "tests/support/spy.h"
#include "tests/support/worlds.h"

#include <stdlib.h>
#include <unistd.h>

static const char scene_text[] =
    "{rain: {rate_mm_h: 30}, sim: {max_particles: 3000, spin_up_s: 0.2}, trace: {fraction: 1},"
    " domain: {min_m: [-0.5, 0, -0.5], max_m: [0.5, 1, 0.5]}, objects: [{name: ground, shape: "
    "plane}],"
    " details: [{name: near, min_m: [0, 0, 0], max_m: [0.2, 0.2, 0.2]}],"
    " panes: [{name: pane, center_m: [0, 0.5, 0], size_m: [0.05, 0.05], mist: 0.1}]}";

static void *(*allocate_freely)(Backend *backend, size_t bytes);
static long allocations_left = -1; /* negative for any number */

static void *allocate_scarcely(Backend *backend, size_t bytes)
{
    if (allocations_left == 0)
        return NULL;
    allocations_left--;
    return allocate_freely(backend, bytes);
}

void spy_on(BackendOperations *operations, const BackendOperations *real)
{
    allocate_freely = real->allocate;
    operations->allocate = allocate_scarcely;
}

static void assert_names_a_setting(const ombro_error *error)
{
    bool is_named = false;
    for (size_t i = 0; ombro_parameter_at(i); i++)
        is_named |= strstr(error->message, ombro_parameter_at(i)->key) != NULL;
    if (!is_named || !strstr(error->message, "memory"))
        fail_msg("\"%s\" does not name the memory and a setting", error->message);
}

/* Everything that takes the back end's memory, but for pictures. */
static ombro_status live_a_life(const ombro_scene *scene, ombro_error *error)
{
    const ombro_world_options options = test_options();
    ombro_world *world = NULL;
    ombro_trace *trace = NULL;
    char path[64];
    double rate = 0;
    snprintf(path, sizeof path, "/tmp/ombro-scarcity-%d.vtkhdf", (int)getpid());
    ombro_status status = ombro_world_create(scene, &options, &world, error);
    status = status ? status : ombro_world_set(world, "rain.rate_mm_h", "900", error);
    status = status ? status : ombro_world_set(world, "wind.velocity_m_s", "[20, 0, 0]", error);
    status = status ? status : ombro_trace_open(world, path, OMBRO_REPLACE, &trace, error);
    status = status ? status : ombro_world_step(world, error);
    status = status ? status : ombro_trace_record(trace, error);
    if (status == OMBRO_OK && allocations_left == 0)
        status = ombro_world_copy_rate(world, &rate, error);
    ombro_trace_close(trace, NULL);
    ombro_world_destroy(world);
    unlink(path);
    return status;
}

static void each_allocation_that_fails_names_a_setting(void **state)
{
    (void)state;
    ombro_scene *scene = NULL;
    assert_ok(ombro_scene_parse(scene_text, &scene, &error));
    ombro_error cause;
    const long stride = getenv("OMBRO_SLOW_TESTS") ? 1 : 3;
    long allowed = 0;
    for (; allocations_left = allowed, live_a_life(scene, &cause) != OMBRO_OK; allowed += stride) {
        assert_names_a_setting(&cause);
        assert_int_equal(allocations_left, 0);
    }
    assert_between(allowed, 80, 2 * MAX_BLOCKS);
    allocations_left = -1;
    ombro_scene_destroy(scene);
}

static void weather_that_finds_no_room_changes_nothing(void **state)
{
    (void)state;
    ombro_world *worlds[] = {make_world("%s", scene_text), make_world("%s", scene_text)};
    ombro_error cause;
    uint64_t hashes[2];
    allocations_left = 0;
    assert_int_not_equal(ombro_world_set(worlds[0], "wind.velocity_m_s", "[60, 0, 0]", &cause),
                         OMBRO_OK);
    assert_names_a_setting(&cause);
    allocations_left = -1;
    for (int i = 0; i < 2; i++) {
        for (int step = 0; step < 5; step++)
            assert_ok(ombro_world_step(worlds[i], &error));
        assert_ok(ombro_world_hash(worlds[i], &hashes[i], &error));
        ombro_world_destroy(worlds[i]);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/* With less and less left on a real card, the driver's own needs fail too. */
static void a_full_card_names_a_setting(void **state)
{
    (void)state;
    if (test_options().backend != OMBRO_BACKEND_CUDA)
        skip();
    ombro_world *hoarder = make_world("sim: {max_particles: 1000}");
    ombro_scene *scene = NULL;
    assert_ok(ombro_scene_parse(scene_text, &scene, &error));
    assert_ok(ombro_scene_set(scene, "sim.max_particles", "1e6", &error));
    int refusals = 0;
    for (size_t spared = 256 << 20; spared >= 2 << 20; spared /= 2) {
        const size_t available = hoarder->backend->call->available_bytes(hoarder->backend);
        ombro_error cause;
        if (available > spared)
            memory_allocate(&hoarder->memory, available - spared, 1);
        memory_ran_out(&hoarder->memory);
        if (live_a_life(scene, &cause) == OMBRO_OK)
            continue;
        assert_names_a_setting(&cause);
        refusals++;
    }
    assert_between(refusals, 4, 8);
    ombro_scene_destroy(scene);
    ombro_world_destroy(hoarder);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_that_fails_names_a_setting),
        cmocka_unit_test(weather_that_finds_no_room_changes_nothing),
        cmocka_unit_test(a_full_card_names_a_setting),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
