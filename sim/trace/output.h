/* An HDF5 file that takes its name only once it is whole and on the disk.
 *
 * HDF5 cannot recover from a failed write, so room is reserved before each one. */
#pragma once

#include "sim/base/file.h"
#include "sim/trace/datasets.h"

typedef struct Output {
    Hdf5 hdf5;
    Draft draft;
    char *path;     /* as the caller wrote it */
    int descriptor; /* our own, for reserving room */
} Output;

/* The caller hushes HDF5 around each of these. `output_end` follows a failure too. */
ombro_status output_begin(Output *output, const char *path, uint32_t flags, ombro_error *error);
ombro_status output_reserve(Output *output, double bytes, ombro_error *error);
ombro_status output_flush(Output *output, ombro_error *error);
ombro_status output_publish(Output *output, ombro_error *error);

/* Removes the file unless it was published. */
void output_end(Output *output);

/* Past the end of a file, whose length does not change. Returns an errno value. */
int disk_reserve(int descriptor, double bytes);

/* trace.c. Not every build of HDF5 is thread-safe, so other files of a world wait for the thread of
 * its trace, which may be NULL. */
void trace_rest(ombro_trace *trace);
