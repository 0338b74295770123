/* What the readers of VTK's two formats share. Each lists a file's arrays; only those that are
 * wanted are then decoded. */
#pragma once

#include "sim/base/file.h"
#include "sim/base/rows.h"
#include "sim/wind/vtk.h"

typedef struct NumberType {
    enum { NO_NUMBER, SIGNED_NUMBER, UNSIGNED_NUMBER, REAL_NUMBER } kind;
    size_t bytes;
} NumberType;

typedef enum Encoding { AS_TEXT, AS_BYTES, AS_BLOCKS, AS_BASE64_BLOCKS } Encoding;
typedef enum Compressor { UNCOMPRESSED, BY_ZLIB, BY_LZ4, BY_LZMA } Compressor;

typedef struct Array {
    char name[128];
    uint32_t components;
    bool is_of_cells;
    NumberType type;
    Encoding encoding;
    size_t piece;
    int64_t extent[6]; /* of that, in points */
    const char *data, *end;
    bool is_appended;
    uint64_t offset;
    Rows text; /* what an XML element holds */
} Array;

enum { MAX_ARRAYS = 4096 };

typedef struct VtkFile {
    const char *path;
    Bytes bytes;
    ombro_error *error;

    int64_t extent[6];
    double origin[3], spacing[3], direction[9];
    Rows arrays;
    bool is_big_endian;
    size_t length_bytes; /* of the numbers that say how long blocks are */
    Compressor compressor;
} VtkFile;

#define BAD_VTK(file, format, ...) \
    FAIL((file)->error, OMBRO_BAD_INPUT, "%s: " format, (file)->path, __VA_ARGS__)

/* ---- vtk.c ---- */

/* `kind` is what the file holds. The message says how to resample it. */
ombro_status refuse_irregular(const VtkFile *file, const char *kind);

ombro_status check_extent(const VtkFile *file, const int64_t extent[6]);
ombro_status add_array(VtkFile *file, Array **array);

/* Along an axis. */
static inline size_t tuples_along(const int64_t extent[6], bool is_of_cells, size_t axis)
{
    const size_t points = (size_t)(extent[2 * axis + 1] - extent[2 * axis] + 1);
    return points - (is_of_cells && points > 1);
}

static inline size_t tuples_in(const int64_t extent[6], bool is_of_cells)
{
    return tuples_along(extent, is_of_cells, 0) * tuples_along(extent, is_of_cells, 1) *
           tuples_along(extent, is_of_cells, 2);
}

/* ---- legacy.c and xml.c ---- */

ombro_status list_legacy(VtkFile *file);
ombro_status list_xml(VtkFile *file);

/* ---- arrays.c ---- */

/* By the name of either format. */
NumberType vtk_type_named(const char *name);

uint64_t read_whole(const void *bytes, size_t size, bool is_big_endian);

/* Reads a number as C or Fortran write it, after any blanks, and moves past it. */
bool read_decimal(const char **text, const char *end, double *value);

/* `*values` is for free(), after a failure too. */
ombro_status decode_array(const VtkFile *file, const Array *array, float **values);

/* ---- packed.c ---- */

/* The `size` bytes that an array of an XML file stands for. For free(), after a failure too. */
ombro_status unpack_array(const VtkFile *file, const Array *array, size_t size, char **bytes);

ombro_status refuse_short(const VtkFile *file, const Array *array);
