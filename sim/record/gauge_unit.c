/* What the values of a gauge's column mean: their unit, and whether they are a running total. */
#include "sim/base/text.h"
#include "sim/record/reading.h"

#include <math.h>

#define UNIT_REMEDY "--set rain.record_unit=mm, cm, in, tips, mm/h, mm/min, mm/day or in/h"

static const struct {
    const char *name, *phrases;
    double mm;       /* in one */
    double period_s; /* of a rate, or 0 */
} units[] = {
    [IN_MM] = {"mm", "mm,millim*,l m*,l qm,kg m*", 1, 0},
    [IN_CM] = {"cm", "cm", 10, 0},
    [IN_INCHES] = {"in", "in |,in tot,inch,inches,00045", 25.4, 0},
    [IN_TIPS] = {"tips", "tip,tips,event,events,count,counts,pulse*", 0, 0},
    [IN_MM_H] = {"mm/h", "mm h,mm hr,mm hour,mm per h*,mmh,mmhr,mmph,mm std,mm hod", 1, 3600},
    [IN_MM_MIN] = {"mm/min", "mm min,mm per min*", 1, 60},
    [IN_MM_DAY] = {"mm/day", "mm d,mm day,mm per day", 1, 86400},
    [IN_INCHES_H] = {"in/h", "in h,in hr,in hour,inch h*,inches h*,in per h*,inches per h*,iph",
                     25.4, 3600},
};

const char *gauge_unit_name(GaugeUnit unit)
{
    return units[unit].name;
}

bool has_rain_unit(const Label *label)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i].mm > 0 && label_has(label, units[i].phrases) &&
            (units[i].period_s > 0 || label_has(label, RAIN_WORDS)))
            return true;
    return false;
}

/* ---- What a depth is divided by ---- */

typedef struct Divisor {
    double count;  /* of `unit_s`; 0 if there is no divisor */
    double unit_s; /* 0 if it is not a time that we know */
} Divisor;

static double seconds_in(const char *word)
{
    static const struct {
        const char *phrases;
        double seconds;
    } times[] = {{"s,sec,secs,second*,sek*", 1},
                 {"min,mins,minut*,mn,分", 60},
                 {"h,hr,hrs,hour*,hora*,heure*,ora,uur,std,stunde*,hod,godz*,ч,時", 3600},
                 {"d,day*,tag,jour*,dia,día,giorno,dag,日", 86400},
                 {"wk,week*", 7 * 86400},
                 {"mo,mon,month*,monat*,mois,mes", 30.4 * 86400},
                 {"yr,year*", 365.25 * 86400}};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (word_is(word, times[i].phrases))
            return times[i].seconds;
    return 0;
}

/* From the word after a unit of depth: "/10 min", "per hour", "h-1" or "h". */
static Divisor divisor_at(const char *word)
{
    const bool is_divided = word_is(word, "/,per,pro,par,por");
    word = is_divided ? word_after(word) : word;
    const double number = *word >= '1' && *word <= '9' ? (double)strtol(word, NULL, 10) : 0;
    word = number > 0 ? word_after(word) : word;
    const Divisor divisor = {fmax(number, 1), seconds_in(word)};
    const bool is_inverse = text_starts_with(word_after(word), "- 1 ");
    /* These leave it a row's own depth. A word for rain begins the name in another language. */
    if (word_is(word, "|,m,qm,int,interval*,step,time*,period*,dt,rec,record,row,sample,site,"
                      "station,gauge,sensor," RAIN_WORDS))
        return (Divisor){0};
    return is_divided || is_inverse || (divisor.unit_s > 0 && number == 0) ? divisor : (Divisor){0};
}

static Divisor divisor_of(const Label *label, GaugeUnit unit)
{
    const char *depths = unit == IN_INCHES ? "in,inch,inches" : "mm,millim*,cm,qm";
    for (const char *word = word_after(label->words); *word; word = word_after(word)) {
        const char *square = word_after(word);
        square = word_is(square, "-") ? word_after(square) : square;
        const bool is_area = word_is(word, "m") && word_is(square, "2");
        const Divisor divisor = is_area                 ? divisor_at(word_after(square))
                                : word_is(word, depths) ? divisor_at(word_after(word))
                                                        : (Divisor){0};
        if (divisor.count > 0)
            return divisor;
    }
    return (Divisor){0};
}

