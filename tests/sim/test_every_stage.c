/* A short life that runs every stage with work to do, for the sanitizers to watch. */
#include "sim/ground/picture.h"
#include "sim/ripples/picture.h"
#include "sim/world/world.h"
#include "tests/support/ranks.h"
#include "tests/support/sight.h"
#include "tests/support/spy.h"
#include "tests/support/weather.h"
#include "tests/support/worlds.h"

#include <ombro/catch.h>
#include <ombro/query.h>
#include <ombro/sound.h>
#include <stdlib.h>
#include <unistd.h>

#define NAME_OF(id, ...) #id,
static const char *const stage_names[] = {"ADVANCE", "SIFT_SUSPECTS", "PACK_STREAKS",
                                          "FOLD_COUNTERS",
                                          STAGES(NAME_OF, NAME_OF, NAME_OF, NAME_OF)};

static bool has_run[COUNT_OF(stage_names)];
static const BackendOperations *real_operations;

static void note_run(Backend *backend, const Sim *sim, Stage stage)
{
    has_run[stage] = true;
    real_operations->run(backend, sim, stage);
}

static void note_run_aside(Backend *backend, const Sim *sim, Stage stage, Lane lane)
{
    has_run[stage] = true;
    real_operations->run_aside(backend, sim, stage, lane);
}

void spy_on(BackendOperations *operations, const BackendOperations *real)
{
    real_operations = real;
    operations->run = note_run;
    operations->run_aside = note_run_aside;
}

#define AIR                                                                                        \
    "rain: {rate_mm_h: 300}, wind: {velocity_m_s: [1, 0, -3], gust_m_s: 1, profile: logarithmic, " \
    "height_m: 1},"                                                                                \
    " domain: {min_m: [-0.6, -0.05, -0.6], max_m: [0.6, 1, 0.6]}, trace: {fraction: 1, "           \
    "interval_s: 0.02},"                                                                           \
    " gauges: [{name: open, center_m: [0, 0.8, 0]}], details: [{name: near, min_m: [0, 0, 0], "    \
    "max_m: [0.3, 0.3, 0.3]}],"                                                                    \
    " objects: [{name: ground, shape: plane, size_m: [4, 4]},"                                     \
    "  {name: ball, shape: sphere, size_m: [0.3, 0.3, 0.3], position_m: [-0.3, 0.4, 0]},"          \
    "  {name: roof, shape: box, size_m: [0.4, 0.02, 0.4], position_m: [0.3, 0.5, -0.3], "          \
    "rotation_deg: [9, 0, 0], material: metal}]"

static void assert_happened(ombro_world *world, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (measure(world, names[i]) <= 0)
            fail_msg("%s is zero", names[i]);
    assert_true(measure(world, "water_m3.imbalance") == 0);
}

static void edit(ombro_world *world)
{
    const ombro_glass_drops drops = {.size = sizeof drops,
                                     .count = 3,
                                     .chart_m = (double[]){0.01, 0.004, 0.025, 0.03, 0.028, 0.033},
                                     .volume_m3 = (double[]){9e-8, 1e-8, 1e-8}};
    const ombro_disturbance push = {.size = sizeof push,
                                    .point_count = 1,
                                    .points_m = (double[]){0, 0, 0.3},
                                    .radius_m = 0.01,
                                    .amplitude_m = 0.002};
    assert_ok(ombro_world_add_glass_drops(world, &drops, NULL, &error));
    assert_ok(ombro_world_add_drops(world, 1, (double[]){0, 0.9, 0}, (double[]){0, -1, 0},
                                    (double[]){0.002}, NULL, &error));
    assert_ok(ombro_world_disturb(world, &push, NULL, &error));
}

