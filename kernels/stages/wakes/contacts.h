/* Finds the contacts. Each pushes the water, and starts a ripple. */
#pragma once

#include "kernels/physics/wake_laws.h"
#include "kernels/stages/moving/sweep.h"
#include "kernels/stages/ripples/births.h"
#include "kernels/stages/wakes/state.h"

/* ---- Probes ---- */

typedef struct Probes {
    float side_m, first_x, first_z; /* the first is counted in sides */
    uint32_t count_x, count_z;
} Probes;

/* Four across the body's second largest extent, from 5 to 30 mm apart. */
OMBRO_FN Probes probes_under(const Sim *sim, uint32_t body)
{
    const Box rest = grid_of(sim, body)->bounds_m, swept = sim->moving->steps[body].swept_m;
    const Vec3 size = v3_sub(rest.max, rest.min), low = v3_max(swept.min, sim->domain_m.min),
               high = v3_min(swept.max, sim->domain_m.max);
    const float second_m = max_f(min_f(size.x, size.y), min_f(max_f(size.x, size.y), size.z));
    Probes probes = {clamp_f(second_m / 4, 0.005f, 0.03f), 0, 0, 0, 0};
    if (!boxes_touch(swept, sim->closed_domain_m))
        return probes;
    while (max_f(high.x - low.x, high.z - low.z) > probes.side_m * (MOST_PROBES_ALONG - 2))
        probes.side_m *= 2;
    probes.first_x = floorf(low.x / probes.side_m);
    probes.first_z = floorf(low.z / probes.side_m);
    probes.count_x = (uint32_t)(floorf(high.x / probes.side_m) + 1 - probes.first_x);
    probes.count_z = (uint32_t)(floorf(high.z / probes.side_m) + 1 - probes.first_z);
    return probes;
}

typedef struct Probe {
    Vec3 point_m;
    uint32_t column; /* NO_CELL if there is no water between the heights */
} Probe;

/* At the top of the highest water there. */
OMBRO_FN Probe probe_at(const Sim *sim, float x_m, float z_m, float low_m, float high_m)
{
    const Ground *ground = &sim->ground;
    const uint32_t x = cell_along(x_m - ground->min_x_m, 1 / ground->cell_m, ground->count_x),
                   z = cell_along(z_m - ground->min_z_m, 1 / ground->cell_m, ground->count_z);
    const uint32_t *starts = ground->square_starts + (z * ground->count_x + x);
    Probe probe = {v3(x_m, 0, z_m), NO_CELL};
    for (uint32_t column = starts[1]; column-- > starts[0] && probe.column == NO_CELL;) {
        const float depth_m = standing_depth(ground, column);
        probe.point_m.y = surface_y(ground, column, probe.point_m) + max_f(TOUCHING_M - depth_m, 0);
        if (depth_m > 0 && probe.point_m.y >= low_m && probe.point_m.y <= high_m)
            probe.column = column;
    }
    return probe;
}

OMBRO_FN uint32_t body_count(const Sim *sim)
{
    return sim->moving->body_count;
}

/* Most bodies are nowhere near water, which a few probes with a wide reach show. */
OMBRO_FN uint32_t count_probes(const Sim *sim, uint32_t body)
{
    const Probes probes = probes_under(sim, body);
    if (body == 0 || probes.count_x == 0)
        return 0;
    const Box box = sim->moving->steps[body].swept_m;
    const uint32_t stride = max_u((uint32_t)(sim->ground.cell_m / probes.side_m), 16);
    for (uint32_t z = 0; z < probes.count_z + stride - 1; z += stride)
        for (uint32_t x = 0; x < probes.count_x + stride - 1; x += stride)
            if (probe_at(sim, (probes.first_x + (float)min_u(x, probes.count_x)) * probes.side_m,
                         (probes.first_z + (float)min_u(z, probes.count_z)) * probes.side_m,
                         box.min.y - 0.05f, box.max.y + 0.05f)
                    .column != NO_CELL)
                return probes.count_x * probes.count_z;
    return 0;
}

OMBRO_FN uint32_t probe_count(const Sim *sim)
{
    return min_u(sim->wakes->probes.head->total, sim->wakes->probe_capacity);
}

typedef struct Passing {
    Probe probe;
    float side_m;
    BodyHit hit; /* of body 0 if no surface passes the probe */
} Passing;

