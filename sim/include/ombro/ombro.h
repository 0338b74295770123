/* Ombro: rain, drop by drop, in physical units.
 *
 * A scene is a set of parameters. A world is made from a scene and steps through time. A trace
 * records a world, and a snapshot resumes one. Axes are right-handed with y up, and values are SI
 * unless a name says otherwise.
 *
 * A function that can fail returns a status and, if `error` is not NULL, explains it there. The
 * library never prints or exits. Separate handles may be used from separate threads. Every
 * `destroy` and `close` accepts NULL.
 *
 * A struct that starts with its `size` may gain members in later releases, which go on taking its
 * earlier sizes. A size or a flag that a release does not know is refused. */
#ifndef OMBRO_H
#define OMBRO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OMBRO_API __attribute__((visibility("default")))

typedef enum ombro_status {
    OMBRO_OK = 0,
    OMBRO_BAD_INPUT = 1,   /* an argument, scene or file is wrong, or past a limit */
    OMBRO_UNAVAILABLE = 2, /* this machine or build lacks what was asked for */
    OMBRO_NO_MEMORY = 3,
    OMBRO_IO_ERROR = 4, /* output could not be written */
    OMBRO_DEVICE_ERROR = 5,
    OMBRO_STOPPED = 6, /* by the caller's own callback */
    OMBRO_NO_VALUE = 7 /* a parameter is absent, or is "auto" and not yet derived */
} ombro_status;

/* The place, the cause and the remedy, in UTF-8. */
typedef struct ombro_error {
    char message[1024];
} ombro_error;

/* Flags of functions that write a file. */
enum { OMBRO_REPLACE = 1 /* without it, an existing file is an error */ };

OMBRO_API const char *ombro_version(void);

/* Frees text that a function returned through `char **`. */
OMBRO_API void ombro_free(void *text);

/* ---- Parameters ---------------------------------------------------------------------------- */

/* Owned by the library. Later versions may add members at the end. */
typedef struct ombro_parameter {
    const char
        *key; /* "rain.rate_mm_h"; in a list, NAME stands for the item: "gauges.NAME.size_m" */
    const char
        *type; /* number, integer, boolean, vector2, vector3, choice, numbers, text or path */
    const char *unit;
    const char *default_value; /* as ombro_scene_set takes it; "auto" if derived, "" if none */
    const char *choices;       /* separated by spaces */
    const char *help;
    double minimum, maximum;
    int64_t is_live; /* whether ombro_world_set can change it */
} ombro_parameter;

/* NULL past the last one. */
OMBRO_API const ombro_parameter *ombro_parameter_at(size_t index);

/* ---- Scenes -------------------------------------------------------------------------------- */

typedef struct ombro_scene ombro_scene;

/* `source` is a built-in name, a YAML file, a model, a rain record or a wind field. */
OMBRO_API ombro_status ombro_scene_open(const char *source, ombro_scene **scene,
                                        ombro_error *error);

/* From YAML or JSON text, which may be empty. Paths are relative to the working directory. */
OMBRO_API ombro_status ombro_scene_parse(const char *text, ombro_scene **scene, ombro_error *error);

OMBRO_API ombro_status ombro_scene_copy(const ombro_scene *scene, ombro_scene **copy,
                                        ombro_error *error);

OMBRO_API void ombro_scene_destroy(ombro_scene *scene);

/* `value` is written as in a scene file: "25", "[3, 0, 0]", "glass". List items go by name, as in
 * "objects.roof.material"; a new name adds an item. A failure changes nothing. */
OMBRO_API ombro_status ombro_scene_set(ombro_scene *scene, const char *key, const char *value,
                                       ombro_error *error);

/* Reads a number, integer, boolean (0 or 1) or vector, of exactly `count` components. This and the
 * next may give OMBRO_NO_VALUE. */
OMBRO_API ombro_status ombro_scene_get_numbers(const ombro_scene *scene, const char *key,
                                               double *values, size_t count, ombro_error *error);

/* Reads a choice, text or path, or a list of numbers as "[1, 2.5]". The text lasts until the scene
 * changes. */
OMBRO_API ombro_status ombro_scene_get_text(const ombro_scene *scene, const char *key,
                                            const char **text, ombro_error *error);

/* Names an item of "objects", "materials", "model_materials", "gauges", "panes", "drains", "ponds",
 * "cameras", "keyframes", "lights", "probes", "details", "disdrometers", "wind_cases" or
 * "resolved_drops"; NULL past the last one. */
