/* Everything that a stage can see. `Sim` itself is constant during a step and is passed to kernels
 * by value; what changes lies behind its pointers, in the back end's memory. */
#pragma once

#include "kernels/physics/flight.h"
#include "kernels/physics/laws.h"
#include "kernels/physics/wind.h"
#include "kernels/stages/atomics.h"
#include "kernels/stages/clearance.h"
#include "kernels/stages/collisions/state.h"
#include "kernels/stages/glass.h"
#include "kernels/stages/ground/state.h"
#include "kernels/stages/moving/state.h"
#include "kernels/stages/ranks/state.h"
#include "kernels/stages/ripples/state.h"

/* ---- Particles ---- */

typedef enum Kind { RAIN, DROPLET, DRIP, GLASS_DROP, AIRBORNE_KINDS = GLASS_DROP } Kind;

/* An id is a kind and a 61-bit hash of the birth. Droplets inherit its low bits, by which a trace
 * samples, so that a raindrop is kept or left out together with all of its splash. */
enum { KIND_SHIFT = 61, FAMILY_BITS = 24 };

/* Columns by slot, padded to whole chunks. A slot whose volume is zero is a hole. */
typedef struct Pool {
    float *x, *y, *z, *vx, *vy, *vz;
    uint32_t *volume_pl, *weight;
    uint64_t *id;
    uint64_t *parent_id; /* only while impacts are traced */
    uint32_t capacity;
} Pool;

typedef struct Particle {
    Motion motion;
    uint32_t volume_pl, weight;
    uint64_t id;
} Particle;

typedef struct __attribute__((aligned(16))) Newborn {
    Particle particle; /* of no volume if the birth came to nothing */
    uint64_t parent_id;
} Newborn;

/* Writing one slot of the pool costs as much as streaming fifty. So births wait here, in the order
 * of their holes, until the advance stage comes by. Those past the capacity are written at once. */
typedef struct Nursery {
    Newborn *newborns;
    uint32_t capacity;
    uint64_t
        *word_ranks; /* by chunk: for each word but the first, the holes before it, in 9 bits */
} Nursery;

/* ---- Counters ---- */

/* Splashes are thinned to one parcel for 2^level droplets. */
enum { THINNING_LEVELS = 13, MAX_DROPLETS = 1 << (THINNING_LEVELS - 1), QUERY_COUNTERS = 256 };

/* Water is in picolitres; particles and impacts are counted without their weights. */
typedef enum Counter {
    WATER_ENTERED,
    WATER_LANDED,
    WATER_THROWN, /* the part of what landed that flew off again */
    WATER_LEFT,
    WATER_TO_GLASS, /* the part of what landed that became drops on a pane */
    WATER_EVAPORATED,
    WATER_DRIPPED,                   /* from panes */
    WATER_SHED,                      /* as drips, from other edges */
    WATER_SUNK,                      /* through the pores, for good */
    WATER_RAN_OUT,                   /* the part of what left that ran over the ground */
    BORN,                            /* by Kind */
    DIED = BORN + AIRBORNE_KINDS,    /* by Kind */
    IMPACTS = DIED + AIRBORNE_KINDS, /* by Outcome */
    RAIN_REFUSED = IMPACTS + OUTCOME_COUNT,
    SPLASHES_REFUSED,
    WEIGHTED_BIRTHS, /* by Kind: made heavier for lack of room */
    SEGMENTS_SWEPT = WEIGHTED_BIRTHS + 2,
    IMPACTS_UNPLACED, /* for which there was no cell, so that their water left */
    GLASS_EVENTS,     /* by GlassEventKind */
    ARRIVALS_REFUSED = GLASS_EVENTS + GLASS_EVENT_KINDS,
    FLOWS_DENIED,
    SPECK_STEPS,
    SPECKS_BRAKED,
    SPECKS_SURVEYED, /* once a tick, for their neighbours */
    SPECK_NEIGHBOURS,
    MOTES_CROWDED,      /* lists that had no room for every neighbour */
    MOTES_OUT_OF_REACH, /* whose water left while they were in the domain */
    COLLISIONS,         /* in the air */
    RIPPLES = COLLISIONS + COLLISION_COUNTERS,
    EXTRA_PARCELS =
        RIPPLES +
        RIPPLE_COUNTERS, /* by level: what this step's splashes want beyond one parcel each */
    QUERY = EXTRA_PARCELS + THINNING_LEVELS, /* scratch for stages outside the step */
    GAUGES = QUERY + QUERY_COUNTERS /* GAUGE_COUNTERS for each gauge; then one for each drain */
} Counter;

