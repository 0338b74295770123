#include "apps/viewer/measures.h"

#include "apps/cli/graphics.h"

#include <ombro/query.h>

#include <math.h>
#include <string.h>

/* The ground's water moves every few steps, so one step would not be typical. */
enum { TIMED_STEPS = 10, MAX_STAGES = 32 };

static const double MIN_INTERVAL_S = 0.25;

/* The share of the wall clock that measuring may take, with a plot shown and without. */
static const double SHOWN_SHARE = 0.05, HIDDEN_SHARE = 0.01;

const char *const water_parts[WATER_PARTS] = {"airborne",   "on_surfaces", "absorbed",
                                              "evaporated", "left",        "resolved"};

void measures_clear(Measures *measures)
{
    json_decref(measures->report);
    json_decref(measures->stages_s);
    json_decref(measures->passes_s);
    json_decref(measures->stage_sums_s);
    *measures = (Measures){0};
}

void measures_outdate(Measures *measures)
{
    memset(measures->is_current, 0, sizeof measures->is_current);
}

static void replace(json_t **held, json_t *value)
{
    json_decref(*held);
    *held = value;
}

ombro_status measures_step(Measures *measures, ombro_world *world, ombro_error *error)
{
    measures_outdate(measures);
    if (!measures->is_shown[PLOT_STEP] || measures->timed_steps >= TIMED_STEPS)
        return ombro_world_step(world, error);
    double step_s = 0, stage_s[MAX_STAGES] = {0};
    const ombro_status status = ombro_world_step_timed(world, &step_s, stage_s, MAX_STAGES, error);
    if (measures->timed_steps++ == 0)
        replace(&measures->stage_sums_s, json_object());
    for (size_t i = 0; i < MAX_STAGES && ombro_stage_name(i); i++)
        json_object_set_new(
            measures->stage_sums_s, ombro_stage_name(i),
            json_real(number_in(measures->stage_sums_s, ombro_stage_name(i)) + stage_s[i]));
    return status;
}

static void take_stages(Measures *measures)
{
    if (measures->timed_steps == 0)
        return;
    const char *stage;
    json_t *sum_s;
    replace(&measures->stages_s, json_object());
    json_object_foreach(measures->stage_sums_s, stage, sum_s)
    {
        json_object_set_new(measures->stages_s, stage,
                            json_real(json_number_value(sum_s) / measures->timed_steps));
    }
    measures->timed_steps = measures->timed_steps < TIMED_STEPS ? measures->timed_steps : 0;
}

/* A fixed size lies in the middle of a bin. */
static void choose_bins(const ombro_world *world, double *low_mm, double *width_mm)
{
    const char *distribution = "";
    ombro_scene_get_text(ombro_world_scene(world), "rain.distribution", &distribution, NULL);
    if (strcmp(distribution, "fixed") == 0) {
        *width_mm = 2 * world_number(world, "rain.diameter_mm") / (SIZE_BINS + 3);
        *low_mm = *width_mm;
    } else {
        *low_mm = world_number(world, "rain.min_diameter_mm");
        *width_mm = (world_number(world, "rain.max_diameter_mm") - *low_mm) / SIZE_BINS;
    }
}

static ombro_status take_sizes(Sizes *sizes, ombro_world *world, ombro_error *error)
{
    double low_mm, width_mm, volume_m3 = 0;
    double edges_m[SIZE_BINS + 1], drops[SIZE_BINS], particles[SIZE_BINS], theory[SIZE_BINS];
    choose_bins(world, &low_mm, &width_mm);
    for (int i = 0; i <= SIZE_BINS; i++)
        edges_m[i] = 1e-3 * (low_mm + i * width_mm);
    ombro_status status = ombro_world_count_sizes(world, OMBRO_KIND_RAIN, edges_m, SIZE_BINS, drops,
                                                  particles, error);
    status = status ? status : ombro_world_rain_volume(world, &volume_m3, error);
    status =
        status ? status
               : ombro_scene_spectrum(ombro_world_scene(world), edges_m, SIZE_BINS, theory, error);
    *sizes = (Sizes){0};
    for (int i = 0; status == OMBRO_OK && i < SIZE_BINS; i++) {
        const double per_m3 = volume_m3 > 0 ? drops[i] / volume_m3 : 0;
        sizes->diameter_mm[i] = low_mm + (i + 0.5) * width_mm;
        sizes->counted[i] = per_m3 / width_mm;
        sizes->error[i] = sizes->counted[i] / sqrt(fmax(particles[i], 1));
        sizes->theory[i] = theory[i] / width_mm;
        sizes->counted_per_m3 += per_m3;
        sizes->theory_per_m3 += theory[i];
    }
    return status;
}

