// Bundles of rays, as Gaussian lobes.
#include "frame.glsl"

// Drops too small to see scatter into a mixture of these two. The wide one is that of a cap of 70
// degrees.
const vec2 HAZE_SPREADS = vec2(0.07, 0.2);

// The spread of a filtered lookup in a pyramid, in texels of its level.
const float LEVEL_SPREAD = 0.65;

float probe_level(float spread, int side)
{
    return log2(spread * 0.5 * float(side) / LEVEL_SPREAD);
}

// Per steradian, between unit vectors.
float lobe(vec3 axis, vec3 direction, float spread)
{
    vec3 chord = direction - axis;
    float narrowness = 1.0 / (spread * spread);
    return exp(-0.5 * dot(chord, chord) * narrowness) * narrowness / (2.0 * PI);
}
