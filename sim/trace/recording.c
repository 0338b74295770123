/* Opens a trace, and checks all of it that says where its rows are. */
#include "sim/trace/recording.h"

#include "sim/base/text.h"
#include "sim/trace/parts.h"

#include <math.h>

/* Deflate packs no tighter than 1032 to 1. */
static const double tightest_packing = 1100;

void complain_of_trace(ombro_recording *recording, ombro_error *error, const char *format, ...)
{
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    text_print_list(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_write(error, "%s: is a damaged or edited trace: %s. Copy it again, or repeat the run",
                recording->path, cause);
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
static ombro_status open_column(ombro_recording *recording, const char *path, Number number,
                                size_t width, uint64_t rows, hid_t *dataset, uint64_t *length,
                                ombro_error *error)
{
    bool is_packed, is_readable;
    hsize_t size[H5S_MAX_RANK] = {0};
    *dataset = open_dataset(recording->input.file, path, &is_packed, &is_readable);
    if (*dataset < 0)
        return BROKEN(recording, error, "%s is missing", path);
    if (!is_readable)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is compressed in a way that this HDF5 cannot undo; repack it with gzip",
                    recording->path);
    const hid_t space = H5Dget_space(*dataset), type = H5Dget_type(*dataset);
    const int rank = H5Sget_simple_extent_dims(space, size, NULL);
    const bool is_typed = H5Tequal(type, number_type(number)) > 0;
    H5Tclose(type);
    H5Sclose(space);
    if (!is_typed || rank != (width ? 2 : 1) || size[1] != width)
        return BROKEN(recording, error, "%s has the wrong type or shape", path);
    const double fitting = (double)recording->file.st_size * (is_packed ? tightest_packing : 1);
    if (size[0] < rows || (double)rows * (double)H5Tget_size(number_type(number)) > fitting)
        return BROKEN(recording, error, "%s lacks some of its %llu rows", path,
                      (unsigned long long)rows);
    if (length)
        *length = (uint64_t)fmin((double)size[0], fitting);
    return OMBRO_OK;
}

static ombro_status open_index(ombro_recording *recording, const char *path, Number number,
                               Index *index, ombro_error *error)
{
    index->type = number_type(number);
    return open_column(recording, path, number, 0, recording->frames, &index->dataset, NULL, error);
}

static bool exists(const ombro_recording *recording, const char *path)
{
    return H5Lexists(recording->input.file, path, H5P_DEFAULT) > 0;
}

/* ---- The header ---- */

static bool read_version(ombro_recording *recording)
{
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, sizeof recording->version - 1);
    const bool is_read =
        read_attribute(recording->input.file, "/ombro", "ombro_version", type, recording->version);
    H5Tclose(type);
    recording->header.version = recording->version;
    return is_read && recording->version[0] &&
           text_is_utf8(recording->version, strlen(recording->version));
}

static ombro_status read_numbers(ombro_recording *recording, ombro_error *error)
{
    const hid_t file = recording->input.file;
    TraceHeader *header = &recording->header;
    const double *origin_m = header->origin_m;
    int64_t frames;
    read_attributes(file, "/ombro", "weather_fingerprints", H5T_NATIVE_UINT64,
                    header->weather_fingerprints, 2);
    read_attribute(file, "/ombro", "glass_min_volume_m3", H5T_NATIVE_DOUBLE,
                   &header->least_glass_m3);
    read_attribute(file, "/ombro", "resolved_fraction", H5T_NATIVE_DOUBLE,
                   &header->resolved_fraction);
    if (!read_attribute(file, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, &frames) || frames < 0)
        return BROKEN(recording, error, "NSteps is missing or negative");
    recording->frames = (size_t)frames;
    header->rank_count = 1;
    read_attribute(file, "/ombro", "rank", H5T_NATIVE_UINT32, &header->rank);
    read_attribute(file, "/ombro", "rank_count", H5T_NATIVE_UINT32, &header->rank_count);
    if (!read_version(recording) || header->rank >= header->rank_count ||
        header->rank_count > OMBRO_MAX_RANKS ||
        !read_attribute(file, "/ombro", "seed", H5T_NATIVE_UINT64, &header->seed) ||
        !read_attribute(file, "/ombro", "dt_s", H5T_NATIVE_DOUBLE, &header->step_s) ||
        !read_attribute(file, "/ombro", "fraction", H5T_NATIVE_DOUBLE, &header->fraction) ||
        !read_attributes(file, "/ombro", "origin_m", H5T_NATIVE_DOUBLE, header->origin_m, 3) ||
        !(header->step_s > 0 && header->step_s <= 1 && header->fraction > 0 &&
          header->fraction <= 1) ||
        !isfinite(origin_m[0] + origin_m[1] + origin_m[2] + header->least_glass_m3))
        return BROKEN(recording, error, "an attribute of /ombro is missing or out of range");
    return OMBRO_OK;
}

