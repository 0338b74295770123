#include "apps/cli/bench.h"

#include <stdio.h>
#include <stdlib.h>

static int ascending(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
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
        qsort(sorted, count, sizeof *sorted, ascending);
        summary = json_pack("{sf sf sf sf}", "mean_s", sum_s / (double)count, "median_s",
                            (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, "p10_s",
                            sorted[count / 10], "p90_s", sorted[count - 1 - count / 10]);
    }
    free(sorted);
    json_decref(times_s);
    return summary;
}

static void print_time(const char *name, const json_t *summary)
{
    printf("  %-14s %10.3f   %.3f to %.3f\n", name, 1e3 * number_in(summary, "median_s"),
           1e3 * number_in(summary, "p10_s"), 1e3 * number_in(summary, "p90_s"));
}

static void print_times(const json_t *result, const char *parts, const char *whole)
{
    const char *name;
    json_t *summary;
    printf("  %-14s %10s   %s\n", "", "median ms", "10th to 90th percentile");
    json_object_foreach(json_object_get(result, parts), name, summary)
    {
        print_time(name, summary);
    }
    print_time(whole, json_object_get(result, whole));
}

void print_case(const json_t *result)
{
    const json_t *particles = json_object_get(result, "particles"),
                 *checks = json_object_get(result, "checks"),
                 *targets = json_object_get(result, "targets");
    printf("\n%s: %s\n  checked: ", text_in(result, "name"), text_in(result, "summary"));
    for (size_t i = 0; i < json_array_size(checks); i++)
        printf("%s%s", i ? "; " : "", text_in(json_array_get(checks, i), "finding"));
    printf("\n  %s particles (%s rain, %s splash), %s; %s triangles\n",
           count_text(number_in(particles, "airborne")).text,
           count_text(number_in(particles, "rain")).text,
           count_text(number_in(particles, "splash")).text,
           json_is_true(json_object_get(particles, "every_drop")) ? "every real drop" : "weighted",
           count_text(number_in(result, "triangles")).text);
    const bool has_glass = json_object_get(result, "glass");
    printf("  memory %s", bytes_text(number_in(result, "memory_bytes")).text);
    if (!has_glass)
        printf(", %.1f bytes a live particle", number_in(result, "bytes_per_particle"));
    puts("");
    if (has_glass)
        print_glass(result);
    if (json_object_get(result, "frame")) {
        printf("  %.0f x %.0f on %s, %s streaks, %s\n", number_in(result, "width"),
               number_in(result, "height"), text_in(result, "renderer"),
               count_text(number_in(result, "streaks")).text,
               json_is_true(json_object_get(result, "interop")) ? "through interop"
                                                                : "copied through the host");
        print_times(result, "passes", "frame");
    } else if (has_glass) {
        print_times(result, "stages", "step");
        printf("  %.3f ms for 1/60 s; %s SPH particle-steps/s, with %.1f neighbours\n",
               1e3 * number_in(result, "sixtieth_s"),
               count_text(number_in(result, "particle_steps_per_s")).text,
               number_in(result, "mean_neighbours"));
    } else if (json_object_get(result, "step")) {
        printf("  %s impacts and %s swept paths a step\n",
               count_text(number_in(result, "impacts_per_step")).text,
               count_text(number_in(result, "paths_swept_per_step")).text);
        print_times(result, "stages", "step");
        printf("  %.2f x the floor of %.3f ms (copy rate %s/s); %s drop-steps/s\n",
               number_in(result, "time_over_floor"), 1e3 * number_in(result, "floor_s"),
               bytes_text(number_in(result, "copy_bytes_per_s")).text,
               count_text(number_in(result, "drop_steps_per_s")).text);
    }
    print_ground_case(result);
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        printf("  target: %s is %.4g against %.4g: %s\n", text_in(target, "name"),
               number_in(target, "value"), number_in(target, "limit"),
               json_is_true(json_object_get(target, "met")) ? "met" : "missed");
    }
    fflush(stdout);
}
