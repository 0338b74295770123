#include "sim/ground/patches.h"

#include "kernels/stages/ground/cells.h"
#include "sim/grid/polygon.h"
#include "sim/world/world.h"

static Polygon part_inside(const Triangle *triangle, Box domain_m)
{
    const Vec3 corners[3] = {triangle->a, triangle->b, triangle->c};
    const Box box = triangle_box(triangle);
    Polygon polygon;
    polygon.count = boxes_touch(box, domain_m) ? 3 : 0;
    for (int i = 0; i < 3; i++)
        for (uint32_t axis = 0; axis < 3; axis++)
            polygon.corners[i][axis] = along_axis(corners[i], axis);
    if (box_contains(domain_m, box.min) && box_contains(domain_m, box.max))
        return polygon;
    for (uint32_t axis = 0; axis < 3; axis++) {
        polygon = polygon_clip(&polygon, (int)axis, along_axis(domain_m.min, axis), 1);
        polygon = polygon_clip(&polygon, (int)axis, along_axis(domain_m.max, axis), -1);
    }
    return polygon;
}

double area_inside_m2(const Triangle *triangles, size_t count, Box domain_m)
{
    double area_m2 = 0;
    for (size_t i = 0; i < count; i++) {
        const Polygon polygon = part_inside(&triangles[i], domain_m);
        area_m2 += polygon_area(&polygon);
    }
    return area_m2;
}

/* Keeps the table at most half full. */
static ombro_status make_room(Sheets *sheets, ombro_error *error)
{
    TRY(rows_reserve(&sheets->rows, 1, sizeof(Sheet), error));
    if (sheets->table && sheets->rows.count < sheets->mask / 2)
        return OMBRO_OK;
    const uint32_t mask = sheets->table ? 2 * sheets->mask + 1 : 255;
    struct PatchEntry *table = calloc((size_t)mask + 1, sizeof *table);
    if (!table)
        return FAIL_MEMORY(error);
    for (uint32_t i = 0; sheets->table && i <= sheets->mask; i++) {
        const struct PatchEntry entry = sheets->table[i];
        if (entry.key_high != 0)
            table[patch_entry(table, mask, (uint32_t)entry.key_low, (uint32_t)entry.key_high)] =
                entry;
    }
    free(sheets->table);
    sheets->table = table;
    sheets->mask = mask;
    return OMBRO_OK;
}

/* What the pieces of one triangle share. */
typedef struct Cutting {
    Vec3 normal;
    uint32_t axis, cube[3];
    uint16_t material;
} Cutting;

static ombro_status add_piece(Sheets *sheets, const Cutting *cutting, const Polygon *piece,
                              ombro_error *error)
{
    TRY(make_room(sheets, error));
    const uint32_t *cube = cutting->cube;
    const uint32_t *first = sheets->first_cube, link = sheets->link;
    const uint32_t low = link ? CARRIED_KEY_LOW(first[0] + cube[0], first[1] + cube[1],
                                                first[2] + cube[2])
                              : PATCH_KEY_LOW(cube[0], cube[1]),
                   high = link ? CARRIED_KEY_HIGH(link, cutting->axis)
                               : PATCH_KEY_HIGH(cube[1], cube[2], cutting->axis);
    struct PatchEntry *entry = &sheets->table[patch_entry(sheets->table, sheets->mask, low, high)];
    Sheet *all = sheets->rows.items;
    if (entry->key_high == 0) {
        *entry = (struct PatchEntry){(int)low, (int)high, (int)(2 * sheets->rows.count), 0};
        all[sheets->rows.count++] = (Sheet){.largest_m2 = -1, .link = (uint16_t)link};
    }
    Sheet *sheet = &all[entry->cell / 2];
    if (sheets->see)
        sheets->see(sheets->context, (uint32_t)entry->cell / 2, piece);
    const float area_m2 = (float)polygon_area(piece);
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): an entry in use has its row. */
    sheet->area_m2 += area_m2;
    double sum[3] = {0, 0, 0};
    for (int i = 0; i < piece->count; i++)
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += piece->corners[i][axis];
    const Vec3 middle = v3((float)(sum[0] / piece->count), (float)(sum[1] / piece->count),
                           (float)(sum[2] / piece->count));
    for (int end = 0; end < 2; end++) {
        const float further_m = along_axis(v3_sub(middle, sheet->ends_m[end]), cutting->axis);
        if (sheet->largest_m2 < 0 || (area_m2 > 0 && (end ? further_m > 0 : further_m < 0)))
            sheet->ends_m[end] = middle;
    }
    if (area_m2 > sheet->largest_m2) {
        sheet->point_m = middle;
        sheet->normal = cutting->normal;
        sheet->largest_m2 = area_m2;
        sheet->material = cutting->material;
    }
    return OMBRO_OK;
}

