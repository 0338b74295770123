#include "sim/panes/sheet.h"

#include <stdlib.h>

static const double FACET_DEG = 1;

/* A point of an arc that starts along the glass and curves away from the front. */
typedef struct ArcPoint {
    double along_m, behind_m, sin, cos;
} ArcPoint;

/* `share` runs from -1/2 to 1/2. */
static ArcPoint arc_point(double length_m, double bend_deg, double share)
{
    if (fabs(bend_deg) < 1e-6)
        return (ArcPoint){share * length_m, 0, 0, 1};
    const SinCos half = sincos_turns((float)(share * bend_deg / 720));
    const double radius_m = length_m / (bend_deg * M_PI / 180);
    const double sine = 2.0 * half.sin * half.cos, versine = 2.0 * half.sin * half.sin;
    return (ArcPoint){radius_m * sine, radius_m * versine, sine, 1 - versine};
}

/* The arc of the shorter side is carried along that of the longer, which strains least. */
static int carried_axis(const double size_m[2])
{
    return size_m[0] < size_m[1] ? 0 : 1;
}

double sheet_strain(const double size_m[2], const double bend_deg[2])
{
    const int carried = carried_axis(size_m), rail = 1 - carried;
    const double behind_m = arc_point(size_m[carried], bend_deg[carried], 0.5).behind_m;
    return fabs(behind_m * (bend_deg[rail] * M_PI / 180) / size_m[rail]);
}

static Vec3 combine(const double *const axes[3], double first, double second, double third)
{
    double sum[3];
    for (int i = 0; i < 3; i++)
        sum[i] = first * axes[0][i] + second * axes[1][i] + third * axes[2][i];
    return v3((float)sum[0], (float)sum[1], (float)sum[2]);
}

static ChartNode node_at(const Rectangle *rectangle, const double bend_deg[2],
                         const double share[2])
{
    const double size_m[2] = {2 * rectangle->half_size[0], 2 * rectangle->half_size[1]};
    const int carried = carried_axis(size_m);
    const double *const axes[3] = {carried ? rectangle->across : rectangle->up,
                                   carried ? rectangle->up : rectangle->across, rectangle->normal};
    const ArcPoint rail = arc_point(size_m[!carried], bend_deg[!carried], share[!carried]),
                   rib = arc_point(size_m[carried], bend_deg[carried], share[carried]);
    const Vec3 along_rail = combine(axes, rail.cos, 0, -rail.sin),
               along_rib = combine(axes, -rib.sin * rail.sin, rib.cos, -rib.sin * rail.cos);
    return (ChartNode){.position_m = combine(axes, rail.along_m - rib.behind_m * rail.sin,
                                             rib.along_m, -rail.behind_m - rib.behind_m * rail.cos),
                       .inside_m = FAR_INSIDE_M,
                       .across = carried ? along_rail : along_rib,
                       .up = carried ? along_rib : along_rail};
}

static void join_nodes(Pane *pane)
{
    const uint32_t columns = pane->node_count[0];
    uint32_t *index = pane->indices;
    for (uint32_t row = 0; row + 1 < pane->node_count[1]; row++) {
        for (uint32_t column = 0; column + 1 < columns; column++, index += 6) {
            const uint32_t low = row * columns + column, high = low + columns;
            memcpy(index, (uint32_t[]){low, low + 1, high + 1, low, high + 1, high},
                   6 * sizeof *index);
        }
    }
}

/* In doubles, so that the smallest of facets count. */
static double facets_area_m2(const Pane *pane)
{
    double area_m2 = 0;
    for (uint32_t i = 0; i < 3 * pane->triangle_count; i += 3) {
        Polygon facet = {.count = 3};
        for (uint32_t corner = 0; corner < 3; corner++) {
            const Vec3 at = pane->vertices[pane->indices[i + corner]].position_m;
            memcpy(facet.corners[corner], (double[]){at.x, at.y, at.z}, sizeof facet.corners[0]);
        }
        area_m2 += polygon_area(&facet);
    }
    return area_m2;
}

ombro_status sheet_build(const Rectangle *rectangle, const double bend_deg[2], Pane *pane,
                         ombro_error *error)
{
    memcpy(pane->origin_m, rectangle->center, sizeof pane->origin_m);
    pane->holds_water = true;
    for (int axis = 0; axis < 2; axis++) {
        pane->size_m[axis] = (float)(2 * rectangle->half_size[axis]);
        pane->node_count[axis] = 1 + max_u(1, (uint32_t)ceil(fabs(bend_deg[axis]) / FACET_DEG));
    }
    const uint32_t columns = pane->node_count[0], rows = pane->node_count[1];
    pane->vertex_count = columns * rows;
    pane->triangle_count = 2 * (columns - 1) * (rows - 1);
    pane->nodes = calloc(pane->vertex_count, sizeof *pane->nodes);
    pane->vertices = calloc(pane->vertex_count, sizeof *pane->vertices);
    pane->indices = calloc(pane->triangle_count, 3 * sizeof *pane->indices);
    if (!pane->nodes || !pane->vertices || !pane->indices)
        return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < pane->vertex_count; i++) {
        const uint32_t row = i / columns;
        const double x = (double)(i % columns) / (columns - 1), y = (double)row / (rows - 1);
        const ChartNode node = node_at(rectangle, bend_deg, (double[]){x - 0.5, y - 0.5});
        pane->nodes[i] = node;
        pane->vertices[i] =
            (PaneVertex){node.position_m,
                         v3_cross(node.across, node.up),
                         {(float)(x * pane->size_m[0]), (float)(y * pane->size_m[1])}};
    }
    join_nodes(pane);
    pane->area_m2 = pane->triangle_count == 2
                        ? 4 * rectangle->half_size[0] * rectangle->half_size[1]
                        : facets_area_m2(pane);
    return OMBRO_OK;
}
