/* Ranks give the world of one, to the bit, and fail together. */
#include "sim/world/world.h"
#include "tests/support/ranks.h"
#include "tests/support/weather.h"
#include "tests/support/yard.h"

#include <ombro/query.h>
#include <ombro/sound.h>

#define PUDDLE                                                                                     \
    "domain: {min_m: [-1, 0, -1], max_m: [1, 0.5, 1]}, objects: [{shape: plane}], gauges: [{name:" \
    " g, size_m: [2, 2]}], ground: {cell_m: 0.1}"

/* A list of what must have happened, for the test to mean anything. */
#define HAVING(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The report, less what is about the machine and the ranks. */
static char *results_of(const Account *account)
{
    if (account->status != OMBRO_OK)
        give_up("%s", account->error.message);
    json_t *report = json_deep_copy(account->report);
    json_object_del(report, "ranks");
    json_object_del(report, "memory_bytes");
    json_object_del(report, "grid_wall_s");
    json_object_del(json_object_get(report, "ground"), "spin_up_wall_s");
    char *text = json_dumps(report, 0);
    json_decref(report);
    return text;
}

/* Every rank reports the same, and has its share of the drops. */
static void assert_like(const Account *expected, Accounts accounts)
{
    char *wanted = results_of(expected);
    const double airborne = reported(expected, "particles.airborne");
    double drops = 0;
    for (uint32_t rank = 0; rank < accounts.count; rank++) {
        char *got = results_of(&accounts.ranks[rank]);
        assert_string_equal(got, wanted);
        free(got);
        drops += (double)accounts.ranks[rank].drops;
        assert_near((double)accounts.ranks[rank].drops, airborne / accounts.count,
                    0.2 * airborne / accounts.count + 100);
    }
    assert_true(drops == airborne);
    free(wanted);
    free_accounts(&accounts);
}

static void assert_happened(const Account *account, const char *const *happened)
{
    for (; *happened; happened++)
        if (reported(account, *happened) <= 0)
            fail_msg("%s is zero", *happened);
    assert_true(reported(account, "water_m3.imbalance") == 0);
}

static void assert_any_count_is_alike(const char *yaml, Deeds *deeds, const char *const *happened)
{
    Accounts alone = live_as_ranks(1, yaml, NULL, deeds);
    assert_happened(alone.ranks, happened);
    for (uint32_t count = 2; count <= 3; count++)
        assert_like(alone.ranks, live_as_ranks(count, yaml, NULL, deeds));
    free_accounts(&alone);
}

static ombro_status live_briefly(ombro_world *world, uint32_t rank, ombro_error *error)
{
    (void)rank;
    return take_steps(world, 12, error);
}

/* An audit on the way must change nothing. */
static ombro_status live_a_while(ombro_world *world, uint32_t rank, ombro_error *error)
{
    (void)rank;
    uint64_t hash;
    TRY(take_steps(world, 15, error));
    if (is_shared(&world->sim))
        TRY(ombro_world_hash(world, &hash, error));
    return take_steps(world, 25, error);
}

static ombro_status live_with_every_drop(ombro_world *world, uint32_t rank, ombro_error *error)
{
    double is_so = 0;
    TRY(live_a_while(world, rank, error));
    TRY(ombro_world_measure(world, "particles.every_drop", &is_so, error));
    return is_so == 1 ? OMBRO_OK : FAIL(error, OMBRO_BAD_INPUT, "some drops have weights");
}

static void every_real_drop_is_shared(void **state)
{
    (void)state;
    assert_any_count_is_alike(
        "{" PUDDLE
        ", rain: {rate_mm_h: 4}, ponds: [{center_m: [0, 0.01, 0]}], sim: {max_particles: 600000}}",
        live_with_every_drop, HAVING("particles.splash", "gauges.g.drops", "ripples.born"));
}

