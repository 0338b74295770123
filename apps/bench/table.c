/* A case's result as text. */
#include "apps/bench/bench.h"

#include <math.h>
#include <stdio.h>

#define COUNT(path) count_text(figure_at(result, path)).text
#define BYTES(path) bytes_text(figure_at(result, path)).text
#define MILLI(path) (1e3 * figure_at(result, path))

static void print_time(const char *name, const json_t *summary)
{
    printf("  %-14s %10.3f   %.3f to %.3f\n", name, 1e3 * number_in(summary, "median_s"),
           1e3 * number_in(summary, "p10_s"), 1e3 * number_in(summary, "p90_s"));
}

static void print_times(const json_t *result, const char *parts, const char *whole)
{
    const char *name;
    json_t *summary;
    if (!json_object_get(result, whole))
        return;
    printf("  %-14s %10s   %s\n", "", "median ms", "10th to 90th percentile");
    json_object_foreach(json_object_get(result, parts), name, summary)
    {
        print_time(name, summary);
    }
    print_time(whole, json_object_get(result, whole));
}

static void print_world(const json_t *result)
{
    printf("  %s particles (%s rain, %s splash), %s; %s triangles\n", COUNT("particles.airborne"),
           COUNT("particles.rain"), COUNT("particles.splash"),
           json_is_true(value_at(result, "particles.every_drop")) ? "every real drop" : "weighted",
           COUNT("collision_triangles"));
    printf("  memory %s", BYTES("memory_bytes"));
    if (value_at(result, "floor_s"))
        printf(", %.1f bytes a live particle", number_in(result, "bytes_per_particle"));
    printf("; splash: %s\n", text_in(result, "splash_model"));
    if (value_at(result, "impacts_per_step"))
        printf("  %s impacts and %s swept paths a step of %.3g ms\n", COUNT("impacts_per_step"),
               COUNT("paths_swept_per_step"), MILLI("dt_s"));
    if (value_at(result, "glass"))
        printf("  %s drops on glass, %s awake in %s SPH particles\n", COUNT("glass.drops"),
               COUNT("glass.awake_drops"), COUNT("glass.particles"));
    if (value_at(result, "ground"))
        printf("  %s columns of %g m and %s patches of %g m; %s ripples\n", COUNT("ground.columns"),
               figure_at(result, "ground.cell_m"), COUNT("ground.patches"),
               figure_at(result, "ground.patch_m"), COUNT("ripples.live"));
    if (value_at(result, "frame"))
        printf("  %.0f x %.0f on %s, %s streaks, %s lights, %s\n", number_in(result, "width"),
               number_in(result, "height"), text_in(result, "renderer"), COUNT("streaks"),
               COUNT("lights"),
               json_is_true(value_at(result, "interop")) ? "through interop"
                                                         : "copied through the host");
}

static void print_photos(const json_t *result)
{
    printf("  %.0f photos of %.0f x %.0f on %s, with %s streaks each\n"
           "  %.1f frames/s, reading %s and writing %s a frame\n"
           "  after the first third, resident memory grew by %.0f bytes\n",
           number_in(result, "photos"), number_in(result, "width"), number_in(result, "height"),
           text_in(result, "renderer"), COUNT("streaks"), number_in(result, "frames_per_s"),
           BYTES("read_bytes"), BYTES("written_bytes"), number_in(result, "resident_growth_bytes"));
}

static void print_winds(const json_t *result)
{
    const json_t *winds = json_object_get(result, "winds");
    printf("  reading the field and cutting %s cells of %g m took %.2f s\n",
           count_text(number_in(json_array_get(winds, 0), "cells")).text,
           number_in(result, "cell_m"), number_in(result, "making_s"));
    for (size_t i = 0; i < json_array_size(winds); i++) {
        const json_t *wind = json_array_get(winds, i);
        printf("  %s: %.2f s for the windward wall, %.2f s and %s drops for all; its errors %.2f%% "
               "(95%% of it), %.2f%% (worst cell)\n",
               text_in(wind, "name"), number_in(wind, "windward_s"), number_in(wind, "case_s"),
               count_text(number_in(wind, "drops")).text, 100 * number_in(wind, "windward_error"),
               100 * number_in(wind, "windward_worst_error"));
    }
}

static void print_loads(const json_t *loads)
{
    for (size_t i = 0; i < json_array_size(loads); i++) {
        const json_t *load = json_array_get(loads, i);
        printf("  %-8s %.0f records in %s: %.2f s and %s of memory\n", text_in(load, "instrument"),
               number_in(load, "records"), bytes_text(number_in(load, "file_bytes")).text,
               number_in(load, "load_s"), bytes_text(number_in(load, "peak_bytes")).text);
    }
}

