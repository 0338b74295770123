#include "sim/resolved/seeding.h"

#include "kernels/physics/random.h"

#include <stdlib.h>

typedef struct Point {
    double distance2;
    Vec3d place;
    uint64_t order;
} Point;

static int compare_points(const void *a, const void *b)
{
    const Point *first = a, *second = b;
    return first->distance2 != second->distance2
               ? (first->distance2 > second->distance2 ? 1 : -1)
               : (first->order > second->order) - (first->order < second->order);
}

/* Those within the radius. `points` may be NULL. */
static size_t list_points(const Seed *seed, Vec3d normal, double radius, Point *points)
{
    const int across = (int)radius + 1, up = (int)(radius * seed->stretch) + 1;
    const double height = d3_dot(seed->center, normal);
    const Vec3d shift = d3_scale(normal, floor(height) + 0.5 - height);
    size_t count = 0;
    for (int z = -across; z <= across; z++)
        for (int y = -up; y <= up; y++)
            for (int x = -across; x <= across; x++) {
                const Vec3d offset = d3_add((Vec3d){x, y, z}, shift),
                            place = d3_add(seed->center, offset),
                            round = {offset.x, offset.y / seed->stretch, offset.z};
                if (d3_dot(round, round) > radius * radius || d3_dot(place, normal) < 0)
                    continue;
                if (points)
                    points[count] = (Point){d3_dot(round, round), place, hash_with(0, count)};
                count++;
            }
    return count;
}

static uint32_t units_of(double spacings)
{
    return (uint32_t)(int32_t)llround(spacings * SPACING_UNITS);
}

ombro_status seed_drop(Seed *seed, Vec3d normal, Mote *motes, ombro_error *error)
{
    double radius = 1;
    size_t count;
    while ((count = list_points(seed, normal, radius, NULL)) < seed->count)
        radius *= 1.125;
    Point *points = malloc((count + 1) * sizeof *points);
    if (!points)
        return FAIL_MEMORY(error);
    qsort(points, list_points(seed, normal, radius, points), sizeof *points, compare_points);
    for (uint32_t i = 0; i < seed->count; i++) {
        const Vec3d place = points[i].place;
        motes[i] = (Mote){units_of(place.x),          units_of(place.y),
                          units_of(place.z),          seed->drop << MOTE_NUMBER_BITS | i,
                          v3_from_d3(seed->velocity), 0};
        seed->radius = sqrt(points[i].distance2);
    }
    free(points);
    return OMBRO_OK;
}
