// The calm water that a texel of the field shows, and how much of it the texel covers.
#include "ripple_frame.glsl"
#include "standing.glsl"

// The deviation of the Gaussian that stands for a texel. It leaves 0.3 of a wave two texels
// long.
const float FILTER_TEXELS = 0.5;

// Heights, and the slopes of rings, fade out between these lengths of a texel.
const vec2 HEIGHT_FADE_M = vec2(0.005, 0.01), SLOPE_FADE_M = vec2(0.02, 0.045);

struct WaterTexel {
    vec3 position_m;
    float depth_m;          // zero if it shows none
    vec2 across_m, along_m; // to the next column and row, along x and z
};

// Water is taken as level.
WaterTexel texel_at(vec3 position_m, float depth_m)
{
    float distance_m = dot(position_m, frame.forward);
    vec3 ray = position_m / distance_m;
    vec2 run = ray.xz / min(ray.y, -1e-3);
    float side_m = distance_m * ripple_frame.texel_px / frame.focal_px;
    return WaterTexel(position_m, depth_m, side_m * (frame.right.xz - run * frame.right.y),
                      side_m * (frame.down.xz - run * frame.down.y));
}

WaterTexel water_texel(ivec2 texel)
{
    int side = int(ripple_frame.texel_px);
    Standing standing = Standing(frame.forward, 0.0, false);
    for (int i = 0; i < side * side && standing.depth_m == 0.0; i++)
        standing = standing_at(min(texel * side + ivec2(i & 1, i >> 1), picture_size() - 1));
    vec3 ray = world_from_view(view_from_pixel((vec2(texel) + 0.5) * ripple_frame.texel_px));
    if (standing.depth_m == 0.0)
        return texel_at(ray, 0.0);
    float distance_m = dot(standing.position_m, frame.forward);
    if (side > 1 && ray.y * standing.position_m.y > 0.0)
        distance_m = clamp(standing.position_m.y / ray.y, 0.5 * distance_m, 2.0 * distance_m);
    return texel_at(ray * distance_m, standing.depth_m);
}

// The variance of the texel's Gaussian along a direction, times that one's length squared.
float spread_along(WaterTexel water, vec2 direction)
{
    vec2 parts =
        FILTER_TEXELS * vec2(dot(water.across_m, direction), dot(water.along_m, direction));
    return dot(parts, parts);
}

float texel_length(WaterTexel water)
{
    return max(length(water.across_m), length(water.along_m));
}

float slope_share(WaterTexel water)
{
    return 1.0 - smoothstep(SLOPE_FADE_M.x, SLOPE_FADE_M.y, texel_length(water));
}

float height_share(WaterTexel water)
{
    return 1.0 - smoothstep(HEIGHT_FADE_M.x, HEIGHT_FADE_M.y, texel_length(water));
}
