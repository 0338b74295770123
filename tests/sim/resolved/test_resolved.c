/* Resolved drops: what must hold exactly. `ombro validate resolved` has their physics. */
#include "apps/validate/probes/resolved.h"
#include "kernels/stages/resolved/forces.h"
#include "sim/world/world.h"
#include "tests/support/worlds.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define BOX                                                                                   \
    "rain: {rate_mm_h: 0}, ground: {water: false}, sim: {dt_s: 0.0002, max_particles: 1000}," \
    " domain: {min_m: [-0.01, -0.01, -0.01], max_m: [0.01, 0.01, 0.01]}"
#define FLOOR "objects: [{name: floor, shape: plane, size_m: [1, 1], material: metal}]"

/* One drop lands on another, at a slant. */
#define LANDING                                                                                \
    "{" BOX ", " FLOOR ", resolved: {spacing_um: 200}, resolved_drops: ["                      \
    "{name: a, resting: true, position_m: [0.001, 0, 0]},"                                     \
    " {name: b, diameter_mm: 1.6, position_m: [-0.001, 0.0022, 0], velocity_m_s: [0.2, -0.6, " \
    "0.1]}]}"

static void the_bits_are_the_same_on_every_back_end(void **unused)
{
    (void)unused;
    for (int variant = 1; variant <= 3; variant += 2) {
        ombro_world_options options = test_options();
        options.threads = variant;
        ombro_world *world = make_world_with(options, LANDING);
        world->backend->block_size = 32 * (uint32_t)variant;
        for (int step = 0; step < 20; step++) {
            run_steps(world, 1);
            assert_true(measure(world, "water_m3.imbalance") == 0);
        }
        assert_int_equal(hash_of(world), 0x4597fd21813fd350);
        ombro_world_destroy(world);
    }
}

static ombro_world *resume_on_cpu(ombro_world *world)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/ombro-resolved-%d.snapshot", (int)getpid());
    const ombro_world_options cpu = {sizeof cpu, OMBRO_BACKEND_CPU, 0, 0, NULL};
    ombro_world *resumed;
    assert_ok(ombro_snapshot_save(world, path, OMBRO_REPLACE, &error));
    assert_ok(ombro_snapshot_resume(path, NULL, &cpu, &resumed, &error));
    unlink(path);
    return resumed;
}

static void assert_same_reports(ombro_world *a, ombro_world *b)
{
    assert_int_equal(hash_of(a), hash_of(b));
    json_t *reports[2] = {report_resolved(a), report_resolved(b)};
    assert_true(json_equal(reports[0], reports[1]));
    json_decref(reports[0]);
    json_decref(reports[1]);
}

static void a_snapshot_resumes_to_the_bit(void **unused)
{
    (void)unused;
    ombro_world *world = make_world(LANDING);
    run_steps(world, 9);
    ombro_world *resumed = resume_on_cpu(world);
    assert_same_reports(resumed, world);
    run_steps(world, 3);
    run_steps(resumed, 3);
    assert_same_reports(resumed, world);
    ombro_world_destroy(world);
    ombro_world_destroy(resumed);
}

/* Squeezed to half its width, each particle in its middle has eight times its 143 nearby. */
static void crowding_is_remembered_after_it_has_passed(void **unused)
{
    (void)unused;
    ombro_world *world =
        make_world("{" BOX ", resolved: {spacing_um: 200}, resolved_drops: [{name: a}]}");
    const uint32_t count = world->sim.mote_capacity;
    Mote *motes = world_fetch(world, world->resolved.resolved.motes, count, sizeof *motes);
    for (Mote *mote = motes; mote < motes + count; mote++) {
        mote->x = (uint32_t)((int32_t)mote->x / 2);
        mote->y = (uint32_t)((int32_t)mote->y / 2);
        mote->z = (uint32_t)((int32_t)mote->z / 2);
    }
    assert_true(resolved_replace(world, motes, count));
    run_steps(world, 1);
    const double crowded = measure(world, "resolved.crowded");
    assert_true(crowded > 100);
    run_steps(world, 5);
    assert_true(measure(world, "resolved.mean_neighbors") < 100);
    assert_true(measure(world, "resolved.crowded") >= crowded);
    ombro_world *resumed = resume_on_cpu(world);
    assert_same_reports(resumed, world);
    free(motes);
    ombro_world_destroy(world);
    ombro_world_destroy(resumed);
}