OMBRO_API const char *ombro_scene_item_name(const ombro_scene *scene, const char *list,
                                            size_t index);

/* Writes YAML that states every parameter. `flags` takes OMBRO_REPLACE and the one below. */
OMBRO_API ombro_status ombro_scene_save(const ombro_scene *scene, const char *path, uint32_t flags,
                                        ombro_error *error);

/* A default that is stated counts as chosen, so that sim.duration_s no longer follows a rain
 * record, for example. A world's scene has none of those left. Any other needs this flag to come
 * back the same. */
enum { OMBRO_OMIT_DEFAULTS = 2 /* states only the values that were given */ };

/* The same as text, for ombro_scene_parse. Its paths are absolute. */
OMBRO_API ombro_status ombro_scene_text(const ombro_scene *scene, uint32_t flags, char **text,
                                        ombro_error *error);

/* As ombro_inspect, for a scene that may have been changed since it was opened. */
OMBRO_API ombro_status ombro_scene_inspect(const ombro_scene *scene, char **json,
                                           ombro_error *error);

/* ---- Lenses -------------------------------------------------------------------------------- */

typedef enum ombro_lens_model {
    OMBRO_LENS_BROWN = 0,  /* OpenCV's usual model: k1, k2, p1, p2, k3, k4, k5, k6 */
    OMBRO_LENS_FISHEYE = 1 /* its fisheye model, which ROS calls equidistant: k1, k2, k3, k4 */
} ombro_lens_model;

/* A calibration, as OpenCV has it: the middle of the top left pixel is (0, 0). */
typedef struct ombro_lens {
    int32_t width, height; /* of the picture for which it holds; 0 if that is not known */
    int32_t model;         /* an ombro_lens_model */
    int32_t reserved;      /* 0 */
    double focal_px[2], center_px[2];
    double distortion[14]; /* the model's, then zeros */
} ombro_lens;

/* Reads a file of OpenCV's, ROS's, KITTI's or Kalibr's. `entry` names one of its matrices or
 * cameras, such as "P3"; NULL or "" takes the usual one. `offset_m`, unless NULL, gets where a
 * projection matrix puts the camera in its rig: to the right, down and forward. */
OMBRO_API ombro_status ombro_lens_load(const char *path, const char *entry, ombro_lens *lens,
                                       double offset_m[3], ombro_error *error);

/* ---- Worlds -------------------------------------------------------------------------------- */

typedef struct ombro_world ombro_world;

typedef enum ombro_backend {
    OMBRO_BACKEND_AUTO = 0, /* CUDA where it works, else the CPU */
    OMBRO_BACKEND_CUDA = 1,
    OMBRO_BACKEND_CPU = 2
} ombro_backend;

/* Processes or threads that share one world's airborne drops: see docs/ranks.md. Each makes a world
 * of the same scene, and then makes the same calls on it in the same order. Measurements are of the
 * whole world; the drops and ripples that are read, sought or drawn are the rank's own. */
typedef struct ombro_ranks {
    uint32_t size;        /* sizeof(ombro_ranks) */
    uint32_t flags;       /* none yet: 0 */
    uint32_t rank, count; /* from 0; and 1 to OMBRO_MAX_RANKS */
    void *context;

    /* Waits for every rank to call it. It points `all` to the words of all, rank after rank, which
     * must last until the next call, and fills `counts` by rank. Once a rank has given up, it must
     * fail on the others, whose worlds can then only be destroyed. */
    ombro_status (*gather)(void *context, const uint64_t *own, uint64_t count, const uint64_t **all,
                           uint64_t *counts, ombro_error *error);
} ombro_ranks;

enum { OMBRO_MAX_RANKS = 1024 };

/* Where a world runs. For one resolved scene, none of this changes the result. */
typedef struct ombro_world_options {
    uint32_t size;            /* sizeof(ombro_world_options) */
    int32_t backend;          /* an ombro_backend */
    int32_t device;           /* CUDA device number */
    int32_t threads;          /* CPU threads; 0 for one per core */
    const ombro_ranks *ranks; /* which the world copies; NULL if it is not shared */
} ombro_world_options;

/* Loads the geometry, fills the domain with rain and soaks the surfaces for sim.spin_up_s.
 * `options` may be NULL. The world keeps a copy of the scene. */
OMBRO_API ombro_status ombro_world_create(const ombro_scene *scene,
                                          const ombro_world_options *options, ombro_world **world,
                                          ombro_error *error);

