#include "benchmarks/cases.h"

const BenchCase bench_cases[] = {
    {
        .name = "gauge",
        .summary = "open ground, 25 mm/h, no splash",
        .scene = "{base: gauge, splash: {model: none}}",
        .gpu_particles = 101e6,
        .cpu_particles = 8e6,
        .fills_pool = true,
        .gpu_floors = 1.5,
        .cpu_steps_per_core_s = 50e6,
    },
    {
        .name = "street",
        .summary = "the street at 25 mm/h, with collision and splash",
        .scene = "{base: street}",
        .gpu_particles = 64e6,
        .cpu_particles = 2e6,
        .gpu_floors = 4,
        .gpu_bytes_per_particle = 64,
    },
    {
        .name = "draw",
        .summary = "a frame of the street",
        .scene = "{base: street}",
        .gpu_particles = 11e6,
        .cpu_particles = 5e5,
        .is_drawn = true,
        .gpu_frame_s = 16.7e-3,
    },
    {0},
};
