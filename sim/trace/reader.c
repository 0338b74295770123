/* Opens a trace, and checks all of it that says where its rows are. */
#include "sim/trace/reader.h"

#include "sim/base/text.h"
#include "sim/trace/parts.h"

#include <math.h>

/* Deflate packs no tighter than 1032 to 1. */
static const double tightest_packing = 1100;

void complain_of_trace(ombro_trace_reader *reader, ombro_error *error, const char *format, ...)
{
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    text_print_list(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_write(error, "%s: is a damaged or edited trace: %s. Copy it again, or repeat the run",
                reader->path, cause);
}

/* ---- Datasets ---- */

/* A compressed chunk is unpacked whole, so the latest is kept; other rows come straight. */
static hid_t open_dataset(hid_t file, const char *path, bool *is_packed, bool *is_readable)
{
    hid_t dataset = H5Dopen2(file, path, H5P_DEFAULT);
    const hid_t layout = H5Dget_create_plist(dataset), access = H5Pcreate(H5P_DATASET_ACCESS);
    const bool is_inside =
        H5Pget_external_count(layout) == 0 && H5Pget_layout(layout) != H5D_VIRTUAL;
    *is_packed = H5Pget_nfilters(layout) > 0;
    *is_readable = !*is_packed || H5Pall_filters_avail(layout) > 0;
    H5Pset_chunk_cache(access, 1, *is_packed ? 256 << 20 : 0, 1);
    H5Dclose(dataset);
    dataset = is_inside ? H5Dopen2(file, path, access) : H5I_INVALID_HID;
    H5Pclose(access);
    H5Pclose(layout);
    return dataset;
}

/* `length`, unless NULL, gets the rows that it has room for. */
static ombro_status open_column(ombro_trace_reader *reader, const char *path, Number number,
                                size_t width, uint64_t rows, hid_t *dataset, uint64_t *length,
                                ombro_error *error)
{
    bool is_packed, is_readable;
    hsize_t size[H5S_MAX_RANK] = {0};
    *dataset = open_dataset(reader->input.file, path, &is_packed, &is_readable);
    if (*dataset < 0)
        return BROKEN(reader, error, "%s is missing", path);
    if (!is_readable)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is compressed in a way that this HDF5 cannot undo; repack it with gzip",
                    reader->path);
    const hid_t space = H5Dget_space(*dataset), type = H5Dget_type(*dataset);
    const int rank = H5Sget_simple_extent_dims(space, size, NULL);
    const bool is_typed = H5Tequal(type, number_type(number)) > 0;
    H5Tclose(type);
    H5Sclose(space);
    if (!is_typed || rank != (width ? 2 : 1) || size[1] != width)
        return BROKEN(reader, error, "%s has the wrong type or shape", path);
    const double fitting = (double)reader->file.st_size * (is_packed ? tightest_packing : 1);
    if (size[0] < rows || (double)rows * (double)H5Tget_size(number_type(number)) > fitting)
        return BROKEN(reader, error, "%s lacks some of its %llu rows", path,
                      (unsigned long long)rows);
    if (length)
        *length = (uint64_t)fmin((double)size[0], fitting);
    return OMBRO_OK;
}

static ombro_status open_index(ombro_trace_reader *reader, const char *path, Number number,
                               Index *index, ombro_error *error)
{
    index->type = number_type(number);
    return open_column(reader, path, number, 0, reader->frames, &index->dataset, NULL, error);
}

static bool exists(const ombro_trace_reader *reader, const char *path)
{
    return H5Lexists(reader->input.file, path, H5P_DEFAULT) > 0;
}

/* ---- The header ---- */

static bool read_version(ombro_trace_reader *reader)
{
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, sizeof reader->version - 1);
    const bool is_read =
        read_attribute(reader->input.file, "/ombro", "ombro_version", type, reader->version);
    H5Tclose(type);
    reader->header.version = reader->version;
    return is_read && reader->version[0] && text_is_utf8(reader->version, strlen(reader->version));
}

static ombro_status read_numbers(ombro_trace_reader *reader, ombro_error *error)
{
    const hid_t file = reader->input.file;
    TraceHeader *header = &reader->header;
    const double *origin_m = header->origin_m;
    int64_t frames;
    read_attributes(file, "/ombro", "weather_fingerprints", H5T_NATIVE_UINT64,
                    header->weather_fingerprints, 2);
    read_attribute(file, "/ombro", "glass_min_volume_m3", H5T_NATIVE_DOUBLE,
                   &header->least_glass_m3);
    read_attribute(file, "/ombro", "resolved_fraction", H5T_NATIVE_DOUBLE,
                   &header->resolved_fraction);
    if (!read_attribute(file, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, &frames) || frames < 0)
        return BROKEN(reader, error, "NSteps is missing or negative");
    reader->frames = (size_t)frames;
    header->rank_count = 1;
    read_attribute(file, "/ombro", "rank", H5T_NATIVE_UINT32, &header->rank);
    read_attribute(file, "/ombro", "rank_count", H5T_NATIVE_UINT32, &header->rank_count);
    if (!read_version(reader) || header->rank >= header->rank_count ||
        header->rank_count > OMBRO_MAX_RANKS ||
        !read_attribute(file, "/ombro", "seed", H5T_NATIVE_UINT64, &header->seed) ||
        !read_attribute(file, "/ombro", "dt_s", H5T_NATIVE_DOUBLE, &header->step_s) ||
        !read_attribute(file, "/ombro", "fraction", H5T_NATIVE_DOUBLE, &header->fraction) ||
        !read_attributes(file, "/ombro", "origin_m", H5T_NATIVE_DOUBLE, header->origin_m, 3) ||
        !(header->step_s > 0 && header->step_s <= 1 && header->fraction > 0 &&
          header->fraction <= 1) ||
        !isfinite(origin_m[0] + origin_m[1] + origin_m[2] + header->least_glass_m3))
        return BROKEN(reader, error, "an attribute of /ombro is missing or out of range");
    return OMBRO_OK;
}

