/* Ranks that are threads. cmocka's checks work only on the main one, so each rank leaves an
 * account.
 */
#pragma once

#include "tests/support/worlds.h"

#include <jansson.h>

enum { MOST_TEST_RANKS = 5 };

/* What every rank does with its world. */
typedef ombro_status Deeds(ombro_world *world, uint32_t rank, ombro_error *error);

typedef struct Account {
    ombro_status status; /* of making the world, of the deeds, or of the report after them */
    ombro_error error;
    json_t *report;
    size_t drops; /* its own */
} Account;

typedef struct Accounts {
    uint32_t count;
    Account ranks[MOST_TEST_RANKS];
} Accounts;

/* `last_yaml`, unless NULL, is the last rank's scene. */
Accounts live_as_ranks(uint32_t count, const char *yaml, const char *last_yaml, Deeds *deeds);
void free_accounts(Accounts *accounts);

ombro_status take_steps(ombro_world *world, int steps, ombro_error *error);

/* Of a report, as ombro_world_measure names it. It must be there. */
double reported(const Account *account, const char *name);
