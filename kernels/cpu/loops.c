/* The loops of the CPU back end. Threads take runs of elements as they come free. */
#include "kernels/cpu/loops.h"

#include "kernels/cpu/advance.h"
#include "kernels/cpu/resolved.h"
#include "kernels/stages/arrivals.h"
#include "kernels/stages/catching.h"
#include "kernels/stages/collisions/all.h"
#include "kernels/stages/detail.h"
#include "kernels/stages/forecast.h"
#include "kernels/stages/glass_query.h"
#include "kernels/stages/ground/all.h"
#include "kernels/stages/moving/all.h"
#include "kernels/stages/open_rain.h"
#include "kernels/stages/ranks/mail.h"
#include "kernels/stages/reshape.h"
#include "kernels/stages/resolved/all.h"
#include "kernels/stages/ripples/all.h"
#include "kernels/stages/seek.h"
#include "kernels/stages/sound/all.h"
#include "kernels/stages/wakes/all.h"
#include "kernels/stages/wipers/all.h"

#include <omp.h>

/* Does the elements from `first` to before `end`. */
typedef void Run(const Sim *sim, uint32_t first, uint32_t end, Tally tally);

/* Glass and a spin-up run thousands of stages a second, most of them too short to be worth a
 * barrier. */
static uint32_t least_runs_to_share(Stage stage)
{
    return stage < FIRST_GROUND_STAGE ? 2 : IS_HEAVY_STAGE(stage) ? 8 : 16;
}

static void share_out(const Backend *backend, const Sim *sim, Stage stage, Run *run, uint32_t count,
                      uint32_t run_length)
{
    const uint32_t runs = divide_up(count, run_length);
    if (runs < least_runs_to_share(stage) || backend->threads == 1) {
        for (uint32_t i = 0; i < runs; i++)
            run(sim, i * run_length, min_u((i + 1) * run_length, count), tally_row(sim, 0));
        return;
    }
#pragma omp parallel for schedule(dynamic) num_threads(backend->threads)
    for (uint32_t i = 0; i < runs; i++) {
        const Tally tally = tally_row(sim, (uint32_t)omp_get_thread_num());
        run(sim, i * run_length, min_u((i + 1) * run_length, count), tally);
    }
}

static void sum_groups(const Scan *scan, uint32_t items)
{
    uint32_t total = 0;
    for (uint32_t group = 0; group < divide_up(items, SCAN_GROUP); group++) {
        const uint32_t in_group = scan->before_group[group];
        scan->before_group[group] = total;
        total += in_group;
    }
    scan->head->items = items;
    scan->head->total = total;
}

#define NO_RUN(...)

#define EACH_RUN(id, function, count_of)                                            \
    static void run_##id(const Sim *sim, uint32_t first, uint32_t end, Tally tally) \
    {                                                                               \
        for (uint32_t i = first; i < end; i++)                                      \
            function(sim, i, tally);                                                \
    }

/* A run is one chunk. */
#define MARK_RUN(id, function, count_of, set)                                       \
    static void run_##id(const Sim *sim, uint32_t first, uint32_t end, Tally tally) \
    {                                                                               \
        uint64_t words[CHUNK_WORDS] = {0};                                          \
        for (uint32_t i = first; i < end; i++)                                      \
            words[(i - first) / 64] |= (uint64_t)function(sim, i, tally) << i % 64; \
        memcpy(sim->set.words + first / 64, words, sizeof words);                   \
    }

/* A run is one group. */
#define SCAN_RUN(id, function, count_of, scan)                                       \
    static void run_##id(const Sim *sim, uint32_t first, uint32_t end, Tally unused) \
    {                                                                                \
        (void)unused;                                                                \
        uint32_t sum = 0;                                                            \
        for (uint32_t i = first; i < end; i++) {                                     \
            sim->scan.within_group[i] = sum;                                         \
            sum += function(sim, i);                                                 \
        }                                                                            \
        sim->scan.before_group[first / SCAN_GROUP] = sum;                            \
    }

