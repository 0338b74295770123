/* Stages that read the cells and change nothing: the audit, and the picture. */
#pragma once

#include "kernels/stages/glass_query.h"
#include "kernels/stages/ground/transfers.h"

/* From this depth a column counts as a puddle. */
#define PUDDLE_DEPTH_M 2e-3f

/* Volumes are summed in halves of 32 bits, since a lake can outgrow 64. */
enum {
    AUDIT_GROUND_HASH = AUDIT_GLASS_END,
    AUDIT_COLUMN_WATER,
    AUDIT_PATCH_WATER = AUDIT_COLUMN_WATER + 2,
    AUDIT_HANGING_WATER = AUDIT_PATCH_WATER + 2,
    AUDIT_SOAKED_WATER = AUDIT_HANGING_WATER + 2,
    AUDIT_WET_MM2 = AUDIT_SOAKED_WATER + 2,
    AUDIT_PUDDLE_COLUMNS
};

OMBRO_FN void tally_halves(Tally tally, uint32_t counter, uint64_t amount)
{
    if (amount == 0)
        return;
    tally_add(tally, counter, amount & UINT32_MAX);
    tally_add(tally, counter + 1, amount >> 32);
}

OMBRO_FN void audit_cell(const Sim *sim, uint32_t cell, Tally tally)
{
    const Ground *ground = &sim->ground;
    const Store store = ground->stores[cell];
    const Held held = ground->held[cell];
    if ((store.landed_pl | store.moved_pl | held.soaked_pl | held.hanging_pl) == 0)
        return;
    uint64_t hash = hash_with(hash_with(hash_with(0, cell), store.landed_pl), store.moved_pl);
    hash = hash_with(hash_with(hash, held.soaked_pl), held.hanging_pl);
    const uint64_t water_pl = water_in(ground, cell);
    const float area_m2 = area_of(ground, cell), depth_m = depth_of(water_pl, area_m2);
    if (is_column(ground, cell)) {
        const Current current = ground->currents[cell];
        hash = hash_with_pair(hash, current.speeds_m_s[0], current.speeds_m_s[1]);
        tally_add(tally, AUDIT_PUDDLE_COLUMNS, depth_m >= PUDDLE_DEPTH_M);
    }
    tally_add(tally, AUDIT_GROUND_HASH, hash);
    tally_halves(tally, is_column(ground, cell) ? AUDIT_COLUMN_WATER : AUDIT_PATCH_WATER, water_pl);
    tally_halves(tally, AUDIT_HANGING_WATER, held.hanging_pl);
    tally_halves(tally, AUDIT_SOAKED_WATER, held.soaked_pl);
    tally_add(tally, AUDIT_WET_MM2,
              (uint64_t)(int64_t)(1e6f * area_m2 * film_cover(film_of(ground, cell), depth_m)));
}

/* Along x or z, from the faces that the column has a neighbour at. */
OMBRO_FN float column_speed(const Ground *ground, uint32_t column, uint32_t axis)
{
    const uint32_t *around = ground->borders[column].neighbours + 2 * axis;
    const float sum = ground->currents[column].speeds_m_s[axis] +
                      current_of(ground->currents, around[1]).speeds_m_s[axis];
    return around[0] != NO_CELL && around[1] != NO_CELL ? sum / 2 : sum;
}

OMBRO_FN void pack_cell(const Sim *sim, uint32_t cell, Tally unused)
{
    (void)unused;
    const Ground *ground = &sim->ground;
    const Film *film = film_of(ground, cell);
    const uint64_t water_pl = water_in(ground, cell), soaked_pl = ground->held[cell].soaked_pl;
    struct CellWater packed = {0, 0, 0, 0};
    if ((water_pl | soaked_pl) != 0 || film->is_open_water) {
        const float area_m2 = area_of(ground, cell), depth_m = depth_of(water_pl, area_m2);
        const float damp = damp_cover(film, depth_m, depth_of(soaked_pl, area_m2));
        packed.depth_m =
            film->is_open_water && is_column(ground, cell) ? OPEN_WATER_DEPTH_M : depth_m;
        packed.shares =
            (int)((uint32_t)(65535 * film_cover(film, depth_m)) | (uint32_t)(65535 * damp) << 16);
        packed.vx_m_s = is_column(ground, cell) ? column_speed(ground, cell, 0)
                                                : film_speed(ground, cell, depth_m);
        packed.vz_m_s = is_column(ground, cell) ? column_speed(ground, cell, 1) : 0;
    }
    sim->query.cell_water[cell] = packed;
}

OMBRO_FN void gather_cell(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Ground *ground = &sim->ground;
    const uint32_t cell = sim->query.first_row + index;
    struct GroundRow *row = &sim->query.cell_rows[index];
    row->area_m2 = area_of(ground, cell);
    row->depth_m = depth_of(water_in(ground, cell), row->area_m2);
    row->wetness = film_cover(film_of(ground, cell), row->depth_m);
    row->soaked_m = depth_of(ground->held[cell].soaked_pl, row->area_m2);
    row->deposited_m = depth_of(ground->stores[cell].landed_pl, row->area_m2);
    row->material = ground->footings[cell].material;
    row->is_column = is_column(ground, cell);
    if (row->is_column) {
        const struct Bed bed = ground->beds[cell];
        const float x_m_s = column_speed(ground, cell, 0), z_m_s = column_speed(ground, cell, 1);
        row->position_m = bed_point(ground, bed);
        row->normal = v3_normalize(v3(-bed.slope_x, 1, -bed.slope_z));
        row->velocity_m_s = v3(x_m_s, x_m_s * bed.slope_x + z_m_s * bed.slope_z, z_m_s);
    } else {
        const WetPatch *patch = &ground->patches[cell - ground->column_count];
        const Vec3 pull = pull_along(patch->normal);
        row->position_m = patch->point_m;
        row->normal = patch->normal;
        row->velocity_m_s = v3_scale(pull, film_speed(ground, cell, row->depth_m) /
                                               max_f(v3_length(pull), LEAST_STEEPNESS));
    }
}
