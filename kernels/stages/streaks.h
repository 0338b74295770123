/* Packs the drops in view for the renderer.
 *
 * Past the buffer's capacity this is priority sampling: a drop's priority is the solid angle that
 * it covers, over a uniform number from its id. Those above a threshold are kept, and the ones that
 * cover less than the threshold are made heavy enough to cover just that. Near drops stay as they
 * are, the same far ones are kept from frame to frame, and the picture's mean does not change.
 *
 * The threshold comes from a sample of the pool, so that one pass does the rest. Should too many
 * pass it, a second round takes it from all. The order of the packed streaks means nothing. */
#pragma once

#include "kernels/stages/pool.h"
#include "kernels/streak_layout.h"

/* Priorities are counted in four classes to a doubling, from 2^-56 up. */
#define LOWEST_PRIORITY_CLASS ((127u - 56) * 4)

/* A GPU then writes it in two pieces, not eight. */
typedef struct __attribute__((aligned(16))) PackedStreak {
    struct Streak streak;
} PackedStreak;

/* With no volume for a hole. The nursery may still hold it. */
OMBRO_FN Particle particle_in(const Sim *sim, uint32_t slot, Particle in_pool)
{
    const ScanHead holes = *sim->holes.scan.head;
    const uint64_t bits = sim->query.view.has_newborns ? free_bits(sim, holes, slot / 64) : 0,
                   own = (uint64_t)1 << slot % 64;
    if (!(bits & own))
        return in_pool;
    const uint32_t hole = free_slots_before(sim, holes, slot / 64) + count_bits(bits & (own - 1));
    if (awaits_newborn(sim, sim->state, hole))
        return sim->nursery.newborns[hole].particle;
    if (hole >= sim->state->holes_taken)
        in_pool.volume_pl = 0;
    return in_pool;
}

/* Its diameter squared over its distance squared, roughly: the power of the volume is taken on the
 * bits of the float. Any such measure keeps the mean, and this one needs no velocity. */
OMBRO_FN float coverage_of(const View *view, Particle drop)
{
    const uint32_t one = float_bits(1);
    const float squared_m2 =
        1.54e-10f *
        float_from_bits((float_bits(max_f((float)drop.volume_pl, 1)) - one) / 3 * 2 + one);
    const Vec3 offset = v3_sub(drop.motion.position_m, view->eye_m);
    return (float)drop.weight * squared_m2 *
           ordinary_reciprocal(max_f(v3_dot(offset, offset), 1e-6f));
}

OMBRO_FN float priority_of(const View *view, Particle drop)
{
    return coverage_of(view, drop) *
           ordinary_reciprocal(uniform((uint32_t)(drop.id >> FAMILY_BITS)));
}

OMBRO_FN float least_priority(const Sim *sim)
{
    return sim->state->thresholds[sim->query.view.threshold];
}

OMBRO_FN bool is_strong(const Sim *sim, Particle drop)
{
    return drop.volume_pl > 0 && priority_of(&sim->query.view, drop) >= least_priority(sim);
}

OMBRO_FN Vec3 head_of(const View *view, Motion motion)
{
    return v3_add_scaled(motion.position_m, motion.velocity_m_s, -view->lag_s);
}

OMBRO_FN float inside_by(const float plane[4], Vec3 point_m)
{
    return v3_dot(v3(plane[0], plane[1], plane[2]), point_m) + plane[3];
}

OMBRO_FN bool streak_is_in_view(const View *view, Vec3 head_m, Vec3 velocity_m_s)
{
    const Vec3 tail_m = v3_add_scaled(head_m, velocity_m_s, -view->exposure_s);
    const float largest_radius_m = 5e-3f;
    bool is_inside = true;
    for (int i = 0; i < 6; i++)
        is_inside &= max_f(inside_by(view->planes[i], head_m),
                           inside_by(view->opening_planes[i], tail_m)) >= -largest_radius_m;
    return is_inside;
}

OMBRO_FN bool is_in_view(const View *view, Motion motion)
{
    return streak_is_in_view(view, head_of(view, motion), motion.velocity_m_s);
}