static double distance2(const Mote *a, const Mote *b, double mirror)
{
    const double x = (double)(int32_t)a->x - (int32_t)b->x,
                 y = (int32_t)a->y - mirror * (int32_t)b->y,
                 z = (double)(int32_t)a->z - (int32_t)b->z;
    return (x * x + y * y + z * z) / SPACING_UNITS / SPACING_UNITS;
}

static void the_grid_lists_the_neighbours_that_brute_force_finds(void **unused)
{
    (void)unused;
    ombro_world *world = make_world(LANDING);
    run_steps(world, 12);
    Backend *backend = world->backend;
    Sim part = world->sim;
    const Sim *sim = &part;
    RUN(STAGE_ENROL_MOTES, STAGE_COUNT_MOTES, STAGE_SEAT_MOTES, STAGE_SORT_MOTES,
        STAGE_COMMIT_MOTES);
    part.resolved++;
    RUN(STAGE_LIST_NEIGHBOURS);
    const Resolved *resolved = &world->resolved.resolved;
    const uint32_t count = sim->mote_capacity;
    Mote *motes = world_fetch(world, resolved->next_motes, count, sizeof *motes);
    uint32_t *lists = world_fetch(world, resolved->lists, count, MOST_LISTED * sizeof *lists),
             *listed = world_fetch(world, resolved->listed, count, sizeof *listed), images = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *times = must_allocate(2 * (size_t)count, 1);
        for (const uint32_t *entry = lists + (size_t)i * MOST_LISTED, *end = entry + listed[i];
             entry < end; entry++)
            times[2 * (*entry & ~IMAGE_BIT) + (*entry >> 31)]++;
        for (uint32_t k = 0; k < 2 * count; k++) {
            const double gap =
                distance2(&motes[i], &motes[k / 2], k % 2 ? -1 : 1) - LISTED_REACH * LISTED_REACH;
            if (fabs(gap) > 1e-4)
                assert_int_equal(times[k], gap < 0 && k != 2 * i);
            images += k % 2 * times[k];
        }
        free(times);
    }
    assert_true(images > 1000);
    free(motes);
    free(lists);
    free(listed);
    ombro_world_destroy(world);
}

/* 523.6 and 268.1 particles of 8 nL are rounded to 524 and 268. */
static void colliding_drops_keep_their_momentum_and_lose_energy(void **unused)
{
    (void)unused;
    ombro_world *world =
        make_world("{" BOX ", resolved: {spacing_um: 200, gravity_scale: 0}, resolved_drops: ["
                   "{name: a, position_m: [-0.0012, 0, 0], velocity_m_s: [0.4, 0, 0]},"
                   " {name: b, diameter_mm: 1.6, position_m: [0.001, 0.0004, 0], velocity_m_s: "
                   "[-0.3, 0, 0.1]}]}");
    assert_near(measure(world, "water_m3.resolved"), 792 * 8e-12, 1e-18);
    const double energy_j = 998.2 * 8e-12 / 2 * (524 * 0.16 + 268 * 0.1);
    assert_near(measure(world, "resolved.kinetic_energy_j"), energy_j, 1e-5 * energy_j);
    run_steps(world, 15);
    assert_near(measure(world, "resolved.velocity_m_s.0"), (524 * 0.4 - 268 * 0.3) / 792, 1e-6);
    assert_near(measure(world, "resolved.velocity_m_s.1"), 0, 1e-6);
    assert_near(measure(world, "resolved.velocity_m_s.2"), 268 * 0.1 / 792, 1e-6);
    assert_true(measure(world, "resolved.kinetic_energy_j") < 0.8 * energy_j);
    ombro_world_destroy(world);
}

static void a_drop_falls_freely_and_leaves_the_domain(void **unused)
{
    (void)unused;
    ombro_world *world = make_world(
        "{" BOX ", resolved: {spacing_um: 400, gravity_scale: 10}, resolved_drops: [{name: a}]}");
    const double start_m = measure(world, "resolved.center_m.1"),
                 water_m3 = measure(world, "water_m3.entered");
    const double time_s = run_for(world, 0.01);
    assert_near(measure(world, "resolved.velocity_m_s.1"), -98.0665 * time_s, 1e-4);
    assert_near(measure(world, "resolved.center_m.1") - start_m, -98.0665 * time_s * time_s / 2,
                1e-4);
    for (int step = 0; step < 40; step++) {
        run_steps(world, 1);
        assert_true(measure(world, "water_m3.imbalance") == 0);
    }
    assert_true(measure(world, "resolved.particles") == 0 &&
                measure(world, "water_m3.left") == water_m3);
    assert_int_equal(column_length(world, "resolved_particles.id"), 0);
    assert_true(measure(world, "resolved.out_of_reach") == 0);
    json_t *report = report_resolved(world);
    assert_true(json_is_null(json_object_get(report, "center_m")));
    json_decref(report);
    ombro_world_destroy(world);
}