/* Into slices along one axis after another, the dominant one last. */
static ombro_status slice(Sheets *sheets, Cutting *cutting, const Polygon *polygon, uint32_t depth,
                          ombro_error *error)
{
    if (polygon->count < 3)
        return OMBRO_OK;
    if (depth == 3)
        return add_piece(sheets, cutting, polygon, error);
    const uint32_t axis = (cutting->axis + 1 + depth) % 3;
    const double min_m = along_axis(sheets->min_m, axis), side_m = sheets->side_m;
    double low_m = INFINITY, high_m = -INFINITY;
    for (int i = 0; i < polygon->count; i++) {
        low_m = polygon->corners[i][axis] < low_m ? polygon->corners[i][axis] : low_m;
        high_m = polygon->corners[i][axis] > high_m ? polygon->corners[i][axis] : high_m;
    }
    const uint32_t first = (uint32_t)((low_m - min_m) / side_m),
                   last = (uint32_t)((high_m - min_m) / side_m);
    cutting->cube[axis] = first;
    if (first == last)
        return slice(sheets, cutting, polygon, depth + 1, error);
    for (uint32_t cube = first; cube <= last; cube++) {
        const Polygon after = polygon_clip(polygon, (int)axis, min_m + cube * side_m, 1);
        const Polygon within = polygon_clip(&after, (int)axis, min_m + (cube + 1) * side_m, -1);
        cutting->cube[axis] = cube;
        TRY(slice(sheets, cutting, &within, depth + 1, error));
    }
    return OMBRO_OK;
}

ombro_status sheets_cut(Sheets *sheets, const Triangle *triangles, size_t count, ombro_error *error)
{
    TRY(make_room(sheets, error));
    for (size_t i = 0; i < count; i++) {
        const Polygon polygon = part_inside(&triangles[i], sheets->domain_m);
        if (polygon.count < 3)
            continue;
        const Vec3 normal = triangle_normal(&triangles[i], triangles[i].a);
        if (!(v3_dot(normal, normal) > 0.5f))
            continue; /* it has no area */
        const uint32_t axis = dominant_axis(normal);
        Cutting cutting = {v3_scale(normal, along_axis(normal, axis) < 0 ? -1 : 1),
                           axis,
                           {0},
                           triangles[i].material};
        TRY(slice(sheets, &cutting, &polygon, 0, error));
    }
    return OMBRO_OK;
}

ombro_status sheets_cut_carried(Sheets *sheets, ombro_world *world, ombro_error *error)
{
    const float side_m = sheets->side_m = world->sim.ground.carried_m;
    ombro_status status = OMBRO_OK;
    for (uint32_t link = 1; status == OMBRO_OK && link < world->moving.moving.body_count; link++) {
        const Grid *grid = &world->moving.bodies[link].grid;
        float min_m[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            sheets->first_cube[axis] =
                carried_cube(along_axis(grid->bounds_m.min, axis), side_m) - 1;
            min_m[axis] = ((float)(int32_t)sheets->first_cube[axis] - CARRIED_SHIFT) * side_m;
        }
        sheets->link = link;
        sheets->domain_m = grid->bounds_m;
        sheets->min_m = v3(min_m[0], min_m[1], min_m[2]);
        Triangle *triangles =
            world_fetch(world, grid->triangles, grid->triangle_count, sizeof *triangles);
        status = triangles ? world_status(world, error) : FAIL_MEMORY(error);
        status = status ? status : sheets_cut(sheets, triangles, grid->triangle_count, error);
        free(triangles);
    }
    return status;
}

void sheets_free(Sheets *sheets)
{
    free(sheets->rows.items);
    free(sheets->table);
}
