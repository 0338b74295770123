#include "sim/trace/collisions.h"

enum { LEAST_ROWS = 1 << 18, MOST_ROWS = 1 << 22 };

static const ColumnLayout columns[] = {
    {"time", "s", FLOAT64, 0, offsetof(CollisionRow, time_s), NULL},
    {"id", "1", INT64, 0, offsetof(CollisionRow, id), NULL},
    {"partner_id", "1", INT64, 0, offsetof(CollisionRow, partner_id), NULL},
    {"merged_id", "1", INT64, 0, offsetof(CollisionRow, merged_id), NULL},
    {"position", "m", FLOAT32, 3, offsetof(CollisionRow, position_m), NULL},
    {"diameter", "m", FLOAT32, 0, offsetof(CollisionRow, diameter_m), NULL},
    {"partner_diameter", "m", FLOAT32, 0, offsetof(CollisionRow, partner_diameter_m), NULL},
    {"relative_speed", "m/s", FLOAT32, 0, offsetof(CollisionRow, speed_m_s), NULL},
    {"efficiency", "1", FLOAT32, 0, offsetof(CollisionRow, efficiency), NULL},
    {"weight", "1", FLOAT32, 0, offsetof(CollisionRow, weight), NULL},
    {"outcome", "1", UINT8, 0, offsetof(CollisionRow, outcome), COLLISION_OUTCOME_NAMES},
};

const TableLayout collision_table = {"collisions", columns, COUNT_OF(columns),
                                     sizeof(CollisionRow)};

int order_collisions(const void *first, const void *second)
{
    const CollisionRow *a = first, *b = second;
    ORDER_BY(time_s);
    ORDER_BY(id);
    ORDER_BY(partner_id);
    return 0;
}

ombro_status collision_trace_start(ombro_world *world, const Forecast *forecast, ombro_error *error)
{
    Collisions *all = &world->collisions;
    if (!forecast->has_table[COLLISION_TABLE])
        return OMBRO_OK;
    all->row_capacity = min_u(max_u(all->touch_capacity, LEAST_ROWS), MOST_ROWS);
    all->rows = memory_allocate(&world->memory, all->row_capacity, sizeof *all->rows);
    all->traced_m = forecast->sample.region_m;
    all->traced_families = forecast->sample.families;
    /* A row is kept if either of its drops is. */
    all->row_scale = (float)(1 / (forecast->fraction * (2 - forecast->fraction)));
    collisions_send(world);
    if (memory_ran_out(&world->memory))
        return FAIL(error, OMBRO_NO_MEMORY,
                    "%s has no memory left for the table of collisions; lower sim.max_particles, "
                    "or set trace.collisions to false",
                    world->backend->device_name);
    return OMBRO_OK;
}

void collision_trace_stop(ombro_world *world)
{
    if (!world->collisions.rows)
        return;
    memory_release(&world->memory, world->collisions.rows);
    world->collisions.rows = NULL;
    collisions_send(world);
}

void forget_collisions(ombro_world *world)
{
    if (world->collisions.rows)
        world_copy(world, &world->collisions.state->row_count, &(uint32_t){0}, sizeof(uint32_t));
}

ombro_status collect_collisions(ombro_world *world, Rows *rows, ombro_error *error)
{
    const Collisions *all = &world->collisions;
    uint32_t count = 0;
    if (all->rows)
        world_copy(world, &count, &all->state->row_count, sizeof count);
    if (count == 0)
        return OMBRO_OK;
    if (count > all->row_capacity)
        return FAIL(error, OMBRO_NO_MEMORY,
                    "%u collisions came at once, and the trace has room for %u; record after every "
                    "step, or lower trace.fraction",
                    count, all->row_capacity);
    TRY(rows_reserve(rows, count, sizeof *all->rows, error));
    world_copy(world, (CollisionRow *)rows->items + rows->count, all->rows,
               count * sizeof *all->rows);
    rows->count += count;
    forget_collisions(world);
    return world_status(world, error);
}
