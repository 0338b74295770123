/* One table as CSV: UTF-8, quoted as RFC 4180 says, with lines that end in LF. */
#include "sim/base/csv.h"
#include "sim/base/text.h"
#include "sim/trace/export/decimal.h"
#include "sim/trace/export/export.h"

#include <math.h>

typedef struct Cell {
    Number number;
    const void *values;
    size_t stride, component; /* in numbers */
    double origin_m;
    bool is_far;
    json_t *names; /* by code, as they are written */
} Cell;

typedef struct CsvWriter {
    Stream *stream;
    Cell cells[MAX_FIELDS];
    size_t frame;
    uint64_t frame_end;
    struct {
        char text[DECIMAL_BYTES];
        size_t length;
    } of_frame[2];
} CsvWriter;

static json_t *as_cell(const char *name)
{
    char *text = csv_text_field(name);
    json_t *cell = text ? json_string(text) : NULL;
    free(text);
    return cell;
}

static void begin_csv(CsvWriter *csv, Export *export)
{
    const double *origin_m = export->reader->header.origin_m;
    for (size_t i = 0; i < export->field_count; i++) {
        const Field field = export->fields[i];
        const ColumnLayout *column = layout_of(export, field.column);
        const Words name = field_name(export, field);
        Cell *cell = &csv->cells[i];
        *cell = (Cell){column->number,
                       field.column < TIME_OF_FRAME ? csv->stream->values[field.column] : NULL,
                       column->width ? column->width : 1,
                       field.component,
                       origin_m[field.component],
                       strcmp(column->name, "position") == 0 && is_far(origin_m),
                       names_of_codes(export->reader, column)};
        for (size_t k = 0; k < json_array_size(cell->names); k++)
            json_array_set_new(cell->names, k,
                               as_cell(json_string_value(json_array_get(cell->names, k))));
        json_array_append_new(export->columns, json_string(name.text));
        stream_write(csv->stream, name.text, strlen(name.text));
        stream_write(csv->stream, i + 1 < export->field_count ? "," : "\n", 1);
    }
}

static char *put_code(Stream *stream, char *text, const Cell *cell, int64_t code)
{
    const json_t *name = json_array_get(cell->names, (size_t)code);
    if (!name)
        return put_integer(text, code);
    stream_write(stream, json_string_value(name), json_string_length(name));
    return stream_room(stream, 1);
}

/* Returns the end, where there is room for one more byte. */
static char *put_cell(Stream *stream, const Cell *cell, size_t row)
{
    const size_t i = row * cell->stride + cell->component;
    char *text = stream_room(stream, DECIMAL_BYTES + 1);
    switch (cell->number) {
    case FLOAT32:
        return cell->is_far ? put_double(text, cell->origin_m + ((const float *)cell->values)[i])
                            : put_float(text, ((const float *)cell->values)[i]);
    case FLOAT64:
        return put_double(text, ((const double *)cell->values)[i]);
    case INT64:
        return put_integer(text, ((const int64_t *)cell->values)[i]);
    case INT32:
        return put_code(stream, text, cell, ((const int32_t *)cell->values)[i]);
    case UINT8:
        return put_code(stream, text, cell, ((const uint8_t *)cell->values)[i]);
    default:
        text_print(text, DECIMAL_BYTES, "%016llx",
                   (unsigned long long)((const uint64_t *)cell->values)[i]);
        return text + 16;
    }
}

static void enter_frame_of(CsvWriter *csv, uint64_t row)
{
    const Export *export = csv->stream->export;
    ombro_trace_reader *reader = export->reader;
    while ((csv->frame_end = rows_before(reader, export->table, csv->frame + 1)) <= row &&
           csv->frame + 1 < reader->frames)
        csv->frame++;
    char *time = csv->of_frame[0].text, *number = csv->of_frame[1].text;
    csv->of_frame[0].length = (size_t)(put_double(time, frame_time_s(reader, csv->frame)) - time);
    csv->of_frame[1].length = (size_t)(put_integer(number, (int64_t)csv->frame) - number);
}

static void put_rows(CsvWriter *csv, uint64_t first, size_t count)
{
    Stream *stream = csv->stream;
    const Export *export = stream->export;
    for (size_t row = 0; row < count; row++) {
        if (first + row >= csv->frame_end)
            enter_frame_of(csv, first + row);
        for (size_t i = 0; i < export->field_count; i++) {
            const size_t which = export->fields[i].column - TIME_OF_FRAME;
            char *end = csv->cells[i].values
                            ? put_cell(stream, &csv->cells[i], row)
                            : mempcpy(stream_room(stream, DECIMAL_BYTES + 1),
                                      csv->of_frame[which].text, csv->of_frame[which].length);
            *end++ = i + 1 < export->field_count ? ',' : '\n';
            stream->used = (size_t)(end - stream->bytes);
        }
    }
}

/* Events are in order of time. */
static ombro_status count_events_before(const Export *export, double time_s, uint64_t *count)
{
    *count = 0;
    for (uint64_t end = export->reader->tables[export->table].rows; *count < end;) {
        const uint64_t middle = *count + (end - *count) / 2;
        double middle_s;
        TRY(read_stored(export->reader, export->table, 0, middle, 1, &middle_s, export->error));
        if (middle_s < time_s)
            *count = middle + 1;
        else
            end = middle;
    }
    return OMBRO_OK;
}

static ombro_status put_table(CsvWriter *csv, Export *export)
{
    const double start_s = export->start_s, end_s = export->end_s;
    uint64_t first = rows_before(export->reader, export->table, export->first_frame),
             end = rows_before(export->reader, export->table, export->end_frame);
    if (is_event_table(export->table)) {
        TRY(count_events_before(export, start_s - time_slack_s(start_s), &first));
        TRY(count_events_before(export, nextafter(end_s + time_slack_s(end_s), INFINITY), &end));
    }
    begin_csv(csv, export);
    for (uint64_t row = first; row < end; row += STREAM_ROWS) {
        const size_t count = end - row < STREAM_ROWS ? end - row : STREAM_ROWS;
        TRY(stream_read(csv->stream, chosen_columns(export), row, count));
        put_rows(csv, row, count);
        export->rows += count;
        TRY(stream_status(csv->stream));
        TRY(report_progress(export, (double)export->rows, (double)(end - first)));
    }
    return OMBRO_OK;
}

ombro_status export_csv(Export *export, Stream *stream)
{
    CsvWriter csv = {.stream = stream};
    ombro_status status = stream_begin(stream, export->path);
    status = status ? status : put_table(&csv, export);
    for (size_t i = 0; i < export->field_count; i++)
        json_decref(csv.cells[i].names);
    return stream_end(stream, status);
}
