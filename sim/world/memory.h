/* A world's blocks of back-end memory, so that they can be counted and freed together. */
#pragma once

#include "kernels/backend.h"

typedef struct Block {
    void *address;
    size_t bytes;
} Block;

enum { MAX_BLOCKS = 256 };

typedef struct Memory {
    Backend *backend;
    Block blocks[MAX_BLOCKS];
    size_t block_count, bytes;
    bool ran_out;
} Memory;

/* Zeroed, or NULL. */
void *memory_allocate(Memory *memory, size_t count, size_t element_bytes);

/* A copy of host memory, or NULL. */
void *memory_upload(Memory *memory, const void *host, size_t count, size_t element_bytes);

void memory_release(Memory *memory, const void *address);
void memory_release_all(Memory *memory);

/* Whether an allocation has failed since this was last asked. */
bool memory_ran_out(Memory *memory);
