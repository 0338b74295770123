/* A trace's own tables: groups of columns under /ombro, with the rows committed at each frame. */
#pragma once

#include "sim/base/rows.h"
#include "sim/trace/datasets.h"

typedef enum TableId {
    IMPACT_TABLE,
    GLASS_DROP_TABLE,
    GLASS_PARTICLE_TABLE,
    GLASS_EVENT_TABLE,
    TABLE_COUNT
} TableId;

enum { MAX_TABLE_COLUMNS = 12, BLOCK_ROWS = 1 << 15 };

/* Scratch for BLOCK_ROWS of one column. */
typedef int64_t ColumnBlock[2 * BLOCK_ROWS];

/* Without a layout, the file has no such table. */
typedef struct Table {
    const TableLayout *layout;
    hsize_t chunk_rows;
    Dataset columns[MAX_TABLE_COLUMNS], committed;
} Table;

const TableLayout *table_layout(TableId id);

/* Events arrive in any order, but a trace must repeat to the bit. */
void table_sort(TableId id, Rows *rows);

Dataset column_create(Hdf5 *hdf5, const char *group, const ColumnLayout *column,
                      hsize_t chunk_rows);

void table_create(Hdf5 *hdf5, Table *table, TableId id, hsize_t chunk_rows,
                  hsize_t frame_chunk_rows);
void table_append(Hdf5 *hdf5, Table *table, const Rows *rows, ColumnBlock block);
void table_commit(Hdf5 *hdf5, Table *table);
