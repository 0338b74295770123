/* Bodies are stamped into a copy of the clearance map, so that the drops near them are suspects.
 * That copy is all that changes when they move. */
#pragma once

#include "kernels/stages/sim.h"

/* So many elements share the entries under one troop, on one level. */
enum { STAMP_LANES = 256 };

OMBRO_FN uint32_t stamp_count(const Sim *sim)
{
    return sim->moving->troop_count * CLEARANCE_LEVELS * STAMP_LANES;
}

OMBRO_FN void stamp_entry(const Sim *sim, uint32_t entry, Box box_m)
{
    const Headroom room = sim->clearance.entries[entry];
    if (rung_at(&sim->clearance, box_m.max.y) > (room.gap & TOP_RUNG) &&
        rung_at(&sim->clearance, box_m.min.y) < room.gap >> 16)
        store_shared(&sim->stamped[entry].gap, 0);
    uint32_t *top = (uint32_t *)&sim->stamped[entry].top_m;
    for (uint32_t seen = load_shared(top), before = ~seen;
         seen != before && float_from_bits(seen) < box_m.max.y;) {
        before = seen;
        seen = replace_if(top, before, float_bits(box_m.max.y));
    }
}

OMBRO_FN void clear_entry(const Sim *sim, uint32_t entry)
{
    const Headroom room = sim->clearance.entries[entry];
    store_shared((uint32_t *)&sim->stamped[entry].top_m, float_bits(room.top_m));
    store_shared(&sim->stamped[entry].gap, room.gap);
}

/* An entry above level 0 also covers the next one of its level. */
OMBRO_FN void visit_entries(const Sim *sim, uint32_t index, bool is_clearing)
{
    const Clearance *map = &sim->clearance;
    const Troop *troop = &sim->moving->troops[index / STAMP_LANES / CLEARANCE_LEVELS];
    const Box box = is_clearing ? troop->last_swept_m : troop->swept_m;
    if (box.min.y > box.max.y)
        return;
    const uint32_t level = index / STAMP_LANES % CLEARANCE_LEVELS, back = level > 0,
                   shift = level - back;
    const uint32_t x = max_u(clearance_x(map, box.min.x) >> shift, back) - back,
                   z = max_u(clearance_z(map, box.min.z) >> shift, back) - back,
                   width = (clearance_x(map, box.max.x) >> shift) + 1 - x,
                   count = width * ((clearance_z(map, box.max.z) >> shift) + 1 - z);
    for (uint32_t i = index % STAMP_LANES; i < count; i += STAMP_LANES) {
        const uint32_t entry =
            clearance_entry(map, level, (x + i % width) << shift, (z + i / width) << shift);
        if (is_clearing)
            clear_entry(sim, entry);
        else
            stamp_entry(sim, entry, box);
    }
}

OMBRO_FN void clear_stamp(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    visit_entries(sim, index, true);
}

OMBRO_FN void stamp_troop(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    visit_entries(sim, index, false);
}
