/* Gauges count the water that crosses them against their normal. */
#pragma once

#include "kernels/stages/pool.h"

/* For a drop that flies the first `share` of the segment. If it lands there, a gauge lying on the
 * surface counts it. */
OMBRO_FN void count_crossings(const Sim *sim, uint32_t slot, Vec3 from, Vec3 to, float share,
                              Tally tally)
{
    for (uint32_t i = 0; i < sim->gauge_count; i++) {
        const Gauge *gauge = &sim->gauges[i];
        const Vec3 offset = v3_sub(from, gauge->center_m);
        const float before = v3_dot(offset, gauge->normal);
        const float after = v3_dot(v3_sub(to, gauge->center_m), gauge->normal);
        const float slack_m = 1e-5f + rounding_along(gauge->normal, from, to);
        const bool crosses =
            share < 1 ? after < before && mix_f(before, after, share) <= slack_m : after <= 0;
        if (!(before > 0 && crosses))
            continue;
        const Vec3 point =
            v3_add_scaled(offset, v3_sub(to, from), min_f(before / (before - after), share));
        if (fabsf(v3_dot(point, gauge->across)) > gauge->half_across_m ||
            fabsf(v3_dot(point, gauge->up)) > gauge->half_up_m ||
            !box_contains(sim->closed_domain_m, v3_add(gauge->center_m, point)))
            continue;
        const Pool *pool = &sim->pool;
        const Kind kind = kind_of(pool->id[slot]);
        const uint32_t counters = GAUGES + i * GAUGE_COUNTERS;
        tally_add(tally, counters + GAUGE_WATER + (kind != RAIN),
                  (uint64_t)pool->volume_pl[slot] * pool->weight[slot]);
        if (kind == RAIN)
            tally_add(tally, counters + GAUGE_DROPS, pool->weight[slot]);
    }
}
