// A layer goes into a buffer as the caller gets it. Drivers convert formats far more slowly.
#include "sensor.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(location = ARGUMENT_LOCATION) uniform int layer;
layout(binding = TARGET_IMAGE, r32ui) writeonly uniform uimageBuffer exported;

const uint INFINITY_BITS = 0x7f800000u, NAN_BITS = 0x7fc00000u;

void export_words(ivec2 pixel, uvec4 words, int count)
{
    for (int i = 0; i < count; i++)
        imageStore(exported, (pixel.y * setup.sensor.width + pixel.x) * count + i, uvec4(words[i]));
}

void export_floats(ivec2 pixel, vec4 values, int count)
{
    export_words(pixel, floatBitsToUint(values), count);
}
