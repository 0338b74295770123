// The first level of the backdrop: the picture, cleared where it shows something before the glass.
#include "depth_range.glsl"
#include "frame.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = SOURCE_UNIT) uniform sampler2D light;
layout(binding = DEPTH_UNIT) uniform usampler2D depth_ranges;
layout(binding = PANE_DEPTH_UNIT) uniform sampler2D pane_depths;
layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D backdrop;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
    float inverse_depth = nearest_inverse_depth(texelFetch(depth_ranges, pixel, 0).xy);
    bool is_behind =
        inverse_depth < max(texelFetch(pane_depths, pixel, 0).x, frame.glass_inverse_depth);
    imageStore(backdrop, pixel, is_behind ? texelFetch(light, pixel, 0) : vec4(0.0));
}
