/* The cases with water on glass: their panes and their drops. */
#include "apps/bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Drops that start to slide at 4 cm/s, and in time catch each other up. */
enum { SPECKS_PER_DROP = 48 };
static const double drop_m3 = 12e-9, spacing_m = 0.01, run_out_m = 0.2;

static size_t drops_in_row(double specks)
{
    return (size_t)ceil(sqrt(specks / SPECKS_PER_DROP));
}

void size_pane(ombro_scene *scene, double area_m2, double specks)
{
    const double width_m = specks > 0 ? spacing_m * (double)drops_in_row(specks) : sqrt(area_m2);
    set_numbers(scene, "panes.pane.size_m", "%.4f %.4f", width_m,
                width_m + (specks > 0) * run_out_m);
    if (specks > 0)
        set_numbers(scene, "glass.max_particles", "%.0f", 1.05 * specks + 100, 0);
}

ombro_status put_drops(ombro_world *world, double specks, ombro_error *error)
{
    const size_t count = (size_t)ceil(specks / SPECKS_PER_DROP), row = drops_in_row(specks);
    if (count == 0)
        return OMBRO_OK;
    double *chart_m = calloc(count, 3 * sizeof *chart_m);
    if (!chart_m) {
        snprintf(error->message, sizeof error->message, "out of memory; lower --scale");
        return OMBRO_NO_MEMORY;
    }
    double *volume_m3 = chart_m + 2 * count;
    for (size_t i = 0; i < count; i++) {
        chart_m[2 * i] = spacing_m * ((double)(i % row) + 0.5);
        chart_m[2 * i + 1] = run_out_m + spacing_m * (floor((double)i / (double)row) + 0.5);
        volume_m3[i] = drop_m3;
    }
    const ombro_glass_drops drops = {
        .size = sizeof drops, .count = count, .chart_m = chart_m, .volume_m3 = volume_m3};
    const ombro_status status = ombro_world_add_glass_drops(world, &drops, NULL, error);
    free(chart_m);
    return status;
}
