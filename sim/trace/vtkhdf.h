/* A trace's file while a run writes it. */
#pragma once

#include "kernels/stages/sim.h"
#include "sim/base/file.h"
#include "sim/trace/layout.h"

enum { BYTES_PER_POINT = 41 };

/* What is written at once: events, a frame, or both. A frame commits all that came before it.
 * Edits come only with a frame, or when the trace is closed. */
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
ombro_status trace_file_create(const char *path, Draft *draft, const TraceHeader *header,
                               TraceFile **file, ombro_error *error);

/* If the disk has no room for the batch, nothing of it is written. */
ombro_status trace_file_write(TraceFile *file, TraceBatch *batch, ombro_error *error);

ombro_status trace_file_close(TraceFile *file, ombro_error *error);
