#include "sim/world/memory.h"

void *memory_allocate(Memory *memory, size_t count, size_t element_bytes)
{
    const size_t bytes = (count ? count : 1) * element_bytes;
    void *address = memory->ran_out || memory->block_count == MAX_BLOCKS
                        ? NULL
                        : memory->backend->call->allocate(memory->backend, bytes);
    if (!address) {
        memory->ran_out = true;
        return NULL;
    }
    memory->blocks[memory->block_count++] = (Block){address, bytes};
    memory->bytes += bytes;
    return address;
}

void *memory_upload(Memory *memory, const void *host, size_t count, size_t element_bytes)
{
    void *address = memory_allocate(memory, count, element_bytes);
    if (address && count > 0)
        memory->backend->call->copy(memory->backend, address, host, count * element_bytes);
    return address;
}

void memory_release(Memory *memory, const void *address)
{
    for (size_t i = 0; i < memory->block_count; i++) {
        if (memory->blocks[i].address == address) {
            memory->backend->call->release(memory->backend, memory->blocks[i].address);
            memory->bytes -= memory->blocks[i].bytes;
            memory->blocks[i] = memory->blocks[--memory->block_count];
            return;
        }
    }
}

void memory_release_all(Memory *memory)
{
    while (memory->block_count > 0)
        memory_release(memory, memory->blocks[0].address);
}

bool memory_ran_out(Memory *memory)
{
    const bool ran_out = memory->ran_out;
    memory->ran_out = false;
    return ran_out;
}
