/* Rain. The air outside the domain is taken to hold steady, undisturbed rain.
 *
 * Each step, a shell around the domain, as thick as the fastest drop flies, is seeded with a
 * Poisson process of that rain, and the candidates whose next step reaches the domain are born.
 * That gives every face its right flux and sizes, in any wind and at the edges too. At time zero
 * the domain itself is seeded. A candidate is not made if its way back to the sky is blocked.
 *
 * None of that depends on the pool, so a step's rain is made ready beside the step before. */
#pragma once

#include "kernels/stages/advance.h"
#include "kernels/stages/moving/sweep.h"

/* ---- How undisturbed rain moves ---- */

/* The volume that a row of the lag table stands for: two rows to a doubling. */
OMBRO_FN uint32_t lag_flight_class(uint32_t size)
{
    return min_u(size * 64, FLIGHT_CLASSES - 1);
}

OMBRO_FN uint32_t lag_sizes(const Sim *sim)
{
    (void)sim;
    return LAG_SIZES;
}

/* Carries one size of drop through the step that has ended, so that it lags the gusts. */
OMBRO_FN Vec3 drift_after(const Sim *sim, uint32_t size, Vec3 drift_m_s, Vec3 wind_m_s)
{
    const FlightClass drop = sim->flight[lag_flight_class(size)];
    if (!has_drag(drop))
        return wind_m_s; /* without drag there is no steady state to lag behind */
    const Vec3 fall = v3(0, sim->rain.fall_m_s[lag_flight_class(size)], 0);
    const Motion motion = {v3(0, 0, 0), v3_sub(drift_m_s, fall)};
    return v3_add(fly(motion, drop, wind_m_s, sim->dt_s).velocity_m_s, fall);
}

/* For the step that `ahead` names, from the drift of the step before. */
OMBRO_FN void foresee_wind(const Sim *sim, uint32_t size, Tally unused)
{
    (void)unused;
    State *ahead = sim->ahead;
    const Vec3 drift_m_s = sim->state->drift_m_s[size];
    ahead->drift_m_s[size] =
        ahead->step > 0
            ? drift_after(sim, size, drift_m_s, reference_wind(&sim->wind, ahead->step - 1))
            : drift_m_s;
    if (size == 0)
        ahead->wind_m_s = reference_wind(&sim->wind, ahead->step);
}

OMBRO_FN void update_wind(const Sim *sim, uint32_t size, Tally unused)
{
    (void)unused;
    sim->state->drift_m_s[size] = sim->ahead->drift_m_s[size];
    if (size == 0) {
        sim->state->wind_m_s = sim->ahead->wind_m_s;
        sim->ahead->step = sim->state->step + 1;
    }
}

OMBRO_FN Lag mix_lags(Lag a, Lag b, float share)
{
    const Lag lag = {mix_f(a.wind_share, b.wind_share, share),
                     mix_f(a.fall_share, b.fall_share, share)};
    return lag;
}

/* Rows of the table crowd towards the floor, where the profile is steep. */
OMBRO_FN Lag lag_at(const Sim *sim, uint32_t size, float y_m)
{
    const float height = clamp_f((y_m - sim->domain_m.min.y) / sim->rain.lag_height_m, 0, 1);
    const float place = sqrtf(height) * (LAG_HEIGHTS - 1);
    const uint32_t row = min_u((uint32_t)place, LAG_HEIGHTS - 2);
    const Lag *lags = sim->rain.lags + (size_t)size * LAG_HEIGHTS + row;
    return mix_lags(lags[0], lags[1], place - (float)row);
}

typedef struct Drift {
    Vec3 velocity_m_s;
    float fall_share;
} Drift;

OMBRO_FN Drift undisturbed_drift(const Sim *sim, uint32_t volume_pl, float y_m)
{
    const uint32_t flight = flight_class_of(volume_pl), size = flight / 64;
    const float between = (float)(flight % 64) / 64;
    Lag lag = {1, 1};
    if (sim->rain.has_lags)
        lag = mix_lags(lag_at(sim, size, y_m), lag_at(sim, size + 1, y_m), between);
    const Vec3 *drifts = &sim->state->drift_m_s[size];
    Drift drift = {scale_horizontal(v3_mix(drifts[0], drifts[1], between), lag.wind_share),
                   lag.fall_share};
    drift.velocity_m_s.y -= sim->rain.fall_m_s[flight] * lag.fall_share;
    return drift;
}

/* ---- Candidates ---- */

typedef struct Tile {
    Box box_m;
    uint64_t key;
    uint32_t candidates;
} Tile;

typedef struct Candidate {
    Particle drop;
    bool exists; /* rain that falls more slowly is denser; the rest is thinned out here */
} Candidate;

