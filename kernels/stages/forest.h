/* Connected sets, by a union-find that many threads may use at once (Jaiganesh and Burtscher 2018).
 * A set's root is its lowest member, whatever the order of the unions. Each starts as its own
 * parent. */
#pragma once

#include "kernels/stages/atomics.h"

OMBRO_FN uint32_t find_root(uint32_t *parents, uint32_t member)
{
    for (uint32_t parent = load_shared(&parents[member]); parent != member;) {
        const uint32_t grandparent = load_shared(&parents[parent]);
        if (grandparent != parent)
            store_shared(&parents[member], grandparent);
        member = parent;
        parent = grandparent;
    }
    return member;
}

/* What find_root reads may be out of date, but is always an ancestor. A root that has meanwhile got
 * a parent is found out when the link fails. */
OMBRO_FN void unite(uint32_t *parents, uint32_t first, uint32_t second)
{
    for (;;) {
        first = find_root(parents, first);
        second = find_root(parents, second);
        const uint32_t low = min_u(first, second), high = max_u(first, second);
        first = low == high ? high : replace_if(&parents[high], high, low);
        if (first == high)
            return;
        second = low;
    }
}
