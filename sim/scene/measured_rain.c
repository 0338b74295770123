#include "sim/scene/measured_rain.h"

#include "sim/base/checksum.h"
#include "sim/base/text.h"

#include <math.h>
#include <string.h>

enum { LISTED_STORMS = 5, LISTED_READINGS = 1000 };

/* ---- Loading ---- */

static int choice_or_none(const Item *own, Key key)
{
    return item_given(own, key) ? (int)item_number(own, key) : -1;
}

/* It is written back, so that a saved scene keeps its range as the file grows. */
static ombro_status resolve_time(Item *own, Key key, const RainRecord *record, double after_s,
                                 double *time_s, Notes *notes, ombro_error *error)
{
    const bool is_start = key == RECORD_START;
    const char *text = item_text(own, key);
    const char *fault =
        item_given(own, key) ? record_read_time(record, text, after_s, time_s) : NULL;
    if (fault)
        return REFUSE(error, own, key, "is '%.80s'; %s", text, fault);
    if (!item_given(own, key))
        *time_s = is_start ? record->start_s : record->end_s;
    else if (is_start && *time_s >= record->end_s) /* a time of day may be before the first row's */
        record_read_time(record, text, floor(after_s / 86400) * 86400, time_s);
    if (is_start ? *time_s >= record->end_s : *time_s < after_s)
        return REFUSE(
            error, own, key,
            "is %.80s, which leaves nothing of a record from %s to %s; give %s time", text,
            record_time_text(record, is_start ? record->start_s : after_s - 1e-3).text,
            record_time_text(record, record->end_s).text, is_start ? "an earlier" : "a later");
    if (*time_s < record->start_s - 1e-3 || *time_s > record->end_s + 1e-3)
        notes_add(notes, "%s is %s, outside the record, and so is moved to its %s",
                  parameter_of(key)->key, record_time_text(record, *time_s).text,
                  is_start ? "start" : "end");
    *time_s = round(1e3 * fmin(fmax(*time_s, record->start_s), record->end_s)) / 1e3;
    return item_set(own, key, record_time_text(record, *time_s).text, NULL, NULL, error);
}

static uint64_t fingerprint_of(const MeasuredRain *rain)
{
    const RainRecord *record = &rain->record;
    uint64_t sum = 1;
    for (size_t i = record_spell_after(record, rain->start_s);
         i < record->spell_count && record->spells[i].start_s < rain->end_s; i++) {
        const Spell *spell = &record->spells[i];
        uint64_t bits[3 + sizeof(Spectrum) / sizeof(uint64_t)] = {0};
        memcpy(bits, (double[]){spell->start_s, spell->end_s, spell->rain.depth_mm},
               3 * sizeof *bits);
        if (spell->rain.spectrum != NO_SPECTRUM)
            memcpy(bits + 3, &record->spectra[spell->rain.spectrum], sizeof(Spectrum));
        sum = scrambled(sum, 0) + checksum_of(bits, sizeof *bits, 1, COUNT_OF(bits));
    }
    return sum;
}

static void note_doubts(const char *name, const MeasuredRain *rain, Notes *notes)
{
    const RainRecord *record = &rain->record;
    const RecordSums *sums = &rain->sums;
    if (sums->gaps > 0)
        notes_add(notes, "%s has %zu gap%s of %.4g h in all, %s; the longest is %.4g h from %s",
                  name, sums->gaps, sums->gaps > 1 ? "s" : "", sums->gap_s / 3600,
                  record->is_cumulative ? "over which its total's rise is spread"
                                        : "in which no rain falls",
                  sums->longest_gap_s / 3600,
                  record_time_text(record, sums->longest_gap_start_s).text);
    if (sums->reported_mm > 0.01 && fabs(sums->compared_mm / sums->reported_mm - 1) > 0.1)
        notes_add(notes,
                  "%s: its counts give %.3g mm where its own rates give %.3g mm; it may have "
                  "snowed, or rain.record_interval_s is needed",
                  name, sums->compared_mm, sums->reported_mm);
    if (sums->kept_drops < 0.5 * sums->drops)
        notes_add(notes,
                  "%s: most of its particles do not fall as raindrops do; it may have snowed",
                  name);
}

