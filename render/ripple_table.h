/* The rings that one hollow makes, tabulated as shaders/ripple_tables.h lays them out. */
#pragma once

#include "sim/base/error.h"

typedef struct RingTable {
    /* By layer, row and column, for a hollow of depth 1: the height, and the outward slope times
     * the hollow's radius. Both are 16-bit floats. */
    uint16_t (*rings)[2];
    /* By layer and row: the integral of the slope squared over the area; and by that measure the
     * mean square wavenumber times the radius squared, the mean distance, and its deviation. */
    float (*facts)[4];
} RingTable;

/* The arrays are for free(), after a failure too. */
ombro_status ring_table_make(RingTable *table, ombro_error *error);

/* How fast the columns of a depth move out. */
float ring_column_speed(int depth);
