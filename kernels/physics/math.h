/* Vectors and elementary functions that give the same bits in C and in CUDA.
 *
 * Only +, -, *, / and square roots are correctly rounded everywhere, so exp, log and sincos are
 * built from those. Each is good to a few units in the last place. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define OMBRO_FN static __device__ __forceinline__
#else
#define OMBRO_FN static inline
#endif

/* For the few functions that a vector loop must see through. */
#ifdef __CUDACC__
#define OMBRO_HOT_FN OMBRO_FN
#else
#define OMBRO_HOT_FN static inline __attribute__((always_inline))
#endif

/* For what few scenes need, so that it takes no registers from the kernels that may call it. */
#ifdef __CUDACC__
#define OMBRO_RARE_FN inline __device__ __noinline__
#else
#define OMBRO_RARE_FN static __attribute__((noinline, unused))
#endif

#define PI_F 3.14159265f

typedef struct Vec3 {
    float x, y, z;
} Vec3;

typedef struct Box {
    Vec3 min, max;
} Box;

typedef struct SinCos {
    float sin, cos;
} SinCos;

OMBRO_HOT_FN uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

OMBRO_HOT_FN float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Unlike fminf and fmaxf, these agree everywhere on the sign of zero. */
OMBRO_HOT_FN float min_f(float a, float b)
{
    return a < b ? a : b;
}
OMBRO_HOT_FN float max_f(float a, float b)
{
    return a > b ? a : b;
}
OMBRO_HOT_FN float clamp_f(float value, float low, float high)
{
    return min_f(max_f(value, low), high);
}
OMBRO_FN float mix_f(float a, float b, float share_of_b)
{
    return a + (b - a) * share_of_b;
}
OMBRO_FN uint32_t min_u(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}
OMBRO_FN uint32_t max_u(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* Of a value that is first clamped to 0 to `most`, which is below 2^24. */
OMBRO_HOT_FN uint32_t whole_part(float value, uint32_t most)
{
#ifdef __CUDACC__
    return min(__float2uint_rz(value), most);
#else
    return (uint32_t)(int32_t)clamp_f(value, 0, (float)(int32_t)most);
#endif
}

/* The place of the lowest set bit, of which there must be one. */
OMBRO_HOT_FN uint32_t lowest_bit(uint32_t bits)
{
#ifdef __CUDACC__
    return __ffs(bits) - 1;
#else
    return (uint32_t)__builtin_ctz(bits);
#endif
}

/* 1 / value and the square root, correctly rounded, for 2^-100 to 2^100. A GPU's own versions
 * branch to allow for the rest, which keeps a thread from working on several drops at once. */
OMBRO_HOT_FN float ordinary_reciprocal(float value)
{
#ifdef __CUDACC__
    float guess;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(value));
    return fmaf(guess, fmaf(-value, guess, 1), guess);
#else
    return 1 / value;
#endif
}

OMBRO_HOT_FN float ordinary_root(float value)
{
#ifdef __CUDACC__
    float per_root;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(per_root) : "f"(value));
    const float guess = value * per_root;
    return fmaf(fmaf(-guess, guess, value), per_root / 2, guess);
#else
    return sqrtf(value);
#endif
}

/* Natural logarithm of a positive normal number, by the series of 2 atanh. */
OMBRO_HOT_FN float log_f(float value)
{
    const uint32_t shifted = float_bits(value) + (0x3f800000u - 0x3f3504f3u);
    const float exponent = (float)((int32_t)(shifted >> 23) - 127);
    const float near_one = float_from_bits((shifted & 0x7fffffu) + 0x3f3504f3u);
    const float s = (near_one - 1) / (near_one + 1), s2 = s * s;
    const float tail = s2 * (2.0f / 3 + s2 * (2.0f / 5 + s2 * (2.0f / 7 + s2 * (2.0f / 9))));
    return exponent * 0.693359375f + (2 * s + (s * tail - exponent * 2.12194440e-4f));
}

/* Zero below -87; not for arguments above 88. */
OMBRO_FN float exp_f(float value)
{
    if (value < -87)
        return 0;
    const float twos = floorf(value * 1.44269504f + 0.5f);
    const float r = (value - twos * 0.693359375f) + twos * 2.12194440e-4f;
    const float tail = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)));
    const float series = 1 + (r + r * r * (0.5f + r * (1.0f / 6 + r * tail)));
    return series * float_from_bits((uint32_t)((int32_t)twos + 127) << 23);
}

/* For a positive base. */
OMBRO_FN float pow_f(float base, float exponent)
{
    return exp_f(exponent * log_f(base));
}

