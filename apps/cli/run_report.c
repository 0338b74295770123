/* What `ombro run` prints. */
#include "apps/cli/cli.h"

#include <stdio.h>

static void print_gauges(json_t *gauges)
{
    const char *name;
    json_t *gauge;
    json_object_foreach(gauges, name, gauge)
    {
        printf("gauge       %s: %.4g mm/h of rain in %s drops, and %.3g mm/h of splash\n", name,
               number_in(gauge, "rate_mm_h"), count_text(number_in(gauge, "drops")).text,
               number_in(gauge, "splash_mm_h"));
    }
}

static void print_disdrometers(json_t *disdrometers)
{
    const char *name;
    json_t *figures;
    json_object_foreach(disdrometers, name, figures)
    {
        printf("disdrometer %s: %.4g mm/h in %s drops", name, number_in(figures, "rate_mm_h"),
               count_text(number_in(figures, "drops")).text);
        if (number_in(figures, "drops") > 0)
            printf(", of mean diameter %.3g mm; %.4g J/m2/h and %.1f dBZ",
                   number_in(figures, "mean_diameter_mm"),
                   number_in(figures, "kinetic_energy_j_m2_h"),
                   number_in(figures, "reflectivity_dbz"));
        putchar('\n');
    }
}

static void print_record(const json_t *report)
{
    const json_t *record = json_object_get(report, "record");
    const double hours = number_in(report, "time_s") / 3600;
    if (record && hours > 0)
        printf("record      %.4g mm up to %s, which is %.4g mm/h\n", number_in(record, "so_far_mm"),
               text_in(record, "time"), number_in(record, "so_far_mm") / hours);
}

static void print_ground(const json_t *ground)
{
    if (number_in(ground, "patches") == 0)
        return;
    printf("surfaces    %.4g m2 wet and %.4g m2 of puddles, in %s columns of %g m and %s patches "
           "of %g m\n",
           number_in(ground, "wet_m2"), number_in(ground, "puddles_m2"),
           count_text(number_in(ground, "columns")).text, number_in(ground, "cell_m"),
           count_text(number_in(ground, "patches")).text, number_in(ground, "patch_m"));
    printf("run-off     %.4g m3 drained, %.4g m3 ran out of the domain, %.4g m3 dripped from "
           "edges\n",
           number_in(ground, "drained_m3"), number_in(ground, "ran_out_m3"),
           number_in(ground, "dripped_m3"));
}

static void print_drains(json_t *drains)
{
    const char *name;
    json_t *drain;
    json_object_foreach(drains, name, drain)
    {
        printf("drain       %s: %.4g L, at %.4g L/s\n", name, 1e3 * number_in(drain, "water_m3"),
               number_in(drain, "rate_l_s"));
    }
}

static void print_ripples(const json_t *ripples)
{
    if (number_in(ripples, "born") + number_in(ripples, "crowns_born") > 0)
        printf("ripples     %s live of %s born, and %s crowns of %s\n",
               count_text(number_in(ripples, "live")).text,
               count_text(number_in(ripples, "born")).text,
               count_text(number_in(ripples, "live_crowns")).text,
               count_text(number_in(ripples, "crowns_born")).text);
}

static json_t *describe_replay(const ombro_replay_progress *replay)
{
    return json_pack("{sI sI sI so}", "frames", (json_int_t)replay->frames, "frames_reached",
                     (json_int_t)replay->frames_reached, "frames_matched",
                     (json_int_t)replay->frames_matched, "difference_s",
                     replay->difference_s >= 0 ? json_real(replay->difference_s) : json_null());
}

static void print_replay(const json_t *replay)
{
    const double frames = number_in(replay, "frames"),
                 matched = number_in(replay, "frames_matched");
    if (json_is_real(json_object_get(replay, "difference_s")))
        printf("replay      differs from the trace at %.10g s, after %.0f of its %.0f frames had "
               "matched\n",
               number_in(replay, "difference_s"), matched, frames);
    else if (matched < frames)
        printf("replay      has the trace's state hash at the %.0f of its %.0f frames that it "
               "reached\n",
               matched, frames);
    else if (replay)
        printf("replay      has the trace's state hash at all of its %.0f frames\n", frames);
}

static void print_collisions(const json_t *collisions)
{
    if (collisions)
        printf("collisions  %s in the air, of which %s coalesced\n",
               count_text(number_in(collisions, "all")).text,
               count_text(number_in(collisions, "coalesce")).text);
}