ombro_status measured_rain_load(Item *own, MeasuredRain *rain, Notes *notes, ombro_error *error)
{
    const char *path = item_text(own, RAIN_RECORD);
    const RecordHints hints = {item_text(own, RECORD_COLUMN),
                               item_text(own, RECORD_STATION),
                               choice_or_none(own, RECORD_UNIT),
                               choice_or_none(own, RECORD_DATE_ORDER),
                               choice_or_none(own, RECORD_CUMULATIVE),
                               choice_or_none(own, RECORD_STAMPS),
                               item_number(own, RECORD_TIP),
                               item_number(own, RECORD_INTERVAL),
                               item_number(own, RECORD_SPEED_TOLERANCE)};
    RainRecord *record = &rain->record;
    TRY(record_load(path, &hints, record, notes, error));
    TRY(resolve_time(own, RECORD_START, record, record->start_s, &rain->start_s, notes, error));
    TRY(resolve_time(own, RECORD_END, record, rain->start_s + 1e-3, &rain->end_s, notes, error));
    rain->sums = record_sum(record, rain->start_s, rain->end_s);
    rain->fingerprint = fingerprint_of(rain);
    note_doubts(strrchr(item_text(own, RAIN_RECORD), '/') + 1, rain, notes);
    const double duration_s =
        fmin(rain->end_s - rain->start_s, parameter_of(SIM_DURATION)->described.maximum);
    return item_given(own, SIM_DURATION) ? OMBRO_OK
                                         : item_set_numbers(own, SIM_DURATION, &duration_s, error);
}

static double share_left_out(double kept, double all)
{
    return all > 0 ? 1 - kept / all : 0;
}

ombro_status measured_rain_admit(const Item *own, const MeasuredRain *rain, Notes *notes,
                                 ombro_error *error)
{
    const RainRecord *record = &rain->record;
    const RecordSums *sums = &rain->sums;
    const char *path = item_text(own, RAIN_RECORD), *name = strrchr(path, '/') + 1;
    const double peak_mm_h = sums->peak ? spell_rate_mm_h(sums->peak) : 0,
                 most_mm_h = parameter_of(RAIN_RATE)->described.maximum;
    if (sums->peak && peak_mm_h > most_mm_h)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s:%u: gives %.0f mm/h at %s, past the limit of %g; check rain.record_unit, "
                    "mend the row, or choose a range without it",
                    path, sums->peak->line, peak_mm_h,
                    record_time_text(record, sums->peak->end_s).text, most_mm_h);
    notes_add(notes, "rain.rate_mm_h follows %s from %s to %s: %.4g mm, at up to %.4g mm/h", name,
              record_time_text(record, rain->start_s).text,
              record_time_text(record, rain->end_s).text, sums->depth_mm, peak_mm_h);
    if (sums->kept_drops < sums->drops)
        notes_add(
            notes,
            "%s: %.0f of %.0f particles, with %.2g%% of the water, are left out as too large, "
            "too fast or too slow for rain",
            name, sums->drops - sums->kept_drops, sums->drops,
            100 * share_left_out(sums->depth_mm, sums->unfiltered_mm));
    return OMBRO_OK;
}

void measured_rain_note_length(const Item *own, const MeasuredRain *rain, Notes *notes)
{
    const RainRecord *record = &rain->record;
    Storm storm;
    if (item_number(own, SIM_DURATION) > 86400 &&
        record_find_storms(record, rain->start_s, rain->end_s, &storm, 1))
        notes_add(
            notes,
            "that is a long run; its largest storm alone is --set 'rain.record_start=%s' --set "
            "'rain.record_end=%s'",
            record_time_text(record, storm.start_s).text,
            record_time_text(record, storm.end_s).text);
}

/* ---- Replaying ---- */

const Spell *measured_spell_at(const MeasuredRain *rain, uint64_t step, double step_s)
{
    const double time_s = rain->start_s + ((double)step + 0.5) * step_s;
    const size_t index = record_spell_after(&rain->record, time_s);
    const Spell *spell = index < rain->record.spell_count ? &rain->record.spells[index] : NULL;
    return spell && time_s < rain->end_s && spell->start_s <= time_s && spell->rain.depth_mm > 0
               ? spell
               : NULL;
}

MeasuredSizes measured_sizes(const MeasuredRain *rain, const Spell *spell)
{
    return spell && spell->rain.spectrum != NO_SPECTRUM
               ? (MeasuredSizes){rain->record.classes, &rain->record.spectra[spell->rain.spectrum]}
               : (MeasuredSizes){NULL, NULL};
}

