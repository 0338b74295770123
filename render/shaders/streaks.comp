// Adds streaks to the rain layer: with a thread each or, if QUEUED, with work groups.
#include "depth_range.glsl"
#include "drop_light.glsl"
#include "rain.glsl"
#include "streak_queue.glsl"
#include "streak_shape.glsl"

layout(local_size_x = STREAK_GROUP_SIZE) in;

layout(binding = DEPTH_UNIT) uniform usampler2D depth_ranges;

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

// In the units of the rain layer, for an optical depth of one.
vec4 streak_words(Trail trail)
{
    vec3 light = drop_light(trail.middle_m);
    return vec4(light * min(1.0, MAX_DROP_LIGHT / max(largest(light), 1.0)), 1.0) * RAIN_UNITS;
}

uint streak_seed(Streak streak)
{
    return hash(floatBitsToUint(streak.x_m) +
                hash(floatBitsToUint(streak.y_m) + hash(floatBitsToUint(streak.z_m))));
}

// Optical depths add where transmittances multiply. Rounding at random keeps the sums unbiased for
// drops far fainter than one unit.
void splat(Trail trail, ivec2 pixel, float share, vec4 words, uint seed)
{
    float cover =
        share > 0.0 ? min(trail.area_px * share, MAX_COVER) * visibility(trail, pixel) : 0.0;
    if (!(cover > 0.0))
        return;
    float depth = cover < 0.01 ? cover * (1.0 + 0.5 * cover) : -log(1.0 - cover);
    uint word = first_rain_word(picture_pixel(trail, pixel));
    uvec4 sums = uvec4(words * depth + uniform_from_bits(seed + word * 0x278dde6du));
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
        vec4 words = streak_words(trail);
        uint seed = streak_seed(streak);
        for (int i = first; i < trail.rows * trail.columns; i += stride) {
            ivec2 pixel = trail_pixel(trail, i / trail.columns, i % trail.columns);
            splat(trail, pixel,
                  is_thin(trail) ? thin_share(trail, pixel) : round_share(trail, pixel), words,
                  seed);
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
    vec4 words = streak_words(trail);
    uint seed = streak_seed(streak);
    for (int i = 0; i < 2 * trail.rows; i++) {
        ivec2 pixel = trail_pixel(trail, i >> 1, i & 1);
        splat(trail, pixel, thin_share(trail, pixel), words, seed);
    }
}

#endif
