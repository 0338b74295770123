#include "sim/shapes/rectangle.h"

Rectangle rectangle_facing(const double center[3], const double facing[3], const double size[2])
{
    Rectangle rectangle = {.center = {center[0], center[1], center[2]},
                           .normal = {facing[0], facing[1], facing[2]},
                           .across = {1, 0, 0}};
    double *normal = rectangle.normal, *across = rectangle.across;
    const double length =
        sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (int axis = 0; axis < 3; axis++)
        normal[axis] /= length;
    const double lean = sqrt(normal[0] * normal[0] + normal[2] * normal[2]);
    if (lean > 1e-9) {
        across[0] = normal[2] / lean;
        across[2] = -normal[0] / lean;
    }
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        rectangle.up[axis] = normal[u] * across[v] - normal[v] * across[u];
    }
    rectangle.half_size[0] = size[0] / 2;
    rectangle.half_size[1] = size[1] / 2;
    rectangle.outline.count = 4;
    for (int corner = 0; corner < 4; corner++) {
        const double right = corner == 1 || corner == 2 ? size[0] : -size[0],
                     above = corner >= 2 ? size[1] : -size[1];
        for (int axis = 0; axis < 3; axis++)
            rectangle.outline.corners[corner][axis] =
                rectangle.center[axis] + (right * across[axis] + above * rectangle.up[axis]) / 2;
    }
    return rectangle;
}