/* `name` tells the source from all others. */
OMBRO_FN Tile tile_of(const Sim *sim, const Source *source, uint32_t name, uint32_t index,
                      Purpose purpose, float candidates_per_m3)
{
    index -= source->first_tile;
    const uint32_t x = index % source->count[0], z = index / source->count[0] % source->count[2];
    const uint32_t y = index / source->count[0] / source->count[2];
    const Vec3 size = source->tile_m;
    const Vec3 corner =
        v3_add(source->lattice_m, v3((float)x * size.x, (float)y * size.y, (float)z * size.z));
    const Box box = {v3_max(corner, source->box_m.min),
                     v3_min(v3_add(corner, size), source->box_m.max)};
    const Vec3 extent = v3_max(v3_sub(box.max, box.min), v3(0, 0, 0));

    uint64_t place = hash_with(hash_with(0, name), (uint64_t)(source->anchor[0] + x));
    place = hash_with(hash_with(place, (uint64_t)(source->anchor[1] + y)),
                      (uint64_t)(source->anchor[2] + z));
    const Random random = random_draw(sim->seed, purpose, place, sim->state->step);
    const float mean = extent.x * extent.y * extent.z * candidates_per_m3;
    const Tile tile = {box, join_bits(random.a, random.b), poisson(mean, random.c)};
    return tile;
}

OMBRO_FN Tile tile_at(const Sim *sim, uint32_t index_in_round)
{
    const Rain *rain = &sim->rain;
    uint32_t index = rain->first_tile + index_in_round, face = 0;
    while (face + 1 < rain->source_count && index >= rain->sources[face + 1].first_tile)
        face++;
    return tile_of(sim, &rain->sources[face], face + rain->zone, index,
                   rain->is_filling ? FOR_FILL_TILE : FOR_ENTRY_TILE, rain->candidates_per_m3);
}

OMBRO_FN uint32_t draw_volume(const Rain *rain, uint32_t bin_bits, uint32_t alias_bits)
{
    const uint32_t drawn = bin_bits % SIZE_BINS;
    const SizeBin entry = rain->size_bins[drawn];
    const uint32_t bin = alias_bits < entry.keep_below ? drawn : entry.alias;
    const float place = (float)bin + uniform(bin_bits & ~(uint32_t)(SIZE_BINS - 1));
    return volume_of(rain->min_diameter_m + place * rain->bin_width_m);
}

OMBRO_FN Candidate candidate_in(const Sim *sim, const Tile *tile, uint32_t index)
{
    const Rain *rain = &sim->rain;
    const Random place = random_draw(sim->seed, FOR_DROP_PLACE, tile->key, index);
    const Random random = random_draw(sim->seed, FOR_DROP_SIZE, tile->key, index);
    const Box box = tile->box_m;
    const Vec3 position = v3(mix_f(box.min.x, box.max.x, uniform(place.a)),
                             mix_f(box.min.y, box.max.y, uniform(place.b)),
                             mix_f(box.min.z, box.max.z, uniform(place.c)));
    const uint32_t volume_pl = draw_volume(rain, random.a, random.b);

    const Drift drift = undisturbed_drift(sim, volume_pl, position.y);
    const Candidate candidate = {
        {{position, drift.velocity_m_s},
         volume_pl,
         rain->weight,
         make_id(RAIN, join_bits(random.c, random.d) & ~sim->detail.added_mark)},
        uniform(place.d) * drift.fall_share < rain->min_fall_share};
    return candidate;
}

OMBRO_FN bool reaches_domain(const Sim *sim, Particle drop)
{
    const Vec3 from = drop.motion.position_m;
    const Vec3 to =
        fly_undisturbed(sim, drop.motion, drop.volume_pl, sim->state->wind_m_s).position_m;
    const Segment step = segment_between(from, to);
    const Span span = clip_to_box(&step, sim->domain_m);
    return span.enter <= span.leave;
}

/* Follows the drop's path back until it is above or beyond everything. In a wind profile the path
 * curves, most of all near the ground, so it is taken in pieces that grow with height. */
OMBRO_FN bool came_from_sky(const Sim *sim, Particle drop)
{
    const Box bounds = sim->grid.bounds_m;
    const int pieces = has_profile(&sim->wind) ? 12 : 1;
    Vec3 from = drop.motion.position_m;
    const float start_m = from.y, rise_m = bounds.max.y - start_m;
    if (sim->grid.triangle_count == 0 || (rise_m < 0 && drop.motion.velocity_m_s.y <= 0))
        return true;
    for (int piece = 1; piece <= pieces; piece++) {
        const float end_m = start_m + rise_m * (float)(piece * piece) / (float)(pieces * pieces);
        const Vec3 velocity =
            undisturbed_drift(sim, drop.volume_pl, (from.y + end_m) / 2).velocity_m_s;
        const float reach_m = v3_length(v3_sub(v3_max(bounds.max, from), v3_min(bounds.min, from)));
        const float reach_s = reach_m / max_f(v3_length(velocity), 1e-6f);
        const float rise_s = velocity.y < 0 ? (end_m - from.y) / -velocity.y : INFINITY;
        const Vec3 to = v3_add_scaled(from, velocity, -min_f(reach_s, rise_s));
        if (!meets_nothing(sim, from, to))
            return false;
        if (reach_s <= rise_s)
            break;
        from = to;
    }
    return true;
}

/* ---- Stages ---- */

OMBRO_FN uint32_t rain_tiles(const Sim *sim)
{
    return sim->rain.tile_count;
}

