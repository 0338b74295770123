/* The cases with water on surfaces: their checks, and what the water costs. */
#include "apps/cli/bench.h"

#include <math.h>
#include <stdio.h>

const char *costed_key(const BenchCase *chosen)
{
    return chosen->kind == COST_OF_GROUND    ? "ground.water"
           : chosen->kind == COST_OF_RIPPLES ? "ripples.enabled"
                                             : NULL;
}

static double floor_area_m2(const ombro_world *world)
{
    double low_m[3] = {0}, high_m[3] = {0};
    ombro_scene_get_numbers(ombro_world_scene(world), "domain.min_m", low_m, 3, NULL);
    ombro_scene_get_numbers(ombro_world_scene(world), "domain.max_m", high_m, 3, NULL);
    return (high_m[0] - low_m[0]) * (high_m[2] - low_m[2]);
}

/* The wind brings rain in through the domain's sides too, so more may come than the rainfall. */
static void check_soaking(ombro_world *world, json_t *checks)
{
    char finding[96];
    const double time_s = world_number(world, "sim.spin_up_s") + ombro_world_time_s(world),
                 fallen_m3 =
                     world_number(world, "rain.rate_mm_h") / 3.6e6 * time_s * floor_area_m2(world);
    const double taken_m3 =
        measured(world, "water_m3.entered") - measured(world, "water_m3.airborne");
    const double wet_m2 = measured(world, "ground.wet_m2");
    snprintf(finding, sizeof finding, "%.3g m3 came of a rainfall of %.3g, and %.0f m2 are wet",
             taken_m3, fallen_m3, wet_m2);
    add_check(checks, "soaking",
              wet_m2 > 0 && taken_m3 >= 0.8 * fallen_m3 && taken_m3 <= 1.5 * fallen_m3, finding);
}

void check_ground(const BenchCase *chosen, ombro_world *world, json_t *checks)
{
    char finding[96];
    if (chosen->kind == COST_OF_GROUND || chosen->kind == SPIN_UP)
        check_soaking(world, checks);
    if (chosen->kind != COST_OF_RIPPLES)
        return;
    const double live = measured(world, "ripples.live");
    snprintf(finding, sizeof finding, "%s ripples live", count_text(live).text);
    add_check(checks, "ripples", live > 0, finding);
}

static double pass_s(const json_t *result, const char *pass)
{
    return number_in(json_object_get(json_object_get(result, "passes"), pass), "median_s");
}

/* Means of steps, since coarse cells have their tick only in some. Ripples are packed along with
 * the streaks, so their share of that is what the packing gains. */
void put_cost(const Bench *bench, const BenchCase *chosen, json_t *baseline, json_t *result)
{
    const double cost_s = chosen->kind == COST_OF_GROUND
                              ? number_in(json_object_get(result, "step"), "mean_s") -
                                    number_in(json_object_get(baseline, "step"), "mean_s")
                              : pass_s(result, "ripples") +
                                    fmax(pass_s(result, "pack") - pass_s(baseline, "pack"), 0);
    json_object_set(result, "baseline", baseline);
    put_number(result, "cost_s", cost_s);
    if (!bench->is_gpu)
        return;
    add_target(result, "ripples_in_view", number_in(result, "ripples_in_view"), chosen->gpu_ripples,
               false);
    add_target(result, "cost_s", cost_s, chosen->gpu_cost_s, true);
}

void put_spin_up(const Bench *bench, const BenchCase *chosen, ombro_world *world, double making_s,
                 json_t *result)
{
    const double wall_s = measured(world, "ground.spin_up_wall_s");
    put_number(result, "spin_up_s", world_number(world, "sim.spin_up_s"));
    put_number(result, "spin_up_wall_s", wall_s);
    put_number(result, "making_wall_s", making_s);
    if (bench->is_gpu)
        add_target(result, "spin_up_wall_s", wall_s, chosen->gpu_cost_s, true);
}

void print_ground_case(const json_t *result)
{
    const json_t *ground = json_object_get(result, "ground"),
                 *baseline = json_object_get(result, "baseline");
    if (ground)
        printf("  %s columns of %g m and %s patches of %g m; %s ripples\n",
               count_text(number_in(ground, "columns")).text, number_in(ground, "cell_m"),
               count_text(number_in(ground, "patches")).text, number_in(ground, "patch_m"),
               count_text(number_in(json_object_get(result, "ripples"), "live")).text);
    if (json_object_get(result, "spin_up_wall_s"))
        printf("  %g s of rain took %.3f s, and making the whole world %.3f s\n",
               number_in(result, "spin_up_s"), number_in(result, "spin_up_wall_s"),
               number_in(result, "making_wall_s"));
    if (json_object_get(baseline, "step"))
        printf(
            "  water on surfaces adds %.3f ms to a mean step of %.3f ms, which has %s particles\n",
            1e3 * number_in(result, "cost_s"),
            1e3 * number_in(json_object_get(baseline, "step"), "mean_s"),
            count_text(number_in(json_object_get(baseline, "particles"), "airborne")).text);
    if (json_object_get(baseline, "frame"))
        printf("  %s ripples in view take %.3f ms to pack and draw; without them a frame is %.3f "
               "ms\n",
               count_text(number_in(result, "ripples_in_view")).text,
               1e3 * number_in(result, "cost_s"),
               1e3 * number_in(json_object_get(baseline, "frame"), "median_s"));
}
