/* The first sum over neighbours: a mote's pressure, the tension of the surface in which it lies,
 * and the rate of strain around it.
 *
 * Its colour c is the sum of the kernel, which is 1 in the bulk and falls towards a free surface.
 * Since c + 0.18 (MOTE_REACH |grad c|)^2 stays within 2% of 1 up to a flat surface, that is its
 * density: a function of the positions alone, so that the volume cannot drift. */
#pragma once

#include "kernels/stages/resolved/pairs.h"

#define SURFACE_DENSITY (0.18f * MOTE_REACH * MOTE_REACH)

/* A viscosity against changes of volume alone, over the reach and the speed of sound. */
#define SOUND_DAMPING 0.05f

/* Places in a Survey: moments are sums of slope * offset times the offset or the velocity. */
enum {
    SURVEY_COLOUR,
    SURVEY_NEIGHBOURS,
    SURVEY_OUTWARD,
    SURVEY_SQUARES = SURVEY_OUTWARD + 3,  /* xx, yy, zz */
    SURVEY_PRODUCTS = SURVEY_SQUARES + 3, /* xy, yz, zx */
    SURVEY_FLOW = SURVEY_PRODUCTS + 3,    /* three for each component of the velocity */
    SURVEY_SUMS = SURVEY_FLOW + 9
};

typedef struct Survey {
    uint32_t sums[SURVEY_SUMS];
} Survey;

/* Over every `stride`-th neighbour from the `first`. */
OMBRO_HOT_FN Survey survey_around(const Resolved *resolved, uint32_t index, uint32_t first,
                                  uint32_t stride)
{
    const Mote *motes = resolved->motes, mote = motes[index];
    const uint32_t *list = list_of(resolved, index), length = list_length(resolved, index);
    Survey survey = {{0}};
    uint32_t *sums = survey.sums;
    for (uint32_t i = first; i < length; i += stride) {
        const Pair pair = pair_with(motes, &mote, list[i]);
        const Vec3 r = pair.offset, pull = v3_scale(r, pair.slope);
        sums[SURVEY_COLOUR] +=
            rounded_part(MOTE_PEAK / MOTE_SLOPE * pair.slope * pair.rest * (5 - 4 * pair.rest));
        sums[SURVEY_NEIGHBOURS] += pair.rest > 0;
        add_parts(sums + SURVEY_OUTWARD, pull);
        add_parts(sums + SURVEY_SQUARES, v3(pull.x * r.x, pull.y * r.y, pull.z * r.z));
        add_parts(sums + SURVEY_PRODUCTS, v3(pull.x * r.y, pull.y * r.z, pull.z * r.x));
        add_parts(sums + SURVEY_FLOW, v3_scale(pull, pair.velocity.x));
        add_parts(sums + SURVEY_FLOW + 3, v3_scale(pull, pair.velocity.y));
        add_parts(sums + SURVEY_FLOW + 6, v3_scale(pull, pair.velocity.z));
    }
    return survey;
}

/* The least-squares gradient of the velocity, which is exact in a linear flow, at a surface too. It
 * is held back across a sheet, where the neighbours say nothing. */
OMBRO_HOT_FN void find_strain(const Survey *survey, Bearing *bearing)
{
    const float least = 0.02f;
    const Vec3 squares = vector_of_parts(survey->sums + SURVEY_SQUARES),
               products = vector_of_parts(survey->sums + SURVEY_PRODUCTS);
    const Vec3 a = v3(squares.x + least, products.x, products.z),
               b = v3(products.x, squares.y + least, products.y),
               c = v3(products.z, products.y, squares.z + least);
    const float scale = (1 + least) / max_f(v3_dot(a, v3_cross(b, c)), least * least * least);
    const Vec3 x = v3_scale(v3_cross(b, c), scale), y = v3_scale(v3_cross(c, a), scale),
               z = v3_scale(v3_cross(a, b), scale);
    const Vec3 u = vector_of_parts(survey->sums + SURVEY_FLOW),
               v = vector_of_parts(survey->sums + SURVEY_FLOW + 3),
               w = vector_of_parts(survey->sums + SURVEY_FLOW + 6);
    bearing->xx = v3_dot(u, x);
    bearing->yy = v3_dot(v, y);
    bearing->zz = v3_dot(w, z);
    bearing->xy = v3_dot(u, y) + v3_dot(v, x);
    bearing->xz = v3_dot(u, z) + v3_dot(w, x);
    bearing->yz = v3_dot(v, z) + v3_dot(w, y);
}

