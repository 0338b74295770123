// Which streaks are drawn, and how one adds to the rain layers.
#include "air.glsl"
#include "depth_range.glsl"
#include "drop_shape.glsl"
#include "lens.glsl"
#include "rain.glsl"
#include "streak_queue.glsl"
#include "streak_shape.glsl"

layout(local_size_x = STREAK_GROUP_SIZE) in;

layout(binding = DEPTH_UNIT) uniform usampler2D depth_ranges;
layout(binding = PANE_DEPTH_UNIT) uniform sampler2D pane_depths;

const float MAX_COVER = 0.999;

// A drop is a lens if it has this radius, and moves and is blurred by at most so many radii.
const float CLOSE_PX = 2.0, CLOSE_TRAVEL = 3.0, CLOSE_BLUR = 0.6;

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
#ifdef HAS_PANES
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

// Defocus blurs the rain with what lies behind it. A streak for which that would be wrong is
// blurred here instead, and laid over the result. Over a photo, that is every streak.
void blur_trail(Streak streak, inout Trail trail)
{
#ifdef HAS_PHOTO
    trail.radius_px = length(vec2(trail.radius_px, blur_radius_px(1.0 / trail.middle_m.z)));
    bound_trail(trail);
#elif defined(HAS_SCREEN_LENS)
    ivec2 pixel =
        ivec2(clamp(pixel_from_view(trail.middle_m), vec2(0.0), vec2(picture_size() - 1)));
    float own_px = blur_radius_px(1.0 / trail.middle_m.z);
    float behind_px = blur_radius_px(farthest_inverse_depth(texelFetch(depth_ranges, pixel, 0).xy));
    trail.is_blurred = behind_px - own_px > max(0.75, 0.35 * max(abs(own_px), abs(behind_px))) &&
                       !is_behind_pane(streak);
    if (trail.is_blurred) {
        trail.radius_px = length(vec2(trail.radius_px, own_px));
        bound_trail(trail);
    }
#endif
}

// False if nothing of it shows.
bool find_trail(Streak streak, out Trail trail)
{
    if (uniform_from_bits(drop_seed(streak)) >= setup.streaks.share ||
        !project_streak(streak, trail))
        return false;
    trail.area_px *= setup.streaks.opacity * streak_share(length(trail.middle_m));
    blur_trail(streak, trail);
    return trail.area_px > 0.0;
}

bool is_close(Streak streak, Trail trail)
{
#ifdef HAS_SCREEN_DROPS
    float radius_px =
        0.5 * streak.diameter_m * setup.streaks.width * frame.focal_px / trail.middle_m.z;
    float blur_px = trail.is_blurred ? abs(blur_radius_px(1.0 / trail.middle_m.z)) : 0.0;
    return radius_px >= CLOSE_PX && streak.weight < 1.5 &&
           trail.length_px < CLOSE_TRAVEL * radius_px && blur_px < CLOSE_BLUR * radius_px;
#else
    return false;
#endif
}

// What a streak adds to a pixel's four words. The place is the first one's, plus the layer.
struct Splat {
    uvec4 sums;
    uint place;
};

const uint LENS_LAYER = 1u << 30, FRONT_LAYER = 2u << 30, WORD_BITS = LENS_LAYER - 1u;

// Optical depths add where transmittances multiply. Rounding at random keeps the sums unbiased for
// drops far fainter than one unit.
Splat splat_of(Trail trail, ivec2 pixel, float cover, vec3 light, uint seed, bool is_behind_pane)
{
    cover = cover > 0.0 ? min(cover, MAX_COVER) * visibility(trail, pixel) : 0.0;
    if (!(cover > 0.0))
        return Splat(uvec4(0u), 0u);
    float depth = cover < 0.01 ? cover * (1.0 + 0.5 * cover) : -log(1.0 - cover);
    uint word = first_rain_word(picture_pixel(trail, pixel)), layer = 0u;
    light *= min(1.0, MAX_DROP_LIGHT / max(largest(light), 1.0));
#ifdef HAS_PANES
    float pane_inverse_depth = texelFetch(pane_depths, picture_pixel(trail, pixel), 0).x;
    if (!is_behind_pane && pane_inverse_depth > 0.0 &&
        trail_inverse_depth(trail, pixel) > pane_inverse_depth)
        layer = FRONT_LAYER;
#endif
    return Splat(uvec4(vec4(light, 1.0) * RAIN_UNITS * depth + uniform_from_bits(seed + word * 0x278dde6du)),
                 word + (trail.is_blurred ? LENS_LAYER : layer));
}

void add_to_word(uint place, uint sum)
{
    if (sum == 0u)
        return;
#ifdef HAS_SCREEN_LENS
    if ((place & LENS_LAYER) != 0u)
        atomicAdd(lens_rain_words[place & WORD_BITS], sum);
#endif
#ifdef HAS_PANES
    if (place >= FRONT_LAYER)
        atomicAdd(front_rain_words[place & WORD_BITS], sum);
#endif
    if (place < LENS_LAYER)
        atomicAdd(rain_words[place], sum);
}

void add_splat(Splat splat)
{
    for (uint i = 0u; i < 4u; i++)
        add_to_word(splat.place + i, splat.sums[i]);
}

uint place_seed(Streak streak)
{
    return hash(floatBitsToUint(streak.x_m) +
                hash(floatBitsToUint(streak.y_m) + hash(floatBitsToUint(streak.z_m))));
}

// The style's, and behind the haze.
struct Finish {
    vec3 gain, added;
};

Finish finish_at(vec3 view_m)
{
    Haze haze = haze_before(vec3(pixel_from_view(view_m), 1.0 / view_m.z),
                            normalize(world_from_view(view_m)));
    return Finish(setup.streaks.color * haze.clear,
                  haze.light + setup.streaks.glow * haze.clear * setup.streaks.color /
                                   max(largest(setup.streaks.color), 1e-9));
}
