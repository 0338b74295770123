/* The caller's group of ranks: joining it, the room of each, and messages between them. */
#include "sim/base/abi.h"
#include "sim/base/clock.h"
#include "sim/world/saved_run.h"

#include <stdlib.h>
#include <unistd.h>

/* A rank's drops come in families, so their number varies as if each were about so many. */
static const double family_size = 2048;

/* ---- Joining ---- */

static ombro_status refuse_unshareable(const ombro_world *world, ombro_error *error)
{
    const ombro_scene *scene = world->scene;
    if (item_number(&scene->own, COLLISIONS_ENABLED) != 0)
        return REFUSE(error, &scene->own, COLLISIONS_ENABLED,
                      "is true, but ranks cannot share drops that collide, since each knows only "
                      "its own; set it to false, or run one rank");
    if (scene->lists[IN_RESOLVED_DROPS].count > 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "ranks cannot share resolved_drops, since each particle of one pushes its "
                    "neighbours many times a step; remove them, or run one rank");
    return OMBRO_OK;
}

ombro_status ranks_join(ombro_world *world, const ombro_ranks *group, ombro_error *error)
{
    HostRanks *ranks = &world->ranks;
    if (!group)
        return OMBRO_OK;
    TRY(CHECK_SIZE(group, ombro_ranks, error));
    TRY(check_flags(group->flags, 0, "the ranks", error));
    if (group->rank >= group->count || group->count > OMBRO_MAX_RANKS || !group->gather)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "ranks need a count of 1 to %d, a rank below it and a gather function",
                    OMBRO_MAX_RANKS);
    if (group->count == 1)
        return OMBRO_OK;
    TRY(refuse_unshareable(world, error));
    ranks->group = *group;
    ranks->word_counts = calloc(group->count, sizeof *ranks->word_counts);
    ranks->messages = calloc(group->count, sizeof *ranks->messages);
    ranks->used_slots = calloc(group->count, sizeof *ranks->used_slots);
    world->sim.ranks = (Ranks){.rank = group->rank, .others = group->count - 1};
    return ranks->word_counts && ranks->messages && ranks->used_slots ? OMBRO_OK
                                                                      : FAIL_MEMORY(error);
}

static void free_outgoing(ombro_world *world)
{
    if (world->ranks.outgoing)
        world->backend->call->pin(world->backend, world->ranks.outgoing, 0);
    free(world->ranks.outgoing);
}

void ranks_free(ombro_world *world)
{
    HostRanks *ranks = &world->ranks;
    free_outgoing(world);
    free(ranks->word_counts);
    free(ranks->messages);
    free(ranks->used_slots);
    free(ranks->sealed);
    free(ranks->sums);
}

ombro_status world_refuse_shared(const ombro_world *world, const char *deed, const char *reason,
                                 ombro_error *error)
{
    return is_shared(&world->sim)
               ? FAIL(error, OMBRO_BAD_INPUT,
                      "a world that ranks share cannot %s, since %s; run one rank", deed, reason)
               : OMBRO_OK;
}

/* ---- Room ---- */

static double spare_room(double share)
{
    return 8 * sqrt(family_size * share);
}

double room_of_rank(const Sim *sim, double whole)
{
    const double share = whole / (sim->ranks.others + 1);
    return fmin(whole, ceil(share + spare_room(share)));
}

double room_of_world(const Sim *sim, double each)
{
    return fmax(each, floor((sim->ranks.others + 1) * (each - spare_room(each))));
}

/* ---- Messages ---- */

ombro_status ranks_fail(ombro_world *world, ombro_status status, ombro_error *error)
{
    world->ranks.status = status;
    return world_status(world, error);
}

ombro_status ranks_begin_message(ombro_world *world, size_t count, uint64_t **message,
                                 ombro_error *error)
{
    enum { PAGE_WORDS = 512 };
    HostRanks *ranks = &world->ranks;
    if (!ranks->outgoing || count >= ranks->outgoing_room) {
        free_outgoing(world);
        /* Pinning takes whole pages, which nothing else that is pinned may share. */
        const size_t room = (count + count / 2) / PAGE_WORDS * PAGE_WORDS + PAGE_WORDS;
        ranks->outgoing = aligned_alloc(PAGE_WORDS * sizeof(uint64_t), room * sizeof(uint64_t));
        ranks->outgoing_room = ranks->outgoing ? room : 0;
        if (!ranks->outgoing) {
            ranks_fail(world, FAIL_MEMORY(&ranks->error), error);
            return OMBRO_NO_MEMORY;
        }
        world->backend->call->pin(world->backend, ranks->outgoing, room * sizeof(uint64_t));
    }
    *message = ranks->outgoing + 1;
    return OMBRO_OK;
}

static void note_postage(HostRanks *ranks, double wall_s)
{
    ranks->postage.wall_s += wall_s;
    ranks->postage.gathers += 1;
    for (uint32_t rank = 0; rank < ranks->group.count; rank++)
        ranks->postage.bytes += ranks->word_counts[rank] * sizeof(uint64_t);
}

