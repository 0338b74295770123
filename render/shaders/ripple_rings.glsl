// What one ring adds to a texel.
//
// A Gaussian blur of variance s^2 turns a hollow of radius a into one of radius sqrt(a^2 + 2 s^2),
// so the table's wider hollows are also its filtered ones. What the blur takes off the slopes comes
// back as their variance.
#include "ripple_layout.h"
#include "ripple_water.glsl"

layout(std430, binding = NEAR_RINGS_BINDING) restrict buffer NearRings
{
    NearRing near_rings[];
};

layout(std430, binding = FAR_RINGS_BINDING) restrict buffer FarRings
{
    uint near_count, far_padding[3];
    uint far_variances[]; // by texel
};

// For each column of tiles and then each row: a bit for each near ring.
layout(std430, binding = RING_LINES_BINDING) restrict buffer RingLines
{
    uint ring_lines[];
};

// Rings are summed as integers, so that their order does not matter: slopes, height, variance.
const vec4 RING_UNITS = vec4(1048576.0, 1048576.0, 67108864.0, 16777216.0);

ivec2 field_tiles()
{
    return (field_size() + TILE_SIZE - 1) / TILE_SIZE;
}

float layer_place(float first_layer, float hollow_m2)
{
    float hollow = log2(hollow_m2 / (RING_FIRST_HOLLOW_M * RING_FIRST_HOLLOW_M));
    return (first_layer + clamp(hollow, 0.0, float(RING_HOLLOWS - 1)) + 0.5) /
           float(RING_DEPTHS * RING_HOLLOWS);
}

// 1 on the ring's side of the shore. Along a straight shore the inverse distance is linear.
float shore_share(uvec4 shore, vec2 offset_m)
{
    float distance_m = max(max(abs(offset_m.x), abs(offset_m.y)), 1e-9);
    vec2 way = offset_m / distance_m;
    float place = abs(offset_m.x) >= abs(offset_m.y)
                      ? (way.x > 0.0 ? 16.0 + 2.0 * way.y : 8.0 - 2.0 * way.y)
                      : (way.y > 0.0 ? 4.0 - 2.0 * way.x : 12.0 + 2.0 * way.x);
    uvec2 rays = (uvec2(place) + uvec2(0u, 1u)) % uint(SHORE_RAYS);
    uvec2 units = uvec2(shore[rays.x / 4u], shore[rays.y / 4u]) >> rays % 4u * 8u & 255u;
    float shore_m = SHORE_UNIT_M / mix(1.0 / float(units.x), 1.0 / float(units.y), fract(place));
    return smoothstep(0.0, min(0.3 * frame.cell_m, 0.5 * shore_m), shore_m - distance_m);
}

// A texel feels a ring from this much farther off. Its width is in the ring's reach.
const float FEELER_TEXELS = 1.5;

vec2 feeler_of(WaterTexel water)
{
    return FEELER_TEXELS * water.along_m *
           min(1.0, 0.2 * length(water.position_m) / max(length(water.along_m), 1e-9));
}

// The square of the distance from a ring's centre over that at which it ends, as a fraction.
vec2 remoteness(vec2 offset_m, float reach_m, vec2 feeler_m)
{
    float longest_m2 = reach_m * reach_m + dot(feeler_m, feeler_m),
          along_m2 = dot(offset_m, feeler_m);
    return vec2(dot(offset_m, offset_m) * longest_m2 - along_m2 * along_m2,
                reach_m * reach_m * longest_m2);
}

struct RingPart {
    vec2 outward;
    float radius_m, spread_m2; // times the ring scale
    float share;               // of its height that is left at its edge, and at the shore
    float variance;            // of all its slopes, resolved or not
};

RingPart ring_part(NearRing ring, WaterTexel water, vec2 remote)
{
    vec3 offset_m = water.position_m - ring.center_m;
    float squared_m2 = dot(offset_m.xz, offset_m.xz) + 1e-18, per_m = inversesqrt(squared_m2);
    float scale = ripple_frame.ring_scale, radius_m = squared_m2 * per_m;
    RingPart part;
    part.outward = offset_m.xz * per_m;
    part.radius_m = scale * radius_m;
    // A long texel also spans radii because the ring curves across it.
    float round_m2 = spread_along(water, vec2(-part.outward.y, part.outward.x));
    part.spread_m2 =
        scale * scale *
        (spread_along(water, part.outward) + 0.5 * round_m2 * round_m2 / (squared_m2 + round_m2));
    // Water on another level is not the ring's.
    float level = clamp(2.0 + 15.0 * radius_m - 50.0 * abs(offset_m.y), 0.0, 1.0);
    part.share = level * smoothstep(0.0, 0.36, 1.0 - remote.x / remote.y);
    if (ring.shore_a != 0u)
        part.share *=
            shore_share(uvec4(ring.shore_a, ring.shore_b, ring.shore_c, ring.shore_d), offset_m.xz);
    float width_m2 = ring.width_m * ring.width_m + part.spread_m2,
          off_m = part.radius_m - ring.mean_m;
    part.variance = part.share * ring.slope_area_m2 * exp(-0.5 * off_m * off_m / width_m2) *
                    inversesqrt(width_m2 * (2.0 * PI * ring.mean_m * ring.mean_m + width_m2)) /
                    (2.0 * PI);
    return part;
}
