// Lists the streaks that show, in any order. The first word of the table counts them, also past its
// room. A row has a streak, its ends, its look and its id: see seen_drops.c.
#include "sensor.glsl"
#include "splat.glsl"

layout(location = ARGUMENT_LOCATION) uniform float least_opacity;
layout(location = SECOND_ARGUMENT_LOCATION) uniform int first_id;
layout(binding = SOURCE_UNIT) uniform usamplerBuffer ids;
layout(binding = TARGET_IMAGE, r32ui) restrict uniform uimageBuffer table;

const int TAPS = 16;

// In the frame.
vec2 place_along(Trail trail, float share)
{
    return trail.start_px + trail.heading * (trail.length_px * share);
}

vec3 ray_along(Trail trail, float share)
{
    vec2 place = place_along(trail, share);
    return view_from_pixel(trail.is_swapped ? place.yx : place);
}

void list_streak(uint index)
{
    Streak streak = streaks[index];
    Trail trail;
    if (!find_trail(streak, trail))
        return;
    // In the sensor's pixels, at the principal point.
    float scale = setup.sensor.focal_px.y / frame.focal_px,
          width_px = max(2.0 * trail.radius_px * scale, 1.0);
    float opacity = min(
        trail.area_px * scale * scale / (width_px * max(trail.length_px * scale, width_px)), 1.0);
    float visible = 0.0;
    for (int i = 0; i < rolled(TAPS) && opacity >= least_opacity; i++) {
        float share = (float(i) + 0.5) / float(TAPS);
        vec3 ray = ray_along(trail, share);
        if (is_through_lens(ray) && is_on_sensor(ivec2(floor(sensor_from_view(ray)))))
            visible += visibility(trail, ivec2(floor(place_along(trail, share)))) / float(TAPS);
    }
    if (visible == 0.0)
        return;
    vec4 ends = vec4(sensor_from_view(ray_along(trail, float(trail.is_reversed))),
                     sensor_from_view(ray_along(trail, float(!trail.is_reversed))));
    uvec4 row[SEEN_DROP_TEXELS] = uvec4[](
        floatBitsToUint(vec4(streak.x_m, streak.y_m, streak.z_m, streak.diameter_m)),
        floatBitsToUint(vec4(streak.vx_m_s, streak.vy_m_s, streak.vz_m_s, streak.weight)),
        floatBitsToUint(ends - 0.5),
        floatBitsToUint(vec4(trail.middle_m.z, trail.radius_px * scale, opacity, visible)),
        texelFetch(ids, first_id + int(index)));
    int first = 4 * SEEN_DROP_TEXELS * (1 + int(imageAtomicAdd(table, 0, 1u)));
    for (int i = 0; i < 4 * SEEN_DROP_TEXELS && first < imageSize(table); i++)
        imageStore(table, first + i, uvec4(row[i / 4][i % 4]));
}

void main()
{
    for (uint i = gl_GlobalInvocationID.x; i < streak_header[0];
         i += gl_NumWorkGroups.x * uint(STREAK_GROUP_SIZE))
        list_streak(i);
}
