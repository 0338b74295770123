/* A trace's tables: groups of columns, with the rows committed at each frame. */
#pragma once

#include "sim/trace/datasets.h"
#include "sim/world/edits.h"

typedef enum TableId {
    IMPACT_TABLE,
    COLLISION_TABLE,
    GLASS_DROP_TABLE,
    GLASS_PARTICLE_TABLE,
    GLASS_EVENT_TABLE,
    RESOLVED_TABLE,
    FIRST_LOG_TABLE,
    EDIT_TABLE = FIRST_LOG_TABLE + EDIT_LIST,
    /* Those so far lie under /ombro. The last two lie where VTK looks, and have no struct. */
    TABLE_COUNT,
    DROP_TABLE = TABLE_COUNT,
    FRAME_TABLE,
    ALL_TABLES
} TableId;

enum { DROP_ID, DROP_POSITION, DROP_VELOCITY, DROP_DIAMETER, DROP_WEIGHT, DROP_KIND, DROP_COLUMNS };
enum { FRAME_TIME, FRAME_HASH };

enum { MAX_TABLE_COLUMNS = 12, BLOCK_ROWS = 1 << 15 };

/* Scratch for BLOCK_ROWS of one column. */
typedef int64_t ColumnBlock[3 * BLOCK_ROWS];

/* Without a layout, the file has no such table. A column that is left out has no id. */
typedef struct Table {
    const TableLayout *layout;
    hsize_t chunk_rows;
    Dataset columns[MAX_TABLE_COLUMNS], committed;
} Table;

const TableLayout *table_layout(TableId id);

static inline bool is_event_table(TableId id)
{
    return id == IMPACT_TABLE || id == COLLISION_TABLE || id == GLASS_EVENT_TABLE;
}

static inline bool is_log_table(TableId id)
{
    return id >= FIRST_LOG_TABLE && id <= EDIT_TABLE;
}

/* Whether even a copy with few columns has it: the drops' positions, and the events' times. */
static inline bool is_needed_column(TableId id, size_t column)
{
    return id == DROP_TABLE     ? column == DROP_POSITION
           : is_event_table(id) ? column == 0
                                : id >= FIRST_LOG_TABLE;
}

/* Of a column, or of the table's RowsCommitted. */
Words column_path(TableId id, const char *name);

hid_t number_type(Number number);

/* For a comparison of the rows `a` and `b`. */
#define ORDER_BY(member)        \
    if (a->member != b->member) \
    return a->member < b->member ? -1 : 1

int order_impacts(const void *first, const void *second);

/* Events arrive in any order, but a trace must repeat to the bit. */
void table_sort(TableId id, Rows *rows);

Dataset column_create(Hdf5 *hdf5, const char *path, const ColumnLayout *column, hsize_t chunk_rows);

/* `left_out` has a bit for each column. */
void table_create(Hdf5 *hdf5, Table *table, TableId id, uint32_t left_out, hsize_t chunk_rows);
void table_append(Hdf5 *hdf5, Table *table, const Rows *rows, ColumnBlock block);
