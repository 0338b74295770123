/* Makes the columns, by probing the triangles from above and from column to column.
 *
 * Triangles have no inside, so the floor within a solid gets columns as well. They stay dry. */
#pragma once

#include "kernels/stages/ground/cells.h"

/* A taller wall is never topped. */
#define TALLEST_SILL_M 2.0f

/* Water pours down a lower step, such as a kerb, without leaving the ground. */
#define LEAST_FALL_M 0.2f

enum { MOST_FACES_IN_A_SQUARE = 4096 };

/* ---- Beds ---- */

OMBRO_FN uint32_t square_count(const Sim *sim)
{
    return sim->ground.count_x * sim->ground.count_z;
}

/* From the triangle's plane, since a share of a long probe is too coarse for a level lake. */
OMBRO_FN float height_on(const Triangle *triangle, Vec3 point)
{
    const Wide3 normal =
        wide_cross(wide_offset(triangle->a, triangle->b), wide_offset(triangle->a, triangle->c));
    const Wide3 offset = wide_offset(triangle->a, point);
    return (float)(triangle->a.y - (normal.x * offset.x + normal.z * offset.z) / normal.y);
}

/* Counts the faces under a square's middle that have room for water. If `end` is not zero, it also
 * lays them as the columns before that. */
OMBRO_FN uint32_t probe_square(const Sim *sim, uint32_t square, uint32_t end)
{
    const Ground *ground = &sim->ground;
    const Box domain = sim->closed_domain_m;
    const float headroom_m = max_f(0.01f, ground->cell_m / 2);
    Vec3 from =
        square_middle(ground, square % ground->count_x, square / ground->count_x, domain.max.y);
    float ceiling_m = INFINITY;
    uint32_t count = 0;
    for (int i = 0; i < MOST_FACES_IN_A_SQUARE && from.y > domain.min.y; i++) {
        const Touch touch = touch_between(sim, from, v3(from.x, domain.min.y, from.z));
        if (touch.triangle == NO_TRIANGLE)
            break;
        const Triangle *triangle = &sim->grid.triangles[touch.triangle];
        const bool looks_up = touch.normal.y >= COLUMN_LEAST_UP;
        const float y_m = looks_up ? height_on(triangle, from) : touch.point_m.y;
        const bool is_bed = looks_up && ceiling_m - y_m >= headroom_m;
        count += is_bed;
        if (is_bed && end > 0) {
            const struct Bed bed = {y_m, -touch.normal.x / touch.normal.y,
                                    -touch.normal.z / touch.normal.y, (int)square};
            const Footing footing = {triangle->material, NO_DRAIN, 0};
            ground->beds[end - count] = bed;
            ground->footings[end - count] = footing;
        }
        ceiling_m = y_m;
        from.y = min_f(from.y, y_m) - max_f(1e-4f, sim->grid.margin_m / 8);
    }
    return count;
}

OMBRO_FN uint32_t count_beds(const Sim *sim, uint32_t square)
{
    return probe_square(sim, square, 0);
}

OMBRO_FN void lay_beds(const Sim *sim, uint32_t square, Tally unused)
{
    (void)unused;
    const Ground *ground = &sim->ground;
    const uint32_t end = scan_after(&ground->drips, square);
    ground->square_starts[square + 1] = end;
    if (end > scan_before(&ground->drips, square))
        probe_square(sim, square, end);
}

/* ---- Borders ---- */

OMBRO_FN bool is_clear_at(const Sim *sim, Vec3 here, Vec3 there, float y_m)
{
    return meets_nothing(sim, v3(here.x, y_m + PROBE_LIFT_M, here.z),
                         v3(there.x, y_m + PROBE_LIFT_M, there.z));
}

/* The least height at which the way from `here`, on a bed, is clear; INFINITY if there is none. */
OMBRO_FN float sill_between(const Sim *sim, Vec3 here, Vec3 there)
{
    const float ceiling_m =
        touch_between(sim, raised(here, PROBE_LIFT_M), raised(here, TALLEST_SILL_M)).point_m.y -
        2 * PROBE_LIFT_M;
    float blocked_m = here.y, clear_m = here.y;
    for (float rise_m = 4 * PROBE_LIFT_M; !is_clear_at(sim, here, there, clear_m); rise_m *= 2) {
        if (clear_m >= ceiling_m)
            return INFINITY;
        blocked_m = clear_m;
        clear_m = min_f(here.y + rise_m, ceiling_m);
    }
    for (int i = 0; i < 14 && clear_m - blocked_m > PROBE_LIFT_M / 8; i++) {
        const float middle_m = (blocked_m + clear_m) / 2;
        if (is_clear_at(sim, here, there, middle_m))
            clear_m = middle_m;
        else
            blocked_m = middle_m;
    }
    return clear_m > here.y ? clear_m + PROBE_LIFT_M * 0.875f : here.y;
}

