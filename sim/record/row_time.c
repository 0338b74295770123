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
static bool read_noon(const Layout *layout, const CsvRow *row, Stamp *clock)
{
    const char *half = csv_field(row, layout->noon_column);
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
        return read_noon(layout, row, stamp);
    Stamp clock = {0};
    const bool is_read =
        layout->clock_form == CLOCK_AS_TEXT
            ? stamp_parse(csv_field(row, layout->clock_column), &clock) && clock.form == STAMP_CLOCK
            : read_numeric_clock(layout, row, &clock);
    if (!is_read || !read_noon(layout, row, &clock))
        return false;
    stamp->seconds = clock.seconds + (stamp->form == STAMP_EPOCH ? stamp->seconds : 0);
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
           column == layout->end_column || column == layout->end_clock_column;
}

/* ---- A row's end ---- */

static bool read_end(const Layout *layout, const CsvRow *row, const Stamp *start, Stamp *end)
{
    if (layout->time_kind == TIME_AS_NUMBER && layout->clock_column < 0)
        return read_count(layout, row, layout->end_column, end);
    char text[96];
    text_print(text, sizeof text, "%s %s", csv_field(row, layout->end_column),
               csv_field(row, layout->end_clock_column));
    return read_text(layout, text, end) &&
           (end->form == STAMP_CLOCK || start->form != STAMP_CLOCK) &&
           (end->has_clock || layout->clock_column < 0);
}

/* A time of day alone is the next such. An order of dates that is yet open is taken to be the one
 * that makes the span shortest. */
float read_span_s(const Layout *layout, const CsvRow *row, const Stamp *start)
{
    Stamp end;
    double shortest_s = 1e7, from_s, to_s;
    if (layout->end_column < 0 || layout->has_days_alone || !read_end(layout, row, start, &end))
        return 0;
    if (end.form == STAMP_CLOCK) {
        const double span_s = end.seconds - start->seconds;
        return (float)(span_s < 0 ? span_s - 86400 * floor(span_s / 86400) : span_s);
    }
    for (DateOrder order = DAY_FIRST; order <= YEAR_FIRST; order++)
        if (stamp_time(start, order, &from_s) && stamp_time(&end, order, &to_s) && to_s > from_s)
            shortest_s = fmin(shortest_s, to_s - from_s);
    return shortest_s < 1e7 ? (float)shortest_s : 0;
}

/* ---- A time of day as a number ---- */

/* The first rows' values in one column. */
typedef struct ClockSurvey {
    double largest;
    bool has_padding;     /* as in 0010 */
    bool may_be_dotted;   /* as in 14.05 */
    bool has_minutes;     /* unlike 14.00 and 14.50, which are half an hour apart */
    bool has_time_of_day; /* the dates' own column has */
} ClockSurvey;

static ClockSurvey survey_clock(Reading *reading, const Layout *layout, int column)
{
    ClockSurvey survey = {.largest = -1, .may_be_dotted = true};
    Csv csv = glimpse(&reading->csv);
    Stamp stamp;
    for (int rows = 0; rows < 10 * SAMPLED_ROWS && csv_next(&csv, &reading->row); rows++) {
        const char *text = csv_field(&reading->row, column);
        const size_t digits = strspn(text, "0123456789");
        double value;
        if (!read_stamp(layout, &reading->row, &stamp))
            continue;
        survey.has_time_of_day |= stamp.seconds > 0;
        if (!csv_number(&reading->row, column, &value))
            continue;
        survey.largest = fmax(survey.largest, value);
        survey.has_minutes |= fmod(value, 0.5) != 0;
        survey.has_padding |= digits > 2;
        survey.may_be_dotted &= strlen(text) == digits + 3 && text[digits + 1] < '6';
    }
    return survey;
}

int column_named(const Layout *layout, const char *names)
{
    for (int i = 0; i < CSV_MAX_FIELDS; i++) {
        char name[sizeof layout->labels[i].name];
        const char *whole = layout->labels[i].name;
        if (!whole[0])
            continue;
        text_print(name, sizeof name, "%.*s", (int)strcspn(whole, "(["), whole);
        if (name[0] && !is_time_column(layout, i) && text_is_among(name, names))
            return i;
    }
    return -1;
}

