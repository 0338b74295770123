#include "sim/base/order.h"
#include "sim/base/text.h"
#include "sim/record/reading.h"

#include <math.h>

/* Three years of a Parsivel's longest messages. */
static const size_t most_bytes = (size_t)8 << 30;

/* A scene starts with a key, a brace or a directive. So may a title, but then lines follow that
 * start with digits. */
static bool starts_as_scene(const char *path)
{
    Csv csv;
    bool is_scene = true;
    if (csv_open_streamed(path, most_bytes, &csv, NULL) == OMBRO_OK) {
        const char *text = csv.text.data + strspn(csv.text.data, " \t\n");
        while (*text == '#') {
            text += strcspn(text, "\n");
            text += strspn(text, " \t\n");
        }
        const size_t key = strspn(text, "abcdefghijklmnopqrstuvwxyz_.");
        is_scene =
            strchr("{%", *text) || strncmp(text, "---", 3) == 0 || (key > 0 && text[key] == ':');
        int numbered = 0;
        for (int line = 0; line < 100 && (text = strchr(text, '\n')); line++)
            numbered += *++text >= '0' && *text <= '9';
        is_scene &= numbered < 2;
    }
    csv_close(&csv);
    return is_scene;
}

bool is_record_path(const char *path)
{
    static const char *const endings[] = {".csv", ".tsv", ".tab",  ".dat", ".mis",
                                          ".rdb", ".log", ".xlsx", ".xls"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(path, endings[i]))
            return true;
    return text_ends_with(path, ".txt") && !starts_as_scene(path);
}

ombro_status add_entry(Reading *reading, Entry entry)
{
    Rows *entries = &reading->entries;
    if (entries->count == MAX_RECORD_ROWS)
        return BAD_RECORD(reading, "has more than the limit of %d rows; split it", MAX_RECORD_ROWS);
    TRY(rows_reserve(entries, 1, sizeof entry, reading->error));
    ((Entry *)entries->items)[entries->count++] = entry;
    return OMBRO_OK;
}

void note_oddity(const Reading *reading, Oddity oddity, const char *what)
{
    if (oddity.count == 1)
        notes_add(reading->notes, "%s:%zu: a row %s", reading->path, oddity.first_line, what);
    else if (oddity.count > 1)
        notes_add(reading->notes, "%s:%zu: the first of %zu rows %s", reading->path,
                  oddity.first_line, oddity.count, what);
}

/* Rows without a value still show the logger's pace. */
static ombro_status find_pace(Reading *reading)
{
    const Entry *entries = reading->entries.items;
    double *steps_s = malloc(reading->entries.count * sizeof *steps_s);
    if (!steps_s)
        return FAIL_MEMORY(reading->error);
    size_t count = 0, near = 0;
    for (size_t i = 1; i < reading->entries.count; i++)
        if (entries[i].time_s > entries[i - 1].time_s)
            steps_s[count++] = entries[i].time_s - entries[i - 1].time_s;
    qsort(steps_s, count, sizeof *steps_s, order_doubles);
    reading->usual_step_s = count > 0 ? steps_s[(count - 1) / 2] : 0;
    reading->shortest_step_s = count > 0 ? steps_s[0] : 0;
    reading->longest_step_s = count > 0 ? steps_s[count - 1] : 0;
    for (size_t i = 0; i < count; i++)
        near += fabs(steps_s[i] / reading->usual_step_s - 1) <= 0.1;
    reading->regular_share = count > 0 ? (double)near / (double)count : 1;
    free(steps_s);
    return OMBRO_OK;
}

/* Downloads that overlap repeat rows. But where neighbouring rows often share their time, or come
 * at no pace, the seconds have been cut off, and each is a reading. */
static void drop_empty_and_repeated(Reading *reading)
{
    Entry *entries = reading->entries.items;
    const size_t count = reading->entries.count;
    size_t kept = 0, twins = 0;
    for (size_t i = 1; i < count; i++)
        twins += entries[i].time_s == entries[i - 1].time_s &&
                 llabs((long long)entries[i].line - entries[i - 1].line) == 1;
    const bool are_twins_real = reading->regular_share < 0.5 || (twins > 1 && 4 * twins > count);
    Oddity repeats = {0};
    uint32_t line = 0;
    for (size_t i = 0; i < count; i++) {
        const Entry entry = entries[i];
        bool is_repeat = false;
        for (size_t back = 1;
             back <= kept && back <= 64 && entries[kept - back].time_s == entry.time_s; back++)
            is_repeat |= entries[kept - back].rain.unfiltered_mm == entry.rain.unfiltered_mm &&
                         entries[kept - back].rain.depth_mm == entry.rain.depth_mm;
        is_repeat &= !(are_twins_real && llabs((long long)entry.line - line) <= 2);
        line = is_repeat ? line : entry.line;
        if (is_repeat)
            count_oddity(&repeats, entry.line);
        else if (!isnan(entry.rain.depth_mm))
            entries[kept++] = entry;
    }
    reading->record->readings = reading->entries.count = kept;
    note_oddity(reading, repeats, "left out as a copy of another");
}

static ombro_status read_record(Reading *reading)
{
    TRY(csv_open_streamed(reading->path, most_bytes, &reading->csv, reading->error));
    TRY(has_telegrams(reading) ? read_telegrams(reading) : read_table_rows(reading));
    TRY(text_stream_status(reading->csv.stream, reading->error));
    note_oddity(reading, reading->untimed, "left out for want of a time");
    note_oddity(reading, reading->incomplete, "left out for want of a whole spectrum");
    note_oddity(reading, reading->unended,
                "taken to last a step for want of an end that is a time");
    if (reading->entries.count > 0) {
        TRY(put_in_order(reading));
        TRY(find_pace(reading));
        if (!reading->record->classes)
            drop_codes_for_missing(reading);
        drop_empty_and_repeated(reading);
    }
    if (reading->entries.count == 0)
        return reading->record->classes
                   ? BAD_RECORD(reading, "%s",
                                "has no whole spectrum; check that it was not cut short")
                   : BAD_RECORD(reading,
                                "column '%s' has no values; choose another with rain.record_column",
                                reading->gauge.name);
    if (!reading->record->classes)
        TRY(interpret_gauge(reading));
    return make_spells(reading);
}

ombro_status record_load(const char *path, const RecordHints *hints, RainRecord *record,
                         Notes *notes, ombro_error *error)
{
    *record = (RainRecord){0};
    Reading *reading = calloc(1, sizeof *reading);
    if (!reading)
        return FAIL_MEMORY(error);
    reading->path = path;
    reading->hints = hints;
    reading->record = record;
    reading->notes = notes;
    reading->error = error;
    const ombro_status status = read_record(reading);
    record->spectra = reading->spectra.items;
    csv_close(&reading->csv);
    free(reading->entries.items);
    free(reading);
    return status;
}

void record_free(RainRecord *record)
{
    free(record->spells);
    free(record->spectra);
    free(record->gaps);
    *record = (RainRecord){0};
}
