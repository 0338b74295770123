// The packed drops, and the queues of those that are too large for one thread.
#include "shared_layout.h"
#include "streak_layout.h"
#include "streak_tables.h"

layout(std430, binding = STREAKS_BINDING) readonly restrict buffer Streaks
{
    uint streak_header[STREAK_HEADER_BYTES / 4];
    Streak streaks[];
};

// `queued` has two words for every streak. In its first half, one queue grows from each end; the
// second has the order of painting.
layout(std430, binding = QUEUE_BINDING) restrict buffer Queue
{
    Dispatch dispatches[STREAK_DISPATCHES];
    uint bin_counts[STREAK_BINS], bins_taken[STREAK_BINS];
    uint queued[];
};

#define STREAK_GROUP_SIZE 64
const uint GROUPS_PER_ROW = 256u;
const uint GROUPS_PER_HUGE_STREAK = 64u;

uint queue_slot(int queue, uint item)
{
    return queue == STREAKS_BY_GROUP ? item : streak_header[0] - 1u - item;
}
