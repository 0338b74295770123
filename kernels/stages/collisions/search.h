/* Finds every pair of particles that touch in the coming step.
 *
 * Paths are seen from a frame that travels with the mean drop, so that wind costs nothing. One that
 * is long in that frame is cut into stretches, and a pair belongs to the two stretches in which it
 * touches: so a fast drop costs in proportion to its way, and widens nobody else's search. The
 * stretches are sorted into the neighbour grid by their middles, and the stouter of two looks for
 * the other. Each is read once in order and written once at random; the search reads in order. */
#pragma once

#include "kernels/stages/collisions/plan.h"

/* ---- Stretches ---- */

/* In the plan's frame. */
typedef struct Extent {
    Vec3 middle_m, half_m;
} Extent;

OMBRO_HOT_FN Extent extent_of(const SearchPlan *plan, const Stretch *stretch)
{
    const Vec3 half_m = v3_scale(v3_sub(v3_sub(stretch->to_m, stretch->from_m), plan->travel_m),
                                 0.5f / (float)(stretch->name.last_part + 1));
    const Extent extent = {
        v3_add_scaled(stretch->from_m, half_m, (float)(2 * stretch->name.part + 1)),
        v3_abs(half_m)};
    return extent;
}

/* The grid's rows stand upright, as most paths do. */
OMBRO_HOT_FN Cell air_cell_at(const Sim *sim, const SearchPlan *plan, Vec3 point_m)
{
    const Vec3 offset_m = v3_sub(point_m, cells_origin(sim));
    const Cell cell = {whole_part(offset_m.y * plan->cells_per_m.y, MOST_CELLS_ALONG),
                       whole_part(offset_m.x * plan->cells_per_m.x, MOST_CELLS_ALONG),
                       whole_part(offset_m.z * plan->cells_per_m.z, MOST_CELLS_ALONG)};
    return cell;
}

OMBRO_HOT_FN Cell cell_of_stretch(const Sim *sim, const SearchPlan *plan, const Stretch *stretch)
{
    return air_cell_at(sim, plan, extent_of(plan, stretch).middle_m);
}

OMBRO_HOT_FN float girth_of(const Stretch *stretch)
{
    return float_from_bits((uint32_t)stretch->name.girth << 16);
}

OMBRO_HOT_FN Stretch whole_path(const Sim *sim, uint32_t slot)
{
    const Motion motion = load_motion(&sim->pool, slot);
    const Stretch path = {
        motion.position_m,
        fly_in_wind(sim, motion, sim->pool.volume_pl[slot], sim->state->wind_m_s).position_m,
        {slot, 0, 0, 0}};
    return path;
}

/* Its girth holds the particle's room, whatever rounding may move, and any length by which it
 * passes the plan's. So a path that could not be cut is found all the same. */
OMBRO_HOT_FN Stretch stretch_of(const Sim *sim, const SearchPlan *plan, StretchName name)
{
    Stretch stretch = whole_path(sim, name.slot);
    stretch.name = name;
    const Particle drop = {{stretch.from_m, stretch.from_m},
                           sim->pool.volume_pl[name.slot],
                           weight_in(sim, name.slot),
                           0};
    const float excess_m = largest_part(v3_sub(extent_of(plan, &stretch).half_m, plan->half_m));
    const float rounding_m =
        0x1p-20f * largest_part(v3_add(v3_add(v3_abs(stretch.from_m), v3_abs(stretch.to_m)),
                                       v3_abs(plan->travel_m)));
    stretch.name.girth =
        (uint16_t)((float_bits(room_of(drop) + max_f(excess_m, 0) + rounding_m) >> 16) + 2);
    return stretch;
}

/* ---- Sorting ---- */

#define NOT_ENROLLED 0xffffffffu

