/* One drop, by its id or by pointing at it, and the surface in its way. */
#include "kernels/stages/pool.h"
#include "sim/base/abi.h"
#include "sim/base/triples.h"
#include "sim/world/world.h"

#include <ombro/query.h>

_Static_assert((int)OMBRO_KIND_RAIN == RAIN && (int)OMBRO_KIND_SPLASH == DROPLET &&
                   (int)OMBRO_KIND_DRIP == DRIP && (int)OMBRO_KIND_GLASS == GLASS_DROP,
               "an id's top bits are an ombro_kind");

static bool is_a_place(const double point_m[3])
{
    return fabs(point_m[0]) + fabs(point_m[1]) + fabs(point_m[2]) < 1e12;
}

static ombro_status seek(ombro_world *world, Stage stage, Seeking seeking, ombro_drop *drop,
                         ombro_error *error)
{
    TRY(CHECK_SIZE(drop, ombro_drop, error));
    Finding finding = {0};
    TRY(world_stage(world, sizeof finding, error));
    seeking.finding = world->staging;
    world->sim.query = (Query){.seeking = seeking};
    world_copy(world, seeking.finding, &finding, sizeof finding);
    world_run(world, stage);
    world_run(world, STAGE_FETCH_SOUGHT);
    world_copy(world, &finding, seeking.finding, sizeof finding);
    TRY(world_status(world, error));

    *drop = (ombro_drop){.size = drop->size};
    if (!finding.bid)
        return OMBRO_OK;
    const Sought *found = &finding.drop;
    const Vec3 position = found->motion.position_m, velocity = found->motion.velocity_m_s;
    const double *origin_m = world->origin_m;
    *drop =
        (ombro_drop){drop->size,
                     kind_of(found->id),
                     (int64_t)found->id,
                     {origin_m[0] + position.x, origin_m[1] + position.y, origin_m[2] + position.z},
                     {velocity.x, velocity.y, velocity.z},
                     diameter_of((float)found->volume_pl),
                     found->weight};
    return OMBRO_OK;
}

ombro_status ombro_world_find(ombro_world *world, int64_t id, ombro_drop *drop, ombro_error *error)
{
    REQUIRE(world && drop, error);
    return seek(world, STAGE_SEEK_ID, (Seeking){.id = (uint64_t)id}, drop, error);
}

ombro_status ombro_world_pick(ombro_world *world, const ombro_pick *pick, ombro_drop *drop,
                              ombro_error *error)
{
    REQUIRE(world && pick && drop, error);
    TRY(CHECK_SIZE(pick, ombro_pick, error));
    TRY(check_flags(pick->flags, 0, "the pick", error));
    const double *apex = pick->apex_m, *way = pick->direction;
    const double length = length3(way);
    if (!(length > 0 && isfinite(length) && is_a_place(apex)))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "a pick needs a finite apex_m, and a finite direction that is not zero");
    if (!(pick->spread >= 0 && pick->spread <= 10 && pick->lag_s >= 0 && pick->lag_s <= 1 &&
          pick->exposure_s >= 0 && pick->exposure_s <= 1))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "a pick needs a spread of 0 to 10, and a lag_s and an exposure_s of 0 to 1");
    const Seeking cone = {
        .apex_m = world_local_point(world, apex),
        .axis = v3((float)(way[0] / length), (float)(way[1] / length), (float)(way[2] / length)),
        .spread = (float)pick->spread,
        .lag_s = (float)pick->lag_s,
        .exposure_s = (float)pick->exposure_s};
    return seek(world, STAGE_SEEK_IN_CONE, cone, drop, error);
}

/* Cuts a path down to its part near the surfaces, since floats could not place a longer one. False
 * if it has none. */
static bool shorten_path(const ombro_world *world, double ends_m[2][3])
{
    Box all_m = world->sim.grid.bounds_m;
    for (uint32_t i = 0; i < world->moving.moving.troop_count; i++)
        all_m = box_joined(all_m, world->moving.troops[i].swept_m);
    const Box *bounds = &all_m;
    const double limits[2][3] = {{bounds->min.x, bounds->min.y, bounds->min.z},
                                 {bounds->max.x, bounds->max.y, bounds->max.z}};
    double first = 0, last = 1, way[3];
    for (int i = 0; i < 3; i++) {
        const double start = ends_m[0][i] - world->origin_m[i];
        const double low = limits[0][i] - 1 - start, high = limits[1][i] + 1 - start;
        way[i] = ends_m[1][i] - ends_m[0][i];
        if (way[i] != 0) {
            first = fmax(first, fmin(low / way[i], high / way[i]));
            last = fmin(last, fmax(low / way[i], high / way[i]));
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    for (int i = 0; i < 3; i++) {
        ends_m[0][i] += first * way[i];
        ends_m[1][i] -= (1 - last) * way[i];
    }
    return first <= last;
}

ombro_status ombro_world_cast(ombro_world *world, const double from_m[3], const double to_m[3],
                              ombro_hit *hit, ombro_error *error)
{
    REQUIRE(world && from_m && to_m && hit, error);
    TRY(CHECK_SIZE(hit, ombro_hit, error));
    if (!is_a_place(from_m) || !is_a_place(to_m))
        return FAIL(error, OMBRO_BAD_INPUT, "a path's ends must be numbers within 1e12 m");
    double ends_m[2][3] = {{from_m[0], from_m[1], from_m[2]}, {to_m[0], to_m[1], to_m[2]}};
    *hit = (ombro_hit){.size = hit->size, .pane = -1};
    if (!shorten_path(world, ends_m))
        return OMBRO_OK;
    Cast cast = {.from_m = world_local_point(world, ends_m[0]),
                 .to_m = world_local_point(world, ends_m[1]),
                 .hit = {1, NO_TRIANGLE}};
    TRY(world_stage(world, sizeof cast, error));
    world->sim.query = (Query){.cast = world->staging};
    world_copy(world, world->staging, &cast, sizeof cast);
    world_run(world, STAGE_CAST_PATH);
    if (world->sim.moving)
        world_run(world, STAGE_CAST_AT_BODIES);
    world_copy(world, &cast, world->staging, sizeof cast);
    TRY(world_status(world, error));

    if (cast.hit.triangle == NO_TRIANGLE)
        return OMBRO_OK;
    const Scenery *scenery = &world->scenery;
    const Vec3 normal = triangle_normal(&cast.triangle, cast.from_m);
    const uint32_t object = cast.triangle.object, pane = object - scenery->object_count;
    const bool is_pane = object >= scenery->object_count;
    *hit = (ombro_hit){hit->size,
                       is_pane && pane < scenery->panes.wet_count ? (int32_t)pane : -1,
                       {0},
                       {normal.x, normal.y, normal.z},
                       is_pane ? scenery->panes.items[pane].name
                               : world->scene->lists[IN_OBJECTS].items[object].name,
                       scenery->material_names[cast.triangle.material]};
    for (int i = 0; i < 3; i++)
        hit->position_m[i] = ends_m[0][i] + cast.hit.share * (ends_m[1][i] - ends_m[0][i]);
    return OMBRO_OK;
}
