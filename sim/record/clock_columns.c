/* Once a table's dates and header are known, finds the columns that complete its times. */
#include "sim/base/text.h"
#include "sim/record/reading.h"

#include <limits.h>
#include <math.h>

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
    Sample sample = sample_rows(reading, 10 * SAMPLED_ROWS);
    while (next_timed(reading, layout, &sample)) {
        const char *text = csv_field(&reading->row, column);
        const size_t digits = strspn(text, "0123456789");
        double value;
        survey.has_time_of_day |= sample.stamp.seconds > 0;
        if (!csv_number(&reading->row, column, &value))
            continue;
        survey.largest = fmax(survey.largest, value);
        survey.has_minutes |= fmod(value, 0.5) != 0;
        survey.has_padding |= digits > 2;
        survey.may_be_dotted &= strlen(text) == digits + 3 && text[digits + 1] < '6';
    }
    return survey;
}

/* For dates without a time of day. */
static void find_numeric_clock(Reading *reading, Layout *layout)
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

/* The first column from `first` to `last`, and not yet one of the times, that has one of the marks
 * in an early row; or -1. */
static int column_marked(Reading *reading, const Layout *layout, int first, int last,
                         const char *marks)
{
    for (Sample sample = sample_rows(reading, SAMPLED_ROWS); next_timed(reading, layout, &sample);)
        for (int i = first; i <= last && i < reading->row.count; i++)
            if (!is_time_column(layout, i) && text_is_among(csv_field(&reading->row, i), marks))
                return i;
    return -1;
}

/* Whether all hours that can be seen from here are from 1 to 12. */
static bool has_twelve_hours(Reading *reading, const Layout *layout)
{
    for (Sample sample = sample_rows(reading, INT_MAX); next_timed(reading, layout, &sample);) {
        const double of_day_s = fmod(sample.stamp.seconds, 86400);
        if (of_day_s < 3600 || of_day_s >= 13 * 3600)
            return false;
    }
    return true;
}

/* AM or PM straight after the clock leaves no doubt. Elsewhere it may be a region's code, and a
 * single A or P a flag of quality, so those count only if the hours bear them out. */
static void find_noon_column(Reading *reading, Layout *layout)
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

/* ---- Starts and ends ---- */

static bool names_start(const Layout *layout, int column)
{
    return column >= 0 && label_has(&layout->labels[column], "start,begin*,from,von") &&
           !label_has(&layout->labels[column], "since,after,from start,from the,from midnight");
}

static bool names_end(const Layout *layout, int column)
{
    const Label *label = &layout->labels[column];
    return !has_rain_unit(label) &&
           (label_has(label, "end,ende,until,stop,bis") ||
            text_is_among(label->name, "to date_to time_to to_date to_time"));
}

/* Any column has numbers, so only its unit shows that they are times. */
static bool may_have_times(const Layout *layout, int column)
{
    return !is_time_column(layout, column) &&
           (!has_counts(layout) || label_time_unit_s(&layout->labels[column]) ==
                                       label_time_unit_s(&layout->labels[layout->time_columns[0]]));
}

/* The first time in a column's early rows; false if they have none. */
static bool first_stamp_in(Reading *reading, const Layout *layout, int column, Stamp *stamp)
{
    for (Sample sample = sample_rows(reading, SAMPLED_ROWS); next_timed(reading, layout, &sample);)
        if (stamp_parse(csv_field(&reading->row, column), stamp))
            return true;
    return false;
}

/* The first column with times may be an end's. Gives that of a start of its kind, if any. */
static int start_for(Reading *reading, const Layout *layout, int column)
{
    Stamp end, start;
    if (column < 0 || !names_end(layout, column))
        return column;
    const bool is_text = first_stamp_in(reading, layout, column, &end);
    for (int i = 0; i < CSV_MAX_FIELDS; i++)
        if (names_start(layout, i) && may_have_times(layout, i) &&
            !has_rain_unit(&layout->labels[i]) &&
            (is_text ? first_stamp_in(reading, layout, i, &start) &&
                           (start.form == STAMP_CLOCK) == (end.form == STAMP_CLOCK)
                     : has_counts(layout)))
            return i;
    return column;
}

/* An end may have its date, its time of day and its AM or PM in a column each, in any order. */
static void find_end(Reading *reading, Layout *layout)
{
    int date = -1, clock = -1, noon = -1, other = -1;
    for (int i = CSV_MAX_FIELDS; i-- > 0;) {
        Stamp stamp;
        if (!names_end(layout, i) || !may_have_times(layout, i))
            continue;
        if (first_stamp_in(reading, layout, i, &stamp))
            *(stamp.form == STAMP_CLOCK ? &clock : &date) = i;
        else
            *(column_marked(reading, layout, i, i, "am pm a p") >= 0 ? &noon : &other) = i;
    }
    layout->end_column = date >= 0 ? date : clock >= 0 ? clock : other;
    if (date >= 0)
        layout->end_clock_column = layout->clock_form == CLOCK_AS_TEXT ? clock : other;
    const int next =
        1 + (layout->end_clock_column >= 0 ? layout->end_clock_column : layout->end_column);
    if (noon < 0 && next > 0 && next < CSV_MAX_FIELDS && !names_start(layout, next))
        noon = column_marked(reading, layout, next, next, "am pm");
    if (noon >= 0 && has_twelve_hours(reading, layout))
        layout->end_noon_column = noon;
}

void find_clock_columns(Reading *reading, Layout *layout)
{
    layout->time_columns[0] = start_for(reading, layout, layout->time_columns[0]);
    layout->clock_column = start_for(reading, layout, layout->clock_column);
    find_numeric_clock(reading, layout);
    const Label *time = &layout->labels[layout->time_columns[0]];
    layout->counts_minutes =
        label_has(time, "mm ss,min s,min sec*,minutes sec*") && !label_has(time, "h,hh,hr,hour*");
    const bool is_start =
        names_start(layout, layout->time_columns[0]) || names_start(layout, layout->clock_column);
    if (is_start)
        find_end(reading, layout);
    find_noon_column(reading, layout);
    reading->stamps_start = is_start || layout->has_days_alone;
}
