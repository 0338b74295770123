/* Finds a table's separator, the columns of its times, and its header. Headers are optional and
 * vary, so it looks first for the times themselves. */
#include "sim/base/text.h"
#include "sim/record/reading.h"

#include <math.h>

static const char SEPARATORS[] = ";\t,| ";

#define TIME_WORDS "date*,time*,datum,zeit*,yyyy*,fecha,hora,heure,data,ts,start,end,mess datum"

enum { HEADER_ROWS = 4 };

static Label label_of(const char *text)
{
    Label label = {"", ""};
    label_add(&label, text);
    return label;
}

static bool says(const char *text, const char *phrases)
{
    const Label label = label_of(text);
    return label_has(&label, phrases);
}

/* ---- Times as text ---- */

/* Of the first rows with one separator, how many have each thing in a column. */
typedef struct Survey {
    uint8_t dates[CSV_MAX_FIELDS], clocks[CSV_MAX_FIELDS];
    uint8_t hours[CSV_MAX_FIELDS]; /* a date with a time other than midnight */
    int rows;
    int score;
} Survey;

_Static_assert(SAMPLED_ROWS <= UINT8_MAX, "a survey counts in bytes");

static void survey_rows(Csv csv, CsvRow *row, Survey *survey)
{
    memset(survey, 0, sizeof *survey);
    for (int rows = 0; rows < SAMPLED_ROWS && csv_next(&csv, row); rows += !row->is_comment) {
        bool has_date = false, has_clock = false;
        for (int i = 0; i < row->count && !row->is_comment; i++) {
            const char *field = csv_field(row, i);
            Stamp stamp;
            if (strnlen(field, 4) < 4 || !stamp_parse(field, &stamp))
                continue;
            (stamp.form == STAMP_CLOCK ? survey->clocks : survey->dates)[i]++;
            survey->hours[i] += stamp.seconds > 0;
            *(stamp.form == STAMP_CLOCK ? &has_clock : &has_date) = true;
        }
        survey->rows += !row->is_comment;
        survey->score += (has_date ? 2 : has_clock) * (2 + (row->count > 1));
    }
}

/* The first column that has the thing in nearly as many rows as any; or -1. */
static int fullest(const uint8_t counts[CSV_MAX_FIELDS], int least)
{
    int most = 0, column = 0;
    for (int i = 0; i < CSV_MAX_FIELDS; i++)
        most = counts[i] > most ? counts[i] : most;
    while (4 * counts[column] < 3 * most)
        column++;
    return most > 0 && most >= least ? column : -1;
}

static void clear_times(Layout *layout)
{
    layout->time_kind = TIME_AS_TEXT;
    for (int i = 0; i < 3; i++)
        layout->time_columns[i] = -1;
    layout->clock_column = layout->noon_column = -1;
    layout->end_column = layout->end_clock_column = layout->end_noon_column = -1;
    layout->minute_column = layout->second_column = -1;
}

/* Returns whether most rows have a date. A later separator must do better than an earlier one, and
 * a blank, which also parts a date from its time, much better. */
static bool find_text_times(Reading *reading, Layout *layout)
{
    Survey best = {.score = 0}, survey;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        Csv csv = glimpse(&reading->csv);
        csv.separator = *separator;
        survey_rows(csv, &reading->row, &survey);
        if (4 * survey.score > (*separator == ' ' ? 6 : 5) * best.score) {
            best = survey;
            reading->csv.separator = *separator;
        }
    }
    clear_times(layout);
    const int clock = fullest(best.clocks, 1),
              date = fullest(best.dates, clock < 0 ? 1 : best.clocks[clock] / 2);
    layout->time_columns[0] = date >= 0 ? date : clock;
    if (date >= 0 && clock >= 0 && best.hours[date] == 0 &&
        2 * best.clocks[clock] >= best.dates[date])
        layout->clock_column = clock;
    return date >= 0 && 2 * best.dates[date] > best.rows;
}

/* ---- Times as numbers, which only a header can explain ---- */

/* `csv` stands after the header. */
static bool name_parts(Csv csv, const CsvRow *header, CsvRow *row, Layout *layout)
{
    int *columns = layout->time_columns;
    columns[0] = csv_column(header, "year yr yyyy yy jahr annee ano");
    columns[1] = csv_column(header, "month mon mo mm monat mois mes");
    columns[2] = columns[1] < 0 ? -1 : csv_column(header, "day dd dy tag jour dia");
    if (columns[2] < 0) {
        columns[1] = -1;
        columns[2] = csv_column(header, "doy day_of_year julian_day jday yday day");
    }
    layout->time_kind = TIME_IN_PARTS;
    Stamp stamp;
    for (int rows = 0; rows < HEADER_ROWS && columns[2] >= 0 && csv_next(&csv, row); rows++)
        for (int i = row->count; i-- > 0;)
            if (stamp_parse(csv_field(row, i), &stamp) && stamp.form == STAMP_CLOCK)
                layout->clock_column = i;
    return columns[0] >= 0 && columns[2] >= 0;
}

