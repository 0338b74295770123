/* The datasets of a trace, for a run and for a copy: temporal VTKHDF, with our own group beside it.
 * docs/traces.md describes them. */
#pragma once

#include "sim/trace/tables.h"

typedef struct TraceHeader {
    const char *version; /* of Ombro */
    const char *scene_yaml, *first_scene_yaml, *folder;
    const char *const *object_names;
    size_t object_count, pane_count;  /* the panes are the last of the objects */
    const uint64_t *fingerprints;     /* of the objects before them */
    uint64_t weather_fingerprints[2]; /* of the rain record and the wind field */
    const char *const *resolved_drop_names;
    size_t resolved_drop_count;
    uint64_t seed;
    uint32_t rank, rank_count; /* that wrote this file */
    double step_s, fraction, origin_m[3];
    double least_glass_m3, resolved_fraction;
    bool has_table[ALL_TABLES];
    uint32_t left_out[ALL_TABLES]; /* a bit for each column that a copy lacks */
    hsize_t chunk_rows[ALL_TABLES];
} TraceHeader;

/* VTK wants all four kinds of cell, of which only the vertices are used. */
typedef struct Topology {
    Dataset cells, ids, offsets, connectivity;
} Topology;

typedef struct Layout {
    Hdf5 *hdf5;
    int64_t frames, points; /* so far; the caller counts the frames */
    Table tables[DROP_TABLE + 1];
    Dataset point_offsets[DROP_COLUMNS], point_counts;
    Topology topologies[4];
    Dataset times, part_offsets, part_counts, cell_offsets, id_offsets, hashes;
    ColumnBlock block;
} Layout;

typedef struct Frame {
    double time_s;
    uint64_t state_hash;
    uint64_t ends[ALL_TABLES]; /* the rows up to this frame, and of it */
} Frame;

/* At most what layout_create stores of it. */
double header_bytes(const TraceHeader *header);
void layout_create(Layout *layout, Hdf5 *hdf5, const TraceHeader *header);

/* Makes the list of vertices long enough for a frame of so many drops. */
void layout_list_vertices(Layout *layout, int64_t count);

/* Indexes rows that have been appended. Readers see them once the frame is committed. */
void layout_add_frame(Layout *layout, const Frame *frame);
void layout_commit_frame(Layout *layout, double time_s);

/* Vouches for the edits after the last frame too. */
void layout_commit_edits(Layout *layout);
