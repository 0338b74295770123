#include "sim/model/polygon.h"

#include <math.h>
#include <string.h>

/* The two axes in which a polygon is largest, in the order that makes it run anticlockwise. */
typedef struct View {
    int u, v;
} View;

ombro_status polygon_check_size(const Reader *reader, size_t line, size_t corner_count)
{
    if (corner_count <= MAX_POLYGON_CORNERS)
        return OMBRO_OK;
    return REFUSE(reader, line,
                  "a face has %zu corners, past the limit of %d; export the model as triangles",
                  corner_count, MAX_POLYGON_CORNERS);
}

/* Twice the area, positive for a left turn. */
static double turn(View view, const Vertex *a, const Vertex *b, const Vertex *c)
{
    const double u = a->position[view.u], v = a->position[view.v];
    return (b->position[view.u] - u) * (c->position[view.v] - v) -
           (b->position[view.v] - v) * (c->position[view.u] - u);
}

static View best_view(const Vertex *polygon, size_t count)
{
    View best = {0, 1};
    double largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const View view = {axis, (axis + 1) % 3};
        double area = 0;
        for (size_t i = 2; i < count; i++)
            area += turn(view, &polygon[0], &polygon[i - 1], &polygon[i]);
        if (fabs(area) > largest) {
            largest = fabs(area);
            best = area > 0 ? view : (View){view.v, view.u};
        }
    }
    return best;
}

static bool is_ear(View view, const Vertex *polygon, size_t count, size_t tip)
{
    const Vertex *a = &polygon[(tip + count - 1) % count], *b = &polygon[tip],
                 *c = &polygon[(tip + 1) % count];
    if (turn(view, a, b, c) <= 0)
        return false;
    for (const Vertex *point = polygon; point < polygon + count; point++) {
        const double ca = turn(view, c, a, point);
        if (ca < 0)
            continue;
        const double ab = turn(view, a, b, point), bc = turn(view, b, c, point);
        /* A point on two sides is a corner, as where a hole is bridged to the outline. */
        if (ab >= 0 && bc >= 0 && (ab == 0) + (bc == 0) + (ca == 0) < 2)
            return false;
    }
    return true;
}

static void cut_corner(Vertex *polygon, size_t count, size_t tip, Vertex **out)
{
    for (size_t i = 0; i < 3; i++)
        *(*out)++ = polygon[(tip + count - 1 + i) % count];
    memmove(&polygon[tip], &polygon[tip + 1], (count - 1 - tip) * sizeof *polygon);
}

/* Cuts off each corner that lies on the one before it, as a triangle without area. Neither of the
 * two would turn, so an outline that is convex there would lose an ear. Returns how many remain. */
static size_t cut_repeats(Vertex *polygon, size_t count, Vertex **out)
{
    for (size_t tip = count; count > 3 && tip-- > 0;) {
        const float *own = polygon[tip].position,
                    *before = polygon[(tip + count - 1) % count].position;
        if (own[0] == before[0] && own[1] == before[1] && own[2] == before[2])
            cut_corner(polygon, count--, tip, out);
    }
    return count;
}

/* Ear clipping (Meisters 1975). What is left when no ear is found becomes a fan. */
ombro_status polygon_cut(Vertex *polygon, size_t count, List *corners, ombro_error *error)
{
    if (count < 3)
        return OMBRO_OK;
    Vertex *out = list_extend(corners, 3 * (count - 2), sizeof *out);
    if (!out)
        return FAIL_MEMORY(error);
    count = cut_repeats(polygon, count, &out);
    const View view = count > 3 ? best_view(polygon, count) : (View){0, 1};
    for (size_t tip = 1, misses = 0; count > 3 && misses < count; tip %= count) {
        if (!is_ear(view, polygon, count, tip)) {
            tip++;
            misses++;
            continue;
        }
        cut_corner(polygon, count--, tip, &out);
        tip += count > 3;
        misses = 0;
    }
    for (size_t i = 2; i < count; i++) {
        *out++ = polygon[0];
        *out++ = polygon[i - 1];
        *out++ = polygon[i];
    }
    return OMBRO_OK;
}
