/* What running drops do: meander, stop and go, sweep, shed, follow tracks, sleep, wake and drip. */
#include "tests/support/glass.h"

#define EVEN "unevenness: 0, size_m: [0.1, 0.3]"

typedef struct Path {
    double wander_m, fastest_m_s, slowest_m_s, length_m;
    int shed;
} Path;

/* Over 0.25 m or 3 s, once the first 0.3 s have passed. */
static Path path_on(const char *pane, int seed, double volume_ul)
{
    ombro_world *world = make_world("{rain: {rate_mm_h: 0}, sim: {max_particles: 1000, seed: %d},"
                                    " panes: [{name: p, %s}]}",
                                    seed, pane);
    const int64_t id = put_drop(world, 0.05, 0.29, volume_ul, 0);
    Path path = {.slowest_m_s = INFINITY};
    run_steps(world, 30);
    for (int i = 0; i < 135 && path.length_m < 0.25; i++) {
        const GlassDrop drop = find_drop(world, id);
        path = (Path){fmax(path.wander_m, fabs(drop.x_m - 0.05)),
                      fmax(path.fastest_m_s, drop.speed_m_s),
                      fmin(path.slowest_m_s, drop.speed_m_s), 0.29 - drop.y_m, 0};
        run_steps(world, 2);
    }
    path.shed = (int)measure(world, "glass.drops") - 1;
    ombro_world_destroy(world);
    return path;
}

static void uneven_glass_makes_runs_meander_falter_and_shed(void **state)
{
    (void)state;
    const Path even = path_on(EVEN, 1, 24);
    assert_true(even.length_m >= 0.25 && even.wander_m < 0.01 * even.length_m && even.shed == 0);
    assert_true(even.slowest_m_s > 0.85 * even.fastest_m_s);
    double wander_m = 0, before_m = 0;
    int shed = 0;
    for (int seed = 1; seed <= 4; seed++) {
        const Path path = path_on("size_m: [0.1, 0.3]", seed, 24);
        assert_true(path.length_m > 0.03 && path.slowest_m_s < 0.5 * path.fastest_m_s);
        assert_true(path.wander_m != before_m);
        wander_m += (before_m = path.wander_m) / 4;
        shed += path.shed;
    }
    assert_between(wander_m, 2.5 * even.wander_m, 0.03);
    assert_true(shed >= 4);
}

static void a_fast_drop_sheds_its_tail_on_even_glass_too(void **state)
{
    (void)state;
    assert_true(path_on(EVEN, 1, 70).shed > 0);
}

static void a_run_sweeps_up_what_it_meets_and_nothing_else(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane(EVEN, "");
    const double volumes_ul[] = {0.001, 0.05, 0.3, 1.5, 4};
    int64_t aside[5];
    for (int i = 0; i < 5; i++) {
        put_drop(world, 0.05, 0.26 - 0.02 * i, volumes_ul[i], 0);
        aside[i] = put_drop(world, 0.06, 0.26 - 0.02 * i, volumes_ul[i], 0);
    }
    const int64_t id = put_drop(world, 0.05, 0.29, 18, 0);
    run_steps(world, 120);
    assert_between(find_drop(world, id).y_m, 0.02, 0.17);
    assert_near(find_drop(world, id).volume_ul, 23.851, 1e-9);
    for (int i = 0; i < 5; i++)
        assert_near(find_drop(world, aside[i]).y_m, 0.26 - 0.02 * i, 1e-6);
    assert_true(measure(world, "glass.drops") == 6 && measure(world, "glass.awake_drops") == 1);
    ombro_world_destroy(world);
}

/* Wind draws the first drop's track askew. In calm air the second follows it. */
static double drift_of_second_drop(bool has_track)
{
    ombro_world *world = make_dry_pane(EVEN, "");
    if (has_track)
        put_drop(world, 0.03, 0.29, 22, 0);
    assert_ok(ombro_world_set(world, "wind.velocity_m_s", "[3.5, 0, 0]", &error));
    run_steps(world, 150);
    assert_ok(ombro_world_set(world, "wind.velocity_m_s", "[0, 0, 0]", &error));
    const int64_t id = put_drop(world, 0.03, 0.29, 12, 0);
    while (find_drop(world, id).y_m > 0.21 && ombro_world_time_s(world) < 6)
        run_steps(world, 5);
    const GlassDrop drop = find_drop(world, id);
    assert_between(drop.y_m, 0.19, 0.21);
    ombro_world_destroy(world);
    return (drop.x_m - 0.03) / (0.29 - drop.y_m);
}

static void a_later_drop_follows_the_track(void **state)
{
    (void)state;
    const double with = drift_of_second_drop(true), without = drift_of_second_drop(false);
    print_message("slopes %.3f on the track and %.3f without\n", with, without);
    assert_between(with, 0.06, 0.12);
    assert_near(without, 0, 0.03);
}

