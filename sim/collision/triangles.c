#include "sim/collision/collision.h"

#include <stdlib.h>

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

static float largest_coordinate(Box box)
{
    const Vec3 largest = v3_max(box.max, v3_scale(box.min, -1));
    return max_f(largest.x, max_f(largest.y, largest.z));
}

ombro_status collect_triangles(const Scenery *scenery, const double origin_m[3], Box domain_m,
                               HostGrid *host, ombro_error *error)
{
    Triangle *triangles = malloc((scenery->triangle_count + 1) * sizeof *triangles);
    *host = (HostGrid){.grid.triangles = triangles};
    if (!triangles)
        return FAIL_MEMORY(error);
    Box bounds = {v3(INFINITY, INFINITY, INFINITY), v3(-INFINITY, -INFINITY, -INFINITY)};
    uint32_t count = 0;
    for (uint32_t object = 0; object < scenery->object_count; object++) {
        const PlacedObject *placed = &scenery->objects[object];
        for (uint32_t i = 0; i < placed->model->instance_count; i++) {
            const Instance *instance = &placed->model->instances[i];
            const Mesh *mesh = &placed->model->meshes[instance->mesh];
            Transform map =
                transform_multiply(&placed->world_from_model, &instance->model_from_mesh);
            for (int axis = 0; axis < 3; axis++)
                map.row[axis][3] -= origin_m[axis];
            for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner += 3) {
                const Triangle triangle = {place_vertex(&map, mesh, corner),
                                           place_vertex(&map, mesh, corner + 1),
                                           place_vertex(&map, mesh, corner + 2), object};
                const Box box = triangle_box(&triangle), reach = reach_of_rain(domain_m, box);
                if (!boxes_touch(box, reach))
                    continue;
                triangles[count++] = triangle;
                bounds = (Box){v3_min(bounds.min, v3_max(box.min, reach.min)),
                               v3_max(bounds.max, v3_min(box.max, reach.max))};
            }
        }
    }
    bounds = count ? bounds : domain_m;
    host->grid.triangle_count = count;
    /* 32 units in the last place of the largest coordinate, or of the longest step. */
    host->grid.margin_m =
        0x1p-18f * max_f(4, max_f(largest_coordinate(bounds), largest_coordinate(domain_m)));
    host->grid.bounds_m = box_grown(bounds, host->grid.margin_m);
    return OMBRO_OK;
}
