/* The particles of resolved drops as a table in SI units, for callers and traces. Positions are
 * relative to the world's origin. */
#pragma once

#include "sim/base/rows.h"
#include "sim/world/world.h"

typedef struct ResolvedRow {
    uint64_t id;
    Vec3 position_m, velocity_m_s;
    float pressure_pa;
    int32_t drop;
} ResolvedRow;

extern const TableLayout resolved_table;

/* Replaces the rows with that share of the particles, which are the same ones at all times. */
ombro_status resolved_read_rows(ombro_world *world, double share, Rows *rows, ombro_error *error);

/* ombro_world_read, for a column that starts with "resolved_". */
ombro_status resolved_read_column(ombro_world *world, const char *column, void *values,
                                  size_t capacity_bytes, size_t *count, ombro_error *error);

/* Makes the world's particles those of a trace's frame. The rows must fit; `is_sound` says whether
 * they could be the world's. */
ombro_status resolved_show_rows(ombro_world *world, const Rows *rows, bool *is_sound,
                                ombro_error *error);
