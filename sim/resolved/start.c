/* Puts a scene's resolved drops into the back end. */
#include "sim/resolved/impacts.h"
#include "sim/resolved/plan.h"

#include <stdlib.h>

enum { SETTLING_SUBSTEPS = 12 * SUBSTEPS_PER_LIST };

static ombro_status check_place(const ombro_world *world, const Seed *seeds, uint32_t drop,
                                const Mote *motes, ombro_error *error)
{
    const Item *items = world->scene->lists[IN_RESOLVED_DROPS].items;
    const Resolved *resolved = &world->resolved.resolved;
    for (uint32_t i = 0; i < seeds[drop].count; i++) {
        if (!box_contains(resolved->domain_m, mote_offset_m(resolved, &motes[i])))
            return REFUSE(
                error, &items[drop], RESOLVED_DROP_POSITION,
                "puts water outside the domain; move the drop, or domain.min_m and domain.max_m");
        for (const Seed *other = seeds; other < seeds + drop; other++)
            if (seed_distance2(other, d3_from_v3(mote_place(&motes[i]))) <
                (other->radius - 0.5) * (other->radius - 0.5))
                return REFUSE(error, &items[drop], RESOLVED_DROP_POSITION,
                              "makes the drop overlap %s; move them apart",
                              items[other->drop].name);
    }
    return OMBRO_OK;
}

static ombro_status seed_drops(ombro_world *world, Seed *seeds, Mote *motes, ombro_error *error)
{
    const List *drops = &world->scene->lists[IN_RESOLVED_DROPS];
    const Resolved *resolved = &world->resolved.resolved;
    for (uint32_t i = 0; i < drops->count; motes += seeds[i++].count) {
        if (d3_length(seeds[i].center) > FARTHEST_SPACINGS - 2000)
            return REFUSE(error, &drops->items[i], RESOLVED_DROP_POSITION,
                          "is %.3g m from %s, and particles of this size reach only %.3g m; move "
                          "it closer, or raise resolved.spacing_um",
                          d3_length(seeds[i].center) * resolved->spacing_m,
                          resolved->has_surface
                              ? "the point of the surface nearest to the first drop"
                              : "the first drop",
                          (FARTHEST_SPACINGS - 2000) * resolved->spacing_m);
        TRY(seed_drop(&seeds[i], resolved->has_surface, world->sim.seed, motes, error));
        TRY(check_place(world, seeds, i, motes, error));
    }
    return OMBRO_OK;
}

static ombro_status allocate_motes(ombro_world *world, ombro_error *error)
{
    Memory *memory = &world->memory;
    Resolved *resolved = &world->resolved.resolved;
    const uint32_t count = world->sim.mote_capacity, buckets = buckets_for(count / 4);
    resolved->motes = memory_allocate(memory, count, sizeof(Mote));
    resolved->next_motes = memory_allocate(memory, count, sizeof(Mote));
    resolved->bearings = memory_allocate(memory, count / 8 + 1, sizeof(BearingTile));
    resolved->lists = memory_allocate(memory, count, MOST_LISTED * sizeof(uint32_t));
    resolved->listed = memory_allocate(memory, count, sizeof(uint32_t));
    resolved->count = memory_upload(memory, &count, 1, sizeof count);
    resolved->grid =
        (NeighbourGrid){.bucket_count = memory_upload(memory, &buckets, 1, sizeof buckets),
                        .members = memory_allocate(memory, buckets, sizeof(uint32_t)),
                        .starts = allocate_scan(memory, buckets),
                        .enrolments = memory_allocate(memory, count, sizeof(Enrolment)),
                        .keys = memory_allocate(memory, count, sizeof(uint64_t)),
                        .cells_per_span = (uint32_t)(0x1p32 / (LISTED_REACH * SPACING_UNITS))};
    world->sim.resolved = memory_allocate(memory, 2, sizeof(Resolved));
    TRY(world_status(world, error));
    if (!memory_ran_out(memory))
        return OMBRO_OK;
    item_complain(error, &world->scene->own, RESOLVED_SPACING,
                  "gives %u particles, which need more memory than is free on %s; raise it", count,
                  world->backend->device_name);
    return OMBRO_NO_MEMORY;
}

