// A user's photo, which has the sensor's size: its samples as they came, and its depths.
#include "sensor.glsl"

layout(binding = SAMPLES_UNIT) uniform usamplerBuffer photo_samples;
layout(binding = PHOTO_DEPTHS_UNIT) uniform samplerBuffer photo_depths;

int photo_index(ivec2 pixel)
{
    return pixel.y * setup.sensor.width + pixel.x;
}

// Red, green and blue, which are one if it is grey.
uvec3 photo_words(ivec2 pixel)
{
    int first = photo_index(pixel) * setup.photo.channels, stride = int(setup.photo.channels > 2);
    return uvec3(texelFetch(photo_samples, first).x, texelFetch(photo_samples, first + stride).x,
                 texelFetch(photo_samples, first + 2 * stride).x);
}

vec3 photo_color(ivec2 pixel)
{
    uvec3 words = photo_words(pixel);
    if (setup.photo.levels > 0.0)
        return linear_from_srgb(vec3(words) / setup.photo.levels);
    bvec3 is_number = lessThanEqual(words, uvec3(0x7f800000u));
    return min(uintBitsToFloat(mix(uvec3(0u), words, is_number)), MAX_HALF);
}

float photo_depth_m(ivec2 pixel)
{
    return texelFetch(photo_depths, photo_index(pixel)).x;
}
