/* The only file that sees both CUDA and OpenGL. */
#include "render/interop.h"

#include "kernels/resolved_layout.h"
#include "render/layout.h"
#include "sim/ground/picture.h"

#include <stdlib.h>
#include <string.h>

#define MEMORY_REMEDY "lower render.max_streaks, glass.max_drops or glass.max_particles"

static void size_buffers(const SharedBuffers *shared, const PictureSource *source,
                         size_t streak_count, size_t blob_count, size_t bytes[SHARED_COUNT])
{
    bytes[SHARED_STREAKS] = streak_ids_offset(streak_count);
    bytes[SHARED_BLOBS] = GLASS_HEADER_BYTES + blob_count * sizeof(struct Blob);
    bytes[SHARED_MIST] = source->mist_bytes;
    bytes[SHARED_CELLS] = shared->cell_count * sizeof(struct CellWater);
    bytes[SHARED_RIPPLES] = shared->ripples->shared_bytes;
    const size_t motes = source->resolved ? source->resolved->capacity : 0;
    bytes[SHARED_MOTES] = motes > 0 ? RESOLVED_HEADER_BYTES + motes * sizeof(struct PackedMote) : 0;
}

static ombro_status pack(const SharedBuffers *shared, ombro_world *world,
                         const StreakRequest *request, void *const places[SHARED_COUNT],
                         ombro_error *error)
{
    if (shared->is_filled[SHARED_CELLS])
        TRY(ombro_private_pack_ground(world, places[SHARED_CELLS], shared->has_interop, error));
    if (shared->is_filled[SHARED_RIPPLES])
        TRY(ripples_pack(shared->ripples, world, request, places[SHARED_RIPPLES],
                         shared->has_interop, error));
    if (shared->is_filled[SHARED_BLOBS])
        TRY(ombro_private_pack_glass(world, request->lag_s, places[SHARED_BLOBS],
                                     places[SHARED_MIST], shared->has_interop, error));
    if (shared->is_filled[SHARED_MOTES])
        TRY(ombro_private_pack_resolved(world, request->lag_s, places[SHARED_MOTES],
                                        shared->has_interop, error));
    return ombro_private_pack_streaks(world, request, places[SHARED_STREAKS], shared->has_interop,
                                      error);
}

#if OMBRO_HAS_CUDA

#include <cuda_gl_interop.h>

static void stop_sharing(SharedBuffers *shared)
{
    for (int i = 0; i < SHARED_COUNT; i++) {
        if (shared->cuda_mappings[i])
            cudaGraphicsUnregisterResource(shared->cuda_mappings[i]);
        shared->cuda_mappings[i] = NULL;
    }
}

