/* Ripples that the caller starts. Waves add, so a region or a path is a set of hollows. */
#include "kernels/stages/ripples/water.h"
#include "sim/base/abi.h"
#include "sim/base/rows.h"
#include "sim/world/world.h"

enum { MAX_CORNERS = 1000 };

static const double longest_s = 60;

/* The most sides and hollows that are tried against each other to fill a region. */
static const double most_tests = 3e8;

typedef struct Hollows {
    const ombro_world *world;
    const ombro_disturbance *wish;
    double spacing_m;
    size_t room;
    Rows rows;
} Hollows;

static ombro_status check_wish(const ombro_world *world, const ombro_disturbance *wish,
                               ombro_error *error)
{
    TRY(CHECK_SIZE(wish, ombro_disturbance, error));
    if (wish->shape > OMBRO_DISTURB_PATH)
        return FAIL(error, OMBRO_BAD_INPUT, "a disturbance's shape is %u; give an %s", wish->shape,
                    "ombro_disturbance_shape");
    const unsigned fewest = (unsigned[]){1, 3, 2}[wish->shape];
    const unsigned most = wish->shape == OMBRO_DISTURB_REGION ? MAX_CORNERS : 100000000;
    if (!wish->points_m || wish->point_count < fewest || wish->point_count > most)
        return FAIL(error, OMBRO_BAD_INPUT, "a disturbance of this shape needs %u to %u points",
                    fewest, most);
    if (!((float)wish->radius_m >= NARROWEST_HOLLOW_M && (float)wish->radius_m <= WIDEST_HOLLOW_M))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "a disturbance's radius_m is %g; give %g to %g, and a region for more",
                    wish->radius_m, NARROWEST_HOLLOW_M, WIDEST_HOLLOW_M);
    if (!(fabs(wish->amplitude_m) <= wish->radius_m) || wish->amplitude_m == 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "a disturbance's amplitude_m is %g; give more than zero and up to its radius, "
                    "of either sign",
                    wish->amplitude_m);
    if (wish->spacing_m != 0 && !(wish->spacing_m >= 1e-4 && wish->spacing_m <= 1e6))
        return FAIL(error, OMBRO_BAD_INPUT, "a disturbance's spacing_m is %g; give 0, or %g to %g",
                    wish->spacing_m, 1e-4, 1e6);
    if (!(wish->duration_s >= 0 && wish->duration_s <= longest_s))
        return FAIL(error, OMBRO_BAD_INPUT, "a disturbance's duration_s is %g; give 0 to %g",
                    wish->duration_s, longest_s);
    for (size_t i = 0; i < 3 * wish->point_count; i++)
        if (!(fabs(wish->points_m[i] - world->origin_m[i % 3]) <= 1e7))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "point %zu of a disturbance is at %c = %g; put it near the domain", i / 3,
                        "xyz"[i % 3], wish -> points_m[i]);
    return OMBRO_OK;
}

static ombro_status check_room(const Hollows *hollows, double count, ombro_error *error)
{
    return count <= (double)hollows->room
               ? OMBRO_OK
               : FAIL(error, OMBRO_BAD_INPUT,
                      "a disturbance of %.0f hollows does not fit in the room for %zu; widen its "
                      "spacing_m, or raise ripples.max_count",
                      count, hollows->room);
}

static uint64_t hollow_hash(const Hollows *hollows, uint64_t index)
{
    const ombro_world *world = hollows->world;
    return hash_with(hash_with(world->sim.seed, world->ripples.disturbances + index), FROM_CALLER);
}

static ombro_status add_hollow(Hollows *hollows, const double point_m[3], double share_of_time,
                               ombro_error *error)
{
    const ombro_disturbance *wish = hollows->wish;
    const size_t index = hollows->rows.count;
    TRY(check_room(hollows, (double)index + 1, error));
    TRY(rows_reserve(&hollows->rows, 1, sizeof(Ripple), error));
    ((Ripple *)hollows->rows.items)[hollows->rows.count++] =
        (Ripple){.id = (uint64_t)FROM_CALLER << KIND_SHIFT | hollow_hash(hollows, index) >> 3,
                 .position_m = world_local_point(hollows->world, point_m),
                 .step = (uint32_t)hollows->world->steps,
                 .first_age_s = (float)(0 - share_of_time * wish->duration_s),
                 .radius_m = (float)wish->radius_m,
                 .amplitude_m = (float)wish->amplitude_m,
                 .weight = 1};
    return OMBRO_OK;
}

static ombro_status lay_points(Hollows *hollows, ombro_error *error)
{
    const size_t count = hollows->wish->point_count;
    TRY(check_room(hollows, (double)count, error));
    for (size_t i = 0; i < count; i++)
        TRY(add_hollow(hollows, hollows->wish->points_m + 3 * i,
                       (double)i / fmax((double)count - 1, 1), error));
    return OMBRO_OK;
}

static double leg_length(const double *from)
{
    return hypot(from[3] - from[0], from[5] - from[2]);
}

static ombro_status lay_path(Hollows *hollows, ombro_error *error)
{
    const double *leg = hollows->wish->points_m, *last = leg + 3 * (hollows->wish->point_count - 2);
    double length_m = 0, passed_m = 0;
    for (const double *from = leg; from <= last; from += 3)
        length_m += leg_length(from);
    const double gaps = ceil(length_m / hollows->spacing_m - 1e-9);
    TRY(check_room(hollows, gaps + 1, error));
    for (size_t i = 0; i <= (size_t)fmax(gaps, 0); i++) {
        const double share = (double)i / fmax(gaps, 1);
        for (; leg < last && passed_m + leg_length(leg) < share * length_m; leg += 3)
            passed_m += leg_length(leg);
        const double along = fmin((share * length_m - passed_m) / fmax(leg_length(leg), 1e-12), 1);
        double point_m[3];
        for (int axis = 0; axis < 3; axis++)
            point_m[axis] = leg[axis] + along * (leg[axis + 3] - leg[axis]);
        TRY(add_hollow(hollows, point_m, share, error));
    }
    return OMBRO_OK;
}

