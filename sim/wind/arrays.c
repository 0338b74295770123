/* From an array's text or bytes to floats. */
#include "sim/base/text.h"
#include "sim/wind/reading.h"

#include <math.h>

NumberType vtk_type_named(const char *name)
{
    static const struct {
        const char *names;
        NumberType type;
    } types[] = {{"int8 char signed_char", {SIGNED_NUMBER, 1}},
                 {"uint8 unsigned_char", {UNSIGNED_NUMBER, 1}},
                 {"int16 short", {SIGNED_NUMBER, 2}},
                 {"uint16 unsigned_short", {UNSIGNED_NUMBER, 2}},
                 {"int32 int vtkidtype vtktypeint32", {SIGNED_NUMBER, 4}},
                 {"uint32 unsigned_int vtktypeuint32", {UNSIGNED_NUMBER, 4}},
                 {"int64 long vtktypeint64", {SIGNED_NUMBER, 8}},
                 {"uint64 unsigned_long vtktypeuint64", {UNSIGNED_NUMBER, 8}},
                 {"float32 float", {REAL_NUMBER, 4}},
                 {"float64 double", {REAL_NUMBER, 8}}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_is_among(name, types[i].names))
            return types[i].type;
    return (NumberType){NO_NUMBER, 0};
}

uint64_t read_whole(const void *bytes, size_t size, bool is_big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | ((const unsigned char *)bytes)[is_big_endian ? i : size - 1 - i];
    return value;
}

static double read_binary(const char *bytes, NumberType type, bool is_big_endian)
{
    const uint64_t bits = read_whole(bytes, type.bytes, is_big_endian);
    if (type.kind != REAL_NUMBER) {
        const uint64_t sign =
            type.kind == SIGNED_NUMBER ? (uint64_t)1 << (8 * type.bytes - 1) % 64 : 0;
        return (double)(bits & ~sign) - (double)(bits & sign);
    }
    double wide;
    float narrow;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    return type.bytes == 8 ? wide : narrow;
}

bool read_decimal(const char **text, const char *end, double *value)
{
    char word[64], *rest;
    size_t length = 0;
    while (*text < end && (unsigned char)**text <= ' ')
        ++*text;
    for (; *text < end && (unsigned char)**text > ' ' && length + 1 < sizeof word;
         ++*text, length++)
        word[length] = (char)((**text | 32) == 'd' && length > 0 ? 'e' : **text);
    word[length] = '\0';
    *value = text_to_number(word, &rest);
    return length > 0 && length + 1 < sizeof word && !*rest;
}

static float narrowed(double value)
{
    return fabs(value) < 1e38 ? (float)value : NAN;
}

ombro_status refuse_short(const VtkFile *file, const Array *array)
{
    return BAD_VTK(file, "array '%s' is cut short or damaged; write or copy the file again",
                   array->name);
}

static ombro_status read_text(const VtkFile *file, const Array *array, size_t count, float *values)
{
    const char *text = array->data;
    for (size_t i = 0; i < count; i++) {
        double value;
        if (!read_decimal(&text, array->end, &value))
            return text >= array->end
                       ? refuse_short(file, array)
                       : BAD_VTK(
                             file,
                             "value %zu of array '%s' is no number; write it with a decimal point",
                             i + 1, array->name);
        values[i] = narrowed(value);
    }
    double surplus;
    if (read_decimal(&text, array->end, &surplus))
        return BAD_VTK(file,
                       "array '%s' has more values than the %zu %s of its Extent; mend that, which "
                       "gives the first and last points, not cells",
                       array->name, count / array->components,
                       array->is_of_cells ? "cells" : "points");
    return OMBRO_OK;
}

ombro_status decode_array(const VtkFile *file, const Array *array, float **values)
{
    const size_t count = tuples_in(array->extent, array->is_of_cells) * array->components,
                 room = (size_t)(array->end - array->data);
    char *unpacked = NULL;
    *values = NULL;
    if (array->type.kind == NO_NUMBER)
        return BAD_VTK(file, "array '%s' does not hold numbers; choose another with wind.array",
                       array->name);
    if (array->encoding == AS_TEXT && room < count)
        return refuse_short(file, array);
    ombro_status status = array->encoding >= AS_BLOCKS
                              ? unpack_array(file, array, count * array->type.bytes, &unpacked)
                              : OMBRO_OK;
    if (status == OMBRO_OK && !(*values = malloc(count * sizeof **values)))
        status = FAIL_MEMORY(file->error);
    if (status == OMBRO_OK && array->encoding == AS_TEXT)
        status = read_text(file, array, count, *values);
    const char *bytes = unpacked ? unpacked : array->data;
    for (size_t i = 0; status == OMBRO_OK && array->encoding != AS_TEXT && i < count; i++)
        (*values)[i] =
            narrowed(read_binary(bytes + i * array->type.bytes, array->type, file->is_big_endian));
    free(unpacked);
    return status;
}
