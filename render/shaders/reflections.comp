// Lays each pixel's coat over the bare surfaces: what it mirrors, and what shows through it.
#include "bed.glsl"
#include "haze.glsl"
#include "samples.glsl"
#include "shading.glsl"

layout(local_size_x = SHADING_TILE_SIZE, local_size_y = SHADING_TILE_SIZE) in;

layout(binding = MIRRORED_UNIT) uniform sampler2D mirrored; // a pyramid: see mirror_trace.comp
layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D light;

// A rough mirror spreads a ray by its slopes in the plane of incidence, and across that by only the
// cosine of incidence times as much. So wet ground draws lights out into upright streaks.
vec3 blurred_image(Mirror mirror, vec2 place, vec4 sharp)
{
    vec2 size = vec2(picture_size());
    float spread_px = max(mirror.alpha - LEAST_ALPHA, 0.0) * frame.focal_px;
    if (spread_px * sharp.a < 0.3)
        return sharp.rgb / sharp.a;
    float lever = max(textureLod(mirrored, place / size, log2(0.25 * spread_px)).a, 0.3 * sharp.a);
    spread_px *= lever;
    vec3 point = view_from_world(mirror.position_m), traced = tracing_normal(mirror.coat);
    vec3 normal = view_from_world(traced), bump = view_from_world(mirror.coat.normal - traced);
    vec2 along = normal.xy * point.z - point.xy * normal.z;
    along *= inversesqrt(max(dot(along, along), 1e-20));
    vec2 across = vec2(along.y, -along.x);
    float cosine = dot(traced, mirror.to_eye);
    vec2 tilt = vec2(dot(bump, normalize(point)), -cosine * dot(bump.xy, across));
    tilt = clamp(2.0 * frame.focal_px * lever * tilt, -spread_px, spread_px);
    place += along * tilt.x + across * tilt.y;

    int taps = clamp(frame.height / 150, 2, 7); // to either side
    float step_px = 2.0 * spread_px / float(taps);
    float level = log2(max(0.55 * step_px, cosine * spread_px) / LEVEL_SPREAD);
    vec4 sum = 1e-3 * sharp;
    for (int i = -taps; i <= taps; i++)
        sum += exp(-2.0 * float(i * i) / float(taps * taps)) *
               textureLod(mirrored, (place + along * (step_px * float(i))) / size, level);
    return sum.rgb / sum.a;
}

// A glint takes one sample of a sun's shadow, from a penumbra such as a caster this far off makes.
const float USUAL_CASTER_M = 3.0;

struct Glints {
    vec3 mirrored;
    vec3 illuminance; // of level water
};

void add_glint(inout Glints sum, Mirror mirror, vec3 strength, vec3 to_light, float shown,
               float light_radius)
{
    vec3 normal = mirror.coat.normal, halfway = to_light + mirror.to_eye;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    float n_dot_l = lit_cosine(normal, mirror.coat.base_normal, to_light);
    float n_dot_v = clamp(dot(normal, mirror.to_eye), 1e-3, 1.0);
    sum.mirrored += strength * (shown * water_reflectance(dot(halfway, to_light)) * n_dot_l / PI *
                                facets(widened(mirror.alpha, light_radius), dot(normal, halfway),
                                       n_dot_l, n_dot_v));
    sum.illuminance += strength * max(to_light.y, 0.0);
}

// How far the mirrored ray goes.
float clear_way_m(Mirror mirror, float lever)
{
    return length(mirror.position_m) * lever / max(1.0 - lever, 1e-9);
}

// What a rough mirror's rays meet close by hides most of them from the lights beyond it.
float past_near_things(Mirror mirror, vec2 place, float lever)
{
#ifdef HAS_SCREEN_MIRRORS
    float spread_px = mirror.alpha * frame.focal_px * lever;
    lever =
        lever < 1.0
            ? textureLod(mirrored, place / vec2(picture_size()), log2(max(0.5 * spread_px, 2.0))).a
            : 1.0;
#endif
    return smoothstep(1.0, 9.0, clear_way_m(mirror, lever));
}

