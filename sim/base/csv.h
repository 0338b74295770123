/* Tables of text, as spreadsheets and scripts write them: in any common encoding, with commas,
 * semicolons, tabs, bars or blanks between the fields, and with quotes as in RFC 4180. */
#pragma once

#include "sim/base/text_stream.h"

enum { CSV_MAX_FIELDS = 2048, CSV_MAX_ROW_BYTES = 1 << 15 };

/* A copy reads on from the same place without disturbing the original; of a streamed table, only
 * with its `stream` set to NULL. */
typedef struct Csv {
    Bytes text;
    size_t place, line;
    char separator; /* a blank stands for any run of blanks and tabs */
    bool gives_comments;
    TextStream *stream; /* from which more text comes, or NULL */
} Csv;

typedef struct CsvRow {
    size_t line; /* on which it starts, from 1 */
    int count;
    char separator;
    bool is_comment;
    const char *fault; /* NULL, or why its fields cannot be trusted */
    uint16_t starts[CSV_MAX_FIELDS];
    char text[CSV_MAX_ROW_BYTES];
} CsvRow;

/* The separator is a guess until a header is found. The table must be closed after a failure too.
 */
ombro_status csv_open(const char *path, size_t limit_bytes, Csv *csv, ombro_error *error);

/* The same for a table of any length, of which it holds a few megabytes at a time. If reading fails
 * on the way the table ends there, and the stream says why. */
ombro_status csv_open_streamed(const char *path, size_t limit_bytes, Csv *csv, ombro_error *error);
void csv_close(Csv *csv);

/* Looks among the first rows, with each separator, for one of several fields that has a column of
 * these names. If there is one, reading goes on after it. */
bool csv_find_header(Csv *csv, const char *names, CsvRow *header);

/* Skips empty rows, and usually comments, which start with '#'. False at the end. */
bool csv_next(Csv *csv, CsvRow *row);

/* The first column with one of the names, or -1. They are separated by spaces, and match as
 * `text_is_among` has it, with "u" for "µ". */
int csv_column(const CsvRow *header, const char *names);

/* Without the blanks round it; "" for a column that the row lacks. */
const char *csv_field(const CsvRow *row, int column);

/* A finite number with a decimal point or comma, and nothing else. Between commas "5,000" is none,
 * as it may be five or five thousand. */
bool csv_number(const CsvRow *row, int column, double *value);

/* A user's name as a field that stays text in a spreadsheet. For free(); NULL without memory. */
char *csv_text_field(const char *name);

/* After a comma, with so many digits; NaN leaves the field empty. */
void csv_print_number(FILE *stream, double value, int digits);
