/* Saves a world, and makes it again: from its scene as ever, and then with its state put back. */
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/snapshot/parts.h"

#include <stdlib.h>

/* ---- Saving ---- */

static ombro_status save_report(Archive *archive)
{
    char *report;
    TRY(ombro_world_report(archive->world, &report, archive->error));
    const ombro_status status = save_text(archive, "report", report);
    free(report);
    return status;
}

static ombro_status save_parts(Archive *archive)
{
    const Sim *sim = &archive->world->sim;
    Hdf5 *hdf5 = &archive->output->hdf5;
    group_create(hdf5, SNAPSHOT_GROUP);
    write_attribute(hdf5, SNAPSHOT_GROUP, "format_version", H5T_NATIVE_INT64,
                    (int64_t[]){SNAPSHOT_VERSION}, 0);
    write_text_attribute(hdf5, SNAPSHOT_GROUP, "ombro_version", ombro_version());
    TRY(save_report(archive));
    TRY(save_scenes(archive));
    TRY(save_log(archive));
    TRY(save_ledger(archive));
    TRY(save_air(archive));
    if (sim->moving)
        TRY(save_moving(archive));
    if (has_glass(sim))
        TRY(save_glass(archive));
    if (has_cells(sim))
        TRY(save_ground(archive));
    if (sim->resolved)
        TRY(save_resolved(archive));
    return output_publish(archive->output, archive->error);
}

ombro_status ombro_snapshot_save(ombro_world *world, const char *path, uint32_t flags,
                                 ombro_error *error)
{
    REQUIRE(world && path, error);
    TRY(world_refuse_shown(world, "be saved", error));
    TRY(world_refuse_shared(world, "be saved", "a snapshot holds one pool, slot by slot", error));
    TRY(world_audit(world, error));
    trace_rest(world->trace);
    const Hush hush = hdf5_hush();
    Output output;
    ombro_status status = output_begin(&output, path, flags, error);
    if (status == OMBRO_OK)
        status = save_parts(&(Archive){.world = world, .output = &output, .error = error});
    output_end(&output);
    hdf5_unhush(hush);
    return status;
}

/* ---- Reading ---- */

static ombro_status open_snapshot(Input *input, const char *path, ombro_error *error)
{
    TRY(input_open(input, path, error));
    if (input->content == SNAPSHOT_FILE)
        return OMBRO_OK;
    input_close(input);
    return FAIL(error, OMBRO_BAD_INPUT,
                "%s: is %s, from which no run can go on; give a scene, or a snapshot that `ombro "
                "run --snapshot FILE` has written",
                path, content_name(input->content));
}

ombro_status ombro_snapshot_scene(const char *path, ombro_scene **scene, ombro_error *error)
{
    REQUIRE(path && scene, error);
    Input input;
    *scene = NULL;
    TRY(open_snapshot(&input, path, error));
    const ombro_status status =
        load_scene(&(Archive){.input = &input, .error = error}, LAST_SCENE, scene);
    input_close(&input);
    return status;
}

/* What the world reported when it was saved. */
typedef struct Record {
    json_t *report;
    const char *version, *state_hash, *device;
    double memory_bytes;
} Record;

/* The report is to be released after a failure too. */
static ombro_status load_record(Archive *archive, Record *record)
{
    char *text;
    TRY(load_text(archive, "report", &text));
    record->report = json_loads(text, 0, NULL);
    free(text);
    return json_unpack(record->report, "{ss ss ss sF}", "ombro_version", &record->version,
                       "state_hash", &record->state_hash, "device", &record->device, "memory_bytes",
                       &record->memory_bytes) == 0
               ? OMBRO_OK
               : DAMAGED(archive, "its report is not one of Ombro's");
}

static json_t *list_models(const ombro_scene *scene)
{
    const List *objects = &scene->lists[IN_OBJECTS];
    json_t *seen = json_object(), *paths = json_array();
    for (const Item *object = objects->items; object < objects->items + objects->count; object++) {
        const char *path = item_text(object, OBJECT_MODEL);
        if (path[0] && !json_object_get(seen, path))
            json_array_append_new(paths, json_string(path));
        json_object_set_new(seen, path, json_true());
    }
    json_decref(seen);
    return paths;
}