static void weights_thinning_detail_and_drips_are_shared(void **state)
{
    (void)state;
    assert_any_count_is_alike(
        YARD "details: [{name: near, min_m: [0, 0, -2], max_m: [0.5, 0.5, -1.5]}]\n"
             "ground: {cell_m: 0.2}\ndrains: [{name: gully, center_m: [2, 0, 2]}]\n",
        live_a_while,
        HAVING("particles.splash_thinned", "gauges.open.splash_mm_h", "water_m3.absorbed"));
    assert_any_count_is_alike(
        "{rain: {rate_mm_h: 200}, sim: {max_particles: 4000, spin_up_s: 20}, ground: {cell_m: 0.1},"
        " domain: {min_m: [-1, 0, -1], max_m: [1, 5, 1]}, drains: [{name: gully, center_m: [0.7, "
        "0, 0.7], size_m: [0.4, 0.4]}],"
        " objects: [{shape: plane}, {shape: box, size_m: [1, 0.02, 1], position_m: [0, 1, 0],"
        "  rotation_deg: [9, 0, 0], material: metal}]}",
        live_a_while, HAVING("particles.drips", "drains.gully.water_m3", "ripples.crowns_born"));
}

static ombro_status disturb_the_water(ombro_world *world, uint32_t rank, ombro_error *error)
{
    const ombro_disturbance hollows = {.size = sizeof hollows,
                                       .point_count = 2,
                                       .points_m = (double[]){0, 0, 0, 0.5, 0, 0},
                                       .radius_m = 0.02,
                                       .amplitude_m = 0.005};
    uint64_t started = 0;
    TRY(take_steps(world, 1, error));
    TRY(ombro_world_disturb(world, &hollows, &started, error));
    return started == 2 ? live_a_while(world, rank, error)
                        : FAIL(error, OMBRO_BAD_INPUT, "%d hollows started", (int)started);
}

static void ripples_are_thinned_and_disturbed_as_one_store(void **state)
{
    (void)state;
    assert_any_count_is_alike(
        "{domain: {min_m: [-1, 0, -1], max_m: [1, 4, 1]}, objects: [{shape: plane, material: "
        "water}],"
        " ground: {cell_m: 0.1}, ripples: {max_count: 1000}, sim: {max_particles: 10000}}",
        disturb_the_water, HAVING("ripples.thinned", "ripples.live"));
}

static void rain_without_surfaces_is_shared(void **state)
{
    (void)state;
    const char *yaml = "{domain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}, splash: {model: none}, "
                       "gauges: [{name: g, center_m: [0, 0.5, 0]}], sim: {max_particles: 5000}}";
    Accounts alone = live_as_ranks(1, yaml, NULL, live_a_while);
    assert_happened(alone.ranks, HAVING("gauges.g.drops", "water_m3.left"));
    assert_like(alone.ranks, live_as_ranks(MOST_TEST_RANKS, yaml, NULL, live_a_while));
    free_accounts(&alone);
}

#define PANE                                                                                     \
    "{rain: {rate_mm_h: 400}, wind: {velocity_m_s: [0, 0, -5]}, glass: {particle_volume_ul: 1}," \
    " domain: {min_m: [-0.15, 0, -0.1], max_m: [0.15, 0.3, 0.2]}, objects: [{shape: plane}],"    \
    " ground: {cell_m: 0.05}, panes: [{center_m: [0, 0.15, 0], size_m: [0.1, 0.06]}], sim: "     \
    "{max_particles: 5000}}"

static ombro_status live_with_a_heavy_bead(ombro_world *world, uint32_t rank, ombro_error *error)
{
    TRY(ombro_world_add_glass_drops(
        world,
        GLASS_DROPS(0, 0, 2, (double[]){0.03, 0.004, 0.07, 0.006}, (double[]){9e-8, 9e-8}, NULL),
        NULL, error));
    return live_a_while(world, rank, error);
}

static void panes_take_all_ranks_drops_and_drip(void **state)
{
    (void)state;
    assert_any_count_is_alike(PANE, live_with_a_heavy_bead,
                              HAVING("glass.landed_m3", "glass.dripped_m3", "glass.drops"));
}

static void things_that_move_catch_and_spray_alike(void **state)
{
    (void)state;
    assert_any_count_is_alike(
        "{rain: {rate_mm_h: 100}, sim: {max_particles: 8000}, ground: {cell_m: 0.1},"
        " domain: {min_m: [-0.4, -0.05, -0.3], max_m: [0.4, 1.5, 0.3]},"
        " ponds: [{center_m: [0, 0.005, 0]}], objects: [{shape: plane},"
        "  {name: cart, shape: box, size_m: [0.1, 0.2, 0.2], position_m: [-0.3, 0.05, 0], "
        "material: metal, velocity_m_s: [4, 0, 0], spin_deg_s: [0, 400, 0], loop_s: 0.085}]}",
        live_briefly, HAVING("moving.cart.drops", "moving.cart.spray_m3", "moving.cart.waded_m2"));
}

