/* Drops that the caller puts on a pane. */
#include "kernels/stages/caps.h"
#include "sim/glass/rows.h"

#include <stdlib.h>

static ombro_status find_pane(const Panes *panes, const char *name, uint32_t *index,
                              ombro_error *error)
{
    for (*index = 0; *index < panes->wet_count; (*index)++)
        if (strcmp(panes->items[*index].name, name) == 0)
            return OMBRO_OK;
    return FAIL(error, OMBRO_BAD_INPUT,
                "no pane that holds water is named '%.200s'; the report's \"panes\" lists them",
                name);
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
                         1,
                         0,
                         face_number};
    return OMBRO_OK;
}

static ombro_status check_room(ombro_world *world, size_t count, GlassState *state,
                               ombro_error *error)
{
    Glass glass = world->sim.glass;
    TRY(world_audit(world, error));
    world_copy(world, state, glass.state, sizeof *state);
    state->loose_caps = world->glass.caps;
    state->loose_specks = world->glass.specks;
    glass.state = state;
    if (count > room_for_caps(&glass))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%zu drops do not fit in the %u free places; raise glass.max_drops", count,
                    room_for_caps(&glass));
    return world_status(world, error);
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

ombro_status ombro_world_add_glass_drops(ombro_world *world, const char *pane, uint32_t flags,
                                         size_t count, const double *chart_m,
                                         const double *volume_m3, const double *radius_m,
                                         int64_t *ids, ombro_error *error)
{
    REQUIRE(world && pane && (count == 0 || (chart_m && volume_m3)), error);
    uint32_t index;
    GlassState state = {0};
    if (flags & ~(uint32_t)OMBRO_GLASS_BACK)
        return FAIL(error, OMBRO_BAD_INPUT, "the flags are %u; give 0 or OMBRO_GLASS_BACK", flags);
    TRY(find_pane(&world->scenery.panes, pane, &index, error));
    TRY(check_room(world, count, &state, error));
    Arrival *arrivals = calloc(count + 1, sizeof *arrivals);
    ombro_status status = arrivals ? OMBRO_OK : FAIL_MEMORY(error);
    for (size_t i = 0; status == OMBRO_OK && i < count; i++)
        status = make_arrival(world, 2 * index + (flags != 0), i, chart_m + 2 * i, volume_m3[i],
                              radius_m ? radius_m[i] : 0, &arrivals[i], error);
    if (status == OMBRO_OK)
        status = add_arrivals(world, state, arrivals, (uint32_t)count, error);
    for (size_t i = 0; status == OMBRO_OK && ids && i < count; i++)
        ids[i] = (int64_t)arrivals[i].id;
    free(arrivals);
    return status;
}
