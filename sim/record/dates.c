/* A record's clock: the order of its dates and of its rows, and its times as text. */
#include "sim/base/text.h"
#include "sim/record/reading.h"

#include <math.h>
#include <time.h>

enum { HOUR_S = 3600, DAY_S = 86400 };

/* ---- Day, month and year ---- */

typedef struct Trial {
    const Entry *impossible; /* the first row that has no date in this order, or NULL */
    double travel_s;         /* all steps, forwards and back */
} Trial;

static Trial try_order(const Entry *entries, size_t count, DateOrder order)
{
    Trial trial = {NULL, 0};
    double before_s = 0, time_s;
    for (size_t i = 0; i < count && !trial.impossible; i++) {
        if (!stamp_time(&entries[i].stamp, order, &time_s))
            trial.impossible = &entries[i];
        trial.travel_s += i > 0 ? fabs(time_s - before_s) : 0;
        before_s = time_s;
    }
    return trial;
}

static ombro_status refuse_date(const Reading *reading, const Entry *entry, const char *advice)
{
    const int16_t *parts = entry->stamp.parts;
    return BAD_ROW(reading, entry->line, "the date %02d/%02d/%02d %s", parts[0], parts[1], parts[2],
                   advice);
}

/* A year of two digits is taken to come last, unless the rows lie closer if it comes first. */
static ombro_status choose_order(const Reading *reading, DateOrder *order)
{
    const Entry *entries = reading->entries.items, *open = NULL, *swappable = NULL;
    const size_t count = reading->entries.count;
    for (const Entry *entry = entries + count; entry-- > entries;) {
        open = entry->stamp.form >= STAMP_OPEN ? entry : open;
        if (entry == open && !entry->stamp.is_dotted &&
            entry->stamp.parts[0] != entry->stamp.parts[1])
            swappable = entry;
        if (entry == entries)
            break;
    }
    *order = reading->hints->date_order;
    if (!open || *order != ORDER_UNKNOWN)
        return OMBRO_OK;
    const Trial day = try_order(entries, count, DAY_FIRST),
                month = swappable ? try_order(entries, count, MONTH_FIRST) : day,
                year = try_order(entries, count, YEAR_FIRST);
    const bool is_month =
        day.impossible && (!month.impossible || month.impossible > day.impossible);
    const Trial last = is_month ? month : day;
    *order = last.impossible && !year.impossible ? YEAR_FIRST : is_month ? MONTH_FIRST : DAY_FIRST;
    if (swappable && !day.impossible && !month.impossible)
        return refuse_date(reading, swappable,
                           "may have the day or the month first; say which with --set "
                           "rain.record_date_order=dmy or mdy");
    if (!last.impossible && !year.impossible && year.travel_s < last.travel_s)
        return refuse_date(reading, open,
                           "may have the year first or last; say which with --set "
                           "rain.record_date_order=ymd, dmy or mdy");
    return OMBRO_OK;
}

/* "01:00-02:00" is also a time and its zone, but no zone moves on with each of three rows. */
static bool is_range(const Entry *third)
{
    const int32_t zones_s[] = {third[-2].stamp.zone_s, third[-1].stamp.zone_s, third->stamp.zone_s};
    return zones_s[0] != zones_s[1] && zones_s[1] != zones_s[2] && zones_s[0] != zones_s[2];
}

/* A time of day alone goes on past midnight. Zones are brought to the first row's. */
static ombro_status give_times(Reading *reading)
{
    RainRecord *record = reading->record;
    Entry *entries = reading->entries.items;
    const Stamp first = entries->stamp;
    TRY(choose_order(reading, &record->date_order));
    record->has_dates = first.form >= STAMP_EPOCH;
    record->has_zone = first.has_zone;
    record->zone_s = first.zone_s;
    double days_s = 0;
    for (Entry *entry = entries; entry < entries + reading->entries.count; entry++) {
        const Stamp *stamp = &entry->stamp;
        if ((stamp->form >= STAMP_EPOCH) != record->has_dates)
            return BAD_ROW(reading, entry->line, "has %s date, unlike line %u; write all alike",
                           record->has_dates ? "no" : "a", entries->line);
        if (!stamp_time(stamp, record->date_order, &entry->time_s))
            return refuse_date(reading, entry,
                               stamp->seconds > DAY_S ? "has a time past 24:00; mend it"
                               : stamp->form < STAMP_OPEN
                                   ? "does not exist; mend it"
                                   : "does not exist in the order of the others; mend it, or "
                                     "set rain.record_date_order");
        if (entry > entries + 1 && is_range(entry))
            return BAD_ROW(reading, entry->line, "%s",
                           "its zone changes from row to row, as if 01:00-02:00 were a range; give "
                           "the times in two columns, named start and end");
        if (stamp->form == STAMP_CLOCK && entry > entries &&
            entry[-1].stamp.seconds - stamp->seconds > DAY_S / 2.0)
            days_s += DAY_S;
        entry->time_s +=
            days_s - (stamp->has_zone && first.has_zone ? stamp->zone_s - first.zone_s : 0);
    }
    return OMBRO_OK;
}

/* ---- The order of rows ---- */

static void put_oldest_first(Entry *entries, size_t count)
{
    ptrdiff_t rises = 0;
    for (size_t i = 1; i < count; i++)
        rises += (entries[i].time_s > entries[i - 1].time_s) -
                 (entries[i].time_s < entries[i - 1].time_s);
    for (size_t i = 0; rises < 0 && i < count / 2; i++) {
        const Entry early = entries[count - 1 - i];
        entries[count - 1 - i] = entries[i];
        entries[i] = early;
    }
}

static struct tm calendar(double time_s)
{
    struct tm date = {0};
    gmtime_r(&(time_t){(time_t)floor(time_s)}, &date);
    return date;
}