static void print_rates(const json_t *result)
{
    if (value_at(result, "floor_s"))
        printf("  %.2f x the floor of %.3f ms (copy rate %s/s); %s drop-steps/s\n",
               number_in(result, "time_over_floor"), MILLI("floor_s"), BYTES("copy_bytes_per_s"),
               COUNT("drop_steps_per_s"));
    if (value_at(result, "sixtieth_s"))
        printf("  %.3f ms for 1/60 s; %s SPH particle-steps/s, with %.1f neighbours\n",
               MILLI("sixtieth_s"), COUNT("particle_steps_per_s"),
               number_in(result, "mean_neighbors"));
    if (value_at(result, "interactions_per_s"))
        printf("  %s resolved particles: %s particle-steps/s, with %.1f neighbours; %s "
               "interactions/s\n",
               COUNT("resolved.particles"), COUNT("particle_steps_per_s"),
               number_in(result, "mean_neighbors"), COUNT("interactions_per_s"));
    if (value_at(result, "making"))
        printf("  making the world took %.3f s, of which %.3f s for its grid and %.3f s for its "
               "spin-up\n",
               figure_at(result, "making.median_s"), number_in(result, "grid_wall_s"),
               figure_at(result, "ground.spin_up_wall_s"));
    if (value_at(result, "speed_kept"))
        printf("  traced, it keeps %.0f%% of its speed, and %.0f%% while the writer is ahead\n"
               "  it wrote %s at %s/s; the disk takes %s/s, which allows %.0f%% in the long run\n",
               100 * number_in(result, "speed_kept"), 100 * number_in(result, "speed_kept_rested"),
               BYTES("trace_bytes"), BYTES("trace_bytes_per_s"), BYTES("disk_bytes_per_s"),
               100 * fmin(number_in(result, "speed_disk_allows"), 1));
    if (value_at(result, "storm"))
        printf("  %.0f s of storm took %.1f s; the gauge took %.3f of %.3f mm\n"
               "  memory grew by %.0f bytes in the world, %.0f on the heap and %.0f in resident "
               "pages\n",
               number_in(result, "storm_s"), figure_at(result, "storm.median_s"),
               number_in(result, "gauged_mm"), number_in(result, "rainfall_mm"),
               number_in(result, "world_growth_bytes"), number_in(result, "heap_growth_bytes"),
               number_in(result, "resident_growth_bytes"));
}

static void print_baseline(const json_t *result)
{
    if (value_at(result, "baseline.frame"))
        printf(
            "  %s ripples in view take %.3f ms to pack and draw; without them a frame is %.3f ms\n",
            COUNT("ripples_in_view"), MILLI("cost_s"), MILLI("baseline.frame.median_s"));
    else if (value_at(result, "collisions") && !value_at(result, "baseline.collisions") &&
             value_at(result, "cost_s"))
        printf("  collisions add %.3f ms to a mean step of %.3f ms; %s particle-steps/s, with %.1f "
               "neighbours\n",
               MILLI("cost_s"), MILLI("baseline.step.mean_s"), COUNT("particle_steps_per_s"),
               number_in(result, "mean_neighbors"));
    else if (value_at(result, "cost_s"))
        printf(
            "  water on surfaces adds %.3f ms to a mean step of %.3f ms, which has %s particles\n",
            MILLI("cost_s"), MILLI("baseline.step.mean_s"), COUNT("baseline.particles.airborne"));
    else if (value_at(result, "parallel_efficiency"))
        printf("  one thread does %s drop-steps/s, so %.0f have an efficiency of %.0f%%\n",
               COUNT("baseline.drop_steps_per_s"), number_in(result, "threads"),
               100 * number_in(result, "parallel_efficiency"));
    else if (value_at(result, "drop_cost_over_baseline"))
        printf("  a drop costs %.2f x what it does with %s particles and %s triangles\n",
               number_in(result, "drop_cost_over_baseline"), COUNT("baseline.particles.airborne"),
               COUNT("baseline.collision_triangles"));
}

static void print_target(const char *label, const json_t *target)
{
    const bool is_most = json_object_get(target, "at_most");
    printf("  %s: %s is %.4g, against at %s %.4g: %s\n", label, text_in(target, "name"),
           number_in(target, "value"), is_most ? "most" : "least",
           number_in(target, is_most ? "at_most" : "at_least"),
           is_so(target, "met") ? "met" : "missed");
    if (json_object_get(target, "or_else"))
        print_target("or else", json_object_get(target, "or_else"));
}

void print_case(const json_t *result)
{
    const json_t *checks = json_object_get(result, "checks"),
                 *targets = json_object_get(result, "targets");
    printf("\n%s: %s\n  checked: ", text_in(result, "name"), text_in(result, "summary"));
    for (size_t i = 0; i < json_array_size(checks); i++)
        printf("%s%s", i ? "; " : "", text_in(json_array_get(checks, i), "finding"));
    puts(json_is_true(value_at(result, "scaled_to_fit")) ? "\n  scaled down to fit in memory" : "");
    if (value_at(result, "torch_version"))
        printf("  %s drops in torch %s\n", COUNT("particles.airborne"),
               text_in(result, "torch_version"));
    else if (value_at(result, "photos"))
        print_photos(result);
    else if (value_at(result, "winds"))
        print_winds(result);
    else if (value_at(result, "loads"))
        print_loads(value_at(result, "loads"));
    else
        print_world(result);
    print_times(result, "passes", "frame");
    print_times(result, "stages", "step");
    print_rates(result);
    print_baseline(result);
    for (size_t i = 0; i < json_array_size(targets); i++)
        print_target("target", json_array_get(targets, i));
    print_changes(result);
    fflush(stdout);
}
