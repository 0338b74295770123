/* Follows a case's drops until its errors are small enough. How many are followed depends only on
 * the counts at goals that those counts set, and never on the clock, which only divides the work.
 */
#include "sim/base/clock.h"
#include "sim/catch/map.h"
#include "sim/scene/winds.h"

static const double call_s = 0.25;

/* Early errors are rough, so no goal is more than so many times the last. */
static const double most_growth = 2;

/* As many sheaves as bring a whole cell of open ground to the target. */
static double least_sheaves(const ombro_catch *map)
{
    const double precision_m =
        item_number(&map->now.own, CATCH_TARGET_ERROR) * map->surfaces.cell_m;
    double variance_m2 = 0;
    for (uint32_t i = 0; i < map->catching.class_count; i++) {
        const SizeClass *size_class = &map->now.classes[i];
        const float *size = map->catching.aims[i].size;
        variance_m2 += size_class->water_share * size_class->water_share * size[0] * size[1] /
                       (size_class->bundles * BUNDLE_DROPS);
    }
    return fmin(ceil(variance_m2 / (precision_m * precision_m)), 1e11);
}

static ombro_status begin(ombro_catch *map, ombro_error *error)
{
    ombro_world *world = map->world;
    CatchCase *now = &map->now;
    Catching *catching = &map->catching;
    TRY(prepare_case(map, now->index, &now->own, error));
    const WindField *field = case_field(map, &now->own);
    const Bounds domain = scene_domain(map->scene);
    if (field)
        wind_note_entry(&now->own, field, &domain, &map->notes);
    TRY(world_upload_airflow(world, &now->own, field, &map->uploaded, error));
    now->sim = world->sim;
    now->sim.wind = wind_with_nodes(plan_wind(&now->own, field, world->origin_m), &map->uploaded);
    now->sim.wind.field.nodes = field ? now->sim.wind.field.nodes : NULL;
    TRY(classify_sizes(map, &now->own, now->classes, &catching->class_count, error));
    memory_release(&world->memory, catching->hits);
    catching->hits = memory_allocate(
        &world->memory, map_cell_count(map) * (catching->class_count + 1), sizeof *catching->hits);
    TRY(map_status(map, error));
    TRY(aim_drops(map, error));
    now->expected = least_sheaves(map);
    now->goal = (uint64_t)now->expected;
    now->is_begun = true;
    return OMBRO_OK;
}

ombro_status ombro_catch_begin(ombro_catch *map, size_t index, ombro_error *error)
{
    REQUIRE(map && index < case_count(map->scene), error);
    const double started_s = clock_s();
    item_free(&map->now.own);
    map->now = (CatchCase){.index = index, .sheaves_per_call = 1};
    map->ratios.sheaves = 0;
    const ombro_status status = begin(map, error);
    map->now.wall_s = clock_s() - started_s;
    return status;
}

static ombro_status set_next_goal(ombro_catch *map, ombro_error *error)
{
    CatchCase *now = &map->now;
    TRY(assess(map, error));
    const double excess = map->ratios.worst_error / item_number(&now->own, CATCH_TARGET_ERROR),
                 done = (double)now->sheaves;
    now->is_done = excess <= 1;
    now->expected = ceil(done * excess * excess * 1.02);
    now->goal = (uint64_t)fmin(now->expected, most_growth * done);
    if (now->is_done &&
        (double)map->ratios.stalled > 1e-4 * done * map->catching.bundle_count * BUNDLE_DROPS)
        notes_add(&map->notes,
                  "in case '%s', %.2g%% of the drops were still in the air after %d steps, and are "
                  "not counted; they hang in "
                  "an updraught, or catch.step_m is too short",
                  ombro_catch_case_name(map, now->index),
                  100 * (double)map->ratios.stalled /
                      (done * map->catching.bundle_count * BUNDLE_DROPS),
                  MOST_CATCH_STEPS);
    return OMBRO_OK;
}

static ombro_status follow_more(ombro_catch *map, ombro_error *error)
{
    CatchCase *now = &map->now;
    const uint32_t sheaf_drops = map->catching.bundle_count * BUNDLE_DROPS;
    const double started_s = clock_s(),
                 sheaves = floor(fmin(fmin(now->sheaves_per_call, 0x1p30 / sheaf_drops),
                                      (double)(now->goal - now->sheaves)));
    map->catching.first_sheaf = now->sheaves;
    map_run(map, now->sim, STAGE_CATCH_DROPS, (uint32_t)sheaves * sheaf_drops);
    TRY(map_status(map, error));
    now->sheaves += (uint64_t)sheaves;
    now->sheaves_per_call = fmax(1, sheaves * fmin(call_s / (clock_s() - started_s), 8));
    const ombro_status status = now->sheaves == now->goal ? set_next_goal(map, error) : OMBRO_OK;
    now->wall_s += clock_s() - started_s;
    return status;
}

ombro_status ombro_catch_refine(ombro_catch *map, double *share_done, ombro_error *error)
{
    REQUIRE(map && share_done, error);
    const CatchCase *now = &map->now;
    if (!now->is_begun)
        return FAIL(error, OMBRO_BAD_INPUT, "the map has no case; call ombro_catch_begin first");
    if (!now->is_done)
        TRY(follow_more(map, error));
    *share_done = now->is_done ? 1 : fmin((double)now->sheaves / now->expected, 0.999);
    return OMBRO_OK;
}
