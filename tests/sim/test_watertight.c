/* Not one drop gets through a closed mesh of no thickness, from outside or from within. */
#include "sim/world/world.h"
#include "tests/support/worlds.h"

#include <stdlib.h>

typedef struct Solid {
    const char *object;
    double middle[3];
} Solid;

/* Convex, at negative coordinates: one with faces on round numbers, and others at odd angles. */
static const Solid solids[] = {
    {"shape: box, size_m: [2, 2, 2]", {-8, -4, -16}},
    {"shape: box, size_m: [1.3, 0.02, 2.1], rotation_deg: [17, 41, 63]", {-8.3, -4.1, -16.7}},
    {"shape: sphere, size_m: [2, 1.5, 1], rotation_deg: [10, 20, 30]", {-37.1, -21.9, -55.3}},
    {"shape: cylinder, size_m: [1, 2, 1]", {-0.25, -0.5, -0.125}},
};

static ombro_world *world_around(const Solid *solid, const char *settings, double dt_s)
{
    const double *middle = solid->middle;
    return make_world("%s\nsim: {dt_s: %g, max_particles: 300000}\ndomain: {min_m: [%g, %g, %g], "
                      "max_m: [%g, %g, %g]}\nobjects: [{%s, position_m: [%g, %g, %g]}]",
                      settings, dt_s, middle[0] - 6, middle[1] - 6, middle[2] - 6, middle[0] + 6,
                      middle[1] + 6, middle[2] + 6, solid->object, middle[0], middle[1], middle[2]);
}

static Triangle *triangles_of(ombro_world *world)
{
    Triangle *triangles = malloc(world->sim.grid.triangle_count * sizeof *triangles);
    world_copy(world, triangles, world->sim.grid.triangles,
               world->sim.grid.triangle_count * sizeof *triangles);
    return triangles;
}

/* Whether the point is on the middle's side of every face, by more than `depth_m`. */
static bool is_inside(const Triangle *triangles, uint32_t count, Vec3 middle, Vec3 point,
                      double depth_m)
{
    for (uint32_t i = 0; i < count; i++) {
        const Wide3 normal = wide_cross(wide_offset(triangles[i].a, triangles[i].b),
                                        wide_offset(triangles[i].a, triangles[i].c));
        const double inward = wide_dot(normal, wide_offset(triangles[i].a, middle)) > 0 ? 1 : -1;
        if (inward * wide_dot(normal, wide_offset(triangles[i].a, point)) <
            depth_m * sqrt(wide_dot(normal, normal)))
            return false;
    }
    return true;
}

/* Aims at corners, at the middles of edges and at other points of them, at 30 m/s along the line
 * from the solid's middle. A third of the drops would end their step on the very point. */
static void shoot(ombro_world *world, const Solid *solid, double dt_s, bool from_within,
                  size_t count)
{
    Triangle *triangles = triangles_of(world);
    double *values = malloc(7 * count * sizeof *values);
    uint64_t seed = count;
    assert_non_null(values);
    for (size_t i = 0; i < count; i++) {
        const Triangle *triangle =
            &triangles[(size_t)(next_random(&seed) * world->sim.grid.triangle_count)];
        const Vec3 corners[] = {triangle->a, triangle->b, triangle->c, triangle->a},
                   a = corners[i / 3 % 3], b = corners[i / 3 % 3 + 1];
        const double along = i % 3 == 0 ? 0 : i % 3 == 1 ? 0.5 : next_random(&seed);
        const double target[3] = {a.x + along * (b.x - a.x), a.y + along * (b.y - a.y),
                                  a.z + along * (b.z - a.z)};
        const double *middle = solid->middle,
                     radius = hypot(hypot(target[0] - middle[0], target[1] - middle[1]),
                                    target[2] - middle[2]);
        const double share = i / 9 % 3 ? 0.05 + 0.95 * next_random(&seed) : 1,
                     distance =
                         from_within ? fmin(30 * dt_s * share, 0.9 * radius) : 30 * dt_s * share;
        for (size_t axis = 0; axis < 3; axis++) {
            const double heading = (target[axis] - middle[axis]) / radius * (from_within ? 1 : -1);
            /* Gravity bends the step, so the aim is that much higher. */
            values[3 * (count + i) + axis] = 30 * heading + (axis == 1 ? 9.80665 * dt_s / 2 : 0);
            values[3 * i + axis] = target[axis] - heading * distance;
        }
        values[6 * count + i] = 1e-3;
    }
    assert_ok(ombro_world_add_drops(world, count, values, values + 3 * count, values + 6 * count,
                                    NULL, &error));
    free(values);
    free(triangles);
}

static size_t count_inside(ombro_world *world, const Solid *solid, double depth_m)
{
    Triangle *triangles = triangles_of(world);
    Drops drops = read_drops(world);
    size_t inside = 0;
    for (size_t i = 0; i < drops.count; i++)
        inside += is_inside(
            triangles, world->sim.grid.triangle_count, world_local_point(world, solid->middle),
            v3(drops.position[i][0], drops.position[i][1], drops.position[i][2]), depth_m);
    free_drops(&drops);
    free(triangles);
    return inside;
}

