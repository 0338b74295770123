/* From a scene's resolved drops to their motes. */
#include "sim/resolved/seeding.h"
#include "sim/world/world.h"

#include <ombro/query.h>
#include <stdlib.h>

static Vec3d vector_of(const Item *item, Key key)
{
    double numbers[3];
    item_numbers(item, key, numbers);
    return d3_from_array(numbers);
}

ombro_status resolved_start(ombro_world *world, ombro_error *error)
{
    const List *list = &world->scene->lists[IN_RESOLVED_DROPS];
    const Item *own = &world->scene->own;
    if (list->count == 0)
        return OMBRO_OK;
    ResolvedPicture *picture = &world->resolved.picture;
    Resolved *resolved = &world->resolved.resolved;
    const Vec3d first = vector_of(&list->items[0], RESOLVED_DROP_POSITION);
    ombro_hit hit = {.size = sizeof hit};
    TRY(ombro_world_cast(world, (double[]){first.x, first.y + 0.002, first.z},
                         (double[]){first.x, first.y - 1, first.z}, &hit, error));
    const double spacing_um = item_given(own, RESOLVED_SPACING) ? item_number(own, RESOLVED_SPACING)
                              : world->backend->cuda_device >= 0 ? 50
                                                                 : 125;
    *picture = (ResolvedPicture){.spacing_m = 1e-6 * spacing_um,
                                 .has_surface = hit.object,
                                 .contact_angle_deg = item_number(own, RESOLVED_ANGLE)};
    memcpy(picture->origin_m, hit.position_m, sizeof hit.position_m);
    memcpy(picture->normal, hit.normal, sizeof hit.normal);
    *resolved = (Resolved){.volume_pl = (uint32_t)(spacing_um * spacing_um * spacing_um / 1000),
                           .spacing_m = (float)picture->spacing_m,
                           .substep_s = world->sim.dt_s};
    Mote *motes = NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        const Item *item = &list->items[i];
        const double across = 1e3 * item_number(item, RESOLVED_DROP_DIAMETER) / spacing_um;
        Seed seed = {
            d3_scale(d3_sub(vector_of(item, RESOLVED_DROP_POSITION), d3_from_array(hit.position_m)),
                     1 / picture->spacing_m),
            d3_scale(vector_of(item, RESOLVED_DROP_VELOCITY),
                     world->sim.step_s / picture->spacing_m),
            item_number(item, RESOLVED_DROP_STRETCH),
            i,
            (uint32_t)(M_PI / 6 * across * across * across),
            0};
        motes = realloc(motes, (picture->capacity + seed.count) * sizeof *motes);
        TRY(seed_drop(&seed, d3_from_array(hit.normal), motes + picture->capacity, error));
        picture->capacity += seed.count;
    }
    resolved->motes = memory_upload(&world->memory, motes, picture->capacity, sizeof *motes);
    resolved->count = memory_upload(&world->memory, &picture->capacity, 1, sizeof(uint32_t));
    free(motes);
    world->sim.resolved = memory_upload(&world->memory, resolved, 1, sizeof *resolved);
    world->sim.mote_capacity = picture->capacity;
    Total entered;
    world_copy(world, &entered, &world->sim.totals[WATER_ENTERED], sizeof entered);
    entered.low += (uint64_t)picture->capacity * resolved->volume_pl;
    world_copy(world, &world->sim.totals[WATER_ENTERED], &entered, sizeof entered);
    world->audit.is_current = false;
    return world_status(world, error);
}
