/* The one reader of traces. It trusts NSteps and RowsCommitted, not the lengths of datasets, and
 * checks every shape and offset when it opens the file. */
#pragma once

#include "sim/trace/input.h"
#include "sim/trace/layout.h"

#include <ombro/trace_reader.h>
#include <sys/stat.h>

enum { PAGE_FRAMES = 512 };

/* A dataset with an eight-byte number for each frame, of which only a page is in memory. */
typedef struct Index {
    hid_t dataset, type;
    size_t page; /* from 1 on; 0 for none */
    uint64_t values[PAGE_FRAMES];
} Index;

/* A column that is not there has no id. */
typedef struct Stored {
    hid_t columns[MAX_TABLE_COLUMNS];
    Index ends; /* for the drops, their first rows */
    uint64_t rows;
} Stored;

typedef struct Parts Parts;

struct ombro_trace_reader {
    Input input;
    char *path;
    struct stat file;
    TraceHeader header; /* without chunk_rows */
    char version[32];
    char **texts[5]; /* that the header points into */
    uint64_t *fingerprints;
    size_t frames;
    Index times, hashes, point_counts;
    Stored tables[ALL_TABLES];
    EditLog log;
    bool has_log; /* once ombro_trace_reader_edits has read it */
    Parts *parts; /* NULL unless ranks wrote it */
};

/* ---- reader.c ---- */

/* A file that is opened as a part is read by itself. */
ombro_status open_trace_file(const char *path, bool is_part, ombro_trace_reader **reader,
                             ombro_error *error);

/* `return BROKEN(reader, error, "%s is missing", name);` */
#define BROKEN(...) (complain_of_trace(__VA_ARGS__), OMBRO_BAD_INPUT)
void complain_of_trace(ombro_trace_reader *reader, ombro_error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* ---- columns.c. These hush HDF5 themselves. ---- */

/* If the file can no longer be read, they give zeros, and reader_status says so. */
double frame_time_s(ombro_trace_reader *reader, size_t frame);
uint64_t frame_hash(ombro_trace_reader *reader, size_t frame);
uint64_t frame_step(ombro_trace_reader *reader, size_t frame);
uint64_t rows_before(ombro_trace_reader *reader, TableId id, size_t frame); /* up to `frames` */
uint64_t index_at(ombro_trace_reader *reader, Index *index, size_t frame);
ombro_status reader_status(ombro_trace_reader *reader, ombro_error *error);

/* Times that differ by less are one, as 0.3 and 30 steps of 0.01 are. */
double time_slack_s(double time_s);

/* These find only what callers may name, which the log's tables are not. */
ombro_status find_table(const ombro_trace_reader *reader, const char *name, TableId *id,
                        ombro_error *error);
ombro_status refuse_column(const ombro_trace_reader *reader, TableId id, const char *name,
                           ombro_error *error);
ombro_status check_frame(const ombro_trace_reader *reader, size_t frame, ombro_error *error);

ombro_status read_stored(ombro_trace_reader *reader, TableId id, size_t column, uint64_t first,
                         uint64_t count, void *values, ombro_error *error);

/* As the table's structs, in place of the rows that were there. */
ombro_status read_table(ombro_trace_reader *reader, TableId id, uint64_t first, uint64_t count,
                        Rows *rows, ombro_error *error);

/* The log is to be freed after a failure too. */
ombro_status read_log(ombro_trace_reader *reader, EditLog *log, ombro_error *error);

/* ---- describe.c ---- */

json_t *trace_facts(ombro_trace_reader *reader);
ombro_status fields_describe(const Input *input, json_t **facts, ombro_error *error);

/* A list of what a column's codes stand for, or NULL. */
json_t *names_of_codes(const ombro_trace_reader *reader, const ColumnLayout *column);
