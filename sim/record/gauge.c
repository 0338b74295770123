/* A gauge's table: which column has the rain, and its values. */
#include "sim/base/text.h"
#include "sim/record/reading.h"

#include <math.h>

#define OTHER_WORDS                                                                                \
    "cd,flag*,qual*,qc,code,type,status,duration,snow*,temp*,evap*,level,stage,soil,wind*,humid*," \
    "pressure,prob*"
#define COUNTER_NAMES "record rec no nr n row index id line sample"

typedef struct Column {
    bool has_numbers, varies;
    double first;
} Column;

static void survey_columns(Reading *reading, const Layout *layout, Column *columns)
{
    Sample sample = sample_rows(reading, 10 * SAMPLED_ROWS);
    while (next_timed(reading, layout, &sample)) {
        for (int i = 0; i < reading->row.count; i++) {
            double value;
            if (is_time_column(layout, i) || !csv_number(&reading->row, i, &value))
                continue;
            columns[i].first = columns[i].has_numbers ? columns[i].first : value;
            columns[i].has_numbers = true;
            columns[i].varies |= value != columns[i].first;
        }
    }
}

typedef enum Likeness { UNLIKE, NUMERIC, NAMED } Likeness;

static bool is_counter(const Label *label)
{
    return strcmp(label->name, "#") == 0 ||
           (label->name[0] && text_is_among(label->name, COUNTER_NAMES));
}

static Likeness likeness_of(const Layout *layout, const Column *columns, int index)
{
    const Label *label = &layout->labels[index];
    if (!label->name[0] && !columns[index].has_numbers)
        return UNLIKE;
    if (is_time_column(layout, index) || label_has(label, OTHER_WORDS) || is_counter(label))
        return UNLIKE;
    /* A station's number is the same in every row. So is steady rain, but that has a unit. */
    const bool is_number =
        columns[index].has_numbers &&
        (columns[index].varies || columns[index].first < 100 || has_rain_unit(label));
    return !is_number ? UNLIKE : label_has(label, RAIN_WORDS) ? NAMED : NUMERIC;
}

static ombro_status ask_for_column(const Reading *reading, const Layout *layout,
                                   const Column *columns, const char *cause)
{
    char list[400] = "";
    for (int i = 0; i < CSV_MAX_FIELDS; i++) {
        const size_t length = strlen(list);
        if (columns[i].has_numbers && length < 300)
            text_print(list + length, sizeof list - length, "%s%d%s%.40s%s", length ? ", " : "",
                       i + 1, layout->labels[i].name[0] ? " (" : "", layout->labels[i].name,
                       layout->labels[i].name[0] ? ")" : "");
    }
    return BAD_RECORD(reading,
                      "%s; choose one by name or number with --set rain.record_column=: %s", cause,
                      list[0] ? list : "none has numbers");
}

/* By its name, by the start of that, or by its number. */
static int column_called(const Layout *layout, const Column *columns, const char *name)
{
    int found = -1, count = 0;
    for (int i = 0; i < CSV_MAX_FIELDS; i++) {
        if (!layout->labels[i].name[0])
            continue;
        if (text_equal_any_case(layout->labels[i].name, name))
            return i;
        char start[sizeof layout->labels[i].name];
        text_print(start, sizeof start, "%.*s", (int)strlen(name), layout->labels[i].name);
        if (columns[i].has_numbers && text_equal_any_case(start, name))
            found = count++ ? -1 : i;
    }
    char *end;
    const long number = strtol(name, &end, 10);
    return !*end && number >= 1 && number <= CSV_MAX_FIELDS && columns[number - 1].has_numbers
               ? (int)number - 1
               : found;
}

static ombro_status pick_column(Reading *reading, const Layout *layout, Column *columns,
                                int *column)
{
    const char *name = reading->hints->column;
    survey_columns(reading, layout, columns);
    if (name[0]) {
        char cause[160];
        text_print(cause, sizeof cause, "has no column '%.100s'", name);
        *column = column_called(layout, columns, name);
        return *column >= 0 ? OMBRO_OK : ask_for_column(reading, layout, columns, cause);
    }
    int counts[NAMED + 1] = {0}, last[NAMED + 1] = {0}, unread = -1;
    bool has_others = false;
    for (int i = 0; i < CSV_MAX_FIELDS; i++) {
        const Likeness likeness = likeness_of(layout, columns, i);
        counts[likeness]++;
        last[likeness] = i;
        has_others |= columns[i].varies && !is_counter(&layout->labels[i]);
        if (unread < 0 && !columns[i].has_numbers && !is_time_column(layout, i) &&
            label_has(&layout->labels[i], RAIN_WORDS) &&
            !label_has(&layout->labels[i], OTHER_WORDS))
            unread = i;
    }
    const Likeness best = counts[NAMED] > 0 ? NAMED : NUMERIC;
    /* Rain that is missing from the first rows is still the rain. */
    *column = best == NUMERIC && unread >= 0 ? unread : counts[best] > 0 ? last[best] : -1;
    if (*column < 0 && has_others)
        return ask_for_column(reading, layout, columns, "no column is named as rain");
    return counts[best] <= 1 || *column == unread
               ? OMBRO_OK
               : ask_for_column(reading, layout, columns, "several columns may have the rain");
}

