#pragma once

#include <time.h>

/* For telling how long something took. Nothing that is simulated may depend on it. */
static inline double clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
