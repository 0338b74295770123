/* All that the program needs of MPI. It lies in a module of its own, which is loaded only under a
 * launcher, so that other starts neither need MPI nor wait for it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MPI_MODULE_FILE "libombro_mpi.so"
#define MPI_MODULE_API __attribute__((visibility("default")))

typedef struct RankPlace {
    int rank, count;
    int local_rank, local_count; /* on this machine */
} RankPlace;

/* MPI itself ends the job if one of these fails. */
MPI_MODULE_API RankPlace ombro_mpi_start(void);
MPI_MODULE_API void ombro_mpi_end(void);
MPI_MODULE_API void ombro_mpi_abort(int status);

/* So many words of every rank. It leaves the core to others if the wait is long. */
MPI_MODULE_API void ombro_mpi_gather_evenly(const uint64_t *own, int count, uint64_t *all);

/* `counts` and `starts` are by rank. This rank's words are in their place already. */
MPI_MODULE_API void ombro_mpi_gather_in_place(uint64_t *all, const int *counts, const int *starts);

/* clang-format off */
#define MPI_MODULE_FUNCTIONS(FUNCTION)                                          \
    FUNCTION(ombro_mpi_start) FUNCTION(ombro_mpi_end) FUNCTION(ombro_mpi_abort) \
    FUNCTION(ombro_mpi_gather_evenly) FUNCTION(ombro_mpi_gather_in_place)
/* clang-format on */
