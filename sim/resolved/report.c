/* What a world's report says of its resolved drops. */
#include "kernels/stages/resolved/query.h"
#include "sim/world/totals.h"

void resolved_run_audit(ombro_world *world)
{
    if (world->sim.resolved)
        world_run(world, STAGE_AUDIT_MOTES);
}

uint64_t hash_with_resolved(const ombro_world *world, uint64_t hash)
{
    return world->sim.resolved ? hash_with(hash, found(world, AUDIT_MOTE_HASH)) : hash;
}

uint64_t resolved_water_pl(const ombro_world *world)
{
    return found(world, AUDIT_MOTE_COUNT) * world->resolved.resolved.volume_pl;
}

json_t *report_resolved(ombro_world *world)
{
    if (!world->sim.resolved)
        return NULL;
    return json_pack("{sI sf}", "particles", (json_int_t)found(world, AUDIT_MOTE_COUNT),
                     "spacing_m", world->resolved.picture.spacing_m);
}
