/* A camera for the tests of packing. */
#pragma once

#include "sim/world/world.h"

/* It looks along -z, and takes in half as much to each side as it is far. */
static inline StreakRequest request_ahead(Vec3 eye_m, uint32_t capacity, const OpenRain *rain)
{
    const Vec3 normals[6] = {{1, 0, -0.5f}, {-1, 0, -0.5f}, {0, -1, -0.5f},
                             {0, 1, -0.5f}, {0, 0, -1},     {0, 0, 1}};
    StreakRequest request = {.eye_m = {eye_m.x, eye_m.y, eye_m.z},
                             .capacity = capacity,
                             .wants_ids = true,
                             .open_rain = rain};
    for (int i = 0; i < 6; i++) {
        const Vec3 unit = v3_normalize(normals[i]);
        memcpy(request.planes[i],
               (float[]){unit.x, unit.y, unit.z, (i == 5 ? 1e3f : 0) - v3_dot(unit, eye_m)},
               sizeof request.planes[i]);
    }
    memcpy(request.opening_planes, request.planes, sizeof request.planes);
    return request;
}
