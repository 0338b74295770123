// The sky: a panorama, or one whose luminance is linear in the sine of the elevation, as the CIE
// overcast sky's is, over an even ground.
#include "frame.glsl"

layout(binding = PANORAMA_UNIT) uniform sampler2D panorama;
layout(binding = CUBES_UNIT) uniform samplerCubeArray cubes; // the sky's, then the probes'

// At a roughness of 1 it is the illuminance over pi.
vec3 filtered_cube(int cube, vec3 direction, float roughness)
{
    return textureLod(cubes, vec4(direction, cube), roughness * float(CUBE_LEVELS - 1)).rgb;
}

// `blur` is the half-width of the horizon, as a sine.
vec3 over_ground(vec3 above, float up, float blur)
{
    return mix(frame.ground, above, smoothstep(-blur, blur, up));
}

#ifdef HAS_PANORAMA

vec3 sharp_sky(vec3 direction, float blur)
{
    vec2 place = vec2(atan(direction.x + 1e-20, -direction.z) / (2.0 * PI) + 0.5 + setup.sky.turn,
                      atan(length(direction.xz), direction.y) / PI);
    vec3 light = min(textureLod(panorama, place, 0.0).rgb * setup.sky.scale, MAX_HALF);
    return setup.sky.has_ground != 0u ? over_ground(light, direction.y, blur) : light;
}

#endif

#ifdef HAS_PHOTO

// A user's photo stands in for all that is round the rain. The panorama is a pyramid of it. The
// other has the mean light over the sphere, how diffuse light changes along each axis, and the sky.
layout(binding = PHOTO_LIGHT_UNIT) uniform sampler2D photo_light;

// Of the light that a drop sends on, the share that comes from within about this angle.
const float CLOSE_SHARE = 0.25, CLOSE_ANGLE = 0.2;

// Beyond its edges they go on, ever more blurred, and behind the camera is its mirror image. Out of
// sight and well above the horizon, there is at least the sky's light.
vec3 round_photo(vec3 direction, float blur, vec3 sky)
{
    vec3 ray = view_from_world(direction);
    vec2 size = vec2(setup.sensor.width, setup.sensor.height);
    vec2 place = ray.xy / max(abs(ray.z), 1e-3) * setup.sensor.focal_px + setup.sensor.center_px,
         held = clamp(place, vec2(0.0), size);
    float outside = distance(place, held) / setup.sensor.focal_px.y,
          blur_px = (blur + min(0.3 * outside, 0.1)) * setup.sensor.focal_px.y;
    vec3 seen = textureLod(panorama, held / size, log2(max(blur_px, 1.0))).rgb;
    return mix(seen, max(seen, sky),
               smoothstep(0.0, 0.4, direction.y) * (ray.z > 0.0 ? smoothstep(0.0, 0.3, outside) : 1.0));
}

vec3 sky_luminance(vec3 direction, float blur)
{
    return round_photo(direction, blur, texelFetch(photo_light, ivec2(4, 0), 0).rgb);
}

vec3 sky_diffuse(vec3 normal)
{
    vec3 wide = texelFetch(photo_light, ivec2(0), 0).rgb;
    for (int i = 0; i < 3; i++)
        wide += normal[i] * texelFetch(photo_light, ivec2(1 + i, 0), 0).rgb;
    return mix(max(wide, 0.0), sky_luminance(normal, CLOSE_ANGLE), CLOSE_SHARE);
}

#elif defined(HAS_SKY_CUBE)

// `blur` is about twice GGX's alpha.
vec3 sky_luminance(vec3 direction, float blur)
{
    return filtered_cube(0, direction, sqrt(0.5 * max(blur - 0.01, 0.0)));
}

vec3 sky_diffuse(vec3 normal)
{
    return filtered_cube(0, normal, 1.0);
}

#else

vec3 sky_luminance(vec3 direction, float blur)
{
    return over_ground(mix(frame.horizon, frame.zenith, max(direction.y, 0.0)), direction.y, blur);
}

// Illuminance over pi. The gradient's term is exact facing up, sideways and down, and within 0.01
// between.
vec3 sky_diffuse(vec3 normal)
{
    float up = normal.y;
    float gradient = 0.2122 + up * (1.0 / 3.0 + up * 0.1211);
    return mix(frame.ground, frame.horizon, 0.5 + 0.5 * up) +
           (frame.zenith - frame.horizon) * max(gradient, 0.0);
}

#endif

#ifndef HAS_PANORAMA

vec3 sharp_sky(vec3 direction, float blur)
{
    return sky_luminance(direction, blur);
}

#endif