/* One turn is 360 degrees. Exact at quarter turns. */
OMBRO_FN SinCos sincos_turns(float turns)
{
    const float quarters = floorf(4 * turns + 0.5f);
    const float a = (turns - 0.25f * quarters) * (2 * PI_F), a2 = a * a;
    const float s =
        a + a * a2 * (-1.0f / 6 + a2 * (1.0f / 120 + a2 * (-1.0f / 5040 + a2 * (1.0f / 362880))));
    const float c = 1 + a2 * (-0.5f + a2 * (1.0f / 24 + a2 * (-1.0f / 720 + a2 * (1.0f / 40320))));
    const uint32_t quadrant = (uint32_t)(int32_t)quarters & 3;
    const SinCos turned = {quadrant & 1 ? c : s, quadrant & 1 ? -s : c};
    const SinCos opposite = {-turned.sin, -turned.cos};
    return quadrant & 2 ? opposite : turned;
}

/* The angle of (x, y) for x, y >= 0, in radians. */
OMBRO_FN float angle_in_quadrant(float x, float y)
{
    if (x + y <= 0)
        return 0;
    /* Measured from the diagonal and then halved, the angle is small enough for atan's series. */
    const float slope = (y - x) / (y + x);
    const float t = slope / (1 + sqrtf(1 + slope * slope)), t2 = t * t;
    const float tail = 1.0f / 9 - t2 * (1.0f / 11 - t2 * (1.0f / 13 - t2 * (1.0f / 15)));
    return PI_F / 4 + 2 * t * (1 - t2 * (1.0f / 3 - t2 * (1.0f / 5 - t2 * (1.0f / 7 - t2 * tail))));
}

OMBRO_HOT_FN Vec3 v3(float x, float y, float z)
{
    const Vec3 vector = {x, y, z};
    return vector;
}

OMBRO_HOT_FN Vec3 v3_add(Vec3 a, Vec3 b)
{
    return v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
OMBRO_HOT_FN Vec3 v3_sub(Vec3 a, Vec3 b)
{
    return v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
OMBRO_HOT_FN Vec3 v3_scale(Vec3 a, float factor)
{
    return v3(a.x * factor, a.y * factor, a.z * factor);
}
OMBRO_HOT_FN Vec3 v3_add_scaled(Vec3 a, Vec3 b, float factor)
{
    return v3_add(a, v3_scale(b, factor));
}
OMBRO_FN Vec3 v3_mix(Vec3 a, Vec3 b, float share_of_b)
{
    return v3_add_scaled(a, v3_sub(b, a), share_of_b);
}
OMBRO_HOT_FN float v3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
OMBRO_HOT_FN float v3_length(Vec3 a)
{
    return sqrtf(v3_dot(a, a));
}
OMBRO_HOT_FN Vec3 v3_min(Vec3 a, Vec3 b)
{
    return v3(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z));
}
OMBRO_HOT_FN Vec3 v3_max(Vec3 a, Vec3 b)
{
    return v3(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z));
}

OMBRO_FN float along_axis(Vec3 vector, uint32_t axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

OMBRO_FN Vec3 v3_cross(Vec3 a, Vec3 b)
{
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

OMBRO_FN Vec3 v3_normalize(Vec3 a)
{
    return v3_scale(a, 1 / v3_length(a));
}

OMBRO_FN Vec3 v3_abs(Vec3 a)
{
    return v3(fabsf(a.x), fabsf(a.y), fabsf(a.z));
}

/* A bound on how far rounding can move a point between `a` and `b` along a direction. */
OMBRO_FN float rounding_along(Vec3 direction, Vec3 a, Vec3 b)
{
    return 0x1p-22f * v3_dot(v3_abs(direction), v3_add(v3_abs(a), v3_abs(b)));
}

OMBRO_HOT_FN bool box_contains(Box box, Vec3 point)
{
    return (point.x >= box.min.x) & (point.x <= box.max.x) & (point.y >= box.min.y) &
           (point.y <= box.max.y) & (point.z >= box.min.z) & (point.z <= box.max.z);
}

OMBRO_FN float largest_coordinate(Box box)
{
    const Vec3 largest = v3_max(box.max, v3_scale(box.min, -1));
    return max_f(largest.x, max_f(largest.y, largest.z));
}

OMBRO_FN bool boxes_touch(Box a, Box b)
{
    return (a.min.x <= b.max.x) & (a.max.x >= b.min.x) & (a.min.y <= b.max.y) &
           (a.max.y >= b.min.y) & (a.min.z <= b.max.z) & (a.max.z >= b.min.z);
}

OMBRO_FN Box box_around(Vec3 a, Vec3 b)
{
    const Box box = {v3_min(a, b), v3_max(a, b)};
    return box;
}

OMBRO_FN Box box_joined(Box a, Box b)
{
    const Box box = {v3_min(a.min, b.min), v3_max(a.max, b.max)};
    return box;
}

/* A bit of `corner` for each axis picks its upper end. */
OMBRO_FN Vec3 box_corner(Box box, int corner)
{
    return v3(corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
              corner & 4 ? box.max.z : box.min.z);
}

OMBRO_FN Box box_grown(Box box, float margin)
{
    const Vec3 all = v3(margin, margin, margin);
    return box_around(v3_sub(box.min, all), v3_add(box.max, all));
}