OMBRO_FN Passing passing_at(const Sim *sim, uint32_t index)
{
    const Found found = scan_find(&sim->wakes->probes, index);
    const Probes probes = probes_under(sim, found.item);
    const BodyStep *step = &sim->moving->steps[found.item];
    const uint32_t row = max_u(probes.count_x, 1), x = found.rank % row, z = found.rank / row;
    const Probe probe = probe_at(sim, (probes.first_x + (float)x + 0.5f) * probes.side_m,
                                 (probes.first_z + (float)z + 0.5f) * probes.side_m,
                                 step->swept_m.min.y, step->swept_m.max.y);
    const Vec3 point = probe.point_m;
    Passing passing = {probe, probes.side_m, {1, 0, 0, NO_TRIANGLE, point, point}};
    if (probe.column != NO_CELL &&
        box_contains(sim->domain_m, v3(point.x, sim->domain_m.min.y, point.z)))
        passing.hit = sweep_body(sim->moving, found.item, point, point, passing.hit);
    return passing;
}

OMBRO_FN bool is_passed(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    return passing_at(sim, index).hit.body != 0;
}

OMBRO_FN uint32_t probe_chunks(const Sim *sim)
{
    return divide_up(probe_count(sim), CHUNK_BITS);
}

OMBRO_FN uint32_t count_passed(const Sim *sim, uint32_t chunk)
{
    return bits_in_chunk(&sim->wakes->found, chunk);
}

/* ---- Contacts ---- */

OMBRO_FN uint32_t contact_count(const Sim *sim)
{
    return min_u(sim->wakes->found.scan.head->total, sim->wakes->contact_capacity);
}

OMBRO_FN float square_share(const Ground *ground, const Contact *contact)
{
    return contact->side_m * contact->side_m / (ground->cell_m * ground->cell_m);
}

/* The share of its column's water that a contact would throw. */
OMBRO_FN uint64_t claim_of(const Ground *ground, const Contact *contact)
{
    return 1 + (uint64_t)(int64_t)(CLAIM_UNIT * square_share(ground, contact) * contact->thrown_m /
                                   standing_depth(ground, contact->column));
}

/* The water that the surface has passed goes along with it, as fast as the ground's water can. */
OMBRO_FN void push_column(const Sim *sim, const Contact *contact)
{
    const Ground *ground = &sim->ground;
    const float speed_m_s = min_f(contact->speed_m_s, ground->cell_m / ground->tick_s / 2) *
                            (1 - contact->flatness),
                share = min_f(square_share(ground, contact), 1) / 2;
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        const uint32_t axis = side / 2, other = ground->borders[contact->column].neighbours[side],
                       face = side & 1 ? other : contact->column;
        if (other == NO_CELL)
            continue;
        const float way = axis == 0 ? contact->way.x : contact->way.z,
                    gain_m_s = max_f(speed_m_s - way * ground->currents[face].speeds_m_s[axis], 0);
        add_to_sum(&sim->wakes->pushes[face][axis],
                   (uint64_t)(int64_t)(share * way * gain_m_s / PUSH_UNIT_M_S));
    }
}

/* A bow heaps the water up, and a stern leaves a hollow. Every rank counts the note, and one makes
 * its ripple. */
OMBRO_FN void start_wake_ripple(const Sim *sim, const Contact *contact, float rest_of_step)
{
    const float radius_m = clamp_f(contact->side_m, NARROWEST_HOLLOW_M, WIDEST_HOLLOW_M),
                height_m = bow_wave_m(contact->speed_m_s, radius_m);
    const ImpactNote note = {
        contact->id,
        contact->point_m,
        v3(radius_m, contact->is_entering ? -height_m : height_m, 0),
        0,
        1,
        rest_of_step,
        own_index(sim, (uint32_t)contact->id / 2) == NOT_DEALT ? NO_CELL : contact->column,
        STICK,
        0};
    take_note(&sim->ripples, note);
}