/* Summer time ends in the small hours of a Sunday, in the autumn of either hemisphere. */
static bool is_setback(double earlier_s, double before_s, double now_s)
{
    if (now_s > before_s || now_s <= before_s - HOUR_S ||
        (now_s == before_s && before_s - earlier_s != HOUR_S))
        return false;
    const struct tm date = calendar(now_s);
    return date.tm_wday == 0 && date.tm_hour < 4 &&
           (date.tm_mon == 2 || date.tm_mon == 3 || (date.tm_mon >= 8 && date.tm_mon <= 10));
}

static void undo_setbacks(Reading *reading)
{
    RainRecord *record = reading->record;
    Entry *entries = reading->entries.items;
    for (size_t i = 1; i < reading->entries.count && record->has_dates && !record->has_zone; i++) {
        const size_t count = record->setback_count;
        const double shift_s = (double)count * HOUR_S, before_s = entries[i - 1].time_s - shift_s;
        if (count < MAX_SETBACKS &&
            (count == 0 || before_s > record->setbacks_s[count - 1] + 100.0 * DAY_S) &&
            is_setback(entries[i > 1 ? i - 2 : 0].time_s - shift_s, before_s, entries[i].time_s)) {
            record->setbacks_s[record->setback_count++] = entries[i].time_s + shift_s + HOUR_S;
            notes_add(reading->notes,
                      "%s:%u: the clock goes back as summer time ends; both hours are kept",
                      reading->path, entries[i].line);
        }
        entries[i].time_s += (double)record->setback_count * HOUR_S;
    }
}

/* `is_reversed` points to whether later lines are earlier. */
static int order_entries(const void *first, const void *second, void *is_reversed)
{
    const Entry *a = first, *b = second;
    if (a->time_s != b->time_s)
        return a->time_s < b->time_s ? -1 : 1;
    return ((a->line > b->line) - (a->line < b->line)) * (*(bool *)is_reversed ? -1 : 1);
}

ombro_status put_in_order(Reading *reading)
{
    Entry *entries = reading->entries.items;
    const size_t count = reading->entries.count;
    TRY(give_times(reading));
    put_oldest_first(entries, count);
    undo_setbacks(reading);
    bool is_reversed = entries[0].line > entries[count - 1].line;
    Oddity early = {0};
    for (size_t i = 1; i < count; i++)
        if (entries[i].time_s < entries[i - 1].time_s)
            count_oddity(&early, entries[i].line);
    if (early.count > 0)
        qsort_r(entries, count, sizeof *entries, order_entries, &is_reversed);
    note_oddity(reading, early, "out of order, and put in place");
    return OMBRO_OK;
}

/* ---- As text ---- */

TimeText record_time_text(const RainRecord *record, double time_s)
{
    TimeText result;
    size_t setbacks = 0;
    while (setbacks < record->setback_count && time_s >= record->setbacks_s[setbacks])
        setbacks++;
    time_s = round(1e3 * (time_s - (double)setbacks * HOUR_S)) / 1e3;
    const bool is_negative = !record->has_dates && time_s < 0;
    time_s = is_negative ? -time_s : time_s;
    const struct tm date = calendar(time_s);
    char fraction[8];
    text_print(fraction, sizeof fraction, "%.3f", time_s - floor(time_s));
    const char *rest = time_s == floor(time_s) ? "" : fraction + 1;
    if (record->has_dates)
        text_print(result.text, sizeof result.text, "%04d-%02d-%02d %02d:%02d:%02d%s",
                   date.tm_year + 1900, date.tm_mon + 1, date.tm_mday, date.tm_hour, date.tm_min,
                   date.tm_sec, rest);
    else
        text_print(result.text, sizeof result.text, "%s%.0f:%02d:%02d%s", is_negative ? "-" : "",
                   floor(time_s / HOUR_S), date.tm_min, date.tm_sec, rest);
    return result;
}

const char *record_read_time(const RainRecord *record, const char *text, double after_s,
                             double *time_s)
{
    Stamp stamp;
    const bool is_negative = !record->has_dates && text[0] == '-';
    if (!stamp_parse(text + is_negative, &stamp) ||
        (!record->has_dates && stamp.form != STAMP_CLOCK))
        return record->has_dates ? "write it as 2024-06-01 14:05, or as 14:05"
                                 : "the record has no dates, so write it as 1:05:00";
    const DateOrder order = record->date_order != ORDER_UNKNOWN      ? record->date_order
                            : stamp.form != STAMP_OPEN               ? ORDER_UNKNOWN
                            : stamp.is_dotted || stamp.parts[0] > 12 ? DAY_FIRST
                            : stamp.parts[1] > 12                    ? MONTH_FIRST
                                                                     : ORDER_UNKNOWN;
    if (!stamp_time(&stamp, order, time_s))
        return "write a date that exists, with its year first, as in 2024-06-01 14:05";
    if (stamp.has_zone && !record->has_zone)
        return "the record names no zone, so write the time as its own clock has it";
    *time_s =
        (is_negative ? -*time_s : *time_s) - (stamp.has_zone ? stamp.zone_s - record->zone_s : 0);
    const bool is_daily = record->has_dates && stamp.form == STAMP_CLOCK;
    const double clock_s = *time_s, first_day = floor(after_s / DAY_S) - 12;
    /* An hour that comes twice means its first turn. */
    for (int day = 0; day == 0 || (is_daily && *time_s < after_s); day++) {
        *time_s = clock_s + (is_daily ? (first_day + day) * DAY_S : 0);
        for (size_t i = 0; i < record->setback_count && *time_s >= record->setbacks_s[i]; i++)
            *time_s += HOUR_S;
    }
    return NULL;
}