static void ask(ombro_world *world)
{
    static const char *const columns[] = {"position", "ground.depth", "ripples.age",
                                          "glass_particles.depth"};
    const ombro_pick pick = {
        .size = sizeof pick, .apex_m = {0, 0.9, 0.5}, .direction = {0, 0, -1}, .spread = 0.2};
    ombro_drop drop = {.size = sizeof drop};
    ombro_hit hit = {.size = sizeof hit};
    double count = 0;
    assert_ok(ombro_world_pick(world, &pick, &drop, &error));
    assert_ok(ombro_world_find(world, drop.id, &drop, &error));
    assert_ok(
        ombro_world_cast(world, (double[]){-0.3, 0.9, 0}, (double[]){-0.3, 0, 0}, &hit, &error));
    assert_ok(ombro_world_count_sizes(world, OMBRO_KIND_RAIN, (double[]){0, 0.01}, 1, &count, NULL,
                                      &error));
    assert_true(drop.id != 0 && hit.object && count > 0);
    void *values = malloc(1 << 20);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        size_t rows = 0;
        assert_ok(ombro_world_read(world, columns[i], values, 1 << 20, &rows, &error));
        assert_true(rows > 0);
    }
    free(values);
}

static void pack(ombro_world *world)
{
    RippleRequest request = {{.eye_m = {0, 0.3f, 0.6f}, .exposure_s = 0.01f, .capacity = 20},
                             1000,
                             1,
                             1,
                             .wants_crowns = true};
    for (int i = 0; i < 6; i++)
        request.view.planes[i][3] = 1;
    uint32_t *buffer = calloc(1, 64 << 20);
    assert_ok(ombro_private_pack_streaks(world, &request.view, buffer, false, &error));
    assert_between(buffer[0], 1, 20);
    for (int i = 0; i < 2; i++, request.wants_impacts = true) {
        assert_ok(ombro_private_pack_ripples(world, &request, buffer, false, &error));
        assert_true(buffer[PACKED_RINGS] > 0 && buffer[i ? PACKED_IMPACTS : PACKED_CROWNS] > 0);
    }
    assert_ok(ombro_private_wind_exposures(world, (float *)buffer, &error));
    assert_ok(ombro_private_pack_ground(world, (struct CellWater *)buffer, false, &error));
    assert_ok(
        ombro_private_pack_glass(world, 0, buffer, (uint8_t *)buffer + (32 << 20), false, &error));
    OpenRain rain;
    assert_ok(ombro_private_open_rain(world, (OpenWeather){1, 25, 0}, &rain, &error));
    rain.reach_m = 4;
    for (int i = 0; i < 2; i++, rain.is_everywhere = true) {
        const StreakRequest open = request_ahead(v3(0, 1, 3), 2000, &rain);
        assert_ok(ombro_private_pack_streaks(world, &open, buffer, false, &error));
        assert_between(buffer[0], 100, 2000);
    }
    world->sim.query = (Query){.view = view_of(&request.view, world->staging)};
    world_run(world, STAGE_PACK_PLAINLY);
    world_run(world, STAGE_FINISH_STREAKS);
    free(buffer);
}

static void a_wet_world_is_edited_traced_asked_and_packed(void **state)
{
    (void)state;
    static const char *const happened[] = {
        "particles.splash",  "particles.drips", "glass.particles",  "glass.events.merge",
        "glass.events.drip", "ripples.live",    "gauges.open.drops"};
    ombro_world *world = make_world(
        "{%s, sim: {max_particles: 4000, spin_up_s: 40}, glass: {particle_volume_ul: 1},"
        " ground: {cell_m: 0.05},"
        " panes: [{name: pane, center_m: [0, 0.7, 0.3], size_m: [0.05, 0.05], mist: 1}]}",
        AIR);
    ombro_trace *trace = NULL;
    char path[64];
    snprintf(path, sizeof path, "/tmp/ombro-stages-%d.vtkhdf", (int)getpid());
    assert_ok(ombro_trace_open(world, path, OMBRO_REPLACE, &trace, &error));
    unlink(path);
    edit(world);
    for (int i = 0; i < 8; i++) {
        world->sim.glass.most_in_teams = i % 2 ? 0 : UINT32_MAX;
        world->sim_changed = true;
        run_steps(world, 1);
        assert_ok(ombro_trace_record(trace, &error));
    }
    assert_ok(ombro_trace_close(trace, &error));
    run_steps(world, 1);
    pack(world);
    ask(world);
    assert_happened(world, happened, COUNT_OF(happened));
    ombro_world_destroy(world);
}

