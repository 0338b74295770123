/* From what a disdrometer has counted to depths and a spectrum. */
#include "kernels/physics/drag_laws.h"
#include "sim/base/text.h"
#include "sim/record/reading.h"

/* Larger drops break up, so these are hail, snow or insects. */
static const double largest_raindrop_mm = 8;

/* Nearly all are short whole numbers, or nothing, which means none. */
static bool read_value(const char *text, size_t length, float *value)
{
    char copy[32], *end;
    size_t digits = 0;
    for (*value = 0; digits < length && digits < 7 && text[digits] >= '0' && text[digits] <= '9';)
        *value = 10 * *value + (float)(text[digits++] - '0');
    if (digits == length)
        return true;
    if (length >= sizeof copy)
        return false;
    for (size_t i = 0; i < length; i++)
        copy[i] = (char)(text[i] == ',' ? '.' : text[i]);
    copy[length] = '\0';
    const double number = text_to_number(copy, &end);
    *value = fabs(number) < 1e7 ? (float)number : NAN;
    return !end[strspn(end, " ")] && !isnan(*value);
}

bool read_series(const CsvRow *row, int column, size_t offset, int count, float *values)
{
    const char *text = csv_field(row, column) + offset;
    /* A series in one field has more marks than a decimal comma. */
    const char *comma = strchr(text, ','),
               *marks = comma && strchr(comma + 1, ',') && !strchr(text, ';') ? ",<" : ";/<";
    for (int i = 0; i < count; i++) {
        size_t length = 0;
        while (text[length] && !strchr(marks, text[length]))
            length++;
        if (column >= row->count || !read_value(text, length, &values[i]) ||
            (text[length] == '<' && i + 1 < count))
            return false;
        text = text[length] ? text + length + 1 : csv_field(row, ++column);
    }
    return true;
}

/* A Parsivel's beam is 180 x 30 mm, and a drop that touches its edge is not counted. */
static double sensing_area_mm2(const SizeClasses *classes, double diameter_mm)
{
    return classes == &parsivel_classes ? 180 * (30 - diameter_mm / 2) : 5000;
}

static double terminal_speed_m_s(double diameter_mm)
{
    return beard_speed((float)(1e-3 * fmin(diameter_mm, 7)), air_at(101325, 293.15f));
}

typedef struct Tallying {
    const Reading *reading;
    Measured *rain;
    Spectrum spectrum;
} Tallying;

/* `speed_m_s` is NaN if it was not measured. */
static void add_drops(Tallying *tallying, int size, double speed_m_s, double drops)
{
    const SizeClasses *classes = tallying->reading->record->classes;
    const double diameter_mm = class_middle_mm(classes, size),
                 per_mm2 = drops / sensing_area_mm2(classes, diameter_mm),
                 depth_mm = per_mm2 * M_PI / 6 * diameter_mm * diameter_mm * diameter_mm;
    Measured *rain = tallying->rain;
    rain->drops += (float)drops;
    rain->unfiltered_mm += depth_mm;
    if (diameter_mm > largest_raindrop_mm || fabs(speed_m_s / terminal_speed_m_s(diameter_mm) - 1) >
                                                 tallying->reading->hints->speed_tolerance)
        return;
    rain->kept_drops += (float)drops;
    rain->depth_mm += depth_mm;
    tallying->spectrum.drops_per_m2[size] += (float)(1e6 * per_mm2);
}

static ombro_status keep_spectrum(Reading *reading, const Tallying *tallying)
{
    Rows *spectra = &reading->spectra;
    if (tallying->rain->depth_mm == 0)
        return OMBRO_OK;
    TRY(rows_reserve(spectra, 1, sizeof(Spectrum), reading->error));
    tallying->rain->spectrum = (uint32_t)spectra->count;
    ((Spectrum *)spectra->items)[spectra->count++] = tallying->spectrum;
    return OMBRO_OK;
}

ombro_status measure_counts(Reading *reading, const float *counts, Measured *rain)
{
    const SizeClasses *classes = reading->record->classes;
    const bool has_speeds = classes == &parsivel_classes;
    Tallying tallying = {.reading = reading, .rain = rain};
    for (int i = 0; i < (has_speeds ? PARSIVEL_BINS : classes->count); i++) {
        if (counts[i] < 0)
            rain->unfiltered_mm = NAN;
        if (!(counts[i] > 0))
            continue;
        if (counts[i] != floorf(counts[i]))
            return BAD_ROW(reading, reading->row.line,
                           "has %g drops in a class, where the instrument counts whole ones; give "
                           "its own counts, not means or N(D)",
                           counts[i]);
        const double *edges_m_s = &parsivel_speed_edges_m_s[i / classes->count];
        add_drops(&tallying, i % classes->count,
                  has_speeds ? (edges_m_s[0] + edges_m_s[1]) / 2 : NAN, counts[i]);
    }
    rain->depth_mm = isnan(rain->unfiltered_mm) ? NAN : rain->depth_mm;
    return keep_spectrum(reading, &tallying);
}

/* The instrument writes -9.999 for an empty class. */
ombro_status measure_densities(Reading *reading, const float *logarithms, const float *speeds_m_s,
                               Measured *rain)
{
    const SizeClasses *classes = reading->record->classes;
    Tallying tallying = {.reading = reading, .rain = rain};
    reading->is_per_second = true;
    for (int i = 0; i < classes->count; i++) {
        if (logarithms[i] <= -9 || logarithms[i] == 0)
            continue;
        if (logarithms[i] > 9)
            return BAD_ROW(reading, reading->row.line,
                           "N(D) is %g, where a Parsivel logs its logarithm; give the "
                           "instrument's own field 90, or its counts",
                           logarithms[i]);
        const double diameter_mm = class_middle_mm(classes, i),
                     speed_m_s = speeds_m_s && speeds_m_s[i] > 0 ? speeds_m_s[i]
                                                                 : terminal_speed_m_s(diameter_mm);
        add_drops(&tallying, i, speed_m_s,
                  pow_f(10, logarithms[i]) * class_width_mm(classes, i) * speed_m_s * 1e-6 *
                      sensing_area_mm2(classes, diameter_mm));
    }
    return keep_spectrum(reading, &tallying);
}
