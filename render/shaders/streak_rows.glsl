// A work group paints its thin streaks together. Their lengths differ tenfold, so each thread takes
// one row at a time, of whichever streak. The eight words of a row then go to eight neighbouring
// threads, whose additions reach memory as one.
#include "streak_paint.glsl"

// A thin Trail and its Paint, without padding.
struct Stroke {
    vec4 line;   // its start and heading
    vec3 sizes; // length, radius and area
    uint seed;
    vec3 steady;
    uint flags;
    vec3 lit;
    int first_row;
    vec4 beads;  // phases and ringing
    vec2 inverse_depths;
};

shared Stroke strokes[STREAK_GROUP_SIZE];
shared uint rows_before[STREAK_GROUP_SIZE];
shared uint offered; // strokes in the high half, and their rows in the low one
shared uint row_sums[8 * STREAK_GROUP_SIZE + STREAK_GROUP_SIZE / 4];
shared uint row_places[2 * STREAK_GROUP_SIZE];

// With a gap after every 32, so that threads write to different banks.
uint sum_place(uint word)
{
    return word + word / 32u;
}

void start_rows()
{
    if (gl_LocalInvocationID.x == 0u)
        offered = 0u;
    rows_before[gl_LocalInvocationID.x] = 0xffffu;
    barrier();
}

void offer_rows(Trail trail, Paint paint)
{
    uint before = atomicAdd(offered, 1u << 16 | uint(trail.rows));
    uint flags = uint(trail.is_swapped) | uint(trail.is_reversed) << 1 | uint(trail.is_blurred) << 2 | uint(paint.is_behind_pane) << 3;
    rows_before[before >> 16] = before & 0xffffu;
    strokes[before >> 16] = Stroke(vec4(trail.start_px, trail.heading), vec3(trail.length_px, trail.radius_px, trail.area_px), paint.seed,
        paint.steady, flags, paint.lit, trail.first_row, vec4(paint.phases, paint.ringing), trail.inverse_depths);
}

void paint_row(uint row)
{
    uint index = 0u;
    for (uint stride = STREAK_GROUP_SIZE / 2u; stride > 0u; stride /= 2u)
        index += rows_before[index + stride] <= row ? stride : 0u;
    Stroke stroke = strokes[index];
    bvec4 flags = bvec4(uvec4(stroke.flags) & uvec4(1u, 2u, 4u, 8u));
    Trail trail = Trail(stroke.line.xy, stroke.line.zw, stroke.sizes.x, stroke.sizes.y, stroke.sizes.z,
                        stroke.inverse_depths, vec3(0.0), flags.x, flags.y, flags.z, stroke.first_row, 0, 2);
    Paint paint = Paint(stroke.steady, stroke.lit, stroke.beads.xy, stroke.beads.zw, stroke.seed, flags.w);
    for (uint side = 0u; side < 2u; side++) {
        ivec2 pixel = trail_pixel(trail, int(row - rows_before[index]), int(side));
        Splat splat = paint_pixel(trail, pixel, thin_share(trail, pixel), paint);
        for (uint i = 0u; i < 4u; i++)
            row_sums[sum_place(8u * gl_LocalInvocationID.x + 4u * side + i)] = splat.sums[i];
        row_places[2u * gl_LocalInvocationID.x + side] = splat.place;
    }
}

void paint_rows()
{
    barrier();
    uint rows = offered & 0xffffu, own = gl_LocalInvocationID.x;
    for (uint first = 0u; first < rows; first += STREAK_GROUP_SIZE) {
        if (first + own < rows)
            paint_row(first + own);
        barrier();
        for (uint word = own; word < 8u * min(rows - first, STREAK_GROUP_SIZE); word += STREAK_GROUP_SIZE)
            add_to_word(row_places[word / 4u] + word % 4u, row_sums[sum_place(word)]);
        barrier();
    }
}