double measured_depth_mm(const MeasuredRain *rain, double from_s, double to_s)
{
    return record_sum(&rain->record, fmin(rain->start_s + from_s, rain->end_s),
                      fmin(rain->start_s + to_s, rain->end_s))
        .depth_mm;
}

/* ---- As JSON ---- */

static json_t *describe_span(const RainRecord *record, double start_s, double end_s)
{
    return json_pack("{ss ss}", "start", record_time_text(record, start_s).text, "end",
                     record_time_text(record, end_s).text);
}

static json_t *describe_storms(const MeasuredRain *rain)
{
    Storm storms[LISTED_STORMS];
    json_t *list = json_array();
    const size_t count =
        record_find_storms(&rain->record, rain->start_s, rain->end_s, storms, LISTED_STORMS);
    for (size_t i = 0; i < count; i++) {
        json_t *storm = describe_span(&rain->record, storms[i].start_s, storms[i].end_s);
        json_object_update_new(storm, json_pack("{sf sf}", "depth_mm", storms[i].depth_mm,
                                                "peak_mm_h", storms[i].peak_mm_h));
        json_array_append_new(list, storm);
    }
    return list;
}

static json_t *describe_gaps(const MeasuredRain *rain)
{
    json_t *list = json_array();
    for (size_t i = 0; i < rain->record.gap_count && json_array_size(list) < LISTED_READINGS; i++) {
        const RecordGap gap = rain->record.gaps[i];
        if (gap.end_s > rain->start_s && gap.start_s < rain->end_s)
            json_array_append_new(list, describe_span(&rain->record, gap.start_s, gap.end_s));
    }
    return list;
}

static json_t *describe_readings(const MeasuredRain *rain)
{
    const RainRecord *record = &rain->record;
    const size_t first = record_spell_after(record, rain->start_s);
    if (record_spell_after(record, rain->end_s) - first > LISTED_READINGS)
        return NULL;
    json_t *list = json_array();
    for (size_t i = first; i < record->spell_count && record->spells[i].start_s < rain->end_s;
         i++) {
        const Spell *spell = &record->spells[i];
        json_t *row = describe_span(record, spell->start_s, spell->end_s);
        json_object_set_new(row, "rate_mm_h", json_real(spell_rate_mm_h(spell)));
        if (record->classes)
            json_object_update_new(
                row, json_pack("{sf so* sf}", "unfiltered_mm_h",
                               spell->rain.unfiltered_mm * 3600 / (spell->end_s - spell->start_s),
                               "reported_mm_h", json_real(spell->rain.reported_mm_h), "particles",
                               spell->rain.drops));
        json_array_append_new(list, row);
    }
    return list;
}

json_t *describe_measured_rain(const MeasuredRain *rain, bool is_whole)
{
    const RainRecord *record = &rain->record;
    const RecordSums *sums = &rain->sums;
    json_t *facts = json_pack("{ss ss sI}", "type", "rain record", "instrument",
                              record->classes ? record->classes->instrument : "gauge", "records",
                              (json_int_t)record->readings);
    json_object_update_new(facts, describe_span(record, rain->start_s, rain->end_s));
    json_object_update_new(facts,
                           json_pack("{sf sf sf sI sf}", "interval_s", record->interval_s,
                                     "depth_mm", sums->depth_mm, "peak_mm_h",
                                     sums->peak ? spell_rate_mm_h(sums->peak) : 0.0, "gap_count",
                                     (json_int_t)sums->gaps, "gap_s", sums->gap_s));
    json_object_update_new(
        facts,
        record->classes
            ? json_pack("{sf sf sf sf}", "unfiltered_mm", sums->unfiltered_mm, "particles",
                        sums->drops, "filtered_particle_share",
                        share_left_out(sums->kept_drops, sums->drops), "filtered_water_share",
                        share_left_out(sums->depth_mm, sums->unfiltered_mm))
            : json_pack("{ss ss sb}", "column", record->column, "unit",
                        gauge_unit_name(record->unit), "cumulative", record->is_cumulative));
    if (is_whole)
        json_object_update_new(facts,
                               json_pack("{so so so*}", "storms", describe_storms(rain), "gaps",
                                         describe_gaps(rain), "readings", describe_readings(rain)));
    return facts;
}
