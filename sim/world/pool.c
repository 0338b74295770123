/* The particle pool's memory, and drops that the caller adds to it. */
#include "kernels/stages/pool.h"
#include "sim/world/world.h"

#include <stdlib.h>

enum { GPU_PARTICLES = 100000000 };

/* In a step of the street, about 1 slot in 70 has a birth and 1 in 20 a suspect. */
enum { SLOTS_PER_NEWBORN = 40, SLOTS_PER_SUSPECT = 13, LEAST_LISTED = 4096 };

/* At most: the columns, the bit sets, the lists, and throwers at the usual step. */
static const double bytes_per_slot = 47;

Scan allocate_scan(Memory *memory, size_t items)
{
    return (Scan){memory_allocate(memory, 1, sizeof(ScanHead)),
                  memory_allocate(memory, items / SCAN_GROUP + 1, sizeof(uint32_t)),
                  memory_allocate(memory, items, sizeof(uint32_t))};
}

void release_scan(Memory *memory, Scan scan)
{
    memory_release(memory, scan.head);
    memory_release(memory, scan.before_group);
    memory_release(memory, scan.within_group);
}

BitSet allocate_bits(Memory *memory, size_t chunks)
{
    return (BitSet){memory_allocate(memory, chunks, CHUNK_BITS / 8), allocate_scan(memory, chunks)};
}

/* sim.max_particles is of the whole world. Its default does not grow with the ranks, so that they
 * change no result. */
ombro_status world_size_pool(ombro_world *world, ombro_error *error)
{
    Item *own = &world->scene->own;
    Sim *sim = &world->sim;
    uint64_t available = world->backend->call->available_bytes(world->backend);
    TRY(ranks_find_room(world, &available, error));
    const double slot_bytes = bytes_per_slot + collision_bytes_per_slot(own),
                 fitting = room_of_world(sim, floor((double)available / slot_bytes));
    if (!item_given(own, SIM_MAX_PARTICLES)) {
        /* Leaves room for the picture, and is round so that it seldom differs between runs. */
        const double share = fmax(1e5, 1e6 * floor(0.75 * fitting / 1e6));
        const double usual = fmin(
            world->backend->threads ? item_number(own, SIM_CPU_PARTICLES) : GPU_PARTICLES, share);
        TRY(item_set_numbers(own, SIM_MAX_PARTICLES, &usual, error));
    }
    const double whole = item_number(own, SIM_MAX_PARTICLES), capacity = room_of_rank(sim, whole);
    if (whole > fitting)
        return REFUSE(
            error, own, SIM_MAX_PARTICLES,
            "is %.0f, which needs %.1f GB%s, but only %.1f GB of memory are free%s on %s; "
            "lower it to %.0f or less",
            whole, capacity * slot_bytes / 1e9, is_shared(sim) ? " on each rank" : "",
            (double)available / 1e9, is_shared(sim) ? " for each" : "", world->backend->device_name,
            1e5 * floor(0.95 * fitting / 1e5));
    if (capacity > MOST_SLOTS_OF_RANK)
        return REFUSE(error, own, SIM_MAX_PARTICLES,
                      "is %.0f, but a rank holds at most %.0f; lower it, or run more ranks", whole,
                      MOST_SLOTS_OF_RANK);
    sim->pool.capacity = (uint32_t)capacity;
    sim->ranks.slots_elsewhere = (uint64_t)(whole - capacity);
    return OMBRO_OK;
}

/* Spray stays close to what throws it, so where things move up to a quarter of all drops are
 * suspects. A large pool is seldom full of it. */
static uint32_t slots_to_list_for(const Sim *sim, uint32_t slots)
{
    return sim->moving ? max_u(slots, 4 * min_u(slots, 32000000)) : slots;
}