static void print_resolved(const json_t *resolved)
{
    const json_t *surface = json_object_get(resolved, "surface");
    if (!resolved)
        return;
    printf("resolved    %s particles, %.3g um apart, in steps of %.3g us\n",
           count_text(number_in(resolved, "particles")).text,
           1e6 * number_in(resolved, "spacing_m"), 1e6 * number_in(resolved, "substep_s"));
    if (json_is_object(surface))
        printf("            they wet %.3g mm across on %s, whose contact angle is %g degrees\n",
               1e3 * number_in(surface, "wetted_diameter_m"), text_in(surface, "object"),
               number_in(surface, "contact_angle_deg"));
}

static void print_ranks(const json_t *ranks)
{
    const json_t *per_step = json_object_get(ranks, "per_step");
    if (ranks)
        printf("ranks       %.0f, with room for %s particles each; they exchanged %s a step\n",
               number_in(ranks, "count"), count_text(number_in(ranks, "capacity")).text,
               bytes_text(number_in(per_step, "bytes")).text);
}

static void print_report(const json_t *report)
{
    const json_t *particles = json_object_get(report, "particles"),
                 *water = json_object_get(report, "water_m3"),
                 *glass = json_object_get(report, "glass"),
                 *impacts = json_object_get(report, "impacts");
    printf("simulated   %g s in %.0f steps, which took %.3g s on %s\n", number_in(report, "time_s"),
           number_in(report, "steps"), number_in(report, "wall_s"), text_in(report, "device"));
    print_ranks(json_object_get(report, "ranks"));
    printf("particles   %s of rain and %s of splash, ",
           count_text(number_in(particles, "rain")).text,
           count_text(number_in(particles, "splash")).text);
    if (is_so(particles, "every_drop"))
        puts("each one real drop");
    else
        printf("weighted to stand for %s raindrops and %s droplets\n",
               count_text(number_in(particles, "real_raindrops")).text,
               count_text(number_in(particles, "real_droplets")).text);
    printf("impacts     %s stuck, %s rebounded, %s spread, %s splashed\n",
           count_text(number_in(impacts, "stick")).text,
           count_text(number_in(impacts, "rebound")).text,
           count_text(number_in(impacts, "spread")).text,
           count_text(number_in(impacts, "splash")).text);
    print_collisions(json_object_get(report, "collisions"));
    char resolved[48] = "";
    if (json_object_get(report, "resolved"))
        snprintf(resolved, sizeof resolved, "%.6g resolved + ", number_in(water, "resolved"));
    printf("water       %.6g m3 entered = %.6g airborne + %.6g on surfaces + %.6g absorbed\n"
           "            + %s%.6g evaporated + %.6g left; imbalance %g\n",
           number_in(water, "entered"), number_in(water, "airborne"),
           number_in(water, "on_surfaces"), number_in(water, "absorbed"), resolved,
           number_in(water, "evaporated"), number_in(water, "left"), number_in(water, "imbalance"));
    print_resolved(json_object_get(report, "resolved"));
    print_ground(json_object_get(report, "ground"));
    print_drains(json_object_get(report, "drains"));
    print_ripples(json_object_get(report, "ripples"));
    if (json_object_size(json_object_get(report, "panes")) > 0)
        printf("glass       %.4g mL in %s drops, %s of them awake; %.4g mL landed and %.4g mL "
               "dripped\n",
               1e6 * number_in(glass, "water_m3"), count_text(number_in(glass, "drops")).text,
               count_text(number_in(glass, "awake_drops")).text,
               1e6 * number_in(glass, "landed_m3"), 1e6 * number_in(glass, "dripped_m3"));
    print_record(report);
    print_gauges(json_object_get(report, "gauges"));
    print_disdrometers(json_object_get(report, "disdrometers"));
    printf("state hash  %s\n", text_in(report, "state_hash"));
    print_replay(json_object_get(report, "replay"));
}

int print_run(const Arguments *arguments, ombro_world *world, double wall_s)
{
    ombro_error error;
    char *text;
    const int status = exit_status(ombro_world_report(world, &text, &error), &error);
    if (status != EXIT_DONE)
        return status;
    json_t *result = adopt_json(text);
    json_object_set_new(result, "wall_s", json_real(wall_s));
    if (ombro_world_replay_progress(world))
        json_object_set_new(result, "replay", describe_replay(ombro_world_replay_progress(world)));
    warn_of_shortages(world);
    if (option_text(arguments, "--json")) {
        print_json(result);
    } else {
        print_report(result);
        json_decref(result);
    }
    return EXIT_DONE;
}