ombro_status ranks_exchange(ombro_world *world, Errand errand, size_t count, ombro_error *error)
{
    HostRanks *ranks = &world->ranks;
    const uint64_t *all = NULL;
    TRY(world_status(world, error));
    ranks->outgoing[0] = hash_with(hash_with(errand, world->steps), edit_count(&world->log));
    const double started_s = clock_s();
    error_write(&ranks->error, "the ranks could not reach each other");
    const ombro_status status = ranks->group.gather(
        ranks->group.context, ranks->outgoing, count + 1, &all, ranks->word_counts, &ranks->error);
    if (status != OMBRO_OK)
        return ranks_fail(world, status, error);
    if (errand >= TO_THIN_SPLASH)
        note_postage(ranks, clock_s() - started_s);
    for (uint32_t rank = 0; rank < ranks->group.count; rank++) {
        if (!all || ranks->word_counts[rank] == 0 || all[0] != ranks->outgoing[0])
            return ranks_fail(world,
                              FAIL(&ranks->error, OMBRO_BAD_INPUT,
                                   "ranks %u and %u have not made the same calls and edits; all "
                                   "must, in the same order",
                                   ranks->group.rank, rank),
                              error);
        ranks->messages[rank] = all + 1;
        all += ranks->word_counts[rank];
        ranks->word_counts[rank] -= 1;
    }
    return OMBRO_OK;
}

static ombro_status exchange_words(ombro_world *world, Errand errand, const uint64_t *words,
                                   size_t count, ombro_error *error)
{
    uint64_t *message;
    TRY(ranks_begin_message(world, count, &message, error));
    memcpy(message, words, count * sizeof *words);
    return ranks_exchange(world, errand, count, error);
}

ombro_status ranks_add_up(ombro_world *world, Errand errand, uint64_t *words, size_t count,
                          ombro_error *error)
{
    const HostRanks *ranks = &world->ranks;
    if (!is_shared(&world->sim) || count == 0)
        return world_status(world, error);
    TRY(exchange_words(world, errand, words, count, error));
    for (uint32_t rank = 0; rank < ranks->group.count; rank++)
        for (size_t i = 0; rank != ranks->group.rank && i < count; i++)
            words[i] += ranks->messages[rank][i];
    return OMBRO_OK;
}

static uint64_t hash_of_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = hash_with(hash, (uint8_t)*text);
    return hash;
}

/* A card refuses what does not fit, but a host promises its free memory to each rank that asks. */
ombro_status ranks_find_room(ombro_world *world, uint64_t *bytes, ombro_error *error)
{
    const HostRanks *ranks = &world->ranks;
    if (!is_shared(&world->sim))
        return world_status(world, error);
    char host[256] = "";
    if (world->backend->cuda_device < 0)
        gethostname(host, sizeof host - 1);
    const uint64_t own[] = {*bytes, hash_of_text(host)};
    TRY(exchange_words(world, TO_SIZE_POOL, own, COUNT_OF(own), error));
    for (uint32_t rank = 0; rank < ranks->group.count; rank++) {
        const uint64_t *said = ranks->messages[rank];
        uint64_t sharers = 1;
        for (uint32_t other = 0; said[1] != 0 && other < ranks->group.count; other++)
            sharers += other != rank && ranks->messages[other][1] == said[1];
        *bytes = said[0] / sharers < *bytes ? said[0] / sharers : *bytes;
    }
    return OMBRO_OK;
}

/* ---- Comparing ---- */

ombro_status ranks_compare_worlds(ombro_world *world, ombro_error *error)
{
    static const char *const differences[] = {
        "runs another release of Ombro than rank 0; install the same one everywhere",
        "has another scene than rank 0; give all the same one, with the same options and --backend",
        "has read another model, rain record or wind field than rank 0; give all the same files"};
    const HostRanks *ranks = &world->ranks;
    if (!is_shared(&world->sim))
        return OMBRO_OK;
    char *yaml = NULL;
    TRY(scene_write_yaml(world->scene, NULL, &yaml, error));
    uint64_t *models = take_fingerprints(world);
    uint64_t prints[] = {hash_of_text(ombro_version()), hash_of_text(yaml),
                         hash_with(weather_prints(world).record, weather_prints(world).field)};
    for (size_t i = 0; models && i < world->scenery.object_count; i++)
        prints[2] = hash_with(prints[2], models[i]);
    const ombro_status status =
        models ? exchange_words(world, TO_COMPARE_WORLDS, prints, COUNT_OF(prints), error)
               : FAIL_MEMORY(error);
    free(yaml);
    free(models);
    TRY(status);
    for (uint32_t rank = 1; rank < ranks->group.count; rank++)
        for (size_t i = 0; i < COUNT_OF(prints); i++)
            if (ranks->messages[rank][i] != ranks->messages[0][i])
                return FAIL(error, OMBRO_BAD_INPUT, "rank %u %s", rank, differences[i]);
    return OMBRO_OK;
}

json_t *report_ranks(const ombro_world *world)
{
    const HostRanks *ranks = &world->ranks;
    const Postage *postage = &ranks->postage;
    if (!is_shared(&world->sim))
        return NULL;
    const double steps = fmax((double)world->steps, 1);
    json_t *used = json_array();
    for (uint32_t rank = 0; rank < ranks->group.count; rank++)
        json_array_append_new(used, json_integer((json_int_t)ranks->used_slots[rank]));
    return json_pack("{sI sI so s{sf sf sf sf sf}}", "count", (json_int_t)ranks->group.count,
                     "capacity", (json_int_t)world->sim.pool.capacity, "used_slots", used,
                     "per_step", "gathers", (double)postage->gathers / steps, "bytes",
                     (double)postage->bytes / steps, "deposits", (double)postage->deposits / steps,
                     "pane_impacts", (double)postage->arrivals / steps, "wall_s",
                     postage->wall_s / steps);
}
