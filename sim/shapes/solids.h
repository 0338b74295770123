/* The pieces that shapes are put together from, in the builder's frame and finish. */
#pragma once

#include "sim/shapes/builder.h"

/* A point of an outline: `out` is the distance from an axis or a wall. */
typedef struct ProfilePoint {
    float out, up;
} ProfilePoint;

typedef struct Profile {
    const ProfilePoint *points;
    int count;
} Profile;

/* `PROFILE({0, 0}, {1, 0}, {0, 1})`, listed from the bottom, round the outside, to the top. */
#define PROFILE(...)                                \
    ((Profile){(const ProfilePoint[]){__VA_ARGS__}, \
               (int)(sizeof((const ProfilePoint[]){__VA_ARGS__}) / sizeof(ProfilePoint))})

/* A surface through the points in builder->grid, row after row, at most GRID_POINTS of them. From
 * outside, columns run to the right and rows upwards. It is smooth except at sharp creases. */
typedef struct Grid {
    int rows, columns;
    bool is_ring; /* the last column joins the first */
    /* If not NULL, chooses the finish of each cell. */
    void (*choose_finish)(Builder *builder, const void *context, int row, int column);
    const void *context;
} Grid;

/* `index` as a share of `count`. */
static inline float share(int index, int count)
{
    return (float)index / (float)count;
}

/* How many pieces of about `piece_m` make up a length; at least one. */
static inline int pieces(float length_m, float piece_m)
{
    return (int)max_f(1, length_m / piece_m + 0.5f);
}

/* Corners go anticlockwise, seen from outside. */
void add_triangle(Builder *builder, Vec3 a, Vec3 b, Vec3 c);
void add_quad(Builder *builder, Vec3 a, Vec3 b, Vec3 c, Vec3 d);

/* Faces +z. */
void add_rectangle(Builder *builder, float left, float bottom, float right, float top, float z);

void add_grid(Builder *builder, Grid grid);

/* A parallelogram in `cells` by `cells` pieces, on which baked light can vary. */
void add_panel(Builder *builder, Vec3 corner, Vec3 right, Vec3 up, int cells);

/* Between any two opposite corners. */
void add_box(Builder *builder, Vec3 corner, Vec3 opposite);

/* A closed box whose face towards +z has another finish, as has the one towards -z. */
void add_faced_box(Builder *builder, Vec3 low, Vec3 high, Finish faces);

/* `bevel_m` is less than half of the shortest side. */
void add_bevelled_box(Builder *builder, Vec3 low, Vec3 high, float bevel_m);

/* Turns a profile about the upright through `base`. With 4 sides, faces look along the axes. */
void add_lathe(Builder *builder, Vec3 base, Profile profile, int sides);

/* `sides` is a multiple of 4. */
void add_ellipsoid(Builder *builder, Vec3 center, Vec3 radii, int sides);

/* A closed solid: a profile of at most MOULDING_POINTS, standing out towards +z, drawn along x. */
enum { MOULDING_POINTS = 16 };
void add_moulding(Builder *builder, Vec3 start, float length_m, Profile profile);

/* With closed ends. */
void add_tube(Builder *builder, const Vec3 *path, int count, float start_radius_m,
              float end_radius_m, int sides);

/* With open ends, which must lie inside something else. */
void add_rod(Builder *builder, Vec3 start, Vec3 end, float radius_m, int sides);
