// The first levels of a photo's two pyramids: of its light, and of the depths that it has.
#include "photo.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D light;
layout(binding = DEPTH_IMAGE, rgba16f) writeonly uniform image2D known; // log depth, and weight

// A camera's curve starts to flatten about here.
const float KNEE = 0.75;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_on_sensor(pixel))
        return;
    vec3 color = photo_color(pixel);
    float clipping = setup.photo.levels > 0.0 ? smoothstep(KNEE, 1.0, luminance(color)) : 0.0;
    imageStore(light, pixel,
               vec4(color * mix(1.0, setup.photo.highlights, clipping * clipping), 1.0));
    float depth_m = photo_depth_m(pixel);
    uint bits = floatBitsToUint(depth_m);
    depth_m = bits > floatBitsToUint(setup.photo.far_m) ? setup.photo.far_m : depth_m;
    bool is_known = bits >= 0x00800000u && bits <= 0x7f800000u;
    imageStore(known, pixel, is_known ? vec4(log2(depth_m), 0.0, 0.0, 1.0) : vec4(0.0));
}
