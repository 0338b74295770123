// A sky whose luminance is linear in the sine of the elevation, as the CIE overcast sky's is, over
// an even ground.
#include "frame.glsl"

// `blur` is the half-width of the horizon, as a sine.
vec3 sky_luminance(float up, float blur)
{
    vec3 above = mix(frame.horizon, frame.zenith, max(up, 0.0));
    return mix(frame.ground, above, smoothstep(-blur, blur, up));
}

// Illuminance over pi. The gradient's term is exact facing up, sideways and down, and within 0.01
// between.
vec3 sky_diffuse(float up)
{
    float gradient = 0.2122 + up * (1.0 / 3.0 + up * 0.1211);
    return mix(frame.ground, frame.horizon, 0.5 + 0.5 * up) +
           (frame.zenith - frame.horizon) * max(gradient, 0.0);
}
