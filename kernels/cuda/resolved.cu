/* The stages that visit a mote's neighbours, with a team of threads to each mote. A team reads a
 * list side by side, and one drop is then enough to fill the card. */
#include "kernels/cuda/threads.cuh"
#include "kernels/stages/resolved/forces.h"

#include <algorithm>

enum { TEAM = 8, TEAM_BLOCK = 128 };

OMBRO_FN uint32_t team_member()
{
    return threadIdx.x % TEAM;
}

OMBRO_FN uint32_t team_lanes()
{
    return ((1u << TEAM) - 1) << (lane_of_warp() - team_member());
}

template <uint32_t COUNT> OMBRO_FN void sum_over_team(uint32_t (&sums)[COUNT])
{
    UNROLLED (i, COUNT)
        for (int distance = 1; distance < TEAM; distance *= 2)
            sums[i] += __shfl_xor_sync(team_lanes(), sums[i], distance);
}

OMBRO_FN void list_neighbours_in_team(const Sim *sim, uint32_t index)
{
    const Resolved *resolved = sim->resolved;
    const Mote *motes = resolved->motes, mote = motes[index];
    const uint32_t rows = rows_to_search(resolved, &mote);
    uint32_t *list = list_of(resolved, index), count = 0;
    for (uint32_t i = 0; i < rows; i++) {
        const uint32_t flip = i < 9 ? 0 : UINT32_MAX;
        for (Row row = mote_row(resolved, &mote, i); has_places(row); row = rest_of(row)) {
            for (uint32_t first = row.places.first; first < row.places.end; first += TEAM) {
                const uint32_t place = first + team_member();
                const bool is_listed =
                    place < row.places.end && is_to_be_listed(&mote, &motes[place], flip);
                const uint32_t lanes = __ballot_sync(team_lanes(), is_listed) & team_lanes(),
                               entry = count + rank_among(lanes);
                if (is_listed && entry < MOST_LISTED)
                    list[entry] = place | (flip & IMAGE_BIT);
                count += __popc(lanes);
            }
        }
    }
    if (team_member() == 0)
        close_list(resolved, index, count, thread_tally(*sim));
}

/* The lists are too large for any cache, and every other load waits for its entry. */
OMBRO_FN void prefetch_list(const Resolved *resolved, uint32_t index)
{
    const uint32_t length = list_length(resolved, index);
    for (uint32_t entry = 8 * team_member(); entry < length; entry += 8 * TEAM)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(list_of(resolved, index) + entry));
}

OMBRO_FN void take_bearing_in_team(const Sim *sim, uint32_t index)
{
    prefetch_list(sim->resolved, index);
    Survey survey = survey_around(sim->resolved, index, team_member(), TEAM);
    sum_over_team(survey.sums);
    if (team_member() == 0)
        keep_bearing(sim->resolved, index, &survey);
}

OMBRO_FN void move_mote_in_team(const Sim *sim, uint32_t index)
{
    prefetch_list(sim->resolved, index);
    Push push = push_around(sim->resolved, index, team_member(), TEAM);
    sum_over_team(push.sums);
    if (team_member() == 0)
        carry_mote(sim->resolved, index, &push);
}

#define MOTE_KERNEL(function)                                    \
    static __global__ void __launch_bounds__(TEAM_BLOCK)         \
        function##_teams_kernel(const __grid_constant__ Sim sim) \
    {                                                            \
        if (first_element() / TEAM < mote_count(&sim))           \
            function##_in_team(&sim, first_element() / TEAM);    \
    }

MOTE_KERNEL(list_neighbours)
MOTE_KERNEL(take_bearing)
MOTE_KERNEL(move_mote)

void launch_resolved(const Sim *sim, Stage stage, uint32_t block_size, cudaStream_t stream)
{
    const auto kernel = stage == STAGE_LIST_NEIGHBOURS ? list_neighbours_teams_kernel
                        : stage == STAGE_TAKE_BEARINGS ? take_bearing_teams_kernel
                                                       : move_mote_teams_kernel;
    const uint32_t threads = std::min<uint32_t>(block_size, TEAM_BLOCK);
    kernel<<<sim->mote_capacity / (threads / TEAM) + 1, threads, 0, stream>>>(*sim);
}