ombro_status choose_gauge_column(Reading *reading, const Layout *layout, int *column)
{
    Column *columns = calloc(CSV_MAX_FIELDS, sizeof *columns);
    const ombro_status status =
        columns ? pick_column(reading, layout, columns, column) : FAIL_MEMORY(reading->error);
    free(columns);
    TRY(status);
    reading->is_tip_a_row = *column < 0;
    if (*column >= 0)
        reading->gauge = layout->labels[*column];
    if (!reading->gauge.name[0])
        text_print(reading->gauge.name, sizeof reading->gauge.name, "%d", *column + 1);
    for (int i = 0; i < CSV_MAX_FIELDS; i++)
        reading->names_inches |= label_has(&layout->labels[i], "00045");
    return OMBRO_OK;
}

/* With commas for both jobs, the last column's decimals make a field that the header lacks. */
static bool read_number(const Layout *layout, const CsvRow *row, int column, double *value)
{
    const char *decimals = csv_field(row, column + 1), *whole = csv_field(row, column);
    if (row->separator != ',' || row->count != column + 2 || !layout->labels[column].name[0] ||
        layout->labels[column + 1].name[0] || !decimals[0] ||
        decimals[strspn(decimals, "0123456789")] || whole[strspn(whole, "-0123456789")])
        return csv_number(row, column, value);
    char text[64];
    text_print(text, sizeof text, "%.20s.%.20s", whole, decimals);
    *value = text_to_number(text, NULL);
    return true;
}

/* Loggers mark a missing value with a word, a negative number or a row of nines. */
ombro_status read_gauge_value(Reading *reading, const Layout *layout, int column, double *value)
{
    const CsvRow *row = &reading->row;
    const char *text = csv_field(row, column);
    if (column < 0) {
        *value = 1;
    } else if (read_number(layout, row, column, value)) {
        *value = *value < 0 || *value > 1e9 || *value == 9999 || *value == 99999 ||
                         *value == 999.9 || *value == 9999.9
                     ? NAN
                     : *value;
    } else if (text_is_among(text, "t tr trace")) {
        *value = 0;
    } else if (!text[strspn(text, "-.*/?")] ||
               text_is_among(text, "na nan null none nd m missing nodata inf eqp ice ssn value")) {
        *value = NAN;
    } else {
        return BAD_ROW(reading, row->line,
                       "column '%s' has '%.40s'; write a plain number without a unit or thousands, "
                       "or nothing if it is missing",
                       reading->gauge.name, text);
    }
    return OMBRO_OK;
}

static bool may_be_code(double value)
{
    /* Rows of nines or eights, Campbell's, China's 327xx, and the tops of 16 bits. */
    static const double codes[] = {
        99.9,  99.99, 99.999, 999,  999.99, 999.999, 9999.99, 9999.999, 99999.9, 999999, 9998,
        888.8, 8888,  6999,   7999, 32700,  32744,   32766,   32767,    3276.7,  65535,  6553.5};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (value == codes[i])
            return true;
    return false;
}

/* Such a number could be real, and so is a code only where it stands far above all others. */
void drop_codes_for_missing(Reading *reading)
{
    Entry *entries = reading->entries.items, *end = entries + reading->entries.count;
    double largest = 0;
    Oddity codes = {0};
    for (const Entry *entry = entries; entry < end; entry++)
        largest = may_be_code(entry->rain.depth_mm) ? largest : fmax(largest, entry->rain.depth_mm);
    for (Entry *entry = entries; entry < end; entry++) {
        if (entry->rain.depth_mm > 3 * largest && may_be_code(entry->rain.depth_mm)) {
            count_oddity(&codes, entry->line);
            entry->rain.depth_mm = NAN;
        }
    }
    note_oddity(reading, codes, "left out for a value that looks like a code for 'missing'");
}
