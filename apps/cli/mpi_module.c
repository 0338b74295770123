#include "apps/cli/mpi_module.h"

#include <mpi.h>
#include <sched.h>
#include <stddef.h>
#include <time.h>

/* Ranks that share a world meet within this time, and must not oversleep. */
static const double eager_s = 0.02;

RankPlace ombro_mpi_start(void)
{
    RankPlace place;
    MPI_Comm machine;
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &place.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place.count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place.local_rank);
    MPI_Comm_size(machine, &place.local_count);
    MPI_Comm_free(&machine);
    return place;
}

void ombro_mpi_end(void)
{
    MPI_Finalize();
}

void ombro_mpi_abort(int status)
{
    MPI_Abort(MPI_COMM_WORLD, status);
}

void ombro_mpi_gather_evenly(const uint64_t *own, int count, uint64_t *all)
{
    MPI_Request request;
    const double started_s = MPI_Wtime();
    int is_done = 0;
    MPI_Iallgather(own, count, MPI_UINT64_T, all, count, MPI_UINT64_T, MPI_COMM_WORLD, &request);
    for (MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE); !is_done;
         MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE)) {
        if (MPI_Wtime() - started_s < eager_s)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void ombro_mpi_gather_in_place(uint64_t *all, const int *counts, const int *starts)
{
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, counts, starts, MPI_UINT64_T,
                   MPI_COMM_WORLD);
}
