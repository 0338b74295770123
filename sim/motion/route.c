#include "sim/motion/route.h"

#include "sim/base/pose.h"

#include <math.h>
#include <string.h>

enum { MILEAGE = 7 };

static bool is_closed(const Route *route)
{
    const Knot *first = route->knots, *last = first + route->knot_count - 1;
    return route->knot_count > 2 &&
           fabs(last->time_s - first->time_s - route->loop_s) <= 1e-9 * route->loop_s &&
           first->values[0] == last->values[0] && first->values[1] == last->values[1] &&
           first->values[2] == last->values[2];
}

/* Past an end of a closed route it goes on from the other. */
static Knot knot_at(const Route *route, int64_t index)
{
    const int64_t last = route->knot_count - 1, end = index < 0 ? 0 : last;
    if (index >= 0 && index <= last)
        return route->knots[index];
    Knot knot = route->knots[end];
    if (!is_closed(route))
        return knot;
    const Knot *other = &route->knots[last - end], *next = other + (index < 0 ? -1 : 1);
    knot.time_s += next->time_s - other->time_s;
    for (int i = 0; i < WAY; i++)
        knot.values[i] += next->values[i] - other->values[i];
    return knot;
}

/* The last one up to the time; or the first. */
static uint32_t knot_before(const Route *route, double time_s)
{
    uint32_t low = 0;
    for (uint32_t high = route->knot_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(route->knots[middle].time_s <= time_s ? &low : &high) = middle;
    }
    return low;
}

static Knot knot_between(const Route *route, double time_s)
{
    const int64_t index = knot_before(route, time_s);
    Knot knot = route->knots[index];
    for (int i = 0; i < WAY && route->knot_count == 1; i++)
        knot.values[i] += route->rates[i] * time_s;
    if (index + 1 == route->knot_count || time_s < knot.time_s || route->interpolation == STEPPED)
        return knot;
    const Knot around[4] = {knot_at(route, index - 1), knot, knot_at(route, index + 1),
                            knot_at(route, index + 2)};
    if (route->interpolation == LINEAR) {
        const double share = (time_s - knot.time_s) / (around[2].time_s - knot.time_s);
        for (int i = 0; i < WAY; i++)
            knot.values[i] += share * (around[2].values[i] - knot.values[i]);
        return knot;
    }
    double rates[KNOT_CHANNELS];
    spline_between(around, ROTATION, WAY, time_s, knot.values, rates);
    spline_between(around, 0, ROTATION, time_s, knot.values, rates);
    const double speed_m_s = sqrt(rates[0] * rates[0] + rates[2] * rates[2]);
    if (speed_m_s > 1e-6) {
        knot.values[WAY] = rates[0] / speed_m_s;
        knot.values[WAY + 1] = rates[2] / speed_m_s;
    }
    return knot;
}

static Transform frame_of(const double position_m[3], const double rotation_deg[3])
{
    return transform_from_pose(position_m, rotation_deg, (const double[]){1, 1, 1});
}

static double laps_by(const Route *route, double time_s)
{
    return route->loop_s > 0 ? floor((time_s - route->knots[0].time_s) / route->loop_s) : 0;
}

static Transform frame_in_lap(const Route *route, double time_s)
{
    const Knot knot = knot_between(route, time_s);
    if (!route->steers)
        return frame_of(knot.values, knot.values + ROTATION);
    const double *at_m = knot.values, x = knot.values[WAY], z = knot.values[WAY + 1];
    const Transform heading = {{{x, 0, -z, at_m[0]}, {0, 1, 0, at_m[1]}, {z, 0, x, at_m[2]}}},
                    turn = frame_of((const double[]){0, 0, 0}, knot.values + ROTATION);
    return transform_multiply(&heading, &turn);
}

static Transform planned_frame(const Route *route, double time_s)
{
    return frame_in_lap(route, time_s - route->loop_s * laps_by(route, time_s));
}

/* The first of the two poses round a time. The ends of steps give the very poses that were set. */
static const double *driven_before(const Route *route, double time_s, double *share)
{
    const double last = DRIVEN_POSES - 1,
                 steps = round((time_s - route->driven_end_s) / route->driven_step_s * 0x1p16) *
                         0x1p-16,
                 place = fmin(fmax(last + steps, 0), last);
    const int index = (int)fmin(place, last - 1);
    *share = place - index;
    return route->driven[index];
}

double route_mileage_m(const Route *route, double time_s)
{
    double share;
    const double *from = driven_before(route, time_s, &share);
    return (1 - share) * from[MILEAGE] + share * from[DRIVEN_NUMBERS + MILEAGE];
}

