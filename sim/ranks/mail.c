/* Makes what each rank's own stages have done the world's.
 *
 * A message is an envelope, a bit for each counter, the counts that are not zero, and after a
 * step's landings the body that kernels/stages/ranks/mail.h lays out. It passes through the host.
 */
#include "kernels/stages/ranks/mail.h"
#include "sim/world/world.h"

#include <stdlib.h>

enum { ENVELOPE_WORDS = sizeof(Envelope) / sizeof(uint64_t) };

static size_t sealed_bytes(const Sim *sim)
{
    return sizeof(Envelope) + sim->counter_count * sizeof(Total);
}

ombro_status ranks_allocate_mail(ombro_world *world, ombro_error *error)
{
    Sim *sim = &world->sim;
    Memory *memory = &world->memory;
    if (!is_shared(sim))
        return OMBRO_OK;
    sim->ranks.landings = memory_allocate(memory, cell_count(sim) + 1, sizeof(Store));
    sim->ranks.deposits = allocate_bits(memory, cell_chunks(sim) + 1);
    sim->ranks.sealed = memory_allocate(memory, 1, sealed_bytes(sim));
    sim->ranks.sums = memory_allocate(memory, sim->counter_count, sizeof(uint64_t));
    world->ranks.sealed = calloc(1, sealed_bytes(sim));
    world->ranks.sums = calloc(sim->counter_count, sizeof(uint64_t));
    TRY(world_status(world, error));
    if (memory_ran_out(memory))
        return REFUSE(error, &world->scene->own, SIM_MAX_PARTICLES,
                      "leaves no memory on %s for what the ranks exchange; lower it",
                      world->backend->device_name);
    sim->ranks.drained = (Total *)(sim->ranks.sealed + 1);
    return world->ranks.sealed && world->ranks.sums ? OMBRO_OK : FAIL_MEMORY(error);
}

/* ---- Stages ---- */

Sim own_sim(const Sim *sim)
{
    Sim own = *sim;
    own.ground.stores = sim->ranks.landings;
    return own;
}

void seal_counts(Backend *backend, const Sim *sim)
{
    Sim draining = *sim;
    draining.totals = sim->ranks.drained;
    backend->call->run(backend, &draining, STAGE_FOLD_COUNTERS);
    RUN(STAGE_SEAL_ENVELOPE);
}

void seal_landings(Backend *backend, const Sim *sim)
{
    RUN(STAGE_FIND_DEPOSITS, STAGE_INDEX_DEPOSITS);
    seal_counts(backend, sim);
}

/* Packs this rank's mail into the staging memory, or opens another's that lies there. */
static void run_on_mail(ombro_world *world, const Envelope *envelope, Stage stage)
{
    Sim sim = world->sim;
    sim.ranks.envelope = *envelope;
    sim.ranks.body = world->staging;
    world->backend->call->run(world->backend, &sim, stage);
}

/* With room to grow, since making room waits for the back end. */
static ombro_status stage_mail(ombro_world *world, size_t bytes, ombro_error *error)
{
    const ombro_status status = bytes > world->staging_bytes
                                    ? world_stage(world, bytes + bytes / 2, &world->ranks.error)
                                    : OMBRO_OK;
    return status ? ranks_fail(world, status, error) : OMBRO_OK;
}

/* ---- Messages ---- */

static uint32_t mask_words(const Sim *sim)
{
    return divide_up(sim->counter_count, 64);
}

static ombro_status write_message(ombro_world *world, bool has_landings, size_t *count,
                                  ombro_error *error)
{
    const Sim *sim = &world->sim;
    Envelope *sealed = world->ranks.sealed;
    world_copy(world, sealed, sim->ranks.sealed, sealed_bytes(sim));
    TRY(world_status(world, error));
    const Envelope bare = {.used_slots = sealed->used_slots,
                           .throwers = sealed->throwers,
                           .is_overfull = sealed->is_overfull};
    const Envelope *envelope = has_landings ? sealed : &bare;
    const Total *drained = (const Total *)(sealed + 1);
    const size_t bytes = mail_bytes(envelope), body_words = (bytes + 7) / 8;
    uint64_t *message;
    TRY(ranks_begin_message(world,
                            ENVELOPE_WORDS + mask_words(sim) + sim->counter_count + body_words,
                            &message, error));
    uint64_t *mask = message + ENVELOPE_WORDS, *next = mask + mask_words(sim);
    memcpy(message, envelope, sizeof *envelope);
    memset(mask, 0, mask_words(sim) * sizeof *mask);
    for (uint32_t counter = 0; counter < sim->counter_count; counter++) {
        if (drained[counter].recent == 0)
            continue;
        mask[counter / 64] |= (uint64_t)1 << counter % 64;
        *next++ = drained[counter].recent;
    }
    *count = (size_t)(next - message) + body_words;
    if (bytes == 0)
        return OMBRO_OK;
    TRY(stage_mail(world, bytes, error));
    run_on_mail(world, envelope, STAGE_PACK_MAIL);
    next[body_words - 1] = 0;
    world_copy(world, next, world->staging, bytes);
    return OMBRO_OK;
}

