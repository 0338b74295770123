/* Sorts the motes into the neighbour grid, and lists the neighbours of each. */
#pragma once

#include "kernels/stages/resolved/state.h"
#include "kernels/stages/sim.h"

#define NO_BUCKET UINT32_MAX

OMBRO_FN uint32_t mote_count(const Sim *sim)
{
    return *sim->resolved->count;
}

OMBRO_FN uint32_t mote_buckets(const Sim *sim)
{
    return *sim->resolved->grid.bucket_count;
}

OMBRO_FN Cell cell_of_mote(const NeighbourGrid *grid, const Mote *mote)
{
    const uint32_t middle = 1u << 31;
    const Cell cell = {cell_of(grid, mote->x + middle), cell_of(grid, mote->y + middle),
                       cell_of(grid, mote->z + middle)};
    return cell;
}

/* A mote that has left the domain, or the range of positions, ends here. */
OMBRO_FN void enrol_mote(const Sim *sim, uint32_t index, Tally tally)
{
    const Resolved *resolved = sim->resolved;
    const Mote *mote = &resolved->motes[index];
    const Vec3 far = v3_abs(mote_place(mote));
    const bool is_inside = box_contains(resolved->domain_m, mote_offset_m(resolved, mote));
    if (is_inside && max_f(far.x, max_f(far.y, far.z)) < FARTHEST_SPACINGS) {
        enrol(&resolved->grid, index, cell_of_mote(&resolved->grid, mote));
    } else {
        resolved->grid.enrolments[index].bucket = NO_BUCKET;
        tally_add(tally, WATER_LEFT, resolved->volume_pl);
        tally_add(tally, MOTES_OUT_OF_REACH, is_inside);
    }
}

OMBRO_FN uint32_t count_motes(const Sim *sim, uint32_t bucket)
{
    return drain_bucket(&sim->resolved->grid, bucket);
}

/* Within a cell, motes follow Morton's curve, so that neighbours lie together in memory. */
OMBRO_FN uint64_t key_of_mote(const NeighbourGrid *grid, const Mote *mote)
{
    const uint32_t place[3] = {mote->x, mote->y, mote->z};
    uint64_t curve = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t quarter = (place[axis] + (1u << 31)) * grid->cells_per_span >> 30;
        curve |= ((quarter & 1) | (quarter & 2) << 2) << axis;
    }
    return curve << 32 | mote->id;
}

OMBRO_FN void seat_mote(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Resolved *resolved = sim->resolved;
    if (resolved->grid.enrolments[index].bucket != NO_BUCKET)
        seat(&resolved->grid, index, key_of_mote(&resolved->grid, &resolved->motes[index]));
}

OMBRO_FN void sort_mote(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Resolved *resolved = sim->resolved;
    const Mote mote = resolved->motes[index];
    if (resolved->grid.enrolments[index].bucket != NO_BUCKET)
        resolved->next_motes[sorted_place(&resolved->grid, index,
                                          key_of_mote(&resolved->grid, &mote))] = mote;
}

OMBRO_FN void commit_motes(const Sim *sim)
{
    *sim->resolved->count = sorted_count(&sim->resolved->grid);
}

/* From the other mote, or from its image if `flip` is all ones, to this one. */
OMBRO_HOT_FN Vec3 offset_from(const Mote *mote, uint32_t x, uint32_t y, uint32_t z, uint32_t flip)
{
    return v3_scale(v3((float)(int32_t)(mote->x - x),
                       (float)(int32_t)(mote->y - ((y ^ flip) - flip)),
                       (float)(int32_t)(mote->z - z)),
                    1.0f / SPACING_UNITS);
}

OMBRO_HOT_FN bool is_to_be_listed(const Mote *mote, const Mote *other, uint32_t flip)
{
    const Vec3 offset = offset_from(mote, other->x, other->y, other->z, flip);
    return (v3_dot(offset, offset) < LISTED_REACH * LISTED_REACH) &
           (flip != 0 || other->id != mote->id);
}

/* Nine rows of three cells hold its neighbours; near the surface they are searched again, for
 * images. */
OMBRO_FN uint32_t rows_to_search(const Resolved *resolved, const Mote *mote)
{
    return resolved->has_surface && mote_place(mote).y < LISTED_REACH ? 18 : 9;
}

OMBRO_FN Row mote_row(const Resolved *resolved, const Mote *mote, uint32_t row)
{
    const Cell cell = cell_of_mote(&resolved->grid, mote);
    const Cell first = {cell.x - 1, cell.y + row % 3 - 1, cell.z + row / 3 % 3 - 1};
    return row_from(&resolved->grid, first, 3);
}

OMBRO_FN uint32_t *list_of(const Resolved *resolved, uint32_t index)
{
    return resolved->lists + (size_t)index * MOST_LISTED;
}

OMBRO_HOT_FN void close_list(const Resolved *resolved, uint32_t index, uint32_t count, Tally tally)
{
    resolved->listed[index] = count;
    if (count > MOST_LISTED)
        tally_add(tally, MOTES_CROWDED, 1);
}

OMBRO_HOT_FN void list_neighbours(const Sim *sim, uint32_t index, Tally tally)
{
    const Resolved *resolved = sim->resolved;
    const Mote *motes = resolved->motes, mote = motes[index];
    uint32_t *list = list_of(resolved, index), count = 0;
    for (uint32_t i = 0; i < rows_to_search(resolved, &mote); i++) {
        const uint32_t flip = i < 9 ? 0 : UINT32_MAX;
        for (Row row = mote_row(resolved, &mote, i); has_places(row); row = rest_of(row)) {
            for (uint32_t place = row.places.first; place < row.places.end; place++) {
                if (count < MOST_LISTED)
                    list[count] = place | (flip & IMAGE_BIT);
                count += is_to_be_listed(&mote, &motes[place], flip);
            }
        }
    }
    close_list(resolved, index, count, tally);
}