/* The area of the surface that a mote at this height wets: twice the kernel's integral over a level
 * plane, whose own integral over the height is 1. */
OMBRO_HOT_FN float wetted_by(float height)
{
    const float q = min_f(height * (1 / MOTE_REACH), 1), rest = 1 - q, rest2 = rest * rest;
    return 3 / MOTE_REACH * rest2 * rest2 * rest * (1 + q * (5 + 8 * q));
}

OMBRO_HOT_FN void store_bearing(BearingTile *tiles, uint32_t place, const Bearing *b)
{
    const Quarter quarters[4] = {{b->outward.x, b->outward.y, b->outward.z, b->pressure},
                                 {b->along, b->wall_tension, b->squeeze, b->viscosity},
                                 {b->xx, b->yy, b->zz, b->fluid_pressure},
                                 {b->xy, b->xz, b->yz, b->neighbours}};
    for (uint32_t i = 0; i < 4; i++)
        tiles[place / 8].quarters[i][place % 8] = quarters[i];
}

OMBRO_HOT_FN Bearing bearing_at(const BearingTile *tiles, uint32_t place)
{
    const Quarter *quarters = (const Quarter *)tiles + (place / 8 * 32 + place % 8);
    FETCH(Quarter, first, quarters);
    FETCH(Quarter, second, quarters + 8);
    FETCH(Quarter, third, quarters + 16);
    FETCH(Quarter, fourth, quarters + 24);
    const Bearing bearing = {{first->a, first->b, first->c},
                             first->d,
                             second->a,
                             second->b,
                             second->c,
                             second->d,
                             third->a,
                             third->b,
                             third->c,
                             fourth->a,
                             fourth->b,
                             fourth->c,
                             third->d,
                             fourth->d};
    return bearing;
}

OMBRO_HOT_FN void keep_bearing(const Resolved *resolved, uint32_t index, const Survey *survey)
{
    const Liquid *liquid = &resolved->liquid;
    const float stiffness = liquid->sound_speed * liquid->sound_speed;
    Bearing bearing;
    find_strain(survey, &bearing);
    bearing.outward = vector_of_parts(survey->sums + SURVEY_OUTWARD);
    bearing.neighbours = (float)survey->sums[SURVEY_NEIGHBOURS];
    const float colour = MOTE_PEAK + sum_of_parts(survey->sums[SURVEY_COLOUR]),
                steepness2 = v3_dot(bearing.outward, bearing.outward);

    /* Water that is pulled apart holds on about as hard as its surface can. */
    const float excess = min_f(colour + SURFACE_DENSITY * steepness2 - 1, 1);
    bearing.fluid_pressure =
        excess > 0 ? stiffness * excess : max_f(0.4f * stiffness * excess, -liquid->tension);
    bearing.squeeze = 2 * SURFACE_DENSITY * bearing.fluid_pressure;

    /* A stress works on the surface's motes in proportion to their colour, and |grad c| c has an
     * integral of 3/8 from the bulk to the surface. */
    const float steepness = sqrtf(steepness2 + 1e-12f),
                tension = 8.0f / 3 * liquid->tension * steepness;
    const float swelling = clamp_f(bearing.xx + bearing.yy + bearing.zz, -1, 1);
    bearing.pressure = bearing.fluid_pressure -
                       SOUND_DAMPING * MOTE_REACH * liquid->sound_speed * swelling - tension;
    bearing.along = tension / (steepness * steepness);
    bearing.wall_tension =
        resolved->has_surface
            ? liquid->wall_tension * wetted_by(mote_place(&resolved->motes[index]).y)
            : 0;

    /* Near a surface fewer pairs must carry the viscous stress. */
    const Vec3 squares = vector_of_parts(survey->sums + SURVEY_SQUARES);
    bearing.viscosity = liquid->viscosity * 3 / max_f(squares.x + squares.y + squares.z, 1);
    store_bearing(resolved->bearings, index, &bearing);
}

OMBRO_HOT_FN void take_bearing(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Survey survey = survey_around(sim->resolved, index, 0, 1);
    keep_bearing(sim->resolved, index, &survey);
}
