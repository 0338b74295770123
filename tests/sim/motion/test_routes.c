/* Where objects are when; what is refused; and that a run with motion repeats and resumes. */
#include "sim/motion/picture.h"
#include "sim/world/world.h"
#include "tests/support/worlds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRY "rain: {rate_mm_h: 0}\nground: {water: false}\nsim: {max_particles: 1000}\n"

static void assert_at(ombro_world *world, int32_t object, double time_s, const double own_m[3],
                      const double expected_m[3])
{
    const Transform frame = route_frame(world->scenery.rigging.routes, object, time_s);
    double at_m[3];
    transform_vector(&frame, own_m, 1, at_m);
    for (int i = 0; i < 3; i++)
        assert_near(at_m[i], expected_m[i], 1e-5);
}

static void keyframes_are_followed_in_each_way(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double at_half_m, at_one_and_a_half_m;
    } ways[] = {{"step", 0, 1}, {"linear", 0.5, 2.5}, {"cubic", 0.375, 2.25}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        ombro_world *world = make_world(
            DRY "objects: [{name: a, shape: box, position_m: [0, 7, 0], interpolation: "
                "%s}]\nkeyframes:\n"
                "- {object: a, time_s: 2, position_m: [4, 7, 0]}\n- {object: a, time_s: 0}\n"
                "- {object: a, time_s: 3, position_m: [9, 7, 0], rotation_deg: [0, 0, 90]}\n"
                "- {object: a, time_s: 1, position_m: [1, 7, 0]}",
            ways[i].name);
        /* Between its inner keyframes, the cubic is the parabola that they lie on. */
        assert_at(world, 0, 0.5, POINT(0, 0, 0), POINT(ways[i].at_half_m, 7, 0));
        assert_at(world, 0, 1.5, POINT(0, 0, 0), POINT(ways[i].at_one_and_a_half_m, 7, 0));
        assert_at(world, 0, -1, POINT(1, 0, 0), POINT(1, 7, 0));
        assert_at(world, 0, 8, POINT(1, 0, 0), POINT(9, 8, 0));
        assert_true(scene_domain(world->scene).max[0] > 9.5 && !has_drops_outside(world->scene));
        ombro_world_destroy(world);
    }
}

static void a_car_faces_its_way_and_carries_what_is_on_it(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        DRY
        "objects:\n- {name: load, shape: box, parent: car, position_m: [1, 2, 0], spin_deg_s: [0, "
        "0, 90]}\n"
        "- {name: car, shape: car, position_m: [5, 0, 0], velocity_m_s: [0, 0, -2], loop_s: 4}\n"
        "cameras: [{name: seat, parent: car, position_m: [0, 1, 0], look_at_m: [10, 1, 0]}]\n"
        "lights: [{name: lamp, parent: car, position_m: [2, 0.5, 0], direction: [1, 0, 0]}]");
    assert_at(world, 1, 1, POINT(2, 0, 0), POINT(5, 0, -4));
    assert_at(world, 1, 5, POINT(2, 0, 0), POINT(5, 0, -4));
    assert_at(world, 0, 1, POINT(1, 0, 0), POINT(5, 3, -3));
    const Pose seat = ombro_private_carried_camera(world, 0, 1).pose;
    assert_near(seat.position_m[2], -2, 1e-9);
    assert_near(seat.axes[POSE_FORWARD][2], -1, 1e-9);

    Lamp lamp;
    Transform moves[16];
    double at_m[3];
    assert_true(world->scenery.rigging.link_count <= COUNT_OF(moves));
    ombro_private_lamps(world, &lamp, 1);
    ombro_private_moves(world, 1, moves);
    transform_vector(&moves[lamp.link], lamp.position, 1, at_m);
    assert_near(at_m[0], 5, 1e-9);
    assert_near(at_m[2], -4, 1e-9);
    ombro_world_destroy(world);
}

