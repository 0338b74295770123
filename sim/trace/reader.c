/* What a trace or a file of fields holds. It trusts NSteps and RowsCommitted, not the lengths of
 * datasets. */
#include "sim/base/text.h"
#include "sim/trace/input.h"
#include "sim/trace/vtkhdf.h"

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

ombro_status trace_describe(const Input *input, json_t **facts, ombro_error *error)
{
    const hid_t file = input->file;
    int64_t frames, seed;
    double fraction;
    if (read_attribute(file, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, &frames) &&
        read_attribute(file, "/ombro", "seed", H5T_NATIVE_INT64, &seed) &&
        read_attribute(file, "/ombro", "fraction", H5T_NATIVE_DOUBLE, &fraction) && frames >= 0) {
        *facts = json_pack("{ss sI sI sI sf}", "type", "trace", "format_version",
                           (json_int_t)input->version, "frames", (json_int_t)frames, "seed",
                           (json_int_t)seed, "fraction", fraction);
        if (*facts && (frames == 0 || describe_frames(file, frames, *facts)))
            return OMBRO_OK;
        json_decref(*facts);
    }
    return FAIL(error, OMBRO_BAD_INPUT, "%s: is a damaged trace, with parts missing; run it again",
                input->path);
}

ombro_status fields_describe(const Input *input, json_t **facts, ombro_error *error)
{
    const hid_t file = input->file;
    int64_t frames, cells;
    double start_s, end_s;
    if (!read_attribute(file, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, &frames) || frames < 1 ||
        !read_row(file, "/VTKHDF/Polygons/NumberOfCells", 0, H5T_NATIVE_INT64, &cells) ||
        !read_row(file, "/VTKHDF/Steps/Values", 0, H5T_NATIVE_DOUBLE, &start_s) ||
        !read_row(file, "/VTKHDF/Steps/Values", frames - 1, H5T_NATIVE_DOUBLE, &end_s) ||
        !isfinite(start_s + end_s))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is a damaged file of fields, with parts missing; run it again",
                    input->path);
    *facts = json_pack("{ss sI sI sI sf sf}", "type", "fields", "format_version",
                       (json_int_t)input->version, "frames", (json_int_t)frames, "cells",
                       (json_int_t)cells, "start_s", start_s, "end_s", end_s);
    return OMBRO_OK;
}
