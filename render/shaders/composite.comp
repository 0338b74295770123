// Lays the rain over the surfaces and the sky; or that which has the blur of the LENS already.
// It is also kept ALONE.
// Variants: LENS ALONE
#include "rain.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = TARGET_IMAGE, rgba16f) restrict uniform image2D light;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
#ifdef LENS
    vec4 rain = lens_rain_at(pixel);
#else
    vec4 rain = rain_at(pixel);
#endif
#ifdef ALONE
    imageStore(light, pixel, rain);
#else
    vec3 color = imageLoad(light, pixel).rgb * (1.0 - rain.a) + rain.rgb;
    imageStore(light, pixel, vec4(min(color, MAX_HALF), 1.0));
#endif
}
