/* The grid and the clearance map against brute force, on seeded random meshes. */
#include "sim/grid/collision.h"
#include "sim/shapes/finishes.h"
#include "sim/shapes/shapes.h"
#include "tests/support/worlds.h"

#include <stdlib.h>

typedef struct Built {
    HostGrid host;
    HostClearance clearance;
} Built;

static Vec3 random_point(uint64_t *seed, Vec3 middle, double reach)
{
    const double x = next_random(seed), y = next_random(seed), z = next_random(seed);
    return v3_add_scaled(middle, v3((float)(2 * x - 1), (float)(2 * y - 1), (float)(2 * z - 1)),
                         (float)reach);
}

static Vec3 snapped(Vec3 point)
{
    return v3(roundf(4 * point.x) / 4, roundf(4 * point.y) / 4, roundf(4 * point.z) / 4);
}

static Built build(const Model *const *models, const Transform *poses, uint32_t count, Box domain,
                   float cell_m)
{
    PlacedObject objects[2];
    uint16_t materials[FINISH_COUNT] = {0};
    Scenery scenery = {.objects = objects, .object_count = count};
    for (uint32_t i = 0; i < count; i++) {
        objects[i] = (PlacedObject){
            .model = models[i], .world_from_model = poses[i], .look_materials = materials};
        scenery.triangle_count += model_triangle_count(models[i]);
    }
    Built built;
    assert_ok(collect_triangles(&scenery, (double[]){0, 0, 0}, domain, false, &built.host, &error));
    assert_ok(grid_build(&built.host, domain, cell_m, 0, &error));
    assert_ok(clearance_build(&built.host.grid, NULL, 0, domain, 0, &built.clearance, &error));
    return built;
}

static Model empty_soup(uint32_t triangles)
{
    Model model = {.meshes = calloc(1, sizeof(Mesh)),
                   .instances = calloc(1, sizeof(Instance)),
                   .mesh_count = 1,
                   .instance_count = 1};
    assert_true(model.meshes && model.instances);
    model.instances[0].model_from_mesh = transform_identity();
    model.meshes[0] =
        (Mesh){calloc(3 * (size_t)triangles, sizeof(Vertex)),
               calloc(3 * (size_t)triangles, sizeof(uint32_t)), 3 * triangles, triangles, 0};
    return model;
}

static void put_corner(Model *model, uint32_t index, Vec3 point)
{
    memcpy(model->meshes[0].vertices[index].position, &point, sizeof point);
    model->meshes[0].indices[index] = index;
}

/* Triangles of every size, slivers, a dense clump, and some with corners on a lattice, which gives
 * ties, shared planes and triangles without area. */
static Model random_soup(uint64_t *seed, Vec3 middle, uint32_t triangles)
{
    Model model = empty_soup(triangles);
    for (uint32_t i = 0; i < triangles; i++) {
        const Vec3 place = random_point(seed, middle, i % 3 ? 3 : 0.1);
        const double size = i % 50 == 0 ? 2 : i % 3 ? 0.4 * next_random(seed) : 0.01;
        for (uint32_t corner = 0; corner < 3; corner++) {
            const Vec3 point = random_point(seed, place, i % 7 == 0 && corner == 0 ? 2 : size);
            put_corner(&model, 3 * i + corner, i % 5 == 0 ? snapped(point) : point);
        }
    }
    return model;
}

static Hit brute_force(const Grid *grid, Vec3 from, Vec3 to)
{
    Hit best = {1, NO_TRIANGLE};
    for (uint32_t i = 0; i < grid->triangle_count; i++) {
        const float share = meet_triangle(&grid->triangles[i], from, to);
        if (share >= 0 && (best.triangle == NO_TRIANGLE || share < best.share))
            best = (Hit){share, i};
    }
    return best;
}

static void the_grid_agrees_with_brute_force(void **state)
{
    (void)state;
    int hits = 0, hits_at_a_glance = 0, cleared = 0;
    for (uint64_t round = 0; round < 8; round++) {
        uint64_t seed = round;
        const Vec3 middle = round % 2 ? v3(-40, -7, -55) : v3(0, 0, 0);
        Model soup = random_soup(&seed, middle, round < 2 ? 20 : 1200);
        const Transform pose = transform_identity();
        Built built =
            build((const Model *[]){&soup}, &pose, 1, box_grown(box_around(middle, middle), 2.5f),
                  round % 4 == 3 ? 0.25f : 0);
        assert_int_equal(built.host.grid.triangle_count, soup.meshes[0].triangle_count);
        for (int i = 0; i < 5000; i++) {
            Vec3 from = random_point(&seed, middle, i % 4 ? 4 : 0.15),
                 to = random_point(&seed, from, i % 3 ? 0.2 : 6);
            if (i % 5 == 0) {
                from = snapped(from);
                to = i % 2 ? snapped(to) : v3(from.x, to.y, from.z);
            }
            const Hit expected = brute_force(&built.host.grid, from, to),
                      found = grid_sweep(&built.host.grid, from, to);
            const bool is_clear = path_is_clear(&built.clearance.map, from, to);
            assert_int_equal(found.triangle, expected.triangle);
            assert_true(found.share == expected.share);
            assert_false(is_clear && expected.triangle != NO_TRIANGLE);
            Candidates candidates;
            if (grid_glance(&built.host.grid, from, to, &candidates)) {
                const Hit glanced = hit_among(&built.host.grid, NO_TRIANGLE, candidates, from, to);
                assert_true(glanced.triangle == expected.triangle &&
                            glanced.share == expected.share);
                hits_at_a_glance += expected.triangle != NO_TRIANGLE;
            }
            hits += expected.triangle != NO_TRIANGLE;
            cleared += is_clear;
        }
        grid_free(&built.host);
        clearance_free(&built.clearance);
        model_free(&soup);
    }
    assert_true(hits > 5000 && cleared > 5000 && hits_at_a_glance > 50);
}

