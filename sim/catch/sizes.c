/* The water that level ground takes, by diameter, and its classes. */
#include "sim/base/text.h"
#include "sim/catch/map.h"
#include "sim/world/weather_tables.h"

enum { MICRONS = 8001 };

/* A gauge's rates are gathered in steps of 9%, from 0.001 mm/h up. */
enum { RATES_TO_A_DOUBLING = 8, RATE_STEPS = 22 * RATES_TO_A_DOUBLING };

typedef struct Water {
    double by_micron[MICRONS];
    double shares[SIZE_BINS];
} Water;

static float fall_of(const ombro_catch *map, float diameter_m)
{
    return map->world->drags[flight_class_of(volume_of(diameter_m))].fall_m_s;
}

static ombro_status add_shower(const ombro_catch *map, const Item *own, MeasuredSizes measured,
                               double depth_mm, Water *water, ombro_error *error)
{
    Rain rain = {0};
    double sum = 0;
    TRY(share_among_bins(own, measured, map->world->drags, &rain, water->shares, error));
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < SIZE_BINS; i++) {
            const float diameter_m = rain.min_diameter_m + ((float)i + 0.5f) * rain.bin_width_m;
            const double flux = water->shares[i] * volume_of(diameter_m) * fall_of(map, diameter_m);
            if (pass == 0)
                sum += flux;
            else
                water->by_micron[(int)fmin(round(1e6 * diameter_m), MICRONS - 1)] +=
                    depth_mm * flux / sum;
        }
    }
    return OMBRO_OK;
}

static ombro_status add_rates(const ombro_catch *map, Item *own, const double depths_mm[RATE_STEPS],
                              const double products[RATE_STEPS], Water *water, ombro_error *error)
{
    for (int i = 0; i < RATE_STEPS; i++) {
        if (depths_mm[i] == 0)
            continue;
        TRY(item_set_numbers(own, RAIN_RATE, (double[]){products[i] / depths_mm[i]}, error));
        TRY(add_shower(map, own, (MeasuredSizes){0}, depths_mm[i], water, error));
    }
    return OMBRO_OK;
}

static ombro_status add_record(const ombro_catch *map, const Item *own, Water *water,
                               ombro_error *error)
{
    const MeasuredRain *rain = &map->rain;
    const RainRecord *record = &rain->record;
    double depths_mm[RATE_STEPS] = {0}, products[RATE_STEPS] = {0};
    Spectrum all = {{0}};
    if (!(rain->sums.depth_mm > 0))
        return REFUSE(
            error, own, RAIN_RECORD,
            "has no rain in its range; choose another rain.record_start and rain.record_end");
    for (size_t i = record_spell_after(record, rain->start_s);
         i < record->spell_count && record->spells[i].start_s < rain->end_s; i++) {
        const Spell *spell = &record->spells[i];
        const double rate_mm_h = spell_rate_mm_h(spell),
                     depth_mm =
                         rate_mm_h *
                         (fmin(spell->end_s, rain->end_s) - fmax(spell->start_s, rain->start_s)) /
                         3600;
        if (depth_mm == 0)
            continue;
        const uint32_t step = whole_part(RATES_TO_A_DOUBLING / (float)M_LN2 *
                                             log_f((float)fmin(fmax(1e3 * rate_mm_h, 1), 1e9)),
                                         RATE_STEPS - 1);
        depths_mm[step] += depth_mm;
        products[step] += depth_mm * rate_mm_h;
        for (int k = 0; record->classes && k < MAX_SIZE_CLASSES; k++)
            all.drops_per_m2[k] += (float)(depth_mm / spell->rain.depth_mm) *
                                   record->spectra[spell->rain.spectrum].drops_per_m2[k];
    }
    if (record->classes)
        return add_shower(map, own, (MeasuredSizes){record->classes, &all}, 1, water, error);
    Item copy;
    TRY(item_copy(own, &copy, error));
    const ombro_status status = add_rates(map, &copy, depths_mm, products, water, error);
    item_free(&copy);
    return status;
}

