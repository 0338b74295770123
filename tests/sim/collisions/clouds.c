#include "tests/sim/collisions/clouds.h"

#include <stdlib.h>

void add_cloud(ombro_world *world, Cloud cloud)
{
    const size_t count = cloud.count;
    double *places = must_allocate(7 * count, sizeof *places), *speeds = places + 3 * count,
           *sizes = places + 6 * count;
    uint64_t random = count;
    for (size_t i = 0; i < 3 * count; i++) {
        places[i] = cloud.center_m[i % 3] + cloud.side_m * (next_random(&random) - 0.5);
        speeds[i] = cloud.velocity_m_s[i % 3] + cloud.scatter_m_s * (2 * next_random(&random) - 1);
    }
    for (size_t i = 0; i < count; i++)
        sizes[i] =
            1e-3 * (cloud.least_mm + (cloud.most_mm - cloud.least_mm) * next_random(&random));
    assert_ok(ombro_world_add_drops(world, count, places, speeds, sizes, NULL, &error));
    free(places);
}

int64_t add_drop(ombro_world *world, const double position_m[3], const double velocity_m_s[3],
                 double diameter_mm)
{
    int64_t id = 0;
    assert_ok(ombro_world_add_drops(world, 1, position_m, velocity_m_s,
                                    (double[]){1e-3 * diameter_mm}, &id, &error));
    return id;
}
