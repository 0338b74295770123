/* Our elementary functions against the C library's, and the kernels' small parts against theory. */
#include "kernels/stages/spawn.h"
#include "tests/support/check.h"

static void elementary_functions_match_libm(void **state)
{
    (void)state;
    for (int i = 0; i <= 20000; i++) {
        const float share = (float)i / 20000, power = 160 * share - 80, positive = expf(power),
                    turns = 4 * share - 2;
        assert_near(exp_f(power) / exp((double)power), 1, 3e-7);
        assert_near(log_f(positive), log((double)positive),
                    2e-7 * fmax(1, fabs(log((double)positive))));
        assert_near(sincos_turns(turns).sin, sin(2 * M_PI * turns), 2e-7);
        assert_near(sincos_turns(turns).cos, cos(2 * M_PI * turns), 2e-7);
        assert_near(angle_in_quadrant(share, 1 - share), atan2((double)(1 - share), (double)share),
                    3e-7);
    }
    assert_true(sincos_turns(0.25f).sin == 1 && sincos_turns(0.25f).cos == 0);
    assert_true(log_f(1) == 0 && exp_f(0) == 1);
}

static void volumes_and_diameters_are_those_of_spheres(void **state)
{
    (void)state;
    for (int i = 1; i <= 100; i++) {
        const double diameter_m = 1e-4 * i, volume_pl = M_PI / 6 * pow(diameter_m, 3) / 1e-15;
        assert_near(volume_of((float)diameter_m), volume_pl, 0.5 + 5e-7 * volume_pl);
        assert_near(diameter_of((float)volume_pl), diameter_m, 3e-7 * diameter_m);
    }
}

/* The known-answer vectors that Philox's authors publish with Random123. */
static void philox_gives_the_published_answers(void **state)
{
    (void)state;
    const Random zeros = philox((Random){0, 0, 0, 0}, 0);
    const Random digits =
        philox((Random){0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822u);
    assert_memory_equal(&zeros, (&(Random){0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}),
                        sizeof zeros);
    assert_memory_equal(&digits, (&(Random){0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}),
                        sizeof digits);
    assert_true(uniform(0) > 0 && uniform(UINT32_MAX) < 1);
}

static void poisson_has_its_mean_and_variance(void **state)
{
    (void)state;
    enum { STRATA = 1 << 20 };
    const float means[] = {2e-4f, 0.01f, 1, 8};
    for (size_t i = 0; i < 4; i++) {
        double sum = 0, squares = 0;
        for (uint32_t stratum = 0; stratum < STRATA; stratum++) {
            const double count = poisson(means[i], stratum * 4096 + 2048);
            sum += count / STRATA;
            squares += count * count / STRATA;
        }
        assert_near(sum, means[i], 1e-6 + 1e-5 * means[i]);
        assert_near(squares - sum * sum, means[i], 2e-6 + 1e-4 * means[i]);
    }
}

static void select_bit_finds_each_set_bit(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        const uint64_t word = seed ? hash_with(seed, 1) & hash_with(seed, seed % 3) : UINT64_MAX;
        for (uint32_t bit = 0, rank = 0; bit < 64; bit++)
            if (word >> bit & 1)
                assert_int_equal(select_bit(word, rank++), bit);
    }
}

/* The budget would balance even if they did not, by taking the excess from the surface. */
static void parcels_never_hold_more_than_was_thrown(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 1500; i++) {
        const Random random = random_draw(1, FOR_PARCEL, i, 0);
        const Cuts cuts = {1 + (random.a >> (2 + i % 27)), 1 + (random.b % MAX_DROPLETS >> i % 11),
                           0.8f * uniform(random.c) - 0.4f};
        const uint32_t weight = 1 + (random.d >> (1 + i % 31));
        for (uint32_t level = 0; level < THINNING_LEVELS; level++) {
            uint64_t held_pl = 0, rounded_pl = 0;
            for (uint32_t first = 0; first < cuts.droplets; first += 1u << level) {
                const Parcel parcel =
                    cut_parcel(cuts, first, min_u(first + (1u << level), cuts.droplets), weight,
                               random_draw(2, FOR_PARCEL, i, first));
                held_pl += (uint64_t)parcel.volume_pl * parcel.weight;
                rounded_pl += parcel.weight > weight || level > 0 ? parcel.weight : 0;
            }
            assert_true(held_pl <= (uint64_t)cuts.water_pl * weight);
            assert_true(held_pl + rounded_pl >= (uint64_t)cuts.water_pl * weight);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions_match_libm),
        cmocka_unit_test(volumes_and_diameters_are_those_of_spheres),
        cmocka_unit_test(philox_gives_the_published_answers),
        cmocka_unit_test(poisson_has_its_mean_and_variance),
        cmocka_unit_test(select_bit_finds_each_set_bit),
        cmocka_unit_test(parcels_never_hold_more_than_was_thrown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
