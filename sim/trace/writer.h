/* A thread that writes one batch of a trace while the world makes the next. */
#pragma once

#include "sim/trace/vtkhdf.h"

typedef struct TraceWriter TraceWriter;

/* Takes over the file in any case. */
ombro_status trace_writer_start(TraceFile *file, TraceWriter **writer, ombro_error *error);

/* Waits for the batch before, and returns its failure if it had one. The writer reads this batch,
 * and sorts its events, until the next call. */
ombro_status trace_writer_submit(TraceWriter *writer, TraceBatch *batch, ombro_error *error);

/* Waits, closes the file and frees the writer. */
ombro_status trace_writer_finish(TraceWriter *writer, ombro_error *error);

/* Waits for the thread, and keeps its failure for the next call. */
void trace_writer_rest(TraceWriter *writer);
