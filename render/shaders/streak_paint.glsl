// The colour of a streak, and what it adds to a pixel.
#include "drop_light.glsl"
#include "splat.glsl"

// What all the pixels of a streak share.
struct Paint {
    vec3 steady, lit; // the second comes from lights, and so flickers as the drop rings
    vec2 phases;      // at the trail's start, and from there to its end
    vec2 ringing;     // of the two lowest modes, what a pixel resolves
    uint seed;
    bool is_behind_pane;
};

layout(binding = DETAIL_UNIT) uniform sampler3D froxel_drops;

#ifdef QUEUED

shared vec3 lamplights[STREAK_GROUP_SIZE];

// The whole work group has this streak, and shares out its lights.
vec3 lamplight_of_streak(vec3 view_m)
{
    lamplights[gl_LocalInvocationID.x] = lamplight_of_drop(view_m, gl_LocalInvocationID.x, uint(STREAK_GROUP_SIZE));
    barrier();
    vec3 sum = vec3(0.0);
    for (int i = 0; i < STREAK_GROUP_SIZE; i++)
        sum += lamplights[i];
    barrier();
    return sum;
}

#else

vec3 lamplight_of_streak(vec3 view_m)
{
    return lamplight_of_drop(view_m, 0u, 1u);
}

#endif

// The millions of small streaks take their light from the froxels, as all do on a slow machine.
mat2x3 streak_lights(vec3 view_m)
{
#if defined(HAS_SCREEN_FROXELS) && (!defined(QUEUED) || defined(HAS_SCREEN_UPSCALING))
    vec4 found = textureLod(
        froxel_drops, vec3(pixel_from_view(view_m) / vec2(picture_size()), froxel_share(view_m.z)),
        0.0);
    vec3 position_m = world_from_view(view_m), steady = view_m.z < setup.air.froxels_far_m
                                                            ? found.rgb * (1.0 - found.a)
                                                            : sky_diffuse(normalize(position_m));
    return mat2x3(steady, found.rgb * found.a + sunlight_of_drop(position_m));
#else
    return drop_lights(view_m, lamplight_of_streak(view_m));
#endif
}

Paint paint_of(Streak streak, Trail trail)
{
    mat2x3 lights = streak_lights(trail.middle_m);
    Finish finish = finish_at(trail.middle_m);
    uint seed = place_seed(streak);
    float span = ringing_rate(streak.diameter_m) * frame.exposure_s,
          per_pixel = span / max(trail.length_px / max(trail.radius_px, 1.0), 1e-3);
    return Paint(lights[0] * finish.gain + finish.added, lights[1] * finish.gain,
                 vec2(200.0 * uniform_from_bits(seed), span),
                 setup.streaks.highlights * ringing_strength(streak.diameter_m) *
                     (1.0 - smoothstep(0.8, 2.5, per_pixel * vec2(1.0, 1.94))),
                 seed, is_behind_pane(streak));
}

// A drop's ringing swings its glint in and out of the eye, so that a streak is beaded (Garg and
// Nayar 2006). The beads have the modes' rates and a mean of one, and their form is only plausible.
float beads(Paint paint, float along)
{
#ifdef HAS_SCREEN_HIGHLIGHTS
    vec2 swings = cos((paint.phases.x + paint.phases.y * along) * vec2(1.0, 1.94));
    vec2 gains = 1.0 + paint.ringing * vec2(0.9, 0.6) * swings;
    return gains.x * gains.y;
#else
    return 1.0;
#endif
}

// With a mean of one.
float taper(Trail trail, float along)
{
#ifdef HAS_SCREEN_TAPER
    along = trail.is_reversed ? 1.0 - along : along;
    return mix(1.0,
               setup.streaks.shape == STREAK_TEARDROP ? 3.0 * along * along
                                                      : 6.0 * along * (1.0 - along),
               smoothstep(1.0, 3.0, trail.length_px / max(trail.radius_px, 1.0)));
#else
    return 1.0;
#endif
}

Splat paint_pixel(Trail trail, ivec2 pixel, float share, Paint paint)
{
    float along = trail_along(trail, pixel);
    return splat_of(trail, pixel, trail.area_px * share * taper(trail, along),
          paint.steady + paint.lit * beads(paint, along), paint.seed, paint.is_behind_pane);
}
