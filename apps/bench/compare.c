/* `bench --compare`: this run's times against those of an earlier one. */
#include "apps/bench/bench.h"

#include "sim/base/abi.h"
#include "sim/base/file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 16 << 20 };

/* Runs differ by more than their own percentiles show, and a single time shows nothing. A stage or
 * pass is noisier than the whole, and is held against that too, so that a tiny one raises no alarm.
 */
static const double least_change = 0.05, least_change_of_part = 0.1, least_change_of_single = 0.25,
                    least_share_of_whole = 0.01, least_part_s = 20e-6;

static const char *const wholes[] = {"step",  "frame",    "making", "traced_interval",
                                     "storm", "wind_case"};

/* Windows' shells save what a program prints as UTF-16. */
static json_t *read_json(const char *path)
{
    Bytes bytes = {0};
    ombro_error error;
    json_error_t fault;
    json_t *parsed = NULL;
    if (file_read(path, MAX_FILE_BYTES, &bytes, &error) || file_decode_text(path, &bytes, &error))
        say("--compare %s", error.message);
    else if (!(parsed = json_loadb(bytes.data, bytes.size, 0, &fault)))
        say("%s:%d: %s; give what `ombro bench --json` printed", path, fault.line, fault.text);
    free(bytes.data);
    return parsed;
}

json_t *read_old_results(const char *path)
{
    ombro_error error;
    json_t *old = read_json(path);
    const double version = number_in(old, "format_version");
    if (old && (version < 1 || !json_is_array(json_object_get(old, "cases"))))
        say("%s holds no results; give what `ombro bench --json` printed", path);
    else if (check_format_version(path, version, BENCH_FORMAT_VERSION, &error) != OMBRO_OK)
        say("%s", error.message);
    else
        return old;
    json_decref(old);
    return NULL;
}

/* `whole_s` is zero for a whole. */
static void compare_times(json_t *changes, const char *name, const json_t *now, const json_t *old,
                          double whole_s)
{
    const double now_s = number_in(now, "median_s"), old_s = number_in(old, "median_s");
    if (!(now_s > 0 && old_s > 0))
        return;
    const bool is_single = fmin(number_in(now, "count"), number_in(old, "count")) < 2;
    const bool is_apart = number_in(now, "p10_s") > number_in(old, "p90_s") ||
                          number_in(now, "p90_s") < number_in(old, "p10_s");
    const double least = is_single     ? least_change_of_single
                         : whole_s > 0 ? least_change_of_part
                                       : least_change,
                 least_s = whole_s > 0 ? fmax(least_share_of_whole * whole_s, least_part_s) : 0;
    const bool is_beyond_noise =
        is_apart && fabs(now_s - old_s) > least_s && fmax(now_s / old_s, old_s / now_s) > 1 + least;
    json_array_append_new(changes, json_pack("{ss sf sf ss}", "name", name, "old_s", old_s, "new_s",
                                             now_s, "verdict",
                                             !is_beyond_noise ? "same"
                                             : now_s > old_s  ? "slower"
                                                              : "faster"));
}

/* The first size in which they differ by over 2%, or NULL. */
static const char *other_size(const json_t *result, const json_t *old)
{
    static const char *const sizes[] = {"particles.airborne",
                                        "collision_triangles",
                                        "glass.particles",
                                        "threads",
                                        "width",
                                        "height",
                                        "lights",
                                        "storm_s",
                                        "cell_m"};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        if (fabs(figure_at(result, sizes[i]) - figure_at(old, sizes[i])) >
            0.02 * figure_at(old, sizes[i]))
            return sizes[i];
    return NULL;
}

void compare_case(json_t *result, const json_t *old_results)
{
    const json_t *cases = json_object_get(old_results, "cases"), *old = NULL;
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (strcmp(text_in(json_array_get(cases, i), "name"), text_in(result, "name")) == 0)
            old = json_array_get(cases, i);
    json_t *changes = json_array();
    json_object_set_new(result, "changes", changes);
    if (!old)
        return;
    json_object_set_new(result, "differs_in", json_string(other_size(result, old)));
    double whole_s = 0;
    for (size_t i = 0; i < sizeof wholes / sizeof *wholes; i++) {
        const json_t *whole = json_object_get(result, wholes[i]);
        compare_times(changes, wholes[i], whole, json_object_get(old, wholes[i]), 0);
        whole_s = fmax(whole_s, number_in(whole, "median_s"));
    }
    const char *parts = json_object_get(result, "passes") ? "passes" : "stages", *name;
    json_t *times;
    json_object_foreach(json_object_get(result, parts), name, times)
    {
        compare_times(changes, name, times, json_object_get(json_object_get(old, parts), name),
                      whole_s);
    }
}

void print_changes(const json_t *result)
{
    const json_t *changes = json_object_get(result, "changes");
    if (changes && json_array_size(changes) == 0)
        puts("  the old results lack this case");
    if (json_object_get(result, "differs_in"))
        printf("  the old case had another size: %s differs\n", text_in(result, "differs_in"));
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        const bool is_same = strcmp(text_in(change, "verdict"), "same") == 0;
        const double old_s = number_in(change, "old_s"), new_s = number_in(change, "new_s");
        if (i == 0 || !is_same)
            printf("  %s %s: %.3f ms, was %.3f (%+.0f%%): %s\n", is_same ? "=" : "*",
                   text_in(change, "name"), 1e3 * new_s, 1e3 * old_s, 100 * (new_s / old_s - 1),
                   is_same ? "within the noise" : text_in(change, "verdict"));
    }
}
