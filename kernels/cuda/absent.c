/* Takes the CUDA back end's place in a build without nvcc. */
#include "kernels/backend.h"

#include <stdio.h>

bool cuda_describe_device(int device, CudaDeviceFacts *facts, char reason[256])
{
    (void)device;
    (void)facts;
    snprintf(reason, 256, "this build has no CUDA; install the CUDA toolkit 12 or 13 and rebuild");
    return false;
}

Backend *cuda_backend_create(int device, char reason[256])
{
    cuda_describe_device(device, NULL, reason);
    return NULL;
}

int cuda_take_device(int turn)
{
    (void)turn;
    return -1;
}
