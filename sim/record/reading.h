/* The steps from a file to a record: a table or telegrams give entries, dates.c puts those in
 * order, gauge_unit.c turns a gauge's values into depths, and spells.c gives each its span. */
#pragma once

#include "sim/base/csv.h"
#include "sim/base/rows.h"
#include "sim/record/stamp.h"

/* A row of the file. */
typedef struct Entry {
    Stamp stamp;
    double time_s;
    Measured rain;    /* a gauge's depth is at first its value as written; NaN if there is none */
    float interval_s; /* 0 unless the row says */
    uint32_t line;
} Entry;

/* What a column is called. */
typedef struct Label {
    char name[96];
    char words[160]; /* with its unit's row: " rain | mm / h | ", for "Rain (mm/h)" */
} Label;

/* Something that has happened to several rows. */
typedef struct Oddity {
    size_t count, first_line;
} Oddity;

typedef struct Reading {
    const char *path;
    const RecordHints *hints;
    RainRecord *record;
    Notes *notes;
    ombro_error *error;

    Csv csv;
    CsvRow row;
    Rows entries, spectra;
    Oddity untimed, unended, incomplete;
    Label gauge;        /* of its column */
    bool names_inches;  /* the table has the USGS's code for rain in inches */
    bool is_tip_a_row;  /* it has times alone */
    bool is_per_second; /* a depth is yet to be multiplied by its spell's length */
    bool stamps_start;

    double usual_step_s, regular_share; /* the median step, and the share of steps near it */
    double shortest_step_s, longest_step_s;
    bool is_event_log; /* a row comes when the bucket tips */
} Reading;

/* `return BAD_RECORD(reading, "has no rows");` */
#define BAD_RECORD(reading, format, ...) \
    FAIL((reading)->error, OMBRO_BAD_INPUT, "%s: " format, (reading)->path, __VA_ARGS__)
#define BAD_ROW(reading, line, format, ...)                                                     \
    FAIL((reading)->error, OMBRO_BAD_INPUT, "%s:%zu: " format, (reading)->path, (size_t)(line), \
         __VA_ARGS__)

static inline void count_oddity(Oddity *oddity, size_t line)
{
    oddity->first_line = oddity->count++ ? oddity->first_line : line;
}

/* ---- record.c ---- */

ombro_status add_entry(Reading *reading, Entry entry);

/* `what` follows "3 rows". */
void note_oddity(const Reading *reading, Oddity oddity, const char *what);

/* ---- labels.c ---- */

/* The first text is its name. */
void label_add(Label *label, const char *text);

/* Whether it has one of the phrases, which commas separate. A star lets the last word go on. */
bool label_has(const Label *label, const char *phrases);

/* For going through `words`, where "/", and "-" before a digit, are words too. The last is "". */
bool word_is(const char *word, const char *phrases);
const char *word_after(const char *word);

/* The unit of time that it names, up to hours; 0 if it names none, or several. */
double label_time_unit_s(const Label *label);

#define RAIN_WORDS                                                                                \
    "rain*,precip*,prcp,pcp,ppt,prec,nieders*,regen*,plui*,pluv*,préc*,lluvia,piogg*,neerslag*," \
    "chuva,opad*,intensity,depth,tip,tips,event,events,rr,00045,dailyrain*"

/* ---- layout.c ---- */

typedef enum TimeKind { TIME_AS_TEXT, TIME_IN_PARTS, TIME_AS_NUMBER } TimeKind;

typedef enum ClockForm {
    CLOCK_AS_TEXT,
    CLOCK_HOURS,
    CLOCK_DOTTED,
    CLOCK_HHMM,
    CLOCK_HHMMSS,
    CLOCK_COUNT /* of `clock_unit_s` since midnight */
} ClockForm;

/* Columns are -1 where there is none. */
typedef struct Layout {
    TimeKind time_kind;
    int time_columns[3]; /* one; or year, month and day */
    ClockForm clock_form;
    int clock_column, noon_column, minute_column, second_column;
    int end_column, end_clock_column, end_noon_column; /* where the time is a start */
    double clock_unit_s;
    double time_unit_s, time_zero_s; /* of a number */
    StampForm number_form;
    bool has_header, has_days_alone;
    bool counts_minutes; /* 05:30 is five and a half of them */
    Label labels[CSV_MAX_FIELDS];
} Layout;

/* Whether one number is the whole of a time. */
static inline bool has_counts(const Layout *layout)
{
    return layout->time_kind == TIME_AS_NUMBER && layout->clock_column < 0;
}

enum { SAMPLED_ROWS = 200 };

/* Leaves the table before its first row of data. */
ombro_status find_layout(Reading *reading, Layout *layout);

/* Of a column's name, without the unit in brackets; -1 if there is none but among the times. */
int column_named(const Layout *layout, const char *names);

/* A copy for looking ahead. */
static inline Csv glimpse(const Csv *csv)
{
    Csv copy = *csv;
    copy.stream = NULL;
    return copy;
}

/* ---- row_time.c ---- */

bool read_stamp(const Layout *layout, const CsvRow *row, Stamp *stamp);
bool is_time_column(const Layout *layout, int column);

/* From a row's start to its end; 0 if that is not known. A start without AM or PM gets that which
 * its end implies. False if the row has an end that cannot be read. */
bool read_span(const Layout *layout, const CsvRow *row, Stamp *start, float *span_s);

/* Looks ahead at those of the next `count` rows that have a time, each in `reading->row`. */
typedef struct Sample {
    Csv csv;
    int rows_left;
    Stamp stamp;
} Sample;

Sample sample_rows(const Reading *reading, int count);
bool next_timed(Reading *reading, const Layout *layout, Sample *sample);

/* ---- clock_columns.c ---- */

void find_clock_columns(Reading *reading, Layout *layout);

/* ---- table.c and telegram.c ---- */

ombro_status read_table_rows(Reading *reading);
bool has_telegrams(Reading *reading);
ombro_status read_telegrams(Reading *reading);

/* ---- counts.c ---- */

enum { PARSIVEL_BINS = PARSIVEL_CLASSES * PARSIVEL_CLASSES };

/* `count` numbers from a column and an offset in it on, which may also share a field. False if any
 * is missing. */
bool read_series(const CsvRow *row, int column, size_t offset, int count, float *values);

/* A Parsivel's counts, with the diameter varying fastest, or an RD-80's. */
ombro_status measure_counts(Reading *reading, const float *counts, Measured *rain);

/* A Parsivel's log10 N(D), and its mean speeds or NULL. It gives a second's rain. */
ombro_status measure_densities(Reading *reading, const float *logarithms, const float *speeds_m_s,
                               Measured *rain);

/* ---- dates.c, gauge.c and gauge_unit.c ---- */

ombro_status put_in_order(Reading *reading);

/* -1 if the rows have times alone. */
ombro_status choose_gauge_column(Reading *reading, const Layout *layout, int *column);
ombro_status read_gauge_value(Reading *reading, const Layout *layout, int column, double *value);
void drop_codes_for_missing(Reading *reading);
ombro_status interpret_gauge(Reading *reading);

/* A rate's unit, or a depth's beside a word for rain. */
bool has_rain_unit(const Label *label);

/* ---- totals.c ---- */

Answer guess_cumulative(const Reading *reading);
bool are_values_alike(const Reading *reading); /* those above zero */

/* From running totals, in millimetres, to each row's own rain. */
void take_differences(Reading *reading);

/* ---- spells.c ---- */

ombro_status make_spells(Reading *reading);
