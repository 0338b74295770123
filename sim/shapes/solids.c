#include "sim/shapes/solids.h"

/* Cells whose normals differ by more than about 42 degrees meet in a crease. */
#define CREASE_COSINE 0.74f

void add_triangle(Builder *builder, Vec3 a, Vec3 b, Vec3 c)
{
    const Vec3 normal = normal_of(v3_sub(b, a), v3_sub(c, a));
    add_shaded_triangle(builder, (Vec3[]){a, b, c}, (Vec3[]){normal, normal, normal});
}

void add_quad(Builder *builder, Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    add_triangle(builder, a, b, c);
    add_triangle(builder, a, c, d);
}

void add_rectangle(Builder *builder, float left, float bottom, float right, float top, float z)
{
    add_quad(builder, v3(left, bottom, z), v3(right, bottom, z), v3(right, top, z),
             v3(left, top, z));
}

static int cells_across(const Grid *grid)
{
    return grid->is_ring ? grid->columns : grid->columns - 1;
}

static Vec3 grid_point(const Builder *builder, const Grid *grid, int row, int column)
{
    return builder->grid[row * grid->columns + column % grid->columns];
}

/* The mean normal of the cells around a point that are not across a crease from `own`. They count
 * by area, so that a narrow bevel does not bend the shading of a wide face. */
static Vec3 smooth_normal(const Builder *builder, const Grid *grid, int row, int column, Vec3 own)
{
    Vec3 sum = v3(0, 0, 0);
    for (int i = 0; i < 4; i++) {
        const int cell_row = row - i / 2;
        const int cell_column = (column - i % 2 + grid->columns) % grid->columns;
        if (cell_row < 0 || cell_row >= grid->rows - 1 || cell_column >= cells_across(grid))
            continue;
        const Vec3 area = builder->cell_areas[cell_row * grid->columns + cell_column];
        if (v3_dot(area, own) > CREASE_COSINE * v3_length(area))
            sum = v3_add(sum, area);
    }
    return unit_or_zero(sum);
}

static void add_cell(Builder *builder, const Grid *grid, int row, int column)
{
    const Vec3 own = unit_or_zero(builder->cell_areas[row * grid->columns + column]);
    Vec3 corners[5], normals[5];
    for (int i = 0; i < 4; i++) {
        const int corner_row = row + i / 2, corner_column = column + (i == 1 || i == 2);
        corners[i] = grid_point(builder, grid, corner_row, corner_column);
        normals[i] = smooth_normal(builder, grid, corner_row, corner_column, own);
    }
    corners[4] = corners[0];
    normals[4] = normals[0];
    if (grid->choose_finish)
        grid->choose_finish(builder, grid->context, row, column);
    add_shaded_triangle(builder, corners, normals);
    add_shaded_triangle(builder, corners + 2, normals + 2);
}

void add_grid(Builder *builder, Grid grid)
{
    for (int row = 0; row < grid.rows - 1; row++)
        for (int column = 0; column < cells_across(&grid); column++)
            builder->cell_areas[row * grid.columns + column] =
                v3_cross(v3_sub(grid_point(builder, &grid, row + 1, column + 1),
                                grid_point(builder, &grid, row, column)),
                         v3_sub(grid_point(builder, &grid, row + 1, column),
                                grid_point(builder, &grid, row, column + 1)));
    for (int row = 0; row < grid.rows - 1; row++)
        for (int column = 0; column < cells_across(&grid); column++)
            add_cell(builder, &grid, row, column);
}

void add_panel(Builder *builder, Vec3 corner, Vec3 right, Vec3 up, int cells)
{
    Vec3 *point = builder->grid;
    for (int row = 0; row <= cells; row++)
        for (int column = 0; column <= cells; column++)
            *point++ = v3_add_scaled(v3_add_scaled(corner, right, share(column, cells)), up,
                                     share(row, cells));
    add_grid(builder, (Grid){.rows = cells + 1, .columns = cells + 1});
}

