// Puts a photo in the frame, in place of the scenery: its depths hide streaks, and the drops on the
// lens show its light.
#include "air.glsl"
#include "depth_range.glsl"
#include "photo.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D light;
layout(binding = DEPTH_IMAGE, rg32ui) writeonly uniform uimage2D depth_ranges;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
    vec2 place = vec2(pixel) + 0.5;
    vec3 ray = view_from_pixel(place);
    ivec2 own = ivec2(clamp(sensor_from_view(ray), vec2(0.0), vec2(sensor_size() - 1)));
    float inverse_depth = 1.0 / photo_depth_m(own);
    Haze haze = haze_before(vec3(place, inverse_depth), normalize(world_from_view(ray)));
    imageStore(light, pixel, vec4(texelFetch(panorama, own, 0).rgb * haze.clear + haze.light, 1.0));
    imageStore(depth_ranges, pixel,
               uvec4(pack_depth_range(inverse_depth, inverse_depth, 0.0, false), 0u, 0u));
}
