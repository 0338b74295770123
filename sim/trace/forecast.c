#include "sim/trace/forecast.h"

#include "kernels/stages/forecast.h"
#include "sim/trace/resolved.h"
#include "sim/trace/vtkhdf.h"
#include "sim/world/rain.h"
#include "sim/world/weather_tables.h"

static const double default_bytes = 1e9, empty_file_bytes = 2e5;

/* A droplet that lands rebounds about this often, and lands again. */
static const double landings_per_droplet = 1.4;

/* A rough mean over raindrops and droplets. */
static const double particle_life_s = 0.3;

/* Of a particle, in 25 mm/h with splash. */
static const double collisions_per_s = 0.1;

/* Particles in the region, once splash has built up. */
typedef struct Traffic {
    double droplets, droplet_life_s;
    double rain_landings_per_s, droplet_landings_per_s;
    double pane_landings_per_s; /* of real raindrops */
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
    Total totals[FORECAST_PANE_LANDINGS + 1] = {{0}};
    sim->query = (Query){.sample.region_m = region, .row_count = (uint32_t)fmin(steps, 1000)};
    world_count(world, STAGE_FORECAST, TO_FORECAST, NULL); /* a failure stays with the world */
    world_run(world, STAGE_FOLD_COUNTERS);
    world_copy(world, totals, sim->totals, sizeof totals);
    const double thrown = fmax((double)totals[FORECAST_DROPLETS].recent, 1);
    const double life_s = (double)totals[FORECAST_DROPLET_STEPS].recent * sim->step_s / thrown;
    /* A short pool thins the births, as choose_thinning does. */
    const double room = (double)(world_slots(sim) - sim->rain.reserved_slots);
    const double births_per_s =
        fmin(thrown / FORECAST_TIME_S, 0.9 * room / (life_s + THINNING_TIME_S));
    return (Traffic){births_per_s * (double)totals[FORECAST_DROPLET_STEPS_IN_REGION].recent *
                         sim->step_s / thrown,
                     life_s, (double)totals[FORECAST_RAIN_LANDINGS].recent / FORECAST_TIME_S,
                     births_per_s * (double)totals[FORECAST_DROPLET_LANDINGS].recent *
                         landings_per_droplet / thrown,
                     (double)totals[FORECAST_PANE_LANDINGS].recent / FORECAST_TIME_S};
}

/* A pane keeps what lands, two drops for each raindrop, up to 100,000 drops a square metre. Those
 * above a given size cover about a seventh of it. */
static double foresee_glass(const ombro_world *world, double landings_per_s, double frames,
                            Forecast *forecast)
{
    const double area_m2 = wet_area_m2(&world->scenery.panes), duration_s = forecast->duration_s;
    const double drops_per_s = 2 * landings_per_s,
                 drops = world->glass.caps + fmin(drops_per_s * duration_s / 2, 1e5 * area_m2);
    const double radius_m =
        cap_radius(&world->glass.faces->wetting, (float)max_u(forecast->least_glass_pl, 1));
    const double share = fmin(1, area_m2 / (7 * M_PI * radius_m * radius_m) / fmax(drops, 1));
    double *rows = forecast->rows_per_frame, bytes = 0;
    rows[GLASS_DROP_TABLE] = share * drops;
    rows[GLASS_EVENT_TABLE] = share * 2 * drops_per_s * duration_s / frames;
    rows[GLASS_PARTICLE_TABLE] = world->glass.specks + drops * 2e5 / world->sim.glass.particle_pl;
    for (TableId id = GLASS_DROP_TABLE; id <= GLASS_EVENT_TABLE; id++)
        bytes += forecast->has_table[id] * frames * rows[id] *
                 (double)stored_row_bytes(table_layout(id));
    return bytes;
}

