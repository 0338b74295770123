/* A drop that lands gives all of its water to the surface; the spawn stage then takes back what
 * flies off. */
#pragma once

#include "kernels/stages/advance.h"
#include "kernels/stages/cover.h"
#include "kernels/stages/query.h"
#include "kernels/stages/ripples/births.h"
#include "kernels/stages/sound/impacts.h"

OMBRO_FN Vec3 along_surface(Vec3 velocity, Vec3 normal)
{
    return v3_add_scaled(velocity, normal, -v3_dot(velocity, normal));
}

OMBRO_FN Random impact_random(const Sim *sim, uint64_t id)
{
    return random_draw(sim->seed, FOR_IMPACT, id, sim->state->step);
}

/* The law's proposal, within what the engine can carry out. */
OMBRO_FN Splash splash_of(const Sim *sim, const Thrower *thrower)
{
    const Vec3 velocity = thrower->drop.motion.velocity_m_s;
    const Random random = impact_random(sim, thrower->drop.id);
    const Impact impact = {diameter_of((float)thrower->drop.volume_pl),
                           max_f(-v3_dot(velocity, thrower->normal), 0),
                           v3_length(along_surface(velocity, thrower->normal)),
                           {sim->ground.films[thrower->material].roughness_m, thrower->is_wet != 0},
                           {uniform(random.a), uniform(random.b)}};
    Splash splash = propose_splash(sim->splash_law, impact);
    if ((uint32_t)splash.outcome >= OUTCOME_COUNT)
        splash.outcome = STICK;
    splash.droplets =
        splash.outcome == SPLASH ? min_u(splash.droplets, MAX_DROPLETS) : splash.outcome == REBOUND;
    splash.mass_share = clamp_f(splash.mass_share, 0, 1);
    splash.speed_m_s = clamp_f(splash.speed_m_s, 0, 1e3f);
    splash.tangent_share = clamp_f(splash.tangent_share, 0, 1);
    splash.min_angle_deg = clamp_f(splash.min_angle_deg, 0, 90);
    splash.max_angle_deg = clamp_f(splash.max_angle_deg, 0, 90);
    return splash;
}

OMBRO_FN uint32_t parcels_at_level(uint32_t droplets, uint32_t level)
{
    return (droplets + (1u << level) - 1) >> level;
}

/* In the world at the time of an impact on a body, of what is given as the impact is. */
OMBRO_FN Motion motion_off_body(const Sim *sim, const Thrower *impact, Motion relative)
{
    const Affine *map = &last_stance(sim, impact->body)->world_from_rest;
    const Vec3 carried_m_s = surface_velocity(sim, impact->body, relative.position_m);
    const Motion motion = {v3_add_scaled(map_point(map, relative.position_m), carried_m_s,
                                         -impact->rest_of_step * sim->dt_s),
                           v3_add(turned_by(map, relative.velocity_m_s), carried_m_s)};
    return motion;
}

OMBRO_FN void log_impact(const Sim *sim, const Thrower *impact, Outcome outcome)
{
    if (!sim->impact_rows)
        return;
    Particle drop = impact->drop;
    Vec3 normal = impact->normal;
    if (impact->body) {
        drop.motion = motion_off_body(sim, impact, drop.motion);
        normal = turned_by(&last_stance(sim, impact->body)->world_from_rest, normal);
    }
    if (!in_sample(&sim->impact_sample, drop.id, drop.motion.position_m))
        return;
    const uint32_t index = take_ticket(&sim->state->impact_row_count);
    if (index >= sim->impact_row_capacity)
        return;
    ImpactRow *row = &sim->impact_rows[index];
    row->time_s = ((double)(sim->state->step + 1) - impact->rest_of_step) * sim->step_s;
    row->id = drop.id;
    row->parent_id = impact->parent_id;
    row->position_m = drop.motion.position_m;
    row->velocity_m_s = drop.motion.velocity_m_s;
    row->normal = normal;
    row->surface_velocity_m_s = surface_velocity(sim, impact->body, impact->drop.motion.position_m);
    row->diameter_m = diameter_of((float)drop.volume_pl);
    row->weight = (float)drop.weight * sim->impact_sample.weight_scale;
    row->object = (int32_t)impact->object;
    row->material = impact->material;
    row->outcome = (uint8_t)outcome;
}

