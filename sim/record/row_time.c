/* A row's time, from the columns that the layout names. */
#include "sim/base/text.h"
#include "sim/record/reading.h"

#include <math.h>
#include <time.h>

static bool read_parts(const Layout *layout, const CsvRow *row, Stamp *stamp)
{
    double parts[3] = {0, 1, 0};
    for (int i = 0; i < 3; i++)
        if (layout->time_columns[i] >= 0 && !(csv_number(row, layout->time_columns[i], &parts[i]) &&
                                              parts[i] >= 0 && parts[i] < 1e4))
            return false;
    /* Without a month, the day is that of the year. */
    struct tm date = {.tm_year = (int)parts[0] - 1900, .tm_mday = (int)parts[2]};
    if (layout->time_columns[1] < 0 && timegm(&date) != -1 && parts[2] >= 1 && parts[2] <= 366)
        memcpy(parts, (double[]){date.tm_year + 1900, date.tm_mon + 1, date.tm_mday}, sizeof parts);
    *stamp = (Stamp){.parts = {(int16_t)parts[0], (int16_t)parts[1], (int16_t)parts[2]},
                     .form = STAMP_DATED};
    return true;
}

static bool read_numeric_clock(const Layout *layout, const CsvRow *row, Stamp *clock)
{
    double value, minutes = 0, seconds = 0;
    if (!csv_number(row, layout->clock_column, &value) ||
        (layout->minute_column >= 0 && !csv_number(row, layout->minute_column, &minutes)) ||
        (layout->second_column >= 0 && !csv_number(row, layout->second_column, &seconds)))
        return false;
    const ClockForm form = layout->clock_form;
    const double hhmmss = round(value * (form == CLOCK_DOTTED ? 1e4
                                         : form == CLOCK_HHMM ? 100
                                                              : 1));
    clock->seconds =
        form == CLOCK_HOURS ? round(3600 * value) + 60 * minutes + seconds
        : form == CLOCK_COUNT
            ? round(layout->clock_unit_s * value)
            : 3600 * floor(hhmmss / 1e4) + 60 * fmod(floor(hhmmss / 100), 100) + fmod(hhmmss, 100);
    return clock->seconds >= 0 && clock->seconds < 1e8;
}

/* Spreadsheets count days, with too few digits for more than whole seconds. */
static bool read_count(const Layout *layout, const CsvRow *row, int column, Stamp *stamp)
{
    double count = 0;
    const bool is_number = csv_number(row, column, &count);
    const double seconds = count * layout->time_unit_s;
    *stamp = (Stamp){.seconds = layout->time_zero_s +
                                (layout->time_zero_s != 0 ? round(seconds) : seconds),
                     .form = (uint8_t)layout->number_form};
    /* Unix time is UTC. */
    stamp->has_zone = layout->number_form == STAMP_EPOCH && layout->time_zero_s == 0;
    return is_number && count >= 0 && seconds < 1e11;
}

static bool read_text(const Layout *layout, const char *text, Stamp *stamp)
{
    if (!stamp_parse(text, stamp))
        return false;
    if (layout->counts_minutes && stamp->form == STAMP_CLOCK &&
        strchr(text, ':') == strrchr(text, ':'))
        stamp->seconds /= 60;
    return true;
}

/* From a clock of twelve hours. Beside one of 24, a PM only repeats what the hour says. */
static bool read_noon(const CsvRow *row, int column, Stamp *clock)
{
    const char *half = csv_field(row, column);
    const int hours = (int)(clock->seconds / 3600);
    return !half[0] || (hours > 12 && hours < 24 && text_is_among(half, "pm")) ||
           (text_is_among(half, "am a pm p") &&
            stamp_set_half_of_day(clock, hours, text_is_among(half, "pm p")));
}