/* Returns the bytes of the glass's tables, which by default take at most half of the trace. */
static double plan_glass(ombro_world *world, double landings_per_s, double frames,
                         Forecast *forecast)
{
    const Item *own = &world->scene->own;
    if (!has_glass(&world->sim))
        return 0;
    forecast->has_table[GLASS_DROP_TABLE] = forecast->has_table[GLASS_EVENT_TABLE] =
        item_number(own, TRACE_GLASS) != 0;
    forecast->least_glass_pl = (uint32_t)round(1e6 * item_number(own, TRACE_GLASS_MIN_VOLUME));
    if (!item_given(own, TRACE_GLASS_MIN_VOLUME)) {
        while (forecast->least_glass_pl < 1e8 &&
               foresee_glass(world, landings_per_s, frames, forecast) > default_bytes / 2)
            forecast->least_glass_pl = max_u(10 * forecast->least_glass_pl, 100000);
        if (forecast->least_glass_pl > 0)
            notes_add(&world->notes,
                      "the trace keeps only drops on glass of %g uL or more, to stay near 1 GB; "
                      "trace.glass_min_volume_ul sets that",
                      1e-6 * forecast->least_glass_pl);
    }
    forecast->has_table[GLASS_PARTICLE_TABLE] = item_number(own, TRACE_GLASS_PARTICLES) != 0;
    return foresee_glass(world, landings_per_s, frames, forecast);
}

/* A range that begins after sim.duration_s is taken to last that long. */
static ombro_status find_range(const ombro_world *world, Forecast *forecast, ombro_error *error)
{
    const Item *own = &world->scene->own;
    const double step_s = world->sim.step_s, now = (double)world->steps,
                 length = round(item_number(own, SIM_DURATION) / step_s),
                 first = fmax(now, round(item_number(own, TRACE_START) / step_s)),
                 last = item_given(own, TRACE_END) ? round(item_number(own, TRACE_END) / step_s)
                                                   : INFINITY;
    if (last < first)
        return REFUSE(error, own, TRACE_END,
                      "is %.10g s, but the trace begins at %.10g s; give a later time, or null",
                      item_number(own, TRACE_END), first * step_s);
    forecast->first_step = (uint64_t)first;
    forecast->last_step = isinf(last) ? UINT64_MAX : (uint64_t)last;
    forecast->duration_s =
        step_s * (fmin(last, first <= now + length ? now + length : first + length) - first);
    return OMBRO_OK;
}

/* A record may bring far more rain than now falls. This guesses its particles in the region from
 * its mean rate, with splash on the ground like another 20 m of rain. */
static ombro_status foresee_record(const ombro_world *world, const Forecast *forecast, Box region,
                                   double *points, ombro_error *error)
{
    const Sim *sim = &world->sim;
    const double start_s = (double)forecast->first_step * sim->step_s,
                 rate_mm_h = measured_depth_mm(&world->scenery.rain, start_s,
                                               start_s + forecast->duration_s) *
                             3600 / fmax(forecast->duration_s, sim->step_s);
    if (rate_mm_h <= 1.5 * item_number(&world->scene->own, RAIN_RATE))
        return OMBRO_OK;
    Item own;
    double drops_per_m3 = 0;
    TRY(item_copy(&world->scene->own, &own, error));
    ombro_status status = item_set_numbers(&own, RAIN_RATE, &rate_mm_h, error);
    status = status ? status : tabulate_spectrum(&own, (double[]){0, 1}, 1, &drops_per_m3, error);
    item_free(&own);
    const Vec3 size = v3_sub(sim->domain_m.max, sim->domain_m.min);
    const double drops = drops_per_m3 * size.x * size.z *
                         (size.y + (sim->has_splash && has_surfaces(sim) ? 20.0 : 0));
    *points = fmin(drops, (double)world_slots(sim)) / domain_volume_m3(sim) *
              box_volume_m3((Box){v3_max(region.min, sim->domain_m.min),
                                  v3_min(region.max, sim->domain_m.max)});
    return status;
}