/* From the column's first two values, whose size tells a spreadsheet's days and Unix time. Whole
 * numbers that are months apart are rather seconds or milliseconds. */
static bool name_count(const Label *label, double first, double second, Layout *layout)
{
    const double unit_s = label_time_unit_s(label);
    const bool leaps = fabs(second - first) > 31 && !label_has(label, "date*,datum,fecha") &&
                       first == floor(first) && second == floor(second),
               is_days = unit_s == 0 && first > 1e4 && 1e5 > first && !leaps,
               is_unix = first > (unit_s > 0 && unit_s < 1 ? 1e11 : 1e8);
    const double unix_unit_s = first > 1e17 ? 1e-9 : first > 1e14 ? 1e-6 : first > 1e11 ? 1e-3 : 1;
    layout->time_kind = TIME_AS_NUMBER;
    layout->number_form = is_days || is_unix ? STAMP_EPOCH : STAMP_ELAPSED;
    layout->time_unit_s = is_days ? 86400 : is_unix ? unix_unit_s : unit_s;
    layout->time_zero_s = is_days ? -25569 * 86400.0 : 0;
    return layout->time_unit_s > 0;
}

/* `csv` stands after the header. */
static bool name_times(Csv csv, const CsvRow *header, CsvRow *row, Layout *layout)
{
    clear_times(layout);
    if (header->count < 2 || name_parts(csv, header, row, layout))
        return header->count >= 2;
    clear_times(layout);
    int column = 0;
    while (column < header->count &&
           !says(csv_field(header, column), TIME_WORDS ",elapsed,epoch,unix*") &&
           !text_is_among(csv_field(header, column),
                          "t t_s t_min t_h seconds minute minutes min hour hours"))
        column++;
    layout->time_columns[0] = column;
    Label label = label_of(csv_field(header, column));
    double first, second;
    Stamp clock;
    for (int i = 0; i < HEADER_ROWS && column < header->count && csv_next(&csv, row); i++) {
        if (!csv_number(row, column, &first)) {
            if (text_is_among(csv_field(row, column), "ms s sec seconds min minutes h hr hours"))
                label_add(&label, csv_field(row, column));
            continue;
        }
        /* Between blanks, the whole of a row such as "60000,0" would pass for a number. */
        if (stamp_parse(csv_field(row, column), &clock) || (csv.separator == ' ' && row->count < 2))
            return false;
        const bool has_clock =
            stamp_parse(csv_field(row, column + 1), &clock) && clock.form == STAMP_CLOCK;
        if (has_clock || !csv_next(&csv, row) || !csv_number(row, column, &second))
            second = first;
        const bool is_named = name_count(&label, first, second, layout);
        if (layout->time_zero_s != 0 && first == floor(first) && has_clock)
            layout->clock_column = column + 1;
        return is_named;
    }
    return false;
}

static bool find_named_times(Reading *reading, Layout *layout, CsvRow *header)
{
    for (const char *separator = SEPARATORS; *separator; separator++) {
        Csv csv = glimpse(&reading->csv);
        csv.separator = *separator;
        for (int i = 0; i < SAMPLED_ROWS && csv_next(&csv, header); i++) {
            if (name_times(csv, header, &reading->row, layout)) {
                reading->csv.separator = *separator;
                return true;
            }
        }
    }
    return false;
}

/* ---- The header ---- */

static bool has_value(const Layout *layout, const CsvRow *row)
{
    double number;
    for (int i = 0; i < row->count; i++)
        if (!is_time_column(layout, i) &&
            (csv_number(row, i, &number) || csv_field(row, i)[0] == '<'))
            return true;
    return false;
}

/* A title may have a date where the rows have theirs, but then no value, or words after it. */
static bool is_first_row(const Layout *layout, Csv after, CsvRow *row)
{
    Stamp stamp;
    if (!read_stamp(layout, row, &stamp))
        return false;
    if (has_value(layout, row))
        return true;
    return !csv_next(&after, row) || read_stamp(layout, row, &stamp);
}

