#include "tests/sim/ripples/ripple_rows.h"

#include <stdlib.h>

static void *column_of(ombro_world *world, const char *name, size_t count, size_t width)
{
    void *values = malloc(count * width + 1);
    size_t rows = 0;
    assert_ok(ombro_world_read(world, name, values, count * width, &rows, &error));
    assert_int_equal(rows, count);
    return values;
}

RippleRows read_ripples(ombro_world *world)
{
    size_t count = 0;
    assert_ok(ombro_world_read(world, "ripples.id", NULL, 0, &count, &error));
    return (RippleRows){count,
                        column_of(world, "ripples.id", count, 8),
                        column_of(world, "ripples.birth_time", count, 8),
                        column_of(world, "ripples.position", count, 12),
                        column_of(world, "ripples.age", count, 4),
                        column_of(world, "ripples.life", count, 4),
                        column_of(world, "ripples.amplitude", count, 4),
                        column_of(world, "ripples.radius", count, 4),
                        column_of(world, "ripples.weight", count, 4),
                        column_of(world, "ripples.source", count, 1)};
}

void free_ripples(RippleRows *rows)
{
    void *columns[] = {rows->id,        rows->birth_time, rows->position, rows->age,   rows->life,
                       rows->amplitude, rows->radius,     rows->weight,   rows->source};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        free(columns[i]);
}
