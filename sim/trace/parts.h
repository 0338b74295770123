/* Ranks write a trace in parts, a file each. Every part has all frames, with its own rank's drops
 * and impacts; the first also has the tables that ranks have in common. They are read as one. */
#pragma once

#include "sim/trace/reader.h"

static inline bool is_in_parts(const ombro_trace_reader *reader, TableId id)
{
    return reader->parts && (id == DROP_TABLE || id == IMPACT_TABLE);
}

/* For a reader of the first part that has read only its header. Leaves it the frames that all
 * parts have. */
ombro_status parts_open(ombro_trace_reader *reader, ombro_error *error);
void parts_close(Parts *parts);

uint32_t part_count(const ombro_trace_reader *reader);

/* Whether it is any of the trace's files. */
bool is_file_of(const ombro_trace_reader *reader, const struct stat *file);

/* As rows_before and read_stored, for a table that is in parts. */
uint64_t rows_before_in_parts(ombro_trace_reader *reader, TableId id, size_t frame);
ombro_status read_from_parts(ombro_trace_reader *reader, TableId id, size_t column, uint64_t first,
                             uint64_t count, void *values, ombro_error *error);