STAGES(NO_RUN, EACH_RUN, MARK_RUN, SCAN_RUN)

/* These two take one ticket for a whole run, so that threads do not queue for them. */
static void run_sift(const Sim *sim, uint32_t first, uint32_t end, Tally unused)
{
    (void)unused;
    Charge charges[CHUNK_BITS];
    uint32_t hard_cases[CHUNK_BITS], charge_count = 0, hard_count = 0;
    for (uint32_t i = first; i < end; i++) {
        charges[charge_count] = (Charge){.suspect = i, .triangle = NO_TRIANGLE};
        hard_cases[hard_count] = i;
        const Verdict verdict = judge_suspect(sim, &charges[charge_count]);
        charge_count += verdict == CHARGED;
        hard_count += verdict == HARD_CASE;
    }
    memcpy(sim->hard_cases + take_tickets(&sim->state->hard_case_count, hard_count), hard_cases,
           hard_count * sizeof *hard_cases);
    const uint32_t place = take_tickets(&sim->state->charge_count, charge_count);
    for (uint32_t i = 0; i < charge_count; i++)
        list_charge(sim, place + i, charges[i]);
}

static void run_pack(const Sim *sim, uint32_t first, uint32_t end, Tally unused)
{
    (void)unused;
    Particle drawn[CHUNK_BITS];
    uint32_t count = 0;
    for (uint32_t slot = first; slot < end; slot++) {
        drawn[count] = particle_in(sim, slot, load_particle(&sim->pool, slot));
        count += is_strong(sim, drawn[count]) && is_in_view(&sim->query.view, drawn[count].motion);
    }
    const uint32_t place = take_tickets(&sim->state->streak_count, count);
    for (uint32_t i = 0; i < count; i++)
        put_streak(sim, place + i, drawn[i]);
}

static void fold_counters(const Sim *sim)
{
    for (uint32_t counter = 0; counter < sim->counter_count; counter++) {
        uint64_t sum = 0;
        for (uint32_t row = 0; row < sim->tally_rows; row++) {
            uint64_t *part = tally_counter(tally_row(sim, row), counter);
            sum += *part;
            *part = 0;
        }
        add_to_total(&sim->totals[counter], sum);
    }
}

#define ONCE_CASE(id, function) \
    case STAGE_##id:            \
        function(sim);          \
        break;

#define EACH_CASE(id, function, count_of)                       \
    case STAGE_##id:                                            \
        share_out(backend, sim, stage, run_##id, count_of(sim), \
                  IS_HEAVY_STAGE(stage) ? 64 : CHUNK_BITS);     \
        break;

#define MARK_CASE(id, function, count_of, set) EACH_CASE(id, function, count_of)

#define SCAN_CASE(id, function, count_of, scan)                              \
    case STAGE_##id:                                                         \
        share_out(backend, sim, stage, run_##id, count_of(sim), SCAN_GROUP); \
        sum_groups(&sim->scan, count_of(sim));                               \
        break;

void cpu_run_stage(Backend *backend, const Sim *sim, Stage stage)
{
    if (stage == STAGE_TAKE_BEARINGS || stage == STAGE_MOVE_MOTES) {
        share_out(backend, sim, stage,
                  stage == STAGE_MOVE_MOTES ? cpu_move_motes : cpu_take_bearings, mote_count(sim),
                  64);
        return;
    }
    switch (stage) {
    case STAGE_ADVANCE:
        share_out(backend, sim, stage, cpu_advance, chunks_to_seat(sim), 64);
        break;
    case STAGE_SIFT_SUSPECTS:
        share_out(backend, sim, stage, run_sift, listed_suspects(sim), CHUNK_BITS);
        break;
    case STAGE_PACK_STREAKS:
        share_out(backend, sim, stage, run_pack, slots_to_pack(sim), CHUNK_BITS);
        break;
    case STAGE_FOLD_COUNTERS:
        fold_counters(sim);
        break;
        STAGES(ONCE_CASE, EACH_CASE, MARK_CASE, SCAN_CASE)
    }
}
