/* The only file that sees both CUDA and OpenGL. */
#include "render/interop.h"

#include "render/layout.h"

#include <stdlib.h>
#include <string.h>

static size_t bytes_for(uint32_t streak_count)
{
    return STREAK_HEADER_BYTES + (size_t)streak_count * sizeof(struct Streak);
}

#if OMBRO_HAS_CUDA

#include <cuda_gl_interop.h>

/* NULL, or why it did not work. */
static const char *share_with_cuda(StreakBuffer *streaks, int cuda_device)
{
    unsigned count = 0;
    int gl_device = -1;
    cudaError_t result = cudaSetDevice(cuda_device);
    if (result != cudaSuccess)
        return cudaGetErrorString(result);
    result = cudaGLGetDevices(&count, &gl_device, 1, cudaGLDeviceListAll);
    if (result != cudaSuccess || count == 0 || gl_device != cuda_device)
        return "OpenGL is not on the GPU that runs the simulation";
    cudaGraphicsResource_t mapping = NULL;
    result = cudaGraphicsGLRegisterBuffer(&mapping, streaks->buffer,
                                          cudaGraphicsRegisterFlagsWriteDiscard);
    if (result != cudaSuccess)
        return cudaGetErrorString(result);
    streaks->cuda_mapping = mapping;
    return NULL;
}

static ombro_status check_cuda(cudaError_t result, ombro_error *error)
{
    if (result == cudaSuccess)
        return OMBRO_OK;
    return FAIL(error, OMBRO_DEVICE_ERROR,
                "CUDA cannot write into OpenGL's buffer: %s; try --no-interop",
                cudaGetErrorString(result));
}

static ombro_status fill_in_place(StreakBuffer *streaks, ombro_world *world,
                                  const StreakRequest *request, ombro_error *error)
{
    const PictureSource source = ombro_private_picture_source(world);
    cudaGraphicsResource_t mapping = streaks->cuda_mapping;
    TRY(check_cuda(cudaSetDevice(source.cuda_device), error));
    TRY(check_cuda(cudaGraphicsMapResources(1, &mapping, source.cuda_stream), error));
    void *pointer = NULL;
    size_t size = 0;
    ombro_status status =
        check_cuda(cudaGraphicsResourceGetMappedPointer(&pointer, &size, mapping), error);
    if (status == OMBRO_OK)
        status = ombro_private_pack_streaks(world, request, pointer, true, error);
    const cudaError_t unmapped = cudaGraphicsUnmapResources(1, &mapping, source.cuda_stream);
    return status == OMBRO_OK ? check_cuda(unmapped, error) : status;
}

#else

static const char *share_with_cuda(StreakBuffer *streaks, int cuda_device)
{
    (void)streaks, (void)cuda_device;
    return "this build has no CUDA";
}

#endif

static ombro_status fill_through_host(StreakBuffer *streaks, ombro_world *world,
                                      const StreakRequest *request, ombro_error *error)
{
    TRY(ombro_private_pack_streaks(world, request, streaks->host_copy, false, error));
    uint32_t count = 0;
    memcpy(&count, streaks->host_copy, sizeof count);
    glNamedBufferSubData(streaks->buffer, 0, (GLsizeiptr)bytes_for(count), streaks->host_copy);
    return OMBRO_OK;
}

ombro_status streak_buffer_create(StreakBuffer *streaks, const PictureSource *source,
                                  uint32_t capacity, bool wants_interop, Notes *notes,
                                  ombro_error *error)
{
    streaks->capacity = capacity;
    glCreateBuffers(1, &streaks->buffer);
    glNamedBufferStorage(streaks->buffer, (GLsizeiptr)bytes_for(capacity), NULL,
                         GL_DYNAMIC_STORAGE_BIT);
    TRY(context_check("making room for streaks", "lower render.max_streaks", error));
    const char *obstacle = "the simulation runs on the CPU";
    if (source->cuda_device >= 0)
        obstacle =
            wants_interop ? share_with_cuda(streaks, source->cuda_device) : "it is turned off";
    if (!obstacle)
        return OMBRO_OK;
    notes_add(notes, "drops are copied through the host, without CUDA-OpenGL interop: %s",
              obstacle);
    streaks->host_copy = malloc(bytes_for(capacity));
    return streaks->host_copy ? OMBRO_OK : FAIL_MEMORY(error);
}

void streak_buffer_destroy(StreakBuffer *streaks)
{
#if OMBRO_HAS_CUDA
    if (streaks->cuda_mapping)
        cudaGraphicsUnregisterResource(streaks->cuda_mapping);
#endif
    glDeleteBuffers(1, &streaks->buffer);
    free(streaks->host_copy);
}

ombro_status streak_buffer_fill(StreakBuffer *streaks, ombro_world *world,
                                const StreakRequest *request, ombro_error *error)
{
#if OMBRO_HAS_CUDA
    if (streaks->cuda_mapping)
        return fill_in_place(streaks, world, request, error);
#endif
    return fill_through_host(streaks, world, request, error);
}
