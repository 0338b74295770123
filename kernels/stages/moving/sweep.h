/* Swept collision with bodies. A drop's path is taken into the body's frame, from where the body is
 * as a leg starts to where it is as the leg ends. Each leg starts on the very point at which the
 * last one ended, so nothing gets through a closed body, however fast or thin. */
#pragma once

#include "kernels/stages/moving/frames.h"

typedef struct BodyHit {
    float share;   /* of the step that lies before the hit; 1 if there is none */
    uint32_t body; /* 0 if there is none */
    uint32_t leg, triangle;
    Vec3 from_m, point_m; /* at rest: where the leg started, and the hit */
} BodyHit;

OMBRO_FN bool nears_bodies(const Moving *moving, Box path_m)
{
    for (uint32_t i = 0; i < moving->troop_count; i++)
        if (boxes_touch(path_m, moving->troops[i].swept_m))
            return true;
    return false;
}

/* A path's way through the bodies, which stops at each leg that comes near one. The threads of a
 * warp thus each find a leg, and then walk their grids together. */
typedef struct Flyby {
    Vec3 from_m, to_m;
    const Troop *next_troop;
    uint32_t body, end_body, spared;
    uint32_t next_leg, legs;
    Vec3 start_m, end_m; /* of the leg before the next, at rest */
} Flyby;

OMBRO_FN Flyby flyby_between(const Moving *moving, Vec3 from, Vec3 to, uint32_t spared)
{
    const Flyby flyby = {from, to, moving->troops, 0, 0, spared, 0, 0, from, to};
    return flyby;
}

OMBRO_FN bool find_next_body(const Moving *moving, Flyby *flyby)
{
    const Box path_m = box_around(flyby->from_m, flyby->to_m);
    do {
        for (flyby->body++; flyby->body >= flyby->end_body; flyby->next_troop++) {
            const Troop *troop = flyby->next_troop;
            if (troop == moving->troops + moving->troop_count)
                return false;
            flyby->body = troop->first_body;
            flyby->end_body = boxes_touch(path_m, troop->swept_m) ? troop->end_body : 0;
        }
    } while (flyby->body == flyby->spared ||
             !boxes_touch(path_m, moving->steps[flyby->body].swept_m));
    flyby->next_leg = 0;
    flyby->legs = moving->steps[flyby->body].legs;
    return true;
}

/* Where a path is after so many legs, as the body sees it. */
OMBRO_FN Vec3 after_legs(const Moving *moving, uint32_t body, Vec3 from, Vec3 to, uint32_t legs)
{
    const BodyStep *step = &moving->steps[body];
    return map_point(&moving->stances[step->first_stance + legs].rest_from_world,
                     legs == 0            ? from
                     : legs == step->legs ? to
                                          : v3_mix(from, to, (float)legs / (float)step->legs));
}

OMBRO_FN bool find_next_leg(const Moving *moving, Flyby *flyby)
{
    const Vec3 from = flyby->from_m, to = flyby->to_m;
    do {
        if (flyby->next_leg < flyby->legs)
            flyby->start_m = flyby->end_m;
        else if (find_next_body(moving, flyby))
            flyby->start_m = after_legs(moving, flyby->body, from, to, 0);
        else
            return false;
        flyby->end_m = after_legs(moving, flyby->body, from, to, ++flyby->next_leg);
    } while (!boxes_touch(box_around(flyby->start_m, flyby->end_m),
                          moving->bodies[flyby->body].grid.bounds_m));
    return true;
}

OMBRO_FN BodyHit hit_in_leg(const Moving *moving, uint32_t body, uint32_t leg, Vec3 start, Vec3 end,
                            Hit hit)
{
    const BodyHit found = {((float)leg + hit.share) / (float)moving->steps[body].legs,
                           body,
                           leg,
                           hit.triangle,
                           start,
                           v3_mix(start, end, hit.share)};
    return found;
}

/* The first hit on one body, or else `none`. */
OMBRO_FN BodyHit sweep_body(const Moving *moving, uint32_t body, Vec3 from, Vec3 to, BodyHit none)
{
    Vec3 start = after_legs(moving, body, from, to, 0);
    for (uint32_t leg = 0; leg < moving->steps[body].legs; leg++) {
        const Vec3 end = after_legs(moving, body, from, to, leg + 1);
        const Hit hit = grid_sweep(&moving->bodies[body].grid, start, end);
        if (hit.triangle != NO_TRIANGLE)
            return hit_in_leg(moving, body, leg, start, end, hit);
        start = end;
    }
    return none;
}

/* For a path that takes the whole step. Body `spared` is left out, and ties go to the lower. */
OMBRO_FN BodyHit sweep_bodies(const Moving *moving, Vec3 from, Vec3 to, uint32_t spared)
{
    BodyHit best = {1, 0, 0, NO_TRIANGLE, from, to};
    for (Flyby near = flyby_between(moving, from, to, spared); find_next_leg(moving, &near);) {
        const Hit hit = grid_sweep(&moving->bodies[near.body].grid, near.start_m, near.end_m);
        if (hit.triangle == NO_TRIANGLE)
            continue;
        const BodyHit found =
            hit_in_leg(moving, near.body, near.next_leg - 1, near.start_m, near.end_m, hit);
        best = best.body == 0 || found.share < best.share ? found : best;
        near.next_leg = near.legs;
    }
    return best;
}

/* Whether a drop would have met a body, had both always moved as they do now. So it would, from
 * inside a closed one. The time is the step's start or its end. */
OMBRO_FN bool is_in_lee_of(const Moving *moving, uint32_t body, Motion drop, bool is_at_end)
{
    const BodyStep *step = &moving->steps[body];
    const Grid *grid = &moving->bodies[body].grid;
    if (step->swept_m.min.y > step->swept_m.max.y)
        return false;
    const Affine *map =
        &moving->stances[step->first_stance + (is_at_end ? step->legs : 0)].rest_from_world;
    const Box box = grid->bounds_m;
    const Vec3 from = map_point(map, drop.position_m),
               back = map_vector(map,
                                 v3_sub(map_point(&step->velocity, v3_mix(box.min, box.max, 0.5f)),
                                        drop.velocity_m_s));
    const float reach_m = v3_length(v3_sub(v3_max(box.max, from), v3_min(box.min, from)));
    return grid_sweep(grid, from,
                      v3_add_scaled(from, back, reach_m / max_f(v3_length(back), 1e-6f)))
               .triangle != NO_TRIANGLE;
}

OMBRO_RARE_FN bool is_in_lee(const Moving *moving, Motion drop, bool is_at_end)
{
    for (const Troop *troop = moving->troops; troop < moving->troops + moving->troop_count;
         troop++) {
        if (drop.position_m.y > troop->swept_m.max.y && drop.velocity_m_s.y <= 0)
            continue;
        for (uint32_t body = troop->first_body; body < troop->end_body; body++)
            if (is_in_lee_of(moving, body, drop, is_at_end))
                return true;
    }
    return false;
}
