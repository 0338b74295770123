#include "sim/resolved/seeding.h"

#include "kernels/physics/random.h"

#include <stdlib.h>

/* Each way; a perfect lattice would flow more easily along its planes. */
static const double shake = 0.125;

typedef struct Point {
    double distance2;
    uint32_t x, y, z, order;
} Point;

static int compare_points(const void *a, const void *b)
{
    const Point *first = a, *second = b;
    if (first->distance2 != second->distance2)
        return first->distance2 > second->distance2 ? 1 : -1;
    return (first->order > second->order) - (first->order < second->order);
}

double seed_distance2(const Seed *seed, Vec3d place)
{
    const Vec3d offset = d3_sub(place, seed->center);
    const double along = d3_dot(offset, seed->up);
    return d3_dot(offset, offset) + along * along * (1 / (seed->stretch * seed->stretch) - 1);
}

static double shaken(int cell, uint64_t bits)
{
    return cell + 0.5 + shake * ((double)(bits & 0xffff) / 0x8000 - 1);
}

/* Those within the radius. `points` may be NULL. */
static uint32_t list_points(const Seed *seed, bool has_surface, uint64_t key, double radius,
                            Point *points)
{
    const int reach = (int)(radius * fmax(seed->stretch, 1)) + 2;
    const int x0 = (int)seed->center.x, y0 = (int)seed->center.y, z0 = (int)seed->center.z;
    uint32_t count = 0;
    for (int y = has_surface && y0 < reach ? 0 : y0 - reach; y <= y0 + reach; y++)
        for (int z = z0 - reach; z <= z0 + reach; z++)
            for (int x = x0 - reach; x <= x0 + reach; x++) {
                const uint64_t bits =
                    hash_with(hash_with(key, (uint32_t)y), join_bits((uint32_t)x, (uint32_t)z));
                const Vec3d place = {shaken(x, bits), shaken(y, bits >> 16), shaken(z, bits >> 32)};
                const double distance2 = seed_distance2(seed, place);
                if (distance2 > radius * radius)
                    continue;
                if (points)
                    points[count] = (Point){distance2, mote_units(place.x), mote_units(place.y),
                                            mote_units(place.z), count};
                count++;
            }
    return count;
}

ombro_status seed_drop(Seed *seed, bool has_surface, uint64_t random_seed, Mote *motes,
                       ombro_error *error)
{
    const uint64_t key = hash_with(hash_with(0, random_seed), seed->drop);
    double radius = 0.63 * pow_f((float)(seed->count / seed->stretch), 1.0f / 3);
    uint32_t count;
    while ((count = list_points(seed, has_surface, key, radius, NULL)) < seed->count)
        radius *= 1.0625;
    Point *points = calloc((size_t)count + 1, sizeof *points);
    if (!points)
        return FAIL_MEMORY(error);
    qsort(points, list_points(seed, has_surface, key, radius, points), sizeof *points,
          compare_points);
    for (uint32_t i = 0; i < seed->count; i++) {
        const Point point = points[i];
        motes[i] = (Mote){
            .x = point.x, .y = point.y, .z = point.z, .id = seed->drop << MOTE_NUMBER_BITS | i};
        seed->radius = sqrt(point.distance2);
    }
    free(points);
    return OMBRO_OK;
}