static ombro_status read_names(ombro_recording *recording, const char *path, char ***texts,
                               size_t *count, ombro_error *error)
{
    const hid_t dataset = H5Dopen2(recording->input.file, path, H5P_DEFAULT);
    *texts = read_texts(dataset, count);
    H5Dclose(dataset);
    bool is_text = *texts;
    for (size_t i = 0; is_text && i < *count; i++)
        is_text = text_is_utf8((*texts)[i], strlen((*texts)[i]));
    /* A folder's name need not be text. */
    return is_text || (*texts && strcmp(path, "/ombro/folder") == 0)
               ? OMBRO_OK
               : BROKEN(recording, error, "%s is missing, or is not UTF-8 of fixed length", path);
}

static ombro_status read_header(ombro_recording *recording, ombro_error *error)
{
    static const char *const paths[] = {"/ombro/scene", "/ombro/first_scene", "/ombro/folder"};
    TraceHeader *header = &recording->header;
    const char **texts[] = {&header->scene_yaml, &header->first_scene_yaml, &header->folder};
    size_t count;
    TRY(read_numbers(recording, error));
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        TRY(read_names(recording, paths[i], &recording->texts[i], &count, error));
        if (count != 1)
            return BROKEN(recording, error, "%s is not one text", paths[i]);
        *texts[i] = recording->texts[i][0];
    }
    TRY(read_names(recording, "/ombro/object_names", &recording->texts[3], &header->object_count,
                   error));
    header->object_names = (const char *const *)recording->texts[3];
    hid_t dataset = 0;
    uint64_t objects = 0;
    ombro_status status =
        open_column(recording, "/ombro/fingerprints", UINT64, 0, 0, &dataset, &objects, error);
    header->fingerprints = recording->fingerprints =
        calloc(header->object_count + 1, sizeof(uint64_t));
    header->pane_count = header->object_count - objects;
    if (status == OMBRO_OK && !header->fingerprints)
        status = FAIL_MEMORY(error);
    if (status == OMBRO_OK &&
        (objects > header->object_count ||
         !read_rows(dataset, H5T_NATIVE_UINT64, 0, objects, 0, recording->fingerprints)))
        status = BROKEN(recording, error, "/ombro/fingerprints does not suit the objects");
    H5Dclose(dataset);
    return status;
}

/* ---- Frames and tables ---- */

static ombro_status check_times(ombro_recording *recording, ombro_error *error)
{
    const double step_s = recording->header.step_s;
    double before = -1;
    for (size_t frame = 0; frame < recording->frames; frame++) {
        const double steps = frame_time_s(recording, frame) / step_s;
        TRY(recording_status(recording, error));
        if (!(round(steps) > before && steps < 0x1p52 && fabs(steps - round(steps)) < 0.25))
            return BROKEN(recording, error,
                          "frame %zu is not a whole number of steps after the one before", frame);
        before = round(steps);
    }
    return OMBRO_OK;
}

static ombro_status count_rows(ombro_recording *recording, TableId id, ombro_error *error)
{
    Stored *table = &recording->tables[id];
    if (id == FRAME_TABLE) {
        table->rows = recording->frames;
        return OMBRO_OK;
    }
    if (is_in_parts(recording, id)) {
        table->rows = rows_before(recording, id, recording->frames);
        return recording_status(recording, error);
    }
    const Words path =
        id == DROP_TABLE ? (Words){"/VTKHDF/Steps/PointOffsets"} : column_path(id, "RowsCommitted");
    TRY(open_index(recording, path.text, INT64, &table->ends, error));
    for (size_t frame = 0; frame < recording->frames; frame++) {
        const uint64_t end = rows_before(recording, id, frame + 1);
        TRY(recording_status(recording, error));
        if (end < table->rows || end > INT64_MAX ||
            (id == DROP_TABLE && index_at(recording, &table->ends, frame) != table->rows))
            return BROKEN(recording, error, "%s does not add up at frame %zu", path.text, frame);
        table->rows = end;
    }
    return OMBRO_OK;
}

