#include "sim/trace/writer.h"

#include <pthread.h>
#include <stdlib.h>

struct TraceWriter {
    TraceFile *file;
    TraceBatch *batch; /* NULL unless the thread runs */
    pthread_t thread;
    ombro_status status;
    ombro_error error;
};

static void *write_batch(void *argument)
{
    TraceWriter *writer = argument;
    writer->status = trace_file_write(writer->file, writer->batch, &writer->error);
    return NULL;
}

void trace_writer_rest(TraceWriter *writer)
{
    if (writer->batch)
        pthread_join(writer->thread, NULL);
    writer->batch = NULL;
}

static ombro_status wait_for_batch(TraceWriter *writer, ombro_error *error)
{
    trace_writer_rest(writer);
    return writer->status == OMBRO_OK ? OMBRO_OK
                                      : FAIL(error, writer->status, "%s", writer->error.message);
}

ombro_status trace_writer_start(TraceFile *file, TraceWriter **writer, ombro_error *error)
{
    *writer = calloc(1, sizeof **writer);
    if (!*writer) {
        trace_file_close(file, NULL);
        return FAIL_MEMORY(error);
    }
    (*writer)->file = file;
    return OMBRO_OK;
}

ombro_status trace_writer_submit(TraceWriter *writer, TraceBatch *batch, ombro_error *error)
{
    TRY(wait_for_batch(writer, error));
    writer->batch = batch;
    if (pthread_create(&writer->thread, NULL, write_batch, writer) != 0) {
        write_batch(writer);
        writer->batch = NULL;
    }
    return OMBRO_OK;
}

ombro_status trace_writer_finish(TraceWriter *writer, ombro_error *error)
{
    if (!writer)
        return OMBRO_OK;
    const ombro_status written = wait_for_batch(writer, error);
    const ombro_status closed = trace_file_close(writer->file, written == OMBRO_OK ? error : NULL);
    free(writer);
    return written != OMBRO_OK ? written : closed;
}