/* A second round has nothing to do unless the first overfilled the buffer. */
OMBRO_FN uint32_t slots_to_pack(const Sim *sim)
{
    return !sim->query.view.is_second_round || sim->state->has_too_many_streaks ? slots_in_use(sim)
                                                                                : 0;
}

enum { SURVEYED_RUN = 32 };

/* The first run of slots in every `stride` runs. */
OMBRO_FN uint32_t slots_to_survey(const Sim *sim)
{
    const View *view = &sim->query.view;
    const uint32_t slots = slots_to_pack(sim);
    return slots > view->capacity ? divide_up(slots / SURVEYED_RUN, view->stride) * SURVEYED_RUN
                                  : 0;
}

OMBRO_FN void count_priority(Tally tally, float priority, uint32_t items)
{
    const uint32_t rank =
        max_u(float_bits(priority) >> 21, LOWEST_PRIORITY_CLASS) - LOWEST_PRIORITY_CLASS;
    if (items > 0)
        tally_add(tally, QUERY + min_u(rank, QUERY_COUNTERS - 1), items);
}

OMBRO_FN void survey_streak(const Sim *sim, uint32_t index, Tally tally)
{
    const View *view = &sim->query.view;
    const uint32_t slot = index / SURVEYED_RUN * SURVEYED_RUN * view->stride + index % SURVEYED_RUN;
    const Particle drop = particle_in(sim, slot, load_particle(&sim->pool, slot));
    if (drop.volume_pl > 0 && is_in_view(view, drop.motion))
        count_priority(tally, priority_of(view, drop), 1);
}

OMBRO_FN void choose_streaks(const Sim *sim)
{
    /* A sample leaves 3% of the room spare, which is several times its error. */
    const View *view = &sim->query.view;
    const uint32_t room =
        view->stride > 1 ? (view->capacity - view->capacity / 32) / view->stride : view->capacity;
    uint64_t count = 0;
    uint32_t lowest = QUERY_COUNTERS;
    for (uint32_t rank = QUERY_COUNTERS; rank-- > 0;) {
        count += sim->totals[QUERY + rank].recent;
        lowest -= count <= room;
    }
    sim->state->thresholds[view->threshold] =
        lowest ? float_from_bits((LOWEST_PRIORITY_CLASS + lowest) << 21) : 0;
}

OMBRO_FN void store_streak(const View *view, uint32_t place, PackedStreak packed, uint64_t id)
{
    if (place >= view->capacity)
        return;
    ((PackedStreak *)((char *)view->buffer + STREAK_HEADER_BYTES))[place] = packed;
    if (view->ids)
        view->ids[place] = id;
}

/* `place` is a ticket of the state's `streak_count`. */
OMBRO_FN void put_streak(const Sim *sim, uint32_t place, Particle drop)
{
    const View *view = &sim->query.view;
    const Vec3 head = head_of(view, drop.motion), velocity = drop.motion.velocity_m_s;
    const float boost = max_f(least_priority(sim) / coverage_of(view, drop), 1);
    const PackedStreak packed = {{head.x, head.y, head.z, diameter_of((float)drop.volume_pl),
                                  velocity.x, velocity.y, velocity.z, (float)drop.weight * boost}};
    store_streak(view, place, packed, drop.id);
}

OMBRO_FN void pack_plainly(const Sim *sim, uint32_t slot, Tally unused)
{
    (void)unused;
    const Particle drop = particle_in(sim, slot, load_particle(&sim->pool, slot));
    if (is_strong(sim, drop) && is_in_view(&sim->query.view, drop.motion))
        put_streak(sim, take_ticket(&sim->state->streak_count), drop);
}

OMBRO_FN void finish_streaks(const Sim *sim)
{
    State *state = sim->state;
    const View *view = &sim->query.view;
    if (!view->is_second_round || state->has_too_many_streaks)
        *(uint32_t *)view->buffer = min_u(state->streak_count, view->capacity);
    state->has_too_many_streaks = state->streak_count > view->capacity;
    state->streak_count = 0;
}
