// The haze's transmittance, the drops' opacity and the cover of water on glass, as the colours of a
// picture, so that the lens can blur them alike. The LAST step adds what has its own blur.
// Variants: LAST
#include "rain.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = SOURCE_UNIT) uniform sampler2D transmittances;
layout(binding = PANE_DEPTH_UNIT) uniform sampler2D pane_depths;
layout(binding = TARGET_IMAGE, rgba16f) restrict uniform image2D mattes;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
#ifdef LAST
    vec4 matte = imageLoad(mattes, pixel);
    matte.g = over(lens_rain_at(pixel), matte.gggg).a;
#else
    vec4 matte = vec4(texelFetch(transmittances, pixel, 0).r, rain_at(pixel).a, 0.0, 1.0);
#ifdef HAS_PANES
    if (frame.plane_count == 0)
        matte.gb = vec2(over(front_rain_at(pixel), matte.gggg).a, texelFetch(pane_depths, pixel, 0).y);
#endif
#endif
    imageStore(mattes, pixel, min(matte, 1.0));
}
