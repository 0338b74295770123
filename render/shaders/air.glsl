// Haze: what the air does to light on its way to the eye.
//
// Rain's extinction is twice its drops' cross-sections. One half is diffraction, which is haze
// everywhere. The other is haze only where streaks do not carry it: outside the domain, and as they
// fade with distance.
//
// Optical depths are exact for each ray. Froxels hold only what varies slowly: the mean luminance
// of the haze from the eye on, and in alpha the share of the rain's depth that no roof keeps off.
#include "ambient.glsl"
#include "lights.glsl"
#include "phases.glsl"

layout(binding = FROXELS_UNIT) uniform sampler3D froxel_sums;

const float FARTHEST_M = 1e7;

// Of the rain at this distance, what is drawn as streaks.
float streak_share(float distance_m)
{
#ifdef HAS_HAZE
    return clamp((setup.air.faded_m - distance_m) /
                     max(setup.air.faded_m - setup.air.fading_m, 1e-9),
                 0.0, 1.0);
#else
    return 1.0;
#endif
}

// Its integral from the eye.
float streaked_m(float distance_m)
{
    float span_m = setup.air.faded_m - setup.air.fading_m,
          part_m = clamp(distance_m - setup.air.fading_m, 0.0, span_m);
    return min(distance_m, setup.air.fading_m) + part_m * (1.0 - 0.5 * part_m / max(span_m, 1e-9));
}

// How much of a ray lies under a level, and how high above that the rest begins and ends.
vec3 split_at(float level_m, vec3 ray, float distance_m)
{
    vec2 heights_m = frame.eye_m.y - level_m + vec2(0.0, ray.y * distance_m);
    float low_m = min(heights_m.x, heights_m.y), high_m = max(heights_m.x, heights_m.y);
    return vec3(distance_m *
                    (high_m <= 0.0 ? 1.0 : clamp(-low_m / max(high_m - low_m, 1e-20), 0.0, 1.0)),
                max(vec2(low_m, high_m), 0.0));
}

float fog_depth(vec3 ray, float distance_m)
{
    vec3 parts_m = split_at(setup.air.ground_fog_m, ray, distance_m);
    vec2 folds = parts_m.yz / setup.air.ground_fog_height_m;
    float rise = folds.y - folds.x,
          mean = exp(-folds.x) * (rise < 1e-3 ? 1.0 : (1.0 - exp(-rise)) / rise);
    float depth = setup.air.fog_per_m * distance_m +
                  setup.air.ground_fog_per_m * (parts_m.x + (distance_m - parts_m.x) * mean);
    return setup.air.form == FOG_SQUARED  ? depth * depth / VISIBILITY_DEPTH
           : setup.air.form == FOG_LINEAR ? -log(max(1.0 - 0.95 * depth / VISIBILITY_DEPTH, 1e-9))
                                          : depth;
}

// Along a unit vector from the eye: of fog, of diffraction, and of the drops that are not drawn.
vec3 optical_depths(vec3 ray, float distance_m)
{
    vec3 inverse = 1.0 / mix(ray, vec3(1e-9), lessThan(abs(ray), vec3(1e-9)));
    vec3 first = (setup.air.streaks_min_m - frame.eye_m) * inverse,
         second = (setup.air.streaks_max_m - frame.eye_m) * inverse;
    vec2 inside_m =
        clamp(vec2(largest(min(first, second)), -largest(-max(first, second))), 0.0, distance_m);
    float rained_m = split_at(setup.air.rain_top_m, ray, distance_m).x;
    float drawn_m = max(streaked_m(inside_m.y) - streaked_m(inside_m.x), 0.0);
    return vec3(fog_depth(ray, distance_m),
                setup.air.rain_per_m * vec2(rained_m, max(rained_m - drawn_m, 0.0)));
}

float total(vec3 depths)
{
    return depths.x + depths.y + depths.z;
}

// The depth along the axis at which a share of the froxels lies behind, and the reverse.
float froxel_depth_m(float share)
{
    return setup.air.froxels_far_m * (exp2(FROXEL_OCTAVES * share) - 1.0) /
           (exp2(FROXEL_OCTAVES) - 1.0);
}

