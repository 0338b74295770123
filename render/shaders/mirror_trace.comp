// What each coat would show if it were a perfect mirror, by marching its ray through the picture's
// depths (McGuire and Mara 2014).
//
// Alpha is the lever: the share of the way from the eye to the image that lies behind the mirror,
// by which a tilt moves the image. Colours are multiplied by it, so that a pyramid can leave out
// the pixels that mirror nothing.
#include "depth_range.glsl"
#include "mirror.glsl"
#include "sky.glsl"

layout(local_size_x = SHADING_TILE_SIZE, local_size_y = SHADING_TILE_SIZE) in;

layout(binding = SOURCE_UNIT) uniform sampler2D bare;
layout(binding = DEPTH_UNIT) uniform usampler2D depth_ranges;
layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D mirrored;

// Things are taken to be this share of their depth thick.
const float THICKNESS = 0.2;

// The picture hands over to the sky within this share of its size from its edges.
const float BORDER_SHARE = 0.12;

const float FIRST_STEP_PX = 1.5, LEAST_LEVER = 0.02;

// A ray as x, y and inverse depth, all of which are linear along it in the picture.
struct Track {
    vec3 start, way;
};

// Up to the picture's edge, or the ray's vanishing point.
Track track_of(vec3 point_m, vec3 ray)
{
    float length_m = min(1e4 * point_m.z, 0.9 * point_m.z / max(-ray.z, 1e-9));
    vec3 end_m = point_m + ray * length_m;
    vec3 start = vec3(pixel_from_view(point_m), 1.0 / point_m.z);
    vec3 way = vec3(pixel_from_view(end_m), 1.0 / end_m.z) - start;
    vec2 room = abs(step(0.0, way.xy) * vec2(picture_size()) - start.xy) - 0.01;
    room /= max(abs(way.xy), 1e-9);
    return Track(start, way * clamp(min(room.x, room.y), 0.0, 1.0));
}

float inverse_depth_at(vec2 place)
{
    return nearest_inverse_depth(texelFetch(depth_ranges, ivec2(place), 0).xy);
}

// The shares of the track between which it goes behind something; equal if it does not.
vec2 march(Track track)
{
    float first = min(FIRST_STEP_PX / max(length(track.way.xy), 1e-6), 1.0), before = first;
    int steps = clamp(frame.height / 16, 20, 72);
    for (int i = 1; i <= steps; i++) {
        float even = float(i) / float(steps), share = mix(first, 1.0, even * (0.3 + 0.7 * even));
        vec2 ends = track.start.z + track.way.z * vec2(before, share);
        float scene = inverse_depth_at(track.start.xy + track.way.xy * share);
        if (ends.y < scene && max(ends.x, ends.y) * (1.0 + THICKNESS) > scene)
            return vec2(before, share);
        before = share;
    }
    return vec2(1.0);
}

vec4 traced(Mirror mirror)
{
    vec3 ray = mirrored_ray(mirror, tracing_normal(mirror.coat));
    vec3 point_m = view_from_world(mirror.position_m + vec3(0.0, max(-mirror.height_m, 0.0), 0.0));
    vec4 sky = vec4(sky_luminance(ray.y, 0.01), 1.0);
    Track track = track_of(point_m, view_from_world(ray));
    vec2 span = march(track);
    if (span.x == span.y)
        return sky;
    for (int i = 0; i < 6; i++) {
        float middle = 0.5 * (span.x + span.y);
        vec3 place = track.start + track.way * middle;
        float scene = inverse_depth_at(place.xy);
        bool is_in = place.z < scene && place.z * (1.0 + 2.0 * THICKNESS) > scene;
        span = is_in ? vec2(span.x, middle) : vec2(middle, span.y);
    }
    vec3 place = track.start + track.way * span.y;
    vec2 share = place.xy / vec2(picture_size());
    // An edge that the ray only runs along does not fade it.
    vec2 moved = abs(track.way.xy * span.y) / vec2(picture_size());
    vec2 room = mix(share, 1.0 - share, step(0.0, track.way.xy));
    vec2 fades = smoothstep(vec2(0.0), clamp(moved, 1e-6, BORDER_SHARE), room);
    float behind_m = distance(view_from_pixel(place.xy) / place.z, point_m);
    float lever = max(behind_m / (behind_m + length(point_m)), LEAST_LEVER);
    vec4 seen = mix(sky, vec4(textureLod(bare, share, 0.0).rgb, lever), fades.x * fades.y);
    return vec4(seen.rgb * seen.a, seen.a);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
    uvec4 words = texelFetch(coats, pixel, 0);
    vec4 seen = vec4(0.0);
    if (words.w != 0u && mirroring_share(unpack_coat(words)) > 0.0)
        seen = traced(mirror_at(pixel, words));
    imageStore(mirrored, pixel, seen);
}
