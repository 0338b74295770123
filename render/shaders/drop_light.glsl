// The mean luminance of a drop's disc, by geometric optics. Diffraction is left out: it turns light
// by far less than a pixel.
#include "lights.glsl"
#include "sky.glsl"
#include "water_optics.glsl"

// Of the light that meets a drop, this much is refracted twice and leaves within 83 degrees of its
// course. The rest is reflected, outside or inside, and is spread evenly here.
const float REFRACTED_SHARE = 0.884;

// Per steradian, for the cosine of the angle by which light turns. A ray that meets the drop at
// angle i and is refracted to r turns by 2 (i - r); this is the density of that angle.
float drop_phase(float cosine)
{
    const float n = WATER_INDEX;
    float c = sqrt(max(0.5 + 0.5 * cosine, 0.25)); // of half the angle
    float spread = 1.0 + n * n - 2.0 * n * c;
    float refracted = n * n * max(n * c - 1.0, 0.0) * (n - c) / (c * spread * spread);
    return (REFRACTED_SHARE * refracted + (1.0 - REFRACTED_SHARE)) / (4.0 * PI);
}

// A drop is a wide-angle lens on the sky behind it. The cosine lobe of sky_diffuse stands in for
// drop_phase: their mean cosines are 0.67 and 0.77.
vec3 drop_light(vec3 view_m)
{
    vec3 position_m = world_from_view(view_m), from_eye = normalize(position_m);
    vec3 sum = sky_diffuse(from_eye.y);
    for (uint i = 0u; i < frame.sun_count; i++)
        sum += lights[i].strength * drop_phase(-dot(lights[i].direction, from_eye));
    // Just outside the picture, the nearest cluster may lack a light that reaches the drop.
    vec2 pixel = pixel_from_view(view_m);
    LightList list =
        is_in_picture(ivec2(floor(pixel))) ? lights_near(pixel, view_m.z) : every_light();
    for (uint item = 0u; item < list.count; item++) {
        Light light = lights[light_index(list, item)];
        vec3 to_light;
        float falloff = light_falloff(light, position_m, to_light);
        if (falloff > 0.0)
            sum += light.strength * (falloff * drop_phase(dot(to_light, from_eye)));
    }
    return sum;
}