float froxel_share(float depth_m)
{
    return log2(1.0 + (exp2(FROXEL_OCTAVES) - 1.0) * depth_m / setup.air.froxels_far_m) /
           FROXEL_OCTAVES;
}

// Coarse froxels would flicker.
bool is_jittered(ivec3 froxel_counts)
{
    return frame.is_temporal != 0u && froxel_counts.y >= 32;
}

// Of a mix of the three kinds of haze, what one light adds to its luminance for each unit of
// illuminance, apart from what drops reflect. Diffraction turns light by far less than a pixel.
vec3 scattering(vec3 shares, float cosine)
{
    return setup.air.albedo * (shares.x * fog_phase(cosine)) + shares.z * refracted_phase(cosine);
}

vec3 ambient_scattering(vec3 shares)
{
    return setup.air.albedo * shares.x + shares.y + shares.z;
}

vec4 froxel_sums_at(vec2 pixel, float depth_m)
{
    return textureLod(froxel_sums,
                      vec3(pixel / vec2(picture_size()),
                           froxel_share(depth_m) - 0.5 / float(textureSize(froxel_sums, 0).z)),
                      0.0);
}

struct Haze {
    vec3 light;
    float clear;     // its transmittance
    float bow_share; // how much of the pixel the undrawn drops cover
};

// `place` is a pixel and an inverse depth, and `ray` the unit vector through that pixel.
Haze haze_before(vec3 place, vec3 ray)
{
    Haze haze = Haze(vec3(0.0), 1.0, 0.0);
#ifdef HAS_HAZE
    float slant = 1.0 / max(dot(ray, frame.forward), 1e-3),
          depth_m = 1.0 / max(place.z, 1.0 / FARTHEST_M);
    vec3 depths = optical_depths(ray, depth_m * slant), near = vec3(0.0);
#ifdef HAS_SCREEN_FROXELS
    float near_m = min(depth_m, setup.air.froxels_far_m);
    vec4 sums = froxel_sums_at(place.xy, near_m);
    near = optical_depths(ray, near_m * slant);
    vec3 open = near * vec3(1.0, sums.aa);
    haze.clear = exp(-total(open));
    haze.light = sums.rgb * (1.0 - haze.clear);
    haze.bow_share = (1.0 - haze.clear) * open.z / max(total(open), 1e-20);
#endif
    vec3 far = max(depths - near, 0.0), shares = far / max(total(far), 1e-20);
    vec3 source = ambient_scattering(shares) * sky_diffuse(ray);
    for (uint i = 0u; i < frame.sun_count; i++)
        source += lights[i].strength * scattering(shares, -dot(lights[i].direction, ray));
    float cover = haze.clear * (1.0 - exp(-total(far)));
    haze = Haze(haze.light + source * cover, haze.clear - cover, haze.bow_share + shares.z * cover);
#endif
    return haze;
}

// The transmittance of the rain's part in that haze.
float rain_clear(vec3 place, vec3 ray)
{
#ifdef HAS_HAZE
    float slant = 1.0 / max(dot(ray, frame.forward), 1e-3),
          depth_m = 1.0 / max(place.z, 1.0 / FARTHEST_M);
    vec2 depths = optical_depths(ray, depth_m * slant).yz;
#ifdef HAS_SCREEN_FROXELS
    float near_m = min(depth_m, setup.air.froxels_far_m);
    depths -= optical_depths(ray, near_m * slant).yz * (1.0 - froxel_sums_at(place.xy, near_m).a);
#endif
    return exp(-depths.x - depths.y);
#else
    return 1.0;
#endif
}

// For a mirror at `near_m` that shows what lies at a place: the haze between the two depths is
// taken to be that along the place's own ray.
vec3 hazed_beyond(vec3 light, vec3 place, vec3 ray, float near_m)
{
#ifdef HAS_HAZE
    Haze far = haze_before(place, ray),
         near = haze_before(vec3(place.xy, max(place.z, 1.0 / near_m)), ray);
    light = (light * far.clear + max(far.light - near.light, 0.0)) / max(near.clear, 1e-3);
#endif
    return light;
}
