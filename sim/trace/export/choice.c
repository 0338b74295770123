/* Which table, columns and frames an export takes. */
#include "sim/base/text.h"
#include "sim/trace/export/export.h"

#include <math.h>

const ColumnLayout *layout_of(const Export *export, size_t column)
{
    static const ColumnLayout of_frame[] = {{"time", "s", FLOAT64, 0, 0, NULL},
                                            {"frame", "1", INT64, 0, 0, NULL}};
    return column >= TIME_OF_FRAME ? &of_frame[column - TIME_OF_FRAME]
                                   : &table_layout(export->table)->columns[column];
}

uint32_t chosen_columns(const Export *export)
{
    uint32_t columns = 0;
    for (size_t i = 0; i < export->field_count; i++)
        columns |= 1u << export->fields[i].column;
    return columns;
}

Words field_name(const Export *export, Field field)
{
    static const char *const components[][3] = {{""}, {""}, {"_across", "_up"}, {"_x", "_y", "_z"}};
    const ColumnLayout *column = layout_of(export, field.column);
    const bool has_unit = strcmp(column->units, "1") != 0;
    Words name;
    text_print(name.text, sizeof name, "%s%s%s%s", column->name,
               components[column->width][field.component], has_unit ? "_" : "",
               has_unit ? column->units : "");
    for (char *slash = name.text; (slash = strchr(slash, '/'));)
        *slash = '_';
    return name;
}

static bool has_column(const Export *export, size_t column)
{
    if (column == TIME_OF_FRAME)
        return !is_event_table(export->table) && export->table != FRAME_TABLE;
    return column == NUMBER_OF_FRAME || export->reader->tables[export->table].columns[column];
}

/* A name is a column's, or one field's as a CSV has it; NULL stands for any. */
static bool add_fields(Export *export, size_t column, const char *name)
{
    bool is_known = false;
    if (!has_column(export, column))
        return false;
    const ColumnLayout *layout = layout_of(export, column);
    for (Field field = {column, 0}; field.component < (layout->width ? layout->width : 1);
         field.component++) {
        if (name && strcmp(name, layout->name) != 0 &&
            strcmp(name, field_name(export, field).text) != 0)
            continue;
        bool is_new = is_known = true;
        for (size_t i = 0; i < export->field_count; i++)
            is_new &= export->fields[i].column != column ||
                      export->fields[i].component != field.component;
        if (is_new)
            export->fields[export->field_count++] = field;
    }
    return is_known;
}

static ombro_status choose_fields(Export *export)
{
    const char *list = export->options.columns;
    if (!list) {
        for (size_t column = 0; column <= NUMBER_OF_FRAME; column++)
            add_fields(export, column, "time");
        add_fields(export, NUMBER_OF_FRAME, NULL);
        for (size_t column = 0; column < MAX_TABLE_COLUMNS; column++)
            add_fields(export, column, NULL);
        return OMBRO_OK;
    }
    do {
        char name[104];
        bool is_known = false;
        list += strspn(list, ", ");
        text_print(name, sizeof name, "%.*s", (int)fmin((double)strcspn(list, ", "), 100), list);
        for (size_t column = 0; column <= NUMBER_OF_FRAME; column++)
            is_known |= add_fields(export, column, name);
        if (!is_known) {
            refuse_column(export->reader, export->table, name, export->error);
            return FAIL(export->error, OMBRO_BAD_INPUT, "%s, %sframe", export->error->message,
                        has_column(export, TIME_OF_FRAME) ? "time, " : "");
        }
        list += strcspn(list, ", ");
    } while (list[strspn(list, ", ")]);
    return OMBRO_OK;
}

ombro_status choose_rows(Export *export)
{
    ombro_trace_reader *reader = export->reader;
    const double start_s = export->start_s, end_s = export->end_s;
    TRY(find_table(reader, export->options.table ? export->options.table : "drops", &export->table,
                   export->error));
    TRY(choose_fields(export));
    if (!(start_s <= end_s))
        return FAIL(export->error, OMBRO_BAD_INPUT,
                    "the range starts at %.10g s but ends at %.10g s; give a later end", start_s,
                    end_s);
    if (reader->frames == 0)
        return OMBRO_OK;
    const size_t first = ombro_trace_reader_frame_at(reader, start_s),
                 last = ombro_trace_reader_frame_at(reader, end_s);
    export->first_frame = first + (frame_time_s(reader, first) < start_s - time_slack_s(start_s));
    export->end_frame = last + (frame_time_s(reader, last) <= end_s + time_slack_s(end_s));
    return OMBRO_OK;
}
