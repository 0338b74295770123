/* The state of ripples and crowns. */
#pragma once

#include "kernels/physics/math.h"

/* Counted from the counter RIPPLES on. */
enum { RIPPLES_BORN, RIPPLE_COUNTERS };

typedef struct Ripples {
    uint32_t capacity;
} Ripples;