static ombro_status read_names(ombro_trace_reader *reader, const char *path, char ***texts,
                               size_t *count, ombro_error *error)
{
    const hid_t dataset = H5Dopen2(reader->input.file, path, H5P_DEFAULT);
    *texts = read_texts(dataset, count);
    H5Dclose(dataset);
    bool is_text = *texts;
    for (size_t i = 0; is_text && i < *count; i++)
        is_text = text_is_utf8((*texts)[i], strlen((*texts)[i]));
    /* A folder's name need not be text. */
    return is_text || (*texts && strcmp(path, "/ombro/folder") == 0)
               ? OMBRO_OK
               : BROKEN(reader, error, "%s is missing, or is not UTF-8 of fixed length", path);
}

static ombro_status read_header(ombro_trace_reader *reader, ombro_error *error)
{
    static const char *const paths[] = {"/ombro/scene", "/ombro/first_scene", "/ombro/folder"};
    TraceHeader *header = &reader->header;
    const char **texts[] = {&header->scene_yaml, &header->first_scene_yaml, &header->folder};
    size_t count;
    TRY(read_numbers(reader, error));
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        TRY(read_names(reader, paths[i], &reader->texts[i], &count, error));
        if (count != 1)
            return BROKEN(reader, error, "%s is not one text", paths[i]);
        *texts[i] = reader->texts[i][0];
    }
    TRY(read_names(reader, "/ombro/object_names", &reader->texts[3], &header->object_count, error));
    header->object_names = (const char *const *)reader->texts[3];
    if (exists(reader, "/ombro/resolved_drop_names"))
        TRY(read_names(reader, "/ombro/resolved_drop_names", &reader->texts[4],
                       &header->resolved_drop_count, error));
    header->resolved_drop_names = (const char *const *)reader->texts[4];
    hid_t dataset = 0;
    uint64_t objects = 0;
    ombro_status status =
        open_column(reader, "/ombro/fingerprints", UINT64, 0, 0, &dataset, &objects, error);
    header->fingerprints = reader->fingerprints =
        calloc(header->object_count + 1, sizeof(uint64_t));
    header->pane_count = header->object_count - objects;
    if (status == OMBRO_OK && !header->fingerprints)
        status = FAIL_MEMORY(error);
    if (status == OMBRO_OK &&
        (objects > header->object_count ||
         !read_rows(dataset, H5T_NATIVE_UINT64, 0, objects, 0, reader->fingerprints)))
        status = BROKEN(reader, error, "/ombro/fingerprints does not suit the objects");
    H5Dclose(dataset);
    return status;
}

/* ---- Frames and tables ---- */

static ombro_status check_times(ombro_trace_reader *reader, ombro_error *error)
{
    const double step_s = reader->header.step_s;
    double before = -1;
    for (size_t frame = 0; frame < reader->frames; frame++) {
        const double steps = frame_time_s(reader, frame) / step_s;
        TRY(reader_status(reader, error));
        if (!(round(steps) > before && steps < 0x1p52 && fabs(steps - round(steps)) < 0.25))
            return BROKEN(reader, error,
                          "frame %zu is not a whole number of steps after the one before", frame);
        before = round(steps);
    }
    return OMBRO_OK;
}

static ombro_status count_rows(ombro_trace_reader *reader, TableId id, ombro_error *error)
{
    Stored *table = &reader->tables[id];
    if (id == FRAME_TABLE) {
        table->rows = reader->frames;
        return OMBRO_OK;
    }
    if (is_in_parts(reader, id)) {
        table->rows = rows_before(reader, id, reader->frames);
        return reader_status(reader, error);
    }
    const Words path =
        id == DROP_TABLE ? (Words){"/VTKHDF/Steps/PointOffsets"} : column_path(id, "RowsCommitted");
    TRY(open_index(reader, path.text, INT64, &table->ends, error));
    for (size_t frame = 0; frame < reader->frames; frame++) {
        const uint64_t end = rows_before(reader, id, frame + 1);
        TRY(reader_status(reader, error));
        if (end < table->rows || end > INT64_MAX ||
            (id == DROP_TABLE && index_at(reader, &table->ends, frame) != table->rows))
            return BROKEN(reader, error, "%s does not add up at frame %zu", path.text, frame);
        table->rows = end;
    }
    return OMBRO_OK;
}