OMBRO_API void ombro_world_destroy(ombro_world *world);

/* The world's scene, with every "auto" resolved and live edits applied. */
OMBRO_API const ombro_scene *ombro_world_scene(const ombro_world *world);

/* Warnings and facts that the user should hear, oldest first; NULL past the last one. */
OMBRO_API const char *ombro_world_note(const ombro_world *world, size_t index);

/* Advances by sim.dt_s. On a GPU it returns once the step is queued; among ranks, once most of it
 * is done. */
OMBRO_API ombro_status ombro_world_step(ombro_world *world, ombro_error *error);

/* Waits for queued steps. Functions that read the world do this themselves. */
OMBRO_API ombro_status ombro_world_wait(ombro_world *world, ombro_error *error);

OMBRO_API uint64_t ombro_world_steps(const ombro_world *world);
OMBRO_API double ombro_world_time_s(const ombro_world *world);

/* Changes a live parameter from the next step on. A failure changes nothing. If the key belongs to
 * a distribution or a wind profile that is not chosen by then, that step adds a note. */
OMBRO_API ombro_status ombro_world_set(ombro_world *world, const char *key, const char *value,
                                       ombro_error *error);

/* Says where an object with `driven: true` is at the end of the next step, during which it sweeps
 * there. `position_m` has three numbers. `rotation` has three angles as in rotation_deg, or a
 * quaternion x, y, z, w. Either may be NULL, which leaves it as it is. */
OMBRO_API ombro_status ombro_world_move(ombro_world *world, const char *object,
                                        const double *position_m, const double *rotation,
                                        size_t rotation_count, ombro_error *error);

/* Adds `count` real drops, with three components each in `position_m` and `velocity_m_s`. They
 * count as rain that entered. `ids`, unless NULL, gets their ids. */
OMBRO_API ombro_status ombro_world_add_drops(ombro_world *world, size_t count,
                                             const double *position_m, const double *velocity_m_s,
                                             const double *diameter_m, int64_t *ids,
                                             ombro_error *error);

/* The panes that hold water, declared or found, as the "pane" columns number them; NULL past the
 * last one. */
OMBRO_API const char *ombro_world_pane_name(const ombro_world *world, size_t pane);

/* Where a point of the world, on or just off a pane, lies in its chart: across and up from the
 * chart's corner. */
OMBRO_API ombro_status ombro_world_pane_point(const ombro_world *world, size_t pane,
                                              const double position_m[3], double chart_m[2],
                                              ombro_error *error);

/* Drops at rest on one face of a pane. */
typedef struct ombro_glass_drops {
    uint32_t size;  /* sizeof(ombro_glass_drops) */
    uint32_t flags; /* none yet: 0 */
    uint32_t pane;
    uint32_t side; /* 0 for the front, to which the pane's normal points; 1 for the back */
    uint64_t count;
    const double *chart_m; /* two for each drop */
    const double *volume_m3;
    const double *radius_m; /* of the footprints; where NULL or 0, the contact angles give them */
} ombro_glass_drops;

/* They count as water that entered. `ids`, unless NULL, gets their ids. A failure adds none. */
OMBRO_API ombro_status ombro_world_add_glass_drops(ombro_world *world,
                                                   const ombro_glass_drops *drops, int64_t *ids,
                                                   ombro_error *error);

typedef enum ombro_disturbance_shape {
    OMBRO_DISTURB_POINTS = 0, /* a ripple at each point, one after another */
    OMBRO_DISTURB_REGION = 1, /* at random places and times in the polygon, seen from above */
    OMBRO_DISTURB_PATH = 2    /* evenly along the line through the points, from first to last */
} ombro_disturbance_shape;

/* Hollows in standing water, each of which spreads as rings. They move no water. */
typedef struct ombro_disturbance {
    uint32_t size;  /* sizeof(ombro_disturbance) */
    uint32_t shape; /* an ombro_disturbance_shape */
    uint64_t point_count;
    const double *points_m; /* three for each, within 0.25 m above or below the water */
    double radius_m;        /* of a hollow: 0.002 to 0.045. A 2 mm raindrop makes 0.006 */
    double amplitude_m;     /* its depth, up to the radius; negative for a hump */
    double spacing_m;       /* between hollows in a region or on a path; 0 for the radius */
    double duration_s;      /* over which they start, from now on; up to 60 */
} ombro_disturbance;

