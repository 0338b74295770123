// Closes the holes in a photo's depths, in place. A hole is filled from the finest levels of their
// pyramid that know something there (Gortler et al. 1996).
#include "sensor.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = SOURCE_UNIT) uniform sampler2D known;
layout(binding = TARGET_IMAGE, r32f) restrict uniform imageBuffer depths;

float filled_depth_m(ivec2 pixel)
{
    vec2 place = (vec2(pixel) + 0.5) / vec2(sensor_size());
    float sum = 0.0, left = 1.0;
    for (int level = 1; level < textureQueryLevels(known) && left > 0.0; level++) {
        vec4 mean = textureLod(known, place, float(level));
        float share = min(mean.a * exp2(float(level)), left);
        sum += mean.a > 1e-4 ? share * mean.r / mean.a : 0.0;
        left -= mean.a > 1e-4 ? share : 0.0;
    }
    return left < 1.0 ? exp2(sum / (1.0 - left)) : setup.photo.far_m;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_on_sensor(pixel))
        return;
    int index = pixel.y * setup.sensor.width + pixel.x;
    bool is_hole = texelFetch(known, pixel, 0).a == 0.0;
    if (is_hole && setup.photo.fills_holes != 0u)
        imageStore(depths, index, vec4(filled_depth_m(pixel)));
    else if (is_hole || floatBitsToUint(imageLoad(depths, index).x) > floatBitsToUint(setup.photo.far_m))
        imageStore(depths, index, vec4(setup.photo.far_m));
}
