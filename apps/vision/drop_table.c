#include "apps/vision/labels.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The first two are of 64 bits, and the rest floats. */
static const struct {
    const char *name, *headings;
    size_t width;
} COLUMNS[] = {{"id", "id", 1},
               {"position", "position_x_m,position_y_m,position_z_m", 3},
               {"velocity", "velocity_x_m_s,velocity_y_m_s,velocity_z_m_s", 3},
               {"diameter", "diameter_m", 1},
               {"weight", "weight", 1},
               {"start", "start_x_px,start_y_px", 2},
               {"end", "end_x_px,end_y_px", 2},
               {"depth", "depth_m", 1},
               {"radius", "radius_px", 1},
               {"opacity", "opacity", 1},
               {"visible", "visible", 1}};

/* The columns lie one after another. */
static size_t start_of(const DropTable *table, size_t column)
{
    size_t row_bytes = 0;
    for (size_t i = 0; i < column; i++)
        row_bytes += COLUMNS[i].width * (i < 2 ? sizeof(double) : sizeof(float));
    return row_bytes * table->count;
}

ombro_status read_drop_table(ombro_renderer *renderer, DropTable *table, ombro_error *error)
{
    TRY(ombro_renderer_read_drops(renderer, "id", NULL, 0, &table->count, error));
    table->columns = malloc(start_of(table, COUNT_OF(COLUMNS)) + 1);
    if (!table->columns)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        TRY(ombro_renderer_read_drops(
            renderer, COLUMNS[i].name, table->columns + start_of(table, i),
            start_of(table, i + 1) - start_of(table, i), &table->count, error));
    return OMBRO_OK;
}

static void write_row(FILE *stream, const DropTable *table, size_t row)
{
    const double *position_m = (const double *)(table->columns + start_of(table, 1)) + 3 * row;
    fprintf(stream, "%" PRId64 ",%.6f,%.6f,%.6f", ((const int64_t *)table->columns)[row],
            position_m[0], position_m[1], position_m[2]);
    for (size_t column = 2; column < COUNT_OF(COLUMNS); column++) {
        const float *values = (const float *)(table->columns + start_of(table, column));
        for (size_t i = 0; i < COLUMNS[column].width; i++)
            fprintf(stream, ",%.7g", values[row * COLUMNS[column].width + i]);
    }
    fputc('\n', stream);
}

static void write_table(FILE *stream, const void *content)
{
    const DropTable *table = content;
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        fprintf(stream, "%s%c", COLUMNS[i].headings, i + 1 < COUNT_OF(COLUMNS) ? ',' : '\n');
    for (size_t row = 0; row < table->count; row++)
        write_row(stream, table, row);
}

ombro_status save_drop_table(const DropTable *table, const char *path, uint32_t flags,
                             ombro_error *error)
{
    return file_print(path, write_table, table, flags, error);
}