/* The sample and the size are of the whole trace; the tables are of this rank's file. */
static void keep_to_own_part(const Ranks *ranks, Forecast *forecast)
{
    forecast->rows_per_frame[DROP_TABLE] /= ranks->others + 1;
    forecast->rows_per_frame[IMPACT_TABLE] /= ranks->others + 1;
    for (TableId id = GLASS_DROP_TABLE; id <= GLASS_EVENT_TABLE; id++)
        forecast->has_table[id] &= ranks->rank == 0;
}

ombro_status forecast_trace(ombro_world *world, Forecast *forecast, ombro_error *error)
{
    const Item *own = &world->scene->own;
    TRY(find_range(world, forecast, error));
    const double step_s = world->sim.step_s, duration_s = forecast->duration_s,
                 steps = round(duration_s / step_s);
    Box region;
    uint32_t marked;
    TRY(find_region(world, &region, error));
    if (has_glass(&world->sim))
        TRY(world_audit(world, error));
    const Traffic traffic = foresee_traffic(world, region, steps);
    TRY(world_mark_sample(world, (Sample){region, 1 << FAMILY_BITS, 1}, &marked, error));
    uint64_t present = marked;
    TRY(ranks_add_up(world, TO_SIZE_TRACE, &present, 1, error));

    /* Droplets are among those present only if the world has run for as long as they live. */
    const double missing =
        fmax(0, 1 - ombro_world_time_s(world) / fmax(traffic.droplet_life_s, step_s));
    const double built_up = 1 - missing * traffic.droplet_life_s /
                                    ((double)(forecast->first_step - world->steps) * step_s +
                                     duration_s + traffic.droplet_life_s + step_s);
    double coming = 0;
    if (has_record(&world->scenery.rain))
        TRY(foresee_record(world, forecast, region, &coming, error));
    const double points = fmax(coming, (double)present + traffic.droplets * missing * built_up);
    const double impacts_per_s =
        item_number(own, TRACE_IMPACTS) *
        fmax(has_surfaces(&world->sim) ? coming / particle_life_s : 0,
             traffic.rain_landings_per_s + traffic.droplet_landings_per_s * built_up);

    forecast->steps_per_frame = (uint64_t)fmax(1, round(item_number(own, TRACE_INTERVAL) / step_s));
    const double frames = 1 + ceil(steps / (double)forecast->steps_per_frame);
    forecast->has_table[COLLISION_TABLE] =
        world->sim.collisions && item_number(own, TRACE_COLLISIONS) != 0;
    const double collisions =
        forecast->has_table[COLLISION_TABLE] ? 2 * collisions_per_s * points * duration_s : 0;
    const double bytes =
        collisions * (double)stored_row_bytes(table_layout(COLLISION_TABLE)) +
        points * (frames * BYTES_PER_POINT + 8) +
        impacts_per_s * duration_s * (double)stored_row_bytes(table_layout(IMPACT_TABLE));
    const double sph_bytes = plan_glass(world, traffic.pane_landings_per_s, frames, forecast) +
                             plan_resolved_table(world, frames, default_bytes, forecast);
    const double wanted =
        item_given(own, TRACE_FRACTION)
            ? item_number(own, TRACE_FRACTION)
            : fmin(1, fmax(default_bytes - sph_bytes, default_bytes / 2) / fmax(bytes, 1));
    const double families = fmax(1, round(wanted * (1 << FAMILY_BITS)));
    forecast->fraction = families / (1 << FAMILY_BITS);
    forecast->sample = (Sample){region, (uint32_t)families, (float)(1 / forecast->fraction)};
    forecast->rows_per_frame[DROP_TABLE] = points * forecast->fraction;
    forecast->has_table[IMPACT_TABLE] = item_number(own, TRACE_IMPACTS) != 0;
    forecast->rows_per_frame[IMPACT_TABLE] =
        impacts_per_s * step_s * forecast->fraction * (double)forecast->steps_per_frame;
    forecast->rows_per_frame[COLLISION_TABLE] = collisions * forecast->fraction / frames;
    forecast->bytes = empty_file_bytes + frames * 400 + sph_bytes + bytes * forecast->fraction;
    keep_to_own_part(&world->sim.ranks, forecast);
    return OMBRO_OK;
}
