// Lays the haze, the rain and the drops on the lens over a photo, in its own pixels and its own
// type of samples. A sample that they do not change keeps its bits. With LAYER it gives one of them.
// Variants: LAYER
#include "air.glsl"
#include "photo.glsl"

layout(binding = SOURCE_UNIT) uniform sampler2D rain_layer;
layout(binding = DETAIL_UNIT) uniform sampler2D glass_layer;

#ifdef LAYER
#include "export.glsl"
#else
layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;
layout(binding = TARGET_IMAGE) writeonly uniform uimageBuffer result;
#endif

// Each is premultiplied.
struct Veils {
    vec4 haze, rain, glass;
};

Veils veils_over(ivec2 pixel)
{
    Sightline line = sightline_of(pixel);
    Haze haze = haze_before(vec3(pixel_from_view(line.ray), 1.0 / photo_depth_m(pixel)),
                            normalize(world_from_view(line.ray)));
    Veils veils = Veils(vec4(haze.light, 1.0 - haze.clear), warped(rain_layer, line),
                        frame.group_count > 0u ? warped(glass_layer, line) : vec4(0.0));
    return veils;
}

#ifdef LAYER

void write_pixel(ivec2 pixel, Veils veils)
{
    veils.haze.a = 1.0 - veils.haze.a;
    export_floats(pixel,
                  layer == LAYER_HAZE   ? veils.haze
                  : layer == LAYER_RAIN ? veils.rain
                                        : veils.glass,
                  4);
}

#else

void write_pixel(ivec2 pixel, Veils veils)
{
    vec4 veil = over(veils.glass, over(veils.rain, veils.haze));
    vec3 before = photo_color(pixel);
    vec3 after = before * (1.0 - veil.a) + (setup.photo.channels > 2 ? veil.rgb : vec3(luminance(veil.rgb)));
    uvec3 words = photo_words(pixel);
    float levels = setup.photo.levels;
    // Rounding at random keeps a veil that is fainter than one level.
    vec3 change = floor((srgb_from_linear(after) - srgb_from_linear(before)) * levels + dither_at(pixel));
    if (veil != vec4(0.0))
        words = levels > 0.0 ? uvec3(clamp(vec3(words) + change, 0.0, levels))
                             : floatBitsToUint(after);
    int channels = setup.photo.channels, first = photo_index(pixel) * channels;
    for (int i = 0; i < channels; i++) {
        bool is_alpha = channels % 2 == 0 && i == channels - 1;
        imageStore(result, first + i,
                   uvec4(is_alpha ? texelFetch(photo_samples, first + i).x : words[min(i, 2)]));
    }
}

#endif

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_on_sensor(pixel))
        write_pixel(pixel, veils_over(pixel));
}
