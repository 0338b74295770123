/* Water on surfaces, and its ripples. Each cell is saved with its place, by which a release that
 * lays other cells can hand the water on. */
#include "sim/ground/rows.h"
#include "sim/snapshot/parts.h"

#include <stdlib.h>

/* Sums of water in 64 bits are signed. */
#define MAX_WATER_PL 0x1p62

typedef struct Tallies {
    uint64_t tick, disturbances;
} Tallies;

static const SavedColumn tally_columns[] = {
    SAVED(Tallies, tick, "tick", "1", AS_U64, ANY_VALUE),
    SAVED(Tallies, disturbances, "disturbances", "1", AS_U64, ANY_VALUE),
};
static const SavedTable tally_table = SAVED_TABLE("ground", tally_columns, Tallies);

typedef struct SavedCell {
    Vec3 position_m, normal;
    float area_m2, depth_m;
    uint64_t water_pl, landed_pl;
    Held held;
} SavedCell;

static const SavedColumn cell_columns[] = {
    SAVED(SavedCell, position_m, "position", "m", AS_F32, ANY_VALUE),
    SAVED(SavedCell, normal, "normal", "1", AS_F32, ANY_VALUE),
    SAVED(SavedCell, area_m2, "area", "m2", AS_F32, ANY_VALUE),
    SAVED(SavedCell, water_pl, "water", "pL", AS_U64, 0, MAX_WATER_PL),
    SAVED(SavedCell, landed_pl, "deposited", "pL", AS_U64, ANY_VALUE),
    SAVED(SavedCell, held.soaked_pl, "soaked", "pL", AS_U64, 0, MAX_WATER_PL),
    SAVED(SavedCell, held.hanging_pl, "hanging", "pL", AS_U64, 0, MAX_WATER_PL),
    SAVED(SavedCell, depth_m, "depth_at_tick", "m", AS_F32, 0, 1e15),
};
static const SavedTable cell_table = SAVED_TABLE("cells", cell_columns, SavedCell);

static const SavedColumn current_columns[] = {
    SAVED(Current, speeds_m_s, "speed", "m/s", AS_F32, -1e9, 1e9),
    SAVED(Current, discharges_m2_s, "discharge", "m2/s", AS_F32, -1e15, 1e15),
};
static const SavedTable current_table = SAVED_TABLE("currents", current_columns, Current);

/* ripples_restore checks them. */
static const SavedColumn ripple_columns[] = {
    SAVED(Ripple, id, "id", "1", AS_U64, ANY_VALUE),
    SAVED(Ripple, position_m, "position", "m", AS_F32, ANY_VALUE),
    SAVED(Ripple, column, "cell", "1", AS_U32, ANY_VALUE),
    SAVED(Ripple, step, "step", "1", AS_U32, ANY_VALUE),
    SAVED(Ripple, first_age_s, "age_at_step", "s", AS_F32, ANY_VALUE),
    SAVED(Ripple, radius_m, "radius", "m", AS_F32, ANY_VALUE),
    SAVED(Ripple, amplitude_m, "amplitude", "m", AS_F32, ANY_VALUE),
    SAVED(Ripple, life_s, "life", "s", AS_F32, ANY_VALUE),
    SAVED(Ripple, depth_m, "depth", "m", AS_F32, ANY_VALUE),
    SAVED(Ripple, weight, "weight", "1", AS_F32, ANY_VALUE),
    SAVED(Ripple, crater_m, "crater", "m", AS_F32, ANY_VALUE),
    SAVED(Ripple, lean_x, "lean_x", "1", AS_F32, ANY_VALUE),
    SAVED(Ripple, lean_z, "lean_z", "1", AS_F32, ANY_VALUE),
};
static const SavedTable ripple_table = SAVED_TABLE("ripples", ripple_columns, Ripple);

/* The host's copy of a span of the cells. */
typedef struct Shelf {
    GroundRow rows[SPAN_ROWS];
    Store stores[SPAN_ROWS];
    Held held[SPAN_ROWS];
    float depths_m[SPAN_ROWS];
} Shelf;

