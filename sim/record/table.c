/* A table with a row for each reading, of a disdrometer or of a gauge. */
#include "sim/base/text.h"
#include "sim/record/reading.h"

#include <math.h>

#define TAG "<SPECTRUM>"
#define STATION_NAMES \
    "station station_id stations_id station_name stn site site_no site_id gauge_id"

/* Numbered columns, which may have been sorted by name. */
typedef struct Series {
    int first;
    bool is_shuffled;
    uint16_t places[PARSIVEL_BINS]; /* then of each column's value */
} Series;

/* Columns are -1 where there is none. */
typedef struct Contents {
    Series counts, densities, speeds;
    bool is_tagged; /* the counts stand between tags, in whatever column */
    int reported, gauge, interval;
    double interval_unit_s;
} Contents;

static int find_tag(const CsvRow *row)
{
    for (int i = 0; i < row->count; i++)
        if (text_starts_with(csv_field(row, i), TAG))
            return i;
    return -1;
}

static bool differ_only_in_digits(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* If each name has one number, and they count from 0 or 1 in some order. */
static Series order_series(const Label *labels, int first, int count)
{
    Series series = {.first = first};
    bool is_taken[PARSIVEL_BINS + 1] = {false};
    for (int i = 0; i < count; i++) {
        const char *name = labels[first + i].name;
        char *end;
        const long number = strtol(name + strcspn(name, "0123456789"), &end, 10);
        if (strpbrk(end, "0123456789") || number > count || is_taken[number])
            return series;
        is_taken[number] = true;
        series.places[i] = (uint16_t)number;
    }
    for (int i = 0; i < count && !(is_taken[0] && is_taken[count]); i++) {
        series.places[i] -= !is_taken[0];
        series.is_shuffled |= series.places[i] != i;
    }
    return series;
}

static bool read_in_order(const CsvRow *row, const Series *series, int count, float *values)
{
    float written[PARSIVEL_BINS];
    if (!read_series(row, series->first, 0, count, series->is_shuffled ? written : values))
        return false;
    for (int i = 0; i < count && series->is_shuffled; i++)
        values[series->places[i]] = written[i];
    return true;
}

/* Just `count` columns that are numbered alike, and have one of the words if given. */
static Series find_series(const Layout *layout, int count, const char *words)
{
    const Label *labels = layout->labels;
    for (int first = 0, end; first < CSV_MAX_FIELDS; first = end) {
        for (end = first + 1; end < CSV_MAX_FIELDS && labels[end].name[0] &&
                              differ_only_in_digits(labels[first].name, labels[end].name);)
            end++;
        if (end - first == count && (!words || label_has(&labels[first], words)))
            return order_series(labels, first, count);
    }
    return (Series){.first = -1};
}

/* Without names, counts are one long field, or end the row. */
static int find_unnamed_counts(const Layout *layout, const CsvRow *row, float *values)
{
    for (int i = 0; i < row->count; i++)
        if (strlen(csv_field(row, i)) >= PARSIVEL_BINS - 1 &&
            read_series(row, i, 0, PARSIVEL_BINS, values))
            return i;
    const int first = row->count - PARSIVEL_BINS;
    return first > layout->time_columns[0] && first > layout->clock_column ? first : -1;
}

static int find_label(const Layout *layout, const char *phrases, const char *unless)
{
    for (int i = 0; i < CSV_MAX_FIELDS; i++)
        if (label_has(&layout->labels[i], phrases) && !label_has(&layout->labels[i], unless))
            return i;
    return -1;
}

static ombro_status find_contents(Reading *reading, const Layout *layout, Contents *contents)
{
    float values[PARSIVEL_BINS];
    Csv csv = glimpse(&reading->csv);
    *contents = (Contents){find_series(layout, PARSIVEL_BINS, NULL),
                           find_series(layout, PARSIVEL_CLASSES, "n,nd,conc*,density"),
                           find_series(layout, PARSIVEL_CLASSES, "v,vd,vel*,speed"),
                           false,
                           find_label(layout, "intensity,ri,rate", "snow,sample"),
                           -1,
                           -1,
                           0};
    /* The first row may have been cut short. */
    for (int i = 0; i < 3 && contents->counts.first < 0 && !contents->is_tagged &&
                    csv_next(&csv, &reading->row);
         i++) {
        contents->is_tagged = find_tag(&reading->row) >= 0;
        contents->counts.first =
            contents->is_tagged ? -1 : find_unnamed_counts(layout, &reading->row, values);
    }
    const SizeClasses **classes = &reading->record->classes;
    if (contents->counts.first >= 0 || contents->is_tagged || contents->densities.first >= 0)
        *classes = &parsivel_classes;
    else if ((contents->counts = find_series(layout, RD80_CLASSES, "n")).first >= 0)
        *classes = &rd80_classes;
    if (*classes && !reading->hints->column[0])
        return OMBRO_OK;
    *classes = NULL;
    return choose_gauge_column(reading, layout, &contents->gauge);
}

/* A disdrometer's is in seconds unless it says otherwise. A gauge's must name its unit, and have a
 * plain name: its table may also say how long it rained, or how often a sensor is scanned. */
static void find_interval(const Reading *reading, const Layout *layout, Contents *contents)
{
    const bool has_starts = reading->stamps_start && !layout->has_days_alone;
    for (int i = 0; i < CSV_MAX_FIELDS && contents->interval < 0; i++) {
        const Label *label = &layout->labels[i];
        const char *first = word_after(label->words);
        const double unit_s = label_time_unit_s(label);
        const bool is_plain =
            (word_is(first, "interval,time interval,log interval,logging interval") ||
             (has_starts && word_is(first, "duration"))) &&
            !label_has(label, RAIN_WORDS ",since,mm");
        if (i != contents->gauge && !is_time_column(layout, i) &&
            (reading->record->classes ? label_has(label, "interval") : is_plain && unit_s > 0)) {
            contents->interval = i;
            contents->interval_unit_s = unit_s > 0 ? unit_s : 1;
        }
    }
}

static ombro_status read_disdrometer(Reading *reading, const Contents *contents, Entry *entry)
{
    const CsvRow *row = &reading->row;
    float values[PARSIVEL_BINS],
        *speeds_m_s = contents->speeds.first >= 0 ? values + PARSIVEL_CLASSES : NULL;
    double number;
    if (csv_number(row, contents->reported, &number) && number >= 0 && number < 1e5)
        entry->rain.reported_mm_h = (float)number;
    const int tag = contents->is_tagged ? find_tag(row) : -1,
              count = reading->record->classes == &rd80_classes ? RD80_CLASSES : PARSIVEL_BINS;
    if (tag >= 0 && text_starts_with(csv_field(row, tag), TAG "ZERO"))
        return OMBRO_OK;
    if (tag >= 0
            ? read_series(row, tag, strlen(TAG), count, values)
            : contents->counts.first >= 0 && read_in_order(row, &contents->counts, count, values))
        return measure_counts(reading, values, &entry->rain);
    if (contents->counts.first < 0 && contents->densities.first >= 0 && !contents->is_tagged &&
        read_in_order(row, &contents->densities, PARSIVEL_CLASSES, values) &&
        (!speeds_m_s || read_in_order(row, &contents->speeds, PARSIVEL_CLASSES, speeds_m_s)))
        return measure_densities(reading, values, speeds_m_s, &entry->rain);
    count_oddity(&reading->incomplete, row->line);
    entry->rain.depth_mm = NAN;
    return OMBRO_OK;
}

/* The rows of one station are wanted: that which the user has named, or the only one. */
typedef struct Station {
    int column;
    char first[96];
} Station;

static ombro_status check_station(const Reading *reading, Station *station, bool *is_wanted)
{
    const char *wanted = reading->hints->station;
    char name[sizeof station->first];
    *is_wanted = true;
    if (station->column < 0)
        return OMBRO_OK;
    text_print(name, sizeof name, "%s", csv_field(&reading->row, station->column));
    if (!station->first[0])
        memcpy(station->first, name, sizeof name);
    *is_wanted = !wanted[0] || text_equal_any_case(name, wanted);
    return wanted[0] || !name[0] || strcmp(name, station->first) == 0
               ? OMBRO_OK
               : BAD_ROW(reading, reading->row.line,
                         "station '%s' follows '%s'; choose one with --set rain.record_station=",
                         name, station->first);
}

/* From a column of intervals, or else from the row's end. */
static void read_interval(Reading *reading, const Layout *layout, const Contents *contents,
                          Entry *entry)
{
    const CsvRow *row = &reading->row;
    const bool is_read = read_span(layout, row, &entry->stamp, &entry->interval_s);
    double count;
    if (csv_number(row, contents->interval, &count) && count > 0 &&
        count * contents->interval_unit_s < 1e7)
        entry->interval_s = (float)(count * contents->interval_unit_s);
    else if (!is_read)
        count_oddity(&reading->unended, row->line);
}

static ombro_status read_rows(Reading *reading, Layout *layout)
{
    Contents contents;
    const CsvRow *row = &reading->row;
    TRY(find_layout(reading, layout));
    TRY(find_contents(reading, layout, &contents));
    find_interval(reading, layout, &contents);
    Station station = {column_named(layout, STATION_NAMES), ""};
    while (csv_next(&reading->csv, &reading->row)) {
        bool is_wanted;
        Entry entry = {.rain = {.reported_mm_h = NAN, .spectrum = NO_SPECTRUM},
                       .line = (uint32_t)row->line};
        if (!read_stamp(layout, row, &entry.stamp)) {
            if (!row->is_comment)
                count_oddity(&reading->untimed, row->line);
            continue;
        }
        TRY(check_station(reading, &station, &is_wanted));
        if (!is_wanted)
            continue;
        read_interval(reading, layout, &contents, &entry);
        TRY(reading->record->classes
                ? read_disdrometer(reading, &contents, &entry)
                : read_gauge_value(reading, layout, contents.gauge, &entry.rain.depth_mm));
        TRY(add_entry(reading, entry));
    }
    if (reading->hints->station[0] && (station.column < 0 || reading->entries.count == 0))
        return BAD_RECORD(reading, "has no station '%.80s'%s%s; change rain.record_station",
                          reading->hints->station, station.first[0] ? ", but begins with " : "",
                          station.first);
    return OMBRO_OK;
}

ombro_status read_table_rows(Reading *reading)
{
    Layout *layout = calloc(1, sizeof *layout);
    const ombro_status status = layout ? read_rows(reading, layout) : FAIL_MEMORY(reading->error);
    free(layout);
    return status;
}
