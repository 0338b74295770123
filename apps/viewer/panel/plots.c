/* The measures as plots, in the panel or pinned over the picture. */
#include "apps/viewer/state.h"
#include "apps/viewer/ui/chart.h"

#include <math.h>
#include <string.h>

enum { PINNED_WIDTH = 290 };

/* A rate is a mean over at least this, so that slow motion does not make it noisier. */
static const double GAUGE_WINDOW_S = 0.2;

static const struct {
    const char *name, *title;
} plots[PLOT_COUNT] = {[PLOT_SIZES] = {"sizes", "Drop sizes"},
                       [PLOT_WATER] = {"water", "Water budget"},
                       [PLOT_GAUGES] = {"gauges", "Gauges"},
                       [PLOT_STEP] = {"stages", "Time of a step"},
                       [PLOT_PICTURE] = {"passes", "Time of a picture"}};

static void plot_sizes(const Viewer *viewer)
{
    const Sizes *sizes = &viewer->measures.sizes;
    const Value law = value_of(viewer, "rain.distribution");
    const Line counted = line_of("%.4g in a m³", sizes->counted_per_m3),
               theory = line_of("%.4g in a m³", sizes->theory_per_m3);
    const double half_mm = (sizes->diameter_mm[1] - sizes->diameter_mm[0]) / 2;
    const Axes axes = {"diameter",  "mm", "raindrops",
                       "1/(m³ mm)", 0,    sizes->diameter_mm[SIZE_BINS - 1] + half_mm,
                       true};
    const Series series[] = {{"counted", series_color(0), MARK_DOTS, SIZE_BINS, sizes->diameter_mm,
                              sizes->counted, sizes->error, counted.text},
                             {law.text, series_color(1), MARK_LINE, SIZE_BINS, sizes->diameter_mm,
                              sizes->theory, NULL, theory.text}};
    chart("sizes", &axes, series, 2);
}

static Axes time_axes(const Measures *measures, const char *name, const char *unit)
{
    return (Axes){"time",
                  "s",
                  name,
                  unit,
                  measures->samples[0].time_s,
                  measures->samples[measures->sample_count - 1].time_s,
                  false};
}

/* After a spin-up the totals dwarf what changes, so the lines start from zero. */
static void plot_water(const Measures *measures)
{
    const json_t *water = json_object_get(measures->report, "water_m3");
    const int count = measures->sample_count;
    double times_s[MAX_SAMPLES], litres[WATER_PARTS][MAX_SAMPLES];
    Line names[WATER_PARTS], totals[WATER_PARTS];
    Series series[WATER_PARTS];
    for (int part = 0; part < WATER_PARTS; part++) {
        for (int i = 0; i < count; i++) {
            times_s[i] = measures->samples[i].time_s;
            litres[part][i] =
                1e3 * (measures->samples[i].water_m3[part] - measures->samples[0].water_m3[part]);
        }
        names[part] = spaced(water_parts[part]);
        totals[part] = line_of("%.4g L (%+.3g)", 1e3 * number_in(water, water_parts[part]),
                               litres[part][count - 1]);
        series[part] = (Series){names[part].text, series_color(part), MARK_LINE, count,
                                times_s,          litres[part],       NULL,      totals[part].text};
    }
    const Line name = line_of("change since %.6g s", times_s[0]);
    const Axes axes = time_axes(measures, name.text, "L");
    chart("water", &axes, series, WATER_PARTS);
    legend_row("water", &(Series){.name = "entered", .mark = MARK_NONE},
               line_of("%.4g L", 1e3 * number_in(water, "entered")).text);
    legend_row("water", &(Series){.name = "imbalance", .mark = MARK_NONE},
               line_of("%.4g L", 1e3 * number_in(water, "imbalance")).text);
}

static Line gauge_summary(const Measures *measures, const char *name)
{
    const json_t *gauge = json_object_get(json_object_get(measures->report, "gauges"), name);
    return line_of("mean %.4g mm/h", number_in(gauge, "rate_mm_h"));
}

static double gauge_rate_mm_h(const Measures *measures, int gauge, int index)
{
    const Sample *samples = measures->samples, *end = &samples[index], *start = end;
    while (start > samples && end->time_s - start->time_s < GAUGE_WINDOW_S)
        start--;
    return start == end ? NAN
                        : 3600 * (end->gauge_mm[gauge] - start->gauge_mm[gauge]) /
                              (end->time_s - start->time_s);
}

