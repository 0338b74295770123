/* The stages that end a step: the records that still show move to the other half of the store, and
 * the step's impacts add theirs.
 *
 * Where room is short, births are thinned. Each has a class from a hash of its id, those from some
 * class up are kept, and they weigh as much more as keeps the expected sum of weights. */
#pragma once

#include "kernels/stages/query.h"
#include "kernels/stages/ripples/births.h"

/* Once the store is half full, a step may take the share dt / this of the room that is left. */
#define RIPPLE_THINNING_TIME_S 0.1f

enum { MOST_NOTES_FOR_TEAMS = 1 << 18 };

enum { AUDIT_RIPPLE_HASH = AUDIT_RIPPLES, AUDIT_LIVE_RINGS, AUDIT_LIVE_CROWNS };

/* A picture may lag by a step, and its exposure reaches further back. */
OMBRO_FN uint32_t count_survivor(const Sim *sim, uint32_t index)
{
    const Ripple *ripple = stored_ripple(sim, index);
    const float age_s = ripple_age(ripple, sim->state->step, sim->dt_s) - sim->dt_s;
    return age_s < ripple->life_s ||
           (ripple->crater_m > 0 && age_s < 1.5f * whole_crown_life(ripple));
}

OMBRO_FN Ripple *next_half(const Sim *sim)
{
    return store_half(&sim->ripples, 1 - sim->ripples.state->half);
}

OMBRO_FN void move_survivor(const Sim *sim, uint32_t index)
{
    const uint32_t place = scan_before(&sim->ripples.survivors, index);
    if (scan_after(&sim->ripples.survivors, index) > place)
        next_half(sim)[place] = *stored_ripple(sim, index);
}

OMBRO_FN uint32_t notes_of_step(const Sim *sim)
{
    return sim->ripples.state->notes_taken - sim->ripples.state->first_note;
}

/* Which notes found room depends on their order, so a step with too many keeps none. */
OMBRO_FN uint32_t refused_notes(const Sim *sim)
{
    const uint32_t count = notes_of_step(sim) + sim->ripples.state->notes_elsewhere;
    return count > sim->ripples.note_mask + 1 ? count : 0;
}

OMBRO_FN uint32_t fresh_notes(const Sim *sim)
{
    return refused_notes(sim) > 0 ? 0 : notes_of_step(sim);
}

OMBRO_FN ImpactNote *fresh_note(const Sim *sim, uint32_t index)
{
    return &sim->ripples.notes[(sim->ripples.state->first_note + index) & sim->ripples.note_mask];
}

/* Two classes to a halving: the shares from each class up are 1, 3/4, 1/2, 3/8 and so on. */
OMBRO_FN float share_from_class(uint32_t birth_class)
{
    return float_from_bits(float_bits(1) - (birth_class << 22));
}

OMBRO_FN uint32_t class_of(uint64_t id)
{
    const float chance = uniform((uint32_t)hash_with(id, 0));
    return min_u((float_bits(1) - 1 - float_bits(chance)) >> 22, BIRTH_CLASSES - 1);
}

/* A few notes with many copies would leave a GPU waiting for single threads, so teams share them.
 */
OMBRO_FN uint32_t survey_team_bits(const Sim *sim)
{
    return sim->state->has_weights && fresh_notes(sim) < MOST_NOTES_FOR_TEAMS ? 3 : 0;
}

OMBRO_FN void survey_note(const Sim *sim, uint32_t index)
{
    const uint32_t bits = survey_team_bits(sim), first_copy = index & ((1u << bits) - 1);
    ImpactNote *note = fresh_note(sim, index >> bits);
    if (first_copy >= note->weight || note->column == NO_CELL ||
        (note->volume_pl > 0 &&
         kinetic_energy(note->volume_pl, note->velocity_m_s) < sim->ripples.least_impact_j) ||
        (note->weight == 1 && note->outcome != SPLASH && !can_ripple(&sim->ground, note->column)))
        return;
    const Ripple original = record_of(sim, note);
    Ripple ripple;
    uint32_t wanted = 0;
    for (uint32_t copy = first_copy; copy < min_u(note->weight, MAX_COPIES); copy += 1u << bits)
        if (make_copy(sim, &original, copy, &ripple) &&
            (copy == 0 || copy_is_reached(sim, &original, &ripple)))
            wanted |= 1u << copy;
    if (wanted == 0)
        return;
    set_flags(&note->wanted_copies, wanted);
    add_to_crowded_sum(&sim->ripples.state->wish_count, count_bits(wanted));
}

OMBRO_FN uint32_t surveyors(const Sim *sim)
{
    return fresh_notes(sim) << survey_team_bits(sim);
}

OMBRO_FN uint32_t notes_and_records(const Sim *sim)
{
    return surveyors(sim) + ripple_count(sim);
}

/* One stage, so that a GPU moves records while the notes wait on memory. */
OMBRO_FN void survey_or_move(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    if (index < surveyors(sim))
        survey_note(sim, index);
    else
        move_survivor(sim, index - surveyors(sim));
}