/* The rate that a unit of depth makes with its divisor, if there is such a one. */
static GaugeUnit with_divisor(const Label *label, GaugeUnit unit)
{
    const Divisor divisor = divisor_of(label, unit);
    for (size_t i = 0; divisor.count == 1 && divisor.unit_s > 0 && i < COUNT_OF(units); i++)
        if (units[i].mm == units[unit].mm && units[i].period_s == divisor.unit_s)
            return (GaugeUnit)i;
    return unit;
}

/* A depth per some time is a row's own only if the rows are that far apart. */
static ombro_status refuse_other_divisor(const Reading *reading, GaugeUnit unit)
{
    const Divisor divisor = divisor_of(&reading->gauge, unit);
    const double period_s = divisor.count * divisor.unit_s;
    if (reading->hints->unit != UNIT_UNKNOWN || unit == IN_TIPS || divisor.count == 0 ||
        (period_s > 0 &&
         (reading->usual_step_s == 0 || fabs(reading->usual_step_s / period_s - 1) <= 0.1)))
        return OMBRO_OK;
    return BAD_RECORD(
        reading, "column '%s' is a depth per %s; say what a row holds with " UNIT_REMEDY,
        reading->gauge.name,
        period_s > 0 ? "another time than lies between its rows" : "something that is not known");
}

/* ---- What a unit is multiplied by ---- */

#define DEPTH_WORDS "mm,millim*,cm,in,inch,inches"

static bool is_number(const char *word)
{
    return *word >= '0' && *word <= '9';
}

/* A decimal or a power of ten beside a unit, as in "0.5 mm" or "mm*10"; a label has no points or
 * stars. Other numbers there are times, heights, or a gauge's own. */
static bool is_scaled(const Label *label)
{
    bool has_unit = false, has_factor = false;
    for (const char *word = word_after(label->words); *word; word = word_after(word)) {
        const char *next = word_after(word), *last = is_number(next) ? word_after(next) : next;
        const bool is_factor =
            word_is(word, "10,100,1000,e -") || (word_is(word, "0") && is_number(next)) ||
            (word_is(word, "|") && is_number(next) && word_is(last, DEPTH_WORDS));
        if (word_is(word, "|"))
            has_unit = has_factor = false;
        has_unit |= word_is(word, DEPTH_WORDS);
        has_factor |= is_factor && seconds_in(last) == 0 && !word_is(last, "m");
        if (has_unit && has_factor)
            return true;
    }
    return label_has(label, "0 01,1 10,1 100,x 10,x 100,tenth*,hundredth*,zehntel*,dixi*,décima*");
}

/* ---- Its meaning ---- */

static GaugeUnit unit_in_label(const Reading *reading)
{
    static const GaugeUnit order[] = {IN_MM_H, IN_MM_MIN, IN_MM_DAY, IN_INCHES_H,
                                      IN_MM,   IN_CM,     IN_INCHES, IN_TIPS};
    const Label *label = &reading->gauge;
    if (reading->is_tip_a_row)
        return IN_TIPS;
    /* A multiple of a unit, a rate that we do not know, or the size of a tip. */
    if (is_scaled(label) || label_has(label, "mm s,mm sec*,2 s,cm h*,mm tip,per tip"))
        return UNIT_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (!label_has(label, units[order[i]].phrases))
            continue;
        const GaugeUnit unit =
            units[order[i]].period_s > 0 ? order[i] : with_divisor(label, order[i]);
        return units[unit].period_s == 0 && label_has(label, "rate,intensity") ? UNIT_UNKNOWN
                                                                               : unit;
    }
    return UNIT_UNKNOWN;
}

