/* A table whose rows are structs, described so that it can be handed out column by column. */
#pragma once

#include <stddef.h>
#include <string.h>

typedef enum Number { INT64, FLOAT32, FLOAT64, INT32, UINT8 } Number;

typedef struct ColumnLayout {
    const char *name, *units;
    Number number;
    size_t width;         /* 0 for a flat list */
    size_t offset;        /* in a row */
    const char *meanings; /* of the numbers from 0 on, or NULL */
} ColumnLayout;

typedef struct TableLayout {
    const char *name;
    const ColumnLayout *columns;
    size_t column_count, row_bytes;
} TableLayout;

static inline size_t column_bytes(const ColumnLayout *column)
{
    static const size_t bytes[] = {8, 4, 8, 4, 1};
    return bytes[column->number] * (column->width ? column->width : 1);
}

/* Of a row's columns, without its padding. */
static inline size_t stored_row_bytes(const TableLayout *table)
{
    size_t bytes = 0;
    for (size_t i = 0; i < table->column_count; i++)
        bytes += column_bytes(&table->columns[i]);
    return bytes;
}

static inline void gather_column(const TableLayout *table, const ColumnLayout *column,
                                 const void *rows, size_t count, void *values)
{
    const size_t bytes = column_bytes(column);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)values + i * bytes,
               (const char *)rows + i * table->row_bytes + column->offset, bytes);
}