OMBRO_FN void land(const Sim *sim, Thrower impact, bool may_be_heard, Tally tally)
{
    const Splash splash = splash_of(sim, &impact);
    tally_add(tally, WATER_LANDED, water_of(impact.drop));
    tally_add(tally, IMPACTS + splash.outcome, 1);
    log_impact(sim, &impact, splash.outcome);
    if (may_be_heard && sim->hearing)
        hear_impact(sim, &impact, splash);
    if (impact.cell != NO_CELL) {
        add_to_sum(&sim->ground.stores[impact.cell].landed_pl, water_of(impact.drop));
        if (impact.body == 0)
            start_ripple(sim, &impact, splash);
    }
    if (splash.droplets == 0)
        return;
    for (uint32_t level = 0; splash.droplets > 1u << level; level++)
        tally_add(tally, EXTRA_PARCELS + level, parcels_at_level(splash.droplets, level) - 1);

    impact.droplets = (uint16_t)splash.droplets;
    const uint32_t index = take_ticket(&sim->state->thrower_count);
    if (index < sim->thrower_capacity)
        sim->throwers[index] = impact;
    set_bit(sim->marks.words, impact.slot);
}

OMBRO_FN Motion part_way(Motion from, Motion to, float share)
{
    const Motion motion = {v3_mix(from.position_m, to.position_m, share),
                           v3_mix(from.velocity_m_s, to.velocity_m_s, share)};
    return motion;
}

/* Of a drop that has come to the triangle from `from_m`, after a share of the step. */
OMBRO_FN Thrower thrower_at(Particle drop, Vec3 from_m, const Triangle *triangle, float share,
                            uint32_t body)
{
    const Thrower impact = {drop,
                            0,
                            from_m,
                            triangle_normal(triangle, from_m),
                            1 - share,
                            triangle->object,
                            triangle->material,
                            0,
                            false,
                            NO_ARRIVAL,
                            NO_CELL,
                            0,
                            (uint16_t)body};
    return impact;
}

/* Of a drop that hits on its way to `next`. */
OMBRO_FN Thrower impact_on(const Sim *sim, Particle drop, Motion next, Hit hit)
{
    const Vec3 from = drop.motion.position_m;
    drop.motion = part_way(drop.motion, next, hit.share);
    return thrower_at(drop, from, &sim->grid.triangles[hit.triangle], hit.share, 0);
}

/* Finds the cell that takes the water, and whether the drop meets a film there: that is as likely
 * as the film covered the cell at the start of the tick. */
OMBRO_FN void meet_surface(const Sim *sim, Thrower *impact, bool has_cells)
{
    const Ground *ground = &sim->ground;
    const uint32_t wetness = sim->wetness[impact->object];
    impact->is_wet = wetness == WET;
    if (!has_cells)
        return;
    const Vec3 point_m = impact->drop.motion.position_m;
    impact->cell = impact->body ? patch_under(ground, impact->body, point_m, impact->normal)
                                : cell_under(sim, point_m, impact->normal);
    if (wetness == AS_IT_LIES && impact->cell != NO_CELL)
        impact->is_wet =
            uniform(impact_random(sim, impact->drop.id).d) <
            film_cover(&ground->films[impact->material], ground->depths_m[impact->cell]);
}

/* Gives the water of a drop that has left its slot to a cell, and to a pane if it has hit one. */
OMBRO_FN void settle_impact(const Sim *sim, Thrower impact, uint32_t slot, uint32_t triangle,
                            bool has_water, Tally tally)
{
    impact.parent_id = sim->pool.parent_id ? sim->pool.parent_id[slot] : 0;
    impact.slot = slot;
    const bool has_cells = has_water && cell_count(sim) > 0;
    meet_surface(sim, &impact, has_cells);
    if (has_cells && impact.cell == NO_CELL) {
        tally_add(tally, WATER_LEFT, water_of(impact.drop));
        tally_add(tally, IMPACTS_UNPLACED, 1);
        return;
    }
    if (has_water && triangle < (impact.body ? sim->moving->bodies[impact.body].chart_count
                                             : sim->glass.triangle_count))
        impact.arrival = arrive(sim, &impact, triangle);
    land(sim, impact, has_water, tally);
}