static ombro_status choose_unit(Reading *reading, GaugeUnit *unit)
{
    const RecordHints *hints = reading->hints;
    *unit = hints->unit != UNIT_UNKNOWN ? hints->unit : unit_in_label(reading);
    *unit = *unit == UNIT_UNKNOWN && hints->tip_mm > 0 ? IN_TIPS : *unit;
    if (hints->tip_mm > 0 && *unit != IN_TIPS)
        notes_add(reading->notes,
                  "rain.record_tip_mm has no effect, as column '%s' is in %s; if it counts tips, "
                  "set rain.record_unit=tips",
                  reading->gauge.name, units[*unit].name);
    if (*unit == UNIT_UNKNOWN && reading->names_inches) {
        *unit = IN_INCHES;
        notes_add(reading->notes,
                  "%s: column '%s' is taken to be in inches, as the header names the USGS's "
                  "parameter 00045; rain.record_unit says otherwise",
                  reading->path, reading->gauge.name);
    }
    if (*unit == UNIT_UNKNOWN && is_scaled(&reading->gauge))
        return BAD_RECORD(reading,
                          "column '%s' seems to be in a multiple of a unit; if it has depths, say "
                          "what 1 stands for, as with --set rain.record_tip_mm=0.1; otherwise give "
                          "it a plain unit, in the file or with " UNIT_REMEDY,
                          reading->gauge.name);
    if (*unit == UNIT_UNKNOWN)
        return BAD_RECORD(reading, "column '%s' does not say its unit; give it with " UNIT_REMEDY,
                          reading->gauge.name);
    if (*unit == IN_TIPS && hints->tip_mm == 0)
        return BAD_RECORD(reading, "%s",
                          "counts the tips of a bucket, but not its size; give that with --set "
                          "rain.record_tip_mm=0.2, or 0.254 for a hundredth of an inch");
    return OMBRO_OK;
}

/* A sum over the last hour, logged more often than that, would be counted many times over. */
static ombro_status refuse_overlaps(const Reading *reading)
{
    const bool is_daily = label_has(&reading->gauge, "last 24,past 24,24 h*,per day"),
               is_hourly =
                   label_has(&reading->gauge, "last h*,past h*,last 1 h*,last 60,1 h*,per h*");
    if (reading->hints->unit != UNIT_UNKNOWN || reading->usual_step_s == 0 ||
        reading->usual_step_s > 0.8 * (is_daily    ? 86400
                                       : is_hourly ? 3600
                                                   : 0))
        return OMBRO_OK;
    return BAD_RECORD(
        reading,
        "column '%s' sums more time than lies between its rows; choose another with "
        "rain.record_column, or read it as a mean rate with --set rain.record_unit=%s",
        reading->gauge.name, is_daily ? "mm/day" : "mm/h");
}

ombro_status interpret_gauge(Reading *reading)
{
    RainRecord *record = reading->record;
    Entry *entries = reading->entries.items;
    text_print(record->column, sizeof record->column, "%s",
               reading->is_tip_a_row ? "" : reading->gauge.name);
    TRY(choose_unit(reading, &record->unit));
    const double period_s = units[record->unit].period_s;
    if (period_s == 0) {
        TRY(refuse_overlaps(reading));
        TRY(refuse_other_divisor(reading, record->unit));
    }
    Answer is_cumulative = reading->hints->is_cumulative;
    if (period_s > 0 && is_cumulative == YES)
        return BAD_RECORD(reading,
                          "column '%s' is a rate, in %s, and so no running total; change "
                          "rain.record_cumulative or rain.record_unit",
                          record->column, units[record->unit].name);
    if (is_cumulative == UNSAID)
        is_cumulative = period_s > 0 ? NO : guess_cumulative(reading);
    if (is_cumulative == UNSAID)
        return BAD_RECORD(reading,
                          "column '%s' may be a running total or each row's own rain; say which "
                          "with --set rain.record_cumulative=true or false",
                          record->column);
    record->is_cumulative = is_cumulative == YES;
    reading->is_per_second = period_s > 0;
    reading->is_event_log =
        reading->is_tip_a_row ||
        (record->is_cumulative ? reading->regular_share < 0.8
                               : period_s == 0 && are_values_alike(reading) &&
                                     reading->regular_share < 0.5 && reading->entries.count > 1);
    const double mm = (record->unit == IN_TIPS ? reading->hints->tip_mm : units[record->unit].mm) /
                      (period_s > 0 ? period_s : 1);
    for (Entry *entry = entries; entry < entries + reading->entries.count; entry++)
        entry->rain.unfiltered_mm = entry->rain.depth_mm *= mm;
    if (record->is_cumulative)
        take_differences(reading);
    return OMBRO_OK;
}