OMBRO_FN Contact contact_of(const Sim *sim, Passing passing, uint32_t probe)
{
    const Ground *ground = &sim->ground;
    const BodyHit hit = passing.hit;
    const Grid *grid = grid_of(sim, hit.body);
    const Vec3 outward = triangle_normal(&grid->triangles[hit.triangle], hit.from_m),
               beyond = v3_add_scaled(hit.from_m, outward,
                                      v3_length(v3_sub(grid->bounds_m.max, grid->bounds_m.min)));

    /* As the probe saw it, which for a wheel is not how it lies when the step ends. */
    const BodyStep *step = &sim->moving->steps[hit.body];
    const Stance *stance = &sim->moving->stances[step->first_stance + hit.leg];
    const float in_leg = hit.share * (float)step->legs - (float)hit.leg;
    const Vec3 normal =
                   v3_normalize(v3_mix(map_vector(&stance[0].world_from_rest, outward),
                                       map_vector(&stance[1].world_from_rest, outward), in_leg)),
               velocity = v3_scale(v3_sub(map_point(&stance[1].world_from_rest, hit.point_m),
                                          map_point(&stance[0].world_from_rest, hit.point_m)),
                                   (float)step->legs / sim->dt_s);
    const float slant = sqrtf(normal.x * normal.x + normal.z * normal.z);
    const Random random = random_draw(sim->seed, FOR_SPRAY, probe, sim->state->step);

    Contact contact;
    contact.id = (uint64_t)FROM_BODY << KIND_SHIFT | join_bits(random.a, random.b) >> 3;
    contact.point_m = passing.probe.point_m;
    contact.way = slant > 1e-4f ? v3(normal.x / slant, 0, normal.z / slant) : v3(1, 0, 0);
    const float normal_m_s = fabsf(v3_dot(velocity, normal));
    contact.speed_m_s = waterline_speed(normal_m_s, slant);
    contact.flatness = max_f(1 - 8 * slant, 0);
    contact.side_m = passing.side_m;
    contact.body = hit.body;
    contact.column = passing.probe.column;
    contact.is_entering = is_clear_of(sim, hit.body, hit.from_m, beyond);
    contact.throwing_m_s =
        contact.is_entering ? jet_speed(contact.speed_m_s, normal_m_s) : contact.speed_m_s;
    contact.parcel_pl = 0;
    const bool rolls = v3_length(velocity) < contact.speed_m_s / 2;
    contact.thrown_m = contact.is_entering ? thrown_aside_m(contact.throwing_m_s,
                                                            free_depth(ground, contact.column))
                       : rolls ? lifted_m(contact.speed_m_s, standing_depth(ground, contact.column))
                               : 0;
    contact.diameter_m =
        spray_diameter_m(contact.throwing_m_s) * exp_f(1.4f * uniform(random.c) - 0.9f);
    return contact;
}

OMBRO_FN float thrown_pl(const Contact *contact)
{
    return contact->thrown_m * contact->side_m * contact->side_m * (float)(1 / PICOLITRE_M3);
}

OMBRO_FN void make_contact(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Wakes *wakes = sim->wakes;
    const Ground *ground = &sim->ground;
    const uint32_t probe = bitset_select(&wakes->found, index);
    const Passing passing = passing_at(sim, probe);
    const Contact contact = contact_of(sim, passing, probe);
    wakes->contacts[index] = contact;
    add_to_sum(&wakes->claims[contact.column], claim_of(ground, &contact));
    add_to_crowded_sum(
        wakes->wanted_drops,
        (uint64_t)(int64_t)(thrown_pl(&contact) / (float)volume_of(contact.diameter_m)));
    if (!can_ripple(ground, contact.column))
        return;
    if (contact.is_entering)
        add_to_crowded_sum(
            &sim->moving->caught[contact.body].waded_mm2,
            (uint64_t)(int64_t)floorf(1e6f * contact.side_m * contact.side_m + 0.5f));
    if (!film_of(ground, contact.column)->is_open_water)
        push_column(sim, &contact);
    if (sim->ripples.capacity > 0)
        start_wake_ripple(sim, &contact, 1 - passing.hit.share);
}

OMBRO_FN uint32_t columns_if_touched(const Sim *sim)
{
    return contact_count(sim) > 0 ? column_count(sim) : 0;
}

/* Also clears what the contacts have summed. */
OMBRO_FN void take_pushes(const Sim *sim, uint32_t column, Tally unused)
{
    (void)unused;
    const Wakes *wakes = sim->wakes;
    if ((wakes->claims[column] | wakes->pushes[column][0] | wakes->pushes[column][1]) == 0)
        return;
    const float most_m_s = sim->ground.cell_m / sim->ground.tick_s / 2;
    for (uint32_t axis = 0; axis < 2; axis++) {
        sim->ground.currents[column].speeds_m_s[axis] += clamp_f(
            (float)(int64_t)wakes->pushes[column][axis] * PUSH_UNIT_M_S, -most_m_s, most_m_s);
        wakes->pushes[column][axis] = 0;
    }
    wakes->claims[column] = 0;
}
