/* Where each moving object is, and what has hit it. */
#include "sim/base/json.h"
#include "sim/world/world.h"

static json_t *report_actor(const ombro_world *world, const Actor *actor, const BodyLedger *caught)
{
    double water_pl[2] = {0, 0}, spray_pl = 0, waded_mm2 = 0, position_m[3];
    uint64_t drops = 0;
    for (uint32_t link = actor->first_link; link < actor->first_link + actor->link_count; link++) {
        water_pl[0] += (double)caught[link].water_pl[0];
        water_pl[1] += (double)caught[link].water_pl[1];
        spray_pl += (double)caught[link].spray_pl;
        waded_mm2 += (double)caught[link].waded_mm2;
        drops += caught[link].raindrops;
    }
    const Transform frame = route_frame(world->scenery.rigging.routes, (int32_t)actor->object,
                                        ombro_world_time_s(world));
    for (int i = 0; i < 3; i++)
        position_m[i] = frame.row[i][3];
    return json_pack("{so sI sf sf sI sf sf}", "position_m", json_vector(position_m), "parts",
                     (json_int_t)actor->link_count, "rain_m3", water_pl[0] * PICOLITRE_M3,
                     "splash_m3", water_pl[1] * PICOLITRE_M3, "drops", (json_int_t)drops,
                     "spray_m3", spray_pl * PICOLITRE_M3, "waded_m2", 1e-6 * waded_mm2);
}

ombro_status moving_fetch_caught(ombro_world *world, ombro_error *error)
{
    const Moving *moving = &world->moving.moving;
    BodyLedger **caught = &world->audit.caught;
    if (moving->body_count == 0)
        return OMBRO_OK;
    if (!*caught && !(*caught = calloc(moving->body_count, sizeof **caught)))
        return FAIL_MEMORY(error);
    world_copy(world, *caught, moving->caught, moving->body_count * sizeof **caught);
    /* Every rank has seen all that a body did to standing water. */
    for (uint32_t body = 0; world->sim.ranks.rank > 0 && body < moving->body_count; body++)
        (*caught)[body].spray_pl = (*caught)[body].waded_mm2 = 0;
    return ranks_add_up(world, TO_READ_BODIES, (uint64_t *)*caught,
                        moving->body_count * sizeof **caught / sizeof(uint64_t), error);
}

json_t *report_moving(const ombro_world *world)
{
    const Rigging *rigging = &world->scenery.rigging;
    json_t *objects = json_object();
    for (uint32_t i = 0; i < rigging->actor_count; i++)
        json_object_set_new(objects,
                            world->scene->lists[IN_OBJECTS].items[rigging->actors[i].object].name,
                            report_actor(world, &rigging->actors[i], world->audit.caught));
    return objects;
}