static void a_record_a_field_and_disdrometers_are_shared(void **state)
{
    (void)state;
    const WeatherFiles files = write_weather();
    char yaml[512];
    text_print(yaml, sizeof yaml,
               "{rain: {record: %s}, wind: {field: %s, turbulence_m_s: 0.1}, sim: {max_particles: "
               "3000, dt_s: 0.06}, ground: {water: false}, disdrometers: [{name: mast}], objects: "
               "[{name: box, shape: box}]}",
               files.record, files.field);
    assert_any_count_is_alike(yaml, live_a_while, HAVING("impacts.all", "disdrometers.mast.drops"));
    remove_weather(&files);
}

/* Slow droplets hold the slots that were reserved for rain, which then grows heavier. */
static ombro_status crowd_the_rain(ombro_world *world, uint32_t rank, ombro_error *error)
{
    enum { COUNT = 4800 };
    (void)rank;
    double(*drops)[COUNT][3] = must_allocate(3, sizeof *drops), *diameter_m = drops[2][0];
    for (int i = 0; i < COUNT; i++) {
        drops[0][i][1] = 0.45;
        diameter_m[i] = 2e-5;
    }
    ombro_status status = ombro_world_set(world, "rain.rate_mm_h", "0", error);
    status = status ? status : take_steps(world, 20, error);
    status = status ? status
                    : ombro_world_add_drops(world, COUNT, drops[0][0], drops[1][0], diameter_m,
                                            NULL, error);
    free(drops);
    TRY(status);
    TRY(ombro_world_set(world, "rain.rate_mm_h", "50", error));
    TRY(take_steps(world, 20, error));
    double real = 0, particles = 0, airborne = 0;
    TRY(ombro_world_count_sizes(world, OMBRO_KIND_RAIN, (double[]){0, 1}, 1, &real, &particles,
                                error));
    TRY(ombro_world_measure(world, "particles.airborne", &airborne, error));
    return particles == airborne ? OMBRO_OK : FAIL(error, OMBRO_BAD_INPUT, "sizes are of one rank");
}

static void edits_and_added_drops_are_shared(void **state)
{
    (void)state;
    assert_any_count_is_alike("{" PUDDLE ", rain: {rate_mm_h: 50, distribution: fixed, "
                              "diameter_mm: 1}, splash: {model: none}, sim: {max_particles: 5000}}",
                              crowd_the_rain, HAVING("particles.rain_thinned"));
}

/* Each rank's own impacts would mostly fit. */
static ombro_status shorten_the_lists(ombro_world *world, uint32_t rank, ombro_error *error)
{
    world->sim.ripples.note_mask = 7;
    world->sim.glass.arrival_capacity = 2;
    world->sim_changed = true;
    return live_a_while(world, rank, error);
}

static void lists_overflow_on_all_ranks_or_none(void **state)
{
    (void)state;
    assert_any_count_is_alike(
        PANE, shorten_the_lists,
        HAVING("ripples.impacts_refused", "glass.landings_refused", "glass.drops"));
}

static void splashes_that_do_not_fit_are_chosen_by_lot(void **state)
{
    (void)state;
    const char *yaml = "{" PUDDLE ", rain: {rate_mm_h: 200, distribution: fixed, diameter_mm: 2}, "
                       "sim: {max_particles: 10000}}";
    assert_any_count_is_alike(yaml, live_a_while, HAVING("particles.splashes_refused"));
}

static ombro_status do_nothing(ombro_world *world, uint32_t rank, ombro_error *error)
{
    (void)rank;
    return ombro_world_wait(world, error);
}