ombro_status world_allocate_pool(ombro_world *world, ombro_error *error)
{
    Sim *sim = &world->sim;
    Pool *pool = &sim->pool;
    Memory *memory = &world->memory;
    const size_t chunks = divide_up(pool->capacity, CHUNK_BITS), slots = chunks * CHUNK_BITS;
    float **columns[] = {&pool->x, &pool->y, &pool->z, &pool->vx, &pool->vy, &pool->vz};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        *columns[i] = memory_allocate(memory, slots, sizeof(float));
    pool->volume_pl = memory_allocate(memory, slots, sizeof *pool->volume_pl);
    pool->weight = memory_allocate(memory, slots, sizeof *pool->weight);
    pool->id = memory_allocate(memory, slots, sizeof *pool->id);
    sim->holes = allocate_bits(memory, chunks);
    sim->unlisted = memory_allocate(memory, chunks, CHUNK_BITS / 8);
    sim->marks = allocate_bits(memory, chunks);
    const uint32_t busy_slots = slots_to_list_for(sim, (uint32_t)slots),
                   newborns = busy_slots / SLOTS_PER_NEWBORN + LEAST_LISTED;
    sim->suspect_capacity = busy_slots / SLOTS_PER_SUSPECT + LEAST_LISTED;
    sim->suspects = memory_allocate(memory, sim->suspect_capacity, sizeof(Suspect));
    sim->hard_cases = memory_allocate(memory, sim->suspect_capacity, sizeof *sim->hard_cases);
    sim->nursery = (Nursery){memory_allocate(memory, newborns, sizeof(Newborn)), newborns,
                             memory_allocate(memory, chunks, sizeof(uint64_t))};

    sim->state = memory_allocate(memory, 1, sizeof *sim->state);
    sim->ahead = memory_allocate(memory, 1, sizeof *sim->ahead);
    sim->charges = (Charges){memory_allocate(memory, newborns, sizeof(Charge)), NULL, newborns};
    sim->walked_charges =
        (Charges){memory_allocate(memory, newborns / 2, sizeof(Charge)), NULL, newborns / 2};
    sim->ground.first_drain_counter = GAUGES + GAUGE_COUNTERS * sim->gauge_count;
    sim->ground.drain_count = (uint32_t)world->scene->lists[IN_DRAINS].count;
    sim->counter_count = sim->ground.first_drain_counter + sim->ground.drain_count;
    sim->tally_rows = world->backend->tally_rows;
    /* A warp's rows lie side by side, so that its atomics travel together; a CPU thread's row
     * shares no cache line. */
    const bool is_gpu = world->backend->cuda_device >= 0;
    const uint32_t padded_counters = divide_up(sim->counter_count, 16) * 16;
    sim->row_stride = is_gpu ? 1 : padded_counters;
    sim->counter_stride = is_gpu ? sim->tally_rows : 1;
    sim->tallies = memory_allocate(memory, sim->tally_rows, padded_counters * sizeof *sim->tallies);
    sim->totals = memory_allocate(memory, sim->counter_count, sizeof *sim->totals);
    world->audit.totals = calloc(sim->counter_count, sizeof *sim->totals);
    TRY(world_status(world, error));
    if (memory_ran_out(memory))
        return REFUSE(error, &world->scene->own, SIM_MAX_PARTICLES,
                      "is %.0f, which does not fit in the memory of %s; lower it",
                      (double)world_slots(sim), world->backend->device_name);
    sim->charges.count = &sim->state->charge_count;
    sim->walked_charges.count = &sim->state->walked_count;
    world_copy(world, pool->weight, &(uint32_t){1}, sizeof *pool->weight);
    for (size_t done = 1; done < slots; done *= 2)
        world_copy(world, pool->weight + done, pool->weight,
                   (2 * done < slots ? done : slots - done) * sizeof *pool->weight);
    return world->audit.totals ? OMBRO_OK : FAIL_MEMORY(error);
}

void world_seat_newborns(ombro_world *world)
{
    Backend *backend = world->backend;
    const Sim *sim = &world->sim;
    if (world->has_newborns)
        RUN(STAGE_SEAT_NEWBORNS, STAGE_COMMIT_SEATING);
    world->has_newborns = false;
}

/* Whoever has borrowed the pool may read it at any time. */
void world_note_births(ombro_world *world)
{
    world->audit.is_current = false;
    world->has_newborns = true;
    if (world->lender)
        world_seat_newborns(world);
}

