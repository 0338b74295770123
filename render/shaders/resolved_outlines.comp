// Lays the sharp outlines of resolved drops over what the lens has blurred behind them.
#include "samples.glsl"

layout(local_size_x = SHADING_TILE_SIZE, local_size_y = SHADING_TILE_SIZE) in;

layout(binding = SOURCE_UNIT) uniform sampler2D outlines; // the water's light, and its cover
layout(binding = TARGET_IMAGE, rgba16f) restrict uniform image2D light;

layout(location = ARGUMENT_LOCATION) uniform ivec2 first_pixel;

void main()
{
    ivec2 pixel = first_pixel + ivec2(gl_GlobalInvocationID.xy);
    vec4 water = is_in_picture(pixel) ? texelFetch(outlines, pixel, 0) : vec4(0.0);
    if (water.a == 0.0)
        return;
    vec4 sum =
        mix(weighted_sample(imageLoad(light, pixel).rgb), weighted_sample(water.rgb), water.a);
    imageStore(light, pixel, vec4(sum.rgb / sum.a, 1.0));
}
