/* The caller's view of the panes, and drops that it puts on them. */
#include "kernels/stages/arrivals.h"
#include "sim/base/abi.h"
#include "sim/base/vector.h"
#include "sim/glass/rows.h"
#include "sim/glass/wiping.h"

#include <stdlib.h>

const char *ombro_world_pane_name(const ombro_world *world, size_t pane)
{
    return world && pane < world->scenery.panes.wet_count ? world->scenery.panes.items[pane].name
                                                          : NULL;
}

static ombro_status check_pane(const ombro_world *world, size_t pane, ombro_error *error)
{
    return ombro_world_pane_name(world, pane)
               ? OMBRO_OK
               : FAIL(error, OMBRO_BAD_INPUT,
                      "there is no pane %zu, as %u hold water; ombro_world_pane_name lists them",
                      pane, world->scenery.panes.wet_count);
}

/* Returns the distance to the foot of the point on a triangle, or to a place on its rim. */
static float foot_on(const Pane *pane, const uint32_t corners[3], Vec3 point_m, Vec2 *chart_m)
{
    const PaneVertex *at[] = {&pane->vertices[corners[0]], &pane->vertices[corners[1]],
                              &pane->vertices[corners[2]]};
    const Vec3 normal = v3_cross(v3_sub(at[1]->position_m, at[0]->position_m),
                                 v3_sub(at[2]->position_m, at[0]->position_m));
    float weights[3], sum = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 next_m = at[(i + 1) % 3]->position_m;
        weights[i] = max_f(v3_dot(normal, v3_cross(v3_sub(at[(i + 2) % 3]->position_m, next_m),
                                                   v3_sub(point_m, next_m))),
                           0);
        sum += weights[i];
    }
    Vec3 foot_m = v3(0, 0, 0);
    *chart_m = v2(0, 0);
    for (int i = 0; sum > 0 && i < 3; i++) {
        foot_m = v3_add_scaled(foot_m, at[i]->position_m, weights[i] / sum);
        *chart_m =
            v2_add_scaled(*chart_m, v2(at[i]->chart_m[0], at[i]->chart_m[1]), weights[i] / sum);
    }
    return sum > 0 ? v3_length(v3_sub(foot_m, point_m)) : INFINITY;
}

ombro_status ombro_world_pane_point(const ombro_world *world, size_t pane,
                                    const double position_m[3], double chart_m[2],
                                    ombro_error *error)
{
    REQUIRE(world && position_m && chart_m, error);
    TRY(check_pane(world, pane, error));
    const Pane *glass = &world->scenery.panes.items[pane];
    Transform move, back = transform_identity();
    double rest_m[3];
    TRY(find_pane_move(&world->scenery, glass, ombro_world_time_s(world), &move, error));
    transform_invert(&move, &back);
    transform_vector(&back, position_m, 1, rest_m);
    const Vec3 point_m = v3_from_d3(d3_sub(d3_from_array(rest_m), d3_from_array(glass->origin_m)));
    float nearest_m = INFINITY;
    Vec2 best_m = v2(0, 0);
    for (size_t i = 0; i < glass->triangle_count; i++) {
        Vec2 foot_m;
        const float distance_m = foot_on(glass, glass->indices + 3 * i, point_m, &foot_m);
        if (distance_m < nearest_m)
            nearest_m = distance_m, best_m = foot_m;
    }
    if (!(nearest_m <= 0.05f))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "[%g, %g, %g] is more than 5 cm from the pane '%s'; give a point on it",
                    position_m[0], position_m[1], position_m[2], glass->name);
    chart_m[0] = clamp_f(best_m.x, 0, glass->size_m[0]);
    chart_m[1] = clamp_f(best_m.y, 0, glass->size_m[1]);
    return OMBRO_OK;
}

