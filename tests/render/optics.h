/* Textbook optics in angles, for the tests' expected values. */
#pragma once

#include <math.h>

#define WATER 1.333
#define GLASS 1.52

/* Fresnel's sine and tangent laws, from index `from` to index `to`. */
static inline double fresnel(double angle, double from, double to)
{
    const double incident = fmax(fabs(angle), 1e-6), sine = sin(incident) * from / to;
    if (sine >= 1)
        return 1;
    const double minus = incident - asin(sine), plus = incident + asin(sine);
    return 0.5 * (pow(sin(minus) / sin(plus), 2) + pow(tan(minus) / tan(plus), 2));
}

/* Through both faces of dry glass, with all reflections between them: 0.918 head-on. */
static inline double pane_transmittance(double angle)
{
    const double reflected = fresnel(angle, 1, GLASS);
    return (1 - reflected) / (1 + reflected);
}

/* Lekner and Dorf (1988), with the reflectances of water for diffuse light. */
#define DIFFUSE_OUTSIDE 0.066
#define DIFFUSE_INSIDE 0.475

static inline double wet_albedo(double albedo)
{
    return (1 - DIFFUSE_OUTSIDE) * (1 - DIFFUSE_INSIDE) * albedo / (1 - DIFFUSE_INSIDE * albedo);
}
