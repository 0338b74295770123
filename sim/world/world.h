/* A world: a resolved scene, a back end, and the `Sim` that its stages work on. */
#pragma once

#include "kernels/backend.h"
#include "sim/collisions/collisions.h"
#include "sim/glass/glass.h"
#include "sim/ground/ground.h"
#include "sim/motion/moving.h"
#include "sim/ranks/ranks.h"
#include "sim/resolved/resolved.h"
#include "sim/ripples/ripples.h"
#include "sim/scene/resolve.h"
#include "sim/sound/hearing.h"
#include "sim/world/memory.h"
#include "sim/world/picture_source.h"
#include "sim/world/script.h"

#include <jansson.h>

/* Undisturbed rain, as the size distribution gives it. */
typedef struct RainFacts {
    double drops_per_m3, drops_per_m2_s;
    double water_pl_per_m3;
    double cover_per_m; /* the drops' cross-sections in a cubic metre */
    double fastest_fall_m_s;
    double open_share; /* of the domain, which the rain reaches: a bound, for planning */
    double reached_m3; /* an unbiased figure, made on demand */
    bool is_reach_known;
} RainFacts;

/* What the plan for the rain owes to the run so far, and not to the scene. */
typedef struct RainMemory {
    Box winds_m_s;
    double open_share;
    uint32_t thrower_capacity; /* at least 1 */
} RainMemory;

/* What the audit stage found, and the ledger beside it. */
typedef struct Audit {
    bool is_current;
    Total *totals;
    DropSums *drop_sums; /* by disdrometer */
    BodyLedger *caught;  /* by body */
    State state;
    uint64_t hash;
} Audit;

struct ombro_world {
    ombro_scene *scene;
    ombro_scene *first_scene; /* before any live edit */
    Scenery scenery;
    Notes notes;
    double origin_m[3];

    Backend *backend;
    Memory memory;
    Sim sim;
    bool sim_changed;   /* since the step was last recorded */
    bool is_rain_ready; /* for the coming step */
    bool has_newborns;  /* that may still be in the nursery */
    uint64_t steps, added_drops;

    HostGlass glass;
    HostGround ground;
    HostRipples ripples;
    HostMoving moving;
    Collisions collisions; /* the host's copy of the Sim's */
    uint32_t noted_weight; /* of the rain, when a note last gave the reach of collisions */
    HostResolved resolved;
    HostRanks ranks;
    Drag drags[FLIGHT_CLASSES];
    RainFacts rain;
    const Spell *spell; /* of the record, for the coming step; NULL while it is dry */
    Box winds_m_s;      /* holds every wind so far, which drops may still be following */
    EditLog log;
    bool has_new_keys, is_new_key[KEY_COUNT]; /* set by the caller since the last step */
    Script *script;                           /* NULL unless it replays a trace */
    bool is_shown; /* it has been made to look like a frame, and is no longer a run */
    Audit audit;
    void *staging; /* back-end memory for rows and streaks on their way to the host */
    size_t staging_bytes;
    OpenLayer *open_layers; /* back-end memory; NULL until a picture needs them */
    size_t grid_nodes, grid_cells;
    double grid_wall_s; /* to build and upload it and the clearance map */
    ombro_trace *trace;
    struct ombro_sound *sound; /* NULL while nobody listens */
    struct Lender *lender;     /* of the pool's columns; NULL until one is borrowed */
};

static inline bool has_surfaces(const Sim *sim)
{
    return sim->grid.triangle_count > 0 || sim->moving;
}

/* pool.c: the first follows stages that give birth, and the second empties the nursery. */
void world_note_births(ombro_world *world);
void world_seat_newborns(ombro_world *world);

/* A stage outside the step. One of the air finds every particle in the pool. */
static inline void world_run(ombro_world *world, Stage stage)
{
    if (stage < FIRST_RIPPLE_STAGE)
        world_seat_newborns(world);
    world->backend->call->run(world->backend, &world->sim, stage);
}

static inline void run_all(Backend *backend, const Sim *sim, const Stage *stages, size_t count)
{
    for (size_t i = 0; i < count; i++)
        backend->call->run(backend, sim, stages[i]);
}

static inline void join_lanes(Backend *backend)
{
    for (Lane lane = 0; lane < SIDE_LANES; lane++)
        backend->call->join(backend, lane);
}

/* For a function that has a `backend` and a `sim`. */
#define RUN(...) \
    run_all(backend, sim, (const Stage[]){__VA_ARGS__}, COUNT_OF(((const Stage[]){__VA_ARGS__})))

