/* Gauges count the water that crosses them against their normal. */
#pragma once

#include "kernels/stages/pool.h"

/* For a drop that flies the first `share` of the segment. If it lands there, a gauge lying on the
 * surface counts it. */
OMBRO_FN bool crosses_gauge(const Sim *sim, const Gauge *gauge, Vec3 from, Vec3 to, float share)
{
    const Vec3 offset = v3_sub(from, gauge->center_m);
    const float before = v3_dot(offset, gauge->normal);
    const float after = v3_dot(v3_sub(to, gauge->center_m), gauge->normal);
    const float slack_m = 1e-5f + rounding_along(gauge->normal, from, to);
    const bool crosses =
        share < 1 ? after < before && mix_f(before, after, share) <= slack_m : after <= 0;
    if (!(before > 0 && crosses))
        return false;
    const Vec3 point =
        v3_add_scaled(offset, v3_sub(to, from), min_f(before / (before - after), share));
    return fabsf(v3_dot(point, gauge->across)) <= gauge->half_across_m &&
           fabsf(v3_dot(point, gauge->up)) <= gauge->half_up_m &&
           box_contains(sim->closed_domain_m, v3_add(gauge->center_m, point));
}

OMBRO_FN bool crosses_any_gauge(const Sim *sim, Vec3 from, Vec3 to)
{
    for (uint32_t i = 0; i < sim->gauge_count; i++)
        if (crosses_gauge(sim, &sim->gauges[i], from, to, 1))
            return true;
    return false;
}

OMBRO_FN void count_crossings(const Sim *sim, Particle drop, Vec3 from, Vec3 to, float share,
                              Tally tally)
{
    for (uint32_t i = 0; i < sim->gauge_count; i++) {
        if (!crosses_gauge(sim, &sim->gauges[i], from, to, share))
            continue;
        const bool is_rain = kind_of(drop.id) == RAIN;
        const uint32_t counters = GAUGES + i * GAUGE_COUNTERS;
        tally_add(tally, counters + GAUGE_WATER + !is_rain, water_of(drop));
        if (is_rain)
            tally_add(tally, counters + GAUGE_DROPS, drop.weight);
    }
}
