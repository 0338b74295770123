#include "sim/trace/tables.h"

#include "sim/arrays/tables.h"
#include "sim/base/text.h"
#include "sim/glass/rows.h"
#include "sim/resolved/rows.h"
#include "sim/trace/collisions.h"

#include <stdlib.h>

static const ColumnLayout impact_columns[] = {
    {"time", "s", FLOAT64, 0, offsetof(ImpactRow, time_s), NULL},
    {"id", "1", INT64, 0, offsetof(ImpactRow, id), NULL},
    {"parent_id", "1", INT64, 0, offsetof(ImpactRow, parent_id), NULL},
    {"position", "m", FLOAT32, 3, offsetof(ImpactRow, position_m), NULL},
    {"velocity", "m/s", FLOAT32, 3, offsetof(ImpactRow, velocity_m_s), NULL},
    {"normal", "1", FLOAT32, 3, offsetof(ImpactRow, normal), NULL},
    {"surface_velocity", "m/s", FLOAT32, 3, offsetof(ImpactRow, surface_velocity_m_s), NULL},
    {"diameter", "m", FLOAT32, 0, offsetof(ImpactRow, diameter_m), NULL},
    {"weight", "1", FLOAT32, 0, offsetof(ImpactRow, weight), NULL},
    {"object", "1", INT32, 0, offsetof(ImpactRow, object), NULL},
    {"contact_angle", "deg", FLOAT32, 0, offsetof(ImpactRow, contact_angle_deg), NULL},
    {"outcome", "1", UINT8, 0, offsetof(ImpactRow, outcome), "stick rebound spread splash"},
};

static const TableLayout impact_table = {"impacts", impact_columns, COUNT_OF(impact_columns),
                                         sizeof(ImpactRow)};

static const ColumnLayout frame_columns[] = {{"time", "s", FLOAT64, 0, 0, NULL},
                                             {"state_hash", "1", UINT64, 0, 0, NULL}};
static const TableLayout frame_table = {"frames", frame_columns, COUNT_OF(frame_columns), 0};

const TableLayout *table_layout(TableId id)
{
    static const TableLayout *const layouts[] = {&impact_table,
                                                 &collision_table,
                                                 &glass_drop_table,
                                                 &glass_particle_table,
                                                 &glass_event_table,
                                                 &resolved_table,
                                                 [DROP_TABLE] = &airborne_table,
                                                 &frame_table};
    return is_log_table(id) ? &log_tables[id - FIRST_LOG_TABLE] : layouts[id];
}

Words column_path(TableId id, const char *name)
{
    Words path;
    if (id == FRAME_TABLE)
        return strcmp(name, "time") == 0 ? (Words){"/VTKHDF/Steps/Values"}
                                         : (Words){"/ombro/state_hash"};
    if (id == DROP_TABLE && strcmp(name, "position") == 0)
        return (Words){"/VTKHDF/Points"};
    if (id == DROP_TABLE)
        text_print(path.text, sizeof path, "/VTKHDF/PointData/%s", name);
    else
        text_print(path.text, sizeof path, "/ombro/%s/%s", table_layout(id)->name, name);
    return path;
}

hid_t number_type(Number number)
{
    const hid_t types[] = {H5T_NATIVE_INT64, H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE,
                           H5T_NATIVE_INT32, H5T_NATIVE_UINT8, H5T_NATIVE_UINT64};
    return types[number];
}

int order_impacts(const void *first, const void *second)
{
    const ImpactRow *a = first, *b = second;
    ORDER_BY(time_s);
    ORDER_BY(id);
    return 0;
}

/* A frame takes its water before drops part and merge. */
static int place_in_tick(const GlassEventRow *event)
{
    return event->kind == SPILLING ? 2 * DRIPPING + 1 : 2 * event->kind;
}

static int order_glass_events(const void *first, const void *second)
{
    const GlassEventRow *a = first, *b = second;
    ORDER_BY(time_s);
    if (a->kind != b->kind)
        return place_in_tick(a) - place_in_tick(b);
    ORDER_BY(parent_id);
    ORDER_BY(child_id);
    ORDER_BY(place.chart_m.x);
    ORDER_BY(place.chart_m.y);
    ORDER_BY(volume_m3);
    return 0;
}

void table_sort(TableId id, Rows *rows)
{
    if (rows->count > 0 && is_event_table(id))
        qsort(rows->items, rows->count, table_layout(id)->row_bytes,
              id == IMPACT_TABLE      ? order_impacts
              : id == COLLISION_TABLE ? order_collisions
                                      : order_glass_events);
}

Dataset column_create(Hdf5 *hdf5, const char *path, const ColumnLayout *column, hsize_t chunk_rows)
{
    const Dataset dataset = dataset_create(hdf5, path, number_type(column->number), column->width,
                                           chunk_rows, column->units);
    if (column->meanings)
        write_text_attribute(hdf5, path, "meanings", column->meanings);
    return dataset;
}

void table_create(Hdf5 *hdf5, Table *table, TableId id, uint32_t left_out, hsize_t chunk_rows)
{
    const TableLayout *layout = table->layout = table_layout(id);
    table->chunk_rows = chunk_rows;
    for (size_t i = 0; i < layout->column_count; i++)
        if (!(left_out >> i & 1))
            table->columns[i] = column_create(hdf5, column_path(id, layout->columns[i].name).text,
                                              &layout->columns[i], chunk_rows);
}

void table_append(Hdf5 *hdf5, Table *table, const Rows *rows, ColumnBlock block)
{
    const TableLayout *layout = table->layout;
    for (size_t column = 0; layout && column < layout->column_count; column++) {
        for (size_t first = 0; first < rows->count; first += BLOCK_ROWS) {
            const size_t length =
                rows->count - first < BLOCK_ROWS ? rows->count - first : BLOCK_ROWS;
            gather_column(layout, &layout->columns[column],
                          (const char *)rows->items + first * layout->row_bytes, length, block);
            dataset_append(hdf5, &table->columns[column], block, length);
        }
    }
}
