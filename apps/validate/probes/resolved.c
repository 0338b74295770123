#include "apps/validate/probes/resolved.h"

#include <stdlib.h>

static double distance_m(const float a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

Shape resolved_shape(ombro_world *world)
{
    const size_t count = column_length(world, "resolved_particles.id");
    float(*places)[3] = read_column(world, "resolved_particles.position", count, sizeof *places);
    float *pressures = read_column(world, "resolved_particles.pressure", count, sizeof *pressures);
    Shape shape = {.count = count};
    for (size_t i = 0; i < 3 * count; i++)
        shape.center_m[i % 3] += places[i / 3][i % 3] / (double)count;
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++)
            shape.variance_m2[axis] +=
                pow(places[i][axis] - shape.center_m[axis], 2) / (double)count;
        shape.farthest_m = fmax(shape.farthest_m, distance_m(places[i], shape.center_m));
    }
    double in_core = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_in_core = distance_m(places[i], shape.center_m) < shape.farthest_m / 2;
        shape.core_pa += is_in_core ? pressures[i] : 0;
        in_core += is_in_core;
    }
    shape.core_pa /= fmax(in_core, 1);
    free(places);
    free(pressures);
    return shape;
}

/* A cap of height h from a sphere of radius 1 has its centre at h (4 - h) / (4 (3 - h)), and a mean
 * square distance from its axis of h (20 - 15 h + 3 h^2) / (10 (3 - h)). */
double cap_angle_deg(Shape shape)
{
    const double wanted = shape.center_m[1] / sqrt(shape.variance_m2[0] + shape.variance_m2[2]);
    double low = 0, high = 2;
    for (int i = 0; i < 40; i++) {
        const double h = (low + high) / 2,
                     ratio = h * (4 - h) / (4 * (3 - h)) /
                             sqrt(h * (20 - 15 * h + 3 * h * h) / (10 * (3 - h)));
        *(ratio < wanted ? &low : &high) = h;
    }
    return acos(1 - low) * 180 / M_PI;
}