static ombro_status make_drop(const ombro_world *world, size_t index, const double position_m[3],
                              const double velocity_m_s[3], double diameter_m, Particle *drop,
                              ombro_error *error)
{
    const Bounds domain = scene_domain(world->scene);
    for (int axis = 0; axis < 3; axis++) {
        if (!(position_m[axis] >= domain.min[axis] && position_m[axis] <= domain.max[axis]))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "drop %zu is at %c = %g; put it in the domain, from %g to %g", index,
                        "xyz"[axis], position_m[axis], domain.min[axis], domain.max[axis]);
        if (!(fabs(velocity_m_s[axis]) <= 300))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "drop %zu moves at %g m/s along %c; the limit is 300", index,
                        velocity_m_s[axis], "xyz"[axis]);
    }
    if (!(diameter_m >= 2e-5 && diameter_m <= 1e-2))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "drop %zu is %g m across; give a diameter from 2e-05 to 0.01 m", index,
                    diameter_m);
    const Vec3 velocity =
        v3((float)velocity_m_s[0], (float)velocity_m_s[1], (float)velocity_m_s[2]);
    const Random random =
        random_draw(world->sim.seed, FOR_ADDED_DROP, world->added_drops + index, 0);
    *drop = (Particle){{world_local_point(world, position_m), velocity},
                       volume_of((float)diameter_m),
                       1,
                       make_id(RAIN, join_bits(random.a, random.b) | world->sim.detail.added_mark)};
    return OMBRO_OK;
}

static ombro_status add_particles(ombro_world *world, const Particle *drops, uint32_t count,
                                  ombro_error *error)
{
    TRY(world_stage(world, count * sizeof *drops, error));
    world_copy(world, world->staging, drops, count * sizeof *drops);
    world->sim.query = (Query){.added = world->staging, .row_count = count};
    world_run(world, STAGE_PLACE_ADDED);
    world_run(world, STAGE_COMMIT_ADDED);
    world->added_drops += count;
    world_note_births(world);
    return world_status(world, error);
}

static void log_drops(ombro_world *world, size_t count, const double *position_m,
                      const double *velocity_m_s, const double *diameter_m)
{
    AddedDrop *rows = log_append(&world->log, world->steps, ADD_DROPS, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(rows[i].position_m, position_m + 3 * i, sizeof rows->position_m);
        memcpy(rows[i].velocity_m_s, velocity_m_s + 3 * i, sizeof rows->velocity_m_s);
        rows[i].diameter_m = diameter_m[i];
    }
}

ombro_status ombro_world_add_drops(ombro_world *world, size_t count, const double *position_m,
                                   const double *velocity_m_s, const double *diameter_m,
                                   int64_t *ids, ombro_error *error)
{
    REQUIRE(world && (count == 0 || (position_m && velocity_m_s && diameter_m)), error);
    State state = {0};
    ScanHead holes = {0};
    world_copy(world, &state, world->sim.state, sizeof state);
    world_copy(world, &holes, world->sim.holes.scan.head, sizeof holes);
    TRY(world_status(world, error));
    const Sim host = {.state = &state,
                      .pool.capacity = world->sim.pool.capacity,
                      .holes.scan.head = &holes,
                      .ranks = world->sim.ranks};
    if (count > free_slot_count(&host))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%zu drops do not fit in the %u free slots; raise sim.max_particles", count,
                    free_slot_count(&host));
    TRY(world_begin_edit(world, ADD_DROPS, count, error));
    Particle *drops = malloc((count + 1) * sizeof *drops);
    ombro_status status = drops ? OMBRO_OK : FAIL_MEMORY(error);
    for (size_t i = 0; status == OMBRO_OK && i < count; i++)
        status = make_drop(world, i, position_m + 3 * i, velocity_m_s + 3 * i, diameter_m[i],
                           &drops[i], error);
    if (status == OMBRO_OK)
        status = add_particles(world, drops, (uint32_t)count, error);
    for (size_t i = 0; status == OMBRO_OK && ids && i < count; i++)
        ids[i] = (int64_t)drops[i].id;
    if (status == OMBRO_OK && count > 0)
        log_drops(world, count, position_m, velocity_m_s, diameter_m);
    free(drops);
    return status;
}