/* Filling leaves out sheltered drops at once, so that the pool starts without holes. */
OMBRO_FN uint32_t count_in_tile(const Sim *sim, uint32_t index, bool is_filling)
{
    const Tile tile = tile_at(sim, index);
    uint64_t accepted = 0;
    for (uint32_t i = 0; i < tile.candidates; i++) {
        const Candidate candidate = candidate_in(sim, &tile, i);
        const bool is_in =
            is_filling ? candidate.exists &&
                             zone_of(sim, candidate.drop.motion.position_m) == sim->rain.zone &&
                             came_from_sky(sim, candidate.drop)
                       : candidate.exists & reaches_domain(sim, candidate.drop);
        accepted |= (uint64_t)is_in << i;
    }
    sim->rain.accepted[index] = accepted;
    return count_bits(accepted);
}

OMBRO_FN uint32_t count_filling(const Sim *sim, uint32_t index)
{
    return count_in_tile(sim, index, true);
}

OMBRO_FN uint32_t count_entering(const Sim *sim, uint32_t index)
{
    return count_in_tile(sim, index, false);
}

/* Rain has slots reserved. Should something else hold them, as just after the rate is raised,
 * every stride-th drop is born, that many times heavier. */
typedef struct RainQuota {
    uint32_t first, stride, count;
} RainQuota;

OMBRO_FN RainQuota quota_of(const Sim *sim, const Scan *births)
{
    const uint32_t wanted = births->head->total, room = free_slot_count(sim);
    RainQuota quota = {0, 1, wanted};
    if (wanted <= (sim->rain.is_filling ? room : room / 2))
        return quota;
    /* Little enough that the room lasts until drops land. */
    const uint32_t allowed = divide_up(room, 16);
    quota.count = 0;
    if (allowed == 0 || (uint64_t)divide_up(wanted, allowed) * sim->rain.weight > UINT32_MAX) {
        quota.stride = 0;
        return quota;
    }
    quota.stride = divide_up(wanted, allowed);
    quota.first =
        random_draw(sim->seed, FOR_RAIN_THINNING, sim->rain.first_tile, sim->state->step).a %
        quota.stride;
    quota.count = divide_up(wanted - quota.first, quota.stride);
    return quota;
}

/* `drop` has the weight of its zone. */
OMBRO_FN void bring_rain(const Sim *sim, uint32_t index, Particle drop, RainQuota quota,
                         Tally tally)
{
    drop.weight *= quota.stride;
    give_birth(sim, index, drop, 0, tally);
    tally_add(tally, WATER_ENTERED, water_of(drop));
    if (quota.stride > 1)
        tally_add(tally, WEIGHTED_BIRTHS + RAIN, 1);
}

/* `wanted` is the part of the births that this rank keeps the books of. */
OMBRO_FN void commit_births(const Sim *sim, const Scan *births, uint32_t wanted)
{
    const RainQuota quota = quota_of(sim, births);
    if (quota.stride == 0)
        tally_add(tally_row(sim, 0), RAIN_REFUSED, wanted);
    take_slots(sim, quota.count);
}

OMBRO_FN uint32_t rain_births(const Sim *sim)
{
    return dealt_count(sim, quota_of(sim, &sim->rain.births).count);
}

/* Of no volume if it is sheltered. For entering drops the look back waits until here, where each
 * has a thread of its own. */
OMBRO_FN Particle accepted_drop(const Sim *sim, uint32_t index)
{
    const Found found = scan_find(&sim->rain.births, index);
    const Tile tile = tile_at(sim, found.item);
    Particle drop =
        candidate_in(sim, &tile, select_bit(sim->rain.accepted[found.item], found.rank)).drop;
    if (!sim->rain.is_filling && !came_from_sky(sim, drop))
        drop.volume_pl = 0;
    return drop;
}

OMBRO_FN uint32_t drops_to_ready(const Sim *sim)
{
    return min_u(dealt_count(sim, sim->rain.births.head->total), sim->rain.ready_capacity);
}

OMBRO_FN void ready_rain(const Sim *sim, uint32_t own, Tally unused)
{
    (void)unused;
    sim->rain.ready[own] = accepted_drop(sim, dealt_index(sim, own));
}

OMBRO_FN void place_rain(const Sim *sim, uint32_t own, Tally tally)
{
    const RainQuota quota = quota_of(sim, &sim->rain.births);
    const uint32_t index = dealt_index(sim, own), chosen = quota.first + index * quota.stride,
                   place = own_index(sim, chosen);
    const bool is_ready = !sim->rain.is_filling && place < sim->rain.ready_capacity;
    const Particle drop = is_ready ? sim->rain.ready[place] : accepted_drop(sim, chosen);
    if (drop.volume_pl > 0 && !(sim->moving && is_in_lee(sim->moving, drop.motion, false)))
        bring_rain(sim, index, drop, quota, tally);
    else
        forgo_birth(sim, index);
}

OMBRO_FN void commit_rain(const Sim *sim)
{
    commit_births(sim, &sim->rain.births, dealt_count(sim, sim->rain.births.head->total));
}