static void a_dry_world_overfills_its_lists(void **state)
{
    (void)state;
    static const char *const happened[] = {"particles.splash", "impacts.rebound"};
    ombro_world *world =
        make_world("{" AIR ", sim: {max_particles: 60000}, ground: {water: false}}");
    Sim *sim = &world->sim;
    run_steps(world, 6);
    world_seat_newborns(world);
    sim->charges.capacity = sim->walked_charges.capacity = 3;
    sim->suspect_capacity = sim->nursery.capacity = sim->rain.ready_capacity = 30;
    world->sim_changed = true;
    run_steps(world, 3);
    assert_happened(world, happened, COUNT_OF(happened));
    world_run(world, STAGE_ADVANCE_PLAINLY);
    world_run(world, STAGE_FIND_HOLES);
    world_run(world, STAGE_SIFT_PLAINLY);
    assert_ok(ombro_world_wait(world, &error));
    ombro_world_destroy(world);
}

static void measured_weather_is_replayed_and_mapped(void **state)
{
    (void)state;
    static const char *const happened[] = {"impacts.all", "disdrometers.mast.drops"};
    const WeatherFiles files = write_weather();
    const ombro_world_options options = test_options();
    ombro_world *world = make_world("{rain: {record: %s}, wind: {field: %s, turbulence_m_s: 0.01}, "
                                    "sim: {max_particles: 4000}, ground: {water: false},"
                                    " catch: {cell_m: 1, size_edges_mm: '8'}, disdrometers: "
                                    "[{name: mast}], objects: [{name: box, shape: box}]}",
                                    files.record, files.field);
    run_steps(world, 6);
    assert_happened(world, happened, COUNT_OF(happened));
    ombro_catch *map;
    double share = 0;
    assert_ok(ombro_catch_create(ombro_world_scene(world), &options, &map, &error));
    assert_ok(ombro_catch_begin(map, 0, &error));
    assert_ok(ombro_catch_refine(map, &share, &error));
    assert_true(share > 0);
    ombro_catch_destroy(map);
    ombro_world_destroy(world);
    remove_weather(&files);
}

static void things_move_wade_wipe_and_are_heard(void **state)
{
    (void)state;
    static const char *const happened[] = {"moving.cart.drops", "moving.cart.spray_m3",
                                           "moving.cart.waded_m2", "glass.drops"};
    ombro_world *world = make_world(
        "{rain: {rate_mm_h: 600}, sim: {max_particles: 4000, spin_up_s: 1}, ground: {cell_m: 0.1},"
        " glass: {particle_volume_ul: 1}, domain: {min_m: [-0.4, -0.05, -0.3], max_m: [0.4, 0.5, "
        "0.3]},"
        " ponds: [{center_m: [0, 0.005, 0]}], objects: [{shape: plane},"
        "  {name: cart, shape: box, size_m: [0.1, 0.2, 0.2], position_m: [-0.3, 0.05, 0], "
        "material: metal,"
        "   velocity_m_s: [4, 0, 0], spin_deg_s: [0, 400, 0], loop_s: 0.085},"
        "  {shape: wiper, wipe_period_s: 0.1}],"
        " panes: [{parent: cart, center_m: [0, 0.2, 0], size_m: [0.1, 0.05], normal: [1, 1, 0], "
        "mist: 1}]}");
    ombro_sound *sound;
    float samples[2 * 480];
    assert_ok(ombro_sound_open(world, NULL, &sound, &error));
    run_steps(world, 9);
    world->sim.suspect_capacity = 30;
    world->sim.charges.capacity = 1;
    world->sim_changed = true;
    run_steps(world, 4);
    assert_ok(ombro_sound_read(sound, 0.1, samples, COUNT_OF(samples) / 2, &error));
    ombro_sound_close(sound);
    ombro_hit hit = {.size = sizeof hit};
    assert_ok(ombro_world_cast(world, (double[]){-1, 0.1, 0}, (double[]){1, 0.1, 0}, &hit, &error));
    assert_string_equal(hit.object, "cart");
    uint8_t *buffer = calloc(1, 16 << 20);
    assert_ok(ombro_private_pack_glass(world, 0, buffer, buffer + (8 << 20), false, &error));
    free(buffer);
    assert_happened(world, happened, COUNT_OF(happened));
    ombro_world_destroy(world);
}