/* Adds its counts to the sums, and returns its body. */
static const uint64_t *read_counts(ombro_world *world, const uint64_t *message)
{
    const uint64_t *mask = message + ENVELOPE_WORDS, *next = mask + mask_words(&world->sim);
    for (uint32_t counter = 0; counter < world->sim.counter_count; counter++)
        if (mask[counter / 64] >> counter % 64 & 1)
            world->ranks.sums[counter] += *next++;
    return next;
}

static ombro_status read_message(ombro_world *world, uint32_t rank, Envelope *others,
                                 ombro_error *error)
{
    HostRanks *ranks = &world->ranks;
    Envelope envelope;
    memcpy(&envelope, ranks->messages[rank], sizeof envelope);
    if (envelope.is_overfull)
        return ranks_fail(world,
                          FAIL(&ranks->error, OMBRO_NO_MEMORY,
                               "rank %u has so much more than its share of the splash that its "
                               "memory for %u particles is full; raise sim.max_particles, or run "
                               "fewer ranks",
                               rank, world->sim.pool.capacity),
                          error);
    const uint64_t *body = read_counts(world, ranks->messages[rank]);
    ranks->used_slots[rank] = envelope.used_slots;
    ranks->postage.deposits += envelope.deposits;
    ranks->postage.arrivals += envelope.arrivals;
    if (rank == ranks->group.rank)
        return OMBRO_OK;
    others->used_slots += envelope.used_slots;
    others->throwers += envelope.throwers;
    others->notes += envelope.notes;
    others->unsent_arrivals += envelope.unsent_arrivals;
    const size_t bytes = mail_bytes(&envelope);
    if (bytes == 0)
        return OMBRO_OK;
    TRY(stage_mail(world, bytes, error));
    world->backend->call->send(world->backend, world->staging, body, bytes);
    run_on_mail(world, &envelope, STAGE_OPEN_MAIL);
    return OMBRO_OK;
}

ombro_status ranks_share(ombro_world *world, Errand errand, ombro_error *error)
{
    HostRanks *ranks = &world->ranks;
    const size_t sum_bytes = world->sim.counter_count * sizeof *ranks->sums;
    size_t count = 0;
    TRY(write_message(world, errand == TO_WET_SURFACES, &count, error));
    TRY(ranks_exchange(world, errand, count, error));
    Envelope others = {0};
    memset(ranks->sums, 0, sum_bytes);
    for (uint32_t rank = 0; rank < ranks->group.count; rank++)
        TRY(read_message(world, rank, &others, error));
    world->backend->call->send(world->backend, world->sim.ranks.sums, ranks->sums, sum_bytes);
    run_on_mail(world, &others, STAGE_TAKE_SUMS);
    return world_status(world, error);
}

/* ---- Outside a step ---- */

void ranks_begin_counting(ombro_world *world)
{
    if (is_shared(&world->sim))
        world_run(world, STAGE_FOLD_COUNTERS);
}

ombro_status ranks_end_counting(ombro_world *world, Errand errand, ombro_error *error)
{
    if (!is_shared(&world->sim))
        return OMBRO_OK;
    seal_counts(world->backend, &world->sim);
    return ranks_share(world, errand, error);
}

ombro_status world_count(ombro_world *world, Stage stage, Errand errand, ombro_error *error)
{
    if (world->ranks.status != OMBRO_OK)
        return world_status(world, error);
    ranks_begin_counting(world);
    world_run(world, stage);
    return ranks_end_counting(world, errand, error);
}
