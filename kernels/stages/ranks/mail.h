/* What a rank's drops have left on the surfaces in a step goes to all others: water for cells, and
 * arrivals on panes. Neither depends on its order. */
#pragma once

#include "kernels/stages/arrivals.h"
#include "kernels/stages/ripples/step.h"

typedef struct Mail {
    uint64_t *amounts_pl;
    Arrival *arrivals;
    uint32_t *cells; /* of the amounts */
} Mail;

OMBRO_FN Mail mail_of(const Ranks *ranks)
{
    Mail mail;
    mail.amounts_pl = ranks->body;
    mail.arrivals = (Arrival *)(mail.amounts_pl + ranks->envelope.deposits);
    mail.cells = (uint32_t *)(mail.arrivals + ranks->envelope.arrivals);
    return mail;
}

OMBRO_FN size_t mail_bytes(const Envelope *envelope)
{
    return envelope->deposits * (sizeof(uint64_t) + sizeof(uint32_t)) +
           envelope->arrivals * sizeof(Arrival);
}

/* ---- Counting ---- */

OMBRO_FN bool has_deposit(const Sim *sim, uint32_t cell, Tally unused)
{
    (void)unused;
    return sim->ranks.landings[cell].landed_pl != 0;
}

OMBRO_FN uint32_t cell_chunks(const Sim *sim)
{
    return divide_up(cell_count(sim), CHUNK_BITS);
}

OMBRO_FN uint32_t count_deposits(const Sim *sim, uint32_t chunk)
{
    return bits_in_chunk(&sim->ranks.deposits, chunk);
}

/* What is not sent is counted, since a list that overflows must do so on every rank. */
OMBRO_FN void seal_envelope(const Sim *sim)
{
    Envelope *envelope = sim->ranks.sealed;
    envelope->used_slots = own_used_slots(sim);
    envelope->throwers = sim->state->thrower_count;
    envelope->is_overfull = sim->state->is_overfull;
    envelope->deposits = sim->ranks.deposits.scan.head->total;
    if (sim->ripples.capacity > 0)
        envelope->notes = notes_of_step(sim);
    if (sim->glass.face_count > 0) {
        envelope->arrivals = listed_arrivals(sim);
        envelope->unsent_arrivals = sim->glass.state->arrival_count - envelope->arrivals;
    }
}

/* ---- Packing and opening ---- */

OMBRO_FN uint32_t items_in_mail(const Sim *sim)
{
    return sim->ranks.envelope.deposits + sim->ranks.envelope.arrivals;
}

/* Also gives this rank's deposits to its own cells. */
OMBRO_FN void pack_mail(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Ranks *ranks = &sim->ranks;
    const Mail mail = mail_of(ranks);
    const uint32_t deposits = ranks->envelope.deposits;
    if (index >= deposits) {
        mail.arrivals[index - deposits] = sim->glass.arrivals[index - deposits];
        return;
    }
    const uint32_t cell = bitset_select(&ranks->deposits, index);
    const uint64_t amount_pl = ranks->landings[cell].landed_pl;
    mail.cells[index] = cell;
    mail.amounts_pl[index] = amount_pl;
    sim->ground.stores[cell].landed_pl += amount_pl;
    ranks->landings[cell].landed_pl = 0;
}

/* Of one other rank, which names no cell twice. */
OMBRO_FN void open_mail(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const Mail mail = mail_of(&sim->ranks);
    const uint32_t deposits = sim->ranks.envelope.deposits;
    if (index < deposits)
        sim->ground.stores[mail.cells[index]].landed_pl += mail.amounts_pl[index];
    else
        list_arrival(&sim->glass, mail.arrivals[index - deposits]);
}

OMBRO_FN uint32_t all_counters(const Sim *sim)
{
    return sim->counter_count;
}

/* Ends an exchange. The envelope is the sum of the other ranks'. */
OMBRO_FN void take_sum(const Sim *sim, uint32_t counter, Tally tally)
{
    const Envelope *others = &sim->ranks.envelope;
    tally_add(tally, counter, sim->ranks.sums[counter]);
    if (counter > 0)
        return;
    sim->state->used_elsewhere = others->used_slots;
    sim->state->throwers_elsewhere = others->throwers;
    if (others->notes > 0)
        sim->ripples.state->notes_elsewhere = others->notes;
    if (others->unsent_arrivals > 0)
        sim->glass.state->arrival_count += others->unsent_arrivals;
}
