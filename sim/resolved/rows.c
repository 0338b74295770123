#include "sim/resolved/rows.h"

#include "kernels/physics/random.h"
#include "sim/resolved/seeding.h"

static const ColumnLayout columns[] = {
    {"id", "1", INT64, 0, offsetof(ResolvedRow, id), NULL},
    {"drop", "1", INT32, 0, offsetof(ResolvedRow, drop), NULL},
    {"position", "m", FLOAT32, 3, offsetof(ResolvedRow, position_m), NULL},
    {"velocity", "m/s", FLOAT32, 3, offsetof(ResolvedRow, velocity_m_s), NULL},
    {"pressure", "Pa", FLOAT32, 0, offsetof(ResolvedRow, pressure_pa), NULL}};

const TableLayout resolved_table = {"resolved_particles", columns, COUNT_OF(columns),
                                    sizeof(ResolvedRow)};

/* From the world's origin. */
static Vec3d frame_origin_m(const ombro_world *world)
{
    return d3_sub(d3_from_array(world->resolved.picture.origin_m), d3_from_array(world->origin_m));
}

static uint32_t count_motes(ombro_world *world)
{
    uint32_t count = 0;
    if (world->sim.resolved)
        world_copy(world, &count, world->resolved.resolved.count, sizeof count);
    return count;
}

static ResolvedRow row_of(const ombro_world *world, const Mote *mote)
{
    const Resolved *resolved = &world->resolved.resolved;
    const uint32_t units[3] = {mote->x, mote->y, mote->z};
    const float unit_m_s = resolved->spacing_m / resolved->substep_s;
    Vec3d place_m = frame_origin_m(world);
    for (int axis = 0; axis < 3; axis++)
        place_m =
            d3_add_scaled(place_m, d3_from_v3(resolved->axes[axis]),
                          (int32_t)units[axis] * world->resolved.picture.spacing_m / SPACING_UNITS);
    return (ResolvedRow){mote->id, v3_from_d3(place_m), mote_velocity_m_s(resolved, mote),
                         mote->pressure * WATER_DENSITY_KG_M3 * unit_m_s * unit_m_s,
                         (int32_t)(mote->id >> MOTE_NUMBER_BITS)};
}

static int order_rows(const void *a, const void *b)
{
    const ResolvedRow *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

ombro_status resolved_read_rows(ombro_world *world, double share, Rows *rows, ombro_error *error)
{
    const uint32_t count = count_motes(world);
    rows->count = 0;
    TRY(rows_reserve(rows, count, sizeof(ResolvedRow), error));
    Mote *motes = world_fetch(world, world->resolved.resolved.motes, count, sizeof *motes);
    if (!motes)
        return FAIL_MEMORY(error);
    for (const Mote *mote = motes; mote < motes + count; mote++)
        if ((double)(hash_with(0, mote->id) >> 32) < share * 0x1p32)
            ((ResolvedRow *)rows->items)[rows->count++] = row_of(world, mote);
    free(motes);
    qsort(rows->items, rows->count, sizeof(ResolvedRow), order_rows);
    return world_status(world, error);
}

ombro_status resolved_read_column(ombro_world *world, const char *column, void *values,
                                  size_t capacity_bytes, size_t *count, ombro_error *error)
{
    const ColumnLayout *layout = find_column(&resolved_table, column);
    if (!layout)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "no column is named '%.100s'; resolved_particles has id, drop, position, "
                    "velocity and pressure",
                    column);
    *count = count_motes(world);
    if (!values)
        return world_status(world, error);
    TRY(check_column_room(column, *count * column_bytes(layout), capacity_bytes, error));
    Rows rows = {0};
    const ombro_status status = resolved_read_rows(world, 1, &rows, error);
    if (status == OMBRO_OK)
        gather_column(&resolved_table, layout, rows.items, rows.count, values);
    free(rows.items);
    return status;
}

static bool mote_of(const ombro_world *world, const ResolvedRow *row, Mote *mote)
{
    const Resolved *resolved = &world->resolved.resolved;
    const double spacing_m = world->resolved.picture.spacing_m,
                 per_m_s = resolved->substep_s / spacing_m;
    const Vec3d place = d3_scale(
                    in_frame(resolved, d3_sub(d3_from_v3(row->position_m), frame_origin_m(world))),
                    1 / spacing_m),
                velocity = d3_scale(in_frame(resolved, d3_from_v3(row->velocity_m_s)), per_m_s);
    if (!(d3_length(place) < 2 * FARTHEST_SPACINGS && d3_length(velocity) <= 1 &&
          fabsf(row->pressure_pa) < 1e12f) ||
        row->id > UINT32_MAX)
        return false;
    *mote = (Mote){
        mote_units(place.x),  mote_units(place.y),
        mote_units(place.z),  (uint32_t)row->id,
        v3_from_d3(velocity), (float)(row->pressure_pa / WATER_DENSITY_KG_M3 * per_m_s * per_m_s)};
    return true;
}

ombro_status resolved_show_rows(ombro_world *world, const Rows *rows, bool *is_sound,
                                ombro_error *error)
{
    Mote *motes = calloc(rows->count + 1, sizeof *motes);
    if (!motes)
        return FAIL_MEMORY(error);
    *is_sound = true;
    for (size_t i = 0; i < rows->count && *is_sound; i++)
        *is_sound = mote_of(world, (const ResolvedRow *)rows->items + i, &motes[i]);
    *is_sound = *is_sound && resolved_replace(world, motes, (uint32_t)rows->count);
    free(motes);
    return OMBRO_OK;
}