enum { GAUGE_WATER /* of RAIN, then of the rest */, GAUGE_DROPS = 2, GAUGE_COUNTERS };

typedef struct Total {
    uint64_t low, high; /* 128 bits, since time zero */
    uint64_t recent;    /* what the last fold added */
} Total;

/* ---- Rain ---- */

enum { SIZE_BINS = 1024, LAG_SIZES = 64, LAG_HEIGHTS = 64, MAX_SOURCES = 6 };

/* A bin of Walker's alias method. */
typedef struct __attribute__((aligned(8))) SizeBin {
    uint32_t keep_below, alias;
} SizeBin;

/* How a drop that fell through the wind profile moves at some height. */
typedef struct __attribute__((aligned(8))) Lag {
    float wind_share; /* its horizontal speed over the reference wind */
    float fall_share; /* its fall speed over the terminal one */
} Lag;

/* A box that is seeded with rain, through a lattice of tiles that is anchored in the world. */
typedef struct Source {
    Box box_m;
    Vec3 tile_m, lattice_m; /* a tile's size; the low corner of the first one */
    int64_t anchor[3];      /* the first tile's place in the world's lattice */
    uint32_t count[3], first_tile;
} Source;

typedef struct Rain {
    const SizeBin *size_bins;
    float min_diameter_m, bin_width_m;
    const float *fall_m_s; /* by flight class */
    const Lag *lags;       /* [LAG_SIZES][LAG_HEIGHTS] */
    float lag_height_m;    /* from the domain's floor to the table's last row */
    bool has_lags;         /* otherwise every one is 1 */
    float min_fall_share;
    float candidates_per_m3;
    uint32_t weight;
    uint64_t reserved_slots; /* of the whole world, which splash may not take */
    Source sources[MAX_SOURCES];
    uint32_t source_count;
    uint32_t first_tile, tile_count; /* the tiles of this round */
    bool is_filling;                 /* the domain itself at time zero, not the shell around it */
    uint32_t zone;                   /* that is being filled: see detail.h */
    uint64_t *accepted;              /* by tile: a bit for each of its candidates */
    Scan births;
    Particle *ready; /* the first births of the coming step; of no volume if sheltered */
    uint32_t ready_capacity;
} Rain;

enum { MAX_DETAILS = 8 };

/* Where drops that have just crossed a face of a detail box may be. */
typedef struct Rim {
    Source source;
    uint32_t zone, is_inside;
} Rim;

typedef struct Detail {
    Box boxes_m[MAX_DETAILS];
    uint32_t box_count;
    uint32_t zone_count; /* box_count while the boxes have a weight of their own; else 0 */
    uint32_t weight;
    float candidates_per_m3;
    uint64_t
        added_mark; /* the bit of an id that tells a caller's drop from rain; 0 without boxes */
    const Rim *rims;
    uint32_t rim_count, tile_count;
    uint64_t *accepted; /* as the rain's */
    Scan births;
} Detail;

/* ---- Impacts ---- */

typedef struct Gauge {
    Vec3 center_m, normal, across, up;
    float half_across_m, half_up_m;
    uint32_t sizes_splash; /* as a disdrometer */
} Gauge;

/* The Parsivel's classes, up to 10 mm. */
enum { DISDROMETER_CLASSES = 25 };

/* Of the real drops that have crossed a disdrometer, with V in picolitres, D in millimetres, and v
 * the speed across it. The sums wrap, so that differences stay right. */
typedef struct DropSums {
    uint64_t drops[DISDROMETER_CLASSES];
    uint64_t speed[DISDROMETER_CLASSES]; /* v, times FINE_SUM */
    uint64_t dwell[DISDROMETER_CLASSES]; /* 1 / v, times FINE_SUM */
    uint64_t particles;
    uint64_t volume, energy;       /* V, and V times the square of the whole speed */
    uint64_t third, fourth, sixth; /* V / v, V D / v, and V D^3 / v */
} DropSums;

#define FINE_SUM 0x1p20f

