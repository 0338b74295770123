/* A world that ranks share. kernels/stages/ranks/state.h says how; this is the host's side. In a
 * world that is not shared, these functions do what is left to do, or nothing. */
#pragma once

#include "kernels/backend.h"
#include "kernels/stages/pool.h"
#include "sim/base/error.h"

#include <jansson.h>

/* The most that one rank's pool can number. */
#define MOST_SLOTS_OF_RANK 2e9

/* Why ranks meet. If they come for different reasons, they have not made the same calls. */
typedef enum Errand {
    TO_SIZE_POOL,
    TO_COMPARE_WORLDS,
    TO_FILL,
    TO_AUDIT,
    TO_READ_DISDROMETERS,
    TO_READ_BODIES,
    TO_COUNT_SIZES,
    TO_FORECAST,
    TO_SIZE_TRACE,
    TO_COUNT_RIPPLES,
    /* Those of a step: */
    TO_THIN_SPLASH,
    TO_WET_SURFACES,
    TO_THIN_RIPPLES
} Errand;

/* Within steps, and of all ranks together. */
typedef struct Postage {
    uint64_t gathers, bytes, deposits, arrivals;
    double wall_s; /* this rank's, with its wait for the others */
} Postage;

typedef struct HostRanks {
    ombro_ranks group;
    uint64_t *outgoing; /* a stamp, and then the message */
    size_t outgoing_room;
    uint64_t *word_counts;     /* by rank, of the last messages */
    const uint64_t **messages; /* likewise */
    uint64_t *used_slots;      /* likewise */
    Envelope *sealed;          /* a copy, with the drained totals after it */
    uint64_t *sums;
    Postage postage;
    ombro_status status; /* the first failure, after which the world is lost */
    ombro_error error;
} HostRanks;

static inline bool is_shared(const Sim *sim)
{
    return sim->ranks.others > 0;
}

/* ---- group.c ---- */

/* `group` may be NULL. This refuses a scene that cannot be shared. */
ombro_status ranks_join(ombro_world *world, const ombro_ranks *group, ombro_error *error);
void ranks_free(ombro_world *world);

/* `deed` follows "cannot", and `reason` "since". */
ombro_status world_refuse_shared(const ombro_world *world, const char *deed, const char *reason,
                                 ombro_error *error);

/* The room that each rank needs for its part of so many; and the most that so much is enough for.
 */
double room_of_rank(const Sim *sim, double whole);
double room_of_world(const Sim *sim, double each);

/* Gives room for a message of so many words; the second exchanges it for `messages`. */
ombro_status ranks_begin_message(ombro_world *world, size_t count, uint64_t **message,
                                 ombro_error *error);
ombro_status ranks_exchange(ombro_world *world, Errand errand, size_t count, ombro_error *error);

/* Keeps the failure that `world->ranks.error` explains. */
ombro_status ranks_fail(ombro_world *world, ombro_status status, ombro_error *error);

/* In place, of the host's words. */
ombro_status ranks_add_up(ombro_world *world, Errand errand, uint64_t *words, size_t count,
                          ombro_error *error);

/* Turns the free bytes of this rank's back end into the least that any rank can count on. */
ombro_status ranks_find_room(ombro_world *world, uint64_t *bytes, ombro_error *error);

/* That all have made the same world so far. */
ombro_status ranks_compare_worlds(ombro_world *world, ombro_error *error);

/* NULL unless it is shared. */
json_t *report_ranks(const ombro_world *world);

/* ---- mail.c ---- */

/* Once the cells are made. */
ombro_status ranks_allocate_mail(ombro_world *world, ombro_error *error);

/* What is counted between these two is this rank's own, and the second makes it the world's. */
void ranks_begin_counting(ombro_world *world);
ombro_status ranks_end_counting(ombro_world *world, Errand errand, ombro_error *error);

/* A stage over the pool, whose counts are of all ranks. */
ombro_status world_count(ombro_world *world, Stage stage, Errand errand, ombro_error *error);

/* For a step: the Sim of a rank's own stages; the stages that end a run of those, without and with
 * what has landed; and the exchange that follows. */
Sim own_sim(const Sim *sim);
void seal_counts(Backend *backend, const Sim *sim);
void seal_landings(Backend *backend, const Sim *sim);
ombro_status ranks_share(ombro_world *world, Errand errand, ombro_error *error);
