// Defocus spreads every pixel into its disc, at the level of a pyramid where that is a few texels
// wide. Each texel sums all the discs that reach it, so there is no noise and no light is lost.
//
// A source is a texel's premultiplied colour, its disc's radius in texels, and the weight of a
// texel well inside the part of that disc which this level draws.
#include "lens.glsl"

layout(location = ARGUMENT_LOCATION) uniform int level;

// For each level, plane and tile: one more than the largest radius that it draws, or zero. As bits,
// positive floats keep their order.
layout(std430, binding = REACHES_BINDING) restrict buffer Reaches
{
    uint reaches[];
};

ivec2 level_size(int at_level)
{
    return ((picture_size() - 1) >> at_level) + 1;
}

ivec2 level_tiles(int at_level)
{
    return (level_size(at_level) - 1) / TILE_SIZE + 1;
}

int reach_slot(int at_level, int plane, ivec2 tile)
{
    ivec2 tiles = level_tiles(0);
    return ((at_level * PLANE_COUNT + plane) * tiles.y + tile.y) * tiles.x + tile.x;
}

// Coarse levels have few texels, so they can afford the large discs that keep an edge crisp.
float largest_radius(int at_level)
{
    return float(min(4 << at_level, TILE_SIZE)) - 0.5;
}

// The rest goes to the next level.
float drawn_share(float radius, int at_level)
{
    float limit = largest_radius(at_level);
    return at_level == BLUR_LEVELS - 1 ? 1.0 : 1.0 - smoothstep(0.85 * limit, limit, radius);
}

float disc_cover(float radius, float distance)
{
    return clamp(radius + 0.5 - distance, 0.0, 1.0);
}

// The sum of disc_cover over all texels, which for large discs is within 0.3% of its integral.
float disc_area(float radius)
{
    int reach = radius < 7.5 ? int(radius + 0.5) : 0;
    float sum = 1.0;
    for (int x = 1; x <= reach; x++)
        for (int y = 0; y <= reach; y++)
            sum += 4.0 * disc_cover(radius, length(vec2(x, y)));
    return radius < 7.5 ? sum : PI * (radius * radius + 1.0 / 12.0);
}

vec4 source_color(uvec4 source)
{
    return vec4(unpackHalf2x16(source.x), unpackHalf2x16(source.y));
}

ivec2 mirrored(ivec2 texel, ivec2 size)
{
    return max(min(max(texel, -1 - texel), 2 * size - 1 - texel), 0);
}
