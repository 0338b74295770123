/* The stages that visit an SPH particle's neighbours, with a team of threads to each particle.
 *
 * One pane does not fill the card, and then a step lasts as long as the thread in the deepest drop.
 * In a team each thread takes one lane of the sites, so the sums have the plain stages' bits. */
#include "kernels/cuda/threads.cuh"
#include "kernels/stages/regroup.h"

#include <algorithm>

enum { TEAM_BLOCK = 128 };

OMBRO_FN uint32_t lane_of_team()
{
    return threadIdx.x % LANES;
}

OMBRO_FN uint32_t own_team()
{
    return 15u << (lane_of_warp() - lane_of_team());
}

/* sum_of_lanes */
OMBRO_FN float team_sum(float own)
{
    const float pair = own + __shfl_xor_sync(own_team(), own, 1);
    return pair + __shfl_xor_sync(own_team(), pair, 2);
}

/* One lane of the sites, of which the compiler loads only what is used. */
struct Site {
    Spot spot;
    float volume_pl, per_depth_m;
    Vec2 velocity_m_s;
    uint32_t flow;
};

/* Calls `visit(site, place, neighbour)` for this thread's lane, in the rows from `FIRST` on. Sites
 * are loaded `BATCH` at a time; past the row's end the last comes again, without its volume. */
template <uint32_t FIRST, uint32_t BATCH, typename Visit>
OMBRO_FN void visit_lane(const Glass *glass, Spot spot, Visit visit)
{
    const float scale = supports_per_spot(glass);
    const uint32_t lane = lane_of_team();
    Row rows[3] = {};
    UNROLLED (i, 3 - FIRST)
        rows[i] = speck_row(glass, spot, FIRST + i);
#pragma unroll 1
    for (uint32_t i = FIRST; i < 3; i++, rows[0] = rows[1], rows[1] = rows[2]) {
        for (Row row = rows[0]; has_places(row); row = rest_of(row)) {
            for (uint32_t first = row.places.first / LANES; first * LANES < row.places.end;
                 first += BATCH) {
                Site batch[BATCH];
                UNROLLED (k, BATCH) {
                    const Sites *sites =
                        &glass->sites[min(first + k, (row.places.end - 1) / LANES)];
                    batch[k] = Site{{sites->x[lane], sites->y[lane]},
                                    sites->volume_pl[lane],
                                    sites->per_depth_m[lane],
                                    {sites->vx_m_s[lane], sites->vy_m_s[lane]},
                                    sites->flow[lane]};
                }
                UNROLLED (k, BATCH) {
                    const uint32_t place = (first + k) * LANES + lane;
                    visit(batch[k], place,
                          neighbour_at(batch[k].spot, batch[k].volume_pl, place, row.places, spot,
                                       scale));
                }
            }
        }
    }
}

OMBRO_FN void find_depth_in_team(const Sim *sim, uint32_t index, Tally tally)
{
    float sum_pl = 0, count = 0;
    visit_lane<0, 12>(&sim->glass, sim->glass.specks[index].spot,
                      [&](Site, uint32_t, Neighbour other) {
                          const float part_pl = kernel_part_pl(other);
                          sum_pl += part_pl;
                          count += part_pl > 0 ? 1.0f : 0.0f;
                      });
    sum_pl = team_sum(sum_pl);
    count = team_sum(count);
    if (lane_of_team() == 0)
        keep_depth(&sim->glass, index, sum_pl, count, tally);
}

OMBRO_FN void move_speck_in_team(const Sim *sim, uint32_t index, Tally tally)
{
    const Speck speck = sim->glass.specks[index];
    const float per_depth_m = per_depth_of(&sim->glass, index);
    const Forcing forcing = forcing_of(sim, &speck);
    float ax = 0, ay = 0, rim_x = 0, rim_y = 0;
    visit_lane<0, 8>(&sim->glass, speck.spot, [&](Site site, uint32_t, Neighbour other) {
        const Surroundings part = part_from(other, site.velocity_m_s, site.per_depth_m,
                                            speck.velocity_m_s, per_depth_m, forcing.strengths);
        ax += part.acceleration_m_s2.x;
        ay += part.acceleration_m_s2.y;
        rim_x += part.rim.x;
        rim_y += part.rim.y;
    });
    const Surroundings sums = {v2(team_sum(ax), team_sum(ay)),
                               v2(team_sum(rim_x), team_sum(rim_y))};
    if (lane_of_team() == 0)
        carry_speck(sim, index, speck, next_velocity(sim, &speck, per_depth_m, forcing, sums),
                    tally);
}

OMBRO_FN void link_speck_in_team(const Sim *sim, uint32_t index, Tally)
{
    static_assert(SECTORS == (int)LANES, "a thread makes the links of one sector");
    if (sim->glass.loose_specks[index].volume_pl == 0)
        return;
    const Speck speck = sim->glass.specks[index];
    uint64_t nearest[LINKS], own[2] = {};
    UNROLLED (i, LINKS)
        nearest[i] = UINT64_MAX;
    visit_lane<1, 6>(&sim->glass, speck.spot, [&](Site site, uint32_t place, Neighbour other) {
        meet_speck(index, &speck, place, other, site.flow, nearest);
    });
    UNROLLED (i, LINKS) {
        for (int distance = 1; distance < LANES; distance *= 2)
            nearest[i] = min(nearest[i], __shfl_xor_sync(own_team(), nearest[i], distance));
        own[i / SECTORS] = i % SECTORS == lane_of_team() ? nearest[i] : own[i / SECTORS];
    }
    UNROLLED (i, 2)
        make_link(sim, cap_count(sim) + index, i * SECTORS + lane_of_team(), own[i]);
}

#define TEAM_KERNEL(function, resident_blocks, share)                                            \
    static __global__ void __launch_bounds__(TEAM_BLOCK, resident_blocks)                        \
        function##_teams_kernel(const __grid_constant__ Sim sim)                                 \
    {                                                                                            \
        const uint32_t count = speck_count(&sim);                                                \
        if (count > sim.glass.most_in_teams / (share))                                           \
            for (uint32_t i = first_element(); i < count; i += element_stride())                 \
                function(&sim, i, thread_tally(sim));                                            \
        else                                                                                     \
            for (uint32_t i = first_element() / LANES; i < count; i += element_stride() / LANES) \
                function##_in_team(&sim, i, thread_tally(sim));                                  \
    }

/* Only one thread of a team moves the particle, so that stage gains only with fewer. */
TEAM_KERNEL(find_depth, 8, 1)
TEAM_KERNEL(move_speck, 4, 4)
TEAM_KERNEL(link_speck, 8, 1)

void launch_teams(const Sim *sim, Stage stage, uint32_t blocks, uint32_t block_size,
                  cudaStream_t stream)
{
    const auto kernel = stage == STAGE_FIND_DEPTHS   ? find_depth_teams_kernel
                        : stage == STAGE_MOVE_SPECKS ? move_speck_teams_kernel
                                                     : link_speck_teams_kernel;
    const uint32_t threads = std::min<uint32_t>(block_size, TEAM_BLOCK);
    kernel<<<blocks, threads, 0, stream>>>(*sim);
}