static void send_liquid(ombro_world *world, Liquid liquid)
{
    Resolved both[2] = {world->resolved.resolved, world->resolved.resolved};
    both[0].liquid = both[1].liquid = liquid;
    both[1].motes = both[0].next_motes;
    both[1].next_motes = both[0].motes;
    world_copy(world, (void *)world->sim.resolved, both, sizeof both);
}

/* Without weight or tension, and heavily damped, the motes even out their density. */
static void settle(ombro_world *world)
{
    Sim settling = world->sim;
    settling.mote_substeps = SETTLING_SUBSTEPS;
    send_liquid(world, (Liquid){.sound_speed = 0.6f, .kept_velocity = 0.5f});
    flow_in_drops(world->backend, &settling);
}

static void launch(ombro_world *world, const Seed *seeds, Mote *motes)
{
    const Resolved *resolved = &world->resolved.resolved;
    const size_t count = world->sim.mote_capacity;
    world_copy(world, motes, resolved->motes, count * sizeof *motes);
    for (Mote *mote = motes; mote < motes + count; mote++) {
        mote->velocity = v3_from_d3(seeds[mote->id >> MOTE_NUMBER_BITS].velocity);
        mote->pressure = 0;
    }
    world_copy(world, resolved->motes, motes, count * sizeof *motes);
    send_liquid(world, resolved->liquid);

    Total entered = {0};
    world_copy(world, &entered, &world->sim.totals[WATER_ENTERED], sizeof entered);
    entered.low += count * resolved->volume_pl;
    entered.high += entered.low < count * resolved->volume_pl;
    world_copy(world, &world->sim.totals[WATER_ENTERED], &entered, sizeof entered);
    world->audit.is_current = false;
}

ombro_status resolved_start(ombro_world *world, bool is_unsettled, ombro_error *error)
{
    const List *drops = &world->scene->lists[IN_RESOLVED_DROPS];
    if (drops->count == 0)
        return OMBRO_OK;
    if (drops->count > MAX_RESOLVED_DROPS)
        return REFUSE_ITEM(error, &drops->items[MAX_RESOLVED_DROPS], IN_RESOLVED_DROPS,
                           "is past the limit of %d resolved drops", MAX_RESOLVED_DROPS);
    Seed seeds[MAX_RESOLVED_DROPS] = {0};
    TRY(take_traced_impacts(world->scene, error));
    TRY(find_landing(world, error));
    TRY(plan_drops(world, seeds, error));
    TRY(allocate_motes(world, error));
    Mote *motes = calloc(world->sim.mote_capacity, sizeof *motes);
    const ombro_status status = motes ? seed_drops(world, seeds, motes, error) : FAIL_MEMORY(error);
    if (status == OMBRO_OK) {
        world_copy(world, world->resolved.resolved.motes, motes,
                   world->sim.mote_capacity * sizeof *motes);
        if (!is_unsettled)
            settle(world);
        launch(world, seeds, motes);
    }
    free(motes);
    return status ? status : world_status(world, error);
}

static int order_motes(const void *a, const void *b)
{
    const Mote *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

bool resolved_replace(ombro_world *world, Mote *motes, uint32_t count)
{
    const Resolved *resolved = &world->resolved.resolved;
    qsort(motes, count, sizeof *motes, order_motes);
    for (uint32_t i = 1; i < count; i++)
        if (motes[i].id == motes[i - 1].id)
            return false;
    world_copy(world, resolved->motes, motes, count * sizeof *motes);
    world_copy(world, resolved->count, &count, sizeof count);
    world->audit.is_current = false;
    return true;
}
