#include "sim/base/json.h"
#include "sim/world/world.h"

static json_t *describe_cuda(void)
{
    json_t *devices = json_array();
    CudaDeviceFacts facts;
    char reason[256];
    for (int device = 0; cuda_describe_device(device, &facts, reason); device++)
        json_array_append_new(devices,
                              json_pack("{si ss si sI ss}", "device", device, "name", facts.name,
                                        "sm", 10 * facts.major + facts.minor, "memory_bytes",
                                        (json_int_t)facts.memory_bytes, "driver", facts.driver));
    /* A device can be listed and still be too old for this build's kernels. */
    Backend *backend = cuda_backend_create(0, reason);
    json_t *cuda =
        json_pack("{sb sb so ss?}", "built", OMBRO_HAS_CUDA, "available", backend != NULL,
                  "devices", devices, "reason", backend ? NULL : reason);
    if (backend)
        backend->call->destroy(backend);
    return cuda;
}

int32_t ombro_take_device(int32_t turn)
{
    return turn < 0 ? -1 : cuda_take_device(turn);
}

ombro_status ombro_describe_machine(char **json, ombro_error *error)
{
    REQUIRE(json, error);
    Backend *cpu = cpu_backend_create(0);
    if (!cpu)
        return FAIL_MEMORY(error);
    json_t *machine =
        json_pack("{ss s{ss si sI} so}", "ombro_version", ombro_version(), "cpu", "name",
                  cpu->device_name, "threads", cpu->threads, "available_bytes",
                  (json_int_t)cpu->call->available_bytes(cpu), "cuda", describe_cuda());
    cpu->call->destroy(cpu);
    return json_finish(machine, json, error);
}

/* The best of several copies of a block that is far larger than any cache. */
ombro_status ombro_world_copy_rate(ombro_world *world, double *bytes_per_s, ombro_error *error)
{
    REQUIRE(world && bytes_per_s, error);
    Backend *backend = world->backend;
    const size_t room = backend->call->available_bytes(backend) / 3,
                 wanted = (size_t)(backend->threads ? 256 : 1024) << 20;
    const size_t bytes = (wanted < room ? wanted : room) & ~(size_t)4095;
    char *block = memory_allocate(&world->memory, 2, bytes);
    if (memory_ran_out(&world->memory))
        return FAIL(error, OMBRO_NO_MEMORY,
                    "no memory is left to measure the copy rate; lower sim.max_particles");
    double best_s = INFINITY;
    for (size_t i = 0; i < 8; i++) {
        backend->call->stamp(backend, 0);
        world_copy(world, block + i % 2 * bytes, block + (i + 1) % 2 * bytes, bytes);
        backend->call->stamp(backend, 1);
        best_s = i < 2 ? best_s : fmin(best_s, backend->call->elapsed_s(backend, 0, 1));
    }
    memory_release(&world->memory, block);
    *bytes_per_s = 2 * (double)bytes / best_s;
    return world_status(world, error);
}

ombro_status ombro_world_available_bytes(ombro_world *world, double *bytes, ombro_error *error)
{
    REQUIRE(world && bytes, error);
    *bytes = (double)world->backend->call->available_bytes(world->backend);
    return world_status(world, error);
}
