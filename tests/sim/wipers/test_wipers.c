/* Wipers on a pane that stands still. */
#include "kernels/glass_layout.h"
#include "sim/world/world.h"
#include "tests/support/glass.h"

#include <ombro/query.h>
#include <stdio.h>
#include <stdlib.h>

/* It takes the insides of `glass`, of the pane, and of the list of objects. */
#define PANE                                                                                  \
    "{rain: {rate_mm_h: 0}, air: {humidity: 1}, sim: {max_particles: 1000}, ground: {water: " \
    "false},"                                                                                 \
    " glass: {%s}, panes: [{name: p, size_m: [0.3, 0.2], %s}], objects: [%s]}"

#define WIPER(keys)                                                                   \
    "{name: w, shape: wiper, wipe_pivot_m: [0.12, 0.02], wipe_radii_m: [0.04, 0.16]," \
    " wipe_parked_deg: 10, wipe_sweep_deg: 85, wipe_pause_s: 100, " keys "}"

static const double pivot_m[2] = {0.12, 0.02}, parked = 10 * M_PI / 180, far = 95 * M_PI / 180;

/* Whether a point is in WIPER's arc, or within a margin of it. */
static bool is_in_arc(double x_m, double y_m, double margin_m)
{
    const double radius_m = hypot(x_m - pivot_m[0], y_m - pivot_m[1]),
                 angle = atan2(y_m - pivot_m[1], x_m - pivot_m[0]);
    return fabs(radius_m - 0.1) < 0.06 + margin_m && angle > parked - margin_m / radius_m &&
           angle < far + margin_m / radius_m;
}

static double water_in_arc_m3(const Water *drops, double margin_m)
{
    double sum_m3 = 0;
    for (size_t i = 0; i < drops->count; i++)
        sum_m3 += is_in_arc(drops->chart[i][0], drops->chart[i][1], margin_m) * drops->volume[i];
    return sum_m3;
}

/* One in each square centimetre, none of which touches another or slides. */
static void sprinkle(ombro_world *world, uint32_t side, double most_ul)
{
    enum { COLUMNS = 30, COUNT = COLUMNS * 20 };
    double chart_m[COUNT][2], volume_m3[COUNT];
    uint64_t random = 7;
    for (int i = 0; i < COUNT; i++) {
        chart_m[i][0] = 0.01 * (i % COLUMNS + 0.3 + 0.4 * next_random(&random));
        chart_m[i][1] = 0.01 * (floor((double)i / COLUMNS) + 0.3 + 0.4 * next_random(&random));
        volume_m3[i] = 1e-9 * most_ul * (0.01 + 0.99 * next_random(&random));
    }
    assert_ok(ombro_world_add_glass_drops(
        world, GLASS_DROPS(0, side, COUNT, chart_m[0], volume_m3, NULL), NULL, &error));
}

static void run_soundly(ombro_world *world, int steps)
{
    for (int i = 0; i < steps; i++) {
        run_steps(world, 1);
        assert_true(measure(world, "water_m3.imbalance") == 0);
    }
}

static bool is_as_it_was(const Water *before, size_t index, const Water *after)
{
    for (size_t i = 0; i < after->count; i++)
        if (after->id[i] == before->id[index])
            return after->volume[i] == before->volume[index] &&
                   after->chart[i][0] == before->chart[index][0] &&
                   after->chart[i][1] == before->chart[index][1];
    return false;
}

