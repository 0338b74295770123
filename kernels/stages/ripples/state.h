/* The state of ripples and crowns.
 *
 * The collide stage only notes impacts. At the end of the step those that matter become records,
 * which never change: a picture works out the rings from a record's age. Notes and records lie in
 * order of arrival, so nothing may depend on their order. */
#pragma once

#include "kernels/stages/scan.h"

/* Counted from the counter RIPPLES on. */
enum { RIPPLES_BORN, RIPPLES_THINNED, CROWNS_BORN, RIPPLE_IMPACTS_REFUSED, RIPPLE_COUNTERS };

/* The source of a ripple is the Kind of the drop, or one of these. */
enum { FROM_CALLER = 4, FROM_BODY };

/* How far above or below the water a disturbance may be given. */
#define DISTURBANCE_REACH_M 0.25f

enum { MAX_COPIES = 32, BIRTH_CLASSES = 48, REMEMBERED_STEPS = 16 };

/* A set of rings, a crown, or both. */
typedef struct __attribute__((aligned(16))) Ripple {
    uint64_t id;     /* the drop's, or like it */
    Vec3 position_m; /* on the water's surface */
    uint32_t column;
    uint32_t step;               /* the low bits of the count of steps at which it had... */
    float first_age_s;           /* ...this age, which is negative before its birth */
    float radius_m, amplitude_m; /* of the hollow that it starts as */
    float life_s;                /* of the rings; zero if there are none */
    float depth_m;
    float weight;         /* how many it stands for */
    float crater_m;       /* zero if there is no crown */
    float lean_x, lean_z; /* how far back the drop was for each metre of height */
} Ripple;

/* A body's has no volume, and a hollow's radius and depth in place of a velocity. */
typedef struct __attribute__((aligned(8))) ImpactNote {
    uint64_t id;
    Vec3 position_m, velocity_m_s;
    uint32_t volume_pl, weight;
    float rest_of_step;
    uint32_t column; /* or NO_CELL */
    uint32_t outcome;
    uint32_t wanted_copies; /* a bit for each that would leave a record */
} ImpactNote;

typedef struct RippleState {
    uint32_t count, half; /* of the records, and the half of the store that has them */
    uint32_t next_count;  /* while the other half fills */
    uint32_t least_class; /* of this step's births that are kept */
    uint64_t wish_count,
        wishes[BIRTH_CLASSES]; /* of all ranks, by the time that births are chosen */
    uint64_t survivors_elsewhere;

    /* Notes go round a buffer, which so holds the last few steps. These counts wrap. */
    uint32_t notes_taken, first_note;       /* the first of this step */
    uint32_t step_starts[REMEMBERED_STEPS]; /* first_note of earlier steps, latest first */
    uint32_t notes_elsewhere;               /* the other ranks', in this step */
} RippleState;

typedef struct Ripples {
    uint32_t capacity; /* of each half; zero if there are no ripples */
    Ripple *store;
    RippleState *state;
    Scan survivors;
    float least_slope;
    float least_impact_j; /* a drop with less kinetic energy starts neither rings nor a crown */

    ImpactNote *notes;
    uint32_t note_mask;

    /* By block of squares: the last picture in which it had a shore. */
    uint32_t *shore_stamps;
    uint32_t block_shift, blocks_x, picture;

    /* The arguments of stages outside the step. */
    const Ripple *added;
    uint32_t packed_kind;
    float speed_scale, ring_scale, focal_px;
    float *exposures; /* by column */
} Ripples;