static void drops_collide_in_a_dense_swarm(void **state)
{
    (void)state;
    static const char *const happened[] = {"collisions.coalesce", "collisions.separate",
                                           "particles.splash"};
    ombro_world *world = make_world(
        "{" AIR
        ", sim: {max_particles: 3000}, ground: {water: false}, collisions: {enabled: true}}");
    ombro_trace *trace = NULL;
    char path[64];
    snprintf(path, sizeof path, "/tmp/ombro-stages-%d.vtkhdf", (int)getpid());
    assert_ok(ombro_trace_open(world, path, OMBRO_REPLACE, &trace, &error));
    unlink(path);
    add_drops(world, 9, POINT(0, 0.9, 0), POINT(0, -9, 0), 3e-3);
    add_drops(world, 9, POINT(0, 0.89, 0), POINT(0, -5, 0), 1e-3);
    run_steps(world, 4);
    assert_ok(ombro_trace_close(trace, &error));
    assert_happened(world, happened, COUNT_OF(happened));
    ombro_world_destroy(world);
}

static void a_resolved_drop_lands_and_runs_over_the_edge(void **state)
{
    (void)state;
    static const char *const happened[] = {"resolved.surface.wetted_m2", "water_m3.left",
                                           "resolved.particles"};
    ombro_world *world = make_world(
        "{rain: {rate_mm_h: 0}, ground: {water: false}, sim: {max_particles: 1000, dt_s: 2e-4},"
        " domain: {min_m: [-0.0012, 0, -0.0012], max_m: [0.0012, 0.004, 0.0012]}, objects: "
        "[{shape: plane}],"
        " resolved: {spacing_um: 400}, resolved_drops: [{position_m: [0, 0.001, 0], velocity_m_s: "
        "[0.5, -0.3, 0]}]}");
    run_steps(world, 5);
    uint8_t *buffer = malloc(4096);
    assert_ok(ombro_private_pack_resolved(world, 0, buffer, false, &error));
    free(buffer);
    assert_happened(world, happened, COUNT_OF(happened));
    ombro_world_destroy(world);
}

static ombro_status take_a_few_steps(ombro_world *world, uint32_t rank, ombro_error *error)
{
    (void)rank;
    return take_steps(world, 5, error);
}

static void two_ranks_mail_their_landings(void **state)
{
    (void)state;
    Accounts accounts = live_as_ranks(
        2,
        "{" AIR
        ", sim: {max_particles: 4000}, panes: [{center_m: [0, 0.7, 0.3], size_m: [0.2, 0.2]}]}",
        NULL, take_a_few_steps);
    assert_true(reported(accounts.ranks, "ranks.per_step.deposits") > 0 &&
                reported(accounts.ranks, "ranks.per_step.pane_impacts") > 0);
    assert_true(reported(accounts.ranks, "water_m3.imbalance") == 0);
    free_accounts(&accounts);
}

static void that_was_every_stage(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(stage_names); i++)
        if (!has_run[i])
            fail_msg("the stage %s has not run", stage_names[i]);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wet_world_is_edited_traced_asked_and_packed),
        cmocka_unit_test(a_dry_world_overfills_its_lists),
        cmocka_unit_test(measured_weather_is_replayed_and_mapped),
        cmocka_unit_test(things_move_wade_wipe_and_are_heard),
        cmocka_unit_test(drops_collide_in_a_dense_swarm),
        cmocka_unit_test(a_resolved_drop_lands_and_runs_over_the_edge),
        cmocka_unit_test(two_ranks_mail_their_landings),
        cmocka_unit_test(that_was_every_stage),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
