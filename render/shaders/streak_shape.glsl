// Which pixels a drop covers during the exposure, and for how much of it. The shares add up to the
// drop's projected area, however small that is.
#include "frame.glsl"
#include "streak_layout.h"

// A streak on the screen. Its x and y are swapped where needed, so that it runs mostly along +y.
struct Trail {
    vec2 start_px, heading;
    float length_px, radius_px, area_px;
    vec2 inverse_depths;          // at its start and its end
    vec3 middle_m;                // in view space
    bool is_swapped, is_reversed; // the second if the drop moves from the end to the start
    bool is_blurred;              // by the lens, on its own
    int first_row, rows, columns; // the pixels that it may touch
};

// Thinner streaks are drawn one pixel wide, and fainter.
const float THIN_RADIUS_PX = 0.5;

// Narrows `times` to where a distance that changes linearly from `start` to `end` is positive.
void clip_times(inout vec2 times, float start, float end)
{
    if (start < 0.0)
        times.x = end > 0.0 ? max(times.x, start / (start - end)) : 1.0;
    else if (end < 0.0)
        times.y = min(times.y, start / (start - end));
}

// The part of the exposure, from 0 to 1, for which a ball is beyond the near plane and in view.
vec2 times_in_view(vec3 start, vec3 end, float radius_m)
{
    vec2 slope = widest_slopes();
    vec2 margin_m = 2.0 * radius_m * sqrt(1.0 + dot(slope, slope)).xx;
    vec2 start_room = slope * start.z + margin_m, end_room = slope * end.z + margin_m;
    vec2 times = vec2(0.0, 1.0);
    clip_times(times, start.z - frame.near_m, end.z - frame.near_m);
    clip_times(times, start_room.x - start.x, end_room.x - end.x);
    clip_times(times, start_room.x + start.x, end_room.x + end.x);
    clip_times(times, start_room.y - start.y, end_room.y - end.y);
    clip_times(times, start_room.y + start.y, end_room.y + end.y);
    return times;
}

// A parcel of many drops is as narrow as one of them, unless that would make it more than opaque.
float drawn_radius_px(float radius_px, float weight, float length_px)
{
    float opaque_disc = radius_px * sqrt(weight);
    return max(radius_px, opaque_disc * min(1.0, 2.0 * opaque_disc / max(length_px, 1e-6)));
}

bool is_thin(Trail trail)
{
    return trail.radius_px < THIN_RADIUS_PX;
}

ivec2 trail_room(Trail trail)
{
    return trail.is_swapped ? picture_size().yx : picture_size();
}

// How far the trail reaches past its ends.
float overhang_px(Trail trail)
{
    return is_thin(trail) ? 0.5 * max(1.0 - trail.length_px * trail.heading.y, 0.0)
                          : trail.radius_px + 0.25;
}

void bound_trail(inout Trail trail)
{
    vec2 room = vec2(trail_room(trail));
    float top = trail.start_px.y - overhang_px(trail);
    float bottom = trail.start_px.y + trail.length_px * trail.heading.y + overhang_px(trail);
    trail.first_row = int(clamp(top, 0.0, room.y));
    trail.rows = int(clamp(ceil(bottom), 0.0, room.y)) - trail.first_row;
    float width_px = (2.0 * trail.radius_px + 1.0) / trail.heading.y;
    trail.columns = is_thin(trail) ? 2 : int(min(ceil(width_px), room.x));
}

// How the drop moves during the exposure, in the space of the view, which may move too.
vec3 travel_of(Streak streak)
{
    vec3 travel_m = vec3(streak.vx_m_s, streak.vy_m_s, streak.vz_m_s) * frame.exposure_s -
                    setup.streaks.eye_travel_m;
    vec3 start_m = vec3(streak.x_m, streak.y_m, streak.z_m) - frame.eye_m - travel_m;
    vec4 turn = setup.streaks.eye_turn;
    return view_from_world(travel_m -
                           2.0 * cross(turn.xyz, cross(turn.xyz, start_m) + turn.w * start_m));
}