OMBRO_FN uint32_t allowed_births(const Sim *sim)
{
    const Ripples *ripples = &sim->ripples;
    const uint32_t room = ripples->capacity - ripples->survivors.head->total -
                          (uint32_t)ripples->state->survivors_elsewhere,
                   scarce = min_u(room, ripples->capacity / 2);
    const float rationed = (float)scarce * min_f(sim->dt_s / RIPPLE_THINNING_TIME_S, 1);
    return min_u(room, room - scarce + (uint32_t)rationed + 4);
}

/* A rank cannot know yet whether there are too many. */
OMBRO_FN uint32_t notes_to_thin(const Sim *sim)
{
    return sim->ranks.others > 0 || sim->ripples.state->wish_count > allowed_births(sim)
               ? fresh_notes(sim)
               : 0;
}

OMBRO_FN void class_wishes(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const ImpactNote *note = fresh_note(sim, index);
    for (uint32_t rest = note->wanted_copies; rest != 0; rest &= rest - 1)
        add_to_crowded_sum(
            &sim->ripples.state->wishes[class_of(copy_id(note->id, lowest_bit(rest)))], 1);
}

OMBRO_FN void choose_births(const Sim *sim)
{
    RippleState *state = sim->ripples.state;
    const uint32_t allowed = allowed_births(sim);
    uint32_t least = 0;
    for (; state->wish_count > allowed; least++)
        state->wish_count -= state->wishes[least];
    if (least > 0 || sim->ranks.others > 0)
        memset(state->wishes, 0, sizeof state->wishes);
    state->least_class = least;
    state->next_count = sim->ripples.survivors.head->total;
    state->wish_count = 0;
}

OMBRO_FN void bear_ripples(const Sim *sim, uint32_t index, Tally tally)
{
    RippleState *state = sim->ripples.state;
    const ImpactNote *note = fresh_note(sim, index);
    uint32_t kept = note->wanted_copies;
    for (uint32_t rest = state->least_class > 0 ? kept : 0; rest != 0; rest &= rest - 1)
        if (class_of(copy_id(note->id, lowest_bit(rest))) < state->least_class)
            kept ^= 1u << lowest_bit(rest);
    if (kept != note->wanted_copies)
        tally_add(tally, RIPPLES + RIPPLES_THINNED, count_bits(kept ^ note->wanted_copies));
    if (kept == 0)
        return;
    const Ripple original = record_of(sim, note);
    for (; kept != 0; kept &= kept - 1) {
        Ripple ripple;
        make_copy(sim, &original, lowest_bit(kept), &ripple);
        ripple.weight /= share_from_class(state->least_class);
        next_half(sim)[take_ticket(&state->next_count)] = ripple;
        if (ripple.life_s > 0)
            tally_add(tally, RIPPLES + RIPPLES_BORN, 1);
        if (ripple.crater_m > 0)
            tally_add(tally, RIPPLES + CROWNS_BORN, 1);
    }
}

OMBRO_FN void commit_ripples(const Sim *sim)
{
    RippleState *state = sim->ripples.state;
    state->count = state->next_count;
    state->half = 1 - state->half;
    tally_add(tally_row(sim, 0), RIPPLES + RIPPLE_IMPACTS_REFUSED, refused_notes(sim));
    state->notes_elsewhere = 0;
    for (uint32_t back = REMEMBERED_STEPS - 1; back > 0; back--)
        state->step_starts[back] = state->step_starts[back - 1];
    state->step_starts[0] = state->first_note;
    state->first_note = state->notes_taken;
}

/* ---- Outside the step ---- */

/* The caller's, for which there is room. */
OMBRO_FN void place_disturbance(const Sim *sim, uint32_t index, Tally tally)
{
    const Ripples *ripples = &sim->ripples;
    Ripple ripple = ripples->added[index];
    ripple.column = column_around(sim, ripple.position_m, DISTURBANCE_REACH_M);
    if (ripple.column == NO_CELL || !can_ripple(&sim->ground, ripple.column))
        return;
    ripple.position_m.y = surface_y(&sim->ground, ripple.column, ripple.position_m);
    ripple.depth_m = free_depth(&sim->ground, ripple.column);
    fit_to_water(sim, &ripple);
    ripple.life_s = max_f(ripple.life_s, SHORTEST_RIPPLE_LIFE_S);
    store_half(ripples, ripples->state->half)[take_ticket(&ripples->state->count)] = ripple;
    tally_add(tally, RIPPLES + RIPPLES_BORN, 1);
}

OMBRO_FN void audit_ripple(const Sim *sim, uint32_t index, Tally tally)
{
    const Ripple *ripple = stored_ripple(sim, index);
    uint64_t words[sizeof(Ripple) / 8], hash = 0;
    memcpy(words, ripple, sizeof words);
    for (uint32_t i = 0; i < sizeof(Ripple) / 8; i++)
        hash = hash_with(hash, words[i]);
    const float age_s = ripple_age(ripple, sim->state->step, sim->dt_s);
    tally_add(tally, AUDIT_RIPPLE_HASH, hash);
    tally_add(tally, AUDIT_LIVE_RINGS, age_s >= 0 && age_s < ripple->life_s);
    tally_add(tally, AUDIT_LIVE_CROWNS, age_s >= 0 && age_s < whole_crown_life(ripple));
}