static inline void world_copy(ombro_world *world, void *to, const void *from, size_t bytes)
{
    if (bytes > 0 && !world->backend->failure[0])
        world->backend->call->copy(world->backend, to, from, bytes);
}

/* world.c. An unspun world skips sim.spin_up_s, for a snapshot to overwrite its state. */
ombro_status world_create(const ombro_scene *scene, const ombro_world_options *options,
                          bool is_unspun, ombro_world **world, ombro_error *error);

/* The back end's failure or the ranks', if there has been one. */
ombro_status world_status(const ombro_world *world, ombro_error *error);

/* `deed` follows "cannot". */
ombro_status world_refuse_shown(const ombro_world *world, const char *deed, ombro_error *error);

Vec3 world_local_point(const ombro_world *world, const double point_m[3]);

/* geometry.c: the grid, the clearance map, surfaces and gauges. */
ombro_status world_build_geometry(ombro_world *world, ombro_error *error);

/* details.c: resolves sim.detail_share, and gives the cameras boxes if the scene has none. */
ombro_status world_place_details(ombro_world *world, ombro_error *error);

/* pool.c: resolves sim.max_particles, and allocates what does not depend on the weather. */
ombro_status world_size_pool(ombro_world *world, ombro_error *error);
ombro_status world_allocate_pool(ombro_world *world, ombro_error *error);
Scan allocate_scan(Memory *memory, size_t items);
void release_scan(Memory *memory, Scan scan);
BitSet allocate_bits(Memory *memory, size_t chunks);

/* first_rain.c and rain.c. Setting the weather makes the rain, wind and splash follow the scene; a
 * failure changes nothing. */
ombro_status world_start_weather(ombro_world *world, ombro_error *error);
ombro_status world_set_weather(ombro_world *world, ombro_error *error);
ombro_status world_recall_weather(ombro_world *world, const RainMemory *recalled,
                                  ombro_error *error);

/* Fails as setting it would, and changes nothing. */
ombro_status world_try_weather(ombro_world *world, ombro_error *error);

ombro_status world_measure_reach(ombro_world *world, ombro_error *error);

/* measured.c. Finding the spell only sets the rate; following it also plans the rain. */
ombro_status world_find_spell(ombro_world *world, ombro_error *error);
ombro_status world_follow_record(ombro_world *world, ombro_error *error);
MeasuredSizes world_sizes(const ombro_world *world);

/* Refuses now a record whose densest rain would be too heavily weighted to collide. */
ombro_status world_admit_record(ombro_world *world, ombro_error *error);

/* Refuses a live key that a record or a field sets. */
ombro_status world_refuse_measured(const ombro_world *world, Key key, ombro_error *error);

/* Gives the wind those nodes that it needs and lacks; the second does so for the world's own. */
ombro_status world_upload_airflow(ombro_world *world, const Item *own, const WindField *field,
                                  Wind *wind, ombro_error *error);
ombro_status world_upload_wind(ombro_world *world, ombro_error *error);
Wind wind_with_nodes(Wind wind, const Wind *uploaded);
Wind world_plan_wind(const ombro_world *world, const Item *own);

/* trace/trace.c: finishes the file, and parts the trace from its world. */
void trace_detach(ombro_trace *trace);

/* report.c */
ombro_status world_audit(ombro_world *world, ombro_error *error);

/* read.c: marks a sample of the drops and counts them; then copies those rows to the host, during
 * which only an audit may run. */
ombro_status world_mark_sample(ombro_world *world, Sample sample, uint32_t *count,
                               ombro_error *error);
ombro_status world_start_gathering(ombro_world *world, uint32_t count, Columns host,
                                   ombro_error *error);
ombro_status world_finish_gathering(ombro_world *world, ombro_error *error);
ombro_status world_stage(ombro_world *world, size_t bytes, ombro_error *error);
ombro_status check_column_room(const char *column, size_t bytes, size_t capacity_bytes,
                               ombro_error *error);

/* picture.c */
View view_of(const StreakRequest *request, void *buffer);

/* open_rain.c: uploads the layers in which at most `room` of the request's drops lie. */
ombro_status world_lay_open_rain(ombro_world *world, const StreakRequest *request, uint32_t room,
                                 OpenView *open, ombro_error *error);

/* A copy of the back end's array, for free(); NULL without memory. */
void *world_fetch(ombro_world *world, const void *from, size_t count, size_t element_bytes);