static ombro_status make_arrival(const ombro_world *world, uint32_t face_number, size_t index,
                                 const double chart_m[2], double volume_m3, double radius_m,
                                 Arrival *arrival, ombro_error *error)
{
    const Glass host = host_view(world);
    const Face *face = &host.faces[face_number];
    const Vec2 at_m = v2((float)chart_m[0], (float)chart_m[1]);
    if (!(at_m.x >= 0 && at_m.x <= face->size_m.x && at_m.y >= 0 && at_m.y <= face->size_m.y) ||
        edge_near(&host, face, spot_moved(face->corner, at_m)).distance_m < -1e-6f)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "drop %zu is at [%g, %g]; put it on the glass, whose chart runs from [0, 0] to "
                    "[%g, %g] m",
                    index, chart_m[0], chart_m[1], (double)face->size_m.x, (double)face->size_m.y);
    const double volume_pl = round(volume_m3 / PICOLITRE_M3);
    if (!(volume_pl >= 1 && volume_pl <= MAX_CAP_PL))
        return FAIL(error, OMBRO_BAD_INPUT, "drop %zu holds %g m3; give a volume from %g to %g m3",
                    index, volume_m3, PICOLITRE_M3, MAX_CAP_PL * PICOLITRE_M3);
    const double resting_m = resting_radius(face, (uint32_t)volume_pl),
                 widest_m = fmin(2 * resting_m, MAX_CAP_RADIUS_M);
    if (radius_m != 0 && !(radius_m >= 0.7 * resting_m && radius_m <= widest_m))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "drop %zu has a radius of %g m; for its volume give one from %.3g to %.3g m, or 0",
            index, radius_m, 0.705 * resting_m, 0.995 * widest_m);
    const Random random =
        random_draw(world->sim.seed, FOR_ADDED_DROP, world->glass.added_drops + index, 1);
    *arrival = (Arrival){make_id(GLASS_DROP, join_bits(random.a, random.b)),
                         (uint64_t)volume_pl,
                         v3(at_m.x, at_m.y, (float)radius_m),
                         v3(0, 0, 0),
                         1,
                         0,
                         face_number,
                         NO_CELL};
    return OMBRO_OK;
}

static ombro_status check_room(ombro_world *world, size_t count, GlassState *state,
                               ombro_error *error)
{
    Glass glass = world->sim.glass;
    world_copy(world, state, glass.state, sizeof *state);
    world_copy(world, &state->loose_caps, &glass.cap_grid.starts.head->total,
               sizeof state->loose_caps);
    TRY(world_status(world, error));
    glass.state = state;
    if (count > room_for_caps(&glass))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%zu drops do not fit in the %u free places; raise glass.max_drops", count,
                    room_for_caps(&glass));
    return OMBRO_OK;
}

static ombro_status add_arrivals(ombro_world *world, GlassState state, const Arrival *arrivals,
                                 uint32_t count, ombro_error *error)
{
    Sim sim = world->sim;
    sim.glass.is_between_steps = true;
    for (uint32_t first = 0; first < count; first += sim.glass.arrival_capacity) {
        state.arrival_count = min_u(count - first, sim.glass.arrival_capacity);
        world_copy(world, sim.glass.state, &state, sizeof state);
        world_copy(world, sim.glass.arrivals, arrivals + first,
                   state.arrival_count * sizeof *arrivals);
        take_added_drops(world->backend, &sim);
        world_copy(world, &state, sim.glass.state, sizeof state);
    }
    world->glass.added_drops += count;
    world->audit.is_current = false;
    return world_status(world, error);
}

static void log_drops(ombro_world *world, const ombro_glass_drops *drops)
{
    AddedGlassDrop *rows = log_append(&world->log, world->steps, ADD_GLASS_DROPS, drops->count);
    for (size_t i = 0; i < drops->count; i++)
        rows[i] = (AddedGlassDrop){{drops->chart_m[2 * i], drops->chart_m[2 * i + 1]},
                                   drops->volume_m3[i],
                                   drops->radius_m ? drops->radius_m[i] : 0,
                                   (int32_t)drops->pane,
                                   (uint8_t)drops->side};
}

ombro_status ombro_world_add_glass_drops(ombro_world *world, const ombro_glass_drops *drops,
                                         int64_t *ids, ombro_error *error)
{
    REQUIRE(world && drops, error);
    TRY(CHECK_SIZE(drops, ombro_glass_drops, error));
    TRY(check_flags(drops->flags, 0, "the drops", error));
    if (drops->side > 1)
        return FAIL(error, OMBRO_BAD_INPUT, "the drops need a side of 0 or 1");
    const size_t count = drops->count;
    const double *chart_m = drops->chart_m, *volume_m3 = drops->volume_m3,
                 *radius_m = drops->radius_m;
    REQUIRE(count == 0 || (chart_m && volume_m3), error);
    GlassState state = {0};
    TRY(check_pane(world, drops->pane, error));
    TRY(check_room(world, count, &state, error));
    TRY(world_begin_edit(world, ADD_GLASS_DROPS, count, error));
    Arrival *arrivals = calloc(count + 1, sizeof *arrivals);
    ombro_status status = arrivals ? OMBRO_OK : FAIL_MEMORY(error);
    for (size_t i = 0; status == OMBRO_OK && i < count; i++)
        status = make_arrival(world, 2 * drops->pane + drops->side, i, chart_m + 2 * i,
                              volume_m3[i], radius_m ? radius_m[i] : 0, &arrivals[i], error);
    if (status == OMBRO_OK)
        status = add_arrivals(world, state, arrivals, (uint32_t)count, error);
    for (size_t i = 0; status == OMBRO_OK && ids && i < count; i++)
        ids[i] = (int64_t)arrivals[i].id;
    if (status == OMBRO_OK && count > 0)
        log_drops(world, drops);
    free(arrivals);
    return status;
}
