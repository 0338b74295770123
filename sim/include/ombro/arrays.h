/* A world's state as arrays: copies of whole tables, and the particle pool itself. The rules of
 * ombro.h hold here too. */
#ifndef OMBRO_ARRAYS_H
#define OMBRO_ARRAYS_H

#include <ombro/ombro.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Copies -------------------------------------------------------------------------------- */

/* A JSON object. Its "tables" are "drops" (the airborne particles), "glass_drops",
 * "glass_particles", "ground", "ripples" and "resolved_particles"; its "pool" is what
 * ombro_world_borrow lends. Each has a list "columns" of "name", "type" (as NumPy names it),
 * "components" and "unit", and for a code its "names". */
OMBRO_API ombro_status ombro_describe_arrays(char **json, ombro_error *error);

/* As ombro_world_read for `column_count` columns of one table, which for "drops" takes one pass
 * over the pool. Each of `values` has room for `capacity_rows`. Without columns it only counts. */
OMBRO_API ombro_status ombro_world_read_table(ombro_world *world, const char *table,
                                              const char *const *columns, void *const *values,
                                              size_t column_count, size_t capacity_rows,
                                              size_t *rows, ombro_error *error);

/* The point of the world from which the positions in tables and in the pool are measured. */
OMBRO_API void ombro_world_origin(const ombro_world *world, double origin_m[3]);

/* ---- The pool itself ----------------------------------------------------------------------- */

/* One column of the pool, with a value for each slot. A particle keeps its slot for life. A slot
 * whose "volume_pl" is 0 is empty, and its other columns mean nothing.
 *
 * Owned by the library. Later versions may add members at the end. */
typedef struct ombro_array {
    const void *data;    /* aligned to 64 bytes, and on a GPU to 256 */
    const char *type;    /* "float32", "uint32" or "int64" */
    int64_t length;      /* sim.max_particles */
    int64_t cuda_device; /* -1 for the host's memory */
} ombro_array;

/* `column` is "x", "y", "z", "vx", "vy", "vz", "volume_pl", "weight" or "id". The array shows every
 * step. It is for reading only: the water budget, the hash and the search for collisions all trust
 * the pool. Until it is released it outlives the world, and then keeps the last step's values. */
OMBRO_API ombro_status ombro_world_borrow(ombro_world *world, const char *column,
                                          const ombro_array **array, ombro_error *error);

/* Each borrowing and each retaining needs one release. These two may be called on any thread at any
 * time, and accept NULL. */
OMBRO_API void ombro_array_retain(const ombro_array *array);
OMBRO_API void ombro_array_release(const ombro_array *array);

/* All slots from this one on are empty. */
OMBRO_API ombro_status ombro_world_slots_in_use(ombro_world *world, size_t *slots,
                                                ombro_error *error);

/* Orders the world's work with a cudaStream_t of its device, without making the host wait: what
 * either queues from now on follows all that both have queued so far. Call it after steps and
 * before reading an array, and again before the next step. On the CPU it does nothing. */
OMBRO_API ombro_status ombro_world_join_stream(ombro_world *world, void *cuda_stream,
                                               ombro_error *error);

#ifdef __cplusplus
}
#endif
#endif