static ombro_status fill_cells(Archive *archive, void *context, RowSpan span)
{
    ombro_world *world = archive->world;
    const Ground *ground = &world->sim.ground;
    Shelf *shelf = context;
    world_copy(world, shelf->stores, ground->stores + span.first, span.count * sizeof(Store));
    world_copy(world, shelf->held, ground->held + span.first, span.count * sizeof(Held));
    world_copy(world, shelf->depths_m, ground->depths_m + span.first, span.count * sizeof(float));
    TRY(ground_read_rows(world, (uint32_t)span.first, (uint32_t)span.count, shelf->rows,
                         archive->error));
    for (size_t i = 0; i < span.count; i++) {
        const GroundRow *row = &shelf->rows[i];
        const Store store = shelf->stores[i];
        ((SavedCell *)span.rows)[i] = (SavedCell){row->position_m,
                                                  row->normal,
                                                  row->area_m2,
                                                  shelf->depths_m[i],
                                                  store.landed_pl + store.moved_pl,
                                                  store.landed_pl,
                                                  shelf->held[i]};
    }
    return OMBRO_OK;
}

static ombro_status take_cells(Archive *archive, void *context, RowSpan span)
{
    ombro_world *world = archive->world;
    const Ground *ground = &world->sim.ground;
    Shelf *shelf = context;
    TRY(ground_read_rows(world, (uint32_t)span.first, (uint32_t)span.count, shelf->rows,
                         archive->error));
    for (size_t i = 0; i < span.count; i++) {
        const SavedCell *cell = (const SavedCell *)span.rows + i;
        if (v3_length(v3_sub(cell->position_m, shelf->rows[i].position_m)) > ground->cell_m / 16)
            return DAMAGED(archive, "row %zu of %s is not where its scene has that cell",
                           span.first + i, cell_table.name);
        shelf->stores[i] = (Store){cell->landed_pl, cell->water_pl - cell->landed_pl};
        shelf->held[i] = cell->held;
        shelf->depths_m[i] = cell->depth_m;
    }
    world_copy(world, ground->stores + span.first, shelf->stores, span.count * sizeof(Store));
    world_copy(world, ground->held + span.first, shelf->held, span.count * sizeof(Held));
    world_copy(world, ground->depths_m + span.first, shelf->depths_m, span.count * sizeof(float));
    return OMBRO_OK;
}

static ombro_status save_ripples(Archive *archive)
{
    Ripple *records;
    uint32_t count;
    TRY(ripples_save(archive->world, &records, &count, archive->error));
    const ombro_status status = save_array(archive, &ripple_table, count, records);
    free(records);
    return status;
}

static ombro_status load_ripples(Archive *archive)
{
    ombro_world *world = archive->world;
    ombro_error cause;
    uint32_t count;
    TRY(count_rows(archive, &ripple_table, world->sim.ripples.capacity, &count));
    Ripple *records = calloc(count + 1, sizeof *records);
    ombro_status status =
        records ? load_array(archive, &ripple_table, count, records) : FAIL_MEMORY(archive->error);
    if (status == OMBRO_OK && ripples_restore(world, records, count, &cause))
        status = DAMAGED(archive, "%s", cause.message);
    free(records);
    return status;
}

ombro_status save_ground(Archive *archive)
{
    ombro_world *world = archive->world;
    const Ground *ground = &world->sim.ground;
    Tallies tallies = {.disturbances = world->ripples.disturbances};
    world_copy(world, &tallies.tick, ground->tick, sizeof tallies.tick);
    TRY(save_array(archive, &tally_table, 1, &tallies));
    Shelf *shelf = malloc(sizeof *shelf);
    const ombro_status status =
        shelf ? save_rows(archive, &cell_table, ground->cell_count, fill_cells, shelf)
              : FAIL_MEMORY(archive->error);
    free(shelf);
    TRY(status);
    TRY(save_array(archive, &current_table, ground->column_count, ground->currents));
    return save_ripples(archive);
}

ombro_status load_ground(Archive *archive)
{
    ombro_world *world = archive->world;
    const Ground *ground = &world->sim.ground;
    Tallies tallies = {0};
    TRY(load_array(archive, &tally_table, 1, &tallies));
    world_copy(world, ground->tick, &tallies.tick, sizeof tallies.tick);
    world->ripples.disturbances = tallies.disturbances;
    Shelf *shelf = malloc(sizeof *shelf);
    const ombro_status status =
        shelf ? load_rows(archive, &cell_table, ground->cell_count, take_cells, shelf)
              : FAIL_MEMORY(archive->error);
    free(shelf);
    TRY(status);
    TRY(load_array(archive, &current_table, ground->column_count, ground->currents));
    return load_ripples(archive);
}