static void a_jump_gives_a_carried_camera_no_speed(void **state)
{
    (void)state;
    static const struct {
        const char *route;
        double times_s[3], velocity_m_s, spin_rad_s;
    } cases[] = {{"velocity_m_s: [50, 0, 0], loop_s: 5}]", {0, 5.001, 7}, 50, 0},
                 {"spin_deg_s: [0, 45, 0], loop_s: 1}]", {0, 1, 1.001}, 0, M_PI / 4},
                 {"velocity_m_s: [50, 0, 0], loop_s: 0.01}]", {0, 0.005, 1}, 0, 0},
                 {"interpolation: step}]\nkeyframes: [{object: cart, time_s: 0}, "
                  "{object: cart, time_s: 1, position_m: [900, 0, 0]}]",
                  {0, 1, 1.001},
                  0,
                  0},
                 {"interpolation: linear, loop_s: 2}]\nkeyframes: [{object: cart, time_s: 0}, "
                  "{object: cart, time_s: 2, position_m: [6, 0, 0]}]",
                  {0, 2, 4.001},
                  3,
                  0},
                 {"driven: true}]", {0.005, 0.01, 0.02}, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[600];
        snprintf(text, sizeof text,
                 DRY
                 "cameras: [{parent: seat, position_m: [0, 1, 0], look_at_m: [9, 1, 0]}]\n"
                 "objects: [{name: seat, shape: box, parent: cart}, {name: cart, shape: box, %s",
                 cases[i].route);
        ombro_world *world = make_world("%s", text);
        if (world->scenery.rigging.routes[1].is_driven)
            assert_ok(ombro_world_move(world, "cart", POINT(900, 0, 0), POINT(0, 0, 0), 3, &error));
        run_steps(world, 1);
        for (int j = 0; j < 3; j++) {
            double velocity_m_s[3], spin_rad_s[3];
            ombro_private_camera_motion(world, 0, cases[i].times_s[j], 0.02, velocity_m_s,
                                        spin_rad_s);
            assert_near(velocity_m_s[0], cases[i].velocity_m_s, 1e-6);
            assert_near(spin_rad_s[1], cases[i].spin_rad_s, 1e-6);
        }
        ombro_world_destroy(world);
    }
}

static void keys_that_need_a_route_are_noted_without_one(void **state)
{
    (void)state;
    ombro_world *world = make_world(
        DRY "objects: [{name: a, shape: box, loop_s: 2}, {name: b, shape: box, steers: true}, "
            "{name: c, shape: car, steers: false}, "
            "{name: d, shape: box, loop_s: 2, steers: true, spin_deg_s: [0, 9, 0]}]");
    assert_non_null(
        strstr(ombro_world_note(world, 0), "'a' has no route of its own, so its loop_s"));
    assert_non_null(
        strstr(ombro_world_note(world, 1), "'b' has no route of its own, so its steers"));
    for (size_t i = 2; ombro_world_note(world, i); i++)
        assert_null(strstr(ombro_world_note(world, i), "no route"));
    ombro_world_destroy(world);
}

static void a_closed_route_has_no_corner_where_it_starts_again(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(DRY "objects: [{name: a, shape: box, loop_s: 4, steers: true}]\nkeyframes:\n"
                       "- {object: a, time_s: 0, position_m: [1, 0, 0]}\n- {object: a, time_s: 1, "
                       "position_m: [0, 0, 1]}\n"
                       "- {object: a, time_s: 2, position_m: [-1, 0, 0]}\n- {object: a, time_s: 3, "
                       "position_m: [0, 0, -1]}\n"
                       "- {object: a, time_s: 4, position_m: [1, 0, 0]}");
    assert_at(world, 0, 4 - 1e-7, POINT(1, 0, 0), POINT(1, 0, 1));
    assert_at(world, 0, 4 + 1e-7, POINT(1, 0, 0), POINT(1, 0, 1));
    assert_at(world, 0, 6, POINT(1, 0, 0), POINT(-1, 0, -1));
    ombro_world_destroy(world);
}

static void a_driven_object_gets_there_in_the_next_step(void **state)
{
    (void)state;
    ombro_world *world =
        make_world(DRY "objects: [{name: a, shape: box, driven: true}, {name: b, shape: box}]");
    const double root = sqrt(0.5);
    assert_ok(
        ombro_world_move(world, "a", POINT(1, 0, 0), (double[]){0.5, 0.5, 0.5, 0.5}, 4, &error));
    assert_true(measure(world, "moving.a.position_m.0") == 0);
    run_steps(world, 1);
    assert_at(world, 0, 0.01, POINT(1, 2, 3), POINT(4, 1, 2));
    assert_at(world, 0, 0.005, POINT(1, 1, 1), POINT(1.5, 1, 1));
    assert_ok(ombro_world_move(world, "a", NULL, (double[]){0, root, 0, root}, 4, &error));
    run_steps(world, 1);
    assert_at(world, 0, 0.02, POINT(1, 2, 3), POINT(4, 2, -1));

    assert_fails(ombro_world_move(world, "b", POINT(1, 0, 0), NULL, 0, &error), OMBRO_BAD_INPUT,
                 "objects.b.driven");
    assert_fails(ombro_world_set(world, "objects.b.rotation_deg", "0,1,0", &error), OMBRO_BAD_INPUT,
                 "not driven");
    assert_fails(ombro_world_move(world, "c", NULL, NULL, 0, &error), OMBRO_BAD_INPUT,
                 "no object 'c'");
    assert_fails(ombro_world_move(world, "a", POINT(9, 0, 0), (double[]){0, 0, 0, 0}, 4, &error),
                 OMBRO_BAD_INPUT, "quaternion");
    assert_fails(ombro_world_move(world, "a", POINT(9, 0, 0), POINT(NAN, 0, 0), 3, &error),
                 OMBRO_BAD_INPUT, "rotation_deg");
    run_steps(world, 1);
    assert_true(measure(world, "moving.a.position_m.0") == 1);
    ombro_world_destroy(world);
}

static void motion_that_makes_no_sense_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"objects: [{name: a, shape: box, parent: a}]", "objects.a.parent leads in a ring"},
        {"objects: [{name: cart, shape: box}]\nlights: [{parent: cat}]", "did you mean 'cart'"},
        {"objects: [{name: cart, shape: box}]\nkeyframes: [{object: cat}]", "did you mean 'cart'"},
        {"objects: [{name: a, shape: box, driven: true, spin_deg_s: [1, 0, 0]}]",
         "as well as driven"},
        {"objects: [{name: a, shape: box, velocity_m_s: [1, 0, 0]}]\nkeyframes: [{object: a}]",
         "as well as keyframes"},
        {"objects: [{name: a, shape: box}]\nkeyframes: [{object: a}, {object: a}]",
         "give each its own time"},
        {"objects: [{name: a, shape: box}]\nkeyframes: [{object: a, look_at_m: [1, 1, 1]}]",
         "only for cameras"},
        {"keyframes: [{position_m: [0, 0, 0], rotation_deg: [1, 1, 1]}]", "only for objects"},
        {"objects: [{name: a, shape: box}]\ncameras: [{parent: a}]",
         "needs position_m and look_at_m"},
        {"objects: [{name: a, shape: box, animation: walk}]", "only for models"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ombro_scene *scene;
        ombro_world *world;
        const ombro_world_options options = test_options();
        assert_ok(ombro_scene_parse(cases[i][0], &scene, &error));
        assert_fails(ombro_world_create(scene, &options, &world, &error), OMBRO_BAD_INPUT,
                     cases[i][1]);
        ombro_scene_destroy(scene);
    }
}