/* Returns false if there is no room for them. */
OMBRO_FN bool list_parts(const Collisions *all, uint32_t slot, uint32_t parts)
{
    const uint32_t shelf = slot % all->shelves, room = all->shelf_capacity;
    const uint32_t first = add_to_count(tickets_of_shelf(all, shelf), parts);
    const bool has_room = first + parts <= room;
    for (uint32_t part = 0; part < parts && first + part < room; part++) {
        const StretchName name = {slot, 0, (uint8_t)part, (uint8_t)(has_room ? parts - 1 : 0)};
        all->parts[shelf * room + first + part] = name;
    }
    if (!has_room)
        store_shared(&all->state->has_full_shelf, true);
    return has_room;
}

OMBRO_FN void enrol_path(const Sim *sim, uint32_t slot, Tally tally)
{
    const Collisions *all = sim->collisions;
    if (!is_hole(sim, slot, tally)) {
        const SearchPlan plan = all->state->plan;
        const Stretch path = whole_path(sim, slot);
        const Extent extent = extent_of(&plan, &path);
        const uint32_t parts = stretches_in(extent.half_m, plan.half_m);
        if (parts == 1 || !list_parts(all, slot, parts)) {
            enrol(&all->grid, slot, air_cell_at(sim, &plan, extent.middle_m));
            return;
        }
    }
    const Enrolment none = {NOT_ENROLLED, 0};
    all->grid.enrolments[slot] = none;
}

OMBRO_FN uint32_t places_for_parts(const Sim *sim)
{
    return part_capacity(sim->collisions);
}

OMBRO_FN bool holds_part(const Collisions *all, uint32_t place)
{
    return place % all->shelf_capacity < *tickets_of_shelf(all, place / all->shelf_capacity) &&
           all->parts[place].last_part > 0;
}

OMBRO_FN void enrol_part(const Sim *sim, uint32_t place, Tally unused)
{
    (void)unused;
    const Collisions *all = sim->collisions;
    if (!holds_part(all, place))
        return;
    Stretch stretch = whole_path(sim, all->parts[place].slot);
    stretch.name = all->parts[place];
    enrol(&all->grid, slots_in_use(sim) + place, cell_of_stretch(sim, &all->state->plan, &stretch));
}

OMBRO_FN uint32_t stretch_buckets(const Sim *sim)
{
    return sim->collisions->state->bucket_count;
}

OMBRO_FN uint32_t count_stretches(const Sim *sim, uint32_t bucket)
{
    return drain_bucket(&sim->collisions->grid, bucket);
}

OMBRO_FN uint32_t stretches_to_seat(const Sim *sim)
{
    return slots_in_use(sim) + places_for_parts(sim);
}

/* Within a bucket they stay in order of arrival, on which no result depends. */
OMBRO_FN void seat_stretch(const Sim *sim, uint32_t element, Tally unused)
{
    (void)unused;
    const Collisions *all = sim->collisions;
    const uint32_t slots = slots_in_use(sim);
    if (element < slots ? all->grid.enrolments[element].bucket == NOT_ENROLLED
                        : !holds_part(all, element - slots))
        return;
    const uint32_t place = seat_of(&all->grid, element);
    const StretchName whole = {element, 0, 0, 0};
    all->stretches[place] =
        stretch_of(sim, &all->state->plan, element < slots ? whole : all->parts[element - slots]);
}

/* ---- Searching ---- */

OMBRO_FN uint32_t stretch_count(const Sim *sim)
{
    return sorted_count(&sim->collisions->grid);
}

/* Cells, with both ends. */
typedef struct CellRange {
    Cell low, high;
} CellRange;

OMBRO_FN bool range_holds(CellRange range, Cell cell)
{
    return cell.x >= range.low.x && cell.x <= range.high.x && cell.y >= range.low.y &&
           cell.y <= range.high.y && cell.z >= range.low.z && cell.z <= range.high.z;
}

OMBRO_FN bool holds_share(StretchName name, float share)
{
    return whole_part(share * (float)(name.last_part + 1), name.last_part) == name.part;
}

