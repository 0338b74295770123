/* The surface that one resolved drop touches, or will meet first. */
#pragma once

#include "sim/resolved/plan.h"

#include <ombro/query.h>

/* In rising order of its right to be the surface that all drops share. */
typedef enum Claim { MEETS_NOTHING, PASSES_OVER_IT, FLIES_AT_IT, TOUCHES_IT } Claim;

typedef struct Meeting {
    Claim claim;
    ombro_hit hit; /* its normal is on the water's side */
} Meeting;

static inline double height_over_m(const ombro_hit *hit, Vec3d point_m)
{
    return d3_dot(d3_sub(point_m, d3_from_array(hit->position_m)),
                  d3_unit_or(d3_from_array(hit->normal), (Vec3d){0}));
}

/* Surfaces outside the domain do not count. */
ombro_status cast_down(ombro_world *world, Vec3d from_m, ombro_hit *hit, ombro_error *error);
ombro_status find_meeting(ombro_world *world, const Item *drop, Meeting *meeting,
                          ombro_error *error);