/* `started`, unless NULL, gets the number of hollows that found water. A failure adds none. */
OMBRO_API ombro_status ombro_world_disturb(ombro_world *world, const ombro_disturbance *disturbance,
                                           uint64_t *started, ombro_error *error);

/* All measurements as one JSON object, which is what `ombro run --json` prints. */
OMBRO_API ombro_status ombro_world_report(ombro_world *world, char **json, ombro_error *error);

/* One number of the report: "gauges.open.rate_mm_h", "water_m3.imbalance", "particles.airborne". */
OMBRO_API ombro_status ombro_world_measure(ombro_world *world, const char *name, double *value,
                                           ombro_error *error);

/* Equal for one release, resolved scene and step, on any back end. */
OMBRO_API ombro_status ombro_world_hash(ombro_world *world, uint64_t *hash, ombro_error *error);

/* Copies one column of the airborne particles into `values`, and gives their number:
 *   "id" int64; "position", "velocity" 3 floats; "diameter", "weight" float; "kind" uint8.
 * Or one of the water on glass, such as "glass_drops.volume":
 *   "glass_drops." and "glass_particles." have "id" int64; "volume" double; "position", "velocity"
 *   3 floats; "chart" 2 floats; "pane" int32; "side" uint8. Drops also have "area" float and
 *   "particles" int32, and particles "drop_id" int64 and "depth" float.
 * Or one of the cells of the water on surfaces, which never change their order:
 *   "ground." has "position", "normal", "velocity" 3 floats; "area", "depth", "wetness" (the share
 *   that water covers), "soaked", "deposited" float; "material" int32; "is_column" uint8. Each of
 *   depth, soaked and deposited is a volume over the area, which for a column is seen from above.
 * Or one of the particles of resolved drops:
 *   "resolved_particles." has "id" int64; "drop" int32; "position", "velocity" 3 floats; "pressure"
 *   float.
 * Or one of the ripples:
 *   "ripples." has "id" int64; "birth_time" double; "position" 3 floats; "age", "life",
 *   "amplitude", "radius", "depth", "weight" float; "source" uint8 (0 rain, 1 splash, 2 drip,
 *   3 glass, 4 ombro_world_disturb, 5 wake).
 * Positions are relative to the report's origin_m, which is zero unless the domain is far away.
 * With `values` NULL it only counts. Rows keep their order until the world changes. */
OMBRO_API ombro_status ombro_world_read(ombro_world *world, const char *column, void *values,
                                        size_t capacity_bytes, size_t *count, ombro_error *error);

/* ---- Timing -------------------------------------------------------------------------------- */

/* The stages of a step, in order; NULL past the last one. */
OMBRO_API const char *ombro_stage_name(size_t index);

/* Takes one step and waits for it. `step_s` gets its duration on the back end's clock. If
 * `stage_count` is not zero the stages run one by one, which is slower, and `stage_s` gets theirs.
 */
OMBRO_API ombro_status ombro_world_step_timed(ombro_world *world, double *step_s, double *stage_s,
                                              size_t stage_count, ombro_error *error);

/* Measures a plain copy in the back end's memory, counting bytes read plus bytes written. */
OMBRO_API ombro_status ombro_world_copy_rate(ombro_world *world, double *bytes_per_s,
                                             ombro_error *error);

/* How much of the back end's memory is free, with whatever else uses it. */
OMBRO_API ombro_status ombro_world_available_bytes(ombro_world *world, double *bytes,
                                                   ombro_error *error);

/* ---- Traces -------------------------------------------------------------------------------- */

typedef struct ombro_trace ombro_trace;

/* Creates a VTKHDF file as the scene's trace.* parameters say now. A world has one trace at a time.
 * Destroying the world finishes the file; the trace must still be closed. Ranks all give the same
 * path, and each writes its part. */
OMBRO_API ombro_status ombro_trace_open(ombro_world *world, const char *path, uint32_t flags,
                                        ombro_trace **trace, ombro_error *error);

/* The file of one rank's part, for ombro_free: the path itself for rank 0, and for rank 2 of
 * rain.vtkhdf, rain.rank2.vtkhdf. */
OMBRO_API ombro_status ombro_trace_part_path(const char *path, uint32_t rank, char **part_path,
                                             ombro_error *error);

/* The share of the drops that the trace keeps, and its likely size after sim.duration_s. */
OMBRO_API double ombro_trace_fraction(const ombro_trace *trace);
OMBRO_API double ombro_trace_expected_bytes(const ombro_trace *trace);