static void a_rank_holds_little_more_than_its_share(void **state)
{
    (void)state;
    const char *yaml = "{domain: {min_m: [0, 0, 0], max_m: [1, 1, 1]}, sim: {max_particles: 8e6}}";
    Accounts alone = live_as_ranks(1, yaml, NULL, do_nothing),
             four = live_as_ranks(4, yaml, NULL, do_nothing);
    assert_true(reported(four.ranks, "particles.capacity") == 8e6);
    assert_between(reported(four.ranks, "ranks.capacity"), 2e6, 2.6e6);
    assert_between(reported(four.ranks, "memory_bytes") / reported(alone.ranks, "memory_bytes"),
                   0.25, 0.36);
    free_accounts(&alone);
    free_accounts(&four);
    const Sim sixteen = {.ranks.others = 15};
    assert_between(room_of_rank(&sixteen, 3e10), 3e10 / 16, 1.01 * 3e10 / 16);
    assert_between(room_of_rank(&sixteen, room_of_world(&sixteen, 1e8)), 0.99e8, 1e8);
}

/* A world of ten billion slots, as if the other ranks had them. */
static ombro_status live_in_a_vast_world(ombro_world *world, uint32_t rank, ombro_error *error)
{
    world->sim.ranks.slots_elsewhere += 10 * ((uint64_t)1 << 30);
    world->sim.rain.reserved_slots += 10 * ((uint64_t)1 << 30);
    world->sim_changed = true;
    return live_a_while(world, rank, error);
}

static void room_is_counted_past_32_bits(void **state)
{
    (void)state;
    Accounts usual = live_as_ranks(2, YARD, NULL, live_a_while),
             vast = live_as_ranks(2, YARD, NULL, live_in_a_vast_world);
    assert_happened(vast.ranks, HAVING("particles.splash_thinned"));
    assert_true(reported(vast.ranks, "particles.capacity") == 40000 + 10 * 0x1p30);
    assert_true(json_equal(json_object_get(usual.ranks->report, "state_hash"),
                           json_object_get(vast.ranks->report, "state_hash")));
    free_accounts(&usual);
    free_accounts(&vast);
}

/* ---- Failures ---- */

#define SMALL "{" PUDDLE ", sim: {max_particles: 3000}"

static void assert_all_fail(Accounts accounts, ombro_status status, const char *part)
{
    for (uint32_t rank = 0; rank < accounts.count; rank++) {
        assert_contains(accounts.ranks[rank].error.message, part);
        assert_int_equal(accounts.ranks[rank].status, status);
    }
    free_accounts(&accounts);
}

static ombro_status listen(ombro_world *world, uint32_t rank, ombro_error *error)
{
    (void)rank;
    ombro_sound *sound;
    return ombro_sound_open(world, NULL, &sound, error);
}

static ombro_status save(ombro_world *world, uint32_t rank, ombro_error *error)
{
    (void)rank;
    return ombro_snapshot_save(world, "/nonexistent/world.h5", 0, error);
}

static ombro_status time_stages(ombro_world *world, uint32_t rank, ombro_error *error)
{
    (void)rank;
    double step_s, stage_s;
    TRY(ombro_world_step_timed(world, &step_s, NULL, 0, error));
    return ombro_world_step_timed(world, &step_s, &stage_s, 1, error);
}

static void what_cannot_be_shared_says_why(void **state)
{
    (void)state;
    assert_all_fail(live_as_ranks(2, SMALL ", collisions: {enabled: true}}", NULL, do_nothing),
                    OMBRO_BAD_INPUT, "each knows only its own");
    assert_all_fail(live_as_ranks(2, "base: droplet", NULL, do_nothing), OMBRO_BAD_INPUT,
                    "cannot share resolved_drops");
    assert_all_fail(live_as_ranks(2, SMALL "}", NULL, listen), OMBRO_BAD_INPUT, "hears only");
    assert_all_fail(live_as_ranks(2, SMALL "}", NULL, save), OMBRO_BAD_INPUT, "cannot be saved");
    assert_all_fail(live_as_ranks(2, SMALL "}", NULL, time_stages), OMBRO_BAD_INPUT,
                    "stage by stage");
}

static double free_gb_for_each_of(uint32_t count)
{
    Accounts accounts = live_as_ranks(count, "{sim: {max_particles: 3e10}}", NULL, do_nothing);
    const char *figure = strstr(accounts.ranks[0].error.message, "but only ");
    const double free_gb = figure ? strtod(figure + strlen("but only "), NULL) : NAN;
    free_accounts(&accounts);
    return free_gb;
}

