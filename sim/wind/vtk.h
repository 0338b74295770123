/* Vectors on a regular grid, from VTK's legacy structured points or its XML image data. */
#pragma once

#include "sim/base/error.h"

#include <stdbool.h>

enum { MAX_GRID_POINTS = 1 << 27 };

typedef struct GridVector {
    float components[3];
    float is_valid; /* 1 or 0 */
} GridVector;

/* In the file's own axes and units. Values of cells stand at the cells' middles. */
typedef struct VectorGrid {
    uint32_t count[3];
    double origin[3];
    double steps[3][3];  /* from one point to the next, for each axis of the grid */
    GridVector *vectors; /* for free(); the first axis varies fastest */
    char array[200];
    bool is_guessed; /* that is the only array of vectors, and nothing says that it is a velocity */
    char choices[400]; /* all of the file's arrays of vectors */
} VectorGrid;

/* Whether it ends as any of VTK's or OpenFOAM's files do, readable or not. */
bool is_wind_path(const char *path);

/* `array` is a name, three names with commas between, or "". The vectors are to be freed after a
 * failure too. */
ombro_status vtk_load(const char *path, const char *array, VectorGrid *grid, ombro_error *error);
