/* The ground's cells and terrain, for tests. */
#pragma once

#include "tests/support/worlds.h"

#include <stdlib.h>

#define G 9.80665
#define VISCOSITY_M2_S (1.002e-3 / 998.2)
#define MM_H (1e-3 / 3600)

/* Scenery for tests of the flow alone: nothing evaporates, and all that lands stays. */
#define STILL_AIR "air: {humidity: 1}\nsplash: {model: none}\n"

typedef struct Cells {
    size_t count;
    float (*position)[3], (*normal)[3], (*velocity)[3];
    float *area, *depth, *wetness, *soaked, *deposited;
    uint8_t *is_column;
} Cells;

Cells read_cells(ombro_world *world);
void free_cells(Cells *cells);

/* Over the cells in a box whose normal is within 45 degrees of a direction. Depths are means. */
typedef struct Survey {
    size_t count;
    double area, depth, wetness, soaked, deposited, velocity[3];
    double least_depth, most_depth;
} Survey;

/* A zero direction means the columns. */
Survey survey(ombro_world *world, const double low[3], const double high[3],
              const double direction[3]);

#define POINT(x, y, z) ((const double[]){x, y, z})
#define COLUMNS POINT(0, 0, 0)

/* Writes a height field from -half to half in x and z as an OBJ file, whose path lasts until the
 * next call or `remove_terrain`. */
const char *write_terrain(double (*height)(double x, double z), double half, int divisions);
int remove_terrain(void **state);

void assert_balanced(ombro_world *world);
