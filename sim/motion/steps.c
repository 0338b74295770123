/* How each body moves in a step: its stances, its velocity, and the box that it sweeps. */
#include "kernels/stages/moving/frames.h"
#include "sim/base/vector.h"
#include "sim/world/world.h"

/* The most by which a point of a body strays from the straight line of a leg, while legs last. */
static const double stray_m = 2e-3;

/* Anything that gathers speed sooner has been put there. */
static const double hardest_m_s2 = 500;

/* The end of a step, over which velocities are taken. */
static const double late_share = 1.0 / 16;

static const Box nowhere = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static Transform combined(const Transform *a, double of_a, const Transform *b, double of_b)
{
    Transform sum;
    for (int i = 0; i < 12; i++)
        sum.row[i / 4][i % 4] = of_a * a->row[i / 4][i % 4] + of_b * b->row[i / 4][i % 4];
    return sum;
}

static double length_at(const Transform *map, Vec3 point)
{
    double mapped[3];
    transform_point(map, (const float[]){point.x, point.y, point.z}, mapped);
    return d3_length(d3_from_array(mapped));
}

/* The most that two moves differ by, anywhere in a box. */
static double distance_m(const Transform *a, const Transform *b, Box box)
{
    const Transform difference = combined(a, 1, b, -1);
    double most_m = 0;
    for (int corner = 0; corner < 8; corner++)
        most_m = fmax(most_m, length_at(&difference, box_corner(box, corner)));
    return most_m;
}

static Affine narrowed(const Transform *map)
{
    Affine affine;
    for (int i = 0; i < 3; i++)
        affine.rows[i] = v3_from_d3(d3_from_array(map->row[i]));
    affine.shift = v3((float)map->row[0][3], (float)map->row[1][3], (float)map->row[2][3]);
    return affine;
}

/* Between points that are measured from the world's origin. */
static void pose(const ombro_world *world, const Actor *actor, double time_s, Transform *moves)
{
    actor_pose(&world->scenery, actor, time_s, moves);
    for (uint32_t link = actor->first_link; link < actor->first_link + actor->link_count; link++) {
        double origin_m[3];
        transform_vector(&moves[link], world->origin_m, 1, origin_m);
        for (int i = 0; i < 3; i++)
            moves[link].row[i][3] = origin_m[i] - world->origin_m[i];
    }
}

/* One actor's step, while it is planned. */
typedef struct Stride {
    ombro_world *world;
    const Actor *actor;
    double start_s, end_s;
    const Transform *moves[POSINGS];
} Stride;

static Transform move_at(const Stride *stride, uint32_t link, double time_s)
{
    Transform *moves = stride->world->moving.posings[POSED_ASIDE].moves;
    pose(stride->world, stride->actor, time_s, moves);
    return moves[link];
}

/* A jump stays as long however short the time in which it is looked for. */
static bool jumps(const Stride *stride, uint32_t link, Box box)
{
    Transform ends[2] = {stride->moves[POSED_AT_START][link], stride->moves[POSED_AT_END][link]};
    double times_s[2] = {stride->start_s, stride->end_s};
    const double whole_m = distance_m(&ends[0], &ends[1], box);
    if (whole_m < stray_m || whole_m > JUMPING_M_S * stride->world->sim.step_s)
        return whole_m >= stray_m;
    for (int halvings = 0; halvings < 12; halvings++) {
        const double time_s = (times_s[0] + times_s[1]) / 2;
        const Transform middle =
            halvings ? move_at(stride, link, time_s) : stride->moves[POSED_HALFWAY][link];
        const double halves_m[2] = {distance_m(&ends[0], &middle, box),
                                    distance_m(&middle, &ends[1], box)};
        if (fmax(halves_m[0], halves_m[1]) < 0.7 * whole_m)
            return false;
        ends[halves_m[0] > halves_m[1]] = middle;
        times_s[halves_m[0] > halves_m[1]] = time_s;
    }
    return true;
}

