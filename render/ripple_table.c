/* The Hankel integral  height(r, t) = integral of spectrum(k) cos(w t) exp(-damping t) J0(k r) k
 * dk, by the trapezoidal rule. */
#include "render/ripple_table.h"

#include "kernels/physics/ripple_laws.h"
#include "render/layout.h"
#include "render/shaders/ripple_tables.h"

#include <stdlib.h>

enum { WAVENUMBERS = 900, RADII = 1500 };

/* The rule mirrors the rings at a radius of pi over its step, which is past all that they reach. */
static const float wavenumber_step_rad_m = 3.6f;

/* A band whose slopes are less than this, for a hollow as deep as it is wide, is left out. */
static const float faintest_band = 2e-3f;

typedef struct Integral {
    float j0[WAVENUMBERS][RADII], j1[WAVENUMBERS][RADII];
    int known_radii[WAVENUMBERS];
    float spectra[WAVENUMBERS][RING_HOLLOWS];
    Wave waves[WAVENUMBERS];
    float heights[RING_HOLLOWS][RADII], slopes[RING_HOLLOWS][RADII];
    float moments[RING_HOLLOWS][2]; /* of the spectrum of slopes */
} Integral;

static float hollow_m(int hollow)
{
    return RING_FIRST_HOLLOW_M * exp2f(0.5f * (float)hollow);
}

static float depth_m(int depth)
{
    return depth + 1 < RING_DEPTHS ? ldexpf(RING_FIRST_DEPTH_M, depth) : OPEN_WATER_DEPTH_M;
}

/* That of crests 9 mm apart, between the slowest and the fastest that show. */
float ring_column_speed(int depth)
{
    const float wavenumber = 2 * PI_F / 9e-3f;
    return wave_of(wavenumber, depth_m(depth)).frequency_rad_s / wavenumber;
}

static void extend_bessels(Integral *sums, int band, int end)
{
    for (int *i = &sums->known_radii[band]; *i < end; ++*i) {
        const float x = (float)(band * *i) * (wavenumber_step_rad_m * RING_COLUMN_M);
        sums->j0[band][*i] = j0f(x);
        sums->j1[band][*i] = j1f(x);
    }
}

/* Sanitizers would make this loop most of a test's time, and its bounds are its caller's. */
__attribute__((no_sanitize("address", "undefined"))) static void
add_scaled(float *restrict sums, const float *restrict terms, float factor, int count)
{
    for (int i = 0; i < count; i++)
        sums[i] += factor * terms[i];
}

static void integrate(Integral *sums, float age_s, int first, int end)
{
    const float reach_m = ripple_reach(WIDEST_HOLLOW_M, age_s);
    const int stride = (int)fmaxf(PI_F / (wavenumber_step_rad_m * reach_m), 1);
    memset(sums->heights, 0, sizeof sums->heights);
    memset(sums->slopes, 0, sizeof sums->slopes);
    memset(sums->moments, 0, sizeof sums->moments);
    for (int band = stride; band < WAVENUMBERS; band += stride) {
        const float k = (float)band * wavenumber_step_rad_m;
        const float left = expf(-sums->waves[band].damping_per_s * age_s);
        const float swing = cosf(sums->waves[band].frequency_rad_s * age_s);
        for (int hollow = 0; hollow < RING_HOLLOWS; hollow++) {
            const float turn = k * hollow_m(hollow), size = sums->spectra[band][hollow] * left;
            const float part = size * turn * turn;
            sums->moments[hollow][0] += part * size * turn;
            sums->moments[hollow][1] += part * size * turn * turn * turn;
            if (part < faintest_band && (turn > 1 || left < faintest_band))
                continue;
            const float height =
                -size * swing * turn * hollow_m(hollow) * (float)stride * wavenumber_step_rad_m;
            extend_bessels(sums, band, end);
            add_scaled(sums->heights[hollow] + first, sums->j0[band] + first, height, end - first);
            add_scaled(sums->slopes[hollow] + first, sums->j1[band] + first, -height * turn,
                       end - first);
        }
    }
}