/* A cap of 62.5 degrees and 4.19 uL has a footprint 3.15 mm across. */
/* One is put 3.2 m along x, which is within the domain; and one 1.6 m along z, which is not. */
static void particles_that_outrun_their_positions_are_counted(void **unused)
{
    (void)unused;
    ombro_world *world = make_world(
        "{rain: {rate_mm_h: 0}, ground: {water: false}, sim: {dt_s: 0.0002, max_particles: 1000},"
        " domain: {min_m: [-1, -1, -1], max_m: [4, 1, 1]}, resolved: {spacing_um: 100},"
        " resolved_drops: [{name: a, diameter_mm: 0.4, position_m: [0, 0, 0]}]}");
    const uint32_t count = world->sim.mote_capacity;
    Mote *motes = world_fetch(world, world->resolved.resolved.motes, count, sizeof *motes);
    motes[0].x = (FARTHEST_SPACINGS + 1u) * SPACING_UNITS;
    motes[1].z = FARTHEST_SPACINGS / 2u * SPACING_UNITS;
    assert_true(resolved_replace(world, motes, count));
    run_steps(world, 1);
    assert_true(measure(world, "resolved.particles") == count - 2);
    assert_true(measure(world, "resolved.out_of_reach") == 1);
    assert_true(measure(world, "water_m3.imbalance") == 0);
    free(motes);
    ombro_world_destroy(world);
}

static void a_tiny_step_is_noted_and_its_report_is_right(void **unused)
{
    (void)unused;
    ombro_world *world = make_world(
        "{rain: {rate_mm_h: 0}, ground: {water: false}, sim: {dt_s: 1e-6, max_particles: 1000},"
        " domain: {min_m: [-0.1, -0.1, -0.1], max_m: [0.1, 0.1, 0.1]}, resolved: {spacing_um: "
        "1600},"
        " resolved_drops: [{name: a, diameter_mm: 16, velocity_m_s: [0, -0.1, 0]}]}");
    const double energy_j = 998.2 * measure(world, "water_m3.resolved") * 0.1 * 0.1 / 2;
    assert_near(measure(world, "resolved.kinetic_energy_j"), energy_j, 1e-4 * energy_j);
    assert_near(measure(world, "resolved.velocity_m_s.1"), -0.1, 1e-7);
    assert_true(is_noted(world, "rounding then spoils their motion"));
    ombro_world_destroy(world);
}

static void a_resting_drop_takes_its_angle_from_the_material(void **unused)
{
    (void)unused;
    ombro_world *world =
        make_world("{" BOX ", " FLOOR
                   ", resolved: {spacing_um: 125}, resolved_drops: [{name: a, resting: true}]}");
    assert_near(measure(world, "resolved.surface.contact_angle_deg"), (80 + 45) / 2.0, 1e-9);
    assert_near(cap_angle_deg(resolved_shape(world)), 62.5, 3);
    assert_near(measure(world, "resolved.surface.wetted_diameter_m"), 3.15e-3, 0.15e-3);
    ombro_world_destroy(world);
}

/* Weightless, it cannot tell a far wall from the floor. */
static void a_drop_meets_a_wall_as_it_meets_the_floor(void **unused)
{
    (void)unused;
    ombro_world *level = make_world(
        "{" BOX ", " FLOOR ", resolved: {spacing_um: 200, gravity_scale: 0},"
        " resolved_drops: [{name: a, position_m: [0, 0.0015, 0], velocity_m_s: [0, -0.5, 0]}]}");
    ombro_world *upright = make_world(
        "{rain: {rate_mm_h: 0}, ground: {water: false}, sim: {dt_s: 0.0002, max_particles: 1000},"
        " domain: {min_m: [4999, 0, -1], max_m: [5001, 2, 1]}, resolved: {spacing_um: 200, "
        "gravity_scale: 0},"
        " objects: [{name: wall, shape: box, size_m: [1, 2, 2], position_m: [5001, 1, 0], "
        "material: metal}],"
        " resolved_drops: [{name: a, position_m: [5000.4985, 1, 0], velocity_m_s: [0.5, 0, 0]}]}");
    run_steps(level, 20);
    run_steps(upright, 20);
    const double wetted_m = measure(level, "resolved.surface.wetted_diameter_m");
    assert_true(wetted_m > 3e-3);
    assert_near(measure(upright, "resolved.surface.wetted_diameter_m"), wetted_m, 0.02 * wetted_m);
    assert_near(5000.5 - measure(upright, "resolved.center_m.0"),
                measure(level, "resolved.center_m.1"), 2e-5);
    assert_true(measure(upright, "resolved.surface.normal.0") == -1);
    ombro_world_destroy(level);
    ombro_world_destroy(upright);
}