static void no_drop_gets_in(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(solids); i++) {
        const double dt_s = i % 2 ? 0.1 : 0.01;
        ombro_world *world =
            world_around(&solids[i / 2],
                         "rain: {rate_mm_h: 0}\ndrag: {model: none}\nsplash: {model: none}", dt_s);
        shoot(world, &solids[i / 2], dt_s, false, 30000);
        for (int step = 0; step < 2; step++) {
            run_steps(world, 1);
            assert_int_equal(count_inside(world, &solids[i / 2], 0), 0);
        }
        /* The thin slab can be missed by a drop that skims its rim. */
        assert_between(measure(world, "impacts.all"), i / 2 == 1 ? 27000 : 30000, 30000);
        ombro_world_destroy(world);
    }
}

/* Within, every edge and corner is a hollow, where splash is hardest to place. */
static void no_drop_or_droplet_gets_out(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(solids); i++) {
        const double dt_s = i % 2 ? 0.1 : 0.01;
        ombro_world *world =
            world_around(&solids[i / 2], "rain: {rate_mm_h: 0}\ndrag: {model: none}", dt_s);
        shoot(world, &solids[i / 2], dt_s, true, 9000);
        run_steps(world, 12);
        assert_true(measure(world, "impacts.all") > 12000);
        assert_true(measure(world, "water_m3.left") == 0);
        assert_true(i / 2 == 2 || (double)count_inside(world, &solids[i / 2], -1e-5) ==
                                      measure(world, "particles.airborne"));
        assert_ok(ombro_world_set(world, "splash.model", "none", &error));
        run_steps(world, (int)(2 / dt_s));
        assert_true(measure(world, "water_m3.left") == 0 &&
                    measure(world, "particles.rain") + measure(world, "particles.splash") == 0);
        assert_true(measure(world, "water_m3.imbalance") == 0);
        ombro_world_destroy(world);
    }
}

static double area_of(ombro_world *world)
{
    Triangle *triangles = triangles_of(world);
    double area_m2 = 0;
    for (const Triangle *piece = triangles; piece < triangles + world->sim.grid.triangle_count;
         piece++) {
        const Wide3 normal =
            wide_cross(wide_offset(piece->a, piece->b), wide_offset(piece->a, piece->c));
        area_m2 += sqrt(wide_dot(normal, normal)) / 2;
    }
    free(triangles);
    return area_m2;
}

static void a_box_that_is_cut_into_pieces_keeps_its_area_and_stays_closed(void **state)
{
    (void)state;
    static const Solid box = {"shape: box, size_m: [1, 2, 3], rotation_deg: [17, 41, 63]",
                              {-8.3, -4.1, -16.7}};
    static const int counts[] = {2, 3, 8, 10, 49};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ombro_world *world =
            make_world("{rain: {rate_mm_h: 0}, drag: {model: none}, ground: {water: false}, sim: "
                       "{max_particles: 300000, triangle_pieces: %d},"
                       " domain: {min_m: [-14, -10, -23], max_m: [-2, 2, -11]}, objects: [{%s, "
                       "position_m: [-8.3, -4.1, -16.7]}]}",
                       counts[i], box.object);
        assert_int_equal(measure(world, "collision_triangles"), 12 * counts[i]);
        assert_near(area_of(world), 22, 1e-4);
        shoot(world, &box, 0.01, true, 9000);
        run_steps(world, 12);
        assert_true(measure(world, "impacts.all") >= 9000 && measure(world, "water_m3.left") == 0);
        ombro_world_destroy(world);
    }
}

static void a_storm_leaves_the_inside_dry(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(solids); i++) {
        ombro_world *world = world_around(
            &solids[i], "rain: {rate_mm_h: 200}\nwind: {velocity_m_s: [-24, 0, 18]}", 0.1);
        for (int step = 0; step < 4; step++) {
            assert_int_equal(count_inside(world, &solids[i], 0), 0);
            run_steps(world, 1);
        }
        assert_true(measure(world, "impacts.splash") > 100);
        ombro_world_destroy(world);
    }
}

/* The smallest drops fly nearly level, and the tunnel's end is 100 m upwind of the domain. */
static void no_rain_starts_inside_a_long_tunnel(void **state)
{
    (void)state;
    ombro_world *world =
        make_world("rain: {min_diameter_mm: 0.1}\nwind: {velocity_m_s: [30, 0, 0]}\nsim: "
                   "{max_particles: 1e5}\n"
                   "domain: {min_m: [-1, 0, -1], max_m: [1, 2, 1]}\nobjects: [{shape: box, size_m: "
                   "[200, 3.2, 4], position_m: [0, 1.5, 0]}]");
    run_steps(world, 5);
    assert_true(measure(world, "water_m3.entered") == 0);
    assert_contains(ombro_world_note(world, 0), "no rain reaches");
    ombro_world_destroy(world);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_drop_gets_in), cmocka_unit_test(no_drop_or_droplet_gets_out),
        cmocka_unit_test(a_box_that_is_cut_into_pieces_keeps_its_area_and_stays_closed),
        cmocka_unit_test(no_rain_starts_inside_a_long_tunnel),
        cmocka_unit_test(a_storm_leaves_the_inside_dry)};
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
