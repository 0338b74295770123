// Merges a pixel's samples, and puts the sky where there is no surface.
#include "depth_range.glsl"
#include "sky.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

#ifdef MULTISAMPLED
layout(binding = SOURCE_UNIT) uniform sampler2DMS sample_colors;
layout(binding = DEPTH_UNIT) uniform sampler2DMS sample_depths;
#else
// With one sample, the sample's number serves as the level.
layout(binding = SOURCE_UNIT) uniform sampler2D sample_colors;
layout(binding = DEPTH_UNIT) uniform sampler2D sample_depths;
#endif
layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D light;
layout(binding = DEPTH_IMAGE, rg32ui) writeonly uniform uimage2D depth_ranges;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
    float up = normalize(world_from_view(view_from_pixel(vec2(pixel) + 0.5))).y;
    vec3 sky = min(sky_luminance(up, 1.0 / frame.focal_px), MAX_HALF);

    vec4 sum = vec4(0.0);
    float nearest = 0.0, farthest = 1.0, mean = 0.0;
    for (int i = 0; i < frame.samples; i++) {
        float depth = texelFetch(sample_depths, pixel, i).r;
        vec3 color = depth > 0.0 ? texelFetch(sample_colors, pixel, i).rgb : sky;
        // Karis's (2014) weights, without which one bright sample makes the whole pixel white.
        sum += vec4(color, 1.0) / (1.0 + largest(color));
        nearest = max(nearest, depth);
        farthest = min(farthest, depth);
        mean += depth / float(frame.samples);
    }
    float far_share =
        nearest > farthest ? clamp((nearest - mean) / (nearest - farthest), 0.0, 1.0) : 0.0;
    imageStore(light, pixel, vec4(sum.rgb / sum.a, 1.0));
    uvec2 range = pack_depth_range(nearest / frame.near_m, farthest / frame.near_m, far_share);
    imageStore(depth_ranges, pixel, uvec4(range, 0u, 0u));
}
