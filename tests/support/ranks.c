#include "tests/support/ranks.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Meeting {
    pthread_mutex_t lock;
    pthread_cond_t change;
    uint32_t count, waiting, round;
    bool has_lost_one;
    const uint64_t *words[MOST_TEST_RANKS];
    uint64_t counts[MOST_TEST_RANKS];
} Meeting;

typedef struct Rank {
    Meeting *meeting;
    uint32_t number;
    const char *yaml;
    Deeds *deeds;
    uint64_t *gathered;
    Account *account;
} Rank;

/* False if a rank has left instead. */
static bool meet(Meeting *meeting)
{
    pthread_mutex_lock(&meeting->lock);
    const uint32_t round = meeting->round;
    if (!meeting->has_lost_one && ++meeting->waiting == meeting->count) {
        meeting->waiting = 0;
        meeting->round++;
        pthread_cond_broadcast(&meeting->change);
    }
    while (meeting->round == round && !meeting->has_lost_one)
        pthread_cond_wait(&meeting->change, &meeting->lock);
    const bool have_met = meeting->round != round;
    pthread_mutex_unlock(&meeting->lock);
    return have_met;
}

static ombro_status gather(void *context, const uint64_t *own, uint64_t count, const uint64_t **all,
                           uint64_t *counts, ombro_error *error)
{
    Rank *rank = context;
    Meeting *meeting = rank->meeting;
    meeting->words[rank->number] = own;
    meeting->counts[rank->number] = count;
    if (!meet(meeting)) {
        snprintf(error->message, sizeof error->message, "a thread has left");
        return OMBRO_STOPPED;
    }
    size_t total = 0;
    for (uint32_t i = 0; i < meeting->count; i++)
        total += counts[i] = meeting->counts[i];
    free(rank->gathered);
    uint64_t *next = rank->gathered = must_allocate(total + 1, sizeof *own);
    for (uint32_t i = 0; i < meeting->count; next += counts[i++])
        memcpy(next, meeting->words[i], counts[i] * sizeof *own);
    *all = rank->gathered;
    meet(meeting);
    return OMBRO_OK;
}

static void *live(void *argument)
{
    Rank *rank = argument;
    Meeting *meeting = rank->meeting;
    Account *account = rank->account;
    ombro_error *error = &account->error;
    const ombro_ranks group = {sizeof group, 0, rank->number, meeting->count, rank, gather};
    ombro_world_options options = test_options();
    options.threads = 1;
    options.ranks = &group;
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    char *report = NULL;
    ombro_status status = ombro_scene_parse(rank->yaml, &scene, error);
    status = status ? status : ombro_world_create(scene, &options, &world, error);
    status = status ? status : rank->deeds(world, rank->number, error);
    status = status ? status : ombro_world_report(world, &report, error);
    account->status =
        status ? status : ombro_world_read(world, "id", NULL, 0, &account->drops, error);
    account->report = report ? json_loads(report, 0, NULL) : NULL;

    pthread_mutex_lock(&meeting->lock);
    meeting->has_lost_one = true;
    pthread_cond_broadcast(&meeting->change);
    pthread_mutex_unlock(&meeting->lock);
    ombro_free(report);
    ombro_world_destroy(world);
    ombro_scene_destroy(scene);
    free(rank->gathered);
    return NULL;
}

Accounts live_as_ranks(uint32_t count, const char *yaml, const char *last_yaml, Deeds *deeds)
{
    Meeting meeting = {
        .lock = PTHREAD_MUTEX_INITIALIZER, .change = PTHREAD_COND_INITIALIZER, .count = count};
    Accounts accounts = {.count = count};
    Rank ranks[MOST_TEST_RANKS];
    pthread_t threads[MOST_TEST_RANKS];
    for (uint32_t i = 0; i < count; i++) {
        ranks[i] = (Rank){&meeting, i,    last_yaml && i == count - 1 ? last_yaml : yaml,
                          deeds,    NULL, &accounts.ranks[i]};
        assert_int_equal(pthread_create(&threads[i], NULL, live, &ranks[i]), 0);
    }
    for (uint32_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return accounts;
}

void free_accounts(Accounts *accounts)
{
    for (uint32_t i = 0; i < accounts->count; i++)
        json_decref(accounts->ranks[i].report);
}

ombro_status take_steps(ombro_world *world, int steps, ombro_error *error)
{
    ombro_status status = OMBRO_OK;
    for (int i = 0; status == OMBRO_OK && i < steps; i++)
        status = ombro_world_step(world, error);
    return status;
}

double reported(const Account *account, const char *name)
{
    const json_t *value = account->report;
    if (account->status != OMBRO_OK)
        give_up("%s", account->error.message);
    for (const char *rest = name; *rest; rest += *rest == '.') {
        char key[64];
        snprintf(key, sizeof key, "%.*s", (int)strcspn(rest, "."), rest);
        value = json_object_get(value, key);
        rest += strlen(key);
    }
    if (!json_is_number(value))
        give_up("%s is not reported", name);
    return json_number_value(value);
}
