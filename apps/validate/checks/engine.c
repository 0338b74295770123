/* Every way that water can go, at once: the books balance, and the bits repeat. */
#include "apps/validate/check.h"
#include "apps/validate/garden.h"
#include "apps/validate/probes/ground.h"

#include <stdio.h>

/* Neither check has a reference that depends on the weather. */
#define ANY_WEATHER "rain. air. wind. sim.max_particles sim.spin_up_s glass. ground. ripples."

static void expect_every_path(Trial *trial, ombro_world *world)
{
    static const char *const paths[] = {
        "water_m3.airborne",  "particles.splash",      "particles.drips",   "glass.water_m3",
        "glass.events.spill", "ground.patches_m3",     "ground.puddles_m2", "ground.hanging_m3",
        "ground.dripped_m3",  "drains.gully.water_m3", "ground.ran_out_m3", "ground.pores_m3",
        "ground.sunk_m3",     "water_m3.evaporated",   "ripples.live"};
    for (size_t i = 0; i < LENGTH(paths); i++) {
        char claim[64];
        snprintf(claim, sizeof claim, "%s is not zero", paths[i]);
        expect(trial, measure(world, paths[i]) > 0, claim);
    }
}

/* The columns that callers read hold the water that the report states. */
static void compare_cells(Trial *trial, ombro_world *world)
{
    double free_m3 = measure(world, "ground.hanging_m3") + measure(world, "glass.water_m3"),
           soaked_m3 = measure(world, "ground.sunk_m3");
    bool is_sound = true;
    Cells cells = read_cells(world);
    for (size_t i = 0; i < cells.count; i++) {
        is_sound &= cells.depth[i] >= 0 && cells.soaked[i] >= 0 && cells.deposited[i] >= 0;
        free_m3 += (double)cells.depth[i] * cells.area[i];
        soaked_m3 += (double)cells.soaked[i] * cells.area[i];
    }
    free_cells(&cells);
    expect(trial, is_sound, "no cell holds less than nothing");
    compare(trial, (Quantity){"water on surfaces, summed by cell", "L", NULL, RELATIVE}, 0,
            1e3 * free_m3, 1e3 * measure(world, "water_m3.on_surfaces"), 1e-6);
    compare(trial, (Quantity){"absorbed water, likewise", "L", NULL, QUIET | RELATIVE}, 0,
            1e3 * soaked_m3, 1e3 * measure(world, "water_m3.absorbed"), 1e-6);
}

static void budget(Trial *trial)
{
    ombro_world *world = trial_world(trial, GARDEN);
    double worst_m3 = 0;
    for (int step = 0; step < GARDEN_STEPS; step++) {
        worst_m3 = fmax(worst_m3, fabs(measure(world, "water_m3.imbalance")));
        run_steps(world, 1);
    }
    compare(trial, (Quantity){"largest imbalance of any step", "pL", NULL, 0}, 0, 1e15 * worst_m3,
            0, 0);
    if (scene_number(ombro_world_scene(world), "ground.water") != 0)
        compare_cells(trial, world);
    /* Other weather may leave a path dry. */
    if (!trial_is_changed(trial))
        expect_every_path(trial, world);
}

static uint64_t garden_hash(Trial *trial, const ombro_world_options *options)
{
    trial_scene(trial, GARDEN);
    ombro_world *world = trial_start(trial, options);
    run_steps(world, GARDEN_STEPS);
    return hash_of(world);
}

/* For another scene than the release's, the reference is made here, on one thread of the CPU. */
static void same_bits(Trial *trial)
{
    const ombro_world_options plain = {sizeof plain, OMBRO_BACKEND_CPU, 0, 1, NULL};
    const uint64_t found = garden_hash(trial, NULL);
    const bool is_changed = trial_is_changed(trial);
    const uint64_t known = is_changed ? garden_hash(trial, &plain) : GARDEN_HASH;
    compare(trial,
            (Quantity){is_changed ? "bits of the hash unlike one CPU thread's"
                                  : "bits of the hash unlike the release's",
                       "", NULL, 0},
            0, __builtin_popcountll(found ^ known), 0, 0);
}

static const Check checks[] = {
    {"budget", budget, FORMULA, "Water balances through air, glass, ground and drains",
     "conservation of water", ANY_WEATHER, NULL},
    {"same-bits", same_bits, FORMULA, "This machine gives the bits that every other does",
     "the same scene and seed", ANY_WEATHER, NULL},
    {0},
};

const Field engine_field = {"engine", "The budget and repeatability", checks};
