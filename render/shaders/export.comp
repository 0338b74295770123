// The layers of light, and of what covers it.
#include "depth_range.glsl"
#include "export.glsl"
#include "rain.glsl"

layout(binding = SOURCE_UNIT) uniform sampler2D light;
layout(binding = DETAIL_UNIT) uniform sampler2D picture;
layout(binding = DEPTH_UNIT) uniform usampler2D depth_ranges;
layout(binding = PANE_DEPTH_UNIT) uniform sampler2D pane_depths; // and the cover of water
layout(binding = CLEAR_AIR_UNIT) uniform sampler2D clear_air;
layout(binding = HAZY_AIR_UNIT) uniform sampler2D hazy_air;
layout(binding = RAINY_AIR_UNIT) uniform sampler2D rainy_air;
layout(binding = MATTES_UNIT) uniform sampler2D mattes;

// Each adds what the picture with it has, beyond what it lets through of the picture without it.
// That also holds what it does to mirrors, and at edges that are smoothed or blurred.
void export_part(ivec2 pixel)
{
    vec4 matte = texelFetch(mattes, pixel, 0);
    vec3 hazy = texelFetch(hazy_air, pixel, 0).rgb;
    if (layer == LAYER_HAZE) {
        vec3 added = hazy - matte.r * texelFetch(clear_air, pixel, 0).rgb;
        export_floats(pixel, vec4(added * frame.white_cd_m2, matte.r), 4);
    } else if (layer == LAYER_RAIN) {
        vec3 added = texelFetch(rainy_air, pixel, 0).rgb - (1.0 - matte.g) * hazy;
        export_floats(pixel, vec4(added * frame.white_cd_m2, matte.g), 4);
    } else {
        export_floats(pixel, matte.bbbb, 1);
    }
}

void export_from_frame(ivec2 pixel, Sightline line)
{
    float inverse_depth = nearest_inverse_depth(texelFetch(depth_ranges, line.pixel, 0).xy);
    if (layer == LAYER_DEPTH) {
        export_words(
            pixel, uvec4(inverse_depth > 0.0 ? floatBitsToUint(1.0 / inverse_depth) : INFINITY_BITS),
            1);
        return;
    }
    float share =
        over(lens_rain_at(line.pixel), over(front_rain_at(line.pixel), rain_at(line.pixel))).a;
#ifdef HAS_PANES
    share = layer == LAYER_GLASS_WATER ? texelFetch(pane_depths, line.pixel, 0).y : share;
#else
    share = layer == LAYER_GLASS_WATER ? 0.0 : share;
#endif
    export_floats(pixel, vec4(line.exists ? share : 0.0), 1);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_on_sensor(pixel))
        return;
    if (layer == LAYER_COLOR || layer == LAYER_NO_STREAKS_COLOR)
        export_words(pixel, uvec4(packUnorm4x8(texelFetch(picture, pixel, 0))), 1);
    else if (layer == LAYER_LUMINANCE || layer == LAYER_NO_STREAKS)
        export_floats(pixel, texelFetch(light, pixel, 0) * frame.white_cd_m2, 3);
    else if (layer >= LAYER_HAZE)
        export_part(pixel);
    else
        export_from_frame(pixel, sightline_of(pixel));
}
