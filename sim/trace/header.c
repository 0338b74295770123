#include "sim/trace/header.h"

#include "sim/world/saved_run.h"

static TraceHeader numbers_of(const ombro_world *world, const Forecast *forecast)
{
    TraceHeader header = {
        .version = ombro_version(),
        .object_count = world->scenery.object_count + world->scenery.panes.count,
        .pane_count = world->scenery.panes.count,
        .resolved_drop_count = world->scene->lists[IN_RESOLVED_DROPS].count,
        .weather_fingerprints = {weather_prints(world).record, weather_prints(world).field},
        .seed = world->sim.seed,
        .rank = world->sim.ranks.rank,
        .rank_count = world->sim.ranks.others + 1,
        .step_s = world->sim.step_s,
        .fraction = forecast->fraction,
        .resolved_fraction = forecast->resolved_fraction,
        .least_glass_m3 = forecast->least_glass_pl * PICOLITRE_M3};
    memcpy(header.origin_m, world->origin_m, sizeof header.origin_m);
    for (TableId id = 0; id <= DROP_TABLE; id++) {
        header.has_table[id] = id >= FIRST_LOG_TABLE || forecast->has_table[id];
        header.chunk_rows[id] = (hsize_t)fmin(fmax(forecast->rows_per_frame[id], 1 << 10), 1 << 17);
    }
    header.chunk_rows[FIRST_LOG_TABLE + SET_KEY] = 1 << 14;
    return header;
}

/* The objects, the panes, and then the resolved drops. For free(). */
static const char **list_names(const ombro_world *world)
{
    const List *objects = &world->scene->lists[IN_OBJECTS],
               *drops = &world->scene->lists[IN_RESOLVED_DROPS];
    const Panes *panes = &world->scenery.panes;
    const char **names = calloc(objects->count + panes->count + drops->count + 1, sizeof *names);
    for (size_t i = 0; names && i < objects->count + panes->count; i++)
        names[i] =
            i < objects->count ? objects->items[i].name : panes->items[i - objects->count].name;
    for (size_t i = 0; names && i < drops->count; i++)
        names[objects->count + panes->count + i] = drops->items[i].name;
    return names;
}

ombro_status create_trace_of(const ombro_world *world, const Forecast *forecast, const char *path,
                             uint32_t flags, TraceFile **file, ombro_error *error)
{
    Draft draft;
    TRY(draft_begin(&draft, path, flags, error));
    TraceHeader header = numbers_of(world, forecast);
    char *yaml = NULL, *first_yaml = NULL, *folder = folder_to_save(draft.draft_path, world->scene);
    const char **names = list_names(world);
    uint64_t *prints = take_fingerprints(world);
    ombro_status status = folder && names && prints ? OMBRO_OK : FAIL_MEMORY(error);
    status = status ? status : scene_write_yaml(world->scene, NULL, &yaml, error);
    status = status ? status : scene_write_yaml(world->first_scene, NULL, &first_yaml, error);
    header.scene_yaml = yaml;
    header.first_scene_yaml = first_yaml;
    header.folder = folder;
    header.object_names = names;
    header.resolved_drop_names = names ? names + header.object_count : NULL;
    header.fingerprints = prints;
    status = status ? status : trace_file_create(path, &draft, &header, file, error);
    free(yaml);
    free(first_yaml);
    free(folder);
    free(names);
    free(prints);
    draft_end(&draft);
    return status;
}