/* At the shorter period, the tip moves up to 7 cm in a tick. */
static void one_stroke_clears_its_arc_and_nothing_else(void **state)
{
    (void)state;
    for (int is_fast = 0; is_fast < 2; is_fast++) {
        ombro_world *world = make_world(
            PANE, "", "", is_fast ? WIPER("wipe_period_s: 0.1") : WIPER("wipe_period_s: 1"));
        sprinkle(world, 0, 2);
        Water before = read_glass_drops(world);
        run_soundly(world, is_fast ? 6 : 51);
        Water after = read_glass_drops(world);
        const double swept_m3 = water_in_arc_m3(&before, 0), left_m3 = water_in_arc_m3(&after, 0);
        print_message("%.2f%% of %.0f uL are left in the arc\n", 100 * left_m3 / swept_m3,
                      1e9 * swept_m3);
        assert_between(swept_m3, 150e-9, 200e-9);
        assert_between(left_m3, 0, 0.05 * swept_m3);
        double at_edge_m3 = 0;
        for (int is_after = 0; is_after < 2; is_after++) {
            const Water *drops = is_after ? &after : &before;
            for (size_t i = 0; i < drops->count; i++) {
                const double x_m = drops->chart[i][0] - pivot_m[0],
                             y_m = drops->chart[i][1] - pivot_m[1],
                             past_m = y_m * cos(far) - x_m * sin(far);
                if (past_m > 0 && past_m < 0.01)
                    at_edge_m3 += is_after ? drops->volume[i] : -drops->volume[i];
                else if (!is_after && !is_in_arc(x_m + pivot_m[0], y_m + pivot_m[1], 1e-6))
                    assert_true(is_as_it_was(&before, i, &after));
            }
        }
        assert_near(at_edge_m3 / swept_m3, 1, 0.05);
        free_water(&before);
        free_water(&after);
        ombro_world_destroy(world);
    }
}

static void the_back_of_the_pane_keeps_its_water(void **state)
{
    (void)state;
    ombro_world *world = make_world(PANE, "", "", WIPER("wipe_period_s: 0.2"));
    sprinkle(world, 1, 2);
    Water before = read_glass_drops(world);
    run_steps(world, 21);
    Water after = read_glass_drops(world);
    for (size_t i = 0; i < before.count; i++)
        assert_true(is_as_it_was(&before, i, &after));
    free_water(&before);
    free_water(&after);
    ombro_world_destroy(world);
}

static void the_swept_water_rides_on_the_blade_and_then_runs_off(void **state)
{
    (void)state;
    ombro_world *world = make_world(PANE, "", "unevenness: 0", WIPER("wipe_period_s: 0.4"));
    sprinkle(world, 0, 6);
    Water before = read_glass_drops(world);
    const double swept_m3 = water_in_arc_m3(&before, 0);
    run_soundly(world, 10);
    assert_near(measure(world, "glass.on_wipers_m3") / swept_m3, 0.5, 0.06);
    assert_sound(world, 0.3, 0.2);
    run_soundly(world, 140);
    const double gone = measure(world, "glass.dripped_m3") / swept_m3;
    print_message("%.0f%% of the swept water has dripped off after 1.3 s\n", 100 * gone);
    assert_between(gone, 0.6, 1.3); /* on its way it gathers other drops */
    assert_true(measure(world, "glass.on_wipers_m3") == 0);
    free_water(&before);
    ombro_world_destroy(world);
}

/* As caps they run at over 1 m/s, and so cross what the blade sweeps in a tick. */
static void running_drops_do_not_slip_under_the_blade(void **state)
{
    (void)state;
    for (int has_particles = 0; has_particles < 2; has_particles++) {
        ombro_world *world =
            make_world(PANE, has_particles ? "" : "max_particles: 0, line_friction: 20",
                       "unevenness: 0", WIPER("wipe_period_s: 0.6, wipe_start_s: -0.07"));
        for (int i = 0; i < 4; i++)
            put_drop(world, 0.165 + 0.015 * i, 0.15 - 0.008 * i, 80, 0);
        run_soundly(world, 20);
        assert_near(measure(world, "glass.on_wipers_m3"), 320e-9, 1e-20);
        ombro_world_destroy(world);
    }
}

