// Adds streaks to the rain layer: the thin and short ones of a work group together or, if QUEUED,
// one with whole work groups.
// Variants: QUEUED
#include "streak_paint.glsl"

const int MAX_THIN_ROWS = 32;
const int MAX_PIXELS_FOR_GROUP = 8192;

void paint_share(Streak streak, Trail trail, int first, int stride)
{
    Paint paint = paint_of(streak, trail);
    for (int i = first; i < trail.rows * trail.columns; i += stride) {
        ivec2 pixel = trail_pixel(trail, i / trail.columns, i % trail.columns);
        add_splat(paint_pixel(trail, pixel,
                    is_thin(trail) ? thin_share(trail, pixel) : round_share(trail, pixel), paint));
    }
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
        if (!find_trail(streak, trail) || first - int(gl_LocalInvocationID.x) >= trail.rows * trail.columns ||
            is_close(streak, trail))
            continue;
        paint_share(streak, trail, first, stride);
    }
}

#else

void enqueue(Trail trail, uint index)
{
    int queue = trail.rows * trail.columns > MAX_PIXELS_FOR_GROUP ? STREAKS_BY_GROUPS : STREAKS_BY_GROUP;
    uint item = atomicAdd(dispatches[queue].count, 1u);
    queued[queue_slot(queue, item)] = index;
    if (item < MAX_GROUPS)
        atomicAdd(dispatches[queue].groups_x, 1u);
}

// False if there is none for this thread, or nothing of it shows.
bool find_own(out uint index, out Streak streak, out Trail trail)
{
    uint group = gl_WorkGroupID.y * GROUPS_PER_ROW + gl_WorkGroupID.x;
    index = group * STREAK_GROUP_SIZE + gl_LocalInvocationID.x;
    if (index >= streak_header[0])
        return false;
#ifndef HAS_SCREEN_UPSCALING
    index = queued[streak_header[0] + index];
#endif
    streak = streaks[index];
    return find_trail(streak, trail);
}

#if defined(HAS_SCREEN_UPSCALING) && !defined(HAS_SCREEN_DROPS)

// In software an idle thread of a group costs as much as a busy one.
void main()
{
    uint index;
    Streak streak;
    Trail trail;
    if (!find_own(index, streak, trail))
        return;
    if (trail.rows * trail.columns <= STREAK_GROUP_SIZE)
        paint_share(streak, trail, 0, 1);
    else
        enqueue(trail, index);
}

#else

#include "streak_rows.glsl"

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
    uint index;
    Streak streak;
    Trail trail;
    start_rows();
    if (find_own(index, streak, trail)) {
        if (!is_thin(trail) || trail.rows > MAX_THIN_ROWS)
            enqueue(trail, index);
        else if (!is_hidden(trail))
            offer_rows(trail, paint_of(streak, trail));
    }
    paint_rows();
}

#endif
#endif
