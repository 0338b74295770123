#include "sim/trace/forecast.h"

#include "kernels/stages/forecast.h"
#include "sim/trace/vtkhdf.h"

static const double default_bytes = 1e9, empty_file_bytes = 2e5;

/* A droplet that lands rebounds about this often, and lands again. */
static const double landings_per_droplet = 1.4;

/* Particles in the region, once splash has built up. */
typedef struct Traffic {
    double droplets, droplet_life_s;
    double rain_landings_per_s, droplet_landings_per_s;
} Traffic;

static ombro_status find_region(const ombro_world *world, Box *region, ombro_error *error)
{
    const Item *own = &world->scene->own;
    double corner[3];
    *region = box_grown(world->sim.domain_m, INFINITY);
    /* Ground that lies in a face of the region is in it. */
    const float slack_m = world->sim.domain_m.min.y - world->sim.closed_domain_m.min.y;
    const Vec3 slack = v3(slack_m, slack_m, slack_m);
    if (item_numbers(own, TRACE_MIN, corner))
        region->min = v3_sub(world_local_point(world, corner), slack);
    if (item_numbers(own, TRACE_MAX, corner))
        region->max = v3_add(world_local_point(world, corner), slack);
    if (boxes_touch(*region, world->sim.domain_m))
        return OMBRO_OK;
    return REFUSE(error, own, item_given(own, TRACE_MIN) ? TRACE_MIN : TRACE_MAX,
                  "puts the traced region outside the domain; move it, or remove it");
}

static Traffic foresee_traffic(ombro_world *world, Box region, double steps)
{
    Sim *sim = &world->sim;
    Total totals[FORECAST_DROPLET_LANDINGS + 1] = {{0}};
    sim->query = (Query){.sample.region_m = region, .row_count = (uint32_t)fmin(steps, 1000)};
    world_run(world, STAGE_FORECAST);
    world_run(world, STAGE_FOLD_COUNTERS);
    world_copy(world, totals, sim->totals, sizeof totals);
    const double thrown = fmax((double)totals[FORECAST_DROPLETS].recent, 1);
    const double life_s = (double)totals[FORECAST_DROPLET_STEPS].recent * sim->step_s / thrown;
    /* A short pool thins the births, as choose_thinning does. */
    const double room = sim->pool.capacity - sim->rain.reserved_slots;
    const double births_per_s =
        fmin(thrown / FORECAST_TIME_S, 0.9 * room / (life_s + THINNING_TIME_S));
    return (Traffic){births_per_s * (double)totals[FORECAST_DROPLET_STEPS_IN_REGION].recent *
                         sim->step_s / thrown,
                     life_s, (double)totals[FORECAST_RAIN_LANDINGS].recent / FORECAST_TIME_S,
                     births_per_s * (double)totals[FORECAST_DROPLET_LANDINGS].recent *
                         landings_per_droplet / thrown};
}

ombro_status forecast_trace(ombro_world *world, Forecast *forecast, ombro_error *error)
{
    const Item *own = &world->scene->own;
    const double step_s = world->sim.step_s, duration_s = item_number(own, SIM_DURATION),
                 steps = round(duration_s / step_s);
    Box region;
    uint32_t present;
    TRY(find_region(world, &region, error));
    const Traffic traffic = foresee_traffic(world, region, steps);
    TRY(world_mark_sample(world, (Sample){region, 1 << FAMILY_BITS, 1}, &present, error));

    /* Droplets are among those present only if the world has run for as long as they live. */
    const double missing =
        fmax(0, 1 - ombro_world_time_s(world) / fmax(traffic.droplet_life_s, step_s));
    const double built_up =
        1 - missing * traffic.droplet_life_s / (duration_s + traffic.droplet_life_s + step_s);
    const double points = present + traffic.droplets * missing * built_up;
    const double impacts_per_s =
        item_number(own, TRACE_IMPACTS) *
        (traffic.rain_landings_per_s + traffic.droplet_landings_per_s * built_up);

    forecast->steps_per_frame = (uint64_t)fmax(1, round(item_number(own, TRACE_INTERVAL) / step_s));
    const double frames = 1 + ceil(steps / (double)forecast->steps_per_frame);
    const double bytes =
        points * (frames * BYTES_PER_POINT + 8) + impacts_per_s * duration_s * BYTES_PER_IMPACT;
    const double wanted = item_given(own, TRACE_FRACTION) ? item_number(own, TRACE_FRACTION)
                                                          : fmin(1, default_bytes / fmax(bytes, 1));
    const double families = fmax(1, round(wanted * (1 << FAMILY_BITS)));
    forecast->fraction = families / (1 << FAMILY_BITS);
    forecast->sample = (Sample){region, (uint32_t)families, (float)(1 / forecast->fraction)};
    forecast->points_per_frame = points * forecast->fraction;
    forecast->impacts_per_step = impacts_per_s * step_s * forecast->fraction;
    forecast->bytes = empty_file_bytes + frames * 400 + bytes * forecast->fraction;
    return OMBRO_OK;
}