/* Far too fast for its particles, it shatters, but nothing blows up or gets through. */
/* The floor is at y = 0, the roof's underside at y = 6 mm, and the wall's face at x = 8 mm. */
#define ROOM                                                                                   \
    "objects: [{name: floor, shape: plane, size_m: [1, 1]},"                                   \
    " {name: roof, shape: box, size_m: [0.008, 0.002, 0.02], position_m: [-0.004, 0.007, 0]}," \
    " {name: wall, shape: box, size_m: [0.004, 0.04, 0.04], position_m: [0.01, 0, 0]}]"

static ombro_world *make_room(const char *drops)
{
    return make_world("{" BOX ", " ROOM ", resolved: {spacing_um: 400}, resolved_drops: [%s]}",
                      drops);
}

static void a_drop_gets_the_surface_that_it_would_meet(void **unused)
{
    (void)unused;
    static const struct {
        const char *drops, *object;
        int axis, sign; /* of the normal */
    } cases[] = {
        /* Under the roof: falling, hanging, cut by it, in its face, and inside it. */
        {"{position_m: [-0.004, 0.0048, 0]}", "floor", 1, 1},
        {"{position_m: [-0.004, 0.0048, 0], resting: true}", "roof", 1, -1},
        {"{position_m: [-0.004, 0.0055, 0], velocity_m_s: [0, -1, 0]}", "roof", 1, -1},
        {"{position_m: [-0.004, 0.006, 0], resting: true}", "roof", 1, -1},
        {"{position_m: [-0.004, 0.0063, 0]}", "roof", 1, -1},
        /* Thrown up with 3.5 mm of room, it rises v^2 / 2g: 3.2 and 4 mm. */
        {"{position_m: [-0.004, 0.0015, 0], velocity_m_s: [0, 0.25, 0]}", "floor", 1, 1},
        {"{position_m: [-0.004, 0.0015, 0], velocity_m_s: [0, 0.28, 0]}", "roof", 1, -1},
        /* It falls its gap of 0.5 mm in 10 ms, and the wall is 7 mm off. */
        {"{position_m: [0, 0.0015, 0], velocity_m_s: [0.01, 0, 0]}", "floor", 1, 1},
        {"{position_m: [0, 0.0015, 0], velocity_m_s: [0.4, 0, 0]}", "floor", 1, 1},
        {"{position_m: [0, 0.0015, 0], velocity_m_s: [1, 0, 0]}", "wall", 0, -1},
        {"{position_m: [0, 0.003, 0], velocity_m_s: [1, 0, 0], resting: true}", "floor", 1, 1},
        /* In the floor's plane, and just under it. */
        {"{position_m: [0, 0, 0], velocity_m_s: [0, 0.1, 0]}", "floor", 1, 1},
        {"{position_m: [0, -0.0005, 0]}", "floor", 1, -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ombro_world *world = make_room(cases[i].drops);
        const ResolvedPicture *picture = &world->resolved.picture;
        if (strcmp(world->resolved.surface, cases[i].object) != 0 ||
            picture->normal[cases[i].axis] != cases[i].sign)
            fail_msg("%s is on the wrong side, or on %s", cases[i].drops, world->resolved.surface);
        ombro_world_destroy(world);
    }
}

static void what_the_drops_cannot_have_is_noted(void **unused)
{
    (void)unused;
    ombro_world *world = make_room("{name: a, position_m: [0, 0.004, 0], velocity_m_s: [2, 0, 0]},"
                                   " {name: b, position_m: [0, 0, 0], resting: true, stretch: 2}");
    assert_string_equal(world->resolved.surface, "floor");
    assert_true(is_noted(world, "drop a does not feel wall"));
    assert_true(is_noted(world, "b.stretch has no effect"));
    ombro_world_destroy(world);
}

static void a_violent_landing_stays_sound(void **unused)
{
    (void)unused;
    ombro_world *world = make_world(
        "{" BOX ", " FLOOR
        ", resolved: {spacing_um: 300}, resolved_drops: [{name: a, velocity_m_s: [3, -9, 0]}]}");
    const double energy_j = measure(world, "resolved.kinetic_energy_j");
    assert_contains(ombro_world_note(world, 0), "tears too soon");
    run_steps(world, 2);
    const size_t count = column_length(world, "resolved_particles.id");
    float(*places)[3] = read_column(world, "resolved_particles.position", count, sizeof *places);
    assert_true(count > 100);
    for (size_t i = 0; i < count; i++)
        assert_between(places[i][1], 0, 2e-3);
    assert_between(measure(world, "resolved.kinetic_energy_j"), 0.3 * energy_j, energy_j);
    assert_true(measure(world, "resolved.crowded") == 0 &&
                measure(world, "water_m3.imbalance") == 0);
    free(places);
    ombro_world_destroy(world);
}

static void bad_drops_are_refused_with_the_cause(void **unused)
{
    (void)unused;
    static const char *const cases[][2] = {
        {"resolved_drops: [{name: a}, {name: b}]", "overlap a"},
        {"resolved_drops: [{name: a, position_m: [0.0095, 0, 0]}]", "outside the domain"},
        {"resolved_drops: [{name: a, position_m: [1e7, 0, 0]}]", "outside the domain"},
        {"resolved_drops: [{name: a, resting: true}]", "needs a surface"},
        {"resolved: {spacing_um: 600}, resolved_drops: [{name: a}]", "only 3.3 particles across"},
        {"resolved: {spacing_um: 10}, resolved_drops: [{name: a, diameter_mm: 4}]",
         "limit of 16777216"},
        {"resolved: {spacing_um: 10, viscosity_scale: 1000}, resolved_drops: [{name: a, "
         "diameter_mm: 0.1}]",
         "sim.dt_s"},
        {FLOOR ", resolved_drops: [{name: a}, {name: b, position_m: [0, -0.005, 0]}]",
         "behind the plane of floor"},
        {"objects: [{name: block, shape: box, size_m: [0.01, 0.01, 0.01]}], resolved_drops: "
         "[{name: a, resting: true, position_m: [0, 0, 0]}]",
         "behind the plane of block"},
        {"objects: [{name: lake, shape: plane, material: water}], resolved_drops: [{name: a}]",
         "land on lake"},
        {"resolved_drops: [{name: a, impact: 3}]", "trace is missing"},
        {"resolved_drops: [{name: a, trace: absent.vtkhdf, impact: 3}]", "absent.vtkhdf"}};
    const ombro_world_options options = test_options();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char yaml[512];
        ombro_scene *scene;
        ombro_world *world;
        ombro_error refusal = {{0}};
        snprintf(yaml, sizeof yaml, "{" BOX ", %s}", cases[i][0]);
        assert_ok(ombro_scene_parse(yaml, &scene, &error));
        assert_int_not_equal(ombro_world_create(scene, &options, &world, &refusal), OMBRO_OK);
        assert_contains(refusal.message, cases[i][1]);
        ombro_scene_destroy(scene);
    }
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bits_are_the_same_on_every_back_end),
        cmocka_unit_test(a_snapshot_resumes_to_the_bit),
        cmocka_unit_test(crowding_is_remembered_after_it_has_passed),
        cmocka_unit_test(the_grid_lists_the_neighbours_that_brute_force_finds),
        cmocka_unit_test(colliding_drops_keep_their_momentum_and_lose_energy),
        cmocka_unit_test(a_drop_falls_freely_and_leaves_the_domain),
        cmocka_unit_test(particles_that_outrun_their_positions_are_counted),
        cmocka_unit_test(a_tiny_step_is_noted_and_its_report_is_right),
        cmocka_unit_test(a_resting_drop_takes_its_angle_from_the_material),
        cmocka_unit_test(a_drop_meets_a_wall_as_it_meets_the_floor),
        cmocka_unit_test(a_drop_gets_the_surface_that_it_would_meet),
        cmocka_unit_test(what_the_drops_cannot_have_is_noted),
        cmocka_unit_test(a_violent_landing_stays_sound),
        cmocka_unit_test(bad_drops_are_refused_with_the_cause),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
