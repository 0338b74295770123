/* The binary numbers of glTF and PLY. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the readers assume little-endian");

typedef enum NumberType {
    NUMBER_INT8,
    NUMBER_UINT8,
    NUMBER_INT16,
    NUMBER_UINT16,
    NUMBER_INT32,
    NUMBER_UINT32,
    NUMBER_FLOAT32,
    NUMBER_FLOAT64,
    NUMBER_INT64,
    NUMBER_UINT64,
} NumberType;

static inline size_t number_size(NumberType type)
{
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 4, 8, 8, 8};
    return sizes[type];
}

/* What stands for 1 where a type holds fractions, such as colours. */
static inline double number_unit(NumberType type)
{
    static const double units[] = {INT8_MAX,   UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX,
                                   UINT32_MAX, 1,         1,         0x1p63,     0x1p64};
    return units[type];
}

static inline double number_at(const char *bytes, NumberType type, bool big_endian)
{
    union {
        char bytes[8];
        int8_t int8;
        uint8_t uint8;
        int16_t int16;
        uint16_t uint16;
        int32_t int32;
        uint32_t uint32;
        float float32;
        double float64;
        int64_t int64;
        uint64_t uint64;
    } value = {{0}};
    const size_t size = number_size(type);
    for (size_t i = 0; i < size; i++)
        value.bytes[i] = bytes[big_endian ? size - 1 - i : i];
    switch (type) {
    case NUMBER_INT8:
        return value.int8;
    case NUMBER_UINT8:
        return value.uint8;
    case NUMBER_INT16:
        return value.int16;
    case NUMBER_UINT16:
        return value.uint16;
    case NUMBER_INT32:
        return value.int32;
    case NUMBER_UINT32:
        return value.uint32;
    case NUMBER_FLOAT32:
        return value.float32;
    case NUMBER_INT64:
        return (double)value.int64;
    case NUMBER_UINT64:
        return (double)value.uint64;
    default:
        return value.float64;
    }
}

/* NaN gives 0. */
static inline float clamp_fraction(double value)
{
    return value > 0 ? (float)(value < 1 ? value : 1) : 0;
}

/* For normals and texture coordinates, where nonsense is no reason to refuse a file. */
static inline float float_or_zero(double value)
{
    return value > -1e30 && value < 1e30 ? (float)value : 0;
}
