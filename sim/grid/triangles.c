#include "sim/grid/collision.h"
#include "sim/scene/scene.h"

#include <stdlib.h>

_Static_assert(MAX_ITEMS + MAX_PANES <= UINT16_MAX, "a triangle has 16 bits for its object");

/* A triangle outside the domain shelters it from up to 100 times its height away, which is further
 * than rain slants in any wind. Ground of kilometres, which would only thin the grid, is cut off.
 */
static Box reach_of_rain(Box domain_m, Box triangle_m)
{
    return box_grown(domain_m, max_f(4, 100 * (triangle_m.max.y - domain_m.min.y)));
}

static Vec3 place_vertex(const Transform *map, const Mesh *mesh, size_t corner)
{
    double point[3];
    transform_point(map, mesh->vertices[mesh->indices[corner]].position, point);
    return v3((float)point[0], (float)point[1], (float)point[2]);
}

typedef struct Collection {
    Triangle *triangles;
    uint32_t count;
    Box domain_m, bounds_m;
    bool shelters_outside;
    HostGrid *host;
    bool lacks_memory;
} Collection;

/* Returns whether rain can reach it. */
static bool collect_still(Collection *collection, Triangle triangle)
{
    const float ground_m = 500;
    const Box box = triangle_box(&triangle);
    const bool is_whole =
        collection->shelters_outside && v3_length(v3_sub(box.max, box.min)) < ground_m;
    const Box reach = is_whole ? box : reach_of_rain(collection->domain_m, box);
    if (!boxes_touch(box, reach))
        return false;
    collection->triangles[collection->count++] = triangle;
    collection->bounds_m = (Box){v3_min(collection->bounds_m.min, v3_max(box.min, reach.min)),
                                 v3_max(collection->bounds_m.max, v3_min(box.max, reach.max))};
    return true;
}

/* `chart` is NULL unless it is of a pane that holds water. */
static void collect(Collection *collection, uint32_t link, Triangle triangle,
                    const ChartTriangle *chart)
{
    HostGrid *host = collection->host;
    if (link == 0) {
        if (collect_still(collection, triangle) && chart)
            host->charts[host->chart_count++] = *chart;
    } else if (rows_reserve(&host->carried, 1, sizeof(CarriedTriangle), NULL) == OMBRO_OK) {
        ((CarriedTriangle *)host->carried.items)[host->carried.count++] = (CarriedTriangle){
            triangle, chart ? *chart : (ChartTriangle){.a_m = {0, 0}}, (uint16_t)link, chart};
    } else {
        collection->lacks_memory = true;
    }
}

static void collect_pane(Collection *collection, const Pane *pane, uint32_t object,
                         const double origin_m[3])
{
    for (size_t first = 0; first < 3 * (size_t)pane->triangle_count; first += 3) {
        Vec3 corners[3];
        Vec2 chart_m[3];
        for (size_t i = 0; i < 3; i++) {
            const PaneVertex *vertex = &pane->vertices[pane->indices[first + i]];
            float moved_m[3];
            pane_point(pane, vertex->position_m, origin_m, moved_m);
            corners[i] = v3(moved_m[0], moved_m[1], moved_m[2]);
            chart_m[i] = v2(vertex->chart_m[0], vertex->chart_m[1]);
        }
        collect(collection, pane->link,
                (Triangle){corners[0], corners[1], corners[2], (uint16_t)object, pane->material},
                pane->holds_water ? &(ChartTriangle){chart_m[0], chart_m[1], chart_m[2]} : NULL);
    }
}

/* A skinned triangle rides on the heaviest link of each of its corners, so that a joint that bends
 * shows no gap. */
static void collect_skinned(Collection *collection, const PlacedObject *placed,
                            const Influence *influences, const uint32_t corners[3],
                            Triangle triangle)
{
    uint32_t links[3];
    for (int i = 0; i < 3; i++) {
        links[i] = placed_link(placed, influences[corners[i]].links[0]);
        if (i == 0 || (links[i] != links[0] && links[i] != links[i - 1]))
            collect(collection, links[i], triangle, NULL);
    }
}

static void collect_object(Collection *collection, const PlacedObject *placed, uint32_t object,
                           const double origin_m[3])
{
    for (uint32_t i = 0; i < placed->model->instance_count; i++) {
        if (placed_is_glass(placed, i))
            continue;
        const Instance *instance = &placed->model->instances[i];
        const Mesh *mesh = &placed->model->meshes[instance->mesh];
        Transform map = transform_multiply(&placed->world_from_model, &instance->model_from_mesh);
        for (int axis = 0; axis < 3; axis++)
            map.row[axis][3] -= origin_m[axis];
        for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner += 3) {
            const Triangle triangle = {place_vertex(&map, mesh, corner),
                                       place_vertex(&map, mesh, corner + 1),
                                       place_vertex(&map, mesh, corner + 2), (uint16_t)object,
                                       placed->look_materials[mesh->look]};
            if (instance->influences)
                collect_skinned(collection, placed, instance->influences, mesh->indices + corner,
                                triangle);
            else
                collect(collection, placed_link(placed, instance->link), triangle, NULL);
        }
    }
}

void grid_bound(Grid *grid, Box bounds_m, Box domain_m)
{
    /* 32 units in the last place of the largest coordinate, or of the longest step. */
    grid->margin_m =
        MARGIN_SHARE * max_f(4, max_f(largest_coordinate(bounds_m), largest_coordinate(domain_m)));
    grid->bounds_m = box_grown(bounds_m, grid->margin_m);
}

ombro_status collect_triangles(const Scenery *scenery, const double origin_m[3], Box domain_m,
                               bool shelters_outside, HostGrid *host, ombro_error *error)
{
    const Panes *panes = &scenery->panes;
    size_t of_panes = 0;
    for (uint32_t i = 0; i < panes->count; i++)
        of_panes += panes->items[i].triangle_count;
    Collection collection = {
        malloc((scenery->triangle_count + of_panes + 1) * sizeof(Triangle)),
        0,
        domain_m,
        {v3(INFINITY, INFINITY, INFINITY), v3(-INFINITY, -INFINITY, -INFINITY)},
        shelters_outside,
        host,
        false};
    *host = (HostGrid){.grid.triangles = collection.triangles,
                       .charts = malloc((of_panes + 1) * sizeof(ChartTriangle))};
    if (!collection.triangles || !host->charts)
        return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < panes->count; i++)
        collect_pane(&collection, &panes->items[i], scenery->object_count + i, origin_m);
    for (uint32_t i = 0; i < scenery->object_count; i++)
        collect_object(&collection, &scenery->objects[i], i, origin_m);
    host->grid.triangle_count = collection.count;
    grid_bound(&host->grid, collection.count ? collection.bounds_m : domain_m, domain_m);
    return collection.lacks_memory ? FAIL_MEMORY(error) : OMBRO_OK;
}