/* The last gauges are disdrometers. */
typedef struct Disdrometers {
    DropSums *sums;
    const uint32_t *class_ends_pl;
    uint32_t count;
} Disdrometers;

/* A drop that may meet something in this step, as it began it. */
typedef struct __attribute__((aligned(16))) Suspect {
    Motion motion;
    uint32_t volume_pl, slot;
} Suspect;

/* A suspect that is known to hit nothing but these. */
typedef struct __attribute__((aligned(16))) Charge {
    uint32_t suspect;
    Candidates candidates;
    uint32_t triangle; /* one more, or NO_TRIANGLE */
} Charge;

typedef struct Charges {
    Charge *items;
    uint32_t *count; /* in the state; it may pass the capacity */
    uint32_t capacity;
} Charges;

/* What an object is like to a drop, by the scene's word. */
typedef enum Wetness { DRY, WET, AS_IT_LIES } Wetness;

/* A drop that landed in this step and throws water back. On a body, its points and vectors are
 * those of the body at rest, and its velocity is relative to the surface. */
typedef struct __attribute__((aligned(16))) Thrower {
    Particle drop; /* at impact, until it is moved to where its droplets start */
    uint64_t parent_id;
    Vec3 from_m; /* where it began the step, or on a body the leg */
    Vec3 normal;
    float rest_of_step;
    uint16_t object, material;
    uint32_t slot : 31;
    uint32_t is_wet : 1;
    uint32_t arrival; /* on a pane, or NO_ARRIVAL */
    uint32_t cell;    /* that takes its water, or NO_CELL */
    uint16_t droplets, body;
} Thrower;

typedef struct ImpactRow {
    double time_s;
    uint64_t id, parent_id;
    Vec3 position_m, velocity_m_s, normal, surface_velocity_m_s;
    float diameter_m, weight;
    int32_t object;
    float contact_angle_deg; /* the host finds it */
    uint16_t material;
    uint8_t outcome;
} ImpactRow;

/* ---- Reading the world ---- */

typedef struct Sample {
    Box region_m;
    uint32_t families; /* of the 2^FAMILY_BITS, those below this are kept */
    float weight_scale;
} Sample;

/* Any may be NULL. */
typedef struct Columns {
    uint64_t *id;
    Vec3 *position_m, *velocity_m_s;
    float *diameter_m, *weight;
    uint8_t *kind;
} Columns;

/* Whose packing may overlap. */
enum { THRESHOLD_OF_STREAKS, THRESHOLD_OF_RINGS, THRESHOLD_OF_CROWNS, THRESHOLD_COUNT };

typedef struct View {
    float planes[6][4], opening_planes[6][4]; /* as the shutter closes, and as it opens */
    Vec3 eye_m;
    float lag_s, exposure_s;
    uint32_t capacity;
    uint32_t stride;    /* of the survey */
    uint32_t threshold; /* which of the state's */
    bool is_second_round, has_newborns;
    void *buffer;  /* as in streak_layout.h */
    uint64_t *ids; /* in it; or NULL */
} View;

/* The drops of one class of sizes and one range of marks: see open_rain.h. */
typedef struct OpenLayer {
    uint64_t name;
    int64_t anchor[3];      /* the first tile's place in the layer's own lattice */
    Vec3 lattice_m, tile_m; /* its low corner now, and its size */
    Vec3 velocity_m_s;
    uint32_t count[2], first_tile; /* along x and z */
    float least_diameter_m, most_diameter_m;
    float least_mark, most_mark; /* as shares of the class's drops */
    float whole_m2;          /* the square of the distance up to which all of the class are drawn */
    float reach_m, margin_m; /* past which none of the layer is; how far a streak strays */
} OpenLayer;

typedef struct OpenView {
    const OpenLayer *layers;
    uint64_t seed;
    uint32_t layer_count, tile_count;
    bool is_everywhere; /* in the domain too, and under every roof */
} OpenView;

/* A drop in the air or on glass. */
typedef struct Sought {
    uint64_t id, volume_pl;
    Motion motion;
    uint32_t weight;
} Sought;

typedef struct Finding {
    uint64_t bid; /* zero if no drop suits */
    Sought drop;
} Finding;

/* For a drop's id, or for a cone. */
typedef struct Seeking {
    Finding *finding;
    uint64_t id;
    Vec3 apex_m, axis;
    float spread, lag_s, exposure_s;
} Seeking;