/* It turns the shorter way round. */
static Transform driven_frame(const Route *route, double time_s)
{
    double share;
    const double *from = driven_before(route, time_s, &share), *to = from + DRIVEN_NUMBERS;
    double alike = 0, norm = 0, numbers[7];
    for (int i = 3; i < 7; i++)
        alike += from[i] * to[i];
    for (int i = 0; i < 7; i++) {
        numbers[i] = (1 - share) * from[i] + share * (i >= 3 && alike < 0 ? -to[i] : to[i]);
        norm += i >= 3 ? numbers[i] * numbers[i] : 0;
    }
    for (int i = 3; i < 7; i++)
        numbers[i] /= sqrt(norm);
    Pose pose;
    Transform frame;
    pose_from_numbers(numbers, 7, &pose);
    pose_to_matrix(&pose, (double *)&frame);
    return frame;
}

Transform route_frame(const Route *routes, int32_t object, double time_s)
{
    if (object == NO_PARENT)
        return transform_identity();
    const Route *route = &routes[object];
    const Transform own = route->is_driven ? driven_frame(route, time_s)
                                           : planned_frame(route, route->moves ? time_s : 0);
    if (route->parent == NO_PARENT)
        return own;
    const Transform carrier = route_frame(routes, route->parent, time_s);
    return transform_multiply(&carrier, &own);
}

bool route_moves(const Route *routes, int32_t object)
{
    while (object != NO_PARENT && !routes[object].moves)
        object = routes[object].parent;
    return object != NO_PARENT;
}

/* Whether it moves or turns by more than rounding between two times of its lap. */
static bool frames_differ(const Route *route, double first_s, double second_s)
{
    const Transform a = frame_in_lap(route, first_s), b = frame_in_lap(route, second_s);
    bool differ = false;
    for (int i = 0; i < 12; i++)
        differ |= fabs(a.row[i / 4][i % 4] - b.row[i / 4][i % 4]) > 1e-6;
    return differ;
}

static bool own_route_jumps(const Route *route, double from_s, double to_s)
{
    if (route->is_driven) {
        const Transform from = driven_frame(route, from_s), to = driven_frame(route, to_s);
        return hypot(hypot(to.row[0][3] - from.row[0][3], to.row[1][3] - from.row[1][3]),
                     to.row[2][3] - from.row[2][3]) > JUMPING_M_S * (to_s - from_s);
    }
    const double from_laps = laps_by(route, from_s), to_laps = laps_by(route, to_s),
                 first_s = route->knots[0].time_s;
    if (route->interpolation == STEPPED && route->knot_count > 1)
        return frames_differ(route, from_s - route->loop_s * from_laps,
                             to_s - route->loop_s * to_laps);
    return from_laps != to_laps && frames_differ(route, first_s, first_s + route->loop_s);
}

bool route_jumps(const Route *routes, int32_t object, double from_s, double to_s)
{
    for (; object != NO_PARENT; object = routes[object].parent)
        if (routes[object].moves && own_route_jumps(&routes[object], from_s, to_s))
            return true;
    return false;
}

double route_span_s(const Route *route)
{
    return route->loop_s > 0 ? route->loop_s : fmax(route->knots[route->knot_count - 1].time_s, 0);
}

Bounds route_sweep(const Route *routes, int32_t object, const Bounds *box, double duration_s)
{
    enum { SAMPLES = 256 };
    double span_s = 0;
    for (int32_t i = object; i != NO_PARENT; i = routes[i].parent) {
        const Route *route = &routes[i];
        if (route->moves && !route->is_driven)
            span_s = fmax(span_s, route->knot_count > 1 ? route->knots[route->knot_count - 1].time_s
                                  : route->loop_s > 0   ? 0.9999 * route->loop_s
                                                        : duration_s);
    }
    const Transform first = route_frame(routes, object, 0);
    Transform back;
    transform_invert(&first, &back);
    Bounds swept = *box;
    for (int i = 1; i <= SAMPLES && span_s > 0 && !bounds_is_empty(box); i++) {
        const Transform frame = route_frame(routes, object, span_s * i / SAMPLES),
                        move = transform_multiply(&frame, &back);
        for (int corner = 0; corner < 8; corner++) {
            double from[3], to[3];
            for (int axis = 0; axis < 3; axis++)
                from[axis] = corner >> axis & 1 ? box->max[axis] : box->min[axis];
            transform_vector(&move, from, 1, to);
            bounds_include(&swept, to);
        }
    }
    return swept;
}

void route_drive(Route *route, const Item *object, double end_s)
{
    Pose pose;
    double rotation_deg[3];
    item_numbers(object, OBJECT_POSITION, pose.position_m);
    item_numbers(object, OBJECT_ROTATION, rotation_deg);
    const Transform frame = frame_of(pose.position_m, rotation_deg);
    for (int i = 0; i < 9; i++)
        pose.axes[i % 3][i / 3] = frame.row[i / 3][i % 3];
    memmove(route->driven[0], route->driven[1], sizeof route->driven - sizeof route->driven[0]);
    double *latest = route->driven[DRIVEN_POSES - 1];
    for (int i = 0; i < 3; i++)
        latest[MILEAGE] += (pose.position_m[i] - latest[i]) * pose.axes[0][i];
    pose_to_numbers(&pose, latest);
    route->driven_end_s = end_s;
}
