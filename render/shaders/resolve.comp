// Merges a pixel's samples, and puts the sky where there is no surface.
#include "bolt.glsl"
#include "depth_range.glsl"
#include "samples.glsl"
#include "standing.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = SOURCE_UNIT) uniform sampler2D shaded;
layout(binding = DEPTH_UNIT) uniform SAMPLES(sampler2D) sample_depths;
layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D light;
layout(binding = DEPTH_IMAGE, rg32ui) writeonly uniform uimage2D depth_ranges;

// With standing water's surface in place of what lies under it.
float sample_depth(ivec2 pixel, int index, vec4 standing)
{
    float depth = texelFetch(sample_depths, pixel, index).r;
    bool is_under = standing.y > 0.0 && depth * standing.z * BED_REACH > frame.near_m;
    return is_under ? max(depth, frame.near_m / standing.x) : depth;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
    vec3 ray = normalize(world_from_view(view_from_pixel(vec2(pixel) + 0.5)));
    vec4 sky = weighted_sample(seen_sky(ray, 1.0 / frame.focal_px));

    vec4 sum = texelFetch(shaded, pixel, 0);
    vec4 standing = frame.has_water != 0u ? texelFetch(standing_water, pixel, 0) : vec4(0.0);
    float nearest = 0.0, farthest = 1.0, mean = 0.0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        float depth = sample_depth(pixel, i, standing);
        if (depth == 0.0)
            sum += sky;
        nearest = max(nearest, depth);
        farthest = min(farthest, depth);
        mean += depth / float(SAMPLE_COUNT);
    }
    float far_share =
        nearest > farthest ? clamp((nearest - mean) / (nearest - farthest), 0.0, 1.0) : 0.0;
    imageStore(light, pixel, vec4(sum.rgb / sum.a, 1.0));
    uvec2 range = pack_depth_range(nearest / frame.near_m, farthest / frame.near_m, far_share,
                                   abs(standing.y) * standing.w > DEEP_WATER_M);
    imageStore(depth_ranges, pixel, uvec4(range, 0u, 0u));
}