void add_faced_box(Builder *builder, Vec3 low, Vec3 high, Finish faces)
{
    /* Bits 0, 1 and 2 of a corner's number choose the high side in x, y and z. */
    static const int SIDES[6][4] = {{0, 4, 6, 2}, {5, 1, 3, 7}, {0, 1, 5, 4},
                                    {6, 7, 3, 2}, {1, 0, 2, 3}, {4, 5, 7, 6}};
    Vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = v3(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z);
    const Finish own = builder->finish;
    for (int i = 0; i < 6; i++) {
        const int *side = SIDES[i];
        use_finish(builder, i < 4 ? own : faces);
        add_quad(builder, corners[side[0]], corners[side[1]], corners[side[2]], corners[side[3]]);
    }
    use_finish(builder, own);
}

void add_box(Builder *builder, Vec3 corner, Vec3 opposite)
{
    add_faced_box(builder, v3_min(corner, opposite), v3_max(corner, opposite), builder->finish);
}

/* An eight-sided ring of a bevelled box, `inset` from its sides. */
static Vec3 *put_bevelled_ring(Vec3 *point, Vec3 low, Vec3 high, float bevel, float inset, float y)
{
    const float x[4] = {low.x + inset, low.x + bevel, high.x - bevel, high.x - inset};
    const float z[4] = {low.z + inset, low.z + bevel, high.z - bevel, high.z - inset};
    static const int STEPS[8] = {1, 2, 3, 3, 2, 1, 0, 0};
    for (int i = 0; i < 8; i++)
        *point++ = v3(x[STEPS[i]], y, z[STEPS[(i + 2) % 8]]);
    return point;
}

void add_bevelled_box(Builder *builder, Vec3 low, Vec3 high, float bevel_m)
{
    Vec3 *bottom = builder->grid;
    Vec3 *top = put_bevelled_ring(bottom, low, high, bevel_m, bevel_m, low.y);
    top = put_bevelled_ring(top, low, high, bevel_m, 0, low.y + bevel_m);
    top = put_bevelled_ring(top, low, high, bevel_m, 0, high.y - bevel_m);
    put_bevelled_ring(top, low, high, bevel_m, bevel_m, high.y);
    for (const Vec3 *ring = bottom; ring < top; ring += 8)
        for (int i = 0; i < 8; i++)
            add_quad(builder, ring[i], ring[(i + 1) % 8], ring[8 + (i + 1) % 8], ring[8 + i]);
    add_quad(builder, bottom[6], bottom[4], bottom[2], bottom[0]);
    add_quad(builder, top[0], top[2], top[4], top[6]);
}

void add_lathe(Builder *builder, Vec3 base, Profile profile, int sides)
{
    Vec3 *point = builder->grid;
    for (int row = 0; row < profile.count; row++) {
        const ProfilePoint at = profile.points[row];
        for (int side = 0; side < sides; side++) {
            const SinCos angle = sincos_turns(share(side, sides) + (sides == 4 ? 0.125f : 0));
            *point++ = v3_add(base, v3(at.out * angle.sin, at.up, at.out * angle.cos));
        }
    }
    add_grid(builder, (Grid){.rows = profile.count, .columns = sides, .is_ring = true});
}

void add_ellipsoid(Builder *builder, Vec3 center, Vec3 radii, int sides)
{
    Vec3 *point = builder->grid;
    for (int row = 0; row <= sides / 2; row++) {
        const SinCos latitude = sincos_turns(share(row, sides) - 0.25f);
        for (int side = 0; side < sides; side++) {
            const SinCos longitude = sincos_turns(share(side, sides));
            *point++ =
                v3_add(center, v3(radii.x * latitude.cos * longitude.sin, radii.y * latitude.sin,
                                  radii.z * latitude.cos * longitude.cos));
        }
    }
    add_grid(builder, (Grid){.rows = sides / 2 + 1, .columns = sides, .is_ring = true});
}

/* Positive if the way from `a` through `b` to `c` turns anticlockwise. */
static float turn(ProfilePoint a, ProfilePoint b, ProfilePoint c)
{
    return (b.out - a.out) * (c.up - a.up) - (b.up - a.up) * (c.out - a.out);
}

