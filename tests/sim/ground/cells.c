#include "tests/sim/ground/cells.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

Cells read_cells(ombro_world *world)
{
    size_t count = 0;
    assert_ok(ombro_world_read(world, "ground.depth", NULL, 0, &count, &error));
    return (Cells){count,
                   read_column(world, "ground.position", count, 12),
                   read_column(world, "ground.normal", count, 12),
                   read_column(world, "ground.velocity", count, 12),
                   read_column(world, "ground.area", count, 4),
                   read_column(world, "ground.depth", count, 4),
                   read_column(world, "ground.wetness", count, 4),
                   read_column(world, "ground.soaked", count, 4),
                   read_column(world, "ground.deposited", count, 4),
                   read_column(world, "ground.is_column", count, 1)};
}

void free_cells(Cells *cells)
{
    void *columns[] = {cells->position, cells->normal,    cells->velocity,
                       cells->area,     cells->depth,     cells->wetness,
                       cells->soaked,   cells->deposited, cells->is_column};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        free(columns[i]);
}

Survey survey(ombro_world *world, const double low[3], const double high[3],
              const double direction[3])
{
    Cells cells = read_cells(world);
    const bool wants_columns = direction[0] == 0 && direction[1] == 0 && direction[2] == 0;
    Survey sum = {.least_depth = INFINITY};
    for (size_t i = 0; i < cells.count; i++) {
        bool is_inside = cells.is_column[i] == wants_columns;
        double facing = 0;
        for (int axis = 0; axis < 3; axis++) {
            is_inside &=
                cells.position[i][axis] >= low[axis] && cells.position[i][axis] <= high[axis];
            facing += cells.normal[i][axis] * direction[axis];
        }
        if (!is_inside || (!wants_columns && facing < M_SQRT1_2))
            continue;
        const double area = cells.area[i];
        sum.count++;
        sum.area += area;
        sum.depth += area * cells.depth[i];
        sum.wetness += area * cells.wetness[i];
        sum.soaked += area * cells.soaked[i];
        sum.deposited += area * cells.deposited[i];
        for (int axis = 0; axis < 3; axis++)
            sum.velocity[axis] += area * cells.velocity[i][axis];
        sum.least_depth = fmin(sum.least_depth, cells.depth[i]);
        sum.most_depth = fmax(sum.most_depth, cells.depth[i]);
    }
    free_cells(&cells);
    assert_true(sum.count > 0);
    double *means[] = {&sum.depth,       &sum.wetness,     &sum.soaked,     &sum.deposited,
                       &sum.velocity[0], &sum.velocity[1], &sum.velocity[2]};
    for (size_t i = 0; i < sizeof means / sizeof *means; i++)
        *means[i] /= sum.area;
    return sum;
}

static char terrain_path[4096];

int remove_terrain(void **state)
{
    (void)state;
    if (terrain_path[0])
        unlink(terrain_path);
    terrain_path[0] = '\0';
    return 0;
}

const char *write_terrain(double (*height)(double x, double z), double half, int divisions)
{
    remove_terrain(NULL);
    snprintf(terrain_path, sizeof terrain_path, "%s/ombro-terrain-XXXXXX.obj",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    FILE *file = fdopen(mkstemps(terrain_path, 4), "w");
    assert_non_null(file);
    for (int row = 0; row <= divisions; row++) {
        for (int column = 0; column <= divisions; column++) {
            const double x = half * (2.0 * column / divisions - 1),
                         z = half * (2.0 * row / divisions - 1);
            fprintf(file, "v %.9g %.9g %.9g\n", x, height(x, z), z);
        }
    }
    for (int row = 0; row < divisions; row++) {
        for (int column = 0; column < divisions; column++) {
            const int first = row * (divisions + 1) + column + 1, below = first + divisions + 1;
            fprintf(file, "f %d %d %d %d\n", first, below, below + 1, first + 1);
        }
    }
    assert_int_equal(fclose(file), 0);
    return terrain_path;
}

void assert_balanced(ombro_world *world)
{
    assert_true(measure(world, "water_m3.imbalance") == 0);
    assert_true(measure(world, "ground.impacts_unplaced") == 0);
}
