// Where a surface that is partly wet has its water: in spots on the level, in streaks on a wall.
//
// Several lattices lie over each other, each with a spot in every square. A spot shows once the
// share passes its own random number, so spots multiply and join, and none moves. The lattices are
// independent, which gives the mean in closed form: it is the share that the simulation has.
#include "noise.glsl"

const int SPOT_LAYERS = 6;
const vec2 SPOT_RADII = vec2(0.24, 0.44); // in squares
const float SPOT_AREA =
    PI * (SPOT_RADII.x * SPOT_RADII.x + SPOT_RADII.x * SPOT_RADII.y + SPOT_RADII.y * SPOT_RADII.y) /
    3.0;
const float LAYER_GROWTH = 1.2;

// The finest lattice's squares.
const vec2 SPOT_SQUARE_M = vec2(0.008), STREAK_SQUARE_M = vec2(0.016, 0.3);
const float BEAD_SQUARE_M = 0.009;

// A wall's normal has less than this upwards or downwards.
const float WALL_UP = 0.7;

// `place` and `footprint` are in squares of the finest lattice.
vec2 spotted(vec2 shares, vec2 place, float footprint)
{
    vec2 shown = min((1.0 - pow(1.0 - shares, vec2(1.0 / SPOT_LAYERS))) / SPOT_AREA, 1.0);
    vec2 dry = vec2(1.0);
    for (int layer = 0; layer < rolled(SPOT_LAYERS); layer++) {
        vec2 square = floor(place);
        vec4 random = lattice_randoms(square, uint(layer));
        float radius = mix(SPOT_RADII.x, SPOT_RADII.y, random.z);
        float inside = radius - distance(place - square, radius + random.xy * (1.0 - 2.0 * radius));
        vec2 spot = clamp(0.5 + inside / max(footprint, 0.03), 0.0, 1.0) * step(random.w, shown);
        dry *= 1.0 - mix(shown * SPOT_AREA, spot, resolved_share(1.5 * footprint));
        place = place / LAYER_GROWTH + vec2(17.31, 5.77);
        footprint /= LAYER_GROWTH;
    }
    // Once every spot shows, the gaps between them close evenly.
    return 1.0 - dry * min((1.0 - shares) / pow(1.0 - SPOT_AREA, float(SPOT_LAYERS)), 1.0);
}

// Two axes that chart a surface, the second upright on a wall.
mat2x3 chart_axes(vec3 normal)
{
    return abs(normal.y) >= WALL_UP               ? mat2x3(1, 0, 0, 0, 0, 1)
           : abs(normal.x) > 1.03 * abs(normal.z) ? mat2x3(0, 0, 1, 0, 1, 0)
                                                  : mat2x3(1, 0, 0, 0, 1, 0);
}

// What beads add to the normal of a surface that water does not spread on.
vec3 bead_bump(float cover, vec3 point_m, vec3 normal, vec3 spans_m)
{
    mat2x3 axes = chart_axes(normal);
    vec2 place = point_m * axes / BEAD_SQUARE_M, spans = spans_m * axes / BEAD_SQUARE_M;
    place.x += 0.618 * floor(place.y);
    vec4 random = lattice_randoms(floor(place), uint(SPOT_LAYERS));
    float radius = mix(0.1, 0.36, random.z * random.z), footprint = max(spans.x, spans.y);
    vec2 offset = (fract(place) - radius - random.xy * (1.0 - 2.0 * radius)) / radius;
    float inside = clamp(0.5 + (1.0 - length(offset)) * radius / max(footprint, 0.02), 0.0, 1.0);
    return axes * offset *
           (inside * step(random.w, 0.7 * cover) * resolved_share(footprint / radius * 0.5));
}

// The shares at a point, from their means. `spans_m` are what a pixel spans along each axis.
vec2 scatter_shares(vec2 shares, vec3 point_m, vec3 normal, vec3 spans_m)
{
    shares = clamp(shares, 0.0, 1.0);
    if (all(lessThan(shares * (1.0 - shares), vec2(1e-4))))
        return shares;
    bool is_wall = abs(normal.y) < WALL_UP;
    vec2 square_m = is_wall ? STREAK_SQUARE_M : SPOT_SQUARE_M;
    vec2 place = point_m * chart_axes(normal) / square_m;
    vec2 spans = spans_m * chart_axes(normal) / square_m;
    float footprint = max(0.5 * (spans.x + spans.y), 0.8 * max(spans.x, spans.y));

    // Clumps, which still show where single spots do not.
    float clump = is_wall ? 6.0 : 11.0;
    shares += shares * (1.0 - shares) * smooth_noise(place / clump) * (is_wall ? 1.0 : 0.6) *
              resolved_share(footprint / clump);
    if (footprint > 2.0)
        return shares;
    place.x +=
        (is_wall ? 0.5 : 0.15) * smooth_noise(place * (is_wall ? vec2(0.3, 3.0) : vec2(1.3)));
    // Water creeps into the last gaps, which would otherwise look like scratches.
    return mix(spotted(min(shares, 0.999999), place, footprint), shares,
               max(smoothstep(0.45, 0.95, shares), is_wall ? 0.25 : 0.0));
}
