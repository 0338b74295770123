/* Packs resolved drops for the renderer. */
#include "kernels/resolved_layout.h"
#include "sim/world/world.h"

ombro_status ombro_private_pack_resolved(ombro_world *world, float lag_s, void *buffer,
                                         bool on_device, ombro_error *error)
{
    if (!world->sim.resolved)
        return OMBRO_OK;
    const bool is_staged = !on_device && world->backend->cuda_device >= 0;
    const size_t bytes =
        RESOLVED_HEADER_BYTES + (size_t)world->sim.mote_capacity * sizeof(struct PackedMote);
    if (is_staged)
        TRY(world_stage(world, bytes, error));
    world->sim.query =
        (Query){.view = {.lag_s = lag_s, .buffer = is_staged ? world->staging : buffer}};
    world_run(world, STAGE_PACK_MOTES);
    world_run(world, STAGE_FINISH_MOTES);
    if (is_staged)
        world_copy(world, buffer, world->staging, bytes);
    return world_status(world, error);
}
