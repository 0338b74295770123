#include "sim/base/csv.h"

#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_ROWS = 30 };

static const char SEPARATORS[] = ";\t,| ";

static char guess_separator(const char *text)
{
    while (*text == '#' || *text == '\n') {
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    const size_t length = strcspn(text, "\n");
    const char *separator = SEPARATORS;
    while (separator[1] && !memchr(text, *separator, length))
        separator++;
    return *separator;
}

ombro_status csv_open(const char *path, size_t limit_bytes, Csv *csv, ombro_error *error)
{
    *csv = (Csv){.line = 1};
    TRY(file_read(path, limit_bytes, &csv->text, error));
    TRY(file_decode_text(path, &csv->text, error));
    if (strlen(csv->text.data) != csv->text.size)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: is not text; save the table as CSV", path);
    csv->separator = guess_separator(csv->text.data);
    return OMBRO_OK;
}

ombro_status csv_open_streamed(const char *path, size_t limit_bytes, Csv *csv, ombro_error *error)
{
    *csv = (Csv){.line = 1};
    TRY(text_stream_open(path, limit_bytes, &csv->stream, error));
    text_stream_more(csv->stream, &csv->text, 0);
    TRY(text_stream_status(csv->stream, error));
    csv->separator = guess_separator(csv->text.data);
    return OMBRO_OK;
}

void csv_close(Csv *csv)
{
    text_stream_close(csv->stream);
    free(csv->text.data);
    *csv = (Csv){0};
}

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

static bool ends_field(const Csv *csv, char letter)
{
    return !letter || letter == '\n' || letter == csv->separator ||
           (csv->separator == ' ' && letter == '\t');
}

static void skip_padding(Csv *csv)
{
    const char *text = csv->text.data;
    while (is_blank(text[csv->place]) &&
           (csv->separator == ' ' || text[csv->place] != csv->separator))
        csv->place++;
}

static void keep(CsvRow *row, size_t *used, char letter)
{
    if (*used + 1 < sizeof row->text)
        row->text[(*used)++] = letter;
    else
        row->fault = "the row is longer than 32 kB";
}

/* The place of the quote that closes a field, or 0. A stray one must not swallow later rows. */
static size_t closing_quote(const Csv *csv)
{
    const char *text = csv->text.data;
    for (size_t at = csv->place + 1; text[at] && at < csv->place + CSV_MAX_ROW_BYTES; at++) {
        if (text[at] != '"')
            continue;
        if (text[at + 1] != '"')
            return ends_field(csv, text[at + 1]) || is_blank(text[at + 1]) ? at : 0;
        at++;
    }
    return 0;
}

static void read_field(Csv *csv, CsvRow *row, size_t *used)
{
    const char *text = csv->text.data;
    size_t end = *used;
    if (text[csv->place] == '"') {
        const size_t closing = closing_quote(csv);
        row->fault = closing ? row->fault : "a quote is not closed";
        for (csv->place++; csv->place < closing; csv->place += 1 + (text[csv->place] == '"')) {
            csv->line += text[csv->place] == '\n';
            keep(row, used, text[csv->place]);
        }
        csv->place += closing > 0;
        end = *used;
    }
    for (; !ends_field(csv, text[csv->place]); csv->place++) {
        keep(row, used, text[csv->place]);
        end = is_blank(text[csv->place]) ? end : *used;
    }
    row->text[ *used = end] = '\0';
    keep(row, used, '\0');
}

/* Empty fields at its end do not count. */
static void read_row(Csv *csv, CsvRow *row)
{
    row->separator = csv->separator;
    const char *text = csv->text.data;
    size_t used = 0;
    row->line = csv->line;
    row->count = 0;
    row->is_comment = false;
    row->fault = NULL;
    for (int column = 0;; column++, csv->place++) {
        const size_t start = used;
        skip_padding(csv);
        read_field(csv, row, &used);
        if (column < CSV_MAX_FIELDS) {
            row->starts[column] = (uint16_t)start;
            row->count = row->text[start] ? column + 1 : row->count;
        } else if (row->text[start]) {
            row->fault = "the row has more than 2,048 fields";
        } else {
            used = start;
        }
        if (!text[csv->place] || text[csv->place] == '\n')
            break;
    }
    row->text[sizeof row->text - 1] = '\0';
    csv->line += text[csv->place] == '\n';
    csv->place += text[csv->place] == '\n';
}

static bool has_text(Csv *csv)
{
    if (csv->stream && csv->text.size - csv->place <= 2 * (size_t)CSV_MAX_ROW_BYTES &&
        text_stream_more(csv->stream, &csv->text, csv->place))
        csv->place = 0;
    return csv->place < csv->text.size;
}

bool csv_next(Csv *csv, CsvRow *row)
{
    while (has_text(csv)) {
        const char *start = csv->text.data + csv->place;
        const bool is_comment = start[0] == '#' && (start[1] == ' ' || start[1] == '#' ||
                                                    (start[1] == '\t' && csv->separator != '\t'));
        if (is_comment && !csv->gives_comments) {
            csv->place += strcspn(start, "\n");
            continue;
        }
        csv->place += is_comment;
        read_row(csv, row);
        row->is_comment = is_comment;
        /* A file's name may start with '#' too. */
        if (row->count > (start[0] == '#' && !is_comment))
            return true;
    }
    return false;
}

bool csv_find_header(Csv *csv, const char *names, CsvRow *header)
{
    for (const char *separator = SEPARATORS; *separator; separator++) {
        Csv tried = *csv;
        tried.separator = *separator;
        for (int i = 0; i < HEADER_ROWS && tried.place < tried.text.size; i++) {
            tried.place += tried.text.data[tried.place] == '#';
            read_row(&tried, header);
            if (header->count > 1 && !header->fault && csv_column(header, names) >= 0) {
                *csv = tried;
                return true;
            }
        }
    }
    return false;
}

/* Only ASCII letters count in a name, so a micro sign or a mu is spelt out: "µs" is not "s". */
static bool is_named(const char *field, const char *names)
{
    const char *micro = strstr(field, "\u00b5");
    micro = micro ? micro : strstr(field, "\u03bc");
    if (!micro)
        return text_is_among(field, names);
    char plain[256];
    text_print(plain, sizeof plain, "%.*su%s", (int)(micro - field), field, micro);
    return text_is_among(plain, names);
}

int csv_column(const CsvRow *header, const char *names)
{
    for (int column = 0; column < header->count; column++)
        if (is_named(csv_field(header, column), names))
            return column;
    return -1;
}

const char *csv_field(const CsvRow *row, int column)
{
    return column >= 0 && column < row->count ? row->text + row->starts[column] : "";
}

static bool may_have_thousands(const char *field)
{
    field += *field == '-' || *field == '+';
    const size_t lead = strspn(field, "0123456789");
    return lead >= 1 && lead <= 3 && *field != '0' && field[lead] == ',' &&
           strspn(field + lead + 1, "0123456789") == 3 && !field[lead + 4];
}

bool csv_number(const CsvRow *row, int column, double *value)
{
    const char *field = csv_field(row, column);
    if (row->separator == ',' && may_have_thousands(field))
        return false;
    char copy[64], *end;
    const size_t length = strlen(field);
    if (length == 0 || length >= sizeof copy || strspn(field, "0123456789+-.,eE") != length)
        return false;
    memcpy(copy, field, length + 1);
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    *value = text_to_number(copy, &end);
    return !*end && isfinite(*value);
}

/* A spreadsheet takes a cell that begins with one of these for a formula, even in quotes, unless an
 * apostrophe comes first. */
char *csv_text_field(const char *name)
{
    const bool is_formula = name[0] && strchr("=+-@\t\r", name[0]),
               is_quoted = is_formula || strpbrk(name, "\",;\t\r\n") || name[0] == ' ' ||
                           text_ends_with(name, " ");
    char *text = malloc(2 * strlen(name) + 4), *end = text;
    if (!text)
        return NULL;
    end = stpcpy(end, is_formula ? "\"'" : is_quoted ? "\"" : "");
    for (; *name; *end++ = *name++)
        if (*name == '"')
            *end++ = '"';
    stpcpy(end, is_quoted ? "\"" : "");
    return text;
}

void csv_print_number(FILE *stream, double value, int digits)
{
    char text[40] = ",";
    if (isfinite(value))
        text_print(text, sizeof text, ",%.*g", digits, value + 0.0);
    fputs(text, stream);
}
