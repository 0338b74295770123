/* Ctrl-C and SIGTERM. */
#include "apps/cli/cli.h"

#include <signal.h>
#include <stdatomic.h>

/* `timeout` and launchers signal a process and then its group, which is one request. */
static const double echo_s = 1;

/* When the first came; 0 before. Two threads may each be handling one. */
static _Atomic double first_s;
static atomic_bool is_held;

static void note_interrupt(int number)
{
    const double now_s = clock_s();
    double before_s = 0;
    if (atomic_compare_exchange_strong(&first_s, &before_s, now_s) || is_held ||
        now_s - before_s < echo_s)
        return;
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_interrupts(bool holds)
{
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    is_held = holds;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void catch_interrupts(void)
{
    handle_interrupts(false);
}

void hold_interrupts(void)
{
    handle_interrupts(true);
}

bool was_interrupted(void)
{
    return first_s > 0;
}
