/* A world's tables by name: what they hold, and copies of several columns at once. */
#include "sim/arrays/tables.h"

#include "sim/arrays/lender.h"
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/glass/rows.h"
#include "sim/ground/rows.h"
#include "sim/resolved/rows.h"

#include <ombro/arrays.h>

static const TableLayout *const tables[] = {&airborne_table,       &glass_drop_table,
                                            &glass_particle_table, &ground_table,
                                            &ripple_row_table,     &resolved_table};

ombro_status ombro_describe_arrays(char **json, ombro_error *error)
{
    REQUIRE(json, error);
    json_t *described = json_object(), *lent = json_array();
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        json_t *columns = json_array();
        for (size_t k = 0; k < tables[i]->column_count; k++) {
            const ColumnLayout *column = &tables[i]->columns[k];
            json_array_append_new(columns, json_column(column, json_meanings(column)));
        }
        json_object_set_new(described, tables[i]->name, json_pack("{so}", "columns", columns));
    }
    for (const PoolColumn *column = pool_columns; column < pool_columns + POOL_COLUMNS; column++)
        json_array_append_new(lent, json_pack("{ss ss si ss}", "name", column->name, "type",
                                              column->type, "components", 1, "unit", column->unit));
    return json_finish(json_pack("{so s{so}}", "tables", described, "pool", "columns", lent), json,
                       error);
}

typedef struct WholeName {
    char text[160];
} WholeName;

static WholeName whole_name(const TableLayout *table, const char *column)
{
    WholeName name;
    text_print(name.text, sizeof name.text, "%s.%.100s", table->name, column);
    return name;
}

static ombro_status read_one_by_one(ombro_world *world, const TableLayout *table,
                                    const char *const *columns, void *const *values,
                                    size_t column_count, size_t capacity_rows, size_t *rows,
                                    ombro_error *error)
{
    if (column_count == 0)
        return ombro_world_read(world, whole_name(table, table->columns[0].name).text, NULL, 0,
                                rows, error);
    for (size_t i = 0; i < column_count; i++) {
        const WholeName name = whole_name(table, columns[i]);
        const ColumnLayout *column = find_column(table, name.text);
        TRY(ombro_world_read(world, name.text, values[i],
                             column ? capacity_rows * column_bytes(column) : 0, rows, error));
    }
    return OMBRO_OK;
}

ombro_status ombro_world_read_table(ombro_world *world, const char *table,
                                    const char *const *columns, void *const *values,
                                    size_t column_count, size_t capacity_rows, size_t *rows,
                                    ombro_error *error)
{
    REQUIRE(world && table && rows && (column_count == 0 || (columns && values)), error);
    for (size_t i = 0; i < column_count; i++) {
        REQUIRE(columns[i] && values[i], error);
        for (size_t k = 0; k < i; k++)
            if (strcmp(columns[k], columns[i]) == 0)
                return FAIL(error, OMBRO_BAD_INPUT, "the column '%.100s' is named twice",
                            columns[i]);
    }
    if (strcmp(table, airborne_table.name) == 0)
        return airborne_read(world, columns, values, column_count, capacity_rows, rows, error);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (strcmp(table, tables[i]->name) == 0)
            return read_one_by_one(world, tables[i], columns, values, column_count, capacity_rows,
                                   rows, error);
    return FAIL(error, OMBRO_BAD_INPUT,
                "no table is named '%.100s'; choose drops, glass_drops, glass_particles, ground, "
                "ripples or resolved_particles",
                table);
}

void ombro_world_origin(const ombro_world *world, double origin_m[3])
{
    for (int axis = 0; origin_m && axis < 3; axis++)
        origin_m[axis] = world ? world->origin_m[axis] : 0;
}
