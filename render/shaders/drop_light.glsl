// The mean luminance of a drop's disc, by geometric optics. Diffraction is left out: it turns light
// by far less than a pixel.
#include "air.glsl"
#include "shadows.glsl"

// Just outside the picture, the nearest cluster may lack a light that reaches a drop.
LightList lights_of_drop(vec3 view_m)
{
    vec2 pixel = pixel_from_view(view_m);
    return is_in_picture(ivec2(floor(pixel))) ? lights_near(pixel, view_m.z) : every_light();
}

vec3 sunlight_of_drop(vec3 position_m)
{
    vec3 from_eye = normalize(position_m), sum = vec3(0.0);
    for (uint i = 0u; i < frame.sun_count; i++) {
        Light sun = lights[i];
        sum += sun.strength * sun_shadow(sun, position_m, vec3(0.0), 0.5) *
               (refracted_phase(-dot(sun.direction, from_eye)) +
                reflected_phase(-sun.direction, from_eye));
    }
    return sum;
}

// Of the point and spot lights, every `stride`-th from the `first` on.
vec3 lamplight_of_drop(vec3 view_m, uint first, uint stride)
{
    vec3 position_m = world_from_view(view_m), from_eye = normalize(position_m), sum = vec3(0.0);
    LightList list = lights_of_drop(view_m);
    for (uint item = first; item < list.count; item += stride) {
        Light light = light_at(light_index(list, item));
        vec3 to_light;
        float falloff = light_falloff(light, position_m, to_light);
        if (falloff > 0.0)
            sum += light.strength * (falloff * lamp_shadow(light, position_m, vec3(0.0), 0.5, 1) *
                                     drop_phase(dot(to_light, from_eye)));
    }
    return sum;
}

// What comes from all round, and from the lights. A drop is a wide-angle lens on what lies behind
// it. The cosine lobe of diffuse light stands in for drop_phase: their mean cosines are 0.67 and
// 0.77.
mat2x3 drop_lights(vec3 view_m, vec3 lamplight)
{
    vec3 position_m = world_from_view(view_m);
    return mat2x3(ambient_light(position_m, vec3(0.0), normalize(position_m), 1.0),
                  sunlight_of_drop(position_m) + lamplight);
}

vec3 drop_light(vec3 view_m)
{
    return drop_lights(view_m, lamplight_of_drop(view_m, 0u, 1u)) * vec2(1.0);
}