static void it_wipes_the_mist_from_its_arc(void **state)
{
    (void)state;
    ombro_world *world = make_world(PANE, "max_drops: 100, max_particles: 0",
                                    "mist: 1, mist_time_s: 10", WIPER("wipe_period_s: 0.2"));
    run_steps(world, 10);
    const PictureSource source = ombro_private_picture_source(world);
    const MistMap map = source.mist_maps[0];
    uint8_t *mist = must_allocate(source.mist_bytes, 1);
    void *blobs = must_allocate(GLASS_HEADER_BYTES + 100 * sizeof(struct Blob), 1);
    assert_ok(ombro_private_pack_glass(world, 0, blobs, mist, false, &error));
    for (uint32_t row = 0; row < map.height; row++) {
        for (uint32_t column = 0; column < map.width; column++) {
            const double x_m = (column + 0.5) * map.texel_m, y_m = (row + 0.5) * map.texel_m;
            assert_in_range(mist[row * map.width + column], is_in_arc(x_m, y_m, 5e-4) ? 0 : 255,
                            is_in_arc(x_m, y_m, -5e-4) ? 3 : 255);
        }
    }
    free(mist);
    free(blobs);
    ombro_world_destroy(world);
}

#define TIMED(keys)                                                                \
    "{name: w, shape: wiper, wipe_pivot_m: [0.15, 0], wipe_radii_m: [0.05, 0.14]," \
    " wipe_parked_deg: 170, wipe_sweep_deg: -160, " keys "}"

static void assert_blade_at(ombro_world *world, double angle_deg)
{
    for (int off_deg = -10; off_deg <= 10; off_deg += 10) {
        const double angle = (angle_deg + off_deg) * M_PI / 180, x_m = 0.13 * cos(angle),
                     y_m = 0.9 + 0.13 * sin(angle);
        ombro_hit hit = {.size = sizeof hit};
        assert_ok(ombro_world_cast(world, POINT(x_m, y_m, 1), POINT(x_m, y_m, -1), &hit, &error));
        assert_string_equal(hit.object, off_deg ? "p" : "w");
    }
}

/* A quarter of the period after it starts, a crank has taken it half way. */
static void it_keeps_its_period_and_its_pause(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(PANE, "", "", TIMED("wipe_period_s: 0.4, wipe_pause_s: 0.3, wipe_start_s: 0.1"));
    static const double angles_deg[] = {170, 170, 90, 10, 90, 170, 170, 170, 170, 90, 10};
    for (size_t i = 0; i < COUNT_OF(angles_deg); i++) {
        assert_blade_at(world, angles_deg[i]);
        run_steps(world, 10);
    }
    ombro_world_destroy(world);
}

static void it_is_switched_on_and_off_while_the_world_runs(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        PANE, "", "", TIMED("wipe_stop_s: 0") ", {name: box, shape: box, position_m: [2, 0, 0]}");
    const int64_t id = put_drop(world, 0.15, 0.1, 1, 0);
    run_steps(world, 50);
    assert_blade_at(world, 170);
    assert_ok(ombro_world_set(world, "objects.w.wipe_period_s", "0.4", &error));
    assert_ok(ombro_world_set(world, "objects.w.wipe_start_s", "0.5", &error));
    assert_ok(ombro_world_set(world, "objects.w.wipe_stop_s", "1000", &error));
    run_steps(world, 9);
    assert_true(find_drop(world, id).exists);
    assert_ok(ombro_world_set(world, "objects.w.wipe_stop_s", "0.59", &error));
    run_steps(world, 11);
    assert_false(find_drop(world, id).exists);
    assert_blade_at(world, 10);
    run_steps(world, 40);
    assert_blade_at(world, 170);
    assert_fails(ombro_world_set(world, "objects.box.wipe_stop_s", "1", &error), OMBRO_BAD_INPUT,
                 "only for the shape 'wiper'");
    ombro_world_destroy(world);
}

