/* An export: what was chosen of a trace, and how far the writing has come. Rows pass a block at a
 * time, so that memory grows neither with the trace nor with a frame. */
#pragma once

#include "sim/base/file.h"
#include "sim/trace/reader.h"

/* Beside a table's own columns: the time and the number of each row's frame. */
enum { TIME_OF_FRAME = MAX_TABLE_COLUMNS, NUMBER_OF_FRAME, MAX_FIELDS = 3 * NUMBER_OF_FRAME };

/* One number of a row. */
typedef struct Field {
    size_t column, component;
} Field;

typedef struct Export {
    ombro_trace_reader *reader;
    ombro_export options;
    double start_s, end_s;
    const char *path; /* NULL for the descriptor */
    ombro_error *error;

    TableId table;
    Field fields[MAX_FIELDS];
    size_t field_count;
    size_t first_frame, end_frame;

    json_t *columns; /* their names in the output */
    char *first_path;
    uint64_t files, rows, bytes;
    Notes notes;
} Export;

/* ---- choice.c ---- */

/* The table, its fields and the frames, from the options. */
ombro_status choose_rows(Export *export);

const ColumnLayout *layout_of(const Export *export, size_t column);

/* A bit for each column that has a field. */
uint32_t chosen_columns(const Export *export);

/* "velocity_x_m_s" */
Words field_name(const Export *export, Field field);

/* ---- export.c ---- */

/* OMBRO_STOPPED if the caller has had enough. */
ombro_status report_progress(Export *export, double done, double all);

/* Refuses the trace's own file. */
ombro_status check_not_input(const Export *export, const char *path);

/* ---- stream.c ---- */

enum { STREAM_ROWS = 4096, SINK_BYTES = 1 << 17 };

/* A block of the chosen columns, and the bytes on their way out. A failure to write is kept in
 * `cause`, for stream_status. */
typedef struct Stream {
    Export *export;
    int64_t values[MAX_TABLE_COLUMNS][2 * STREAM_ROWS];
    Draft draft;
    const char *path;
    int descriptor, cause;
    size_t used;
    char bytes[SINK_BYTES];
} Stream;

/* Without a path it writes to the caller's descriptor. `stream_end` follows a failure too, and
 * publishes the file if it is given OMBRO_OK. */
ombro_status stream_begin(Stream *stream, const char *path);
ombro_status stream_end(Stream *stream, ombro_status status);
ombro_status stream_status(const Stream *stream);

/* `columns` has a bit for each. */
ombro_status stream_read(Stream *stream, uint32_t columns, uint64_t first, size_t count);

void stream_flush(Stream *stream);
void stream_write(Stream *stream, const void *bytes, size_t count);

/* For a few bytes, which the caller then adds to `used`. */
static inline char *stream_room(Stream *stream, size_t bytes)
{
    if (stream->used + bytes > SINK_BYTES)
        stream_flush(stream);
    return stream->bytes + stream->used;
}

/* ---- csv.c, ply.c and copy.c ---- */

static inline bool is_far(const double origin_m[3])
{
    return origin_m[0] != 0 || origin_m[1] != 0 || origin_m[2] != 0;
}

/* One that exists, or a new name without an ending. */
bool names_folder(const char *path);

ombro_status export_csv(Export *export, Stream *stream);
ombro_status export_ply(Export *export, Stream *stream);
ombro_status export_copy(Export *export, Stream *stream);
