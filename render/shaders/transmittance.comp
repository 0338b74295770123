// Adds this turn's transmittance of the rain's haze to the mean over the turns.
#include "air.glsl"
#include "depth_range.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = DEPTH_UNIT) uniform usampler2D depth_ranges;
layout(binding = TARGET_IMAGE, r32f) restrict uniform image2D means;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
    vec2 place = vec2(pixel) + 0.5;
    vec3 ray = normalize(world_from_view(view_from_pixel(place)));
    uvec2 range = texelFetch(depth_ranges, pixel, 0).xy;
    float clear = mix(rain_clear(vec3(place, nearest_inverse_depth(range)), ray),
                      rain_clear(vec3(place, farthest_inverse_depth(range)), ray), far_share(range));
    if (frame.turn > 0u)
        clear = mix(imageLoad(means, pixel).r, clear, 1.0 / float(frame.turn + 1u));
    imageStore(means, pixel, vec4(clear));
}