/* Their blades cross, and overhang the glass. */
static void overlapping_wipers_work_alike_in_either_order(void **state)
{
    (void)state;
#define LEFT                                                                                       \
    "{name: a, shape: wiper, wipe_pivot_m: [0.1, 0], wipe_radii_m: [0.02, 0.24], wipe_sweep_deg: " \
    "120, wipe_period_s: 0.2}"
#define RIGHT                                                                       \
    "{name: b, shape: wiper, wipe_pivot_m: [0.101, 0], wipe_radii_m: [0.05, 0.2], " \
    "wipe_sweep_deg: 120, wipe_period_s: 0.2}"
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        ombro_world *world = make_world(PANE, "", "", i ? LEFT ", " RIGHT : RIGHT ", " LEFT);
        sprinkle(world, 0, 1);
        run_soundly(world, 16);
        assert_sound(world, 0.3, 0.2);
        assert_true(measure(world, "glass.events.merge") > 300);
        hashes[i] = hash_of(world);
        ombro_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void water_that_finds_no_room_is_spilled(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(PANE, "max_drops: 600, max_particles: 0", "", WIPER("wipe_period_s: 0.2"));
    sprinkle(world, 0, 2);
    run_soundly(world, 9);
    const double carried_m3 = measure(world, "glass.on_wipers_m3"),
                 held_m3 = measure(world, "glass.water_m3");
    for (int i = 0; measure(world, "glass.drops") < 630; i++)
        put_drop(world, 0.001 + 0.001 * i, 0.1995, 1e-6, 0);
    run_soundly(world, 3);
    assert_true(measure(world, "glass.landings_refused") > 10 &&
                measure(world, "glass.on_wipers_m3") == 0);
    assert_between((held_m3 - measure(world, "glass.water_m3")) / carried_m3, 0.5, 1.1);
    ombro_world_destroy(world);
}

static void mistakes_are_refused_with_a_remedy(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"objects: [{shape: wiper}]", "pane is missing, and 0 panes hold water"},
        {"objects: [{shape: wiper, wipe_pane: scren}], panes: [{name: screen}]",
         "did you mean 'screen'"},
        {"objects: [{shape: box, wipe_period_s: 2}]",
         "wipe_period_s is only for the shape 'wiper'"},
        {"objects: [{shape: wiper, wipe_radii_m: [0.3, 0.2]}], panes: [{name: p}]",
         "leaves no blade"},
        {"objects: [{shape: wiper, wipe_sweep_deg: 0}], panes: [{name: p}]", "under 1 degree"},
        {"objects: [{shape: wiper, wipe_pivot_m: [3, 0]}], panes: [{name: p}]",
         "out of the blade's reach"},
        {"objects: [{name: w, shape: wiper, driven: true}], panes: [{parent: w}]",
         "which a wiper carries"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ombro_world_options options = test_options();
        char yaml[200];
        ombro_scene *scene;
        ombro_world *world;
        snprintf(yaml, sizeof yaml, "{%s}", cases[i][0]);
        assert_ok(ombro_scene_parse(yaml, &scene, &error));
        assert_fails(ombro_world_create(scene, &options, &world, &error), OMBRO_BAD_INPUT,
                     cases[i][1]);
        ombro_scene_destroy(scene);
    }
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_stroke_clears_its_arc_and_nothing_else),
        cmocka_unit_test(the_back_of_the_pane_keeps_its_water),
        cmocka_unit_test(the_swept_water_rides_on_the_blade_and_then_runs_off),
        cmocka_unit_test(running_drops_do_not_slip_under_the_blade),
        cmocka_unit_test(it_wipes_the_mist_from_its_arc),
        cmocka_unit_test(it_keeps_its_period_and_its_pause),
        cmocka_unit_test(it_is_switched_on_and_off_while_the_world_runs),
        cmocka_unit_test(overlapping_wipers_work_alike_in_either_order),
        cmocka_unit_test(water_that_finds_no_room_is_spilled),
        cmocka_unit_test(mistakes_are_refused_with_a_remedy),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
