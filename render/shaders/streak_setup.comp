// Sizes the dispatches from the count of streaks, which the host never waits for.
#include "streak_queue.glsl"

layout(local_size_x = STREAK_BINS) in;

void main()
{
    bin_counts[gl_LocalInvocationID.x] = bins_taken[gl_LocalInvocationID.x] = 0u;
    if (gl_LocalInvocationID.x > 0u)
        return;
    uint count = streak_header[0];
    uint groups = (count + STREAK_GROUP_SIZE - 1u) / STREAK_GROUP_SIZE;
    uint rows = (groups + GROUPS_PER_ROW - 1u) / GROUPS_PER_ROW;
    dispatches[STREAKS_BY_THREAD] = Dispatch(min(groups, GROUPS_PER_ROW), rows, 1u, count);
    dispatches[STREAKS_BY_GROUP] = Dispatch(0u, 1u, 1u, 0u);
    dispatches[STREAKS_BY_GROUPS] = Dispatch(0u, GROUPS_PER_HUGE_STREAK, 1u, 0u);
}