/* For values below 65504. Those under 2^-14 become zero. */
static uint16_t half_of(float value)
{
    const uint32_t bits = float_bits(value), size = (bits & 0x7fffffffu) + 0x1000;
    return size < 113u << 23 ? 0 : (uint16_t)((bits >> 16 & 0x8000) | (size - (112u << 23)) >> 13);
}

static void find_facts(const Integral *sums, int hollow, int first, int end, float facts[4])
{
    double moments[3] = {1e-30, 0, 0};
    for (int i = first; i < end; i++) {
        const double energy = (double)i * sums->slopes[hollow][i] * sums->slopes[hollow][i];
        moments[0] += energy;
        moments[1] += energy * i;
        moments[2] += energy * i * i;
    }
    const double mean = moments[1] / moments[0], step = RING_COLUMN_M / hollow_m(hollow);
    facts[0] = (float)(2 * M_PI * moments[0] * step * step);
    facts[1] = sums->moments[hollow][1] / fmaxf(sums->moments[hollow][0], 1e-30f);
    facts[2] = (float)mean * RING_COLUMN_M;
    facts[3] = (float)sqrt(fmax(moments[2] / moments[0] - mean * mean, 1)) * RING_COLUMN_M;
}

/* A row's age is rounded so that its columns lie on the radii that all rows share. */
static void fill_row(RingTable *table, Integral *sums, int depth, int row)
{
    const float share = (float)row / (RING_ROWS - 1),
                columns_per_s = ring_column_speed(depth) / RING_COLUMN_M;
    const int moved = (int)lroundf(RING_LAST_AGE_S * share * share * columns_per_s);
    const float age_s = (float)moved / columns_per_s;
    const int start = moved - RING_MIDDLE_COLUMN, first = start > 0 ? start : 0;
    const int end = (int)fminf(ripple_reach(WIDEST_HOLLOW_M, age_s) / RING_COLUMN_M,
                               (float)(start + RING_COLUMNS));
    integrate(sums, age_s, first, end);
    for (int hollow = 0; hollow < RING_HOLLOWS; hollow++) {
        const size_t line = (size_t)(depth * RING_HOLLOWS + hollow) * RING_ROWS + (size_t)row;
        uint16_t(*rings)[2] = table->rings + line * RING_COLUMNS;
        /* The next row's centre lies a little way before this one's. */
        for (int i = first > 0 ? first : -(int)fmin(-start, 32); i < end; i++) {
            rings[i - start][0] = half_of(sums->heights[hollow][abs(i)]);
            rings[i - start][1] = half_of((i < 0 ? -1.0f : 1) * sums->slopes[hollow][abs(i)]);
        }
        find_facts(sums, hollow, first, end, table->facts[line]);
    }
}

ombro_status ring_table_make(RingTable *table, ombro_error *error)
{
    const size_t lines = (size_t)RING_DEPTHS * RING_HOLLOWS * RING_ROWS;
    Integral *sums = calloc(1, sizeof *sums);
    table->rings = calloc(lines * RING_COLUMNS, sizeof *table->rings);
    table->facts = calloc(lines, sizeof *table->facts);
    const bool has_room = sums && table->rings && table->facts;
    for (int depth = 0; has_room && depth < RING_DEPTHS; depth++) {
        for (int band = 1; band < WAVENUMBERS; band++) {
            const float k = (float)band * wavenumber_step_rad_m;
            sums->waves[band] = wave_of(k, depth_m(depth));
            for (int hollow = 0; hollow < RING_HOLLOWS; hollow++)
                sums->spectra[band][hollow] =
                    k * hollow_m(hollow) < 8 ? hollow_spectrum(k * hollow_m(hollow)) : 0;
        }
        for (int row = 0; row < RING_ROWS; row++)
            fill_row(table, sums, depth, row);
    }
    free(sums);
    return has_room ? OMBRO_OK : FAIL_MEMORY(error);
}
