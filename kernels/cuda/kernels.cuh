#pragma once

#include "kernels/backend.h"

#include <cuda_runtime.h>

enum { CUDA_TALLY_ROWS = 256 };

/* Queues the kernel of one stage. */
cudaError_t launch_stage(const Sim *sim, Stage stage, int multiprocessors, uint32_t block_size,
                         cudaStream_t stream);

void launch_advance(const Sim *sim, int multiprocessors, uint32_t block_size, cudaStream_t stream);

void launch_sift(const Sim *sim, int multiprocessors, uint32_t block_size, cudaStream_t stream);
void launch_pack(const Sim *sim, uint32_t blocks, uint32_t block_size, cudaStream_t stream);
void launch_audit(const Sim *sim, uint32_t blocks, uint32_t block_size, cudaStream_t stream);

/* For FIND_DEPTHS, MOVE_SPECKS and LINK_SPECKS. */
void launch_teams(const Sim *sim, Stage stage, uint32_t blocks, uint32_t block_size,
                  cudaStream_t stream);

/* For LIST_NEIGHBOURS, TAKE_BEARINGS and MOVE_MOTES. */
void launch_resolved(const Sim *sim, Stage stage, uint32_t block_size, cudaStream_t stream);

/* Fails if this build has no code for the current device. */
cudaError_t check_kernels();
