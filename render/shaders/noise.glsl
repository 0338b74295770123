// Random fields that are fixed to the world.
#include "frame.glsl"

// Four numbers in (0, 1) for a square of a lattice.
vec4 lattice_randoms(vec2 square, uint seed)
{
    uvec2 whole = uvec2(ivec2(square));
    uint bits = hash(whole.x * 0x9e3779b1u + hash(whole.y + seed * 0x85ebca77u));
    return (vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u) + 0.5) / 256.0;
}

// Smooth, from -1 to 1 with a mean of zero, and about one unit wide.
float smooth_noise(vec2 place)
{
    vec2 first = floor(place), share = smoothstep(0.0, 1.0, place - first);
    uvec4 sides = uvec4(ivec4(first.xxyy) + ivec4(0, 1, 0, 1)) *
                  uvec4(uvec2(0x9e3779b1u), uvec2(0x85ebca77u));
    uvec4 corners = sides.xyxy ^ sides.zzww;
    vec4 values = vec4(((corners ^ corners >> 15) * 0x2c1b3c6du) >> 16);
    vec2 rows = mix(values.xz, values.yw, share.x);
    return mix(rows.x, rows.y, share.y) / 32767.5 - 1.0;
}

// What is left of a detail in a pixel that spans `footprint` of its width.
float resolved_share(float footprint)
{
    return 1.0 - smoothstep(0.35, 1.2, footprint);
}