ombro_status snapshot_describe(Input *input, json_t **facts, ombro_error *error)
{
    static const struct {
        const char *name, *part, *member; /* in the report */
    } shown[] = {{"ombro_version", NULL, "ombro_version"},
                 {"saved_on", NULL, "device"},
                 {"time_s", NULL, "time_s"},
                 {"steps", NULL, "steps"},
                 {"seed", NULL, "seed"},
                 {"state_hash", NULL, "state_hash"},
                 {"particles", "particles", "airborne"},
                 {"max_particles", "particles", "capacity"},
                 {"glass_drops", "glass", "drops"},
                 {"columns", "ground", "columns"},
                 {"patches", "ground", "patches"},
                 {"ripples", "ripples", "live"},
                 {"on_surfaces_m3", "water_m3", "on_surfaces"},
                 {"memory_bytes", NULL, "memory_bytes"}};
    Archive archive = {.input = input, .error = error};
    Record record = {0};
    ombro_scene *scene = NULL;
    ombro_status status = load_record(&archive, &record);
    status = status ? status : load_scene(&archive, LAST_SCENE, &scene);
    if (status == OMBRO_OK) {
        *facts =
            json_pack("{ss sI}", "type", "snapshot", "format_version", (json_int_t)input->version);
        for (size_t i = 0; i < COUNT_OF(shown); i++) {
            const json_t *part =
                shown[i].part ? json_object_get(record.report, shown[i].part) : record.report;
            json_object_set(*facts, shown[i].name, json_object_get(part, shown[i].member));
        }
        json_object_set_new(*facts, "rate_mm_h", json_real(item_number(&scene->own, RAIN_RATE)));
        json_object_set_new(*facts, "models", list_models(scene));
    }
    ombro_scene_destroy(scene);
    json_decref(record.report);
    return status;
}

/* ---- Resuming ---- */

static ombro_status load_parts(Archive *archive, const Record *record)
{
    ombro_world *world = archive->world;
    TRY(world_audit(world, archive->error));
    TRY(load_air(archive));
    if (world->sim.moving)
        TRY(load_moving(archive));
    if (has_glass(&world->sim))
        TRY(load_glass(archive));
    if (has_cells(&world->sim))
        TRY(load_ground(archive));
    if (world->sim.resolved)
        TRY(load_resolved(archive));
    TRY(load_ledger(archive));
    TRY(load_log(archive));
    /* Another release may hash the same state differently. */
    if (strcmp(record->version, ombro_version()) == 0 &&
        strtoull(record->state_hash, NULL, 16) != world->audit.hash)
        return DAMAGED(archive, "its state does not have the hash that it was saved with");
    return OMBRO_OK;
}

static ombro_status resume(Archive *archive, const Record *record, ombro_scene *first,
                           ombro_scene *last, const ombro_scene *wanted,
                           const ombro_world_options *options)
{
    const SavedRun run = saved_run_of(archive);
    char size[400];
    text_print(size, sizeof size, "The snapshot took %.1f GB on %s, and its",
               record->memory_bytes / 1e9, record->device);
    if (wanted)
        TRY(take_harmless_changes(&run, wanted, first, last));
    /* No edit has changed a rate that a record sets. */
    if (item_given(&first->own, RAIN_RECORD))
        TRY(item_set_numbers(&first->own, RAIN_RATE, (double[]){item_number(&last->own, RAIN_RATE)},
                             archive->error));
    TRY(remake_world(&run, first, options, size, &archive->world));
    TRY(check_saved_models(archive));
    TRY(make_live_changes(archive->world, first, last, archive->error));
    TRY(load_parts(archive, record));
    return wanted ? make_live_changes(archive->world, last, wanted, archive->error) : OMBRO_OK;
}

ombro_status ombro_snapshot_resume(const char *path, const ombro_scene *scene,
                                   const ombro_world_options *options, ombro_world **world,
                                   ombro_error *error)
{
    REQUIRE(path && world, error);
    Input input;
    *world = NULL;
    TRY(open_snapshot(&input, path, error));
    Archive archive = {.input = &input, .error = error};
    Record record = {0};
    ombro_scene *first = NULL, *last = NULL;
    ombro_status status = load_record(&archive, &record);
    status = status ? status : load_scene(&archive, FIRST_SCENE, &first);
    status = status ? status : load_scene(&archive, LAST_SCENE, &last);
    status = status ? status : resume(&archive, &record, first, last, scene, options);
    if (status == OMBRO_OK)
        *world = archive.world;
    else
        ombro_world_destroy(archive.world);
    ombro_scene_destroy(first);
    ombro_scene_destroy(last);
    json_decref(record.report);
    input_close(&input);
    return status;
}
