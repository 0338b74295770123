#include "sim/trace/forecast.h"

#include "sim/trace/vtkhdf.h"

static const double default_bytes = 1e9, empty_file_bytes = 2e5;

/* Of droplets on level, wet ground in ordinary rain: their mean time in the air, and how often one
 * lands, counting its rebound. */
static const double droplet_life_s = 0.7, landings_per_droplet = 1.4;

static ombro_status find_region(const ombro_world *world, Box *region, ombro_error *error)
{
    const Item *own = &world->scene->own;
    double corner[3];
    *region = box_grown(world->sim.domain_m, 1e-4f + 4 * world->sim.grid.margin_m);
    if (item_numbers(own, TRACE_MIN, corner))
        region->min = v3_max(region->min, world_local_point(world, corner));
    if (item_numbers(own, TRACE_MAX, corner))
        region->max = v3_min(region->max, world_local_point(world, corner));
    if (box_contains(*region, region->min))
        return OMBRO_OK;
    return REFUSE(error, own, item_given(own, TRACE_MIN) ? TRACE_MIN : TRACE_MAX,
                  "puts the traced region outside the domain; move it, or remove it");
}

ombro_status forecast_trace(ombro_world *world, Forecast *forecast, ombro_error *error)
{
    const Item *own = &world->scene->own;
    const Sim *sim = &world->sim;
    Box region;
    uint32_t present;
    TRY(find_region(world, &region, error));
    TRY(world_mark_sample(world, (Sample){region, 1 << FAMILY_BITS, 1}, &present, error));

    const Vec3 whole = v3_sub(sim->domain_m.max, sim->domain_m.min),
               part = v3_sub(region.max, region.min);
    const bool has_ground = sim->grid.triangle_count > 0 && boxes_touch(region, sim->grid.bounds_m);
    const double level_m2 = (double)whole.x * whole.z / sim->rain.weight;
    const double ground_share =
        has_ground ? fmin(1, (double)part.x * part.z / ((double)whole.x * whole.z)) : 0;
    const double room = 0.85 * (sim->pool.capacity - sim->rain.reserved_slots);
    const double droplets =
        fmin(world->rain.droplets_per_m2_s * level_m2 * droplet_life_s, room) * ground_share;
    const double duration_s = item_number(own, SIM_DURATION), time_s = ombro_world_time_s(world);
    /* Droplets build up over the first second. */
    const double built_up =
        time_s > droplet_life_s ? 1 : duration_s / (duration_s + droplet_life_s);
    const double points = present + (time_s > droplet_life_s ? 0 : droplets * built_up);
    const double impacts_per_s =
        item_number(own, TRACE_IMPACTS) * (world->rain.drops_per_m2_s * level_m2 * ground_share +
                                           droplets / droplet_life_s * landings_per_droplet);

    forecast->steps_per_frame =
        (uint64_t)fmax(1, round(item_number(own, TRACE_INTERVAL) / sim->step_s));
    const double frames =
        1 + ceil(round(duration_s / sim->step_s) / (double)forecast->steps_per_frame);
    const double bytes = points * (frames * BYTES_PER_POINT + 8) +
                         impacts_per_s * built_up * duration_s * BYTES_PER_IMPACT;
    const double wanted = item_given(own, TRACE_FRACTION) ? item_number(own, TRACE_FRACTION)
                                                          : fmin(1, default_bytes / fmax(bytes, 1));
    const double families = fmax(1, round(wanted * (1 << FAMILY_BITS)));
    forecast->fraction = families / (1 << FAMILY_BITS);
    forecast->sample = (Sample){region, (uint32_t)families, (float)(1 / forecast->fraction)};
    forecast->points_per_frame = points * forecast->fraction;
    forecast->impacts_per_step = impacts_per_s * sim->step_s * forecast->fraction;
    forecast->bytes = empty_file_bytes + frames * 400 + bytes * forecast->fraction;
    return OMBRO_OK;
}