OMBRO_RARE_FN void list_if_touching(const Sim *sim, StretchName own, StretchName other)
{
    const Collisions *all = sim->collisions;
    const Flyer a = flyer_in(sim, own.slot), b = flyer_in(sim, other.slot);
    const float share = touching_share(&a, &b);
    if (share == NO_TOUCH || !holds_share(own, share) || !holds_share(other, share))
        return;
    const uint32_t place = take_ticket(&all->state->touch_count);
    const AirTouch touch = {{own.slot, other.slot}, bid_of(share, pair_key(a.drop.id, b.drop.id))};
    if (place < all->touch_capacity)
        all->touches[place] = touch;
}

/* Whether it is for `own` to look, and the whole paths close in to within their girths. */
OMBRO_HOT_FN bool may_touch(const Stretch *own, const Stretch *other)
{
    const Vec3 before = v3_sub(other->from_m, own->from_m), after = v3_sub(other->to_m, own->to_m);
    const float gap_m =
        largest_part(v3_max(v3_min(before, after), v3_scale(v3_max(before, after), -1)));
    const float reach_m = girth_of(own) + girth_of(other);
    if (gap_m > reach_m || own->name.slot == other->name.slot ||
        join_bits(own->name.girth, own->name.slot) < join_bits(other->name.girth, other->name.slot))
        return false;
    const Vec3 closing = v3_sub(after, before), moment = v3_cross(before, closing);
    return v3_dot(before, closing) < 0 &&
           v3_dot(moment, moment) <= reach_m * reach_m * v3_dot(closing, closing);
}

/* Rows may share buckets, so a stretch counts only when its own cell is looked at. */
OMBRO_HOT_FN uint32_t look_among(const Sim *sim, const Stretch *own, Places places, CellRange cells)
{
    const Stretch *stretches = sim->collisions->stretches;
    for (uint32_t place = places.first; place < places.end; place++) {
        const Stretch other = stretches[place];
        if (may_touch(own, &other) &&
            range_holds(cells, cell_of_stretch(sim, &sim->collisions->state->plan, &other)))
            list_if_touching(sim, own->name, other.name);
    }
    return places.end - places.first;
}

/* Returns how many it has looked at. */
OMBRO_HOT_FN uint32_t look_along_rows(const Sim *sim, const Stretch *own, CellRange cells)
{
    uint32_t seen = 0;
    for (Cell first = cells.low; first.z <= cells.high.z;) {
        const CellRange run = {first, {cells.high.x, first.y, first.z}};
        for (Row row = row_from(&sim->collisions->grid, first, cells.high.x - first.x + 1);
             has_places(row); row = rest_of(row))
            seen += look_among(sim, own, row.places, run);
        first.z += first.y == cells.high.y;
        first.y = first.y == cells.high.y ? cells.low.y : first.y + 1;
    }
    return seen;
}

OMBRO_FN void find_touches(const Sim *sim, uint32_t place, Tally tally)
{
    const Collisions *all = sim->collisions;
    const SearchPlan plan = all->state->plan;
    const Stretch own = all->stretches[place];
    const Extent extent = extent_of(&plan, &own);
    const Vec3 range_m =
        v3_add_scaled(v3_add(extent.half_m, plan.half_m), v3(2, 2, 2), girth_of(&own));
    const CellRange cells = {air_cell_at(sim, &plan, v3_sub(extent.middle_m, range_m)),
                             air_cell_at(sim, &plan, v3_add(extent.middle_m, range_m))};
    const Places everyone = {0, stretch_count(sim)};
    const uint64_t rows =
        (uint64_t)(cells.high.y - cells.low.y + 1) * (cells.high.z - cells.low.z + 1);
    const uint32_t length = cells.high.x - cells.low.x + 1;
    const uint32_t seen = rows * length >= stretch_buckets(sim)
                              ? look_among(sim, &own, everyone, cells)
                              : look_along_rows(sim, &own, cells);
    if (own.name.slot % 64 == 0 && !all->state->has_full_shelf) {
        tally_add(tally, COLLISIONS + STRETCHES_SURVEYED, 1);
        tally_add(tally, COLLISIONS + STRETCH_NEIGHBOURS, seen - 1);
    }
}
