/* What the parts of a walker are made with: rounded tubes, and the links that they follow. All
 * lengths are the figure's (figure.h). */
#pragma once

#include "sim/base/rows.h"
#include "sim/shapes/solids.h"
#include "sim/shapes/terrain.h"
#include "sim/shapes/walker/figure.h"

typedef enum Haircut { HAIR_SHORT, HAIR_BOB, HAIR_BUN, HAIRCUTS } Haircut;

typedef struct Tailor {
    Builder *builder;
    Rows influences[FINISH_COUNT]; /* by vertex */
    bool has_umbrella;
    Haircut haircut;
    float waist, hips; /* girths, as multiples of the usual */
    float hem_m;       /* the height of the coat's lower edge */
} Tailor;

/* Its radii are `wide` along about z, and `deep` across that. */
typedef struct Ring {
    Vec3 middle;
    float deep, wide;
} Ring;

/* Each ring is square to the way through it. */
void add_loft(Builder *builder, const Ring *rings, int count, int sides);

/* A level ring of a body: how far it reaches along x, and to either side. */
typedef struct Slice {
    float up, back, front, wide;
} Slice;

/* On the slices, which are listed upwards, at a height and `grow_m` outside them. `turns` start at
 * the front and go to the left. A `squareness` of 0 gives ellipses, and 0.2 rounded boxes. */
Vec3 slice_point(const Slice *slices, int count, float squareness, float up, float turns,
                 float grow_m);

Influence follow(int link);

/* Hands a share of the weight to a link. At most INFLUENCES may have any. */
Influence shared_with(Influence influence, int link, float share);

typedef Influence Skinning(const Tailor *tailor, Vec3 point, int side);

/* For what was added since the last call of either. */
void bind_skin(Tailor *tailor, Skinning *skinning, int side);
void bind_rigidly(Tailor *tailor, int link);

/* Each binds what it adds. */
void add_coat(Tailor *tailor);
void add_sleeve(Tailor *tailor, int side);
void add_trouser_leg(Tailor *tailor, int side);
void add_shoe(Tailor *tailor, int side);
void add_hand(Tailor *tailor, int side);
void add_head(Tailor *tailor);
void add_umbrella(Tailor *tailor);

/* Its y runs up the umbrella's shaft from the grip, and its x is about the forearm's way. */
Frame grip_frame(void);