/* In microns, from 0 to past the last. Returns the number of classes, or 0 unless they rise. */
static int read_edges(const char *text, int edges[MAX_CATCH_CLASSES + 1])
{
    _Static_assert((int)MAX_LISTED_NUMBERS < (int)MAX_CATCH_CLASSES, "each edge adds a class");
    double edges_mm[MAX_LISTED_NUMBERS];
    const int listed = (int)value_list(text, edges_mm);
    int count = 0;
    edges[0] = 0;
    while (count < listed) {
        const int microns = (int)round(1e3 * edges_mm[count]);
        if (microns <= edges[count])
            return 0;
        edges[++count] = microns;
    }
    edges[++count] = MICRONS;
    return count;
}

static SizeClass fill_class(const ombro_catch *map, const double *by_micron, int first, int end)
{
    SizeClass filled = {.low_mm = 1e-3 * first, .high_mm = 1e-3 * end};
    for (int i = first; i < end; i++)
        filled.water_share += by_micron[i];
    double before = 0, slant_s_m = 0;
    for (int k = 0, i = first; k < CLASS_DIAMETERS && filled.water_share > 0; k++) {
        while (i + 1 < end &&
               before + by_micron[i] < filled.water_share * (k + 0.5) / CLASS_DIAMETERS)
            before += by_micron[i++];
        filled.diameters_m[k] = (float)(1e-6 * i);
        filled.mean_mm += 1e-3 * i / CLASS_DIAMETERS;
        slant_s_m += 1.0 / fall_of(map, filled.diameters_m[k]) / CLASS_DIAMETERS;
    }
    filled.fall_m_s = slant_s_m > 0 ? 1 / slant_s_m : 0;
    return filled;
}

static ombro_status classify(const ombro_catch *map, const Item *own, Water *water,
                             SizeClass *classes, uint32_t *count, ombro_error *error)
{
    int edges[MAX_CATCH_CLASSES + 1];
    const int wanted = read_edges(item_text(own, CATCH_SIZE_EDGES), edges);
    if (wanted == 0)
        return REFUSE(error, own, CATCH_SIZE_EDGES,
                      "is %.80s; give rising diameters, as in [0.5, 1, 2]",
                      item_text(own, CATCH_SIZE_EDGES));
    if (!has_record(&map->rain) && item_number(own, RAIN_RATE) == 0)
        return REFUSE(
            error, own, RAIN_RATE,
            "is 0, and drop sizes follow from it; give the rate of the rain to be mapped");
    TRY(has_record(&map->rain) ? add_record(map, own, water, error)
                               : add_shower(map, own, (MeasuredSizes){0}, 1, water, error));
    double all = 0, range_m[2];
    diameter_range(own, (MeasuredSizes){0}, range_m);
    if (map->rain.record.classes)
        memcpy(range_m, (double[]){0, 8e-3}, sizeof range_m);
    for (int i = 0; i < MICRONS; i++)
        all += water->by_micron[i];
    *count = 0;
    for (int i = 0; i < wanted; i++) {
        SizeClass filled = fill_class(map, water->by_micron, edges[i], edges[i + 1]);
        filled.water_share /= all;
        filled.low_mm = fmax(filled.low_mm, round(1e6 * range_m[0]) / 1e3);
        filled.high_mm = fmin(filled.high_mm, round(1e6 * range_m[1]) / 1e3);
        if (filled.water_share > 0)
            classes[(*count)++] = filled;
    }
    double wind_m_s[3];
    item_numbers(own, WIND_VELOCITY, wind_m_s);
    if (*count > 0 && wind_m_s[1] > 0.9 * fall_of(map, classes->diameters_m[0]))
        return REFUSE(error, own, WIND_VELOCITY,
                      "rises at %g m/s, so that drops of %.2g mm do not come down; lower that, or "
                      "raise rain.min_diameter_mm",
                      wind_m_s[1], 1e3 * classes->diameters_m[0]);
    return OMBRO_OK;
}

ombro_status classify_sizes(const ombro_catch *map, const Item *own,
                            SizeClass classes[MAX_CATCH_CLASSES], uint32_t *count,
                            ombro_error *error)
{
    Water *water = calloc(1, sizeof *water);
    const ombro_status status =
        water ? classify(map, own, water, classes, count, error) : FAIL_MEMORY(error);
    free(water);
    return status;
}