static void defaults_suit_what_moves(void **state)
{
    (void)state;
    ombro_world *world =
        make_world("rain: {rate_mm_h: 0}\nground: {water: false}\nsim: {max_particles: 1000, "
                   "duration_s: 60, dt_s: 0.05}\n"
                   "objects: [{shape: plane}, {shape: car, velocity_m_s: [30, 0, 0]}]");
    const Bounds domain = scene_domain(world->scene);
    assert_true(domain.min[0] < -2.2 && domain.max[0] > 400 && domain.max[1] < 10 &&
                domain.max[2] < 10);
    bool is_said = false;
    for (size_t i = 0; ombro_world_note(world, i); i++)
        is_said |= strstr(ombro_world_note(world, i), "route leads out") != NULL;
    assert_true(is_said);
    ombro_world_destroy(world);

    /* Ground that carries something is not moved under the domain's middle. */
    world = make_world(
        DRY "domain: {min_m: [10, 0, 10], max_m: [14, 2, 14]}\nobjects: [{name: g, shape: plane},"
            " {shape: box, parent: g, position_m: [12, 1, 12], spin_deg_s: [0, 10, 0]}]");
    assert_at(world, 1, 1, POINT(0, 0, 0), POINT(12, 1, 12));
    ombro_world_destroy(world);

    world = make_world("base: drive\nobjects: []\n" DRY);
    assert_true(world->scene->lists[IN_KEYFRAMES].count == 0 &&
                !scene_find(world->scene, IN_LIGHTS, "ahead-left"));
    assert_non_null(scene_find(world->scene, IN_LIGHTS, "lamp-7"));
    ombro_world_destroy(world);
}

