// The wind's waves and the normal map, as slopes, height and variance.
#include "ground.glsl"
#include "ripple_water.glsl"

layout(binding = WATER_MAP_UNIT) uniform sampler2D water_map;
layout(binding = EXPOSURES_UNIT) uniform samplerBuffer exposures;

// Water as deep as this takes half the wind's variance. Suggested.
const float HALF_RUFFLED_DEPTH_M = 0.03;

float exposure_at(vec3 point_m)
{
    vec2 place = (point_m.xz - frame.squares_min_m) / frame.cell_m - 0.5, first = floor(place);
    vec2 sum = vec2(1e-6);
    for (int i = 0; i < 4 && frame.squares_x > 0; i++) {
        vec2 corner = first + vec2(i & 1, i >> 1), shares = 1.0 - abs(place - corner);
        ivec2 square =
            ivec2(clamp(corner, vec2(0.0), vec2(frame.squares_x, frame.squares_z) - 1.0));
        int cell = column_below(square, vec2(0.0), point_m.y).cell;
        if (cell >= 0)
            sum += shares.x * shares.y * vec2(texelFetch(exposures, cell).x, 1.0);
    }
    return sum.x / sum.y;
}

// Gusts ruffle the water in patches that wander. The mean square is 1.
float gust_share(vec2 point_m)
{
    float a = sin(dot(point_m, vec2(1.1, 0.7)) + ripple_frame.gust_phase_a +
                  1.3 * sin(dot(point_m, vec2(-0.43, 0.81)) + ripple_frame.gust_phase_b));
    float b = sin(dot(point_m, vec2(-0.6, 1.7)) - ripple_frame.gust_phase_b +
                  1.3 * sin(dot(point_m, vec2(0.93, 0.29)) - ripple_frame.gust_phase_a));
    return (1.0 + 0.3 * (a + b)) / 1.044;
}

vec4 wind_waves(WaterTexel water)
{
    vec3 point_m = water.position_m + frame.eye_m;
    // A gentle warp keeps so few waves from making a pattern.
    vec2 bent_m = water.position_m.xz + 0.025 * sin(mat2(5.3, -2.9, 3.7, 6.1) * point_m.xz);
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < ripple_frame.wave_count; i++) {
        vec4 wave = ripple_frame.waves[i];
        float squared = dot(wave.xy, wave.xy), phase = dot(wave.xy, bent_m) + wave.z;
        float kept = exp(-0.5 * (spread_along(water, wave.xy) + squared * ripple_frame.blur_m2));
        float height_m = wave.w * kept * inversesqrt(squared);
        sum += vec4(wave.xy * (height_m * cos(phase)), height_m * sin(phase),
                    0.5 * wave.w * wave.w * (1.0 - kept * kept));
    }
    float exposure = exposure_at(point_m);
    float share = exposure * exposure * gust_share(point_m.xz) * water.depth_m /
                  length(vec2(water.depth_m, HALF_RUFFLED_DEPTH_M));
    return sum * vec4(vec3(share), share * share);
}

vec4 mapped_waves(WaterTexel water)
{
    float per_m = ripple_frame.map_per_m, strength = ripple_frame.map_strength;
    vec3 means = textureGrad(water_map, ripple_frame.map_start + water.position_m.xz * per_m,
                             water.across_m * per_m, water.along_m * per_m)
                     .xyz;
    return vec4(strength * means.xy, 0.0,
                strength * strength * max(means.z - dot(means.xy, means.xy), 0.0));
}