/* NULL, or why it did not work. */
static const char *share_with_cuda(SharedBuffers *shared, int cuda_device)
{
    unsigned count = 0;
    int gl_device = -1;
    cudaError_t result = cudaSetDevice(cuda_device);
    if (result != cudaSuccess)
        return cudaGetErrorString(result);
    result = cudaGLGetDevices(&count, &gl_device, 1, cudaGLDeviceListAll);
    if (result != cudaSuccess || count == 0 || gl_device != cuda_device)
        return "OpenGL is not on the GPU that runs the simulation";
    for (int i = 0; i < SHARED_COUNT; i++) {
        if (!shared->is_filled[i])
            continue;
        cudaGraphicsResource_t mapping = NULL;
        result = cudaGraphicsGLRegisterBuffer(&mapping, shared->tables[i].buffer,
                                              cudaGraphicsRegisterFlagsWriteDiscard);
        if (result != cudaSuccess) {
            stop_sharing(shared);
            return cudaGetErrorString(result);
        }
        shared->cuda_mappings[i] = mapping;
    }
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

static ombro_status fill_in_place(SharedBuffers *shared, ombro_world *world,
                                  const StreakRequest *request, ombro_error *error)
{
    const PictureSource source = ombro_private_picture_source(world);
    cudaGraphicsResource_t mappings[SHARED_COUNT];
    int count = 0;
    for (int i = 0; i < SHARED_COUNT; i++)
        if (shared->is_filled[i])
            mappings[count++] = shared->cuda_mappings[i];
    TRY(check_cuda(cudaSetDevice(source.cuda_device), error));
    TRY(check_cuda(cudaGraphicsMapResources(count, mappings, source.cuda_stream), error));
    void *places[SHARED_COUNT] = {0};
    ombro_status status = OMBRO_OK;
    for (int i = 0; i < SHARED_COUNT && status == OMBRO_OK; i++) {
        size_t size = 0;
        if (shared->is_filled[i])
            status = check_cuda(
                cudaGraphicsResourceGetMappedPointer(&places[i], &size, shared->cuda_mappings[i]),
                error);
    }
    status = status ? status : pack(shared, world, request, places, error);
    const cudaError_t unmapped = cudaGraphicsUnmapResources(count, mappings, source.cuda_stream);
    return status == OMBRO_OK ? check_cuda(unmapped, error) : status;
}

#else

static const char *share_with_cuda(SharedBuffers *shared, int cuda_device)
{
    (void)shared, (void)cuda_device;
    return "this build has no CUDA";
}

#endif

static ombro_status fill_through_host(SharedBuffers *shared, ombro_world *world,
                                      const StreakRequest *request, ombro_error *error)
{
    TRY(pack(shared, world, request, shared->host_copies, error));
    uint32_t streak_count = 0, blob_counts[2] = {0};
    memcpy(&streak_count, shared->host_copies[SHARED_STREAKS], sizeof streak_count);
    if (shared->is_filled[SHARED_BLOBS])
        memcpy(blob_counts, shared->host_copies[SHARED_BLOBS], sizeof blob_counts);
    const PictureSource source = ombro_private_picture_source(world);
    size_t bytes[SHARED_COUNT];
    size_buffers(shared, &source, streak_count, (size_t)blob_counts[0] + blob_counts[1], bytes);
    if (shared->is_filled[SHARED_RIPPLES])
        bytes[SHARED_RIPPLES] = ripples_packed_bytes(shared->host_copies[SHARED_RIPPLES]);
    glNamedBufferSubData(shared->tables[SHARED_STREAKS].buffer, 0,
                         (GLsizeiptr)bytes[SHARED_STREAKS], shared->host_copies[SHARED_STREAKS]);
    const size_t ids_offset = streak_ids_offset(request->capacity);
    if (request->wants_ids)
        glNamedBufferSubData(shared->tables[SHARED_STREAKS].buffer, (GLintptr)ids_offset,
                             (GLsizeiptr)streak_count * STREAK_ID_BYTES,
                             (char *)shared->host_copies[SHARED_STREAKS] + ids_offset);
    for (int i = SHARED_BLOBS; i < SHARED_COUNT; i++)
        if (shared->is_filled[i])
            table_write(&shared->tables[i], bytes[i], shared->host_copies[i]);
    return OMBRO_OK;
}

ombro_status shared_buffers_create(SharedBuffers *shared, const PictureSource *source,
                                   bool wants_interop, Notes *notes, ombro_error *error)
{
    const Panes *panes = &source->scenery->panes;
    size_t bytes[SHARED_COUNT];
    size_buffers(shared, source, shared->streak_capacity, source->blob_capacity, bytes);
    bytes[SHARED_STREAKS] += (size_t)shared->streak_capacity * STREAK_ID_BYTES;
    if (!table_holds(bytes[SHARED_MIST]))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the panes' mist is more than this OpenGL holds; give fewer panes mist");
    if (!table_holds(bytes[SHARED_MOTES] / sizeof(uint[4])))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the resolved drops have more particles than this OpenGL holds; raise "
                    "resolved.spacing_um");
    for (int i = 0; i < SHARED_COUNT; i++)
        shared->is_filled[i] =
            i == SHARED_BLOBS || i == SHARED_MIST ? panes->wet_count > 0 : bytes[i] > 0;
    shared->tables[SHARED_CELLS] = table_with(GL_RGBA32UI, bytes[SHARED_CELLS], NULL);
    shared->tables[SHARED_RIPPLES] = table_with(GL_RGBA32UI, bytes[SHARED_RIPPLES], NULL);
    shared->tables[SHARED_STREAKS].buffer = buffer_of(0, bytes[SHARED_STREAKS], NULL);
    if (shared->is_filled[SHARED_MOTES])
        shared->tables[SHARED_MOTES] = table_with(GL_RGBA32UI, bytes[SHARED_MOTES], NULL);
    if (panes->count > 0) {
        shared->tables[SHARED_BLOBS] = table_with(GL_RGBA32UI, bytes[SHARED_BLOBS], NULL);
        shared->tables[SHARED_MIST] = table_with(GL_R8, bytes[SHARED_MIST], NULL);
    }
    TRY(context_check("making room for drops", MEMORY_REMEDY, error));
    const char *obstacle = "the simulation runs on the CPU";
    if (source->cuda_device >= 0)
        obstacle =
            wants_interop ? share_with_cuda(shared, source->cuda_device) : "it is turned off";
    shared->has_interop = !obstacle;
    if (shared->has_interop)
        return OMBRO_OK;
    notes_add(notes, "drops are copied through the host, without CUDA-OpenGL interop: %s",
              obstacle);
    for (int i = 0; i < SHARED_COUNT; i++) {
        if (!shared->is_filled[i])
            continue;
        shared->host_copies[i] = malloc(bytes[i] + 1);
        if (!shared->host_copies[i])
            return FAIL_MEMORY(error);
    }
    return OMBRO_OK;
}

void shared_buffers_destroy(SharedBuffers *shared)
{
#if OMBRO_HAS_CUDA
    stop_sharing(shared);
#endif
    for (int i = 0; i < SHARED_COUNT; i++) {
        table_destroy(&shared->tables[i]);
        free(shared->host_copies[i]);
    }
}

ombro_status shared_buffers_fill(SharedBuffers *shared, ombro_world *world,
                                 const StreakRequest *request, ombro_error *error)
{
#if OMBRO_HAS_CUDA
    if (shared->has_interop)
        return fill_in_place(shared, world, request, error);
#endif
    return fill_through_host(shared, world, request, error);
}
