/* The records of ripples on the host: for snapshots, and as columns. */
#include "sim/base/rows.h"
#include "kernels/stages/ripples/water.h"
#include "sim/world/world.h"

typedef struct RippleRow {
    uint64_t id;
    double birth_s;
    Vec3 position_m;
    float age_s, life_s, amplitude_m, radius_m, depth_m, weight;
    uint8_t source;
} RippleRow;

static const ColumnLayout columns[] = {
    {"id", "1", INT64, 0, offsetof(RippleRow, id), NULL},
    {"birth_time", "s", FLOAT64, 0, offsetof(RippleRow, birth_s), NULL},
    {"position", "m", FLOAT32, 3, offsetof(RippleRow, position_m), NULL},
    {"age", "s", FLOAT32, 0, offsetof(RippleRow, age_s), NULL},
    {"life", "s", FLOAT32, 0, offsetof(RippleRow, life_s), NULL},
    {"amplitude", "m", FLOAT32, 0, offsetof(RippleRow, amplitude_m), NULL},
    {"radius", "m", FLOAT32, 0, offsetof(RippleRow, radius_m), NULL},
    {"depth", "m", FLOAT32, 0, offsetof(RippleRow, depth_m), NULL},
    {"weight", "1", FLOAT32, 0, offsetof(RippleRow, weight), NULL},
    {"source", "1", UINT8, 0, offsetof(RippleRow, source), "rain splash drip glass caller wake"}};

const TableLayout ripple_row_table = {"ripples", columns, COUNT_OF(columns), sizeof(RippleRow)};

static int compare_records(const void *first, const void *second)
{
    const Ripple *a = first, *b = second;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : (a->step > b->step) - (a->step < b->step);
}

ombro_status ripples_save(ombro_world *world, Ripple **records, uint32_t *count, ombro_error *error)
{
    const RippleState state = ripples_state(world);
    *records = NULL;
    *count = 0;
    TRY(world_status(world, error));
    Ripple *copies = calloc((size_t)state.count + 1, sizeof *copies);
    if (!copies)
        return FAIL_MEMORY(error);
    if (state.count > 0)
        world_copy(world, copies, store_half(&world->sim.ripples, state.half),
                   state.count * sizeof *copies);
    const ombro_status status = world_status(world, error);
    if (status != OMBRO_OK) {
        free(copies);
        return status;
    }
    qsort(copies, state.count, sizeof *copies, compare_records);
    *records = copies;
    *count = state.count;
    return OMBRO_OK;
}

static bool is_within(float value, float low, float high)
{
    return value >= low && value <= high;
}

static bool is_possible(const Sim *sim, const Ripple *ripple)
{
    return ripple->column < sim->ground.column_count &&
           box_contains(box_grown(sim->domain_m, 1e3f), ripple->position_m) &&
           is_within(ripple->first_age_s, -1e3f, 1) &&
           is_within(ripple->radius_m, NARROWEST_HOLLOW_M, WIDEST_HOLLOW_M) &&
           is_within(ripple->amplitude_m, -10, 10) &&
           is_within(ripple->life_s, 0, LONGEST_RIPPLE_LIFE_S) &&
           is_within(ripple->depth_m, 0, 1e6f) && is_within(ripple->weight, 1, 1e30f) &&
           is_within(ripple->crater_m, 0, 10) && is_within(ripple->lean_x, -1e6f, 1e6f) &&
           is_within(ripple->lean_z, -1e6f, 1e6f);
}

ombro_status ripples_restore(ombro_world *world, const Ripple *records, size_t count,
                             ombro_error *error)
{
    const Ripples *ripples = &world->sim.ripples;
    if (count > ripples->capacity)
        return FAIL(error, OMBRO_BAD_INPUT, "%zu ripples do not fit in the room for %u", count,
                    ripples->capacity);
    for (size_t i = 0; i < count; i++)
        if (!is_possible(&world->sim, &records[i]))
            return FAIL(error, OMBRO_BAD_INPUT, "ripple %zu has a value out of range", i);
    if (ripples->capacity == 0)
        return OMBRO_OK;
    TRY(ripples_follow_edit(world, "ripples.", error));
    const RippleState state = {.count = (uint32_t)count};
    world_copy(world, ripples->state, &state, sizeof state);
    world_copy(world, ripples->store, records, count * sizeof *records);
    world->audit.is_current = false;
    return world_status(world, error);
}

static RippleRow row_of(const ombro_world *world, const Ripple *ripple)
{
    const double steps = (double)world->steps - (int32_t)((uint32_t)world->steps - ripple->step);
    return (RippleRow){ripple->id,         steps * world->sim.step_s - ripple->first_age_s,
                       ripple->position_m, ripple_age(ripple, world->steps, world->sim.dt_s),
                       ripple->life_s,     ripple->amplitude_m,
                       ripple->radius_m,   ripple->depth_m,
                       ripple->weight,     (uint8_t)(ripple->id >> KIND_SHIFT)};
}

ombro_status ripples_read_column(ombro_world *world, const char *column, void *values,
                                 size_t capacity_bytes, size_t *count, ombro_error *error)
{
    const ColumnLayout *layout = find_column(&ripple_row_table, column);

    if (!layout)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "no column is named '%.100s'; ripples have id, birth_time, position, age, "
                    "life, amplitude, radius, depth, weight and source",
                    column);
    Ripple *records;
    uint32_t stored;
    TRY(ripples_save(world, &records, &stored, error));
    *count = 0;
    for (uint32_t i = 0; i < stored; i++) {
        const RippleRow row = row_of(world, &records[i]);
        if (row.age_s >= 0 && row.age_s < row.life_s)
            records[(*count)++] = records[i];
    }
    const size_t bytes = column_bytes(layout);
    const ombro_status status =
        values ? check_column_room(column, *count * bytes, capacity_bytes, error) : OMBRO_OK;
    for (size_t i = 0; values && status == OMBRO_OK && i < *count; i++) {
        const RippleRow row = row_of(world, &records[i]);
        gather_column(&ripple_row_table, layout, &row, 1, (char *)values + i * bytes);
    }
    free(records);
    return status;
}