static void a_sleeping_drop_wakes_when_hit_or_overloaded(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane(EVEN, "");
    const int64_t id = put_drop(world, 0.05, 0.25, 4, 0);
    run_steps(world, 20);
    assert_true(measure(world, "glass.particle_steps") == 0);

    /* At We = 24, since a slower drop would rebound from the water. */
    add_drops(world, 1, (double[]){0, 1.1, 0.004}, (double[]){0, 0, -1.2}, 1.2e-3);
    run_steps(world, 2);
    assert_true(find_drop(world, id).particles > 0);
    assert_near(find_drop(world, id).volume_ul, 4 + 1e9 * sphere_volume(1.2e-3), 1e-4);
    run_steps(world, 50);
    assert_true(measure(world, "glass.particles") == 0 && measure(world, "glass.drops") == 1);

    /* Each of these is too little for a particle, and is simply taken in. */
    const double steps = measure(world, "glass.particle_steps");
    while (find_drop(world, id).particles == 0 && ombro_world_time_s(world) < 5) {
        assert_true(measure(world, "glass.particle_steps") == steps);
        put_drop(world, find_drop(world, id).x_m, find_drop(world, id).y_m, 0.1, 0);
        run_steps(world, 1);
    }
    assert_between(find_drop(world, id).volume_ul, 6, 8.9);
    ombro_world_destroy(world);
}

static void water_gathers_at_the_lower_edge_and_drips(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane(EVEN, "");
    const int64_t id = put_drop(world, 0.05, 0.03, 18, 0);
    run_steps(world, 100);
    assert_between(find_drop(world, id).y_m, 0, 3e-3);
    put_drop(world, 0.05, 0.03, 18, 0);
    while (measure(world, "particles.drips") == 0 && ombro_world_time_s(world) < 3)
        run_steps(world, 1);
    Drops drops = read_drops(world);
    assert_true(drops.count == 1 && drops.kind[0] == 2);
    assert_between(1e9 * sphere_volume(drops.diameter[0]), 30, 36.001);
    assert_near(drops.position[0][0], 0, 5e-3);
    assert_between(drops.position[0][1], 0.845, 0.85);
    assert_between(drops.velocity[0][1], -0.5, 0.01);
    run_steps(world, 10);
    assert_true(measure(world, "particles.drips") == 1 && measure(world, "impacts.all") == 0);
    assert_near(measure(world, "glass.dripped_m3") + measure(world, "glass.water_m3"), 36e-9,
                1e-20);
    assert_true(measure(world, "water_m3.imbalance") == 0);
    free_drops(&drops);
    ombro_world_destroy(world);
}

/* The pane runs from y = 0.85 to 1.15. A sill under its edge, a deep one, and a thin glazing bar.
 */
static void a_frame_takes_the_water_that_runs_onto_it(void **state)
{
    (void)state;
    const double tops_m[] = {0.8495, 0.92, 0.92}, heights_m[] = {0.1, 0.2, 2e-4};
    for (int run = 0; run < 6; run++) {
        ombro_world *world = make_world(
            "{rain: {rate_mm_h: 0}, air: {humidity: 1}, glass: {%s}, panes: [{name: p, " EVEN "}],"
            " objects: [{name: sill, shape: box, size_m: [0.3, %g, 0.1], position_m: [0, %g, 0]}]}",
            run % 2 ? "max_particles: 0" : "", heights_m[run / 2],
            tops_m[run / 2] - heights_m[run / 2] / 2);
        put_drop(world, 0.05, 0.12, 40, 0);
        run_steps(world, 70);
        assert_true(measure(world, "glass.events.spill") >= 1 &&
                    measure(world, "glass.events.drip") == 0);
        assert_between(measure(world, "glass.water_m3"), 0, 10e-9);
        assert_near(measure(world, "water_m3.on_surfaces") + measure(world, "water_m3.absorbed"),
                    40e-9, 1e-20);
        Water drops = read_glass_drops(world);
        for (size_t i = 0; i < drops.count; i++)
            assert_true(drops.position[i][1] > tops_m[run / 2]);
        free_water(&drops);
        ombro_world_destroy(world);
    }
}

static void a_free_edge_drips_on_bent_glass_and_under_a_hood(void **state)
{
    (void)state;
    const char *scenes[] = {
        "panes: [{name: p, size_m: [0.05, 0.05], bend_deg: [0, 60]}]",
        "panes: [{name: p, size_m: [0.05, 0.05], bend_deg: [0, -60]}]",
        ("panes: [{name: p, size_m: [0.05, 0.02]}], objects: [{name: hood, shape: box,"
         " size_m: [0.1, 0.004, 0.1], position_m: [0, 1.012, 0]}]")};
    for (int i = 0; i < 3; i++) {
        ombro_world *world = make_world("{rain: {rate_mm_h: 0}, %s}", scenes[i]);
        put_drop(world, 0.025, 0.01, 50, 0);
        run_steps(world, 30);
        assert_true(measure(world, "glass.events.drip") >= 1 &&
                    measure(world, "glass.events.spill") == 0);
        ombro_world_destroy(world);
    }
}