bool read_stamp(const Layout *layout, const CsvRow *row, Stamp *stamp)
{
    const int column = layout->time_columns[0];
    if (row->is_comment ||
        !(layout->time_kind == TIME_IN_PARTS    ? read_parts(layout, row, stamp)
          : layout->time_kind == TIME_AS_NUMBER ? read_count(layout, row, column, stamp)
                                                : read_text(layout, csv_field(row, column), stamp)))
        return false;
    if (layout->clock_column < 0)
        return read_noon(row, layout->noon_column, stamp);
    Stamp clock = {0};
    const bool is_read =
        layout->clock_form == CLOCK_AS_TEXT
            ? stamp_parse(csv_field(row, layout->clock_column), &clock) && clock.form == STAMP_CLOCK
            : read_numeric_clock(layout, row, &clock);
    if (!is_read || !read_noon(row, layout->noon_column, &clock))
        return false;
    stamp->seconds = clock.seconds + (stamp->form == STAMP_EPOCH ? stamp->seconds : 0);
    stamp->has_half = clock.has_half;
    stamp->has_zone = clock.has_zone;
    stamp->zone_s = clock.zone_s;
    return true;
}

bool is_time_column(const Layout *layout, int column)
{
    for (int i = 0; i < 3; i++)
        if (layout->time_columns[i] == column)
            return true;
    return column == layout->clock_column || column == layout->noon_column ||
           column == layout->minute_column || column == layout->second_column ||
           column == layout->end_column || column == layout->end_clock_column ||
           column == layout->end_noon_column;
}

Sample sample_rows(const Reading *reading, int count)
{
    return (Sample){.csv = glimpse(&reading->csv), .rows_left = count};
}

bool next_timed(Reading *reading, const Layout *layout, Sample *sample)
{
    while (sample->rows_left-- > 0 && csv_next(&sample->csv, &reading->row))
        if (read_stamp(layout, &reading->row, &sample->stamp))
            return true;
    return false;
}

/* ---- A row's end ---- */

static bool read_end(const Layout *layout, const CsvRow *row, const Stamp *start, Stamp *end)
{
    if (has_counts(layout))
        return read_count(layout, row, layout->end_column, end);
    char text[96];
    text_print(text, sizeof text, "%s %s", csv_field(row, layout->end_column),
               csv_field(row, layout->end_clock_column));
    return read_text(layout, text, end) && read_noon(row, layout->end_noon_column, end) &&
           (end->form == STAMP_CLOCK || start->form != STAMP_CLOCK) &&
           (end->has_clock || layout->clock_column < 0);
}

/* A time of day alone is the next such. An order of dates that is yet open is taken to be the one
 * that makes the span shortest. Infinite if the end is not the later. */
static double span_between_s(const Stamp *start, const Stamp *end)
{
    double shortest_s = INFINITY, from_s, to_s;
    if (end->form == STAMP_CLOCK) {
        const double span_s = end->seconds - start->seconds;
        return span_s < 0 ? span_s - 86400 * floor(span_s / 86400) : span_s;
    }
    for (DateOrder order = DAY_FIRST; order <= YEAR_FIRST; order++)
        if (stamp_time(start, order, &from_s) && stamp_time(end, order, &to_s) && to_s > from_s)
            shortest_s = fmin(shortest_s, to_s - from_s);
    return shortest_s;
}

/* Where only one of the two has AM or PM, gives the other that which makes the span shorter. */
static void share_half_of_day(Stamp *start, Stamp *end)
{
    Stamp *open = start->has_half ? end : start;
    const int hours = (int)(fmod(open->seconds, 86400) / 3600);
    if (start->has_half == end->has_half || hours > 12 || (open == end && !end->has_clock))
        return;
    Stamp in_morning = *open;
    stamp_set_half_of_day(&in_morning, hours, false);
    stamp_set_half_of_day(open, hours, true);
    if ((open == end ? span_between_s(start, &in_morning) : span_between_s(&in_morning, end)) <=
        span_between_s(start, end))
        *open = in_morning;
}

bool read_span(const Layout *layout, const CsvRow *row, Stamp *start, float *span_s)
{
    Stamp end;
    *span_s = 0;
    if (layout->has_days_alone || !csv_field(row, layout->end_column)[0])
        return true;
    if (!read_end(layout, row, start, &end))
        return false;
    share_half_of_day(start, &end);
    const double found_s = span_between_s(start, &end);
    *span_s = found_s < 1e7 ? (float)found_s : 0;
    return true;
}