static void ranks_of_one_host_share_its_memory(void **state)
{
    (void)state;
    if (test_options().backend != OMBRO_BACKEND_CPU)
        skip();
    /* Other processes change what is free. */
    assert_between(free_gb_for_each_of(1) / free_gb_for_each_of(4), 3, 5);
}

static void a_bad_group_is_refused(void **state)
{
    (void)state;
    ombro_scene *scene;
    ombro_world *world;
    ombro_ranks group = {.size = 8, .rank = 2, .count = 2};
    ombro_world_options options = test_options();
    options.ranks = &group;
    assert_ok(ombro_scene_parse(SMALL "}", &scene, &error));
    assert_fails(ombro_world_create(scene, &options, &world, &error), OMBRO_BAD_INPUT,
                 "sizeof(ombro_ranks)");
    group.size = sizeof group;
    assert_fails(ombro_world_create(scene, &options, &world, &error), OMBRO_BAD_INPUT,
                 "a rank below it");
    ombro_scene_destroy(scene);
}

static ombro_status edit_only_one(ombro_world *world, uint32_t rank, ombro_error *error)
{
    if (rank == 1)
        TRY(ombro_world_set(world, "rain.rate_mm_h", "3", error));
    return take_steps(world, 1, error);
}

static ombro_status step_only_one(ombro_world *world, uint32_t rank, ombro_error *error)
{
    return take_steps(world, (int)rank, error);
}

static void ranks_that_differ_are_told_so(void **state)
{
    (void)state;
    assert_all_fail(live_as_ranks(3, SMALL "}", SMALL ", rain: {rate_mm_h: 7}}", do_nothing),
                    OMBRO_BAD_INPUT, "rank 2 has another scene");
    assert_all_fail(live_as_ranks(2, SMALL "}", NULL, edit_only_one), OMBRO_BAD_INPUT,
                    "same calls");
    assert_all_fail(live_as_ranks(2, SMALL "}", NULL, step_only_one), OMBRO_BAD_INPUT,
                    "same calls");
}

/* The survivor's world must stay lost. */
static ombro_status leave_early(ombro_world *world, uint32_t rank, ombro_error *error)
{
    TRY(take_steps(world, 3, error));
    if (rank == 1)
        return FAIL(error, OMBRO_STOPPED, "this thread has left");
    ombro_world_step(world, NULL);
    return OMBRO_OK;
}

static ombro_status shrink_one_pool(ombro_world *world, uint32_t rank, ombro_error *error)
{
    if (rank == 1) {
        world->sim.pool.capacity -= 1700;
        world->sim.ranks.slots_elsewhere += 1700;
        world->sim_changed = true;
    }
    return take_steps(world, 40, error);
}

static void one_rank_s_failure_is_everyone_s(void **state)
{
    (void)state;
    assert_all_fail(live_as_ranks(3, SMALL "}", NULL, leave_early), OMBRO_STOPPED,
                    "thread has left");
    assert_all_fail(live_as_ranks(2, SMALL "}", NULL, shrink_one_pool), OMBRO_NO_MEMORY,
                    "rank 1 has so much more than its share");
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_real_drop_is_shared),
        cmocka_unit_test(weights_thinning_detail_and_drips_are_shared),
        cmocka_unit_test(ripples_are_thinned_and_disturbed_as_one_store),
        cmocka_unit_test(rain_without_surfaces_is_shared),
        cmocka_unit_test(panes_take_all_ranks_drops_and_drip),
        cmocka_unit_test(things_that_move_catch_and_spray_alike),
        cmocka_unit_test(a_record_a_field_and_disdrometers_are_shared),
        cmocka_unit_test(edits_and_added_drops_are_shared),
        cmocka_unit_test(lists_overflow_on_all_ranks_or_none),
        cmocka_unit_test(splashes_that_do_not_fit_are_chosen_by_lot),
        cmocka_unit_test(a_rank_holds_little_more_than_its_share),
        cmocka_unit_test(room_is_counted_past_32_bits),
        cmocka_unit_test(what_cannot_be_shared_says_why),
        cmocka_unit_test(ranks_of_one_host_share_its_memory),
        cmocka_unit_test(a_bad_group_is_refused),
        cmocka_unit_test(ranks_that_differ_are_told_so),
        cmocka_unit_test(one_rank_s_failure_is_everyone_s),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