/* False if it flattens the body, or shrinks it past what floats can undo. */
static bool take_stance(const Transform *move, Box rest_m, Stance *stance, Box *swept_m)
{
    Transform back = transform_identity();
    bool is_solid = transform_invert(move, &back);
    for (int i = 0; i < 3; i++)
        is_solid &= d3_length(d3_from_array(back.row[i])) < 1e3;
    *stance = (Stance){narrowed(move), narrowed(&back)};
    for (int corner = 0; corner < 8; corner++) {
        const Vec3 point = map_point(&stance->world_from_rest, box_corner(rest_m, corner));
        *swept_m = box_joined(*swept_m, (Box){point, point});
    }
    return is_solid;
}

/* How far it strays from a straight line halfway, were its path a parabola through a pose. Halfway
 * alone would take two whole turns for rest. */
static double bow_m(const Stride *stride, uint32_t link, Box box, int posing, double share)
{
    const Transform straight = combined(&stride->moves[POSED_AT_START][link], 1 - share,
                                        &stride->moves[POSED_AT_END][link], share);
    return distance_m(&straight, &stride->moves[posing][link], box) / (4 * share * (1 - share));
}

/* What has jumped moves in this step as it will just after. */
static Transform start_of_jump(const Stride *stride, uint32_t link, Box box)
{
    const Transform *end = &stride->moves[POSED_AT_END][link];
    const double share = 1.0 / 64, step_s = stride->world->sim.step_s;
    const Transform next = move_at(stride, link, stride->end_s + share * step_s),
                    start = combined(end, 1 + 1 / share, &next, -1 / share);
    return distance_m(&start, end, box) < JUMPING_M_S * step_s / 4 ? start : *end;
}

static void find_rates(const Stride *stride, uint32_t link, Box box, const Transform *start,
                       BodyStep *step)
{
    const Transform *end = &stride->moves[POSED_AT_END][link];
    const double per_s = 1 / stride->world->sim.step_s;
    Transform velocity = combined(end, per_s, start, -per_s);
    const Transform before = combined(start, per_s, &stride->moves[POSED_BEFORE][link], -per_s),
                    acceleration = combined(&velocity, per_s, &before, -per_s);
    const bool is_felt = !step->has_jumped &&
                         length_at(&acceleration, v3_mix(box.min, box.max, 0.5f)) < hardest_m_s2;
    step->acceleration = is_felt ? narrowed(&acceleration) : (Affine){0};
    if (!step->has_jumped)
        velocity = combined(end, per_s / late_share, &stride->moves[POSED_LATE][link],
                            -per_s / late_share);
    step->velocity = narrowed(&velocity);
}

/* All bodies of an actor that do not jump have as many legs. Returns the stances that it took. */
static uint32_t plan_troop(const Stride *stride, Troop *troop, uint32_t first_stance)
{
    HostMoving *host = &stride->world->moving;
    double most_bow_m = 0;
    for (uint32_t link = troop->first_body; link < troop->end_body; link++) {
        const Box box = host->bodies[link].grid.bounds_m;
        host->steps[link].has_jumped = jumps(stride, link, box);
        if (!host->steps[link].has_jumped && host->bodies[link].grid.triangle_count > 0)
            most_bow_m =
                fmax(most_bow_m, fmax(bow_m(stride, link, box, POSED_HALFWAY, 0.5),
                                      bow_m(stride, link, box, POSED_LATE, 1 - late_share)));
    }
    const uint32_t legs = (uint32_t)fmin(fmax(ceil(sqrt(most_bow_m / stray_m)), 1), MOST_LEGS);
    for (uint32_t leg = 0; leg <= legs; leg++) {
        if (leg > 0 && leg < legs)
            move_at(stride, 0, stride->start_s + (stride->end_s - stride->start_s) * leg / legs);
        const Transform *moves = stride->moves[leg == 0      ? POSED_AT_START
                                               : leg == legs ? POSED_AT_END
                                                             : POSED_ASIDE];
        for (uint32_t link = troop->first_body; link < troop->end_body; link++) {
            BodyStep *step = &host->steps[link];
            const Box box = host->bodies[link].grid.bounds_m;
            Transform move = moves[link];
            if (leg == 0) {
                move = step->has_jumped ? start_of_jump(stride, link, box) : move;
                find_rates(stride, link, box, &move, step);
                step->first_stance = first_stance + (link - troop->first_body) * (legs + 1);
                step->legs = step->has_jumped ? 1 : (uint16_t)legs;
                step->swept_m = nowhere;
                host->is_solid[link] = host->bodies[link].grid.triangle_count > 0;
            }
            if (!step->has_jumped || leg == 0 || leg == legs)
                host->is_solid[link] &= take_stance(
                    &move, box, &host->stances[step->first_stance + min_u(leg, step->legs)],
                    &step->swept_m);
        }
    }
    troop->last_swept_m = troop->swept_m;
    troop->swept_m = nowhere;
    for (uint32_t link = troop->first_body; link < troop->end_body; link++) {
        Box *box = &host->steps[link].swept_m;
        *box = host->is_solid[link]
                   ? box_grown(*box, (float)stray_m + 1e-5f * largest_coordinate(*box))
                   : nowhere;
        troop->swept_m = box_joined(troop->swept_m, *box);
    }
    return (troop->end_body - troop->first_body) * (legs + 1);
}

