/* Measurements: the audit of the pool, the state hash, and the report that names them all. */
#include "kernels/stages/ground/query.h"
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/world/disdrometers.h"
#include "sim/world/totals.h"

static uint64_t hash_totals(const ombro_world *world, uint64_t hash, uint32_t first, uint32_t end)
{
    for (uint32_t counter = first; counter < end; counter++)
        hash = hash_with(hash_with(hash, world->audit.totals[counter].low),
                         world->audit.totals[counter].high);
    return hash;
}

ombro_status world_audit(ombro_world *world, ombro_error *error)
{
    Audit *result = &world->audit;
    if (result->is_current)
        return OMBRO_OK;
    TRY(world_count(world, STAGE_AUDIT, TO_AUDIT, error));
    if (has_glass(&world->sim))
        glass_run_audit(world);
    if (has_cells(&world->sim))
        world_run(world, STAGE_AUDIT_CELLS);
    ripples_run_audit(world);
    resolved_run_audit(world);
    world_run(world, STAGE_FOLD_COUNTERS);
    world_copy(world, result->totals, world->sim.totals, world->sim.counter_count * sizeof(Total));
    world_copy(world, &result->state, world->sim.state, sizeof(State));
    if (has_glass(&world->sim))
        glass_read_audit(world);
    TRY(ripples_add_up_audit(world, error));
    TRY(disdrometers_fetch(world, error));
    TRY(moving_fetch_caught(world, error));
    result->hash = hash_totals(world, hash_with(found(world, AUDIT_HASH), world->steps),
                               WATER_ENTERED, WATER_LEFT + 1);
    result->hash = hash_totals(world, result->hash, GAUGES, world->sim.counter_count);
    for (uint32_t i = 0; i < world->sim.disdrometers.count; i++)
        result->hash = hash_with(hash_with(result->hash, result->drop_sums[i].energy),
                                 result->drop_sums[i].sixth);
    if (has_glass(&world->sim))
        result->hash = hash_totals(world, hash_with(result->hash, found(world, AUDIT_GLASS_HASH)),
                                   WATER_TO_GLASS, WATER_DRIPPED + 1);
    if (has_cells(&world->sim)) {
        result->hash = hash_with(hash_with(result->hash, found(world, AUDIT_GROUND_HASH)),
                                 found(world, AUDIT_RIPPLES));
        result->hash = hash_totals(world, result->hash, WATER_EVAPORATED, WATER_RAN_OUT + 1);
    }
    if (world->sim.collisions)
        result->hash =
            hash_totals(world, result->hash, COLLISIONS, COLLISIONS + COLLISION_OUTCOMES);
    result->hash = hash_with_resolved(world, result->hash);
    result->is_current = true;
    return OMBRO_OK;
}

ombro_status ombro_world_hash(ombro_world *world, uint64_t *hash, ombro_error *error)
{
    REQUIRE(world && hash, error);
    TRY(world_audit(world, error));
    *hash = world->audit.hash;
    return OMBRO_OK;
}

/* The air, the panes and the cells are each summed apart from the ledger. Without cells, what has
 * landed is known only from the ledger. */
static json_t *report_water(const ombro_world *world)
{
    const Water entered = total_of(world, WATER_ENTERED), airborne = found(world, AUDIT_WATER),
                evaporated = total_of(world, WATER_EVAPORATED), left = total_of(world, WATER_LEFT);
    const Water landed = has_cells(&world->sim)
                             ? found_in_halves(world, AUDIT_COLUMN_WATER) +
                                   found_in_halves(world, AUDIT_PATCH_WATER) +
                                   found_in_halves(world, AUDIT_HANGING_WATER)
                             : total_of(world, WATER_LANDED) - total_of(world, WATER_THROWN) -
                                   total_of(world, WATER_TO_GLASS);
    const Water on_surfaces = landed + found(world, AUDIT_GLASS_WATER),
                absorbed = found_in_halves(world, AUDIT_SOAKED_WATER) + total_of(world, WATER_SUNK);
    const Water resolved = resolved_water_pl(world);
    return json_pack(
        "{sf sf sf sf sf sf sf sf}", "entered", cubic_metres(entered), "airborne",
        cubic_metres(airborne), "on_surfaces", cubic_metres(on_surfaces), "resolved",
        cubic_metres(resolved), "absorbed", cubic_metres(absorbed), "evaporated",
        cubic_metres(evaporated), "left", cubic_metres(left), "imbalance",
        cubic_metres(entered - airborne - on_surfaces - resolved - absorbed - evaporated - left));
}

