/* Vectors in the plane of a pane. */
#pragma once

#include "kernels/physics/math.h"

typedef struct Vec2 {
    float x, y;
} Vec2;

OMBRO_HOT_FN Vec2 v2(float x, float y)
{
    const Vec2 vector = {x, y};
    return vector;
}

OMBRO_HOT_FN Vec2 v2_scale(Vec2 a, float factor)
{
    return v2(a.x * factor, a.y * factor);
}

OMBRO_HOT_FN Vec2 v2_add_scaled(Vec2 a, Vec2 b, float factor)
{
    return v2(a.x + b.x * factor, a.y + b.y * factor);
}

OMBRO_FN Vec2 v2_mix(Vec2 a, Vec2 b, float share_of_b)
{
    return v2(mix_f(a.x, b.x, share_of_b), mix_f(a.y, b.y, share_of_b));
}

OMBRO_HOT_FN float v2_dot(Vec2 a, Vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

OMBRO_HOT_FN float v2_length(Vec2 a)
{
    return sqrtf(v2_dot(a, a));
}

/* Of length one; zero for a vector too short to have a direction. */
OMBRO_FN Vec2 v2_direction(Vec2 a)
{
    const float length = v2_length(a);
    return v2_scale(a, length > 1e-15f ? 1 / length : 0);
}