/* Whether the corner after the first point can be cut off. */
static bool is_ear(const ProfilePoint *points, int count)
{
    for (int i = 3; i < count; i++)
        if (turn(points[0], points[1], points[i]) >= 0 &&
            turn(points[1], points[2], points[i]) >= 0 &&
            turn(points[2], points[0], points[i]) >= 0)
            return false;
    return turn(points[0], points[1], points[2]) > 0;
}

static Vec3 moulding_point(Vec3 start, float along_m, ProfilePoint point)
{
    return v3_add(start, v3(along_m, point.up, point.out));
}

/* By ear clipping, since profiles have hollows. */
static void add_moulding_ends(Builder *builder, Vec3 start, float length_m, Profile profile)
{
    ProfilePoint points[MOULDING_POINTS];
    int count = profile.count;
    memcpy(points, profile.points, (size_t)count * sizeof *points);
    for (int tries = count * count; count > 2 && tries > 0; tries--) {
        const ProfilePoint a = points[0], b = points[1], c = points[2];
        if (is_ear(points, count)) {
            add_triangle(builder, moulding_point(start, 0, a), moulding_point(start, 0, b),
                         moulding_point(start, 0, c));
            add_triangle(builder, moulding_point(start, length_m, c),
                         moulding_point(start, length_m, b), moulding_point(start, length_m, a));
            count--;
            memmove(&points[1], &points[2], (size_t)(count - 1) * sizeof *points);
        } else {
            memmove(&points[0], &points[1], (size_t)(count - 1) * sizeof *points);
            points[count - 1] = a;
        }
    }
}

void add_moulding(Builder *builder, Vec3 start, float length_m, Profile profile)
{
    Vec3 *point = builder->grid;
    for (int row = 0; row <= profile.count; row++) {
        *point++ = moulding_point(start, 0, profile.points[row % profile.count]);
        *point++ = moulding_point(start, length_m, profile.points[row % profile.count]);
    }
    add_grid(builder, (Grid){.rows = profile.count + 1, .columns = 2});
    add_moulding_ends(builder, start, length_m, profile);
}

static Vec3 any_across(Vec3 along)
{
    return normal_of(along, fabsf(along.y) < 0.9f ? v3(0, 1, 0) : v3(1, 0, 0));
}

static Vec3 *put_ring(Vec3 *point, Vec3 center, Vec3 along, Vec3 across, float radius, int sides)
{
    const Vec3 other = v3_cross(along, across);
    for (int side = 0; side < sides; side++) {
        const SinCos angle = sincos_turns(share(side, sides));
        *point++ = v3_add_scaled(v3_add_scaled(center, across, radius * angle.cos), other,
                                 radius * angle.sin);
    }
    return point;
}

void add_tube(Builder *builder, const Vec3 *path, int count, float start_radius_m,
              float end_radius_m, int sides)
{
    Vec3 along = v3_normalize(v3_sub(path[1], path[0])), across = any_across(along);
    Vec3 *point = put_ring(builder->grid, path[0], along, across, 0, sides);
    for (int i = 0; i < count; i++) {
        const Vec3 next = i + 1 < count ? v3_normalize(v3_sub(path[i + 1], path[i])) : along;
        const Vec3 mitre = v3_normalize(v3_add(along, next));
        across = normal_of(v3_cross(mitre, across), mitre);
        point = put_ring(point, path[i], mitre, across,
                         mix_f(start_radius_m, end_radius_m, share(i, count - 1)), sides);
        along = next;
    }
    put_ring(point, path[count - 1], along, across, 0, sides);
    add_grid(builder, (Grid){.rows = count + 2, .columns = sides, .is_ring = true});
}

void add_rod(Builder *builder, Vec3 start, Vec3 end, float radius_m, int sides)
{
    const Vec3 along = v3_normalize(v3_sub(end, start)), across = any_across(along);
    put_ring(put_ring(builder->grid, start, along, across, radius_m, sides), end, along, across,
             radius_m, sides);
    add_grid(builder, (Grid){.rows = 2, .columns = sides, .is_ring = true});
}
