// Sorts the streaks by the part of the picture that they are in, so that what they read and add to
// stays in the cache. With COUNT it first counts them.
// Variants: COUNT
#include "frame.glsl"
#include "streak_queue.glsl"

layout(local_size_x = STREAK_BINS) in;

// Of the work group's own streaks, how many each bin has, and then where its next one goes.
shared uint places[STREAK_BINS];

uint bin_of(Streak streak)
{
    vec3 view_m = view_from_world(vec3(streak.x_m, streak.y_m, streak.z_m) - frame.eye_m);
    vec2 place = pixel_from_view(vec3(view_m.xy, max(view_m.z, frame.near_m))) / vec2(picture_size());
    uvec2 bin = min(uvec2(clamp(place, 0.0, 1.0) * float(STREAK_BINS_ALONG)), uint(STREAK_BINS_ALONG - 1));
    return bin.x * uint(STREAK_BINS_ALONG) + bin.y;
}

void main()
{
    uint own = gl_LocalInvocationID.x, count = streak_header[0], stride = gl_NumWorkGroups.x * uint(STREAK_BINS);
    if (gl_WorkGroupID.x * uint(STREAK_BINS) >= count)
        return;
    places[own] = 0u;
    barrier();
    // The queues' half is still free, and holds each streak's bin meanwhile.
    for (uint i = gl_GlobalInvocationID.x; i < count; i += stride) {
#ifdef COUNT
        queued[i] = bin_of(streaks[i]);
#endif
        atomicAdd(places[queued[i]], 1u);
    }
    barrier();
#ifdef COUNT
    if (places[own] > 0u)
        atomicAdd(bin_counts[own], places[own]);
#else
    uint first = count;
    for (uint bin = 0u; bin < own; bin++)
        first += bin_counts[bin];
    places[own] = first + atomicAdd(bins_taken[own], places[own]);
    barrier();
    for (uint i = gl_GlobalInvocationID.x; i < count; i += stride)
        queued[atomicAdd(places[queued[i]], 1u)] = i;
#endif
}
