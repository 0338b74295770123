/* Cuts triangles into a lattice of smaller ones, and then some of those at their middles. */
#include "sim/grid/collision.h"

#include <stdlib.h>

typedef struct Cutter {
    Triangle *next;
    uint32_t squared, wanted, owed; /* pieces of a triangle; `owed` is in parts of `squared` */
} Cutter;

/* The products are exact, and on an edge one is zero, so both of its triangles get the same point.
 */
static Vec3 blend(const Triangle *triangle, double a, double b, double c)
{
    const Vec3 p = triangle->a, q = triangle->b, r = triangle->c;
    const double sum = a + b + c;
    return v3((float)((a * p.x + b * q.x + c * r.x) / sum),
              (float)((a * p.y + b * q.y + c * r.y) / sum),
              (float)((a * p.z + b * q.z + c * r.z) / sum));
}

static void put_piece(Cutter *cutter, const Triangle *whole, Vec3 a, Vec3 b, Vec3 c)
{
    const Triangle piece = {a, b, c, whole->object, whole->material};
    cutter->owed += cutter->wanted - cutter->squared;
    if (cutter->owed < 2 * cutter->squared) {
        *cutter->next++ = piece;
        return;
    }
    cutter->owed -= 2 * cutter->squared;
    const Vec3 corners[] = {a, b, c, a}, middle = blend(&piece, 1, 1, 1);
    for (int i = 0; i < 3; i++)
        *cutter->next++ =
            (Triangle){corners[i], corners[i + 1], middle, whole->object, whole->material};
}

static void cut(Cutter *cutter, const Triangle *whole, int parts)
{
    for (int b = 0; b < parts; b++)
        for (int c = 0; b + c < parts; c++) {
            const int a = parts - b - c;
            const Vec3 toward_b = blend(whole, a - 1, b + 1, c),
                       toward_c = blend(whole, a - 1, b, c + 1);
            put_piece(cutter, whole, blend(whole, a, b, c), toward_b, toward_c);
            if (a > 1)
                put_piece(cutter, whole, toward_b, blend(whole, a - 2, b + 1, c + 1), toward_c);
        }
}

ombro_status cut_triangles(HostGrid *host, uint32_t whole, uint32_t pieces, ombro_error *error)
{
    Grid *grid = &host->grid;
    if (pieces == 1)
        return OMBRO_OK;
    Triangle *triangles = malloc(((size_t)grid->triangle_count * pieces + 1) * sizeof *triangles);
    if (!triangles)
        return FAIL_MEMORY(error);
    const int parts = (int)sqrt(pieces);
    Cutter cutter = {triangles + whole, (uint32_t)(parts * parts), pieces, 0};
    memcpy(triangles, grid->triangles, whole * sizeof *triangles);
    for (uint32_t i = whole; i < grid->triangle_count; i++)
        cut(&cutter, &grid->triangles[i], parts);
    free((void *)grid->triangles);
    grid->triangles = triangles;
    grid->triangle_count = (uint32_t)(cutter.next - triangles);
    return OMBRO_OK;
}