// False if nothing of the streak is in view.
bool project_streak(Streak streak, out Trail trail)
{
    vec3 end = view_from_world(vec3(streak.x_m, streak.y_m, streak.z_m) - frame.eye_m);
    vec3 travel = travel_of(streak);
    vec3 start = end - travel;
    float radius_m = 0.5 * streak.diameter_m * setup.streaks.width;
    vec2 times = times_in_view(start, end, radius_m * sqrt(streak.weight));
    if (!(times.x < times.y))
        return false;
    end = start + travel * times.y;
    start += travel * times.x;
    trail.middle_m = 0.5 * (start + end);

    vec2 start_px = pixel_from_view(start), end_px = pixel_from_view(end);
    trail.inverse_depths = 1.0 / vec2(start.z, end.z);
    trail.is_swapped = abs(end_px.x - start_px.x) > abs(end_px.y - start_px.y);
    vec4 ends = trail.is_swapped ? vec4(start_px.yx, end_px.yx) : vec4(start_px, end_px);
    trail.is_reversed = ends.w < ends.y;
    trail.is_blurred = false;
    if (trail.is_reversed) {
        ends = ends.zwxy;
        trail.inverse_depths = trail.inverse_depths.yx;
    }
    trail.start_px = ends.xy;
    trail.length_px = distance(ends.xy, ends.zw);
    trail.heading = trail.length_px > 1e-3 ? (ends.zw - ends.xy) / trail.length_px : vec2(0.0, 1.0);

    // A nearer drop is larger but crosses pixels faster, and the two cancel along the trail. Off
    // the axis, a ball's image is larger by the secant.
    float secant = length(trail.middle_m) / trail.middle_m.z;
    float radius_px = radius_m * frame.focal_px * sqrt(secant / (start.z * end.z));
    trail.area_px = PI * radius_px * radius_px * streak.weight * (times.y - times.x);
    trail.radius_px = drawn_radius_px(radius_px, streak.weight, trail.length_px);
    bound_trail(trail);
    return trail.rows > 0;
}

float axis_x_px(Trail trail, int row)
{
    return trail.start_px.x +
           (float(row) + 0.5 - trail.start_px.y) * trail.heading.x / trail.heading.y;
}

// The pixel, in the trail's own x and y, at a row and column of its bounds.
ivec2 trail_pixel(Trail trail, int row, int column)
{
    row += trail.first_row;
    float left = floor(axis_x_px(trail, row) - 0.5 * float(trail.columns) + 0.5);
    return ivec2(int(clamp(left, 0.0, float(trail_room(trail).x))) + column, row);
}

// Wu's (1991) line: each row shares its part between the two nearest pixels.
float thin_share(Trail trail, ivec2 pixel)
{
    float span_px = max(trail.length_px * trail.heading.y, 1.0);
    float top = trail.start_px.y - overhang_px(trail) - float(pixel.y);
    float along = max(min(top + span_px, 1.0) - max(top, 0.0), 0.0) / span_px;
    return along * max(1.0 - abs(float(pixel.x) + 0.5 - axis_x_px(trail, pixel.y)), 0.0);
}

// The area of a unit disc between its centre line and x.
float disc_integral(float x)
{
    return x * sqrt(1.0 - x * x) + asin(x);
}

// The integral up to x of the density of a + b, which are uniform over the given widths about 0.
float trapezoid_integral(float x, float width_a, float width_b)
{
    float wide = max(width_a, width_b), narrow = max(min(width_a, width_b), 1e-4);
    float inside = max(0.5 * (wide + narrow) - abs(x), 0.0);
    float tail = (inside < narrow ? 0.5 * inside * inside / narrow : inside - 0.5 * narrow) / wide;
    return x < 0.0 ? tail : 1.0 - tail;
}

// A moving disc: the chord that passes over the pixel, smeared along the trail.
float round_share(Trail trail, ivec2 pixel)
{
    vec2 offset = vec2(pixel) + 0.5 - trail.start_px;
    float along = dot(offset, trail.heading) - 0.5 * trail.length_px;
    float across = dot(offset, vec2(trail.heading.y, -trail.heading.x));
    vec2 strip = clamp((across + vec2(-0.5, 0.5)) / trail.radius_px, -1.0, 1.0);
    if (strip.y - strip.x < 1e-6)
        return 0.0;
    // The built-in arcsine is too coarse to take differences of over a narrow strip.
    float middle = 0.5 * (strip.x + strip.y);
    float strip_area = trail.radius_px > 8.0
                           ? 2.0 * sqrt(1.0 - middle * middle) * (strip.y - strip.x)
                           : disc_integral(strip.y) - disc_integral(strip.x);
    float chord_px = max(trail.radius_px * strip_area / (strip.y - strip.x), 1e-3);
    along = -abs(along);
    return strip_area / PI *
           (trapezoid_integral(along + 0.5, chord_px, trail.length_px) -
            trapezoid_integral(along - 0.5, chord_px, trail.length_px));
}

// From 0 at its start to 1 at its end.
float trail_along(Trail trail, ivec2 pixel)
{
    return clamp(dot(vec2(pixel) + 0.5 - trail.start_px, trail.heading) /
                     max(trail.length_px, 1e-3),
                 0.0, 1.0);
}

float trail_inverse_depth(Trail trail, ivec2 pixel)
{
    return mix(trail.inverse_depths.x, trail.inverse_depths.y, trail_along(trail, pixel));
}
