/* The disdrometers' figures over time, as CSV. Rows are flushed as they come. */
#include "sim/base/csv.h"
#include "sim/base/text.h"
#include "sim/world/disdrometers.h"

#include <errno.h>
#include <stdlib.h>

struct ombro_disdrometers {
    const ombro_world *world; /* only to be compared */
    char *path;
    FILE *file;
    uint64_t step; /* of the last rows */
    DropSums sums[MAX_DISDROMETERS];
};

static ombro_status flush(const ombro_disdrometers *readings, ombro_error *error)
{
    return fflush(readings->file) == 0 && !ferror(readings->file)
               ? OMBRO_OK
               : FAIL(error, OMBRO_IO_ERROR, "%s: cannot write it: %s", readings->path,
                      strerror(errno));
}

static void print_header(FILE *file, bool has_times)
{
    fputs(has_times ? "disdrometer,time,start_s,end_s,record_mm_h" : "disdrometer,start_s,end_s",
          file);
    for (const FigureName *named = drop_figure_names; named->name; named++)
        fprintf(file, ",%s", named->name);
    for (int i = 0; i < 2 * DISDROMETER_CLASSES; i++) {
        char name[32];
        text_print(name, sizeof name, ",%c_%g", "nv"[i / DISDROMETER_CLASSES],
                   class_middle_mm(&parsivel_classes, i % DISDROMETER_CLASSES));
        fputs(name, file);
    }
    fputc('\n', file);
}

static ombro_status remember(ombro_disdrometers *readings, const ombro_world *world,
                             ombro_error *error)
{
    readings->step = world->steps;
    memcpy(readings->sums, world->audit.drop_sums,
           world->sim.disdrometers.count * sizeof(DropSums));
    return flush(readings, error);
}

/* Without a draft, the rows go nowhere: another rank writes them. */
static ombro_status begin(ombro_disdrometers *readings, ombro_world *world, Draft *draft,
                          ombro_error *error)
{
    readings->world = world;
    readings->file = fopen(draft ? draft->draft_path : "/dev/null", "we");
    if (!readings->file)
        return FAIL(error, OMBRO_IO_ERROR, "%s: cannot write it: %s", readings->path,
                    strerror(errno));
    print_header(readings->file, has_record(&world->scenery.rain));
    TRY(disdrometers_fetch(world, error));
    TRY(remember(readings, world, error));
    return draft ? draft_publish(draft, error) : OMBRO_OK;
}

ombro_status ombro_disdrometers_open(ombro_world *world, const char *path, uint32_t flags,
                                     ombro_disdrometers **readings, ombro_error *error)
{
    REQUIRE(world && path && readings, error);
    *readings = NULL;
    if (world->sim.disdrometers.count == 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: the scene has no disdrometer to read; add one, as with --set "
                    "disdrometers.mast.center_m=0,1,0",
                    path);
    Draft draft = {0};
    const bool is_written = world->sim.ranks.rank == 0;
    if (is_written)
        TRY(draft_begin(&draft, path, flags, error));
    ombro_disdrometers *made = calloc(1, sizeof *made);
    const ombro_status status = made && (made->path = strdup(path))
                                    ? begin(made, world, is_written ? &draft : NULL, error)
                                    : FAIL_MEMORY(error);
    draft_end(&draft);
    if (status == OMBRO_OK)
        *readings = made;
    else
        ombro_disdrometers_close(made, NULL);
    return status;
}

static ombro_status print_row(const ombro_disdrometers *readings, const ombro_world *world,
                              uint32_t index, ombro_error *error)
{
    FILE *file = readings->file;
    const MeasuredRain *rain = &world->scenery.rain;
    const double start_s = (double)readings->step * world->sim.step_s,
                 end_s = ombro_world_time_s(world);
    const DropFigures figures =
        disdrometer_figures(world, index, &readings->sums[index], end_s - start_s);
    char *name = csv_text_field(world->scene->lists[IN_DISDROMETERS].items[index].name);
    if (!name)
        return FAIL_MEMORY(error);
    fputs(name, file);
    free(name);
    if (has_record(rain))
        fprintf(file, ",%s", record_time_text(&rain->record, rain->start_s + end_s).text);
    csv_print_number(file, start_s, 12);
    csv_print_number(file, end_s, 12);
    if (has_record(rain))
        csv_print_number(file, measured_depth_mm(rain, start_s, end_s) * 3600 / (end_s - start_s),
                         6);
    for (const FigureName *named = drop_figure_names; named->name; named++)
        csv_print_number(file, drop_figure(&figures, named),
                         named->offset < offsetof(DropFigures, rate_mm_h) ? 15 : 6);
    for (int i = 0; i < DISDROMETER_CLASSES; i++)
        csv_print_number(file, figures.per_m3_mm[i], 6);
    for (int i = 0; i < DISDROMETER_CLASSES; i++)
        csv_print_number(file, figures.speeds_m_s[i], 4);
    fputc('\n', file);
    return OMBRO_OK;
}

ombro_status ombro_disdrometers_record(ombro_disdrometers *readings, ombro_world *world,
                                       ombro_error *error)
{
    REQUIRE(readings && world, error);
    if (world != readings->world)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: was opened for another world", readings->path);
    TRY(world_refuse_shown(world, "be read by disdrometers", error));
    if (world->steps <= readings->step)
        return OMBRO_OK;
    TRY(disdrometers_fetch(world, error));
    for (uint32_t i = 0; i < world->sim.disdrometers.count; i++)
        TRY(print_row(readings, world, i, error));
    return remember(readings, world, error);
}

ombro_status ombro_disdrometers_close(ombro_disdrometers *readings, ombro_error *error)
{
    if (!readings)
        return OMBRO_OK;
    const ombro_status status = !readings->file || fclose(readings->file) == 0
                                    ? OMBRO_OK
                                    : FAIL(error, OMBRO_IO_ERROR, "%s: cannot write it: %s",
                                           readings->path, strerror(errno));
    free(readings->path);
    free(readings);
    return status;
}
