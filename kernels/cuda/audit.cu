/* The audit of the pool, with each thread's sums kept in registers until it is done. */
#include "kernels/cuda/threads.cuh"
#include "kernels/stages/query.h"

static __global__ void __launch_bounds__(SCAN_GROUP, 4)
    audit_sums_kernel(const __grid_constant__ Sim sim)
{
    const uint32_t slots = slots_in_use(&sim);
    uint64_t hash = 0, water_pl = 0, drops[AIRBORNE_KINDS] = {};
    uint32_t particles[AIRBORNE_KINDS] = {};
#pragma unroll 2
    for (uint32_t slot = first_element(); slot < slots; slot += element_stride()) {
        const Particle drop = load_particle(&sim.pool, slot);
        hash += hash_of_particle(drop) * (drop.volume_pl > 0);
        water_pl += water_of(drop);
        UNROLLED (kind, AIRBORNE_KINDS) {
            const bool is_counted = (drop.volume_pl > 0) & (kind_of(drop.id) == kind);
            particles[kind] += is_counted;
            drops[kind] += is_counted ? drop.weight : 0;
        }
    }
    const Tally tally = thread_tally(sim);
    tally_add(tally, AUDIT_HASH, hash);
    tally_add(tally, AUDIT_WATER, water_pl);
    UNROLLED (kind, AIRBORNE_KINDS) {
        if (particles[kind] > 0) {
            tally_add(tally, AUDIT_PARTICLES + kind, particles[kind]);
            tally_add(tally, AUDIT_DROPS + kind, drops[kind]);
        }
    }
}

void launch_audit(const Sim *sim, uint32_t blocks, uint32_t block_size, cudaStream_t stream)
{
    audit_sums_kernel<<<blocks, block_size, 0, stream>>>(*sim);
}
