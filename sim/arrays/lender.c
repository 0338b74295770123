#include "sim/arrays/lender.h"

#include "sim/world/world.h"

#include <ombro/arrays.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

const PoolColumn pool_columns[POOL_COLUMNS] = {
    {"x", "float32", "m", offsetof(Pool, x)},
    {"y", "float32", "m", offsetof(Pool, y)},
    {"z", "float32", "m", offsetof(Pool, z)},
    {"vx", "float32", "m/s", offsetof(Pool, vx)},
    {"vy", "float32", "m/s", offsetof(Pool, vy)},
    {"vz", "float32", "m/s", offsetof(Pool, vz)},
    {"volume_pl", "uint32", "pL", offsetof(Pool, volume_pl)},
    {"weight", "uint32", "1", offsetof(Pool, weight)},
    {"id", "int64", "1", offsetof(Pool, id)}};

typedef struct Loan {
    ombro_array array;
    struct Lender *lender;
    atomic_size_t holders; /* of which the world is one */
} Loan;

typedef struct Lender {
    Backend *backend;
    pid_t process;
    atomic_int columns_left;
    Loan loans[POOL_COLUMNS];
} Lender;

static Lender *make_lender(const ombro_world *world)
{
    Lender *lender = malloc(sizeof *lender);
    if (!lender)
        return NULL;
    lender->backend = world->backend;
    lender->process = getpid();
    atomic_init(&lender->columns_left, POOL_COLUMNS);
    for (size_t i = 0; i < POOL_COLUMNS; i++) {
        Loan *loan = &lender->loans[i];
        const void *data;
        memcpy(&data, (const char *)&world->sim.pool + pool_columns[i].offset, sizeof data);
        loan->array = (ombro_array){data, pool_columns[i].type, world->sim.pool.capacity,
                                    world->backend->cuda_device};
        loan->lender = lender;
        atomic_init(&loan->holders, 1);
    }
    return lender;
}

ombro_status ombro_world_borrow(ombro_world *world, const char *column, const ombro_array **array,
                                ombro_error *error)
{
    REQUIRE(world && column && array, error);
    *array = NULL;
    size_t i = 0;
    while (i < POOL_COLUMNS && strcmp(pool_columns[i].name, column) != 0)
        i++;
    if (i == POOL_COLUMNS)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the pool has no column '%.100s'; choose x, y, z, vx, vy, vz, volume_pl, "
                    "weight or id",
                    column);
    if (!world->lender)
        world->lender = make_lender(world);
    if (!world->lender)
        return FAIL_MEMORY(error);
    world_seat_newborns(world);
    /* PyTorch and CuPy let a borrower write. */
    if (pool_columns[i].offset == offsetof(Pool, weight))
        world_copy(world, &world->sim.state->has_weights, &(uint32_t){true}, sizeof(uint32_t));
    *array = &world->lender->loans[i].array;
    ombro_array_retain(*array);
    return OMBRO_OK;
}

void ombro_array_retain(const ombro_array *array)
{
    if (array)
        atomic_fetch_add(&((Loan *)array)->holders, 1);
}

void ombro_array_release(const ombro_array *array)
{
    Loan *loan = (Loan *)array;
    if (!loan || atomic_fetch_sub(&loan->holders, 1) > 1)
        return;
    Lender *lender = loan->lender;
    /* A forked child inherits arrays, but must not call its parent's CUDA driver. */
    if (lender->process != getpid() && array->cuda_device >= 0)
        return;
    lender->backend->call->release(lender->backend, (void *)array->data);
    if (atomic_fetch_sub(&lender->columns_left, 1) > 1)
        return;
    lender->backend->call->destroy(lender->backend);
    free(lender);
}

static bool is_lent(const Lender *lender, const void *address)
{
    for (size_t i = 0; i < POOL_COLUMNS; i++)
        if (lender->loans[i].array.data == address)
            return true;
    return false;
}

void world_release_backend(ombro_world *world)
{
    Memory *memory = &world->memory;
    if (!world->lender) {
        memory_release_all(memory);
        if (world->backend)
            world->backend->call->destroy(world->backend);
        return;
    }
    for (size_t i = memory->block_count; i-- > 0;)
        if (!is_lent(world->lender, memory->blocks[i].address))
            memory_release(memory, memory->blocks[i].address);
    for (size_t i = 0; i < POOL_COLUMNS; i++)
        ombro_array_release(&world->lender->loans[i].array);
}

ombro_status ombro_world_slots_in_use(ombro_world *world, size_t *slots, ombro_error *error)
{
    REQUIRE(world && slots, error);
    uint32_t chunks = 0;
    world_copy(world, &chunks, &world->sim.state->chunks_in_use, sizeof chunks);
    *slots = min_u(chunks * CHUNK_BITS, world->sim.pool.capacity);
    return world_status(world, error);
}
