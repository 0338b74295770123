/* The trace file: temporal VTKHDF, with our own group beside it. docs/traces.md has the layout. */
#pragma once

#include "kernels/stages/sim.h"
#include "sim/trace/input.h"
#include "sim/trace/tables.h"

#include <jansson.h>

enum { BYTES_PER_POINT = 41 };

typedef struct TraceHeader {
    const char *scene_yaml;
    const char *const *object_names;
    size_t object_count, pane_count; /* the panes are the last of the objects */
    uint64_t seed;
    double fraction, origin_m[3];
    double least_glass_m3;
    bool has_table[TABLE_COUNT];
    double points_per_frame,
        rows_per_frame[TABLE_COUNT]; /* expected; they set the size of chunks */
} TraceHeader;

/* What is written at once: events, a frame, or both. A frame commits all that came before it. */
typedef struct TraceBatch {
    bool is_frame;
    double time_s;
    uint64_t state_hash;
    size_t point_count;
    Columns points;
    Rows tables[TABLE_COUNT];
} TraceBatch;

typedef struct TraceFile TraceFile;

/* The file appears under its name only once it can be read. */
ombro_status trace_file_create(const char *path, uint32_t flags, const TraceHeader *header,
                               TraceFile **file, ombro_error *error);

/* If the disk has no room for the batch, nothing of it is written. */
ombro_status trace_file_write(TraceFile *file, const TraceBatch *batch, ombro_error *error);

ombro_status trace_file_close(TraceFile *file, ombro_error *error);

/* reader.c */
ombro_status trace_describe(const Input *input, json_t **facts, ombro_error *error);
ombro_status fields_describe(const Input *input, json_t **facts, ombro_error *error);