/* The last sample is overwritten until it is far enough from the one before. */
static void add_sample(Measures *measures, const Sample *sample)
{
    Sample *samples = measures->samples;
    int count = measures->sample_count;
    while (count > 0 && samples[count - 1].time_s >= sample->time_s)
        count--;
    if (count > 1 && samples[count - 1].time_s - samples[count - 2].time_s < measures->spacing_s)
        count--;
    if (count == MAX_SAMPLES) {
        count /= 2;
        for (int i = 0; i < count; i++)
            samples[i] = samples[2 * i];
        measures->spacing_s = (sample->time_s - samples[0].time_s) / count;
    }
    samples[count] = *sample;
    measures->sample_count = count + 1;
}

static ombro_status take_report(Measures *measures, ombro_world *world, ombro_error *error)
{
    char *text = NULL;
    const ombro_status status = ombro_world_report(world, &text, error);
    if (status != OMBRO_OK)
        return status;
    replace(&measures->report, adopt_json(text));
    Sample sample = {.time_s = ombro_world_time_s(world),
                     .rate_mm_h = world_number(world, "rain.rate_mm_h")};
    for (int i = 0; i < WATER_PARTS; i++)
        sample.water_m3[i] =
            number_in(json_object_get(measures->report, "water_m3"), water_parts[i]);
    const char *name;
    for (size_t i = 0; i < PLOTTED_GAUGES &&
                       (name = ombro_scene_item_name(ombro_world_scene(world), "gauges", i));
         i++)
        sample.gauge_mm[i] = number_in(
            json_object_get(json_object_get(measures->report, "gauges"), name), "depth_mm");
    add_sample(measures, &sample);
    return OMBRO_OK;
}

static ombro_status take_passes(Measures *measures, ombro_renderer *renderer, ombro_error *error)
{
    char *text = NULL;
    const ombro_status status = ombro_renderer_report(renderer, &text, error);
    json_t *report = status == OMBRO_OK ? adopt_json(text) : NULL;
    replace(&measures->passes_s, json_incref(json_object_get(report, "passes_s")));
    json_decref(report);
    return status;
}

static ombro_status take(Measures *measures, PlotKind plot, ombro_world *world,
                         ombro_renderer *renderer, ombro_error *error)
{
    if (plot == PLOT_STEP)
        take_stages(measures);
    return plot == PLOT_SIZES     ? take_sizes(&measures->sizes, world, error)
           : plot == PLOT_WATER   ? take_report(measures, world, error)
           : plot == PLOT_PICTURE ? take_passes(measures, renderer, error)
                                  : OMBRO_OK;
}

ombro_status measures_take(Measures *measures, ombro_world *world, ombro_renderer *renderer,
                           bool is_urgent, bool *is_new, ombro_error *error)
{
    const double started_s = clock_s();
    if (started_s < measures->due_s && !is_urgent)
        return OMBRO_OK;
    ombro_status status = OMBRO_OK;
    bool is_any_shown = false;
    for (PlotKind plot = 0; plot < PLOT_COUNT && status == OMBRO_OK; plot++) {
        is_any_shown |= measures->is_shown[plot];
        if (measures->is_current[plot] || !(measures->is_shown[plot] || plot == PLOT_WATER))
            continue;
        status = take(measures, plot, world, renderer, error);
        *is_new = measures->is_current[plot] = true;
    }
    const double taken_s = clock_s() - started_s;
    measures->due_s =
        started_s + fmax(MIN_INTERVAL_S, taken_s / (is_any_shown ? SHOWN_SHARE : HIDDEN_SHARE));
    return status;
}
