/* The processes that mpirun or srun has started together. Without a launcher there is one rank, and
 * all of this works without MPI.
 *
 * Only rank 0 is heard: the others' standard output goes nowhere, and what they `say` is held back
 * until the end, when it is printed unless rank 0 has said the same. */
#pragma once

#include "apps/cli/cli.h"

/* For main(). The first returns an exit status, and the second the worst of all ranks. */
int ranks_start(void);
int ranks_end(int status);

/* From 0; and likewise among those on this machine. */
int own_rank(void);
int rank_count(void);
int local_rank(void);
int local_rank_count(void);

/* Every rank must make the same calls of these, from the main thread. Once a rank has come to its
 * end instead, they fail on all the others, and say so; the command should then return. */

/* Gives the words of all ranks one after the other, which last until the next call, and how many
 * each gave. `context` is unused. */
ombro_status ranks_gather(void *context, const uint64_t *own, uint64_t count, const uint64_t **all,
                          uint64_t *counts, ombro_error *error);

/* For a world that all ranks share; NULL if there is one. */
const ombro_ranks *ranks_group(void);

bool ranks_barrier(void);

/* In place; the sums wrap. The second leaves it to the caller to say what has failed. */
bool ranks_sum(uint64_t *values, size_t count);
ombro_status ranks_try_sum(uint64_t *values, size_t count, ombro_error *error);

/* From rank 0. */
bool ranks_broadcast(void *data, size_t bytes);

/* Tells the others now that this rank is coming to its end, whatever it may still try. */
void ranks_leave(void);

/* The worst of the ranks' exit statuses. */
int ranks_agree(int status);