/* A path through a chosen point of the triangle's plane is hit there, if that lies inside. */
static void a_triangle_is_hit_where_geometry_says(void **state)
{
    (void)state;
    uint64_t seed = 9;
    for (int i = 0; i < 20000; i++) {
        const Vec3 middle = v3(-3, -2, -1);
        const Triangle triangle = {random_point(&seed, middle, 1), random_point(&seed, middle, 1),
                                   random_point(&seed, middle, 1), 0, 0};
        const Vec3 ab = v3_sub(triangle.b, triangle.a), ac = v3_sub(triangle.c, triangle.a),
                   path = random_point(&seed, v3(0, 0, 0), 1);
        const float u = (float)(1.4 * next_random(&seed) - 0.2),
                    v = (float)(1.4 * next_random(&seed) - 0.2),
                    share = (float)(1.4 * next_random(&seed) - 0.2);
        const float inside = min_f(min_f(min_f(u, v), 1 - u - v), min_f(share, 1 - share));
        if (fabsf(inside) < 1e-3f || fabsf(v3_dot(v3_cross(ab, ac), path)) < 0.02f)
            continue;
        const Vec3 from =
            v3_add_scaled(v3_add_scaled(v3_add_scaled(triangle.a, ab, u), ac, v), path, -share);
        assert_near(meet_triangle(&triangle, from, v3_add(from, path)), inside > 0 ? share : -1,
                    1e-3);
    }
}

/* A 20 cm hillock of 180,000 triangles, in a domain of a kilometre on ground of ten. */
static void a_fine_object_on_vast_ground_stays_cheap(void **state)
{
    (void)state;
    enum { ALONG = 300, TRIANGLES = 2 * ALONG * ALONG };
    Model ground, object = empty_soup(TRIANGLES);
    assert_ok(shape_build(
        &(ShapeRequest){.name = "plane", .size_m = {1e4, 0, 1e4}, .material = "asphalt"}, &ground,
        &error));
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) {
        static const uint32_t steps[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
        const uint32_t column = i / 6 % ALONG + steps[i % 6][0],
                       row = i / 6 / ALONG + steps[i % 6][1];
        const float x = (float)column / ALONG, z = (float)row / ALONG;
        put_corner(&object, i, v3(0.2f * x, 3 * x * (1 - x) * z * (1 - z), 0.2f * z));
    }
    const Transform poses[] = {transform_identity(), transform_identity()};
    Built built = build((const Model *[]){&ground, &object}, poses, 2,
                        (Box){{-500, 0, -500}, {500, 10, 500}}, 0);
    const Grid *grid = &built.host.grid;
    assert_between((double)(built.host.cell_count * sizeof(GridCell) +
                            built.host.member_count * sizeof(GridMember) +
                            built.host.node_count * sizeof(GridNode)) /
                       TRIANGLES,
                   0, 200);
    uint64_t seed = 1;
    double listed = 0;
    for (int i = 0; i < 1000; i++) {
        const Vec3 above = random_point(&seed, v3(0.1f, 0.4f, 0.1f), 0.09),
                   below = v3(above.x, -0.1f, above.z);
        const Hit hit = grid_sweep(grid, above, below);
        assert_int_equal(grid->triangles[hit.triangle].object, 1);
        listed +=
            grid_locate(grid, v3_add_scaled(above, v3_sub(below, above), hit.share)).cell.count /
            1000.0;
    }
    assert_between(listed, 1, TRIANGLES / 100.0);
    assert_true(path_is_clear(&built.clearance.map, v3(100, 0.05f, 30), v3(100.1f, 0.01f, 30)));
    grid_free(&built.host);
    clearance_free(&built.clearance);
    model_free(&ground);
    model_free(&object);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_agrees_with_brute_force),
        cmocka_unit_test(a_triangle_is_hit_where_geometry_says),
        cmocka_unit_test(a_fine_object_on_vast_ground_stays_cheap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
