/* A long run in changing weather, which watches memory and the water budget. */
#include "apps/bench/bench.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The storm comes in squalls of several spells, none stronger than the first. */
enum { SQUALLS = 12, SPELLS = 6 };

static const struct {
    double rate_mm_h, wind_m_s, gust_m_s, humidity;
    const char *distribution, *splash;
} spells[SPELLS] = {{10, 1, 0, 0.9, "marshall-palmer", "bai-gosman"},
                    {60, 4, 1, 0.98, "gamma", "bai-gosman"},
                    {150, -6, 2, 1, "marshall-palmer", "mundo"},
                    {40, 3, 1, 0.95, "best", "none"},
                    {3, -1, 0.5, 0.7, "gamma", "mundo"},
                    {0, 2, 0, 0.4, "best", "bai-gosman"}};

static ombro_status change_weather(ombro_world *world, int squall, int spell, ombro_error *error)
{
    const double strength = 1 - 0.3 * fmod(0.618034 * squall, 1);
    char rate[32], wind[64], gust[32], humidity[32];
    snprintf(rate, sizeof rate, "%g", strength * spells[spell].rate_mm_h);
    snprintf(wind, sizeof wind, "[0, 0, %g]", strength * spells[spell].wind_m_s);
    snprintf(gust, sizeof gust, "%g", strength * spells[spell].gust_m_s);
    snprintf(humidity, sizeof humidity, "%g", spells[spell].humidity);
    const BenchSetting settings[] = {{"rain.distribution", spells[spell].distribution},
                                     {"rain.rate_mm_h", rate},
                                     {"wind.velocity_m_s", wind},
                                     {"wind.gust_m_s", gust},
                                     {"air.humidity", humidity},
                                     {"splash.model", spells[spell].splash}};
    ombro_status status = OMBRO_OK;
    for (size_t i = 0; status == OMBRO_OK && i < sizeof settings / sizeof *settings; i++)
        status = ombro_world_set(world, settings[i].key, settings[i].value, error);
    return status;
}

double resident_bytes(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    return strtod(line + strcspn(line, " "), NULL) * (double)sysconf(_SC_PAGESIZE);
}

static ombro_status take_sample(ombro_world *world, json_t *samples, ombro_error *error)
{
    double imbalance_m3 = 0, available_bytes = 0;
    ombro_status status = ombro_world_measure(world, "water_m3.imbalance", &imbalance_m3, error);
    status = status ? status : ombro_world_available_bytes(world, &available_bytes, error);
    const struct mallinfo2 heap = mallinfo2();
    json_array_append_new(samples,
                          json_pack("{sf sf sf sf sf sf sf}", "time_s", ombro_world_time_s(world),
                                    "imbalance_m3", imbalance_m3, "entered_m3",
                                    measured(world, "water_m3.entered"), "world_bytes",
                                    measured(world, "memory_bytes"), "heap_bytes",
                                    (double)(heap.uordblks + heap.hblkhd), "resident_bytes",
                                    resident_bytes(), "available_bytes", available_bytes));
    return status;
}

static ombro_status weather_storm(const Trial *trial, json_t *samples, double *rainfall_mm,
                                  ombro_error *error)
{
    ombro_world *world = trial->world;
    const int steps = (int)steps_in(world, trial->sizes.storm_s / (SQUALLS * SPELLS));
    Progress progress = progress_begin(trial->chosen->name);
    ombro_status status = OMBRO_OK;
    for (int i = 0; status == OMBRO_OK && i < SQUALLS * SPELLS; i++) {
        double wall_s = 0;
        status = change_weather(world, i / SPELLS, i % SPELLS, error);
        status = status ? status : time_run(world, NULL, steps, &wall_s, error);
        *rainfall_mm +=
            world_number(world, "rain.rate_mm_h") * steps * world_number(world, "sim.dt_s") / 3600;
        if (status == OMBRO_OK && i % SPELLS == SPELLS - 1)
            status = take_sample(world, samples, error);
        progress_update(&progress, (i + 1.0) / (SQUALLS * SPELLS));
    }
    progress_end(&progress);
    return status;
}

/* From the end of the second squall, by which every buffer has had its hardest use. */
static double growth(const json_t *samples, const char *key)
{
    return number_in(json_array_get(samples, SQUALLS - 1), key) -
           number_in(json_array_get(samples, 1), key);
}

int measure_storm(const Trial *trial)
{
    json_t *result = trial->result, *samples = json_array(),
           *checks = json_object_get(result, "checks");
    ombro_error error;
    const double gauged_mm = measured(trial->world, "gauges.open.depth_mm"),
                 from_s = ombro_world_time_s(trial->world), started_s = clock_s();
    double rainfall_mm = 0, imbalance_m3 = 0;
    const ombro_status status = weather_storm(trial, samples, &rainfall_mm, &error);
    json_object_set_new(result, "samples", samples);
    if (status != OMBRO_OK)
        return exit_status(status, &error);
    json_object_set_new(result, "storm", summarise(json_pack("[f]", clock_s() - started_s)));
    put_number(result, "storm_s", ombro_world_time_s(trial->world) - from_s);
    put_number(result, "rainfall_mm", rainfall_mm);
    put_number(result, "gauged_mm", measured(trial->world, "gauges.open.depth_mm") - gauged_mm);
    put_number(result, "heap_growth_bytes", growth(samples, "heap_bytes"));
    put_number(result, "resident_growth_bytes", growth(samples, "resident_bytes"));
    put_number(result, "world_growth_bytes", growth(samples, "world_bytes"));
    if (trial->bench->is_gpu)
        put_number(result, "device_growth_bytes", 0 - growth(samples, "available_bytes"));
    for (size_t i = 0; i < json_array_size(samples); i++)
        imbalance_m3 =
            fmax(imbalance_m3, fabs(number_in(json_array_get(samples, i), "imbalance_m3")));
    char finding[96];
    snprintf(finding, sizeof finding, "imbalance at most %g m3 in the storm", imbalance_m3);
    add_check(checks, "drift", imbalance_m3 == 0, finding);
    return checks_passed(trial->chosen->name, checks) ? EXIT_DONE : EXIT_FAILED;
}
