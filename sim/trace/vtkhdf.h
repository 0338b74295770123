/* The trace file: temporal VTKHDF, with our own group beside it. docs/traces.md has the layout. */
#pragma once

#include "kernels/stages/sim.h"
#include "sim/base/error.h"

#include <jansson.h>

enum { TRACE_VERSION = 1, BYTES_PER_POINT = 41, BYTES_PER_IMPACT = 73 };

typedef struct TraceHeader {
    const char *scene_yaml;
    const char *const *object_names;
    size_t object_count;
    uint64_t seed;
    double fraction, origin_m[3];
    bool has_impacts;
    double points_per_frame, impacts_per_frame; /* expected; they set the size of chunks */
} TraceHeader;

/* What is written at once: impacts, a frame, or both. A frame commits all that came before it. */
typedef struct TraceBatch {
    bool is_frame;
    double time_s;
    uint64_t state_hash;
    size_t point_count, impact_count;
    Columns points;
    ImpactRow *impacts;
} TraceBatch;

typedef struct TraceFile TraceFile;

/* The file appears under its name only once it can be read. */
ombro_status trace_file_create(const char *path, uint32_t flags, const TraceHeader *header,
                               TraceFile **file, ombro_error *error);

/* If the disk has no room for the batch, nothing of it is written. */
ombro_status trace_file_write(TraceFile *file, const TraceBatch *batch, ombro_error *error);

ombro_status trace_file_close(TraceFile *file, ombro_error *error);

/* reader.c */
bool is_trace_path(const char *path);
ombro_status trace_describe(const char *path, json_t **facts, ombro_error *error);