static const char fair[] =
    "rain: {rate_mm_h: 900}\nwind: {velocity_m_s: [1, 0, 0.5], gust_m_s: 1}\nsim: {max_particles: "
    "20000}\n"
    "domain: {min_m: [-1, -0.05, -0.6], max_m: [1, 1, 0.6]}\nground: {cell_m: 0.1}\n"
    "details: [{min_m: [0, 0, 0], max_m: [0.4, 0.6, 0.4]}]\nobjects:\n- {shape: plane}\n"
    "- {name: hand, shape: sphere, size_m: [0.3, 0.3, 0.3], position_m: [0, 0.3, 0], driven: true, "
    "material: metal}\n"
    "- {name: fan, shape: box, size_m: [0.6, 0.01, 0.2], parent: hand, position_m: [0, 0.3, 0], "
    "spin_deg_s: [0, 900, 0], material: metal}\n"
    "- {name: cart, shape: box, size_m: [0.3, 0.2, 0.3], position_m: [-1.2, 0.1, 0.3], "
    "velocity_m_s: [7, 0, 0], loop_s: 0.27}";

static void wave(ombro_world *world, int from, int to)
{
    for (int step = from; step < to; step++) {
        run_steps(world, 1);
        assert_ok(ombro_world_move(world, "hand", POINT(0.02 * abs(step % 20 - 10), 0.3, 0),
                                   POINT(step, 0, 2 * step), 3, &error));
    }
}

static void a_run_with_motion_repeats_and_resumes(void **state)
{
    (void)state;
    ombro_world_options options = test_options();
    ombro_world *world = make_world_with(options, fair), *resumed;
    char path[] = "/tmp/ombro_motion_XXXXXX";
    close(mkstemp(path));
    wave(world, 0, 41);
    assert_ok(ombro_snapshot_save(world, path, OMBRO_REPLACE, &error));
    options.threads = 3;
    assert_ok(ombro_snapshot_resume(path, NULL, &options, &resumed, &error));
    unlink(path);
    wave(world, 41, 70);
    /* What the lists have no room for comes to the same. */
    resumed->sim.charges.capacity = 1;
    resumed->sim_changed = true;
    wave(resumed, 41, 55);
    resumed->sim.suspect_capacity = 20;
    resumed->sim_changed = true;
    wave(resumed, 55, 70);
    assert_int_equal(hash_of(resumed), hash_of(world));
    assert_true(measure(resumed, "moving.fan.rain_m3") == measure(world, "moving.fan.rain_m3"));
    assert_true(measure(world, "particles.drips") > 0 && measure(world, "water_m3.imbalance") == 0);
    /* On every back end. */
    assert_int_equal(hash_of(world), 0xd6cae8200c605122);
    ombro_world_destroy(world);
    ombro_world_destroy(resumed);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keyframes_are_followed_in_each_way),
        cmocka_unit_test(a_car_faces_its_way_and_carries_what_is_on_it),
        cmocka_unit_test(a_jump_gives_a_carried_camera_no_speed),
        cmocka_unit_test(keys_that_need_a_route_are_noted_without_one),
        cmocka_unit_test(a_closed_route_has_no_corner_where_it_starts_again),
        cmocka_unit_test(a_driven_object_gets_there_in_the_next_step),
        cmocka_unit_test(motion_that_makes_no_sense_is_refused),
        cmocka_unit_test(defaults_suit_what_moves),
        cmocka_unit_test(a_run_with_motion_repeats_and_resumes),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