/* Call after opening and after every step. It collects impacts, and a frame when one is due; a
 * thread writes them meanwhile. After a failure the file keeps every committed frame. */
OMBRO_API ombro_status ombro_trace_record(ombro_trace *trace, ombro_error *error);

/* Adds a last frame if steps have passed since the one before, and frees the trace in any case. */
OMBRO_API ombro_status ombro_trace_close(ombro_trace *trace, ombro_error *error);

/* ---- Fields -------------------------------------------------------------------------------- */

typedef struct ombro_fields ombro_fields;

/* Begins a VTKHDF file of the water on surfaces, with a quad for each row of "ground.*". Of several
 * ranks, only the first writes it. */
OMBRO_API ombro_status ombro_fields_open(ombro_world *world, const char *path, uint32_t flags,
                                         ombro_fields **fields, ombro_error *error);

/* Adds a frame of the world that they were opened for, unless this step has one. */
OMBRO_API ombro_status ombro_fields_record(ombro_fields *fields, ombro_world *world,
                                           ombro_error *error);

/* Only now does the file appear, with every frame that was recorded; there must be one. It frees
 * the handle in any case, and may come after the world is destroyed. */
OMBRO_API ombro_status ombro_fields_close(ombro_fields *fields, ombro_error *error);

/* ---- Disdrometers' readings ---------------------------------------------------------------- */

typedef struct ombro_disdrometers ombro_disdrometers;

/* Creates a CSV file of what the scene's disdrometers measure from now on. Of several ranks, only
 * the first writes it. */
OMBRO_API ombro_status ombro_disdrometers_open(ombro_world *world, const char *path, uint32_t flags,
                                               ombro_disdrometers **readings, ombro_error *error);

/* Writes a row for each disdrometer of the world that they were opened for, over the steps since
 * the last rows, if there were any. */
OMBRO_API ombro_status ombro_disdrometers_record(ombro_disdrometers *readings, ombro_world *world,
                                                 ombro_error *error);

/* Frees the handle in any case, and may come after the world is destroyed. */
OMBRO_API ombro_status ombro_disdrometers_close(ombro_disdrometers *readings, ombro_error *error);

/* ---- Snapshots ----------------------------------------------------------------------------- */

/* Writes all that is needed to go on with the run, as one HDF5 file. It changes nothing in the
 * world, and a failure leaves an older file of that name as it was. */
OMBRO_API ombro_status ombro_snapshot_save(ombro_world *world, const char *path, uint32_t flags,
                                           ombro_error *error);

/* The scene as it was when the snapshot was saved. */
OMBRO_API ombro_status ombro_snapshot_scene(const char *path, ombro_scene **scene,
                                            ombro_error *error);

/* Makes the world that was saved, on any back end. `scene` is NULL, or the snapshot's scene with
 * changes. Live parameters then change as by ombro_world_set. Of the others, only those that water
 * does not feel may change: sim.duration_s, trace.*, the picture's, and the paths of files. */
OMBRO_API ombro_status ombro_snapshot_resume(const char *path, const ombro_scene *scene,
                                             const ombro_world_options *options,
                                             ombro_world **world, ombro_error *error);

/* ---- Files and machines -------------------------------------------------------------------- */

typedef enum ombro_source {
    OMBRO_SOURCE_SCENE = 0,    /* for ombro_scene_open */
    OMBRO_SOURCE_SNAPSHOT = 1, /* for ombro_snapshot_resume */
    OMBRO_SOURCE_TRACE = 2     /* for ombro_trace_reader_open, in ombro/trace_reader.h */
} ombro_source;

/* Which function opens `source`, or says what is wrong with it. */
OMBRO_API ombro_source ombro_source_of(const char *source);

/* What a scene, model, rain record, wind field, trace, snapshot or file of fields holds, as a JSON
 * object. */
OMBRO_API ombro_status ombro_inspect(const char *source, char **json, ombro_error *error);

/* For processes that take a machine's cards in turn. Makes CUDA device `turn`, modulo their number,
 * the calling thread's current one, so that no other card is touched. Gives its number, or -1. */
OMBRO_API int32_t ombro_take_device(int32_t turn);

/* The build, the CPU and the CUDA devices, as a JSON object. */
OMBRO_API ombro_status ombro_describe_machine(char **json, ombro_error *error);

#ifdef __cplusplus
}
#endif
#endif
