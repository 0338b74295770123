/* The water that contacts throw becomes droplets, and is taken from their columns. */
#pragma once

#include "kernels/stages/spawn.h"
#include "kernels/stages/wakes/contacts.h"

/* Spray stays up about this long, so a step may take the share dt / this of the room. */
#define SPRAY_TIME_S 1.0f

enum { MOST_SPRAY_PARCELS = 4096 };

/* Shares out the column's water as it is now, where its contacts want more than there is. */
OMBRO_FN uint32_t count_spray(const Sim *sim, uint32_t index)
{
    const Wakes *wakes = sim->wakes;
    const Ground *ground = &sim->ground;
    Contact *contact = &wakes->contacts[index];
    float water_pl = wakes->has_spray ? thrown_pl(contact) : 0;
    if (!film_of(ground, contact->column)->is_open_water)
        water_pl = min_f(water_pl, 0.999f * (float)(int64_t)water_in(ground, contact->column) *
                                       ((float)(int64_t)claim_of(ground, contact) /
                                        (float)(int64_t)wakes->claims[contact->column]));
    const float drops = water_pl / (float)volume_of(contact->diameter_m),
                allowed = (float)room_beside_rain(sim) * min_f(sim->dt_s / SPRAY_TIME_S, 1) + 1,
                weight = max_f((float)(int64_t)*wakes->wanted_drops / allowed, 1);
    if (drops < 0.125f)
        return 0;
    const uint32_t parcels = (uint32_t)clamp_f(drops / weight + 0.5f, 1, MOST_SPRAY_PARCELS);
    contact->parcel_pl = (uint64_t)(int64_t)water_pl / parcels;
    return parcels;
}

/* The water of those that find no room stays where it is. */
OMBRO_FN uint32_t admitted_spray(const Sim *sim)
{
    return min_u(sim->wakes->parcels.head->total, room_beside_rain(sim) / 2);
}

/* Water that is squeezed out leaves at the body's rim, to the front and the sides. False if the rim
 * is too far that way. */
OMBRO_FN bool squirt(const Sim *sim, const Contact *contact, Random random, Motion *drop)
{
    const SinCos turn =
                     sincos_turns((uniform(random.a) - 0.5f) * mix_f(0.6f, 1, contact->flatness)),
                 rise = sincos_turns(mix_f(15, 60, uniform(random.b)) / 360);
    const Vec3 ahead = contact->way,
               way = v3_add_scaled(v3_scale(ahead, turn.cos), v3(-ahead.z, 0, ahead.x), turn.sin);
    const Box box = sim->moving->steps[contact->body].swept_m;
    const float outside_m = v3_length(v3_sub(box.max, box.min));
    const Affine *map = &last_stance(sim, contact->body)->rest_from_world;
    const Hit rim = grid_sweep(grid_of(sim, contact->body),
                               map_point(map, v3_add_scaled(drop->position_m, way, outside_m)),
                               map_point(map, drop->position_m));
    const float rim_m = (1 - rim.share) * outside_m;
    drop->position_m = v3_add_scaled(drop->position_m, way, rim_m + 0.005f);
    drop->velocity_m_s = v3_scale(raised(v3_scale(way, rise.cos), rise.sin),
                                  contact->throwing_m_s * mix_f(0.2f, 1, uniform(random.c)));
    return rim_m < 0.25f + contact->speed_m_s * sim->dt_s;
}

/* What a tread lifts follows a cycloid, and is let go within its first 40 degrees. */
OMBRO_FN bool fling(const Sim *sim, const Contact *contact, Random random, Motion *drop)
{
    const SinCos angle = sincos_turns(mix_f(3, 40, uniform(random.a) * uniform(random.b)) / 360);
    const Vec3 ahead = contact->way,
               level = v3_add_scaled(v3_scale(ahead, 1 - angle.cos), v3(-ahead.z, 0, ahead.x),
                                     0.12f * (uniform(random.c) - 0.5f));
    drop->velocity_m_s = v3_scale(raised(level, angle.sin), contact->throwing_m_s);
    const Affine *map = &last_stance(sim, contact->body)->rest_from_world;
    const Box box = sim->moving->steps[contact->body].swept_m;
    return is_clear_of(sim, contact->body, map_point(map, drop->position_m),
                       map_point(map, v3_add_scaled(drop->position_m, ahead,
                                                    -v3_length(v3_sub(box.max, box.min)))));
}

OMBRO_FN void throw_spray(const Sim *sim, uint32_t index, Tally tally)
{
    const Wakes *wakes = sim->wakes;
    const Found found =
        scan_find(&wakes->parcels, (uint32_t)((uint64_t)index * wakes->parcels.head->total /
                                              max_u(admitted_spray(sim), 1)));
    const Contact contact = wakes->contacts[found.item];
    const Random place = random_draw(sim->seed, FOR_SPRAY, contact.id, 2 * (uint64_t)found.rank),
                 flight =
                     random_draw(sim->seed, FOR_SPRAY, contact.id, 2 * (uint64_t)found.rank + 1);
    const uint32_t usual_pl = volume_of(contact.diameter_m);
    const uint64_t weight = (contact.parcel_pl + usual_pl / 2) / usual_pl;
    Particle drop = {
        {v3_add_scaled(contact.point_m, v3(uniform(place.a) - 0.5f, 0, uniform(place.b) - 0.5f),
                       contact.side_m),
         v3(0, 0, 0)},
        0,
        weight < UINT32_MAX ? max_u((uint32_t)weight, 1) : UINT32_MAX,
        make_id(DROPLET, join_bits(place.c, place.d))};
    const uint64_t each_pl = contact.parcel_pl / drop.weight;
    drop.volume_pl = each_pl < 2 * (uint64_t)usual_pl ? (uint32_t)each_pl : 2 * usual_pl;
    const bool leaves = contact.is_entering ? squirt(sim, &contact, flight, &drop.motion)
                                            : fling(sim, &contact, flight, &drop.motion);
    const Vec3 start_m = drop.motion.position_m;
    if (!leaves || drop.volume_pl == 0 || !box_contains(sim->domain_m, start_m) ||
        !meets_nothing(sim, contact.point_m, start_m)) {
        forgo_birth(sim, index);
        return;
    }
    give_birth(sim, index, drop, 0, tally);
    add_to_crowded_sum(&sim->moving->caught[contact.body].spray_pl, water_of(drop));
    if (film_of(&sim->ground, contact.column)->is_open_water)
        tally_add(tally, WATER_ENTERED, water_of(drop));
    else
        add_to_crowded_sum(&sim->ground.stores[contact.column].moved_pl, 0 - water_of(drop));
    if (drop.weight > 1)
        tally_add(tally, WEIGHTED_BIRTHS + DROPLET, 1);
}

OMBRO_FN void commit_spray(const Sim *sim)
{
    take_slots(sim, admitted_spray(sim));
    *sim->wakes->wanted_drops = 0;
}