// A smooth mirror shows no light that lies beyond what its ray meets: that light is
// hidden, or in a lantern whose image is there already.
Glints glints(Mirror mirror, vec2 place, float lever)
{
    float clear_m = clear_way_m(mirror, lever), past = past_near_things(mirror, place, lever);
    float hidden = smoothstep(0.02, 0.08, mirror.alpha);
    float noise = turn_noise(place), open = screen_occlusion(place, mirror.coat.depth_m);
    vec3 lift = 1.5 * mirror.coat.base_normal;
    vec3 aside = axes_across(mirror.coat.base_normal) * DISC[int(16.0 * noise) & 15];
    Glints sum = Glints(vec3(0.0), PI * sky_diffuse(UP));
    for (uint i = 0u; i < frame.sun_count; i++) {
        Light sun = lights[i];
        add_glint(sum, mirror,
                  sun.strength * contact_shadow(sun, open, 1e9) *
                      sun_shadow(sun, mirror.position_m + aside * (sun.radius * USUAL_CASTER_M),
                                 lift, noise),
                  -sun.direction,
                  mix(hidden * (sun.shadows < 0.0 ? past : 1.0), 1.0, smoothstep(0.85, 1.0, lever)),
                  sun.radius);
    }
    LightList list = lights_near(place, mirror.coat.depth_m);
    for (uint item = 0u; item < list.count; item++) {
        Light light = light_at(light_index(list, item));
        vec3 to_light;
        float falloff = light_falloff(light, mirror.position_m, to_light);
        float distance_m = max(dot(light.position_m - mirror.position_m, to_light), 1e-9);
        // One sample would show the shadow map's texels, drawn out along the ground.
        float blur_m = 1.5 * setup.shadows.lamp_texel * distance_m;
        if (falloff > 0.0)
            add_glint(sum, mirror,
                      light.strength * (falloff * contact_shadow(light, open, distance_m) *
                                        lamp_shadow(light, mirror.position_m + aside * blur_m, lift, noise, 1)),
                      to_light,
                      distance_m < clear_m
                          ? 1.0
                          : hidden *
                                (light.shadows < 0.0
                                     ? mix(1.0, past, smoothstep(1.0, 3.0, distance_m - clear_m))
                                     : 1.0),
                      light.radius / distance_m);
    }
    return sum;
}

vec3 coated(Mirror mirror, ivec2 pixel, vec3 under)
{
    Coat coat = mirror.coat;
    vec2 place = vec2(pixel) + 0.5;
    vec3 image = ambient_light(mirror.position_m, coat.base_normal,
                               mirrored_ray(mirror, coat.normal), min(sqrt(mirror.alpha), 0.999));
    vec4 sharp = vec4(0.0);
#ifdef HAS_SCREEN_MIRRORS
    sharp = texelFetch(mirrored, pixel, 0);
    if (sharp.a > 0.0)
        image = mix(image, blurred_image(mirror, place, sharp), mirroring_share(coat));
#endif
    Glints lit = glints(mirror, place, sharp.a > 0.0 ? sharp.a : 1.0);
    float depth_m = texelFetch(standing_water, pixel, 0).y;
    if (depth_m > 0.0 && coat.submerged > 0.0) {
        Bottom bottom = bottom_under(mirror, place, max(depth_m + mirror.height_m, 0.0));
        vec3 murk = frame.water_color * lit.illuminance / PI;
        under = mix(under, mix(murk, bottom.light, bottom.transmittance), coat.submerged);
    }
    return mix(under,
               mix(under, image, mirrored_share(coat, mirror.to_eye, mirror.alpha)) + lit.mirrored,
               coat.cover);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
    vec3 color = texelFetch(bare, pixel, 0).rgb;
    uvec4 words = texelFetch(coats, pixel, 0);
    if (words.w != 0u) {
        Mirror mirror = mirror_at(pixel, words);
        vec4 sum = mix(weighted_sample(color), weighted_sample(coated(mirror, pixel, color)),
                       float(mirror.coat.samples) / float(frame.samples));
        color = sum.rgb / sum.a;
    }
    imageStore(light, pixel, vec4(color, 1.0));
}
