/* What a back end supplies: memory, a loop for each stage, replay and a clock.
 *
 * Work is queued in order. The first failure is kept in `failure`, after which the operations do
 * no harm, so that a caller checks once after a run of them. */
#pragma once

#include "kernels/stages/sim.h"
#include "kernels/stages/stages.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_CPU_THREADS = 1024, BACKEND_CLOCKS = 12, MAX_REPLAYED = 3 };

typedef enum Lane { WEATHER_LANE, BOOKS_LANE, WALKS_LANE, SIDE_LANES } Lane;

typedef struct Backend Backend;

typedef struct BackendOperations {
    void (*destroy)(Backend *backend);

    /* Zeroed; NULL if there is no room, which is not a failure of the back end. */
    void *(*allocate)(Backend *backend, size_t bytes);
    void (*release)(Backend *backend, void *memory);
    size_t (*available_bytes)(Backend *backend);

    /* Between any of the back end's and the host's memory. Complete on return, unless both are
     * the back end's. */
    void (*copy)(Backend *backend, void *to, const void *from, size_t bytes);

    /* From the host's memory, which may be used again on return. It need not wait for the queue. */
    void (*send)(Backend *backend, void *to, const void *from, size_t bytes);

    /* Copies on a side lane, and complete only once that is joined and waited for. */
    void (*copy_aside)(Backend *backend, void *to, const void *from, size_t bytes, Lane lane);

    /* Advice that host memory will often be copied to. With no bytes it ends that, as it must
     * before the memory is freed. */
    void (*pin)(Backend *backend, void *memory, size_t bytes);

    void (*run)(Backend *backend, const Sim *sim, Stage stage);

    /* A stage run on a side lane follows what the main lane and its own have queued so far, and may
     * overlap whatever else is queued until that lane is joined. */
    void (*run_aside)(Backend *backend, const Sim *sim, Stage stage, Lane lane);
    void (*join)(Backend *backend, Lane lane);

    /* Runs `step`, which may only call those three and `name_range`. The back end may record those
     * calls and replay them without calling `step` again, until a call says `sim_changed`. There
     * are at most MAX_REPLAYED such functions. */
    void (*replay)(Backend *backend, void (*step)(Backend *, const Sim *), const Sim *sim,
                   bool sim_changed);
    void (*wait)(Backend *backend);

    /* Names what is queued from here on, for profilers; NULL ends the last name given. */
    void (*name_range)(const char *name);

    /* Notes when the queue gets here; `elapsed_s` waits for that. */
    void (*stamp)(Backend *backend, int clock);
    double (*elapsed_s)(Backend *backend, int from_clock, int to_clock);
} BackendOperations;

struct Backend {
    const BackendOperations *call;
    const char *name;
    char device_name[256], driver[64];
    int cuda_device; /* -1 on the CPU */
    void *cuda_stream;
    int threads; /* 0 on a GPU */
    uint32_t tally_rows;
    uint32_t block_size; /* of a GPU's loops; a multiple of 32 up to 256, which changes no result */
    char failure[256];
    bool is_out_of_memory; /* the failure is the driver's own lack of it */
};

/* `threads` is 0 for one per core. NULL without memory. */
Backend *cpu_backend_create(int threads);

typedef struct CudaDeviceFacts {
    char name[256], driver[64];
    int major, minor;
    size_t memory_bytes;
} CudaDeviceFacts;

/* These two give NULL or false with the reason, in a build without CUDA too. */
Backend *cuda_backend_create(int device, char reason[256]);
bool cuda_describe_device(int device, CudaDeviceFacts *facts, char reason[256]);

/* As ombro_take_device. */
int cuda_take_device(int turn);

#ifdef __cplusplus
}
#endif
