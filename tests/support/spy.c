/* The linker sends the library's calls here: see test_spy in CMakeLists.txt. */
#include "tests/support/spy.h"

static Backend *spied(Backend *backend)
{
    static BackendOperations operations;
    if (backend) {
        operations = *backend->call;
        spy_on(&operations, backend->call);
        backend->call = &operations;
    }
    return backend;
}

Backend *real_cpu(int threads) __asm__("__real_cpu_backend_create");
Backend *spied_cpu(int threads) __asm__("__wrap_cpu_backend_create");
Backend *real_cuda(int device, char reason[256]) __asm__("__real_cuda_backend_create");
Backend *spied_cuda(int device, char reason[256]) __asm__("__wrap_cuda_backend_create");

Backend *spied_cpu(int threads)
{
    return spied(real_cpu(threads));
}

Backend *spied_cuda(int device, char reason[256])
{
    return spied(real_cuda(device, reason));
}