static json_t *report_gauges(const ombro_world *world)
{
    const List *list = &world->scene->lists[IN_GAUGES];
    const double hours = ombro_world_time_s(world) / 3600;
    const Bounds domain = scene_domain(world->scene);
    json_t *gauges = json_object();
    for (uint32_t i = 0; i < list->count; i++) {

        const uint32_t counters = GAUGES + i * GAUGE_COUNTERS;
        const double area_m2 = gauge_area_m2(world->scene, i, &domain);
        const double rain_mm =
            1e3 * cubic_metres(total_of(world, counters + GAUGE_WATER + RAIN)) / area_m2;
        const double splash_mm =
            1e3 * cubic_metres(total_of(world, counters + GAUGE_WATER + DROPLET)) / area_m2;
        json_object_set_new(
            gauges, list->items[i].name,
            json_pack("{sf sf sf sI sf}", "rate_mm_h", hours > 0 ? rain_mm / hours : 0,
                      "splash_mm_h", hours > 0 ? splash_mm / hours : 0, "depth_mm", rain_mm,
                      "drops", count_of(world, counters + GAUGE_DROPS), "area_m2", area_m2));
    }
    return gauges;
}

static json_t *report_particles(const ombro_world *world)
{
    const json_int_t rain = (json_int_t)found(world, AUDIT_PARTICLES + RAIN),
                     splash = (json_int_t)found(world, AUDIT_PARTICLES + DROPLET),
                     drips = (json_int_t)found(world, AUDIT_PARTICLES + DRIP);
    const json_int_t real_rain = (json_int_t)found(world, AUDIT_DROPS + RAIN),
                     real_splash = (json_int_t)found(world, AUDIT_DROPS + DROPLET);
    return json_pack(
        "{sI sI sI sI sI sI sI sI sI sb sI sI sI sI}", "capacity",
        (json_int_t)world_slots(&world->sim), "airborne", rain + splash + drips, "rain", rain,
        "splash", splash, "drips", drips, "real_raindrops", real_rain, "real_droplets", real_splash,
        "rain_weight", (json_int_t)world->sim.rain.weight, "detail_weight",
        (json_int_t)(world->sim.detail.zone_count ? world->sim.detail.weight
                                                  : world->sim.rain.weight),
        "every_drop",
        world->sim.rain.weight == 1 && real_rain == rain &&
            count_of(world, WEIGHTED_BIRTHS + RAIN) + count_of(world, WEIGHTED_BIRTHS + DROPLET) +
                    count_of(world, RAIN_REFUSED) + count_of(world, SPLASHES_REFUSED) ==
                0,
        "rain_thinned", count_of(world, WEIGHTED_BIRTHS + RAIN), "splash_thinned",
        count_of(world, WEIGHTED_BIRTHS + DROPLET), "rain_refused", count_of(world, RAIN_REFUSED),
        "splashes_refused", count_of(world, SPLASHES_REFUSED));
}

