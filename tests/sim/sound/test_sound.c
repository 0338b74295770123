/* Listening to a world through the C API. tests/python/test_sounds.py has the acoustics. */
#include "tests/support/worlds.h"

#include <ombro/sound.h>

#include <stdlib.h>

/* Weighted rain on a lake and a roof, heard from a camera that moves. */
#define STORM                                                                                   \
    "rain: {rate_mm_h: 60}\nwind: {velocity_m_s: [1, 0, 0.5]}\nripples: {enabled: false}\n"     \
    "sim: {max_particles: 8000}\ndomain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}\n"              \
    "details: [{name: near, min_m: [-0.2, 0, -0.2], max_m: [0.2, 1, 0.2]}]\n"                   \
    "cameras: [{name: ear}]\nkeyframes:\n"                                                      \
    "  - {name: a, time_s: 0, position_m: [0, 0.3, 1], look_at_m: [0, 0.3, 0]}\n"               \
    "  - {name: b, time_s: 1, position_m: [1, 0.3, 0], look_at_m: [0, 0.3, 0]}\n"               \
    "objects:\n  - {name: lake, shape: plane, material: water}\n"                               \
    "  - {name: roof, shape: plane, size_m: [0.5, 0.5], position_m: [-0.5, 0.6, 0], material: " \
    "metal}\n"

/* More steps than the back end keeps. */
enum { STEPS = 72, PAIRS_A_STEP = 480, SAMPLES = STEPS * PAIRS_A_STEP * OMBRO_SOUND_CHANNELS };

static float *listen(ombro_world *world, size_t steps_a_reading)
{
    ombro_sound *sound = NULL;
    float *samples = calloc(SAMPLES, sizeof *samples);
    assert_ok(ombro_sound_open(world, "ear", &sound, &error));
    for (size_t step = 0; step < STEPS; step += steps_a_reading) {
        run_steps(world, (int)steps_a_reading);
        assert_ok(ombro_sound_read(sound, ombro_world_time_s(world),
                                   samples + step * PAIRS_A_STEP * OMBRO_SOUND_CHANNELS,
                                   steps_a_reading * PAIRS_A_STEP, &error));
    }
    ombro_sound_close(sound);
    return samples;
}

static uint64_t state_hash(ombro_world *world)
{
    uint64_t hash = 0;
    assert_ok(ombro_world_hash(world, &hash, &error));
    return hash;
}

static void the_samples_are_the_same_anywhere_and_water_does_not_feel_them(void **state)
{
    (void)state;
    const ombro_world_options alone = {sizeof alone, OMBRO_BACKEND_CPU, 0, 1, NULL};
    ombro_world_options shared = test_options();
    shared.threads = 3;
    ombro_world *worlds[] = {make_world_with(alone, STORM), make_world_with(shared, STORM),
                             make_world_with(alone, STORM)};
    float *at_once = listen(worlds[0], STEPS), *in_parts = listen(worlds[1], 3), peak = 0;
    run_steps(worlds[2], STEPS);
    for (size_t i = 0; i < SAMPLES; i++)
        peak = fmaxf(peak, fabsf(at_once[i]));
    assert_between(peak, 0.05, 0.8);
    assert_memory_equal(at_once, in_parts, SAMPLES * sizeof(float));
    for (int i = 0; i < 3; i++) {
        run_steps(worlds[i], 2);
        assert_true(state_hash(worlds[i]) == state_hash(worlds[0]));
    }
    for (int i = 0; i < 3; i++)
        ombro_world_destroy(worlds[i]);
    free(at_once);
    free(in_parts);
}

static void misuse_is_refused(void **state)
{
    (void)state;
    ombro_world *world = make_world(STORM);
    ombro_sound *sound = NULL, *second = NULL;
    float samples[8 * OMBRO_SOUND_CHANNELS];
    const double here[3] = {0, 1, 0}, nowhere[3] = {NAN, 0, 0};
    assert_fails(ombro_sound_open(world, "eye", &sound, &error), OMBRO_BAD_INPUT, "such as 'ear'");
    assert_ok(ombro_sound_open(world, NULL, &sound, &error));
    assert_fails(ombro_sound_open(world, NULL, &second, &error), OMBRO_BAD_INPUT, "already has");
    assert_fails(ombro_sound_place(sound, here, here, NULL, &error), OMBRO_BAD_INPUT, "apart from");
    assert_fails(ombro_sound_place(sound, nowhere, here, NULL, &error), OMBRO_BAD_INPUT, "finite");
    run_steps(world, 2);
    assert_ok(ombro_sound_read(sound, 0.015, NULL, 0, &error));
    assert_ok(ombro_sound_read(sound, 0.015, samples, 8, &error));
    const double bad_s[] = {0.01, 0.021, NAN, INFINITY};
    for (size_t i = 0; i < sizeof bad_s / sizeof *bad_s; i++)
        assert_fails(ombro_sound_read(sound, bad_s[i], samples, 8, &error), OMBRO_BAD_INPUT,
                     "from 0.015 s");
    ombro_world_destroy(world);
    assert_fails(ombro_sound_read(sound, 0.02, samples, 8, &error), OMBRO_BAD_INPUT, "destroyed");
    ombro_sound_close(sound);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_samples_are_the_same_anywhere_and_water_does_not_feel_them),
        cmocka_unit_test(misuse_is_refused),
    };
    return choose_backend(count, words) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
