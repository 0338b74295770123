/* A map as CSV, with a row for each cell. */
#include "sim/base/csv.h"
#include "sim/catch/map.h"

typedef struct Table {
    const ombro_catch *map;
    char **names; /* of the objects, as fields */
} Table;

static void print_header(FILE *stream, const ombro_catch *map, const char *rain_name)
{
    fprintf(stream,
            "cell,object,facing,is_open,x_m,y_m,z_m,normal_x,normal_y,normal_z,area_m2,ratio,"
            "error,%s",
            rain_name);
    for (uint32_t i = 0; i < map->catching.class_count; i++) {
        const Words label = size_label(&map->now.classes[i]);
        fprintf(stream, ",ratio_%s,error_%s", label.text, label.text);
    }
    fputc('\n', stream);
}

static void print_table(FILE *stream, const void *content)
{
    const Table *table = content;
    const ombro_catch *map = table->map;
    const char *rain_name;
    const double rain = reference_rain(map, &rain_name);
    print_header(stream, map, rain_name);
    for (size_t cell = 0; cell < map_cell_count(map); cell++) {
        double values[MAX_CATCH_CLASSES];
        fprintf(stream, "%zu,%s,%s,%d", cell, table->names[map_cells(map)[cell].object],
                facing_name(cell_facing(map, cell)), cell_is_open(map, cell));
        cell_values(map, "position", cell, values);
        place_in_file(map, values);
        for (size_t i = 0; i < 3; i++)
            csv_print_number(stream, round(1e5 * map->file_unit_m * values[i]) / 1e5, 14);
        cell_values(map, "normal", cell, values);
        turn_into_file(map, values);
        for (size_t i = 0; i < 3; i++)
            csv_print_number(stream, round(1e4 * values[i]) / 1e4, 4);
        const Estimate all = cell_estimate(map, cell);
        csv_print_number(stream, map_cells(map)[cell].area_m2, 6);
        csv_print_number(stream, all.ratio, 5);
        csv_print_number(stream, all.error, 3);
        csv_print_number(stream, all.ratio * rain, 5);
        for (uint32_t i = 0; i < map->catching.class_count; i++) {
            csv_print_number(stream, size_estimate(map, cell, i).ratio, 5);
            csv_print_number(stream, size_estimate(map, cell, i).error, 3);
        }
        fputc('\n', stream);
    }
}

ombro_status save_csv(const ombro_catch *map, const char *path, uint32_t flags, ombro_error *error)
{
    const uint32_t count = map->world->scenery.object_count + map->world->scenery.panes.count;
    const Table table = {map, calloc(count, sizeof(char *))};
    bool has_names = table.names;
    for (uint32_t i = 0; has_names && i < count; i++)
        has_names = (table.names[i] = csv_text_field(map_object_name(map, i))) != NULL;
    const ombro_status status =
        has_names ? file_print(path, print_table, &table, flags, error) : FAIL_MEMORY(error);
    for (uint32_t i = 0; table.names && i < count; i++)
        free(table.names[i]);
    free(table.names);
    return status;
}
