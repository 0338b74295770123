#include "sim/panes/piece.h"

#include <stdlib.h>

static void place_vertices(const Surface *patch, Pane *pane)
{
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < patch->point_count; i++)
        bounds_include(&bounds,
                       (double[]){patch->points[i].x, patch->points[i].y, patch->points[i].z});
    for (int axis = 0; axis < 3; axis++)
        pane->origin_m[axis] =
            floor((bounds.min[axis] + bounds.max[axis]) / 2 / patch->grain_m) * patch->grain_m;
    for (uint32_t i = 0; i < patch->point_count; i++)
        pane->vertices[i].position_m =
            v3_from_d3(d3_sub(patch->points[i], d3_from_array(pane->origin_m)));
}

/* Normals are weighted by area, so that a bevel does not tilt the face beside it. */
static void add_triangles(const Surface *patch, Vec3d *normals, Pane *pane)
{
    for (uint32_t i = 0; i < patch->facet_count; i++) {
        const Facet *facet = &patch->facets[i];
        const uint32_t *corners = &patch->corners[3 * i];
        for (int k = 0; k < 3; k++)
            normals[corners[k]] =
                d3_add_scaled(normals[corners[k]], facet->normal, facet->area_m2 + 1e-30);
        if (facet->is_collapsed)
            continue;
        memcpy(&pane->indices[3 * pane->triangle_count++], corners, 3 * sizeof *corners);
        pane->area_m2 += facet->area_m2;
    }
    for (uint32_t i = 0; i < patch->point_count; i++)
        pane->vertices[i].normal = v3_from_d3(d3_unit_or(normals[i], patch->facets[0].normal));
}

static void add_chart(const Vec2d *chart, Pane *pane)
{
    Vec2d low = chart[0];
    for (uint32_t i = 1; i < pane->vertex_count; i++)
        low = (Vec2d){chart[i].x < low.x ? chart[i].x : low.x,
                      chart[i].y < low.y ? chart[i].y : low.y};
    for (uint32_t i = 0; i < pane->vertex_count; i++) {
        float *at = pane->vertices[i].chart_m;
        at[0] = (float)(chart[i].x - low.x);
        at[1] = (float)(chart[i].y - low.y);
        for (int axis = 0; axis < 2; axis++)
            pane->size_m[axis] = max_f(at[axis], pane->size_m[axis]);
    }
    pane->holds_water = true;
}

ombro_status piece_from_patch(const Surface *patch, const Vec2d *chart, Piece *piece,
                              ombro_error *error)
{
    Pane *pane = &piece->pane;
    piece->slack_m = patch->slack_m;
    pane->vertex_count = patch->point_count;
    pane->vertices = calloc(patch->point_count, sizeof *pane->vertices);
    pane->indices = calloc(patch->facet_count, 3 * sizeof *pane->indices);
    Vec3d *normals =
        pane->vertices && pane->indices ? calloc(patch->point_count, sizeof *normals) : NULL;
    if (!normals)
        return FAIL_MEMORY(error);
    place_vertices(patch, pane);
    add_triangles(patch, normals, pane);
    free(normals);
    if (!chart)
        return OMBRO_OK;
    add_chart(chart, pane);
    return piece_trace_outline(patch, piece, error);
}

void piece_free(Piece *piece)
{
    pane_free(&piece->pane);
    free(piece->outline);
    *piece = (Piece){0};
}