/* A closed trace may have edits after its last frame. The log's check finds how many of the other
 * rows those use. */
static ombro_status open_table(ombro_recording *recording, TableId id, uint64_t closing_edits,
                               ombro_error *error)
{
    const TableLayout *layout = table_layout(id);
    Stored *table = &recording->tables[id];
    const bool may_lack =
        H5Aexists_by_name(recording->input.file, "/ombro", "lacks_columns", H5P_DEFAULT) > 0;
    uint64_t length = 0, shortest = UINT64_MAX;
    recording->header.has_table[id] = true;
    TRY(count_rows(recording, id, error));
    if (id == EDIT_TABLE && closing_edits > table->rows)
        table->rows = closing_edits;
    for (size_t i = 0; i < layout->column_count; i++) {
        const ColumnLayout *column = &layout->columns[i];
        const Words path = column_path(id, column->name);
        if (may_lack && !is_needed_column(id, i) && !exists(recording, path.text)) {
            recording->header.left_out[id] |= 1u << i;
            continue;
        }
        TRY(open_column(recording, path.text, column->number, column->width,
                        is_in_parts(recording, id) ? 0 : table->rows, &table->columns[i], &length,
                        error));
        shortest = length < shortest ? length : shortest;
    }
    if (is_log_table(id) && id != EDIT_TABLE && closing_edits > 0)
        table->rows = shortest;
    return OMBRO_OK;
}

static ombro_status read_structure(ombro_recording *recording, bool is_part, ombro_error *error)
{
    uint64_t closing_edits = 0;
    if (recording->input.content != TRACE_FILE)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is %s, not a trace; `ombro run --trace FILE` writes one", recording->path,
                    content_name(recording->input.content));
    stat(recording->path, &recording->file);
    TRY(read_header(recording, error));
    const size_t own_frames = recording->frames;
    if (recording->header.rank_count > 1 && !is_part)
        TRY(parts_open(recording, error));
    TRY(open_index(recording, "/VTKHDF/Steps/Values", FLOAT64, &recording->times, error));
    TRY(open_index(recording, "/ombro/state_hash", UINT64, &recording->hashes, error));
    TRY(open_index(recording, "/VTKHDF/NumberOfPoints", INT64, &recording->point_counts, error));
    TRY(check_times(recording, error));
    if (recording->frames == own_frames)
        read_attribute(recording->input.file, "/ombro/edits", "RowsAtClose", H5T_NATIVE_UINT64,
                       &closing_edits);
    for (TableId id = 0; id < ALL_TABLES; id++) {
        char group[64];
        text_print(group, sizeof group, "/ombro/%s", table_layout(id)->name);
        if (id >= FIRST_LOG_TABLE || exists(recording, group))
            TRY(open_table(recording, id, closing_edits, error));
    }
    return OMBRO_OK;
}

ombro_status open_trace_file(const char *path, bool is_part, ombro_recording **recording,
                             ombro_error *error)
{
    *recording = NULL;
    ombro_recording *made = calloc(1, sizeof *made);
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
        *recording = made;
    else
        ombro_recording_close(made);
    return status;
}

ombro_status ombro_recording_open(const char *path, ombro_recording **recording, ombro_error *error)
{
    REQUIRE(path && recording, error);
    return open_trace_file(path, false, recording, error);
}

void ombro_recording_close(ombro_recording *recording)
{
    if (!recording)
        return;
    parts_close(recording->parts);
    recording->input.hush = hdf5_hush();
    H5Dclose(recording->times.dataset);
    H5Dclose(recording->hashes.dataset);
    H5Dclose(recording->point_counts.dataset);
    for (Stored *table = recording->tables; table < recording->tables + ALL_TABLES; table++) {
        H5Dclose(table->ends.dataset);
        for (size_t i = 0; i < MAX_TABLE_COLUMNS; i++)
            H5Dclose(table->columns[i]);
    }
    input_close(&recording->input);
    for (size_t i = 0; i < COUNT_OF(recording->texts); i++)
        free(recording->texts[i]);
    log_free(&recording->log);
    free(recording->fingerprints);
    free(recording->path);
    free(recording);
}