/* The ends of the last steps are still known, unless the world was recalled. */
static void pose_ends(ombro_world *world, uint64_t end_step)
{
    Posing *posings = world->moving.posings;
    const Rigging *rigging = &world->scenery.rigging;
    const Posing oldest = posings[POSED_BEFORE];
    posings[POSED_BEFORE] = posings[POSED_AT_START];
    posings[POSED_AT_START] = posings[POSED_AT_END];
    posings[POSED_AT_END] = oldest;
    const double steps_back[] = {2, 1, 0, 0.5, late_share};
    for (size_t i = 0; i < COUNT_OF(steps_back); i++) {
        const double time_s = ((double)end_step - steps_back[i]) * world->sim.step_s;
        for (uint32_t j = 0; j < rigging->actor_count && posings[i].time_s != time_s; j++)
            pose(world, &rigging->actors[j], time_s, posings[i].moves);
        posings[i].time_s = time_s;
    }
}

void moving_send(ombro_world *world, uint64_t end_step)
{
    HostMoving *host = &world->moving;
    if (!world->sim.moving)
        return;
    pose_ends(world, end_step);
    Stride stride = {world,
                     NULL,
                     host->posings[POSED_AT_START].time_s,
                     host->posings[POSED_AT_END].time_s,
                     {NULL}};
    for (int i = 0; i < POSINGS; i++)
        stride.moves[i] = host->posings[i].moves;
    uint32_t stances = 0;
    for (uint32_t i = 0; i < host->moving.troop_count; i++) {
        stride.actor = &world->scenery.rigging.actors[i];
        stances += plan_troop(&stride, &host->troops[i], stances);
    }
    world->backend->call->send(world->backend, (void *)host->moving.steps, host->steps,
                               (size_t)((char *)(host->stances + stances) - (char *)host->steps));
}

static void drive(ombro_world *world, uint64_t end_step, int times)
{
    const Rigging *rigging = &world->scenery.rigging;
    for (const Actor *actor = rigging->actors; actor < rigging->actors + rigging->actor_count;
         actor++)
        for (int i = 0; i < times && rigging->routes[actor->object].is_driven; i++)
            route_drive(&rigging->routes[actor->object],
                        &world->scene->lists[IN_OBJECTS].items[actor->object],
                        (double)end_step * world->sim.step_s);
}

void moving_begin_step(ombro_world *world)
{
    drive(world, world->steps + 1, 1);
    moving_send(world, world->steps + 1);
}

void moving_recall(ombro_world *world, bool jumps)
{
    drive(world, world->steps, jumps ? DRIVEN_POSES : 0);
    for (int i = 0; i < POSINGS; i++)
        world->moving.posings[i].time_s = NAN;
    moving_send(world, world->steps);
}