typedef struct Cast {
    Vec3 from_m, to_m;
    Hit hit;
    Triangle triangle; /* where it is now */
} Cast;

typedef struct SizeCount {
    const float *edges_m; /* one more than the bins */
    uint32_t bins;
    Kind kind;
} SizeCount;

/* The arguments of stages outside the step. */
typedef struct Query {
    Sample sample;
    Columns columns;
    uint32_t first_row, row_count;
    View view;
    OpenView open;
    Seeking seeking;
    Cast *cast;
    SizeCount sizes;
    const Particle *added;
    uint8_t *mist;
    struct CellWater *cell_water;
    GroundRow *cell_rows;
    struct Catching *catching;
} Query;

/* ---- The whole ---- */

typedef struct State {
    uint64_t step;
    Vec3 wind_m_s;             /* at the reference height, during this step */
    Vec3 drift_m_s[LAG_SIZES]; /* by size: a drop's velocity in that wind, less its fall */
    uint32_t chunks_in_use, chunks_alive;
    uint32_t holes_taken;  /* since the holes were last indexed */
    uint32_t holes_seated; /* the first of those, which have left the nursery */
    uint32_t suspect_count, hard_case_count, thrower_count; /* while they arrive */
    uint32_t charge_count, walked_count;
    uint32_t has_weights; /* until then, the pool's weights are all 1 and need not be touched */
    uint32_t admitted_throwers, thinning_level;
    uint32_t impact_row_count;         /* may exceed the capacity, which loses rows */
    float thresholds[THRESHOLD_COUNT]; /* of priority */
    uint32_t streak_count, has_too_many_streaks;
    uint64_t used_elsewhere; /* slots of the other ranks, and their throwers in this step */
    uint32_t throwers_elsewhere;
    uint32_t is_overfull; /* this rank has lacked room that the world had */
} State;

typedef struct Sim {
    State *state;
    State *ahead; /* the step and the winds for which rain is being made ready */
    uint64_t seed;
    double step_s;
    float dt_s;
    float gravity_m_s2; /* in the air */
    Box domain_m;
    Box closed_domain_m; /* a hair larger, to hold ground and gauges that lie in its faces */
    Pool pool;
    Nursery nursery;
    uint32_t likely_slots; /* in use; a guess, for sizing launches */
    const FlightClass *flight;
    Wind wind;
    Rain rain;
    Detail detail;

    Grid grid;
    Clearance clearance;
    Headroom *stamped;      /* its entries with what moves in this step; NULL if nothing does */
    const uint8_t *wetness; /* by object: a Wetness */
    const Gauge *gauges;
    Disdrometers disdrometers;
    uint32_t gauge_count, splash_law;
    bool has_splash;

    BitSet holes;                    /* by slot */
    Suspect *suspects;               /* in order of arrival; the pool has them as flown */
    uint32_t *hard_cases;            /* the suspects that need a walk through the grid */
    Charges charges, walked_charges; /* from a glance, and from a walk */
    uint32_t suspect_capacity;
    uint64_t *unlisted; /* by slot: suspects past the capacity, which the pool has as they were */
    BitSet marks;       /* by slot, as scratch: the throwers, or what a query chose */
    Thrower *throwers;  /* in order of arrival */
    uint32_t *thrower_order;
    uint32_t thrower_capacity;
    Scan parcels; /* by thrower, in order */

    uint64_t *tallies;
    Total *totals;
    uint32_t tally_rows, row_stride, counter_stride, counter_count;

    Sample impact_sample;
    ImpactRow *impact_rows; /* NULL unless impacts are traced */
    uint32_t impact_row_capacity;
    Query query;

    Glass glass;
    Ground ground;
    Ripples ripples;
    Ranks ranks;

    /* These lie in the back end's memory, since a kernel's arguments end at 4 KiB. */
    const Moving *moving;            /* NULL if nothing moves */
    const struct Wakes *wakes;       /* likewise, or if no water lies on surfaces */
    const struct Hearing *hearing;   /* NULL while nobody listens */
    const Collisions *collisions;    /* NULL unless drops collide in the air */
    const struct Resolved *resolved; /* NULL without resolved drops */
    uint32_t mote_capacity, mote_substeps;
} Sim;