/* By the even-odd rule. */
static bool is_inside(const ombro_disturbance *polygon, const double point_m[3])
{
    bool is_in = false;
    const double *a = polygon->points_m + 3 * (polygon->point_count - 1);
    for (size_t i = 0; i < polygon->point_count; a = polygon->points_m + 3 * i++) {
        const double *b = polygon->points_m + 3 * i;
        if ((a[2] > point_m[2]) != (b[2] > point_m[2]))
            is_in ^= point_m[0] < a[0] + (b[0] - a[0]) * (point_m[2] - a[2]) / (b[2] - a[2]);
    }
    return is_in;
}

/* One hollow at a random place in each square of a lattice, at the corners' mean height. */
static ombro_status lay_region(Hollows *hollows, ombro_error *error)
{
    const ombro_disturbance *wish = hollows->wish;
    const Bounds domain = scene_domain(hollows->world->scene);
    double low[3] = {INFINITY, 0, INFINITY}, high[3] = {-INFINITY, 0, -INFINITY}, y_m = 0;
    for (size_t i = 0; i < wish->point_count; i++) {
        y_m += wish->points_m[3 * i + 1] / (double)wish->point_count;
        for (int axis = 0; axis < 3; axis += 2) {
            low[axis] = fmax(fmin(low[axis], wish->points_m[3 * i + axis]), domain.min[axis]);
            high[axis] = fmin(fmax(high[axis], wish->points_m[3 * i + axis]), domain.max[axis]);
        }
    }
    const double across = fmax(ceil((high[0] - low[0]) / hollows->spacing_m), 0),
                 squares = across * fmax(ceil((high[2] - low[2]) / hollows->spacing_m), 0);
    if (squares * (double)(wish->point_count + 8) > most_tests)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "a disturbance's region spans %.3g squares of its spacing_m, too many for its "
                    "corners; widen the spacing",
                    squares);
    for (size_t i = 0; i < (size_t)squares; i++) {
        const uint64_t bits = hollow_hash(hollows, i), more = hash_with(bits, 1);
        const size_t x = i % (size_t)across, z = i / (size_t)across;
        const double point_m[3] = {
            low[0] + ((double)x + uniform((uint32_t)more)) * hollows->spacing_m, y_m,
            low[2] + ((double)z + uniform((uint32_t)(more >> 32))) * hollows->spacing_m};
        if (is_inside(wish, point_m))
            TRY(add_hollow(hollows, point_m, uniform((uint32_t)bits), error));
    }
    return OMBRO_OK;
}

static ombro_status place_hollows(ombro_world *world, const Rows *rows, ombro_error *error)
{
    TRY(world_stage(world, rows->count * sizeof(Ripple), error));
    world_copy(world, world->staging, rows->items, rows->count * sizeof(Ripple));
    world->sim.query = (Query){.row_count = (uint32_t)rows->count};
    world->sim.ripples.added = world->staging;
    if (world->sim.ranks.rank == 0)
        world_run(world, STAGE_PLACE_DISTURBANCES);
    world->ripples.disturbances += rows->count;
    world->audit.is_current = false;
    return world_status(world, error);
}

static ombro_status count_records(ombro_world *world, uint64_t *count, ombro_error *error)
{
    *count = ripples_state(world).count;
    return ranks_add_up(world, TO_COUNT_RIPPLES, count, 1, error);
}

static void log_points(ombro_world *world, const ombro_disturbance *wish)
{
    DisturbedPoint *rows = log_append(&world->log, world->steps, DISTURB, wish->point_count);
    for (size_t i = 0; i < wish->point_count; i++) {
        const double *at_m = wish->points_m + 3 * i;
        rows[i] = (DisturbedPoint){{at_m[0], at_m[1], at_m[2]},
                                   wish->radius_m,
                                   wish->amplitude_m,
                                   wish->spacing_m,
                                   wish->duration_s,
                                   (uint8_t)wish->shape};
    }
}

ombro_status ombro_world_disturb(ombro_world *world, const ombro_disturbance *disturbance,
                                 uint64_t *started, ombro_error *error)
{
    REQUIRE(world && disturbance, error);
    TRY(check_wish(world, disturbance, error));
    if (world->sim.ripples.capacity == 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "this world has no ripples; they need ripples.enabled, ground.water and a "
                    "surface in the domain");
    uint64_t before, after = 0;
    TRY(count_records(world, &before, error));
    TRY(world_begin_edit(world, DISTURB, disturbance->point_count, error));
    Hollows hollows = {.world = world,
                       .wish = disturbance,
                       .spacing_m = disturbance->spacing_m > 0 ? disturbance->spacing_m
                                                               : disturbance->radius_m,
                       .room = world->sim.ripples.capacity - (uint32_t)before};
    ombro_status status = disturbance->shape == OMBRO_DISTURB_POINTS ? lay_points(&hollows, error)
                          : disturbance->shape == OMBRO_DISTURB_PATH ? lay_path(&hollows, error)
                                                                     : lay_region(&hollows, error);
    if (status == OMBRO_OK)
        status = place_hollows(world, &hollows.rows, error);
    if (status == OMBRO_OK)
        log_points(world, disturbance);
    status = status ? status : count_records(world, &after, error);
    if (status == OMBRO_OK && started)
        *started = after - before;
    free(hollows.rows.items);
    return status;
}