static void plot_gauges(const Viewer *viewer)
{
    const Measures *measures = &viewer->measures;
    const ombro_scene *scene = ombro_world_scene(viewer->session.world);
    const Sample *samples = measures->samples;
    const int count = measures->sample_count;
    double times_s[MAX_SAMPLES], rates_mm_h[PLOTTED_GAUGES + 1][MAX_SAMPLES];
    Line summaries[PLOTTED_GAUGES + 1];
    Series series[PLOTTED_GAUGES + 1];
    const char *name;
    int gauge = 0;
    for (; gauge < PLOTTED_GAUGES && (name = ombro_scene_item_name(scene, "gauges", (size_t)gauge));
         gauge++) {
        for (int i = 0; i < count; i++)
            rates_mm_h[gauge][i] = gauge_rate_mm_h(measures, gauge, i);
        summaries[gauge] = gauge_summary(measures, name);
        series[gauge] = (Series){name,    series_color(gauge), MARK_LINE, count,
                                 times_s, rates_mm_h[gauge],   NULL,      summaries[gauge].text};
    }
    if (gauge == 0) {
        ui_text("gauges", FAINT_INK,
                "This scene has no gauge. Add one under Parameters, in gauges.");
        return;
    }
    for (int i = 0; i < count; i++) {
        times_s[i] = samples[i].time_s;
        rates_mm_h[gauge][i] = samples[i].rate_mm_h;
    }
    summaries[gauge] = line_of("%g mm/h", samples[count - 1].rate_mm_h);
    series[gauge] = (Series){"rain as set", FAINT_INK,         MARK_DASHES, count,
                             times_s,       rates_mm_h[gauge], NULL,        summaries[gauge].text};
    const Axes axes = time_axes(measures, "rain rate", "mm/h");
    chart("gauges", &axes, series, gauge + 1);
    for (; (name = ombro_scene_item_name(scene, "gauges", (size_t)gauge)); gauge++)
        legend_row("gauges", &(Series){.name = name, .mark = MARK_NONE},
                   gauge_summary(measures, name).text);
}

static void plot(Viewer *viewer, PlotKind kind)
{
    Measures *measures = &viewer->measures;
    const char *name = plots[kind].name;
    measures->is_shown[kind] = true;
    if (viewer->session.reader && kind != PLOT_SIZES && kind != PLOT_PICTURE)
        ui_text(name, FAINT_INK, "Not in a trace. Run on from a frame to see it.");
    else if (kind == PLOT_STEP && !measures->stages_s)
        ui_text(name, FAINT_INK, "Measured while the world steps.");
    else if (measures->sample_count == 0)
        ui_text(name, FAINT_INK, "Not measured yet.");
    else if (kind == PLOT_SIZES)
        plot_sizes(viewer);
    else if (kind == PLOT_WATER)
        plot_water(measures);
    else if (kind == PLOT_GAUGES)
        plot_gauges(viewer);
    else
        time_bars(name, kind == PLOT_STEP ? measures->stages_s : measures->passes_s);
}

static const char *note_of(const Viewer *viewer, PlotKind kind)
{
    const bool is_on_gpu = kind == PLOT_STEP
                               ? strcmp(text_in(viewer->measures.report, "backend"), "cuda") == 0
                               : !viewer->picture.is_software;
    return kind != PLOT_STEP && kind != PLOT_PICTURE ? "" : is_on_gpu ? "GPU" : "CPU";
}

static void lay_out_counts(const Measures *measures)
{
    const json_t *particles = json_object_get(measures->report, "particles");
    const double weight = number_in(particles, "rain_weight");
    const Line each = weight > 1 ? line_of("; one is %.0f raindrops", weight) : line_of("%s", "");
    ui_text("particles", FAINT_INK,
            line_of("%s particles in the air%s", count_text(number_in(particles, "airborne")).text,
                    each.text)
                .text);
}

void lay_out_plots(Viewer *viewer)
{
    bool *is_pinned = viewer->panel.is_pinned;
    lay_out_counts(&viewer->measures);
    for (PlotKind kind = 0; kind < PLOT_COUNT; kind++) {
        if (!ui_section(line_of("plot.%s", plots[kind].name).text, plots[kind].title,
                        note_of(viewer, kind), true))
            continue;
        if (!is_pinned[kind])
            plot(viewer, kind);
        const char *action =
            is_pinned[kind] ? "Take it off the picture" : "Pin it over the picture";
        is_pinned[kind] ^= text_button(line_of("plot.%s.pin", plots[kind].name).text, action);
    }
}

/* They fill columns from the top left, as far as there is room. */
void lay_out_pinned_plots(Viewer *viewer, Box room)
{
    Panel *panel = &viewer->panel;
    const float width = ui_px(PINNED_WIDTH), gap = ui_px(8);
    Point corner = {room.x, room.y};
    for (PlotKind kind = 0; kind < PLOT_COUNT; kind++) {
        if (!panel->is_pinned[kind])
            continue;
        if (corner.y > room.y && corner.y + panel->pinned_height[kind] > room.y + room.height)
            corner = (Point){corner.x + width + gap, room.y};
        if (corner.x + width > room.x + room.width + gap)
            break;
        ui_begin_window(plots[kind].name, (Box){corner.x, corner.y, width, 0}, false);
        const Box title = ui_room();
        ui_label(title, 0, INK, false, plots[kind].title);
        ui_space(title.width - title.height - ui_spacing());
        ui_beside();
        panel->is_pinned[kind] =
            !icon_button(line_of("plot.%s.unpin", plots[kind].name).text, ICON_CLOSE, 0, NULL);
        plot(viewer, kind);
        const float height = ui_room().y + ui_px(4) - corner.y;
        viewer->is_panel_stale |= height != panel->pinned_height[kind];
        panel->pinned_height[kind] = height;
        corner.y += height + gap;
        ui_end_window();
    }
}
