/* Copies particles out of the pool: as columns for callers and traces, as streaks for pictures. */
#include "kernels/streak_layout.h"
#include "sim/arrays/tables.h"
#include "sim/glass/rows.h"
#include "sim/ground/rows.h"
#include "sim/resolved/rows.h"

enum { ROWS_AT_ONCE = 1 << 20 };

ombro_status world_stage(ombro_world *world, size_t bytes, ombro_error *error)
{
    if (bytes <= world->staging_bytes)
        return OMBRO_OK;
    memory_release(&world->memory, world->staging);
    world->staging = memory_allocate(&world->memory, bytes, 1);
    world->staging_bytes = world->staging ? bytes : 0;
    if (!memory_ran_out(&world->memory))
        return OMBRO_OK;
    TRY(world_status(world, error));
    return FAIL(error, OMBRO_NO_MEMORY,
                "%s has no %zu MB of memory left for copying drops; lower sim.max_particles",
                world->backend->device_name, bytes / 1000000 + 1);
}

void *world_fetch(ombro_world *world, const void *from, size_t count, size_t element_bytes)
{
    void *copy = calloc(count + 1, element_bytes);
    if (copy)
        world_copy(world, copy, from, count * element_bytes);
    return copy;
}

ombro_status world_mark_sample(ombro_world *world, Sample sample, uint32_t *count,
                               ombro_error *error)
{
    ScanHead head = {0};
    world->sim.query = (Query){.sample = sample};
    world_run(world, STAGE_MARK_SAMPLE);
    world_run(world, STAGE_INDEX_MARKS);
    world_copy(world, &head, world->sim.marks.scan.head, sizeof head);
    *count = head.total;
    return world_status(world, error);
}

ombro_status world_start_gathering(ombro_world *world, uint32_t count, Columns host,
                                   ombro_error *error)
{
    /* From the widest alignment down, so that each column follows the last without a gap. */
    char *const targets[] = {(char *)host.id,           (char *)host.position_m,
                             (char *)host.velocity_m_s, (char *)host.diameter_m,
                             (char *)host.weight,       (char *)host.kind};
    static const size_t widths[] = {8, 12, 12, 4, 4, 1};
    const size_t rows = count > ROWS_AT_ONCE / 2 ? ROWS_AT_ONCE : (size_t)1 << bit_length(count);
    void *staged[COUNT_OF(widths)];
    size_t offset = 0;
    TRY(world_stage(world, rows * 41, error));
    for (size_t i = 0; i < COUNT_OF(widths); offset += rows * widths[i++])
        staged[i] = targets[i] ? (char *)world->staging + offset : NULL;
    Backend *backend = world->backend;
    Query *query = &world->sim.query;
    query->columns = (Columns){staged[0], staged[1], staged[2], staged[3], staged[4], staged[5]};
    for (query->first_row = 0; query->first_row < count; query->first_row += query->row_count) {
        query->row_count = min_u(count - query->first_row, (uint32_t)rows);
        backend->call->join(backend, BOOKS_LANE);
        world_run(world, STAGE_GATHER_ROWS);
        for (size_t i = 0; i < COUNT_OF(widths); i++)
            if (targets[i] && !backend->failure[0])
                backend->call->copy_aside(backend, targets[i] + query->first_row * widths[i],
                                          staged[i], query->row_count * widths[i], BOOKS_LANE);
    }
    return world_status(world, error);
}

ombro_status world_finish_gathering(ombro_world *world, ombro_error *error)
{
    join_lanes(world->backend);
    return ombro_world_wait(world, error);
}

ombro_status check_column_room(const char *column, size_t bytes, size_t capacity_bytes,
                               ombro_error *error)
{
    return bytes <= capacity_bytes
               ? OMBRO_OK
               : FAIL(error, OMBRO_BAD_INPUT, "the column '%s' needs %zu bytes, not %zu", column,
                      bytes, capacity_bytes);
}

/* The offsets are those of the pointers in `Columns`. */
static const ColumnLayout airborne_columns[] = {
    {"id", "1", INT64, 0, offsetof(Columns, id), NULL},
    {"position", "m", FLOAT32, 3, offsetof(Columns, position_m), NULL},
    {"velocity", "m/s", FLOAT32, 3, offsetof(Columns, velocity_m_s), NULL},
    {"diameter", "m", FLOAT32, 0, offsetof(Columns, diameter_m), NULL},
    {"weight", "1", FLOAT32, 0, offsetof(Columns, weight), NULL},
    {"kind", "1", UINT8, 0, offsetof(Columns, kind), "rain splash drip"}};

const TableLayout airborne_table = {"drops", airborne_columns, COUNT_OF(airborne_columns), 0};

static ombro_status find_airborne(const char *name, const ColumnLayout **layout, ombro_error *error)
{
    for (size_t i = 0; i < COUNT_OF(airborne_columns); i++) {
        *layout = &airborne_columns[i];
        if (strcmp(airborne_columns[i].name, name) == 0)
            return OMBRO_OK;
    }
    return FAIL(error, OMBRO_BAD_INPUT,
                "no column is named '%.100s'; choose id, position, velocity, diameter, weight or "
                "kind",
                name);
}

ombro_status airborne_read(ombro_world *world, const char *const *columns, void *const *values,
                           size_t column_count, size_t capacity_rows, size_t *count,
                           ombro_error *error)
{
    Columns host = {0};
    uint32_t rows;
    TRY(world_mark_sample(world,
                          (Sample){box_grown(world->sim.domain_m, INFINITY), 1 << FAMILY_BITS, 1},
                          &rows, error));
    *count = rows;
    for (size_t i = 0; i < column_count; i++) {
        const ColumnLayout *layout;
        TRY(find_airborne(columns[i], &layout, error));
        TRY(check_column_room(columns[i], rows * column_bytes(layout),
                              capacity_rows * column_bytes(layout), error));
        memcpy((char *)&host + layout->offset, &values[i], sizeof values[i]);
    }
    if (column_count > 0)
        TRY(world_start_gathering(world, rows, host, error));
    return world_finish_gathering(world, error);
}

ombro_status ombro_world_read(ombro_world *world, const char *column, void *values,
                              size_t capacity_bytes, size_t *count, ombro_error *error)
{
    REQUIRE(world && column && count, error);
    if (strncmp(column, "glass_", 6) == 0)
        return glass_read_column(world, column, values, capacity_bytes, count, error);
    if (strncmp(column, "resolved_", 9) == 0)
        return resolved_read_column(world, column, values, capacity_bytes, count, error);
    if (strncmp(column, "ripples.", 8) == 0)
        return ripples_read_column(world, column, values, capacity_bytes, count, error);
    if (strncmp(column, "ground.", 7) == 0)
        return ground_read_column(world, column, values, capacity_bytes, count, error);
    const ColumnLayout *layout;
    TRY(find_airborne(strncmp(column, "drops.", 6) == 0 ? column + 6 : column, &layout, error));
    return airborne_read(world, &layout->name, &values, values != NULL,
                         capacity_bytes / column_bytes(layout), count, error);
}
