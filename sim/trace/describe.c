/* What a trace or a file of fields holds, as JSON. */
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/trace/parts.h"

#include <math.h>

static json_t *list_names(const char *const *names, size_t first, size_t end)
{
    json_t *list = json_array();
    for (size_t i = first; i < end; i++)
        json_array_append_new(list, json_string(names[i]));
    return list;
}

json_t *names_of_codes(const ombro_trace_reader *reader, const ColumnLayout *column)
{
    const TraceHeader *header = &reader->header;
    const size_t objects = header->object_count;
    if (strcmp(column->name, "object") == 0)
        return list_names(header->object_names, 0, objects);
    if (strcmp(column->name, "pane") == 0)
        return list_names(header->object_names, objects - header->pane_count, objects);
    if (strcmp(column->name, "drop") == 0)
        return list_names(header->resolved_drop_names, 0, header->resolved_drop_count);
    return json_meanings(column);
}

static json_t *describe_table(const ombro_trace_reader *reader, TableId id)
{
    const TableLayout *table = table_layout(id);
    json_t *columns = json_array();
    for (size_t i = 0; i < table->column_count; i++) {
        const ColumnLayout *column = &table->columns[i];
        if (reader->tables[id].columns[i])
            json_array_append_new(columns, json_column(column, names_of_codes(reader, column)));
    }
    return json_pack("{sI sb so}", "rows", (json_int_t)reader->tables[id].rows, "events",
                     is_event_table(id), "columns", columns);
}

json_t *trace_facts(ombro_trace_reader *reader)
{
    const TraceHeader *header = &reader->header;
    const size_t frames = reader->frames;
    json_t *facts = json_pack("{ss sI ss sI sI sf sf so sI}", "type", "trace", "format_version",
                              (json_int_t)reader->input.version, "ombro_version", header->version,
                              "frames", (json_int_t)frames, "seed", (json_int_t)header->seed,
                              "fraction", header->fraction, "dt_s", header->step_s, "origin_m",
                              json_vector(header->origin_m), "edits",
                              (json_int_t)reader->tables[EDIT_TABLE].rows);
    json_object_set_new(facts, "ranks", json_integer(part_count(reader)));
    if (frames == 0)
        return facts;
    char hash[17];
    text_print(hash, sizeof hash, "%016llx", (unsigned long long)frame_hash(reader, frames - 1));
    json_object_update_new(facts, json_pack("{sf sf sI sI ss}", "start_s", frame_time_s(reader, 0),
                                            "end_s", frame_time_s(reader, frames - 1), "points",
                                            (json_int_t)reader->tables[DROP_TABLE].rows, "impacts",
                                            (json_int_t)reader->tables[IMPACT_TABLE].rows,
                                            "state_hash", hash));
    for (TableId id = COLLISION_TABLE; id < FIRST_LOG_TABLE; id++)
        if (header->has_table[id])
            json_object_set_new(facts, table_layout(id)->name,
                                json_integer((json_int_t)reader->tables[id].rows));
    return facts;
}

ombro_status ombro_trace_reader_describe(ombro_trace_reader *reader, char **json,
                                         ombro_error *error)
{
    REQUIRE(reader && json, error);
    json_t *facts = trace_facts(reader), *tables = json_object();
    for (TableId id = 0; id < ALL_TABLES; id++)
        if (reader->header.has_table[id] && !is_log_table(id))
            json_object_set_new(tables, table_layout(id)->name, describe_table(reader, id));
    json_object_set_new(facts, "tables", tables);
    return json_finish(facts, json, error);
}

static bool read_row(hid_t file, const char *path, int64_t row, hid_t type, void *value)
{
    const hid_t dataset = H5Dopen2(file, path, H5P_DEFAULT);
    const bool is_read = read_rows(dataset, type, (hsize_t)row, 1, 0, value);
    H5Dclose(dataset);
    return is_read;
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
