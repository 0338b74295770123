#include "sim/world/disdrometers.h"

#include <stdlib.h>

#define FIGURE(name, member)                \
    {                                       \
        name, offsetof(DropFigures, member) \
    }
const FigureName drop_figure_names[] = {FIGURE("drops", drops),
                                        FIGURE("particles", particles),
                                        FIGURE("rate_mm_h", rate_mm_h),
                                        FIGURE("kinetic_energy_j_m2_h", energy_j_m2_h),
                                        FIGURE("reflectivity_dbz", reflectivity_dbz),
                                        FIGURE("water_g_m3", water_g_m3),
                                        FIGURE("mean_diameter_mm", mean_diameter_mm),
                                        {NULL, 0}};

void disdrometers_start(ombro_world *world)
{
    const uint32_t count = (uint32_t)world->scene->lists[IN_DISDROMETERS].count;
    uint32_t ends_pl[DISDROMETER_CLASSES];
    if (count == 0)
        return;
    for (int i = 0; i < DISDROMETER_CLASSES; i++)
        ends_pl[i] = volume_of((float)(1e-3 * parsivel_classes.edges_mm[i + 1]));
    world->sim.disdrometers = (Disdrometers){
        memory_allocate(&world->memory, count, sizeof(DropSums)),
        memory_upload(&world->memory, ends_pl, DISDROMETER_CLASSES, sizeof *ends_pl), count};
}

ombro_status disdrometers_fetch(ombro_world *world, ombro_error *error)
{
    const Disdrometers *all = &world->sim.disdrometers;
    DropSums **sums = &world->audit.drop_sums;
    if (all->count > 0 && !*sums && !(*sums = calloc(all->count, sizeof **sums)))
        return FAIL_MEMORY(error);
    world_copy(world, *sums, all->sums, all->count * sizeof **sums);
    return ranks_add_up(world, TO_READ_DISDROMETERS, (uint64_t *)*sums,
                        all->count * sizeof **sums / sizeof(uint64_t), error);
}

DropFigures disdrometer_figures(const ombro_world *world, uint32_t index, const DropSums *before,
                                double span_s)
{
#define GAINED(sum) ((double)(now->sum - before->sum))
    const DropSums *now = &world->audit.drop_sums[index];
    const Bounds domain = scene_domain(world->scene);
    const double area_m2 = gauge_area_m2(world->scene, world->scene->lists[IN_GAUGES].count + index,
                                         &domain),
                 per_m2_s = span_s > 0 ? 1 / (area_m2 * span_s) : 0,
                 kg_per_pl = WATER_DENSITY_KG_M3 * PICOLITRE_M3, cube_mm3_per_pl = 6e-6 / M_PI;
    DropFigures figures = {
        .particles = GAINED(particles),
        .rate_mm_h = 3.6e6 * PICOLITRE_M3 * GAINED(volume) * per_m2_s,
        .energy_j_m2_h = 3600 * kg_per_pl / 2 * GAINED(energy) * per_m2_s,
        .reflectivity_dbz =
            GAINED(sixth) > 0 ? 10 * log10(cube_mm3_per_pl * GAINED(sixth) * per_m2_s) : NAN,
        .water_g_m3 = 1e3 * kg_per_pl * GAINED(third) * per_m2_s,
        .mean_diameter_mm = GAINED(third) > 0 ? GAINED(fourth) / GAINED(third) : NAN};
    for (int i = 0; i < DISDROMETER_CLASSES; i++) {
        figures.drops += figures.counts[i] = GAINED(drops[i]);
        figures.per_m3_mm[i] =
            GAINED(dwell[i]) / FINE_SUM * per_m2_s / class_width_mm(&parsivel_classes, i);
        figures.speeds_m_s[i] =
            figures.counts[i] > 0 ? GAINED(speed[i]) / FINE_SUM / figures.counts[i] : NAN;
    }
    return figures;
#undef GAINED
}

static json_t *number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *list_of(const double *values, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, number_or_null(values[i]));
    return list;
}

json_t *report_disdrometers(const ombro_world *world)
{
    json_t *all = json_object();
    for (uint32_t i = 0; i < world->sim.disdrometers.count; i++) {
        const DropFigures figures =
            disdrometer_figures(world, i, &(DropSums){0}, ombro_world_time_s(world));
        json_t *one = json_object();
        for (const FigureName *named = drop_figure_names; named->name; named++)
            json_object_set_new(one, named->name, number_or_null(drop_figure(&figures, named)));
        json_object_update_new(
            one, json_pack("{so so so so}", "edges_mm",
                           list_of(parsivel_classes.edges_mm, DISDROMETER_CLASSES + 1), "counts",
                           list_of(figures.counts, DISDROMETER_CLASSES), "per_m3_mm",
                           list_of(figures.per_m3_mm, DISDROMETER_CLASSES), "speeds_m_s",
                           list_of(figures.speeds_m_s, DISDROMETER_CLASSES)));
        json_object_set_new(all, world->scene->lists[IN_DISDROMETERS].items[i].name, one);
    }
    return all;
}