static json_t *report_impacts(const ombro_world *world)
{
    json_int_t all = 0;
    for (uint32_t outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        all += count_of(world, IMPACTS + outcome);
    return json_pack("{sI sI sI sI sI sI}", "all", all, "stick", count_of(world, IMPACTS + STICK),
                     "rebound", count_of(world, IMPACTS + REBOUND), "spread",
                     count_of(world, IMPACTS + SPREAD), "splash", count_of(world, IMPACTS + SPLASH),
                     "paths_swept", count_of(world, SEGMENTS_SWEPT));
}

static json_t *report_record(const ombro_world *world)
{
    const MeasuredRain *rain = &world->scenery.rain;
    if (!has_record(rain))
        return NULL;
    const double time_s = ombro_world_time_s(world);
    json_t *facts = describe_measured_rain(rain, false);
    json_object_update_new(facts,
                           json_pack("{ss sf sf}", "time",
                                     record_time_text(&rain->record, rain->start_s + time_s).text,
                                     "so_far_mm", measured_depth_mm(rain, 0, time_s), "left_s",
                                     fmax(rain->end_s - rain->start_s - time_s, 0)));
    return facts;
}

static json_t *make_report(ombro_world *world)
{
    const Backend *backend = world->backend;
    const Vec3 wind = world->audit.state.wind_m_s;
    char hash[17];
    text_print(hash, sizeof hash, "%016llx", (unsigned long long)world->audit.hash);
    return json_pack(
        "{ss ss ss ss si sI sI sf sf ss so so so so so so so so so so so sI sI sf sI so so so so* "
        "so* so* so*}",
        "ombro_version", ombro_version(), "backend", backend->name, "device", backend->device_name,
        "driver", backend->driver, "threads", backend->threads, "seed", (json_int_t)world->sim.seed,
        "steps", (json_int_t)world->steps, "dt_s", world->sim.step_s, "time_s",
        ombro_world_time_s(world), "state_hash", hash, "gauges", report_gauges(world), "water_m3",
        report_water(world), "particles", report_particles(world), "impacts", report_impacts(world),
        "glass", report_glass(world), "panes", report_panes(world), "ground", report_ground(world),
        "drains", report_drains(world), "ripples", report_ripples(world), "wind_m_s",
        json_vector((double[]){wind.x, wind.y, wind.z}), "origin_m", json_vector(world->origin_m),
        "triangles", (json_int_t)world->scenery.triangle_count, "collision_triangles",
        (json_int_t)world->sim.grid.triangle_count, "grid_wall_s", world->grid_wall_s,
        "memory_bytes", (json_int_t)world->memory.bytes, "edits", report_edits(world),
        "disdrometers", report_disdrometers(world), "moving", report_moving(world), "record",
        report_record(world), "resolved", report_resolved(world), "collisions",
        report_collisions(world), "ranks", report_ranks(world));
}

ombro_status ombro_world_report(ombro_world *world, char **json, ombro_error *error)
{
    REQUIRE(world && json, error);
    TRY(world_audit(world, error));
    return json_finish(make_report(world), json, error);
}

/* A gauge's, drain's or pane's name may hold dots, so every key is tried as the start of the name.
 */
static json_t *follow(json_t *value, const char *name)
{
    const char *key;
    json_t *member;
    if (json_is_array(value))
        return name[0] && !name[strspn(name, "0123456789")]
                   ? json_array_get(value, strtoul(name, NULL, 10))
                   : NULL;
    json_object_foreach(value, key, member)
    {
        const size_t length = strlen(key);
        json_t *end = strncmp(name, key, length) != 0 ? NULL
                      : name[length] == '.'           ? follow(member, name + length + 1)
                      : name[length]                  ? NULL
                                                      : member;
        if (json_is_number(end) || json_is_boolean(end))
            return end;
    }
    return NULL;
}

ombro_status ombro_world_measure(ombro_world *world, const char *name, double *value,
                                 ombro_error *error)
{
    REQUIRE(world && name && value, error);
    TRY(world_audit(world, error));
    json_t *report = make_report(world);
    if (!report)
        return FAIL_MEMORY(error);
    const json_t *number = follow(report, name);
    const bool is_found = number;
    if (number)
        *value = json_is_boolean(number) ? json_is_true(number) : json_number_value(number);
    json_decref(report);
    return is_found ? OMBRO_OK
                    : FAIL(error, OMBRO_BAD_INPUT,
                           "no measurement is named '%s'; ombro_world_report lists them", name);
}