void find_numeric_clock(Reading *reading, Layout *layout)
{
    const int hours = column_named(layout, "hour hours hr hh h hour_utc stunde heure hora uur"),
              column = hours >= 0 ? hours
                                  : column_named(layout, "time time_utc hhmm hhmmss hrmn "
                                                         "hour_minute zeit uhrzeit");
    if (layout->time_kind == TIME_AS_NUMBER && layout->number_form != STAMP_EPOCH)
        return;
    const ClockSurvey survey = survey_clock(reading, layout, column);
    layout->has_days_alone =
        !survey.has_time_of_day && layout->clock_column < 0 && layout->time_kind != TIME_AS_NUMBER;
    if (!layout->has_days_alone || survey.largest < 0)
        return;
    layout->has_days_alone = false;
    layout->clock_column = column;
    const Label *label = &layout->labels[column];
    /* "Hours" also stands over times such as 0830. */
    const double unit_s = label_time_unit_s(label);
    const bool is_count = unit_s > 0 && unit_s < 3600 && !label_has(label, "hh*");
    layout->clock_unit_s = is_count ? unit_s : 86400;
    layout->clock_form = is_count                                                  ? CLOCK_COUNT
                         : survey.largest > 2400 || label_has(label, "hhmmss")     ? CLOCK_HHMMSS
                         : survey.largest > 24 || survey.has_padding               ? CLOCK_HHMM
                         : survey.may_be_dotted && survey.has_minutes && hours < 0 ? CLOCK_DOTTED
                         : label_has(label, "hhmm,hrmn,hour minute") && !survey.may_be_dotted
                             ? CLOCK_HHMM
                         : survey.largest <= 1 && hours < 0 ? CLOCK_COUNT
                                                            : CLOCK_HOURS;
    if (layout->clock_form == CLOCK_HOURS)
        layout->minute_column = column_named(layout, "minute minutes min mi mn minuto");
    if (layout->minute_column >= 0)
        layout->second_column = column_named(layout, "second seconds sec ss sekunde");
}

/* ---- AM and PM in a column of their own ---- */

/* The first column from `first` to `last` that has one of the marks in an early row; or -1. */
static int column_marked(Reading *reading, const Layout *layout, int first, int last,
                         const char *marks)
{
    Csv csv = glimpse(&reading->csv);
    Stamp stamp;
    for (int rows = 0; rows < SAMPLED_ROWS && csv_next(&csv, &reading->row); rows++) {
        if (!read_stamp(layout, &reading->row, &stamp))
            continue;
        for (int i = first; i <= last && i < reading->row.count; i++)
            if (text_is_among(csv_field(&reading->row, i), marks))
                return i;
    }
    return -1;
}

/* Whether all hours that can be seen from here are from 1 to 12. */
static bool has_twelve_hours(Reading *reading, const Layout *layout)
{
    Csv csv = glimpse(&reading->csv);
    Stamp stamp;
    while (csv_next(&csv, &reading->row)) {
        if (!read_stamp(layout, &reading->row, &stamp))
            continue;
        const double of_day_s = fmod(stamp.seconds, 86400);
        if (of_day_s < 3600 || of_day_s >= 13 * 3600)
            return false;
    }
    return true;
}

/* AM or PM straight after the clock leaves no doubt. Elsewhere it may be a region's code, and a
 * single A or P a flag of quality, so those count only if the hours bear them out. */
void find_noon_column(Reading *reading, Layout *layout)
{
    const bool has_column = layout->clock_column >= 0;
    if (!has_column && (layout->time_kind != TIME_AS_TEXT || layout->has_days_alone))
        return;
    const int next = 1 + (layout->second_column >= 0   ? layout->second_column
                          : layout->minute_column >= 0 ? layout->minute_column
                          : has_column                 ? layout->clock_column
                                                       : layout->time_columns[0]);
    const int beside = column_marked(reading, layout, next, next, "am pm");
    int column = beside >= 0 ? beside : column_marked(reading, layout, 0, CSV_MAX_FIELDS, "am pm");
    if (column < 0 && has_column && layout->clock_form == CLOCK_AS_TEXT)
        column = column_marked(reading, layout, next, next, "a p");
    if (beside >= 0 || (column >= 0 && has_twelve_hours(reading, layout)))
        layout->noon_column = column;
}
