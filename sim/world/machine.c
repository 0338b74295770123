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

ombro_status ombro_describe_machine(char **json, ombro_error *error)
{
    REQUIRE(json, error);
    Backend *cpu = cpu_backend_create(0);
    if (!cpu)
        return FAIL_MEMORY(error);
    json_t *machine =
        json_pack("{ss s{ss si sI} so}", "version", ombro_version(), "cpu", "name",
                  cpu->device_name, "threads", cpu->threads, "available_bytes",
                  (json_int_t)cpu->call->available_bytes(cpu), "cuda", describe_cuda());
    cpu->call->destroy(cpu);
    return json_finish(machine, json, error);
}