/* A closed trace may have edits after its last frame. The log's check finds how many of the other
 * rows those use. */
static ombro_status open_table(ombro_trace_reader *reader, TableId id, uint64_t closing_edits,
                               ombro_error *error)
{
    const TableLayout *layout = table_layout(id);
    Stored *table = &reader->tables[id];
    const bool may_lack =
        H5Aexists_by_name(reader->input.file, "/ombro", "lacks_columns", H5P_DEFAULT) > 0;
    uint64_t length = 0, shortest = UINT64_MAX;
    reader->header.has_table[id] = true;
    TRY(count_rows(reader, id, error));
    if (id == EDIT_TABLE && closing_edits > table->rows)
        table->rows = closing_edits;
    for (size_t i = 0; i < layout->column_count; i++) {
        const ColumnLayout *column = &layout->columns[i];
        const Words path = column_path(id, column->name);
        if (may_lack && !is_needed_column(id, i) && !exists(reader, path.text)) {
            reader->header.left_out[id] |= 1u << i;
            continue;
        }
        TRY(open_column(reader, path.text, column->number, column->width,
                        is_in_parts(reader, id) ? 0 : table->rows, &table->columns[i], &length,
                        error));
        shortest = length < shortest ? length : shortest;
    }
    if (is_log_table(id) && id != EDIT_TABLE && closing_edits > 0)
        table->rows = shortest;
    return OMBRO_OK;
}

static ombro_status read_structure(ombro_trace_reader *reader, bool is_part, ombro_error *error)
{
    uint64_t closing_edits = 0;
    if (reader->input.content != TRACE_FILE)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is %s, not a trace; `ombro run --trace FILE` writes one", reader->path,
                    content_name(reader->input.content));
    stat(reader->path, &reader->file);
    TRY(read_header(reader, error));
    const size_t own_frames = reader->frames;
    if (reader->header.rank_count > 1 && !is_part)
        TRY(parts_open(reader, error));
    TRY(open_index(reader, "/VTKHDF/Steps/Values", FLOAT64, &reader->times, error));
    TRY(open_index(reader, "/ombro/state_hash", UINT64, &reader->hashes, error));
    TRY(open_index(reader, "/VTKHDF/NumberOfPoints", INT64, &reader->point_counts, error));
    TRY(check_times(reader, error));
    if (reader->frames == own_frames)
        read_attribute(reader->input.file, "/ombro/edits", "RowsAtClose", H5T_NATIVE_UINT64,
                       &closing_edits);
    for (TableId id = 0; id < ALL_TABLES; id++) {
        char group[64];
        text_print(group, sizeof group, "/ombro/%s", table_layout(id)->name);
        if (id >= FIRST_LOG_TABLE || exists(reader, group))
            TRY(open_table(reader, id, closing_edits, error));
    }
    return OMBRO_OK;
}

ombro_status open_trace_file(const char *path, bool is_part, ombro_trace_reader **reader,
                             ombro_error *error)
{
    *reader = NULL;
    ombro_trace_reader *made = calloc(1, sizeof *made);
    if (made)
        made->path = strdup(path);
    ombro_status status =
        made && made->path ? input_open(&made->input, made->path, error) : FAIL_MEMORY(error);
    if (status != OMBRO_OK) {
        free(made ? made->path : NULL);
        free(made);
        return status;
    }
    status = read_structure(made, is_part, error);
    made->input.has_failed |= status != OMBRO_OK && made->input.content == TRACE_FILE;
    hdf5_unhush(made->input.hush);
    if (status == OMBRO_OK)
        *reader = made;
    else
        ombro_trace_reader_close(made);
    return status;
}

ombro_status ombro_trace_reader_open(const char *path, ombro_trace_reader **reader,
                                     ombro_error *error)
{
    REQUIRE(path && reader, error);
    return open_trace_file(path, false, reader, error);
}

void ombro_trace_reader_close(ombro_trace_reader *reader)
{
    if (!reader)
        return;
    parts_close(reader->parts);
    reader->input.hush = hdf5_hush();
    H5Dclose(reader->times.dataset);
    H5Dclose(reader->hashes.dataset);
    H5Dclose(reader->point_counts.dataset);
    for (Stored *table = reader->tables; table < reader->tables + ALL_TABLES; table++) {
        H5Dclose(table->ends.dataset);
        for (size_t i = 0; i < MAX_TABLE_COLUMNS; i++)
            H5Dclose(table->columns[i]);
    }
    input_close(&reader->input);
    for (size_t i = 0; i < COUNT_OF(reader->texts); i++)
        free(reader->texts[i]);
    log_free(&reader->log);
    free(reader->fingerprints);
    free(reader->path);
    free(reader);
}
