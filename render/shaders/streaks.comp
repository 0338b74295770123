// Adds streaks to the rain layer: with a thread each or, if QUEUED, with work groups.
#include "depth_range.glsl"
#include "drop_light.glsl"
#include "rain.glsl"
#include "streak_queue.glsl"
#include "streak_shape.glsl"

layout(local_size_x = STREAK_GROUP_SIZE) in;

layout(binding = DEPTH_UNIT) uniform usampler2D depth_ranges;
layout(binding = PANE_DEPTH_UNIT) uniform sampler2D pane_depths;

const int MAX_ROWS_FOR_THREAD = 32;
const int MAX_PIXELS_FOR_GROUP = 8192;
const float MAX_COVER = 0.999;

ivec2 picture_pixel(Trail trail, ivec2 pixel)
{
    return trail.is_swapped ? pixel.yx : pixel;
}

float visibility(Trail trail, ivec2 pixel)
{
    ivec2 place = picture_pixel(trail, pixel);
    if (!is_in_picture(place))
        return 0.0;
    return visible_share(texelFetch(depth_ranges, place, 0).xy, trail_inverse_depth(trail, pixel));
}

// A streak is drawn straight back from its drop, so that of a droplet which a pane has just thrown
// would reach through the glass. Where the drop is now tells its side.
bool is_behind_pane(Streak streak)
{
#ifdef PANES
    vec3 velocity_m_s = vec3(streak.vx_m_s, streak.vy_m_s, streak.vz_m_s);
    vec3 now_m = view_from_world(vec3(streak.x_m, streak.y_m, streak.z_m) - frame.eye_m +
                                 velocity_m_s * frame.lag_s);
    now_m.z = max(now_m.z, frame.near_m);
    vec2 pixel = clamp(pixel_from_view(now_m), vec2(0.0), vec2(picture_size() - 1));
    return texelFetch(pane_depths, ivec2(pixel), 0).x * now_m.z > 1.0;
#else
    return false;
#endif
}

// What all the pixels of a streak share.
struct Paint {
    vec4 words; // in the units of the rain layer, for an optical depth of one
    uint seed;
    bool is_behind_pane;
};

Paint paint_of(Streak streak, Trail trail)
{
    vec3 light = drop_light(trail.middle_m);
    return Paint(vec4(light * min(1.0, MAX_DROP_LIGHT / max(largest(light), 1.0)), 1.0) *
                     RAIN_UNITS,
                 hash(floatBitsToUint(streak.x_m) +
                      hash(floatBitsToUint(streak.y_m) + hash(floatBitsToUint(streak.z_m)))),
                 is_behind_pane(streak));
}

// Optical depths add where transmittances multiply. Rounding at random keeps the sums unbiased for
// drops far fainter than one unit.
void splat(Trail trail, ivec2 pixel, float share, Paint paint)
{
    float cover =
        share > 0.0 ? min(trail.area_px * share, MAX_COVER) * visibility(trail, pixel) : 0.0;
    if (!(cover > 0.0))
        return;
    float depth = cover < 0.01 ? cover * (1.0 + 0.5 * cover) : -log(1.0 - cover);
    uint word = first_rain_word(picture_pixel(trail, pixel));
    uvec4 sums = uvec4(paint.words * depth + uniform_from_bits(paint.seed + word * 0x278dde6du));
#ifdef PANES
    float pane_inverse_depth = texelFetch(pane_depths, picture_pixel(trail, pixel), 0).x;
    if (!paint.is_behind_pane && pane_inverse_depth > 0.0 &&
        trail_inverse_depth(trail, pixel) > pane_inverse_depth) {
        for (uint i = 0u; i < 4u; i++)
            atomicAdd(front_rain_words[word + i], sums[i]);
        return;
    }
#endif
    for (uint i = 0u; i < 4u; i++)
        if (sums[i] != 0u)
            atomicAdd(rain_words[word + i], sums[i]);
}

#ifdef QUEUED

layout(location = ARGUMENT_LOCATION) uniform int queue;

void main()
{
    int first = int(gl_WorkGroupID.y * STREAK_GROUP_SIZE + gl_LocalInvocationID.x);
    int stride = int(gl_NumWorkGroups.y * STREAK_GROUP_SIZE);
    for (uint item = gl_WorkGroupID.x; item < dispatches[queue].count; item += gl_NumWorkGroups.x) {
        Streak streak = streaks[queued[queue_slot(queue, item)]];
        Trail trail;
        if (!project_streak(streak, trail) || first >= trail.rows * trail.columns)
            continue;
        Paint paint = paint_of(streak, trail);
        for (int i = first; i < trail.rows * trail.columns; i += stride) {
            ivec2 pixel = trail_pixel(trail, i / trail.columns, i % trail.columns);
            splat(trail, pixel,
                  is_thin(trail) ? thin_share(trail, pixel) : round_share(trail, pixel), paint);
        }
    }
}

#else

void enqueue(int queue, uint index)
{
    uint item = atomicAdd(dispatches[queue].count, 1u);
    queued[queue_slot(queue, item)] = index;
    if (item < MAX_GROUPS)
        atomicAdd(dispatches[queue].groups_x, 1u);
}

// Looking costs less than lighting a drop that a wall hides.
bool is_hidden(Trail trail)
{
    for (int i = 0; i < 2 * trail.rows; i++)
        if (visibility(trail, trail_pixel(trail, i >> 1, i & 1)) > 0.0)
            return false;
    return true;
}

void main()
{
    uint group = gl_WorkGroupID.y * GROUPS_PER_ROW + gl_WorkGroupID.x;
    uint index = group * STREAK_GROUP_SIZE + gl_LocalInvocationID.x;
    if (index >= streak_header[0])
        return;
    Streak streak = streaks[index];
    Trail trail;
    if (!project_streak(streak, trail))
        return;
    if (!is_thin(trail) || trail.rows > MAX_ROWS_FOR_THREAD) {
        enqueue(trail.rows * trail.columns > MAX_PIXELS_FOR_GROUP ? STREAKS_BY_GROUPS
                                                                  : STREAKS_BY_GROUP,
                index);
        return;
    }
    if (is_hidden(trail))
        return;
    Paint paint = paint_of(streak, trail);
    for (int i = 0; i < 2 * trail.rows; i++) {
        ivec2 pixel = trail_pixel(trail, i >> 1, i & 1);
        splat(trail, pixel, thin_share(trail, pixel), paint);
    }
}

#endif