static void water_under_a_slope_runs_on_wherever_the_nearest_edge_is(void **state)
{
    (void)state;
    ombro_world *world =
        make_dry_pane("normal: [0, -0.64, 0.77], finish: coated, unevenness: 0", "");
    put_drop(world, 0.5, 0.3, 60, 0);
    put_drop(world, 0.5, 0.8, 60, 0);
    run_steps(world, 10);
    assert_true(measure(world, "glass.events.drip") == 0);
    ombro_world_destroy(world);
}

static void other_glass_does_not_coarsen_a_panes_tracks(void **state)
{
    (void)state;
    double ends_m[2];
    for (int i = 0; i < 2; i++) {
        ombro_world *world = make_world(
            "{rain: {rate_mm_h: 0}, glass: {max_drops: 100}, panes: [{name: p, " EVEN "}%s]}",
            i ? ", {name: q, size_m: [30, 30], center_m: [50, 15, 0]}" : "");
        put_drop(world, 0.05, 0.29, 20, 0);
        run_steps(world, 60);
        const int64_t follower = put_drop(world, 0.05, 0.28, 8, 0);
        run_steps(world, 50);
        ends_m[i] = find_drop(world, follower).y_m;
        ombro_world_destroy(world);
    }
    assert_between(ends_m[0], 0.2, 0.27);
    assert_near(ends_m[1], ends_m[0], 5e-3);
}

static void a_large_drop_falls_from_under_a_pane_and_a_small_one_hangs(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane(EVEN ", normal: [0, 1, 0]", "");
    int64_t ids[2];
    assert_ok(ombro_world_add_glass_drops(
        world,
        GLASS_DROPS(0, 1, 2, (double[]){0.05, 0.1, 0.05, 0.2}, (double[]){40e-9, 200e-9}, NULL),
        ids, &error));
    run_steps(world, 15);
    Drops drops = read_drops(world);
    assert_true(drops.count == 1 && drops.position[0][1] < 1 && drops.velocity[0][1] < 0);
    assert_near(find_drop(world, ids[0]).volume_ul, 40, 1e-9);
    free_drops(&drops);
    ombro_world_destroy(world);
}

/* On a roof bent through 60 degrees, the slope 0.2 m from the ridge is 24 degrees. */
static void a_bent_pane_has_its_own_slope_at_each_point(void **state)
{
    (void)state;
    ombro_world *world = make_dry_pane(
        "unevenness: 0, size_m: [0.5, 0.1], normal: [0, 1, 0], bend_deg: [60, 0]", "");
    const int64_t ridge = put_drop(world, 0.25, 0.05, 60, 0),
                  left = put_drop(world, 0.05, 0.05, 60, 0),
                  right = put_drop(world, 0.45, 0.05, 60, 0);
    run_steps(world, 20);
    assert_near(find_drop(world, ridge).x_m, 0.25, 1e-3);
    assert_between(find_drop(world, left).x_m, 0.01, 0.045);
    assert_between(find_drop(world, right).x_m, 0.455, 0.49);
    Water water = read_glass_drops(world);
    const double radius_m = 0.5 / (M_PI / 3);
    for (size_t i = 0; i < water.count; i++)
        assert_near(hypot(water.position[i][0], water.position[i][1] - (1 - radius_m)), radius_m,
                    3e-4);
    free_water(&water);
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uneven_glass_makes_runs_meander_falter_and_shed),
        cmocka_unit_test(a_fast_drop_sheds_its_tail_on_even_glass_too),
        cmocka_unit_test(a_run_sweeps_up_what_it_meets_and_nothing_else),
        cmocka_unit_test(a_later_drop_follows_the_track),
        cmocka_unit_test(a_sleeping_drop_wakes_when_hit_or_overloaded),
        cmocka_unit_test(water_gathers_at_the_lower_edge_and_drips),
        cmocka_unit_test(a_frame_takes_the_water_that_runs_onto_it),
        cmocka_unit_test(a_free_edge_drips_on_bent_glass_and_under_a_hood),
        cmocka_unit_test(water_under_a_slope_runs_on_wherever_the_nearest_edge_is),
        cmocka_unit_test(other_glass_does_not_coarsen_a_panes_tracks),
        cmocka_unit_test(a_large_drop_falls_from_under_a_pane_and_a_small_one_hangs),
        cmocka_unit_test(a_bent_pane_has_its_own_slope_at_each_point),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
