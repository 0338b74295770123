/* A sweep as a figure. */
#include "apps/bench/bench.h"
#include "apps/cli/folder.h"
#include "apps/validate/plot/plot.h"

#include <string.h>

static bool write_plot(FILE *stream, const void *plot)
{
    return plot_write(stream, plot);
}

bool may_plot(const Bench *bench, const char *folder, const BenchSweep *sweep)
{
    return may_write(path_in(folder, sweep->name, "svg").text, write_flags(bench->arguments));
}

bool plot_sweep(const Bench *bench, const char *folder, const BenchSweep *sweep)
{
    PlotMark times[MAX_SWEEP_POINTS], floors[MAX_SWEEP_POINTS];
    const json_t *cases = json_object_get(bench->output, "cases");
    const char *whole = "step";
    size_t count = 0, floor_count = 0;
    for (size_t i = 0; i < json_array_size(cases) && count < MAX_SWEEP_POINTS; i++) {
        const json_t *result = json_array_get(cases, i);
        if (strcmp(text_in(result, "sweep"), sweep->name) != 0)
            continue;
        whole = json_object_get(result, "frame") ? "frame" : "step";
        const json_t *summary = json_object_get(result, whole);
        const double x = figure_at(result, sweep->figure), floor_s = number_in(result, "floor_s");
        times[count++] =
            (PlotMark){x, 1e3 * number_in(summary, "median_s"), 1e3 * number_in(summary, "p10_s"),
                       1e3 * number_in(summary, "p90_s")};
        if (floor_s > 0)
            floors[floor_count++] = (PlotMark){x, 1e3 * floor_s, 0, 0};
    }
    const bool is_in_millions = count > 0 && times[count - 1].x >= 1e6;
    for (size_t i = 0; is_in_millions && i < count; i++)
        floors[i].x = times[i].x /= 1e6;
    char subtitle[400];
    snprintf(subtitle, sizeof subtitle, "%s; medians, with the 10th to 90th percentile",
             text_in(bench->output, "device"));
    /* The last is not drawn, and takes a linear axis down to zero. */
    const PlotSeries series[] = {
        {floor_count ? "Whole step" : NULL, PLOT_BOTH, 1, times, count},
        {floor_count ? "Copy floor" : NULL, PLOT_LINE, 0, floors, floor_count},
        {NULL, PLOT_LINE, 0, &(PlotMark){.x = count ? times[0].x : 1}, 1}};
    const PlotPanel panel = {
        {strcmp(whole, "step") == 0 ? "Step" : "Frame", "ms", !sweep->key}, 260, series, 3};
    const Plot plot = {sweep->title,
                       subtitle,
                       {sweep->label, is_in_millions ? "millions" : NULL, true},
                       &panel,
                       1};
    return write_whole(path_in(folder, sweep->name, "svg").text, write_plot, &plot);
}