/* R gives its column of row numbers none. */
static bool lacks_first_name(const Layout *layout, const CsvRow *row, int data_columns)
{
    return row->count + 1 == data_columns && layout->time_columns[0] > 0 &&
           says(csv_field(row, layout->time_columns[0] - 1), TIME_WORDS);
}

/* `rows` stand before the last rows above the data. Those after the names have the units. */
static void read_labels(const Csv *rows, int count, int data_columns, CsvRow *row, Layout *layout)
{
    int names = count, best = 0;
    for (int i = 0; i < count; i++) {
        Csv csv = rows[i];
        csv_next(&csv, row);
        const bool has_time = says(csv_field(row, layout->time_columns[0]), TIME_WORDS) ||
                              lacks_first_name(layout, row, data_columns),
                   is_wide = row->count + (csv.separator == ' ') >= data_columns;
        const int score = (has_time || is_wide) && !has_value(layout, row)
                              ? 4 * !row->is_comment + 2 * has_time + is_wide
                              : 0;
        if (score > best || (score > 0 && score == best && !has_time)) {
            names = i;
            best = score;
        }
    }
    layout->has_header = names < count;
    for (int i = names; i < count; i++) {
        Csv csv = rows[i];
        csv_next(&csv, row);
        /* Between blanks, one name may stand for a date and a time. */
        const bool is_numbered = lacks_first_name(layout, row, data_columns),
                   is_shifted = is_numbered || (csv.separator == ' ' && layout->clock_column == 1 &&
                                                row->count + 1 == data_columns);
        for (int k = 0; k < row->count && k + is_shifted < CSV_MAX_FIELDS; k++)
            label_add(&layout->labels[k + (is_numbered || (is_shifted && k > 0))],
                      csv_field(row, k));
        if (is_numbered)
            label_add(&layout->labels[0], "row");
    }
}

static bool skip_to_data(Reading *reading, Layout *layout)
{
    Csv above[HEADER_ROWS], csv = glimpse(&reading->csv);
    CsvRow *row = &reading->row;
    int count = 0;
    for (Csv before = csv; csv_next(&csv, row); before = csv) {
        const int columns = row->count;
        if (is_first_row(layout, csv, row)) {
            read_labels(above, count, columns, row, layout);
            reading->csv.place = before.place;
            reading->csv.line = before.line;
            return true;
        }
        if (count == HEADER_ROWS)
            memmove(above, above + 1, --count * sizeof *above);
        above[count++] = before;
    }
    return false;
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

/* ---- Years of two digits ---- */

static bool is_date_without_century(const char *field)
{
    char text[32];
    Stamp stamp;
    text_print(text, sizeof text, "20%s", field);
    return stamp_parse(text, &stamp) && stamp.has_clock && stamp.seconds < 86400;
}

/* Whether more than two of them have a time, and all of those could be such a date. */
static bool has_dates_without_century(Reading *reading, const Layout *layout)
{
    Sample sample = sample_rows(reading, SAMPLED_ROWS);
    int count = 0;
    while (next_timed(reading, layout, &sample)) {
        if (!is_date_without_century(csv_field(&reading->row, layout->time_columns[0])))
            return false;
        count++;
    }
    return count > 2;
}

static ombro_status refuse_short_years(Reading *reading, const Layout *layout)
{
    const int column = layout->time_columns[0];
    if (layout->time_kind != TIME_AS_NUMBER || layout->number_form != STAMP_EPOCH ||
        label_has(&layout->labels[column], "unix*,epoch,posix*") ||
        !has_dates_without_century(reading, layout))
        return OMBRO_OK;
    return BAD_RECORD(
        reading,
        "column '%s' may have dates such as YYMMDDhhmm, or Unix time; write the years "
        "with four digits, or name the column unix_time",
        layout->labels[column].name);
}

ombro_status find_layout(Reading *reading, Layout *layout)
{
    CsvRow *header = malloc(sizeof *header);
    if (!header)
        return FAIL_MEMORY(reading->error);
    reading->csv.gives_comments = true;
    if (!find_text_times(reading, layout) && !find_named_times(reading, layout, header))
        find_text_times(reading, layout);
    free(header);
    if (layout->time_columns[0] < 0 || !skip_to_data(reading, layout))
        return BAD_RECORD(reading, "%s",
                          "has no rows with times; a rain record needs a column of dates such as "
                          "2024-06-01 14:05, or one named time_s, time_min or time_h");
    TRY(refuse_short_years(reading, layout));
    find_clock_columns(reading, layout);
    return OMBRO_OK;
}
