/* The numbers in a case's result, and those that follow from them. */
#include "apps/bench/bench.h"
#include "sim/base/order.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void put_number(json_t *result, const char *key, double value)
{
    json_object_set_new(result, key, json_real(isfinite(value) ? value : 0));
}

const json_t *value_at(const json_t *result, const char *path)
{
    const size_t length = strcspn(path, ".");
    char key[64];
    snprintf(key, sizeof key, "%.*s", (int)length, path);
    const json_t *member = json_object_get(result, key);
    return path[length] ? value_at(member, path + length + 1) : member;
}

double figure_at(const json_t *result, const char *path)
{
    return json_number_value(value_at(result, path));
}

json_t *summarise(json_t *times_s)
{
    const size_t count = json_array_size(times_s);
    double *sorted = count ? malloc(count * sizeof *sorted) : NULL;
    json_t *summary = NULL;
    if (sorted) {
        double sum_s = 0;
        for (size_t i = 0; i < count; i++)
            sum_s += sorted[i] = json_number_value(json_array_get(times_s, i));
        qsort(sorted, count, sizeof *sorted, order_doubles);
        summary = json_pack("{sI sf sf sf sf}", "count", (json_int_t)count, "mean_s",
                            sum_s / (double)count, "median_s",
                            (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, "p10_s",
                            sorted[count / 10], "p90_s", sorted[count - 1 - count / 10]);
    }
    free(sorted);
    json_decref(times_s);
    return summary;
}

static double gain(const json_t *result, const json_t *baseline, const char *path)
{
    return figure_at(result, path) - figure_at(baseline, path);
}

/* Steps are taken by their means, since coarse cells have their tick only in some. Ripples are
 * packed along with the streaks, so their share of that is what the packing gains. */
void put_baseline(json_t *result, json_t *baseline)
{
    json_object_set(result, "baseline", baseline);
    const double speed_up =
        number_in(result, "drop_steps_per_s") / number_in(baseline, "drop_steps_per_s");
    if (json_object_get(result, "frame"))
        put_number(result, "cost_s",
                   figure_at(result, "passes.ripples.median_s") +
                       fmax(gain(result, baseline, "passes.pack.median_s"), 0));
    else if (json_object_get(result, "ground") || json_object_get(result, "collisions"))
        put_number(result, "cost_s", gain(result, baseline, "step.mean_s"));
    else if (number_in(result, "threads") > number_in(baseline, "threads"))
        put_number(result, "parallel_efficiency",
                   speed_up * number_in(baseline, "threads") / number_in(result, "threads"));
    else
        put_number(result, "drop_cost_over_baseline", 1 / speed_up);
}

/* NULL if the result lacks the figure. */
static json_t *judge(const json_t *result, BenchLimit limit)
{
    if (!limit.figure || !value_at(result, limit.figure))
        return NULL;
    const double value = figure_at(result, limit.figure);
    return json_pack("{ss sf sf sb}", "name", limit.figure, "value", value,
                     limit.sense == AT_MOST ? "at_most" : "at_least", limit.value, "met",
                     limit.sense == AT_MOST ? value <= limit.value : value >= limit.value);
}

void put_targets(json_t *result, const BenchCase *chosen)
{
    for (const BenchTarget *target = chosen->targets; target < chosen->targets + MAX_TARGETS;
         target++) {
        json_t *verdict = judge(result, target->limit);
        if (!verdict)
            continue;
        if (json_is_false(json_object_get(verdict, "met")))
            json_object_set_new(verdict, "or_else", judge(result, target->or_else));
        json_array_append_new(json_object_get(result, "targets"), verdict);
    }
}
