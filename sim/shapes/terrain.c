#include "sim/shapes/terrain.h"

/* Normals are measured over this distance either way. */
#define SLOPE_REACH_M 0.05f

static Vec3 terrain_point(const Terrain *terrain, float x, float z)
{
    return v3(x, terrain->height_m(terrain->context, x, z), z);
}

static void put_row(const Terrain *terrain, float x, Vec3 *points, Vec3 *normals)
{
    for (int i = 0; i < terrain->cut_count; i++) {
        const float z = terrain->cuts_z[i], reach = SLOPE_REACH_M;
        points[i] = terrain_point(terrain, x, z);
        normals[i] = normal_of(
            v3_sub(terrain_point(terrain, x, z + reach), terrain_point(terrain, x, z - reach)),
            v3_sub(terrain_point(terrain, x + reach, z), terrain_point(terrain, x - reach, z)));
    }
}

static float next_cut(float x, float half_length_m, int cuts_per_m)
{
    const float per_m = (float)cuts_per_m, next = (floorf(x * per_m + 0.01f) + 1) / per_m;
    return next < half_length_m - 0.001f ? next : half_length_m;
}

void add_terrain(Builder *builder, const Terrain *terrain, float half_length_m, int cuts_per_m)
{
    const int count = terrain->cut_count;
    Vec3 *near = builder->grid, *near_normals = near + count;
    Vec3 *far = near_normals + count, *far_normals = far + count;
    put_row(terrain, -half_length_m, far, far_normals);
    while (far->x < half_length_m) {
        memcpy(near, far, 2 * (size_t)count * sizeof *near);
        put_row(terrain, next_cut(near->x, half_length_m, cuts_per_m), far, far_normals);
        for (int i = 0; i < count - 1; i++) {
            const Vec3 corners[] = {near[i], near[i + 1], far[i + 1], far[i], near[i]};
            const Vec3 normals[] = {near_normals[i], near_normals[i + 1], far_normals[i + 1],
                                    far_normals[i], near_normals[i]};
            if (terrain->choose_finish)
                terrain->choose_finish(builder, terrain->context, (near->x + far->x) / 2,
                                       (near[i].z + near[i + 1].z) / 2);
            add_shaded_triangle(builder, corners, normals);
            add_shaded_triangle(builder, corners + 2, normals + 2);
        }
    }
}

/* From outside, `left` is on the left. */
static void add_side(Builder *builder, Vec3 left, Vec3 right)
{
    add_quad(builder, v3(left.x, 0, left.z), v3(right.x, 0, right.z), right, left);
}

void add_terrain_sides(Builder *builder, const Terrain *terrain, float half_length_m,
                       int cuts_per_m)
{
    const float *z = terrain->cuts_z, back = z[0], front = z[terrain->cut_count - 1];
    for (float x = -half_length_m; x < half_length_m;) {
        const float next = next_cut(x, half_length_m, cuts_per_m);
        add_side(builder, terrain_point(terrain, x, front), terrain_point(terrain, next, front));
        add_side(builder, terrain_point(terrain, next, back), terrain_point(terrain, x, back));
        x = next;
    }
    for (int i = 0; i < terrain->cut_count - 1; i++) {
        add_side(builder, terrain_point(terrain, -half_length_m, z[i]),
                 terrain_point(terrain, -half_length_m, z[i + 1]));
        add_side(builder, terrain_point(terrain, half_length_m, z[i + 1]),
                 terrain_point(terrain, half_length_m, z[i]));
    }
}

float swell(uint32_t seed, float x, float z)
{
    const float left = floorf(x), back = floorf(z), across = smooth_step(x - left, 0, 1);
    const uint32_t first = subseed(seed, (int)back), second = subseed(seed, (int)back + 1);
    const int column = (int)left;
    return mix_f(mix_f(draw(first, column), draw(first, column + 1), across),
                 mix_f(draw(second, column), draw(second, column + 1), across),
                 smooth_step(z - back, 0, 1)) -
           0.5f;
}

float hollows(uint32_t seed, float x, float z)
{
    const float warped_z = z + 0.3f * swell(subseed(seed, -1), 4.3f * x, 3.1f * z);
    const float row = floorf(warped_z);
    const uint32_t row_seed = subseed(seed, (int)row);
    const float warped_x =
        x + 0.3f * swell(subseed(seed, -2), 3.7f * x, 4.1f * z) + draw(row_seed, INT32_MIN);
    const float column = floorf(warped_x);
    const uint32_t plot = subseed(row_seed, (int)column);
    if (draw(plot, 0) < 0.3f)
        return 0;
    const float inside[2] = {warped_x - column, warped_z - row};
    float distance_squared = 0;
    for (int axis = 0; axis < 2; axis++) {
        const float radius = draw_between(plot, 1 + axis, 0.3f, 0.5f);
        const float away =
            (inside[axis] - draw_between(plot, 3 + axis, radius, 1 - radius)) / radius;
        distance_squared += away * away;
    }
    return draw_between(plot, 5, 0.45f, 1) * smooth_step(1 - distance_squared, 0, 1);
}
