/* Reading a trace: as columns, as a run that is made again, as frames to look at, and as other
 * files. docs/traces.md has the tables, and docs/export.md the files. */
#ifndef OMBRO_TRACE_READER_H
#define OMBRO_TRACE_READER_H

#include <ombro/ombro.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A trace, opened for reading. Its memory grows with nothing but the edits, if they are asked for.
 * Separate threads may use files at once if HDF5 is thread-safe, as Debian's and Ubuntu's is. */
typedef struct ombro_trace_reader ombro_trace_reader;

/* The run may have been killed, and the file compressed; but it must not be being written. */
OMBRO_API ombro_status ombro_trace_reader_open(const char *path, ombro_trace_reader **reader,
                                               ombro_error *error);
OMBRO_API void ombro_trace_reader_close(ombro_trace_reader *reader);

/* ---- Columns ------------------------------------------------------------------------------- */

/* A JSON object of what ombro_inspect gives ("frames", "edits", "dt_s", "origin_m" and so on), and
 * "tables". That has a member for "frames" and each of "drops", "impacts", "collisions",
 * "glass_drops", "glass_particles", "glass_events" and "resolved_particles" that the trace holds:
 *   {"rows": 120, "events": false, "columns": [{"name": "kind", "type": "uint8", "components": 1,
 *                                               "unit": "1", "names": ["rain", "splash", "drip"]}]}
 * A type is int64, uint64, int32, uint8, float32 or float64. Only a column of codes has "names".
 * Events have a "time" of their own; other rows have their frame's. */
OMBRO_API ombro_status ombro_trace_reader_describe(ombro_trace_reader *reader, char **json,
                                                   ombro_error *error);

OMBRO_API size_t ombro_trace_reader_frames(const ombro_trace_reader *reader);

/* NaN past the last frame. */
OMBRO_API double ombro_trace_reader_time_s(ombro_trace_reader *reader, size_t frame);

/* The last frame at or before the time, or else 0. */
OMBRO_API size_t ombro_trace_reader_frame_at(ombro_trace_reader *reader, double time_s);

/* The rows of a table that belong to a frame; of events, those since the frame before. */
OMBRO_API ombro_status ombro_trace_reader_rows(ombro_trace_reader *reader, const char *table,
                                               size_t frame, uint64_t *first, uint64_t *count,
                                               ombro_error *error);

/* Copies rows of a column such as "drops.position", "impacts.parent_id" or "frames.state_hash".
 * Positions are relative to "origin_m". */
OMBRO_API ombro_status ombro_trace_reader_read(ombro_trace_reader *reader, const char *column,
                                               uint64_t first, uint64_t count, void *values,
                                               size_t capacity_bytes, ombro_error *error);

/* Up to `count` of the run's edits since time zero, from the `first` on, as a JSON list. Each has
 * "step", "time_s" and "kind": "set", with "key" and "value"; or "add_drops", "add_glass_drops" or
 * "disturb", with the "count" of drops or points. Its "frame" is the first that has seen it, and is
 * past the last if none has. */
OMBRO_API ombro_status ombro_trace_reader_edits(ombro_trace_reader *reader, uint64_t first,
                                                uint64_t count, char **json, ombro_error *error);

/* ---- Replays ------------------------------------------------------------------------------- */

/* The scene at time zero, before any edit. Its sim.duration_s is the time of the last frame. */
OMBRO_API ombro_status ombro_trace_reader_scene(ombro_trace_reader *reader, ombro_scene **scene,
                                                ombro_error *error);

/* A world at time zero, on any back end, that makes the recorded edits as it reaches their steps,
 * and compares its hash with every frame's. It needs the reader no longer.
 *
 * `scene` is NULL, or the trace's with changes that water does not feel: sim.duration_s,
 * trace.*, the picture's, and the paths of files. A key that is set there ignores its edits. */
OMBRO_API ombro_status ombro_trace_reader_replay(ombro_trace_reader *reader,
                                                 const ombro_scene *scene,
                                                 const ombro_world_options *options,
                                                 ombro_world **world, ombro_error *error);

typedef struct ombro_replay_progress {
    uint64_t frames; /* of the trace */
    uint64_t frames_reached;
    uint64_t frames_matched; /* before the first that differs, of which the world makes a note */
    uint64_t last_step;      /* that of the last frame */
    double difference_s;     /* the time of the first frame that differs, or -1 */
} ombro_replay_progress;

/* Owned by the world, and kept up to date; NULL unless it is a replay. Later versions may add
 * members at the end. */
OMBRO_API const ombro_replay_progress *ombro_world_replay_progress(const ombro_world *world);

/* After a step, a replay stands as the trace's frame of that step has it. This makes the edits that
 * came later in the same step, as the next step would. Call it to end where the run ended. */
OMBRO_API ombro_status ombro_world_finish_edits(ombro_world *world, ombro_error *error);

/* Makes a replay of this trace look as the frame did, at once and in either direction: its
 * clock, its live parameters, and the recorded drops in the air, on glass and resolved. It can then
 * be drawn, read and picked from, and take live keys; but not be stepped, added to, traced or
 * saved.
 *
 * A trace has no ripples, so none are shown. Water on other surfaces, wiped mist and gauges stay
 * as the world last had them, so its water budget does not balance, and its hash is no frame's. */
OMBRO_API ombro_status ombro_trace_reader_show(ombro_trace_reader *reader, size_t frame,
                                               ombro_world *world, ombro_error *error);

/* ---- Exports ------------------------------------------------------------------------------- */

typedef struct ombro_export {
    uint32_t size;         /* sizeof(ombro_export) */
    uint32_t flags;        /* OMBRO_REPLACE */
    const char *format;    /* "csv", "ply" or "vtkhdf"; NULL to go by the path */
    const char *table;     /* NULL for the drops, or in a "vtkhdf" for every table */
    const char *columns;   /* "time,position,diameter"; NULL for all */
    const double *range_s; /* its start and its end, which both belong to it; NULL for all */
    int32_t is_z_up;       /* turns a PLY for Blender */
    int32_t descriptor;    /* an open file or pipe, which gets the CSV if there is no path */
    /* May be NULL. Called every so often; anything but 0 ends the export with OMBRO_STOPPED. */
    int (*progress)(void *context, double share_done);
    void *context;
} ombro_export;

/* Streams a table into CSV or a PLY file for each frame, or the trace into a compressed copy. A
 * file appears only once it is whole. `options` may be NULL. `json`, unless NULL, gets "format",
 * "table", "columns", "path" (the first), "files", "frames", "rows", "bytes", "origin_m" and
 * "notes". */
OMBRO_API ombro_status ombro_trace_reader_export(ombro_trace_reader *reader, const char *path,
                                                 const ombro_export *options, char **json,
                                                 ombro_error *error);

#ifdef __cplusplus
}
#endif
#endif
