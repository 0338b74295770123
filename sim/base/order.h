#pragma once

/* For qsort, rising. */
static inline int order_doubles(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}