OMBRO_FN uint32_t column_below(const Sim *sim, uint32_t x, uint32_t z, float y_m)
{
    const Ground *ground = &sim->ground;
    const Vec3 from = square_middle(ground, x, z, y_m + PROBE_LIFT_M);
    const Touch touch = touch_between(sim, from, v3(from.x, sim->closed_domain_m.min.y, from.z));
    return touch.triangle != NO_TRIANGLE && touch.normal.y >= COLUMN_LEAST_UP
               ? column_in_square(ground, x, z, touch.point_m)
               : NO_CELL;
}

/* The wall under an edge, down which its water then runs; otherwise the air. */
OMBRO_FN uint32_t outlet_under(const Sim *sim, Vec3 here, Vec3 there, float edge_y_m)
{
    const Ground *ground = &sim->ground;
    const float y_m = edge_y_m - min_f(0.3f * ground->patch_m, LEAST_FALL_M / 2);
    const Vec3 outside = v3(there.x, y_m, there.z);
    Touch touch = touch_between(sim, v3(there.x, edge_y_m + PROBE_LIFT_M, there.z), outside);
    if (touch.triangle == NO_TRIANGLE)
        touch = touch_between(sim, outside, v3(here.x, y_m, here.z));
    if (touch.triangle == NO_TRIANGLE || fabsf(touch.normal.y) >= COLUMN_LEAST_UP)
        return TO_AIR;
    const uint32_t cell = patch_under(ground, touch.point_m, touch.normal);
    return cell == NO_CELL ? TO_AIR : cell;
}

/* Returns whether no wall stands there. */
OMBRO_FN bool probe_border(const Sim *sim, struct Bed bed, uint32_t side, Borders *borders)
{
    const Ground *ground = &sim->ground;
    const Vec3 here = bed_point(ground, bed), way = side_direction(side);
    const uint32_t x = (uint32_t)bed.square % ground->count_x + (uint32_t)(int32_t)way.x,
                   z = (uint32_t)bed.square / ground->count_x + (uint32_t)(int32_t)way.z;
    const bool is_inside = x < ground->count_x && z < ground->count_z;
    const float rise_m = slope_towards(bed, side) * ground->cell_m;
    const Vec3 there = is_inside ? square_middle(ground, x, z, bed.y_m + rise_m)
                                 : raised(v3_add_scaled(here, way, ground->cell_m), rise_m);
    uint32_t below = is_inside ? column_in_square(ground, x, z, there) : NO_CELL;
    const float far_y_m = below == NO_CELL ? there.y : ground->beds[below].y_m;
    const float lift_m = PROBE_LIFT_M + sim->grid.margin_m / 8;
    const bool goes_on =
        (below != NO_CELL || !is_inside) &&
        meets_nothing(sim, raised(here, lift_m), v3(there.x, far_y_m + lift_m, there.z));
    const float sill_y_m = goes_on ? max_f(bed.y_m, far_y_m) : sill_between(sim, here, there);
    uint32_t outlet = NO_CELL;
    if (sill_y_m == INFINITY) {
        below = NO_CELL;
    } else if (!is_inside) {
        outlet = TO_OUTSIDE;
    } else if (!goes_on) {
        below = column_below(sim, x, z, sill_y_m);
        const float edge_y_m = sill_y_m + min_f(rise_m, 0);
        if (below == NO_CELL || edge_y_m - ground->beds[below].y_m > LEAST_FALL_M)
            outlet = outlet_under(sim, here, there, sill_y_m > bed.y_m ? sill_y_m : edge_y_m);
    }
    /* What is as high as the far bed, within the probe's error, is that bed. */
    const float top_m = below == NO_CELL ? bed.y_m : max_f(bed.y_m, ground->beds[below].y_m);
    borders->sills_m[side] = (sill_y_m < top_m + PROBE_LIFT_M ? top_m : sill_y_m) - bed.y_m;
    borders->belows[side] = below;
    borders->outlets[side] = outlet;
    return goes_on || sill_y_m == bed.y_m;
}

OMBRO_FN void probe_borders(const Sim *sim, uint32_t column, Tally unused)
{
    (void)unused;
    const Ground *ground = &sim->ground;
    uint32_t open_sides = 0;
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        open_sides |=
            (uint32_t)probe_border(sim, ground->beds[column], side, &ground->borders[column])
            << side;
    ground->footings[column].open_sides = open_sides & 15;
}

/* Columns are neighbours if each leads to the other. A roof leads to the ground, which does not
 * lead back. */
OMBRO_FN void join_columns(const Sim *sim, uint32_t column, Tally unused)
{
    (void)unused;
    Borders *all = sim->ground.borders;
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        const uint32_t other = all[column].belows[side];
        all[column].neighbours[side] =
            other != NO_CELL && all[other].belows[side ^ 1] == column ? other : NO_CELL;
    }
}
