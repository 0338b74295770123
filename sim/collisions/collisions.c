#include "sim/collisions/collisions.h"

#include "sim/base/text.h"
#include "sim/world/totals.h"

/* In rain about 1 path in 30 is cut in two, and 1 drop in 10,000 touches another in a step. */
enum { SLOTS_PER_PART = 3, LEAST_PARTS = 1 << 13, SLOTS_PER_TOUCH = 8, LEAST_TOUCHES = 1 << 16 };

/* A round settles each drop's next touch. */
enum { ROUNDS = 4 };

double collision_bytes_per_slot(const Item *own)
{
    const double stretch = sizeof(Stretch) + sizeof(Enrolment), bucket = 2 * sizeof(uint32_t),
                 touch = sizeof(AirTouch) + sizeof(uint32_t) + sizeof(uint64_t);
    return item_number(own, COLLISIONS_ENABLED) *
           ceil(stretch + (stretch + sizeof(StretchName)) / SLOTS_PER_PART +
                2 * bucket / STRETCHES_PER_BUCKET + touch / SLOTS_PER_TOUCH);
}

ombro_status collisions_admit(const ombro_world *world, const Sim *planned, ombro_error *error)
{
    const Item *own = &world->scene->own;
    const double weight = planned->rain.weight, most = item_number(own, COLLISIONS_MAX_WEIGHT);
    if (item_number(own, COLLISIONS_ENABLED) == 0 || weight <= most)
        return OMBRO_OK;
    Words when = {""};
    if (world->spell)
        text_print(when.text, sizeof when.text, " at %s of rain.record",
                   record_time_text(&world->scenery.rain.record, world->spell->end_s).text);
    return REFUSE(
        error, own, COLLISIONS_MAX_WEIGHT,
        "is %.0f, but each particle would stand for %.0f raindrops%s, and so collide from "
        "%.3g times as far as one does; raise it or sim.max_particles, or shrink the "
        "domain",
        most, weight, when.text, sqrt(weight));
}

/* Only when the weight has doubled, since a slider or a record changes it all the time. */
void collisions_note_reach(ombro_world *world)
{
    const uint32_t weight = world->sim.rain.weight;
    if (!world->sim.collisions || weight / 2 < max_u(world->noted_weight, 1))
        return;
    world->noted_weight = weight;
    notes_add(&world->notes,
              "particles collide from %.3g times as far as drops do, which keeps the rate; "
              "within that reach of a surface or the domain's faces it is too low",
              sqrt(weight));
}

void collisions_send(ombro_world *world)
{
    world_copy(world, (void *)world->sim.collisions, &world->collisions, sizeof world->collisions);
}

ombro_status collisions_start(ombro_world *world, ombro_error *error)
{
    const Item *own = &world->scene->own;
    Memory *memory = &world->memory;
    Collisions *all = &world->collisions;
    if (item_number(own, COLLISIONS_ENABLED) == 0)
        return OMBRO_OK;
    const uint32_t slots = divide_up(world->sim.pool.capacity, CHUNK_BITS) * CHUNK_BITS,
                   buckets = buckets_for(slots / STRETCHES_PER_BUCKET);
    all->shelves = min_u(slots / SLOTS_PER_PART / LEAST_PARTS + 1, MOST_SHELVES);
    all->shelf_capacity = (slots / SLOTS_PER_PART + LEAST_PARTS) / all->shelves;
    all->touch_capacity = slots / SLOTS_PER_TOUCH + LEAST_TOUCHES;
    all->most_volume_pl = volume_of(1e-3f * (float)item_number(own, COLLISIONS_MAX_DIAMETER));
    all->most_weight = (uint32_t)item_number(own, COLLISIONS_MAX_WEIGHT);
    const size_t elements = (size_t)slots + part_capacity(all);
    all->state = memory_allocate(memory, 1, sizeof *all->state);
    all->grid.members = memory_allocate(memory, buckets, sizeof *all->grid.members);
    all->grid.starts = allocate_scan(memory, buckets);
    all->grid.enrolments = memory_allocate(memory, elements, sizeof(Enrolment));
    all->stretches = memory_allocate(memory, elements, sizeof(Stretch));
    all->parts = memory_allocate(memory, part_capacity(all), sizeof(StretchName));
    all->shelf_counts = memory_allocate(memory, all->shelves, sizeof(uint32_t[SHELF_STRIDE]));
    all->touches = memory_allocate(memory, all->touch_capacity, sizeof(AirTouch));
    all->late = memory_allocate(memory, all->touch_capacity, sizeof *all->late);
    all->bids = memory_allocate(memory, all->touch_capacity, sizeof *all->bids);
    world->sim.collisions = memory_allocate(memory, 1, sizeof *all);
    TRY(world_status(world, error));
    if (memory_ran_out(memory))
        return REFUSE(error, own, COLLISIONS_ENABLED,
                      "needs more memory than is free on %s; lower sim.max_particles",
                      world->backend->device_name);
    all->grid.bucket_count = &all->state->bucket_count;
    collisions_send(world);
    collisions_note_reach(world);
    return OMBRO_OK;
}

void list_touches(Backend *backend, const Sim *sim)
{
    RUN(STAGE_SEAT_NEWBORNS, STAGE_COMMIT_SEATING);
    RUN(STAGE_SURVEY_TRAVEL, STAGE_SURVEY_SPREAD, STAGE_REPEAT_SURVEY);
    RUN(STAGE_SURVEY_TRAVEL, STAGE_SURVEY_SPREAD, STAGE_SURVEY_PARTS, STAGE_PLAN_SEARCH);
    RUN(STAGE_ENROL_PATHS, STAGE_ENROL_PARTS, STAGE_COUNT_STRETCHES, STAGE_SEAT_STRETCHES);
    RUN(STAGE_FIND_TOUCHES);
}

void collide_in_air(Backend *backend, const Sim *sim)
{
    if (!sim->collisions)
        return;
    list_touches(backend, sim);
    RUN(STAGE_JUDGE_TOUCHES);
    for (int round = 0; round < ROUNDS; round++)
        RUN(STAGE_BID_FOR_DROPS, STAGE_SETTLE_TOUCHES, STAGE_WITHDRAW_BIDS);
    RUN(STAGE_LIST_LATE_TOUCHES, STAGE_SETTLE_LATE_TOUCHES);
}

json_t *report_collisions(const ombro_world *world)
{
    if (!world->sim.collisions)
        return NULL;
    json_int_t counts[COLLISION_COUNTERS];
    for (uint32_t i = 0; i < COLLISION_COUNTERS; i++)
        counts[i] = count_of(world, COLLISIONS + i);
    return json_pack("{sI sI sI sI sI sI sI sI sf}", "all",
                     counts[COALESCED] + counts[SEPARATED] + counts[OVERSIZED], "coalesce",
                     counts[COALESCED], "separate", counts[SEPARATED], "oversize",
                     counts[OVERSIZED], "coarse", counts[COLLISIONS_COARSE], "events",
                     counts[COLLISION_EVENTS], "events_refused", counts[COLLISIONS_REFUSED],
                     "stretches_surveyed", counts[STRETCHES_SURVEYED], "mean_neighbors",
                     (double)counts[STRETCH_NEIGHBOURS] /
                         fmax((double)counts[STRETCHES_SURVEYED], 1));
}
