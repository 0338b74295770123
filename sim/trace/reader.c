/* What a trace holds. It trusts NSteps and RowsCommitted, not the lengths of datasets. */
#include "sim/base/text.h"
#include "sim/trace/datasets.h"
#include "sim/trace/vtkhdf.h"

#include <stdio.h>

bool is_trace_path(const char *path)
{
    char start[8] = "";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    const bool is_hdf5 = fread(start, 1, sizeof start, file) == sizeof start &&
                         memcmp(start, "\x89HDF\r\n\x1a\n", sizeof start) == 0;
    fclose(file);
    return is_hdf5 || text_ends_with(path, ".vtkhdf");
}

static bool read_attribute(hid_t file, const char *path, const char *name, hid_t type, void *value)
{
    const hid_t attribute = H5Aopen_by_name(file, path, name, H5P_DEFAULT, H5P_DEFAULT),
                space = H5Aget_space(attribute);
    const bool is_read =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return is_read;
}

static bool read_row(hid_t file, const char *path, int64_t row, hid_t type, void *value)
{
    const hid_t dataset = H5Dopen2(file, path, H5P_DEFAULT), space = H5Dget_space(dataset),
                one = H5Screate(H5S_SCALAR);
    const bool is_read =
        H5Sget_simple_extent_ndims(space) == 1 &&
        H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){(hsize_t)row}) >= 0 &&
        H5Dread(dataset, type, one, space, H5P_DEFAULT, value) >= 0;
    H5Sclose(one);
    H5Sclose(space);
    H5Dclose(dataset);
    return is_read;
}

/* A trace has only the tables that were asked for, and none of glass without panes. */
static bool describe_frames(hid_t file, int64_t frames, json_t *facts)
{
    double start_s, end_s;
    int64_t before, last, impacts = 0;
    uint64_t hash;
    char hash_text[17];
    if (!read_row(file, "/VTKHDF/Steps/Values", 0, H5T_NATIVE_DOUBLE, &start_s) ||
        !read_row(file, "/VTKHDF/Steps/Values", frames - 1, H5T_NATIVE_DOUBLE, &end_s) ||
        !read_row(file, "/VTKHDF/Steps/PointOffsets", frames - 1, H5T_NATIVE_INT64, &before) ||
        !read_row(file, "/VTKHDF/NumberOfPoints", frames - 1, H5T_NATIVE_INT64, &last) ||
        !read_row(file, "/ombro/state_hash", frames - 1, H5T_NATIVE_UINT64, &hash) ||
        __builtin_add_overflow(before, last, &last))
        return false;
    read_row(file, "/ombro/impacts/RowsCommitted", frames - 1, H5T_NATIVE_INT64, &impacts);
    text_print(hash_text, sizeof hash_text, "%016llx", (unsigned long long)hash);
    json_t *more =
        json_pack("{sf sf sI sI ss}", "start_s", start_s, "end_s", end_s, "points",
                  (json_int_t)last, "impacts", (json_int_t)impacts, "state_hash", hash_text);
    for (TableId id = GLASS_DROP_TABLE; id <= GLASS_EVENT_TABLE; id++) {
        char path[64];
        int64_t rows;
        text_print(path, sizeof path, "/ombro/%s/RowsCommitted", table_layout(id)->name);
        if (read_row(file, path, frames - 1, H5T_NATIVE_INT64, &rows))
            json_object_set_new(more, table_layout(id)->name, json_integer(rows));
    }
    const bool is_added = json_object_update(facts, more) == 0;
    json_decref(more);
    return is_added;
}

static ombro_status describe(hid_t file, const char *path, json_t **facts, ombro_error *error)
{
    int64_t version, frames, seed;
    double fraction;
    if (file < 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: cannot be opened as HDF5; it is truncated, is not a trace, or is still "
                    "being written",
                    path);
    if (!read_attribute(file, "/ombro", "format_version", H5T_NATIVE_INT64, &version))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is HDF5, but not an Ombro trace; `ombro run --trace` writes those", path);
    if (version > TRACE_VERSION)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: has format version %lld, but this Ombro reads up to %d; upgrade Ombro",
                    path, (long long)version, TRACE_VERSION);
    if (read_attribute(file, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, &frames) &&
        read_attribute(file, "/ombro", "seed", H5T_NATIVE_INT64, &seed) &&
        read_attribute(file, "/ombro", "fraction", H5T_NATIVE_DOUBLE, &fraction) && frames >= 0) {
        *facts =
            json_pack("{ss sI sI sI sf}", "type", "trace", "format_version", (json_int_t)version,
                      "frames", (json_int_t)frames, "seed", (json_int_t)seed, "fraction", fraction);
        if (*facts && (frames == 0 || describe_frames(file, frames, *facts)))
            return OMBRO_OK;
        json_decref(*facts);
    }
    return FAIL(error, OMBRO_BAD_INPUT, "%s: is a damaged trace, with parts missing; run it again",
                path);
}

ombro_status trace_describe(const char *path, json_t **facts, ombro_error *error)
{
    const Hush hush = hdf5_hush();
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    const ombro_status status = describe(file, path, facts, error);
    H5Fclose(file);
    hdf5_unhush(hush);
    return status;
}
