/* Collisions between drops in the air.
 *
 * They are settled before the advance stage, on the paths that it is about to fly. `search.h` lists
 * the pairs that touch, by the test in `pairs.h`, and `settle.h` takes them in order of time. A
 * merged drop starts the step at the two's centre of mass, and so flies through the point of
 * contact, and meets surfaces as any drop does. Nothing here outlives a step. */
#pragma once

#include "kernels/stages/neighbours.h"

typedef enum CollisionOutcome {
    COALESCED,
    SEPARATED,
    OVERSIZED, /* they would have made too large a drop */
    COLLISION_OUTCOMES
} CollisionOutcome;
#define COLLISION_OUTCOME_NAMES "coalesce separate oversize"

/* These follow the outcomes, which like the first of them count real drops. */
enum {
    COLLISIONS_COARSE = COLLISION_OUTCOMES, /* settled in bunches, or by too heavy a particle */
    COLLISION_EVENTS,
    COLLISIONS_REFUSED, /* the touches of steps that had too many */
    STRETCHES_SURVEYED, /* a sample, for their neighbours */
    STRETCH_NEIGHBOURS,
    COLLISION_COUNTERS
};

enum { MOST_STRETCHES = 256, STRETCHES_PER_BUCKET = 2, COARSENINGS = 3 };

/* Parts are listed on several shelves, whose counts lie apart, so that threads do not queue. */
enum { MOST_SHELVES = 256, SHELF_STRIDE = 32 };

/* One of the equal parts of a step into which a path is cut. */
typedef struct __attribute__((aligned(8))) StretchName {
    uint32_t slot;
    uint16_t girth; /* the high half of a float, in metres: see `stretch_of` */
    uint8_t part, last_part;
} StretchName;

/* With the whole path, in the 32 bytes that memory moves at once. */
typedef struct __attribute__((aligned(32))) Stretch {
    Vec3 from_m, to_m;
    StretchName name;
} Stretch;

/* It changes what the search costs, and never what it finds. */
typedef struct SearchPlan {
    Vec3 travel_m; /* of the frame in which paths are short */
    Vec3 half_m;   /* the most that a stretch should go from its middle, in that frame */
    Vec3 cells_per_m;
} SearchPlan;

typedef struct __attribute__((aligned(16))) AirTouch {
    uint32_t slots[2];
    uint64_t bid; /* its time, as `bid_of` gives it; 0 once it is settled or void */
} AirTouch;

/* Sums over a sample of the paths, in fixed point. */
typedef struct PathSurvey {
    uint64_t paths, room, travel[3], spread[3];
    uint64_t parts[COARSENINGS]; /* that cutting would make, by the length of a stretch */
} PathSurvey;

typedef struct CollisionState {
    SearchPlan plan;
    uint32_t bucket_count;
    PathSurvey first_survey, survey;
    uint32_t touch_count, late_count, row_count; /* each may pass its capacity */
    uint32_t has_full_shelf; /* so that the order of arrival has decided which paths are cut */
} CollisionState;

typedef struct CollisionRow {
    double time_s;
    uint64_t id, partner_id, merged_id;
    Vec3 position_m;
    float diameter_m, partner_diameter_m, speed_m_s, efficiency, weight;
    uint8_t outcome;
} CollisionRow;

typedef struct Collisions {
    CollisionState *state;
    NeighbourGrid grid;     /* its elements are the slots in use, and after those the parts */
    Stretch *stretches;     /* by seat */
    StretchName *parts;     /* of the paths that are cut, by shelf; void if `last_part` is 0 */
    uint32_t *shelf_counts; /* which may pass the capacity */
    AirTouch *touches;      /* in order of arrival */
    uint32_t *late;         /* those that the rounds of bidding have left */
    uint64_t *bids;         /* by slot, modulo the touches' capacity; zero between rounds */
    CollisionRow *rows;     /* NULL unless collisions are traced */
    uint32_t shelves, shelf_capacity, touch_capacity, row_capacity;
    uint32_t most_volume_pl, most_weight;
    Box traced_m;
    uint32_t traced_families;
    float row_scale;
} Collisions;

OMBRO_FN uint32_t part_capacity(const Collisions *all)
{
    return all->shelves * all->shelf_capacity;
}

OMBRO_FN uint32_t *tickets_of_shelf(const Collisions *all, uint32_t shelf)
{
    return all->shelf_counts + (size_t)shelf * SHELF_STRIDE;
}
