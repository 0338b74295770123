/* Where an impact on a pane lies in its chart, and whether water covers the glass there. */
#pragma once

#include "kernels/stages/faces.h"

OMBRO_FN Vec2 chart_point(const Sim *sim, const Face *face, uint32_t index, Vec3 position_m)
{
    const Triangle *triangle = &grid_of(sim, face->body)->triangles[index];
    const uint32_t first_chart = face->body ? sim->moving->bodies[face->body].first_chart : 0;
    const ChartTriangle flat = sim->glass.chart_triangles[first_chart + index];
    const Wide3 ab = wide_offset(triangle->a, triangle->b),
                ac = wide_offset(triangle->a, triangle->c),
                ap = wide_offset(triangle->a, position_m), normal = wide_cross(ab, ac);
    const double whole = wide_dot(normal, normal);
    const float b = (float)(wide_dot(wide_cross(ap, ac), normal) / whole),
                c = (float)(wide_dot(wide_cross(ab, ap), normal) / whole);
    return v2_add_scaled(v2_add_scaled(v2_scale(flat.a_m, 1 - b - c), flat.b_m, b), flat.c_m, c);
}

/* Among the caps, or else the particles, that lie within `range_m`. */
OMBRO_FN bool is_covered_by(const Glass *glass, bool by_caps, Spot spot, float range_m)
{
    const NeighbourGrid *grid = by_caps ? &glass->cap_grid : &glass->speck_grid;
    if (sorted_count(grid) == 0)
        return false;
    const Cell last = cell_at(grid, spot_moved(spot, v2(range_m, range_m)));
    for (Cell first = cell_at(grid, spot_moved(spot, v2(-range_m, -range_m))); first.y <= last.y;
         first.y++) {
        for (Row row = row_from(grid, first, last.x - first.x + 1); has_places(row);
             row = rest_of(row)) {
            for (uint32_t i = row.places.first; i < row.places.end; i++) {
                const Vec2 away_m =
                    offset_m(spot, by_caps ? glass->caps[i].spot : glass->specks[i].spot);
                const float radius_m = by_caps ? glass->caps[i].radius_m : range_m;
                if (v2_dot(away_m, away_m) < radius_m * radius_m)
                    return true;
            }
        }
    }
    return false;
}

OMBRO_FN bool is_covered(const Sim *sim, const Face *face, uint32_t triangle, Vec3 position_m)
{
    const Glass *glass = &sim->glass;
    const Spot spot = spot_moved(face->corner, chart_point(sim, face, triangle, position_m));
    return is_covered_by(glass, true, spot, float_from_bits(glass->state->largest_radius)) ||
           is_covered_by(glass, false, spot, speck_reach_m(glass));
}

OMBRO_FN uint32_t list_arrival(const Glass *glass, Arrival arrival)
{
    const uint32_t index = take_ticket(&glass->state->arrival_count);
    if (index >= glass->arrival_capacity)
        return NO_ARRIVAL;
    glass->arrivals[index] = arrival;
    return index;
}

/* Books the drop for the glass stages, and finds whether it meets water there. The pane's triangles
 * wind about its front. `triangle` is one of the impact's body. */
OMBRO_FN uint32_t arrive(const Sim *sim, Thrower *impact, uint32_t triangle)
{
    const Glass *glass = &sim->glass;
    const Triangle *corners = &grid_of(sim, impact->body)->triangles[triangle];
    const Vec3 front = v3_cross(v3_sub(corners->b, corners->a), v3_sub(corners->c, corners->a));
    const Particle drop = impact->drop;
    const Arrival arrival = {drop.id,
                             water_of(drop),
                             drop.motion.position_m,
                             drop.motion.velocity_m_s,
                             drop.weight,
                             triangle,
                             2 * (impact->object - glass->first_object) +
                                 (v3_dot(front, impact->normal) < 0),
                             impact->cell};
    if (sim->wetness[impact->object] == AS_IT_LIES)
        impact->is_wet = is_covered(sim, &glass->faces[arrival.face], triangle, arrival.position_m);
    return list_arrival(glass, arrival);
}
